//! Well-known binary, as ISO and PostGIS write it, in either byte order.

use super::bytes::Bytes;
use super::{Geometry, Point, unsupported_type};
use crate::{Error, Limits, Result};

/// PostGIS flags these in the type's top bits. ISO adds 1000 for Z, 2000 for M and 3000 for both.
const HAS_Z: u32 = 1 << 31;
const HAS_M: u32 = 1 << 30;
const HAS_SRID: u32 = 1 << 29;

/// One whole geometry. Z and M are dropped.
pub fn parse(bytes: &[u8], limits: Limits) -> Result<Geometry> {
    let mut parser = Parser { bytes: Bytes::little_endian(bytes), limits, vertices: 0, into: Geometry::default() };
    parser.geometry(0, None)?;
    match parser.bytes.rest.len() {
        0 => Ok(parser.into),
        left => Err(Error::new(format!("not valid WKB: {left} bytes follow the geometry"))),
    }
}

/// Why a type, by the number that WKB and FlatGeobuf give it, is not read.
pub fn unknown_type(code: u32) -> Error {
    unsupported_type(match code {
        8 => "CIRCULARSTRING",
        9 => "COMPOUNDCURVE",
        10 => "CURVEPOLYGON",
        11 => "MULTICURVE",
        12 => "MULTISURFACE",
        15 => "POLYHEDRALSURFACE",
        16 => "TIN",
        _ => return Error::new(format!("the geometry is damaged: there is no type {code}")),
    })
}

struct Parser<'a> {
    bytes: Bytes<'a>,
    limits: Limits,
    vertices: u64,
    into: Geometry,
}

impl Parser<'_> {
    /// `depth` counts the collections around it. A member of a multi-geometry must be of the `required` type.
    fn geometry(&mut self, depth: u32, required: Option<u32>) -> Result<()> {
        self.limits.check_nesting(depth)?;
        let (code, dimensions) = self.header()?;
        if required.is_some_and(|required| required != code) {
            return Err(Error::new("not valid WKB: a multi-geometry has a member of another type"));
        }
        match code {
            1 => {
                // An empty point is written as NaN.
                let point = self.points(1, dimensions)?;
                self.into.points.extend(point.into_iter().filter(|[x, y]| !(x.is_nan() && y.is_nan())));
            }
            2 => {
                let line = self.line(dimensions)?;
                self.into.lines.push(line);
            }
            3 | 17 => {
                let rings = (0..self.bytes.u32()?).map(|_| self.line(dimensions)).collect::<Result<_>>()?;
                self.into.polygons.push(rings);
            }
            4..=6 => (0..self.bytes.u32()?).try_for_each(|_| self.geometry(depth, Some(code - 3)))?,
            7 => {
                self.into.is_collection = true;
                (0..self.bytes.u32()?).try_for_each(|_| self.geometry(depth + 1, None))?;
            }
            _ => return Err(unknown_type(code)),
        }
        Ok(())
    }

    /// The plain type, and how many numbers a point has.
    fn header(&mut self) -> Result<(u32, usize)> {
        self.bytes.is_big_endian = match self.bytes.number()? {
            [0] => true,
            [1] => false,
            [other] => return Err(Error::new(format!("not valid WKB: the byte order is {other}, not 0 or 1"))),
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
        Ok((code % 1000, 2 + usize::from(has_z) + usize::from(has_m)))
    }

    fn line(&mut self, dimensions: usize) -> Result<Vec<Point>> {
        let count = self.bytes.count()?;
        self.points(count, dimensions)
    }

    fn points(&mut self, count: usize, dimensions: usize) -> Result<Vec<Point>> {
        self.vertices += count as u64;
        self.limits.check_vertices(self.vertices)?;
        self.bytes.points(count, dimensions)
    }
}
