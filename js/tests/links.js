// Loads the playground's code into Node.js.

import { build } from "esbuild";

/** Returns what a module exports. Its paths start at the playground in the current folder. */
export async function importFromPlayground(contents, plugins = []) {
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: "playground" },
    bundle: true,
    format: "esm",
    target: "es2022",
    loader: { ".jpg": "binary", ".wkt": "text", ".txt": "text" },
    plugins,
    write: false,
  });
  return import(`data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString("base64")}`);
}

export function importLinks() {
  return importFromPlayground(`
    export { PHOTO } from "./examples.ts";
    export { fromLink, linkTo } from "./link.ts";
    export { BLANK } from "./model.ts";`);
}
