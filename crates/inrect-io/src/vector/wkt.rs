//! Well-known text: any number of geometries, each starting on a line of its own. A PostGIS `SRID=…;` gives the CRS.

use std::io::BufRead;

use super::{Geometry, Layer, Point, Record, Request};
use crate::crs::Crs;
use crate::error::quoted;
use crate::{Error, Limits, Result, Source, text};

const TYPES: [&str; 8] = [
    "POLYGON",
    "MULTIPOLYGON",
    "GEOMETRYCOLLECTION",
    "POINT",
    "MULTIPOINT",
    "LINESTRING",
    "MULTILINESTRING",
    "TRIANGLE",
];

const UNSUPPORTED: [&str; 7] =
    ["CIRCULARSTRING", "COMPOUNDCURVE", "CURVEPOLYGON", "MULTICURVE", "MULTISURFACE", "POLYHEDRALSURFACE", "TIN"];

fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '"' | '\'' | '\u{1a}')
}

/// Whether the text starts with the name of a type, followed by what may follow it.
pub(crate) fn starts_like_it(text: &str) -> bool {
    let mut parser = Parser { rest: split_srid(text).1, limits: Limits::DEFAULT };
    let Some(name) = parser.type_name() else { return false };
    let goes_on = parser.rest.trim().is_empty() || parser.opens().is_ok();
    // `Point (x)` is the heading of a list.
    let is_heading = name == "POINT" && parser.rest.starts_with(['x', 'X']);
    goes_on && !is_heading
}

/// The CRS of a leading `SRID=…;`, and the text after it.
pub(super) fn split_srid(text: &str) -> (Option<Crs>, &str) {
    let text = text.trim_start_matches(is_space);
    let tagged = text.split_at_checked(5).filter(|(tag, _)| tag.eq_ignore_ascii_case("SRID="));
    match tagged.and_then(|(_, rest)| rest.split_once(';')).map(|(code, rest)| (code.trim().parse(), rest)) {
        Some((Ok(0), rest)) => (None, rest),
        Some((Ok(code), rest)) => (Some(Crs::epsg(code)), rest),
        _ => (None, text),
    }
}

pub(super) fn open(source: &Source, request: Request) -> Result<Layer> {
    let crs = split_srid(&text::decode(&source.head(256)?)?).0;
    let mut lines = Lines { stream: text::stream(source)?, next: Vec::new(), number: 0, read: 0 };
    lines.advance()?;
    if lines.next.is_empty() {
        return Err(Error::on_line(1, "the file is empty"));
    }
    let (length, layer_crs) = (source.length() as f64, crs.clone());
    let limits = request.limits;
    let records = std::iter::from_fn(move || {
        let (line, crs) = (lines.number, crs.clone());
        let progress = lines.read as f64 / length;
        let record = |bytes: Vec<u8>| {
            Record::new(bytes.len(), progress, move || {
                let geometry = text::decode(&bytes).and_then(|text| parse_in(&text, crs.as_ref(), limits));
                geometry.map_err(|error| error.within(format_args!("line {line}"))).into()
            })
        };
        Some(lines.geometry().transpose()?.map(record))
    });
    Ok(Layer { crs: layer_crs.unwrap_or_default(), ..Layer::new(records) })
}

/// One geometry of a layer, whose own SRID, if it has one, must be the layer's.
pub(super) fn parse_in(text: &str, layer_crs: Option<&Crs>, limits: Limits) -> Result<Geometry> {
    let (crs, rest) = split_srid(text);
    if crs.is_some_and(|crs| Some(&crs) != layer_crs) {
        return Err(Error::new("its SRID differs from the first geometry's"));
    }
    let (mut parser, mut geometry) = (Parser { rest, limits }, Geometry::default());
    parser.geometry(&mut geometry, 0)?;
    if !parser.rest.trim_matches(|c| is_space(c) || c == ';' || c == ',').is_empty() {
        return Err(parser.expected("the end of the geometry"));
    }
    limits.check_vertices(geometry.vertex_count())?;
    Ok(geometry)
}

struct Lines {
    stream: Box<dyn BufRead + Send>,
    /// The next line that is not blank, and its number. Empty at the end.
    next: Vec<u8>,
    number: usize,
    read: usize,
}

impl Lines {
    fn advance(&mut self) -> Result<Vec<u8>> {
        let line = std::mem::take(&mut self.next);
        while self.next.iter().all(|&byte| is_space(byte.into())) {
            self.next.clear();
            self.number += 1;
            match self.stream.read_until(b'\n', &mut self.next)? {
                0 => break,
                count => self.read += count,
            }
        }
        Ok(line)
    }

