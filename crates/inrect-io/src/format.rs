//! Which format a file is in: by its content first, and its extension second.

use crate::{Error, Result, Source, text, vector};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Grid,
    Png,
    Pnm,
    GeoJson,
    Wkt,
    Points,
}

/// Each format with its names for `--format`, the first being the usual one. They are also its extensions.
const NAMES: &[(Format, &[&str])] = &[
    (Format::Grid, &["grid", "text"]),
    (Format::Png, &["png"]),
    (Format::Pnm, &["pnm", "pbm", "pgm", "ppm"]),
    (Format::GeoJson, &["geojson", "ndjson", "geojsonl", "geojsons", "geojsonseq", "jsonl"]),
    (Format::Wkt, &["wkt"]),
    (Format::Points, &["points", "xy", "ring"]),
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
        matches!(self, Self::GeoJson | Self::Wkt | Self::Points)
    }

    pub fn detect(source: &Source) -> Result<Self> {
        let head = source.head(HEAD_BYTES)?;
        if head.is_empty() {
            return Err(Error::on_line(1, "the file is empty"));
        }
        if let Some(format) = Self::by_signature(&head) {
            return Ok(format);
        }
        let claimed = Self::named(&source.extension());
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
            _ => None,
        }
    }

    fn of_text(head: &[u8], claimed: Option<Self>) -> Result<Option<Self>> {
        let Ok(text) = text::decode(head) else { return Ok(None) };
        Ok(if vector::geojson::starts_like_it(&text) {
            Some(Self::GeoJson)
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
