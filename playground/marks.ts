// Draws a subject and its answer.

import type { Camera } from "./camera.js";
import { ringsOf } from "./edits.js";
import {
  type Answer,
  type Cells,
  cornersOf,
  type Point,
  type Question,
  type Ring,
  type Shape,
  type Subject,
  traced,
} from "./model.js";
import { clearanceMarks, gridMarks, lengthMarks, lengthsOf, marginMarks, scaleMarks } from "./rulers.js";
import { pathOf } from "./svg.js";

/** Cells that are smaller than this, in pixels, get no lines between them. */
const LINED_CELL = 8;
/** A layer is drawn as at most this many paths. Features that overlap within one path leave a gap in its fill. */
const MOST_PATHS = 2000;

export function pictureOf({ rows }: Cells): string {
  const canvas = Object.assign(document.createElement("canvas"), { width: rows[0].length, height: rows.length });
  const [cells, pixels] = [rows.join(""), new ImageData(canvas.width, canvas.height)];
  const [white, black] = new Uint32Array(Uint8Array.of(255, 255, 255, 255, 43, 51, 59, 255).buffer);
  new Uint32Array(pixels.data.buffer).forEach((_, index, all) => {
    all[index] = cells[index] === "1" ? white : black;
  });
  canvas.getContext("2d")?.putImageData(pixels, 0, 0);
  return canvas.toDataURL();
}

function cellMarks({ rows }: Cells, answer: Answer | undefined, camera: Camera): SVGElement[] {
  const [width, height, cell] = [rows[0].length, rows.length, camera.scale[0]];
  const places = (count: number) => (cell < LINED_CELL ? [0, count] : [...Array(count + 1).keys()]);
  const lines = [
    ...places(width).map(
      (x): Ring => [
        [x, 0],
        [x, height],
      ],
    ),
    ...places(height).map(
      (y): Ring => [
        [0, y],
        [width, y],
      ],
    ),
  ];
  const [far, thick] = [-16 / cell, 8 / cell];
  const repainted = (inset: number, along: [number, number], across: [number, number]) => [
    ...(answer?.rows ?? []).map((y) =>
      cornersOf({ x: along[0], y: y + inset, width: along[1], height: 1 - 2 * inset }),
    ),
    ...(answer?.columns ?? []).map((x) =>
      cornersOf({ x: x + inset, y: across[0], width: 1 - 2 * inset, height: across[1] }),
    ),
  ];
  return [
    pathOf(lines, "lines", camera, ""),
    pathOf(repainted(0, [0, width], [0, height]), "second", camera),
    pathOf(repainted(0.12, [far, thick], [far, thick]), "second solid", camera),
  ];
}

function shapeMarks(shape: Shape, question: Question, answer: Answer | undefined, camera: Camera): SVGElement[] {
  const marks: SVGElement[] = [];
  // An island comes after the hole that it lies in, as that hole's shell starts further left.
  const leftOf = ([shell]: Ring[]) => shell.reduce((left, [x]) => Math.min(left, x), Number.POSITIVE_INFINITY);
  const polygons = shape.polygons.map((rings) => rings.map(traced)).sort((a, b) => leftOf(a) - leftOf(b));
  for (const [shell, ...holes] of polygons) {
    marks.push(pathOf([shell], "region", camera));
    for (const hole of holes) marks.push(pathOf([hole], "hole", camera));
  }
  const features = shape.layer?.features ?? [];
  const batch = Math.ceil(features.length / MOST_PATHS);
  for (let start = 0; start < features.length; start += batch) {
    for (const isMiss of [false, true]) {
      const isWanted = (_: unknown, index: number) => (answer?.features?.[start + index]?.fits === false) === isMiss;
      const rings = features
        .slice(start, start + batch)
        .filter(isWanted)
        .flatMap((feature) => feature.polygons.flat());
      if (rings.length > 0) marks.push(pathOf(rings, isMiss ? "region miss" : "region", camera));
    }
  }
  return [
    ...marks,
    ...gridMarks(shape, camera),
    ...clearanceMarks(shape, question, camera),
    pathOf(
      features.flatMap((feature) => feature.lines),
      "drawn",
      camera,
      "",
    ),
    ...shape.obstacles.map((ring) => pathOf([traced(ring)], "obstacle", camera)),
  ];
}

export function marksOf(
  subject: Subject,
  question: Question,
  answer: Answer | undefined,
  camera: Camera,
): SVGElement[] {
  const marks: SVGElement[] = [];
  const dots = (tiles: Point[], pixels: number) => {
    const side = Math.max(pixels / camera.scale[0], 0.5);
    return tiles.map(([x, y]) =>
      cornersOf({ x: x + 0.5 - side / 2, y: y + 0.5 - side / 2, width: side, height: side }),
    );
  };
  if (subject.kind === "shape") {
    marks.push(...shapeMarks(subject, question, answer, camera));
  } else if (subject.kind === "floor") {
    marks.push(pathOf([subject.tiles.map(([x, y]) => [x + 0.5, y + 0.5])], "region", camera));
    marks.push(pathOf(dots(subject.tiles, 3), "tiles", camera));
  } else if (subject.kind !== "image") {
    marks.push(...cellMarks(subject, answer, camera));
  }
  const styles: Record<string, string> = { image: "result frame", board: "result frame whitened" };
  const cornersWhere = (isSecond: boolean) =>
    (answer?.rectangles ?? []).filter((one) => !!one.isSecond === isSecond).map((one) => one.corners);
  marks.push(pathOf(cornersWhere(true), "second", camera));
  marks.push(pathOf(cornersWhere(false), answer?.isLayout ? "pieces" : (styles[subject.kind] ?? "result"), camera));
  for (const [index, tiles] of (answer?.tiles ?? []).entries())
    marks.push(pathOf(dots(tiles, 11 - 3 * index), `${index ? "result" : "second"} solid`, camera));
  marks.push(pathOf(answer?.cuts ?? [], "cuts", camera, ""));
  if (answer) marks.push(...marginMarks(subject, question, answer, camera));
  if (subject.kind === "shape") {
    const [only, other] = subject.layer?.features ?? [];
    const rings = [...ringsOf(subject), ...(only && !other ? only.polygons.flat() : [])];
    marks.push(...lengthMarks(lengthsOf(subject, rings, camera)));
  }
  return [...marks, ...scaleMarks(subject, camera)];
}
