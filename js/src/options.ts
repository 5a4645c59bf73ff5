// Turns options into a call of the engine. Only the types of values are checked here, and the engine checks the rest.
//
// The engine's table of options names a type of value for each option. `CONVERTERS` has one function for each such
// type, so a new option needs nothing here.

import { InrectError } from "./errors.js";
import { withEngine } from "./native.js";
import { hasData } from "./pixels.js";
import { type Projector, projectorOf } from "./projection.js";
import { type Encoded, encodeLayer } from "./regions.js";
import type { BoxOptions, Position } from "./types.js";

export type Task = "find" | "pack" | "crop";

/** One value for each option. */
interface Settings {
  /** The values, by the options' names in the engine's table. */
  options: Record<string, unknown>;
  /** These three are indices of the call's layers. */
  obstacles?: number;
  align_to?: number;
  avoided: number[];
}

/** Settings while they are converted. */
interface Draft {
  settings: Settings;
  projector?: Projector;
  /** Adds a layer to the call, and returns its index. `columns` are the properties that give distances. */
  addLayer(layer: unknown, role: string, columns: string[]): number;
}

type Converter = (value: unknown, name: string, draft: Draft) => unknown;

function refuse(name: string, wanted: string): never {
  throw Object.assign(new TypeError(`${name}: pass ${wanted}`), { option: name });
}

/** JSON has no infinite numbers and no NaN, so those alone travel as text. */
function number(value: unknown, name: string, wanted = "a number"): number | string {
  if (typeof value !== "number") refuse(name, wanted);
  return Number.isFinite(value) ? value : String(value);
}

function numberOrText(value: unknown, name: string): number | string {
  return typeof value === "string" ? value : number(value, name, "a number or a string");
}

/** A point may have a height as well, which does not count. */
function pair(value: unknown, name: string, isPoint = false): (number | string)[] {
  const wanted = "two numbers, such as [9, 12]";
  if (!Array.isArray(value) || (value.length !== 2 && !isPoint)) refuse(name, wanted);
  return [number(value[0], name, wanted), number(value[1], name, wanted)];
}

/** Converts a point in the region's coordinates, which is projected as the region is. */
function point(value: unknown, name: string, { projector }: Draft): (number | string)[] {
  const given = pair(value, name, true);
  return projector && given.every(Number.isFinite) ? projector.point(given as Position, name) : given;
}

/** The engine counts in 32 bits, and no count or guard above this makes a difference. */
const LARGEST_WHOLE_NUMBER = 2 ** 31;

const CONVERTERS: Record<string, Converter> = {
  switch: (value, name) => (typeof value === "boolean" ? value : refuse(name, "true or false")),
  number: (value, name) => number(value, name),
  distance: (value, name) => number(value, name),
  whole_number: (value, name) =>
    Number.isInteger(value) ? Math.min(value as number, LARGEST_WHOLE_NUMBER) : number(value, name),
  switch_or_limit: (value, name, draft) =>
    typeof value === "boolean" ? value : CONVERTERS.whole_number(value, name, draft),
  ranges: (value, name) => [value].flat().map((item) => numberOrText(item, name)),
  text: numberOrText,
  crs: numberOrText,
  column: (value, name) => (typeof value === "string" ? value : refuse(name, "the name of a property")),
  number_or_text: numberOrText,
  colour: (value, name) => (Array.isArray(value) ? value.map((band) => number(band, name)) : numberOrText(value, name)),
  size: (value, name) => pair(value, name),
  gap: (value, name) => (typeof value === "number" ? number(value, name) : pair(value, name)),
  point,
  near: (value, name, draft) => (value === "centroid" ? value : point(value, name, draft)),
  raster: (value, name) => hasData(value) || refuse(name, "pixels as { data, width, height }"),
  layer: (value, name, { settings, addLayer }) => {
    settings[name === "alignTo" ? "align_to" : "obstacles"] = addLayer(value, name, []);
    return true;
  },
  distances: (value, name, { settings, addLayer }) => {
    const wanted = "a list of [obstacles, distance]";
    if (!Array.isArray(value)) refuse(name, wanted);
    const columnIn = (distance: unknown) =>
      typeof distance === "string" && distance[0] === "@" ? [distance.slice(1)] : [];
    const distances = value.map((layer) => (columnIn(layer?.[1]).length ? layer[1] : number(layer?.[1], name, wanted)));
    settings.avoided = value.map((layer, index) => addLayer(layer[0], `${name} ${index}`, columnIn(layer[1])));
    return distances;
  },
};

/** What to use in place of an option that `find` does not take. */
const HINTS = new Map([
  ["count", "findDisjoint"],
  ["eachPart", "findEachPart"],
  ["eachLabel", "findEachLabel"],
  ["square", "aspect: 1"],
]);

let table: Map<string, { engineName: string; convert: Converter }> | undefined;

