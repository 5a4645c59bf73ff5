// Converts the caller's geometries and pixels to the forms that the engine takes.

import { InrectError } from "./errors.js";
import type { Pixels } from "./types.js";

/** Geometries, each as the text of GeoJSON or WKT. */
export interface Encoded {
  texts: string[];
  /** If the geometries were given as GeoJSON, this is the text of an object with just its `crs`. */
  geojson?: string;
  /** The names of the features' properties, and the values of those that the options need. */
  table?: { names: string[]; columns: Record<string, unknown[]> };
}

type Properties = Record<string, unknown>;

/** Geometries while they are gathered. A geometry that is a feature's has its properties at the same index. */
interface Gathered extends Encoded {
  properties: Properties[];
}

/** Keeps only the `wanted` properties, as columns. */
function withColumns({ properties, ...encoded }: Gathered, wanted: string[]): Encoded {
  if (wanted.length === 0) return encoded;
  const names = [...new Set(properties.flatMap(Object.keys))];
  // JSON has no big integers, so those travel as text.
  const plain = (value: unknown) => (typeof value === "bigint" ? String(value) : (value ?? null));
  const column = (name: string) => [name, encoded.texts.map((_, index) => plain(properties[index]?.[name]))];
  const columns = Object.fromEntries(wanted.filter((name) => names.includes(name)).map(column));
  return { ...encoded, table: { names, columns } };
}

export function hasData(value: unknown): value is object {
  return typeof value === "object" && value !== null && "data" in value;
}

/** Tells pixels from a geometry. GeoJSON may have a member `data` too, but it always has a `type`. */
export function isPixels(region: unknown): region is Pixels {
  return hasData(region) && !("type" in region);
}

/** This is the engine's limit on nested collections. It also ends the walk through a value that holds itself. */
const MOST_NESTING = 32;

function tooDeep(): InrectError {
  return new InrectError(`the geometry is nested more than ${MOST_NESTING} deep, or holds itself`);
}

/** Returns how many lists lie around the first item in a value, and that item. */
function innermost(value: unknown): [depth: number, first: unknown] {
  let [depth, first] = [0, value];
  for (; Array.isArray(first); first = first[0]) if (++depth > MOST_NESTING) throw tooDeep();
  return [depth, first];
}

function depthOf(value: unknown): number {
  return innermost(value)[0];
}

/** Tells whether a value is nested lists of coordinates, with no GeoJSON or WKT around them. */
function isBare(value: unknown): boolean {
  return Array.isArray(value) && !/object|string/.test(typeof innermost(value)[1]);
}

function finite(_: string, value: unknown): unknown {
  if (typeof value === "number" && !Number.isFinite(value)) {
    throw new InrectError(`a coordinate is ${value}, and must be finite`);
  }
  return value;
}

function stringified(value: unknown, replacer?: typeof finite): string {
  try {
    return JSON.stringify(value, replacer);
  } catch (error) {
    if (error instanceof InrectError) throw error;
    throw new InrectError(`the geometry is not plain JSON of limited depth: ${(error as Error).message}`);
  }
}

function textOf(geometry: unknown): string {
  const text = stringified(geometry);
  // JSON writes NaN and Infinity as null. Only then is the slower pass needed that looks for them.
  return text.includes("null") ? stringified(geometry, finite) : text;
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InrectError(`not valid GeoJSON: ${(error as Error).message}`);
  }
}

/** Adds the geometries of WKT, GeoJSON, or the text of GeoJSON. */
function add(item: unknown, encoded: Gathered, depth = 0): void {
  if (depth > MOST_NESTING) throw tooDeep();
  if (typeof item === "string") {
    if (item.trimStart().startsWith("{")) add(parsed(item), encoded, depth + 1);
    else encoded.texts.push(item);
  } else if (Array.isArray(item)) {
    throw new TypeError("pass a ring as [[x, y], …], or a polygon as a list of rings");
  } else if (typeof item === "object" && item !== null && "type" in item) {
    const { crs, features, geometry, properties } = item as Record<string, unknown>;
    if (item.type === "Feature" && properties) encoded.properties[encoded.texts.length] = properties as Properties;
    const [known, own] = [encoded.geojson ?? "{}", stringified({ crs: crs ?? undefined })];
    if (known !== "{}" && crs && own !== known) throw new InrectError("the geometries differ in their CRS");
    encoded.geojson = crs ? own : known;
    if (Array.isArray(features)) for (const feature of features) add(feature, encoded, depth + 1);
    else if (item.type !== "Feature") encoded.texts.push(textOf(item));
    else if (geometry) add(geometry, encoded, depth + 1);
    else encoded.texts.push("POLYGON EMPTY");
  } else {
    throw new TypeError(`pass points, rings, GeoJSON or WKT, not ${item === null ? "null" : typeof item}`);
  }
}

/** Adds bare coordinates. Their depth says whether they are a point, a ring, a polygon or a multipolygon. */
function addBare(coordinates: unknown[], encoded: Encoded): void {
  const depth = depthOf(coordinates);
  const type = ["Point", "Polygon", "Polygon", "MultiPolygon"][depth - 1];
  encoded.texts.push(textOf({ type, coordinates: depth === 2 ? [coordinates] : coordinates }));
}

