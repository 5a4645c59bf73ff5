// Converts the caller's geometries to the forms that the engine takes.

import { InrectError } from "./errors.js";
import { type Geometry, type Projector, refuseProject } from "./projection.js";

/** Geometries, each as the text of GeoJSON, WKT or an SVG path. */
export interface Encoded {
  texts: string[];
  /** If the geometries were given as GeoJSON, this is the text of an object with just its `crs`. */
  geojson?: string;
  /** The names of the features' properties, and the values of those that the options need. */
  table?: { names: string[]; columns: Record<string, unknown[]> };
  /** Whether each polygon is rings in no order, which fill it by the nonzero rule. */
  isDrawn?: boolean;
}

type Properties = Record<string, unknown>;

/** Geometries while they are gathered. A geometry that is a feature's has its properties at the same index. */
interface Gathered extends Encoded {
  properties: Properties[];
  projector?: Projector;
}

const EMPTY = '{"type":"Polygon","coordinates":[]}';

/** Returns one name for the spellings of a `crs` member, given as `Encoded.geojson` holds it. */
function crsName(geojson: string): string {
  const { crs } = JSON.parse(geojson);
  const name = String(
    crs?.properties?.name ?? crs?.properties?.code ?? (typeof crs === "object" ? geojson : (crs ?? WGS_84)),
  );
  return /CRS:?84$/.test(name) ? WGS_84 : name.replace(/^[^+,]*EPSG[:/]([\d.]*[:/])?(?=\d+$)/i, "");
}

const WGS_84 = "4326";

/** Ends the gathering, and keeps only the `wanted` properties, as columns. */
function finished({ properties, projector, ...encoded }: Gathered, wanted: string[]): Encoded {
  if (projector) {
    if (encoded.geojson !== undefined) projector.admitCrs(crsName(encoded.geojson));
    // Pixels have no CRS.
    encoded.geojson = undefined;
    encoded.isDrawn = projector.draws;
  }
  if (wanted.length === 0) return encoded;
  const names = [...new Set(properties.flatMap(Object.keys))];
  // JSON has no big integers, so those travel as text.
  const plain = (value: unknown) => (typeof value === "bigint" ? String(value) : (value ?? null));
  const column = (name: string) => [name, encoded.texts.map((_, index) => plain(properties[index]?.[name]))];
  const columns = Object.fromEntries(wanted.filter((name) => names.includes(name)).map(column));
  return { ...encoded, table: { names, columns } };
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

function addGeometry(geometry: Geometry, { texts, projector }: Gathered, isBare: boolean): void {
  const text = textOf(geometry);
  // Writing the text has shown that the geometry is finite and does not hold itself.
  texts.push(projector ? textOf(projector.geometry(geometry, isBare)) : text);
}

/** Adds the geometries of WKT, an SVG path, GeoJSON, or the text of GeoJSON. */
function add(item: unknown, encoded: Gathered, depth = 0): void {
  if (depth > MOST_NESTING) throw tooDeep();
  if (typeof item === "string") {
    if (item.trimStart().startsWith("{")) add(parsed(item), encoded, depth + 1);
    else if (encoded.projector) refuseProject("it takes rings and GeoJSON, but neither WKT nor an SVG path");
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
    else if (item.type !== "Feature") addGeometry(item, encoded, false);
    else if (geometry) add(geometry, encoded, depth + 1);
    else encoded.texts.push(EMPTY);
  } else {
    throw new TypeError(`pass points, rings, GeoJSON or WKT, not ${item === null ? "null" : typeof item}`);
  }
}

/** Adds bare coordinates. Their depth says whether they are a point, a ring, a polygon or a multipolygon. */
function addBare(coordinates: unknown[], encoded: Gathered): void {
  const depth = depthOf(coordinates);
  const type = ["Point", "Polygon", "Polygon", "MultiPolygon"][depth - 1];
  addGeometry({ type, coordinates: depth === 2 ? [coordinates] : coordinates }, encoded, true);
}

export const NO_HEIGHTS = new Float64Array();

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
  return [flat, hasHeights ? Float64Array.from(rings.flat(), (point) => point[2] as number) : NO_HEIGHTS];
}

