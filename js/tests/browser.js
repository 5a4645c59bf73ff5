import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const onPath = (name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name));
const candidates = ["chromium", "chromium-browser", "google-chrome"].flatMap(onPath);
const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync);

/** For `test`. Under CI, a missing browser fails the tests instead. */
export const NEEDS_BROWSER = {
  skip: !executablePath && !process.env.CI && "no Chromium is on the PATH or in $CHROMIUM",
};

export function launch() {
  if (!executablePath) throw new Error("no Chromium is on the PATH or in $CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-quic"] });
}
