//! Takes the seams out of a filled path. A seam is a curve that the path runs along twice, in
//! directions that leave the fill the same on both its sides.
//!
//! Both copies of a seam are replaced with their chord. The chords cancel exactly, while flattened
//! curves would leave a gap.

use super::box_index::{BoxIndex, grown};
use super::curve::Curve;
use super::noding::{noded, tolerance_of};
use super::planar::{Point, distance};
use crate::{Limits, Result};

/// Tangent curves agree for a short way. So a seam is reported only if it bends by this many
/// tolerances, which tangent arcs do only if their radii are within 1% of each other.
const LEAST_BEND: f64 = 100.0;

/// A flatter seam is reported if it is this many tolerances long.
const LEAST_LENGTH: f64 = 1e7;

/// Outlines that fill the same area as some others, but have no curved seams.
pub(super) struct Seamless {
    pub outlines: Vec<Vec<Curve>>,
    /// Whether any curve was given more than once, whether or not its copies cancelled.
    pub has_shared_curves: bool,
    /// A point on one of the seams that were taken out.
    pub seam: Option<Point>,
}

impl Seamless {
    pub fn new(outlines: &[Vec<Curve>], is_even_odd: bool, limits: Limits) -> Result<Self> {
        let Some(tolerance) = tolerance_of(outlines) else {
            return Ok(Self {
                outlines: outlines.to_vec(),
                has_shared_curves: false,
                seam: None,
            });
        };
        let mut outlines = noded(outlines, tolerance, limits)?;
        let all = outlines.iter_mut().flatten();
        let mut curves = Vec::from_iter(all.filter(|curve| curve.0.len() > 2));
        // Copies differ by what the welding of their ends has moved.
        let (has_shared_curves, seam) = straighten(&mut curves, is_even_odd, 4.0 * tolerance);
        Ok(Self {
            seam,
            outlines,
            has_shared_curves,
        })
    }
}

/// Straightens the curves that cancel. The copies that remain are made equal, so that they are
/// flattened alike. Returns whether any curve has a copy, and a point of one that cancelled.
fn straighten(
    curves: &mut [&mut Curve],
    is_even_odd: bool,
    tolerance: f64,
) -> (bool, Option<Point>) {
    let keys = Vec::from_iter(curves.iter().map(|curve| key_of(curve)));
    let index = BoxIndex::new(keys.iter().map(|&key| grown([key; 2], tolerance)));
    let (mut is_done, mut has_copies, mut seam) = (vec![false; curves.len()], false, None);
    for first in 0..curves.len() {
        if is_done[first] {
            continue;
        }
        let directions = [curves[first].clone(), curves[first].reversed()];
        let mut copies = [Vec::new(), Vec::new()];
        index.for_each_intersecting([keys[first]; 2], |other| {
            let is_copy = |curve| !is_done[other] && are_equal(curve, curves[other], tolerance);
            if let Some(direction) = directions.iter().position(is_copy) {
                is_done[other] = true;
                copies[direction].push(other);
            }
        });
        let [along, against] = [copies[0].len(), copies[1].len()];
        has_copies |= along + against > 1;
        let remaining = if is_even_odd {
            [(along + against) % 2, 0]
        } else {
            [along.saturating_sub(against), against.saturating_sub(along)]
        };
        let (bend, [start, end]) = (directions[0].deviation(), directions[0].ends());
        let is_more_than_contact =
            bend > LEAST_BEND * tolerance || distance(start, end) > LEAST_LENGTH * tolerance;
        if remaining[0] + remaining[1] < along + against && is_more_than_contact {
            seam = Some(directions[0].point_at(0.5));
        }
        // The other side of a very short piece may have become a straight edge when it was noded.
        let is_flat = bend <= tolerance;
        for ((copies, curve), remaining) in copies.iter().zip(&directions).zip(remaining) {
            for (position, &copy) in copies.iter().enumerate() {
                *curves[copy] = if position < remaining && !is_flat {
                    curve.clone()
                } else {
                    Curve::through(&curve.ends())
                };
            }
        }
    }
    (has_copies, seam)
}

/// Returns a point that copies of a curve share, whichever way they run, and that other curves
/// seldom do.
fn key_of(curve: &Curve) -> Point {
    let ([start, end], middle) = (curve.ends(), curve.point_at(0.5));
    [0, 1].map(|axis| middle[axis] + start[axis].min(end[axis]))
}

/// Compares two curves in standard form. Rational curves of degrees m and n are equal if they agree
/// at m + n + 1 parameters, so a quadratic also equals its form as a cubic.
fn are_equal(one: &Curve, other: &Curve, tolerance: f64) -> bool {
    let steps = one.0.len() + other.0.len() - 2;
    let mut parameters = (1..steps).map(|step| step as f64 / steps as f64);
    one.ends() == other.ends()
        && parameters.all(|at| distance(one.point_at(at), other.point_at(at)) <= tolerance)
}

#[cfg(test)]
pub(super) mod tests {
    use inrect::polygon::{self, Obstacles, Options, Region};

