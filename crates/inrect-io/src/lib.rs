//! Files in and out for the `inrect` command: one file for each format, and the plots.
//!
//! This crate is internal. Its Rust API changes without notice; depend on `inrect` instead.

pub mod crs;
mod definitions;
mod error;
mod format;
pub mod ground;
mod limits;
pub mod memory;
pub mod output;
pub mod plot;
pub mod question;
pub mod raster;
mod source;
pub mod text;
pub mod vector;

pub use error::{Error, Result};
pub use format::Format;
pub use limits::Limits;
pub use source::Source;

/// Hears how far some long work has come, as (done, total), from any thread.
pub type Progress<'a> = &'a (dyn Fn(u64, u64) + Sync);
