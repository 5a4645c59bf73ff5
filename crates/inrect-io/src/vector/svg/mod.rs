//! SVG: each visible shape or path is a feature, in the user units of the outermost `svg`.
//!
//! `roxmltree`, `svgtypes` and `simplecss` do the parsing. `usvg` would not do: it has single precision, and it turns
//! arcs into cubics that bulge out of them, so a rectangle would stick out.

mod outline;
mod style;
mod viewport;
mod walk;
pub(super) mod write;

use std::collections::BTreeMap;

use inrect::polygon;
use inrect_query::geometry::curve::{Curve, bounds_of, straighten};
use rstar::RTree;
use rstar::primitives::Rectangle;

pub use viewport::Canvas;

use super::drawing::{self, Stroke};
use super::{Feature, Field, Geometry, Kind, Layer, Request, archive, xml};
use crate::{Error, Limits, Result, Source};
use walk::{Figure, Paint, Walker};

pub(super) fn open(source: &Source, request: Request) -> Result<Layer> {
    let bytes = match source.head(2)? == b"\x1f\x8b" {
        true => archive::unpack(flate2::bufread::GzDecoder::new(source.open()?), xml::MOST_BYTES)?.into(),
        false => source.bytes()?,
    };
    let text = xml::decode(&bytes, source.encoding())?;
    let document = xml::parse(&text)?;
    if document.root_element().tag_name().name() != "svg" {
        return Err(Error::new("not SVG: the outermost element is no <svg>"));
    }
    let (all, mut notes) = Walker::figures(&document, &style::sheet_of(&document), request)?;
    let (mut figures, mut remarks) = (Vec::new(), BTreeMap::new());
    for figure in all {
        let content = content_of(&figure, request, &mut |count, text| *remarks.entry(text).or_default() += count);
        figures.extend(content.transpose().map(|content| (figure, content)));
    }
    notes.extend(remarks.iter().map(|(text, count): (&String, &usize)| format!("{count} {text}")));
    if figures.is_empty() && !request.as_obstacles {
        notes.insert(0, "the drawing has no visible shape with an area".into());
        return Err(Error::new(notes.join("; ")));
    }
    let canvas = Canvas::of(document.root_element());
    let (units, scale_note) = canvas.units();
    if !request.as_obstacles {
        notes.extend(scale_note.into_iter().chain(note_on_nesting(&figures)));
    }
    let has_names = figures.iter().any(|(figure, _)| figure.name.is_some());
    let fields = has_names.then(|| Field { name: "name".into(), kind: Kind::Text }).into_iter().collect();
    let limits = request.limits;
    let decoders = figures.into_iter().map(move |(figure, content)| move || feature_of(figure, content, limits));
    Ok(Layer { units, fields, notes, canvas: Some(canvas), ..Layer::held(decoders) })
}

enum Content {
    /// Its subpaths are filled when it is decoded.
    Filled {
        is_even_odd: bool,
    },
    Traced(Box<Geometry>),
}

/// `None` if it has no area. What is only stroked is read as a cutter reads it: as the lines of a drawing.
fn content_of(figure: &Figure, request: Request, remark: &mut dyn FnMut(usize, String)) -> Result<Option<Content>> {
    let subpaths = figure.subpaths.as_ref().map_err(|error| error.clone().within(figure.place))?;
    let has_area = |subpath: &Vec<Curve>| subpath.iter().flat_map(Curve::control_points).nth(2).is_some();
    let is_closed = |subpath: &Vec<Curve>| subpath[0].ends()[0] == subpath[subpath.len() - 1].ends()[1];
    match (figure.paint, &subpaths[..]) {
        (Paint::Filled { is_even_odd }, _) if subpaths.iter().any(has_area) => {
            return Ok(Some(Content::Filled { is_even_odd }));
        }
        (Paint::Stroked, [only]) if is_closed(only) => return Ok(Some(Content::Filled { is_even_odd: false })),
        _ => {}
    }
    let stroke_of = |(order, curves): (usize, &Vec<Curve>)| {
        let (layer, linetype) = Default::default();
        Stroke { curves: curves.clone(), layer, linetype, place: figure.place, order, entities: 1 }
    };
    let material = match drawing::material(subpaths.iter().enumerate().map(stroke_of).collect(), &[], request) {
        // In an icon, closed outlines may well cross.
        Err(_) if subpaths.iter().all(is_closed) => return Ok(Some(Content::Filled { is_even_odd: true })),
        outcome => outcome?,
    };
    if material.fault.is_some() {
        remark(1, "lines and open outlines have no area, and are left out; --snap closes a gap".into());
        return Ok(None);
    }
    material.remarks.into_iter().for_each(|(count, text)| remark(count, text));
    let mut geometry = Geometry::default();
    for (shape, _) in material.shapes {
        geometry.polygons.extend(shape.polygons);
        geometry.cuts.extend(shape.cuts);
    }
    for line in material.open.iter().filter(|_| request.as_obstacles) {
        geometry.cuts.extend(drawing::obstacles_of(line, false, request.limits)?);
    }
    Ok(Some(Content::Traced(geometry.into())))
}

fn feature_of(figure: Figure, content: Result<Content>, limits: Limits) -> Feature {
    let geometry = content.and_then(|content| match content {
        Content::Traced(geometry) => Ok(*geometry),
        Content::Filled { is_even_odd } => {
            filled(&figure.subpaths?, is_even_odd, limits).map_err(|error| error.within(figure.place))
        }
    });
    let attributes = figure.name.map(|name| ("name".into(), name.into())).into_iter().collect();
    Feature { id: figure.id.map(Into::into), attributes, geometry }
}

fn filled(subpaths: &[Vec<Curve>], is_even_odd: bool, limits: Limits) -> Result<Geometry> {
    let mut geometry = Geometry::default();
    let rings = straighten(subpaths, limits, &mut geometry.cuts)?;
    // One ring is filled by its winding number as it is, and so keeps every vertex.
    geometry.polygons =
        if rings.len() == 1 && !is_even_odd { vec![rings] } else { polygon::fill(&rings, is_even_odd)? };
    Ok(geometry)
}

/// For a cutter, a part's holes are often drawn as shapes of their own.
fn note_on_nesting(figures: &[(Figure, Result<Content>)]) -> Option<String> {
    let outlines = figures.iter().filter_map(|(figure, _)| figure.subpaths.as_ref().ok());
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
