//! SVG: each visible shape or path is a feature, in the user units of the outermost `svg`.
//!
//! `roxmltree`, `svgtypes` and `simplecss` do the parsing. `usvg` would not do: it has single precision, and it turns
//! arcs into cubics that bulge out of them, so a rectangle would stick out.

mod outline;
mod style;
mod viewport;
mod walk;
pub(super) mod write;

use inrect::polygon::{self, Obstacle};
use inrect_query::geometry::curve::{Curve, bounds_of, straighten};
use rstar::RTree;
use rstar::primitives::Rectangle;

pub use viewport::Canvas;

use super::{Feature, Field, Geometry, Kind, Layer, Request, archive, xml};
use crate::{Error, Limits, Result, Source};
use walk::{Figure, Walker};

pub(super) fn open(source: &Source, request: Request) -> Result<Layer> {
    let bytes = match source.head(2)? == b"\x1f\x8b" {
        true => archive::unpack(flate2::bufread::GzDecoder::new(source.open()?), xml::MOST_BYTES)?.into(),
        false => source.bytes()?,
    };
    let text = xml::decode(&bytes)?;
    let document = xml::parse(&text)?;
    if document.root_element().tag_name().name() != "svg" {
        return Err(Error::new("not SVG: the outermost element is no <svg>"));
    }
    let (figures, mut notes) = Walker::figures(&document, request)?;
    if figures.is_empty() && !request.as_obstacles {
        notes.insert(0, "the drawing has no visible shape with an area".into());
        return Err(Error::new(notes.join("; ")));
    }
    let canvas = Canvas::of(document.root_element());
    let (units, scale_note) = canvas.units();
    if !request.as_obstacles {
        notes.extend(scale_note.into_iter().chain(note_on_nesting(&figures)));
    }
    let has_names = figures.iter().any(|figure| figure.name.is_some());
    let fields = has_names.then(|| Field { name: "name".into(), kind: Kind::Text }).into_iter().collect();
    let limits = request.limits;
    let decoders = figures.into_iter().map(move |figure| move || feature_of(figure, limits));
    Ok(Layer { units, fields, notes, canvas: Some(canvas), ..Layer::held(decoders) })
}

fn feature_of(figure: Figure, limits: Limits) -> Feature {
    let geometry = geometry_of(&figure, limits).map_err(|error| error.within(&figure.place));
    let attributes = figure.name.map(|name| ("name".into(), name.into())).into_iter().collect();
    Feature { id: figure.id.map(Into::into), attributes, geometry }
}

fn geometry_of(figure: &Figure, limits: Limits) -> Result<Geometry> {
    let (outlines, mut geometry) = (figure.outlines.as_ref().map_err(Error::clone)?, Geometry::default());
    let mut rings = straighten(outlines, limits, &mut geometry.cuts)?;
    geometry.cuts.extend(rings.split_off(figure.ring_count).into_iter().map(Obstacle::Line));
    // One ring is filled by its winding number as it is, and so keeps every vertex.
    let is_plain = rings.len() == 1 && !figure.is_even_odd;
    geometry.polygons = if is_plain { vec![rings] } else { polygon::fill(&rings, figure.is_even_odd)? };
    Ok(geometry)
}

/// For a cutter, a part's holes are often drawn as shapes of their own.
fn note_on_nesting(figures: &[Figure]) -> Option<String> {
    let outlines = figures.iter().filter_map(|figure| figure.outlines.as_ref().ok());
    let bounds = outlines.map(|all| bounds_of(all.iter().flatten().flat_map(Curve::control_points)));
    let boxes: Vec<_> = bounds.map(|[min, max]| Rectangle::from_corners(min, max)).collect();
    let tree = RTree::bulk_load(boxes.clone());
    let is_within_another = |one: &&Rectangle<[f64; 2]>| {
        let holds_it = |other: &Rectangle<[f64; 2]>| (0..2).all(|axis| other.upper()[axis] > one.upper()[axis]);
        tree.locate_all_at_point(&one.lower()).any(holds_it)
    };
    let count = boxes.iter().filter(is_within_another).count();
    (count > 0).then(|| {
        format!("{count} shapes lie within the bounds of others, and are features of their own; a hole must be part of its path")
    })
}
