// Draws through the stream of a d3 projection, which clips, cuts at the antimeridian and resamples.

import type { Point, Position, ProjectionStream, StreamingProjection } from "./types.js";

export type Ring = readonly Position[];

/** Returns the lines that come out of the stream. A point outside any line is a line of its own. */
function collect(projection: StreamingProjection, feed: (stream: ProjectionStream) => void): Point[][] {
  const lines: Point[][] = [];
  let line: Point[] | undefined;
  const ignore = () => {};
  feed(
    projection.stream({
      point: (x, y) => void (line ? line.push([x, y]) : lines.push([[x, y]])),
      lineStart() {
        line = [];
        lines.push(line);
      },
      lineEnd() {
        line = undefined;
      },
      polygonStart: ignore,
      polygonEnd: ignore,
      sphere: ignore,
    }),
  );
  return lines;
}

function feedPoints(stream: ProjectionStream, points: Ring, isLine: boolean): void {
  if (isLine) stream.lineStart();
  for (const point of points) stream.point(point[0], point[1], point[2]);
  if (isLine) stream.lineEnd();
}

/** Returns the visible pieces of a line, or each visible one of some separate points. */
export function drawnPoints(projection: StreamingProjection, points: Ring, isLine: boolean): Point[][] {
  const lines = collect(projection, (stream) => feedPoints(stream, points, isLine));
  return lines.filter((line) => line.length > (isLine ? 1 : 0));
}

/** Returns the closed rings that d3.geoPath would draw. The polygons' own rings must not be closed. */
export function drawnRings(projection: StreamingProjection, polygons: Ring[][] | "sphere"): Point[][] {
  const rings = collect(projection, (stream) => {
    if (polygons === "sphere") return stream.sphere?.();
    for (const polygon of polygons) {
      stream.polygonStart();
      for (const ring of polygon) feedPoints(stream, ring, true);
      stream.polygonEnd();
    }
  });
  return rings.filter((ring) => ring.length > 2).map((ring) => [...ring, ring[0]]);
}

/** A ring within this many steradians of a hemisphere may run either way. */
const HEMISPHERE_SLACK = 1e-6;

/**
 * Returns the area of the smaller side of a ring of longitudes and latitudes, in steradians. It is positive if that is
 * the side which d3 fills. As in d3.geoArea, it is the sum of the triangles between each edge and the south pole.
 */
export function signedAreaOnSphere(ring: Ring): number {
  const radians = Math.PI / 180;
  let sum = 0;
  for (let index = 0; index < ring.length; index++) {
    const [from, to] = [ring[index], ring[(index + 1) % ring.length]];
    const [a, b] = [from, to].map((point) => (point[1] * radians) / 2 + Math.PI / 4);
    const [sines, eastward] = [Math.sin(a) * Math.sin(b), (to[0] - from[0]) * radians];
    sum += 2 * Math.atan2(sines * Math.sin(eastward), Math.cos(a) * Math.cos(b) + sines * Math.cos(eastward));
  }
  const sphere = 4 * Math.PI;
  const area = sum - sphere * Math.round(sum / sphere);
  return Math.abs(area) > sphere / 2 - HEMISPHERE_SLACK ? 0 : area;
}
