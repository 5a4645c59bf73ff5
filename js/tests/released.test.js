// The links that each release wrote still open, with every field as it was. Never change the expected values to make
// a test pass: people have these links.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { importLinks } from "./links.js";

const { fromLink, PHOTO } = await importLinks();

const box = (left, bottom, right, top) => [
  [left, bottom],
  [right, bottom],
  [right, top],
  [left, top],
];

const UNTOUCHED = {
  goal: "largest",
  size: "",
  angle: "",
  aspect: "",
  pattern: "rows",
  gap: "",
  clearance: "",
  margin: "",
  background: "",
  outline: "",
  lines: "rows",
  shape: "square",
};

test("the links of release 872d1e5 open with every field", () => {
  const links = JSON.parse(readFileSync("tests/released/872d1e5/links.json", "utf8"));
  const opened = Object.fromEntries(Object.entries(links).map(([name, link]) => [name, fromLink(link)]));
  assert.deepEqual(opened, {
    shape: {
      subject: {
        kind: "shape",
        name: "Pole č. 7",
        polygons: [
          [box(14, 50, 14.002, 50.001), box(14.0001, 50.0001, 14.0002, 50.0002)],
          [box(15, 50, 15.0001, 50.0001)],
        ],
        obstacles: [box(14.0015, 50.0005, 14.0016, 50.0006)],
        crs: "EPSG:4326",
        isInDegrees: true,
      },
      question: {
        goal: "pack",
        size: "20x10",
        angle: "0,90",
        aspect: "3:2",
        pattern: "mixed",
        gap: "1x2",
        clearance: "1.5",
        margin: "0.5",
        background: "white",
        outline: "convex",
        lines: "both",
        shape: "rectangle",
      },
    },
    mask: {
      subject: { kind: "mask", name: "A mask", rows: ["0111", "1111", "1110"] },
      question: { ...UNTOUCHED, goal: "size", size: "3x2" },
    },
    board: {
      subject: { kind: "board", name: "A board", rows: ["100", "011"] },
      question: { ...UNTOUCHED, lines: "columns" },
    },
    floor: {
      subject: { kind: "floor", name: "A floor", text: "0,0\n4,0\n4,2\n0,2", tiles: box(0, 0, 4, 2) },
      question: UNTOUCHED,
    },
    "example image": { subject: PHOTO, question: { ...UNTOUCHED, angle: "any", outline: "keep" } },
    "own image": { subject: undefined, question: { ...UNTOUCHED, background: "auto" } },
  });
});

test("the links of release 0.2.0 open with every field", async () => {
  const links = JSON.parse(readFileSync("tests/released/0.2.0/links.json", "utf8"));
  const { shape, layer, ...others } = Object.fromEntries(
    Object.entries(links).map(([name, link]) => [name, fromLink(link)]),
  );
  const untouched = { ...UNTOUCHED, slope: "", azimuth: "", coordinates: "", own: "" };
  assert.deepEqual(shape, {
    subject: {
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
    question: {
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
      lines: "both",
      shape: "rectangle",
      own: "goal size",
    },
  });
  const {
    layer: { upload },
    ...drawing
  } = layer.subject;
  assert.deepEqual(drawing, {
    kind: "shape",
    name: "A file, and a circle on it",
    polygons: [],
    obstacles: [box(1, 1, 2, 1).slice(0, 2)],
    units: "mm",
    isYDown: true,
  });
  assert.deepEqual(
    [upload.name, upload.format, upload.layer, await upload.file.text()],
    ["a.wkt", "wkt", "cut", "POLYGON((0 0,9 0,0 9,0 0))"],
  );
  assert.deepEqual(others, {
    mask: {
      subject: { kind: "mask", name: "A mask", rows: ["0111", "1111", "1110"] },
      question: { ...untouched, goal: "size", size: "3x2" },
    },
    board: {
      subject: { kind: "board", name: "A board", rows: ["100", "011"] },
      question: { ...untouched, lines: "columns" },
    },
    floor: {
      subject: { kind: "floor", name: "A floor", text: "0,0\n4,0\n4,2\n0,2", tiles: box(0, 0, 4, 2) },
      question: untouched,
    },
    "example image": { subject: PHOTO, question: { ...untouched, angle: "any", outline: "keep" } },
    "own image": { subject: undefined, question: { ...untouched, background: "auto" } },
  });
});
