//! Geometries and their curves, with parsers for one geometry in WKB, WKT or GeoJSON.
//!
//! Every parser returns a [`Geometry`], which becomes a [`Shape`] when it is to be searched. Arcs
//! and splines stay curves, in a [`CurvedPolygon`], so that a search can flatten them as finely as
//! it needs.

pub mod box_index;
pub mod bytes;
pub mod curve;
mod curved_polygon;
mod curved_ring;
mod facing;
pub mod geojson;
mod noding;
mod overlap;
pub mod planar;
mod seams;
mod shapes;
mod sql_mm;
pub mod subcurve;
pub mod svg_path;
mod thin_overlap;
mod transform;
pub mod wkb;
pub mod wkt;

pub use curved_polygon::CurvedPolygon;
pub use curved_ring::{CurvedRing, Side};
pub use planar::{Point, Polygon, bounds_of};
pub use shapes::{Geometry, Shape, is_lon_lat, looks_like_lon_lat, unsupported_type};

use inrect::grid::Rect;

use crate::{Limits, Result};

/// Parses one geometry from GeoJSON, WKT or hex WKB. The start of the text tells which it is.
pub fn parse_text(text: &str, limits: Limits) -> Result<Geometry> {
    if text.trim_start().starts_with('{') {
        geojson::feature(text, 1, limits, false).geometry
    } else if wkb::header_of_hex(text).is_some() {
        wkb::parse_hex(text, limits)
    } else {
        wkt::parse(text, limits)
    }
}

/// Returns the corners of a rectangle of pixels, where each pixel is a unit square.
pub fn corners_of_pixels(rect: Rect) -> [Point; 4] {
    let Rect {
        x,
        y,
        width,
        height,
    } = rect;
    [
        [x, y],
        [x + width, y],
        [x + width, y + height],
        [x, y + height],
    ]
    .map(|corner| corner.map(|c| c as f64))
}
