// Maps between the subject's coordinates and the pixels of the screen.

import { boundsOf, metricOf, type Point, type Subject } from "./model.js";

/** The space around a subject that is fitted to the screen, in pixels. */
const PADDING = 44;

export class Camera {
  private centre: Point = [0, 0];
  /** Pixels per unit along x and y. The second is negative where y points up. */
  scale: Point = [1, 1];
  size: Point = [1, 1];
  private fitted = 1;
  /** Whether the user has pressed anything since the view was fitted. */
  isInUse = false;
  /** Whether the user has zoomed or panned since then. */
  private isMoved = false;

  /** Shows a subject, so that equal lengths look equal. */
  fit(subject: Subject): void {
    const { x, y, width, height } = boundsOf(subject);
    this.centre = [x + width / 2, y + height / 2];
    [this.isInUse, this.isMoved] = [false, false];
    const steps = metricOf(subject).scale;
    const across = Math.max(steps[0] / steps[1], 0.05);
    const room = this.size.map((side) => Math.max(side - 2 * PADDING, 1));
    const scale = Math.min(room[0] / (width * across), room[1] / height);
    this.fitted = Number.isFinite(scale) ? scale : 20;
    this.scale = [this.fitted * across, subject.kind === "shape" && !subject.isYDown ? -this.fitted : this.fitted];
  }

  /** Takes a new size, and returns whether the view should be fitted again. */
  resize(size: Point, hasWindowChanged: boolean): boolean {
    const [width, height] = this.size;
    this.size = size;
    if (width !== size[0]) return true;
    if (hasWindowChanged) return !this.isMoved;
    if (!this.isInUse && !this.isMoved) return true;
    // The help below the drawing has changed its height, which must not move what the user aims at.
    this.centre = this.toWorld([width / 2, size[1] - height / 2]);
    return false;
  }

  toScreen = ([x, y]: Point): Point => [
    (x - this.centre[0]) * this.scale[0] + this.size[0] / 2,
    (y - this.centre[1]) * this.scale[1] + this.size[1] / 2,
  ];

  toWorld = (pixel: Point): Point =>
    [0, 1].map((axis) => (pixel[axis] - this.size[axis] / 2) / this.scale[axis] + this.centre[axis]) as Point;

  /** Returns how many pixels a length of 1 takes. */
  pixelsPerLength(subject: Subject): number {
    return Math.abs(this.scale[1]) / metricOf(subject).scale[1];
  }

  /** Rounds a point to the decimals that one pixel can tell apart. */
  rounded(point: Point): Point {
    return point.map((coordinate) => roundedTo(coordinate, Math.abs(this.scale[1]))) as Point;
  }

  pan([x, y]: Point): void {
    this.isMoved = true;
    this.centre = this.toWorld([this.size[0] / 2 - x, this.size[1] / 2 - y]);
  }

  zoom(wanted: number, pixel: Point = [this.size[0] / 2, this.size[1] / 2]): void {
    const [point, now] = [this.toWorld(pixel), Math.abs(this.scale[1]) / this.fitted];
    const factor = Math.min(Math.max(now * wanted, 0.01), 1e5) / now;
    this.scale = [this.scale[0] * factor, this.scale[1] * factor];
    const moved = this.toScreen(point);
    this.pan([pixel[0] - moved[0], pixel[1] - moved[1]]);
  }
}

/** Rounds a number to the decimals that one pixel can tell apart, if 1 takes so many pixels. */
export function roundedTo(number: number, pixels: number): number {
  // A step of a few pixels gives rounder numbers, and no hand aims better than that.
  return Number(number.toFixed(Math.min(Math.max(Math.ceil(Math.log10(pixels / 4)), 0), 20)));
}
