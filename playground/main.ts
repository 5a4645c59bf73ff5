// Ties the page together, and computes a new answer whenever the subject or the question changes.

import { guardAgainstLeaving, leaveEntry, recalled, remember } from "./address.js";
import { previewOf } from "./command.js";
import { carriedOver } from "./controls.js";
import { byId, make, sentence, toast } from "./dom.js";
import { followDownloads } from "./downloads.js";
import { type Change, Editor } from "./editor.js";
import { EXAMPLES, PHOTO } from "./examples.js";
import { buildForm, showFailure, showQuestion } from "./form.js";
import { followKeys, followPointers, ZOOM_STEP } from "./gestures.js";
import { followInputs, showOrigin, stopReading } from "./inputs.js";
import { Runner } from "./jobs.js";
import { focusLength, followMeasures } from "./measures.js";
import { refresh } from "./metrics.js";
import { type Answer, BLANK, type Failure } from "./model.js";
import { showOffers } from "./panel.js";
import { draw } from "./stage.js";

/** Offers take further searches, so they wait until the user has paused for this long. */
const OFFER_PAUSE_MS = 200;

const [searcher, adviser] = [new Runner(), new Runner()];
const editor = new Editor(EXAMPLES[0].subject, EXAMPLES[0].question, onChange);
const stage = byId<SVGElement>("stage");
/** The last answer for the subject. It is dimmed while it is out of date. */
let answer: Answer | undefined;
let offerTimer: number | undefined;
let windowHeight = innerHeight;

function onChange(change: Change): void {
  if (change === "load") answer = undefined;
  if (change === "leave") {
    leaveEntry();
  } else if (change !== "view") {
    remember(editor.subject, editor.question);
    search();
  }
  draw(editor, answer);
}

async function search(): Promise<void> {
  const { subject, question } = editor;
  showQuestion(question, subject);
  showOrigin(subject);
  for (const [index, button] of [...byId("examples").children].entries())
    button.ariaPressed = String(EXAMPLES[index].subject === subject && EXAMPLES[index].question === question);
  byId("command").textContent = previewOf(question, subject);
  byId("answer").ariaBusy = "true";
  byId("offers").inert = true;
  adviser.cancel();
  clearTimeout(offerTimer);
  const saveButtons = document.querySelectorAll<HTMLButtonElement>("[id^=save-]");
  for (const button of saveButtons) button.disabled = false;
  refresh(editor);

  let failure: Failure | undefined;
  try {
    answer = await searcher.run("answer", subject, question);
    offerTimer = window.setTimeout(offer, OFFER_PAUSE_MS);
  } catch (error) {
    failure = error as Failure;
  }
  showOffers([], () => {});
  draw(editor, answer);
  showFailure(failure);
  byId("answer").classList.toggle("stale", failure !== undefined);
  byId("answer").ariaBusy = "false";
  for (const button of saveButtons) button.disabled = failure !== undefined;
}

async function offer(): Promise<void> {
  const offers = await adviser.run("offers", editor.subject, editor.question).catch(() => []);
  showOffers(offers, ({ changes }) => editor.ask(changes));
  byId("offers").inert = false;
}

/** Shows what the address holds. The work that it replaces can be got back, unless the page has just opened. */
function follow(isFirst: boolean): void {
  try {
    const linked = recalled() ?? EXAMPLES[0];
    // A link that does not say which options its user has set is taken to have no others.
    const question = { ...BLANK, own: Object.keys(linked.question).join(" "), ...linked.question };
    const subject = linked.subject ?? PHOTO;
    const isEqual = (one: unknown, other: unknown) => JSON.stringify(one) === JSON.stringify(other);
    const example = EXAMPLES.find((one) => isEqual([one.subject, one.question], [linked.subject, question]));
    stopReading();
    if (!isFirst) editor.history.record(editor.step);
    editor.show(example?.subject ?? subject, example?.question ?? question);
    if (!linked.subject) byId("text-note").textContent = "This link holds no file. Open yours, and its options apply.";
  } catch (error) {
    // The damaged link stays in the address, so that it can be mended.
    if (isFirst) search();
    stopReading(sentence((error as Error).message));
  }
}

function editFeature(): void {
  const feature = editor.shape?.layer?.features[editor.feature ?? 0];
  editor.editFeature();
  if (!feature?.isPlain)
    toast("This copy has straight edges, and no heights or inner lines. Undo brings the file back.");
}

const BUTTONS = {
  remove: () => editor.remove(),
  undo: () => editor.undo(),
  redo: () => editor.travel(true),
  "edit-feature": editFeature,
  "zoom-in": () => editor.camera.zoom(ZOOM_STEP),
  "zoom-out": () => editor.camera.zoom(1 / ZOOM_STEP),
  "zoom-fit": () => editor.camera.fit(editor.subject),
  "keep-note": () => toast(""),
};
for (const [id, action] of Object.entries(BUTTONS)) {
  byId(id).onclick = () => {
    action();
    onChange("view");
  };
}
for (const { title, subject, question } of EXAMPLES) {
  const onclick = () => {
    stopReading();
    editor.load(subject, question);
  };
  byId("examples").append(make("button", { type: "button", onclick }, title));
}
byId("tool").onchange = (event) => editor.use((event.target as HTMLInputElement).value);
byId("feature").onchange = () => {
  const { value } = byId<HTMLSelectElement>("feature");
  editor.showFeature(value ? Number(value) : undefined);
};
buildForm((changes) => editor.ask(changes));
followPointers(stage, editor, focusLength);
followKeys(stage, editor, focusLength);
followMeasures(editor);
followInputs(editor, (read, { run, isNew }) => {
  // The obstacles that were drawn on a file stay when another of its layers is chosen.
  const subject =
    !isNew && !run && read.kind === "shape" ? { ...read, obstacles: editor.shape?.obstacles ?? [] } : read;
  editor.load(subject, carriedOver(editor.question, [editor.subject, subject], isNew, run !== undefined), run);
});
followDownloads(editor);
guardAgainstLeaving(() => editor.sketch.length > 1);
addEventListener("popstate", () => follow(false));

const onUse = () => {
  editor.camera.isInUse = true;
};
for (const type of ["pointerdown", "keydown"]) addEventListener(type, onUse, true);

function measureStage(): void {
  const { clientWidth, clientHeight } = byId("frame");
  if (editor.camera.resize([clientWidth, clientHeight], innerHeight !== windowHeight)) editor.fitView();
  windowHeight = innerHeight;
  draw(editor, answer);
}

measureStage();
new ResizeObserver(measureStage).observe(byId("frame"));
follow(true);
