//! Reads image files into masks, together with the second raster that `--mask` names.

use std::borrow::Cow;
use std::path::Path;

use inrect::grid::Mask;
use inrect_data::pixels::{Background, PixelRule, ReadOptions};
use inrect_data::{Diagnostic, Limits, Result};
use inrect_io::raster::{self, Choice, Grid, Raster};
use inrect_io::{Format, Source};
use inrect_query::{Request, SecondRaster};

use crate::args::{InputFlags, PixelFlags};
use crate::progress::Bar;
use crate::report::Entry;

/// Is told how much of some work is done, and how much there is in all.
pub type Progress<'a> = &'a (dyn Fn(u64, u64) + Sync);

pub struct ImageReader {
    rule: PixelRule,
    limits: Limits,
    choice: Choice,
    second_raster: Option<SecondRaster>,
    /// Whether the images may cover other parts of the map than the second raster does.
    extents_may_differ: bool,
}

impl ImageReader {
    pub fn new(
        pixels: &PixelFlags,
        input: &InputFlags,
        request: &Request,
        extents_may_differ: bool,
    ) -> Result<Self> {
        let mut reader = Self {
            rule: request.pixel_rule(),
            limits: input.limits(),
            choice: input.choice(),
            second_raster: None,
            extents_may_differ,
        };
        if let Some(path) = &pixels.mask {
            let grid = reader
                .read_second_raster(path, &request.rule_for_mask_option())
                .map_err(|error| error.within(path.display()).of_option("mask"))?;
            reader.second_raster = Some(SecondRaster::new(grid.image, grid.georeference));
        }
        Ok(reader)
    }

    fn read_second_raster(&self, path: &Path, rule: &PixelRule) -> Result<Grid> {
        let source = Source::new(path)?;
        let format = inrect_io::detect(&source)?;
        // One plain mask serves for any page. A mask that has pages itself is read as the image is.
        let plain = Raster::open(&source, format, Choice::default(), self.limits);
        let mask = match plain {
            Ok(plain) if !plain.is_stack() => plain,
            _ => self.open(&source, format)?,
        };
        raster::read(
            &mask,
            ReadOptions {
                rule,
                limits: self.limits,
                progress: &|_, _| (),
            },
        )
    }

    pub fn read_options<'a>(&'a self, progress: Progress<'a>) -> ReadOptions<'a> {
        ReadOptions {
            rule: &self.rule,
            limits: self.limits,
            progress,
        }
    }

    pub fn open(&self, source: &Source, format: Format) -> Result<Raster> {
        Raster::open(source, format, self.choice, self.limits)
    }

    /// Classifies an image's pixels, and adds the reader's notes to the entry.
    pub fn read(&self, name: &str, raster: &Raster, bar: &Bar, entry: &mut Entry) -> Result<Grid> {
        let grid = raster::read(
            raster,
            self.read_options(&|done, total| bar.set(done, total)),
        )?;
        entry.tell_all(name, &grid.notes);
        // The user should learn which colour was taken. A result in words says so itself.
        if self.rule.background == Some(Background::Auto) && !entry.style().is_in_words() {
            entry.tell(name, &Diagnostic::note(&grid.image.rule));
        }
        Ok(grid)
    }

    /// Returns the second raster's valid pixels in the grid of this image, if there is one.
    pub fn valid_pixels_of(&self, grid: &Grid) -> Result<Option<Cow<'_, Mask>>> {
        let Some(raster) = &self.second_raster else {
            return Ok(None);
        };
        raster.check_frames(grid.image.frames)?;
        let map = grid.georeference.as_ref();
        Ok(Some(if self.extents_may_differ {
            raster.valid_pixels_under(&grid.image.mask, map)?
        } else {
            raster.valid_pixels_on(&grid.image.mask, map)?
        }))
    }
}
