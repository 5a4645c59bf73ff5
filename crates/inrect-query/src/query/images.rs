//! The search of pixels: the mask is reshaped, lengths become pixels, and a solver is chosen.

use std::borrow::Cow;
use std::iter::once;

use inrect::grid::{self, Allowance, Labels, Mask, Rect};
use inrect::layout::{self, Layout, Pattern};
use inrect::polygon::Region;
use inrect_data::pixels::{ClassifiedImage, Georeference};
use inrect_data::{Diagnostic, Error, Result, Units};

use super::{Query, Solution, found_of};
use crate::measure::Measure;
use crate::request::{Request, Task};
use crate::result::{Found, Packing, Record, Tolerated};
use crate::warning;

impl Query {
    pub fn check_for_pixels(&self) -> Result<()> {
        let request = &self.request;
        request.check_for_pixels()?;
        let checked = match self.plan {
            _ if request.is_rotated() || request.units == Some(Units::Map) => {
                self.polygon_options.check()
            }
            Some(plan) => plan.check_for_pixels(),
            None => self.grid_options.check(),
        };
        checked.map_err(|error| {
            let error = Error::from(error);
            if request.units.is_none() && request.lengths().any(|length| length.fract() > 0.0) {
                error.advise("units=map", "takes lengths on a map")
            } else {
                error
            }
        })?;
        // Lengths on a map are checked once they are in pixels.
        match request.allowance() {
            Some(allowance) if request.units != Some(Units::Map) => allowance
                .check(&self.grid_options)
                .map_err(|error| Error::from(error).advise("max_outside", "asks for one")),
            _ => Ok(()),
        }
    }

    /// Searches a mask that comes without an account of how it was classified.
    pub fn solve_bare_mask(
        &self,
        mask: Cow<Mask>,
        valid: Option<&Mask>,
        map: Option<&Georeference>,
    ) -> Result<Solution> {
        let request = &self.request;
        if valid.is_none() && map.is_none() && request.units.is_none() && !request.reshapes_masks()
        {
            return self.solve_mask(&mask);
        }
        let mut image = ClassifiedImage::new(mask.into_owned(), String::new(), true);
        self.reshape_and_solve(&mut image, valid, map)
    }

    pub fn reshape_and_solve(
        &self,
        image: &mut ClassifiedImage,
        valid: Option<&Mask>,
        map: Option<&Georeference>,
    ) -> Result<Solution> {
        self.reshape(image, valid)?;
        let mut solution = self.solve_image(image, map)?;
        solution.warnings.splice(..0, image.warnings.drain(..));
        Ok(solution)
    }

    /// Searches an image whose mask has been reshaped.
    pub fn solve_image(
        &self,
        image: &ClassifiedImage,
        map: Option<&Georeference>,
    ) -> Result<Solution> {
        let request = &self.request;
        if request.units == Some(Units::Map) {
            let query = self.for_request(request.in_pixels(map)?);
            let mut query = query.map_err(|error| error.within("once rounded to whole pixels"))?;
            // Where pixels are not square, a rotated piece would have another size on the map.
            query.reports_gains &= Request {
                pattern: Some(Pattern::Mixed),
                ..request.clone()
            }
            .in_pixels(map)
            .is_ok();
            return query.solve_image(image, map);
        }
        let has_bare_lengths = request.units.is_none() && request.lengths().next().is_some();
        let has_bare_points = request.units.is_none() && request.has_points();
        if (has_bare_lengths || has_bare_points) && map.is_some_and(|map| map.needs_units) {
            let error =
                Error::new("on this map a length or a point could be in metres or in cells");
            return Err(error
                .advise("units=map", "takes metres")
                .advise("units=pixels", "takes cells"));
        }
        let mut solution = match &image.labels {
            Some(labels) => self.solve_labels(labels)?,
            None => self.solve_mask(&image.mask)?,
        };
        if has_bare_lengths && map.is_some() {
            let note = Diagnostic::note("the lengths are in pixels; ");
            solution
                .warnings
                .push(note.mention("units=map").text(" takes the map's"));
        }
        let is_photo =
            request.task == Task::Crop && !image.declared && map.is_none() && !request.mask;
        if is_photo
            && !request.convex
            && !request.keep_holes
            && !request.ties
            && request.max_outside.is_none()
            && let Some(hint) = self.hint_at_hulls(image, &solution)?
        {
            solution.warnings.push(hint);
        }
        Ok(solution)
    }

