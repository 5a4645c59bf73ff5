//! The formats that are read, and their names.

use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Grid,
    Png,
    Pnm,
    Tiff,
    Jpeg,
    WebP,
    Bmp,
    Npy,
    RosMap,
    GeoJson,
    Wkt,
    Points,
    Csv,
    GeoPackage,
    Shapefile,
    FlatGeobuf,
    Dxf,
}

/// Each format with its names for `--format`, the first being the usual one. They are also its extensions.
const NAMES: &[(Format, &[&str])] = &[
    (Format::Grid, &["grid", "text"]),
    (Format::Png, &["png"]),
    (Format::Pnm, &["pnm", "pbm", "pgm", "ppm"]),
    (Format::Tiff, &["tiff", "tif", "geotiff"]),
    (Format::Jpeg, &["jpeg", "jpg"]),
    (Format::WebP, &["webp"]),
    (Format::Bmp, &["bmp"]),
    (Format::Npy, &["npy"]),
    (Format::RosMap, &["ros", "yaml", "yml"]),
    (Format::GeoJson, &["geojson", "ndjson", "geojsonl", "geojsons", "geojsonseq", "jsonl"]),
    (Format::Wkt, &["wkt"]),
    (Format::Points, &["points", "xy", "ring"]),
    (Format::Csv, &["csv", "tsv"]),
    (Format::GeoPackage, &["gpkg", "geopackage"]),
    (Format::Shapefile, &["shp", "shapefile", "zip", "shz"]),
    (Format::FlatGeobuf, &["fgb", "flatgeobuf"]),
    (Format::Dxf, &["dxf"]),
];

impl Format {
    pub fn named(name: &str) -> Option<Self> {
        NAMES.iter().find(|(_, names)| names.iter().any(|known| known.eq_ignore_ascii_case(name))).map(|entry| entry.0)
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        NAMES.iter().map(|(_, names)| names[0])
    }

    /// Whether it holds geometries rather than pixels.
    pub fn is_vector(self) -> bool {
        use Format::*;
        matches!(self, GeoJson | Wkt | Points | Csv | GeoPackage | Shapefile | FlatGeobuf | Dxf)
    }
}

/// In lower case; empty if there is none.
pub(crate) fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
