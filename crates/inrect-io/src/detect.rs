//! Detection of a file's format. The content decides, and the extension only settles doubts.

use crate::diagnostic::quoted;
use crate::{Error, Format, Result, Source, raster, text, vector, xml};

/// This many bytes are enough for a signature, and for the first rows of a text.
const HEAD_BYTES: u64 = 1 << 16;

const GZIP: &[u8] = b"\x1f\x8b";

/// Returns the format of a source, judged by its first 64 KiB, or by the type of a JSON object.
/// Text that resembles no format is taken for a grid, whose reader then says what is wrong.
pub fn detect(source: &Source) -> Result<Format> {
    let head = source.head(HEAD_BYTES)?;
    if head.is_empty() {
        return Err(Error::on_line(1, "the file is empty"));
    }
    let text = text::decode(&head, source.encoding()).ok();
    // A .csv may as well hold a grid or points, so there its content alone decides.
    let claimed = Format::named(&source.extension()).filter(|&format| format != Format::Csv);
    match Format::by_signature(&head) {
        Some(Format::Shapefile)
            if claimed == Some(Format::Kml) || vector::kml::is_in_archive(source) =>
        {
            return Ok(Format::Kml);
        }
        // A list of points that are named P1, P2 and so on starts like a PNM image.
        Some(Format::Pnm)
            if claimed != Some(Format::Pnm)
                && second_line_starts_with_p(&head)
                && text.is_some() => {}
        Some(format) => return Ok(format),
        None if claimed == Some(Format::Svg) && head.starts_with(GZIP) => return Ok(Format::Svg),
        // A file that is encrypted, or that has no pages, starts otherwise than most.
        None if text.is_none() && matches!(head[..], [b'P', b'A', b'R', b'1' | b'E', ..]) => {
            return Ok(Format::GeoParquet);
        }
        None => {}
    }
    if text.as_deref().is_some_and(vector::geojson::starts_like_it)
        && vector::topojson::is_topology(source)?
    {
        return Ok(Format::TopoJson);
    }
    if is_video(&head) {
        return Err(Error::new(
            "this is a video, which inrect does not decode: pipe its frames from \
             `ffmpeg -i VIDEO -f image2pipe -c:v ppm -`",
        ));
    }
    if let Some(name) = unsupported(&head) {
        return Err(Error::new(format!(
            "this is {name}, which inrect does not read: convert it first"
        )));
    }
    let is_cut_short = head.len() as u64 == HEAD_BYTES;
    let by_content = match &text {
        Some(text) => of_text(text, is_cut_short, claimed)?,
        None => None,
    };
    match (by_content, claimed) {
        (Some(format), _) | (None, Some(format)) => Ok(format),
        (None, None) if text.is_some() => Ok(Format::Grid),
        (None, None) => {
            let known = Format::names().collect::<Vec<_>>().join(", ");
            Err(Error::new(format!(
                "the content is in no format that inrect reads ({known})"
            ))
            .advise("encoding", "reads UTF-16 that has no byte order mark"))
        }
    }
}

fn second_line_starts_with_p(head: &[u8]) -> bool {
    let mut lines = head.split(|&byte| byte == b'\n');
    lines.nth(1).is_some_and(|line| line.starts_with(b"P"))
}

/// Returns the text format that the start of a file resembles, if any. `claimed` is the format of
/// its extension. The stricter tests come first, since a list of points may be almost any text.
fn of_text(full: &str, is_cut_short: bool, claimed: Option<Format>) -> Result<Option<Format>> {
    // A last line that is cut short would look like a typo in a grid.
    let lines = full
        .rsplit_once('\n')
        .filter(|_| is_cut_short)
        .map_or(full, |(whole, _)| whole);
    Ok(if let Some(root) = xml::root_name(full) {
        match &*root {
            "svg" => Some(Format::Svg),
            "kml" | "Document" | "Folder" | "Placemark" => Some(Format::Kml),
            "polygon" | "polyline" => Some(Format::Points),
            _ => {
                return Err(Error::new(format!(
                    "this is XML of the kind {}; inrect reads SVG and KML",
                    quoted(&root)
                )));
            }
        }
    } else if vector::geojson::starts_like_it(full)
        && (claimed == Some(Format::GeoJson) || !is_other_json(full))
    {
        Some(Format::GeoJson)
    } else if vector::dxf::starts_like_it(full) {
        Some(Format::Dxf)
    } else if raster::ros::starts_like_it(full) {
        Some(Format::RosMap)
    } else if vector::csv::starts_like_it(full) {
        Some(Format::Csv)
    } else if vector::wkt::starts_like_it(full) {
        Some(Format::Wkt)
    } else if text::points::starts_like_a_list(full) {
        match claimed {
            _ if text::grid::read(full, None).is_err() => Some(Format::Points),
            Some(Format::Grid | Format::Points) => claimed,
            _ if !text::points::is_region(full) => Some(Format::Grid),
            _ => {
                let cause = "two columns of 0 and 1 could be a grid or a ring: add ";
                return Err(Error::new(cause)
                    .mention("format=grid")
                    .text(" or ")
                    .mention("format=points"));
            }
        }
    } else if claimed.is_none_or(|format| format == Format::Grid)
        && text::grid::read(lines, None).is_ok()
    {
        Some(Format::Grid)
    } else if claimed.is_none() && text::points::resembles(full) {
        Some(Format::Points)
    } else {
        (claimed != Some(Format::Points) && text::grid::starts_like_one(full))
            .then_some(Format::Grid)
    })
}

