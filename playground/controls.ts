// Lists the controls of a question. The form, the engine's options and the command line are all made from this table.

import { BLANK, type Kind, kindOf, metricOf, type Question, type Subject, spanOf } from "./model.js";
import { anglesIn, doubtAbout, numberIn, numbersIn, refusal } from "./numbers.js";

export type Name = Exclude<keyof Question, "goal" | "own">;

/** Options by their names in the engine, each with a value as the command takes it, or with that of a switch. */
export type Options = Record<string, string | boolean>;

export interface Control {
  label: string;
  kinds: Kind[];
  /** Without goals, the control serves all. */
  goals?: string[];
  placeholder?: string;
  /** The values of a menu, with their labels. */
  choices?: Record<string, string>;
  suggestions?: string[];
  isNumber?: boolean;
  /** Converts the text, which is not empty. By default it is the value of the option of the control's name. */
  read?: (text: string, name: Name) => Options;
}

function numbers(counts: number[], wanted: string): Control["read"] {
  return (text, name) => {
    const all = numbersIn(text);
    if (!counts.includes(all.length) || all.some(Number.isNaN)) throw refusal(name, `give ${wanted}`);
    return { [name]: all.join("x") };
  };
}

function inDegrees(text: string, name: Name): Options {
  const number = numberIn(text.replace(/[°º]$/, ""));
  return { [name]: Number.isNaN(number) ? text : String(number) };
}

const REGIONS: Kind[] = ["shape", "mask", "image"];
const DISTANCE = { kinds: REGIONS, placeholder: "0", isNumber: true, read: numbers([1], "a number, such as 1.5") };

export const CONTROLS: Record<Name, Control> = {
  size: {
    label: "Width × height",
    kinds: REGIONS,
    goals: ["size", "pack"],
    placeholder: "9x6",
    read: numbers([2], "a width and a height, such as 9x6"),
  },
  angle: {
    label: "Angle",
    kinds: REGIONS,
    placeholder: "0°",
    suggestions: ["any", "edges", "longest-edge", "0; 90", "-15..15"],
    read: (text) => ({ angle: anglesIn(text) }),
  },
  aspect: {
    label: "Ratio",
    kinds: REGIONS,
    goals: ["largest"],
    placeholder: "any",
    suggestions: ["1", "3:2", "16:9", "2..6"],
    read: (text): Options => (/^any$/i.test(text) ? {} : { aspect: text.replaceAll(",", ".") }),
  },
  pattern: {
    label: "Pattern",
    kinds: ["shape", "mask"],
    goals: ["pack"],
    choices: { rows: "Rows", grid: "Grid", mixed: "Mixed rows", cuts: "Through cuts", free: "Free" },
  },
  gap: {
    label: "Gap between pieces",
    kinds: ["shape", "mask"],
    goals: ["pack"],
    placeholder: "0",
    read: numbers([1, 2], "a number, or two such as 0.02x1"),
  },
  clearance: { ...DISTANCE, label: "Distance to edges" },
  margin: { ...DISTANCE, label: "Square margin", goals: ["largest", "size"] },
  slope: {
    label: "Slope of a roof",
    kinds: ["shape"],
    placeholder: "flat",
    suggestions: ["30°", "z"],
    read: inDegrees,
  },
  azimuth: { label: "The roof faces", kinds: ["shape"], placeholder: "180° is south", read: inDegrees },
  coordinates: {
    label: "Coordinates",
    kinds: ["shape"],
    choices: { "": "As declared", planar: "Planar", geographic: "Longitude, latitude" },
    read: (text) => ({ geographic: text === "geographic" }),
  },
  background: {
    label: "Border colour",
    kinds: ["image"],
    placeholder: "black",
    suggestions: ["auto", "black", "white"],
  },
  outline: {
    label: "That colour in the photo",
    kinds: ["image"],
    choices: { "": "Keep it", keep: "Avoid it", convex: "Keep it, also at the edge" },
    read: (text) => ({ [text === "keep" ? "keep_holes" : "convex"]: true }),
  },
  lines: { label: "Repaint", kinds: ["board"], choices: { rows: "Rows", columns: "Columns", both: "Both" } },
  shape: { label: "Look for a", kinds: ["board"], choices: { square: "Square", rectangle: "Rectangle" } },
};

