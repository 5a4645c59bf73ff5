//! What goes with the pixels from one format into another.

use inrect::grid::Rect;

use crate::Format;
use crate::raster::orientation::Orientation;
use crate::raster::{Layout, exif, png, tiff, xmp};

/// What an image lacks is empty.
#[derive(Default)]
pub(in crate::raster) struct Metadata {
    pub orientation: Orientation,
    pub icc: Vec<u8>,
    /// Without a prefix.
    pub exif: Vec<u8>,
    pub xmp: Vec<u8>,
    pub dots_per_inch: Option<[f64; 2]>,
    pub own: Own,
    /// What no pixels that are stored anew can keep.
    pub losses: Vec<&'static str>,
}

/// What only the source's format can hold.
#[derive(Default)]
pub(in crate::raster) enum Own {
    #[default]
    Nothing,
    /// Segments with their markers.
    Jpeg(Vec<(u8, Vec<u8>)>),
    Png(Vec<png::Chunk>),
    Tiff(tiff::Tags),
}

impl Metadata {
    pub const INKS: &str = "its inks, which become RGB";

    /// For the pixels of `rect`, as they are shown in an image of `old_size`.
    pub fn for_crop(mut self, rect: Rect, old_size: [usize; 2]) -> Self {
        self.exif = exif::upright(exif::for_crop(&self.exif, rect));
        self.xmp = xmp::upright(&xmp::for_crop(&self.xmp, rect, old_size));
        self.dots_per_inch = self.dots_per_inch.map(|density| self.orientation.swapped(density));
        self
    }

    /// Drops what does not suit these pixels in this format.
    pub fn suit(&mut self, layout: &Layout, format: Format, losses: &mut Vec<String>) {
        /// Where a profile names its colour space.
        const SPACE: std::ops::Range<usize> = 16..20;
        losses.extend(self.losses.iter().map(|&loss| loss.into()));
        let space = if layout.colour_bands().count() < 3 && format != Format::WebP { b"GRAY" } else { b"RGB " };
        if self.icc.get(SPACE).is_some_and(|own| own != space) {
            self.icc.clear();
            losses.push("its colour profile, which is for other bands".into());
        }
        losses.extend(match &self.own {
            Own::Jpeg(segments) if !segments.is_empty() && format != Format::Jpeg => {
                Some("its comments and IPTC data".into())
            }
            Own::Png(chunks) if !chunks.is_empty() && format != Format::Png => {
                Some("the texts and colour chunks of PNG".into())
            }
            Own::Tiff(tags) if tags.has_more() && format != Format::Tiff => {
                Some("the tags that only a TIFF can hold".into())
            }
            _ => None,
        });
    }
}
