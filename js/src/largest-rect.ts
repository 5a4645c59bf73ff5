// A replacement for the function largestRect of d3plus-shape, with the same arguments, defaults and result.

import { Call } from "./options.js";
import { NO_HEIGHTS } from "./regions.js";
import { orNull, searchRings, searchShape } from "./shapes.js";
import type { FindOptions, Point, PolygonResult, Projection } from "./types.js";

type Numeric = number | string | { valueOf(): number };
type Numbers = Numeric | readonly Numeric[];

/** Anything with an x at index 0 and a y at index 1. Other members do not count. */
type PointLike = ArrayLike<unknown> | { readonly 0: Numeric; readonly 1: Numeric };

export interface LargestRectOptions {
  /** The allowed rotations. As in d3plus, their sign is the opposite of the result's angle. The default is every 5°. */
  angle?: Numbers;
  /** The allowed ratios of width to height. They replace the range from `minAspectRatio` to `maxAspectRatio`. */
  aspectRatio?: Numbers;
  /** The default is 1. */
  minAspectRatio?: number;
  /** The default is 15. */
  maxAspectRatio?: number;
  minWidth?: number;
  minHeight?: number;
  /** The rectangle covers this point, or one of these points, with its centre as near to it as possible. */
  origin?: PointLike | readonly PointLike[];
  /** Takes the ring and `origin` to the pixels of a chart, as in `find`. */
  project?: Projection;
  /** This option and the four below it steer d3plus's random search. They are accepted and have no effect. */
  nTries?: number;
  tolerance?: number;
  cache?: boolean;
  verbose?: boolean;
  events?: boolean;
}

export interface LargestRect {
  area: number;
  cx: number;
  cy: number;
  width: number;
  height: number;
  angle: number;
  /** The four corners, followed by the first again. */
  points: Point[];
}

/** The first angle to fit wins a tie, so the angles are ordered by their distance from 0°. */
const EVERY_FIVE_DEGREES = Array.from({ length: 36 }, (_, step) => 5 * Math.ceil(step / 2) * (step % 2 ? 1 : -1));

/** The searches that some options ask for. The largest of their results wins. */
interface Plan {
  searches: FindOptions[];
  /** The text of each search's call, unless the ring must be projected first. */
  calls?: string[];
  /** Whether a result may be taller than wide, and then stands for the same rectangle at a right angle to it. */
  maySwap: boolean;
}

/** The plan for d3plus's defaults, kept because making it takes a good part of the time for a small ring. */
let defaultPlan: Plan | undefined;

function listOf(numbers: Numbers): number[] {
  const isList = Array.isArray(numbers) || ArrayBuffer.isView(numbers);
  return isList ? Array.from(numbers as ArrayLike<Numeric>, Number) : [Number(numbers)];
}

/** Converts a coordinate as d3plus's arithmetic does, except that a missing one does not become 0. */
function coordinateOf(value: unknown): number {
  if (typeof value === "number") return value;
  return value === null || (typeof value === "string" && value.trim() === "") ? Number.NaN : Number(value);
}

function pointOf(point: PointLike, index: number | string): Point {
  const x = coordinateOf(point?.[0]);
  const y = coordinateOf(point?.[1]);
  if (typeof point === "string" || Number.isNaN(x) || Number.isNaN(y)) {
    throw new TypeError(`point ${index} is not two numbers`);
  }
  return [x, y];
}

/** Returns the number of points, followed by their x and y. */
function flatRing(points: ArrayLike<PointLike>): number[] {
  const flat = [points.length];
  for (let index = 0; index < points.length; index++) {
    const point = pointOf(points[index], index);
    flat.push(point[0], point[1]);
  }
  return flat;
}

function originsOf(origin: LargestRectOptions["origin"]): Point[] {
  if (origin == null || (Array.isArray(origin) && origin.length === 0)) return [];
  const isList = !Number.isFinite(coordinateOf(origin[0])) && typeof origin[0] === "object";
  return Array.from((isList ? origin : [origin]) as PointLike[], (point) => pointOf(point, "of origin"));
}

function planOf(options: LargestRectOptions): Plan {
  const { angle, aspectRatio, origin, project, minWidth, minHeight, minAspectRatio, maxAspectRatio } = options;
  const minSize = [Number(minWidth ?? 0), Number(minHeight ?? 0)];
  let angles = angle == null ? EVERY_FIVE_DEGREES : listOf(angle).map((degrees) => -degrees);
  let aspects: (number | string)[] = listOf(aspectRatio ?? []);
  let maySwap = false;
  if (aspects.length === 0) {
    const [least, most] = [minAspectRatio ?? 1, maxAspectRatio ?? 15].map(Number);
    const [from, to] = [least, most].map((ratio) => Math.min(Math.max(ratio, 1e-9), 1e9).toFixed(12));
    // A wide rectangle at one angle is a tall one at 90° less, so allowing both halves the angles to search.
    maySwap = angle == null && least === 1 && minSize[0] === minSize[1];
    if (maySwap) angles = angles.slice(0, angles.length / 2);
    if (!(least > most)) aspects = [maySwap ? `1:${to}..${to}` : `${from}..${to}`];
  }
  if (angles.length === 0) return { searches: [], maySwap };
  const origins = originsOf(origin);
  const shared = { angle: angles.join(), minSize, geographic: false, project };
  const searches = aspects.flatMap((aspect) =>
    (origins.length > 0 ? origins : [undefined]).map((point) => ({ ...shared, aspect, contains: point, near: point })),
  );
  const calls = project == null ? searches.map((search) => new Call("find", search).toText()) : undefined;
  return { searches, calls, maySwap };
}

function planFor(options: LargestRectOptions): Plan {
  const { angle, aspectRatio, origin, project, minWidth, minHeight, minAspectRatio, maxAspectRatio } = options;
  const given = angle ?? aspectRatio ?? origin ?? project ?? minWidth ?? minHeight ?? minAspectRatio ?? maxAspectRatio;
  if (given != null) return planOf(options);
  defaultPlan ??= planOf({});
  return defaultPlan;
}

/** Converts a result, and swaps its width and its height if it `isSwapped`. */
function resultOf({ area, center, width, height, angle, corners }: PolygonResult, isSwapped: boolean): LargestRect {
  // The first two corners span the width, and the angle stays in (-90, 90].
  const quarterTurns = isSwapped ? (angle > 0 ? -1 : 1) : 0;
  return {
    area,
    cx: center[0],
    cy: center[1],
    width: isSwapped ? height : width,
    height: isSwapped ? width : height,
    angle: angle + 90 * quarterTurns,
    points: [0, 1, 2, 3, 0].map((index) => corners[(index + quarterTurns + 4) % 4]),
  };
}

/** Returns the largest rectangle in a ring that meets the options, or null. It is always inside, and deterministic. */
export function largestRect(points: ArrayLike<PointLike>, options?: LargestRectOptions): LargestRect | null {
  if (typeof points?.length !== "number") throw new TypeError("pass a ring as [[x, y], …]");
  if (points.length < 3) return null;
  const { searches, calls, maySwap } = planFor(options ?? {});
  const flat = flatRing(points);
  let best: PolygonResult | null = null;
  for (let index = 0; index < searches.length; index++) {
    const records = calls
      ? searchRings<PolygonResult>(calls[index], flat, NO_HEIGHTS, {})
      : searchShape<PolygonResult>(Array.from(points, pointOf), searches[index]);
    const found = orNull(records[0]);
    if (found && found.area > (best?.area ?? 0)) best = found;
  }
  return best && resultOf(best, maySwap && best.width < best.height);
}
