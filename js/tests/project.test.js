// Tests the option project and SVG paths, each against the other and against d3.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as d3 from "d3-geo";
import { find, findBox, findDisjoint, findMany, largestRect, pack } from "inrect";
import { assertNear, box, collection, crsNamed, feature, polygon, randomRing, seeded } from "./shapes.js";

const clockwise = (ring) => [...ring].reverse();
const LAND = polygon(clockwise(box(0, 0, 40, 30)));
const refusal = (option) => ({ name: "InrectError", option });

test("a d3 projection gives the outline that d3.geoPath draws", () => {
  const projections = [
    d3.geoEqualEarth(),
    d3.geoOrthographic().rotate([170, -20]),
    d3.geoMercator().clipExtent([
      [200, 100],
      [900, 400],
    ]),
    d3.geoAzimuthalEqualArea().rotate([0, 90]),
    d3.geoAlbersUsa(),
  ];
  let [hidden, cut] = [0, 0];
  for (let seed = 1; seed <= 50; seed++) {
    const random = seeded(seed);
    const centre = [[180, -100, 360 * random()][seed % 3], 80 * random() - 40];
    const land = polygon(clockwise(randomRing(random, centre, 40)), randomRing(random, centre, 3));
    const project = projections[seed % projections.length];
    const path = d3.geoPath(project).digits(null)(land);
    assert.deepEqual(find(land, { project, aspect: 2 }), path && find(path, { aspect: 2 }), `seed ${seed}`);
    hidden += path === null;
    cut += path?.split("M").length > 3;
  }
  assert(hidden > 0 && cut > 0);
});

test("a cap around a pole, a hemisphere and the sphere are regions", () => {
  const project = d3.geoOrthographic().rotate([0, -90]).scale(100).precision(0.01);
  const circle = (radius) => d3.geoCircle().center([0, 90]).radius(radius).precision(1)();
  const areas = [circle(30), circle(90), { type: "Sphere" }].map((region) => find(region, { project }).area);
  assertNear(areas, [5000, 20_000, 20_000], "", 2e-3);
});

test("a ring may run either way, unless either side of it may be meant", () => {
  const project = d3.geoEquirectangular();
  const [shell, hole] = [box(0, 0, 40, 30), box(10, 10, 20, 20)];
  const expected = find(polygon(clockwise(shell), hole), { project }).area;
  for (const outer of [shell, clockwise(shell)])
    assertNear(find(polygon(outer, clockwise(hole)), { project }).area, expected);
  for (const center of [
    [-165, -23],
    [0, 90],
    [20, -80],
  ])
    assert.throws(() => find(d3.geoCircle().center(center).radius(100)(), { project }), /rest of the globe/);
  const along = (y, step) => Array.from({ length: 35 }, (_, index) => [step * (index - 17), y]);
  const vast = [...along(80, 10), ...along(-80, -10), [-170, 80]];
  assert.throws(() => find(polygon(clockwise(vast)), { project }), /rest of the globe/);
  for (const region of [polygon(vast), clockwise(vast)])
    assert(Math.abs(project.invert(find(region, { project }).center)[1]) < 1e-6);
  assertNear(find([shell, clockwise(hole)], { project }).area, expected);
  assert.equal(find(polygon(shell, hole), { project: d3.geoIdentity().reflectY(true) }).area, 600);
  assert.throws(() => find(box(0, 0, 500, 500), { project }), /no longitude and latitude/);
});

test("a function projects the region, its obstacles and its points, and lengths are pixels", () => {
  const project = ([x, y]) => [10 * x, -10 * y];
  const found = find(LAND, { project, obstacles: [10, 15], contains: [5, 15], margin: 5 });
  assert.deepEqual([found.area, found.center, found.units], [90 * 290, [50, -150], undefined]);
  assert.deepEqual(find(LAND, { project, size: [20, 10], near: [30, 20] }).center, [300, -200]);
  assert.equal(pack(LAND, { project, size: [100, 100] }).count, 12);
  assert.equal(findDisjoint(LAND, 2, { project, size: [200, 300] }).length, 2);
  assert.equal(largestRect(box(0, 0, 40, 30), { project, origin: [1, 1] }).area, 120_000);
  const inUtm = collection([feature(LAND)], { crs: crsNamed("EPSG:25832") });
  assert.deepEqual(findMany(inUtm, { project }), [find(LAND, { project })]);
  assert.throws(() => findMany(inUtm, { project, obstacles: lineAt(9) }), refusal("project"));
});

