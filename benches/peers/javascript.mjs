// Compares the npm package with d3plus in one Node.js process, on the shells of a GeoJSON file.
// usage: node javascript.mjs FILE
import assert from "node:assert";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import * as d3plus from "d3plus-shape";
import { find, largestRect } from "inrect";
import * as small from "inrect/polygons";

const ROUNDS = 5;
const TOOLS = [
  (ring) => d3plus.largestRect(ring, { cache: false }),
  (ring) => largestRect(ring),
  (ring) => find(ring, { angle: "any" }),
  (ring) => find(ring),
  (ring) => small.largestRect(ring),
];

const file = process.argv[2];
const shellOf = ({ geometry }) => (geometry.type === "Polygon" ? geometry.coordinates : geometry.coordinates[0])[0];
const rings = JSON.parse(readFileSync(file, "utf8")).features.map(shellOf);
const least = TOOLS.map(() => Number.POSITIVE_INFINITY);
for (let round = 0; round < ROUNDS; round++) {
  const [, stepped, rotated, aligned, ofSmall] = TOOLS.map((tool, index) => {
    const start = performance.now();
    const found = rings.map(tool);
    least[index] = Math.min(least[index], performance.now() - start);
    return found;
  });
  assert.deepEqual(ofSmall, stepped);
  const bestOther = (at) => Math.max(stepped[at].area, aligned[at].area);
  assert(rotated.every(({ upperBound }, at) => bestOther(at) <= upperBound * (1 + 1e-9)));
}
const [theirs, ...ours] = least;
const cells = [`${Math.round((1000 * theirs) / rings.length)} µs`, ...ours.map((time) => (theirs / time).toFixed(1))];
console.log(`| ${basename(file, ".geojson")} | ${cells.join(" | ")} |`);
