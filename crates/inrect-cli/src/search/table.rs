//! The table of results in words. What all rows have in common stands above them, once.

use inrect_data::digits::{beside_length, rounded};
use inrect_query::{Outcome, Record, Request};
use serde_json::Value;

use crate::report::{Object, describe_gains};

/// A longer name is cut short.
const LONGEST_NAME: usize = 32;

/// Numbers are shown with this many significant digits.
const DIGITS: usize = 5;

const HEADS: [&str; 15] = [
    "feature", "id", "name", "label", "part", "rank", "pieces", "rows", "area", "width", "height",
    "angle", "proven", "center", "",
];

/// These columns of `HEADS` are filled only for a result that has a rectangle.
const MEASURES: std::ops::Range<usize> = 5..14;

/// One row of the table, with a cell for each of `HEADS`.
pub struct Line {
    cells: [String; HEADS.len()],
    is_found: bool,
}

/// A table that is printed a batch at a time. It gets a new head when a column starts to differ.
pub struct Table {
    title: String,
    /// For each column, the value that all rows so far have.
    shared: Option<[Option<String>; HEADS.len()]>,
    widths: [usize; HEADS.len()],
}

/// Returns an attribute as a short cell, without control characters that would reach the terminal.
fn shown(value: &Value) -> String {
    let text = value
        .as_str()
        .map_or_else(|| value.to_string(), Into::into)
        .replace(char::is_control, " ");
    text.char_indices()
        .nth(LONGEST_NAME)
        .map_or(text.clone(), |(end, _)| format!("{}…", &text[..end]))
}

impl Line {
    pub fn new(
        &Object {
            feature,
            record,
            id,
            ..
        }: &Object,
        name: Option<&Value>,
        request: &Request,
    ) -> Self {
        let number =
            |number: Option<usize>| number.map_or(String::new(), |number| number.to_string());
        let [area, width, height, angle, proven, center] =
            measures(record, request).unwrap_or_default();
        let packing = record.packing().filter(|packing| packing.count() > 0);
        let [pieces, rows] = [
            packing.map(|packing| packing.count()),
            packing.and_then(|packing| packing.rows()),
        ]
        .map(number);
        let mut remarks = match record.outcome() {
            Outcome::Found => Vec::new(),
            Outcome::Undecided => vec!["undecided".into()],
            _ => vec![format!("nothing fits {}", request.directions_of(record))],
        };
        if record.repaired {
            remarks.push("repaired".into());
        }
        remarks.extend(describe_gains(record));
        let remarks = remarks.join(", ");
        let [id, name] = [id, name].map(|value| value.map(shown).unwrap_or_default());
        let [feature, part, rank] = [feature, record.part, record.rank].map(number);
        let label = record
            .label
            .map_or(String::new(), |label| label.to_string());
        let id = if id == feature { String::new() } else { id };
        let cells = [
            feature, id, name, label, part, rank, pieces, rows, area, width, height, angle, proven,
            center, remarks,
        ];
        Self {
            cells,
            is_found: record.outcome() == Outcome::Found,
        }
    }
}

/// Returns the cells from "area" to "center", or `None` for a miss.
fn measures(record: &Record, request: &Request) -> Option<[String; 6]> {
    let (area, angle) = (
        rounded(record.area(), DIGITS),
        rounded((record.angle()? * 100.0).round() / 100.0, DIGITS),
    );
    let proven = request.proof_of(record);
    if record.packing().is_some() {
        return Some([
            area,
            String::new(),
            String::new(),
            angle,
            proven,
            String::new(),
        ]);
    }
    let ([width, height], [a, b, c, _]) = (record.size()?, record.outline()?);
    let side = (a[0] - b[0])
        .hypot(a[1] - b[1])
        .min((c[0] - b[0]).hypot(c[1] - b[1]));
    Some([
        area,
        rounded(width, DIGITS),
        rounded(height, DIGITS),
        angle,
        proven,
        record
            .center()?
            .map(|coordinate| beside_length(coordinate, side))
            .join(","),
    ])
}

impl Table {
    pub fn new(title: String) -> Self {
        Self {
            title,
            shared: None,
            widths: HEADS.map(str::len),
        }
    }

    /// Returns the text for the next lines, of which there must be at least one.
    pub fn add(&mut self, lines: &[Line]) -> String {
        let shared = std::array::from_fn(|column| self.shared_in(column, lines));
        for line in lines {
            for (width, cell) in self.widths.iter_mut().zip(&line.cells) {
                *width = cell.chars().count().max(*width);
            }
        }
        let is_new = self.shared.as_ref() != Some(&shared);
        let shared = &*self.shared.insert(shared);
        let columns: Vec<usize> = (0..HEADS.len())
            .filter(|&column| shared[column].is_none())
            .collect();
        let mut text = Vec::new();
        if is_new {
            let given = HEADS
                .iter()
                .zip(shared)
                .skip(usize::from(shared[0].as_deref() == Some("0")))
                .filter_map(|(head, cell)| Some((head, cell.as_ref()?)));
            let words = given
                .filter(|(_, cell)| !cell.is_empty())
                .map(|(head, cell)| format!("{head} {cell}"));
            let words = words
                .map(|words| words.trim_start().to_owned())
                .collect::<Vec<_>>()
                .join(", ");
            text.push(if words.is_empty() {
                self.title.clone()
            } else {
                format!("{}: {words}", self.title)
            });
            if !columns.is_empty() {
                text.push(self.row(&columns, |column| HEADS[column]));
            }
        }
        for line in lines.iter().filter(|_| !columns.is_empty()) {
            let is_blank = line.is_found && columns.iter().all(|column| !MEASURES.contains(column));
            let cell = |column: usize| match &*line.cells[column] {
                "" if is_blank && HEADS[column].is_empty() => "fits",
                cell => cell,
            };
            text.push(self.row(&columns, cell));
        }
        text.join("\n")
    }

    /// Returns the value that all rows so far have in a column. A measure that only one of several
    /// rows has does not count as common.
    fn shared_in(&self, column: usize, lines: &[Line]) -> Option<String> {
        let mut cells = lines
            .iter()
            .filter(|line| line.is_found || !MEASURES.contains(&column))
            .map(|line| &line.cells[column]);
        let known = match &self.shared {
            // Above several rows, a number of pieces would read as their total.
            _ if HEADS[column] == "pieces"
                && cells.clone().filter(|cell| !cell.is_empty()).count() > 1 =>
            {
                return None;
            }
            Some(shared) => shared[column].clone()?,
            None if lines.len() > 1 && cells.clone().count() == 1 => String::new(),
            None => cells.next().cloned().unwrap_or_default(),
        };
        cells.all(|cell| *cell == known).then_some(known)
    }

    fn row<'a>(&self, columns: &[usize], cell: impl Fn(usize) -> &'a str) -> String {
        let padded = |&column: &usize| match (HEADS[column], cell(column), self.widths[column]) {
            ("id" | "name" | "proven" | "center" | "", cell, width) => format!("{cell:<width$}"),
            (_, cell, width) => format!("{cell:>width$}"),
        };
        columns
            .iter()
            .map(padded)
            .collect::<Vec<_>>()
            .join("  ")
            .trim_end()
            .into()
    }
}
