//! Converts contours to the obstacles that a search takes.

use inrect::polygon::Obstacle;
use inrect_data::geometry::curve::flatten_with_hulls;

use super::contour::Contour;
use crate::{Limits, Result};

/// Returns a contour as a line, or as a polygon if `is_solid`, with the hull lines of its curves.
/// `scale` is the size of the part for which it is flattened, or 0 for its own size.
pub(crate) fn obstacles_of(
    contour: &Contour,
    is_solid: bool,
    scale: f64,
    limits: Limits,
) -> Result<Vec<Obstacle>> {
    let mut obstacles = Vec::new();
    let mut chords = flatten_with_hulls(
        std::slice::from_ref(&contour.curves),
        scale,
        limits,
        &mut obstacles,
    )?;
    obstacles.push(match chords[0][..] {
        [dot] => Obstacle::Point(dot),
        _ if is_solid => Obstacle::Polygon(chords),
        _ => Obstacle::Line(chords.swap_remove(0)),
    });
    Ok(obstacles)
}

pub(super) fn vertex_count(obstacle: &Obstacle) -> u64 {
    match obstacle {
        Obstacle::Line(points) => points.len() as u64,
        Obstacle::Polygon(rings) => rings.iter().map(|ring| ring.len() as u64).sum(),
        _ => 1,
    }
}

/// Returns open contours as obstacles, each flattened for its own size.
pub(crate) fn lines_as_obstacles(open: &[Contour], limits: Limits) -> Result<Vec<Obstacle>> {
    let (mut all, mut vertices) = (Vec::new(), 0);
    for line in open {
        let obstacles = obstacles_of(line, false, 0.0, limits)?;
        vertices += obstacles.iter().map(vertex_count).sum::<u64>();
        limits.check_vertices(vertices)?;
        all.extend(obstacles);
    }
    Ok(all)
}
