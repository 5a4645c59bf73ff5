//! Makes the small copy of an image that a plot shows behind its rectangles.

use inrect::grid::Mask;
use inrect_data::pixels::ReadOptions;

use super::decode::{kept_metadata, with_rows};
use super::input::Raster;
use super::metadata::Filter;
use super::picture::{FormatLimits, Picture};
use crate::Result;

impl Picture {
    /// Returns the whole image as 8-bit grey or RGB, subsampled to at most `side` pixels a side.
    ///
    /// Of a stack it shows the middle frame, since a video may start black. A pipe has only its
    /// first frame left.
    pub fn thumbnail(
        raster: &Raster,
        options: ReadOptions,
        mask: &Mask,
        side: usize,
    ) -> Result<Self> {
        if let Some(stack) = raster.stack.as_ref()
            && let Some(count) = stack.count
            && let Ok(mut frames) = stack.frames(options.limits)
            && let Some(middle) = frames.nth(count / 2)
        {
            return Self::thumbnail(&middle?, options, mask, side);
        }
        let orientation = kept_metadata(raster, options, &mut Filter::default())?.orientation;
        let step = mask.width().max(mask.height()).div_ceil(side);
        let picture = with_rows(raster, options, |rows| {
            Self::read(rows, orientation, mask.bounds(), step, options)
        })?;
        picture.fitted_to(FormatLimits::PLOT, &mut Vec::new())
    }

    /// Returns the colour of one pixel of a thumbnail.
    pub fn rgb_at(&self, x: usize, y: usize) -> [u8; 3] {
        let bands = self.layout.bands;
        [0, 1, 2].map(|band| self.pixels[(y * self.layout.width + x) * bands + band % bands])
    }
}
