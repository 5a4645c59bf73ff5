//! A parser for well-known binary (WKB) in either byte order, in both the ISO dialect and the
//! extended one of PostGIS.

use super::bytes::Bytes;
use super::overlap::Flattened;
use super::sql_mm::{self, Outline};
use super::{Geometry, Point, unsupported_type};
use crate::{Error, Limits, Result};

/// PostGIS sets these flags in the top bits of the type code. ISO instead adds 1000 for Z, 2000 for
/// M and 3000 for both.
const HAS_Z: u32 = 1 << 31;
const HAS_M: u32 = 1 << 30;
const HAS_SRID: u32 = 1 << 29;

// The type codes.
const POINT: u32 = 1;
const LINE_STRING: u32 = 2;
const POLYGON: u32 = 3;
const MULTI_POINT: u32 = 4;
const MULTI_LINE_STRING: u32 = 5;
const MULTI_POLYGON: u32 = 6;
const GEOMETRY_COLLECTION: u32 = 7;
const CIRCULAR_STRING: u32 = 8;
const COMPOUND_CURVE: u32 = 9;
const CURVE_POLYGON: u32 = 10;
const MULTI_CURVE: u32 = 11;
const MULTI_SURFACE: u32 = 12;
const POLYHEDRAL_SURFACE: u32 = 15;
const TIN: u32 = 16;
const TRIANGLE: u32 = 17;

const CURVES: [u32; 3] = [LINE_STRING, CIRCULAR_STRING, COMPOUND_CURVE];

/// Parses bytes that hold exactly one geometry. Straight polygons keep their Z, and M is dropped.
pub fn parse(bytes: &[u8], limits: Limits) -> Result<Geometry> {
    let mut parser = Parser::new(bytes, limits);
    parser.geometry(0, &[])?;
    let left = parser.bytes.rest.len();
    if left > 0 {
        return Err(Error::new(format!(
            "not valid WKB: {left} bytes follow the geometry"
        )));
    }
    parser.into.settle_overlaps(&parser.flattened, limits)?;
    Ok(parser.into)
}

/// Parses one geometry from hexadecimal digits, as databases export it.
pub fn parse_hex(text: &str, limits: Limits) -> Result<Geometry> {
    parse(
        &hex::decode(hex_digits(text))
            .map_err(|error| Error::new(format!("not valid hex WKB: {error}")))?,
        limits,
    )
}

/// What the first bytes of a geometry tell.
pub struct Header {
    pub may_have_area: bool,
    pub srid: Option<u32>,
}

/// Returns the header if a text starts like WKB in hexadecimal digits. A row of a grid or a long
/// number gives `None`.
pub fn header_of_hex(text: &str) -> Option<Header> {
    /// The digits of a byte order, a type code, and an SRID or a count.
    const DIGITS: usize = 18;
    /// The digits of a point. A shorter text may well be an id, so it must parse in full.
    const FEWEST_DIGITS: usize = 42;
    let digits = hex_digits(text);
    if digits.len() < FEWEST_DIGITS && parse_hex(digits, Limits::DEFAULT).is_err() {
        return None;
    }
    let bytes = hex::decode(digits.get(..DIGITS)?).ok()?;
    let mut parser = Parser::new(&bytes, Limits::DEFAULT);
    let (code, _) = parser.header().ok().filter(
        |(code, _)| matches!(*code, POINT..=MULTI_SURFACE | POLYHEDRAL_SURFACE..=TRIANGLE),
    )?;
    let is_plausible = digits.contains(|c: char| !matches!(c, '0' | '1' | 'b' | 'B'))
        && !digits.contains([' ', ',', ';', '\t', '|']);
    is_plausible.then_some(Header {
        may_have_area: matches!(
            code,
            POLYGON | MULTI_POLYGON | GEOMETRY_COLLECTION | CURVE_POLYGON | MULTI_SURFACE..
        ),
        srid: parser.into.srid,
    })
}

fn hex_digits(text: &str) -> &str {
    let text = text.trim();
    text.strip_prefix("\\x")
        .or(text.strip_prefix("0x"))
        .unwrap_or(text)
}

fn wrong_member_type() -> Error {
    Error::new("not valid WKB: a multi-geometry has a member of another type")
}

/// Returns the error for a type code that is not read. FlatGeobuf uses the same codes as WKB.
pub fn unknown_type(code: u32) -> Error {
    unsupported_type(match code {
        CIRCULAR_STRING => "CIRCULARSTRING",
        COMPOUND_CURVE => "COMPOUNDCURVE",
        CURVE_POLYGON => "CURVEPOLYGON",
        MULTI_CURVE => "MULTICURVE",
        MULTI_SURFACE => "MULTISURFACE",
        _ => return Error::new(format!("the geometry is damaged: there is no type {code}")),
    })
}

/// What each point of a geometry holds.
#[derive(Clone, Copy)]
struct Dimensions {
    count: usize,
    has_z: bool,
}

