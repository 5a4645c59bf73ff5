//! Converts SVG path data to subpaths of exact curves, and to the area that they fill.
//!
//! It follows SVG 2: the equivalent path of a `rect` in "Basic Shapes", and the rules for
//! out-of-range elliptical arc parameters in "Paths".

use std::f64::consts::{FRAC_PI_2, PI};

use svgtypes::{PathParser, PathSegment};

use super::curve::{Curve, Transform};
use super::planar::{distance, to_cartesian};
use super::{Geometry, Point};
use crate::{Error, Limits, Result};

/// Tells path data from WKT. It starts with a move, whose letter is not followed by another.
pub fn is_path_data(text: &str) -> bool {
    let rest = text.trim_start().strip_prefix(['M', 'm']);
    rest.is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
}

/// Returns the area that path data fills by the nonzero rule, which is a browser's default.
pub fn parse(data: &str, limits: Limits) -> Result<Geometry> {
    Geometry::filled(&subpaths(data)?, false, 0.0, limits)
}

pub(super) fn subpaths(data: &str) -> Result<Vec<Vec<Curve>>> {
    let mut builder = PathBuilder::default();
    builder.path(data)?;
    Ok(builder.finish())
}

/// Collects subpaths from drawing commands.
#[derive(Default)]
pub struct PathBuilder {
    subpaths: Vec<Vec<Curve>>,
    /// Whether the next segment continues the last of the subpaths.
    has_open_subpath: bool,
    /// Whether a segment without length was drawn since the last move.
    has_dot: bool,
    /// The point at which the current subpath started.
    start: Point,
    /// The current point.
    at: Point,
}

impl PathBuilder {
    /// Returns the subpaths that were drawn. None of them is empty.
    pub fn finish(mut self) -> Vec<Vec<Curve>> {
        self.end_subpath();
        self.subpaths
    }

    pub fn move_to(&mut self, point: Point) {
        self.end_subpath();
        (self.start, self.at) = (point, point);
    }

    /// Ends the subpath. One without any length is kept as a dot, which its caps make visible.
    fn end_subpath(&mut self) {
        if self.has_dot && !self.has_open_subpath {
            self.subpaths.push(vec![Curve::through(&[self.at; 2])]);
        }
        (self.has_open_subpath, self.has_dot) = (false, false);
    }

    pub fn close(&mut self) {
        self.curve_to(&[self.start]);
        self.end_subpath();
    }

    fn draw(&mut self, curves: Vec<Curve>, end: Point) {
        match self.subpaths.last_mut().filter(|_| self.has_open_subpath) {
            Some(subpath) => subpath.extend(curves),
            None => self.subpaths.push(curves),
        }
        (self.at, self.has_open_subpath) = (end, true);
    }

    /// Draws a line or a Bézier curve. `points` are its control points after the current point.
    pub fn curve_to(&mut self, points: &[Point]) {
        if points.iter().any(|&point| point != self.at) {
            self.draw(
                vec![Curve::through(&[&[self.at], points].concat())],
                points[points.len() - 1],
            );
        } else {
            self.has_dot = true;
        }
    }

    /// Draws an elliptical arc. Radii that are too short to reach the end are scaled up until they
    /// do.
    fn arc_to(
        &mut self,
        end: Point,
        radii: [f64; 2],
        degrees: f64,
        large_arc_flag: bool,
        sweep_flag: bool,
    ) {
        if end == self.at || radii.contains(&0.0) {
            return self.curve_to(&[end]);
        }
        let ((sin, cos), [rx, ry]) = (degrees.to_radians().sin_cos(), radii.map(f64::abs));
        // The arc is built in a space where the ellipse is a unit circle, and where it starts at
        // the origin.
        let [x, y] = [0, 1].map(|axis| end[axis] - self.at[axis]);
        let chord = [(x * cos + y * sin) / rx, (y * cos - x * sin) / ry];
        // Near a half ellipse, the arcsine would turn the rounding of the ends into an error of 1e-8.
        let reach = distance([0.0; 2], self.at).max(distance([0.0; 2], end));
        let rounding = 4.0 * f64::EPSILON * (1.0 + reach / rx.min(ry));
        let half_chord = distance([0.0; 2], chord) / 2.0;
        let small = if half_chord < 1.0 - rounding {
            half_chord.asin()
        } else {
            FRAC_PI_2
        };
        let half_angle = if large_arc_flag { PI - small } else { small };
        let bulge = (half_angle / 2.0).tan() * if sweep_flag { 1.0 } else { -1.0 };
        if !bulge.is_finite() {
            return self.curve_to(&[end]);
        }
        let mut curves = Curve::bulged([0.0; 2], chord, bulge);
        let back = Transform::onto(self.at, [rx * cos, rx * sin], [-ry * sin, ry * cos]);
        for curve in &mut curves {
            curve.transform(&back);
        }
        // The arc must end exactly at its end, whatever the transform rounded.
        if let Some(last) = curves.last_mut().and_then(|curve| curve.0.last_mut()) {
            *last = [end[0], end[1], 1.0];
        }
        self.draw(curves, end);
    }

