// Finds and draws the handles by which a shape can be grabbed.

import type { Editor } from "./editor.js";
import { type Place, ringsOf } from "./edits.js";
import { apart, encloses, middleOf } from "./geometry.js";
import { cornersOf, type Point, traced } from "./model.js";
import { lengthsOf } from "./rulers.js";
import { element, pathOf } from "./svg.js";

/** With more corners than this in view there are no handles, until the user zooms in. */
const MOST_HANDLES = 600;
/** An edge that is shorter than this, in pixels, has no handle in its middle. */
const ROOMY_EDGE = 56;

export interface Handle extends Place {
  /** A handle without a role is a corner or a whole ring. The others belong to the edge after the corner. */
  role?: "middle" | "length";
}

function handlesOf({ shape, camera, tool }: Editor): (Handle & { pixel: Point })[] {
  const handles: (Handle & { pixel: Point })[] = [];
  const isInView = (pixel: Point) => pixel.every((along, axis) => along >= 0 && along <= camera.size[axis]);
  for (const [ring, points] of (shape && tool === "move" ? ringsOf(shape) : []).entries()) {
    for (const corner of points.keys()) {
      const [pixel, middle] = [points[corner], middleOf(points, corner)].map(camera.toScreen);
      if (isInView(pixel)) handles.push({ ring, corner, pixel });
      if (points.length > 2 && isInView(middle) && 2 * apart(pixel, middle) > ROOMY_EDGE)
        handles.push({ ring, corner, pixel: middle, role: "middle" });
      if (handles.length > MOST_HANDLES) return [];
    }
  }
  return handles;
}

/** Returns the nearest handle or length within reach, or else the hole or obstacle under the pixel. */
export function handleAt(editor: Editor, pixel: Point, reach: number): Handle | undefined {
  const { shape, camera, tool } = editor;
  if (!shape || tool !== "move") return undefined;
  const lengths = lengthsOf(shape, ringsOf(shape), camera).map((one) => ({ ...one, role: "length" as const }));
  const [nearest] = [...handlesOf(editor), ...lengths].sort((a, b) => apart(a.pixel, pixel) - apart(b.pixel, pixel));
  if (nearest && apart(nearest.pixel, pixel) <= (nearest.role === "length" ? Math.max(reach, 16) : reach))
    return { ring: nearest.ring, corner: nearest.corner, role: nearest.role };
  const shells = new Set(shape.polygons.map(([shell]) => shell));
  const ring = ringsOf(shape).findLastIndex((points) => !shells.has(points) && encloses(points, camera.toWorld(pixel)));
  return ring < 0 ? undefined : { ring };
}

export function handleMarks(editor: Editor): SVGElement[] {
  const { shape, camera, chosen, chosenRing, sketch, cursor } = editor;
  const dot = ([cx, cy]: Point, style: string, r: number) => element("circle", { cx, cy, r, class: style });
  const marks: SVGElement[] = [];
  const feature = shape?.layer?.features[editor.feature ?? -1];
  if (feature) marks.push(pathOf(feature.polygons.flat(), "cursor", camera));
  if (chosenRing) {
    const corner = chosen?.corner;
    const edge = corner === undefined ? [] : [chosenRing[corner], chosenRing[(corner + 1) % chosenRing.length]];
    marks.push(pathOf([edge.length > 0 ? edge : traced(chosenRing)], "cursor", camera));
  }
  for (const { pixel, role, ring, corner } of handlesOf(editor)) {
    const isChosen = !role && ring === chosen?.ring && corner === chosen.corner;
    marks.push(isChosen ? dot(pixel, "handle chosen", 7) : dot(pixel, `handle ${role ?? ""}`, role ? 3.5 : 5));
  }
  if (sketch.length > 0) marks.push(pathOf([cursor ? [...sketch, cursor] : sketch], "sketch", camera, ""));
  for (const [index, point] of sketch.entries())
    marks.push(dot(camera.toScreen(point), index ? "handle" : "handle chosen", index ? 4 : 7));
  if (cursor && shape) {
    marks.push(dot(camera.toScreen(cursor), "cursor", 5));
  } else if (cursor) {
    const cell = cornersOf({ x: Math.floor(cursor[0]), y: Math.floor(cursor[1]), width: 1, height: 1 });
    marks.push(pathOf([cell], "cursor frame", camera));
  }
  return marks;
}
