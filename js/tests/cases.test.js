// The table of cases that the command and Python run too. tests/test_front_ends.py says what a line holds.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { find, findDisjoint, findEachPart, InrectError } from "inrect";

const camelCase = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
const isNear = (a, b) => Math.abs(a - b) <= 1e-5 * Math.abs(b);

for (const line of readFileSync("tests/cases.jsonl", "utf8").trim().split("\n")) {
  const { name, region: given, options: named, expect, says, has = {} } = JSON.parse(line);
  test(name, () => {
    const { count, eachPart, ...options } = Object.fromEntries(
      Object.entries(named).map(([key, value]) => [camelCase(key), value]),
    );
    const maskOf = (rows) => ({ data: [...rows.join("")].map(Number), width: rows[0].length, height: rows.length });
    const [region, warnings] = [typeof given === "string" ? given : maskOf(given), []];
    options.onWarning = (warning) => warnings.push(warning);
    const solve = () =>
      eachPart ? findEachPart(region, options) : count ? findDisjoint(region, count, options) : [find(region, options)];
    const isSaid = (message) => message.includes(camelCase(says)) && !/--|[a-z]_[a-z]/.test(message);
    if (expect === "refused")
      return assert.throws(solve, (error) => error instanceof InrectError && isSaid(error.message));
    const results = solve();
    assert.deepEqual(warnings.map(isSaid), says ? [true] : []);
    const areas = expect === "undecided" ? [0] : expect;
    assert.deepEqual(
      results.map((result, index) => isNear(result?.area ?? 0, areas[index])),
      areas.map(() => true),
    );
    for (const [key, value] of Object.entries(has))
      assert([results[0][key]].flat().every((one, index) => isNear(one, [value].flat()[index])));
  });
}
