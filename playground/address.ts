// Keeps the current work in the address, so that a reload or a bookmark loses nothing.
//
// An image or a large file fits in no link. It goes into the state of the history entry instead, which the browser
// keeps for as long as the tab is open. If it is too large for that too, the browser asks before the page is left.

import { fromLink, type Linked, linkTo } from "./link.js";
import type { Question, Subject } from "./model.js";

/** Browsers ignore a page that changes its address much more often than this. */
const PAUSE_MS = 350;
const LONG_PAUSE_MS = 1500;

/** Browsers copy the state at every change, and Firefox takes little more than this. */
const MOST_BYTES_IN_THE_STATE = 12e6;

/** The state of a history entry. A browser does not keep a Blob there, so a file goes as its bytes. */
interface Stored {
  subject: Subject;
  bytes?: ArrayBuffer;
  type?: string;
}

const bytesOfFiles = new WeakMap<Blob, ArrayBuffer>();
let latest: [Subject, Question] | undefined;
let isWritten = true;
let isNewEntry = false;
let lateTimer: number | undefined;
let isPausing = false;
let isAtRisk = false;

function fileOf(subject: Subject): Blob | undefined {
  return subject.kind === "image" ? subject.file : subject.kind === "shape" ? subject.layer?.upload.file : undefined;
}

/** Returns a subject with another file. The features of a layer are read anew from that. */
function withFile(subject: Subject, file?: Blob): Subject {
  if (subject.kind === "image") return { ...subject, file: file as Blob };
  if (subject.kind !== "shape" || !subject.layer) return subject;
  return { ...subject, layer: { upload: { ...subject.layer.upload, file: file as Blob }, features: [] } };
}

/** Returns the state for a subject, or null if its file is too large or has yet to be read. */
function stored(subject: Subject): Stored | null {
  const file = fileOf(subject);
  const bytes = file && bytesOfFiles.get(file);
  if (!file || bytes) return { subject: withFile(subject), bytes, type: file?.type };
  const keep = (bytes: ArrayBuffer) => {
    bytesOfFiles.set(file, bytes);
    if (latest) remember(...latest);
  };
  if (file.size <= MOST_BYTES_IN_THE_STATE) file.arrayBuffer().then(keep, () => {});
  return null;
}

/** Writes the work that is waiting to the address. It returns whether the link holds its subject. */
export function flush(): boolean {
  if (latest && !isWritten) {
    const { link, isWhole } = linkTo(...latest);
    const state = isWhole ? null : stored(latest[0]);
    [isWritten, isAtRisk] = [true, !isWhole && !state];
    try {
      history[isNewEntry ? "pushState" : "replaceState"](state, "", link);
      isNewEntry = false;
    } catch {
      isAtRisk = true;
    }
  }
  return !history.state && !isAtRisk;
}

function flushAndPause(): void {
  isPausing = !isWritten;
  if (isPausing) setTimeout(flushAndPause, PAUSE_MS);
  flush();
}

export function remember(subject: Subject, question: Question): void {
  [latest, isWritten] = [[subject, question], false];
  clearTimeout(lateTimer);
  // Copying a large state would hold up every key, so that waits until the user pauses.
  if (history.state && !isNewEntry) lateTimer = window.setTimeout(flush, LONG_PAUSE_MS);
  else if (!isPausing) flushAndPause();
}

/** Leaves the work so far in its own entry of the history, so that Back returns to it even after a reload. */
export function leaveEntry(): void {
  flush();
  isNewEntry = true;
}

/** Returns the work that the address holds, or nothing if it has no fragment. It throws if the link is damaged. */
export function recalled(): Linked | undefined {
  // What is waiting belongs to the entry that the user has just left.
  [latest, isWritten, isNewEntry] = [undefined, true, false];
  if (!location.hash) return undefined;
  const { subject, question } = fromLink(location.hash);
  const state: Stored | null = history.state;
  if (subject || !state) return { subject, question };
  return { subject: withFile(state.subject, state.bytes && new Blob([state.bytes], { type: state.type })), question };
}

/** `hasMore` tells whether there is work that the address cannot hold. */
export function guardAgainstLeaving(hasMore: () => boolean): void {
  // A key such as F5 comes before the reload has taken the address.
  addEventListener("keydown", (event) => (event.key === "F5" || event.ctrlKey || event.metaKey) && flush(), true);
  addEventListener("pointerup", () => history.state || flush());
  addEventListener("blur", () => flush());
  addEventListener("beforeunload", (event) => {
    flush();
    if (isAtRisk || hasMore()) event.preventDefault();
  });
}
