//! Pictures of a region and its rectangles, for the `plot` option and for Python's notebooks.
//!
//! A [`Plot`] is a list of filled and outlined marks on a canvas, with a legend and an optional
//! backdrop of pixels. The same list is encoded as SVG or as PNG.

mod backdrop;
mod canvas;
mod colour;
mod cuts;
mod layer;
mod png;
mod puzzles;
mod rectangles;
mod sections;
mod svg;
#[cfg(test)]
mod tests;

use std::io::Write;

use inrect_data::geometry::Point;

use crate::output::Draft;
use crate::{Error, Result};
use backdrop::Backdrop;
use canvas::{BORDER, LETTER_WIDTH, Label, Mark};

pub use canvas::{Plot, corners_of};
pub use colour::Colour;
pub use cuts::Cut;
pub use layer::LayerPlot;
pub use rectangles::PlottedRectangles;

impl Plot {
    /// Fails unless the draft's extension is that of a format that plots are written in.
    pub fn check_name(draft: &Draft) -> Result<()> {
        match draft.extension().as_str() {
            "svg" | "png" => Ok(()),
            _ => Err(Error::new("").mention("plot").text(format_args!(
                " {}: the name must end in .svg or .png",
                draft.destination().display()
            ))),
        }
    }

    /// Returns the plot as an SVG document.
    pub fn into_svg(self) -> Result<Vec<u8>> {
        svg::encode(&self.with_legend())
    }

    /// Writes the plot in the format of the draft's extension, and commits the draft.
    pub fn save(self, draft: Draft) -> Result<()> {
        let bytes = if draft.extension() == "svg" {
            self.into_svg()?
        } else {
            png::encode(&self.with_legend())?
        };
        draft
            .file()
            .write_all(&bytes)
            .map_err(|error| Error::from(error).of_output(draft.destination()))?;
        draft.commit()
    }
}