/** Returns the engine's options by their names in camel case. */
function optionTable(): NonNullable<typeof table> {
  if (!table) {
    const rows: [name: string, type: string][] = JSON.parse(withEngine((engine) => engine.option_types()));
    const camelCase = (name: string) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
    table = new Map(rows.map(([name, type]) => [camelCase(name), { engineName: name, convert: CONVERTERS[type] }]));
  }
  return table;
}

/** These options are about the ground or take the place of the region, so they cannot go with `project`. */
const UNPROJECTED = ["geographic", "crs", "slope", "azimuth", "sheet", "disc"];

export function checkIsObject(options: unknown): void {
  if (typeof options !== "object" || options === null || Array.isArray(options)) refuse("options", "an object");
}

function matchedBy(options: object): string[] {
  const { match } = options as { match?: unknown };
  return typeof match === "string" ? [match] : [];
}

/** One call of the engine, which crates/inrect-wasm/src/call.rs reads from JSON. */
export class Call {
  readonly projector?: Projector;
  /** The property that pairs obstacles with the region, or none. */
  readonly matched: string[];
  readonly shared: Settings;
  readonly #task: Task;
  readonly #layers: { geometries: Encoded }[] = [];
  /** For each value that was given as a layer, its index for each way in which it is used. */
  #indices?: Map<unknown, Map<string, number>>;

  /** Makes a call of the user's `options`, and of the options that the calling function adds as its `own`. */
  constructor(task: Task, options: object, own: object = {}) {
    checkIsObject(options);
    this.#task = task;
    this.projector = projectorOf(options);
    this.matched = matchedBy(options);
    this.shared = this.settingsOf(options, own);
  }

  /** Converts options. A layer that earlier settings have used in the same way is not added again. */
  settingsOf(options: object, own: object = {}): Settings {
    const settings: Settings = { options: {}, avoided: [] };
    const addLayer = (layer: unknown, role: string, columns: string[]) => {
      const matched = matchedBy(options);
      const mayGuess = (options as { geographic?: unknown }).geographic == null;
      return this.#indexOf(layer, [...matched, ...columns], JSON.stringify([role, matched, columns, mayGuess]));
    };
    const draft: Draft = { settings, projector: this.projector, addLayer };
    for (const [name, value] of Object.entries(options)) {
      if (name === "onWarning" || name === "project") continue;
      if (!optionTable().has(name) || HINTS.has(name)) {
        const hint = HINTS.get(name) ?? (name.includes("_") ? "camelCase" : undefined);
        throw new TypeError(`there is no option ${JSON.stringify(name)}${hint ? `: use ${hint}` : ""}`);
      }
      if (value === undefined || value === null) continue;
      if (this.projector && value !== false && UNPROJECTED.includes(name)) {
        throw new InrectError(`${name}: it cannot go with project, which solves in the pixels of a chart`, name);
      }
      set(draft, name, value);
    }
    for (const [name, value] of Object.entries(own)) set(draft, name, value);
    if (this.projector) set(draft, "geographic", false);
    return settings;
  }

  toText(regions?: Encoded): string {
    return JSON.stringify({ task: this.#task, shared: this.shared, layers: this.#layers, regions });
  }

  #indexOf(layer: unknown, columns: string[], use: string): number {
    this.#indices ??= new Map();
    const uses = this.#indices.get(layer) ?? new Map<string, number>();
    const index = uses.get(use) ?? this.#layers.push({ geometries: encodeLayer(layer, columns, this.projector) }) - 1;
    this.#indices.set(layer, uses.set(use, index));
    return index;
  }
}

/** Makes the call for a mask, an image or a stack. */
export function callForPixels(task: Task, options: object, own: object): Call {
  const call = new Call(task, options, own);
  if (call.projector) throw new InrectError("project: it does not apply to a mask or an image", "project");
  return call;
}

/** Returns the values of the options of a box. Its sizes and its voxel have three numbers, so they pass the table by. */
export function boxOptionsOf(options: BoxOptions): Record<string, unknown> {
  if (typeof options !== "object" || options === null) refuse("options", "an object");
  const { cube, minSize, maxSize, contains, eachLabel, ...others } = options;
  const values = callForPixels("find", others, { eachLabel: eachLabel ?? false }).shared.options;
  for (const [key, name, value] of [
    ["min_size", "minSize", minSize],
    ["max_size", "maxSize", maxSize],
    ["contains", "contains", contains],
  ] as const) {
    if (value == null) continue;
    values[key] = Array.isArray(value) ? value.map((item) => number(item, name)) : refuse(name, "three numbers");
  }
  return { ...values, cube: cube ?? false };
}

function set(draft: Draft, name: string, value: unknown): void {
  const row = optionTable().get(name);
  if (row) draft.settings.options[row.engineName] = row.convert(value, name, draft);
}
