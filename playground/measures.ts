// Lets the user type a corner's position or an edge's length, and add a rectangle or a circle by its size.

import { byId, sentence, showError } from "./dom.js";
import type { Editor } from "./editor.js";
import { middleOf } from "./geometry.js";
import { metricAt } from "./metrics.js";
import { metricOf, type Point, type Shape, spanOf } from "./model.js";
import { doubtAbout, numberIn, numbersIn, tidy } from "./numbers.js";

const FIELDS = ["corner-x", "corner-y", "edge-length"];

/** The shape as it was before the user began to type. Each key applies to it, and not to what the last key made. */
let start: Shape | undefined;

function field(id: string): HTMLInputElement {
  return byId<HTMLInputElement>(id);
}

/** Returns the point whose position is shown. That of a whole ring is its first corner, or a circle's centre. */
function anchorOf({ chosen, chosenRing, sketch, cursor, tool }: Editor): Point | undefined {
  if (tool !== "move") return cursor ?? sketch.at(-1);
  if (chosen?.corner !== undefined) return chosenRing?.[chosen.corner];
  return chosenRing?.length === 2 ? middleOf(chosenRing, 0) : chosenRing?.[0];
}

/** Returns the ends of the edge whose length is shown. */
function edgeOf({ chosen, chosenRing: ring, sketch, cursor, tool }: Editor): [Point, Point] | undefined {
  if (tool !== "move")
    return sketch.length > 0 ? [sketch[sketch.length - 1], cursor ?? sketch[sketch.length - 1]] : undefined;
  const corner = chosen?.corner ?? (ring?.length === 2 ? 0 : undefined);
  return ring && corner !== undefined ? [ring[corner], ring[(corner + 1) % ring.length]] : undefined;
}

export function showMeasures(editor: Editor): void {
  const { shape, tool, chosenRing, sketch } = editor;
  const [anchor, edge, isDrawing] = [anchorOf(editor), edgeOf(editor), tool !== "move"];
  byId("corner").hidden = !shape || !(isDrawing || chosenRing);
  byId("by-size").hidden = !shape || !byId("corner").hidden;
  byId("add-corner").hidden = byId("finish").hidden = !isDrawing;
  byId<HTMLButtonElement>("finish").disabled = sketch.length < 3;
  byId("length-label").textContent = !isDrawing && chosenRing?.length === 2 ? "Diameter" : "Length";
  field("edge-length").disabled = !edge || !metricOf(editor.subject).isTrue;
  field("units").hidden = Boolean(shape?.crs || shape?.layer || editor.question.coordinates === "geographic");
  field("units").value = (shape && metricOf(shape).units) ?? "";
  const length =
    edge && !field("edge-length").disabled ? Number(editor.ruler.length(...edge).toPrecision(6)) : undefined;
  for (const [index, value] of [anchor?.[0], anchor?.[1], length].entries()) {
    const input = field(FIELDS[index]);
    // What the user is typing stays, as long as it is about the same corner.
    if (input !== document.activeElement) input.value = value === undefined ? "" : String(tidy(value));
  }
}

/** Returns the text of a field without the drawing's own unit. */
function textOf(editor: Editor, id: string): string {
  const { units } = metricOf(editor.subject);
  const bare = (part: string) => (units && part.endsWith(units) ? part.slice(0, -units.length) : part);
  return field(id)
    .value.split(/[x×*]/i)
    .map((part) => bare(part.trim()))
    .join("x");
}

function isValid(editor: Editor, id: string): boolean {
  // A position, or the edge of a new outline, may be of any size.
  const isOpen = id !== "edge-length" || editor.tool === "outline";
  const span = () => (isOpen ? Number.POSITIVE_INFINITY : spanOf(start ?? editor.subject));
  const value = doubtAbout(field(id).value, span) ? Number.NaN : numberIn(textOf(editor, id));
  return Math.abs(value) < 1e50 && (id !== "edge-length" || value > 0);
}