    use super::super::curve::reversed;
    use super::super::svg_path::subpaths;
    use super::super::{Geometry, Side};
    use super::*;

    pub fn largest_area(geometry: Geometry) -> f64 {
        let shape = geometry.into_shape().unwrap();
        let polygons = shape.polygons_with(|polygon| polygon.flattened(Side::Interior));
        let region = Region::new(&polygons).unwrap();
        let options = Options::new().obstacles(Obstacles::new(shape.obstacles).unwrap());
        polygon::find(&region, &options).unwrap().area()
    }

    fn assert_area(outlines: &[Vec<Curve>], is_even_odd: bool, expected: f64) {
        let filled = Geometry::filled(outlines, is_even_odd, 0.0, Limits::DEFAULT).unwrap();
        let area = largest_area(filled);
        assert!((area - expected).abs() < 1e-3, "{area} in {outlines:?}");
    }

    #[test]
    fn a_rectangle_crosses_a_seam_however_its_sides_are_written() {
        for (path, area) in [
            (
                "M0 0H10.2Q16 5 10.2 10H0Z M20.3 0V10h-10.1Q16 5 10.2 0Z",
                203.0,
            ),
            (
                "M.1 .2h10.1l.7 10.1H.1Z M20.3 .2v10.1h-9.4l-.7 -10.1Z",
                204.02,
            ),
            ("M0 0H10Q14 5 10 10H0Z M10 0Q14 5 10 10H20V0Z", 200.0),
            (
                "M0 0H10Q14 5 10 10H0Z M10 0H20V10H10Q12 7.5 12 5Q12 2.5 10 0Z",
                200.0,
            ),
            ("M0 0H10Q14 5 10 10H20V0H10Q14 5 10 10H0Z", 200.0),
            (
                "M3.4 0H13.2V10A4.9 4.9 0 1 1 3.4 10Z M3.4 10A4.9 4.9 0 0 0 13.2 10V20H3.4Z",
                196.0,
            ),
            ("M0 0H10C10.3 3 10.6 6 10.9 9H0Z M10 0H20V9H10.9Z", 180.0),
            ("M0 0H10Q13 6 10 9H0Z M10 0H20V9H10C12 7 12 4 10 0Z", 180.0),
            ("M0 0H10L10.9 9H0Z M10 0H20V9H10.9L10.3 3Z", 180.0),
            (
                "M0 0H20V20H0Z M15 10A5 5 0 0 0 5 10A5 5 0 0 0 15 10Z \
                 M13 14A5 5 0 0 1 7 6A5 5 0 0 1 13 14Z",
                400.0,
            ),
        ] {
            for is_even_odd in [false, true] {
                assert_area(&subpaths(path).unwrap(), is_even_odd, area);
            }
        }
    }

    #[test]
    fn a_seam_may_start_with_a_piece_too_short_to_bend() {
        let frame = |side: f64| [[10.0, 10.0], [side, 10.0], [side, 0.0], [10.0, 0.0]];
        let seam = Curve::through(&[[10.0, 0.0], [14.0, 5.0], [10.0, 10.0]]);
        let mut halves = [seam.split(3e-6).to_vec(), vec![seam]];
        for (half, side) in halves.iter_mut().zip([0.0, 20.0]) {
            half.extend(frame(side).windows(2).map(Curve::through));
        }
        assert_area(&halves, true, 200.0);
        let seamless = Seamless::new(&halves, true, Limits::DEFAULT).unwrap();
        assert!(
            seamless
                .outlines
                .concat()
                .iter()
                .all(|curve| curve.0.len() == 2)
        );
    }

    #[test]
    fn a_thin_gap_between_two_curves_is_no_seam() {
        let path = "M0 0H10Q14 5 10 10H0Z M10 0H20V10H10Q14.0000001 5 10 0Z";
        for is_even_odd in [false, true] {
            assert_area(&subpaths(path).unwrap(), is_even_odd, 100.0);
        }
    }

    #[test]
    fn two_halves_of_a_rectangle_are_whole_wherever_their_seam_is_split() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..40 {
            let mut seam = Curve::through(&[[10.0, 0.0]; 4]);
            for (control, y) in seam.0[1..].iter_mut().zip([3.0, 7.0, 10.0]) {
                let point = [6.0 + 8.0 * random.f64(), y, 1.0];
                let weight = 0.5 + random.f64();
                *control = point.map(|part| part * weight);
            }
            let [start, end] = seam.ends();
            let halves = [0.0, 20.0].map(|side| {
                let [first, rest] = seam.split(0.1 + 0.8 * random.f64());
                let mut half = vec![first];
                half.extend(rest.split(0.1 + 0.8 * random.f64()));
                let frame = [end, [side, 10.0], [side, 0.0], start];
                half.extend(frame.windows(2).map(Curve::through));
                if random.bool() {
                    half = reversed(&half);
                }
                half
            });
            assert_area(&halves, random.bool(), 200.0);
        }
    }
}
