// Writes the command line that gives the page's answer.

import { goalOf, optionsOf } from "./controls.js";
import { kindOf, type Question, type Ring, type Subject } from "./model.js";
import { wktOf } from "./wkt.js";

const SHOWN_LETTERS = 24;

function quoted(word: string): string {
  return /^[\w.,:/-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function flagOf([name, value]: [string, string | boolean]): string {
  if (value === false) return " --planar";
  return ` --${name.replace("_", "-")}${value === true ? "" : ` ${quoted(value)}`}`;
}

/** Returns the name of an image's crop, which has the image's format. */
export function nameOfCrop(name: string, format?: string): string {
  return `${name.replace(/\.[^.]*$/, "")}-cropped.${format === "png" ? "png" : "jpg"}`;
}

/** Returns the command for bash or zsh. `shortened` may cut the data short, for display. */
export function commandOf(question: Question, subject: Subject, shortened = (data: string) => data): string {
  const flags = Object.entries(optionsOf(question, subject)).map(flagOf).join("");
  // zsh's echo would read backslashes as escapes.
  const printed = (data: string) => `${data.includes("\\") ? "printf %s" : "echo"} ${quoted(shortened(data))}`;
  const path = (name: string) => quoted(name.replace(/^-/, "./-"));
  const search = `inrect ${goalOf(question, subject) === "pack" ? "pack" : "find"}`;
  switch (subject.kind) {
    case "shape": {
      const polygons = subject.obstacles.map((ring) => [ring]);
      const rest = flags + (polygons.length > 0 ? ` --obstacles <(${printed(wktOf(polygons))})` : "");
      const upload = subject.layer?.upload;
      if (!upload) return `${printed(wktOf(subject.polygons))} | ${search} -${rest}`;
      const layer = upload.layer ? flagOf(["layer", upload.layer]) : "";
      if (upload.file instanceof File || !upload.packed) return `${search} ${path(upload.name)}${layer}${rest}`;
      return `${printed(upload.packed)} | base64 --decode | ${search} - --format ${upload.format}${layer}${rest}`;
    }
    case "mask":
      return `${printed(subject.rows.join("\n"))} | ${search} - --format grid${flags}`;
    case "board":
      return `${printed(subject.rows.join("\n"))} | inrect flip -${flags}`;
    case "floor":
      return `${printed(subject.text.trim())} | inrect corners -`;
    case "image":
      if (kindOf(subject) === "mask") return `${search} ${path(subject.name)}${flags}`;
      return `inrect crop ${path(subject.name)}${flags} -o ${path(nameOfCrop(subject.name, subject.format))}`;
  }
}

/** Returns the command with just the start of its data, or nothing if a field cannot be read. */
export function previewOf(question: Question, subject: Subject): string {
  const start = (rings: Ring[]) => rings.slice(0, 1).map((ring) => ring.slice(0, SHOWN_LETTERS));
  const small =
    subject.kind === "shape"
      ? { ...subject, polygons: subject.polygons.slice(0, 1).map(start), obstacles: start(subject.obstacles) }
      : subject;
  const cut = (data: string) => (data.length > SHOWN_LETTERS ? `${data.slice(0, SHOWN_LETTERS)}…` : data);
  try {
    return commandOf(question, small, (data) => cut(data).replace(/\s+/g, " "));
  } catch {
    return "";
  }
}
