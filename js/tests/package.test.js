// Tests the package in Node.js: the inputs that it takes, its results, and its errors.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { corners, crop, find, findCrop, findEachLabel, flip, pack } from "inrect";

const box = (x, y, right, top) => [
  [x, y],
  [right, y],
  [right, top],
  [x, top],
];
const BOX = box(0, 0, 10, 6);
const polygon = (ring) => ({ type: "Polygon", coordinates: [[...ring, ring[0]]] });

test("the examples of the docs run", () => {
  for (const page of ["README.md", "docs/javascript.md"]) {
    const blocks = [...readFileSync(page, "utf8").matchAll(/```js\n(.*?)```/gs)].map(([, code]) => code).join("");
    const checked = blocks.replace(/^(.+); +\/\/ → (.+)$/gm, "assert.deepEqual($1, $2);");
    assert(checked !== blocks);
    execFileSync(process.execPath, ["--input-type=module"], {
      input: `import assert from "node:assert/strict"; ${checked}`,
    });
  }
});

test("random rings get the command's areas, by both ways into the engine", () => {
  let state = 1;
  const random = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const star = (count) =>
    Array.from({ length: count }, (_, step) =>
      [Math.cos, Math.sin].map((along) => 4e5 + (9 + 9 * random()) * along((2 * Math.PI * step) / count)),
    );
  const rings = Array.from({ length: 60 }, (_, index) => star(4 + index * 3));
  const input = JSON.stringify({
    type: "FeatureCollection",
    features: rings.map((ring) => ({ type: "Feature", geometry: polygon(ring) })),
  });
  for (const [flags, options, tolerance] of [
    ["--angle 20", { angle: 20 }, 1e-9],
    ["--angle any --clearance 1", { angle: "any", clearance: 1 }, 2e-3],
  ]) {
    const printed = execFileSync(
      process.env.INRECT_BINARY ?? "target/debug/inrect",
      `find - --json -q ${flags}`.split(" "),
      { input, encoding: "utf8" },
    );
    for (const { feature, area } of printed.trim().split("\n").map(JSON.parse)) {
      const found = find(rings[feature], options);
      assert(Math.abs(found.area / area - 1) < tolerance);
      assert.deepEqual(find(polygon(rings[feature]), options), found);
    }
  }
});

test("arrays are planar, and GeoJSON follows the command's rule", () => {
  const plot = box(14, 50, 14.001, 50.001);
  assert.deepEqual([find(plot).geographic, find(plot, { geographic: true }).units], [undefined, "m"]);
  const feature = { type: "Feature", properties: null, geometry: polygon(plot) };
  assert.equal(Math.round(find(feature).area), 7975);
  assert.equal(find(feature, { geographic: false }).geographic, undefined);
  const crs = { type: "name", properties: { name: "urn:ogc:def:crs:EPSG::2263" } };
  assert.equal(find({ type: "FeatureCollection", crs, features: [feature] }).units, "us-ft");
  assert.throws(() => find({ type: "FeatureCollection", features: [feature, feature] }), /findMany/);
});

test("holes and obstacles come in any form", () => {
  assert.equal(find([BOX, box(2, 1, 3, 5)]).area, 42);
  for (const obstacles of [
    [3, 3],
    [
      [3, 3],
      [1, 1],
    ].map((coordinates) => ({ type: "Point", coordinates })),
    box(2, 1, 3, 5),
    [box(0, 0, 1, 1), box(2, 1, 3, 5)],
  ]) {
    assert.equal(find(BOX, { obstacles }).area, 42);
  }
  assert.equal(find(BOX, { maxSize: [Number.POSITIVE_INFINITY, 2] }).area, 20);
});

test("a layout has its pieces", () => {
  const { count, upperBound, pieces } = pack(box(0, 0, 304, 122), { size: [100, 60], gap: 2 });
  assert.deepEqual([count, upperBound, pieces[5]], [6, 6, { row: 1, column: 2, corners: box(204, 62, 304, 122) }]);
  const mask = { data: [1, 1, 0, 1, 1, 1, 0, 1], width: 4, height: 2 };
  assert.deepEqual(
    pack(mask, { size: [1, 2], eachPart: true }).map((layout) => layout.count),
    [2, 1],
  );
});