struct Parser<'a> {
    bytes: Bytes<'a>,
    limits: Limits,
    vertices: u64,
    into: Geometry,
    flattened: Vec<Flattened>,
}

impl<'a> Parser<'a> {
    fn new(bytes: &'a [u8], limits: Limits) -> Self {
        Self {
            bytes: Bytes::little_endian(bytes),
            limits,
            vertices: 0,
            into: Geometry::default(),
            flattened: Vec::new(),
        }
    }

    /// Parses the next geometry, which must be of an `allowed` type unless that list is empty.
    /// `depth` counts the collections around it.
    fn geometry(&mut self, depth: u32, allowed: &[u32]) -> Result<()> {
        self.limits.check_nesting(depth)?;
        let (code, dimensions) = self.header()?;
        if !allowed.is_empty() && !allowed.contains(&code) {
            return Err(wrong_member_type());
        }
        match code {
            POINT => {
                // An empty point is written as NaN.
                let point = self.points(1, dimensions)?;
                self.into.points.extend(
                    point
                        .into_iter()
                        .filter(|[x, y]| !(x.is_nan() && y.is_nan())),
                );
            }
            LINE_STRING => {
                let line = self.line(dimensions)?;
                self.into.lines.push(line);
            }
            POLYGON | TRIANGLE => self.polygon(dimensions)?,
            MULTI_POINT => self.members(depth, &[POINT])?,
            MULTI_LINE_STRING => self.members(depth, &[LINE_STRING])?,
            MULTI_POLYGON | POLYHEDRAL_SURFACE => self.members(depth, &[POLYGON])?,
            TIN => self.members(depth, &[TRIANGLE, POLYGON])?,
            GEOMETRY_COLLECTION => {
                self.into.is_collection = true;
                self.members(depth + 1, &[])?;
            }
            CIRCULAR_STRING | COMPOUND_CURVE => {
                let line = self.outline_of(code, dimensions)?;
                self.into.add_curved_line(line, self.limits)?;
            }
            CURVE_POLYGON => {
                let rings = self.outlines(&CURVES)?;
                self.into
                    .add_curved_polygon(rings, &mut self.flattened, self.limits)?;
            }
            MULTI_CURVE => self.members(depth, &CURVES)?,
            MULTI_SURFACE => self.members(depth, &[POLYGON, CURVE_POLYGON])?,
            _ => return Err(unknown_type(code)),
        }
        Ok(())
    }

    fn polygon(&mut self, dimensions: Dimensions) -> Result<()> {
        let (mut rings, mut heights) = (Vec::new(), Vec::new());
        for _ in 0..self.bytes.u32()? {
            let count = self.bytes.count()?;
            let mut start = self.bytes.clone();
            rings.push(self.points(count, dimensions)?);
            if dimensions.has_z {
                heights.extend(
                    start
                        .rows::<1>(count, dimensions.count, 2)?
                        .into_flattened(),
                );
            }
        }
        self.into.add_polygon(rings, heights);
        Ok(())
    }

    /// Parses a count, and that many geometries.
    fn members(&mut self, depth: u32, allowed: &[u32]) -> Result<()> {
        for _ in 0..self.bytes.u32()? {
            self.geometry(depth, allowed)?;
        }
        Ok(())
    }

    /// Parses a count, and that many curves with headers of their own.
    fn outlines(&mut self, allowed: &[u32]) -> Result<Vec<Outline>> {
        let count = self.bytes.u32()?;
        let next = |_| match self.header()? {
            (code, dimensions) if allowed.contains(&code) => self.outline_of(code, dimensions),
            _ => Err(wrong_member_type()),
        };
        (0..count).map(next).collect()
    }

    fn outline_of(&mut self, code: u32, dimensions: Dimensions) -> Result<Outline> {
        match code {
            COMPOUND_CURVE => Ok(self.outlines(&[LINE_STRING, CIRCULAR_STRING])?.concat()),
            CIRCULAR_STRING => sql_mm::arcs(&self.line(dimensions)?),
            _ => Ok(sql_mm::straight(&self.line(dimensions)?)),
        }
    }

    /// Parses a byte order, a type and any SRID. Returns the type's code without Z and M, and what a
    /// point holds.
    fn header(&mut self) -> Result<(u32, Dimensions)> {
        self.bytes.is_big_endian = match self.bytes.number()? {
            [0] => true,
            [1] => false,
            [other] => {
                return Err(Error::new(format!(
                    "not valid WKB: the byte order is {other}, not 0 or 1"
                )));
            }
        };
        let flagged = self.bytes.u32()?;
        if flagged & HAS_SRID != 0 {
            let srid = Some(self.bytes.u32()?).filter(|&srid| srid as i32 > 0);
            self.into.srid = self.into.srid.or(srid);
        }
        let code = flagged & !(HAS_Z | HAS_M | HAS_SRID);
        if code >= 4000 {
            return Err(unknown_type(code));
        }
        let has_z = flagged & HAS_Z != 0 || matches!(code / 1000, 1 | 3);
        let has_m = flagged & HAS_M != 0 || code >= 2000;
        let count = 2 + usize::from(has_z) + usize::from(has_m);
        Ok((code % 1000, Dimensions { count, has_z }))
    }

