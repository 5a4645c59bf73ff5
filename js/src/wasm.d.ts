/** The module that js/build/wasm.js makes of crates/inrect-wasm. Every call, and every string returned, is JSON. */
declare module "inrect:wasm" {
  /** The WebAssembly bytes, as js/src/unpack reads them. */
  export const STREAMS: string[];

  /** Returns fresh bindings, which get a WebAssembly instance of their own. */
  export function bindings(): Bindings;

  export interface Bindings {
    initSync(options: { module: WebAssembly.Module }): void;
    option_types(): string;
    solve_shape(call: string): string;
    solve_rings(call: string, rings: ArrayLike<number>, heights: Float64Array): string;
    solve_many(call: string, batch: string): string;
    /** The module of "inrect/polygons" lacks this and all that follows. */
    corners(text: string, isAnywhere: boolean): string;
    flip(cells: Uint8Array, width: number, height: number, lines: number, isSquare: boolean): string;
    read_grid(text: string): string;
    Image: new (bytes: Uint8Array, width: number, height: number, bands: number, isLossy: boolean) => Image;
  }

  export interface Image {
    solve(call: string, mask?: Uint8Array, labels?: Float64Array): string;
    find_box(options: string, labels?: Float64Array): string;
    width_of(record: number): number;
    cut(record: number): Uint8Array<ArrayBuffer>;
    free(): void;
  }
}
