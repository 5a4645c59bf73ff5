// Takes a user's own data, whether it is typed, pasted, dropped or opened.

import { KINDS } from "./controls.js";
import { byId, optionsFrom, sentence, showError } from "./dom.js";
import type { Editor } from "./editor.js";
import { PHOTO } from "./examples.js";
import { Runner } from "./jobs.js";
import { type Failure, type Kind, kindOf, type Subject, type Upload } from "./model.js";

/** A text box takes seconds to lay out megabytes, so longer text is read without entering it. */
const LONGEST_TEXT = 20_000;
const TYPED = "Your text";

/** Where a subject came from, and what was said when it was read. */
interface Origin {
  upload: Upload;
  asked?: Kind;
  other?: Kind | null;
  notes: string[];
}

export interface Arrival {
  /** The keys that are typed in one go share a run. */
  run?: string;
  /** Whether this is other data than that on show, and not the same text or file once more. */
  isNew: boolean;
}

const reader = new Runner();
const origins = new WeakMap<object, Origin>();
/** The input that could not be read, to which the choices of kind and layer then apply. */
let refused: Upload | undefined;

/** Returns the part of a subject that stays the same until its outline is changed. */
function keyOf(subject: Subject): object {
  if (subject.kind === "shape") return subject.layer?.upload ?? subject.polygons;
  return subject.kind === "image" ? subject.file : subject;
}

/** Returns the origin of a subject. One that has come from the address still has its file, if it needs one. */
function originOf(subject: Subject): Origin | undefined {
  const known = origins.get(keyOf(subject));
  if (known || subject.kind !== "image") {
    const upload = subject.kind === "shape" ? subject.layer?.upload : undefined;
    return known ?? (upload && { upload, notes: [] });
  }
  const upload = { name: subject.name, file: subject.file };
  return subject === PHOTO ? undefined : { upload, other: subject.isMask ? "image" : "mask", notes: [] };
}

function showRefusal(upload: Upload | undefined, message: string): void {
  refused = upload;
  byId("text").ariaInvalid = String(upload !== undefined);
  byId("own").ariaBusy = "false";
  showError("text-error", message);
}

/** Drops the reading that is going on, since the user has chosen something else. */
export function stopReading(message = ""): void {
  reader.cancel();
  showRefusal(undefined, message);
}

/** Shows how the subject was read, and offers the other way to read it. */
export function showOrigin(subject: Subject): void {
  const { upload, asked, other, notes = [] } = originOf(subject) ?? {};
  byId("text-note").textContent = notes.map(sentence).join(". ");
  byId("other").hidden = !other;
  byId("other").textContent = other ? `Read as “${KINDS[kindOf(subject)]}”. Switch to “${KINDS[other]}”` : "";
  if (refused) return;
  byId<HTMLSelectElement>("read-as").value = asked ?? "";
  byId<HTMLInputElement>("layer").value = upload?.layer ?? "";
  for (const id of ["read-as", "layer"]) byId<HTMLInputElement>(id).disabled = !upload;
}

export function followInputs(editor: Editor, load: (subject: Subject, arrival: Arrival) => void): void {
  const [text, chooser] = [byId<HTMLTextAreaElement>("text"), byId<HTMLInputElement>("file")];
  const [readAs, layer] = [byId<HTMLSelectElement>("read-as"), byId<HTMLInputElement>("layer")];
  const origin = () => originOf(editor.subject);
  /** The kind that was on show before the user began to type. A half typed text may be of any kind. */
  let shown: Kind | undefined;

  async function read(upload: Upload, asked: Kind | undefined, arrival: Arrival): Promise<void> {
    shown = (arrival.run && shown) || kindOf(editor.subject);
    byId("own").ariaBusy = "true";
    const coordinates = arrival.isNew ? "" : editor.question.coordinates;
    try {
      const { subject, ...said } = await reader.run("read", upload, { kind: asked, shown, coordinates });
      origins.set(keyOf(subject), { upload, asked, ...said });
      showRefusal(undefined, "");
      load(subject, arrival);
    } catch (failure) {
      [readAs.value, layer.value, readAs.disabled, layer.disabled] = [asked ?? "", upload.layer ?? "", false, false];
      showRefusal(upload, `${upload.name}: ${(failure as Failure).message}`);
    }
  }

  function readAgain(asked: Kind | undefined): void {
    const upload = refused ?? origin()?.upload;
    if (upload) read({ ...upload, layer: layer.value || undefined }, asked, { isNew: upload === refused });
  }

  function readFile(name: string, file: Blob): void {
    read({ name, file }, undefined, { isNew: true });
  }

  function keepOutOfBox(event: Event, pasted: string): void {
    event.preventDefault();
    text.value = "";
    readFile(TYPED, new Blob([pasted]));
  }

  function receive(event: Event, data: DataTransfer | null): void {
    const [file, pasted = ""] = [data?.files[0], data?.getData("text")];
    const target = event.target as Element;
    if (file) {
      event.preventDefault();
      if (data?.files.length === 1) readFile(file.name, file);
      else stopReading("The page takes one file at a time. The command inrect takes several, and reads their sidecars");
    } else if (pasted && (target === text ? pasted.length > LONGEST_TEXT : !target.matches?.("input"))) {
      keepOutOfBox(event, pasted);
    }
  }

  let isReplaced = true;
  readAs.append(...optionsFrom(KINDS));
  text.onbeforeinput = (event) => {
    isReplaced ||= text.selectionEnd - text.selectionStart === text.value.length;
    if (event.data && event.data.length > LONGEST_TEXT) keepOutOfBox(event, event.data);
  };
  text.oninput = (event) => {
    if (text.value.length > LONGEST_TEXT) return keepOutOfBox(event, text.value);
    if (!text.value.trim()) return stopReading();
    const last = origin();
    const isNew = isReplaced || last?.upload.name !== TYPED;
    // What was chosen for a text holds while that text is being mended.
    read({ name: TYPED, file: new Blob([text.value]) }, isNew ? undefined : last?.asked, { run: "typing", isNew }).then(
      () => {
        isReplaced &&= refused !== undefined;
      },
    );
  };
  text.onblur = () => {
    shown = undefined;
    editor.history.endRun();
  };
  readAs.onchange = layer.onchange = () => readAgain((readAs.value as Kind) || undefined);
  byId("other").onclick = () => {
    refused = undefined;
    readAgain(origin()?.other ?? undefined);
  };
  byId("open").onclick = () => chooser.click();
  chooser.onchange = () => {
    if (chooser.files?.[0]) readFile(chooser.files[0].name, chooser.files[0]);
    chooser.value = "";
  };
  document.addEventListener("paste", (event) => receive(event, event.clipboardData));
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    document.addEventListener(type, (event) => {
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "dragover") event.preventDefault();
      if (type === "drop") receive(event, event.dataTransfer);
    });
  }
}
