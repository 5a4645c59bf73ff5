// Runs the shared table of cases, and the formats that the page takes, through the page's own reader and engine.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { crc32, deflateSync, inflateRawSync } from "node:zlib";
import { wasmPlugin } from "../build/wasm.js";
import { importFromPlayground } from "./links.js";

const page = await importFromPlayground(
  `export { PACKED } from "inrect:wasm";
  export { answer } from "./answers.ts";
  export { ask, callOf, start } from "./engine.ts";
  export { Ruler } from "./geometry.ts";
  export { BLANK } from "./model.ts";
  export { anglesIn } from "./numbers.ts";
  export { read } from "./read.ts";`,
  [wasmPlugin({ crate: "inrect-page" })],
);
page.start(new WebAssembly.Module(inflateRawSync(Buffer.from(page.PACKED, "base64"))));

function pngOf(rows) {
  const number = (value) => Buffer.from(new Uint32Array([value]).buffer).reverse();
  const chunk = (name, data) => {
    const body = Buffer.concat([Buffer.from(name), data]);
    return [number(data.length), body, number(crc32(body))];
  };
  const header = Buffer.concat([number(rows[0].length), number(rows.length), Buffer.of(8, 0, 0, 0, 0)]);
  const pixels = deflateSync(Buffer.from(rows.flatMap((row) => [0, ...row])));
  const chunks = [chunk("IHDR", header), chunk("IDAT", pixels), chunk("IEND", Buffer.of())];
  return Buffer.concat([Buffer.from("\x89PNG\r\n\x1a\n", "latin1"), ...chunks.flat()]);
}

function fileOf(region) {
  if (!Array.isArray(region)) return typeof region === "string" ? region : JSON.stringify(region);
  return typeof region[0] === "string" ? region.join("\n") : pngOf(region);
}

async function subjectOf(name, content, reading = {}) {
  return (await page.read({ name, file: new Blob([content]) }, { coordinates: "", ...reading })).subject;
}

/** The page has no second file, draws its obstacles in the region's CRS, and has its own way to make a sheet. */
const NEED_OTHER_INPUTS = ["avoid", "align_to", "mask", "match", "sheet", "disc"];

for (const line of readFileSync("tests/cases.jsonl", "utf8").trim().split("\n")) {
  const { name, command = "find", region, options, expect, says } = JSON.parse(line);
  const { obstacles, ...others } = options;
  if (!region || NEED_OTHER_INPUTS.some((option) => option in options) || !/^(undefined|[A-Z]+ ?\()/.test(obstacles))
    continue;
  test(name, async () => {
    const solve = async () => {
      const kind = command === "crop" ? "image" : Array.isArray(region) ? "mask" : undefined;
      const coordinates = { true: "geographic", false: "planar" }[options.geographic] ?? "";
      const call = page.callOf(await subjectOf("", fileOf(region), { kind, coordinates }), page.BLANK);
      const all = { ...call.options, ...others, ...(obstacles ? { obstacles: true } : {}) };
      const { value, notes } = await page.ask("solve", { ...call, task: command, options: all, obstacles });
      if (value.features[0].error) throw value.features[0].error;
      return { results: value.features[0].results, notes };
    };
    if (expect === "refused") return assert.rejects(solve, ({ message }) => !/memory/.test(message));
    // The page has nothing to draw of an empty region, and says so.
    if (region === "POLYGON EMPTY" || region.geometry === null) return assert.rejects(solve, { message: /no polygon/ });
    const { results: all, notes } = await solve();
    const results = command === "crop" && all.length > 1 ? all.filter((result) => result.proof) : all;
    assert.equal(notes.length, says ? 1 : 0, String(notes));
    const measures = results.map((result) => (command === "pack" ? result.rectangles.length : result.area));
    const wanted = expect === "undecided" ? [0] : expect;
    const isNear = (value, index) => Math.abs(value - wanted[index]) <= 1e-5 * wanted[index];
    assert.deepEqual(
      measures.map((value, index) => (isNear(value, index) ? wanted[index] : value)),
      wanted,
    );
  });
}

test("a file means what it does to the command", async () => {
  const ring = "14,50 14.001,50 14.001,50.001 14,50.001 14,50";
  const feature = `{"type":"Feature","geometry":{"type":"Polygon","coordinates":[[[${ring.replaceAll(" ", "],[")}]]]}}`;
  const placemark = `<Placemark><Polygon><outerBoundaryIs><LinearRing><coordinates>${ring}</coordinates></LinearRing></outerBoundaryIs></Polygon></Placemark>`;
  const parcel = (id) => `${id},"POLYGON((${id}0 0,${id}4 0,${id}4 3,${id}0 3,${id}0 0))"`;
  const holed = Array.from({ length: 9 }, (_, y) =>
    Array.from({ length: 9 }, (_, x) => (x === 4 && y === 4 ? 0 : 255)),
  );
  for (const [name, content, expected] of [
    ["a.csv", `id,wkt\n${[1, 2, 3].map(parcel).join("\n")}`, /^3 of 3 fit.*36/],
    ["a.json", `[${feature},${feature}]`, /^2 of 2 fit.*15,949 m²/],
    ["a.kml", `<kml>${placemark}</kml>`, /7,974.6 m²/],
    ["a.txt", Buffer.from("\ufeffPOLYGON((0 0,4 0,4 3,0 3,0 0))", "utf16le"), /Area 12,/],
    ["a.png", pngOf(holed), /Area 36 px²/],
    ["a.wkt", "SRID=4326;POLYGON((179.999 0,-179.999 0,-179.999 0.001,179.999 0.001,179.999 0))", /Area 24,618 m²/],
  ]) {
    const { headline, facts } = await page.answer(await subjectOf(name, content), page.BLANK);
    assert.match(`${headline} ${facts}`, expected);
  }
  for (const [content, expected] of [
    ["II*\0", /TIFF.*inrect crop/],
    ["fgb\x03fgb\0", /FlatGeobuf.*inrect find/],
    ["GIF89a", /GIF/],
  ])
    await assert.rejects(subjectOf("a", content), ({ message }) => expected.test(message));
});

test("a comma in an angle is a decimal one or makes a list, and is refused if it could be either", () => {
  const typed = ["45°", "22,5°", "0,90", "22,5, 10", "7,5; 12", "-7,5..7,5", "1,05", "0,10,20"];
  assert.deepEqual(typed.map(page.anglesIn), [
    "45",
    "22.5",
    "0,90",
    "22.5,10",
    "7.5,12",
    "-7.5..7.5",
    "1.05",
    "0,10,20",
  ]);
  for (const text of ["12,25", "12,25..90"]) assert.throws(() => page.anglesIn(text), /12.25, or 12; 25/);
});

test("a slanted corner snaps to a true right angle, also where x and y have different scales", () => {
  const ruler = new page.Ruler([2, 5]);
  const [corner, beyond] = [
    [3, 1],
    [1, 0.4],
  ];
  const snapped = ruler.snapped([1.52, 1.81], [[corner, beyond]], 50);
  const [a, b] = [snapped, beyond].map((end) => ruler.direction(corner, end));
  assert(Math.abs(a[0] * b[0] + a[1] * b[1]) < 1e-12 && ruler.length(snapped, [1.52, 1.81]) < 0.2);
});
