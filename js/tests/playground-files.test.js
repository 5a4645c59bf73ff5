// Tests that the playground reads and writes files as the command does.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { BOX, copiedCommand, download, drop, enter, onPage, pixelsOf, run, shows } from "./page.js";

const open = (page, name) => drop(page, name, readFileSync(`examples/${name}`));

async function assertCommandAgrees(page) {
  await shows(page, "Proven");
  const command = await copiedCommand(page);
  const printed = JSON.parse(run(`${command.replace(/-o \S+$/, "--dry-run")} --json`));
  const shown = Number((await page.textContent("#headline")).replaceAll(",", "").match(/[\d.]+/)[0]);
  assert(Math.abs(shown / (printed.count ?? printed.inside?.area ?? printed.area) - 1) < 1e-3, command);
}

onPage("each example and each kind of file is answered, and its command gives the same", async (page) => {
  for (const name of await page.locator("#examples button").allTextContents()) {
    await page.getByRole("button", { name }).click();
    await assertCommandAgrees(page);
  }
  for (const name of ["bracket.dxf", "bubble.svg", "blobs.png", "offcut.wkt", "board.txt", "loop.txt"]) {
    await open(page, name);
    await shows(page, name, "#title");
    await assertCommandAgrees(page);
  }
  await enter(page, "CURVEPOLYGON(CIRCULARSTRING(0 0,20 0,0 0))", /Area (200|199\.)/);
  await assertCommandAgrees(page);
});

