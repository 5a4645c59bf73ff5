// Asks the engine a question, and puts its answer into words. This runs in the worker.

import { CONTROLS, goalOf } from "./controls.js";
import { ask, callOf } from "./engine.js";
import {
  type Answer,
  type Box,
  cornersOf,
  type Failure,
  kindOf,
  metricOf,
  type Offer,
  type Point,
  type Question,
  type Ring,
  type Subject,
  type Words,
} from "./model.js";
import { areaIn, degrees, digits, lengthIn } from "./numbers.js";

/** One rectangle or one layout, as crates/inrect-page/src/reply.rs writes it. */
interface Result {
  isUndecided: boolean;
  /** What is proven, and at which angles. A miss has none. */
  proof: string | null;
  directions: string;
  area: number;
  size: Point | null;
  angle: number | null;
  corner: Point | null;
  rows: number | null;
  isRepaired: boolean;
  rectangles: Ring[];
  cuts: Point[][];
  gains: { options: [name: string, value: string][]; count: number }[];
}

export interface Searched {
  features: { results?: Result[]; error?: Failure }[];
  /** Which pixels were taken as outside. */
  rule?: string;
}

type Found = Omit<Answer, "notes" | "milliseconds">;

/** A rotation is offered if it gives a rectangle of this many times the area. */
const WORTHWHILE_GAIN = 1.03;

function wordsOf(result: Result, goal: string, units?: string | null): Words {
  const { proof, directions, size, corner, rows, rectangles } = result;
  if (result.isUndecided)
    return { headline: `Undecided ${directions}`, facts: [["Not proven", "The search reached its cap on work"]] };
  if (!proof)
    return { headline: `Nothing fits ${directions}`, facts: [["Proven", `No such rectangle is inside ${directions}`]] };
  const [area, angle] = [areaIn(result.area, units), degrees(result.angle ?? 0)];
  const facts: Words["facts"] = size
    ? [
        [
          "Size",
          `${size.map((side) => lengthIn(side)).join(" × ")} ${corner ? `from ${corner.join(", ")}` : `at ${angle}`}`,
        ],
      ]
    : [["Area", area], rows ? ["Rows", `${rows} at ${angle}`] : ["Angle", angle]];
  facts.push(["Proven", goal === "size" ? "Inside, and it keeps its distances" : `Inside, and ${proof}`]);
  if (result.isRepaired) facts.push(["Repaired", "Outlines or holes cross, or a hole lies outside"]);
  const pieces = `${digits(rectangles.length)} ${rectangles.length === 1 ? "piece fits" : "pieces fit"}`;
  const headlines: Record<string, string> = { size: `It fits at ${angle}`, pack: `${pieces}, ${proof}` };
  return { headline: headlines[goal] ?? `Area ${area}, ${proof}`, facts };
}

function ofRegions({ features, rule }: Searched, subject: Subject, goal: string): Found {
  const { units } = metricOf(subject);
  const results = features.flatMap((feature) => feature.results ?? []);
  const drawn = {
    rectangles: results.flatMap((result) => result.rectangles).map((corners) => ({ corners })),
    cuts: results.flatMap((result) => result.cuts),
    isLayout: goal === "pack",
  };
  if (results.length === 0) throw features[0].error;
  if (features.length === 1) {
    const { headline, facts } = wordsOf(results[0], goal, units);
    return { ...drawn, headline, facts: subject.kind === "image" ? [...facts, ["Pixels", rule ?? ""]] : facts };
  }
  const each = features.map(({ results, error }) =>
    results
      ? { ...wordsOf(results[0], goal, units), fits: results[0].proof !== null }
      : { headline: "Refused", facts: [["Cause", error?.message ?? ""]] as Words["facts"], fits: false },
  );
  const counts: [string, number][] = [
    ["Pieces", goal === "pack" ? drawn.rectangles.length : 0],
    ["Nothing fits", results.filter((result) => !result.proof && !result.isUndecided).length],
    ["Undecided", results.filter((result) => result.isUndecided).length],
    ["Refused", features.length - results.length],
  ];
  const area = results.reduce((sum, result) => sum + result.area, 0);
  const fitting = each.filter(({ fits }) => fits).length;
  return {
    ...drawn,
    features: each,
    headline: `${digits(fitting)} of ${digits(features.length)} fit ${results[0].directions}`,
    facts: [
      ["Area in all", areaIn(area, units)],
      ...counts.filter(([, count]) => count > 0).map(([name, count]): [string, string] => [name, digits(count)]),
      ...(each
        .find(({ headline }) => headline === "Refused")
        ?.facts.map(([, cause]): [string, string] => ["For one", cause]) ?? []),
      ["Proven", "Each is inside. Choose a feature for its proof"],
    ],
  };
}

