//! Nodes the outlines of a filled path, so that curves which lie on each other do so from end to
//! end. A *node* is a point at which some curve ends.

use std::collections::HashSet;

use inrect::order::Order;

use super::box_index::{BoxIndex, grown};
use super::curve::{Curve, finest_tolerance, is_in_range};
use super::planar::{Point, bounds_of, distance, distance_to_segment, dot, vector_between};
use crate::{Limits, Result};

/// Two points are the same if they agree to this fraction of the path's size. Relative coordinates
/// add up with smaller errors than that.
const ROUNDING: f64 = 1e-11;

/// Testing this many nodes costs about as much as halving a line to rule some of them out.
const FEW_NODES: usize = 32;

/// Returns the distance within which two points of the outlines are the same, or `None` if their
/// coordinates are out of range.
pub(super) fn tolerance_of(outlines: &[Vec<Curve>]) -> Option<f64> {
    let controls = || outlines.iter().flatten().flat_map(Curve::control_points);
    let [min, max] = bounds_of(controls());
    let tolerance = (ROUNDING * distance(min, max))
        .max(finest_tolerance(min))
        .max(finest_tolerance(max));
    (controls().all(is_in_range) && tolerance.is_normal()).then_some(tolerance)
}

/// Closes each outline, splits each curve at the nodes that it passes, and welds the nodes that are
/// within `tolerance` of each other. All curves are returned in standard form.
pub(super) fn noded(
    outlines: &[Vec<Curve>],
    tolerance: f64,
    limits: Limits,
) -> Result<Vec<Vec<Curve>>> {
    let nodes = Nodes::new(outlines, tolerance);
    let mut count = 0;
    let pieces_of = |outline: &Vec<Curve>| {
        let mut pieces = Vec::new();
        for (curve, next) in outline.iter().zip(outline.iter().cycle().skip(1)) {
            let before = pieces.len();
            nodes.split(curve, &mut pieces);
            let gap = [curve.ends()[1], next.ends()[0]];
            if gap[0] != gap[1] && nodes.welded(gap[0]) != nodes.welded(gap[1]) {
                nodes.split(&Curve::through(&gap), &mut pieces);
            }
            count += (pieces.len() - before) as u64;
            limits.check_vertices(count)?;
        }
        Ok(pieces)
    };
    outlines.iter().map(pieces_of).collect()
}

struct Nodes {
    points: Vec<Point>,
    index: BoxIndex,
    tolerance: f64,
}

impl Nodes {
    fn new(outlines: &[Vec<Curve>], tolerance: f64) -> Self {
        let mut seen = HashSet::new();
        let ends = outlines.iter().flatten().flat_map(Curve::ends);
        let points = Vec::from_iter(ends.filter(|end| seen.insert(end.map(f64::to_bits))));
        let index = BoxIndex::new(points.iter().map(|&point| grown([point; 2], tolerance)));
        Self {
            points,
            index,
            tolerance,
        }
    }

    /// Returns the first node that is the same as a point.
    fn welded(&self, point: Point) -> Point {
        let mut first = usize::MAX;
        self.index
            .for_each_intersecting([point; 2], |node| first = first.min(node));
        self.points.get(first).copied().unwrap_or(point)
    }

    /// Adds the pieces of a curve between the nodes that it passes.
    fn split(&self, curve: &Curve, pieces: &mut Vec<Curve>) {
        // Drawing programs often write a straight edge as a Bézier curve.
        let is_straight = curve.deviation() <= self.tolerance;
        let mut rest = if is_straight {
            Curve::through(&curve.ends())
        } else {
            curve.clone()
        };
        let [mut from, end] = curve.ends().map(|end| self.welded(end));
        let mut passed = self.passed_by(&rest);
        // Nodes that lie exactly on an edge open no crack, and a chart's axis may have thousands.
        let is_level = |axis: usize| {
            from[axis] == end[axis] && passed.iter().all(|(_, node)| node[axis] == end[axis])
        };
        if is_straight && (0..2).any(is_level) {
            passed.clear();
        }
        let mut done = 0.0;
        for (parameter, node) in passed {
            if node != from && parameter < 1.0 {
                let [before, after] = rest.split((parameter - done) / (1.0 - done));
                pieces.push(in_standard_form(before, [from, node]));
                (rest, done, from) = (after, parameter, node);
            }
        }
        pieces.push(in_standard_form(rest, [from, end]));
    }

