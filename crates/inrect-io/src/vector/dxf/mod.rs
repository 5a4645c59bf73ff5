//! DXF drawings: pairs → entities → strokes of curves → loops → polygons.
//!
//! The pairs are read here and not by a crate, because an entity of an unknown kind must be an error: skipping it
//! could lose a hole.

mod entities;
mod faces;
mod geometry;
mod loops;
mod nesting;
mod outlines;
mod overlaps;
mod pairs;
mod placement;
mod sheets;
mod sketch;
mod spline;
mod strays;
mod stroke;
mod write;

use inrect_query::geometry::curve::extent_of;
use serde_json::json;

pub(crate) use pairs::starts_like_it;
pub(super) use write::create;

use super::{Attributes, Feature, Field, Geometry, Kind, Layer, Request};
use crate::{Error, Result, Source};
use faces::Faces;
use outlines::Outlines;
use strays::Strays;
use stroke::Stroke;

/// Without `--snap`, ends are joined within this share of the drawing's size.
const DEFAULT_SNAP: f64 = 1e-6;

/// Without `--snap`, a slip of the hand or of an export may be as large as this share of the drawing's size.
const DEFAULT_SLIP: f64 = 1e-4;

/// The values of `$INSUNITS`, from 1 on.
const UNITS: [&str; 21] = [
    "in",
    "ft",
    "mi",
    "mm",
    "cm",
    "m",
    "km",
    "microinch",
    "mil",
    "yd",
    "angstrom",
    "nm",
    "um",
    "dm",
    "dam",
    "hm",
    "Gm",
    "au",
    "ly",
    "pc",
    "us-ft",
];

#[derive(Clone, Copy)]
struct Tolerances {
    /// What the rounding of the drawing's numbers may amount to.
    rounding: f64,
    /// Ends within this distance are joined.
    snap: f64,
    /// Loose ends this near are joined, loops that overlap by this much only touch, and two that stay this near may be one.
    slip: f64,
}

pub(super) fn open(source: &Source, request: Request) -> Result<Layer> {
    let drawing = pairs::read(&source.bytes()?)?;
    let entities::Found { strokes, fills, points, mut notes } = entities::visible(&drawing, request)?;
    if strokes.is_empty() && (!request.as_obstacles || (points.is_empty() && fills.is_empty())) {
        return Err(Error::new("the drawing has no lines, arcs, circles, polylines, ellipses or splines"));
    }
    let size = extent_of(strokes.iter().flat_map(Stroke::control_points));
    let rounding = DEFAULT_SNAP * size;
    let tolerances = Tolerances {
        rounding,
        snap: request.snap.unwrap_or(rounding),
        slip: request.snap.unwrap_or(DEFAULT_SLIP * size),
    };
    let entities = strokes.len();
    let Outlines { faces, closed_gaps } = outlines::find(strokes, tolerances, request)?;
    let Faces { loops, shared, open, inner_cells, repeats } = faces;
    let nested = nesting::shapes(&loops, tolerances, request)?;
    let mut note = |count: usize, text: &str| notes.extend((count > 0).then(|| format!("{count} {text}")));
    note(repeats + nested.repeats, &format!("of {entities} entities repeat others; what is drawn twice counts once"));
    let mut strays = Strays::new(&nested, tolerances, request.limits);
    let mut loose = Geometry { points, is_collection: true, ..Geometry::default() };
    if request.as_obstacles {
        for (stroke, is_solid) in open.iter().map(|line| (line, false)).chain(fills.iter().map(|fill| (fill, true))) {
            loose.cuts.extend(strays::obstacles_of(stroke, is_solid, request.limits)?);
        }
    } else {
        note(closed_gaps * usize::from(request.snap.is_none()), "small gaps in outlines were closed");
        note(strays.add(&shared, false)?, "edges are shared by loops, which are joined; the edges are obstacles");
        note(inner_cells, "cells have shared edges all round, and count as material; a hole needs a closed polyline");
        let within = strays.add(&fills, true)?;
        note(within, "filled areas lie within material, and are obstacles");
        note(fills.len() - within, "filled areas lie outside material, and are left out");
        let frames = nested.shapes.iter().filter(|shape| sheets::is_paper_size(&nested.sketches[shape.loops[0]]));
        note(frames.count(), "outer loops have a standard paper size; if one is the sheet's border, use --skip-layer");
        notes.extend(strays.add_open(&open, size)?);
        if nested.shapes.is_empty() {
            return Err(Error::new("the drawing has no closed outline"));
        }
    }
    let cuts = strays.cuts;
    let feature_of = |(shape, cuts): (nesting::Shape, _)| Feature {
        id: None,
        attributes: Attributes::from_iter([("layer".into(), json!(loops[shape.loops[0]].layer))]),
        geometry: Ok(Geometry { polygons: shape.polygons, cuts, ..Geometry::default() }),
    };
    let mut features: Vec<Feature> = nested.shapes.into_iter().zip(cuts).map(feature_of).collect();
    features.extend(request.as_obstacles.then(|| Ok(loose).into()));
    let units = drawing.units.and_then(|code| UNITS.get(code.checked_sub(1)?)).map(|&name| name.into());
    Ok(Layer {
        units,
        notes,
        fields: vec![Field { name: "layer".into(), kind: Kind::Text }],
        ..Layer::held(features.into_iter().map(|feature| || feature))
    })
}
