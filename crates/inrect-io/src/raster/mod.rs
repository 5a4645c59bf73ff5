//! Reads images, arrays and ROS maps into masks, and writes crops of them.
//!
//! A decoder feeds its rows to a `MaskBuilder`, so that a large image is held at one bit a pixel.
//! The modules form layers, and each imports only from its own layer and those below it.
//!
//! | Layer | Modules |
//! |---|---|
//! | Entry points | `read`, `read_stack`, `export`, `thumbnail`, `ros` |
//! | Dispatch by format | `open`, `stack`, `decode`, `sequence` |
//! | Formats | `png`, `jpeg`, `tiff`, `webp`, `bmp`, `pnm`, `npy` |
//! | What comes with the pixels | `input`, `sidecars`, `metadata`, `picture`, `grid` |
//! | Shared parts | `rows`, `orientation`, `nodata`, `transform`, `ifd` and smaller helpers |
//!
//! Pixels are *stored* in the order of the file, and *displayed* after its EXIF orientation is
//! applied. Masks and results use displayed coordinates. Decoders and sidecars use stored ones.

mod bmp;
mod checks;
mod decode;
mod exif;
mod export;
mod grid;
mod ifd;
mod input;
mod jpeg;
mod metadata;
mod nodata;
mod npy;
mod number;
mod open;
mod orientation;
mod packing;
mod picture;
mod png;
mod pnm;
mod read;
mod read_stack;
pub(crate) mod ros;
mod rows;
mod sequence;
pub mod sidecars;
mod stack;
#[cfg(test)]
mod testing;
mod thumbnail;
mod tiff;
mod transform;
mod webp;
mod xml;

pub use export::{COMMON_FORMATS, Crop, Export, Saved};
pub use grid::{Grid, Provenance};
pub use input::{Axes, Choice, Raster};
pub use metadata::{Filter, Loss};
pub use open::has_several_pages;
pub use picture::Picture;
pub use read::read;
pub use read_stack::{Frames, read_frames};
