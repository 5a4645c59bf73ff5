//! The one way from a request and its inputs to results.

use std::borrow::Cow;
use std::sync::Arc;

use inrect::grid::{Alignment, Mask, Rect};
use inrect::polygon::Obstacle;
use inrect_data::geometry::{Geometry, Shape};
use inrect_data::pixels::{ClassifiedImage, Georeference};
use inrect_data::{Diagnostic, Limits, Result, Severity};

use crate::geometries::Coordinates;
use crate::intersection::Intersection;
use crate::measure::Measure;
use crate::obstacles::ObstacleLayer;
use crate::query::{Cancel, Query, Solution};
use crate::request::{Attributes, Request, Value};
use crate::result::Record;

/// A checked request, ready to solve any number of inputs on any number of threads.
///
/// A front end calls [`new`](Self::new), then [`solve`](Self::solve) for each input, and then
/// [`finish`](Self::finish).
pub struct Session {
    query: Query,
    is_strict: bool,
}

/// One region to search.
pub enum Input<'a> {
    /// The pixels that are inside by [`Request::pixel_rule`], which the caller has applied. `valid`
    /// holds the valid pixels of the second raster, and `map` the mask's place on a map. A borrowed
    /// mask is copied only if the search may have to change it.
    Mask {
        mask: Cow<'a, Mask>,
        valid: Option<&'a Mask>,
        map: Option<&'a Georeference>,
    },
    /// An image that was classified by [`Request::pixel_rule`], with `valid` and `map` as for a
    /// mask. The search reshapes the image in place, so that crops can then be cut from it.
    Image {
        image: &'a mut ClassifiedImage,
        valid: Option<&'a Mask>,
        map: Option<&'a Georeference>,
    },
    /// The pixels that several images have in common.
    Intersection(&'a Intersection),
    /// A geometry that comes alone.
    Geometry(Geometry, &'a Coordinates),
    /// One of many features, whose layer has been [measured](Session::measure) once for all.
    Feature(&'a Shape, &'a Measure),
}

impl<'a> From<&'a Mask> for Input<'a> {
    fn from(mask: &'a Mask) -> Self {
        Self::Mask {
            mask: Cow::Borrowed(mask),
            valid: None,
            map: None,
        }
    }
}

impl Session {
    /// Fails if the options are wrong whatever the input is.
    pub fn new(request: Request, limits: Limits) -> Result<Self> {
        Ok(Self {
            query: Query::new(request, limits)?,
            is_strict: false,
        })
    }

    /// Turns two warnings into errors: that a tolerance or an effort has no effect, and that
    /// a region without a CRS looks like degrees. The command is strict, because its user can
    /// mend the call at once. A library's caller often passes the same options for all its data.
    pub fn strict(self) -> Result<Self> {
        self.request().check_has_effect()?;
        Ok(Self {
            is_strict: true,
            ..self
        })
    }

    /// Makes each layout list the other directions and patterns that fit more pieces, for a report
    /// to a human. That takes up to four more searches.
    pub fn with_gains(mut self) -> Self {
        self.query.reports_gains = true;
        self
    }

    /// Adds the layers that the options `obstacles`, `avoid` and `align_to` name.
    pub fn with_layers(self, layers: Vec<ObstacleLayer>) -> Result<Self> {
        self.with_shared_layers(layers.into_iter().map(Arc::new).collect())
    }

    /// Adds layers that other sessions use too, so that each is indexed only once. Their requests
    /// must read the same columns of it. Call [`finish`](Self::finish) once all of them are done.
    pub fn with_shared_layers(self, layers: Vec<Arc<ObstacleLayer>>) -> Result<Self> {
        Ok(Self {
            query: self.query.with_layers(Arc::from(layers))?,
            ..self
        })
    }

    /// Makes every search stop with an error soon after `is_wanted` returns true.
    pub fn cancelled_when(self, is_wanted: Cancel) -> Self {
        Self {
            query: self.query.cancelled_when(is_wanted),
            ..self
        }
    }

    /// Returns a session whose upright rectangles of pixels have their edges at these positions.
    pub fn aligned_to(&self, alignment: [Alignment; 2]) -> Result<Self> {
        let query = self.query.for_request(self.request().clone())?;
        Ok(Self {
            query: query.aligned_to(alignment),
            is_strict: self.is_strict,
        })
    }

    pub fn request(&self) -> &Request {
        &self.query.request
    }

    pub fn has_layers(&self) -> bool {
        !self.query.layers.is_empty()
    }

    /// Returns the obstacles and the lines to align to, for a plot of regions with this measure.
    pub fn obstacles(&self, measure: &Measure) -> Vec<Obstacle> {
        let layers = measure.groups_of(&self.query.layers);
        let groups = layers.flat_map(|groups| &groups.list);
        groups.flat_map(|group| group.obstacles.drawn()).collect()
    }

    /// Fails if the options make no sense for polygons. Solving checks this too, but a front end
    /// that asks first need not read a large file in vain.
    pub fn check_for_polygons(&self) -> Result<()> {
        self.query.check_for_polygons()
    }

    /// Fails if the options make no sense for masks and images. Solving checks this too.
    pub fn check_for_pixels(&self) -> Result<()> {
        self.query.check_for_pixels()
    }

