// Unpacks the engine. The build checks its work with this same code, which is why it is plain JavaScript.

import { decodeLzma } from "./lzma.js";
import { join } from "./streams.js";

/** @param {string} text */
function fromBase64(text) {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
  return bytes;
}

/**
 * Returns the bytes of a WebAssembly module, given its streams, each compressed with LZMA and in base 64.
 * @param {string[]} streams
 */
export function unpack(streams) {
  return join(streams.map((stream) => decodeLzma(fromBase64(stream))));
}
