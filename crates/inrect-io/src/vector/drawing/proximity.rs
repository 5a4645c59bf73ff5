//! Tests of whether a box is near a line or a curve, for searching a spatial index along it. The
//! bounding box of a long diagonal would not do, since it holds much of the drawing.

use inrect_data::geometry::curve::{Curve, finest_tolerance};
use inrect_data::geometry::planar::{bounds_of, distance_to_segment, extent_of, orient2d};
use rstar::{AABB, Envelope, RTreeObject, SelectionFunction};

use crate::vector::Point;

/// Selects the objects of an R-tree whose envelopes pass a test. If an envelope passes, every
/// envelope that contains it must pass too.
pub(super) struct EnvelopeFilter<Test>(pub Test);

impl<T: RTreeObject, Test: Fn(&T::Envelope) -> bool> SelectionFunction<T> for EnvelopeFilter<Test> {
    fn should_unpack_parent(&self, envelope: &T::Envelope) -> bool {
        self.0(envelope)
    }

    fn should_unpack_leaf(&self, leaf: &T) -> bool {
        self.0(&leaf.envelope())
    }
}

/// Returns whether a box may come within twice the margin of a segment, along both axes. Where
/// rounding leaves that in doubt, it returns true.
pub(super) fn is_near_segment(bounds: &AABB<Point>, [from, to]: [Point; 2], margin: f64) -> bool {
    grown_box(AABB::from_corners(from, to), margin).intersects(bounds)
        && side_of(bounds, [from, to], margin) == 0
}

/// Returns whether a box may come within the margin of a curve. The curve is halved until it is
/// flat compared with the box.
pub(super) fn is_near_curve(bounds: &AABB<Point>, curve: &Curve, margin: f64) -> bool {
    let [start, end] = curve.ends();
    let inner_controls = curve
        .control_points()
        .skip(1)
        .take(curve.0.len().saturating_sub(2));
    let deviation = inner_controls
        .map(|control| distance_to_segment(control, start, end))
        .fold(0.0, f64::max);
    let [min, max] = bounds_of(curve.control_points());
    if !grown_box(AABB::from_corners(min, max), margin).intersects(bounds)
        || side_of(bounds, [start, end], margin + deviation) != 0
    {
        return false;
    }
    let size = extent_of([bounds.lower(), bounds.upper()].into_iter());
    let is_bent = deviation > size.max(margin).max(finest_tolerance(start));
    !is_bent
        || curve
            .split(0.5)
            .iter()
            .any(|half| is_near_curve(bounds, half, margin))
}

/// Returns 1 if all of a box is left of the line through two points by over twice the margin, −1 if
/// it is that far right, and 0 otherwise.
pub(super) fn side_of(bounds: &AABB<Point>, [from, to]: [Point; 2], margin: f64) -> i8 {
    let (lower, upper, centre) = (bounds.lower(), bounds.upper(), bounds.center());
    let room = 2.0 * margin
        + [from, to, lower, upper]
            .map(finest_tolerance)
            .iter()
            .sum::<f64>();
    let reach = |axis: usize| {
        (to[1 - axis] - from[1 - axis]).abs() * ((upper[axis] - lower[axis]) / 2.0 + room)
    };
    let offset = orient2d(from, to, centre);
    if offset.abs() > reach(0) + reach(1) {
        offset.signum() as i8
    } else {
        0
    }
}

/// Returns a box grown by twice the margin. The square corners of an edge's buffer reach further
/// than the margin itself.
pub(super) fn grown_box(envelope: AABB<Point>, margin: f64) -> AABB<Point> {
    AABB::from_corners(
        envelope.lower().map(|low| low - 2.0 * margin),
        envelope.upper().map(|high| high + 2.0 * margin),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_box_near_a_point_of_a_curve_is_missed() {
        for seed in 0..3000 {
            let mut random = fastrand::Rng::with_seed(seed);
            let controls: Vec<Point> = (0..2 + seed % 3)
                .map(|_| [0; 2].map(|_| random.i32(-9..9).into()))
                .collect();
            let curve = Curve::through(&controls);
            let margin = [0.0, 1e-6, 0.3][random.usize(..3)];
            let near = curve
                .point_at(random.f64())
                .map(|at| at + margin * (random.f64() - 0.5));
            let size = [0.0, 0.01, 5.0][random.usize(..3)];
            let bounds = AABB::from_corners(near, near.map(|at| at + size * (random.f64() - 0.5)));
            assert!(
                is_near_curve(&bounds, &curve, margin + 1e-14),
                "seed {seed}"
            );
            assert!(
                controls.len() > 2 || is_near_segment(&bounds, curve.ends(), margin + 1e-14),
                "seed {seed}"
            );
        }
    }
}