function lineAt(x) {
  return { type: "LineString", coordinates: [-10, 50].map((y) => [x, y]) };
}

test("obstacles are drawn as the region is, and those off the map do not count", () => {
  const project = d3.geoOrthographic();
  const free = find(LAND, { project });
  const beside = find(LAND, { project, obstacles: lineAt(20), contains: [5, 5] });
  const half = find(polygon(clockwise(box(0, 0, 20, 31.5))), { project });
  assertNear(beside.area, half.area, "", 0.05);
  const behind = { type: "MultiPoint", coordinates: [[160, 15]] };
  assert.deepEqual(find(LAND, { project, obstacles: behind, onWarning() {} }), free);
  assert(find(LAND, { project, obstacles: box(15, 10, 25, 20) }).area < free.area / 2);
  const far = polygon(clockwise(box(150, 0, 170, 30)));
  const [near, hidden] = findMany([LAND, far], { project, near: d3.geoCentroid });
  assertNear(near.area, free.area);
  assert.equal(hidden, null);
});

test("what project cannot take is refused by name", () => {
  const project = d3.geoOrthographic();
  const mask = { data: [1], width: 1, height: 1 };
  for (const [call, option] of [
    [() => find(LAND, { project, contains: [180, 0] }), "contains"],
    [() => find(LAND, { project: ([x, y]) => (x > 0 ? null : [x, y]) }), "project"],
    [() => find(LAND, { project, geographic: true }), "geographic"],
    [() => find(LAND, { project, crs: 4326 }), "crs"],
    [() => find(LAND, { project, slope: 30, azimuth: 0 }), "slope"],
    [() => find(null, { project, sheet: [1, 1] }), "sheet"],
    [() => find("M0 0H1V1Z", { project }), "project"],
    [() => find(LAND, { project, obstacles: "POINT(1 1)" }), "project"],
    [() => find(mask, { project }), "project"],
    [() => findBox(mask, { project }), "project"],
  ])
    assert.throws(call, refusal(option));
  assert.throws(() => find(LAND, { project: "mercator" }), TypeError);
});

test("a path is filled by the nonzero rule, and its curves are exact", () => {
  assert.equal(find("M0 0H10V6H0Z M4 2H6V4H4Z").area, 60);
  assert.equal(find("M0 0H10V6H0Z M4 2V4H6V2Z").area, 24);
  assert.equal(find("m0 0h6v6h-6z m4 0h6v6h-6").area, 60);
  const { area, corners } = find("M-5 0A5 5 0 0 0 5 0A5 5 0 0 0-5 0");
  assertNear(area, 50, "", 1e-5);
  assert(corners.every(([x, y]) => Math.hypot(x, y) <= 5));
  // Under the parabola y = 1 − x², the best rectangle has its corners at x² = 1/3.
  assertNear(find("M-1 0Q0 2 1 0Z").area, 4 / 3 / Math.sqrt(3), "", 1e-5);
  assert.equal(find("M1 1"), null);
  assert.throws(() => find("M0 0L1"), /not valid SVG path data/);
  assert.throws(() => find(box(0, 0, 9, 9), { obstacles: "M0 0L9 9" }), refusal("obstacles"));
});

test("holes that overlap or leave their shell, and parts that overlap, mean what they do without a projection", () => {
  const parts = { type: "MultiPolygon", coordinates: [[box(0, 0, 10, 10)], [clockwise(box(5, 0, 15, 10))]] };
  const regions = [
    polygon(box(0, 0, 20, 20), box(1, 1, 18, 19), box(2, 1, 19, 19)),
    polygon(box(0, 0, 10, 10), box(8, -20, 40, 30)),
    parts,
  ];
  const onSphere = d3
    .geoEquirectangular()
    .scale(180 / Math.PI)
    .precision(0);
  for (const project of [d3.geoIdentity(), onSphere, { stream: (sink) => onSphere.stream(sink) }])
    for (const [index, area] of [20, 80, 150].entries()) assertNear(find(regions[index], { project }).area, area);
  for (const ring of [box(-5, -5, 4, 3), clockwise(box(-5, -5, 4, 3))]) {
    const project = d3.geoIdentity().clipExtent([
      [0, 0],
      [10, 10],
    ]);
    assertNear(find(ring, { project }).area, 12);
  }
});