/** Ends the typing in a field, and says if its text is no number. Half typed text earns no error. */
function confirm(editor: Editor, id: string): boolean {
  const isFine = isValid(editor, id) || !field(id).value;
  // The start of the text may have been a number, and has been applied.
  if (!isFine && editor.tool === "move") editor.cancel(id, editor.chosen);
  editor.history.endRun();
  showError("measure-error", isFine ? "" : `Give a number${id === "edge-length" ? " above 0" : ""}, such as 12.5`);
  return isFine;
}

/** Applies the text of a field to what is chosen, or to the place of the next corner of a sketch. */
function apply(editor: Editor, id: string): void {
  const [index, value] = [FIELDS.indexOf(id), numberIn(textOf(editor, id))];
  if (!editor.history.continues(id)) start = editor.shape;
  if (!isValid(editor, id)) return;
  const [{ ruler, chosen, tool }, anchor, edge] = [editor, anchorOf(editor) ?? [0, 0], edgeOf(editor)];
  if (tool !== "move") {
    const onEdge = () => edge && ruler.moved(edge[0], ruler.direction(...edge), value);
    editor.cursor = index < 2 ? (anchor.with(index, value) as Point) : onEdge();
    editor.changed("view");
  } else if (index === 2) {
    editor.editChosen((ring) => ruler.withLength(ring, chosen?.corner ?? 0, value), id, start);
  } else {
    const moves = (corner: number) => (chosen?.corner ?? corner) === corner;
    const moved = (point: Point) => point.with(index, tidy(value + (point[index] - anchor[index]))) as Point;
    editor.editChosen((ring) => ring.map((point, corner) => (moves(corner) ? moved(point) : point)), id);
  }
}

async function addBySize(editor: Editor): Promise<void> {
  const [size, isCircle] = [numbersIn(textOf(editor, "figure-size")), field("figure").value === "circle"];
  const isValid = size.length === (isCircle ? 1 : 2) && size.every((side) => side > 0 && side < 1e50);
  const wanted = isCircle ? "a diameter, such as 4.5" : "a width and a height, such as 18x15";
  const span = () => (field("role").value === "outline" ? Number.POSITIVE_INFINITY : spanOf(editor.subject));
  const fault = isValid ? doubtAbout(field("figure-size").value, span) : `give ${wanted}`;
  showError("measure-error", sentence(fault ?? ""));
  if (fault) return;
  try {
    editor.addBySize(size, field("role").value, await metricAt(editor, editor.middle));
  } catch (failure) {
    showError("measure-error", sentence((failure as Error).message));
  }
}

export function followMeasures(editor: Editor): void {
  for (const id of FIELDS) {
    field(id).oninput = () => apply(editor, id);
    field(id).onchange = () => confirm(editor, id);
  }
  // A click on the drawing may choose another corner, whose numbers a field with the focus would not show.
  const leaveField = () => FIELDS.some((id) => field(id) === document.activeElement) && byId("stage").focus();
  byId("stage").addEventListener("pointerdown", leaveField, true);
  byId("corner").onsubmit = (event) => {
    event.preventDefault();
    const typed = FIELDS.find((id) => id === document.activeElement?.id);
    if ((typed && !confirm(editor, typed)) || editor.tool === "move") return;
    // The pointer may have changed the aim since the last key.
    if (typed) apply(editor, typed);
    const point = anchorOf(editor);
    if (typed === "edge-length") byId("stage").focus();
    if (point) editor.addToSketch(point);
  };
  byId("finish").onclick = () => editor.finishSketch();
  byId("by-size").onsubmit = (event) => {
    event.preventDefault();
    addBySize(editor);
  };
  byId("figure").onchange = () => {
    field("figure-size").placeholder = field("figure").value === "circle" ? "diameter" : "18x15";
  };
  byId("units").onchange = () => {
    if (editor.shape) editor.edit({ ...editor.shape, units: field("units").value || undefined, metric: undefined });
  };
  byId("snap").onchange = () => {
    editor.snaps = field("snap").checked;
  };
}

export function focusLength(): void {
  field("edge-length").focus();
  field("edge-length").select();
}
