// Regions from text, as the command reads them.

import { opened, withEngine } from "./native.js";
import type { Pixels, Point, Reporting } from "./types.js";

export interface Geometry {
  polygons: Point[][][];
  srid: number | null;
}

/** Rows of "0" and "1". */
export function readGrid(text: string, reporting: Reporting): string[] {
  return opened(
    withEngine((engine) => engine.read_grid(text)),
    reporting,
  );
}

export function maskOf(rows: readonly string[]): Pixels {
  return { data: Uint8Array.from(rows.join(""), Number), width: rows[0]?.length ?? 0, height: rows.length };
}

/** One GeoJSON geometry or WKT, or else a list of points. */
export function readGeometry(text: string, isList: boolean, reporting: Reporting): Geometry {
  return opened(
    withEngine((engine) => engine.read_geometry(text, isList)),
    reporting,
  );
}
