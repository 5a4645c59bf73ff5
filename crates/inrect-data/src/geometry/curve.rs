//! Lines, arcs, ellipses and splines, all as rational Bézier curves.
//!
//! An affine transform maps such a curve exactly, by mapping its control points. The curve also
//! lies within the convex hull of those points. So when a curve is halved until each piece is
//! nearly flat, the left sides of the pieces' hulls form a polyline that never passes to the right
//! of the curve, and likewise the other way round. A rectangle that keeps clear of the polyline on
//! its own side therefore keeps clear of the true curve.
//!
//! ```text
//!           _.-'-._           The two upper edges are one side of the hull.
//!       _.-' ..... '-._       The curve (dotted) lies between them and the chord,
//!     -'..'''     '''..'-     which is the other side.
//!     -------------------
//! ```

use std::f64::consts::FRAC_PI_2;

use inrect::polygon::Obstacle;

use super::Point;
use super::planar::{distance, distance_to_segment, extent_of, orient2d, to_cartesian};
use super::subcurve::{self, MAX_HALVINGS, Subcurve, deviation_of};
pub use super::transform::Transform;
use crate::{Error, Limits, Result};

/// A flattened curve stays within this fraction of its shape's size.
const FLATNESS: f64 = 1e-6;

/// A flattened curve also stays within this fraction of its own outline's size, so that a small
/// hole keeps its form.
const OWN_FLATNESS: f64 = 1e-3;

/// The largest coordinate that is accepted. It is the solver's limit for polygons, and far below
/// where a product of two lengths would overflow.
pub const LARGEST_NUMBER: f64 = 1e50;

/// A rational Bézier curve. Its control points are (x·w, y·w, w), and every weight w is above zero.
/// A straight line has two of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve(pub Vec<[f64; 3]>);

impl Curve {
    /// Returns the Bézier curve that has these control points, each with a weight of 1.
    pub fn through(points: &[Point]) -> Self {
        Self(points.iter().map(|&[x, y]| [x, y, 1.0]).collect())
    }

    /// Returns an arc of the unit circle as `circle` transforms it, in pieces of at most 90°. The
    /// angles `start` and `sweep` are in radians.
    pub fn arc(circle: Transform, start: f64, sweep: f64) -> Vec<Self> {
        let count = (sweep.abs() / FRAC_PI_2 - 1e-9).ceil().max(1.0);
        let (step, on_circle) = (sweep / count, |angle: f64, weight| {
            circle.apply([angle.cos(), angle.sin(), weight])
        });
        let piece = |from: f64| {
            Self(vec![
                on_circle(from, 1.0),
                on_circle(from + step / 2.0, (step / 2.0).cos()),
                on_circle(from + step, 1.0),
            ])
        };
        (0..count as u32)
            .map(|index| piece(start + f64::from(index) * step))
            .collect()
    }

    /// Returns the circular arc between two points that has this bulge. As in DXF, the bulge is the
    /// tangent of a quarter of the arc's angle, and is positive for a counter-clockwise arc.
    pub fn bulged(from: Point, to: Point, bulge: f64) -> Vec<Self> {
        if bulge == 0.0 {
            return vec![Self::through(&[from, to])];
        }
        let (middle, right) = (
            [0, 1].map(|axis| from[axis].midpoint(to[axis])),
            [(to[1] - from[1]) / 2.0, (from[0] - to[0]) / 2.0],
        );
        let beside = |fraction: f64| [0, 1].map(|axis| middle[axis] + fraction * right[axis]);
        if bulge.abs() > 0.5 {
            let half = bulge / (1.0 + bulge.hypot(1.0));
            return [
                Self::bulged(from, beside(bulge), half),
                Self::bulged(beside(bulge), to, half),
            ]
            .concat();
        }
        let (half_angle, mut curve) = (2.0 * bulge.atan(), Self::through(&[from, from, to]));
        let [x, y] = beside(half_angle.tan());
        curve.0[1] = [x, y, 1.0].map(|part| part * half_angle.cos());
        vec![curve]
    }