/**
 * Flattens a ring or a list of rings, so that it need not pass through text. Each ring becomes its number of points,
 * followed by their x and y. The z values come apart, if every point has one. It returns nothing for any other kind of
 * region.
 */
export function flatRings(region: unknown): [rings: Float64Array, heights: Float64Array] | undefined {
  const depth = depthOf(region);
  if (!isBare(region) || depth < 2 || depth > 3) return undefined;
  const rings = (depth === 2 ? [region] : region) as unknown[][][];
  const isCell = (value: unknown) => value === 0 || value === 1 || typeof value === "boolean";
  const isRow = (point: unknown[]) => point?.length > 4 || (point?.length > 2 && point.every(isCell));
  if (depth === 2 && rings[0].every(isRow))
    throw new TypeError("these look like a mask's rows: pass a mask as { data, width, height }");
  if (!rings.every(Array.isArray)) throw new TypeError("a polygon is a list of rings, and each a list of points");
  const flat = new Float64Array(rings.reduce((count, ring) => count + 1 + 2 * ring.length, 0));
  let next = 0;
  for (const ring of rings) {
    flat[next++] = ring.length;
    for (let index = 0; index < ring.length; index++) {
      const [x, y] = [ring[index]?.[0], ring[index]?.[1]];
      if (typeof x !== "number" || typeof y !== "number") throw new TypeError(`point ${index} is not two numbers`);
      flat[next++] = x;
      flat[next++] = y;
    }
  }
  const hasHeights = rings.every((ring) => ring.every((point) => typeof point[2] === "number"));
  return [flat, Float64Array.from(hasHeights ? rings.flat() : [], (point) => point[2] as number)];
}

export function encodeRegion(region: unknown, columns: string[]): Encoded {
  const encoded: Gathered = { texts: [], properties: [] };
  if (Array.isArray(region) && region.length === 0) encoded.texts.push("POLYGON EMPTY");
  else if (isBare(region) && depthOf(region) > 1) addBare(region as unknown[], encoded);
  else add(region, encoded);
  return withColumns(encoded, columns);
}

/**
 * Encodes obstacles or lines. A list of nothing but points is one ring. A list of rings is that many polygons, since
 * taking the later rings for holes would let a rectangle into them.
 */
export function encodeLayer(layer: unknown, columns: string[]): Encoded {
  const encoded: Gathered = { texts: [], properties: [] };
  const isPoint = (item: unknown) => isBare(item) && depthOf(item) === 1;
  const isOne = !Array.isArray(layer) || (layer.length > 0 && (isPoint(layer) || layer.every(isPoint)));
  for (const item of isOne ? [layer] : layer) {
    if (!isBare(item)) add(item, encoded);
    else if (depthOf(item) === 2 && item.length < 3)
      throw new TypeError("a ring needs three points; pass points and lines as GeoJSON");
    else addBare(item, encoded);
  }
  return withColumns(encoded, columns);
}

/** Checks the size of the pixels, and returns their number of bands. That is 1, or also 4 if `allowsColour`. */
export function bandsOf(pixels: Pixels, allowsColour: boolean): number {
  if (!hasData(pixels)) throw new TypeError("pass pixels as { data, width, height }");
  const { data, width, height, depth = 1 } = pixels;
  if (![width, height].every((side) => Number.isInteger(side) && side >= 0 && side <= 2 ** 30)) {
    throw new InrectError(`the width and the height must be whole numbers, not ${width} and ${height}`);
  }
  if (!Number.isInteger(depth) || depth < 1) throw new InrectError(`the depth must be 1 or more, not ${depth}`);
  if (data?.length === width * height * depth) return 1;
  if (allowsColour && data?.length === 4 * width * height * depth && isBytes(data)) return 4;
  const size = depth === 1 ? `${width}×${height}` : `${depth} frames of ${width}×${height}`;
  throw new InrectError(
    `data has ${data?.length} values for ${size} pixels: pass one for each${allowsColour ? ", or four bytes" : ""}`,
  );
}

/** Returns the values of an image of whole numbers. */
export function labelsOf(labels: Pixels): Float64Array {
  bandsOf(labels, false);
  const values = Float64Array.from(labels.data, Number);
  if (!values.every(Number.isSafeInteger)) throw new InrectError("labels must be whole numbers");
  return values;
}

function isBytes(data: unknown): data is Uint8Array | Uint8ClampedArray {
  return (
    ArrayBuffer.isView(data) && /^Uint8(Clamped)?Array$/.test(data.constructor.name.replace("Buffer", "Uint8Array"))
  );
}

/** Returns the pixels as bytes. Unless `areLevels`, all that matters is whether a value is zero. */
export function bytesOf({ data }: Pixels, areLevels = false): Uint8Array {
  if (isBytes(data)) return new Uint8Array(data.buffer, data.byteOffset, data.length);
  return Uint8Array.from(data, (value) => {
    if (typeof value === "string") throw new TypeError("a mask holds numbers or booleans, not strings");
    if (!areLevels || typeof value === "boolean") return value ? 255 : 0;
    if ((value & 255) !== value)
      throw new InrectError(`a crop, background or fuzz needs levels from 0 to 255, not ${value}`);
    return value;
  });
}
