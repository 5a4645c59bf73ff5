// Runs the table of cases that the command and Python run too. tests/test_front_ends.py says what a line holds.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { crop, find, findCrop, findDisjoint, findEachPart, InrectError, pack } from "inrect";

const camelCase = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
const listOf = (value) => [value].flat();

/** Converts rows of digits or of numbers to pixels. WKT and GeoJSON stay as they are. */
function regionOf(given) {
  if (!Array.isArray(given)) return given;
  return { data: given.flatMap((row) => [...row].map(Number)), width: given[0].length, height: given.length };
}

function rowsOf({ data, width, height }) {
  return Array.from({ length: height }, (_, y) => [...data.subarray(y * width, (y + 1) * width)]);
}

function findAny(region, { count, eachPart, ...options }) {
  if (eachPart) return findEachPart(region, options);
  return count ? findDisjoint(region, count, options) : find(region, options);
}

/** Asserts that two values, or two lists of values, agree. Numbers need only agree to five digits. */
function assertNear(actual, expected) {
  const wanted = listOf(expected);
  const isNear = (value, index) => Math.abs(value - wanted[index]) <= 1e-5 * Math.abs(wanted[index]);
  assert.deepEqual(
    listOf(actual).map((value, index) => (isNear(value, index) ? wanted[index] : value)),
    wanted,
  );
}

for (const line of readFileSync("tests/cases.jsonl", "utf8").trim().split("\n")) {
  const {
    name,
    command = "find",
    region: given = null,
    options: named,
    expect,
    says,
    has = {},
    pixels,
  } = JSON.parse(line);
  test(name, () => {
    const region = regionOf(given);
    const warnings = [];
    const options = { onWarning: (warning) => warnings.push(warning) };
    for (const [key, value] of Object.entries(named))
      options[camelCase(key)] = key === "mask" ? regionOf(value) : value;
    const solve = () => listOf({ find: findAny, pack, crop: findCrop }[command](region, options));
    // A message must name options as JavaScript does, and not as flags or in snake case.
    const isSaid = (message) => message.includes(camelCase(says)) && !/--|[a-z]_[a-z]/.test(message);
    if (expect === "refused") {
      assert.throws(solve, (error) => error instanceof InrectError && isSaid(error.message));
      return;
    }

    // A list of ties has no entry for a miss.
    const found = solve();
    const results = found.length || !options.ties ? found : [null];
    assert.deepEqual(warnings.map(isSaid), says ? [true] : []);
    const measures = results.map((result) => result?.[command === "pack" ? "count" : "area"] ?? 0);
    assertNear(measures, expect === "undecided" ? [0] : expect);
    for (const [key, value] of Object.entries(has)) assertNear(results[0][camelCase(key)], value);
    if (command === "crop") assert.deepEqual(listOf(crop(region, options) ?? []).map(rowsOf), pixels);
  });
}
