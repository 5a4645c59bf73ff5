// Keeps the current work in the address, so that a reload or a bookmark loses nothing.
//
// An image or a large file fits in no link. It goes into the state of the history entry instead, which the browser
// keeps for as long as the tab is open.

import { fromLink, type Linked, linkTo } from "./link.js";
import type { Question, Subject } from "./model.js";

/** Browsers ignore a page that changes its address much more often than this. */
const PAUSE_MS = 350;

let pending: [Subject, Question] | undefined;
let isPausing = false;
let isAtRisk = false;

function withoutFeatures(subject: Subject): Subject {
  return subject.kind === "shape" && subject.layer
    ? { ...subject, layer: { ...subject.layer, features: [] } }
    : subject;
}

/** Writes the work that is waiting to the address. It returns whether the link holds its subject. */
export function flush(): boolean {
  if (pending) {
    const [[subject], { link, isWhole }] = [pending, linkTo(...pending)];
    [pending, isAtRisk] = [undefined, false];
    try {
      history.replaceState(isWhole ? null : withoutFeatures(subject), "", link);
    } catch {
      isAtRisk = true;
      history.replaceState(null, "", link);
    }
  }
  return !history.state && !isAtRisk;
}

function flushAndPause(): void {
  isPausing = pending !== undefined;
  if (isPausing) setTimeout(flushAndPause, PAUSE_MS);
  flush();
}

export function remember(subject: Subject, question: Question): void {
  pending = [subject, question];
  if (!isPausing) flushAndPause();
}

/** Returns the work that the address holds, or nothing if it has no fragment. It throws if the link is damaged. */
export function recalled(): Linked | undefined {
  // What is waiting belongs to the entry that the user has just left.
  pending = undefined;
  if (!location.hash) return undefined;
  const { subject, question } = fromLink(location.hash);
  return { subject: subject ?? history.state ?? undefined, question };
}

export function guardAgainstLeaving(): void {
  // A key such as F5 comes before the reload has taken the address.
  addEventListener("keydown", (event) => (event.key === "F5" || event.ctrlKey || event.metaKey) && flush(), true);
  addEventListener("pointerup", () => flush());
  addEventListener("blur", () => flush());
  addEventListener("beforeunload", (event) => {
    flush();
    if (isAtRisk) event.preventDefault();
  });
}
