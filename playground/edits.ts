// Edits a subject. Each function returns a new subject, so that the old one can be kept for undo.

import { encloses } from "./geometry.js";
import { type Cells, type Point, type Ring, type Shape, traced } from "./model.js";

/** A ring, and perhaps one of its corners. Rings are numbered through the polygons and then the obstacles. */
export interface Place {
  ring: number;
  corner?: number;
}

export function ringsOf(shape: Shape): Ring[] {
  return [...shape.polygons.flat(), ...shape.obstacles];
}

/** Changes one ring. If no point remains it is removed, and a shell takes its holes with it. */
export function withRing(shape: Shape, index: number, change: (ring: Ring) => Ring): Shape {
  let next = 0;
  const changed = (ring: Ring) => (next++ === index ? change(ring) : ring);
  const isRing = (ring: Ring) => ring.length > 0;
  const polygons = shape.polygons.map((rings) => rings.map(changed)).filter(([shell]) => isRing(shell));
  return {
    ...shape,
    polygons: polygons.map((rings) => rings.filter(isRing)),
    obstacles: shape.obstacles.map(changed).filter(isRing),
  };
}

/** Adds a ring as an "outline", a "hole" or an "obstacle". A hole in a file's layer can only be an obstacle. */
export function withDrawn(shape: Shape, role: string, ring: Ring): Shape {
  if (role === "obstacle" || (role === "hole" && shape.layer))
    return { ...shape, obstacles: [...shape.obstacles, ring] };
  if (role === "outline" || shape.polygons.length === 0)
    return {
      ...shape,
      name: "Your drawing",
      polygons: [[ring]],
      obstacles: [],
      layer: undefined,
      attributes: undefined,
    };
  const reaches = (one: Ring, other: Ring) => traced(one).some((point) => encloses(other, point));
  const touched = shape.polygons.map(([shell]) => reaches(ring, shell) || reaches(shell, ring));
  return {
    ...shape,
    polygons: shape.polygons.map((rings, index) =>
      touched[index] || !touched.includes(true) ? [...rings, ring] : rings,
    ),
  };
}

/** Toggles the cell under a point. It returns `cells` itself if the point is on no cell. */
export function withToggled(cells: Cells, point: Point): Cells {
  const [x, y] = point.map(Math.floor);
  const row = cells.rows[y];
  return row?.[x]
    ? { ...cells, rows: cells.rows.with(y, row.slice(0, x) + (1 - Number(row[x])) + row.slice(x + 1)) }
    : cells;
}
