//! Takes the seams out of a filled path. A seam is a curve that two subpaths run along in opposite
//! directions, so that it changes no winding number.

use std::collections::BTreeMap;

use super::curve::Curve;
use super::planar::{Point, bounds_of, distance};

/// Two points are the same if they agree to this fraction of the path's size.
const ROUNDING: f64 = 1e-9;

/// Replaces both curves of each seam with their chord. The chords cancel exactly, while flattened
/// curves would leave a gap.
pub(super) fn straightened(outlines: &[Vec<Curve>]) -> Vec<Vec<Curve>> {
    let [min, max] = bounds_of(outlines.iter().flatten().flat_map(Curve::control_points));
    let step = ROUNDING * distance(min, max);
    let rounded =
        |point: Point| [0, 1].map(|axis| ((point[axis] - min[axis]) / step).round() as i64);
    let mut all = outlines.to_vec();
    if !step.is_normal() {
        return all;
    }
    let mut unpaired = BTreeMap::<_, Vec<[usize; 2]>>::new();
    for (outline, curves) in outlines.iter().enumerate() {
        for (index, curve) in curves.iter().enumerate() {
            // The middle tells apart arcs that differ only in their weights.
            let middle = rounded(curve.split(0.5)[0].ends()[1]);
            let controls = Vec::from_iter(curve.control_points().map(rounded));
            let reversed = Vec::from_iter(controls.iter().rev().copied());
            let Some(other) = unpaired.get_mut(&(middle, reversed)).and_then(Vec::pop) else {
                unpaired
                    .entry((middle, controls))
                    .or_default()
                    .push([outline, index]);
                continue;
            };
            for [outline, index] in [[outline, index], other] {
                all[outline][index] = Curve::through(&outlines[outline][index].ends());
            }
        }
    }
    all
}
