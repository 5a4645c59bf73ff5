// Converts the caller's masks and images to the forms that the engine takes.

import { InrectError } from "./errors.js";
import type { Pixels } from "./types.js";

export function hasData(value: unknown): value is object {
  return typeof value === "object" && value !== null && "data" in value;
}

/** Tells pixels from a geometry. GeoJSON may have a member `data` too, but it always has a `type`. */
export function isPixels(region: unknown): region is Pixels {
  return hasData(region) && !("type" in region);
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
