// Tests drawing and measuring on the playground, and that no work is lost.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { BOX, download, drawn, drop, enter, onPage, PAGE, pixelsOf, shows } from "./page.js";

/** The first release of the playground wrote this link. It must open for good. */
const LINK_OF_VERSION_1 =
  "#v1.RU-7DsIwDPwXzxkAMXXkNyoGt0QhNNghTsRL_XfsFoGX89nxXe4N0oaLHyt0b5ginaADOWP24IDw6pUe-KEkc3oGJoGu19q4zdH1-x_sDBfQcsCDVByTt9fH2cGteamRyUwCY1LVhCXoUJUlvsxGO6SQrEV6GpO8_Ms2GWv1Re-h8F10EDCvG3XBgjTa3Vb5VXUjrbsBxykUbksq5dxqivQ1s07-gmtoDX9rWDzM8wc";

const lengthsOn = async (page) => {
  await drawn(page);
  return page.locator("text.length").allTextContents();
};

async function type(page, selector, text) {
  await page.fill(selector, text);
  await page.press(selector, "Enter");
}

async function add(page, figure, size, role) {
  await page.press("#stage", "Escape");
  await page.selectOption("#figure", figure);
  await page.selectOption("#role", role);
  await type(page, "#figure-size", size);
}

async function reload(page) {
  await page.waitForFunction(() => dispatchEvent(new Event("beforeunload", { cancelable: true })));
  await page.reload();
}

onPage("the pointer drags, adds, removes and draws, with undo", async (page) => {
  await enter(page, BOX, "Area 800");
  const at = await pixelsOf(page, "#stage .region");
  await page.mouse.move(...at(1, 0.5));
  await page.mouse.down();
  await page.mouse.move(...at(0.75, 0.5), { steps: 4 });
  await page.mouse.up();
  await shows(page, "Area 600");
  await page.click("#remove");
  await shows(page, "Area 800");
  await page.click("#undo");
  await shows(page, "Area 600");
  await page.keyboard.press("Control+z");
  await shows(page, "Area 800");
  for (const [tool, left, area] of [
    ["Hole", 0.125, 600],
    ["Obstacle", 0.75, 400],
  ]) {
    await page.getByRole("radio", { name: tool }).check();
    for (const [across, down] of [
      [0, 0.25],
      [0.125, 0.25],
      [0.125, 0.75],
      [0, 0.75],
      [0, 0.25],
    ])
      await page.mouse.click(...at(left + across, down));
    await shows(page, `Area ${area}`);
  }
  await page.mouse.wheel(0, -100);
  const isWider = (right) => document.querySelector("#stage .region").getBoundingClientRect().right > right + 9;
  await page.waitForFunction(isWider, at(1, 0)[0]);
});

onPage("Escape cancels a drag, and a run of arrow keys is one step", async (page) => {
  await enter(page, BOX, "Area 800");
  const at = await pixelsOf(page, "#stage .region");
  await page.mouse.move(...at(1, 0.5));
  await page.mouse.down();
  await page.mouse.move(...at(0.75, 0.5), { steps: 4 });
  await shows(page, "Area 600");
  await page.keyboard.press("Escape");
  await page.mouse.move(...at(0.5, 0.5));
  await page.mouse.up();
  await shows(page, "Area 800");
  for (const key of ["n", "ArrowRight", "ArrowRight", "ArrowUp"]) await page.press("#stage", key);
  await shows(page, /Area 7\d\d/);
  await page.click("#undo");
  await shows(page, "Area 800");
  await page.click("#undo");
  await shows(page, "garage", "#title");
});

onPage("the keyboard alone edits, draws and repaints", async (page) => {
  const press = async (keys) => {
    for (const key of keys.split(" ")) await page.press("#stage", key);
  };
  await enter(page, BOX, "Area 800");
  await press("n Delete");
  await shows(page, "Area 200");
  await page.getByRole("radio", { name: "Move" }).press("ArrowRight");
  await press("ArrowUp Space ArrowRight ArrowRight Space ArrowUp Space Enter");
  await shows(page, "Your drawing", "#title");
  await enter(page, "BW\nWW", "Area 1");
  await press("ArrowDown ArrowRight Space");
  await shows(page, /Area 4.*rows 0/s);
  await page.mouse.click(...(await pixelsOf(page, "#backdrop"))(0.2, 0.8));
  await shows(page, "Area 1");
});

