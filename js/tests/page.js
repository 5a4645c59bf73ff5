// Drives the playground in each browser.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { dirname, resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launch, needs } from "./browser.js";

export const PAGE = pathToFileURL("target/playground/index.html").href;
export const BOX = "POLYGON((0 0,40 0,40 20,0 20,0 0))";

const browsers = {};
after(() => Promise.all(Object.values(browsers).map((browser) => browser.close())));

/** Keeps what the page copies and saves, since the browsers hand that to a test in different ways. */
function spy() {
  navigator.clipboard.writeText = async (text) => {
    window.copied = text;
  };
  const [files, create] = [new Map(), URL.createObjectURL];
  URL.createObjectURL = (file) => [...files.set(create(file), file).keys()].at(-1);
  HTMLAnchorElement.prototype.click = function () {
    window.saved = files.get(this.href);
  };
}

/** Declares a test on a fresh page. It also fails on any error in the page, and on any request to the network. */
export function onPage(name, work, { only, ...options } = {}) {
  for (const browser of only ? [only] : ["Chromium", "Firefox"]) {
    test(`${name} (${browser})`, needs(browser), async (context) => {
      browsers[browser] ??= await launch(browser);
      const [page, faults] = [await browsers[browser].newPage(options), []];
      context.after(() => page.close());
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
      page.on("request", (request) => /^(file|blob|data):/.test(request.url()) || faults.push(request.url()));
      await page.goto(PAGE);
      await shows(page, "Area");
      await page.evaluate(spy);
      await work(page);
      assert.deepEqual(faults, []);
    });
  }
}

export async function shows(page, hasText, selector = '#answer[aria-busy="false"]') {
  await page
    .locator(selector, { hasText })
    .waitFor({ timeout: 15_000 })
    .catch(async () =>
      assert.fail(`${selector} lacks ${hasText}: ${await page.locator("#answer, .error").allInnerTexts()}`),
    );
}

export async function enter(page, text, expected) {
  await page.fill("#text", text);
  await shows(page, expected);
}

export async function drop(page, name, bytes) {
  const send = ([name, base64]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt())], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  };
  await page.evaluate(send, [name, Buffer.from(bytes).toString("base64")]);
}

export async function download(page, name) {
  await page.evaluate(() => delete window.saved);
  await page.getByRole("button", { name }).click();
  await shows(page, "Saved", "#keep-note");
  return Buffer.from(await page.evaluate(async () => [...new Uint8Array(await window.saved.arrayBuffer())]));
}

export async function copiedCommand(page) {
  await page.click("#copy-command");
  await shows(page, "copied", "#keep-note");
  return page.evaluate(() => window.copied);
}

/** Runs a command line in the folder of the examples, and returns what it prints. */
export function run(command, input) {
  const PATH = `${dirname(resolve(process.env.INRECT_BINARY ?? "target/debug/inrect"))}:${process.env.PATH}`;
  const stdio = ["pipe", "pipe", "ignore"];
  return execFileSync("bash", ["-c", command], { env: { ...process.env, PATH }, cwd: "examples", input, stdio });
}

/** Waits until the drawing is up to date. A change of its size is noticed in one frame, and drawn in the next. */
export async function drawn(page) {
  for (let frame = 0; frame < 2; frame++) await page.evaluate(() => new Promise(requestAnimationFrame));
}

/** Returns a function that gives the screen pixel at given fractions of a mark's bounds. */
export async function pixelsOf(page, selector, index = 0) {
  await page.locator(selector).nth(index).waitFor({ state: "attached" });
  await drawn(page);
  // Each redraw replaces the marks, so one is found and measured in the same step.
  const measure = ([selector, index]) => {
    const mark = document.querySelectorAll(selector)[index];
    const [box, matrix] = [mark.getBBox(), mark.getScreenCTM()];
    const { x, y } = new DOMPoint(box.x, box.y).matrixTransform(matrix);
    return { x, y, width: box.width, height: box.height };
  };
  const { x, y, width, height } = await page.evaluate(measure, [selector, index]);
  return (across, down) => [x + across * width, y + down * height];
}
