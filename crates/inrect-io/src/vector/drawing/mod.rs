//! Material from the lines of a drawing: strokes → loops → nested loops → polygons, with what else may be a cut.

mod crossings;
mod faces;
mod loops;
mod nesting;
mod outlines;
mod overlaps;
mod placement;
mod sheets;
mod sketch;
mod strays;
mod stroke;

use inrect_query::geometry::curve::extent_of;

pub(super) use strays::obstacles_of;
pub(super) use stroke::{Place, Stroke};

use super::{Geometry, Request};
use crate::{Error, Result};
use faces::Faces;
use outlines::Outlines;
use strays::Strays;

/// Without `--snap`, ends are joined within this share of the drawing's size.
const DEFAULT_SNAP: f64 = 1e-6;

/// Without `--snap`, a slip of the hand or of an export may be as large as this share of the drawing's size.
const DEFAULT_SLIP: f64 = 1e-4;

#[derive(Clone, Copy)]
struct Tolerances {
    /// What the rounding of the drawing's numbers may amount to.
    rounding: f64,
    /// Ends within this distance are joined.
    snap: f64,
    /// Loose ends this near are joined, loops that overlap by this much only touch, and two that stay this near may be one.
    slip: f64,
}

pub(super) struct Material {
    /// One for each outer loop, with its layer.
    pub shapes: Vec<(Geometry, String)>,
    /// The strokes that belong to no loop.
    pub open: Vec<Stroke>,
    /// Counts, and what is said of each.
    pub remarks: Vec<(usize, String)>,
    /// Why there are no shapes, if there are none.
    pub fault: Option<Error>,
}

/// `fills` are the outlines of filled areas.
pub(super) fn material(strokes: Vec<Stroke>, fills: &[Stroke], request: Request) -> Result<Material> {
    let size = extent_of(strokes.iter().flat_map(Stroke::control_points));
    let rounding = DEFAULT_SNAP * size;
    let tolerances = Tolerances {
        rounding,
        snap: request.snap.unwrap_or(rounding),
        slip: request.snap.unwrap_or(DEFAULT_SLIP * size),
    };
    let entities = strokes.len();
    let Outlines { faces, closed_gaps, extended, size } = outlines::find(strokes, tolerances, request)?;
    let Faces { loops, shared, open, inner_cells, repeats, specks } = faces;
    let nested = nesting::shapes(&loops, tolerances, request)?;
    let mut remarks = Vec::new();
    let mut note = |count: usize, text: &str| remarks.extend((count > 0).then(|| (count, text.to_owned())));
    note(repeats + nested.repeats, &format!("of {entities} entities repeat others; what is drawn twice counts once"));
    note(specks, "lines are shorter than the snap, and are left out");
    let mut strays = Strays::new(&nested, tolerances, request.limits);
    let mut fault = None;
    if !request.as_obstacles {
        note(closed_gaps * usize::from(request.snap.is_none()), "small gaps in outlines were closed");
        note(strays.add(&shared, false)?, "edges are shared by loops, which are joined; the edges are obstacles");
        note(extended, "loops have lines that end on them outside; what those enclose counts as material");
        note(inner_cells, "cells have shared edges all round, and count as material; a hole needs a closed polyline");
        let within = strays.add(fills, true)?;
        note(within, "filled areas lie within material, and are obstacles");
        note(fills.len() - within, "filled areas lie outside material, and are left out");
        let frames = nested.shapes.iter().filter(|shape| sheets::is_paper_size(&nested.sketches[shape.loops[0]]));
        note(frames.count(), "outer loops have a standard paper size; if one is the sheet's border, leave it out");
        fault = strays.add_open(&open, size, &mut note)?;
    }
    let cuts = strays.cuts;
    let shape_of = |(shape, cuts): (nesting::Shape, _)| {
        (Geometry { polygons: shape.polygons, cuts, ..Geometry::default() }, loops[shape.loops[0]].layer.clone())
    };
    Ok(Material { shapes: nested.shapes.into_iter().zip(cuts).map(shape_of).collect(), open, remarks, fault })
}
