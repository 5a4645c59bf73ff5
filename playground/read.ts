// Has the engine read a user's text or file, and makes a subject of it. This runs in the worker.

import { strFromU8 } from "fflate";
import { CONTROLS } from "./controls.js";
import { ask, uploadOf } from "./engine.js";
import {
  type Feature,
  type Kind,
  type Metric,
  type Point,
  ringOf,
  type Shape,
  type Subject,
  type Upload,
  withFeatureAlone,
} from "./model.js";

const MOST_BYTES = 50e6;
/** A larger file would make a link that browsers refuse. */
const MOST_BYTES_IN_A_LINK = 1e6;
/** A larger outline is searched from its file, since it would be slow to write anew at every move. */
const MOST_EDITED_CORNERS = 20_000;

/** A layer as crates/inrect-page/src/layers.rs describes it. */
interface Outlines {
  features: {
    name: unknown;
    isPlain: boolean;
    metric: Metric;
    polygons: Point[][][];
    obstacles: Point[][][];
    feature: string | null;
  }[];
  crs: string | null;
  hasPlainCrs: boolean;
  isYDown: boolean;
  metric: Metric;
}

type Read = Outlines & {
  kind: Kind;
  other: Kind | null;
  format: string;
  rows?: string[];
  size: Point;
  text: string;
  tiles: Point[];
};

export interface Reading {
  /** The kind that the user has chosen, if any. */
  kind?: Kind;
  shown?: Kind;
  /** The value of the control for coordinates. */
  coordinates: string;
}

function optionsFor(coordinates: string) {
  return coordinates ? CONTROLS.coordinates.read?.(coordinates, "coordinates") : {};
}

function featuresOf({ features }: Outlines, name: string): Feature[] {
  return features.map((feature, index) => ({
    name: String(feature.name ?? (features.length > 1 ? `Feature ${index}` : name)),
    polygons: feature.polygons.map((rings) => rings.filter((ring) => ring.length > 0).map(ringOf)),
    lines: feature.obstacles.flat(),
    attributes: feature.feature ?? undefined,
    isPlain: feature.isPlain,
    metric: feature.metric,
  }));
}

async function shapeOf(outlines: Outlines, upload: Upload): Promise<Shape> {
  const { crs, metric, isYDown, hasPlainCrs } = outlines;
  const [features, units] = [featuresOf(outlines, upload.name), crs ? undefined : (metric.units ?? undefined)];
  const shape: Shape = {
    kind: "shape",
    name: upload.name,
    polygons: [],
    obstacles: [],
    crs: crs ?? undefined,
    metric,
    units: metric.scale[0] === 1 ? units : undefined,
    isYDown,
  };
  const [first] = features;
  if (features.length === 1 && first.isPlain && hasPlainCrs && first.polygons.flat(2).length <= MOST_EDITED_CORNERS)
    return withFeatureAlone(shape, first);
  const bytes = upload.file.size <= MOST_BYTES_IN_A_LINK && new Uint8Array(await upload.file.arrayBuffer());
  const packed = bytes ? btoa(strFromU8(bytes, true)) : undefined;
  return { ...shape, layer: { upload: { ...upload, packed }, features } };
}

export async function read(
  given: Upload,
  reading: Reading,
): Promise<{ subject: Subject; other: Kind | null; notes: string[] }> {
  if (given.file.size > MOST_BYTES)
    throw new Error(`this page takes files of up to ${MOST_BYTES / 1e6} MB: run the command inrect on it`);
  const { coordinates, ...kinds } = reading;
  const { value, notes } = await ask<Read>("read", { ...given, ...kinds, options: optionsFor(coordinates) });
  const { kind, other, format, rows, size, text, tiles } = value;
  const [{ name }, upload] = [given, { ...given, format }];
  if (kind === "shape")
    return { notes, other, subject: await shapeOf({ ...value, metric: { ...value.metric, coordinates } }, upload) };
  if (kind === "floor") return { notes, other, subject: { kind, name, text, tiles } };
  if (rows && kind !== "image") return { notes, other, subject: { kind, name, rows } };
  // A copy outlives a file that is moved or changed, and has the type that its content has.
  const file = new Blob([await given.file.arrayBuffer()], { type: `image/${format}` });
  return { notes, other, subject: { kind: "image", name, file, format, size, isMask: kind === "mask" } };
}

/** Returns the metric that a shape's coordinates have now, and the features of its layer. */
export async function refreshed(shape: Shape, coordinates: string): Promise<{ metric: Metric; features: Feature[] }> {
  const options = { ...optionsFor(coordinates), ...(shape.crs && !shape.layer ? { crs: shape.crs } : {}) };
  const { value } = await ask<Outlines>("read", { ...uploadOf(shape), kind: "shape", options });
  return { metric: { ...value.metric, coordinates }, features: shape.layer ? featuresOf(value, shape.name) : [] };
}
