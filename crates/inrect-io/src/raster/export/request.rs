//! Describes a crop, and how it is to be written.

use inrect::grid::{Mask, Rect};
use inrect_data::pixels::{CropGrid, Georeference, ReadOptions, Resample};

use crate::Format;
use crate::raster::grid::Provenance;
use crate::raster::input::Raster;

/// The settings for writing the crops of one image.
#[derive(Clone, Copy)]
pub struct Export<'a> {
    pub raster: &'a Raster,
    /// The format of the crops.
    pub to: Format,
    pub quality: Option<u8>,
    /// Whether a JPEG is cut between its blocks, without being decoded.
    pub is_lossless: bool,
    /// Whether the crops may be rotated.
    pub is_rotated: bool,
    pub resample: Option<Resample>,
    pub overwrite: bool,
    pub options: ReadOptions<'a>,
}

/// One crop, with what was learnt when its image was read.
pub struct Crop<'a> {
    pub cut: CropGrid,
    pub mask: &'a Mask,
    /// The georeference of the whole image.
    pub georeference: Option<&'a Georeference>,
    pub has_control_points: bool,
    pub provenance: Provenance,
}

impl Crop<'_> {
    /// Returns the georeference of the crop itself.
    pub(super) fn map(&self) -> Option<Georeference> {
        self.georeference.map(|map| self.cut.georeference(map))
    }
}

impl Export<'_> {
    /// Returns the crop's displayed rectangle if its pixels can be copied as they are stored. That
    /// is so if it is axis-aligned and keeps the image's format.
    pub(super) fn copied_rect(&self, cut: &CropGrid) -> Option<Rect> {
        cut.as_rect().filter(|_| self.raster.format == self.to)
    }
}