onPage("a plot is made of typed sizes, and a house that fits only when turned is offered", async (page) => {
  await add(page, "rectangle", "18 x 15", "outline");
  await page.getByRole("radio", { name: "One size" }).check();
  for (const [name, value] of Object.entries({ size: "9x12", clearance: "3,0", angle: "0°" }))
    await page.fill(`#${name}`, value);
  await shows(page, "Nothing fits at 0°");
  assert.deepEqual(await lengthsOn(page), ["18", "15", "18", "15"]);
  const [[left], [right]] = [0, 1].map(await pixelsOf(page, "#stage .region"));
  assert(Math.abs((await page.getAttribute(".kept", "stroke-width")) - ((right - left) * 6) / 18) < 0.1);
  await page.getByRole("button", { name: "It fits when turned by 90°" }).click();
  await shows(page, "It fits at 90°");

  await page.getByRole("radio", { name: "Largest" }).check();
  await page.fill("#clearance", "");
  await page.fill("#aspect", "any");
  await page.mouse.click(...(await pixelsOf(page, "text.length"))(0.5, 0.5));
  await page.keyboard.type("20,5\n");
  await shows(page, "Area 307.5");
  await type(page, "#corner-x", "-1");
  assert.equal((await lengthsOn(page))[0], "21.5");
  await add(page, "circle", "10", "outline");
  await shows(page, /Area (50|49\.9)/);
  await add(page, "circle", "4", "obstacle");
  await type(page, "#edge-length", "6");
  await page.fill("#angle", "");
  // Beside a circle of radius 3, within one of radius 5, a box of height 2y has the area 2y (√(25 − y²) − 3).
  await shows(page, /Area 6\.65/);
});

onPage("a sketch snaps to right angles, and takes typed corners", async (page) => {
  await enter(page, BOX, "Area 800");
  const at = await pixelsOf(page, "#stage .region");
  await page.getByRole("radio", { name: "New outline" }).check();
  // The help for this tool is a line shorter, which must not move the drawing.
  const [, top] = (await pixelsOf(page, "#stage .region"))(0, 0);
  assert(Math.abs(top - at(0, 0)[1]) < 0.5);
  for (const [across, down] of [
    [0.25, 0.25],
    [0.75, 0.26],
    [0.755, 0.75],
    [0.245, 0.76],
  ])
    await page.mouse.click(...at(across, down));
  await page.click("#finish");
  await shows(page, /Area 200 the largest/);
  await page.getByRole("radio", { name: "New outline" }).check();
  for (const [x, y] of [
    [0, 0],
    [6, 0],
    [6, 4],
    [0, 4],
  ]) {
    await page.fill("#corner-x", String(x));
    await type(page, "#corner-y", String(y));
  }
  await page.click("#finish");
  await shows(page, "Area 24");
});

onPage("typed lengths mean what they say, or are refused", async (page) => {
  await add(page, "rectangle", "900mm x 600mm", "outline");
  await shows(page, "a width and a height", "#measure-error");
  await add(page, "rectangle", "3000x3000", "outline");
  await page.getByRole("radio", { name: "One size" }).check();
  await page.fill("#size", "3,048x1,524");
  await shows(page, "write 3048 or 3.048", "#size-error");
  await page.getByRole("button", { name: "Roof panels" }).click();
  await page.fill("#size", "1,134x1,722");
  await shows(page, "34 pieces");

  await page.getByRole("button", { name: "Label in a lake" }).click();
  await enter(page, "POLYGON((0 0,10 0,2 5,0 5,0 0))", "Area 15.6");
  await page.press("#stage", "n");
  await page.focus("#edge-length");
  await page.keyboard.press("Control+a");
  await page.keyboard.type("25");
  await shows(page, "Area 33.9");
  const at = await page.locator("#stage").boundingBox();
  await page.getByRole("radio", { name: "Obstacle" }).check();
  await page.mouse.click(at.x + 100, at.y + 100);
  await page.mouse.move(at.x + 300, at.y + 102);
  await page.keyboard.type("3,25\n");
  assert((await lengthsOn(page)).includes("3.25"));
  await page.press("#stage", "Escape");
  await page.click("#undo");
  await page.locator(".sketch").waitFor({ state: "attached" });
});

onPage("a roof has a slope, and a sheet its cuts", async (page) => {
  await enter(page, "POLYGON((0 0,10 0,10 4,0 4,0 0))", "Area 40");
  for (const [name, value] of Object.entries({ slope: "60°", azimuth: "180" })) await page.fill(`#${name}`, value);
  await shows(page, "Area 80 the largest along the eave");
  await page.getByRole("button", { name: "Cut a sheet" }).click();
  await shows(page, "17 pieces fit");
  await drawn(page);
  assert.match(await page.getAttribute(".cuts", "d"), /M.*M/);
  await page.selectOption("#pattern", "grid");
  await page
    .getByRole("button", { name: /17 fit with/ })
    .first()
    .click();
  await shows(page, "17 pieces fit");
});

onPage("typing keeps the options, and every change of subject can be undone", async (page) => {
  await add(page, "rectangle", "8x5", "outline");
  await page.fill("#clearance", "1");
  await shows(page, "Area 18");
  await page.locator("#text").pressSequentially("0,0\n10,0\n10,6\n0,6", { delay: 30 });
  await shows(page, "Area 32");
  await page.getByRole("button", { name: "Red tiles" }).click();
  await shows(page, "Anywhere");
  for (const [button, area] of [
    ["undo", 32],
    ["undo", 18],
    ["redo", 32],
  ]) {
    await page.click(`#${button}`);
    await shows(page, `Area ${area}`);
  }
});

