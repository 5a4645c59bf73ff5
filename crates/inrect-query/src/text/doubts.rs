//! Signs that a list's rows are not the corners of one ring. Each is an error, since a ring of them would be wrong.

use super::headings::{has_word, is_height};
use super::listing::{Listing, value_of};
use super::{fields, filled_lines};
use crate::error::quoted;
use crate::geometry::Point;
use crate::{Error, Result};

const TOTALS: &[&str] =
    &["total", "totals", "subtotal", "sum", "mean", "average", "summe", "gesamt", "somme", "suma", "totaal", "totale"];
/// A ring has at least so many corners.
pub(super) const FEWEST_CORNERS: usize = 3;

/// A spreadsheet shows an error in place of a value that it could not compute. To other programs, `#` starts a comment.
pub(super) fn refuse_spreadsheet_errors(text: &str) -> Result<()> {
    let is_error = |cell: &&str| match cell.strip_prefix('#') {
        Some(name) if name.starts_with(char::is_uppercase) && !name.contains(char::is_lowercase) => {
            !name.contains(' ') && (name.ends_with(['!', '?']) || name.contains('/')) || name == "NV"
        }
        _ => cell.starts_with("Err:"),
    };
    for (number, line) in filled_lines(text).filter(|(_, line)| line.contains(['#', ':'])) {
        let cells = fields(line);
        // A column that is too narrow shows only these signs.
        let is_overflow = |cell: &&str| cells.len() > 1 && cell.len() > 3 && cell.bytes().all(|byte| byte == b'#');
        let has_number = cells.iter().any(|cell| value_of(cell).is_some());
        if let Some(cell) = cells.iter().find(|cell| is_error(cell) || has_number && is_overflow(cell)) {
            return Err(Error::on_line(number, format!("{} is a spreadsheet's error, not a value", quoted(cell))));
        }
    }
    Ok(())
}

/// `axes` are the columns of x and y.
pub(super) fn refuse_totals(listing: &Listing, axes: [usize; 2]) -> Result<()> {
    let labels = || (0..listing.width).filter(|column| !axes.contains(column));
    let is_named = |row: &[&str]| labels().any(|column| has_word(row[column], TOTALS));
    let named = listing.rows().position(is_named);

    // In any other language, it is a last row of sums whose label is unlike those above it.
    let (last, count) = (listing.rows().last().unwrap_or_default(), listing.lines.len());
    let above = |column: usize| listing.rows().take(count - 1).map(move |row| row[column]);
    let is_sum = |column: usize| {
        let sum: f64 = above(column).filter_map(value_of).sum();
        value_of(last[column]).is_some_and(|value| (value - sum).abs() <= 1e-6 * sum.abs())
    };
    let letters = |cell: &str| cell.chars().filter(|c| c.is_alphabetic()).count();
    let is_unlike = |column: usize| match last[column] {
        "" => above(column).all(|cell| !cell.is_empty()),
        label => above(column).all(|cell| letters(cell) < letters(label)),
    };
    let summed = (count > FEWEST_CORNERS && axes.into_iter().all(is_sum) && labels().any(is_unlike)).then(|| count - 1);
    match named.or(summed) {
        Some(row) => Err(Error::on_line(listing.lines[row], "this row holds totals, not a point: remove it")),
        None => Ok(()),
    }
}

/// For a list that is one run of points, with nothing like brackets to part it.
pub(super) fn refuse_several_rings(listing: &Listing, axes: [usize; 2], points: &[Point]) -> Result<()> {
    let is_label =
        |column: &usize| !axes.contains(column) && !listing.headings.get(*column).is_some_and(|h| is_height(h));
    let by_label = (0..listing.width)
        .filter(is_label)
        .find_map(|column| Some((second_group(listing, column)?, format!("column {}", listing.name(column)))));
    let by_blank_line = || Some((second_ring(&listing.after_blank_lines, points.len())?, "a blank line".into()));
    let by_closing = || {
        let closed = (FEWEST_CORNERS..points.len()).find(|&row| points[row] == points[0])?;
        let start = second_ring(&[closed + 1], points.len()).filter(|_| points.last() != points.first())?;
        Some((start, "the return to the first point".into()))
    };
    match by_label.or_else(by_blank_line).or_else(by_closing) {
        Some((row, sign)) => {
            Err(several_rings(&format!("going by {sign}")).within(format_args!("line {}", listing.lines[row])))
        }
        None => Ok(()),
    }
}

pub(super) fn several_rings(evidence: &str) -> Error {
    Error::new(format!("{evidence}, the list holds several rings: write each as a WKT polygon on a line of its own"))
}

/// The row at which a column starts a second group of rows. Its value changes, as in `A A A B B B`, or its numbers
/// start again, as in `1 2 3 1 2 3` and `A1 A2 A3 B1 B2 B3`.
pub(super) fn second_group(listing: &Listing, column: usize) -> Option<usize> {
    let cells: Vec<&str> = listing.rows().map(|row| row[column]).collect();
    let number = |cell: &str| cell[cell.trim_end_matches(|c: char| c.is_ascii_digit()).len()..].parse::<u32>().ok();
    let starts_where = |is_start: &dyn Fn(&str, &str) -> bool| -> Vec<usize> {
        (1..cells.len()).filter(|&row| is_start(cells[row - 1], cells[row])).collect()
    };
    // A sheet may name each group only in its first row.
    let changes = starts_where(&|before, cell| cell != before && !cell.is_empty());
    let restarts =
        starts_where(&|before, cell| number(cell).is_none() || number(cell) != number(before).map(|n| n + 1));
    let is_measure = cells.iter().any(|cell| value_of(cell).is_some() && cell.contains(['.', ',']));
    let is_first_number = |&row: &usize| number(cells[row]).is_some() && number(cells[row]) == number(cells[0]);
    let all_rings = |starts: &[usize]| {
        let ends = starts.iter().copied().chain([cells.len()]);
        let is_long = |(start, end): (usize, usize)| end - start >= FEWEST_CORNERS;
        [0].iter().chain(starts).copied().zip(ends).all(is_long).then(|| starts.first().copied())?
    };
    let by_number = all_rings(&restarts).filter(|_| restarts.iter().all(is_first_number));
    all_rings(&changes).filter(|_| !cells[0].is_empty()).or(by_number).filter(|_| !is_measure)
}

/// The start of the second of the blocks that are long enough for a ring, if the rows are parted at these.
fn second_ring(starts: &[usize], count: usize) -> Option<usize> {
    let blocks = [0].iter().chain(starts).copied().zip(starts.iter().copied().chain([count]));
    blocks.filter(|(start, end)| end - start >= FEWEST_CORNERS).nth(1).map(|(start, _)| start)
}
