//! `inrect find`.

use inrect_io::plot::{Colour, Plot, corners_of_pixels};
use inrect_io::raster::{self, Request};
use inrect_io::{Error, Format, Result, Source};
use serde::Serialize;

use crate::args::{Common, Find};
use crate::progress::Bar;
use crate::report::{Outcome, PixelKeys, Report, describe_pixels};

#[derive(Serialize)]
struct Answer<'a> {
    source: &'a str,
    #[serde(flatten)]
    rect: PixelKeys,
}

pub fn run(args: &Find, common: &Common, report: &mut Report) -> Result<()> {
    if common.plot.is_some() && args.files.len() > 1 {
        return Err(Error::new("--plot draws one input, and several were given"));
    }
    let mut draft = common.plot_draft(&args.files)?;
    let rule = args.pixels.rule();
    for path in &args.files {
        let source = &*path.to_string_lossy();
        report.file(source, |entry| {
            let input = Source::new(path)?;
            let format = args.input.format.map_or_else(|| Format::detect(&input), Ok)?;
            let bar = Bar::new(source);
            let request =
                Request { rule: &rule, limits: args.input.limits(), progress: &|done, total| bar.set(done, total) };
            let grid = raster::read(&input, format, request)?;
            grid.notes.iter().for_each(|note| entry.note(source, note));
            let rect = inrect::grid::largest(&grid.mask);
            let words = rect.map_or("nothing fits".into(), describe_pixels);
            let outcome = if rect.is_some() { Outcome::Found } else { Outcome::NothingFits };
            entry.result(outcome, &Answer { source, rect: rect.into() }, || {
                format!("{source}: {words} ({})", grid.rule)
            });
            let Some(draft) = draft.take() else { return Ok(()) };
            let mut plot = Plot::of_mask(&grid.mask);
            rect.inspect(|&rect| plot.rectangle(corners_of_pixels(rect), Colour::RESULT));
            plot.explain(Colour::RESULT, &words);
            plot.save(draft)
        });
    }
    Ok(())
}
