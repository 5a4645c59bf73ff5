use inrect::polygon::Obstacle;

use crate::{Error, Result};

pub type Point = [f64; 2];

/// A shell, then its holes.
pub type Polygon = Vec<Vec<Point>>;

/// Any geometry, flattened, without Z and M.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Geometry {
    pub polygons: Vec<Polygon>,
    pub lines: Vec<Vec<Point>>,
    pub points: Vec<Point>,
    /// What comes with the polygons and lines, and no rectangle may enter: marks on a drawing, and fences beside curves.
    pub cuts: Vec<Obstacle>,
    /// About how many vertices were made of curves.
    pub flattened: u64,
    /// A collection may hold anything, so it is no fault if it has no polygon.
    pub is_collection: bool,
    /// The EPSG code that PostGIS puts into WKT and WKB.
    pub srid: Option<u32>,
}

/// A region to search.
#[derive(Clone, Debug, Default)]
pub struct Shape {
    pub polygons: Vec<Polygon>,
    pub cuts: Vec<Obstacle>,
}

impl Geometry {
    /// Fails unless its type can have an area.
    pub fn into_shape(self) -> Result<Shape> {
        let kind = if self.lines.iter().any(|line| !line.is_empty()) {
            Some("line")
        } else {
            self.points.first().map(|_| "point")
        };
        match kind {
            Some(kind) if !self.is_collection => {
                Err(Error::new(format!("the geometry is a {kind}, which has no area: a polygon is needed")))
            }
            _ => Ok(Shape { polygons: self.polygons, cuts: self.cuts }),
        }
    }

    /// A layer's CRS is that of its first geometry. Fails if this one names another.
    pub fn in_layer_of(self, srid: Option<u32>) -> Result<Self> {
        if self.srid.is_some() && self.srid != srid {
            return Err(Error::new("its SRID differs from the first geometry's"));
        }
        Ok(self)
    }

    pub fn vertices(&self) -> impl Iterator<Item = &Point> {
        self.polygons.iter().flatten().chain(&self.lines).flatten().chain(&self.points)
    }

    pub fn vertex_count(&self) -> u64 {
        self.polygons.iter().flatten().chain(&self.lines).map(Vec::len).sum::<usize>() as u64 + self.points.len() as u64
    }
}

pub fn is_lon_lat([lon, lat]: Point) -> bool {
    /// Files hold 180.00000000000006 often enough.
    const ROUNDING: f64 = 1.0 + 1e-9;
    lon.abs() <= 180.0 * ROUNDING && lat.abs() <= 90.0 * ROUNDING
}

/// In range, with longitudes up to 360, and small beside its distance from 0, as a plot in degrees is and a drawing in metres seldom is.
pub fn looks_like_lon_lat(polygons: &[Polygon]) -> bool {
    const GREATEST_EXTENT: f64 = 1.0;
    const EXTENTS_FROM_ZERO: f64 = 10.0;
    let mut points = polygons.iter().flatten().flatten();
    let Some(&first) = points.next().filter(|&&[x, y]| is_lon_lat([x / 2.0, y])) else { return false };
    let extent = points.map(|point| (point[0] - first[0]).abs().max((point[1] - first[1]).abs())).fold(0.0, f64::max);
    extent <= GREATEST_EXTENT && EXTENTS_FROM_ZERO * extent < first[0].abs().max(first[1].abs())
}

pub fn unsupported_type(name: &str) -> Error {
    Error::new(format!("{name} is not supported: convert it to polygons"))
}
