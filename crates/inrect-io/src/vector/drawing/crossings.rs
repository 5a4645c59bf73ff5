//! Lines that enclose something by crossing each other, as when they overshoot their corners.

use inrect_query::geometry::curve::{Curve, flatten, leftness};
use rstar::primitives::Line;
use rstar::{RTree, RTreeObject};

use super::stroke::Stroke;
use crate::vector::Point;
use crate::{Limits, Result};

/// With more, the lines are a hatch or an engraving, and their cells are small.
const MOST_CROSSINGS: usize = 20_000;

/// The strokes as polylines that are cut wherever they cross. Empty if they cross nowhere.
pub(super) fn cut_apart(strokes: &[&Stroke], tolerance: f64, limits: Limits) -> Result<Vec<Stroke>> {
    let lines =
        strokes.iter().map(|stroke| flatten(&stroke.curves, tolerance, None, limits)).collect::<Result<Vec<_>>>()?;
    let edges = lines.iter().flat_map(|points| points.windows(2).map(|edge| Line::new(edge[0], edge[1])));
    let tree = RTree::bulk_load(edges.collect());
    let (mut pieces, mut count) = (Vec::new(), 0);
    for (stroke, points) in strokes.iter().zip(&lines) {
        let mut piece = Vec::new();
        for edge in points.windows(2).map(|edge| Line::new(edge[0], edge[1])) {
            let near = tree.locate_in_envelope_intersecting(&edge.envelope());
            let mut shares: Vec<f64> = near.filter_map(|other| crossing(&edge, other)).collect();
            shares.sort_by(f64::total_cmp);
            count += shares.len();
            if count > MOST_CROSSINGS {
                return Ok(Vec::new());
            }
            let mut from = edge.from;
            for to in shares.into_iter().map(|share| along(&edge, share)) {
                piece.push(Curve::through(&[std::mem::replace(&mut from, to), to]));
                pieces.push(stroke.with_curves(std::mem::take(&mut piece)));
            }
            piece.push(Curve::through(&[from, edge.to]));
        }
        pieces.extend((!piece.is_empty()).then(|| stroke.with_curves(piece)));
    }
    Ok(if count > 0 { pieces } else { Vec::new() })
}

fn along(edge: &Line<Point>, share: f64) -> Point {
    [0, 1].map(|axis| edge.from[axis] + share * (edge.to[axis] - edge.from[axis]))
}

/// The share of `edge` at which another crosses it, or ends on it.
fn crossing(edge: &Line<Point>, other: &Line<Point>) -> Option<f64> {
    let sides = |of: &Line<Point>, to: &Line<Point>| [of.from, of.to].map(|end| leftness(to.from, to.to, end));
    let ([start, end], [first, last]) = (sides(edge, other), sides(other, edge));
    (start * end < 0.0 && first * last <= 0.0).then(|| start / (start - end))
}
