// Writes and reads links. A link holds its version, a dot, and deflated JSON in base 64 for URLs. Links of every
// version must stay readable: tests/released holds some from each release.

import { deflateSync, inflateSync, strFromU8, strToU8 } from "fflate";
import { CONTROLS, NAMES } from "./controls.js";
import { PHOTO } from "./examples.js";
import { BLANK, type Question, ringOf, type Shape, type Subject } from "./model.js";
import { anglesIn } from "./numbers.js";

const VERSION = 2;
const MOST_BYTES = 4e6;
/** Firefox takes no longer address. */
const LONGEST_LINK = 1e6;

export interface Linked {
  /** The subject is absent for a user's own image, and for anything else that is too large for a link. */
  subject?: Subject;
  question: Partial<Question>;
}

function encoded(subject: object, question: Question): string {
  const bytes = strToU8(JSON.stringify({ subject, question }));
  if (bytes.length >= MOST_BYTES) return "";
  const data = btoa(strFromU8(deflateSync(bytes), true));
  return `#v${VERSION}.${data.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** Returns what a link holds of a subject. The features of a layer are read anew from its file. */
function heldOf(subject: Subject): object | undefined {
  if (subject.kind === "image") return subject.file === PHOTO.file ? { kind: "image", isExample: true } : undefined;
  if (subject.kind !== "shape" || !subject.layer) return subject;
  const { file: _, ...upload } = subject.layer.upload;
  return upload.packed ? { ...subject, layer: { upload } } : undefined;
}

/** Returns a link, and whether it holds the subject as well as the question. */
export function linkTo(subject: Subject, question: Question): { link: string; isWhole: boolean } {
  const held = heldOf(subject);
  const link = held ? encoded(held, question) : "";
  if (link && link.length < LONGEST_LINK) return { link, isWhole: true };
  return { link: encoded({ kind: "absent" }, question), isWhole: false };
}

function isPoints(value: unknown, depth: number): boolean {
  if (!Array.isArray(value)) return false;
  if (depth === 0) return value.length === 2 && value.every(Number.isFinite);
  return value.length > 0 && value.every((inner) => isPoints(inner, depth - 1));
}

function isSound(subject: Subject): boolean {
  switch (subject.kind) {
    case "shape": {
      const { crs, units, attributes, metric, layer } = subject;
      const texts = [crs, units, attributes, metric?.units, layer?.upload.name, layer?.upload.layer];
      return (
        subject.polygons.every((rings) => isPoints(rings, 2)) &&
        subject.obstacles.every((ring) => isPoints(ring, 1)) &&
        texts.every((text) => typeof (text ?? "") === "string") &&
        (!metric || (isPoints(metric.scale, 0) && metric.scale.every((step) => step > 0))) &&
        (!layer || /^[a-z]+$/.test(layer.upload.format ?? ""))
      );
    }
    case "mask":
    case "board":
      return (
        subject.rows.length > 0 &&
        subject.rows.every((row) => /^[01]+$/.test(row) && row.length === subject.rows[0].length)
      );
    case "floor":
      return typeof subject.text === "string" && isPoints(subject.tiles, 1);
    default:
      return false;
  }
}

function withFile({ upload }: NonNullable<Shape["layer"]>): Shape["layer"] {
  const bytes = strToU8(atob(upload.packed as string), true) as Uint8Array<ArrayBuffer>;
  return { upload: { ...upload, file: new Blob([bytes]) }, features: [] };
}

/** In version 1, a shape without a CRS was planar, there were no circles, and a comma always listed angles. */
function fromVersion1({ subject, question }: Linked): Linked {
  const listed = question.angle ?? "";
  try {
    if (anglesIn(listed) !== listed) throw new RangeError();
  } catch {
    question = { ...question, angle: listed.replaceAll(",", "; ") };
  }
  if (subject?.kind !== "shape") return { subject, question };
  const withoutCircles = (rings: Shape["obstacles"]) => rings.map((ring) => (ring.length === 2 ? ringOf(ring) : ring));
  return {
    subject: {
      ...subject,
      polygons: subject.polygons.map(withoutCircles),
      obstacles: withoutCircles(subject.obstacles),
    },
    question: subject.crs ? question : { ...question, coordinates: "planar" },
  };
}

function decoded(data: string): Linked {
  const packed = strToU8(atob(data.replaceAll("-", "+").replaceAll("_", "/")), true);
  const { subject, question: given } = JSON.parse(strFromU8(inflateSync(packed, { out: new Uint8Array(MOST_BYTES) })));
  const names = Object.keys(BLANK).filter((name) => name in given);
  const question: Partial<Question> = Object.fromEntries(names.map((name) => [name, String(given[name])]));
  const isChoice = (name: (typeof NAMES)[number]) =>
    Object.hasOwn(CONTROLS[name].choices ?? {}, question[name] ?? BLANK[name]) || !CONTROLS[name].choices;
  if (!["largest", "size", "pack"].includes(question.goal ?? "largest") || !NAMES.every(isChoice))
    throw new TypeError();
  if (subject.kind === "image" || subject.kind === "absent")
    return { subject: subject.isExample ? PHOTO : undefined, question };
  if (!isSound(subject)) throw new TypeError();
  if (subject.kind === "shape" && subject.layer) subject.layer = withFile(subject.layer);
  return { subject: { ...subject, name: String(subject.name) }, question };
}

export function fromLink(hash: string): Linked {
  const [, version, data] = hash.match(/^#v(\d+)\.(.*)/) ?? [];
  if (Number(version) > VERSION) throw new Error("this link is from a newer playground");
  try {
    return version === "1" ? fromVersion1(decoded(data)) : decoded(data);
  } catch {
    throw new Error("this link is damaged or cut short");
  }
}