test("images, crops and labels", () => {
  const data = new Uint8ClampedArray(4 * 8 * 6).map((_, at) =>
    at % 4 === 3 ? 255 : (at >> 2) % 8 < 2 ? 0 : 9 + (at >> 2),
  );
  const image = { data, width: 8, height: 6 };
  assert.deepEqual(find(image), { x: 2, y: 0, width: 6, height: 6, area: 36 });
  assert.equal(findCrop(image, { guard: 1, aspect: 1 }).area, 25);
  assert.deepEqual([crop(image).width, ...crop(image).data.slice(0, 4)], [6, 11, 11, 11, 255]);
  const classes = { data: new Uint8Array(900).map((_, at) => (at % 7 < 3 ? 10 : 200)), width: 30, height: 30 };
  const levels = (resample) => new Set(crop(classes, { angle: 20, resample, onWarning: () => {} }).data).size;
  assert.ok(levels("nearest") === 2 && levels("bicubic") > 10);
  assert.throws(() => crop(classes, { resample: "nearest" }), /resample: does not apply/);
  assert.equal(find({ data: Uint16Array.of(5, 5, 9, 9, 9, 9), width: 3, height: 2 }, { background: 5 }).area, 3);
  const labels = { data: new Int32Array([7, 7, 0, -256, 7, 7, 0, 0]), width: 4, height: 2 };
  assert.deepEqual(
    [...findEachLabel(labels)].map(([label, found]) => [label, found.area]),
    [
      [-256, 1],
      [7, 4],
    ],
  );
  assert.equal(find(labels, { mask: labels, valid: [-256] }).x, 3);
});

test("a list of obstacles may start with a point", () => {
  const points = [
    [7, 3],
    [3, 5],
  ];
  assert.equal(find(BOX, { obstacles: [...points, "POINT(3 1)"] }).area, 28);
  assert.equal(find(BOX, { obstacles: [...points, box(2, 0, 3, 1)] }).area, 28);
  // Points alone are a ring, which here cuts the box in two.
  assert.equal(find(BOX, { obstacles: [...points, [3, 1]] }).area, 18);
});

test("pixels of the wrong type throw a TypeError", () => {
  const refusal = { name: "TypeError", message: /pixels as \{ data, width, height \}/ };
  for (const image of ["scan.png", BOX, undefined]) assert.throws(() => crop(image), refusal);
  for (const mask of [[1], false])
    assert.throws(() => find({ data: [1], width: 1, height: 1 }, { mask }), { ...refusal, option: "mask" });
});

test("a crop may be one of several", () => {
  const scan = { data: [11, 12, 0, 21, 13, 14, 0, 22], width: 4, height: 2 };
  const options = { background: [0, 0, 0] };
  assert.deepEqual(findCrop(scan, { ...options, eachPart: true }), [
    { part: 0, x: 0, y: 0, width: 2, height: 2, area: 4 },
    { part: 1, x: 3, y: 0, width: 1, height: 2, area: 2 },
  ]);
  assert.equal(crop(scan, { ...options, count: 1 }).length, 1);
  assert.equal(crop(scan, { ...options, count: undefined, eachPart: false }).width, 2);
  assert.deepEqual(crop(scan, { ...options, count: 2, size: [3, 3] }), []);
  assert.throws(() => crop(scan, { count: 0 }), { name: "InrectError", option: "count" });
  assert.throws(() => crop(scan, { eachPart: "yes" }), TypeError);
});

test("the puzzles", () => {
  const { anywhere, inside } = corners(readFileSync("examples/loop.txt", "utf8"));
  assert.deepEqual([anywhere.area, inside.area], [117, 54]);
  assert.equal(
    corners(
      [
        [0, 0],
        [2 ** 40, 2 ** 40],
      ],
      { anywhere: true },
    ).anywhere.area,
    (2n ** 40n + 1n) ** 2n,
  );
  for (const board of [
    ["BB", "WW"],
    "BB\nWW",
    [
      [0, 0],
      [1, 1],
    ],
    { data: [0, 0, 1, 1], width: 2, height: 2 },
  ]) {
    assert.deepEqual(flip(board), { x: 0, y: 0, width: 2, height: 2, area: 4, rows: [0], columns: [] });
  }
});

