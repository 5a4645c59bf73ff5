// Declares what js/build/playground.js bundles into the page.

declare const WORKER_SOURCE: string;

/** The rules of marks.css in their light colours, for a picture that is saved. */
declare const STYLE_OF_PICTURES: string;

/** The module that js/build/wasm.js makes of crates/inrect-page. Every call and every reply is JSON. */
declare module "inrect:wasm" {
  /** The WebAssembly bytes, deflated and in base 64. */
  export const PACKED: string;

  /** Returns fresh bindings, which get a WebAssembly instance of their own. */
  export function bindings(): {
    initSync(options: { module: WebAssembly.Module }): void;
    read(call: string, bytes: Uint8Array): string;
    solve(call: string, bytes: Uint8Array): string;
    save(call: string, bytes: Uint8Array): { reply: string; bytes: Uint8Array<ArrayBuffer>; free(): void };
  };
}

declare module "*.jpg" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}

declare module "*.wkt" {
  const text: string;
  export default text;
}

declare module "*.txt" {
  const text: string;
  export default text;
}
