//! A request with one set of values, turned into the solvers' options. A session has one query, and
//! makes another for each feature whose attributes give options their values.

mod faces;
mod gains;
mod images;
mod reshape;
mod roofs;
mod shapes;
mod surroundings;

use std::iter::once;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use inrect::grid::{self, Alignment};
use inrect::layout::{self, Layout, Plan};
use inrect::polygon::{self, Answer, Region, Roof};
use inrect_data::diagnostic::quoted;
use inrect_data::{Diagnostic, Error, Limits, Result};

use crate::measure::Measure;
use crate::obstacles::{ObstacleLayer, Role};
use crate::request::{Request, Task};
use crate::result::{Found, Packing, Record};
use crate::warning;

/// A part gets a warning if lengths anywhere in it are off by more than this fraction.
const WARNED_DISTORTION: f64 = 0.005;

/// Whether this build has layouts, curves and roofs. Their code is left out if no call can reach it.
const IS_FULL: bool = cfg!(feature = "full");

pub(crate) struct Query {
    pub request: Request,
    pub layers: Arc<[Arc<ObstacleLayer>]>,
    limits: Limits,
    grid_options: grid::Options,
    /// Where the edges of an upright rectangle of pixels may lie.
    alignment: [Alignment; 2],
    polygon_options: polygon::Options,
    /// The plan of the layout, if the task is to pack.
    plan: Option<Plan>,
    /// The roof that every region is, if the options give its slope and azimuth.
    roof: Option<Roof>,
    /// Whether a layout is told which other options fit more pieces.
    pub reports_gains: bool,
    cancel: Option<Cancel>,
}

/// Tells whether the caller wants the search to stop.
pub(crate) type Cancel = Arc<dyn Fn() -> bool + Send + Sync + RefUnwindSafe>;

/// What the search of one input gives.
#[derive(Debug, Default)]
pub struct Solution {
    /// There is at least one record, unless an image of labels has none.
    pub records: Vec<Record>,
    pub warnings: Vec<Diagnostic>,
}

impl Query {
    pub fn new(request: Request, limits: Limits) -> Result<Self> {
        request.check()?;
        if !IS_FULL && (request.task == Task::Pack || request.has("slope") || request.has("count"))
        {
            return Err(Error::new(
                "this build finds only one rectangle, on level ground",
            ));
        }
        let (plan, roof) = (request.plan()?, request.roof()?);
        let (grid_options, polygon_options) = (request.grid_options(), request.polygon_options());
        match polygon_options.check() {
            // Pixels round a ratio, so a size may meet it in a mask alone. Each input checks again,
            // for its own kind.
            Err(inrect::Error::Option {
                option: "aspect", ..
            }) if grid_options.check().is_ok() => {}
            checked => checked?,
        }
        Ok(Self {
            request,
            layers: Arc::default(),
            limits,
            grid_options,
            alignment: [Alignment::NONE; 2],
            polygon_options,
            plan,
            roof,
            reports_gains: false,
            cancel: None,
        })
    }

    pub fn with_layers(self, layers: Arc<[Arc<ObstacleLayer>]>) -> Result<Self> {
        for layer in layers.iter().filter(|layer| layer.role == Role::AlignTo) {
            let lines = layer.groups.list[0].obstacles.straight.clone();
            self.polygon_options.clone().align_to(lines).check()?;
        }
        // Layers without features cannot show their columns, and then there is nothing to match.
        let is_blank = !layers.is_empty() && layers.iter().all(|layer| layer.has_keys.is_none());
        if let Some(column) = self.request.column_to_match()
            && !is_blank
            && !layers.iter().any(|layer| layer.has_keys == Some(true))
        {
            let cause = format!("no layer of obstacles has the column {}", quoted(column));
            return Err(Error::option("match", cause));
        }
        Ok(Self { layers, ..self })
    }

