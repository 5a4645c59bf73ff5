//! A contour flattened to edges in an R-tree, to tell where it runs along another contour and where
//! it leaves it.
//!
//! ```text
//!         ____x____            x is on a stretch that is outside the buffer.
//!   . . ./. . . . .\. . . .
//!   ====/===========\======    The other contour has a buffer as wide as the margin on each side.
//!   . ./. . . . . . .\. . .
//! ```
//!
//! A stretch outside the buffer cannot change sides, so one of its points tells on which side all
//! of it is. Every edge is examined, however short it is.
//!
//! The R-tree is built only when bounding boxes cannot answer a question. For a hole that is clear
//! of everything else, they always can.

use std::cell::OnceCell;

use rstar::primitives::Line;
use rstar::{AABB, Envelope, RTree, RTreeNode, RTreeObject};

use super::contour::Contour;
use super::proximity::{EnvelopeFilter, grown_box, is_near_segment};
use crate::vector::Point;
use crate::{Limits, Result};
use inrect_data::geometry::curve::{Curve, finest_tolerance, flatten};
use inrect_data::geometry::planar::{
    bounds_of, distance, dot, extent_of, twice_signed_area, vector_between, winding_of,
};

/// A contour that is tiny in its drawing is still flattened within this fraction of its own size.
const GREATEST_ERROR: f64 = 2.5e-5;

/// A flattened contour, with its measures.
pub(super) struct IndexedPolyline {
    curves: Vec<Curve>,
    is_loop: bool,
    edges: OnceCell<RTree<Line<Point>>>,
    edge_count: usize,
    pub start: Point,
    pub bounds: [Point; 2],
    /// The longer side of the box around the contour's control points.
    pub size: f64,
    /// Twice the area of a loop, which is positive if it runs counter-clockwise.
    pub twice_area: f64,
    /// Twice the area of a loop over its length. That is the radius of a circle, and the width of a
    /// long slot.
    pub width: f64,
    /// How far the edges may be from the curves.
    error: f64,
}

impl IndexedPolyline {
    /// Flattens a contour as it is.
    pub fn of_open(contour: &Contour, rounding: f64, limits: Limits) -> Result<Self> {
        Self::new(contour, false, rounding, limits)
    }

    /// Flattens a contour, and joins its end to its start.
    pub fn of_loop(contour: &Contour, rounding: f64, limits: Limits) -> Result<Self> {
        Self::new(contour, true, rounding, limits)
    }

    /// Returns what a contour's polyline counts against the limit on vertices. Each edge in the
    /// index holds two vertices.
    pub fn cost_of(contour: &Contour, rounding: f64) -> u64 {
        let error = error_of(contour, rounding);
        contour
            .curves
            .iter()
            .map(|curve| 2 * curve.edge_count(error))
            .sum()
    }

    /// Puts the edges of many contours in one index, for other polylines to be compared with.
    pub fn of_all(contours: &[Contour], rounding: f64, limits: Limits) -> Result<Self> {
        let mut edges = Vec::new();
        for contour in contours {
            let points = flatten(&contour.curves, error_of(contour, rounding), None, limits)?;
            edges.extend(points.windows(2).map(|edge| Line::new(edge[0], edge[1])));
        }
        let bounds = bounds_of(contours.iter().flat_map(Contour::control_points));
        let (start, size) = (bounds[0], extent_of(bounds.into_iter()));
        let (edge_count, edges, error) =
            (edges.len(), RTree::bulk_load(edges).into(), rounding / 4.0);
        Ok(Self {
            curves: Vec::new(),
            is_loop: false,
            edges,
            edge_count,
            start,
            bounds,
            size,
            twice_area: 0.0,
            width: 0.0,
            error,
        })
    }

    fn new(contour: &Contour, is_loop: bool, rounding: f64, limits: Limits) -> Result<Self> {
        let size = extent_of(contour.control_points());
        let start = contour.ends()[0];
        let error = error_of(contour, rounding);
        let points = flattened_points(&contour.curves, is_loop, error, limits)?;
        let twice_area = twice_signed_area(&points);
        let length: f64 = points
            .windows(2)
            .map(|edge| vector_between(edge[0], edge[1]))
            .map(|edge| dot(edge, edge).sqrt())
            .sum();
        let width = if length > 0.0 {
            twice_area.abs() / length
        } else {
            0.0
        };
        let (edge_count, bounds) = (points.len() - 1, bounds_of(points.into_iter()));
        let (curves, edges) = (contour.curves.clone(), OnceCell::new());
        Ok(Self {
            curves,
            is_loop,
            edges,
            edge_count,
            start,
            bounds,
            size,
            twice_area,
            width,
            error,
        })
    }

    fn edges(&self) -> &RTree<Line<Point>> {
        self.edges.get_or_init(|| {
            let unlimited = Limits {
                vertices: u64::MAX,
                ..Limits::DEFAULT
            };
            let points = flattened_points(&self.curves, self.is_loop, self.error, unlimited)
                .expect("only a limit can fail");
            RTree::bulk_load(
                points
                    .windows(2)
                    .map(|edge| Line::new(edge[0], edge[1]))
                    .collect(),
            )
        })
    }

    fn envelope(&self) -> AABB<Point> {
        AABB::from_corners(self.bounds[0], self.bounds[1])
    }

    pub fn edge_count(&self) -> usize {
        self.edge_count
    }

    /// Returns a distance that two flattenings of the same curve stay well within.
    pub fn combined_error(&self, other: &Self) -> f64 {
        2.0 * (self.error + other.error)
    }

    /// Returns whether all of this polyline is within the margin of the other.
    pub fn runs_along(&self, other: &Self, margin: f64) -> bool {
        self.points_beyond(other, margin).next().is_none()
    }

