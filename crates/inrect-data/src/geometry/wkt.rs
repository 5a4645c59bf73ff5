//! A recursive-descent parser for well-known text (WKT), with or without the `SRID=…;` of PostGIS.
//! Straight polygons keep their Z, and M is dropped.

use super::overlap::Flattened;
use super::sql_mm::{self, Outline};
use super::{Geometry, Point};
use crate::diagnostic::quoted;
use crate::{Error, Limits, Result};

const TYPES: [&str; 15] = [
    "POLYGON",
    "MULTIPOLYGON",
    "GEOMETRYCOLLECTION",
    "POINT",
    "MULTIPOINT",
    "LINESTRING",
    "MULTILINESTRING",
    "TRIANGLE",
    "CIRCULARSTRING",
    "COMPOUNDCURVE",
    "CURVEPOLYGON",
    "MULTICURVE",
    "MULTISURFACE",
    "POLYHEDRALSURFACE",
    "TIN",
];

/// Returns whether a character may be skipped between tokens. Besides white space, that is a quote,
/// which stays around text copied from code or a table, and the end-of-file mark of DOS.
pub fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '"' | '\'' | '\u{1a}')
}

/// Returns whether a text starts like WKT: with the name of a type, and then a parenthesis, `EMPTY`
/// or nothing.
pub fn starts_like_it(text: &str) -> bool {
    let mut parser = Parser::new(split_srid(text).1, Limits::DEFAULT);
    let Some(name) = parser.type_name() else {
        return false;
    };
    let has_more = parser.rest.trim().is_empty() || parser.opens().is_ok();
    // `Point (x)` is the heading of a column in a list of points.
    let is_heading = name == "POINT" && parser.rest.starts_with(['x', 'X']);
    has_more && !is_heading && !is_call(text, parser.rest)
}

/// Returns whether a text is a call in a program, such as `Point(1, 2)` or `Polygon([…])`. `inner`
/// is what follows the first parenthesis.
fn is_call(text: &str, inner: &str) -> bool {
    let is_lower_case = text
        .trim_start_matches(is_space)
        .chars()
        .nth(1)
        .is_some_and(char::is_lowercase);
    let inner = inner.trim_start_matches(|c: char| c == '(' || c.is_whitespace());
    let after_number = inner.trim_start_matches(|c: char| c.is_ascii_digit() || "+-.f".contains(c));
    let is_one_number = after_number.len() < inner.len()
        && (after_number.is_empty() || after_number.starts_with(','));
    is_lower_case && (inner.starts_with('[') || is_one_number)
}

/// Returns the code of a leading `SRID=…;`, and the text after it. A code of 0 means that there is
/// none.
pub fn split_srid(text: &str) -> (Option<u32>, &str) {
    let text = text.trim_start_matches(is_space);
    let tagged = text
        .split_at_checked(5)
        .filter(|(tag, _)| tag.eq_ignore_ascii_case("SRID="));
    match tagged
        .and_then(|(_, rest)| rest.split_once(';'))
        .map(|(code, rest)| (code.trim().parse(), rest))
    {
        Some((Ok(0), rest)) => (None, rest),
        Some((Ok(code), rest)) => (Some(code), rest),
        _ => (None, text),
    }
}

/// Parses a text that holds exactly one geometry.
pub fn parse(text: &str, limits: Limits) -> Result<Geometry> {
    let (srid, rest) = split_srid(text);
    let mut parser = Parser::new(rest, limits);
    let mut geometry = Geometry {
        srid,
        ..Geometry::default()
    };
    parser.geometry(&mut geometry, 0)?;
    if !parser
        .rest
        .trim_matches(|c| is_space(c) || c == ';' || c == ',')
        .is_empty()
    {
        return Err(parser.expected("the end of the geometry"));
    }
    limits.check_vertices(geometry.vertex_count())?;
    geometry.settle_overlaps(&parser.flattened, limits)?;
    Ok(geometry)
}

