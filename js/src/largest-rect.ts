// In place of d3plus-shape's function of the same name.

import { find } from "./search.js";
import type { Point, PolygonResult, Position } from "./types.js";

type Numbers = number | string | readonly number[];

export interface LargestRectOptions {
  /** The allowed rotations, which as in d3plus turn the other way than the result's angle. The default is every 5°. */
  angle?: Numbers;
  /** The allowed ratios of width to height, in place of the range. */
  aspectRatio?: Numbers;
  /** The default is 1. */
  minAspectRatio?: number;
  /** The default is 15. */
  maxAspectRatio?: number;
  minWidth?: number;
  minHeight?: number;
  /** The rectangle covers this point, or one of these, with its centre as near to it as can be. */
  origin?: Position | readonly Position[];
  /** These steer d3plus's guess, and have nothing to do here. */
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
  /** The corners, and the first again. */
  points: Point[];
}

/** The first to fit wins a tie, so the most level come first. */
const EVERY_FIVE_DEGREES = Array.from(
  { length: 36 },
  (_, step) => 5 * Math.ceil(step / 2) * (step % 2 ? 1 : -1),
).join();

function listOf(numbers: Numbers): number[] {
  return typeof numbers === "object" ? numbers.map(Number) : [Number(numbers)];
}

/** The largest rectangle in a ring that meets the options, or null. It is always inside, and always the same. */
export function largestRect(points: readonly Position[], options: LargestRectOptions = {}): LargestRect | null {
  const {
    angle,
    aspectRatio: ratios,
    origin: centres,
    minWidth,
    minHeight,
    minAspectRatio,
    maxAspectRatio,
  } = options ?? {};
  const [aspectRatio, origin, least, most] = [ratios ?? [], centres ?? [], minAspectRatio ?? 1, maxAspectRatio ?? 15];
  const angles =
    angle == null
      ? EVERY_FIVE_DEGREES
      : listOf(angle)
          .map((degrees) => -degrees)
          .join();
  if (points.length < 3 || !angles || (least > most && listOf(aspectRatio).length === 0)) return null;
  const range = [least, most].map((ratio) => Math.min(Math.max(ratio, 1e-9), 1e9).toFixed(12));
  const aspects = listOf(aspectRatio).length > 0 ? listOf(aspectRatio) : [range.join("..")];
  const origins = (typeof origin[0] === "number" ? [origin] : origin) as readonly Position[];
  const shared = { angle: angles, minSize: [minWidth ?? 0, minHeight ?? 0], geographic: false };
  let best: PolygonResult | null = null;
  for (const aspect of aspects) {
    for (const point of origins.length > 0 ? origins : [undefined]) {
      const found = find(points, { ...shared, aspect, contains: point, near: point });
      if (found && found.area > (best?.area ?? 0)) best = found;
    }
  }
  if (!best) return null;
  const { area, center, width, height, corners } = best;
  return { area, cx: center[0], cy: center[1], width, height, angle: best.angle, points: [...corners, corners[0]] };
}
