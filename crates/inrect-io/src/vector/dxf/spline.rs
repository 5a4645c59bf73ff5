//! Converts a SPLINE to Bézier curves. It is given either as a NURBS curve, or by fit points that
//! it passes through.

use super::entity::Entity;
use super::polyline::CLOSED;
use crate::Result;
use crate::plural::with_count;
use crate::vector::Point;
use inrect_data::geometry::curve::Curve;
use inrect_data::geometry::planar::distance;

/// This is twice the degree that AutoCAD allows.
const MAX_DEGREE: usize = 22;

/// A closed spline is solved as an open one that overlaps itself by this many points at each end.
/// The influence of an end falls to about a third with each point, so after these it is gone.
const WRAPPED_POINTS: usize = 32;

/// Returns a Bézier curve for each knot span of a spline.
pub(super) fn curves(entity: &Entity) -> Result<Vec<Curve>> {
    let controls = entity.points(10);
    if controls.is_empty() {
        return through_fit_points(entity);
    }
    let (degree, knots) = (
        entity.number(71, 3.0) as usize,
        entity.all(40).collect::<Vec<_>>(),
    );
    let weights: Vec<f64> = if entity.all(41).next().is_some() {
        entity.all(41).collect()
    } else {
        vec![1.0; controls.len()]
    };
    if !(1..=MAX_DEGREE).contains(&degree)
        || controls.len() <= degree
        || knots.len() != controls.len() + degree + 1
        || !knots.is_sorted()
    {
        return Err(entity.error(format_args!(
            "has degree {degree}, {} and {}, which do not go together",
            with_count(controls.len(), "control point", "control points"),
            with_count(knots.len(), "knot", "knots")
        )));
    }
    if weights.len() != controls.len() || weights.iter().any(|&weight| weight <= 0.0) {
        return Err(entity.error("needs a weight above zero for each control point"));
    }
    let controls: Vec<[f64; 3]> = controls
        .iter()
        .zip(weights)
        .map(|(&[x, y], weight)| [x * weight, y * weight, weight])
        .collect();
    // The Bézier control points of a span are values of its blossom. De Boor's algorithm gives them
    // if it takes the span's end in its last `late` rounds, and its start in the others.
    let blossom = |span: usize, late: usize| {
        let mut row = controls[span - degree..=span].to_vec();
        for round in 1..=degree {
            let at = knots[span + usize::from(round + late > degree)];
            for index in (round..=degree).rev() {
                let (low, high) = (
                    knots[span - degree + index],
                    knots[span + 1 + index - round],
                );
                let fraction = (at - low) / (high - low);
                row[index] = [0, 1, 2].map(|part| {
                    (1.0 - fraction) * row[index - 1][part] + fraction * row[index][part]
                });
            }
        }
        row[degree]
    };
    let spans = (degree..controls.len()).filter(|&span| knots[span] < knots[span + 1]);
    Ok(spans
        .map(|span| Curve((0..=degree).map(|late| blossom(span, late)).collect()))
        .collect())
}

