// Solves the two puzzles: the largest rectangle between two tiles, and the largest block after repainting lines.

import { InrectError } from "./errors.js";
import { opened, withEngine } from "./native.js";
import { bandsOf, bytesOf, isPixels } from "./pixels.js";
import { maskOf, readGrid } from "./text.js";
import type { Box, Pixels, Point, Position, Reporting } from "./types.js";

/** Two tiles, and the rectangle of tiles that has them as opposite corners. */
export interface Pair extends Box {
  /** The area is a bigint only if a number could not hold it exactly. */
  area: number | bigint;
  tiles: [Point, Point];
}

export interface CornersResult {
  /** The best of all pairs. */
  anywhere: Pair;
  /** The best pair whose rectangle lies inside the loop. It is null if only `anywhere` was asked for. */
  inside: Pair | null;
}

export interface FlipOptions extends Reporting {
  /** Which lines may be repainted. The default is "rows". */
  lines?: "rows" | "columns" | "both";
  /** The shape of the block. The default is "square". */
  shape?: "square" | "rectangle";
}

/** A block that is all white once the listed `rows` and `columns` are repainted. */
export interface FlipResult extends Box {
  area: number;
  rows: number[];
  columns: number[];
}

function refuseOthers(others: object): void {
  const [name] = Object.keys(others);
  if (name !== undefined) throw new TypeError(`there is no option ${JSON.stringify(name)}`);
}

function pairOf(tiles: [Point, Point]): Pair {
  const [[x0, y0], [x1, y1]] = tiles;
  const [width, height] = [Math.abs(x1 - x0) + 1, Math.abs(y1 - y0) + 1];
  const side = (from: number, to: number) => BigInt(Math.max(from, to)) - BigInt(Math.min(from, to)) + 1n;
  const area = Number.isSafeInteger(width * height) ? width * height : side(x0, x1) * side(y0, y1);
  return { x: Math.min(x0, x1), y: Math.min(y0, y1), width, height, area, tiles };
}

/** Solves `corners` for a text, and also returns all of its tiles in the order of their loop, for drawing. */
function floorOf(text: string, isAnywhere: boolean, reporting: Reporting): CornersResult & { tiles: Point[] } {
  const reply = withEngine((engine) => engine.corners(text, isAnywhere));
  const [anywhere, inside, tiles] = opened<[[Point, Point], [Point, Point] | null, Point[]]>(reply, reporting);
  return { anywhere: pairOf(anywhere), inside: inside && pairOf(inside), tiles };
}

/**
 * Returns the largest rectangle with two of these tiles as opposite corners, both anywhere and inside their loop. Text
 * may be a list of tiles or a picture of the floor. With `anywhere`, the tiles need not form a loop.
 */
export function corners(
  tiles: readonly Position[] | readonly string[] | string,
  options: { anywhere?: boolean } & Reporting = {},
): CornersResult {
  const { anywhere: isAnywhere = false, onWarning, ...others } = options;
  refuseOthers(others);
  const lines = typeof tiles === "string" ? [tiles] : tiles;
  const isTile = (line: unknown) => Array.isArray(line) && line.length === 2 && line.every(Number.isSafeInteger);
  if (!Array.isArray(lines)) throw new TypeError("pass a list of [x, y], or text");
  const bad = lines.findIndex((line) => typeof line !== "string" && !isTile(line));
  if (bad >= 0) throw new InrectError(`tile ${bad} is not two whole numbers`);
  const { anywhere, inside } = floorOf(lines.join("\n"), isAnywhere, { onWarning });
  return { anywhere, inside };
}

/**
 * Returns the largest white block that repainting whole lines can make, and the lines to repaint. A board is a list of
 * rows such as ["BB", "WW"], their text, or a mask in which non-zero is white.
 */
export function flip(
  board: readonly string[] | readonly (readonly (number | boolean)[])[] | string | Pixels,
  options: FlipOptions = {},
): FlipResult {
  const { lines = "rows", shape = "square", onWarning, ...others } = options;
  refuseOthers(others);
  const kind = ["rows", "columns", "both"].indexOf(lines);
  if (kind < 0) throw new InrectError('lines: pass "rows", "columns" or "both"', "lines");
  if (shape !== "square" && shape !== "rectangle")
    throw new InrectError('shape: pass "square" or "rectangle"', "shape");
  if (typeof board !== "string" && !Array.isArray(board) && !isPixels(board))
    throw new TypeError("pass a list of rows, text or a mask");
  const mask = isPixels(board)
    ? board
    : maskOf(readGrid(typeof board === "string" ? board : JSON.stringify(board), { onWarning }));
  bandsOf(mask, false);
  const reply = withEngine((engine) => engine.flip(bytesOf(mask), mask.width, mask.height, kind, shape === "square"));
  const [[x, y, width, height], rows, columns] = opened<number[][]>(reply, {});
  return { x, y, width, height, area: width * height, rows, columns };
}
