// Lets the user take the work away: as a command, a link or a file.
//
// A file is made of the subject and the question as they are when the button is pressed. It never holds the answer
// that is on show, since that may be out of date.

import { flush, remember } from "./address.js";
import { Camera } from "./camera.js";
import { commandOf, nameOfCrop } from "./command.js";
import { byId, make, sentence, toast } from "./dom.js";
import type { Editor } from "./editor.js";
import { Runner } from "./jobs.js";
import { marksOf, pictureOf } from "./marks.js";
import { boundsOf, type Failure, metricOf, type Question, type Subject } from "./model.js";
import { element } from "./svg.js";

function download(name: string, file: Blob, notes: string[] = []): string {
  const href = URL.createObjectURL(file);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return [`Saved ${name}`, ...notes.map(sentence)].join(". ");
}

export function placeOfPixels(subject: Subject, camera: Camera): Record<string, number> {
  const [[x, y], { width, height }] = [camera.toScreen([0, 0]), boundsOf(subject)];
  return { x, y, width: width * camera.scale[0], height: height * camera.scale[1] };
}

async function pictureUrl(subject: Subject): Promise<string | undefined> {
  if (subject.kind !== "image") return "rows" in subject ? pictureOf(subject) : undefined;
  // The file's metadata may say where it was taken, so only its pixels go into the picture.
  const bitmap = await createImageBitmap(subject.file);
  const canvas = make("canvas", { width: bitmap.width, height: bitmap.height });
  canvas.getContext("2d")?.drawImage(bitmap, 0, 0);
  return canvas.toDataURL(subject.file.type);
}

async function svgOf(subject: Subject, question: Question, runner: Runner): Promise<Blob> {
  const [answer, picture] = [await runner.run("answer", subject, question), await pictureUrl(subject)];
  const [camera, bounds, { scale }] = [new Camera(), boundsOf(subject), metricOf(subject)];
  const slimness = (bounds.height * scale[1]) / (bounds.width * scale[0]) || 1;
  const [width, height] = [1000, Math.round(90 + 910 * Math.min(slimness, 2))];
  camera.size = [width, height];
  camera.fit(subject);
  const svg = element("svg", { viewBox: `0 0 ${width} ${height}`, width, height });
  svg.append(element("title", {}, `${subject.name}: ${answer.headline}`), element("style", {}, STYLE_OF_PICTURES));
  if (picture) {
    const style = subject.kind === "image" ? "" : "image-rendering: pixelated";
    svg.append(element("image", { href: picture, style, ...placeOfPixels(subject, camera) }));
  }
  for (const mark of marksOf(subject, question, answer, camera)) if (mark.getAttribute("d") !== "") svg.append(mark);
  return new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
}

export function followDownloads(editor: Editor): void {
  /** Runs an action when its button is clicked, and shows the message that it returns or the error that it throws. */
  const onClick = (id: string, action: (subject: Subject, question: Question, runner: Runner) => Promise<string>) => {
    const runner = new Runner();
    byId(id).onclick = async () => {
      byId(id).ariaBusy = "true";
      if (id.startsWith("save")) toast("Saving…");
      await action(editor.subject, editor.question, runner).then(toast, (failure: Failure) =>
        toast(sentence(failure.message), true),
      );
      byId(id).ariaBusy = "false";
    };
  };
  onClick("copy-command", async (subject, question) => {
    await navigator.clipboard.writeText(commandOf(question, subject));
    const upload = subject.kind === "shape" ? subject.layer?.upload : undefined;
    const need = upload && !upload.packed ? ` It expects your data in a file named “${upload.name}”.` : "";
    return `The whole command is copied, for bash or zsh.${need}`;
  });
  onClick("copy-link", async (subject, question) => {
    remember(subject, question);
    const isWhole = flush();
    const where = await navigator.clipboard?.writeText(location.href).then(
      () => "copied",
      () => undefined,
    );
    const lack = subject.kind === "image" ? "no image of yours" : "not your data, which is too large for a link";
    return `The link is ${where ?? "in the address bar"}.${isWhole ? "" : ` It holds the options, but ${lack}.`}`;
  });
  onClick("save-svg", async (...work) => download("inrect.svg", await svgOf(...work)));
  onClick("save-geojson", async (subject, question, runner) => {
    const { file, notes } = await runner.run("save", subject, question, "inrect.geojson");
    return download("inrect.geojson", file, notes);
  });
  onClick("save-image", async (subject, question, runner) => {
    const name = nameOfCrop(subject.name, subject.kind === "image" ? subject.format : undefined);
    const { file, notes } = await runner.run("save", subject, question, name);
    return download(name, file, notes);
  });
}
