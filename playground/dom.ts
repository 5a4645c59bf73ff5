// Finds and makes the page's elements, and shows messages. Text is never inserted as HTML.

/** A message over the page stays this long. */
const TOAST_MS = 6000;

let toastTimer: number | undefined;

export function byId<T extends Element = HTMLElement>(id: string): T {
  return document.getElementById(id) as Element as T;
}

export function make<Name extends keyof HTMLElementTagNameMap>(
  name: Name,
  properties: Partial<HTMLElementTagNameMap[Name]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Name] {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

export function optionsFrom(labels: Record<string, string>): HTMLOptionElement[] {
  return Object.entries(labels).map(([value, label]) => make("option", { value }, label));
}

export function sentence(text: string): string {
  return text && `${text[0].toUpperCase()}${text.slice(1)}`;
}

/** Shows a message at the foot of the screen, wherever the page is scrolled to. An empty one hides it. */
export function toast(text: string, isError = false): void {
  byId("keep-note").textContent = text;
  byId("keep-note").classList.toggle("error", isError);
  clearTimeout(toastTimer);
  if (text) toastTimer = window.setTimeout(() => toast(""), TOAST_MS + 30 * text.length);
}

/** Puts an error in its place. If that is off the screen, it is also shown over the page. */
export function showError(id: string, text: string): void {
  const place = byId(id);
  if (!text && place.textContent === byId("keep-note").textContent) toast("");
  place.textContent = text;
  const { top, bottom } = place.getBoundingClientRect();
  const { offsetTop = 0, height = innerHeight } = visualViewport ?? {};
  if (text && (top < offsetTop || bottom > offsetTop + height)) toast(text, true);
}
