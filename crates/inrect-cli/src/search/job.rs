//! What the searches of all files of one run share.

use std::path::{Path, PathBuf};

use inrect_data::Result;
use inrect_io::{Format, Source};
use inrect_query::{Outcome, Record, Session, Stock};
use inrect_results::ResultColumns;

use crate::args::Regions;
use crate::images::ImageReader;
use crate::report::{Entry, Style};

pub struct Job<'a> {
    pub args: &'a Regions,
    /// The sheet or the disc that is searched in the place of files.
    pub stock: Option<Stock>,
    pub style: Style,
    pub session: Session,
    pub images: ImageReader,
    /// The formats of the obstacles' files. An option on how to read a format may be meant for
    /// those files alone.
    pub obstacle_formats: Vec<Format>,
    pub columns: ResultColumns,
}

/// Prints entries in order. It returns false once nobody reads them any more.
pub type Print<'a> = &'a mut (dyn FnMut(Entry) -> bool + Send);

impl Job<'_> {
    pub fn entry(&self) -> Entry {
        Entry::new(self.style)
    }

    /// Returns the paths of the inputs. That of a sheet or a disc is only its name.
    pub fn paths(&self) -> Vec<PathBuf> {
        match &self.stock {
            Some(stock) => vec![stock.name.clone().into()],
            None => self.args.files.clone(),
        }
    }

    pub fn open(&self, path: &Path) -> Result<(Source, Format)> {
        match &self.stock {
            Some(stock) => Ok((
                Source::from_bytes(path, stock.wkt.clone().into()),
                Format::Wkt,
            )),
            None => self.args.open(path),
        }
    }

    /// Counts one region for the summary, and drops its misses if they are not to be shown. Returns
    /// the region's outcome.
    pub fn count_and_filter(&self, records: &mut Vec<Record>, entry: &mut Entry) -> Outcome {
        let outcome = records
            .iter()
            .map(Record::outcome)
            .max()
            .unwrap_or_default();
        entry.count(outcome);
        if self.args.only_found {
            records.retain(|record| record.outcome() == Outcome::Found);
        }
        outcome
    }
}
