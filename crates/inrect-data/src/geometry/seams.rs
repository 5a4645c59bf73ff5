//! Takes the seams out of a filled path. A seam is a curve that two subpaths share, in directions
//! that leave the fill the same on both its sides.

use std::collections::BTreeMap;

use super::curve::Curve;
use super::planar::{Point, bounds_of, distance};

/// Two points are the same if they agree to this fraction of the path's size. Relative coordinates
/// add up with smaller errors than that.
const ROUNDING: f64 = 1e-11;

/// Welds the ends of all curves, and replaces both curves of each seam with their chord. The chords
/// cancel exactly, while flattened curves would leave a gap.
pub(super) fn straightened(outlines: &[Vec<Curve>], is_even_odd: bool) -> Vec<Vec<Curve>> {
    let [min, max] = bounds_of(outlines.iter().flatten().flat_map(Curve::control_points));
    let step = ROUNDING * distance(min, max);
    let rounded =
        |point: Point| [0, 1].map(|axis| ((point[axis] - min[axis]) / step).round() as i64);
    let mut all = outlines.to_vec();
    let is_finite = |curve: &Curve| {
        curve
            .0
            .as_flattened()
            .iter()
            .all(|number| number.is_finite())
    };
    if !step.is_normal() || !outlines.iter().flatten().all(is_finite) {
        return all;
    }
    let mut welded = BTreeMap::new();
    for curve in all.iter_mut().flatten() {
        for (index, end) in [0, curve.0.len() - 1].into_iter().zip(curve.ends()) {
            let [x, y] = *welded.entry(rounded(end)).or_insert(end);
            if [x, y] != end {
                let weight = curve.0[index][2];
                curve.0[index] = [x * weight, y * weight, weight];
            }
        }
    }

    let mut unpaired = BTreeMap::<_, Vec<[usize; 2]>>::new();
    for (outline, curves) in outlines.iter().enumerate() {
        for (index, curve) in curves.iter().enumerate() {
            // The middle tells apart arcs that differ only in their weights.
            let middle = rounded(curve.split(0.5)[0].ends()[1]);
            let mut own = Vec::from_iter(curve.control_points().map(rounded));
            let mut partner = Vec::from_iter(own.iter().rev().copied());
            if is_even_odd {
                // The direction does not count, so both curves get the same key.
                own = own.min(partner);
                partner = own.clone();
            }
            let Some(other) = unpaired.get_mut(&(middle, partner)).and_then(Vec::pop) else {
                unpaired
                    .entry((middle, own))
                    .or_default()
                    .push([outline, index]);
                continue;
            };
            for [outline, index] in [[outline, index], other] {
                all[outline][index] = Curve::through(&all[outline][index].ends());
            }
        }
    }
    all
}