onPage("a reload keeps a drawing, a file and an image, and Back reports no damage", async (page) => {
  await add(page, "circle", "10", "outline");
  await page.fill("#clearance", "1");
  const works = [
    [() => {}, /Area (32|31\.9)/],
    [() => drop(page, "parcels.geojson", readFileSync("examples/parcels.geojson")), /4 of 4 fit.*m²/s],
    [() => drop(page, "blobs.png", readFileSync("examples/blobs.png")), /px².*black is outside/s],
  ];
  for (const [load, expected] of works) {
    await load();
    await shows(page, expected);
    await page.fill("#clearance", "1");
    await reload(page);
    await shows(page, expected);
    assert.equal(await page.inputValue("#clearance"), "1");
  }
  await page.evaluate((link) => location.assign(link), LINK_OF_VERSION_1);
  await shows(page, "Area 684");
  await page.evaluate(() => history.back());
  await shows(page, "blobs.png", "#title");
  await page.evaluate(() => location.assign("#"));
  await shows(page, "garage", "#title");
  assert.equal(await page.textContent("#text-error"), "");
});

onPage("an example takes neither a sketch nor, after a reload, a drawing", async (page) => {
  await add(page, "rectangle", "8x5", "outline");
  await shows(page, "Area 4 m²");
  await page.getByRole("radio", { name: "Obstacle" }).check();
  const at = await pixelsOf(page, "#stage .region");
  for (const across of [0.2, 0.8]) await page.mouse.click(...at(across, 0.5));
  await page.getByRole("button", { name: "Red tiles" }).click();
  await page.click("#undo");
  await page.locator(".sketch").waitFor({ state: "attached" });
  await page.getByRole("button", { name: "Roof panels" }).click();
  await reload(page);
  await shows(page, "34 pieces");
  await page.evaluate(() => history.back());
  await shows(page, "Area 4 m²");
});

onPage("a link restores the shape and the options", async (page) => {
  await enter(page, BOX, "Area 800");
  await page.fill("#clearance", "1");
  await page.click("#copy-link");
  for (const link of [await page.evaluate(() => window.copied), PAGE + LINK_OF_VERSION_1]) {
    await page.goto("about:blank");
    await page.goto(link);
    await shows(page, "Area 684");
    assert.equal(await page.inputValue("#clearance"), "1");
  }
  await page.evaluate((link) => location.assign(link), LINK_OF_VERSION_1.slice(0, 40));
  await shows(page, "damaged", "#text-error");
});

onPage("a newer search ends a long one, and a file that is saved meanwhile has the new answer", async (page) => {
  const corner = (step) => [Math.cos, Math.sin].map((along) => (99 + (step % 2)) * along((step * Math.PI) / 1500));
  await drop(page, "gear.wkt", `POLYGON((${Array.from({ length: 3001 }, (_, step) => corner(step).join(" "))}))`);
  await shows(page, /Area 19,/);
  await page.getByRole("radio", { name: "As many" }).check();
  await page.fill("#size", "0.7x0.7");
  await page.locator("#working").waitFor();
  await page.fill("#size", "130x130");
  const { features } = JSON.parse(await download(page, "GeoJSON"));
  assert.deepEqual(
    features.map(({ properties }) => properties.rect_width),
    [130],
  );
  await shows(page, "1 piece fits");
});

onPage(
  "a narrow phone holds all controls, draws a small square, and shows its messages",
  async (page) => {
    const spills = () =>
      [...document.querySelectorAll("main :is(label, button, input, select)")].filter(
        (one) => one.getBoundingClientRect().right > innerWidth,
      ).length;
    await page.getByRole("radio", { name: "Obstacle" }).check();
    assert.deepEqual(await page.evaluate(`[document.documentElement.scrollWidth, (${spills})()]`), [320, 0]);
    const [x, y] = (await pixelsOf(page, "#stage .region"))(0.5, 0.5);
    for (const [across, down] of [
      [0, 0],
      [20, 0],
      [20, 20],
      [0, 20],
      [1, 1],
    ])
      await page.touchscreen.tap(x + across, y + down);
    await page.waitForFunction(() => document.querySelectorAll(".obstacle").length === 3);
    assert.equal((await page.locator(".obstacle").last().getAttribute("d")).match(/L/g).length, 3);
    await drop(page, "a.pdf", "%PDF-1.7");
    await shows(page, "PDF", "#keep-note");
    const { y: top, height } = await page.locator("#keep-note").boundingBox();
    assert(top > 0 && top + height <= 640);
  },
  { viewport: { width: 320, height: 640 }, hasTouch: true, only: "Chromium" },
);
