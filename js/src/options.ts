// From options to the engine's request. Only their types are checked here; the engine checks their values.

import { InrectError } from "./errors.js";
import { type Encoded, encodeThings } from "./regions.js";

export interface Call {
  request: Record<string, unknown>;
  written: [name: string, text: string][];
  region?: Encoded;
  obstacles?: Encoded;
  guides?: Encoded;
  avoided: Encoded[];
}

type Setter = (call: Call, value: unknown, name: string) => void;

function refuse(name: string, wanted: string): never {
  throw Object.assign(new TypeError(`${name}: pass ${wanted}`), { option: name });
}

function snakeCase(name: string): string {
  return name.replace(/[A-Z]/, (letter) => `_${letter.toLowerCase()}`);
}

function number(value: unknown, name: string, wanted = "a number"): number {
  return typeof value === "number" ? value : refuse(name, wanted);
}

export function whole(value: unknown, name: string): number {
  if (Number.isInteger(number(value, name)) && (value as number) >= 0) return Math.min(value as number, 2 ** 31);
  throw new InrectError(`${name}: must be a whole number, 0 or more`, name);
}

function pair(value: unknown, name: string, joint: string): string {
  const wanted = "two numbers, such as [9, 12]";
  const [first, second] = Array.isArray(value) && (value.length === 2 || joint === ",") ? value : refuse(name, wanted);
  return number(first, name, wanted) + joint + number(second, name, wanted);
}

/** As text, which unlike JSON can be infinite. */
function written(convert: (value: unknown, name: string) => string | number): Setter {
  return (call, value, name) => call.written.push([snakeCase(name), String(convert(value, name))]);
}

function field(convert: (value: unknown, name: string) => unknown): Setter {
  return (call, value, name) => {
    call.request[snakeCase(name)] = convert(value, name);
  };
}

function level(value: unknown, name: string): number {
  if (Number.isFinite(number(value, name))) return value as number;
  throw new InrectError(`${name}: must be finite`, name);
}

const text = (value: unknown, name: string) =>
  typeof value === "string" ? value : String(number(value, name, "a number or a string"));
const size = written((value, name) => pair(value, name, "x"));
const flag = field((value, name) => (typeof value === "boolean" ? value : refuse(name, "true or false")));
const readElsewhere: Setter = () => {};

const SETTERS: Record<string, Setter> = {
  angle: written(text),
  aspect: written(text),
  minSize: size,
  maxSize: size,
  size,
  contains: written((value, name) => pair(value, name, ",")),
  near: written((value, name) => (value === "centroid" ? value : pair(value, name, ","))),
  margin: written(number),
  clearance: written(number),
  tolerance: written(number),
  effort: written(number),
  roomiest: flag,
  geographic: flag,
  pattern: written(text),
  gap: written((value, name) => (typeof value === "number" ? value : pair(value, name, "x"))),
  maxPieces: field(whole),
  background: field(text),
  fuzz: field(level),
  minAlpha: field(level),
  invert: flag,
  fillHoles: flag,
  keepHoles: flag,
  convex: flag,
  guard: field(whole),
  resample: field(text),
  valid: field((value, name) =>
    Array.isArray(value) ? value.map((one) => level(one, name)) : refuse(name, "a list of numbers"),
  ),
  mask: (call) => {
    call.request.has_mask = true;
  },
  obstacles: (call, value) => {
    call.obstacles = encodeThings(value);
  },
  alignTo: (call, value) => {
    call.guides = encodeThings(value);
  },
  avoid: (call, value, name) => {
    const wanted = "a list of [things, distance]";
    for (const layer of Array.isArray(value) ? value : refuse(name, wanted)) {
      call.written.push([name, String(number(layer?.[1], name, wanted))]);
      call.avoided.push(encodeThings(layer[0]));
    }
  },
  onWarning: readElsewhere,
};

const HINTS = new Map([
  ["count", "findDisjoint"],
  ["eachPart", "findEachPart"],
  ["square", "aspect: 1"],
]);

/** `request` has the fields that the function itself sets. */
export function callOf(options: object, request: Record<string, unknown>): Call {
  if (typeof options !== "object" || options === null || Array.isArray(options)) refuse("options", "an object");
  const call: Call = { request: { allows_idle_tolerance: true, ...request }, written: [], avoided: [] };
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(SETTERS, name)) {
      const hint = HINTS.get(name) ?? (name.includes("_") ? "camelCase" : undefined);
      throw new TypeError(`there is no option ${JSON.stringify(name)}${hint ? `: use ${hint}` : ""}`);
    }
    if (value !== undefined && value !== null) SETTERS[name](call, value, name);
  }
  return call;
}
