// Tests findMany, in both entry points.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as main from "inrect";
import * as polygons from "inrect/polygons";
import { box, collection, crsNamed, feature, polygon, randomRing, seeded } from "./shapes.js";

const { InrectError } = main;
const summary = (all) => all.map((one) => (one instanceof InrectError ? `${one.option}` : (one?.area ?? null)));
const plot = (x, properties) => feature(polygon(box(x, 500, x + 10, 506)), properties);
const lot = feature(polygon(box(14, 50, 14.001, 50.001)));

for (const [name, { find, findMany }] of Object.entries({ main, polygons })) {
  test(`${name}: findMany gives what find gives for each region`, () => {
    const random = seeded(1);
    const trees = { type: "MultiPoint", coordinates: Array.from({ length: 99 }, () => [600 * random(), 500]) };
    const features = Array.from({ length: 30 }, (_, index) =>
      feature(polygon(randomRing(random, [20 * index, 500])), { ratio: 1 + (index % 3) }),
    );
    const varying = {
      aspect: ({ properties }) => properties.ratio,
      angle: (_, index) => (index % 2 ? "any" : undefined),
      roomiest: (_, index) => index % 5 === 0,
      avoid: (_, index) => [[trees, index / 30]],
    };
    const alone = (one, index) => {
      const options = Object.entries(varying).map(([key, of]) => [key, of(one, index)]);
      return find(one, { ...Object.fromEntries(options), margin: 0.1, onWarning() {} });
    };
    assert.deepEqual(findMany(collection(features), { ...varying, margin: 0.1 }), features.map(alone));
  });

  test(`${name}: longitude and latitude are decided once`, () => {
    const small = feature(polygon(box(0, 0, 10, 6)));
    assert.equal(find(small).units, "m");
    assert.deepEqual(summary(findMany(collection([small, plot(0)]))), [60, 60]);
    assert.deepEqual(findMany([lot, null, lot.geometry]), [find(lot), null, find(lot)]);
    const [stated] = findMany(collection([small], { crs: crsNamed("EPSG:2263") }));
    assert.deepEqual([stated.area, stated.units], [60, "us-ft"]);
    assert.deepEqual(summary(findMany([small], { geographic: false })), [60]);
    assert.throws(() => findMany([small, box(0, 0, 10, 6)]), /geographic: false/);
    assert.deepEqual(summary(findMany([small, box(0, 0, 10, 6)], { geographic: false })), [60, 60]);
    const [inDegrees, inUtm] = findMany([lot, { ...plot(0), crs: crsNamed("EPSG:25832") }]);
    assert.deepEqual([/CRS differs/.test(inDegrees.message), inUtm.area], [true, 60]);
  });

  test(`${name}: a bad region or a bad value of a function fails only its own feature`, () => {
    const bad = [{ type: "Point", coordinates: [1, 2] }, polygon(box(0, 0, Number.NaN, 1)), 7, collection([lot, lot])];
    const found = findMany([plot(0), ...bad, feature(null), []]);
    assert.deepEqual(summary(found), [60, ...bad.map(() => "undefined"), null, null]);
    const margins = [1, -1, "wide", null, 9];
    const plots = margins.map(() => plot(0));
    assert.deepEqual(summary(findMany(plots, { margin: (_, at) => margins[at] })), [32, "margin", "margin", 60, null]);
    assert.deepEqual(findMany([]), []);
  });

  test(`${name}: what is wrong for all regions is thrown`, () => {
    const margin = () => 1;
    for (const [regions, options, cause] of [
      [plot(0), {}, /FeatureCollection/],
      [box(0, 0, 1, 1), {}, /one ring/],
      [[], { clearance: -1 }, /clearance/],
      [[plot(0)], { aspect: "wide", margin }, /aspect/],
      [[plot(0)], { obstacles: { type: "Line" }, margin }, /obstacles/],
      [[plot(0)], { colour: margin }, /no option "colour"/],
      [[plot(0)], { ties: true }, /ties/],
      [[plot(0)], { margin: (one) => one.nothing.here }, /here/],
    ])
      assert.throws(() => findMany(regions, options), cause);
  });

  test(`${name}: obstacles are judged over all regions`, () => {
    const warnings = [];
    const options = { obstacles: [3, 503], onWarning: (warning) => warnings.push(warning) };
    assert.deepEqual(summary(findMany([plot(900), plot(0)], { ...options, angle: (_, at) => 90 * at })), [60, 42]);
    assert.deepEqual(warnings, []);
    findMany([plot(900), plot(800)], { ...options, angle: (_, at) => 90 * at });
    assert.match(warnings.join("\n"), /^obstacles: no obstacle comes near[^\n]*$/);

    const onMap = [0, 50].map((x) => box(5000 + x, 5000, 5010 + x, 5006));
    assert.throws(() => findMany(onMap, { obstacles: [14.5, 50.5] }), /none comes near a region/);
    const own = findMany(onMap, { obstacles: (_, at) => (at ? [14.5, 50.5] : [5003, 5003]) });
    assert.deepEqual(summary(own), [42, "obstacles"]);
  });

  test(`${name}: match pairs obstacles with features`, () => {
    const obstacles = collection([feature({ type: "Point", coordinates: [3, 503] }, { lot: "a" })]);
    const found = findMany([plot(0, { lot: "a" }), plot(0, { lot: "b" }), plot(0)], { obstacles, match: "lot" });
    assert.deepEqual(summary(found), [42, 60, "match"]);
  });

  test(`${name}: a warning about many regions comes once`, () => {
    const warnings = [];
    const ring = lot.geometry.coordinates[0];
    findMany([box(0, 0, 1, 1), ring, ring], { onWarning: (warning) => warnings.push(warning) });
    assert.match(warnings.join("\n"), /^region 1 and 1 more: [^\n]*longitude[^\n]*$/);
  });
}

test("the main entry point takes WKT, paths and masks in a list", () => {
  const mask = { data: [1, 1, 0], width: 3, height: 1 };
  const found = main.findMany(["POLYGON((0 0,2 0,2 3,0 3,0 0))", "M0 0H4V2H0Z", mask, "POLYGON((", "M0 0L"]);
  assert.deepEqual(summary(found), [6, 8, 2, "undefined", "undefined"]);
  assert.deepEqual(summary(main.findMany([mask, mask], { invert: (_, index) => index > 0 })), [2, 1]);
  const square = (srid) => `SRID=${srid};POLYGON((0 0,2 0,2 2,0 2,0 0))`;
  assert.deepEqual(summary(main.findMany([null, square(25832), square(2263)])), [null, 4, "undefined"]);
});

test("a region takes on no CRS in degrees from its neighbour, and compound CRSs are told apart", () => {
  const ring = [
    [0, 0],
    [1, 0],
    [1, 1],
    [0, 1],
    [0, 0],
  ];
  const declared = (name) => ({ type: "Polygon", coordinates: [ring], crs: { properties: { name }, type: "name" } });
  assert.throws(() => main.findMany([declared("EPSG:4326"), ring]), /others are plain/);
  assert.match(main.findMany([declared("EPSG:2263+5703"), declared("EPSG:28992+5703")])[1].message, /CRS differs/);
  assert.equal(main.findMany([declared("EPSG:28992"), declared("urn:ogc:def:crs:EPSG::28992")])[1].area, 1);
});