    /// Returns whether some of this polyline is within the margin of the other.
    pub fn touches(&self, other: &Self, margin: f64) -> bool {
        self.edges_near(other, margin)
            .into_iter()
            .any(|edge| !other.covered_parts(edge, margin).is_empty())
    }

    /// Returns whether this polyline comes within the margin of a point.
    pub fn passes(&self, point: Point, margin: f64) -> bool {
        !self
            .covered_parts(&Line::new(point, point), margin.max(self.error))
            .is_empty()
    }

    /// Returns at least one point of each stretch that is beyond the margin of the other polyline.
    pub fn points_beyond(&self, other: &Self, margin: f64) -> impl Iterator<Item = Point> {
        // Only near edges are examined. A stretch of far edges continues into a near edge and is
        // found there, unless all edges are far.
        let near = self.edges_near(other, margin);
        let when_all_are_far = near.is_empty().then_some(self.start);
        let on_near_edges = near.into_iter().flat_map(move |edge| {
            let fractions = middles_of_gaps(other.covered_parts(edge, margin));
            fractions.into_iter().map(|fraction| {
                [0, 1].map(|axis| edge.from[axis] + fraction * (edge.to[axis] - edge.from[axis]))
            })
        });
        on_near_edges.chain(when_all_are_far)
    }

    /// Returns whether a loop's winding number around a point is not 0.
    pub fn encloses(&self, point: Point) -> bool {
        if !self.envelope().contains_point(&point) {
            return false;
        }
        let ray = AABB::from_corners(point, [self.bounds[1][0].max(point[0]), point[1]]);
        let mut winding = 0;
        for &Line { from, to } in self.edges().locate_in_envelope_intersecting(&ray) {
            winding += winding_of(from, to, point);
        }
        winding != 0
    }

    /// Returns all edges that may come within the margin of the other polyline.
    fn edges_near(&self, other: &Self, margin: f64) -> Vec<&Line<Point>> {
        let (smaller, larger) = if self.size < other.size {
            (self, other)
        } else {
            (other, self)
        };
        if !larger.may_come_near(smaller.envelope(), margin) {
            return Vec::new();
        }
        let mut near = Vec::new();
        let mut nodes = Vec::from_iter(self.edges().root().children());
        while let Some(node) = nodes.pop() {
            if !other.may_come_near(node.envelope(), margin) {
                continue;
            }
            match node {
                RTreeNode::Leaf(edge) => near.push(edge),
                RTreeNode::Parent(parent) => nodes.extend(parent.children()),
            }
        }
        near
    }

    fn may_come_near(&self, envelope: AABB<Point>, margin: f64) -> bool {
        let window = grown_box(envelope, margin);
        window.intersects(&self.envelope())
            && self
                .edges()
                .locate_in_envelope_intersecting(&window)
                .next()
                .is_some()
    }

    /// Returns the parts of another polyline's edge that are in this one's buffer, as ranges of
    /// fractions of that edge.
    fn covered_parts(&self, edge: &Line<Point>, margin: f64) -> Vec<[f64; 2]> {
        let is_near = |bounds: &AABB<Point>| is_near_segment(bounds, [edge.from, edge.to], margin);
        let near = self
            .edges()
            .locate_with_selection_function(EnvelopeFilter(is_near));
        near.filter_map(|own| part_in_buffer(edge, own, margin))
            .collect()
    }
}

fn flattened_points(
    curves: &[Curve],
    is_loop: bool,
    error: f64,
    limits: Limits,
) -> Result<Vec<Point>> {
    let mut points = flatten(curves, error, None, limits)?;
    if is_loop {
        points.push(points[0]);
    }
    Ok(points)
}

/// Returns the tolerance for flattening a contour. It is a quarter of the rounding error, so that
/// the combined error of two polylines is no more than that error.
fn error_of(contour: &Contour, rounding: f64) -> f64 {
    (rounding / 4.0)
        .min(GREATEST_ERROR * extent_of(contour.control_points()))
        .max(finest_tolerance(contour.ends()[0]))
}

/// Clips an edge to the rectangle that surrounds `middle` by the margin. Returns the range of
/// fractions of the edge that is left.
fn part_in_buffer(edge: &Line<Point>, middle: &Line<Point>, margin: f64) -> Option<[f64; 2]> {
    let length = distance(middle.from, middle.to);
    let [x, y] = if length > 0.0 {
        [0, 1].map(|axis| (middle.to[axis] - middle.from[axis]) / length)
    } else {
        [1.0, 0.0]
    };
    let (mut first, mut last) = (0.0f64, 1.0f64);
    for (direction, high) in [([x, y], length + margin), ([-y, x], margin)] {
        let along = |point: Point| {
            (point[0] - middle.from[0]) * direction[0] + (point[1] - middle.from[1]) * direction[1]
        };
        let (from, to) = (along(edge.from), along(edge.to));
        if from.max(to) < -margin || from.min(to) > high {
            return None;
        }
        if from != to {
            let [one, other] = [-margin, high].map(|side| (side - from) / (to - from));
            first = first.max(one.min(other));
            last = last.min(one.max(other));
        }
    }
    (first <= last).then_some([first, last])
}

/// Returns the middle of each stretch between 0 and 1 that no part covers.
fn middles_of_gaps(mut parts: Vec<[f64; 2]>) -> Vec<f64> {
    parts.sort_by(|a, b| a[0].total_cmp(&b[0]));
    parts.push([1.0, 1.0]);
    let mut middles = Vec::new();
    let mut reached = 0.0f64;
    for [first, last] in parts {
        if first > reached {
            middles.push(reached.midpoint(first));
        }
        reached = reached.max(last);
    }
    middles
}
