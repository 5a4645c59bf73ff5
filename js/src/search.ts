// Defines the public functions of the main entry point that search regions.

import type { Image } from "inrect:wasm";
import { InrectError } from "./errors.js";
import { searchMany } from "./many.js";
import { opened, withImage } from "./native.js";
import { callForPixels, type Task } from "./options.js";
import { bandsOf, bytesOf, isPixels, labelsOf } from "./pixels.js";
import { orNull, searchShape } from "./shapes.js";
import type {
  Collection,
  Crop,
  CropOptions,
  FindOptions,
  GridResult,
  HowManyCrops,
  Layout,
  PackOptions,
  PerRegion,
  Pixels,
  PolygonLayout,
  PolygonResult,
  RegionOptions,
  Result,
  Shape,
  SharedOptions,
} from "./types.js";

type Ties = FindOptions & { ties: true };
type OneCrop = { count?: undefined; eachPart?: false; ties?: false };
type SeveralCrops = HowManyCrops & ({ count: number } | { eachPart: true } | { ties: true });

/** Returns the bytes of the option `mask`. They hold doubles if `valid` chooses among its values. */
function secondMask(image: Pixels, { mask, valid }: SharedOptions): Uint8Array | undefined {
  if (!mask) return undefined;
  bandsOf(mask, false);
  if (mask.width !== image.width || mask.height !== image.height) {
    throw new InrectError(`mask: the size is ${mask.width}×${mask.height}, not ${image.width}×${image.height}`, "mask");
  }
  const [own, wanted] = [mask.depth ?? 1, image.depth ?? 1];
  if (own !== 1 && own !== wanted)
    throw new InrectError(`mask: it has ${own} frames, and the image has ${wanted}`, "mask");
  return valid == null ? bytesOf(mask) : new Uint8Array(Float64Array.from(mask.data, Number).buffer);
}

/** Searches pixels, and passes the records to `use` while the image is still in the engine's memory. */
function inPixels<R, T>(
  pixels: Pixels,
  { lossy = false, ...options }: CropOptions,
  task: Task,
  own: object,
  use: (records: R[], image: Image) => T,
  labels?: Float64Array,
): T {
  const call = callForPixels(task, options, own).toText();
  const bands = bandsOf(pixels, true);
  const mask = secondMask(pixels, options);
  const bytes = bytesOf(pixels, task === "crop" || (options.background ?? options.fuzz ?? null) !== null);
  return withImage(bytes, pixels, bands, lossy, (image) =>
    use(opened(image.solve(call, mask, labels), options), image),
  );
}

function search<R>(
  region: Shape | Pixels | null,
  options: SharedOptions & RegionOptions,
  task: Task = "find",
  own: object = {},
): R[] {
  if (isPixels(region)) return inPixels(region, options, task, own, (records: R[]) => records);
  return searchShape(region, options, task, own);
}

/**
 * Returns the largest rectangle that meets the options, or null. If it is rotated, pixels count as unit squares. With
 * `ties`, it returns a list.
 */
export function find(region: Pixels, options: Ties): GridResult[];
export function find(region: Shape | null, options?: FindOptions): PolygonResult | null;
export function find(region: Shape | Pixels | null, options?: FindOptions): Result | null;
export function find(region: Shape | Pixels | null, options: FindOptions = {}): Result | Result[] | null {
  const records = search<Result>(region, options);
  return options.ties ? records.filter(orNull) : orNull(records[0]);
}

/**
 * Returns a result, null or an error for each region of a FeatureCollection or a list. Whether they are in longitude
 * and latitude is decided once for all. An option may be a function of the region.
 */
export function findMany<Region extends Shape | null>(
  regions: Collection<Region>,
  options?: PerRegion<Omit<FindOptions, "ties">, Region>,
): (PolygonResult | InrectError | null)[];
export function findMany<Region extends Shape | Pixels | null>(
  regions: Collection<Region>,
  options?: PerRegion<Omit<FindOptions, "ties">, Region>,
): (Result | InrectError | null)[];
export function findMany(regions: unknown, options: object = {}): (Result | InrectError | null)[] {
  return searchMany(regions, options, (pixels, own) => orNull(search<Result>(pixels, own)[0]));
}

/** Returns up to `count` rectangles that stay the margin apart, each the largest in what the others leave. */
export function findDisjoint(region: Shape | null, count: number, options?: FindOptions): PolygonResult[];
export function findDisjoint(region: Shape | Pixels | null, count: number, options?: FindOptions): Result[];
export function findDisjoint(region: Shape | Pixels | null, count: number, options: FindOptions = {}): Result[] {
  return search<Result>(region, options, "find", { count }).filter(orNull);
}

