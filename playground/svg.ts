// Makes the elements of a drawing. Each has a class of marks.css.

import type { Camera } from "./camera.js";
import type { Point } from "./model.js";

export function element(name: string, attributes: Record<string, string | number>, text?: string): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, String(value));
  // XML has no control characters.
  if (text) made.textContent = text.replace(/[^\P{C}\n]/gu, " ");
  return made;
}

/** Makes one path of several lines. `end` is "Z" to close each of them, and else empty. */
export function pathOf(lines: Point[][], style: string, { toScreen }: Pick<Camera, "toScreen">, end = "Z"): SVGElement {
  const steps: string[] = [];
  for (const line of lines) {
    let last: Point | undefined;
    for (const point of line) {
      const [x, y] = toScreen(point);
      // Detail below a pixel would only take time.
      if (last && Math.abs(x - last[0]) + Math.abs(y - last[1]) < 0.7) continue;
      steps.push(`${last ? "L" : "M"}${Math.round(x * 10) / 10},${Math.round(y * 10) / 10}`);
      last = [x, y];
    }
    // A step of no length lets a round cap show a point.
    if (last) steps.push(end || "h0");
  }
  return element("path", { class: style, d: steps.join("") });
}
