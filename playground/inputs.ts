// Takes a user's own data, whether it is typed, pasted, dropped or opened.

import { KINDS } from "./controls.js";
import { byId, optionsFrom, sentence, showError } from "./dom.js";
import type { Editor } from "./editor.js";
import { Runner } from "./jobs.js";
import { type Failure, type Kind, kindOf, type Subject, type Upload } from "./model.js";

/** A text box takes seconds to lay out megabytes, so longer text is read without entering it. */
const LONGEST_TEXT = 20_000;
const TYPED = "Your text";

const reader = new Runner();

export function showReading(error: string, notes: string[] = []): void {
  byId("text-note").textContent = notes.map(sentence).join(". ");
  byId("text").ariaInvalid = String(error !== "");
  byId("own").ariaBusy = "false";
  showError("text-error", error);
}

/** Drops the reading that is going on, since the user has chosen something else. */
export function stopReading(): void {
  reader.cancel();
  showReading("");
}

/** `load` gets each subject that has been read. The keys that are typed in one go share a run. */
export function followInputs(editor: Editor, load: (subject: Subject, run?: string) => void): void {
  const [text, chooser] = [byId<HTMLTextAreaElement>("text"), byId<HTMLInputElement>("file")];
  const [readAs, layer] = [byId<HTMLSelectElement>("read-as"), byId<HTMLInputElement>("layer")];
  let last: Upload | undefined;
  /** The kind that was on show before the user began to type. A half typed text may be of any kind. */
  let shown: Kind | undefined;

  async function read(upload: Upload, run?: string): Promise<void> {
    last = upload;
    shown = (run && shown) || kindOf(editor.subject);
    byId("own").ariaBusy = "true";
    const reading = { kind: (readAs.value as Kind) || undefined, shown, coordinates: editor.question.coordinates };
    try {
      const { subject, notes } = await reader.run("read", { ...upload, layer: layer.value || undefined }, reading);
      load(subject, run);
      showReading("", notes);
    } catch (failure) {
      showReading(`${upload.name}: ${(failure as Failure).message}`);
    }
  }

  /** Reads something new, to which the choices for the last file do not apply. */
  function readAnew(name: string, file: Blob): void {
    if (last && last.name !== TYPED) layer.value = readAs.value = "";
    read({ name, file });
  }

  function keepOutOfBox(event: Event, pasted: string): void {
    event.preventDefault();
    text.value = "";
    readAnew(TYPED, new Blob([pasted]));
  }

  function receive(event: Event, data: DataTransfer | null): void {
    const [file, pasted = ""] = [data?.files[0], data?.getData("text")];
    const target = event.target as Element;
    if (file) {
      event.preventDefault();
      readAnew(file.name, file);
    } else if (pasted && (target === text ? pasted.length > LONGEST_TEXT : !target.matches?.("input"))) {
      keepOutOfBox(event, pasted);
    }
  }

  readAs.append(...optionsFrom(KINDS));
  text.onbeforeinput = (event) => {
    if (event.data && event.data.length > LONGEST_TEXT) keepOutOfBox(event, event.data);
  };
  text.oninput = (event) => {
    if (text.value.length > LONGEST_TEXT) return keepOutOfBox(event, text.value);
    if (last && last.name !== TYPED) layer.value = readAs.value = "";
    if (text.value.trim()) read({ name: TYPED, file: new Blob([text.value]) }, "typing");
    else stopReading();
  };
  text.onblur = () => {
    shown = undefined;
    editor.history.endRun();
  };
  readAs.onchange = layer.onchange = () => last && read(last);
  byId("open").onclick = () => chooser.click();
  chooser.onchange = () => {
    if (chooser.files?.[0]) readAnew(chooser.files[0].name, chooser.files[0]);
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
