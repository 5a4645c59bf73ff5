//! The curved types of SQL/MM, such as `CIRCULARSTRING` and `CURVEPOLYGON`. The parsers of WKT and
//! WKB both build them here.

use inrect::polygon::Obstacle;

use super::curve::{Curve, flatten_with_hulls, is_in_range};
use super::overlap::Flattened;
use super::{CurvedPolygon, Geometry, Point};
use crate::{Error, Limits, Result};

/// A line string, a circular string, or a compound curve of both.
pub(super) type Outline = Vec<Curve>;

/// Returns the edges of a line string.
pub(super) fn straight(points: &[Point]) -> Outline {
    points.windows(2).map(Curve::through).collect()
}

/// Returns the arcs of a circular string. Each arc starts where the one before ends, and takes two
/// more points.
pub(super) fn arcs(points: &[Point]) -> Result<Outline> {
    if !points.is_empty() && (points.len() < 3 || points.len().is_multiple_of(2)) {
        return Err(Error::new(format!(
            "a CIRCULARSTRING needs 3, 5, 7… points, not {}",
            points.len()
        )));
    }
    if !points.iter().copied().all(is_in_range) {
        return Err(Error::new(
            "a CIRCULARSTRING has a coordinate that is not finite, or is beyond ±1e50",
        ));
    }
    Ok(points
        .windows(3)
        .step_by(2)
        .flat_map(|arc| Curve::circular([arc[0], arc[1], arc[2]]))
        .collect())
}

impl Geometry {
    /// Adds a line as its chords and its hull lines. Those are lines too, so that a region's
    /// collection drops them with the chords.
    pub(super) fn add_curved_line(&mut self, line: Outline, limits: Limits) -> Result<()> {
        let mut hull_lines = Vec::new();
        let chords = flatten_with_hulls(&[line], 0.0, limits, &mut hull_lines)?.concat();
        self.count_flattened(limits, chords.len())?;
        self.lines.push(chords);
        self.lines.extend(
            hull_lines
                .into_iter()
                .filter_map(|obstacle| match obstacle {
                    Obstacle::Line(hull_line) => Some(hull_line),
                    _ => None,
                }),
        );
        Ok(())
    }

    /// Adds a polygon, which keeps its curves if it is sure to be valid. Otherwise it is flattened,
    /// and listed in `flattened` for [`Self::settle_overlaps`].
    pub(super) fn add_curved_polygon(
        &mut self,
        rings: Vec<Outline>,
        flattened: &mut Vec<Flattened>,
        limits: Limits,
    ) -> Result<()> {
        let outlines = [rings.iter().map(Vec::as_slice).collect()];
        if let Some(polygon) =
            CurvedPolygon::from_rings(&outlines, 0.0, false).and_then(|mut valid| valid.pop())
        {
            self.count_flattened(limits, polygon.edge_count() as usize)?;
            self.add_curved([polygon]);
            return Ok(());
        }
        let polygon = flatten_with_hulls(&rings, 0.0, limits, &mut self.obstacles)?;
        if rings.iter().flatten().any(|curve| curve.0.len() > 2) {
            flattened.push(Flattened {
                rings,
                polygon: self.polygons.len(),
            });
        }
        let chords = polygon.iter().map(Vec::len).sum();
        self.polygons.push(polygon);
        self.count_flattened(limits, chords)
    }

    /// Counts chords against the limit on vertices. A few bytes of arcs may give thousands of
    /// vertices, so the limit is checked while they are read.
    fn count_flattened(&mut self, limits: Limits, chords: usize) -> Result<()> {
        /// Each chord comes with two edges of its hull line.
        const VERTICES_PER_CHORD: u64 = 3;
        self.flattened_vertices += VERTICES_PER_CHORD * chords as u64;
        limits.check_vertices(self.flattened_vertices)
    }
}