struct Parser<'a> {
    rest: &'a str,
    limits: Limits,
    /// How many numbers each point of the current geometry has. If points could differ in that, a
    /// lost comma would merge two of them unnoticed.
    dimensions: Option<usize>,
    /// Whether the third number of a point is an M, and not a Z.
    is_third_measure: bool,
    /// The Z of each point since the current polygon began.
    heights: Vec<f64>,
    flattened: Vec<Flattened>,
}

impl<'a> Parser<'a> {
    fn new(rest: &'a str, limits: Limits) -> Self {
        Self {
            rest,
            limits,
            dimensions: None,
            is_third_measure: false,
            heights: Vec::new(),
            flattened: Vec::new(),
        }
    }

    /// Adds the next geometry to `into`. `depth` counts the collections around it.
    fn geometry(&mut self, into: &mut Geometry, depth: u32) -> Result<()> {
        let limits = self.limits;
        limits.check_nesting(depth)?;
        self.dimensions = None;
        match self
            .type_name()
            .ok_or_else(|| self.expected("a geometry type such as POLYGON"))?
        {
            "POLYGON" | "TRIANGLE" => self.polygon(into)?,
            "MULTIPOLYGON" | "POLYHEDRALSURFACE" | "TIN" => {
                self.list(|parser| parser.polygon(into))?;
            }
            "LINESTRING" => into.lines.push(self.line_string()?),
            "MULTILINESTRING" => into.lines.extend(self.list(Self::line_string)?),
            "POINT" => into.points.extend(self.line()?),
            "MULTIPOINT" => into.points.extend(self.list(Self::member_point)?.concat()),
            "GEOMETRYCOLLECTION" => {
                into.is_collection = true;
                let inherited = self.is_third_measure;
                self.list(|parser| {
                    parser.is_third_measure = inherited;
                    parser.geometry(into, depth + 1)
                })?;
            }
            "CIRCULARSTRING" => into.add_curved_line(sql_mm::arcs(&self.line()?)?, limits)?,
            "COMPOUNDCURVE" => {
                into.add_curved_line(self.list(Self::simple_curve)?.concat(), limits)?
            }
            "MULTICURVE" => {
                self.list(|parser| into.add_curved_line(parser.outline()?, limits))?;
            }
            "CURVEPOLYGON" => self.curve_polygon(into)?,
            "MULTISURFACE" => {
                self.list(|parser| {
                    if !parser.takes_type("CURVEPOLYGON") {
                        parser.takes_type("POLYGON");
                        return parser.polygon(into);
                    }
                    parser.curve_polygon(into)
                })?;
            }
            other => return Err(super::unsupported_type(other)),
        }
        Ok(())
    }

    fn curve_polygon(&mut self, into: &mut Geometry) -> Result<()> {
        into.add_curved_polygon(self.list(Self::outline)?, &mut self.flattened, self.limits)
    }

    fn polygon(&mut self, into: &mut Geometry) -> Result<()> {
        self.heights.clear();
        let rings = self.list(Self::line)?;
        into.add_polygon(rings, std::mem::take(&mut self.heights));
        Ok(())
    }

    /// Parses a ring of a curve polygon, or a member of a multi-curve.
    fn outline(&mut self) -> Result<Outline> {
        if self.takes_type("COMPOUNDCURVE") {
            Ok(self.list(Self::simple_curve)?.concat())
        } else {
            self.simple_curve()
        }
    }

    /// Parses a circular string, or a line string whose type may be left out.
    fn simple_curve(&mut self) -> Result<Outline> {
        if self.takes_type("CIRCULARSTRING") {
            return sql_mm::arcs(&self.line()?);
        }
        self.takes_type("LINESTRING");
        Ok(sql_mm::straight(&self.line()?))
    }

