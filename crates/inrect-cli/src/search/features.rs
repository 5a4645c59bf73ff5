//! One feature of a layer, from its bytes to all that is printed, written and drawn of it.

use inrect_data::geometry::{Geometry, Shape};
use inrect_data::{Diagnostic, Kind, Result};
use inrect_io::plot::LayerPlot;
use inrect_io::vector::{self, Attributes, Feature, RawFeature, Row};
use inrect_query::{Input, Measure, Outcome, Solution, Value};
use inrect_results::{Rows, name_in};

use super::job::Job;
use super::outputs::WantedRegions;
use super::table::Line;
use crate::report::{Entry, Flags, Object, plotted};

/// Solves the features of one layer, on any thread.
pub struct FeatureSolver<'a> {
    pub job: &'a Job<'a>,
    /// The name of the layer's file.
    pub name: &'a str,
    pub measure: &'a Measure,
    pub has_decimal_commas: bool,
    pub wants_rows: bool,
    pub wants_plot: bool,
    pub wanted_regions: WantedRegions,
}

/// All that one feature adds to the outputs.
#[derive(Default)]
pub struct SolvedFeature {
    pub index: usize,
    pub entry: Entry,
    /// The feature's lines in the table that is printed.
    pub lines: Vec<Line>,
    /// The feature's rows in the layer that is written.
    pub rows: Vec<Rows>,
    /// The region itself, if it is to be written too.
    pub region: Option<Box<(Row, Shape)>>,
    pub plot: Option<Box<LayerPlot>>,
    /// The warnings that are printed once for the whole layer.
    pub warnings: Vec<Diagnostic>,
}

impl FeatureSolver<'_> {
    pub fn solve(&self, index: usize, raw: RawFeature) -> SolvedFeature {
        let Feature {
            id,
            attributes,
            geometry,
        } = raw.decode();
        let Self { job, name, .. } = *self;
        let mut solved = SolvedFeature {
            index,
            entry: job.entry(),
            ..SolvedFeature::default()
        };
        let (shape, solution) = match geometry.and_then(Geometry::into_shape) {
            Ok(shape) => {
                let solution = self.search(&shape, id.as_ref(), &attributes);
                (shape, solution)
            }
            Err(error) => (Shape::default(), Err(error)),
        };
        let mut row = Row {
            id,
            attributes,
            ..Row::default()
        };
        let Solution {
            mut records,
            warnings,
        } = match solution {
            Ok(solution) => solution,
            Err(error) => {
                // An id in an unknown encoding cannot be printed, and may itself be the error.
                let id = row.id.as_ref().filter(|id| vector::check_value(id).is_ok());
                solved.entry.error(name, Some((index, id)), &error);
                solved.entry.count(Outcome::Bad);
                let message = &*error.worded(&Flags);
                if self.wanted_regions.includes(false) {
                    let row = job.columns.region_row(row.clone(), name, Err(message));
                    solved.region = Some(Box::new((row, shape)));
                }
                if self.wants_rows {
                    solved.rows.push(job.columns.rows(row, name, Err(message)));
                }
                return solved;
            }
        };
        for warning in warnings {
            // The user needs to know each feature whose result is not proven.
            if warning.kind == Kind::Capped {
                solved
                    .entry
                    .tell(format_args!("{name}: feature {index}"), &warning);
            } else {
                solved.warnings.push(warning);
            }
        }
        let outcome = job.count_and_filter(&mut records, &mut solved.entry);
        if self.wanted_regions.includes(!records.is_empty()) {
            let row = job.columns.region_row(row.clone(), name, Ok(outcome));
            solved.region = Some(Box::new((row, shape.clone())));
        }
        solved
            .rows
            .reserve_exact(if self.wants_rows { records.len() } else { 0 });
        for (count, record) in (1..).zip(&records) {
            let object = Object {
                feature: Some(index),
                id: row.id.as_ref(),
                ..Object::new(name, record)
            };
            solved.entry.object(&object);
            if job.style.is_in_words() {
                solved.lines.push(Line::new(
                    &object,
                    name_in(&row.attributes),
                    job.session.request(),
                ));
            }
            if self.wants_rows {
                // Most features have one result, so their attributes are never copied.
                let row = if count == records.len() {
                    std::mem::take(&mut row)
                } else {
                    row.clone()
                };
                solved.rows.push(job.columns.rows(row, name, Ok(record)));
                if let Some(warning) = record
                    .outlines()
                    .find_map(|outline| self.measure.warning_if_too_wide(outline))
                {
                    solved.warnings.push(warning);
                }
            }
        }
        if self.wants_plot {
            solved.plot = Some(Box::new(LayerPlot::new(shape, plotted(&records))));
        }
        solved
    }

    fn search(
        &self,
        shape: &Shape,
        id: Option<&serde_json::Value>,
        attributes: &Attributes,
    ) -> Result<Solution> {
        if self.job.style.json
            && let Some(id) = id
        {
            vector::check_value(id)?;
        }
        let attribute =
            |name: &str| Value::of_attribute(attributes.get(name)?, self.has_decimal_commas);
        self.job
            .session
            .solve_with(Input::Feature(shape, self.measure), &attribute)
    }
}
