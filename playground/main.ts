// Ties the page together: whatever changes, the answer follows.

import { geoJsonOf, placeOfPixels, save, svgOf } from "./downloads.js";
import { Editor } from "./editor.js";
import { EXAMPLES } from "./examples.js";
import { followKeys, followPointers, ZOOM_STEP } from "./gestures.js";
import { handleMarks } from "./handles.js";
import { followInputs } from "./inputs.js";
import { type Failure, Runner } from "./jobs.js";
import { fromLink, linkTo } from "./link.js";
import { marksOf, pictureOf } from "./marks.js";
import type { Answer, Question, Subject } from "./model.js";
import {
  ask,
  byId,
  questionAsked,
  sentence,
  showAnswer,
  showControlsFor,
  showFailure,
  showHelp,
  withText,
} from "./panel.js";
import { commandOf } from "./question.js";

/** Of the data in the command that is shown. All of it is copied. */
const SHOWN_LETTERS = 36;

const [stage, backdrop] = [byId<SVGElement>("stage"), byId<SVGElement>("backdrop")];
const [searcher, cropper] = [new Runner(), new Runner()];
const editor = new Editor(EXAMPLES[0].subject, (isEdit) => (isEdit ? search() : draw()));
/** The last good one, with what it answers. */
let solved: { subject: Subject; question: Question; answer: Answer } | undefined;
let pictured: Subject | undefined;
let frame = 0;

function showPixels(subject: Subject): void {
  if (pictured !== subject) {
    URL.revokeObjectURL(backdrop.getAttribute("href") ?? "");
    if (subject.kind === "image") backdrop.setAttribute("href", URL.createObjectURL(subject.file));
    else if ("rows" in subject) backdrop.setAttribute("href", pictureOf(subject));
    backdrop.classList.toggle("cells", "rows" in subject);
    pictured = subject;
  }
  const hasPixels = subject.kind === "image" || "rows" in subject;
  for (const [name, value] of Object.entries(hasPixels ? placeOfPixels(subject, editor.camera) : { width: 0 }))
    backdrop.setAttribute(name, String(value));
}

function draw(): void {
  const { subject, tool, chosen, past, future, sketch } = editor;
  const disabled = { remove: !chosen, undo: past.length + sketch.length === 0, redo: future.length === 0 };
  for (const [id, isDisabled] of Object.entries(disabled)) byId<HTMLButtonElement>(id).disabled = isDisabled;
  byId<HTMLInputElement>(`tools [value=${tool}]`).checked = true;
  byId("title").textContent = subject.name;
  stage.classList.toggle("drawing", tool !== "move" || "rows" in subject);
  showHelp(subject.kind, tool);
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(() => {
    showPixels(subject);
    const marks = document.createDocumentFragment();
    for (const mark of [...marksOf(subject, solved?.answer, editor.camera), ...handleMarks(editor)]) marks.append(mark);
    byId("marks").replaceChildren(marks);
  });
}

async function search(): Promise<void> {
  const [subject, question] = [editor.subject, questionAsked()];
  const shortened = (data: string) =>
    (data.length > SHOWN_LETTERS ? `${data.slice(0, SHOWN_LETTERS)}…` : data).replace(/\s+/g, " ");
  showControlsFor(subject.kind, question.goal);
  byId("command").textContent = commandOf(question, subject, shortened);
  byId("keep-note").textContent = "";
  byId("answer").ariaBusy = "true";
  draw();
  try {
    const { notes, milliseconds, ...answer } = await searcher.run("answer", subject, question);
    solved = { subject, question, answer };
    showAnswer(
      answer.headline,
      [...answer.facts, ["Time", milliseconds < 0.1 ? "under 0.1 ms" : `${milliseconds.toFixed(1)} ms`]],
      notes,
    );
    showFailure();
  } catch (failure) {
    showFailure(failure as Failure);
  }
  byId("answer").ariaBusy = "false";
  for (const button of document.querySelectorAll<HTMLButtonElement>("[id^=save-]"))
    button.disabled = !solved?.answer.rectangles.length;
  draw();
}

function load(subject: Subject, question: Partial<Question>): void {
  solved = undefined;
  ask(subject.kind === "image" && question.goal === "pack" ? { ...question, goal: "largest" } : question);
  showAnswer("", [], []);
  showControlsFor(subject.kind, questionAsked().goal);
  byId("text-error").textContent = byId("text-note").textContent = "";
  for (const [index, button] of [...byId("examples").children].entries())
    button.ariaPressed = String(EXAMPLES[index].subject === subject);
  measure();
  editor.load(subject);
  search();
}

