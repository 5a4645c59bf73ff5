// Keeps a shape's metric true. In degrees it depends on the latitude, so the engine is asked again after every edit.

import type { Editor } from "./editor.js";
import { Runner } from "./jobs.js";
import { cornersOf, type Metric, metricOf, type Point, type Shape } from "./model.js";

/** A scale that has changed by less than this fraction changes no digit that is shown. */
const UNSEEN_CHANGE = 1e-6;

const [follower, prober] = [new Runner(), new Runner()];

function isOnGround(shape: Shape, coordinates: string): boolean {
  return shape.crs !== undefined || coordinates === "geographic" || metricOf(shape).scale[1] !== 1;
}

function isAlike(one: Metric, other: Metric): boolean {
  const isNear = (axis: number) => Math.abs(one.scale[axis] / other.scale[axis] - 1) < UNSEEN_CHANGE;
  return isNear(0) && isNear(1) && one.isTrue === other.isTrue && one.units === other.units;
}

/** Brings the metric up to date, and reads the features of a layer that has come from a link. */
export async function refresh(editor: Editor): Promise<void> {
  const [shape, { coordinates }] = [editor.shape, editor.question];
  if (!shape) return;
  const isRead = shape.layer?.features.length && (shape.metric?.coordinates ?? "") === coordinates;
  if (shape.layer ? isRead : !isOnGround(shape, coordinates)) return;
  // The search meets any error too, and reports it.
  const fresh = await follower.run("refreshed", shape, coordinates).catch(() => undefined);
  if (!fresh || editor.subject !== shape) return;
  if (shape.layer)
    editor.amend({ ...shape, metric: fresh.metric, layer: { ...shape.layer, features: fresh.features } });
  else if (!isAlike(metricOf(shape), metricOf({ ...shape, metric: fresh.metric })))
    editor.amend({ ...shape, metric: fresh.metric });
}

/** Returns the metric that holds at one point of the editor's shape. */
export async function metricAt({ shape, question }: Editor, [x, y]: Point): Promise<Metric | undefined> {
  if (!shape || !isOnGround(shape, question.coordinates)) return undefined;
  const speck = { ...shape, layer: undefined, polygons: [[cornersOf({ x, y, width: 1e-9, height: 1e-9 })]] };
  return (await prober.run("refreshed", speck, question.coordinates)).metric;
}
