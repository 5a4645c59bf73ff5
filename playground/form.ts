// Builds the form of the question, and shows in it what applies and what is wrong.

import { applies, CONTROLS, goalOf, LABELS, NAMES, type Name } from "./controls.js";
import { byId, make, optionsFrom, sentence, showError } from "./dom.js";
import { type Failure, kindOf, type Question, type Subject } from "./model.js";

/** The control that answers for each option that has none of its own name. */
const CONTROL_OF_OPTION: Record<string, string> = { max_pieces: "size", geographic: "coordinates" };

function fieldOf(name: Name): HTMLElement {
  const { label, choices, placeholder = "", suggestions, isNumber } = CONTROLS[name];
  const control = choices
    ? make("select", { id: name, name }, ...optionsFrom(choices))
    : make("input", { id: name, name, placeholder, inputMode: isNumber ? "decimal" : "text", autocapitalize: "off" });
  control.setAttribute("aria-describedby", `${name}-error`);
  const field = make("div", { className: "field" }, make("label", { htmlFor: name }, label), control);
  field.append(make("p", { id: `${name}-error`, className: "error", role: "alert" }));
  if (suggestions) {
    control.setAttribute("list", `${name}-list`);
    field.append(make("datalist", { id: `${name}-list` }, ...suggestions.map((text) => make("option", {}, text))));
  }
  return field;
}

export function buildForm(onInput: (changes: Partial<Question>) => void): void {
  const form = byId<HTMLFormElement>("question");
  form.append(...NAMES.map(fieldOf));
  form.onsubmit = (event) => event.preventDefault();
  form.oninput = ({ target }) => onInput({ [(target as HTMLInputElement).name]: (target as HTMLInputElement).value });
}

export function showQuestion(question: Question, subject: Subject): void {
  const shown = { ...question, goal: goalOf(question, subject) };
  for (const name of ["goal" as const, ...NAMES]) {
    const control = byId<HTMLFormElement>("question").elements.namedItem(name) as HTMLInputElement;
    // Setting an equal value would move the caret.
    if (control.value !== shown[name]) control.value = shown[name];
  }
  for (const name of NAMES) (byId(name).parentElement as HTMLElement).hidden = !applies(name, question, subject);
  for (const part of document.querySelectorAll<HTMLElement>("[data-kinds]"))
    part.hidden = !part.dataset.kinds?.includes(kindOf(subject));
}

/** Shows a failure beside the control that is to blame, or else under the answer. Without one, it clears them all. */
export function showFailure(failure?: Failure): void {
  const option = CONTROL_OF_OPTION[failure?.option ?? ""] ?? failure?.option;
  const blamed = NAMES.find((name) => name === option && !byId(name).parentElement?.hidden) ?? "search";
  const prefix = blamed === "search" ? "" : `“${LABELS[failure?.option ?? ""]}”: `;
  const words = sentence(failure?.message.replace(prefix, "") ?? "");
  for (const name of [...NAMES, "search"].filter((name) => name !== blamed)) showError(`${name}-error`, "");
  showError(`${blamed}-error`, words);
  for (const name of NAMES) byId(name).ariaInvalid = String(name === blamed);
}