    /// Returns the nodes that a curve passes between its ends, in order and with their parameters.
    /// A node may be repeated.
    fn passed_by(&self, curve: &Curve) -> Vec<(f64, Point)> {
        let is_foreign = |node: usize| {
            let is_apart = |end| distance(end, self.points[node]) > 2.0 * self.tolerance;
            curve.ends().into_iter().all(is_apart)
        };
        let mut passed = Vec::new();
        curve.subdivide(|subcurve| {
            let bounds = bounds_of(subcurve.controls.iter().copied());
            if !subcurve.is_smallest && distance(bounds[0], bounds[1]) > 4.0 * self.tolerance {
                // A line's parameter is linear, so its nodes can be projected as soon as they are few.
                let few = if curve.0.len() == 2 { FEW_NODES } else { 0 };
                let mut count = 0;
                let has_more = self.index.any_intersecting(bounds, |node| {
                    count += usize::from(is_foreign(node));
                    count > few
                });
                if has_more || count == 0 {
                    return has_more;
                }
            }
            let [start, end] = subcurve.ends();
            let chord = vector_between(start, end);
            self.index.for_each_intersecting(bounds, |node| {
                let point = self.points[node];
                if is_foreign(node) && distance_to_segment(point, start, end) <= self.tolerance {
                    let along = dot(vector_between(start, point), chord) / dot(chord, chord);
                    let along = if along > 0.0 { along.min(1.0) } else { 0.0 };
                    let span = &subcurve.span;
                    let parameter = span.start + along * (span.end - span.start);
                    passed.push((parameter, self.welded(point)));
                }
            });
            false
        });
        passed.order_by(|one, other| one.0.total_cmp(&other.0));
        passed
    }
}

/// Returns the curve with these ends, and with a weight of 1 at both. Scaling the weights by a
/// geometric series keeps its shape. Equal curves then have equal points at equal parameters.
fn in_standard_form(mut curve: Curve, ends: [Point; 2]) -> Curve {
    let degree = curve.0.len() - 1;
    let (first, last) = (curve.0[0][2], curve.0[degree][2]);
    let ratio = (first / last).powf(1.0 / degree as f64);
    let mut factor = 1.0 / first;
    for control in &mut curve.0 {
        *control = control.map(|part| part * factor);
        factor *= ratio;
    }
    [curve.0[0], curve.0[degree]] = ends.map(|[x, y]| [x, y, 1.0]);
    curve
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ring(points: &[Point]) -> Vec<Curve> {
        points.windows(2).map(Curve::through).collect()
    }

    #[test]
    fn an_edge_is_split_at_a_node_that_rounding_has_moved_off_it() {
        let outlines = [
            ring(&[[10.0, 0.0], [0.0, 0.0], [10.9, 9.0]]),
            ring(&[[10.3, 3.0], [20.0, 0.0], [20.0, 9.0], [10.3, 3.0]]),
        ];
        let pieces = noded(&outlines, 1e-10, Limits::DEFAULT).unwrap();
        let closing = ring(&[[10.9, 9.0], [10.3, 3.0], [10.0, 0.0]]);
        assert_eq!(pieces[0][2..], closing);
        assert_eq!(pieces[1], outlines[1]);
    }

    #[test]
    fn the_pieces_count_against_the_limit_on_vertices() {
        let zigzag = Vec::from_iter((0..40).map(|i| [f64::from(i * (i % 2 * 2 - 1)); 2]));
        let limits = Limits {
            vertices: 100,
            ..Limits::DEFAULT
        };
        assert!(noded(&[ring(&zigzag)], 1e-10, limits).is_err());
    }
}
