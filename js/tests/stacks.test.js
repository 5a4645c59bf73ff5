// A stack has one result, for the pixels that are inside in every frame, and its crop has all its frames.

import assert from "node:assert/strict";
import { test } from "node:test";
import { crop, find, findBox, findCrop, findEachLabel } from "inrect";

const [width, height] = [40, 30];

/** Returns a stack with a frame for each function, which gives the bands of a pixel. */
function stackOf(...frames) {
  const pixels = (frame) =>
    Array.from({ length: width * height }, (_, at) => frame(at % width, Math.floor(at / width)));
  return { data: Uint8Array.from(frames.flatMap(pixels).flat()), width, height, depth: frames.length };
}

const [left, bottom, black] = [(x) => (x < 4 ? 0 : 100), (_, y) => (y < 25 ? 200 : 0), () => 0];
const COMMON = { x: 4, y: 0, width: 36, height: 25, area: 900 };

test("a pixel is inside if it is inside in every frame", () => {
  assert.deepEqual(find(stackOf(left, bottom)), COMMON);
  assert.deepEqual(find(stackOf(left, left), { mask: stackOf(left, bottom) }), COMMON);
  assert.deepEqual(findCrop(stackOf(left, black, bottom)), COMMON);
});

test("a crop has all frames", () => {
  const inColour = (frame) => (x, y) => [frame(x, y), frame(x, y), frame(x, y), 255];
  const { data, ...size } = crop(stackOf(inColour(left), inColour(bottom)));
  assert.deepEqual(size, { width: 36, height: 25, depth: 2 });
  assert.deepEqual([data[0], data[4 * 899], data[4 * 900], data.length], [100, 100, 200, 7200]);
  assert.deepEqual(new Set(crop(stackOf(left, bottom), { angle: 10, resample: "nearest" }).data), new Set([100, 200]));
});

test("a pixel has a label only if all frames agree", () => {
  const splitAt = (column) => (x) => (x < column ? 1 : 2);
  const found = findEachLabel(stackOf(splitAt(10), splitAt(25)));
  assert.deepEqual([found.get(1).width, found.get(2).width], [10, 15]);
});

test("a depth that does not suit is refused", () => {
  assert.throws(() => find({ ...stackOf(left, bottom), depth: 3 }), /3 frames of 40×30/);
  assert.throws(() => find({ ...stackOf(left), depth: 0 }), /depth/);
  assert.throws(() => find(stackOf(left), { mask: stackOf(left, left) }), /it has 2 frames/);
});

test("findBox finds the largest box, with limits and for each label", () => {
  const stack = stackOf(
    (x) => (x < 10 ? 200 : 0),
    (x, y) => (x < 30 ? 200 : y < 2 ? 7 : 0),
    (x) => (x < 30 ? 200 : 0),
  );
  assert.deepEqual(findBox(stack), { x: 0, y: 0, z: 1, width: 30, height: 30, depth: 2, volume: 1800 });
  assert.equal(findBox(stack, { cube: true }).volume, 27);
  assert.equal(findBox(stack, { minSize: [1, 1, 3], maxSize: [4, Infinity, 3] }).volume, 360);
  assert.equal(findBox(stack, { contains: [35, 0, 0] }), null);
  const volumes = [...findBox(stack, { eachLabel: true })].map(([label, box]) => [label, box.volume]);
  assert.deepEqual(Object.fromEntries(volumes), { 7: 20, 200: 1800 });
  assert.equal(findBox(stack, { eachLabel: true, background: 7 }).get(7), null);
  assert.throws(() => findBox(stack, { angle: 3 }), /angle: does not apply to a box/);
  assert.throws(() => findBox(stack, { minSize: [1, 1] }), /minSize: .* a depth/);
});

test("each label has a list of ties", () => {
  const ties = findEachLabel({ data: [3, 0, 3, 5, 5], width: 5, height: 1 }, { ties: true, maxSize: [1, 1] });
  assert.deepEqual(
    [...ties.values()].flat().map(({ label, x }) => `${label} at ${x}`),
    ["3 at 0", "3 at 2", "5 at 3", "5 at 4"],
  );
});
