//! `find` on a layer: its features stream through all cores in batches, and come out in order.

use inrect_io::vector::{self, Attributes, Feature, Layer, Row, Schema, next_batch};
use inrect_io::{Format, Source};
use inrect_query::{Counted, Measure, Result, Solution, Subject, Tally, Warning};
use rayon::prelude::*;

use super::drawing::Drawing;
use super::job::{Job, Print};
use super::outputs::Outputs;
use super::table::{self, TABLE_HEAD};
use crate::progress::Bar;
use crate::report::{Entry, Flags, Object};

pub(super) fn search(
    job: &Job,
    name: &str,
    source: &Source,
    format: Format,
    outputs: &mut Outputs,
    bar: &Bar,
    print: Print,
) -> Result<()> {
    job.query.check_for_polygons()?;
    let flags = &job.args.polygons;
    let (wants_rows, wants_plot) = (outputs.wants_layer(), outputs.wants_plot());
    let request = vector::Request {
        layer: flags.layer.as_deref(),
        skip_layer: flags.skip_layer.as_deref(),
        columns: flags.columns.as_ref(),
        as_obstacles: false,
        snap: flags.snap,
        limits: job.args.input.limits(),
        attributes: wants_rows,
        guess_crs: !flags.planar && !flags.geographic,
    };
    let Layer { crs, units, fields, canvas, notes, mut records } = vector::open(source, format, request)?;
    let mut measure = job.query.measure(&crs)?;
    measure.units = measure.units.or(units.as_deref().map(Into::into));
    let is_y_down = canvas.is_some();
    let schema = Schema { crs: measure.crs.clone(), units: units.or_else(|| crs.units()), fields, canvas };
    outputs.start_layer(schema, job.columns.0.clone())?;
    let mut entry = Entry::new(job.json);
    notes.iter().for_each(|note| entry.note(name, note));
    measure.warning.iter().for_each(|warning| entry.warn(name, "", warning));
    let heading = (!job.json).then(|| {
        let ground = if measure.ground.is_some() { " on the ground" } else { "" };
        let units = measure.units.as_ref().map_or(String::new(), |units| format!(" (units: {units}{ground})"));
        format!("{name}{units}\n{TABLE_HEAD}")
    });
    print(entry);

    let solver = Solver { job, name, measure: &measure, wants_rows, wants_plot };
    let (mut kept, mut first, mut solved) = (Kept { heading, ..Kept::default() }, 0, Vec::new());
    let (mut batch, mut fault) = next_batch(&mut records);
    loop {
        let (count, progress) = (batch.len(), batch.last().map_or(1.0, |record| record.progress));
        let is_last = count == 0 || fault.is_some();
        // While the cores solve one batch, one of them delivers the last and reads the next.
        let ((is_wanted, next), just_solved) = rayon::join(
            || (deliver(solved, outputs, &mut kept, print), (!is_last).then(|| next_batch(&mut records))),
            || {
                batch
                    .into_par_iter()
                    .enumerate()
                    .with_max_len(32)
                    .map(|(index, record)| solver.solve(first + index, record))
                    .collect()
            },
        );
        (solved, first) = (just_solved, first + count);
        bar.set((progress * 1000.0) as u64, 1000);
        let is_wanted = is_wanted? || wants_rows || wants_plot;
        match next.filter(|_| is_wanted) {
            Some(next) => (batch, fault) = next,
            None => break,
        }
    }
    deliver(solved, outputs, &mut kept, print)?;
    let mut entry = Entry::new(job.json);
    for Counted { warning, count, first } in kept.tally.take() {
        let place = if count == 1 {
            format!("feature {first}: ")
        } else {
            format!("{count} features, from feature {first} on: ")
        };
        entry.warn(name, &place, &warning);
    }
    if first == 0 && fault.is_none() {
        entry.note(name, "the layer has no features");
    }
    print(entry);
    if let Some(fault) = fault {
        return Err(if first > 0 { fault.within(format_args!("after feature {}", first - 1)) } else { fault });
    }
    if wants_plot {
        outputs.set_plot(kept.drawing.plot(&measure, job.query.obstacles(), is_y_down));
    }
    Ok(())
}

struct Solver<'a> {
    job: &'a Job<'a>,
    name: &'a str,
    measure: &'a Measure,
    wants_rows: bool,
    wants_plot: bool,
}

/// All that comes of one feature.
#[derive(Default)]
struct Solved {
    feature: usize,
    entry: Entry,
    rows: Vec<(Row, Attributes)>,
    drawing: Drawing,
    /// Those that are printed once for the layer.
    warnings: Vec<Warning>,
}

/// What waits for the end of the layer.
#[derive(Default)]
struct Kept {
    /// The head of the table waits for its first row.
    heading: Option<String>,
    drawing: Drawing,
    tally: Tally,
}

impl Solver<'_> {
    fn solve(&self, feature: usize, undecoded: vector::Record) -> Solved {
        let Feature { id, attributes, geometry } = undecoded.decode();
        let Job { query, columns, json, .. } = self.job;
        let mut solved = Solved { feature, entry: Entry::new(*json), ..Solved::default() };
        let row = |corners| Row { id: id.clone(), attributes: attributes.clone(), corners };
        let shape = geometry.and_then(|geometry| geometry.into_shape());
        let outcome = shape.and_then(|shape| Ok((query.solve(Subject::Shape(&shape, self.measure))?, shape)));
        let (Solution { records, warnings }, shape) = match outcome {
            Ok(outcome) => outcome,
            Err(error) => {
                solved.entry.error(self.name, Some(feature), &error);
                solved.rows.extend(self.wants_rows.then(|| (row(None), columns.row(Err(&error.worded(&Flags))))));
                return solved;
            }
        };
        for warning in warnings {
            match warning {
                Warning::Capped { .. } => solved.entry.warn(self.name, &format!("feature {feature}: "), &warning),
                _ => solved.warnings.push(warning),
            }
        }
        for record in &records {
            let object = Object { feature: Some(feature), id: id.as_ref(), ..Object::new(self.name, record) };
            solved.entry.result(record.outcome(), &object, || table::line(&object));
            if self.wants_rows {
                solved.rows.push((row(record.outline()), columns.row(Ok(record))));
                solved.warnings.extend(record.outline().and_then(|outline| self.measure.check_written(outline)));
            }
        }
        if self.wants_plot {
            solved.drawing = Drawing::new(shape, &records);
        }
        solved
    }
}

/// Whether anybody still reads what is printed.
fn deliver(batch: Vec<Solved>, outputs: &mut Outputs, kept: &mut Kept, print: Print) -> Result<bool> {
    let mut all = Entry::default();
    for Solved { feature, entry, rows, drawing, warnings } in batch {
        if let Some(heading) = kept.heading.take_if(|_| entry.has_results()) {
            print(std::mem::take(&mut all));
            all.detail(heading);
        }
        all.append(entry);
        rows.into_iter().try_for_each(|(row, results)| outputs.write(row, results))?;
        kept.drawing.extend(drawing);
        warnings.into_iter().for_each(|warning| kept.tally.add(feature, warning));
    }
    Ok(print(all))
}
