//! Readers and writers for layers of features.
//!
//! Each format that can be read is a module with an `open` function that returns a [`Layer`], and
//! [`open`] dispatches to them. Reading has two steps, so that a large layer streams through all
//! cores. The layer's iterator only finds the bytes of each feature, on one thread.
//! [`RawFeature::decode`] then parses them, on any thread.
//!
//! Each format that can be written implements [`Writer`], and has a row in the table in
//! `output.rs`. [`Output`] wraps the writer with the checks that all formats share.

mod archive;
mod bytes;
mod canvas;
mod choice;
pub(crate) mod csv;
mod drawing;
pub(crate) mod dxf;
mod field;
mod flatgeobuf;
pub(crate) mod geojson;
#[cfg(not(target_family = "wasm"))]
mod geopackage;
#[cfg(not(target_family = "wasm"))]
mod geoparquet;
pub(crate) mod kml;
mod layer;
mod names;
mod obstacles;
mod options;
mod outline;
mod output;
mod points;
mod shapefile;
mod svg;
#[cfg(test)]
pub(crate) mod testing;
pub(crate) mod topojson;
pub(crate) mod wkt;
mod writer;
mod written_crs;
mod xml;

pub use canvas::Canvas;
pub use field::{Field, FieldType, merge_fields};
pub use inrect_data::SvgUnits;
pub use inrect_data::geometry::geojson::{Attributes, Feature};
pub use inrect_data::geometry::{CurvedPolygon, Geometry, Point, Polygon, Shape};
pub use layer::{Layer, RawFeature, next_batch};
pub use options::ReadOptions;
pub use output::{LayerFormat, Output, check_value};
pub use writer::{Row, Schema, Writer};

use field::{blob_value, real_value};
use inrect_data::geometry::wkb;

use crate::{Error, Format, Result, Source, text};

/// Opens a layer of a source that is in the given format. Fails if an option does not apply to that
/// format.
pub fn open(source: &Source, format: Format, options: ReadOptions) -> Result<Layer> {
    let is_drawing = format.is_drawing();
    if options.snap.is_some() && !is_drawing {
        return Err(Error::new("")
            .mention("snap")
            .text(" applies only to DXF and SVG"));
    }
    if options.skip_layer.is_some() && !is_drawing {
        return Err(Error::option("skip_layer", "applies only to DXF and SVG"));
    }
    if matches!(options.svg_units, SvgUnits::User | SvgUnits::Page) && format != Format::Svg {
        return Err(Error::option("units", "user and page apply only to SVG"));
    }
    if options.columns.is_some() && format != Format::Points {
        return Err(Error::option("columns", "applies only to a list of points"));
    }
    let has_layers = is_drawing
        || matches!(
            format,
            Format::GeoPackage
                | Format::Shapefile
                | Format::FlatGeobuf
                | Format::Csv
                | Format::GeoParquet
                | Format::TopoJson
        );
    if let Some(layer) = options.layer.filter(|_| !has_layers) {
        return Err(Error::new(format!(
            "layer {layer:?} was asked for, but this format has no layers"
        )));
    }
    match format {
        Format::GeoJson => geojson::open(&text::in_utf8(source)?, options),
        Format::Wkt => wkt::open(&text::in_utf8(source)?, options),
        Format::Csv => csv::open(&text::in_utf8(source)?, options)?.with_prj(source, options),
        #[cfg(not(target_family = "wasm"))]
        Format::GeoPackage => geopackage::open(source, options),
        Format::Shapefile => shapefile::open(source, options),
        Format::FlatGeobuf => flatgeobuf::open(source, options),
        #[cfg(not(target_family = "wasm"))]
        Format::GeoParquet => geoparquet::open(source, options),
        Format::TopoJson => topojson::open(source, options),
        Format::Dxf => dxf::open(source, options),
        Format::Svg => svg::open(source, options),
        Format::Kml => kml::open(source, options),
        Format::Points => points::open(source, options),
        _ => Err(Error::new(
            "this file holds pixels, and geometries are needed",
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::ReadOptions;
    use super::testing::*;
    use crate::crs::Crs;

    #[test]
    fn an_option_of_another_format_is_refused() {
        let wkt = source("a.wkt", "POLYGON EMPTY");
        let snap = ReadOptions {
            snap: Some(1.0),
            ..options()
        };
        assert_fails(open_with(&wkt, snap), "snap applies only to DXF and SVG");
        let layer = ReadOptions {
            layer: Some("a"),
            ..options()
        };
        assert_fails(open_with(&wkt, layer), "this format has no layers");
    }

    #[test]
    fn a_list_of_points_is_one_feature() {
        let layer = open("a.csv", "lat,lon\n0,0\n0,4\n3,0\n0,0\n").unwrap();
        assert_eq!(layer.crs, Crs::guessed_lon_lat());
        assert_eq!(polygons(&features(layer)[0]), [[TRIANGLE]]);
    }
}