    fn line(&mut self, dimensions: Dimensions) -> Result<Vec<Point>> {
        let count = self.bytes.count()?;
        self.points(count, dimensions)
    }

    fn points(&mut self, count: usize, dimensions: Dimensions) -> Result<Vec<Point>> {
        self.vertices += count as u64;
        self.limits.check_vertices(self.vertices)?;
        self.bytes.points(count, dimensions.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::Names;
    use crate::geometry::wkt;

    /// Encodes a little-endian header, with the integers and then the doubles that follow it.
    fn encode(code: u32, integers: &[u32], doubles: &[f64]) -> Vec<u8> {
        let mut bytes = vec![1];
        bytes.extend(code.to_le_bytes());
        bytes.extend(integers.iter().flat_map(|integer| integer.to_le_bytes()));
        bytes.extend(doubles.iter().flat_map(|double| double.to_le_bytes()));
        bytes
    }

    #[test]
    fn each_type_reads_as_its_wkt_does() {
        let ring = [0.0, 0.0, 4.0, 0.0, 4.0, 3.0, 0.0, 0.0];
        let polygon = encode(POLYGON, &[1, 4], &ring);
        let circle = encode(CIRCULAR_STRING, &[3], &[0.0, 0.0, 2.0, 0.0, 0.0, 0.0]);
        let around = |code, member: &[u8]| [&encode(code, &[1], &[]), member].concat();
        for (bytes, text) in [
            (encode(POINT, &[], &[f64::NAN; 2]), "POINT EMPTY"),
            (encode(3001, &[], &[1.0, 2.0, 3.0, 4.0]), "POINT(1 2)"),
            (
                encode(POINT | HAS_Z | HAS_SRID, &[4326], &[1.0, 2.0, 3.0]),
                "SRID=4326;POINT(1 2)",
            ),
            (
                encode(2003, &[1, 2], &ring[..6]),
                "POLYGON M((0 0 4,0 4 3))",
            ),
            (
                encode(3003, &[1, 2], &ring),
                "POLYGON ZM((0 0 4 0,4 3 0 0))",
            ),
            (
                around(1016, &encode(TRIANGLE | HAS_Z, &[1, 2], &ring[..6])),
                "TIN Z(((0 0 4,0 4 3)))",
            ),
            (encode(LINE_STRING, &[2], &ring[..4]), "LINESTRING(0 0,4 0)"),
            (
                around(MULTI_POLYGON, &polygon),
                "POLYGON((0 0,4 0,4 3,0 0))",
            ),
            (
                around(GEOMETRY_COLLECTION, &polygon),
                "GEOMETRYCOLLECTION(POLYGON((0 0,4 0,4 3,0 0)))",
            ),
            (
                around(CURVE_POLYGON, &circle),
                "CURVEPOLYGON(CIRCULARSTRING(0 0,2 0,0 0))",
            ),
        ] {
            let expected = wkt::parse(text, Limits::DEFAULT).unwrap();
            assert_eq!(parse(&bytes, Limits::DEFAULT).unwrap(), expected, "{text}");
        }
    }

    #[test]
    fn hex_may_be_big_endian_and_have_a_prefix() {
        let text = "\\x00000000013FF00000000000004000000000000000";
        assert_eq!(
            parse_hex(text, Limits::DEFAULT).unwrap().points,
            [[1.0, 2.0]]
        );
        assert!(!header_of_hex(text).unwrap().may_have_area);
        assert!(header_of_hex(&format!("0101000000{}", "01".repeat(20))).is_none());
    }

    #[test]
    fn damaged_bytes_are_refused() {
        let point = encode(POINT, &[], &[1.0, 2.0]);
        for (bytes, words) in [
            (encode(LINE_STRING, &[1000], &[0.0; 4]), "cut off"),
            (encode(LINE_STRING, &[u32::MAX], &[]), "max_vertices"),
            ([&point[..], &[0; 3]].concat(), "3 bytes follow"),
            (
                [encode(MULTI_POLYGON, &[1], &[]), point].concat(),
                "another type",
            ),
            (
                encode(GEOMETRY_COLLECTION, &[1], &[]).repeat(40),
                "max_nesting",
            ),
            (encode(99, &[], &[]), "no type 99"),
            (vec![7; 21], "byte order"),
        ] {
            let message = parse(&bytes, Limits::DEFAULT).unwrap_err().worded(&Names);
            assert!(message.contains(words), "{message}");
        }
    }
}
