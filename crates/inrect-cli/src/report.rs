//! Results to standard output, notes and errors to standard error, and the exit status that they add up to.

use std::fmt::Display;
use std::io::{BufWriter, ErrorKind, Stdout, Write};

use inrect::grid::Rect;
use inrect_io::raster::Grid;
use inrect_query::geometry::Point;
use inrect_query::{Error, Fault, Outcome, Record, Spelling, Warning};
use serde::Serialize;
use serde_json::Value;

/// The exit status after bad usage, bad input or any other error.
pub const BAD_STATUS: u8 = 2;

/// How the command spells an option.
pub struct Flags;

impl Spelling for Flags {
    fn option(&self, name: &str) -> Option<String> {
        Some(format!("--{}", name.replace('_', "-")))
    }
}

/// What one piece of work has to say. Threads fill these, and the report prints them in input order.
#[derive(Default)]
pub struct Entry {
    json: bool,
    results: Vec<u8>,
    messages: String,
    outcome: Outcome,
}

impl Entry {
    pub fn new(json: bool) -> Self {
        Self { json, ..Self::default() }
    }

    pub fn has_results(&self) -> bool {
        !self.results.is_empty()
    }

    pub fn append(&mut self, later: Self) {
        self.results.extend(later.results);
        self.messages += &later.messages;
        self.outcome = self.outcome.max(later.outcome);
    }

    /// One result, as an object or in words.
    pub fn result(&mut self, outcome: Outcome, object: &impl Serialize, words: impl FnOnce() -> String) {
        self.outcome = self.outcome.max(outcome);
        if self.json {
            /// Room for a usual object, so that the buffer need not grow while it is written.
            const OBJECT_BYTES: usize = 512;
            self.results.reserve(OBJECT_BYTES);
            serde_json::to_writer(&mut self.results, object).expect("a result has only string keys");
            self.results.push(b'\n');
        } else {
            self.detail(words());
        }
    }

    /// More for a human reader. Beside JSON it goes to standard error, so that every line of output stays an object.
    pub fn detail(&mut self, text: impl Display) {
        match self.json {
            true => self.messages += &format!("{text}\n"),
            false => self.results.extend(format!("{text}\n").bytes()),
        }
    }

    pub fn note(&mut self, source: &str, text: impl Display) {
        self.messages += &format!("inrect: {source}: {text}\n");
    }

    /// `place` is empty, or ends in a colon and a space.
    pub fn warn(&mut self, source: &str, place: &str, warning: &Warning) {
        let level = if warning.is_grave() { "warning: " } else { "" };
        self.note(source, format_args!("{place}{level}{}", warning.worded(&Flags)));
    }

    pub fn notes_of(&mut self, source: &str, grid: &Grid) {
        grid.image.warning.iter().for_each(|warning| self.warn(source, "", warning));
        grid.notes.iter().for_each(|note| self.note(source, note));
    }

    /// A bad file or feature, after which the rest still runs.
    pub fn error(&mut self, source: &str, feature: Option<usize>, error: &Error) {
        #[derive(Serialize)]
        struct Failure<'a> {
            source: &'a str,
            #[serde(skip_serializing_if = "Option::is_none")]
            feature: Option<usize>,
            error: String,
        }
        let (fault, error) = (error.fault, error.worded(&Flags));
        match feature {
            _ if fault == Fault::Output => self.messages += &format!("inrect: {error}\n"),
            Some(feature) => self.note(source, format_args!("feature {feature}: {error}")),
            None => self.note(source, &error),
        }
        self.outcome = Outcome::Bad;
        if self.json {
            self.result(Outcome::Bad, &Failure { source, feature, error }, String::new);
        }
    }
}

pub struct Report {
    json: bool,
    /// `None` once nothing more can be printed.
    out: Option<BufWriter<Stdout>>,
    outcome: Outcome,
}

impl Report {
    pub fn new(json: bool) -> Self {
        Self { json, out: Some(BufWriter::with_capacity(1 << 16, std::io::stdout())), outcome: Outcome::default() }
    }

    /// Runs some work on one file, and prints what it says or why it failed.
    pub fn file(&mut self, source: &str, work: impl FnOnce(&mut Entry) -> inrect_query::Result<()>) {
        let mut entry = Entry::new(self.json);
        if let Err(error) = work(&mut entry) {
            entry.error(source, None, &error);
        }
        self.print(entry);
    }

    pub fn print(&mut self, entry: Entry) {
        self.outcome = self.outcome.max(entry.outcome);
        self.write(|out| out.write_all(&entry.results));
        if !entry.messages.is_empty() {
            self.flush();
            let _ = std::io::stderr().write_all(entry.messages.as_bytes());
        }
    }

    pub fn flush(&mut self) {
        self.write(Write::flush);
    }

    /// Whether the reader has gone, as after `| head`.
    pub fn is_closed(&self) -> bool {
        self.out.is_none()
    }

    /// A fault that ends the run.
    pub fn fatal(&mut self, error: &Error) {
        self.print(Entry {
            messages: format!("inrect: {}\n", error.worded(&Flags)),
            outcome: Outcome::Bad,
            ..Entry::default()
        });
    }

    pub fn finish(mut self) -> u8 {
        self.flush();
        match self.outcome {
            Outcome::Found => 0,
            Outcome::NothingFits => 1,
            Outcome::Bad => BAD_STATUS,
            Outcome::Undecided => 3,
        }
    }

    fn write(&mut self, action: impl FnOnce(&mut BufWriter<Stdout>) -> std::io::Result<()>) {
        if let Some(Err(error)) = self.out.as_mut().map(action) {
            self.out = None;
            if error.kind() != ErrorKind::BrokenPipe {
                self.fatal(&Error::from(error).within("standard output"));
            }
        }
    }
}

/// A record, and what only the command knows of it.
#[derive(Serialize)]
pub struct Object<'a> {
    pub source: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub feature: Option<usize>,
    #[serde(flatten)]
    pub record: &'a Record,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<&'a Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub map_corners: Option<[Point; 4]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
}

impl<'a> Object<'a> {
    pub fn new(source: &'a str, record: &'a Record) -> Self {
        Self { source, feature: None, record, id: None, map_corners: None, output: None }
    }
}

pub fn describe_pixels(rect: Rect) -> String {
    format!("{}×{} at {},{}, area {}", rect.width, rect.height, rect.x, rect.y, rect.area())
}