    /// Returns the circular arc from the first point through the second to the third. If the ends
    /// are equal it is a whole circle, and if the points are collinear it is two straight lines.
    pub fn circular([start, middle, end]: [Point; 3]) -> Vec<Self> {
        let orientation = orient2d(start, middle, end);
        // An arc's angle is twice the angle at which the rest of the circle sees its chord.
        let bulge_facing = |at: Point, a: Point, b: Point| {
            let dot = (a[0] - at[0]) * (b[0] - at[0]) + (a[1] - at[1]) * (b[1] - at[1]);
            (orientation.atan2(dot) / 2.0).tan()
        };
        let [first, second] = if start == end && start != middle {
            [1.0; 2]
        } else if orientation == 0.0 {
            [0.0; 2]
        } else {
            [
                bulge_facing(end, start, middle),
                bulge_facing(start, middle, end),
            ]
        };
        [
            Self::bulged(start, middle, first),
            Self::bulged(middle, end, second),
        ]
        .concat()
    }

    pub fn transform(&mut self, transform: &Transform) {
        for point in &mut self.0 {
            *point = transform.apply(*point);
        }
    }

    pub fn control_points(&self) -> impl DoubleEndedIterator<Item = Point> + Clone {
        self.0.iter().copied().map(to_cartesian)
    }

    pub fn ends(&self) -> [Point; 2] {
        [self.0[0], self.0[self.0.len() - 1]].map(to_cartesian)
    }

    pub fn reversed(&self) -> Self {
        Self(self.0.iter().rev().copied().collect())
    }

    /// Returns the point at a parameter from 0 to 1.
    pub fn point_at(&self, at: f64) -> Point {
        self.split(at)[0].ends()[1]
    }

    /// Returns the parts before and after a parameter from 0 to 1, by de Casteljau's algorithm.
    pub fn split(&self, at: f64) -> [Self; 2] {
        let (mut row, mut first, mut second) = (self.0.clone(), Vec::new(), Vec::new());
        let between = |pair: &[[f64; 3]]| {
            [0, 1, 2].map(|part| pair[0][part] + at * (pair[1][part] - pair[0][part]))
        };
        while let (Some(&start), Some(&end)) = (row.first(), row.last()) {
            first.push(start);
            second.insert(0, end);
            row = row.windows(2).map(between).collect();
        }
        [Self(first), Self(second)]
    }

    /// Visits the whole curve, and then both halves of each subcurve for which `should_halve`
    /// returns true. The subcurves that stay whole are met in their order along the curve.
    pub fn subdivide(&self, should_halve: impl FnMut(&Subcurve) -> bool) {
        subcurve::subdivide(&self.0, should_halve);
    }

    /// Returns a parameter at which the curve passes within `tolerance` of a point, if a search by
    /// repeated sampling finds one.
    pub fn parameter_of(&self, point: Point, tolerance: f64) -> Option<f64> {
        /// Each round narrows the range to two of its steps, so the rounds together reach a float's
        /// last digit.
        const STEPS: u32 = 16;
        const ROUNDS: u32 = 18;
        let [start, end] = self.ends();
        if distance_to_segment(point, start, end) > self.deviation() + tolerance {
            return None;
        }
        let gap = |at: f64| distance(self.point_at(at), point);
        let (mut best, mut reach) = (0.5f64, 0.5);
        for _ in 0..ROUNDS {
            let step = 2.0 * reach / f64::from(STEPS);
            let tried =
                (0..=STEPS).map(|index| (best - reach + f64::from(index) * step).clamp(0.0, 1.0));
            best = tried
                .map(|at| (gap(at), at))
                .min_by(|a, b| a.0.total_cmp(&b.0))?
                .1;
            reach = step;
        }
        (gap(best) <= tolerance).then_some(best)
    }

    /// Estimates how many edges the curve has when it is flattened within `tolerance`. Each halving
    /// doubles the edges, and quarters their distance from the curve.
    pub fn edge_count(&self, tolerance: f64) -> u64 {
        if self.0.len() == 2 {
            return 1;
        }
        let halvings = ((self.deviation() / tolerance).log2() / 2.0).ceil() as u32;
        1 << halvings.min(MAX_HALVINGS)
    }

    /// Returns an upper bound on the curve's distance from its chord.
    pub(super) fn deviation(&self) -> f64 {
        deviation_of(&Vec::from_iter(self.control_points()))
    }