onPage("it reads points, grids, tiles and GeoJSON, and shows names as text", async (page) => {
  await enter(page, "[[0, 0], [7, 0], [7, 3], [0, 3]]", "Area 21");
  await enter(page, "0,0\n10,0\n10,6\n0,6", "Area 60");
  await enter(page, "0 0\n10 0\n10 10\n0 10", "Area 100");
  await enter(page, "0111\n1111", "3 × 2");
  await enter(page, '0)\n\n{"BB",\n "WW"}\nReturns: 4', "Area 4 the largest square");
  await enter(page, "POLYGON((14 50,14.001 50,14.001 50.001,14 50.001,14 50))", "“Coordinates: Planar”");
  await page.selectOption("#coordinates", "geographic");
  await shows(page, "Area 7,974.6 m²");
  await page.selectOption("#coordinates", "");

  const name = "<img src=x onerror=alert(1)>";
  const geometry = '{"type":"Polygon","coordinates":[[[14,50],[14.001,50],[14.001,50.001],[14,50.001],[14,50]]]}';
  await page.fill(
    "#text",
    `{"type":"Feature","id":9007199254740993,"properties":{"name":"${name}"},"geometry":${geometry}}`,
  );
  await shows(page, name, "#title");
  assert.match(String(await download(page, "SVG")), /&lt;img.*111\.2/s);
  assert.match(String(await download(page, "GeoJSON")), /"id":9007199254740993,"properties":\{"name":"<img/);
});

onPage("a chosen feature stays in view when the window gets shorter", async (page) => {
  await page.setViewportSize({ width: 1280, height: 1000 });
  await open(page, "parcels.geojson");
  await shows(page, "4 of 4 fit");
  await page.selectOption("#feature", "1");
  await page.click("#clearance");
  await page.setViewportSize({ width: 1280, height: 600 });
  await page.waitForFunction(() => innerHeight === 600);
  const at = await pixelsOf(page, "#stage .region", 1);
  const [[, top], [, bottom], frame] = [at(0, 0), at(1, 1), await page.locator("#stage").boundingBox()];
  assert(top > frame.y && bottom < frame.y + frame.height && bottom - top > 0.7 * frame.height);
});

onPage("all features of a layer are solved, drawn and saved", async (page) => {
  await open(page, "parcels.geojson");
  await shows(page, "4 of 4 fit");
  await page.fill("#angle", "");
  const [saved, expected] = [await download(page, "GeoJSON"), run("inrect find parcels.geojson -o -")];
  const rounded = (text) => JSON.parse(text, (_, value) => (typeof value === "number" ? value.toPrecision(9) : value));
  assert.deepEqual(rounded(saved), rounded(expected));
  assert.equal(await page.locator("#stage .region").count(), 4);
  await page.mouse.click(...(await pixelsOf(page, "#stage .region", 2))(0.5, 0.5));
  await shows(page, "the largest at 0°");
  await page.click("#edit-feature");
  await page.locator(".handle").first().waitFor();
  assert.deepEqual(rounded(await download(page, "GeoJSON")).features, [rounded(expected).features[2]]);
});

onPage("a tilted photo is straightened, and its crop is the command's", async (page) => {
  await drop(page, "it's.jpg", readFileSync("examples/tilted.jpg"));
  await shows(page, "it's.jpg", "#title");
  assert.deepEqual(await download(page, "Save the crop"), run("inrect crop tilted.jpg -o -"));
  await page.getByRole("button", { name: "Straighten the photo by -7°" }).click();
  await shows(page, "at -7°");
  const { width, height } = JSON.parse(run("inrect crop - --dry-run --json", await download(page, "Save the crop")));
  assert(Math.abs(width - 636) < 5 && Math.abs(height - 416) < 5);
});

onPage("bad input is named beside its control, and the drawing stays", async (page) => {
  const drawn = () => pixelsOf(page, ".result").then((at) => at(0, 0));
  const before = await drawn();
  await page.fill("#aspect", "wide");
  await shows(page, "wide", "#aspect-error");
  await page.fill("#text", "POLYGON((0 0, 1");
  await shows(page, "Your text", "#text-error");
  await drop(page, "plots", "SQLite format 3\0");
  await shows(page, /GeoPackage.*inrect find/, "#text-error");
  assert.deepEqual(await drawn(), before);
  assert(await page.isDisabled("#save-svg"));
});

onPage("large text is read, and stays out of the box", async (page) => {
  const paste = (text) => {
    const event = new Event("paste", { bubbles: true, cancelable: true });
    event.clipboardData = { files: [], getData: () => text + " ".repeat(4e6) };
    return document.querySelector("#text").dispatchEvent(event);
  };
  assert.equal(await page.evaluate(paste, BOX), false);
  await shows(page, "Area 800");
  assert.equal(await page.inputValue("#text"), "");
});

onPage("a puzzle is offered for a loop of corners, and a photo for a mask", async (page) => {
  await enter(page, "0,0\n10,0\n10,4\n7,4\n7,8\n3,8\n3,4\n0,4", "Area 40");
  await page.getByRole("button", { name: "Switch to “Loop of tiles”" }).click();
  await shows(page, "Area 55");
  await open(page, "blobs.png");
  await shows(page, "Switch to “Photo to crop”");
  await page.getByRole("button", { name: "Red tiles" }).click();
  await enter(page, "0 0\n40 0\n40 20\n0 20", "Area 800");
});

onPage("only the options that the user has set carry over, and none that describe the data", async (page) => {
  await page.fill("#margin", "0,025");
  await enter(page, "POLYGON((14 50,14.001 50,14.001 50.001,14 50.001,14 50))", "“Coordinates: Planar”");
  await page.selectOption("#coordinates", "geographic");
  await shows(page, "m²");
  await drop(page, "a.wkt", "POLYGON((0 0,0.55 0,0.55 0.25,0 0.25,0 0))");
  await shows(page, "0.5 × 0.2");
});

onPage("a feature of a layer in degrees is measured at its own latitude", async (page) => {
  const plot = (x, y) => `SRID=4326;POLYGON((${x} ${y},${x}.001 ${y},${x}.001 ${y}.001,${x} ${y}.001,${x} ${y}))`;
  await enter(page, `${plot(10, 60)}\n${plot(12, 42)}`, "2 of 2 fit");
  await page.selectOption("#feature", "0");
  await shows(page, /^55\.8$/, "text.length >> nth=0");
  await page.selectOption("#figure", "rectangle");
  await page.fill("#figure-size", "18 m x 15 m");
  await page.click("#add");
  await shows(page, "Area 270 m²");
});