function addRegion(region: unknown, encoded: Gathered): void {
  if (Array.isArray(region) && region.length === 0) encoded.texts.push(EMPTY);
  else if (isBare(region) && depthOf(region) > 1) addBare(region as unknown[], encoded);
  else add(region, encoded);
}

export function encodeRegion(region: unknown, columns: string[], projector?: Projector): Encoded {
  const encoded: Gathered = { texts: [], properties: [], projector };
  addRegion(region, encoded);
  return finished(encoded, columns);
}

/**
 * Encodes many regions, each as one geometry. A bad one becomes an empty geometry, and `attempt` makes its error. All
 * are in the collection's `crs`, or else in the first that a region declares.
 */
export function encodeRegions(
  regions: unknown[],
  crs: unknown,
  columns: string[],
  projector: Projector | undefined,
  attempt: (work: () => Gathered) => Gathered | InrectError,
) {
  const each = regions.map((region) =>
    attempt(() => {
      const own: Gathered = { texts: [], properties: [], projector };
      // This refuses the rows of a mask, as it does for a region that comes alone.
      flatRings(region);
      addRegion(region ?? [], own);
      if (own.texts.length !== 1) throw new InrectError("a region is one feature, and this is a collection");
      return own;
    }),
  );
  const isEmpty = each.map((own) => !(own instanceof InrectError) && own.texts[0] === EMPTY);
  const filled = each.filter((own, index): own is Gathered => !(own instanceof InrectError || isEmpty[index]));
  const declared = crs ? stringified({ crs }) : filled.find(({ geojson = "{}" }) => geojson !== "{}")?.geojson;
  // Without a `crs`, GeoJSON may be in longitude and latitude, so it does not take on that of a neighbour.
  const srid = filled.map(({ texts }) => texts[0].match(/^\s*SRID=(\d+)/i)?.[1]).find(Boolean);
  const common = declared ? crsName(declared) : (srid ?? WGS_84);
  const errors = each.map((own, index) => {
    if (own instanceof InrectError) return own;
    const isOpen = isEmpty[index] || own.geojson === undefined || (crs && own.geojson === "{}");
    return isOpen || crsName(own.geojson ?? "") === common
      ? undefined
      : new InrectError("its CRS differs from that of the other regions");
  });
  const good = each.map((own, index) => (errors[index] ? undefined : (own as Gathered)));
  const asGeoJson = filled.filter(({ geojson }) => geojson !== undefined).length;
  const all: Gathered = {
    texts: good.map((own) => own?.texts[0] ?? EMPTY),
    properties: good.map((own) => own?.properties[0] ?? {}),
    geojson: declared ?? (asGeoJson > 0 ? "{}" : undefined),
    projector,
  };
  const plain = filled.filter(({ geojson, texts }) => geojson === undefined && !/^\s*SRID=/i.test(texts[0])).length;
  return { encoded: finished(all, columns), errors, isEmpty, isMixed: plain > 0 && plain < filled.length };
}

/**
 * Encodes obstacles or lines. A list of nothing but points is one ring. A list of rings is that many polygons, since
 * taking the later rings for holes would let a rectangle into them.
 */
export function encodeLayer(layer: unknown, columns: string[], projector?: Projector): Encoded {
  const encoded: Gathered = { texts: [], properties: [], projector };
  const isPoint = (item: unknown) => isBare(item) && depthOf(item) === 1;
  const isOne = !Array.isArray(layer) || (layer.length > 0 && (isPoint(layer) || layer.every(isPoint)));
  for (const item of isOne ? [layer] : layer) {
    if (!isBare(item)) add(item, encoded);
    else if (depthOf(item) === 2 && item.length < 3)
      throw new TypeError("a ring needs three points; pass points and lines as GeoJSON");
    else addBare(item, encoded);
  }
  return finished(encoded, columns);
}