/** Returns the largest rectangle in each connected part, or null where nothing fits. */
export function findEachPart(region: Shape | null, options?: FindOptions): (PolygonResult | null)[];
export function findEachPart(region: Shape | Pixels | null, options?: FindOptions): (Result | null)[];
export function findEachPart(region: Shape | Pixels | null, options: FindOptions = {}): (Result | null)[] {
  const records = search<Result>(region, options, "find", { eachPart: true });
  return records.filter((record) => record.part !== undefined).map(orNull);
}

/**
 * Returns the largest rectangle for each non-zero value of an image of whole numbers, in rising order of value. With
 * `ties`, each value has a list.
 */
export function findEachLabel(labels: Pixels, options: Ties): Map<number, GridResult[]>;
export function findEachLabel(labels: Pixels, options?: FindOptions): Map<number, Result | null>;
export function findEachLabel(labels: Pixels, options: FindOptions = {}): Map<number, Result | Result[] | null> {
  const records = inPixels(labels, options, "find", { eachLabel: true }, (all: Result[]) => all, labelsOf(labels));
  if (!options.ties) return new Map(records.map((record) => [record.label as number, orNull(record)]));
  const lists = new Map(records.map(({ label }) => [label as number, [] as Result[]]));
  for (const record of records.filter(orNull)) lists.get(record.label as number)?.push(record);
  return lists;
}

/** Returns the layout with the most pieces of one size, or with `eachPart` a layout for each connected part. */
export function pack(region: Shape | null, options: PackOptions & { eachPart: true }): PolygonLayout[];
export function pack(region: Shape | Pixels | null, options: PackOptions & { eachPart: true }): Layout[];
export function pack(region: Shape | null, options: PackOptions): PolygonLayout;
export function pack(region: Shape | Pixels | null, options: PackOptions): Layout;
export function pack(region: Shape | Pixels | null, given: PackOptions): Layout | Layout[] {
  const { eachPart = false, ...options } = given ?? {};
  const layouts = search<Layout>(region, options, "pack", { eachPart: Boolean(eachPart) });
  return eachPart ? layouts.filter((layout) => layout.part !== undefined) : layouts[0];
}

/**
 * Searches an image for crops, and converts each one that was found. It returns a list of them if the options ask for
 * several, and otherwise the one crop or null.
 */
function searchCrops<T>(
  image: Pixels,
  given: CropOptions & HowManyCrops,
  convert: (record: Result, index: number, searched: Image) => T,
): T[] | T | null {
  const { count, eachPart, ...options } = given;
  const own = { eachPart: eachPart ?? false, ...(count == null ? {} : { count }) };
  const crops = inPixels(image, options, "crop", own, (records: Result[], searched) =>
    records.flatMap((record, index) => (record.area > 0 ? [convert(record, index, searched)] : [])),
  );
  return eachPart || count != null || options.ties ? crops : (crops[0] ?? null);
}

/** Returns the rectangle that `crop` would cut, or null. With `count` or `eachPart`, it returns a list of them. */
export function findCrop(image: Pixels, options?: CropOptions & OneCrop): Result | null;
export function findCrop(image: Pixels, options: CropOptions & SeveralCrops): Result[];
export function findCrop(image: Pixels, options?: CropOptions & HowManyCrops): Result[] | Result | null;
export function findCrop(image: Pixels, options: CropOptions & HowManyCrops = {}): Result[] | Result | null {
  return searchCrops(image, options, (record) => record);
}

/**
 * Returns the largest rectangle of an image's valid pixels, as near to the centre as it fits, or null. A rotated crop
 * is straightened. With `count` or `eachPart`, it returns a list of crops.
 */
export function crop(image: Pixels, options?: CropOptions & OneCrop): Crop | null;
export function crop(image: Pixels, options: CropOptions & SeveralCrops): Crop[];
export function crop(image: Pixels, options?: CropOptions & HowManyCrops): Crop[] | Crop | null;
export function crop(image: Pixels, options: CropOptions & HowManyCrops = {}): Crop[] | Crop | null {
  return searchCrops(image, options, (_, index, searched) => {
    const width = searched.width_of(index);
    const data = new Uint8ClampedArray(searched.cut(index).buffer);
    const { depth } = image;
    const height = data.length / width / bandsOf(image, true) / (depth ?? 1);
    return depth === undefined ? { data, width, height } : { data, width, height, depth };
  });
}