    /// Adds the vertices of a flattening to `out`, except for the start. `side` is 1 to stay left
    /// of the curve, −1 to stay right of it, and `None` for chords.
    fn flatten(&self, tolerance: f64, side: Option<f64>, out: &mut Vec<Point>) {
        if self.0.len() == 2 {
            return out.push(self.ends()[1]);
        }
        self.subdivide(|subcurve| {
            if subcurve.deviation > tolerance && !subcurve.is_smallest {
                return true;
            }
            match side {
                Some(side) => subcurve.push_hull(side, out),
                None => out.push(subcurve.ends()[1]),
            }
            false
        });
    }
}

/// Returns whether both coordinates are numbers within [`LARGEST_NUMBER`].
pub fn is_in_range([x, y]: Point) -> bool {
    x.abs() <= LARGEST_NUMBER && y.abs() <= LARGEST_NUMBER
}

/// Returns the same outline, running the other way.
pub fn reversed(outline: &[Curve]) -> Vec<Curve> {
    outline.iter().rev().map(Curve::reversed).collect()
}

/// Returns the least tolerance that makes sense near a point. A finer one is below the rounding
/// error of the coordinates, so halving would not reach it.
pub fn finest_tolerance([x, y]: Point) -> f64 {
    64.0 * f64::EPSILON * x.abs().max(y.abs())
}

/// Returns a polyline within `tolerance` of the curves. `side` is 1 to stay left of them, −1 to
/// stay right of them, and `None` for chords.
///
/// Where a curve starts further than `tolerance` from the end of the one before, a straight edge
/// bridges the gap.
pub fn flatten(
    curves: &[Curve],
    tolerance: f64,
    side: Option<f64>,
    limits: Limits,
) -> Result<Vec<Point>> {
    let mut points: Vec<Point> = Vec::new();
    for curve in curves {
        let start = curve.ends()[0];
        let tolerance = tolerance.max(finest_tolerance(start));
        if points
            .last()
            .is_none_or(|&last| distance(last, start) > tolerance)
        {
            points.push(start);
        }
        curve.flatten(tolerance, side, &mut points);
        limits.check_vertices(points.len() as u64)?;
    }
    Ok(points)
}

/// Returns the tolerance for flattening an outline of `own_size` that belongs to a shape of
/// `shape_size`.
pub fn flatness(shape_size: f64, own_size: f64) -> f64 {
    (FLATNESS * shape_size).min(OWN_FLATNESS * own_size)
}

/// Returns the outlines of one shape as chords, and adds a *hull line* to `hull_lines` for each
/// curve. This is for curves of which it is not known on which side the material lies.
///
/// A hull line follows the convex hulls on the side to which the curve bulges. The curve lies
/// between it and the chords, so a rectangle that crosses neither does not cross the curve.
///
/// `scale` is the size of a larger shape that the outlines lie in, which lets them be coarser. It
/// is 0 if there is none.
pub fn flatten_with_hulls(
    outlines: &[Vec<Curve>],
    scale: f64,
    limits: Limits,
    hull_lines: &mut Vec<Obstacle>,
) -> Result<Vec<Vec<Point>>> {
    let controls = || outlines.iter().flatten().flat_map(Curve::control_points);
    if !controls().all(is_in_range) {
        return Err(Error::new("a coordinate is not finite, or is beyond ±1e50"));
    }
    let (size, mut vertices) = (extent_of(controls()).max(scale), 0);
    let chords_of = |outline: &Vec<Curve>| {
        let tolerance = flatness(
            size,
            extent_of(outline.iter().flat_map(Curve::control_points)),
        );
        let mut chords = Vec::new();
        for curve in outline.iter().map(std::slice::from_ref) {
            let own = flatten(curve, tolerance, None, limits)?;
            let is_straight = curve[0].0.len() <= 2;
            let sides: &[f64] = if is_straight { &[] } else { &[1.0, -1.0] };
            for side in sides {
                let hull_line = flatten(curve, tolerance, Some(*side), limits)?;
                if hull_line.len() > own.len() {
                    vertices += hull_line.len() as u64;
                    hull_lines.push(Obstacle::Line(hull_line));
                }
            }
            vertices += own.len() as u64 - 1;
            limits.check_vertices(vertices)?;
            chords.extend(own);
        }
        chords.dedup();
        Ok(chords)
    };
    outlines.iter().map(chords_of).collect()
}

