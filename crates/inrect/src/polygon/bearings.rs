//! Directions that come from edges: a part's own, or those of a street beside it.

use super::Point;
use super::angles::within_half_turn;
use super::chains::squared_length;
use super::region::Part;
use crate::order::Order;

/// A shorter edge, as a share of the longest, is a detail and gives no direction.
pub(super) const SIGNIFICANT: f64 = 0.25;

/// Edges that differ by no more than rounding are all the longest.
pub(super) const LONGEST: f64 = 1.0;

const ROUNDING: f64 = 1e-9;

pub(super) fn degrees_of([x, y]: Point) -> f64 {
    within_half_turn(y.atan2(x).to_degrees()) + 0.0
}

/// The directions of the shells' edges that have this share of their longest, the longest first and without repeats.
/// If `are_crossed`, those at right angles to them follow.
pub(super) fn of_shells(parts: &[Part], scale: [f64; 2], share: f64, are_crossed: bool) -> Vec<f64> {
    let mut found = Vec::new();
    for (_, shell, _) in parts.iter().filter_map(|part| part.rings.iter().next()) {
        let steps = shell.windows(2).map(|edge| [0, 1].map(|axis| (edge[1][axis] - edge[0][axis]) * scale[axis]));
        let least = steps.clone().map(squared_length).fold(0.0, f64::max) * (share * (1.0 - ROUNDING)).powi(2);
        for [x, y] in steps.filter(|&step| squared_length(step) >= least) {
            let length = squared_length([x, y]);
            found.push((degrees_of([x, y]), length));
            // A negative key puts these after all edges, in the same order.
            found.extend(are_crossed.then(|| (degrees_of([-y, x]), -1.0 / length)));
        }
    }
    found.order_stably_by(|a, b| a.0.total_cmp(&b.0).then(b.1.total_cmp(&a.1)));
    found.dedup_by_key(|(degrees, _)| *degrees);
    found.order_stably_by(|a, b| b.1.total_cmp(&a.1));
    found.into_iter().map(|(degrees, _)| degrees).collect()
}
