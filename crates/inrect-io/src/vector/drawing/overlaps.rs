//! Strokes that lie on each other but end at different places, as when a side is drawn whole and again in two.
//!
//! Each is cut at the joints that it passes. Pieces that overlap then do so from end to end, and the first is kept.

use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::placement::ROUGH_COPY;
use super::sketch::{Sketch, around};
use super::stroke::Stroke;
use super::{Tolerances, loops};
use crate::vector::Point;
use crate::{Limits, Result};
use inrect_query::geometry::curve::{Curve, bounds_of, distance, extent_of};

/// For each stroke, the pieces of it that repeat no earlier one; or `None` if nothing is repeated.
pub(super) fn remove(
    strokes: &[&Stroke],
    joints: Vec<Point>,
    tolerances: Tolerances,
    limits: Limits,
) -> Result<Option<Vec<Vec<Stroke>>>> {
    let joints = RTree::bulk_load(joints);
    let mut kept: Vec<Sketch> = Vec::new();
    let mut boxes: RTree<GeomWithData<Rectangle<Point>, usize>> = RTree::new();
    let mut left = Vec::new();
    let mut has_repeats = false;
    let mut vertices = 0;
    for stroke in strokes {
        let mut pieces = Vec::new();
        let mut is_whole = true;
        for curves in cut_at_joints(stroke, &joints, tolerances.snap) {
            let piece = stroke.with_curves(curves);
            let sketch = Sketch::of_piece(&piece, tolerances.rounding, limits)?;
            vertices += sketch.edge_count() as u64;
            limits.check_vertices(vertices)?;
            let tolerance = loops::repeat_tolerance(sketch.size, tolerances.snap);
            let is_repeat = |earlier: &Sketch| {
                let margin = tolerance.max(sketch.blur(earlier));
                sketch.runs_along(earlier, margin) && earlier.runs_along(&sketch, margin)
            };
            let start = around(AABB::from_point(piece.ends()[0]), tolerances.snap);
            if boxes.locate_in_envelope_intersecting(&start).any(|earlier| is_repeat(&kept[earlier.data])) {
                is_whole = false;
                continue;
            }
            let [min, max] = sketch.bounds;
            boxes.insert(GeomWithData::new(Rectangle::from_corners(min, max), kept.len()));
            kept.push(sketch);
            pieces.push(piece);
        }
        if is_whole {
            pieces[0].entities = stroke.entities;
        }
        has_repeats |= !is_whole;
        left.push(pieces);
    }
    Ok(has_repeats.then_some(left))
}

/// The loops that do not run along the strokes all the way. A hatch often has only a rough copy of their curves.
pub(super) fn without_retraced(
    loops: Vec<Stroke>,
    strokes: &[Stroke],
    tolerances: Tolerances,
    limits: Limits,
) -> Result<Vec<Stroke>> {
    if loops.is_empty() || strokes.is_empty() {
        return Ok(loops);
    }
    let drawn = Sketch::of_all(strokes, tolerances.rounding, limits)?;
    let mut kept = Vec::new();
    for stroke in loops {
        let sketch = Sketch::of_loop(&stroke, tolerances.rounding, limits)?;
        let (blur, rough) = (sketch.blur(&drawn), ROUGH_COPY * sketch.width);
        let is_rough_copy = || sketch.touches(&drawn, blur) && sketch.runs_along(&drawn, rough);
        if !sketch.runs_along(&drawn, tolerances.slip.max(blur)) && !is_rough_copy() {
            kept.push(stroke);
        }
    }
    Ok(kept)
}

/// Cuts each stroke where another ends on it.
pub(super) fn cut_at_ends(strokes: &[Stroke], snap: f64) -> Vec<Stroke> {
    let ends = RTree::bulk_load(strokes.iter().flat_map(Stroke::ends).collect());
    let pieces_of = |stroke: &Stroke| {
        let counts = [stroke.entities].into_iter().chain(std::iter::repeat(0));
        let pieces = cut_at_joints(stroke, &ends, snap).into_iter().zip(counts);
        Vec::from_iter(pieces.map(|(curves, entities)| Stroke { entities, ..stroke.with_curves(curves) }))
    };
    strokes.iter().flat_map(pieces_of).collect()
}

fn cut_at_joints(stroke: &Stroke, joints: &RTree<Point>, snap: f64) -> Vec<Vec<Curve>> {
    let mut pieces = Vec::new();
    let mut piece = Vec::new();
    for curve in &stroke.curves {
        let controls = curve.control_points();
        let [min, max] = bounds_of(controls.clone());
        let tolerance = loops::repeat_tolerance(extent_of(controls), snap);
        let [start, end] = curve.ends();
        let mut cuts = Vec::new();
        for &joint in joints.locate_in_envelope(&around(AABB::from_corners(min, max), snap)) {
            if distance(joint, start) <= snap {
                if !piece.is_empty() {
                    pieces.push(std::mem::take(&mut piece));
                }
            } else if distance(joint, end) > snap {
                cuts.extend(curve.parameter_of(joint, tolerance));
            }
        }
        cuts.sort_by(f64::total_cmp);
        let mut rest = curve.clone();
        let mut done = 0.0;
        for cut in cuts {
            let [before, after] = rest.split((cut - done) / (1.0 - done));
            piece.push(before);
            pieces.push(std::mem::take(&mut piece));
            rest = after;
            done = cut;
        }
        piece.push(rest);
    }
    pieces.push(piece);
    pieces
}