    /// Decides how the features of a layer are measured. Fails if that is in doubt, or if the
    /// obstacles cannot be brought into its CRS.
    pub fn measure(&self, coordinates: &Coordinates) -> Result<Measure> {
        Measure::new(coordinates, self.request(), &self.query.layers)
    }

    /// Searches an input that has no attributes.
    pub fn solve(&self, input: Input) -> Result<Solution> {
        self.solve_by(&self.query, input)
    }

    /// Searches an input whose attributes may give options their values. An error is that input's
    /// alone.
    pub fn solve_with(&self, input: Input, attributes: Attributes) -> Result<Solution> {
        if !self.request().needs_attributes() {
            return self.solve(input);
        }
        self.solve_by(
            &self
                .query
                .for_request(self.request().filled_from(attributes)?)?,
            input,
        )
    }

    /// Searches the only input of a session, and adds the warnings of [`finish`](Self::finish).
    pub fn solve_alone(&self, input: Input) -> Result<Solution> {
        let mut solution = self.solve(input)?;
        solution.warnings.extend(self.finish()?);
        Ok(solution)
    }

    /// Does the same for an input that has this value in the column to match.
    pub fn solve_alone_with_key(&self, input: Input, key: Option<&Value>) -> Result<Solution> {
        let Some(key) = key else {
            return self.solve_alone(input);
        };
        let mut solution = self.solve_by(&self.query_for(key)?, input)?;
        solution.warnings.extend(self.finish()?);
        Ok(solution)
    }

    /// Searches one feature of a [measured](Self::measure) layer. `key` is its value in the column
    /// to match. A program that searches only in this way links no code for pixels.
    pub fn solve_feature(
        &self,
        shape: &Shape,
        measure: &Measure,
        key: Option<&Value>,
    ) -> Result<Solution> {
        let keyed = key.map(|key| self.query_for(key)).transpose()?;
        self.solve_shape(keyed.as_ref().unwrap_or(&self.query), shape, measure)
    }

    /// Tells whether the results so far may yet be refused by [`finish`](Self::finish).
    pub fn is_in_doubt(&self) -> bool {
        self.query.layers.iter().any(|layer| layer.is_in_doubt())
    }

    /// Returns the warnings that concern the whole session, once all inputs are solved. Fails if
    /// obstacles have missed every region, and seem to be in other coordinates. The results must
    /// then be dropped.
    pub fn finish(&self) -> Result<Vec<Diagnostic>> {
        let mut warnings = Vec::new();
        for layer in self.query.layers.iter() {
            warnings.extend(layer.notes_on_reprojection());
            warnings.extend(layer.warning_if_never_near()?);
        }
        if let Err(mut warning) = self.request().check_has_effect() {
            warning.severity = Severity::Warning;
            warnings.push(warning);
        }
        Ok(warnings)
    }

    /// Reshapes the mask of an image that is to join an [`Intersection`], as solving it alone
    /// would. Returns the warnings about the image.
    pub fn reshape(
        &self,
        image: &mut ClassifiedImage,
        valid: Option<&Mask>,
    ) -> Result<Vec<Diagnostic>> {
        self.query.reshape(image, valid)?;
        Ok(std::mem::take(&mut image.warnings))
    }

    /// Returns a much larger rectangle that `fill_holes` would give, if there is one. `records`
    /// are the results of this image, which has been solved.
    pub fn gain_of_filling_holes(
        &self,
        image: ClassifiedImage,
        map: Option<&Georeference>,
        records: &[Record],
    ) -> Result<Option<Rect>> {
        self.query.gain_of_filling_holes(image, map, records)
    }

    /// Returns the query for an input that has this value in the column to match.
    fn query_for(&self, key: &Value) -> Result<Query> {
        let column = self.request().column_to_match();
        self.request().check_columns(column.as_slice())?;
        let request = self.request().filled_from(&|_| Some(key.clone()))?;
        self.query.for_request(request)
    }

    fn solve_by(&self, query: &Query, input: Input) -> Result<Solution> {
        match input {
            Input::Mask { mask, valid, map } => query.solve_bare_mask(mask, valid, map),
            Input::Image { image, valid, map } => query.reshape_and_solve(image, valid, map),
            Input::Intersection(common) => query.solve_image(&common.image, common.map_of_first()),
            Input::Geometry(geometry, coordinates) => {
                let measure = self.measure(coordinates)?;
                self.solve_shape(query, &geometry.into_shape()?, &measure)
            }
            Input::Feature(shape, measure) => self.solve_shape(query, shape, measure),
        }
    }

    fn solve_shape(&self, query: &Query, shape: &Shape, measure: &Measure) -> Result<Solution> {
        if self.is_strict {
            measure.refuse_unstated_degrees(shape)?;
        }
        measure.refuse_misplaced(shape, &query.layers)?;
        let mut solution = query.solve_shape(shape, measure)?;
        solution.warnings.extend(measure.note_if_crs_is_overruled());
        if !self.is_strict
            && let Some(warning) = measure.warning_if_in_degrees(shape)
        {
            solution.warnings.push(warning);
        }
        Ok(solution)
    }
}
