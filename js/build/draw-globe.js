// Draws docs/images/globe.svg, by running the recipe that stands above it in docs/javascript.md.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./wasm.js";

const section = readFileSync(join(ROOT, "docs/javascript.md"), "utf8").split("## Labelling a d3 map")[1];
const input = `${section.split(/```(?:js)?/)[1]}; console.log(svg);`;
const svg = execFileSync(process.execPath, ["--input-type=module"], { cwd: ROOT, input });
writeFileSync(join(ROOT, "docs/images/globe.svg"), svg);