    pub fn cancelled_when(self, is_wanted: Cancel) -> Self {
        let poll = |is_wanted: Cancel| move || is_wanted();
        Self {
            grid_options: self.grid_options.cancel_when(poll(is_wanted.clone())),
            polygon_options: self.polygon_options.cancel_when(poll(is_wanted.clone())),
            cancel: Some(is_wanted),
            ..self
        }
    }

    pub fn aligned_to(self, alignment: [Alignment; 2]) -> Self {
        Self {
            grid_options: self.grid_options.aligned_to(alignment),
            alignment,
            ..self
        }
    }

    /// Returns a query for other values, with the same layers and limits.
    pub fn for_request(&self, request: Request) -> Result<Self> {
        let query = Self {
            layers: self.layers.clone(),
            reports_gains: self.reports_gains,
            ..Self::new(request, self.limits)?.aligned_to(self.alignment)
        };
        Ok(match &self.cancel {
            Some(cancel) => query.cancelled_when(cancel.clone()),
            None => query,
        })
    }

    /// Runs the polygon search or the layout search on a region whose edges are all straight.
    fn solve_region(
        &self,
        region: &Region,
        options: &polygon::Options,
        measure: &Measure,
    ) -> Result<Solution> {
        let miss_of = |found| Record {
            repaired: region.is_repaired(),
            geographic: measure.ground.is_some(),
            units: measure.units.clone(),
            ..Record::of(found)
        };
        let mut warnings = Vec::new();
        let (records, distortion) = if IS_FULL && let Some(plan) = &self.plan {
            let layouts = layout::in_region(region, plan, options)?;
            warnings.extend(warning::capped_layouts(&layouts));
            let distortion = layouts.iter().map(Layout::distortion).fold(0.0, f64::max);
            let found = layouts
                .into_iter()
                .map(|layout| once(found_of(Packing::Rotated(layout))));
            let miss = miss_of(found_of(Packing::Rotated(Layout::empty(
                self.request.pattern_or_default(),
            ))));
            (self.numbered(found, miss), distortion)
        } else {
            let lists = polygon::solve(region, options)?;
            let capped = lists.iter().flatten().filter(|answer| answer.is_capped());
            if let Some(least) = capped.min_by(|a, b| a.area().total_cmp(&b.area())) {
                let (is_undecided, shortcuts) =
                    (least.rectangle().is_none(), self.request.unused_shortcuts());
                warnings.push(warning::capped(
                    is_undecided,
                    least.upper_bound(),
                    &shortcuts,
                ));
            }
            let distortion = lists
                .iter()
                .flatten()
                .map(Answer::distortion)
                .fold(0.0, f64::max);
            let found = lists
                .iter()
                .map(|answers| answers.iter().copied().map(Found::Rotated));
            (
                self.numbered(found, miss_of(Found::Rotated(Answer::default()))),
                distortion,
            )
        };
        measure.refuse_distortion(&self.request, &records, distortion)?;
        if distortion > WARNED_DISTORTION {
            warnings.push(warning::distorted(distortion));
        }
        Ok(Solution { records, warnings })
    }

    /// Makes records of a solver's results, which come as one list for each part, and numbers them
    /// by part and by rank. An empty list gives the record `miss`.
    fn numbered(
        &self,
        lists: impl Iterator<Item = impl Iterator<Item = Found>>,
        miss: Record,
    ) -> Vec<Record> {
        let (mut records, is_ranked) = (Vec::new(), self.request.is_ranked());
        for (index, list) in lists.enumerate() {
            let part = self.request.each_part.then_some(index);
            let count_before = records.len();
            for (rank, found) in (1..).zip(list) {
                let mut record = Record {
                    part,
                    found,
                    ..miss.clone()
                };
                if is_ranked && record.area() > 0.0 {
                    record.rank = Some(rank);
                }
                records.push(record);
            }
            if records.len() == count_before {
                records.push(Record {
                    part,
                    ..miss.clone()
                });
            }
        }
        if records.is_empty() {
            records.push(miss);
        }
        records
    }
}

fn found_of(packing: Packing) -> Found {
    Found::Layout(Arc::new(packing))
}