/// Returns the cubic spline through the fit points, as CAD programs draw it. Its parameter follows
/// the chord lengths. At each end it has the given tangent, or else no curvature.
fn through_fit_points(entity: &Entity) -> Result<Vec<Curve>> {
    let (mut points, is_closed) = (entity.points(11), entity.has_flag(CLOSED));
    points.dedup();
    if is_closed && points.len() > 1 && points.first() == points.last() {
        points.pop();
    }
    let count = points.len();
    if count < 2 {
        return Err(entity.error("has neither control points nor two fit points"));
    }
    if is_closed {
        points = (0..=count + 2 * WRAPPED_POINTS)
            .map(|index| points[(index + (count - 1) * WRAPPED_POINTS) % count])
            .collect();
    }
    let lengths: Vec<f64> = points
        .windows(2)
        .map(|pair| distance(pair[0], pair[1]))
        .collect();
    let heading = |span: usize| {
        [0, 1].map(|axis| (points[span + 1][axis] - points[span][axis]) / lengths[span])
    };
    let given = |code| {
        Some(entity.point(code))
            .filter(|&tangent| tangent != [0.0; 2] && !is_closed)
            .map(|tangent| tangent.map(|c| c / distance(tangent, [0.0; 2])))
    };
    // Each point has an equation that relates its tangent to those of its neighbours. The system is
    // tridiagonal, so it is solved by elimination forwards and substitution backwards.
    let last = points.len() - 1;
    let mut rows: Vec<(f64, Point)> = Vec::new();
    for index in 0..=last {
        let (before, own, after, sum) = match (index, given(if index == 0 { 12 } else { 13 })) {
            (_, Some(tangent)) if index == 0 || index == last => (0.0, 1.0, 0.0, tangent),
            (0, _) => (0.0, 2.0, 1.0, heading(0).map(|c| 3.0 * c)),
            _ if index == last => (1.0, 2.0, 0.0, heading(last - 1).map(|c| 3.0 * c)),
            _ => {
                let (behind, ahead) = (lengths[index - 1], lengths[index]);
                (
                    ahead,
                    2.0 * (behind + ahead),
                    behind,
                    [0, 1].map(|axis| {
                        3.0 * (ahead * heading(index - 1)[axis] + behind * heading(index)[axis])
                    }),
                )
            }
        };
        let (above, known) = rows.last().copied().unwrap_or_default();
        let pivot = own - before * above;
        rows.push((
            after / pivot,
            [0, 1].map(|axis| (sum[axis] - before * known[axis]) / pivot),
        ));
    }
    for index in (0..last).rev() {
        rows[index].1 =
            [0, 1].map(|axis| rows[index].1[axis] - rows[index].0 * rows[index + 1].1[axis]);
    }
    let along = |index: usize, length: f64| {
        [0, 1].map(|axis| points[index][axis] + rows[index].1[axis] * length / 3.0)
    };
    let spans = if is_closed {
        WRAPPED_POINTS..WRAPPED_POINTS + count
    } else {
        0..last
    };
    Ok(spans
        .map(|span| {
            Curve::through(&[
                points[span],
                along(span, lengths[span]),
                along(span + 1, -lengths[span]),
                points[span + 1],
            ])
        })
        .collect())
}

#[cfg(test)]
mod tests {
    use super::super::testing::refusal;
    use super::*;
    use crate::vector::drawing::Place;

    /// Returns the curves of a spline with these groups, and with points under the code `x`.
    fn spline(groups: &[(i32, f64)], x: i32, points: &[Point]) -> Vec<Curve> {
        let mut entity = Entity::new("SPLINE".into(), Place::Line(1)).with_numbers(groups);
        for point in points {
            entity.numbers.extend([(x, point[0]), (x + 10, point[1])]);
        }
        curves(&entity).unwrap()
    }

    #[test]
    fn each_knot_span_becomes_a_bezier_curve() {
        let mut groups = vec![(71, 2.0)];
        groups.extend([0.0, 0.0, 0.0, 1.0, 2.0, 2.0, 2.0].map(|knot| (40, knot)));
        let found = spline(
            &groups,
            10,
            &[[0.0, 0.0], [0.0, 2.0], [4.0, 2.0], [4.0, 0.0]],
        );
        let expected = [
            [[0.0, 0.0], [0.0, 2.0], [2.0, 2.0]],
            [[2.0, 2.0], [4.0, 2.0], [4.0, 0.0]],
        ];
        assert_eq!(found, expected.map(|controls| Curve::through(&controls)));
    }

    #[test]
    fn weights_make_an_exact_circular_arc() {
        let mut groups = vec![(71, 2.0), (41, 1.0), (41, 0.5f64.sqrt()), (41, 1.0)];
        groups.extend([0.0, 0.0, 0.0, 1.0, 1.0, 1.0].map(|knot| (40, knot)));
        let found = spline(&groups, 10, &[[1.0, 0.0], [1.0, 1.0], [0.0, 1.0]]);
        assert!((distance(found[0].point_at(0.3), [0.0; 2]) - 1.0).abs() < 1e-15);
    }

    #[test]
    fn a_closed_spline_passes_its_fit_points_smoothly() {
        let points = [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]];
        let found = spline(&[(70, 1.0)], 11, &points);
        assert_eq!(
            Vec::from_iter(found.iter().map(|curve| curve.ends()[0])),
            points
        );
        let (after_start, before_end) = (found[0].0[1], found[3].0[2]);
        assert!(distance([after_start[0], after_start[1]], [1.0, 0.5]) < 1e-12);
        assert!(distance([before_end[0], before_end[1]], [1.0, -0.5]) < 1e-12);
    }

    #[test]
    fn knots_weights_and_fit_points_are_checked() {
        let line = "0 SPLINE 71 1 10 0 20 0 10 1 20 0 40 0 40 0 40 1";
        assert!(refusal(line).contains("and 3 knots, which do not go together"));
        assert!(refusal(&format!("{line} 40 1 41 1 41 0")).contains("a weight above zero"));
        assert!(refusal("0 SPLINE 11 0 21 0").contains("nor two fit points"));
    }
}
