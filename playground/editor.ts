// Holds the state of editing: the subject with its history, the question, the tool, and what is chosen or half drawn.

import { Camera } from "./camera.js";
import { type Place, ringsOf, withDrawn, withRing, withToggled } from "./edits.js";
import { encloses, middleOf, Ruler } from "./geometry.js";
import { History, type Step } from "./history.js";
import {
  type Metric,
  metricOf,
  type Point,
  type Question,
  type Ring,
  type Shape,
  type Subject,
  withFeatureAlone,
} from "./model.js";
import { tidy } from "./numbers.js";

/**
 * What has changed: only the view, a part of the work, or the whole subject with its question. "leave" comes before a
 * "load" that starts another piece of work.
 */
export type Change = "view" | "edit" | "leave" | "load";

const VISIBLE_DISTORTION = 0.005;

export class Editor {
  readonly camera = new Camera();
  readonly history = new History();
  tool = "move";
  snaps = true;
  chosen?: Place;
  /** The index of the feature of a layer whose answer is shown. */
  feature?: number;
  sketch: Ring = [];
  /** The angle that comes back when the slope is cleared. */
  private angleOffRoof = "";
  /** Where the next point or cell is, for the keyboard and for the line that follows the pointer. */
  cursor?: Point;

  constructor(
    public subject: Subject,
    public question: Question,
    readonly changed: (change: Change) => void,
  ) {}

  get shape(): Shape | undefined {
    return this.subject.kind === "shape" ? this.subject : undefined;
  }

  get ruler(): Ruler {
    return new Ruler(metricOf(this.subject).scale);
  }

  get chosenRing(): Ring | undefined {
    return this.shape && this.chosen && ringsOf(this.shape)[this.chosen.ring];
  }

  /** Replaces the subject and the question, as one step to undo. */
  load(subject: Subject, question: Question, run?: string): void {
    if (!this.history.continues(run)) this.changed("leave");
    this.history.record(this.step, run);
    this.show(subject, question);
  }

  get step(): Required<Step> {
    return { subject: this.subject, question: this.question, sketch: [this.tool, this.sketch] };
  }

  /** Shows a subject and a question, and leaves the history as it is. */
  show(subject: Subject, question: Question, [tool, sketch]: Step["sketch"] = ["move", []]): void {
    [this.subject, this.question, this.feature] = [subject, question, undefined];
    [this.tool, this.chosen, this.sketch, this.cursor] = [tool, undefined, sketch, undefined];
    this.angleOffRoof = question.angle;
    this.camera.fit(subject);
    this.changed("load");
  }

  /** Fills in what the engine has found out about the subject. That is no change to undo. */
  amend(subject: Subject): void {
    const [before, after] = [this.subject, subject].map((one) => metricOf(one).scale[0] / metricOf(one).scale[1]);
    // A view is kept unless it would be distorted, or was fitted to a layer that had not been read.
    if (Math.abs(after / before - 1) > VISIBLE_DISTORTION || this.shape?.layer) this.camera.fit(subject);
    this.subject = subject;
    this.changed("edit");
  }

  ask(changes: Partial<Question>): void {
    const own = new Set([...this.question.own.split(" "), ...Object.keys(changes)]);
    // A roof has its own direction, which an angle that the user has not set must not contradict.
    const ofRoof = "slope" in changes && !own.has("angle") ? { angle: changes.slope ? "" : this.angleOffRoof } : {};
    if (!this.question.slope) this.angleOffRoof = this.question.angle;
    this.question = { ...this.question, ...ofRoof, ...changes, own: [...own].join(" ").trim() };
    this.changed("edit");
  }

  use(tool: string): void {
    // A sketch may become a ring of another role. If it is dropped, Undo brings it back.
    if (tool === "move" && this.sketch.length > 1) this.history.record({ ...this.step, question: undefined });
    [this.tool, this.sketch, this.cursor] = [tool, tool === "move" ? [] : this.sketch, undefined];
    this.choose(undefined);
  }

  choose(place: Place | undefined): void {
    this.chosen = place;
    this.history.endRun();
    this.changed("view");
  }

  /** Changes the subject. The edits of one run make one step to undo. */
  edit(subject: Subject, run?: string): void {
    if (subject === this.subject) return;
    this.history.record({ subject: this.subject }, run);
    this.subject = subject;
    this.changed("edit");
  }

  editChosen(change: (ring: Ring) => Ring, run?: string, start = this.shape): void {
    if (start && this.chosen) this.edit(withRing(start, this.chosen.ring, change), run);
  }

  /** Takes back the edits of a run that is still going on. */
  cancel(run: string, chosen?: Place): void {
    const step = this.history.cancel(run);
    [this.subject, this.chosen] = [step?.subject ?? this.subject, chosen];
    this.changed(step ? "edit" : "view");
  }

  undo(): void {
    if (this.sketch.pop()) this.changed("view");
    else this.travel(false);
  }

  travel(isForward: boolean): void {
    const step = this.history.travel(isForward, this.step);
    if (step?.question) {
      if (step.subject !== this.subject) this.changed("leave");
      this.show(step.subject, step.question, step.sketch);
    } else if (step) {
      [this.subject, this.chosen] = [step.subject, undefined];
      if (step.sketch) [this.tool, this.sketch] = step.sketch;
      this.changed("edit");
    }
  }

