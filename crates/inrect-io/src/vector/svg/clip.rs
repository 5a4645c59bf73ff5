//! Clips a geometry to a clip path or a viewport. Curves are flattened for this, and their hull
//! lines are kept as obstacles.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::{IntOverlayOptions, Overlay, ShapeType};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;
use i_overlay::string::clip::{ClipRule, IntClip};
use inrect::polygon::Obstacle;
use inrect_data::geometry::curve::{Transform, is_in_range};
use inrect_data::geometry::planar::{bounds_of, extent_of, to_cartesian, twice_signed_area};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{RTree, RTreeObject};

use crate::vector::{Geometry, Point, Polygon};
use crate::{Error, Limits, Result};

/// A shape that passes an axis-aligned rectangular clip by less than this fraction of its size
/// counts as whole. The size of a page is often rounded by that much.
const ROUNDING: f64 = 1e-6;

/// An area outside which nothing is shown.
pub(super) struct Clip {
    /// The area is the union of these polygons.
    polygons: Vec<Polygon>,
    /// The hull lines of its curves, which keep a rectangle from crossing the true curves.
    hull_lines: Vec<Vec<Point>>,
    /// See [`Geometry::barrier`]. Every shape that the clip cuts gets it.
    barrier: Option<Point>,
    bounds: [Point; 2],
    is_axis_aligned_rectangle: bool,
}

impl Clip {
    /// Returns the clip that shows all these shapes.
    pub fn union_of(shapes: Vec<Geometry>, limits: Limits) -> Result<Self> {
        let (mut parts, exact): (Vec<_>, Vec<_>) = shapes
            .into_iter()
            .partition(|shape| !shape.obstacles.is_empty() || shape.barrier.is_some());
        let are_several = exact.len() > 1;
        let mut together = Geometry::default();
        for shape in exact {
            together.polygons.extend(shape.polygons);
            together.add_curved(shape.curved.into_iter().map(|(_, polygon)| polygon));
        }
        if are_several {
            together = together.united(limits)?;
        }
        parts.push(together);
        let parts = Vec::from_iter(parts.into_iter().map(Geometry::into_straight));
        let mut area = Geometry {
            barrier: (parts.iter().find_map(|part| part.barrier)).or_else(|| covered_curve(&parts)),
            ..Geometry::default()
        };
        for part in parts {
            area.polygons.extend(part.polygons);
            area.obstacles.extend(part.obstacles);
        }
        Self::new(area)
    }

    fn new(area: Geometry) -> Result<Self> {
        let area = area.into_straight();
        if !area.vertices().all(is_in_range) {
            return Err(Error::new(
                "a clip has a coordinate that is not finite, or is beyond ±1e50",
            ));
        }
        let bounds = bounds_of(area.vertices());
        let is_corner = |point: &Point| {
            (0..2).all(|axis| bounds.iter().any(|corner| corner[axis] == point[axis]))
        };
        let box_area = (bounds[1][0] - bounds[0][0]) * (bounds[1][1] - bounds[0][1]);
        // A ring on the corners of a box is the box itself if it has well over half of its area.
        let is_box = |ring: &Vec<Point>| {
            ring.iter().all(is_corner) && twice_signed_area(ring).abs() > 1.5 * box_area
        };
        let is_axis_aligned_rectangle =
            matches!(&area.polygons[..], [rings] if matches!(&rings[..], [ring] if is_box(ring)));
        // Where subpaths overlap, the true curves lie within thin bands instead.
        let (bands, mut hull_lines) = split(area.obstacles);
        hull_lines.extend(
            bands
                .iter()
                .flatten()
                .map(|ring| [&ring[..], &ring[..1]].concat()),
        );
        Ok(Self {
            polygons: area.polygons,
            hull_lines,
            barrier: area.barrier,
            bounds,
            is_axis_aligned_rectangle,
        })
    }

    /// Returns the clip of a rectangle with these opposite corners, after a transform.
    pub fn rectangle(
        [[left, top], [right, bottom]]: [Point; 2],
        transform: Transform,
    ) -> Result<Self> {
        let corners = [[left, top], [right, top], [right, bottom], [left, bottom]];
        let ring = corners
            .map(|[x, y]| to_cartesian(transform.apply([x, y, 1.0])))
            .to_vec();
        Self::new(Geometry {
            polygons: vec![vec![ring]],
            ..Geometry::default()
        })
    }

