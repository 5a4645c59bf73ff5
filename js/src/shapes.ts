// Searches one polygon. Both entry points share this.

import { opened, withEngine } from "./native.js";
import { Call, type Task } from "./options.js";
import { encodeRegion, flatRings } from "./regions.js";
import type { FindOptions, Reporting, Shape } from "./types.js";

/** Returns the engine's records for a polygon, a sheet or a disc. `own` holds the options of the calling function. */
export function searchShape<R>(region: Shape | null, options: FindOptions, task: Task = "find", own: object = {}): R[] {
  const call = new Call(task, options, own);
  const flat = flatRings(region);
  if (flat && !call.projector) return searchRings(call.toText(), ...flat, options);
  const isStock = region == null && (options.sheet ?? options.disc) != null;
  const text = call.toText(isStock ? undefined : encodeRegion(region, call.matched, call.projector));
  return opened(
    withEngine((engine) => engine.solve_shape(text)),
    options,
  );
}

/** Returns the records for rings in the form that `flatRings` gives them. */
export function searchRings<R>(
  call: string,
  rings: ArrayLike<number>,
  heights: Float64Array,
  reporting: Reporting,
): R[] {
  return opened(
    withEngine((engine) => engine.solve_rings(call, rings, heights)),
    reporting,
  );
}

/** The engine's record of a miss has no area. */
export function orNull<R extends { area: number }>(record: R | undefined): R | null {
  return record && record.area > 0 ? record : null;
}
