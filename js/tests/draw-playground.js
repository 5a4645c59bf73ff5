// Takes the screenshot of the playground for the docs. Build the page first.

import { pathToFileURL } from "node:url";
import { launch } from "./browser.js";

const browser = await launch();
const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
await page.goto(pathToFileURL("target/playground/index.html").href);
await page.locator('#answer[aria-busy="false"]').waitFor();
await page.evaluate(() => new Promise(requestAnimationFrame));
await page.screenshot({ path: "docs/images/playground.png" });
await browser.close();