    /// Returns whether the clip is certain to show all of a box.
    pub fn shows(&self, [min, max]: [Point; 2]) -> bool {
        let slack = ROUNDING * extent_of([min, max].into_iter());
        let holds = |axis: usize| {
            self.bounds[0][axis] - slack <= min[axis] && max[axis] <= self.bounds[1][axis] + slack
        };
        self.is_axis_aligned_rectangle && holds(0) && holds(1)
    }

    /// Returns whether the clip is certain to show nothing of a box.
    pub fn hides(&self, [min, max]: [Point; 2]) -> bool {
        (0..2).any(|axis| max[axis] < self.bounds[0][axis] || min[axis] > self.bounds[1][axis])
    }

    pub fn vertex_count(&self) -> u64 {
        self.polygons
            .iter()
            .flatten()
            .chain(&self.hull_lines)
            .map(|points| points.len() as u64)
            .sum()
    }

    /// Returns what the clip shows of a geometry and its obstacles.
    pub fn apply(&self, geometry: Geometry) -> Geometry {
        let geometry = geometry.into_straight();
        // A dot is kept unless it is sure to be hidden, which errs on the safe side.
        let is_dot = |obstacle: &&Obstacle| match obstacle {
            Obstacle::Point(dot) => !self.hides([*dot; 2]),
            _ => false,
        };
        let dots: Vec<Obstacle> = geometry.obstacles.iter().filter(is_dot).cloned().collect();
        let (solids, marks) = split(geometry.obstacles);
        let rings = || {
            geometry
                .polygons
                .iter()
                .chain(&solids)
                .chain(&self.polygons)
                .flatten()
        };
        let grid = IntegerGrid::around(
            rings()
                .chain(&marks)
                .chain(&geometry.lines)
                .chain(&self.hull_lines)
                .flatten(),
        );
        let (shown, whole) = (grid.rings(&self.polygons), grid.rings(&geometry.polygons));
        let mut obstacles = grid.lines_within(&marks, &shown);
        obstacles.extend(grid.lines_within(&self.hull_lines, &whole));
        let solids = grid
            .intersection(&grid.rings(&solids), &shown)
            .into_iter()
            .map(Obstacle::Polygon);
        Geometry {
            polygons: grid.intersection(&whole, &shown),
            lines: grid.lines_within(&geometry.lines, &shown),
            obstacles: obstacles
                .into_iter()
                .map(Obstacle::Line)
                .chain(solids)
                .chain(dots)
                .collect(),
            barrier: geometry.barrier.or(self.barrier),
            ..geometry
        }
    }
}

/// Returns a point at which one part may cover a flattened curve of another. The curve's hull lines
/// would then be a barrier within the clip.
fn covered_curve(parts: &[Geometry]) -> Option<Point> {
    let box_of = |points: &[Point]| {
        let [min, max] = bounds_of(points.iter().copied());
        Rectangle::from_corners(min, max)
    };
    let mut shells = Vec::new();
    for (owner, part) in parts.iter().enumerate() {
        let own = part.polygons.iter().filter_map(|rings| rings.first());
        shells.extend(own.map(|shell| GeomWithData::new(box_of(shell), owner)));
    }
    let shells = RTree::bulk_load(shells);
    parts.iter().enumerate().find_map(|(owner, part)| {
        let (bands, lines) = split(part.obstacles.clone());
        let mut edges = bands
            .iter()
            .flatten()
            .chain(&lines)
            .flat_map(|line| line.windows(2));
        edges.find_map(|edge| {
            let mut near = shells.locate_in_envelope_intersecting(&box_of(edge).envelope());
            near.any(|shell| shell.data != owner).then_some(edge[0])
        })
    })
}

/// Returns the polygons and the lines among some obstacles.
fn split(obstacles: Vec<Obstacle>) -> (Vec<Polygon>, Vec<Vec<Point>>) {
    let (mut polygons, mut lines) = (Vec::new(), Vec::new());
    for obstacle in obstacles {
        match obstacle {
            Obstacle::Polygon(rings) => polygons.push(rings),
            Obstacle::Line(points) => lines.push(points),
            _ => {}
        }
    }
    (polygons, lines)
}