/// Returns the outlines as they are flattened to the left of every curve, and to the right. The true
/// winding number of any point lies between those of the two. The arguments must have passed
/// [`flatten_with_hulls`].
pub(super) fn flatten_on_both_sides(
    outlines: &[Vec<Curve>],
    scale: f64,
    limits: Limits,
) -> Result<[Vec<Vec<Point>>; 2]> {
    let size = extent_of(outlines.iter().flatten().flat_map(Curve::control_points)).max(scale);
    let mut rings = [Vec::new(), Vec::new()];
    for outline in outlines {
        let tolerance = flatness(
            size,
            extent_of(outline.iter().flat_map(Curve::control_points)),
        );
        for (rings, side) in rings.iter_mut().zip([1.0, -1.0]) {
            rings.push(flatten(outline, tolerance, Some(side), limits)?);
        }
    }
    Ok(rings)
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use super::*;

    fn circle(radius: f64) -> Vec<Curve> {
        Curve::arc(
            Transform::onto([0.0; 2], [radius, 0.0], [0.0, radius]),
            0.0,
            TAU,
        )
    }

    fn assert_on_circle(curves: &[Curve], centre: Point, radius: f64) {
        assert!(!curves.is_empty());
        for curve in curves {
            for at in [0.0, 0.2, 0.5, 0.9, 1.0] {
                let point = curve.point_at(at);
                assert!(
                    (distance(point, centre) - radius).abs() < 1e-12,
                    "{point:?}"
                );
            }
        }
    }

    #[test]
    fn a_whole_circle_is_four_exact_arcs() {
        assert_eq!(circle(3.0).len(), 4);
        assert_on_circle(&circle(3.0), [0.0; 2], 3.0);
    }

    #[test]
    fn a_bulge_of_one_is_a_counter_clockwise_half_circle() {
        let curves = Curve::bulged([0.0, 0.0], [4.0, 0.0], 1.0);
        assert_on_circle(&curves, [2.0, 0.0], 2.0);
        assert_eq!(curves[0].ends()[1], [2.0, -2.0]);
    }

    #[test]
    fn three_points_give_their_circle_or_a_line() {
        assert_on_circle(
            &Curve::circular([[5.0, 0.0], [3.0, 4.0], [0.0, -5.0]]),
            [0.0; 2],
            5.0,
        );
        assert_on_circle(
            &Curve::circular([[0.0, 0.0], [6.0, 0.0], [0.0, 0.0]]),
            [3.0, 0.0],
            3.0,
        );
        let line = Curve::circular([[0.0, 0.0], [1.0, 1.0], [3.0, 3.0]]);
        assert!(line.iter().all(|curve| curve.0.len() == 2));
    }

    #[test]
    fn a_flattening_stays_on_its_side_and_within_its_tolerance() {
        for (side, radii) in [(1.0, 0.999..=1.0 + 1e-12), (-1.0, 1.0 - 1e-12..=1.001)] {
            let points = flatten(&circle(1.0), 1e-3, Some(side), Limits::DEFAULT).unwrap();
            assert!(points.len() > 32);
            for edge in points.windows(2) {
                assert!(radii.contains(&distance([0.0; 2], edge[0])));
                assert!(radii.contains(&distance_to_segment([0.0; 2], edge[0], edge[1])));
            }
        }
    }

    #[test]
    fn only_a_point_on_a_curve_has_a_parameter() {
        let curve = Curve::through(&[[0.0, 0.0], [1.0, 2.0], [2.0, 0.0]]);
        assert!((curve.parameter_of([0.5, 0.75], 1e-9).unwrap() - 0.25).abs() < 1e-9);
        assert_eq!(curve.parameter_of([1.0, 0.5], 1e-9), None);
    }

    #[test]
    fn each_curve_but_no_straight_line_gets_a_hull_line() {
        let mut outline = circle(1.0)[..2].to_vec();
        outline.push(Curve::through(&[[-1.0, 0.0], [1.0, 0.0]]));
        let mut hull_lines = Vec::new();
        flatten_with_hulls(&[outline], 0.0, Limits::DEFAULT, &mut hull_lines).unwrap();
        assert_eq!(hull_lines.len(), 2);
    }

    #[test]
    fn flattening_obeys_the_limit_on_vertices() {
        let limits = Limits {
            vertices: 100,
            ..Limits::DEFAULT
        };
        assert!(flatten(&circle(1.0), 1e-2, None, limits).is_ok());
        assert!(flatten(&circle(1.0), 1e-6, None, limits).is_err());
    }
}