function ofBoard(found: { corners: Ring; size: Point; rows: number[]; columns: number[] }, question: Question): Found {
  const { corners, size, rows, columns } = found;
  const listed = (name: string, lines: number[]) =>
    lines.length > 0 ? [`${name} ${lines.length > 30 ? `(${lines.length})` : lines.join(", ")}`] : [];
  const lines = question.lines === "both" ? "rows and columns" : question.lines;
  return {
    headline: `Area ${digits(size[0] * size[1])}, the largest ${question.shape}`,
    facts: [
      ["Size", size.join(" × ")],
      ["Repaint", [...listed("rows", rows), ...listed("columns", columns)].join("; ") || "nothing"],
      ["Proven", `No repainting of ${lines} gives more`],
    ],
    rectangles: [{ corners }],
    rows,
    columns,
  };
}

type Pair = Box & { area: string; tiles: Point[] };

function ofFloor({ anywhere, inside }: { anywhere: Pair; inside: Pair | null }): Found {
  const pairs = inside ? [anywhere, inside] : [anywhere];
  const words = ({ area, tiles }: Pair) => `${area}, from ${tiles[0]} to ${tiles[1]}`;
  return {
    headline: inside ? `Area ${inside.area}, the largest inside` : `Area ${anywhere.area}, the largest anywhere`,
    facts: [
      ["Inside (orange)", inside ? words(inside) : "There is no loop"],
      ["Anywhere (blue)", words(anywhere)],
      ["Proven", "No two tiles span more"],
    ],
    rectangles: pairs.map((pair) => ({ corners: cornersOf(pair), isSecond: pair === anywhere })),
    tiles: pairs.map((pair) => pair.tiles),
  };
}

export async function answer(subject: Subject, question: Question): Promise<Answer> {
  const { value, ...rest } = await ask<never>("solve", callOf(subject, question));
  if (subject.kind === "floor") return { ...ofFloor(value), ...rest };
  if (subject.kind === "board") return { ...ofBoard(value, question), ...rest };
  return { ...ofRegions(value, subject, goalOf(question, subject)), ...rest };
}

/** Returns the other angles and patterns that give more. It looks only at a single region. */
export async function offers(subject: Subject, question: Question): Promise<Offer[]> {
  const [kind, goal] = [kindOf(subject), goalOf(question, subject)];
  const isLayer = subject.kind === "shape" && (subject.layer?.features.length ?? 1) > 1;
  if (isLayer || (kind !== "shape" && kind !== "image")) return [];
  const resultOf = async (changes: Partial<Question>) => {
    const call = { ...callOf(subject, { ...question, ...changes }), wantsGains: true };
    return (await ask<Searched>("solve", call)).value.features[0].results?.[0];
  };
  if (goal === "pack") {
    const wordsOf = ([name, value]: string[]) =>
      name === "angle" ? `angle ${value}` : CONTROLS.pattern.choices?.[value];
    return ((await resultOf({}))?.gains ?? []).map(({ options, count }) => ({
      label: `${count} fit with ${options.map(wordsOf).join(" and ").toLowerCase()}`,
      changes: Object.fromEntries(options),
    }));
  }
  if (/^\s*any\s*$/i.test(question.angle) || question.slope) return [];
  const [own, turned] = [await resultOf({}), await resultOf({ angle: "any" })];
  if (!own || !turned?.proof || turned.area <= WORTHWHILE_GAIN * own.area) return [];
  const [angle, area] = [degrees(turned.angle ?? 0), areaIn(turned.area, metricOf(subject).units)];
  const turn = turned.angle ? `when turned by ${angle}` : "at 0°";
  const ofShape = goal === "size" ? `It fits ${turn}` : `The area is ${area} ${turn}`;
  const label = kind === "image" ? `Straighten the photo by ${angle}` : `${ofShape}: allow any angle`;
  return [{ label, changes: { angle: "any" } }];
}
