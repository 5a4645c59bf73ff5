// Checks that the types in js/src/types.ts declare what the engine has, so that neither gains a name without the other.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { find, findDisjoint, findEachLabel, findEachPart, pack } from "inrect";

const TYPES = readFileSync("js/src/types.ts", "utf8");

/** Returns the sorted names of the properties that these interfaces declare. */
function declaredIn(...interfaces) {
  const bodies = interfaces.map((name) => TYPES.match(new RegExp(`interface ${name}\\b.*\\n([^]*?)\\n}`))[1]);
  return sorted([...bodies.join("\n").matchAll(/^ {2}(\w+)\??:/gm)].map(([, name]) => name));
}

function sorted(names) {
  return [...new Set(names)].sort();
}

/** Asks the WebAssembly module that the package was built from for the names of its options. */
function optionsOfTheEngine() {
  const engine = new Function(`${readFileSync("target/js/inrect_wasm.js", "utf8")}; return wasm_bindgen;`)();
  engine.initSync({ module: readFileSync("target/js/inrect_wasm_bg.wasm") });
  return JSON.parse(engine.option_types()).map(([name]) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase()));
}

test("the types declare exactly the options of the engine", () => {
  const declared = declaredIn(
    "PixelOptions",
    "SharedOptions",
    "RegionOptions",
    "FindOptions",
    "CropOptions",
    "HowManyCrops",
    "PackOptions",
  );
  // `findEachLabel` stands for the first. The others need nodata or a map, which pixels in JavaScript never have.
  const undeclared = ["eachLabel", "allBands", "units"];
  assert.deepEqual(sorted([...declared, ...undeclared]), sorted([...optionsOfTheEngine(), "lossy", "project"]));
});

test("the types declare exactly the fields of the results", () => {
  const mask = { data: [1, 1, 1, 1], width: 2, height: 2 };
  const bowTie = "SRID=4326;POLYGON((14 50,14.001 50.001,14.001 50,14 50.001,14 50))";
  const inMask = (options) => [
    ...findDisjoint(mask, 2, options),
    ...findEachPart(mask, options),
    ...findEachLabel(mask, options).values(),
  ];
  const keysOf = (results) => sorted(results.flatMap(Object.keys));
  assert.deepEqual(keysOf([...inMask({}), find(mask, { maxOutside: 1 })]), declaredIn("GridResult", "Box", "Numbered"));
  assert.deepEqual(
    keysOf([...inMask({ angle: 30 }), find(bowTie)]),
    declaredIn("PolygonResult", "Numbered", "Measured"),
  );
  assert.deepEqual(
    keysOf(pack(bowTie, { size: [9, 9], eachPart: true, pattern: "cuts" })),
    declaredIn("Layout", "Measured"),
  );
});
