// Tests the packed package, installed outside the checkout.

import assert from "node:assert/strict";
import { execFileSync, execSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, before, test } from "node:test";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { build } from "vite";
import { launch, NEEDS_BROWSER } from "./browser.js";

const folder = mkdtempSync(join(tmpdir(), "inrect-"));
const AREA = "find([[0, 0], [10, 0], [10, 6], [0, 6]]).area";
const write = (name, text) => writeFileSync(join(folder, name), text);

function checkTypes(file) {
  const flags = ["--noEmit", "--strict", "--module", "nodenext"];
  execFileSync(resolve("node_modules/.bin/tsc"), [...flags, file], { cwd: folder, stdio: "inherit" });
}

before(() => {
  write("package.json", '{ "type": "module" }');
  const [{ filename }] = JSON.parse(execSync(`npm pack --json --ignore-scripts --pack-destination "${folder}"`));
  execSync(`npm install --silent --offline --no-audit ./${filename}`, { cwd: folder });
});
after(() => rmSync(folder, { recursive: true }));

test("it runs in Node.js, and its types check", () => {
  write(
    "main.ts",
    `import { type Crop, crop, find } from "inrect";
    export const area: number | undefined = ${AREA.replace(").", ")?.")};
    const image = { data: [1], width: 1, height: 1 };
    export const one: Crop | null = crop(image, { aspect: 1 });
    export const several: Crop[][] = [crop(image, { count: 2 }), crop(image, { eachPart: true })];`,
  );
  checkTypes("main.ts");
  write("node.js", `import { find } from "inrect"; console.log(${AREA});`);
  assert.equal(execFileSync(process.execPath, ["node.js"], { cwd: folder, encoding: "utf8" }), "60\n");
});

test("inrect/polygons has types of its own, which take d3's projections and GeoJSON's features", () => {
  // d3's types are found through the checkout, since the folder has nothing but the package.
  const d3 = JSON.stringify(resolve("node_modules/@types/d3-geo/index.js"));
  write(
    "map.ts",
    `import { find, findMany, InrectError, largestRect } from "inrect/polygons";
    import { findMany as findAny } from "inrect";
    import type { ExtendedFeatureCollection, GeoIdentityTransform, GeoProjection } from ${d3};
    declare const map: ExtendedFeatureCollection;
    declare const project: GeoProjection | GeoIdentityTransform;
    const all = findMany(map, { project, aspect: (feature) => feature.properties?.name.length });
    export const areas: (number | undefined)[] = all.map((one) => (one instanceof InrectError ? 0 : one?.area));
    findAny([[[0, 0]], "M0 0H1V1Z", null], { project: ([x, y]) => [x, -y], margin: (_, index) => index });
    largestRect([new Float32Array(2), ["1", "2"]]);
    // @ts-expect-error
    find("M0 0H1V1Z");
    // @ts-expect-error
    find([[0, 0]], { slope: 30 });`,
  );
  checkTypes("map.ts");
});

test("a bundle of find from inrect/polygons runs, and is at most 300 kB gzipped", () => {
  write("small.js", `import { find } from "inrect/polygons"; console.log(${AREA});`);
  buildSync({ absWorkingDir: folder, entryPoints: ["small.js"], bundle: true, format: "esm", outfile: "bundle.js" });
  const size = gzipSync(readFileSync(join(folder, "bundle.js"))).length;
  assert(size <= 300_000, `it has ${size} bytes`);
  assert.equal(execFileSync(process.execPath, ["bundle.js"], { cwd: folder, encoding: "utf8" }), "60\n");
});

test("it runs from a module script and a worker, plain or built by Vite", NEEDS_BROWSER, async (context) => {
  for (const [name, from] of [
    ["plain", "./node_modules/inrect/dist/index.js"],
    ["small", "./node_modules/inrect/dist/polygons.js"],
    ["index", "inrect"],
  ]) {
    const start = `import { find } from "${from}";`;
    write(`${name}-worker.js`, `${start} postMessage(${AREA});`);
    const worker = `new Worker(new URL("./${name}-worker.js", import.meta.url), { type: "module" })`;
    write(
      `${name}.html`,
      `<script type="module">${start} ${worker}.onmessage = ({ data }) => { document.title = data + ${AREA}; };</script>`,
    );
  }
  await build({ root: folder, base: "./", logLevel: "error" });
  const server = createServer(({ url }, response) => {
    response.setHeader("content-type", url.endsWith(".js") ? "text/javascript" : "text/html");
    response.end(url.endsWith(".ico") ? "" : readFileSync(join(folder, url)));
  }).listen(0, "127.0.0.1");
  const browser = await launch();
  context.after(() => browser.close().then(() => server.close()));
  for (const path of ["plain.html", "small.html", "dist/index.html"]) {
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${server.address().port}/${path}`);
    await page.waitForFunction(() => document.title);
    assert.equal(await page.title(), "120");
  }
});