  /** Moves what is chosen by an offset from where it is in `start`. With `maySnap`, a corner snaps to right angles. */
  move(start: Shape, [across, up]: Point, run: string, maySnap: boolean): void {
    const corner = this.chosen?.corner;
    const shifted = ([x, y]: Point): Point => [across ? tidy(x + across) : x, up ? tidy(y + up) : y];
    const moved = (ring: Ring) => {
      if (corner === undefined) return ring.map(shifted);
      const at = (step: number) => ring[(corner + step + 2 * ring.length) % ring.length];
      const neighbours = [-1, 1].map((side): [Point, Point] => [at(side), at(2 * side)]);
      const point = shifted(ring[corner]);
      return ring.with(corner, maySnap && ring.length > 2 ? this.snapped(point, neighbours) : point);
    };
    this.editChosen(moved, run, start);
  }

  private snapped(point: Point, neighbours: [Point, Point?][]): Point {
    return this.snaps ? this.ruler.snapped(point, neighbours, this.camera.pixelsPerLength(this.subject)) : point;
  }

  /** Returns where a click at a point would put the next corner of the sketch. */
  aimed(point: Point): Point {
    const { sketch } = this;
    const neighbours: [Point, Point?][] = sketch.length > 0 ? [[sketch[sketch.length - 1], sketch.at(-2)]] : [];
    if (sketch.length > 2) neighbours.push([sketch[0], sketch[1]]);
    return this.snapped(this.camera.rounded(point), neighbours);
  }

  addCornerAfter({ ring, corner = 0 }: Place, run?: string): void {
    if (!this.shape || ringsOf(this.shape)[ring].length === 2) return;
    this.chosen = { ring, corner: corner + 1 };
    this.editChosen((points) => points.toSpliced(corner + 1, 0, middleOf(points, corner)), run);
  }

  /** Removes the chosen corner, or the whole ring if too few would remain. */
  remove(): void {
    const { shape, chosen } = this;
    if (!shape || !chosen) return;
    this.chosen = undefined;
    const { corner } = chosen;
    const without = (ring: Ring) => (corner === undefined || ring.length <= 3 ? [] : ring.toSpliced(corner, 1));
    this.edit(withRing(shape, chosen.ring, without));
  }

  /** Steps through all corners. A hole or an obstacle is chosen as a whole before its corners. */
  chooseNext(step: number): void {
    const places = (this.shape ? ringsOf(this.shape) : []).flatMap((points, ring): Place[] => [
      ...(ring > 0 || this.shape?.layer ? [{ ring }] : []),
      ...points.map((_, corner) => ({ ring, corner })),
    ]);
    const now = places.findIndex(({ ring, corner }) => ring === this.chosen?.ring && corner === this.chosen.corner);
    this.choose(places.at((Math.max(now, step < 0 ? 0 : -1) + step) % places.length));
  }

  /** Handles a click that grabs nothing: it repaints a cell, adds a corner to the sketch, or chooses a feature. */
  mark(point: Point): void {
    if ("rows" in this.subject) {
      this.edit(withToggled(this.subject, point));
    } else if (this.tool !== "move") {
      this.addToSketch(this.aimed(point));
    } else {
      const holds = (rings: Ring[]) => rings.filter((ring) => encloses(ring, point)).length % 2 === 1;
      const index = this.shape?.layer?.features.findLastIndex(({ polygons }) => polygons.some(holds)) ?? -1;
      this.feature = index < 0 ? undefined : index;
      this.changed("view");
    }
  }

  addToSketch(point: Point): void {
    if (String(point) !== String(this.sketch.at(-1))) this.sketch.push(point);
    this.changed("view");
  }

  finishSketch(): void {
    const { shape, sketch, tool } = this;
    if (!shape || sketch.length < 3) return;
    this.sketch = [];
    this.use("move");
    if (tool === "outline") this.changed("leave");
    this.edit(withDrawn(shape, tool, sketch));
  }

  get middle(): Point {
    return this.camera.rounded(this.camera.toWorld([this.camera.size[0] / 2, this.camera.size[1] / 2]));
  }

  /**
   * Adds a rectangle of a width and a height, or a circle of a diameter, in the middle of the view. `metric` is the one
   * that holds there. An outline starts a new drawing.
   */
  addBySize(size: number[], role: string, metric?: Metric): void {
    const { shape, middle } = this;
    if (!shape) return;
    const ruler = new Ruler(metric?.scale ?? [1, 1]);
    // A new outline starts at the origin, unless its coordinates are a place on a map.
    const isAtOrigin = role === "outline" && !metric;
    const corner = ruler.moved(middle, size.length === 2 ? [size[0], size[1]] : [0, 0], -0.5);
    const start: Point = isAtOrigin ? [0, 0] : corner;
    const ring = size.length === 2 ? ruler.rectangle(start, size) : ruler.circle(start, size[0], role !== "outline");
    const drawn = withDrawn(shape, role, ring);
    if (role === "outline") {
      this.load({ ...drawn, metric: metric ?? drawn.metric }, this.question);
    } else {
      this.use("move");
      this.chosen = { ring: ringsOf(drawn).indexOf(ring) };
      this.edit(drawn);
    }
  }

  /** Shows one feature of a layer from near by, or else all of them. */
  showFeature(index: number | undefined): void {
    this.feature = index;
    this.fitView();
    this.changed("view");
  }

  /** Fits the view to the chosen feature, or else to the whole subject. */
  fitView(): void {
    const feature = this.shape?.layer?.features[this.feature ?? -1];
    this.camera.fit(this.shape && feature?.polygons.length ? withFeatureAlone(this.shape, feature) : this.subject);
  }

  /** Takes a feature out of its layer, to edit its corners. */
  editFeature(): void {
    const feature = this.shape?.layer?.features[this.feature ?? 0];
    if (this.shape && feature) this.load(withFeatureAlone(this.shape, feature), this.question);
  }
}
