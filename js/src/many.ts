// Searches many regions in one call of the engine. Both entry points share this.

import { errorOf, type Failure, InrectError, isOwnError } from "./errors.js";
import { opened, withEngine } from "./native.js";
import { Call, checkIsObject } from "./options.js";
import { isPixels } from "./pixels.js";
import { encodeRegions } from "./regions.js";
import { orNull } from "./shapes.js";
import type { FindOptions, Pixels, PolygonResult } from "./types.js";

type OfRegion = (region: unknown, index: number) => unknown;

/** These options are functions already, and so cannot be functions of the region. */
const CALLBACKS = ["project", "onWarning"];

/** Returns the regions of a list or a FeatureCollection, and the `crs` that holds for all of them. */
function membersOf(collection: unknown): [regions: unknown[], crs: unknown] {
  if (Array.isArray(collection)) {
    if (typeof collection[0]?.[0] === "number") throw new TypeError("this is one ring: pass a list of regions");
    return [Array.from(collection), undefined];
  }
  const { features, crs } = (collection ?? {}) as { features?: unknown; crs?: unknown };
  if (!Array.isArray(features)) throw new TypeError("pass a FeatureCollection or a list of regions");
  return [Array.from(features), crs];
}

/** Runs `work`, and returns what it throws about bad input instead of throwing it. */
function orError<T>(work: () => T): T | InrectError {
  try {
    return work();
  } catch (error) {
    if (!isOwnError(error)) throw error;
    return error instanceof InrectError ? error : new InrectError(error.message, error.option);
  }
}

/** Returns a result, null or an error for each region. Masks and images go to `inPixels`, one by one. */
export function searchMany<R>(
  collection: unknown,
  options: object,
  inPixels: (pixels: Pixels, options: FindOptions) => R | null,
): (PolygonResult | R | InrectError | null)[] {
  checkIsObject(options);
  const [regions, crs] = membersOf(collection);
  const varying = Object.entries(options).filter(
    (entry): entry is [string, OfRegion] => typeof entry[1] === "function" && !CALLBACKS.includes(entry[0]),
  );
  const shared: FindOptions = { ...options, ...Object.fromEntries(varying.map(([name]) => [name, undefined])) };
  const call = new Call("find", shared);
  if ((options as FindOptions).ties) throw new InrectError("ties: findMany gives one result for each region", "ties");
  const optionsOf = regions.map((region, index): FindOptions => {
    if (region == null || varying.length === 0) return shared;
    return { ...shared, ...Object.fromEntries(varying.map(([name, of]) => [name, of(region, index)])) };
  });

  // A region that has an outcome here is not searched by the engine's batch.
  const outcomes: (R | InrectError | null | undefined)[] = regions.map((region, index) =>
    isPixels(region) ? orError(() => inPixels(region, optionsOf[index])) : undefined,
  );
  if (regions.length > 0 && !outcomes.includes(undefined)) return outcomes as (R | InrectError | null)[];

  const shapes = regions.map((region) => (isPixels(region) ? null : region));
  const columns = [...new Set(optionsOf.map(({ match }) => match))].filter((name) => typeof name === "string");
  const { encoded, errors, isEmpty, isMixed } = encodeRegions(shapes, crs, columns, call.projector, orError);
  const varied = new Map<string, number>();
  const choices = regions.map((_, index) => {
    if (outcomes[index] === undefined) outcomes[index] = errors[index] ?? (isEmpty[index] ? null : undefined);
    if (outcomes[index] !== undefined) return null;
    if (varying.length === 0) return 0;
    const settings = orError(() => JSON.stringify(call.settingsOf(optionsOf[index])));
    if (typeof settings !== "string") {
      outcomes[index] = settings;
      return null;
    }
    if (!varied.has(settings)) varied.set(settings, varied.size);
    return varied.get(settings);
  });

  const batch = {
    varied: varying.length > 0 ? [...varied.keys()].map((text) => JSON.parse(text)) : null,
    choices,
    isMixed,
  };
  const reply = withEngine((engine) => engine.solve_many(call.toText(encoded), JSON.stringify(batch)));
  return opened<(PolygonResult[] | Failure)[]>(reply, shared).map((found, index) => {
    const known = outcomes[index];
    if (known !== undefined) return known;
    return Array.isArray(found) ? orNull(found[0]) : errorOf(found);
  });
}
