// Turns options into a call of the engine. Only the types of values are checked here, and the engine checks the rest.
//
// The engine's table of options names a type of value for each option. `CONVERTERS` has one function for each such
// type, so a new option needs nothing here.

import { withEngine } from "./native.js";
import { type Encoded, encodeLayer, hasData } from "./regions.js";
import type { BoxOptions } from "./types.js";

export type Task = "find" | "pack" | "crop";

/** One call of the engine, which crates/inrect-wasm/src/call.rs reads from JSON. */
export interface Call {
  task: Task;
  /** The values of the options, by their names in the engine's table. */
  options: Record<string, unknown>;
  region?: Encoded;
  obstacles?: Encoded;
  align_to?: Encoded;
  avoided: Encoded[];
  /** The property that pairs obstacles with the region, or none. */
  matched: string[];
}

type Converter = (value: unknown, name: string, call: Call) => unknown;

function refuse(name: string, wanted: string): never {
  throw Object.assign(new TypeError(`${name}: pass ${wanted}`), { option: name });
}

/** JSON has no infinite numbers and no NaN, so those alone travel as text. */
function number(value: unknown, name: string, wanted = "a number"): number | string {
  if (typeof value !== "number") refuse(name, wanted);
  return Number.isFinite(value) ? value : String(value);
}

function numberOrText(value: unknown, name: string): number | string {
  return typeof value === "string" ? value : number(value, name, "a number or a string");
}

/** A point may have a height as well, which does not count. */
function pair(value: unknown, name: string, isPoint = false): (number | string)[] {
  const wanted = "two numbers, such as [9, 12]";
  if (!Array.isArray(value) || (value.length !== 2 && !isPoint)) refuse(name, wanted);
  return [number(value[0], name, wanted), number(value[1], name, wanted)];
}

/** The engine counts in 32 bits, and no count or guard above this makes a difference. */
const LARGEST_WHOLE_NUMBER = 2 ** 31;

const CONVERTERS: Record<string, Converter> = {
  switch: (value, name) => (typeof value === "boolean" ? value : refuse(name, "true or false")),
  number: (value, name) => number(value, name),
  distance: (value, name) => number(value, name),
  whole_number: (value, name) =>
    Number.isInteger(value) ? Math.min(value as number, LARGEST_WHOLE_NUMBER) : number(value, name),
  switch_or_limit: (value, name, call) =>
    typeof value === "boolean" ? value : CONVERTERS.whole_number(value, name, call),
  ranges: (value, name) => [value].flat().map((item) => numberOrText(item, name)),
  text: numberOrText,
  crs: numberOrText,
  column: (value, name) => (typeof value === "string" ? value : refuse(name, "the name of a property")),
  number_or_text: numberOrText,
  colour: (value, name) => (Array.isArray(value) ? value.map((band) => number(band, name)) : numberOrText(value, name)),
  size: (value, name) => pair(value, name),
  gap: (value, name) => (typeof value === "number" ? number(value, name) : pair(value, name)),
  point: (value, name) => pair(value, name, true),
  near: (value, name) => (value === "centroid" ? value : pair(value, name, true)),
  raster: (value, name) => hasData(value) || refuse(name, "pixels as { data, width, height }"),
  layer: (value, name, call) => {
    call[name === "alignTo" ? "align_to" : "obstacles"] = encodeLayer(value, call.matched);
    return true;
  },
  distances: (value, name, call) => {
    const wanted = "a list of [obstacles, distance]";
    if (!Array.isArray(value)) refuse(name, wanted);
    const columnIn = (distance: unknown) =>
      typeof distance === "string" && distance[0] === "@" ? [distance.slice(1)] : [];
    const distances = value.map((layer) => (columnIn(layer?.[1]).length ? layer[1] : number(layer?.[1], name, wanted)));
    call.avoided = value.map((layer) => encodeLayer(layer[0], [...call.matched, ...columnIn(layer[1])]));
    return distances;
  },
};

/** What to use in place of an option that `find` does not take. */
const HINTS = new Map([
  ["count", "findDisjoint"],
  ["eachPart", "findEachPart"],
  ["eachLabel", "findEachLabel"],
  ["square", "aspect: 1"],
]);

let table: Map<string, { engineName: string; convert: Converter }> | undefined;

/** Returns the engine's options by their names in camel case. */
function optionTable(): NonNullable<typeof table> {
  if (!table) {
    const rows: [name: string, type: string][] = JSON.parse(withEngine((engine) => engine.option_types()));
    const camelCase = (name: string) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
    table = new Map(rows.map(([name, type]) => [camelCase(name), { engineName: name, convert: CONVERTERS[type] }]));
  }
  return table;
}

/** Makes a call of the user's `options`, and of the options that the calling function adds as its `own`. */
export function callOf(task: Task, options: object, own: object = {}): Call {
  if (typeof options !== "object" || options === null || Array.isArray(options)) refuse("options", "an object");
  const { match } = options as { match?: unknown };
  const call: Call = { task, options: {}, avoided: [], matched: typeof match === "string" ? [match] : [] };
  for (const [name, value] of Object.entries(options)) {
    if (name === "onWarning") continue;
    if (!optionTable().has(name) || HINTS.has(name)) {
      const hint = HINTS.get(name) ?? (name.includes("_") ? "camelCase" : undefined);
      throw new TypeError(`there is no option ${JSON.stringify(name)}${hint ? `: use ${hint}` : ""}`);
    }
    if (value !== undefined && value !== null) set(call, name, value);
  }
  for (const [name, value] of Object.entries(own)) set(call, name, value);
  return call;
}

/** Returns the values of the options of a box. Its sizes and its voxel have three numbers, so they pass the table by. */
export function boxOptionsOf(options: BoxOptions): Record<string, unknown> {
  if (typeof options !== "object" || options === null) refuse("options", "an object");
  const { cube, minSize, maxSize, contains, eachLabel, ...others } = options;
  const values = callOf("find", others, { eachLabel: eachLabel ?? false }).options;
  for (const [key, name, value] of [
    ["min_size", "minSize", minSize],
    ["max_size", "maxSize", maxSize],
    ["contains", "contains", contains],
  ] as const) {
    if (value == null) continue;
    values[key] = Array.isArray(value) ? value.map((item) => number(item, name)) : refuse(name, "three numbers");
  }
  return { ...values, cube: cube ?? false };
}

function set(call: Call, name: string, value: unknown): void {
  const row = optionTable().get(name);
  if (row) call.options[row.engineName] = row.convert(value, name, call);
}
