//! Decides which metadata a crop keeps.
//!
//! Metadata can hold a picture of the uncropped image, in more ways than can be listed. So nothing
//! is copied unread. Each kind of block is parsed, and only the parts that are known to hold no
//! picture are kept. The same pass updates sizes, and drops whatever points into the old image.
//!
//! Every format goes through a [`Filter`], and so does the Python package. Each kind of block has a
//! module with a function `filtered`, which returns what is kept. An empty result means that the
//! block is dropped.

mod carried;
pub(super) mod entries;
pub(super) mod exif_block;
mod filter;
mod gdal_metadata;
mod icc;
mod iptc;
mod jpeg_settings;
mod photoshop;
mod png_text;
pub(super) mod tags;
pub(super) mod text;
mod xmp;

pub(super) use carried::{FormatMetadata, Metadata, PngChunk, TiffMetadata};
pub use filter::{Filter, Loss};
pub(super) use jpeg_settings::{Component, Density, JpegCoding, JpegMetadata, QuantisationTable};
pub(super) use png_text::{XMP_KEYWORD, raw_profile};
pub(super) use text::PICTURE_BYTES;

impl Filter {
    /// Filters an EXIF block. The result starts with `Exif\0\0` if the block does.
    pub fn exif(&mut self, block: &[u8]) -> Vec<u8> {
        exif_block::filtered(block, self)
    }

    /// Filters an XMP packet.
    pub fn xmp(&mut self, packet: &[u8]) -> Vec<u8> {
        xmp::filtered(packet, self)
    }

    /// Filters an ICC colour profile.
    pub fn icc(&mut self, profile: &[u8]) -> Vec<u8> {
        icc::filtered(profile, self)
    }

    /// Filters the data of one of Photoshop's image resources. Returns `None` if the resource is
    /// dropped.
    pub fn photoshop_resource(&mut self, id: u16, data: &[u8]) -> Option<Vec<u8>> {
        photoshop::filtered_resource(id, data, self)
    }

    /// Filters a text that has a keyword, as in PNG. Returns `None` if the text is dropped.
    pub fn keyed_text(&mut self, keyword: &[u8], text: &[u8]) -> Option<Vec<u8>> {
        png_text::filtered(keyword, text, self)
    }

    /// Filters a sequence of Photoshop's image resources.
    pub(super) fn photoshop(&mut self, resources: &[u8]) -> Vec<u8> {
        photoshop::filtered(resources, self)
    }
}
