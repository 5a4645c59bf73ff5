//! Reads and writes TIFF, BigTIFF and GeoTIFF.
//!
//! Most compressions are decoded a row at a time, however large the strips and tiles are. Reading
//! takes these steps:
//!
//! 1. `page` finds the directory of the chosen page, and its mask.
//! 2. `image` and `chunk_grid` say how the pixels are stored.
//! 3. `codec` decompresses a strip or a tile, and `samples` unpacks its rows.
//! 4. `chunks` interleaves the planes, and joins tiles into rows of the image.
//! 5. `layout` says what the samples mean, and `read` feeds them to the mask.
//!
//! `crop` and `write` store pixels through `storage`. `geo` and `crs` read the georeference.

mod axes;
mod chunk_grid;
mod chunks;
mod codec;
mod colour;
mod compression;
mod conversion;
mod crop;
mod crs;
mod description;
mod embedded;
mod fax;
mod geo;
mod image;
mod imagej;
mod layout;
mod metadata;
mod nodata;
mod ome;
mod ome_element;
mod page;
mod read;
mod samples;
mod storage;
mod tifffile;
mod write;

pub(super) use axes::is_hyperstack;
pub(super) use conversion::metadata_of;
pub(super) use metadata::check_stack;
pub(super) use page::{PageAddress, Pages, file_starts, read_mask};
pub(super) use read::{read, with_rows};
pub(super) use write::{PageWriter, write_mask};
