// Tests that the entry point inrect/polygons gives the main one's answers, or refuses by name.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as d3 from "d3-geo";
import * as main from "inrect";
import * as polygons from "inrect/polygons";
import { box, crsNamed, polygon, randomRing, seeded } from "./shapes.js";

test("both entry points give the same bits", () => {
  for (let seed = 1; seed <= 120; seed++) {
    const random = seeded(seed);
    const [ring, other] = [randomRing(random, [20, 40]), randomRing(random, [27, 43], 4)];
    const regions = [
      ring,
      [ring, other],
      polygon(ring.map(([x, y]) => [14 + x / 1e5, 50 + y / 1e5])),
      ...["EPSG:2263", "EPSG:3857"].map((name) => ({ ...polygon(ring), crs: crsNamed(name) })),
    ];
    const choices = [
      {},
      { angle: "any" },
      { angle: "edges", aspect: "1..2", clearance: 0.3 },
      { size: [3, 2], near: "centroid", angle: "10..70" },
      { maxSize: [3, 3], roomiest: true },
      { obstacles: other, contains: [20, 40], margin: 0.1 },
      { alignTo: other, avoid: [[other, 1]] },
      { project: d3.geoMercator() },
    ];
    const [expected, found] = [main, polygons].map(({ find, largestRect }) => {
      const said = [];
      try {
        const options = { ...choices[seed % choices.length], onWarning: (warning) => said.push(warning) };
        return [largestRect(ring), find(regions[seed % regions.length], options), said];
      } catch (error) {
        assert(error instanceof main.InrectError && error instanceof polygons.InrectError, error);
        return error.message;
      }
    });
    assert.deepEqual(found, expected, `seed ${seed}`);
  }
});

test("inrect/polygons refuses what it leaves out", () => {
  const { find } = polygons;
  const plot = box(0, 0, 10, 6);
  const inCrs = (name) => ({ ...polygon(plot), crs: crsNamed(name) });
  for (const [call, cause] of [
    [() => find("POLYGON((0 0,1 0,1 1,0 0))"), /WKT/],
    [() => find("M0 0H1V1Z"), /SVG/],
    [() => find(plot, { obstacles: "POINT(1 1)" }), /obstacles.*WKT/],
    [() => find({ data: [1], width: 1, height: 1 }), /masks/],
    [() => find(null, { sheet: [1, 1] }), /sheet/],
    [() => find(null, { disc: 1 }), /disc/],
    [() => find(plot, { slope: "z" }), /slope/],
    [() => find(plot, { azimuth: 90 }), /azimuth/],
    [() => find(inCrs('LOCAL_CS["site",UNIT["metre",1]]')), /crs/],
  ])
    assert.throws(call, ({ message }) => cause.test(message) && message.includes('import from "inrect"'));
  assert.throws(() => find(inCrs("EPSG:25832"), { obstacles: inCrs("EPSG:25833") }), /reproject/);
  assert.equal(find(inCrs("EPSG:25832"), { obstacles: inCrs("urn:ogc:def:crs:EPSG::25832") }), null);
});
