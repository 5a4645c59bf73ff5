// Tests the replacement for d3plus's largestRect.

import assert from "node:assert/strict";
import { test } from "node:test";
import { find, largestRect } from "inrect";
import { assertNear, box, randomRing, seeded } from "./shapes.js";

const BOX = box(0, 0, 10, 6);

test("largestRect has d3plus's arguments, defaults and result", () => {
  const [cos, sin] = [Math.cos(Math.PI / 6), Math.sin(Math.PI / 6)];
  const rotated = BOX.map(([x, y]) => [x * cos - y * sin, x * sin + y * cos]);
  const rounded = ({ width, height, angle }) => [width, height, angle].map((number) => Math.round(number * 1e6) / 1e6);
  const found = largestRect(rotated);
  assert.deepEqual(Object.keys(found), ["area", "cx", "cy", "width", "height", "angle", "points"]);
  assert.deepEqual([rounded(found), found.points.length, found.points[4]], [[10, 6, 30], 5, found.points[0]]);
  assert.deepEqual(rounded(largestRect(rotated, { angle: "-30", aspectRatio: [1, 2], cache: false })), [10, 5, 30]);
  assert.deepEqual(rounded(largestRect(box(0, 0, 100, 1))), [15, 1, 0]);
  assert.equal(largestRect(box(0, 0, 100, 1), { origin: [70, 0.5] }).cx, 70);
  assert.deepEqual(
    rounded(largestRect(box(0, 0, 4, 4), { origin: null, aspectRatio: null, minWidth: null })),
    [4, 4, 0],
  );
  for (const nothing of [
    largestRect(BOX, { minAspectRatio: 20 }),
    largestRect([]),
    largestRect(box(0, 0, 5, 0)),
    largestRect(BOX, { minHeight: 7 }),
  ])
    assert.equal(nothing, null);
});

test("largestRect takes the points that d3plus takes", () => {
  const expected = largestRect(BOX);
  for (const points of [
    [...BOX, BOX[0]],
    BOX.map((point) => Float32Array.from(point)),
    BOX.map((point) => point.map(String)),
    BOX.map((point) => point.map((value) => new Date(value))),
    BOX.map(([x, y]) => ({ 0: x, 1: y, data: { x } })),
    BOX.map(([x, y], index) => [x, y, 100 * index, "name", null]),
    { length: 4, ...BOX },
  ])
    assert.deepEqual(largestRect(points), expected);
  const strip = box(0, 0, 100, 1);
  for (const origin of [["70", "0.5"], Float64Array.of(70, 0.5), [Float64Array.of(70, 0.5)]])
    assert.equal(largestRect(strip, { origin, minWidth: "2", maxAspectRatio: "4" }).cx, 70);
  for (const bad of [null, "12", [1], [1, null], [1, ""], ["a", 1], [Number.NaN, 1], { x: 1, y: 1 }])
    assert.throws(() => largestRect([...BOX, bad]), /point 4 is not two numbers/);
});

test("largestRect finds the best of 36 separate searches, and its fields agree with its points", () => {
  for (let seed = 1; seed <= 60; seed++) {
    const ring = randomRing(seeded(seed));
    const least = seed % 3 === 0 ? [3, 3] : seed % 3 === 1 ? [0, 0] : [6, 2];
    const areaAt = (step) => find(ring, { angle: 5 * step, aspect: "1..15", minSize: least })?.area ?? 0;
    const found = largestRect(ring, seed % 3 === 1 ? {} : { minWidth: least[0], minHeight: least[1] });
    assertNear(found?.area ?? 0, Math.max(...Array.from({ length: 36 }, (_, step) => areaAt(step))), `seed ${seed}`);
    if (!found) continue;
    const { cx, cy, width, height, angle, points } = found;
    assert(width >= height * (1 - 1e-9) && angle > -90 && angle <= 90, `seed ${seed}`);
    const [cos, sin] = [Math.cos, Math.sin].map((of) => of((angle * Math.PI) / 180));
    const corners = box(-width / 2, -height / 2, width / 2, height / 2);
    const expected = corners.map(([x, y]) => [cx + x * cos - y * sin, cy + x * sin + y * cos]);
    assertNear(points.slice(0, 4), expected, `seed ${seed}`);
  }
});

test("in a long list of angles, the earliest still wins a tie", () => {
  // The longest edge is upright, so the search starts at 90°.
  const angleOf = (angle) => find(box(0, 0, 6, 10), { angle }).angle;
  assert.deepEqual(["10,20,0,30,90", "10,20,90,30,0"].map(angleOf), [0, 90]);
});
