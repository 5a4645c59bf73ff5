//! Connects the engine to `js/src`, which checks the types of the arguments. Calls and replies are
//! JSON, and pixels and rings travel beside them as arrays.

#[cfg(feature = "full")]
mod boxes;
mod call;
mod geometries;
#[cfg(feature = "full")]
mod grid;
mod many;
#[cfg(feature = "full")]
mod pixels;
#[cfg(feature = "full")]
mod puzzles;
mod reply;
mod shapes;

use inrect_query::{OPTIONS, Source};
use wasm_bindgen::prelude::wasm_bindgen;

/// Whether this is the module of the main entry point, and not that of `inrect/polygons`.
const IS_FULL: bool = cfg!(feature = "full");

/// Returns the JSON of the name and the type of value of each option that JavaScript has.
#[wasm_bindgen]
pub fn option_types() -> String {
    let rows = OPTIONS.iter().filter(|row| row.source != Source::Command);
    let types = Vec::from_iter(rows.map(|row| (row.name, row.value_type)));
    serde_json::to_string(&types).expect("names and types are plain strings")
}
