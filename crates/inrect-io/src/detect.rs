//! Which format a file is in: by its content first, and its extension second.

use crate::{Error, Format, Result, Source, raster, text, vector};

/// Enough for a signature, and for the first rows of a text.
const HEAD_BYTES: u64 = 1 << 16;

pub fn detect(source: &Source) -> Result<Format> {
    let head = source.head(HEAD_BYTES)?;
    if head.is_empty() {
        return Err(Error::on_line(1, "the file is empty"));
    }
    if let Some(format) = Format::by_signature(&head) {
        return Ok(format);
    }
    if let Some(name) = unsupported(&head) {
        return Err(Error::new(format!("this is {name}, which inrect does not read: convert it first")));
    }
    // A .csv may as well hold a grid or points, so there its content alone decides.
    let claimed = Format::named(&source.extension()).filter(|&format| format != Format::Csv);
    match (of_text(&head, claimed)?, claimed) {
        (Some(format), _) | (None, Some(format)) => Ok(format),
        (None, None) if text::is_text(&head) => Ok(Format::Grid),
        (None, None) => {
            let known = Format::names().collect::<Vec<_>>().join(", ");
            Err(Error::new(format!("the content is in no format that inrect reads ({known})")))
        }
    }
}

fn of_text(head: &[u8], claimed: Option<Format>) -> Result<Option<Format>> {
    let Ok(text) = text::decode(head) else { return Ok(None) };
    Ok(if vector::geojson::starts_like_it(&text) {
        Some(Format::GeoJson)
    } else if vector::dxf::starts_like_it(&text) {
        Some(Format::Dxf)
    } else if raster::ros::starts_like_it(&text) {
        Some(Format::RosMap)
    } else if vector::csv::starts_like_it(&text) {
        Some(Format::Csv)
    } else if vector::wkt::starts_like_it(&text) {
        Some(Format::Wkt)
    } else if text::points::starts_like_a_list(&text) {
        match claimed {
            _ if text::grid::read(&text, None).is_err() => Some(Format::Points),
            Some(Format::Grid | Format::Points) => claimed,
            _ => {
                return Err(Error::new(
                    "two columns of 0 and 1 could be a grid or a ring: add --format grid or --format points",
                ));
            }
        }
    } else {
        text::grid::starts_like_one(&text).then_some(Format::Grid)
    })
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
