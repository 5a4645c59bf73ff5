//! Converts paths and the basic shapes to subpaths of exact curves.
//!
//! It follows "Basic Shapes" in SVG 2.

use inrect_data::geometry::curve::{Curve, Transform, flatness, flatten};
use inrect_data::geometry::planar::{bounds_of, distance, distance_to_segment, extent_of};
use inrect_data::geometry::svg_path::PathBuilder;
use svgtypes::NumberListParser;

use super::style::Style;
use super::viewport::Viewport;
use crate::vector::Point;
use crate::{Error, Limits, Result};

/// The elements that have an outline which can be read.
pub(super) const SHAPES: [&str; 7] = [
    "path", "rect", "circle", "ellipse", "polygon", "polyline", "line",
];

/// Returns the subpaths of one of the [`SHAPES`], in its own user space.
pub(super) fn subpaths(style: &Style, viewport: Viewport) -> Result<Vec<Vec<Curve>>> {
    let node = style.node;
    let mut builder = PathBuilder::default();
    let radii = || -> Result<[f64; 2]> {
        let [x, y] = [viewport.length(style, "rx")?, viewport.length(style, "ry")?];
        Ok([x.or(y), y.or(x)].map(|radius| radius.unwrap_or(0.0).max(0.0)))
    };
    match node.tag_name().name() {
        "path" => builder.path(path_data(style.get("d")))?,
        "rect" => builder.rounded_rect(
            viewport.pair(style, ["x", "y"])?,
            viewport.pair(style, ["width", "height"])?,
            radii()?,
        ),
        name @ ("circle" | "ellipse") => {
            let centre = viewport.pair(style, ["cx", "cy"])?;
            let radii = if name == "circle" {
                viewport.pair(style, ["r"; 2])?
            } else {
                radii()?
            };
            builder.rounded_rect(
                [0, 1].map(|axis| centre[axis] - radii[axis]),
                radii.map(|radius| 2.0 * radius),
                radii,
            );
        }
        "line" => {
            builder.move_to(viewport.pair(style, ["x1", "y1"])?);
            builder.curve_to(&[viewport.pair(style, ["x2", "y2"])?]);
        }
        name => {
            let numbers =
                NumberListParser::from(node.attribute("points").unwrap_or_default().trim());
            let numbers = numbers
                .collect::<std::result::Result<Vec<f64>, _>>()
                .map_err(|error| invalid("points", error))?;
            let (points, []) = numbers.as_chunks::<2>() else {
                return Err(invalid("points", "the last has no y"));
            };
            builder.move_to(points.first().copied().unwrap_or_default());
            for &point in points.iter().skip(1) {
                builder.curve_to(&[point]);
            }
            if name == "polygon" && !points.is_empty() {
                builder.close();
            }
        }
    }
    Ok(builder.finish())
}

/// Returns the path data in a value of `d`. In CSS the data is wrapped in `path("…")`.
fn path_data(value: &str) -> &str {
    match value
        .strip_prefix("path(")
        .and_then(|rest| rest.strip_suffix(')'))
    {
        Some(quoted) => quoted.trim().trim_matches(['"', '\'']),
        None if value == "none" => "",
        None => value,
    }
}

/// Returns whether a subpath leaves the straight line, so that its fill can be seen.
pub(super) fn has_area(subpath: &[Curve]) -> bool {
    const ROUNDING: f64 = 1e-9;
    let points = || subpath.iter().flat_map(Curve::control_points);
    let furthest_from = |from: Point| {
        points()
            .max_by(|&a, &b| distance(from, a).total_cmp(&distance(from, b)))
            .unwrap_or(from)
    };
    let start = furthest_from(subpath[0].ends()[0]);
    let end = furthest_from(start);
    points().any(|point| distance_to_segment(point, start, end) > ROUNDING * distance(start, end))
}

/// Returns the transform that takes the unit square to the bounding box of a shape.
pub(super) fn onto_bounds(style: &Style, viewport: Viewport, limits: Limits) -> Result<Transform> {
    if !SHAPES.contains(&style.node.tag_name().name()) {
        return Err(Error::new(
            "a clip-path in objectBoundingBox units is read only on a shape or a path",
        ));
    }
    let curves = subpaths(style, viewport)?.concat();
    let size = extent_of(curves.iter().flat_map(Curve::control_points));
    let [min, max] = bounds_of(flatten(&curves, flatness(size, size), None, limits)?.into_iter());
    Ok(Transform::onto(
        min,
        [max[0] - min[0], 0.0],
        [0.0, max[1] - min[1]],
    ))
}

fn invalid(what: &str, cause: impl std::fmt::Display) -> Error {
    Error::new(format!("not valid SVG {what}: {cause}"))
}

#[cfg(test)]
mod tests {
    use std::f64::consts::PI;

    use super::super::testing::{geometries, refusal};
    use crate::vector::drawing::testing::{assert_areas, bounds};

    #[test]
    fn each_shape_fills_its_area() {
        for (body, area) in [
            ("<rect width='10' height='6' rx='1'/>", 56.0 + PI),
            ("<circle r='2'/>", 4.0 * PI),
            ("<ellipse rx='2' ry='3'/>", 6.0 * PI),
            ("<polygon points='0,0 4,0 4,3'/>", 6.0),
            ("<path d='M2 0A2 2 0 0 1 0 2L0 0Z'/>", PI),
            ("<path d='M2 0A2 2 0 1 0 0 2L0 0Z'/>", 3.0 * PI),
            ("<path d='M0 0H4V4H0ZM1 1H2V2H1Z'/>", 16.0),
            (
                "<path d='M0 0H4V4H0ZM1 1H2V2H1Z' fill-rule='evenodd'/>",
                15.0,
            ),
        ] {
            assert_areas(&geometries(body), &[area]);
        }
    }

    #[test]
    fn radii_that_are_too_short_are_scaled_up() {
        let found = geometries("<path d='M0 0A1 2 0 0 1 10 0Z'/>");
        assert_eq!(bounds(&found[0]), [[0.0, -10.0], [10.0, 0.0]]);
    }

    #[test]
    fn bad_geometry_is_refused() {
        assert!(refusal("<path d='M0 0L1'/>").contains("not valid SVG path data"));
        assert!(refusal("<polygon points='0 0 1'/>").contains("the last has no y"));
        assert!(refusal("<circle r='1em'/>").contains("is no length"));
    }
}
