// Writes the package into dist/: one script, and its types.

import { execSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { ROOT, wasmPlugin } from "./wasm.js";

rmSync(join(ROOT, "dist"), { recursive: true, force: true });
await build({
  absWorkingDir: ROOT,
  entryPoints: ["js/src/index.ts"],
  outdir: "dist",
  bundle: true,
  format: "esm",
  target: "es2022",
  plugins: [wasmPlugin()],
});
execSync("npx --no -- tsc --project js", { cwd: ROOT, stdio: ["ignore", 2, 2] });
