// Starts the WebAssembly engine at the first call, and reads its replies.

import { type Bindings, bindings, type Image, STREAMS } from "inrect:wasm";
import { errorOf, InrectError } from "./errors.js";
import type { Pixels, Reporting } from "./types.js";
import { unpack } from "./unpack/index.js";

let module: WebAssembly.Module | undefined;
let instance: Bindings | undefined;

/** Runs `work` with the engine. An instance that has trapped, as when it ran out of memory, is never used again. */
export function withEngine<T>(work: (engine: Bindings) => T): T {
  if (!instance) {
    module ??= new WebAssembly.Module(unpack(STREAMS));
    instance = bindings();
    instance.initSync({ module });
  }
  try {
    return work(instance);
  } catch (cause) {
    if (!(cause instanceof WebAssembly.RuntimeError || cause instanceof RangeError)) throw cause;
    instance = undefined;
    throw Object.assign(new InrectError("the search failed, most likely for lack of memory"), { cause });
  }
}

/** Copies the bytes of pixels into the engine's memory, for as long as `use` runs. */
export function withImage<T>(
  bytes: Uint8Array,
  { width, height }: Pixels,
  bands: number,
  isLossy: boolean,
  use: (image: Image) => T,
): T {
  return withEngine((engine) => {
    const image = new engine.Image(bytes, width, height, bands, isLossy);
    // An instance that has trapped must not be called again, not even to free the image.
    let isSound = true;
    try {
      return use(image);
    } catch (error) {
      isSound = !(error instanceof WebAssembly.RuntimeError);
      throw error;
    } finally {
      if (isSound) image.free();
    }
  });
}

/** Throws a reply's error, or reports its warnings and returns its value. */
export function opened<T>(reply: string, { onWarning = (text) => console.warn(`inrect: ${text}`) }: Reporting): T {
  const { value, warnings, error, option } = JSON.parse(reply.replaceAll('"upper_bound":', '"upperBound":'));
  if (error !== undefined) throw errorOf({ error, option });
  for (const warning of warnings) onWarning(warning);
  return value;
}