/** The options stay, unless they are an example's or for another kind of subject. A link's are for the user's image. */
function loadOwn(subject: Subject): void {
  const isLinked = subject.kind === "image" && location.hash !== "";
  const keeps = subject.kind === editor.subject.kind && (isLinked || !byId("examples [aria-pressed=true]"));
  load(subject, keeps ? questionAsked() : { angle: subject.kind === "shape" ? "any" : "" });
}

function measure(): void {
  editor.camera.size = [stage.clientWidth, stage.clientHeight];
}

function follow(hash: string): void {
  try {
    const { subject, question } = fromLink(hash);
    load(subject ?? EXAMPLES[3].subject, question);
    if (!subject) byId("text-note").textContent = "A link holds no image. Open yours, and these options apply to it.";
  } catch (error) {
    byId("text-error").textContent = sentence((error as Error).message);
    byId("text-error").scrollIntoView({ block: "nearest" });
  }
}

/** Says what became of it. */
function onClick(id: string, action: () => Promise<string | undefined>): void {
  byId(id).onclick = async () => {
    byId("keep-note").textContent = (await action().catch((failure: Failure) => sentence(failure.message))) ?? "";
  };
}

async function pictureUrl(subject: Subject): Promise<string | undefined> {
  if (subject.kind !== "image") return "rows" in subject ? pictureOf(subject) : undefined;
  const reader = new FileReader();
  reader.readAsDataURL(subject.file);
  await new Promise((resolve) => reader.addEventListener("loadend", resolve));
  return reader.result as string;
}

onClick("copy-command", async () => {
  await navigator.clipboard.writeText(commandOf(questionAsked(), editor.subject));
  return "The whole command is copied, for bash or zsh.";
});
onClick("copy-link", async () => {
  history.replaceState(null, "", linkTo(editor.subject, questionAsked()));
  const where = await navigator.clipboard.writeText(location.href).then(
    () => "copied",
    () => "in the address bar",
  );
  return `The link is ${where}.${editor.subject.kind === "image" ? " It holds the options, but no image of yours." : ""}`;
});
onClick("save-geojson", async () => void (solved && save("inrect.geojson", geoJsonOf(solved.subject, solved.answer))));
onClick(
  "save-svg",
  async () =>
    void (solved && save("inrect.svg", svgOf(solved.subject, solved.answer, await pictureUrl(solved.subject)))),
);
onClick(
  "save-image",
  async () =>
    void (
      solved?.subject.kind === "image" &&
      save("cropped.png", await cropper.run("cropped", solved.subject, solved.question))
    ),
);

const BUTTONS = {
  remove: () => editor.remove(),
  undo: () => editor.undo(),
  redo: () => editor.redo(),
  "zoom-in": () => editor.camera.zoom(ZOOM_STEP),
  "zoom-out": () => editor.camera.zoom(1 / ZOOM_STEP),
  "zoom-fit": () => editor.camera.fit(editor.subject),
};
for (const [id, action] of Object.entries(BUTTONS)) {
  byId(id).addEventListener("click", action);
  byId(id).addEventListener("click", draw);
}
for (const { title, subject, question } of EXAMPLES) {
  byId("examples").appendChild(withText("button", title)).onclick = () => load(subject, question);
}
byId("tools").onchange = (event) => editor.use((event.target as HTMLInputElement).value);
byId("question").oninput = search;
byId("question").onsubmit = (event) => event.preventDefault();
document.addEventListener("keydown", (event) => {
  const isTyping = (event.target as Element).matches("textarea, input:not([type=radio])");
  if (isTyping || !(event.ctrlKey || event.metaKey) || !/^[zy]$/i.test(event.key)) return;
  event.preventDefault();
  if (event.shiftKey || event.key === "y") editor.redo();
  else editor.undo();
});
followPointers(stage, editor);
followKeys(stage, editor);
followInputs(() => editor.subject, loadOwn);
new ResizeObserver(() => {
  const [width] = editor.camera.size;
  measure();
  if (width !== editor.camera.size[0]) editor.camera.fit(editor.subject);
  draw();
}).observe(byId("frame"));
addEventListener("hashchange", () => follow(location.hash));

load(EXAMPLES[0].subject, EXAMPLES[0].question);
if (location.hash) follow(location.hash);
