//! The refusal of options that do not apply, or that contradict each other. No option is ever
//! ignored. Most of this follows from the table, and the rest concerns two options at once.

use inrect::polygon::Angles;
use inrect_data::pixels::Background;
use inrect_data::{Error, Result, Units};

use super::syntax::Slope;
use super::table::{InputKind, Request, Task};

impl Request {
    /// Fails on what is wrong whatever the input is. The solvers check the ranges of the values.
    pub(crate) fn check(&self) -> Result<()> {
        if self.resample.is_some() && !(self.task == Task::Crop && self.is_rotated()) {
            let error = Error::inapplicable("resample", "anything but a rotated crop");
            return Err(error.advise("angle", "rotates a crop"));
        }
        if let Some(row) = self
            .given_rows()
            .find(|row| !row.tasks.contains(&self.task))
        {
            let task = match (row.tasks, self.task) {
                (_, Task::Box) => "a box",
                ([Task::Crop], _) => "anything but a crop",
                (_, Task::Pack) => "a layout",
                _ => "one rectangle",
            };
            return Err(Error::inapplicable(row.name, task));
        }
        let for_upright = ["max_outside", "multiple_of", "ties", "lossless"];
        if self.is_rotated()
            && let Some(name) = for_upright.into_iter().find(|name| self.has(name))
        {
            return Err(
                Error::inapplicable(name, "a rotated rectangle").advise("angle", "rotates it")
            );
        }
        if self.fill_holes.is_some() && self.keep_holes {
            return Err(Error::option(
                "keep_holes",
                "holes cannot be both filled and kept",
            ));
        }
        if self.convex && self.keep_holes {
            return Err(Error::option("keep_holes", "a hull has no holes")
                .advise("convex", "takes the hull"));
        }
        if self.valid.is_some() && !self.mask {
            return Err(
                Error::option("valid", "it lists the values of a second raster")
                    .advise("mask", "gives that"),
            );
        }
        if self.roomiest && self.has("near") {
            return Err(
                Error::option("roomiest", "it chooses the place").advise("near", "chooses another")
            );
        }
        if self.align_to && self.has("angle") {
            return Err(
                Error::option("align_to", "it sets the direction").advise("angle", "sets another")
            );
        }
        if self.has("azimuth") {
            if let Some(other) = ["angle", "align_to"]
                .into_iter()
                .find(|name| self.has(name))
            {
                return Err(
                    Error::option("azimuth", "it sets the direction").advise(other, "sets another")
                );
            }
            if self.slope == Some(Slope::FromHeights) {
                return Err(
                    Error::option("azimuth", "the z values say which way each face looks")
                        .advise("slope", "takes degrees too"),
                );
            }
        }
        if self.each_label {
            if self.background == Some(Background::Auto) {
                let cause = "auto would take labels near its colour too: name the value";
                return Err(Error::option("background", cause));
            }
            // Other kinds of input are refused when they come, so only the rest matters here.
            let is_for_masks_alone = |inputs: &[InputKind]| inputs == [InputKind::Mask];
            if let Some(row) = self.given_rows().find(|row| is_for_masks_alone(row.inputs)) {
                return Err(Error::inapplicable(row.name, "labels"));
            }
        }
        Ok(())
    }

    /// Fails if an option does not apply to polygons.
    pub(crate) fn check_for_polygons(&self) -> Result<()> {
        self.refuse_other_inputs_options(InputKind::Polygons, "polygons")?;
        if matches!(self.units, Some(Units::Pixels | Units::Map)) {
            return Err(Error::inapplicable("units", "polygons"));
        }
        Ok(())
    }

    /// Fails if an option does not apply to masks and images.
    pub(crate) fn check_for_pixels(&self) -> Result<()> {
        if self.geographic == Some(true) {
            return Err(Error::inapplicable("geographic", "a mask"));
        }
        self.refuse_other_inputs_options(InputKind::Mask, "a mask")?;
        self.check_columns(&[])?;
        if matches!(self.units, Some(Units::User | Units::Page)) {
            return Err(Error::option("units", "user and page apply only to SVG"));
        }
        if self.angle == Some(Angles::EDGES) || self.angle == Some(Angles::LONGEST_EDGE) {
            let cause = "a mask has no edges but those of its pixels: give any, or a number";
            return Err(Error::option("angle", cause));
        }
        Ok(())
    }

    fn refuse_other_inputs_options(&self, input: InputKind, words: &str) -> Result<()> {
        match self.given_rows().find(|row| !row.inputs.contains(&input)) {
            Some(row) => Err(Error::inapplicable(row.name, words)),
            None => Ok(()),
        }
    }

    /// The directions of the edges are each solved exactly, but their number is capped.
    fn is_capped_at_fixed_angles(&self) -> bool {
        let has_no_rows = self.task == Task::Pack && !self.pattern_or_default().has_rows();
        self.has("near")
            || self.max_outside.is_some()
            || self.angle == Some(Angles::EDGES)
            || has_no_rows
            || self.varies("pattern")
    }

    /// Fails if `tolerance` was given for a search that is exact, or `effort` for one that has no
    /// cap.
    pub(crate) fn check_has_effect(&self) -> Result<()> {
        let is_range = self.angle.as_ref().is_some_and(Angles::is_range);
        if is_range || self.varies("angle") || self.roomiest {
            return Ok(());
        }
        let error = if self.has("tolerance") {
            Error::option("tolerance", "at a fixed angle the result is exact")
        } else if self.has("effort") && !self.is_capped_at_fixed_angles() {
            Error::option(
                "effort",
                "at a fixed angle the search has no cap on its work",
            )
        } else {
            return Ok(());
        };
        Err(error.advise("angle", "takes any, or a range"))
    }
}