    /// A geometry goes on until a line starts with a type, unless that line is a member of an open collection.
    fn geometry(&mut self) -> Result<Option<Vec<u8>>> {
        let starts_one = |line: &[u8]| starts_like_it(&String::from_utf8_lossy(&line[..line.len().min(64)]));
        let depth_of =
            |line: &[u8]| line.iter().map(|&byte| i64::from(byte == b'(') - i64::from(byte == b')')).sum::<i64>();
        let mut text = self.advance()?;
        let is_collection =
            text[..text.len().min(64)].to_ascii_uppercase().windows(10).any(|word| word == b"COLLECTION");
        let mut depth = depth_of(&text);
        while !self.next.is_empty() {
            let is_closed = depth <= 0 && text.trim_ascii_end().ends_with(b")");
            let awaits_member = is_collection && depth > 0 && matches!(text.trim_ascii_end().last(), Some(b',' | b'('));
            if is_closed || (starts_one(&self.next) && !awaits_member) {
                break;
            }
            depth += depth_of(&self.next);
            text.extend(self.advance()?);
        }
        Ok((!text.is_empty()).then_some(text))
    }
}

struct Parser<'a> {
    rest: &'a str,
    limits: Limits,
}

impl Parser<'_> {
    fn geometry(&mut self, into: &mut Geometry, depth: u32) -> Result<()> {
        self.limits.check_nesting(depth)?;
        match self.type_name().ok_or_else(|| self.expected("a geometry type such as POLYGON"))? {
            "POLYGON" | "TRIANGLE" => into.polygons.push(self.list(Self::line)?),
            "MULTIPOLYGON" => into.polygons.extend(self.list(|parser| parser.list(Self::line))?),
            "LINESTRING" => into.lines.push(self.line()?),
            "MULTILINESTRING" => into.lines.extend(self.list(Self::line)?),
            "POINT" => into.points.extend(self.line()?),
            // Its points come with or without parentheses.
            "MULTIPOINT" => into.points.extend(
                self.list(|parser| parser.point().map(|point| vec![point]).or_else(|_| parser.line()))?.concat(),
            ),
            "GEOMETRYCOLLECTION" => {
                into.is_collection = true;
                self.list(|parser| parser.geometry(into, depth + 1))?;
            }
            other => return Err(super::unsupported_type(other)),
        }
        Ok(())
    }

    /// Takes a type's name and any Z or M after it.
    fn type_name(&mut self) -> Option<&'static str> {
        let name = TYPES.into_iter().chain(UNSUPPORTED).find(|name| self.takes(name))?;
        self.takes("Z");
        self.takes("M");
        Some(name)
    }

    fn takes(&mut self, word: &str) -> bool {
        self.rest = self.rest.trim_start_matches(is_space);
        let split = self.rest.split_at_checked(word.len()).filter(|(start, _)| start.eq_ignore_ascii_case(word));
        split.inspect(|(_, rest)| self.rest = rest).is_some()
    }

    /// Whether a list follows, rather than `EMPTY`.
    fn opens(&mut self) -> Result<bool> {
        match () {
            () if self.takes("(") => Ok(true),
            () if self.takes("EMPTY") => Ok(false),
            () => Err(self.expected("( or EMPTY")),
        }
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let (mut items, mut goes_on) = (Vec::new(), self.opens()?);
        while goes_on {
            items.push(item(self)?);
            goes_on = self.takes(",");
            if !goes_on && !self.takes(")") {
                return Err(self.expected("a comma or )"));
            }
        }
        Ok(items)
    }

    fn line(&mut self) -> Result<Vec<Point>> {
        self.list(Self::point)
    }

    fn point(&mut self) -> Result<Point> {
        let x = self.number().ok_or_else(|| self.expected("a number"))?;
        let y = self.number().ok_or_else(|| self.expected("a second number (decimals take a point, not a comma)"))?;
        // Z and M.
        self.number().and_then(|_| self.number());
        Ok([x, y])
    }

    fn number(&mut self) -> Option<f64> {
        self.rest = self.rest.trim_start();
        let (number, length) = fast_float2::parse_partial(self.rest).ok()?;
        let rest = &self.rest[length..];
        (rest.is_empty() || rest.starts_with(|c: char| c.is_whitespace() || c == ',' || c == ')')).then(|| {
            self.rest = rest;
            number
        })
    }

    fn expected(&self, what: &str) -> Error {
        match self.rest.trim() {
            "" => Error::new(format!("the WKT is cut off: {what} should follow")),
            rest => Error::new(format!("not valid WKT: {what} is needed at {}", quoted(rest))),
        }
    }
}
