// Writes a playground link for every kind of subject, so that later releases can prove that they open them. Between
// them, the links use every field of the playground's model. Run it in the root of the release's checkout.
//
// usage: node tests/released/write-links.js tests/released/RELEASE

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { importLinks } from "../../js/tests/links.js";

const { BLANK, linkTo, PHOTO } = await importLinks();

const box = (left, bottom, right, top) => [
  [left, bottom],
  [right, bottom],
  [right, top],
  [left, top],
];

const pages = {
  shape: [
    {
      kind: "shape",
      name: "Pole č. 7",
      polygons: [
        [box(14, 50, 14.002, 50.001), box(14.0001, 50.0001, 14.0002, 50.0002)],
        [box(15, 50, 15.0001, 50.0001)],
      ],
      obstacles: [box(14.0015, 50.0005, 14.0016, 50.0006)],
      crs: "EPSG:4326",
      metric: { scale: [71696, 111229], isTrue: true, units: "m", coordinates: "geographic" },
      attributes: '[7,{"owner":"Novák"}]',
    },
    // No field of this question has its default.
    {
      goal: "pack",
      size: "20x10",
      angle: "0,90",
      aspect: "3:2",
      pattern: "mixed",
      gap: "1x2",
      clearance: "1.5",
      margin: "0.5",
      slope: "30°",
      azimuth: "180",
      coordinates: "geographic",
      background: "white",
      outline: "convex",
      own: "goal size",
      lines: "both",
      shape: "rectangle",
    },
  ],
  layer: [
    {
      kind: "shape",
      name: "A file, and a circle on it",
      polygons: [],
      obstacles: [box(1, 1, 2, 1).slice(0, 2)],
      units: "mm",
      isYDown: true,
      layer: { upload: { name: "a.wkt", format: "wkt", layer: "cut", packed: btoa("POLYGON((0 0,9 0,0 9,0 0))") } },
    },
    {},
  ],
  mask: [
    { kind: "mask", name: "A mask", rows: ["0111", "1111", "1110"] },
    { goal: "size", size: "3x2" },
  ],
  board: [{ kind: "board", name: "A board", rows: ["100", "011"] }, { lines: "columns" }],
  floor: [{ kind: "floor", name: "A floor", text: "0,0\n4,0\n4,2\n0,2", tiles: box(0, 0, 4, 2) }, {}],
  "example image": [PHOTO, { angle: "any", outline: "keep" }],
  "own image": [{ ...PHOTO, name: "mine.jpg", file: new Blob() }, { background: "auto" }],
};

const links = {};
for (const [name, [subject, question]] of Object.entries(pages))
  links[name] = linkTo(subject, { ...BLANK, ...question }).link;

const folder = process.argv[2];
mkdirSync(folder, { recursive: true });
// The flag "wx" refuses to replace what a release wrote.
writeFileSync(join(folder, "links.json"), `${JSON.stringify(links, null, 2)}\n`, { flag: "wx" });
