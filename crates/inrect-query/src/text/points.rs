//! Lists of `x,y` points, one a line.

use super::{Parsed, fields, filled_lines, separator_of};
use crate::error::quoted;
use crate::{Error, Result};

/// Tiles, and where each came from.
#[derive(Debug)]
pub struct Tiles {
    pub tiles: Vec<[i64; 2]>,
    /// Empty if tile i is on line i + 1.
    lines: Vec<usize>,
}

impl Tiles {
    /// Turns a solver's complaint about a tile into one about its line.
    pub fn locate(&self, error: inrect::Error) -> Error {
        match error {
            inrect::Error::Tile { index, reason, .. } => {
                Error::on_line(*self.lines.get(index).unwrap_or(&(index + 1)), reason)
            }
            other => other.into(),
        }
    }
}

pub fn read_tiles(text: &str) -> Result<Parsed<Tiles>> {
    if let Some(tiles) = read_clean_tiles(text.as_bytes()) {
        return Ok(Parsed { value: Tiles { tiles, lines: Vec::new() }, skipped: Vec::new() });
    }
    let Parsed { value, skipped } = read_pairs(text, whole_number)?;
    let (lines, tiles) = value.into_iter().unzip();
    Ok(Parsed { value: Tiles { tiles, lines }, skipped })
}

/// Real coordinates, with a decimal point or a decimal comma.
pub fn read_ring(text: &str) -> Result<Parsed<Vec<[f64; 2]>>> {
    let mut decimal_mark = None;
    let Parsed { value, skipped } = read_pairs(text, |field| {
        for mark in field.chars().filter(|c| matches!(c, '.' | ',')) {
            if *decimal_mark.get_or_insert(mark) != mark {
                return Err(
                    "mixes points and commas with the numbers before it: write them without thousands separators",
                );
            }
        }
        field.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite()).ok_or("is not a finite number")
    })?;
    Ok(Parsed { value: value.into_iter().map(|(_, point)| point).collect(), skipped })
}

/// Whether the text starts, after any title, with a line of two numbers, and goes on like that.
pub fn starts_like_a_list(text: &str) -> bool {
    let (mut columns, mut points) = (Columns::PLAIN, 0);
    for (_, line) in filled_lines(text).take(20) {
        let fields = point_fields(line);
        if points == 0 && is_title(line, &fields) {
            columns = Columns::named_by(&fields).unwrap_or(columns);
        } else if fields.len() == columns.count
            && (looks_numeric(fields[columns.x]) || looks_numeric(fields[columns.y]))
        {
            points += 1;
        } else {
            // A grid may start with its size. After two points, a fault is a fault in a list.
            return points > 1;
        }
    }
    points > 0
}

/// The usual file, in one pass: nothing but `x,y` and a line end.
fn read_clean_tiles(mut bytes: &[u8]) -> Option<Vec<[i64; 2]>> {
    let mut tiles = Vec::with_capacity(bytes.len() / 10);
    loop {
        let (x, rest) = leading_number(bytes)?;
        let (y, rest) = leading_number(rest.strip_prefix(b",")?)?;
        tiles.push([x, y]);
        bytes = match rest {
            [] | [b'\n'] | [b'\r', b'\n'] => return Some(tiles),
            [b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..] => rest,
            _ => return None,
        };
    }
}

#[inline(always)]
fn leading_number(bytes: &[u8]) -> Option<(i64, &[u8])> {
    let (sign, digits) = bytes.strip_prefix(b"-").map_or((1, bytes), |digits| (-1, digits));
    let (mut number, mut length) = (0i64, 0);
    while let Some(digit) = digits.get(length).map(|byte| byte.wrapping_sub(b'0')).filter(|&digit| digit < 10) {
        (number, length) = (number.wrapping_mul(10).wrapping_add(digit.into()), length + 1);
    }
    // Up to 18 digits cannot overflow.
    (1..=18).contains(&length).then(|| (sign * number, &digits[length..]))
}

