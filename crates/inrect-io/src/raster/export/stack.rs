//! Writes the crop of a stack, one frame at a time.

use super::request::{Crop, Export};
use crate::output::Draft;
use crate::raster::input::{Axes, Raster};
use crate::raster::stack::Stack;
use crate::raster::{COMMON_FORMATS, npy, tiff};
use crate::{Error, Format, Result};

impl Export<'_> {
    /// Fails if the crop's format cannot hold the stack. Otherwise it makes sure that the frames
    /// can be read again after the search, which for a pipe means holding them.
    pub(super) fn prepare_stack(&self, stack: &Stack) -> Result<()> {
        let from = self.raster.format;
        let keeps_format =
            !self.is_rotated || COMMON_FORMATS.iter().any(|&(format, _)| format == from);
        // Whoever gives images one after another can read them so. To others they look like one.
        if self.to != Format::Tiff && !(self.to == from && keeps_format) {
            let formats = match from {
                _ if !keeps_format => "a rotated crop of this stack is written as TIFF".into(),
                Format::Tiff => "a crop of this stack is written as TIFF".into(),
                _ => format!("a crop of this stack is written as {} or TIFF", from.name()),
            };
            let error = Error::new(format!("{formats}, which holds all its frames"));
            return Err(error.advise("page", "picks one frame"));
        }
        if from == Format::Tiff {
            tiff::check_stack(self.raster, self.options.limits)?;
        }
        stack.source.whole().map(drop)
    }

    /// Writes all frames of the crop, and returns what they lose.
    pub(super) fn write_stack(
        &self,
        stack: &Stack,
        crop: &Crop,
        draft: &Draft,
    ) -> Result<Vec<String>> {
        let copied_rect = self.copied_rect(&crop.cut);
        if let (Format::Npy, Some(rect)) = (self.to, copied_rect) {
            let array = Raster {
                axes: Some(Axes::Zyx),
                ..Raster::plain(stack.source.whole()?, Format::Npy)
            };
            return npy::crop(&array, self.options, rect, draft).map(|()| Vec::new());
        }
        let mut pages = (self.to == Format::Tiff)
            .then(|| tiff::PageWriter::new(draft))
            .transpose()?;
        let mut losses = Vec::new();
        for (index, frame) in stack.frames(self.options.limits)?.enumerate() {
            let export = Export {
                raster: &frame?,
                options: stack.options_at(index, self.options),
                ..*self
            };
            let lost = match &mut pages {
                Some(pages) => export.write_page(crop, pages),
                None => export.write(crop, draft),
            };
            for loss in lost.map_err(|error| error.within(format_args!("frame {}", index + 1)))? {
                if !losses.contains(&loss) {
                    losses.push(loss);
                }
            }
        }
        if let Some(pages) = pages {
            pages.finish()?;
        }
        Ok(losses)
    }
}
