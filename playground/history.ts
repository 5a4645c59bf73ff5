// Remembers earlier subjects, so that every change can be undone.

import type { Question, Ring, Subject } from "./model.js";

const MOST_STEPS = 200;

export interface Step {
  subject: Subject;
  /** The question, if the step replaced that too, as an example or a link does. */
  question?: Question;
  /** What was half drawn then, with its tool. */
  sketch?: [tool: string, corners: Ring];
}

export class History {
  private past: Step[] = [];
  private future: Step[] = [];
  /** The name of the run of changes that the last step belongs to. */
  private run?: string;

  get canUndo(): boolean {
    return this.past.length > 0;
  }

  get canRedo(): boolean {
    return this.future.length > 0;
  }

  /** Records what is about to be replaced. The changes of one run, such as a drag, make one step. */
  record(step: Step, run?: string): void {
    if (!this.continues(run)) [this.past, this.future] = [[...this.past.slice(-MOST_STEPS), step], []];
    this.run = run;
  }

  continues(run?: string): boolean {
    return run !== undefined && run === this.run;
  }

  endRun(): void {
    this.run = undefined;
  }

  /** Takes back the step of this run, if it has made one, and leaves nothing to redo. */
  cancel(run: string): Step | undefined {
    if (run !== this.run) return undefined;
    this.endRun();
    return this.past.pop();
  }

  /** Returns the step to go to, and keeps the present for the way back. */
  travel(isForward: boolean, present: Required<Step>): Step | undefined {
    const [from, to] = isForward ? [this.future, this.past] : [this.past, this.future];
    const step = from.pop();
    if (step)
      to.push({ ...present, question: step.question && present.question, sketch: step.sketch && present.sketch });
    this.endRun();
    return step;
  }
}
