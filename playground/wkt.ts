// Writes a drawing as WKT, which the engine and the command both read.

import type { Ring } from "./model.js";

function ringOf(ring: Ring): string {
  return `${ring.length === 2 ? "CIRCULARSTRING" : ""}(${[...ring, ring[0]].map((point) => point.join(" "))})`;
}

export function wktOf(polygons: Ring[][]): string {
  if (polygons.length === 0) return "POLYGON EMPTY";
  const hasCircles = polygons.flat().some((ring) => ring.length === 2);
  const [whole, part] = hasCircles ? ["MULTISURFACE", "CURVEPOLYGON"] : ["MULTIPOLYGON", ""];
  return `${whole}(${polygons.map((rings) => `${part}(${rings.map(ringOf)})`)})`;
}