    fn type_name(&mut self) -> Option<&'static str> {
        TYPES.into_iter().find(|name| self.takes_type(name))
    }

    /// Consumes a type's name and any Z or M after it, and returns whether the name was there.
    fn takes_type(&mut self, name: &str) -> bool {
        let is_there = self.takes(name);
        if is_there {
            let (has_z, has_m) = (self.takes("Z"), self.takes("M"));
            if has_z || has_m {
                self.dimensions = Some(2 + usize::from(has_z) + usize::from(has_m));
                self.is_third_measure = !has_z;
            }
        }
        is_there
    }

    /// Consumes a token in any case, and returns whether it was there.
    fn takes(&mut self, word: &str) -> bool {
        self.rest = self.rest.trim_start_matches(is_space);
        match self.rest.split_at_checked(word.len()) {
            Some((start, rest)) if start.eq_ignore_ascii_case(word) => {
                self.rest = rest;
                true
            }
            _ => false,
        }
    }

    /// Consumes `(` or `EMPTY`, and returns whether a list follows.
    fn opens(&mut self) -> Result<bool> {
        if self.takes("(") {
            Ok(true)
        } else if self.takes("EMPTY") {
            Ok(false)
        } else {
            Err(self.expected("( or EMPTY"))
        }
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let (mut items, mut has_more) = (Vec::new(), self.opens()?);
        while has_more {
            items.push(item(self)?);
            has_more = self.takes(",");
            if !has_more && !self.takes(")") {
                return Err(self.expected("a comma or )"));
            }
        }
        Ok(items)
    }

    fn line(&mut self) -> Result<Vec<Point>> {
        self.list(Self::point)
    }

    /// Parses a point of a MULTIPOINT, which may or may not have parentheses of its own.
    fn member_point(&mut self) -> Result<Vec<Point>> {
        let is_bare = !self.rest.trim_start().starts_with(['(', 'E', 'e']);
        if is_bare {
            Ok(vec![self.point()?])
        } else {
            self.line()
        }
    }

    fn line_string(&mut self) -> Result<Vec<Point>> {
        let points = self.line()?;
        if points.len() == 1 {
            Err(Error::new("not valid WKT: a line has only one point"))
        } else {
            Ok(points)
        }
    }

    fn point(&mut self) -> Result<Point> {
        let start = self.rest;
        let x = self.number().ok_or_else(|| self.expected("a number"))?;
        let y = self
            .number()
            .ok_or_else(|| self.expected("a second number (decimals take a point, not a comma)"))?;
        let mut count = 2;
        if let Some(third) = self.number() {
            count = 3 + usize::from(self.number().is_some());
            if !self.is_third_measure {
                self.heights.push(third);
            }
        }
        match *self.dimensions.get_or_insert(count) {
            usual if usual == count => Ok([x, y]),
            usual => Err(Error::new(format!(
                "not valid WKT: each point needs {usual} numbers, but the one at {} has {count}; \
                 is a comma missing?",
                quoted(start.trim())
            ))),
        }
    }

    fn number(&mut self) -> Option<f64> {
        self.rest = self.rest.trim_start();
        let (number, length) = fast_float2::parse_partial(self.rest).ok()?;
        let rest = &self.rest[length..];
        let is_delimiter = |c: char| c.is_whitespace() || c == ',' || c == ')';
        if !rest.is_empty() && !rest.starts_with(is_delimiter) {
            return None;
        }
        self.rest = rest;
        Some(number)
    }

    fn expected(&self, what: &str) -> Error {
        match self.rest.trim() {
            "" => Error::new(format!("the WKT is cut off: {what} should follow")),
            rest => Error::new(format!(
                "not valid WKT: {what} is needed at {}",
                quoted(rest)
            )),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::Names;

    fn read(text: &str) -> Geometry {
        parse(text, Limits::DEFAULT).unwrap()
    }

    #[test]
    fn a_polygon_has_its_rings_and_its_srid() {
        let geometry = read("srid=4326; polygon ((0 0, 4 0, 4 3e0, 0 0), (2 1, 3 1, 3 2, 2 1));");
        assert_eq!(geometry.srid, Some(4326));
        assert_eq!(
            geometry.polygons[0][0],
            [[0.0, 0.0], [4.0, 0.0], [4.0, 3.0], [0.0, 0.0]]
        );
        assert_eq!(geometry.polygons[0].len(), 2);
    }

    #[test]
    fn a_polygon_keeps_its_z_but_not_its_m() {
        let (three, four) = ("((0 0 1,4 0 2,4 3 3))", "((0 0 1 7,4 0 2 7,4 3 3 7))");
        for text in [
            format!("POLYGON{three}"),
            format!("POLYGON ZM{four}"),
            format!("TIN Z({three})"),
            format!("POLYHEDRALSURFACE({four})"),
            format!("GEOMETRYCOLLECTION(POINT M(1 2 3),POINT(1 2 3),POLYGON{three})"),
        ] {
            assert_eq!(read(&text).heights, [[1.0, 2.0, 3.0]], "{text}");
        }
        for text in [
            format!("POLYGONM{three}"),
            format!("GEOMETRYCOLLECTION M(POLYGON{three})"),
        ] {
            assert!(read(&text).heights.is_empty(), "{text}");
        }
    }

    #[test]
    fn a_point_drops_its_z_and_m() {
        for text in [
            "POINT(1 2 3)",
            "POINT Z (1 2 3)",
            "POINTM(1 2 3)",
            "POINT ZM (1 2 3 4)",
        ] {
            assert_eq!(read(text).points, [[1.0, 2.0]], "{text}");
        }
    }

    #[test]
    fn a_collection_gathers_its_members() {
        let geometry =
            read("GEOMETRYCOLLECTION(MULTIPOINT(1 2, (3 4), EMPTY), LINESTRING(0 0, 1 1))");
        assert!(geometry.is_collection);
        assert_eq!(geometry.points, [[1.0, 2.0], [3.0, 4.0]]);
        assert_eq!(geometry.lines, [[[0.0, 0.0], [1.0, 1.0]]]);
    }

    #[test]
    fn a_curve_polygon_keeps_its_arcs() {
        let geometry = read("CURVEPOLYGON(COMPOUNDCURVE(CIRCULARSTRING(0 0,1 1,2 0),(2 0,0 0)))");
        let orders = geometry.curved[0].1.rings[0]
            .curves
            .iter()
            .map(|curve| curve.0.len());
        assert_eq!(Vec::from_iter(orders), [3, 3, 2]);
    }

    #[test]
    fn an_error_says_what_is_wrong() {
        for (text, words) in [
            ("POLYGON((0 0, 1 0", "cut off"),
            ("POLYGON((0 0, 1 0 1 1, 0 0))", "is a comma missing?"),
            ("POINT(1,5 2,5)", "decimals take a point"),
            ("POINT(1 2) POINT(3 4)", "the end of the geometry"),
            ("LINESTRING(1 2)", "only one point"),
            ("CIRCULARSTRING(0 0, 1 1)", "3, 5, 7"),
            (&"GEOMETRYCOLLECTION(".repeat(40), "max_nesting"),
        ] {
            let message = parse(text, Limits::DEFAULT).unwrap_err().worded(&Names);
            assert!(message.contains(words), "{text}: {message}");
        }
    }

    #[test]
    fn code_and_headings_are_not_taken_for_wkt() {
        for text in ["Polygon ((0 0, 1", "SRID=1;POINT EMPTY", "MULTIPOLYGON"] {
            assert!(starts_like_it(text), "{text}");
        }
        for text in [
            "Point(1, 2)",
            "Polygon([(0, 0)])",
            "Point (x)",
            "points,area",
        ] {
            assert!(!starts_like_it(text), "{text}");
        }
    }
}
