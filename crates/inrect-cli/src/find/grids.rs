//! `find` on a mask or an image: in whole pixels, or at an angle through its outline.

use inrect::grid::{self, Mask, Rect};
use inrect_io::plot::{Colour, Plot, corners_of_pixels};
use inrect_io::raster::{self, Georeference, Grid, Request};
use inrect_io::vector::{Point, Row, Schema};
use inrect_io::{Format, Result, Source};
use serde::Serialize;

use super::outputs::Outputs;
use super::rectangles::{self, Context, Place, TABLE_HEAD, Values, rounded};
use super::{Job, Print, refuse};
use crate::progress::Bar;
use crate::report::{Entry, Outcome, PixelKeys, describe_pixels};

/// Filling the holes is worth a hint if it gains this much.
const MUCH_LARGER: f64 = 1.25;

#[derive(Serialize)]
struct Object<'a> {
    source: &'a str,
    #[serde(flatten)]
    place: Place,
    #[serde(flatten)]
    rect: PixelKeys,
    #[serde(skip_serializing_if = "Option::is_none")]
    map_corners: Option<[Point; 4]>,
}

/// A result's corners in pixels, and its columns.
type Shown = (Option<[Point; 4]>, Values);

pub(super) fn search(
    job: &Job,
    name: &str,
    source: &Source,
    format: Format,
    outputs: &mut Outputs,
    bar: &Bar,
    print: Print,
) -> Result<()> {
    refuse(job.args.polygons.given(), "a grid")?;
    if job.is_turned {
        job.question.check()?
    } else {
        grid::check(&job.question.pixel_fit())?
    }
    let request =
        Request { rule: &job.rule, limits: job.args.input.limits(), progress: &|done, total| bar.set(done, total) };
    let mut grid = raster::read(source, format, request)?;
    let mut entry = Entry::new(job.json);
    grid.notes.iter().for_each(|note| entry.note(name, note));
    if job.args.pixels.fill_holes {
        grid.fill_holes();
    }
    let results =
        if job.is_turned { turned(job, name, &grid, &mut entry)? } else { upright(job, name, &grid, &mut entry)? };
    let area_of = |(_, values): &Shown| values.shape.map_or(0.0, |[width, height, _]| width * height);
    if outputs.wants_plot() {
        outputs.set_plot(plot(&grid.mask, &results, results.iter().map(area_of).sum()));
    }
    if !job.json && !job.is_turned && !job.args.pixels.fill_holes && grid.mask.fill_holes() {
        let largest = results.iter().map(area_of).fold(0.0, f64::max);
        let filled = grid::find(&grid.mask, &job.question.pixel_fit())?
            .filter(|rect| rect.area() as f64 > MUCH_LARGER * largest);
        filled.inspect(|&rect| entry.detail(format_args!("  --fill-holes would give {}", describe_pixels(rect))));
    }
    print(entry);
    let map = grid.georeference;
    let schema =
        Schema { crs: map.as_ref().map(|map| map.crs.clone()).unwrap_or_default(), units: None, fields: Vec::new() };
    outputs.start_layer(schema, job.columns.0.clone())?;
    for (corners, values) in if outputs.wants_layer() { results } else { Vec::new() } {
        let corners = on_map(map.as_ref(), corners).or(corners);
        outputs.write(Row { id: None, attributes: Default::default(), corners }, job.columns.row(Ok(values)))?;
    }
    Ok(())
}

fn on_map(map: Option<&Georeference>, corners: Option<[Point; 4]>) -> Option<[Point; 4]> {
    Some(map?.corners(corners?))
}

fn upright(job: &Job, name: &str, grid: &Grid, entry: &mut Entry) -> Result<Vec<Shown>> {
    let (fit, count) = (job.question.pixel_fit(), job.question.count);
    let parts = if job.question.each_part { grid::find_each_part(&grid.mask, &fit, count)? } else { Vec::new() };
    let groups: Vec<(Option<usize>, Vec<Rect>)> = match parts.is_empty() {
        true => vec![(None, grid::find_disjoint(&grid.mask, &fit, count)?)],
        false => parts.into_iter().enumerate().map(|(part, rects)| (Some(part), rects)).collect(),
    };
    let (is_list, mut results) = (job.question.each_part || count > 1, Vec::new());
    if is_list && !job.json {
        entry.detail(format_args!("{name} ({})", grid.describe_rule()));
    }
    for (part, rects) in groups {
        for (index, rect) in (0..rects.len().max(1)).map(|index| (index, rects.get(index).copied())) {
            let place = Place { part, rank: job.args.search.count.and(rect).map(|_| index + 1) };
            let corners = rect.map(corners_of_pixels);
            let object = Object {
                source: name,
                place,
                rect: rect.into(),
                map_corners: on_map(grid.georeference.as_ref(), corners),
            };
            entry.result(if rect.is_some() { Outcome::Found } else { Outcome::NothingFits }, &object, || {
                let words = rect.map_or("nothing fits".into(), describe_pixels);
                let line = match is_list {
                    true => format!("  {}", place.words().map(|word| word + ": ").chain([words]).collect::<String>()),
                    false => format!("{name}: {words} ({})", grid.describe_rule()),
                };
                let points = |corners: [Point; 4]| {
                    corners.map(|[x, y]| format!("{},{}", rounded(x, 10), rounded(y, 10))).join(" ")
                };
                object.map_corners.map_or(line.clone(), |corners| format!("{line}\n  on the map: {}", points(corners)))
            });
            let shape = rect.map(|rect| [rect.width as f64, rect.height as f64, 0.0]);
            results.push((
                corners,
                Values { shape, upper_bound: rect.map_or(0.0, |rect| rect.area() as f64), repaired: false, place },
            ));
        }
    }
    Ok(results)
}

fn turned(job: &Job, name: &str, grid: &Grid, entry: &mut Entry) -> Result<Vec<Shown>> {
    if !job.json {
        entry.detail(format_args!("{name}, in pixels ({})\n{TABLE_HEAD}", grid.describe_rule()));
    }
    let context =
        Context { source: name, is_ranked: job.args.search.count.is_some(), units: Some("px"), ..Context::default() };
    let show = |found| {
        let corners = inrect_io::question::Found::outline(&found);
        rectangles::report(
            entry,
            Context { map_corners: on_map(grid.georeference.as_ref(), corners), ..context },
            &found,
        );
        (corners, Values::of(&found, context))
    };
    Ok(job.question.solve_outline(&grid.mask, job.args.input.limits())?.into_iter().map(show).collect())
}

fn plot(mask: &Mask, results: &[Shown], area: f64) -> Plot {
    let mut plot = Plot::of_mask(mask);
    let rectangles: Vec<[Point; 4]> = results.iter().filter_map(|result| result.0).collect();
    rectangles.iter().for_each(|&corners| plot.rectangle(corners, Colour::RESULT));
    plot.explain(Colour::RESULT, &rectangles::summary(rectangles.len(), area, Some("px")));
    plot
}
