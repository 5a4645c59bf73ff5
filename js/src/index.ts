// The package's public names. It finds the largest inscribed rectangle in a mask, an image or a polygon.

export { findBox } from "./box.js";
export { InrectError } from "./errors.js";
export { type LargestRect, type LargestRectOptions, largestRect } from "./largest-rect.js";
export { type CornersResult, corners, type FlipOptions, type FlipResult, flip, type Pair } from "./puzzles.js";
export { crop, find, findCrop, findDisjoint, findEachLabel, findEachPart, findMany, pack } from "./search.js";
export type * from "./types.js";
