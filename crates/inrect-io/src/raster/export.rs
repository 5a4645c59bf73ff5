//! Writing a crop. One that is upright and keeps its format is streamed; any other is held.

use inrect::grid::{Mask, Rect};
use inrect_query::pixels::Cut;

use super::metadata::Filter;
use super::picture::{Capacity, Picture};
use super::{Georeference, Reading, bmp, jpeg, kept_metadata, npy, png, pnm, tiff, webp, with_rows};
use crate::output::Draft;
use crate::{Error, Format, Result, Source};

/// Those that any image can be written in, with their extensions.
pub const COMMON_FORMATS: [(Format, &str); 4] =
    [(Format::Png, "png"), (Format::Jpeg, "jpg"), (Format::Tiff, "tif"), (Format::WebP, "webp")];

#[derive(Clone, Copy)]
pub struct Export<'a> {
    pub source: &'a Source,
    pub from: Format,
    pub to: Format,
    pub quality: Option<u8>,
    pub is_turned: bool,
    pub reading: Reading<'a>,
}

impl Export<'_> {
    pub fn can_crop(format: Format) -> bool {
        !format.is_vector() && !matches!(format, Format::Grid | Format::RosMap)
    }

    pub fn check(&self) -> Result<()> {
        if !Self::can_crop(self.from) {
            return Err(Error::new("crop cuts images and .npy arrays; for this format use find"));
        }
        if (self.is_turned || self.from != self.to) && !COMMON_FORMATS.iter().any(|&(format, _)| format == self.to) {
            return Err(Error::new(
                "a crop that is turned, or changes its format, is written as PNG, JPEG, TIFF or WebP",
            )
            .advise("output_format", "chooses"));
        }
        if self.quality.is_some() && !matches!(self.to, Format::Jpeg | Format::WebP) {
            return Err(Error::inapplicable("quality", "a crop other than JPEG or WebP")
                .advise("output_format", "makes it one"));
        }
        Ok(())
    }

    /// The pixels that are copied as they are stored, if the crop is one of those.
    pub fn copied(&self, cut: &Cut) -> Option<Rect> {
        cut.upright().filter(|_| self.from == self.to)
    }

    /// Returns what the crop loses. `map` is the crop's own.
    pub fn write(&self, cut: &Cut, mask: &Mask, map: Option<&Georeference>, draft: &Draft) -> Result<Vec<String>> {
        self.check()?;
        let Self { source, reading, quality, .. } = *self;
        let Some(rect) = self.copied(cut) else { return draft.checked(self.convert(cut, mask, map, draft)) };
        draft.checked(match self.from {
            Format::Png => png::crop(source, reading, rect, draft),
            Format::Pnm => pnm::crop(source, reading, rect, draft),
            Format::Tiff => tiff::crop(source, reading, rect, draft),
            Format::Jpeg => jpeg::crop(source, reading, rect, quality, draft),
            Format::WebP => webp::crop(source, reading, rect, quality, draft),
            Format::Bmp => bmp::crop(source, reading, rect, draft),
            _ => npy::crop(source, reading, rect, draft).map(|()| Vec::new()),
        })
    }

    fn convert(&self, cut: &Cut, mask: &Mask, map: Option<&Georeference>, draft: &Draft) -> Result<Vec<String>> {
        let Self { source, from, to, reading, quality, .. } = *self;
        if from == Format::Png {
            png::refuse_animation(source, reading)?;
        }
        let (bounds, [width, height]) = (cut.bounds_in(mask), cut.size);
        let mut filter = Filter::as_shown(Rect { width, height, ..bounds }, [mask.width(), mask.height()]);
        let mut metadata = kept_metadata(source, from, reading, &mut filter)?.shown();
        let mut losses = filter.losses();
        let picture = with_rows(source, from, reading, |rows| {
            losses.extend(rows.layout.palette.iter().map(|_| "its palette, for the colours themselves".into()));
            Picture::read(rows, metadata.orientation, bounds, 1, reading)
        })?;
        let mut picture = picture.straightened(cut, mask)?;
        let capacity = match to {
            Format::Png => Some(Capacity::PNG),
            Format::Jpeg => Some(Capacity::JPEG),
            Format::WebP => Some(Capacity::WEBP),
            _ => None,
        };
        if let Some(capacity) = capacity {
            picture = picture.within(capacity, &mut losses)?;
            losses.extend(map.filter(|map| !map.crs.says_nothing()).map(|_| "its CRS".into()));
        }
        metadata.suit(&picture.layout, to, &mut losses);
        match to {
            Format::Png => png::write(&picture, &metadata, draft),
            Format::Jpeg => jpeg::write(&picture, &metadata, quality, &mut losses, draft),
            Format::WebP => webp::write(&picture, &metadata, quality, draft),
            _ => tiff::write(picture, metadata, map, draft),
        }?;
        Ok(losses)
    }
}
