//! Writes a crop and its sidecars.
//!
//! An axis-aligned crop in the image's own format is written by that format's `crop` function. Any
//! other crop is read into a `Picture`, converted, and written by the new format's `write`.

mod crop_pam;
mod crop_sidecars;
mod request;
mod stack;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use inrect::grid::Rect;
use inrect_data::pixels::{PixelLayout, Resample, Sample};

use self::crop_sidecars::CropSidecars;
use super::decode::{kept_metadata, with_rows};
use super::metadata::{Filter, Metadata};
use super::picture::{FormatLimits, Picture};
use super::sidecars::stale;
use super::{bmp, jpeg, npy, png, pnm, tiff, webp};
use crate::output::Draft;
use crate::{Error, Format, Result};

pub use request::{Crop, Export};

/// The formats that any image can be written in, with their extensions.
pub const COMMON_FORMATS: [(Format, &str); 4] = [
    (Format::Png, "png"),
    (Format::Jpeg, "jpg"),
    (Format::Tiff, "tif"),
    (Format::WebP, "webp"),
];

/// The report on a crop that was written.
pub struct Saved {
    pub sidecars: Vec<PathBuf>,
    /// What the crop lacks of its image. Each phrase can follow the word "loses".
    pub losses: Vec<String>,
}

impl Export<'_> {
    /// Fails if no crop can be written under this name. Call it before the search.
    pub fn check(&self, output: &Path) -> Result<()> {
        let from = self.raster.format;
        if !from.is_image() {
            return Err(Error::new(
                "crop cuts images and .npy arrays; for this format use find",
            ));
        }
        if let Some(stack) = &self.raster.stack {
            self.prepare_stack(stack)?;
        }
        if (self.is_rotated || from != self.to)
            && !COMMON_FORMATS.iter().any(|&(format, _)| format == self.to)
        {
            return Err(Error::new(
                "a crop that is rotated, or changes its format, \
                 is written as PNG, JPEG, TIFF or WebP",
            )
            .advise("output_format", "chooses"));
        }
        if self.quality.is_some() && !matches!(self.to, Format::Jpeg | Format::WebP) {
            return Err(
                Error::inapplicable("quality", "a crop other than JPEG or WebP")
                    .advise("output_format", "makes it one"),
            );
        }
        if !Draft::new(output, self.overwrite)?.is_stream() {
            stale::of_output(output, self.overwrite)?;
        }
        Ok(())
    }

    /// Writes the crop and its sidecars, and removes the sidecars of the file that it replaces. All
    /// are drafted first, so a failure while writing them changes nothing.
    pub fn save(&self, crop: &Crop, output: &Path) -> Result<Saved> {
        self.save_to(crop, Draft::new(output, self.overwrite)?)
    }

    /// Does what [`save`](Self::save) does, with a draft that the caller has started.
    pub fn save_to(&self, crop: &Crop, draft: Draft) -> Result<Saved> {
        let output = &draft.destination().to_owned();
        let mut lost_beside = Vec::new();
        let sidecars = CropSidecars::new(self, crop, &mut lost_beside)?;
        let (mut drafts, mut stale) = (Vec::new(), Vec::new());
        if draft.is_stream() {
            lost_beside.extend(sidecars.losses_without_them());
        } else {
            crop_sidecars::check_unshared(output, &sidecars)?;
            drafts = sidecars.drafts(output, self.overwrite)?;
            stale = stale::of_output(output, self.overwrite)?;
        }
        let mut losses = draft.checked(self.write(crop, &draft))?;
        lost_beside.retain(|loss| !losses.contains(loss));
        losses.extend(lost_beside);

        draft.commit()?;
        let written: Vec<PathBuf> = drafts
            .iter()
            .map(|draft| draft.destination().into())
            .collect();
        for path in stale.iter().filter(|path| !written.contains(path)) {
            match std::fs::remove_file(path) {
                Err(error) if error.kind() != ErrorKind::NotFound => {
                    return Err(Error::from(error).of_output(path));
                }
                _ => {}
            }
        }
        for draft in drafts {
            draft.commit()?;
        }
        Ok(Saved {
            sidecars: written,
            losses,
        })
    }

    /// Writes the crop's own file, and returns what the crop loses.
    fn write(&self, crop: &Crop, draft: &Draft) -> Result<Vec<String>> {
        let Self {
            raster,
            options,
            quality,
            ..
        } = *self;
        if let Some(stack) = &raster.stack {
            return self.write_stack(stack, crop, draft);
        }
        if self.to == Format::Tiff {
            let mut pages = tiff::PageWriter::new(draft)?;
            let losses = self.write_page(crop, &mut pages)?;
            return pages.finish().map(|()| losses);
        }
        let Some(rect) = self.copied_rect(&crop.cut) else {
            let (picture, metadata, mut losses) = self.convert(crop)?;
            match self.to {
                Format::Png => png::write(&picture, &metadata, draft),
                Format::Jpeg => jpeg::write(&picture, &metadata, quality, &mut losses, draft),
                _ => webp::write(&picture, &metadata, quality, draft),
            }?;
            return Ok(losses);
        };
        let source = &raster.source;
        match raster.format {
            Format::Png => png::crop(source, options, rect, draft),
            Format::Pnm => pnm::crop(source, options, rect, draft),
            #[cfg(not(target_family = "wasm"))]
            Format::Jpeg if self.is_lossless => jpeg::lossless::crop(source, rect, draft),
            Format::Jpeg => jpeg::crop(source, options, rect, quality, draft),
            Format::WebP => webp::crop(raster, options, rect, quality, draft),
            Format::Bmp => bmp::crop(source, options, rect, draft),
            _ => npy::crop(raster, options, rect, draft).map(|()| Vec::new()),
        }
    }

    /// Adds the crop of one image to a TIFF, and returns what it loses.
    fn write_page(&self, crop: &Crop, pages: &mut tiff::PageWriter) -> Result<Vec<String>> {
        if let Some(rect) = self.copied_rect(&crop.cut) {
            return pages.add_crop(self.raster, self.options, rect);
        }
        let (picture, metadata, losses) = self.convert(crop)?;
        pages.add_picture(picture, metadata, crop.map().as_ref())?;
        Ok(losses)
    }

    /// Returns the pixels and the metadata of a crop that is rotated or changes its format, and
    /// what it loses.
    fn convert(
        &self,
        crop @ &Crop { cut, mask, .. }: &Crop,
    ) -> Result<(Picture, Metadata, Vec<String>)> {
        let Self {
            raster,
            to,
            options,
            ..
        } = *self;
        let bounds = cut.bounds_in(mask);
        let [width, height] = cut.size;
        let mut filter = Filter::for_displayed(
            Rect {
                width,
                height,
                ..bounds
            },
            [mask.width(), mask.height()],
        );
        let mut metadata = kept_metadata(raster, options, &mut filter)?.for_display();
        let mut losses = filter.losses();
        let mut picture = with_rows(raster, options, |mut rows| {
            let is_georeferenced = crop.georeference.is_some() || crop.has_control_points;
            let resample = Resample::chosen(
                self.resample,
                is_georeferenced,
                rows.layout.palette.is_some(),
            );
            // With its palette taken away, an image is read as its indices.
            let keeps_indices = cut.as_rect().is_some() || resample == Resample::Nearest;
            let palette = if keeps_indices && holds_palette(to, &rows.layout) {
                rows.layout.palette.take()
            } else {
                None
            };
            if rows.layout.palette.is_some() {
                losses.push("its palette, for the colours themselves".into());
            }
            let bounded = Picture::read(rows, metadata.orientation, bounds, 1, options)?;
            let mut picture = bounded.straightened(&cut, resample, mask)?;
            picture.layout.palette = palette;
            Ok(picture)
        })?;
        let limits = match to {
            Format::Png => Some(FormatLimits::PNG),
            Format::Jpeg => Some(FormatLimits::JPEG),
            Format::WebP => Some(FormatLimits::WEBP),
            _ => None,
        };
        if let Some(limits) = limits {
            picture = picture.fitted_to(limits, &mut losses)?;
        }
        metadata.adapt_to(&picture.layout, to, &mut losses);
        Ok((picture, metadata, losses))
    }
}

/// Returns whether our writer for a format can store this layout with its palette.
fn holds_palette(format: Format, layout: &PixelLayout) -> bool {
    match format {
        Format::Png => layout.bands == 1 && layout.sample == Sample::U8,
        Format::Tiff => !layout.has_transparency(),
        _ => false,
    }
}
