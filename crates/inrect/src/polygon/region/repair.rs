//! Repair by overlay: a ring encloses the points of non-zero winding number, and the region is the union of each
//! shell minus its holes.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::{IntOverlayOptions, Overlay, ShapeType};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;

use super::Part;
use crate::polygon::Point;
use crate::polygon::chains::Chains;

type Ring = Vec<IntPoint<i64>>;

/// The overlay works on integers of up to 62 bits. Scaled by a power of two to 60, the largest coordinates are held
/// exactly, and no point moves by more than a small fraction of their ulp.
const BITS: i32 = 60;

pub(super) fn repair(parts: &[Part]) -> Vec<Part> {
    let corners = parts.iter().flat_map(|part| part.bounds.min.into_iter().chain(part.bounds.max));
    let largest = corners.fold(1e-100, |largest, coordinate| coordinate.abs().max(largest));
    let scale = 2f64.powi(BITS - 1 - largest.log2().floor() as i32);
    let enclosed = |points: &[Point]| {
        let ring = points
            .iter()
            .map(|point| IntPoint::new((point[0] * scale).round() as i64, (point[1] * scale).round() as i64));
        overlay(&[ring.collect()], &[]).concat()
    };
    let pieces = parts.iter().flat_map(|part| {
        let mut rings = part.rings.iter().map(|(_, points, _)| enclosed(points));
        let (shell, holes) = (rings.next().unwrap_or_default(), rings.flatten().collect::<Vec<_>>());
        if holes.is_empty() { shell } else { overlay(&shell, &holes).concat() }
    });
    let part_of = |shape: Vec<Ring>| {
        let mut rings = Chains::default();
        for ring in shape {
            rings.push(
                ring.iter().chain(ring.first()).map(|point| [point.x as f64 / scale, point.y as f64 / scale]),
                true,
            );
        }
        Part::new(rings)
    };
    overlay(&pieces.collect::<Vec<_>>(), &[]).into_iter().filter_map(part_of).collect()
}

/// The polygons that `kept` encloses and `cut` does not. Shells come out counter-clockwise, and holes clockwise.
fn overlay(kept: &[Ring], cut: &[Ring]) -> Vec<Vec<Ring>> {
    let edges = kept.iter().chain(cut).map(Vec::len).sum();
    let mut overlay = Overlay::<i64>::new_custom(edges, IntOverlayOptions::ogc(), Default::default());
    overlay.add_source(kept, ShapeType::Subject);
    overlay.add_source(cut, ShapeType::Clip);
    overlay.overlay(OverlayRule::Difference, FillRule::NonZero)
}
