//! Converts a ring of rational Bézier curves back to the lines, arcs and plain Bézier curves that
//! DXF and SVG can write.

use std::f64::consts::FRAC_PI_2;

use inrect_data::geometry::CurvedRing;
use inrect_data::geometry::curve::Curve;
use inrect_data::geometry::planar::{distance, dot, orient2d, to_cartesian, vector_between};

use super::Point;

/// Lengths that differ by less than this fraction are equal but for rounding.
const SAME_LENGTH: f64 = 1e-9;

/// How far rounding moves the centre and the radii of a quarter circle, as a fraction of its
/// largest coordinate.
const ROUNDING: f64 = 4.0 * f64::EPSILON;

/// A segment of a path, which starts where the one before it ends.
pub(super) enum OutlineSegment {
    Line(Point),
    Arc(EllipticArc),
    /// A Bézier curve without weights, by its control points after the start.
    Bezier(Vec<Point>),
}

/// An arc of less than half an ellipse.
pub(super) struct EllipticArc {
    pub end: Point,
    pub centre: Point,
    /// The greater radius comes first.
    pub radii: [f64; 2],
    /// The direction of the greater radius, in radians.
    pub rotation: f64,
    /// The angle that it spans on the circle of which the ellipse is an image. It is positive from
    /// +x towards +y.
    pub sweep: f64,
}

impl OutlineSegment {
    pub fn end(&self) -> Point {
        match self {
            Self::Line(end) | Self::Arc(EllipticArc { end, .. }) => *end,
            Self::Bezier(controls) => controls[controls.len() - 1],
        }
    }
}

impl EllipticArc {
    /// Returns the arc that a curve is, or `None` if it is no elliptic arc or is too flat to tell.
    fn of(curve: &Curve) -> Option<Self> {
        let [first, middle, last] = curve.0[..] else {
            return None;
        };
        let [start, apex, end] = [first, middle, last].map(to_cartesian);
        // With weights of 1 at the ends, the weight of the apex is the cosine of half the sweep.
        let cosine = middle[2] / (first[2] * last[2]).sqrt();
        let (sine_squared, orientation) = (1.0 - cosine * cosine, orient2d(start, apex, end));
        // The centre of a very flat arc is lost to rounding.
        if sine_squared < SAME_LENGTH.sqrt() || orientation == 0.0 {
            return None;
        }
        let chord_middle = [0, 1].map(|axis| start[axis].midpoint(end[axis]));
        // These are conjugate radii. One leads to the middle of the arc, and the other is parallel
        // to the chord.
        let outward = vector_between(chord_middle, apex).map(|part| part * cosine / sine_squared);
        let along = vector_between(chord_middle, end).map(|part| part / sine_squared.sqrt());
        let [xs, ys] = [0, 1].map(|axis| [outward[axis], along[axis]]);
        let (difference, product) = ((dot(xs, xs) - dot(ys, ys)) / 2.0, dot(xs, ys));
        let major = (dot(xs, xs).midpoint(dot(ys, ys)) + difference.hypot(product)).sqrt();
        let largest = [start, end]
            .as_flattened()
            .iter()
            .fold(major, |largest, part| part.abs().max(largest));
        let tidy = |value: f64| shortest_within(value, ROUNDING * largest / sine_squared);
        let mut arc = Self {
            end,
            centre: [0, 1].map(|axis| tidy(chord_middle[axis] - cosine * outward[axis])),
            radii: [major, orient2d([0.0; 2], outward, along).abs() / major].map(tidy),
            rotation: product.atan2(difference) / 2.0,
            sweep: (2.0 * cosine.acos()).copysign(orientation),
        };
        if arc.is_circular() {
            (arc.radii[1], arc.rotation) = (arc.radii[0], 0.0);
        }
        Some(arc)
    }

    pub fn is_circular(&self) -> bool {
        self.radii[0] - self.radii[1] <= SAME_LENGTH * self.radii[0]
    }
}

/// Returns the number with the fewest decimals that is within `error` of a value. That is most
/// likely the number that the input had.
fn shortest_within(value: f64, error: f64) -> f64 {
    let mut rounded = (0..=f64::DIGITS as i32)
        .map(|decimals| (value * 10f64.powi(decimals)).round() / 10f64.powi(decimals));
    rounded
        .find(|rounded| (rounded - value).abs() <= error)
        .unwrap_or(value)
        + 0.0
}

/// Returns the start of a ring, and its segments. A curve that the format does not support is
/// flattened as for a picture.
pub(super) fn segments(
    ring: &CurvedRing,
    is_supported: impl Fn(&OutlineSegment) -> bool,
) -> (Point, Vec<OutlineSegment>) {
    let first = ring.whole_curves()[0].ends()[0];
    let (mut segments, mut at) = (Vec::new(), first);
    for curve in ring.whole_curves() {
        let [start, end] = curve.ends();
        if !ring.joins(at, start) {
            segments.push(OutlineSegment::Line(start));
        }
        at = end;
        let exact = match curve.0.len() {
            2 => Some(OutlineSegment::Line(end)),
            _ if curve.0.iter().all(|control| control[2] == curve.0[0][2]) => Some(
                OutlineSegment::Bezier(curve.control_points().skip(1).collect()),
            ),
            _ => EllipticArc::of(curve).map(OutlineSegment::Arc),
        };
        match exact.filter(&is_supported) {
            Some(segment) => segments.push(segment),
            None => segments.extend(ring.drawn(curve).into_iter().map(OutlineSegment::Line)),
        }
    }
    (first, segments)
}

/// Returns the centre and the radius, if the segments make one whole circle.
pub(super) fn as_circle(segments: &[OutlineSegment]) -> Option<(Point, f64)> {
    let OutlineSegment::Arc(EllipticArc {
        centre,
        radii: [radius, _],
        ..
    }) = *segments.first()?
    else {
        return None;
    };
    let mut quarters = 0.0;
    for segment in segments {
        match segment {
            OutlineSegment::Arc(arc)
                if arc.is_circular() && distance(arc.centre, centre) <= SAME_LENGTH * radius =>
            {
                quarters += arc.sweep / FRAC_PI_2;
            }
            _ => return None,
        }
    }
    ((quarters.abs() - 4.0).abs() <= SAME_LENGTH).then_some((centre, radius))
}

#[cfg(test)]
mod tests {
    use inrect_data::geometry::curve::Transform;

    use super::*;

    #[test]
    fn an_arc_gets_back_its_centre_radii_and_angles() {
        let ellipse = Transform::onto([7.0, -2.5], [4.0, 3.0], [-1.2, 1.6]);
        let arc = EllipticArc::of(&Curve::arc(ellipse, 0.3, -1.2)[0]).unwrap();
        assert_eq!((arc.centre, arc.radii), ([7.0, -2.5], [5.0, 2.0]));
        assert!((arc.rotation - 0.75f64.atan()).abs() < 1e-12 && (arc.sweep + 1.2).abs() < 1e-12);
    }

    #[test]
    fn a_parabola_is_no_arc() {
        let parabola = Curve::through(&[[0.0, 0.0], [1.0, 2.0], [2.0, 0.0]]);
        assert!(EllipticArc::of(&parabola).is_none());
    }
}
