//! DXF drawings: pairs → entities → strokes of curves → loops → polygons.
//!
//! The pairs are read here and not by a crate, because an entity of an unknown kind must be an error: skipping it
//! could lose a hole.

mod curve;
mod entities;
mod loops;
mod nesting;
mod overlaps;
mod pairs;
mod placement;
mod sketch;
mod spline;
mod write;

use serde_json::json;

pub(crate) use pairs::starts_like_it;
pub(super) use write::create;

use super::{Attributes, Feature, Field, Geometry, Kind, Layer, Record, Request};
use crate::{Error, Result, Source};
use curve::{Stroke, extent_of};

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
    /// Loops that overlap by this much only touch, and two that stay this near may be one.
    slip: f64,
}

pub(super) fn open(source: &Source, request: Request) -> Result<Layer> {
    let drawing = pairs::read(&source.bytes()?)?;
    let entities::Found { strokes, points, mut notes } = entities::model_space(&drawing, request)?;
    if strokes.is_empty() && (points.is_empty() || !request.as_obstacles) {
        return Err(Error::new(
            "the drawing has no lines, arcs, circles, polylines, ellipses or splines in model space",
        ));
    }
    let size = extent_of(strokes.iter().flat_map(Stroke::control_points));
    let rounding = DEFAULT_SNAP * size;
    let tolerances = Tolerances {
        rounding,
        snap: request.snap.unwrap_or(rounding),
        slip: request.snap.unwrap_or(DEFAULT_SLIP * size),
    };
    let entities = strokes.len();
    let joined = loops::join(strokes, tolerances, request)?;
    let nested = nesting::shapes(joined.loops, tolerances, request)?;
    let repeats = joined.repeats + nested.repeats;
    if repeats > 0 {
        notes.push(format!("{repeats} of {entities} entities repeat others; what is drawn twice counts once"));
    }
    let mut features = Vec::new();
    for shape in nested.shapes {
        let attributes = Attributes::from_iter([("layer".into(), json!(shape.layer))]);
        features.push(Feature {
            id: None,
            attributes,
            geometry: Ok(Geometry { polygons: shape.polygons, ..Geometry::default() }),
        });
    }
    if request.as_obstacles {
        let lines = joined
            .open
            .iter()
            .map(|stroke| curve::flatten(&stroke.curves, rounding, None, request.limits))
            .collect::<Result<_>>()?;
        features.push(Ok(Geometry { lines, points, is_collection: true, ..Geometry::default() }).into());
    }
    let count = features.len() as f64;
    let records =
        (1..).zip(features).map(move |(done, feature)| Ok(Record::new(0, f64::from(done) / count, || feature)));
    let units = drawing.units.and_then(|code| UNITS.get(code.checked_sub(1)?)).map(|&name| name.into());
    Ok(Layer { units, notes, fields: vec![Field { name: "layer".into(), kind: Kind::Text }], ..Layer::new(records) })
}
