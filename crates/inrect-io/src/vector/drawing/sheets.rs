//! A drawing's frame looks like the largest part in it.

use super::sketch::Sketch;

/// A5 to A0 in millimetres, and Letter, Legal, ANSI B to E and Arch C to E in inches.
const METRIC: [[f64; 2]; 6] =
    [[148.0, 210.0], [210.0, 297.0], [297.0, 420.0], [420.0, 594.0], [594.0, 841.0], [841.0, 1189.0]];
const IMPERIAL: [[f64; 2]; 9] = [
    [8.5, 11.0],
    [8.5, 14.0],
    [11.0, 17.0],
    [17.0, 22.0],
    [22.0, 34.0],
    [34.0, 44.0],
    [18.0, 24.0],
    [24.0, 36.0],
    [36.0, 48.0],
];

/// Sizes are rounded by this share when they are converted.
const TOLERANCE: f64 = 0.002;

/// Whether a loop is an upright rectangle of such a size, in either unit.
pub(super) fn is_paper_size(sketch: &Sketch) -> bool {
    let [width, height] = [0, 1].map(|axis| sketch.bounds[1][axis] - sketch.bounds[0][axis]);
    let is_near = |length: f64, wanted: f64| (length / wanted - 1.0).abs() < TOLERANCE;
    let mut sizes = METRIC.into_iter().chain(IMPERIAL).chain(IMPERIAL.map(|size| size.map(|inches| 25.4 * inches)));
    is_near(sketch.area.abs() / 2.0, width * height)
        && sizes.any(|[short, long]| is_near(width.min(height), short) && is_near(width.max(height), long))
}
