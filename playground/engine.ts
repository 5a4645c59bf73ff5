// Calls the command's code, which crates/inrect-page builds for WebAssembly. This runs in the worker.

import { bindings } from "inrect:wasm";
import { goalOf, LABELS, type Options, optionsOf } from "./controls.js";
import { type Failure, type Kind, kindOf, type Question, type Subject, type Upload } from "./model.js";
import { wktOf } from "./wkt.js";

/** crates/inrect-page/src/call.rs says what the fields mean. */
export interface Call extends Upload {
  kind?: Kind;
  shown?: Kind;
  task?: "find" | "pack" | "crop";
  options?: Options;
  obstacles?: string;
  feature?: string;
  wantsGains?: boolean;
  output?: string;
}

export interface Reply<Value> {
  value: Value;
  notes: string[];
  milliseconds: number;
}

/** The page could not redraw more pieces than this while a corner is dragged. */
const MOST_PIECES = 100_000;

let compiled: WebAssembly.Module;
let instance: ReturnType<typeof bindings> | undefined;

export function start(module: WebAssembly.Module): void {
  compiled = module;
}

async function run<T>({ file, packed: _, ...call }: Call, work: (json: string, bytes: Uint8Array) => T): Promise<T> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (!instance) {
    instance = bindings();
    instance.initSync({ module: compiled });
  }
  try {
    return work(JSON.stringify({ ...call, labels: LABELS }), bytes);
  } catch {
    // An instance that has trapped must not be called again.
    instance = undefined;
    throw new Error("the page has run out of memory: run the command inrect on the file");
  }
}

/** Returns a reply, or throws its error. */
function opened<Value>(json: string): Reply<Value> {
  const { error, ...reply }: Reply<Value> & { error?: Failure } = JSON.parse(json);
  if (error) throw error;
  return reply;
}

export async function ask<Value>(name: "read" | "solve", call: Call): Promise<Reply<Value>> {
  return opened(await run(call, (json, bytes) => instance?.[name](json, bytes) as string));
}

/** Returns the file that the command would write under the name of the call's output, and notes on it. */
export async function save(call: Call): Promise<{ file: Blob; notes: string[] }> {
  const { reply, bytes } = await run(call, (json, bytes) => {
    const saved = (instance as NonNullable<typeof instance>).save(json, bytes);
    const copy = { reply: saved.reply, bytes: saved.bytes };
    saved.free();
    return copy;
  });
  return { notes: opened(reply).notes, file: new Blob([bytes]) };
}

/** Returns a subject as the file that the engine reads. */
export function uploadOf(subject: Subject): Upload {
  const ofText = (text: string, format: string) => ({ name: "", file: new Blob([text]), format });
  switch (subject.kind) {
    case "shape":
      return subject.layer?.upload ?? ofText(wktOf(subject.polygons), "wkt");
    case "image":
      return { name: subject.name, file: subject.file, format: subject.format };
    case "floor":
      return ofText(subject.text, "points");
    default:
      return ofText(subject.rows.join("\n"), "grid");
  }
}

export function callOf(subject: Subject, question: Question): Call {
  const [kind, options] = [kindOf(subject), optionsOf(question, subject)];
  const task = kind === "image" ? "crop" : goalOf(question, subject) === "pack" ? "pack" : "find";
  const call: Call = { ...uploadOf(subject), kind, task, options };
  if (task === "pack") options.max_pieces = String(MOST_PIECES);
  if (subject.kind !== "shape") return call;
  if (subject.obstacles.length > 0) {
    options.obstacles = true;
    call.obstacles = wktOf(subject.obstacles.map((ring) => [ring]));
  }
  return { ...call, feature: subject.attributes };
}