    pub(super) fn solve_mask(&self, mask: &Mask) -> Result<Solution> {
        self.check_for_pixels()?;
        let mut solution = Solution::default();
        if self.request.is_rotated() {
            self.limits
                .check_vertices(mask.count_corners())
                .map_err(|error| error.within("the mask's outline"))?;
            solution = self.solve_outline(&Region::from_mask(mask))?;
        } else if let Some(plan) = &self.plan {
            let layouts = layout::in_mask(mask, plan, &self.grid_options)?;
            solution.warnings.extend(warning::capped_layouts(&layouts));
            let found = layouts
                .into_iter()
                .map(|layout| once(found_of(Packing::Pixels(layout))));
            let miss = Packing::Pixels(Layout::empty(self.request.pattern_or_default()));
            solution.records = self.numbered(found, Record::of(found_of(miss)));
        } else if let Some(allowance) = self.request.allowance() {
            solution = self.solve_allowing(mask, allowance)?;
        } else {
            solution.records = self.records_of_pixels(grid::solve(mask, &self.grid_options)?);
        }
        self.add_gains(&mut solution.records, |query| query.solve_mask(mask))?;
        Ok(solution)
    }

    fn solve_allowing(&self, mask: &Mask, allowance: Allowance) -> Result<Solution> {
        let found = grid::solve_allowing(mask, &self.grid_options, allowance)?;
        let area = found.rects.first().map_or(0, Rect::area);
        let mut records = self.records_of_pixels(vec![found.rects]);
        for (index, record) in records.iter_mut().enumerate() {
            record.tolerated = Some(Tolerated {
                outside: found.outside.get(index).copied(),
                upper_bound: found.upper_bound,
                is_capped: found.is_capped,
            });
        }
        let mut warnings = Vec::new();
        if found.is_capped {
            warnings.push(warning::capped_with_outside(area, found.upper_bound));
        }
        Ok(Solution { records, warnings })
    }

    /// Searches the polygons that a mask's pixels form as unit squares.
    fn solve_outline(&self, outline: &Region) -> Result<Solution> {
        let options = self.polygon_options.clone().fit(self.request.outline_fit());
        let mut measure = Measure::default();
        measure.units = Some("px".into());
        self.solve_region(outline, &options, &measure)
    }

    fn solve_labels(&self, labels: &Labels) -> Result<Solution> {
        self.check_for_pixels()?;
        let mut all = Solution::default();
        let mut add = |label, Solution { records, warnings }| {
            all.records.extend(records.into_iter().map(|record| Record {
                label: Some(label),
                ..record
            }));
            all.warnings.extend(warnings);
            all.warnings.dedup();
        };
        if self.request.is_rotated() {
            for (label, outline) in labels.regions() {
                add(label, self.solve_outline(&outline)?);
            }
        } else {
            for (label, lists) in labels.solve(&self.grid_options)? {
                add(
                    label,
                    Solution {
                        records: self.records_of_pixels(lists),
                        warnings: Vec::new(),
                    },
                );
            }
        }
        Ok(all)
    }

    fn records_of_pixels(&self, lists: Vec<Vec<Rect>>) -> Vec<Record> {
        let found = lists
            .into_iter()
            .map(|rects| rects.into_iter().map(|rect| Found::Pixels(Some(rect))));
        self.numbered(found, Record::of(Found::Pixels(None)))
    }
}
