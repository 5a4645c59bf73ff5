// All reading, searching and writing happens here, so that the page never waits.

import { answer, offers } from "./answers.js";
import { callOf, save, start } from "./engine.js";
import type { Answer, Failure, Question, Subject } from "./model.js";
import { read, refreshed } from "./read.js";

/** The first search of a kind is mostly compile time. If it took less than this, it is run again for a true time. */
const COMPILING_MS = 100;
const warm = new Set<string>();

const JOBS = {
  async answer(subject: Subject, question: Question): Promise<Answer> {
    const [began, kind] = [performance.now(), subject.kind + question.goal];
    const [first, wasCold] = [await answer(subject, question), !warm.has(kind)];
    warm.add(kind);
    return wasCold && performance.now() - began < COMPILING_MS ? answer(subject, question) : first;
  },
  save: (subject: Subject, question: Question, output: string) => save({ ...callOf(subject, question), output }),
  offers,
  read,
  refreshed,
  start,
};

export type Jobs = typeof JOBS;

self.onmessage = async ({ data: [name, args] }: MessageEvent<[keyof Jobs, unknown[]]>) => {
  try {
    postMessage({ value: await Reflect.apply(JOBS[name], JOBS, args) });
  } catch (error) {
    const { message, option } = error as Failure;
    postMessage({ error: { message, option } });
  }
};
