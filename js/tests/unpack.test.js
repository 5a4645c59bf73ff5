// Tests the decoder of LZMA against a library's encoder. The build checks the whole format on the real modules.

import assert from "node:assert/strict";
import { test } from "node:test";
import { compress } from "lzma1";
import { decodeLzma } from "../src/unpack/lzma.js";
import { seeded } from "./shapes.js";

test("the decoder undoes the library's encoder", () => {
  for (let seed = 0; seed < 20; seed++) {
    const random = seeded(seed);
    const bytes = [];
    while (bytes.length < 50 * seed ** 2) {
      const start = Math.floor(bytes.length * random());
      bytes.push(...bytes.slice(start, start + 300 * random() ** 4), Math.floor(256 * random() ** 3));
    }
    const expected = Uint8Array.from(bytes);
    assert.deepEqual(decodeLzma(compress(expected, 1 + (seed % 4))), expected, `seed ${seed}`);
  }
});
