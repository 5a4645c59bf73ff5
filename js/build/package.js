// Writes the package into dist/: one script for each entry point, and their types.

import { execSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { enginePlugin, ROOT } from "./wasm.js";

rmSync(join(ROOT, "dist"), { recursive: true, force: true });
for (const entry of ["index", "polygons"]) {
  await build({
    absWorkingDir: ROOT,
    entryPoints: [`js/src/${entry}.ts`],
    outdir: "dist",
    bundle: true,
    format: "esm",
    target: "es2022",
    plugins: [enginePlugin({ isSmall: entry === "polygons" })],
  });
}
execSync("npx --no -- tsc --project js", { cwd: ROOT, stdio: ["ignore", 2, 2] });
