//! The filtered metadata that goes with a crop's pixels, in a form that any format's writer
//! accepts.

use inrect_data::pixels::PixelLayout;
use png::chunk::ChunkType;

use super::jpeg_settings::JpegMetadata;
use crate::Format;
use crate::raster::ifd::{Fields, tag};
use crate::raster::orientation::Orientation;

/// The metadata that a crop keeps. A block that the image lacks is empty.
#[derive(Default)]
pub struct Metadata {
    pub orientation: Orientation,
    pub icc: Vec<u8>,
    /// The EXIF block, without its prefix.
    pub exif: Vec<u8>,
    pub xmp: Vec<u8>,
    pub dots_per_inch: Option<[f64; 2]>,
    pub own: FormatMetadata,
    /// Phrases for what is lost whenever the pixels are rotated or change their format.
    pub losses: Vec<&'static str>,
}

/// The metadata that only the image's own format can hold.
#[derive(Default)]
pub enum FormatMetadata {
    #[default]
    Nothing,
    Jpeg(Box<JpegMetadata>),
    Png(Vec<PngChunk>),
    Tiff(TiffMetadata),
}

impl FormatMetadata {
    pub fn jpeg(&self) -> Option<&JpegMetadata> {
        match self {
            Self::Jpeg(settings) => Some(settings),
            _ => None,
        }
    }
}

impl Metadata {
    pub const INKS: &str = "its inks, which become RGB";
    pub const CONTROL_POINTS: &str = "its control points and RPCs";

    /// Adapts the resolution and the subsampling to pixels that are stored in displayed order.
    pub fn for_display(mut self) -> Self {
        if let FormatMetadata::Jpeg(settings) = &mut self.own {
            settings.orient(self.orientation);
        }
        self.dots_per_inch = self
            .dots_per_inch
            .map(|density| self.orientation.swapped(density));
        self
    }

    /// Drops a colour profile that does not suit these pixels. Adds it to `losses`, with all else
    /// that this format cannot hold.
    pub fn adapt_to(&mut self, layout: &PixelLayout, format: Format, losses: &mut Vec<String>) {
        /// A profile names its colour space in these bytes.
        const SPACE: std::ops::Range<usize> = 16..20;
        losses.extend(self.losses.iter().map(|&loss| loss.into()));
        let is_grey = layout.colour_bands().count() < 3 && layout.palette.is_none();
        let space = if is_grey && format != Format::WebP {
            b"GRAY"
        } else {
            b"RGB "
        };
        if self.icc.get(SPACE).is_some_and(|own| own != space) {
            self.icc.clear();
            losses.push("its colour profile, which is for other bands".into());
        }
        match &self.own {
            FormatMetadata::Jpeg(jpeg) if jpeg.has_text() && format != Format::Jpeg => {
                losses.push("its comments, IPTC data and Photoshop settings".into());
            }
            FormatMetadata::Png(chunks) if !chunks.is_empty() && format != Format::Png => {
                losses.push("the texts and colour chunks of PNG".into());
            }
            FormatMetadata::Tiff(tiff) if tiff.has_tiff_only_tags() && format != Format::Tiff => {
                losses.push("the tags that only a TIFF can hold".into());
            }
            _ => {}
        }
    }
}

/// The tags of a TIFF, without those that describe its samples or their position.
pub struct TiffMetadata {
    pub fields: Fields,
    pub is_pixel_a_point: bool,
}

impl TiffMetadata {
    /// Returns whether there is data of GDAL, Photoshop, IPTC or ImageJ, or a second description,
    /// which no other format gets.
    pub fn has_tiff_only_tags(&self) -> bool {
        !self.fields.further_descriptions.is_empty()
            || [
                tag::GDAL_METADATA,
                tag::PHOTOSHOP,
                tag::IPTC,
                tag::IMAGEJ_DATA,
            ]
            .iter()
            .any(|tag| self.fields.values.contains_key(tag))
    }
}

/// One chunk of a PNG, without its length and checksum.
pub struct PngChunk {
    pub kind: ChunkType,
    pub data: Vec<u8>,
    pub is_after_pixels: bool,
}
