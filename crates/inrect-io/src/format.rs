//! The formats that are read, and their names.

use std::path::{Path, PathBuf};

/// A file format that can be read.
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
    Svg,
    Kml,
    GeoParquet,
    TopoJson,
}

/// The names of each format, which are also its file extensions. The first name is the usual one.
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
    (
        Format::GeoJson,
        &[
            "geojson",
            "ndjson",
            "geojsonl",
            "geojsons",
            "geojsonseq",
            "jsonl",
        ],
    ),
    (Format::Wkt, &["wkt"]),
    (Format::Points, &["points", "xy", "ring"]),
    (Format::Csv, &["csv", "tsv"]),
    (Format::GeoPackage, &["gpkg", "geopackage"]),
    (Format::Shapefile, &["shp", "shapefile", "zip", "shz"]),
    (Format::FlatGeobuf, &["fgb", "flatgeobuf"]),
    (Format::Dxf, &["dxf"]),
    (Format::Svg, &["svg", "svgz"]),
    (Format::Kml, &["kml", "kmz"]),
    (Format::GeoParquet, &["parquet", "geoparquet"]),
    (Format::TopoJson, &["topojson"]),
];

impl Format {
    /// This many bytes are enough for [`Self::by_signature`].
    pub(crate) const SIGNATURE_BYTES: u64 = 32;

    /// Returns the format with this name or extension, in upper or lower case.
    pub fn named(name: &str) -> Option<Self> {
        NAMES
            .iter()
            .find(|(_, names)| names.iter().any(|known| known.eq_ignore_ascii_case(name)))
            .map(|entry| entry.0)
    }

    /// Returns the format's usual name.
    pub fn name(self) -> &'static str {
        NAMES
            .iter()
            .find(|(format, _)| *format == self)
            .map_or("", |(_, names)| names[0])
    }

    /// Returns what people call the format, with its article.
    pub fn title(self) -> &'static str {
        match self {
            Self::Grid => "a text grid",
            Self::Png => "a PNG image",
            Self::Pnm => "a PNM image",
            Self::Tiff => "a TIFF image",
            Self::Jpeg => "a JPEG image",
            Self::WebP => "a WebP image",
            Self::Bmp => "a BMP image",
            Self::Npy => "a NumPy array",
            Self::RosMap => "a ROS map",
            Self::GeoJson => "GeoJSON",
            Self::Wkt => "WKT",
            Self::Points => "a list of points",
            Self::Csv => "a CSV table",
            Self::GeoPackage => "a GeoPackage",
            Self::Shapefile => "a shapefile or a zip archive",
            Self::FlatGeobuf => "FlatGeobuf",
            Self::Dxf => "a DXF drawing",
            Self::Svg => "an SVG drawing",
            Self::Kml => "KML",
            Self::GeoParquet => "GeoParquet",
            Self::TopoJson => "TopoJSON",
        }
    }

    /// Returns the usual name of every format.
    pub fn names() -> impl Iterator<Item = &'static str> {
        NAMES.iter().map(|(_, names)| names[0])
    }

    /// Returns all extensions of the formats that pass a test.
    pub(crate) fn extensions(holds: fn(Self) -> bool) -> impl Iterator<Item = &'static str> {
        NAMES
            .iter()
            .filter(move |(format, _)| holds(*format))
            .flat_map(|(_, names)| names.iter().copied())
    }

    /// Returns the format whose signature a file starts with. A zip archive counts as a shapefile.
    pub(crate) fn by_signature(head: &[u8]) -> Option<Self> {
        match head {
            [0x89, b'P', b'N', b'G', ..] => Some(Self::Png),
            [b'P', b'1'..=b'6', b' ' | b'\t' | b'\r' | b'\n' | b'#', ..] => Some(Self::Pnm),
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Some(Self::Tiff),
            [0xff, 0xd8, 0xff, ..] => Some(Self::Jpeg),
            _ if head.starts_with(b"RIFF") && head.get(8..12) == Some(b"WEBP") => Some(Self::WebP),
            // The size of a BMP's second header is under 256, which tells it from text.
            [b'B', b'M', ..] if head.get(15..18) == Some(&[0; 3]) => Some(Self::Bmp),
            [0, 0, 0x27, 0x0a, ..] | [b'P', b'K', 3, 4, ..] => Some(Self::Shapefile),
            [b'f', b'g', b'b', _, b'f', b'g', b'b', ..] => Some(Self::FlatGeobuf),
            // The first page starts with a byte that no text has.
            [b'P', b'A', b'R', b'1', 0x15, ..] => Some(Self::GeoParquet),
            _ if head.starts_with(b"\x93NUMPY") => Some(Self::Npy),
            _ if head.starts_with(b"SQLite format 3\0") => Some(Self::GeoPackage),
            _ if head.starts_with(b"AutoCAD Binary DXF") => Some(Self::Dxf),
            _ => None,
        }
    }

    /// Returns whether it is an image or an array, which can be cropped and may have sidecar files.
    pub fn is_image(self) -> bool {
        !self.is_vector() && !matches!(self, Self::Grid | Self::RosMap)
    }

    /// Returns whether it is a drawing, whose lines must be assembled into regions.
    pub fn is_drawing(self) -> bool {
        matches!(self, Self::Dxf | Self::Svg)
    }

    /// Returns whether it holds geometries rather than pixels.
    pub fn is_vector(self) -> bool {
        use Format::*;
        matches!(
            self,
            GeoJson
                | Wkt
                | Points
                | Csv
                | GeoPackage
                | Shapefile
                | FlatGeobuf
                | Dxf
                | Svg
                | Kml
                | GeoParquet
                | TopoJson
        )
    }
}

/// Returns a path's extension in lower case, or an empty string if there is none.
pub(crate) fn extension_of(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

/// Returns a path with a suffix added after its whole name, extension included.
pub(crate) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