export const NAMES = Object.keys(CONTROLS) as Name[];

const LENGTHS = ["size", "gap", "clearance", "margin"];

export const KINDS: Record<Kind, string> = {
  shape: "Polygon",
  mask: "Mask",
  image: "Photo to crop",
  board: "Board to repaint",
  floor: "Loop of tiles",
};

/** What the engine's messages call each option that the page has, alone or with one of its values. */
export const LABELS: Record<string, string> = {
  ...Object.fromEntries(NAMES.map((name) => [name, CONTROLS[name].label])),
  "format grid": `Read as: ${KINDS.mask}`,
  "format points": `Read as: ${KINDS.shape}`,
  kind: "Read as",
  layer: "Layer",
  obstacles: "Obstacle",
  max_pieces: CONTROLS.size.label,
  planar: "Coordinates: Planar",
  geographic: "Coordinates: Longitude, latitude",
  keep_holes: "That colour in the photo: Avoid it",
  convex: "That colour in the photo: Keep it, also at the edge",
};

/** Returns what is asked of a subject. A photo has no layout, so it gets its largest crop. */
export function goalOf({ goal }: Question, subject: Subject): string {
  return kindOf(subject) === "image" && goal === "pack" ? "largest" : goal;
}

export function applies(name: Name, question: Question, subject: Subject): boolean {
  const { kinds, goals } = CONTROLS[name];
  // The colour of an image's outside matters for a mask too, but a text grid has no colours.
  const kind = name === "background" ? subject.kind : kindOf(subject);
  return kinds.includes(kind) && (goals?.includes(goalOf(question, subject)) ?? true);
}

/** Returns the options that the controls give for a subject. It throws if a field cannot be read. */
export function optionsOf(question: Question, subject: Subject): Options {
  const options: Options = {};
  for (const name of NAMES.filter((name) => applies(name, question, subject))) {
    const text = question[name].trim();
    const doubt = LENGTHS.includes(name) && doubtAbout(text, () => spanOf(subject));
    if (doubt) throw refusal(name, doubt);
    if (text || name === "size") Object.assign(options, CONTROLS[name].read?.(text, name) ?? { [name]: text });
  }
  if (subject.kind === "shape" && subject.crs && !subject.layer) options.crs = subject.crs;
  return options;
}

/** These controls say what the data is, and not what is asked of it. */
const ABOUT_THE_DATA = ["coordinates", "slope", "azimuth"];

/** Returns the question for a user's own subject. It has the defaults, except for what the user has set. */
export function carriedOver(
  question: Question,
  [before, subject]: Subject[],
  isNew: boolean,
  isTyped: boolean,
): Question {
  const [from, to] = [before, subject].map((one) => metricOf(one).units);
  // A length means something else in another unit. A half typed text may be of any kind, so its kind does not count.
  const keepsLengths =
    !(from && to && from !== to) && (isTyped ? before.kind !== "image" : before.kind === subject.kind);
  const dropped = [...(isNew ? ABOUT_THE_DATA : []), ...(keepsLengths ? [] : [...LENGTHS, "goal"])];
  const own = question.own.split(" ").filter((name) => name && !dropped.includes(name));
  // A goal of one size is nothing without that size.
  const kept = Object.entries(question).filter(
    ([name]) => own.includes(name) || (name === "size" && own.includes("goal")),
  );
  return { ...BLANK, angle: subject.kind === "shape" ? "any" : "", ...Object.fromEntries(kept), own: own.join(" ") };
}
