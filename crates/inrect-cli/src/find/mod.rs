//! `inrect find`: checks the options, and hands each file to the search for its kind.

mod grids;
mod layers;
mod obstacles;
mod outputs;
mod rectangles;

use std::path::{Path, PathBuf};

use inrect::polygon::{Angles, Options};
use inrect_io::crs::Crs;
use inrect_io::question::Question;
use inrect_io::raster::Rule;
use inrect_io::{Error, Result};
use rayon::prelude::*;

use crate::args::{Common, Find};
use crate::progress::Bar;
use crate::report::{Entry, Report};
use outputs::Outputs;
use rectangles::Columns;

/// Files up to this size are searched side by side. A larger one has all cores, and all the memory, to itself.
const SMALL_FILE_BYTES: u64 = 4 << 20;

/// So many small files are searched before their results are printed.
const FILES_AT_ONCE: usize = 64;

/// What is asked of every file.
struct Job<'a> {
    args: &'a Find,
    json: bool,
    rule: Rule,
    question: Question,
    columns: Columns,
    obstacles_crs: Crs,
    /// Whether a grid is searched through its outline.
    is_turned: bool,
}

/// Takes entries in order. False once nobody reads them any more.
type Print<'a> = &'a mut (dyn FnMut(Entry) -> bool + Send);

pub fn run(args: &Find, common: &Common, report: &mut Report) -> Result<()> {
    let mut job = Job::new(args, common)?;
    let mut outputs = Outputs::new(args, common)?;
    if let Some(path) = &args.polygons.obstacles {
        let (blockers, crs) = obstacles::read(path, args, report)
            .map_err(|error| error.within(format_args!("--obstacles {}", path.display())))?;
        (job.question.obstacles, job.obstacles_crs) = (Some(blockers), crs);
    }
    let is_small = |path: &PathBuf| path.metadata().is_ok_and(|file| file.is_file() && file.len() <= SMALL_FILE_BYTES);
    let (all, mut done) = (Bar::new("files"), 0);
    for files in args.files.chunk_by(|a, b| is_small(a) && is_small(b)).flat_map(|files| files.chunks(FILES_AT_ONCE)) {
        if let [file] = files {
            all.hidden(|| {
                job.search(file, &mut outputs, &Bar::new(&file.to_string_lossy()), &mut |entry| {
                    report.print(entry);
                    report.flush();
                    !report.is_closed()
                });
            });
        } else {
            let search = |file: &PathBuf| {
                let mut entries = Vec::new();
                job.search(file, &mut Outputs::default(), &Bar::never(), &mut |entry| {
                    entries.push(entry);
                    true
                });
                entries
            };
            let entries: Vec<Entry> = files.par_iter().with_max_len(1).flat_map_iter(search).collect();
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
    Ok(())
}

impl<'a> Job<'a> {
    fn new(args: &'a Find, common: &Common) -> Result<Self> {
        let angles = args.search.angle.clone().unwrap_or_default();
        let mut options = Options::new();
        if let Some(tolerance) = args.search.tolerance {
            if !angles.is_range() {
                return Err(Error::new(
                    "--tolerance needs --angle any or a range: at a fixed angle the result is exact",
                ));
            }
            options = options.tolerance(tolerance);
        }
        if args.files.iter().chain(&args.polygons.obstacles).filter(|path| path.as_os_str() == "-").count() > 1 {
            return Err(Error::new("standard input can be read only once, but - is given twice"));
        }
        let is_turned = angles != Angles::default();
        let question = Question {
            options: options.angles(angles).clearance(args.polygons.clearance.unwrap_or(0.0)),
            fit: args.shape.fit(),
            contains: args.shape.contains,
            count: args.search.count.map_or(1, usize::from),
            each_part: args.search.each_part,
            obstacles: None,
        };
        // Pixels round a ratio, so a size may meet it there alone. Each file checks again, for its own kind.
        match question.check() {
            Err(inrect::Error::Option { option: "aspect", .. })
                if inrect::grid::check(&question.pixel_fit()).is_ok() => {}
            checked => checked?,
        }
        Ok(Self {
            args,
            json: common.json,
            rule: args.pixels.rule(),
            question,
            columns: Columns::new(&args.search),
            obstacles_crs: Crs::default(),
            is_turned,
        })
    }

    fn search(&self, path: &Path, outputs: &mut Outputs, bar: &Bar, print: Print) {
        let name = &*path.to_string_lossy();
        let mut print = |entry| bar.hidden(|| print(entry));
        let outcome = self.args.input.open(path).and_then(|(source, format)| match format.is_vector() {
            true => layers::search(self, name, &source, format, outputs, bar, &mut print),
            false => grids::search(self, name, &source, format, outputs, bar, &mut print),
        });
        let mut entry = Entry::new(self.json);
        match outcome.and_then(|()| std::mem::take(outputs).commit()) {
            Ok(warnings) => warnings.iter().for_each(|warning| entry.note(name, warning)),
            Err(error) => entry.error(name, None, &error),
        }
        print(entry);
    }
}

/// An option that cannot apply to this kind of input is an error, never ignored.
fn refuse(flag: Option<&str>, input: &str) -> Result<()> {
    flag.map_or(Ok(()), |flag| Err(Error::new(format!("{flag} does not apply to {input}"))))
}
