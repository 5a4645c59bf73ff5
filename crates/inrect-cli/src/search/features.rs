//! One feature of a layer, from its bytes to all that is printed, written and drawn of it.

use std::borrow::Cow;

use inrect_io::plot::Drawing;
use inrect_io::vector::{self, Attributes, Feature, Geometry, Polygon, Row, Shape};
use inrect_query::{Measure, Outcome, Record, Result, Solution, Subject, Warning};
use serde_json::Value;

use super::job::{Job, row};
use super::table::{Line, name_in};
use crate::report::{Entry, Flags, Object};

pub struct Solver<'a> {
    pub job: &'a Job<'a>,
    pub name: &'a str,
    pub measure: &'a Measure,
    pub has_decimal_commas: bool,
    pub wants_rows: bool,
    pub wants_plot: bool,
}

#[derive(Default)]
pub struct Solved {
    pub feature: usize,
    pub entry: Entry,
    pub lines: Vec<Line>,
    pub rows: Vec<(Row, Attributes)>,
    pub outline: Vec<Polygon>,
    pub drawn: Drawn,
    /// Those that are printed once for the layer.
    pub warnings: Vec<Warning>,
}

/// A drawing, with the number and the area of its rectangles.
#[derive(Default)]
pub struct Drawn {
    pub drawing: Drawing,
    pub count: usize,
    pub area: f64,
}

impl Drawn {
    pub fn extend(&mut self, more: Self) {
        self.drawing.extend(more.drawing);
        (self.count, self.area) = (self.count + more.count, self.area + more.area);
    }
}

impl Solver<'_> {
    pub fn solve(&self, feature: usize, undecoded: vector::Record) -> Solved {
        let Feature { id, attributes, geometry } = undecoded.decode();
        let Self { job, name, .. } = *self;
        let mut solved = Solved { feature, entry: job.entry(), ..Solved::default() };
        let (Solution { mut records, warnings }, shape) = match self.search(geometry, &attributes) {
            Ok(outcome) => outcome,
            Err(error) => {
                solved.entry.error(name, Some(feature), &error);
                solved.entry.count(Outcome::Bad);
                let results = || job.columns.row(name, Err(&error.worded(&Flags)));
                solved.rows.extend(self.wants_rows.then(|| (row(&id, &attributes, None), results())));
                return solved;
            }
        };
        for warning in warnings {
            match warning {
                Warning::Capped { .. } => solved.entry.warn(format_args!("{name}: feature {feature}: "), &warning),
                _ => solved.warnings.push(warning),
            }
        }
        job.take_stock(&mut records, &mut solved.entry);
        for record in &records {
            let object = Object { feature: Some(feature), id: id.as_ref(), ..Object::new(name, record) };
            solved.entry.object(&object);
            solved.lines.extend(job.style.is_in_words().then(|| Line::new(&object, name_in(&attributes))));
            if self.wants_rows {
                solved.rows.push((row(&id, &attributes, record.outline()), job.columns.row(name, Ok(record))));
                solved.warnings.extend(record.outline().and_then(|outline| self.measure.check_written(outline)));
            }
        }
        if job.args.with_outline && !records.is_empty() {
            solved.outline = shape.polygons.clone();
        }
        if self.wants_plot {
            let rectangles: Vec<_> = records.iter().filter_map(Record::outline).collect();
            let (count, area) = (rectangles.len(), records.iter().map(Record::area).sum());
            solved.drawn = Drawn { drawing: Drawing::new(shape, rectangles), count, area };
        }
        solved
    }

    fn search(&self, geometry: Result<Geometry>, attributes: &Attributes) -> Result<(Solution, Shape)> {
        let shape = geometry?.into_shape()?;
        let own = self.job.query.varied(&|name| self.text_of(attributes.get(name)?))?;
        Ok((own.as_ref().unwrap_or(&self.job.query).solve(Subject::Shape(&shape, self.measure))?, shape))
    }

    fn text_of<'a>(&self, value: &'a Value) -> Option<Cow<'a, str>> {
        match value {
            Value::Null => None,
            Value::String(text) => {
                let with_point = self.has_decimal_commas.then(|| text.replacen(',', ".", 1));
                Some(with_point.filter(|number| number.parse::<f64>().is_ok()).map_or(text.into(), Cow::Owned))
            }
            other => Some(other.to_string().into()),
        }
    }
}
