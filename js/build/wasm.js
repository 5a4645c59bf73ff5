// Builds a crate for WebAssembly, and hands it to esbuild as the module "inrect:wasm".

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { deflateRawSync } from "node:zlib";
import { unpack } from "../src/unpack/index.js";
import { split } from "../src/unpack/streams.js";
import { TARGET, toolchain } from "./toolchain.js";

// The package gives its sources as its types, and they fail our checks. TypeScript does not follow this import.
/** @type {{ compress(bytes: Uint8Array, level: number): Uint8Array }} */
const { compress } = await import(import.meta.resolve("lzma1"));

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const FOLDER = join(ROOT, "target", "js");

/** The proposals that the modules use. */
const FEATURES = ["simd", "bulk-memory", "nontrapping-float-to-int", "sign-ext", "reference-types", "multivalue"];

/** Inlining makes the bytes fewer but less alike, so that they compress worse. */
const SHRINK = ["-Oz", "--skip-pass=inlining-optimizing", "--zero-filled-memory"];

/**
 * Builds a crate. Returns the path of its module, and the source of a function that makes fresh bindings for it.
 * @param {string} crate
 * @param {boolean} isSmall Whether to build only what "inrect/polygons" needs.
 */
function compile(crate, isSmall) {
  const env = toolchain();
  if (!env) throw new Error(`Rust cannot build for WebAssembly here: run "rustup target add ${TARGET}"`);
  const flags = `-C target-feature=+simd128${isSmall ? " --cfg inrect_small" : ""}`;
  /** @param {string} command @param {string[]} args */
  const cargo = (command, ...args) =>
    execFileSync("cargo", [command, "--quiet", "--locked", "--target-dir", FOLDER, ...args], {
      cwd: ROOT,
      env: { ...env, CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS: flags },
      stdio: ["ignore", 2, 2],
    });
  const [profile, folder] = isSmall ? ["wasm-polygons", join(FOLDER, "polygons")] : ["wasm", FOLDER];
  const name = crate.replaceAll("-", "_");
  const features = isSmall ? ["--no-default-features"] : [];
  cargo("build", "--package", crate, "--profile", profile, "--target", TARGET, ...features);
  const built = join(FOLDER, TARGET, profile, `${name}.wasm`);
  cargo("run", "--package", "inrect-bindgen", "--config", "profile.dev.opt-level=0", "--", built, folder);
  const glue = readFileSync(join(folder, `${name}.js`), "utf8");
  return { module: join(folder, `${name}_bg.wasm`), bindings: `() => { ${glue}; return wasm_bindgen; }` };
}

/**
 * Returns a module as wasm-opt shrinks it.
 * @param {string} module
 */
function shrunk(module) {
  const optimiser = fileURLToPath(new URL("bin/wasm-opt", import.meta.resolve("binaryen")));
  const flags = [...SHRINK, ...FEATURES.map((feature) => `--enable-${feature}`), "--output", `${module}.shrunk`];
  execFileSync(process.execPath, [optimiser, module, ...flags], { stdio: ["ignore", 2, 2] });
  return readFileSync(`${module}.shrunk`);
}

/**
 * Returns the JSON of a module's streams, as js/src/unpack reads them. That is slow, so it is done again only if the
 * module or the code that packs it has changed.
 * @param {string} module
 * @param {boolean} isSmall
 */
function packed(module, isSmall) {
  const hash = createHash("sha256");
  const code = ["js/build/wasm.js", "js/src/unpack/streams.js", "js/src/unpack/lzma.js", "package-lock.json"];
  for (const path of [module, ...code.map((file) => join(ROOT, file))]) hash.update(readFileSync(path));
  const [cache, key] = [`${module}.packed`, hash.digest("hex")];
  const known = existsSync(cache) ? readFileSync(cache, "utf8") : "";
  if (known.startsWith(key) && known.endsWith("]")) return known.slice(key.length);

  const bytes = isSmall ? shrunk(module) : readFileSync(module);
  const streams = split(bytes).map((stream) => Buffer.from(compress(stream, 5)).toString("base64"));
  if (!bytes.equals(unpack(streams))) throw new Error("the packed module unpacks to another");
  writeFileSync(cache, key + JSON.stringify(streams));
  return JSON.stringify(streams);
}

/**
 * @param {string} contents
 * @returns {import("esbuild").Plugin}
 */
function providing(contents) {
  return {
    name: "wasm",
    setup(build) {
      build.onResolve({ filter: /^inrect:wasm$/ }, ({ path }) => ({ path, namespace: "wasm" }));
      build.onLoad({ filter: /./, namespace: "wasm" }, () => ({ contents }));
    },
  };
}

/**
 * Builds a crate, and returns the esbuild plugin that provides its `bindings`, and as `PACKED` its bytes, deflated and
 * in base 64.
 * @param {{ crate: string }} options
 */
export function wasmPlugin({ crate }) {
  const { module, bindings } = compile(crate, false);
  const deflated = deflateRawSync(readFileSync(module), { level: 9, memLevel: 9 });
  return providing(`export const PACKED = "${deflated.toString("base64")}"; export const bindings = ${bindings};`);
}

/**
 * Builds the engine of one of the package's entry points, and returns the esbuild plugin that provides it, as
 * js/src/wasm.d.ts declares. The bytes go into the script itself, so that no bundler, worker or server needs to know of
 * a second file.
 * @param {{ isSmall: boolean }} options
 */
export function enginePlugin({ isSmall }) {
  const { module, bindings } = compile("inrect-wasm", isSmall);
  return providing(`export const STREAMS = ${packed(module, isSmall)}; export const bindings = ${bindings};`);
}