    /// Draws a rectangle whose corners have these radii. With the largest radii it is an ellipse.
    pub fn rounded_rect(&mut self, [left, top]: Point, size: [f64; 2], radii: [f64; 2]) {
        if size[0] <= 0.0 || size[1] <= 0.0 {
            return;
        }
        let [rx, ry] = if radii.contains(&0.0) {
            [0.0; 2]
        } else {
            [0, 1].map(|axis| radii[axis].min(size[axis] / 2.0))
        };
        let (right, bottom) = (left + size[0], top + size[1]);
        self.move_to([left + rx, top]);
        for [side_end, arc_end] in [
            [[right - rx, top], [right, top + ry]],
            [[right, bottom - ry], [right - rx, bottom]],
            [[left + rx, bottom], [left, bottom - ry]],
            [[left, top + ry], [left + rx, top]],
        ] {
            self.curve_to(&[side_end]);
            self.arc_to(arc_end, [rx, ry], 0.0, false, true);
        }
    }

    /// Draws the commands of some path data.
    pub fn path(&mut self, data: &str) -> Result<()> {
        // A smooth segment reflects the last control point only if the segment before it had as
        // many control points as it has itself.
        let mut last_order = 0;
        for segment in PathParser::from(data) {
            let segment =
                segment.map_err(|error| Error::new(format!("not valid SVG path data: {error}")))?;
            let at = self.at;
            let point = |x: f64, y: f64| {
                if segment.is_abs() {
                    [x, y]
                } else {
                    [at[0] + x, at[1] + y]
                }
            };
            let last = self.subpaths.last().and_then(|subpath| subpath.last());
            let mirrored = |order: usize| match last
                .filter(|last| last_order == order && last.0.len() == order)
            {
                Some(last) => {
                    [0, 1].map(|axis| 2.0 * at[axis] - to_cartesian(last.0[order - 2])[axis])
                }
                None => at,
            };
            let controls = match segment {
                PathSegment::LineTo { x, y, .. } => vec![point(x, y)],
                PathSegment::HorizontalLineTo { x, .. } => vec![[point(x, 0.0)[0], at[1]]],
                PathSegment::VerticalLineTo { y, .. } => vec![[at[0], point(0.0, y)[1]]],
                PathSegment::CurveTo {
                    x1,
                    y1,
                    x2,
                    y2,
                    x,
                    y,
                    ..
                } => vec![point(x1, y1), point(x2, y2), point(x, y)],
                PathSegment::SmoothCurveTo { x2, y2, x, y, .. } => {
                    vec![mirrored(4), point(x2, y2), point(x, y)]
                }
                PathSegment::Quadratic { x1, y1, x, y, .. } => vec![point(x1, y1), point(x, y)],
                PathSegment::SmoothQuadratic { x, y, .. } => vec![mirrored(3), point(x, y)],
                _ => Vec::new(),
            };
            match segment {
                PathSegment::MoveTo { x, y, .. } => self.move_to(point(x, y)),
                PathSegment::ClosePath { .. } => self.close(),
                PathSegment::EllipticalArc {
                    rx,
                    ry,
                    x_axis_rotation,
                    large_arc,
                    sweep,
                    x,
                    y,
                    ..
                } => {
                    self.arc_to(point(x, y), [rx, ry], x_axis_rotation, large_arc, sweep);
                }
                _ => self.curve_to(&controls),
            }
            last_order = controls.len() + 1;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn path(data: &str) -> Vec<Vec<Curve>> {
        subpaths(data).unwrap()
    }

    #[test]
    fn relative_and_smooth_commands_match_their_long_forms() {
        for (short, long) in [
            ("m1 1h2v2z l0 5", "M1 1L3 1L3 3L1 1M1 1L1 6"),
            (
                "M0 0C1 1 2 1 3 0s2 -1 3 0",
                "M0 0C1 1 2 1 3 0C4 -1 5 -1 6 0",
            ),
            ("M0 0Q1 1 2 0T4 0", "M0 0Q1 1 2 0Q3 -1 4 0"),
            ("M0 0Q1 1 2 0S3 1 4 0", "M0 0Q1 1 2 0C2 0 3 1 4 0"),
            ("M0 0A0 5 0 0 0 4 0", "M0 0L4 0"),
        ] {
            assert_eq!(path(short), path(long), "{short}");
        }
    }

    #[test]
    fn path_data_is_told_from_wkt() {
        assert!(["M0 0", " m-1,2", "M .5.5"].into_iter().all(is_path_data));
        assert!(
            !["MULTIPOLYGON EMPTY", "multipoint(0 0)", ""]
                .into_iter()
                .any(is_path_data)
        );
    }
}
