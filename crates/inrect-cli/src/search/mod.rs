//! `inrect find` and `inrect pack`. This file starts the session, and hands each input file to the
//! search for its kind.

mod features;
mod job;
mod layers;
mod obstacles;
mod outputs;
mod rasters;
mod table;

use std::path::{Path, PathBuf};

use inrect_data::{Diagnostic, Error, Kind, Result};
use inrect_io::vector::Row;
use inrect_io::{Format, Source};
use inrect_query::{Outcome, Request, Session};
use inrect_results::ResultColumns;
use rayon::prelude::*;

use crate::args::{Global, Regions};
use crate::images::ImageReader;
use crate::progress::Bar;
use crate::report::{Entry, Flags, Report};
use job::{Job, Print};
use outputs::Outputs;

/// Files up to this size are searched side by side. A larger one has all cores, and all the memory,
/// to itself.
const SMALL_FILE_BYTES: u64 = 4 << 20;

/// This many small files are searched before their results are printed.
const FILES_AT_ONCE: usize = 64;

type Opened = Result<(Source, Format)>;

pub fn run(args: &Regions, request: Request, global: &Global, report: &mut Report) -> Result<()> {
    let stock = request.stock(!args.files.is_empty())?;
    if stock.is_some() && args.input.format.is_some() {
        return Err(Error::inapplicable("format", "a sheet or a disc"));
    }
    let mut session = Session::new(request, args.input.limits())?.strict()?;
    if global.style().is_in_words() {
        session = session.with_gains();
    }
    if args
        .all_inputs()
        .iter()
        .filter(|path| path.as_os_str() == "-")
        .count()
        > 1
    {
        return Err(Error::new(
            "standard input can be read only once, but - is given twice",
        ));
    }
    let outputs = Outputs::new(args, global)?;
    report.make_way_for(args.output());
    let (layers, obstacle_formats) = obstacles::read_all(args, session.request(), report)?;
    let session = session.with_layers(layers)?;
    let job = Job {
        args,
        stock,
        images: ImageReader::new(&args.pixels, &args.input, session.request(), false)?,
        obstacle_formats,
        style: global.style(),
        columns: ResultColumns::new(session.request(), args.files.len() > 1),
        session,
    };
    if outputs.wants_layer() || outputs.wants_plot() {
        search_into(&job, outputs, report)?;
    } else {
        search_side_by_side(&job, report);
    }

    let mut entry = job.entry();
    // The search of a single file has reported this error itself, in the place of its results.
    match job.session.finish() {
        Ok(warnings) => warnings
            .iter()
            .for_each(|warning| entry.tell_as_is(warning)),
        Err(error) if args.files.len() > 1 => {
            entry.error("all files", None, &error);
            entry.count(Outcome::Bad);
        }
        Err(_) => {}
    }
    let request = job.session.request();
    if request.has("size") && request.has("count") && request.count != Some(1) {
        let note = Diagnostic::note(
            "this takes one at a time; inrect pack finds the most that fit, in rows",
        );
        entry.tell("--count with --size", &note);
    }
    report.print(entry);
    Ok(())
}

/// Searches the files one after the other, into the outputs. A bad file among several gets a row
/// with its error. If the only file is bad, nothing is written.
fn search_into(job: &Job, mut outputs: Outputs, report: &mut Report) -> Result<()> {
    let files = &job.paths();
    let opened: Vec<Opened> = files.iter().map(|path| job.open(path)).collect();
    if files.len() > 1 {
        // The output needs the columns of all files before its first row. A bad file is passed
        // over here, and reported when it is searched.
        for (path, opened) in files.iter().zip(&opened) {
            if let Ok((source, format)) = opened
                && format.is_vector()
                && let Ok((layer, measure)) = layers::open(job, source, *format, true)
            {
                outputs.add_schema(&path.to_string_lossy(), layers::schema_of(&layer, &measure))?;
            }
        }
    }
    let bar = Bar::new("files");
    for (done, (path, opened)) in (1..).zip(files.iter().zip(opened)) {
        match bar.hidden(|| search_alone(job, path, opened, &mut outputs, report)) {
            Err(error) if files.len() == 1 || error.kind == Kind::Output => return Ok(()),
            Err(error) => {
                let rows = job.columns.rows(
                    Row::default(),
                    &path.to_string_lossy(),
                    Err(&error.worded(&Flags)),
                );
                outputs.write(rows)?;
            }
            Ok(()) => bar.set(done, files.len() as u64),
        }
    }
    if job.session.is_in_doubt() {
        return Ok(());
    }
    let name = job
        .args
        .output()
        .filter(|_| files.len() > 1)
        .unwrap_or(&files[0])
        .to_string_lossy();
    report.file(&name, |entry| {
        entry.tell_all(&name, &outputs.commit()?);
        Ok(())
    });
    Ok(())
}

/// Searches the files when nothing is written, so that small ones can run in parallel.
fn search_side_by_side(job: &Job, report: &mut Report) {
    let is_small = |path: &PathBuf| {
        path.metadata()
            .is_ok_and(|file| file.is_file() && file.len() <= SMALL_FILE_BYTES)
    };
    let (paths, bar, mut done) = (&job.paths(), Bar::new("files"), 0);
    for files in paths
        .chunk_by(|a, b| is_small(a) && is_small(b))
        .flat_map(|files| files.chunks(FILES_AT_ONCE))
    {
        if let [file] = files {
            let _ = bar.hidden(|| {
                search_alone(job, file, job.open(file), &mut Outputs::default(), report)
            });
        } else {
            let entries_of = |file: &PathBuf| {
                let mut entries = Vec::new();
                let mut keep = |entry| {
                    entries.push(entry);
                    true
                };
                let _ = search(
                    job,
                    file,
                    job.open(file),
                    &mut Outputs::default(),
                    &Bar::never(),
                    &mut keep,
                );
                entries
            };
            let entries: Vec<Entry> = files
                .par_iter()
                .with_max_len(1)
                .flat_map_iter(entries_of)
                .collect();
            bar.hidden(|| {
                for entry in entries {
                    report.print(entry);
                }
                report.flush();
            });
        }
        done += files.len();
        if report.is_closed() || done == paths.len() {
            break;
        }
        bar.set(done as u64, paths.len() as u64);
    }
}

/// Searches one file with a progress bar of its own, and prints the results as they come.
fn search_alone(
    job: &Job,
    path: &Path,
    opened: Opened,
    outputs: &mut Outputs,
    report: &mut Report,
) -> Result<()> {
    search(
        job,
        path,
        opened,
        outputs,
        &Bar::new(&path.to_string_lossy()),
        &mut |entry| {
            report.print(entry);
            report.flush();
            !report.is_closed()
        },
    )
}

/// Searches one file. An error is printed, and returned too.
fn search(
    job: &Job,
    path: &Path,
    opened: Opened,
    outputs: &mut Outputs,
    bar: &Bar,
    print: Print,
) -> Result<()> {
    let name = &*path.to_string_lossy();
    let mut print = |entry| bar.hidden(|| print(entry));
    let outcome = opened.and_then(|(source, format)| {
        if format.is_vector() {
            layers::search(job, name, &source, format, outputs, bar, &mut print)
        } else {
            rasters::search(job, name, &source, format, outputs, bar, &mut print)
        }
    });
    if let Err(error) = &outcome {
        let mut entry = job.entry();
        entry.error(name, None, error);
        entry.count(Outcome::Bad);
        print(entry);
    }
    outcome
}
