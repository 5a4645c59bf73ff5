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

/// Whether points are in range, with longitudes up to 360, and are close together but far from 0. A plot in degrees is
/// like that, and a drawing in metres seldom is.
pub fn looks_like_lon_lat<'a>(points: impl Iterator<Item = &'a Point>) -> bool {
    const GREATEST_EXTENT: f64 = 0.1;
    const LEAST_OFFSET: f64 = 1.0;
    let mut points = points.copied().peekable();
    let Some(&[x, y]) = points.peek().filter(|&&[x, y]| is_lon_lat([x / 2.0, y])) else { return false };
    let [min, max] = super::curve::bounds_of(points);
    (0..2).all(|axis| max[axis] - min[axis] < GREATEST_EXTENT) && x.hypot(y) > LEAST_OFFSET
}

pub fn unsupported_type(name: &str) -> Error {
    Error::new(format!("{name} is not supported: convert it to polygons"))
}
