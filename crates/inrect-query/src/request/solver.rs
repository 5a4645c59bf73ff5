//! What a request means to the solvers, and to the rule that classifies pixels.

use inrect::layout::{Pattern, Plan};
use inrect::polygon::{self, Angles, Roof};
use inrect::{Fit, grid};
use inrect_data::geometry::Point;
use inrect_data::pixels::{PixelRule, ValueKind};
use inrect_data::{Error, Result};

use super::syntax::{Near, Slope};
use super::table::{Request, Task};

impl Request {
    pub(crate) fn angles(&self) -> Angles {
        self.angle.clone().unwrap_or_default()
    }

    /// Tells whether any angle but 0 is allowed. A mask is then searched through its outline.
    pub fn is_rotated(&self) -> bool {
        self.angle
            .as_ref()
            .is_some_and(|angles| *angles != Angles::default())
    }

    /// Returns the constraints on one rectangle, with each given point moved by `place`.
    fn fit(&self, place: impl Fn(Point) -> Point) -> Fit {
        let mut fit = Fit::new();
        if self.task == Task::Pack {
            return fit;
        }
        fit = fit.margin(self.margin);
        if let Some(aspect) = self.aspect {
            fit = fit.aspect(aspect);
        }
        if let Some([width, height]) = self.min_size {
            fit = fit.min_size(width, height);
        }
        if let Some([width, height]) = self.max_size {
            fit = fit.max_size(width, height);
        }
        if let Some([width, height]) = self.size {
            fit = fit.size(width, height);
        }
        if let Some([x, y]) = self.contains.map(&place) {
            fit = fit.contains(x, y);
        }
        match self.near {
            Some(Near::Point(point)) => {
                let [x, y] = place(point);
                fit.near(x, y)
            }
            Some(Near::Centroid) => fit.near_centroid(),
            None if self.roomiest => fit.roomiest(),
            None => fit,
        }
    }

    /// Returns the constraints for a mask's outline, in which pixels are unit squares. A pixel to
    /// contain or to be near is taken at its centre.
    pub(crate) fn outline_fit(&self) -> Fit {
        self.fit(|pixel| pixel.map(|c| if c.fract() == 0.0 { c + 0.5 } else { c }))
    }

    /// Returns the pattern of a layout. A sheet is sawn, unless another pattern is given.
    pub fn pattern_or_default(&self) -> Pattern {
        match self.pattern {
            Some(pattern) => pattern,
            None if self.sheet.is_some() => Pattern::Cuts,
            None => Pattern::default(),
        }
    }

    /// Tells whether the regions are roofs, whose eaves give the default direction.
    pub(crate) fn is_roof(&self) -> bool {
        self.has("slope") || self.has("azimuth")
    }

    /// Returns the roof that a slope in degrees and an azimuth describe.
    pub(crate) fn roof(&self) -> Result<Option<Roof>> {
        let degrees = match self.slope {
            Some(Slope::Degrees(degrees)) => degrees,
            None if self.azimuth.is_some() => 0.0,
            Some(Slope::FromHeights) | None => return Ok(None),
        };
        let roof = Roof::new(degrees, self.azimuth.unwrap_or(0.0))?;
        if degrees > 0.0 && !self.has("azimuth") {
            return Err(
                Error::option("slope", "a slope in degrees needs a direction")
                    .advise("azimuth", "gives the one that the roof faces"),
            );
        }
        Ok(Some(roof))
    }

    /// Returns the options for a search on a roof. A direction that was asked for replaces the eave.
    pub(crate) fn on_roof(&self, options: polygon::Options, roof: Roof) -> polygon::Options {
        let options = options.roof(roof);
        if self.angle.is_some() || self.align_to {
            options.angles(self.angles())
        } else {
            options
        }
    }

    /// Returns the plan of the layout, or `None` unless the task is to pack.
    pub(crate) fn plan(&self) -> Result<Option<Plan>> {
        if self.task != Task::Pack {
            return Ok(None);
        }
        let [width, height] = match self.size {
            Some(size) => size,
            // A size from attributes replaces this one before anything is solved.
            None if self.varies("size") => [1.0; 2],
            None => {
                return Err(Error::option(
                    "size",
                    "a layout needs the size of its pieces",
                ));
            }
        };
        let [in_row, between_rows] = self.gap.unwrap_or_default();
        let mut plan = Plan::new(width, height)
            .gap(in_row, between_rows)
            .pattern(self.pattern_or_default())
            .effort(self.effort.unwrap_or(1.0));
        if let Some(max_pieces) = self.max_pieces {
            plan = plan.max_pieces(max_pieces);
        }
        plan.check()?;
        Ok(Some(plan))
    }

    pub(crate) fn grid_options(&self) -> grid::Options {
        let count = self.count.unwrap_or(1);
        let has_own_place = self.near.is_some() || self.roomiest || self.ties;
        let is_centred = self.task == Task::Crop && !has_own_place && count == 1;
        grid::Options::new()
            .fit(self.fit(|point| point))
            .clearance(self.clearance)
            .count(count)
            .each_part(self.each_part)
            .centered(is_centred)
            .multiple_of(self.multiple_of.unwrap_or(1))
            .ties(self.ties)
    }

    /// Returns how many outside pixels the rectangle may hold, if it may hold any.
    pub(crate) fn allowance(&self) -> Option<grid::Allowance> {
        Some(self.max_outside?.effort(self.effort.unwrap_or(1.0)))
    }

    /// Tells whether a region or a part may have several results, which are then ranked.
    pub fn is_ranked(&self) -> bool {
        self.ties || self.has("count")
    }

    pub(crate) fn polygon_options(&self) -> polygon::Options {
        let mut options = polygon::Options::new()
            .fit(self.fit(|point| point))
            .angles(self.angles())
            .clearance(self.clearance)
            .count(self.count.unwrap_or(1))
            .each_part(self.each_part);
        if let Some(tolerance) = self.tolerance {
            options = options.tolerance(tolerance);
        }
        if let Some(effort) = self.effort {
            options = options.effort(effort);
        }
        options
    }

    /// Returns the rule that says which pixels of an image are inside.
    pub fn pixel_rule(&self) -> PixelRule {
        PixelRule {
            background: self.background,
            fuzz: self.fuzz,
            min_alpha: self.min_alpha,
            all_bands: self.all_bands,
            invert: self.invert,
            inside: self.inside.clone(),
            is_crop: self.task == Task::Crop,
            keep_holes: self.keep_holes,
            fill_holes: self.fill_holes,
            meaning: if self.each_label {
                ValueKind::Labels
            } else {
                ValueKind::Colours
            },
            ..PixelRule::default()
        }
    }

    /// Returns the rule for the second raster, which says which pixels are valid.
    pub fn rule_for_mask_option(&self) -> PixelRule {
        PixelRule {
            meaning: self
                .valid
                .clone()
                .map_or(ValueKind::Flags, ValueKind::Valid),
            ..PixelRule::default()
        }
    }

    /// Tells whether any option changes the shape of a mask before it is searched.
    pub(crate) fn reshapes_masks(&self) -> bool {
        self.fill_holes.is_some() || self.convex || self.guard.is_some()
    }

    /// Returns the options that would shorten a search over a range of angles, and were not given.
    pub(crate) fn unused_shortcuts(&self) -> Vec<&'static str> {
        let mut shortcuts = vec!["aspect", "min_size"];
        shortcuts.retain(|name| self.size.is_none() && !self.has(name));
        shortcuts
    }
}
