//! Which format a file is in: by its content first, and its extension second.

use crate::{Error, Result, Source, raster, text, vector};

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

/// Enough for a signature, and for the first rows of a text.
const HEAD_BYTES: u64 = 1 << 16;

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

    pub fn detect(source: &Source) -> Result<Self> {
        let head = source.head(HEAD_BYTES)?;
        if head.is_empty() {
            return Err(Error::on_line(1, "the file is empty"));
        }
        if let Some(format) = Self::by_signature(&head) {
            return Ok(format);
        }
        if let Some(name) = unsupported(&head) {
            return Err(Error::new(format!("this is {name}, which inrect does not read: convert it first")));
        }
        // A .csv may as well hold a grid or points, so there its content alone decides.
        let claimed = Self::named(&source.extension()).filter(|&format| format != Self::Csv);
        match (Self::of_text(&head, claimed)?, claimed) {
            (Some(format), _) | (None, Some(format)) => Ok(format),
            (None, None) if text::is_text(&head) => Ok(Self::Grid),
            (None, None) => {
                let known = Self::names().collect::<Vec<_>>().join(", ");
                Err(Error::new(format!("the content is in no format that inrect reads ({known})")))
            }
        }
    }

    fn by_signature(head: &[u8]) -> Option<Self> {
        match head {
            [0x89, b'P', b'N', b'G', ..] => Some(Self::Png),
            [b'P', b'1'..=b'6', b' ' | b'\t' | b'\r' | b'\n' | b'#', ..] => Some(Self::Pnm),
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Some(Self::Tiff),
            [0xff, 0xd8, 0xff, ..] => Some(Self::Jpeg),
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some(Self::WebP),
            [b'B', b'M', _, _, _, _, _, _, _, _, _, _, _, _, _, 0, 0, 0, ..] => Some(Self::Bmp),
            [0, 0, 0x27, 0x0a, ..] | [b'P', b'K', 3, 4, ..] => Some(Self::Shapefile),
            [b'f', b'g', b'b', _, b'f', b'g', b'b', ..] => Some(Self::FlatGeobuf),
            _ if head.starts_with(b"\x93NUMPY") => Some(Self::Npy),
            _ if head.starts_with(b"SQLite format 3\0") => Some(Self::GeoPackage),
            _ if head.starts_with(b"AutoCAD Binary DXF") => Some(Self::Dxf),
            _ => None,
        }
    }

    fn of_text(head: &[u8], claimed: Option<Self>) -> Result<Option<Self>> {
        let Ok(text) = text::decode(head) else { return Ok(None) };
        Ok(if vector::geojson::starts_like_it(&text) {
            Some(Self::GeoJson)
        } else if vector::dxf::starts_like_it(&text) {
            Some(Self::Dxf)
        } else if raster::ros::starts_like_it(&text) {
            Some(Self::RosMap)
        } else if vector::csv::starts_like_it(&text) {
            Some(Self::Csv)
        } else if vector::wkt::starts_like_it(&text) {
            Some(Self::Wkt)
        } else if text::points::starts_like_a_list(&text) {
            match claimed {
                _ if text::grid::read(&text, None).is_err() => Some(Self::Points),
                Some(Self::Grid | Self::Points) => claimed,
                _ => {
                    return Err(Error::new(
                        "two columns of 0 and 1 could be a grid or a ring: add --format grid or --format points",
                    ));
                }
            }
        } else {
            text::grid::starts_like_one(&text).then_some(Self::Grid)
        })
    }
}

/// Formats that people may bring by mistake.
fn unsupported(head: &[u8]) -> Option<&'static str> {
    let signatures: [(usize, &[u8], &str); 9] = [
        (0, b"GIF8", "a GIF image"),
        (4, b"ftyp", "a HEIF or AVIF image, or a video"),
        (4, b"jP  ", "a JPEG 2000 image"),
        (0, b"%PDF", "a PDF document"),
        (0, b"\x1f\x8b", "compressed with gzip"),
        (0, b"AC10", "a DWG drawing"),
        (0, b"PAR1", "a Parquet file"),
        (0, b"<?xml", "XML, such as SVG, KML or GML"),
        (0, b"<svg", "an SVG drawing"),
    ];
    signatures
        .into_iter()
        .find(|(start, bytes, _)| head.get(*start..).is_some_and(|rest| rest.starts_with(bytes)))
        .map(|entry| entry.2)
}