fn whole_number(field: &str) -> std::result::Result<i64, &'static str> {
    // NumPy writes 7 as 7.000e+00. From 2^53 on, a float may already have rounded it.
    if field.contains(['e', 'E']) {
        let number = field.parse().ok().filter(|number: &f64| number.fract() == 0.0 && number.abs() < 2f64.powi(53));
        return number.map(|number| number as i64).ok_or("is not a whole number");
    }
    // A spreadsheet may write 7 as 7.00, but 7.000 may as well be seven thousand.
    let digits = match field.split_once(['.', ',']) {
        Some((_, group)) if group.len() == 3 => return Err("could have a thousands separator: write it without one"),
        Some((whole, zeros)) if zeros.bytes().all(|digit| digit == b'0') => whole,
        _ => field,
    };
    digits.parse().map_err(|error: std::num::ParseIntError| match error.kind() {
        std::num::IntErrorKind::PosOverflow | std::num::IntErrorKind::NegOverflow => "is beyond ±2^53",
        _ => "is not a whole number",
    })
}

/// A point and its line.
type Numbered<T> = (usize, [T; 2]);

fn read_pairs<T>(
    text: &str,
    mut number: impl FnMut(&str) -> std::result::Result<T, &'static str>,
) -> Result<Parsed<Vec<Numbered<T>>>> {
    let (mut points, mut skipped) = (Vec::new(), Vec::new());
    let mut columns = Columns::PLAIN;
    for (line, content) in filled_lines(text) {
        let fields = point_fields(content);
        if points.is_empty() && columns == Columns::PLAIN && is_title(content, &fields) {
            columns = Columns::named_by(&fields).unwrap_or(columns);
            skipped.push(line);
            continue;
        }
        if fields.len() != columns.count {
            let needed =
                if columns.count == 2 { "two numbers, x,y,".into() } else { format!("{} fields", columns.count) };
            return Err(Error::on_line(line, format!("{needed} are needed, not {}", quoted(content.trim()))));
        }
        let mut coordinate = |field: &str| {
            number(&field.replace('−', "-")).map_err(|cause| Error::on_line(line, format!("{} {cause}", quoted(field))))
        };
        points.push((line, [coordinate(fields[columns.x])?, coordinate(fields[columns.y])?]));
    }
    if points.is_empty() {
        return Err(Error::on_line(skipped.last().copied().unwrap_or(1), "there are no x,y points: the list is empty"));
    }
    Ok(Parsed { value: points, skipped })
}

fn point_fields(line: &str) -> Vec<&str> {
    match fields(line.trim_matches(|c: char| c.is_whitespace() || "()[],".contains(c)))[..] {
        // A spreadsheet quotes a line that it took for one cell.
        [cell] => fields(cell),
        ref several => several.to_vec(),
    }
}

fn looks_numeric(field: &str) -> bool {
    field.trim_start_matches(['-', '+', '−', '.']).starts_with(|c: char| c.is_ascii_digit())
        && !field.contains(|c: char| c.is_alphabetic() && !c.eq_ignore_ascii_case(&'e'))
}

/// Two fields of which one is a number are a point with a slip in it, not a title.
fn is_title(line: &str, fields: &[&str]) -> bool {
    let numbers = fields.iter().filter(|field| looks_numeric(field)).count();
    let is_word = |field: &str| field.chars().filter(|c| c.is_alphabetic()).count() > 2 || field.starts_with('#');
    match fields {
        [first, second] if numbers == 0 => !first.starts_with(|c: char| c.is_ascii_digit()) || is_word(second),
        [first, _] => separator_of(line).is_none() && is_word(first),
        _ => numbers == 0 || fields.iter().any(|field| is_word(field)),
    }
}

#[derive(Clone, Copy, PartialEq)]
struct Columns {
    x: usize,
    y: usize,
    count: usize,
}

impl Columns {
    const PLAIN: Self = Self { x: 0, y: 1, count: 2 };

    /// A header may put y first, or add other columns.
    fn named_by(header: &[&str]) -> Option<Self> {
        let find =
            |names: &[&str]| header.iter().position(|field| names.iter().any(|name| field.eq_ignore_ascii_case(name)));
        let x = find(&["x", "lon", "lng", "long", "longitude", "easting"])?;
        let y = find(&["y", "lat", "latitude", "northing"])?;
        Some(Self { x, y, count: header.len() })
    }
}
