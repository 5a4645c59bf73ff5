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
    /// A collection may hold anything, so it is no fault if it has no polygon.
    pub is_collection: bool,
}

impl Geometry {
    /// The polygons of a geometry whose type can have an area.
    pub fn into_polygons(self) -> Result<Vec<Polygon>> {
        let kind = if self.lines.iter().any(|line| !line.is_empty()) {
            Some("line")
        } else {
            self.points.first().map(|_| "point")
        };
        match kind {
            Some(kind) if !self.is_collection => {
                Err(Error::new(format!("the geometry is a {kind}, which has no area: a polygon is needed")))
            }
            _ => Ok(self.polygons),
        }
    }

    pub fn vertices(&self) -> impl Iterator<Item = &Point> {
        self.polygons.iter().flatten().chain(&self.lines).flatten().chain(&self.points)
    }

    pub fn vertex_count(&self) -> u64 {
        self.polygons.iter().flatten().chain(&self.lines).map(Vec::len).sum::<usize>() as u64 + self.points.len() as u64
    }
}
