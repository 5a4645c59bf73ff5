//! `inrect find`: checks the options, and hands each file to the search for its kind.

mod columns;
mod drawing;
mod grids;
mod job;
mod layers;
mod obstacles;
mod outputs;
mod table;

use std::path::{Path, PathBuf};

use inrect_query::{Error, Query, Result};
use rayon::prelude::*;

use crate::args::{Common, Find};
use crate::progress::Bar;
use crate::report::{Entry, Report};
use columns::Columns;
use job::{Job, Print};
use outputs::Outputs;

/// Files up to this size are searched side by side. A larger one has all cores, and all the memory, to itself.
const SMALL_FILE_BYTES: u64 = 4 << 20;

/// So many small files are searched before their results are printed.
const FILES_AT_ONCE: usize = 64;

pub fn run(args: &Find, common: &Common, report: &mut Report) -> Result<()> {
    let mut query = Query::new(args.request(), args.input.limits())?;
    if args.files.iter().chain(&args.polygons.obstacles).filter(|path| path.as_os_str() == "-").count() > 1 {
        return Err(Error::new("standard input can be read only once, but - is given twice"));
    }
    let mut outputs = Outputs::new(args, common)?;
    if let Some(path) = &args.polygons.obstacles {
        let blockers = obstacles::read(path, args, report);
        query = query.avoiding(blockers.map_err(|error| error.within(path.display()).of_option("obstacles"))?);
    }
    let job = Job { args, json: common.json, columns: Columns::new(query.request()), query };
    let is_small = |path: &PathBuf| path.metadata().is_ok_and(|file| file.is_file() && file.len() <= SMALL_FILE_BYTES);
    let (all, mut done) = (Bar::new("files"), 0);
    for files in args.files.chunk_by(|a, b| is_small(a) && is_small(b)).flat_map(|files| files.chunks(FILES_AT_ONCE)) {
        if let [file] = files {
            all.hidden(|| {
                search(&job, file, &mut outputs, &Bar::new(&file.to_string_lossy()), &mut |entry| {
                    report.print(entry);
                    report.flush();
                    !report.is_closed()
                });
            });
        } else {
            let entries_of = |file: &PathBuf| {
                let mut entries = Vec::new();
                search(&job, file, &mut Outputs::default(), &Bar::never(), &mut |entry| {
                    entries.push(entry);
                    true
                });
                entries
            };
            let entries: Vec<Entry> = files.par_iter().with_max_len(1).flat_map_iter(entries_of).collect();
            all.hidden(|| {
                entries.into_iter().for_each(|entry| report.print(entry));
                report.flush();
            });
        }
        done += files.len();
        if report.is_closed() || done == args.files.len() {
            break;
        }
        all.set(done as u64, args.files.len() as u64);
    }
    if let Some((path, warning)) = args.polygons.obstacles.as_ref().zip(job.query.closing_warning()) {
        let mut entry = Entry::new(job.json);
        entry.warn(&path.to_string_lossy(), "", &warning);
        report.print(entry);
    }
    Ok(())
}

fn search(job: &Job, path: &Path, outputs: &mut Outputs, bar: &Bar, print: Print) {
    let name = &*path.to_string_lossy();
    let mut print = |entry| bar.hidden(|| print(entry));
    let outcome = job.args.open(path).and_then(|(source, format)| match format.is_vector() {
        true => layers::search(job, name, &source, format, outputs, bar, &mut print),
        false => grids::search(job, name, &source, format, outputs, bar, &mut print),
    });
    let mut entry = Entry::new(job.json);
    match outcome.and_then(|()| std::mem::take(outputs).commit()) {
        Ok(losses) => losses.iter().for_each(|loss| entry.note(name, loss)),
        Err(error) => entry.error(name, None, &error),
    }
    print(entry);
}
