// Measures and constructs points by their true lengths, which differ from their coordinates in degrees.

import { roundedTo } from "./camera.js";
import { cornersOf, type Point, type Ring, traced } from "./model.js";
import { tidy } from "./numbers.js";

/** A point snaps to a line within this many pixels. */
const SNAP_REACH = 7;
/** Two edges are at right angles if the cosine of their angle is nearer to 0 than this. */
const RIGHT_ANGLE = 1e-6;
/** Where x and y have different scales, a circle is drawn as a polygon of this many corners. */
const CORNERS_OF_A_DISC = 72;

export function apart(a: Point, b: Point): number {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}

export function middleOf(ring: Ring, corner: number): Point {
  const [from, to] = [ring[corner], ring[(corner + 1) % ring.length]];
  return [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2];
}

export function encloses(ring: Ring, [x, y]: Point): boolean {
  const points = traced(ring);
  const crosses = ([ax, ay]: Point, index: number) => {
    const [bx, by] = points[(index + 1) % points.length];
    return ay > y !== by > y && x < ax + ((y - ay) / (by - ay)) * (bx - ax);
  };
  return points.filter(crosses).length % 2 === 1;
}

function dot(a: Point, b: Point): number {
  return a[0] * b[0] + a[1] * b[1];
}

function cross(a: Point, b: Point): number {
  return a[0] * b[1] - a[1] * b[0];
}

/** A line through a corner, in a direction of length 1. */
type Guide = [corner: Point, direction: Point];

/** Does geometry in a plane whose steps along x and y have these lengths. */
export class Ruler {
  constructor(private readonly scale: Point) {}

  private between(from: Point, to: Point): Point {
    return [(to[0] - from[0]) * this.scale[0], (to[1] - from[1]) * this.scale[1]];
  }

  length(from: Point, to: Point): number {
    return Math.hypot(...this.between(from, to));
  }

  /** Returns a direction of length 1. That from a point to itself is along x. */
  direction(from: Point, to: Point): Point {
    const length = this.length(from, to);
    return length > 0 ? (this.between(from, to).map((part) => part / length) as Point) : [1, 0];
  }

  moved(point: Point, direction: Point, length: number): Point {
    const along = (axis: number) => tidy(point[axis] + (direction[axis] * length) / this.scale[axis]);
    return [direction[0] ? along(0) : point[0], direction[1] ? along(1) : point[1]];
  }

  /**
   * Gives the edge after a corner a new length, by moving its far end. If the next edge is at right angles, it moves
   * as a whole, so that a rectangle stays one. A circle keeps its centre.
   */
  withLength(ring: Ring, corner: number, length: number): Ring {
    const at = (step: number) => (corner + step) % ring.length;
    const [from, to, beyond] = [0, 1, 2].map((step) => ring[at(step)]);
    const [direction, gain] = [this.direction(from, to), length - this.length(from, to)];
    if (ring.length === 2) return ring.map((end) => this.moved(end, direction, end === to ? gain / 2 : -gain / 2));
    const isSquare = ring.length > 3 && Math.abs(dot(direction, this.direction(to, beyond))) < RIGHT_ANGLE;
    const moves = (index: number) => index === at(1) || (isSquare && index === at(2));
    return ring.map((point, index) => (moves(index) ? this.moved(point, direction, gain) : point));
  }

  /**
   * Moves a point onto the nearest guides within reach. Each neighbour is a corner that the point is joined to, and the
   * corner beyond that. Its guides run along the axes, and at right angles to its other edge.
   */
  snapped(point: Point, neighbours: [Point, Point?][], pixelsPerLength: number): Point {
    const distance = ([corner, direction]: Guide) => Math.abs(cross(direction, this.between(corner, point)));
    const nearest = neighbours.flatMap(([corner, beyond]) => {
      const [x, y] = beyond ? this.direction(corner, beyond) : [1, 0];
      const directions: Point[] = [
        [-y, x],
        [1, 0],
        [0, 1],
      ];
      const guides = directions.map((direction): Guide => [corner, direction]);
      return guides.filter((guide) => distance(guide) * pixelsPerLength <= SNAP_REACH).slice(0, 1);
    });
    const [first, second] = nearest.sort((a, b) => distance(a) - distance(b));
    if (!first) return point;
    const sine = second ? cross(first[1], second[1]) : 0;
    // Guides that are nearly parallel meet far away.
    if (Math.abs(sine) > 0.5) return this.moved(...first, cross(this.between(first[0], second[0]), second[1]) / sine);
    return this.moved(...first, roundedTo(dot(first[1], this.between(first[0], point)), pixelsPerLength));
  }

  rectangle([x, y]: Point, [width, height]: number[]): Ring {
    const corners = cornersOf({ x, y, width: width / this.scale[0], height: height / this.scale[1] });
    return corners.map((corner) => corner.map(tidy) as Point);
  }

  /**
   * Returns a circle. In degrees that is a polygon, which lies around the circle if it `isSolid` and else within it, so
   * that a rectangle never crosses the true circle.
   */
  circle(centre: Point, diameter: number, isSolid: boolean): Ring {
    if (this.scale[0] === this.scale[1]) return [-0.5, 0.5].map((side) => this.moved(centre, [1, 0], side * diameter));
    const step = (2 * Math.PI) / CORNERS_OF_A_DISC;
    const radius = diameter / 2 / (isSolid ? Math.cos(step / 2) : 1);
    const cornerAt = (index: number) => this.moved(centre, [Math.cos(index * step), Math.sin(index * step)], radius);
    return Array.from({ length: CORNERS_OF_A_DISC }, (_, index) => cornerAt(index));
  }
}
