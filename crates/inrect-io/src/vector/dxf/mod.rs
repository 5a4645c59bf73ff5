//! DXF drawings: pairs → entities → strokes of curves, which [`drawing`] turns into polygons.
//!
//! The pairs are read here and not by a crate, because an entity of an unknown kind must be an error: skipping it
//! could lose a hole.

mod entities;
mod geometry;
mod pairs;
mod spline;
mod write;

use serde_json::json;

pub(crate) use pairs::starts_like_it;
pub(super) use write::create;

use super::drawing::{self, Material};
use super::{Attributes, Feature, Field, Geometry, Kind, Layer, Request};
use crate::{Error, Result, Source};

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

pub(super) fn open(source: &Source, request: Request) -> Result<Layer> {
    let drawing = pairs::read(&source.bytes()?, source.encoding())?;
    let entities::Found { strokes, fills, points, mut notes } = entities::visible(&drawing, request)?;
    if strokes.is_empty() && (!request.as_obstacles || (points.is_empty() && fills.is_empty())) {
        notes.insert(0, "the drawing has no lines, arcs, circles, polylines, ellipses or splines".into());
        return Err(Error::new(notes.join("; ")));
    }
    let Material { shapes, open, remarks, fault } = drawing::material(strokes, &fills, request)?;
    fault.map_or(Ok(()), Err)?;
    notes.extend(remarks.iter().map(|(count, text)| format!("{count} {text}")));
    let feature_of = |(geometry, layer): (Geometry, String)| Feature {
        id: None,
        attributes: Attributes::from_iter([("layer".into(), json!(layer))]),
        geometry: Ok(geometry),
    };
    let mut features: Vec<Feature> = shapes.into_iter().map(feature_of).collect();
    if request.as_obstacles {
        let mut loose = Geometry { points, is_collection: true, ..Geometry::default() };
        for (stroke, is_solid) in open.iter().map(|line| (line, false)).chain(fills.iter().map(|fill| (fill, true))) {
            loose.cuts.extend(drawing::obstacles_of(stroke, is_solid, request.limits)?);
        }
        features.push(Ok(loose).into());
    }
    let units = drawing.units.and_then(|code| UNITS.get(code.checked_sub(1)?)).map(|&name| name.into());
    Ok(Layer {
        units,
        notes,
        fields: vec![Field { name: "layer".into(), kind: Kind::Text }],
        ..Layer::held(features.into_iter().map(|feature| || feature))
    })
}
