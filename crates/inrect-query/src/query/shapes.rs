//! The search of a shape: it is laid in its plane, and its curves are flattened in rounds.

use std::borrow::Cow;

use inrect::polygon::{Options, Region, Roof};
use inrect_data::geometry::{CurvedPolygon, Polygon, Shape};
use inrect_data::{Error, Result};

use super::surroundings::Surroundings;
use super::{IS_FULL, Query, Solution, roofs};
use crate::measure::Measure;
use crate::refine::Refinement;
use crate::request::Slope;

impl Query {
    pub fn check_for_polygons(&self) -> Result<()> {
        self.request.check_for_polygons()?;
        Ok(self.polygon_options.check()?)
    }

    pub fn solve_shape(&self, shape: &Shape, measure: &Measure) -> Result<Solution> {
        self.request.check_columns(&[])?;
        self.check_for_polygons()?;
        let mut solution = if IS_FULL && self.request.slope == Some(Slope::FromHeights) {
            self.solve_faces(shape, measure)?
        } else {
            self.solve_in_plane(shape, measure, self.roof)?
        };
        if self.request.slope.is_none() {
            solution
                .warnings
                .extend(roofs::note_if_sloped(shape, measure));
        }
        if IS_FULL {
            self.add_gains(&mut solution.records, |query| {
                query.solve_shape(shape, measure)
            })?;
        }
        Ok(solution)
    }

    /// Searches a shape that lies in the plane of a roof, or else in that of the map.
    pub(super) fn solve_in_plane(
        &self,
        shape: &Shape,
        measure: &Measure,
        roof: Option<Roof>,
    ) -> Result<Solution> {
        let region = if shape.curved.is_empty() {
            region_of(&shape.polygons, measure)?
        } else {
            // This region only tells which obstacles are near, so a coarse outline will do.
            region_of(&shape.polygons_with(CurvedPolygon::coarse_shell), measure)?
        };
        let Surroundings {
            mut options,
            curved,
        } = self.surroundings(shape, &region, measure)?;
        if let Some(roof) = roof {
            options = Cow::Owned(self.request.on_roof(options.into_owned(), roof));
        }
        if shape.curved.is_empty() && curved.is_empty() {
            return self.solve_region(&region, &options, measure);
        }
        if !IS_FULL {
            return Err(Error::new("this build has no curves"));
        }
        let is_stretched = measure.ground.is_some() || roof.is_some_and(|roof| roof.slope() > 0.0);
        let refinement = Refinement::new(shape, curved, &self.request, is_stretched)?;
        self.solve_in_rounds(refinement, &options, measure)
    }

    fn solve_in_rounds(
        &self,
        mut refinement: Refinement,
        options: &Options,
        measure: &Measure,
    ) -> Result<Solution> {
        loop {
            let (polygons, options) = refinement.next_round(options.clone())?;
            let region = region_of(&polygons, measure)?;
            drop(polygons);
            // Coarse rings may cross where the curves do not.
            if region.is_repaired() && refinement.separate() {
                continue;
            }
            let solution = self.solve_region(&region, &options, measure)?;
            if !refinement.refine(&solution.records) {
                return Ok(solution);
            }
        }
    }
}

pub(super) fn region_of(polygons: &[Polygon], measure: &Measure) -> Result<Region> {
    Ok(match measure.ground {
        Some(ground) => Region::on_ground(polygons, ground)?,
        None => Region::new(polygons)?,
    })
}