type IntPath = Vec<IntPoint<i64>>;

/// Converts coordinates to the integers that `i_overlay` works on, and back. It holds the number of
/// integer steps in a unit, which is a power of two.
struct IntegerGrid(f64);

impl IntegerGrid {
    /// Returns a grid for these points. The largest coordinate takes 60 bits, so a step is finer
    /// than its last digit.
    fn around<'a>(points: impl Iterator<Item = &'a Point>) -> Self {
        let largest = points
            .flatten()
            .fold(1e-100, |largest, coordinate| coordinate.abs().max(largest));
        Self(2f64.powi(59 - largest.log2().floor() as i32))
    }

    fn path(&self, points: &[Point]) -> IntPath {
        points
            .iter()
            .map(|[x, y]| IntPoint::new((x * self.0).round() as i64, (y * self.0).round() as i64))
            .collect()
    }

    fn points(&self, path: &IntPath) -> Vec<Point> {
        path.iter()
            .map(|point| [point.x as f64 / self.0, point.y as f64 / self.0])
            .collect()
    }

    /// Returns the rings of some polygons. Shells and holes wind in opposite directions, so that
    /// the nonzero rule gives the union of the polygons.
    fn rings(&self, polygons: &[Polygon]) -> Vec<IntPath> {
        let mut paths = Vec::new();
        for (index, ring) in polygons.iter().flat_map(|rings| rings.iter().enumerate()) {
            let mut path = self.path(ring);
            if (twice_signed_area(ring) > 0.0) != (index == 0) {
                path.reverse();
            }
            paths.push(path);
        }
        paths
    }

    fn intersection(&self, one: &[IntPath], other: &[IntPath]) -> Vec<Polygon> {
        if one.is_empty() {
            return Vec::new();
        }
        let edges = one.iter().chain(other).map(Vec::len).sum();
        let mut overlay =
            Overlay::<i64>::new_custom(edges, IntOverlayOptions::ogc(), Default::default());
        overlay.add_source(one, ShapeType::Subject);
        overlay.add_source(other, ShapeType::Clip);
        let shapes = overlay.overlay(OverlayRule::Intersect, FillRule::NonZero);
        shapes
            .iter()
            .map(|shape| shape.iter().map(|ring| self.points(ring)).collect())
            .collect()
    }

    fn lines_within(&self, lines: &[Vec<Point>], area: &[IntPath]) -> Vec<Vec<Point>> {
        if lines.is_empty() {
            return Vec::new();
        }
        let paths: Vec<IntPath> = lines.iter().map(|line| self.path(line)).collect();
        let kept = area.clip_paths(
            &paths,
            FillRule::NonZero,
            ClipRule {
                invert: false,
                boundary_included: true,
            },
        );
        kept.iter().map(|path| self.points(path)).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::PI;

    use super::super::testing::geometries;
    use super::*;
    use crate::vector::drawing::testing::assert_areas;

    #[test]
    fn polygons_and_lines_are_cut_at_the_clip() {
        let clip = Clip::rectangle([[0.0; 2], [4.0; 2]], Transform::IDENTITY).unwrap();
        assert!(clip.shows([[0.0; 2], [4.000001; 2]]) && !clip.shows([[0.0; 2], [4.1; 2]]));
        let found = clip.apply(Geometry {
            polygons: vec![vec![vec![[2.0, 1.0], [9.0, 1.0], [9.0, 9.0], [2.0, 9.0]]]],
            lines: vec![vec![[3.0, 2.0], [9.0, 2.0]]],
            ..Geometry::default()
        });
        assert_eq!(found.lines, [[[3.0, 2.0], [4.0, 2.0]]]);
        assert_areas(&[found], &[6.0]);
    }

    #[test]
    fn a_clip_path_is_in_user_space_or_in_the_shapes_box() {
        for (units, area) in [
            ("userSpaceOnUse", PI / 4.0),
            ("objectBoundingBox", 15.0 * PI),
        ] {
            let found = geometries(&format!(
                "<clipPath id='c' clipPathUnits='{units}'><circle r='1'/></clipPath>\
                 <rect width='10' height='6' clip-path='url(#c)'/>"
            ));
            assert_areas(&found, &[area]);
            assert!(
                !found[0].obstacles.is_empty(),
                "the curve needs its hull line"
            );
        }
    }
}
