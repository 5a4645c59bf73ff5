//! `find` on a layer: its features stream through all cores in batches, and come out in order.

use inrect::polygon::Obstacle;
use inrect_io::crs::Space;
use inrect_io::ground::Ground;
use inrect_io::plot::{Colour, Plot};
use inrect_io::vector::{self, Attributes, Feature, Layer, Point, Polygon, Record, Request, Row, Schema, next_batch};
use inrect_io::{Format, Result, Source};
use rayon::prelude::*;

use super::outputs::Outputs;
use super::rectangles::{self, Context, TABLE_HEAD, Values};
use super::{Job, Print, refuse};
use crate::progress::Bar;
use crate::report::Entry;

pub(super) fn search(
    job: &Job,
    name: &str,
    source: &Source,
    format: Format,
    outputs: &mut Outputs,
    bar: &Bar,
    print: Print,
) -> Result<()> {
    refuse(job.rule.given().or(job.args.pixels.fill_holes.then_some("--fill-holes")), "polygons")?;
    job.question.check()?;
    let flags = &job.args.polygons;
    let (wants_rows, wants_plot) = (outputs.wants_layer(), outputs.wants_plot());
    let request = Request {
        layer: flags.layer.as_deref(),
        as_obstacles: false,
        snap: flags.snap,
        limits: job.args.input.limits(),
        attributes: wants_rows,
        guess_crs: !flags.planar && !flags.geographic,
    };
    let Layer { crs, units, fields, notes, mut records } = vector::open(source, format, request)?;
    super::obstacles::check_crs(&job.obstacles_crs, &crs)?;
    let space = crs.space_if((flags.planar || flags.geographic).then_some(flags.geographic));
    let (own_units, units) = (units.clone().or_else(|| crs.units()), crs.units_in(space).or(units));
    outputs.start_layer(Schema { crs: crs.taken_in(space), units: own_units, fields }, job.columns.0.clone())?;
    let mut entry = Entry::new(job.json);
    notes.iter().for_each(|note| entry.note(name, note));
    if !job.json {
        let ground = if space == Space::Planar { "" } else { " on the ground" };
        entry.detail(format_args!(
            "{name}{}\n{TABLE_HEAD}",
            units.as_ref().map_or(String::new(), |units| format!(" (units: {units}{ground})"))
        ));
    }
    print(entry);

    let context = Context {
        source: name,
        is_ranked: job.args.search.count.is_some(),
        units: units.as_deref(),
        geographic: space != Space::Planar,
        ..Context::default()
    };
    let solver = Solver { job, space, context, wants_rows, wants_plot };
    let (mut drawing, mut first, mut solved) = (Drawing::default(), 0, Vec::new());
    let (mut batch, mut fault) = next_batch(&mut records);
    loop {
        let (count, progress) = (batch.len(), batch.last().map_or(1.0, |record| record.progress));
        let is_last = count == 0 || fault.is_some();
        // While the cores solve one batch, one of them delivers the last and reads the next.
        let ((is_wanted, next), just_solved) = rayon::join(
            || (deliver(solved, outputs, &mut drawing, print), (!is_last).then(|| next_batch(&mut records))),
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
    deliver(solved, outputs, &mut drawing, print)?;
    if let Some(fault) = fault {
        return Err(if first > 0 { fault.within(format_args!("after feature {}", first - 1)) } else { fault });
    }
    if first == 0 {
        let mut entry = Entry::new(job.json);
        entry.note(name, "the layer has no features");
        print(entry);
    }
    if wants_plot {
        outputs.set_plot(drawing.plot(
            space,
            units.as_deref(),
            job.question.obstacles.as_ref().map_or(&[], |blockers| &blockers.all),
        ));
    }
    Ok(())
}

struct Solver<'a> {
    job: &'a Job<'a>,
    space: Space,
    context: Context<'a>,
    wants_rows: bool,
    wants_plot: bool,
}

/// All that comes of one feature.
struct Solved {
    entry: Entry,
    rows: Vec<(Row, Attributes)>,
    drawing: Drawing,
}

impl Solver<'_> {
    fn solve(&self, feature: usize, record: Record) -> Solved {
        let Feature { id, attributes, geometry } = record.decode();
        let mut solved = Solved { entry: Entry::new(self.job.json), rows: Vec::new(), drawing: Drawing::default() };
        let row = |corners| Row { id: id.clone(), attributes: attributes.clone(), corners };
        let polygons = geometry.and_then(|geometry| geometry.into_polygons());
        match polygons.and_then(|polygons| Ok((self.job.question.solve(&polygons, self.space)?, polygons))) {
            Ok((solution, polygons)) => {
                let context = Context { feature, id: id.as_ref(), repaired: solution.repaired, ..self.context };
                solution
                    .warning
                    .inspect(|warning| solved.entry.note(context.source, format_args!("feature {feature}: {warning}")));
                for found in &solution.results {
                    rectangles::report(&mut solved.entry, context, found);
                    if self.wants_rows {
                        solved.rows.push((row(found.outline()), self.job.columns.row(Ok(Values::of(found, context)))));
                    }
                }
                if self.wants_plot {
                    let rectangles = solution
                        .results
                        .iter()
                        .filter_map(|found| Some((found.answer.rectangle()?.corners(), found.answer.area())));
                    let unwrapped = Ground::of(self.space, &polygons)
                        .ok()
                        .flatten()
                        .and_then(|ground| ground.unwrap(&polygons).ok()?);
                    solved.drawing =
                        Drawing { polygons: unwrapped.unwrap_or(polygons), rectangles: rectangles.collect() };
                }
            }
            Err(error) => {
                solved.entry.error(self.context.source, Some(feature), &error);
                solved.rows.extend(self.wants_rows.then(|| (row(None), self.job.columns.row(Err(error.to_string())))));
            }
        }
        solved
    }
}

/// Whether anybody still reads what is printed.
fn deliver(batch: Vec<Solved>, outputs: &mut Outputs, drawing: &mut Drawing, print: Print) -> Result<bool> {
    let mut all = Entry::default();
    for Solved { entry, rows, drawing: more } in batch {
        all.append(entry);
        rows.into_iter().try_for_each(|(row, results)| outputs.write(row, results))?;
        drawing.polygons.extend(more.polygons);
        drawing.rectangles.extend(more.rectangles);
    }
    Ok(print(all))
}

#[derive(Default)]
struct Drawing {
    polygons: Vec<Polygon>,
    /// With their areas.
    rectangles: Vec<([Point; 4], f64)>,
}

impl Drawing {
    fn plot(&self, space: Space, units: Option<&str>, obstacles: &[Obstacle]) -> Plot {
        let along = |axis: usize| self.polygons.iter().flatten().flatten().map(move |point| point[axis]);
        let [min, max] = [f64::min, f64::max].map(|pick| [0, 1].map(|axis| along(axis).reduce(pick).unwrap_or(0.0)));
        let scale = Ground::of(space, &self.polygons)
            .ok()
            .flatten()
            .map_or([1.0; 2], |ground| ground.scale_at(ground.middle()));
        let mut plot = Plot::new(min, max, -scale[1] / scale[0]);
        self.polygons.iter().for_each(|rings| plot.region(rings.iter().map(Vec::as_slice), Colour::INSIDE));
        obstacles.iter().for_each(|obstacle| plot.obstacle(obstacle));
        self.rectangles.iter().for_each(|&(corners, _)| plot.rectangle(corners, Colour::RESULT));
        plot.explain(
            Colour::RESULT,
            &rectangles::summary(self.rectangles.len(), self.rectangles.iter().map(|(_, area)| area).sum(), units),
        );
        plot
    }
}