/// Returns whether JSON looks like a list of points, and has none of GeoJSON's keys.
fn is_other_json(text: &str) -> bool {
    let keys = [
        "\"coordinates\"",
        "\"geometr",
        "\"features\"",
        "\"Feature",
        "\"properties\"",
    ];
    !keys.iter().any(|key| text.contains(key)) && text::points::resembles(text)
}

fn has_at(head: &[u8], start: usize, bytes: &[u8]) -> bool {
    head.get(start..)
        .is_some_and(|rest| rest.starts_with(bytes))
}

/// Returns whether a file starts as one of the common containers of video does.
fn is_video(head: &[u8]) -> bool {
    /// A transport stream has packets of this length, which each start with a `G`.
    const PACKET_BYTES: usize = 188;
    let signatures: [(usize, &[u8]); 13] = [
        (0, b"YUV4MPEG2 "),
        (0, b"\x1a\x45\xdf\xa3"), // Matroska and WebM
        (0, b"\x30\x26\xb2\x75"), // Windows Media
        (0, b"\0\0\x01\xba"),     // MPEG program stream
        (0, b"FLV\x01"),
        (0, b"OggS\0"),
        (8, b"AVI LIST"),
        // HEIF and AVIF images have the container of MP4 too, but other brands.
        (4, b"ftypiso"),
        (4, b"ftypmp4"),
        (4, b"ftypavc"),
        (4, b"ftypqt"),
        (4, b"ftypM4V"),
        (4, b"ftyp3g"),
    ];
    signatures
        .iter()
        .any(|&(start, bytes)| has_at(head, start, bytes))
        || (head.contains(&0) && (0..4).all(|packet| has_at(head, packet * PACKET_BYTES, b"G")))
}

/// Returns a description of the file if it is in a well-known format that cannot be read.
fn unsupported(head: &[u8]) -> Option<&'static str> {
    let signatures: [(usize, &[u8], &str); 9] = [
        (0, b"P7\n", "a PAM image"),
        (0, b"PF\n", "a PFM image"),
        (0, b"Pf\n", "a PFM image"),
        (0, b"GIF8", "a GIF image"),
        (4, b"ftyp", "a HEIF or AVIF image, or a video"),
        (4, b"jP  ", "a JPEG 2000 image"),
        (0, b"%PDF", "a PDF document"),
        (0, GZIP, "compressed with gzip"),
        (0, b"AC10", "a DWG drawing"),
    ];
    signatures
        .into_iter()
        .find(|&(start, bytes, _)| has_at(head, start, bytes))
        .map(|entry| entry.2)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::Names;

    fn of(name: &str, bytes: &[u8]) -> std::result::Result<Format, String> {
        detect(&Source::from_bytes(name, bytes.into())).map_err(|error| error.worded(&Names))
    }

    #[test]
    fn the_content_overrules_the_extension() {
        let cases: [(&[u8], Format); 14] = [
            (b"\x89PNG\r\n", Format::Png),
            (b"RIFF\0\0\0\0WEBP", Format::WebP),
            (b"BM\0\0\0\0\0\0\0\0\0\0\0\0\x28\0\0\0", Format::Bmp),
            (b"P1\n2 2\n0 1 1 0\n", Format::Pnm),
            (b"SQLite format 3\0", Format::GeoPackage),
            (b"fgb\x03fgb\0", Format::FlatGeobuf),
            (b"<?xml version='1.0'?><svg/>", Format::Svg),
            (b"<k:kml xmlns:k='k'/>", Format::Kml),
            (
                b"{\"type\":\"Point\",\"coordinates\":[1,2]}",
                Format::GeoJson,
            ),
            (b"\xef\xbb\xbfPOLYGON ((0 0, 4 0, 0 3, 0 0))", Format::Wkt),
            (b"id;wkt\n1;POLYGON ((0 0, 4 0, 0 3, 0 0))", Format::Csv),
            (b"0,0\n4,0\n0,3\n", Format::Points),
            (b"0110\n1111\n", Format::Grid),
            (b"0\nSECTION\n2\nENTITIES\n", Format::Dxf),
        ];
        for (bytes, format) in cases {
            assert_eq!(of("a.jpg", bytes), Ok(format));
        }
    }

    #[test]
    fn lookalikes_are_told_apart() {
        assert_eq!(of("a", b"P1 0 0\nP2 4 0\nP3 0 3\n"), Ok(Format::Points));
        assert_eq!(
            of("a", b"{\"x\": [0, 4, 0], \"y\": [0, 0, 3]}"),
            Ok(Format::Points)
        );
        assert_eq!(of("a", b"{\"BB\", \"WW\"}"), Ok(Format::Grid));
    }

    #[test]
    fn a_grid_that_could_be_a_ring_needs_a_choice() {
        let text = b"0,0\n1,0\n1,1\n";
        assert!(
            of("a", text)
                .unwrap_err()
                .ends_with("add format=grid or format=points")
        );
        assert_eq!(of("a.xy", text), Ok(Format::Points));
    }

    #[test]
    fn what_cannot_be_read_is_named() {
        let cases: [(&[u8], &str); 4] = [
            (b"", "the file is empty"),
            (b"%PDF-1.7", "a PDF document"),
            (b"<gpx/>", "XML of the kind \"gpx\""),
            (b"a\0b\0", "in no format"),
        ];
        for (bytes, expected) in cases {
            let message = of("a", bytes).unwrap_err();
            assert!(message.contains(expected), "{message}");
        }
    }
}
