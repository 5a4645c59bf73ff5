// Draws the editor's state, with the answer, on the page.

import { byId } from "./dom.js";
import { placeOfPixels } from "./downloads.js";
import type { Editor } from "./editor.js";
import { handleMarks } from "./handles.js";
import { marksOf, pictureOf } from "./marks.js";
import { showMeasures } from "./measures.js";
import { type Answer, type Subject, withFeatureAlone } from "./model.js";
import { showAnswer, showFeatures, showHelp } from "./panel.js";
import { lengthMarks, lengthsOf } from "./rulers.js";

let pictured: Subject | undefined;
let frame = 0;

function showPixels({ subject, camera }: Editor): void {
  const backdrop = byId<SVGElement>("backdrop");
  if (pictured !== subject) {
    URL.revokeObjectURL(backdrop.getAttribute("href") ?? "");
    if (subject.kind === "image") backdrop.setAttribute("href", URL.createObjectURL(subject.file));
    else if ("rows" in subject) backdrop.setAttribute("href", pictureOf(subject));
    backdrop.classList.toggle("cells", "rows" in subject || (subject.kind === "image" && subject.isMask === true));
    pictured = subject;
  }
  const hasPixels = subject.kind === "image" || "rows" in subject;
  for (const [name, value] of Object.entries(hasPixels ? placeOfPixels(subject, camera) : { width: 0 }))
    backdrop.setAttribute(name, String(value));
}

function showMarks(editor: Editor, answer: Answer | undefined): void {
  const { subject, question, camera, shape, sketch, cursor } = editor;
  const drawn = shape ? lengthsOf(shape, [cursor ? [...sketch, cursor] : sketch], camera, true) : [];
  const feature = shape?.layer?.features[shape.layer.features.length > 1 ? (editor.feature ?? -1) : -1];
  if (shape && feature) drawn.push(...lengthsOf(withFeatureAlone(shape, feature), feature.polygons.flat(), camera));
  const marks = document.createDocumentFragment();
  for (const mark of [...marksOf(subject, question, answer, camera), ...lengthMarks(drawn), ...handleMarks(editor)])
    marks.append(mark);
  byId("marks").replaceChildren(marks);
}

export function draw(editor: Editor, answer: Answer | undefined): void {
  const { subject, tool, chosen, history, sketch } = editor;
  const disabled = { remove: !chosen, undo: !history.canUndo && sketch.length === 0, redo: !history.canRedo };
  for (const [id, isDisabled] of Object.entries(disabled)) byId<HTMLButtonElement>(id).disabled = isDisabled;
  for (const radio of byId("tools").querySelectorAll<HTMLInputElement>("[name=tool]"))
    radio.checked = radio.value === tool;
  const isRoof = subject.kind === "shape" && editor.question.slope.trim() !== "";
  byId("title").textContent = subject.name + (isRoof ? ", with lengths as seen from above" : "");
  byId("stage").classList.toggle("drawing", tool !== "move" || "rows" in subject);
  showAnswer(answer, editor.feature);
  showFeatures(editor);
  showMeasures(editor);
  showHelp(editor);
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(() => {
    showPixels(editor);
    showMarks(editor, answer);
  });
}
