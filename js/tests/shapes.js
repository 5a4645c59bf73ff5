// Makes shapes for the tests, and compares their results.

import assert from "node:assert/strict";

export const box = (x, y, right, top) => [
  [x, y],
  [right, y],
  [right, top],
  [x, top],
];

export const polygon = (...rings) => ({ type: "Polygon", coordinates: rings.map((ring) => [...ring, ring[0]]) });
export const feature = (geometry, properties = {}) => ({ type: "Feature", properties, geometry });
export const collection = (features, members) => ({ type: "FeatureCollection", features, ...members });
export const crsNamed = (name) => ({ type: "name", properties: { name } });

/** Returns a generator of numbers from 0 to 1. */
export function seeded(seed) {
  let state = (seed * 7919 + 104729) % 2147483647;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

/** Returns a counter-clockwise ring that does not cross itself, up to `radius` from its centre. */
export function randomRing(random, [x, y] = [0, 0], radius = 10) {
  const count = 4 + Math.floor(20 * random());
  return Array.from({ length: count }, (_, index) => {
    const [angle, distance] = [(2 * Math.PI * (index + 0.9 * random())) / count, radius * (0.3 + 0.7 * random())];
    return [x + distance * Math.cos(angle), y + distance * Math.sin(angle)];
  });
}

/** Asserts that two numbers, or two nested lists of numbers, agree to this fraction. */
export function assertNear(actual, expected, message = "", tolerance = 1e-9) {
  const [found, wanted] = [actual, expected].map((value) => [value].flat(Number.POSITIVE_INFINITY));
  const isNear = (value, index) => Math.abs(value - wanted[index]) <= tolerance * Math.max(Math.abs(wanted[index]), 1);
  assert(found.length === wanted.length && found.every(isNear), `${message}: ${found} is not ${wanted}`);
}
