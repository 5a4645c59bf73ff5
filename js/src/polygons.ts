// The entry point "inrect/polygons". It is built with a smaller engine, which searches rings and GeoJSON alone.

import { InrectError } from "./errors.js";
import { searchMany } from "./many.js";
import { isPixels } from "./pixels.js";
import { orNull, searchShape } from "./shapes.js";
import type { Collection, FindOptions, PerRegion, PixelOptions, PolygonResult, RegionOptions, Shape } from "./types.js";

export { type LargestRect, type LargestRectOptions, largestRect } from "./largest-rect.js";
export type { Collection, GeoJson, PerRegion, Point, PolygonResult, Position, Projection } from "./types.js";
export { InrectError };

/** A ring, a shell and its holes, or GeoJSON. */
export type Polygon = Exclude<Shape, string>;

/** The options of `find`, less those for pixels, sheets and roofs. */
export type PolygonOptions = Omit<
  FindOptions,
  keyof PixelOptions | keyof RegionOptions | "maxOutside" | "multipleOf" | "ties"
>;

function refusePixels(): never {
  throw new InrectError('"inrect/polygons" searches neither masks nor images: import from "inrect"');
}

/** Returns the largest rectangle that meets the options, or null. */
export function find(region: Polygon, options: PolygonOptions = {}): PolygonResult | null {
  if (isPixels(region)) refusePixels();
  return orNull(searchShape<PolygonResult>(region, options)[0]);
}

/**
 * Returns a result, null or an error for each region of a FeatureCollection or a list. An option may be a function of
 * the region.
 */
export function findMany<Region extends Polygon | null>(
  regions: Collection<Region>,
  options: PerRegion<PolygonOptions, Region> = {},
): (PolygonResult | InrectError | null)[] {
  return searchMany<never>(regions, options, refusePixels);
}
