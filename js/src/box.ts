// Defines the search for the largest box in a stack.

import { opened, withImage } from "./native.js";
import { boxOptionsOf } from "./options.js";
import { bandsOf, bytesOf, labelsOf } from "./pixels.js";
import type { BoxOptions, BoxResult, Pixels } from "./types.js";

type ByLabel = Map<number, BoxResult | null>;

/**
 * Returns the largest axis-aligned box of inside voxels in a stack of `depth` frames, or null. With `eachLabel`, it
 * returns a result for each non-zero value, in rising order of value.
 */
export function findBox(stack: Pixels, options?: BoxOptions & { eachLabel?: false }): BoxResult | null;
export function findBox(stack: Pixels, options: BoxOptions & { eachLabel: true }): ByLabel;
export function findBox(stack: Pixels, options: BoxOptions = {}): BoxResult | ByLabel | null {
  const values = JSON.stringify(boxOptionsOf(options));
  const labels = options.eachLabel ? labelsOf(stack) : undefined;
  const bands = bandsOf(stack, true);
  const bytes = bytesOf(stack, (options.background ?? options.fuzz ?? null) !== null);
  const records = withImage(bytes, stack, bands, false, (image) =>
    opened<BoxResult[]>(image.find_box(values, labels), options),
  );
  const orNull = (record: BoxResult) => (record.volume > 0 ? record : null);
  return labels ? new Map(records.map((record) => [record.label as number, orNull(record)])) : orNull(records[0]);
}
