//! `find` on a mask or an image.

use inrect_io::plot::{Colour, Plot, corners_of_pixels};
use inrect_io::raster::{self, Request};
use inrect_io::{Format, Result, Source};
use serde::Serialize;

use super::outputs::Outputs;
use super::{Job, Print, refuse};
use crate::progress::Bar;
use crate::report::{Entry, Outcome, PixelKeys, describe_pixels};

#[derive(Serialize)]
struct Object<'a> {
    source: &'a str,
    #[serde(flatten)]
    rect: PixelKeys,
}

pub(super) fn search(
    job: &Job,
    name: &str,
    source: &Source,
    format: Format,
    outputs: &mut Outputs,
    bar: &Bar,
    print: Print,
) -> Result<()> {
    refuse(job.args.polygons.given().or(job.args.turning.angle.as_ref().map(|_| "--angle")), "a grid")?;
    refuse(outputs.wants_layer().then_some("-o"), "a grid")?;
    let request =
        Request { rule: &job.rule, limits: job.args.input.limits(), progress: &|done, total| bar.set(done, total) };
    let grid = raster::read(source, format, request)?;
    let mut entry = Entry::new(job.json);
    grid.notes.iter().for_each(|note| entry.note(name, note));
    let rect = inrect::grid::largest(&grid.mask);
    let words = rect.map_or("nothing fits".into(), describe_pixels);
    let outcome = if rect.is_some() { Outcome::Found } else { Outcome::NothingFits };
    entry.result(outcome, &Object { source: name, rect: rect.into() }, || format!("{name}: {words} ({})", grid.rule));
    if outputs.wants_plot() {
        let mut plot = Plot::of_mask(&grid.mask);
        rect.inspect(|&rect| plot.rectangle(corners_of_pixels(rect), Colour::RESULT));
        plot.explain(Colour::RESULT, &words);
        outputs.set_plot(plot);
    }
    print(entry);
    Ok(())
}
