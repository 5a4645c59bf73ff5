// Draws what gives a shape its measure: the grid, the scale, the lengths of edges, and the distance that is kept.

import type { Camera } from "./camera.js";
import { apart, middleOf, Ruler } from "./geometry.js";
import {
  type Answer,
  metricOf,
  type Point,
  type Question,
  type Ring,
  type Shape,
  type Subject,
  traced,
} from "./model.js";
import { lengthIn, numberIn } from "./numbers.js";
import { element, pathOf } from "./svg.js";

/** The lines of the grid are at least this many pixels apart. */
const GRID_PIXELS = 40;
/** An edge shows its length if it takes this many pixels. */
const LABELLED_EDGE = 44;
/** A length stands this many pixels off its edge. */
const LABEL_OFFSET = 13;
/** More lengths than this in view would hide the shape. */
const MOST_LENGTHS = 60;

const ON_SCREEN = { toScreen: (pixel: Point) => pixel };

/** Returns the least length of 1, 2 or 5 times a power of ten that takes enough pixels for the grid. */
function gridStep(pixelsPerLength: number): number {
  const least = GRID_PIXELS / pixelsPerLength;
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

export function gridMarks(shape: Shape, camera: Camera): SVGElement[] {
  const { scale, isTrue } = metricOf(shape);
  if (!isTrue) return [];
  const [step, [width, height]] = [gridStep(camera.pixelsPerLength(shape)), camera.size];
  const linesAcross = (axis: number) => {
    const spacing = step / scale[axis];
    const [low, high] = [camera.toWorld([0, 0])[axis], camera.toWorld(camera.size)[axis]].sort((a, b) => a - b);
    const count = Math.min(Math.ceil((high - low) / spacing) || 0, camera.size[axis]);
    return Array.from({ length: count }, (_, index): Point[] => {
      const place = (Math.ceil(low / spacing) + index) * spacing;
      const [x, y] = camera.toScreen([place, place]);
      return axis === 0
        ? [
            [x, 0],
            [x, height],
          ]
        : [
            [0, y],
            [width, y],
          ];
    });
  };
  return [pathOf([0, 1].flatMap(linesAcross), "grid", ON_SCREEN, "")];
}

/** Draws a bar that is as long as a step of the grid. */
export function scaleMarks(subject: Subject, camera: Camera): SVGElement[] {
  const { units, isTrue } = metricOf(subject);
  if (!isTrue || (subject.kind !== "shape" && subject.kind !== "image")) return [];
  const pixelsPerLength = camera.pixelsPerLength(subject);
  const step = gridStep(pixelsPerLength);
  const [left, right, y] = [12, 12 + step * pixelsPerLength, camera.size[1] - 12];
  return [
    element("path", { class: "scale", d: `M${left},${y - 5}V${y}H${right}V${y - 5}` }),
    element("text", { class: "scale", x: (left + right) / 2, y: y - 12 }, `${lengthIn(step)} ${units ?? ""}`),
  ];
}

export interface Length {
  ring: number;
  corner: number;
  pixel: Point;
  /** The slant of the text, in degrees. */
  slant: number;
  text: string;
}

/** Returns the lengths of the edges that are in view and have room for one. They stand outside their rings. */
export function lengthsOf(shape: Shape, rings: Ring[], camera: Camera, isOpen = false): Length[] {
  const { scale, isTrue } = metricOf(shape);
  const [lengths, ruler] = [[] as Length[], new Ruler(scale)];
  for (const [ring, points] of (isTrue ? rings : []).entries()) {
    const pixels = points.map(camera.toScreen);
    const next = (corner: number) => (corner + 1) % points.length;
    const turning = pixels.reduce((sum, [x, y], at) => sum + x * pixels[next(at)][1] - y * pixels[next(at)][0], 0);
    const isCircle = points.length === 2 && !isOpen;
    for (let corner = 0; corner < points.length - (isOpen || isCircle ? 1 : 0); corner++) {
      const [from, to, middle] = [pixels[corner], pixels[next(corner)], middleOf(pixels, corner)];
      const span = apart(from, to);
      if (span < LABELLED_EDGE || middle.some((along, axis) => along < 0 || along > camera.size[axis])) continue;
      const [x, y] = [(to[0] - from[0]) / span, (to[1] - from[1]) / span];
      const offset = isCircle ? span / 2 + LABEL_OFFSET : turning < 0 ? -LABEL_OFFSET : LABEL_OFFSET;
      lengths.push({
        ring,
        corner,
        pixel: [middle[0] + y * offset, middle[1] - x * offset],
        slant: x === 0 ? -90 : (Math.atan(y / x) * 180) / Math.PI,
        text: (isCircle ? "⌀ " : "") + lengthIn(ruler.length(points[corner], points[next(corner)]), 4),
      });
    }
    if (lengths.length > MOST_LENGTHS) return [];
  }
  return lengths;
}

export function lengthMarks(lengths: Length[]): SVGElement[] {
  return lengths.map(({ pixel: [x, y], slant, text }) =>
    element("text", { class: "length", transform: `translate(${x} ${y}) rotate(${slant})` }, text),
  );
}

/**
 * Draws the band along the edges that the rectangle keeps out of, as a wide stroke. On a roof, the distance is
 * measured along the slope, so the stroke is laid in the roof's plane and then seen from above.
 */
export function clearanceMarks(shape: Shape, question: Question, camera: Camera): SVGElement[] {
  const width = 2 * numberIn(question.clearance) * camera.pixelsPerLength(shape);
  const [slope, azimuth] = [question.slope || "0", question.azimuth || "0"].map((text) =>
    numberIn(text.replace("°", "")),
  );
  const squash = Math.cos((slope * Math.PI) / 180);
  if (!(width > 0 && squash > 0 && metricOf(shape).isTrue) || Number.isNaN(azimuth)) return [];
  const bearing = camera.scale[1] < 0 ? azimuth : 180 - azimuth;
  const fromAbove = new DOMMatrix().rotate(bearing).scale(1, squash).rotate(-bearing);
  const { a, b, c, d } = fromAbove.inverse();
  const toScreen = (point: Point): Point => {
    const [x, y] = camera.toScreen(point);
    return [a * x + c * y, b * x + d * y];
  };
  const features = shape.layer?.features ?? [];
  const rings = [...shape.polygons, ...features.flatMap((feature) => feature.polygons)].flat().map(traced);
  const edges = [...rings, ...shape.obstacles.map(traced)].map((ring) => [...ring, ring[0]]);
  const band = pathOf([...edges, ...features.flatMap((feature) => feature.lines)], "kept", { toScreen }, "");
  band.setAttribute("stroke-width", String(width));
  band.setAttribute("transform", String(fromAbove));
  const [clip, group] = [element("clipPath", { id: "inside" }), element("g", { "clip-path": "url(#inside)" })];
  clip.append(pathOf(rings, "clip", camera));
  group.append(band);
  return [clip, group];
}

/** Draws the frame that the margin adds around a single rectangle. */
export function marginMarks(subject: Subject, question: Question, answer: Answer, camera: Camera): SVGElement[] {
  const [margin, ruler] = [numberIn(question.margin), new Ruler(metricOf(subject).scale)];
  if (!(margin > 0) || answer.isLayout || question.slope || answer.rows || answer.tiles) return [];
  const grown = answer.rectangles.map(({ corners }) =>
    corners.map((corner, index) => {
      const outwards = [1, 3].map((step) => ruler.direction(corners[(index + step) % 4], corner));
      return outwards.reduce((point, direction) => ruler.moved(point, direction, margin), corner);
    }),
  );
  return [pathOf(grown, "margin", camera)];
}
