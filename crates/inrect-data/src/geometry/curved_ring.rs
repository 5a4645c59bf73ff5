//! A closed ring of curves, and its flattenings on either side.
//!
//! Each subcurve lies between the two sides of its convex hull. So a flattening that takes the
//! interior side of every hull stays within the polygon, and one that takes the exterior side
//! contains the polygon.

use super::Point;
use super::curve::{Curve, finest_tolerance, flatness, reversed};
use super::planar::{bounds_of, dot, extent_of, vector_between};
use super::subcurve::Subcurve;

/// For a picture, a ring is flattened within this fraction of its size. That gives a circle 256
/// edges.
const DRAWN_FLATNESS: f64 = 1e-4;

/// A shell or a hole of a [`CurvedPolygon`](super::CurvedPolygon).
#[derive(Clone, Debug, PartialEq)]
pub struct CurvedRing {
    /// Where a curve starts away from the end of the one before, a straight edge bridges the gap.
    pub curves: Vec<Curve>,
    /// The curves as they were read, if they have been [split](Self::split_into) since.
    unsplit: Option<Vec<Curve>>,
    /// A curve that starts this near to the end of the one before is joined to it without a bridge.
    snap: f64,
    /// This is 1 if the polygon lies on the left of the ring, and −1 if it lies on the right.
    pub(super) interior_side: f64,
    /// The longer side of the box around its control points.
    pub(super) size: f64,
    /// The polygon is known to stay valid when the ring is flattened within this tolerance.
    pub coarse_flatness: f64,
    /// No flattening needs to be nearer to the curves than this.
    pub flatness: f64,
}

/// The side of a polygon's boundary on which a flattening stays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Interior,
    Exterior,
}

impl Side {
    pub fn opposite(self) -> Self {
        if self == Self::Interior {
            Self::Exterior
        } else {
            Self::Interior
        }
    }
}

impl CurvedRing {
    /// Makes a ring whose interior side and coarse flatness are yet to be found.
    pub(super) fn new(curves: &[Curve], shape_size: f64, is_drawing: bool) -> Self {
        let [min, max] = bounds_of(curves.iter().flat_map(Curve::control_points));
        let size = extent_of([min, max].into_iter());
        let rounding = finest_tolerance(min).max(finest_tolerance(max));
        let flatness = flatness(shape_size, size).max(rounding);
        let snap = if is_drawing { flatness } else { rounding };
        Self {
            curves: curves.to_vec(),
            unsplit: None,
            snap,
            interior_side: 1.0,
            size,
            coarse_flatness: size,
            flatness,
        }
    }

    /// Converts all lengths from a unit of the size `own_unit` to one of the size `new_unit`.
    pub(super) fn convert(&mut self, own_unit: f64, new_unit: f64) {
        let Self {
            curves,
            unsplit,
            snap,
            size,
            coarse_flatness,
            flatness,
            ..
        } = self;
        let coordinates = curves
            .iter_mut()
            .chain(unsplit.iter_mut().flatten())
            .flat_map(|curve| &mut curve.0)
            .flat_map(|control| &mut control[..2]);
        for length in coordinates.chain([snap, size, coarse_flatness, flatness]) {
            *length = *length * own_unit / new_unit;
        }
    }

    /// Replaces the curves with their pieces, which have the polygon on their left.
    pub(super) fn split_into(&mut self, pieces: &[Curve]) {
        if pieces.len() > self.curves.len() {
            let pieces = self.oriented(pieces);
            self.unsplit = Some(std::mem::replace(&mut self.curves, pieces));
        }
    }

    /// Returns the curves to write, which are those that were read.
    pub fn whole_curves(&self) -> &[Curve] {
        self.unsplit.as_ref().unwrap_or(&self.curves)
    }

    /// Turns curves from the ring's direction to the one that has the polygon on their left, or back.
    pub(super) fn oriented(&self, curves: &[Curve]) -> Vec<Curve> {
        if self.interior_side > 0.0 {
            return curves.to_vec();
        }
        reversed(curves)
    }

    /// Returns the box of the control points.
    pub(super) fn bounds(&self) -> [Point; 2] {
        bounds_of(self.curves.iter().flat_map(Curve::control_points))
    }

    pub(super) fn drawing_tolerance(&self) -> f64 {
        (DRAWN_FLATNESS * self.size).max(self.flatness)
    }

    /// Flattens one of the ring's curves as for a [picture](super::CurvedPolygon::drawn), and
    /// returns the vertices after its start.
    pub fn drawn(&self, curve: &Curve) -> Vec<Point> {
        let mut points = vec![curve.ends()[0]];
        let side_for = |subcurve: &Subcurve| {
            self.is_flat(subcurve, self.drawing_tolerance())
                .then_some(Side::Exterior)
        };
        self.push_flattened(curve, side_for, &mut points);
        points.split_off(1)
    }

    /// Returns whether the end of one curve and the start of another count as one point.
    pub fn joins(&self, end: Point, start: Point) -> bool {
        let gap = vector_between(end, start);
        dot(gap, gap) <= self.snap * self.snap
    }

    /// Returns whether a subcurve can be replaced by a side of its hull, in a flattening within
    /// `tolerance`.
    pub fn is_flat(&self, subcurve: &Subcurve, tolerance: f64) -> bool {
        subcurve.deviation <= self.flatness
            || (subcurve.deviation <= tolerance && subcurve.is_monotone())
    }

    pub(super) fn flattened(&self, tolerance: f64, side: Side) -> Vec<Point> {
        self.flattened_by(|_, subcurve| self.is_flat(subcurve, tolerance).then_some(side))
    }

    /// Returns a ring of straight edges. `side_for` is given the index of a curve and a subcurve of
    /// it. It returns the side of the hull that replaces the subcurve, or `None` to have the
    /// subcurve halved.
    pub fn flattened_by(
        &self,
        mut side_for: impl FnMut(usize, &Subcurve) -> Option<Side>,
    ) -> Vec<Point> {
        let mut points: Vec<Point> = Vec::new();
        for (index, curve) in self.curves.iter().enumerate() {
            let [start, end] = curve.ends();
            if points.last().is_none_or(|&last| !self.joins(last, start)) {
                points.push(start);
            }
            if curve.0.len() == 2 {
                if !self.joins(points[points.len() - 1], end) {
                    points.push(end);
                }
                continue;
            }
            self.push_flattened(curve, |subcurve| side_for(index, subcurve), &mut points);
        }
        if matches!(points[..], [first, .., last] if self.joins(last, first)) {
            points.pop();
        }
        points
    }

    fn push_flattened(
        &self,
        curve: &Curve,
        mut side_for: impl FnMut(&Subcurve) -> Option<Side>,
        out: &mut Vec<Point>,
    ) {
        let mut follows_tangent = false;
        curve.subdivide(|subcurve| {
            let side = match side_for(subcurve) {
                Some(side) => side,
                None if subcurve.is_smallest => Side::Interior,
                None => return true,
            };
            let before = out.len();
            let left_or_right = match side {
                Side::Interior => self.interior_side,
                Side::Exterior => -self.interior_side,
            };
            subcurve.push_hull(left_or_right, out);
            // The point where two subcurves meet lies on the straight edge between the control
            // points next to it. If both of those are vertices, the point itself is not needed.
            let is_tangent = out.len() - before == subcurve.controls.len() - 1;
            if is_tangent && follows_tangent {
                out.remove(before - 1);
            }
            follows_tangent = is_tangent;
            false
        });
    }
}
