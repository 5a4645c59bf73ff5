import board from "../examples/board.txt";
import chimney from "../examples/chimney.wkt";
import lake from "../examples/lake.wkt";
import roof from "../examples/roof.wkt";
import circle from "../examples/slotted-circle.txt";
import tilted from "../examples/tilted.jpg";
import { BLANK, cornersOf, type Photo, type Point, type Question, type Ring, type Subject } from "./model.js";

function pointsIn(text: string): Point[] {
  return [...text.matchAll(/([\d.-]+)[ ,]([\d.-]+)/g)].map(([, x, y]) => [Number(x), Number(y)]);
}

function ringsIn(wkt: string): Ring[] {
  return wkt.split(/\),/).map((ring) => pointsIn(ring).slice(0, -1));
}

export const PHOTO: Photo = {
  kind: "image",
  name: "tilted.jpg",
  file: new Blob([tilted], { type: "image/jpeg" }),
  format: "jpeg",
  size: [688, 496],
};

const LISTED: { title: string; subject: Subject; question: Partial<Question> }[] = [
  {
    title: "House on a plot",
    subject: {
      kind: "shape",
      name: "A plot with a garage and a tree",
      units: "m",
      polygons: [
        [
          [
            [0, 3],
            [21, 0],
            [38, 5],
            [41, 24],
            [24, 22],
            [17, 29],
            [3, 26],
          ],
        ],
      ],
      obstacles: [
        cornersOf({ x: 3.5, y: 5, width: 4, height: 6.5 }),
        [
          [33, 18],
          [37, 18],
        ],
      ],
    },
    question: { angle: "any", clearance: "2", size: "12x9" },
  },
  {
    title: "Roof panels",
    subject: {
      kind: "shape",
      name: "A roof with a chimney",
      units: "m",
      polygons: [ringsIn(roof)],
      obstacles: ringsIn(chimney),
    },
    question: { goal: "pack", size: "1.134x1.722", gap: "0.02", clearance: "0.3", pattern: "mixed" },
  },
  {
    title: "Cut a sheet",
    subject: {
      kind: "shape",
      name: "A sheet of plywood",
      units: "mm",
      polygons: [[cornersOf({ x: 0, y: 0, width: 2440, height: 1220 })]],
      obstacles: [],
    },
    question: { goal: "pack", size: "450x330", gap: "3", clearance: "10", pattern: "cuts" },
  },
  {
    title: "Label in a lake",
    subject: { kind: "shape", name: "A lake with an island", polygons: [ringsIn(lake)], obstacles: [] },
    question: { aspect: "4", angle: "-30..30", margin: "1", size: "32x8" },
  },
  { title: "Tilted photo", subject: PHOTO, question: { angle: "any", size: "400x300" } },
  {
    title: "Repaint rows",
    subject: {
      kind: "board",
      name: "TopCoder's AlienAndGame",
      rows: (board.match(/[BW]+/g) ?? []).map((row) => row.replaceAll("B", "0").replaceAll("W", "1")),
    },
    question: {},
  },
  {
    title: "Red tiles",
    subject: { kind: "floor", name: "Advent of Code 2025, day 9", text: circle, tiles: pointsIn(circle) },
    question: {},
  },
];

export const EXAMPLES = LISTED.map((example) => ({ ...example, question: { ...BLANK, ...example.question } }));
