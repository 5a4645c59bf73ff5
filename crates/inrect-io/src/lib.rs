//! The file formats that inrect reads and writes, and its plots.
//!
//! An input is a [`Source`], and [`detect`] finds its [`Format`]. The [`raster`] module then reads
//! pixels, and the [`vector`] module reads geometries. Every output is written through [`output`].
//!
//! It also builds for WebAssembly, without the formats and compressions that need C.
//!
//! This crate is internal. Its Rust API changes without notice, so depend on `inrect` instead.

#![cfg_attr(
    target_family = "wasm",
    allow(dead_code, reason = "it serves the formats that are left out")
)]

mod definitions;
mod detect;
mod encoding;
mod format;
#[cfg_attr(target_family = "wasm", path = "native/absent.rs")]
mod native;
pub mod output;
pub mod plot;
mod plural;
mod prj;
pub mod projjson;
pub mod raster;
mod source;
pub mod text;
pub mod vector;
mod xml;

use inrect_data::{Diagnostic, Error, Limits, Result, crs, diagnostic, memory};

pub use detect::detect;
pub use encoding::Encoding;
pub use format::Format;
pub use source::Source;
