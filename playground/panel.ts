// Writes the words beside the drawing: the answer, the offers, the list of features and the help.

import { byId, make, sentence } from "./dom.js";
import type { Editor } from "./editor.js";
import type { Answer, Feature, Offer } from "./model.js";

/** The menu lists this many features. The others are chosen on the drawing. */
const MOST_LISTED = 1000;

let listed: Feature[] | undefined;
let shown: unknown[] = [];

/** Shows an answer, or what it says of one feature of a layer. */
export function showAnswer(answer: Answer | undefined, feature: number | undefined): void {
  // The answer is a live region, which a screen reader would read again.
  if (shown[0] === answer && shown[1] === feature) return;
  shown = [answer, feature];
  const { headline = "", facts = [] } = answer?.features?.[feature ?? -1] ?? answer ?? {};
  const time = answer && (answer.milliseconds < 0.1 ? "under 0.1 ms" : `${answer.milliseconds.toFixed(1)} ms`);
  const all = time ? [...facts, ["Time", time]] : facts;
  // What the proof covers follows the first comma, in smaller letters.
  const [, result = headline, scope = ""] = headline.match(/^(.*?), (.*)$/) ?? [];
  byId("headline").replaceChildren(...(headline ? [result, " ", make("small", {}, scope)] : []));
  byId("summary").textContent = headline;
  byId("facts").replaceChildren(...all.flatMap(([name, value]) => [make("dt", {}, name), make("dd", {}, value)]));
  byId("notes").replaceChildren(...(answer?.notes ?? []).map((note) => make("li", {}, sentence(note))));
}

export function showOffers(offers: Offer[], accept: (offer: Offer) => void): void {
  const buttonOf = (offer: Offer) => make("button", { type: "button", onclick: () => accept(offer) }, offer.label);
  byId("offers").replaceChildren(...offers.map(buttonOf));
}

export function showFeatures({ shape, feature }: Editor): void {
  const [menu, features] = [byId<HTMLSelectElement>("feature"), shape?.layer?.features];
  byId("layer-bar").hidden = !features;
  if (!features) return;
  const optionOf = (index: number) => make("option", { value: String(index) }, features[index].name);
  if (listed !== features) {
    const first = features.slice(0, MOST_LISTED).map((_, index) => optionOf(index));
    menu.replaceChildren(make("option", { value: "" }, `All ${features.length} features`), ...first);
    listed = features;
  }
  menu.value = String(feature ?? "");
  if (feature !== undefined && menu.selectedIndex < 0) menu.appendChild(optionOf(feature)).selected = true;
  menu.hidden = features.length === 1;
  byId<HTMLButtonElement>("edit-feature").disabled = features.length > 1 && feature === undefined;
}

export function showHelp({ subject, shape, tool }: Editor): void {
  const cells = ["Click a cell to change it.", "arrows choose a cell, and Space changes it."];
  const still = ["Drag to pan, and scroll or pinch to zoom.", "arrows pan, + and − zoom."];
  const drawing = [
    "Click each corner, and then the first one again.",
    "arrows aim, Space adds a corner, Enter closes, Escape cancels.",
  ];
  const moving = [
    shape?.layer
      ? "Click a feature for its answer."
      : "Drag a corner, a hole or an obstacle. Click a corner or a length to type it. A dot on an edge adds a corner.",
    "N and P choose, arrows move, A adds, Delete removes.",
  ];
  const [pointer, keys] = {
    shape: tool === "move" ? moving : drawing,
    mask: cells,
    board: [`${cells[0]} Repaint the blue lines, and the framed block is white.`, cells[1]],
    floor: still,
    image: still,
  }[subject.kind];
  byId("help").replaceChildren(pointer, make("kbd", {}, ` Keys: ${keys}`));
}
