//! `inrect box`: the largest box of voxels in a stack.

use std::path::Path;

use inrect_data::pixels::{Background, ReadOptions};
use inrect_data::{Diagnostic, Error, Result};
use inrect_io::plot::Plot;
use inrect_io::raster::{self, Frames};
use inrect_query::{BoxRecord, BoxSearch, Volume};
use serde::Serialize;

use crate::args::{Boxes, Global};
use crate::progress::Bar;
use crate::report::{Entry, Report, printable};

/// A result as `--json` prints it.
#[derive(Serialize)]
struct BoxKeys<'a> {
    source: &'a str,
    #[serde(flatten)]
    record: &'a BoxRecord,
}

pub fn run(args: &Boxes, search: &BoxSearch, global: &Global, report: &mut Report) -> Result<()> {
    if global.plot.is_some() && args.files.len() > 1 {
        return Err(Error::new("--plot draws one stack: give one"));
    }
    let mut draft = global.plot_draft(&args.files)?;
    for path in &args.files {
        let name = &*path.to_string_lossy();
        report.file(name, |entry| {
            let volume = read(args, search, path, entry)?;
            let records = search.solve(&volume)?;
            report_on(name, &volume, &records, entry);
            let Some(draft) = draft.take() else {
                return Ok(());
            };
            let boxes = Vec::from_iter(records.iter().filter_map(|record| record.found));
            Plot::of_boxes(&volume.masks, &boxes).save(draft)
        });
    }
    Ok(())
}

fn read(args: &Boxes, search: &BoxSearch, path: &Path, entry: &mut Entry) -> Result<Volume> {
    let (name, (source, format)) = (path.to_string_lossy(), args.input.open(path)?);
    let (rule, bar) = (search.pixel_rule(), Bar::new(&name));
    let options = ReadOptions {
        rule: &rule,
        limits: args.input.limits(),
        progress: &|done, total| bar.set(done, total),
    };
    let Frames { images, notes } =
        raster::read_frames(&source, format, args.input.choice(), options)?;
    let volume = Volume::new(images);
    entry.tell_all(&name, &notes);
    entry.tell_all(&name, &volume.warnings);
    // The user should learn which colour was taken. A result in words says so itself.
    if rule.background == Some(Background::Auto) && !entry.style().is_in_words() {
        entry.tell(&name, &Diagnostic::note(&volume.rule));
    }
    Ok(volume)
}

fn report_on(name: &str, volume: &Volume, records: &[BoxRecord], entry: &mut Entry) {
    let (shown, rule) = (printable(name), &volume.rule);
    match records.first() {
        None => entry.tell(name, &Diagnostic::note("the stack has no labels")),
        Some(first) if first.label.is_some() && entry.style().is_in_words() => {
            entry.detail(format_args!("{shown} ({rule})"));
        }
        Some(_) => {}
    }
    for record in records {
        let keys = BoxKeys {
            source: name,
            record,
        };
        entry.result(record.outcome(), &keys, || match record.label {
            Some(_) => format!("  {record}"),
            None => format!("{shown}: {record} ({rule})"),
        });
    }
}
