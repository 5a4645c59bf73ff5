// Reads a grid from text for `flip`, with the command's parser.

import { opened, withEngine } from "./native.js";
import type { Pixels, Reporting } from "./types.js";

/** Reads the text of a grid, and returns its rows as strings of "0" and "1". */
export function readGrid(text: string, reporting: Reporting): string[] {
  return opened(
    withEngine((engine) => engine.read_grid(text)),
    reporting,
  );
}

/** Converts rows of "0" and "1" to a mask. */
export function maskOf(rows: readonly string[]): Pixels {
  return { data: Uint8Array.from(rows.join(""), Number), width: rows[0]?.length ?? 0, height: rows.length };
}
