// Finds and starts Chromium and Firefox.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, firefox } from "playwright-core";

function found(names) {
  return names
    .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
    .find(existsSync);
}

const PATHS = {
  Chromium: process.env.CHROMIUM ?? found(["chromium", "chromium-browser", "google-chrome"]),
  Firefox: process.env.FIREFOX ?? found(["firefox", "firefox-esr"]),
};

const absence = (name) => `no ${name} is on the PATH or in $${name.toUpperCase()}`;

/** Returns options for `test` that skip it without a browser. Under CI, a missing browser fails the test instead. */
export function needs(name) {
  return { skip: !PATHS[name] && !process.env.CI && absence(name) };
}

export const NEEDS_BROWSER = needs("Chromium");

export function launch(name = "Chromium") {
  const executablePath = PATHS[name];
  if (!executablePath) throw new Error(absence(name));
  // This channel drives Mozilla's own build. Playwright 1.65 and later send it a command that it lacks.
  if (name === "Firefox") return firefox.launch({ executablePath, channel: "moz-firefox" });
  return chromium.launch({ executablePath, args: ["--disable-quic"] });
}
