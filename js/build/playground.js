// Writes the playground as one file, target/playground/index.html. With --serve, also serves it on this machine.

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { build } from "esbuild";
import { ROOT, wasmPlugin } from "./wasm.js";

const PORT = Number(process.env.PORT ?? 8080);

/** @param {string} entry @param {import("esbuild").BuildOptions} more */
async function bundle(entry, more = {}) {
  const entryPoints = [join(ROOT, "playground", entry)];
  const { outputFiles } = await build({
    entryPoints,
    bundle: true,
    minify: true,
    target: "es2022",
    ...more,
    write: false,
  });
  return outputFiles[0].text;
}

/** Returns the rules for marks with plain light colours, since few programs besides browsers know variables. */
async function styleOfPictures() {
  const [, colours, rules] = (await bundle("marks.css")).match(/^:root\{(.*?)\}(.*)/s) ?? [];
  const light = new Map([...colours.matchAll(/(--\w+): ?light-dark\((#\w+)/g)].map(([, name, value]) => [name, value]));
  return rules.replace(/var\((--\w+)\)/g, (_, name) => light.get(name) ?? "");
}

// The page compiles the engine, and its workers run it. Each bundle keeps only the half that it uses.
const plugins = [wasmPlugin({ crate: "inrect-page" })];
const worker = await bundle("worker.ts", { plugins });
const script = await bundle("main.ts", {
  plugins,
  define: { WORKER_SOURCE: JSON.stringify(worker), STYLE_OF_PICTURES: JSON.stringify(await styleOfPictures()) },
  loader: { ".jpg": "binary", ".wkt": "text", ".txt": "text" },
});
const parts = { script, style: await bundle("style.css"), hash: createHash("sha256").update(script).digest("base64") };
const template = readFileSync(join(ROOT, "playground", "index.html"), "utf8");
const page = template.replace(
  /\/\*(script|style|hash)\*\//g,
  (_, /** @type {keyof typeof parts} */ name) => parts[name],
);
const folder = join(ROOT, "target", "playground");
mkdirSync(folder, { recursive: true });
writeFileSync(join(folder, "index.html"), page);

if (process.argv.includes("--serve")) {
  const server = createServer((_, response) =>
    response.setHeader("content-type", "text/html; charset=utf-8").end(page),
  );
  server.once("error", () => server.listen(0, "127.0.0.1"));
  server.listen(PORT, "127.0.0.1", () => {
    const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
    console.log(`The playground is at http://127.0.0.1:${port}/ and in ${join(folder, "index.html")}`);
  });
}
