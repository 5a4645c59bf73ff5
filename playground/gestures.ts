// Handles the pointer and the keyboard on the drawing.

import type { Editor } from "./editor.js";
import { apart } from "./geometry.js";
import { type Handle, handleAt } from "./handles.js";
import { boundsOf, type Point, type Shape } from "./model.js";

/** A press that moves no further than this, in pixels, is a click. */
const CLICK_TOLERANCE = 4;
/** A click closes a sketch only within this fraction of its shortest edge, so that a small shape can be drawn. */
const CLOSING_FRACTION = 0.4;
const KEY_STEP = 10;
const ARROWS: Record<string, Point> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export const ZOOM_STEP = 1.4;

function stepBetween({ camera }: Editor, from: Point, to: Point): Point {
  return camera.rounded([(to[0] - from[0]) / camera.scale[0], (to[1] - from[1]) / camera.scale[1]]);
}

/** Tells whether a click is on the first or the last corner of a sketch that can be closed. */
function closesSketch({ sketch, camera }: Editor, pixel: Point, reach: number): boolean {
  const corners = sketch.map(camera.toScreen);
  const shortest = Math.min(...corners.slice(1).map((corner, index) => apart(corner, corners[index])));
  const isNear = (corner: Point) => apart(corner, pixel) <= Math.min(reach, CLOSING_FRACTION * shortest);
  return corners.length >= 3 && (isNear(corners[0]) || isNear(corners[corners.length - 1]));
}

/** Follows the pointers. `onLength` is called when the user clicks on the length of the edge that is now chosen. */
export function followPointers(stage: SVGElement, editor: Editor, onLength: () => void): void {
  const { camera } = editor;
  const fingers = new Map<number, Point>();
  let press: { pixel: Point; handle?: Handle; grabbed?: Shape; hasMoved: boolean } | undefined;
  const pixelOf = ({ clientX, clientY }: MouseEvent): Point => [
    clientX - stage.getBoundingClientRect().x,
    clientY - stage.getBoundingClientRect().y,
  ];
  const reachOf = (event: PointerEvent) => (event.pointerType === "touch" ? 22 : 10);

  stage.onpointerdown = (event) => {
    if (event.button !== 0) return;
    const pixel = pixelOf(event);
    stage.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, pixel);
    const handle = fingers.size === 1 ? handleAt(editor, pixel, reachOf(event)) : undefined;
    if (!editor.shape) editor.cursor = undefined;
    editor.choose(handle?.role ? undefined : handle);
    press = { pixel, handle, grabbed: editor.chosen && editor.shape, hasMoved: fingers.size > 1 };
  };
  stage.onpointermove = (event) => {
    const [pixel, last] = [pixelOf(event), fingers.get(event.pointerId)];
    if (editor.tool !== "move") editor.cursor = editor.aimed(camera.toWorld(pixel));
    if (press && last && (press.hasMoved || apart(press.pixel, pixel) > CLICK_TOLERANCE)) {
      // An edge gets its new corner once the drag starts, since the press may have been the first finger of a pinch.
      if (press.handle?.role === "middle" && !press.grabbed) {
        editor.addCornerAfter(press.handle, "drag");
        press.grabbed = editor.shape;
      }
      const other = [...fingers].find(([id]) => id !== event.pointerId)?.[1];
      if (other) camera.zoom(apart(pixel, other) / apart(last, other) || 1, other);
      else if (press.grabbed) editor.move(press.grabbed, stepBetween(editor, press.pixel, pixel), "drag", true);
      else camera.pan([pixel[0] - last[0], pixel[1] - last[1]]);
      press.hasMoved = true;
      fingers.set(event.pointerId, pixel);
    }
    if (press || editor.cursor) editor.changed("view");
  };
  stage.onpointerup = stage.onpointercancel = (event) => {
    const isClick =
      fingers.delete(event.pointerId) && event.type === "pointerup" && press && !press.hasMoved && !press.grabbed;
    const handle = press?.handle;
    if (fingers.size === 0) press = undefined;
    editor.history.endRun();
    if (!isClick) return;
    if (handle?.role === "middle") {
      editor.addCornerAfter(handle);
    } else if (handle) {
      editor.choose(handle);
      onLength();
    } else if (closesSketch(editor, pixelOf(event), reachOf(event))) {
      editor.finishSketch();
    } else {
      editor.mark(camera.toWorld(pixelOf(event)));
    }
  };
  const onEscape = (event: KeyboardEvent) => {
    if (event.key !== "Escape" || !press?.grabbed) return;
    press = undefined;
    editor.cancel("drag");
  };
  document.addEventListener("keydown", onEscape, true);
  const onWheel = (event: WheelEvent) => {
    event.preventDefault();
    camera.zoom(ZOOM_STEP ** -Math.max(-1, Math.min(1, event.deltaY / (event.deltaMode ? 3 : 100))), pixelOf(event));
    editor.changed("view");
  };
  stage.addEventListener("wheel", onWheel, { passive: false });
}

function onArrow(editor: Editor, [x, y]: Point, pixels: number): void {
  const { camera, subject, shape } = editor;
  const step = stepBetween(editor, [0, 0], [x * pixels, y * pixels]);
  if ("rows" in subject) {
    const { width, height } = boundsOf(subject);
    const [column, row] = editor.cursor ? [editor.cursor[0] + x, editor.cursor[1] + y] : [0, 0];
    editor.cursor = [(column + width) % width, (row + height) % height];
  } else if (editor.tool !== "move") {
    const [left, top] = editor.cursor ?? camera.toWorld([camera.size[0] / 2, camera.size[1] / 2]);
    editor.cursor = [left + step[0], top + step[1]];
  } else if (shape && editor.chosen) {
    editor.move(shape, step, "arrows", false);
  } else {
    camera.pan([-4 * x * pixels, -4 * y * pixels]);
  }
}

/** Follows the keys. `onLength` is called when the user starts to type the length of the edge that is being drawn. */
export function followKeys(stage: SVGElement, editor: Editor, onLength: () => void): void {
  const actions: Record<string, () => unknown> = {
    n: () => editor.chooseNext(1),
    p: () => editor.chooseNext(-1),
    a: () => editor.chosen && editor.addCornerAfter(editor.chosen),
    Delete: () => editor.remove(),
    Backspace: () => editor.remove(),
    " ": () => editor.cursor && editor.mark(editor.cursor),
    Enter: () => editor.finishSketch(),
    Escape: () => editor.use("move"),
    "+": () => editor.camera.zoom(ZOOM_STEP),
    "=": () => editor.camera.zoom(ZOOM_STEP),
    "-": () => editor.camera.zoom(1 / ZOOM_STEP),
    0: () => editor.camera.fit(editor.subject),
  };
  stage.onkeydown = (event) => {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (editor.sketch.length > 0 && /^[\d.,]$/.test(key)) return onLength();
    if (!(key in ARROWS || key in actions)) return;
    event.preventDefault();
    // The camera rounds to a few pixels, so a smaller step could vanish.
    if (key in ARROWS) onArrow(editor, ARROWS[key], event.shiftKey ? 2 : KEY_STEP);
    else actions[key]();
    editor.changed("view");
  };
  stage.addEventListener("blur", () => editor.history.endRun());
  document.addEventListener("keydown", (event) => {
    const isTyping = (event.target as Element).matches("textarea, input:not([type=radio], [type=checkbox])");
    if (isTyping || !(event.ctrlKey || event.metaKey) || !/^[zy]$/i.test(event.key)) return;
    event.preventDefault();
    if (event.shiftKey || event.key === "y") editor.travel(true);
    else editor.undo();
  });
}