test("bad input names its cause, and the module stays usable", () => {
  for (const [call, cause] of [
    [
      () =>
        find([
          [0, 0],
          [1, Number.NaN],
          [0, 1],
        ]),
      /finite|NaN/,
    ],
    [
      () =>
        find([
          [0, 0],
          [1, "1"],
          [0, 1],
        ]),
      /point 1/,
    ],
    [
      () =>
        find(
          polygon([
            [0, 0],
            [1, 1 / 0],
            [0, 1],
          ]),
        ),
      /Infinity/,
    ],
    [
      () =>
        find([
          [0, 1, 1],
          [1, 1, 1],
          [1, 1, 0],
        ]),
      /mask/,
    ],
    [() => crop({ data: [300], width: 1, height: 1 }), /0 to 255/],
    [() => find(BOX, { obstacles: [4326, 28992].map((code) => ({ ...polygon(BOX), crs: `EPSG:${code}` })) }), /CRS/],
    [() => find(null), /not null/],
    [() => find({ data: [1, 1, 1], width: 2, height: 2 }), /3 values/],
    [() => find(BOX, { min_size: [1, 1] }), /camelCase/],
    [() => find(BOX, { minSize: 3 }), /minSize: pass two numbers/],
    [() => find(BOX, { minSize: [-1, 1] }), /minSize/],
    [() => find(BOX, { gap: 1 }), /gap: does not apply/],
    [() => pack(BOX), /size/],
    [() => pack(BOX, { size: [1e-4, 1e-4] }), /maxPieces/],
    [() => pack(BOX, { size: [5e-4, 5e-4], maxPieces: 1e9 }), /memory/],
    [
      () =>
        corners([
          [0, 0],
          [1.5, 2],
        ]),
      /tile 1/,
    ],
    [() => flip(["BB", "W"]), /cells|row/],
  ]) {
    assert.throws(call, cause);
    assert.equal(find(BOX).area, 60);
  }
});

test("deep or cyclic input is an InrectError", () => {
  const [list, collection] = [[], { type: "GeometryCollection", geometries: [] }];
  list.push(list);
  collection.geometries.push(collection);
  const deep = Array.from({ length: 100_000 }).reduce((inner) => [inner], []);
  for (const region of [list, collection, deep, { type: "Polygon", coordinates: deep }])
    assert.throws(() => find(region), { name: "InrectError" });
});

test("a sheet is sawn, and its pieces have no rows", () => {
  const { count, optimal, cuts, pieces } = pack(null, { sheet: [4, 1], size: [1, 2] });
  assert.deepEqual([count, optimal, cuts.flat(2)], [2, true, [2, 0, 2, 1]]);
  assert.deepEqual(Object.keys(pieces[0]), ["corners", "turned"]);
  assert.throws(() => find(JSON.parse("[[0,0],[4,0],[4,4]]"), { sheet: [4, 1] }), { option: "sheet" });
});

test("the z values of a ring give its slope, or a note", () => {
  const ring = JSON.parse("[[0,0,0],[10,0,0],[10,4,3],[0,4,3]]");
  for (const region of [ring, [ring], [[ring]], { type: "Polygon", coordinates: [ring] }]) {
    const notes = [];
    const options = { geographic: false, onWarning: (note) => notes.push(note) };
    assert.equal(find(region, { ...options, slope: "z" }).area.toFixed(4), "50.0000");
    assert.equal(find(region, options).area, 40);
    assert.match(notes.join("\n"), /^the z values slope.*slope: "z".*$/);
  }
});

test("a curve with fill on both sides is no edge of a path", () => {
  const circle = (x, radius) =>
    `M${x - radius} 10a${radius} ${radius} 0 0 1 ${2 * radius} 0a${radius} ${radius} 0 0 1 ${-2 * radius} 0Z`;
  assert.equal(find(`M0 0H20V20H0Z ${circle(10, 5)}`).area, 400);
  assert.equal(find(`M0 0H20V20H0Z ${circle(10, 5).repeat(2)}`).area, 400);
  assert.equal(find("M0 0H10Q14 5 10 10H0Z M10 0H20V10H10Q14 5 10 0Z").area, 200);
  assert(find(circle(10, 10) + circle(10, 5).replaceAll("0 0 1", "0 0 0") + circle(10, 5)).area > 199.99);
  assert(find("M0 0H10.2Q16 5 10.2 10H0Z M20.3 0V10h-10.1Q16 5 10.2 0Z").area > 202.99);
  // A box across two circles 10 apart has its corners at 10 cos t from their centres, and is largest where cos t is this.
  const cosine = (Math.sqrt(33) - 1) / 8;
  const best = (10 + 20 * cosine) * 20 * Math.sqrt(1 - cosine ** 2);
  const { area } = find(circle(0, 10) + circle(10, 10));
  assert(area <= best && area > best * (1 - 1e-4), String(area));
});
