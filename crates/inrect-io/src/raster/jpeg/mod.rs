//! Reads and writes JPEG. The whole image is held in memory.
//!
//! A crop is encoded again with the input's own tables and subsampling. If it is the whole image,
//! its coded data is copied instead.

mod coding;
mod encode;
mod headers;
#[cfg(not(target_family = "wasm"))]
pub(super) mod lossless;
mod segments;
mod trailer;

use std::io::{BufWriter, Write};

use inrect::grid::{Mask, Rect};
use inrect_data::pixels::{Compression, PixelLayout, ReadOptions, Sample};
use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use self::segments::{END_OF_IMAGE, Segment, without_padding};
use super::checks::too_short_for;
use super::metadata::{Filter, JpegCoding, Metadata};
use super::picture::Picture;
use super::rows::{Decoded, Rows};
use crate::diagnostic::Diagnostic;
use crate::memory::{reserve, zeroed};
use crate::output::Draft;
use crate::plural::with_count;
use crate::{Error, Result, Source};

pub(super) use trailer::{lists_other_views, page_starts};

/// The quality of a JPEG that is made from another format. Above it, files grow fast for no visible
/// gain.
const QUALITY: u8 = 95;
/// A block of 64 pixels takes at least one bit. The factor 4 leaves room for unusual subsampling.
const MAX_PIXELS_PER_BYTE: usize = 64 * 8 * 4;

/// Decodes the image to grey or RGB, with the mask that GDAL may have appended.
pub(super) fn read(source: &Source, options: ReadOptions) -> Result<Decoded> {
    let bytes = source.bytes()?;
    let (segments, trailer) = segments::split(&bytes)?;
    let rows = decode(&bytes, ColorSpace::RGB, options)?;
    let mask = trailer::gdal_mask(&bytes, trailer, [rows.layout.width, rows.layout.height])?;
    // Stray bytes may be a segment with a damaged marker, such as the one with the orientation.
    let strays = without_padding(&bytes).1;
    let mut notes = Vec::new();
    if strays > 0 {
        notes.push(Diagnostic::note(with_count(
            strays,
            "stray byte between the JPEG's headers was skipped",
            "stray bytes between the JPEG's headers were skipped",
        )));
    }
    Ok(Decoded {
        rows,
        orientation: headers::orientation(&segments),
        mask,
        notes,
    })
}

/// Returns the mask that GDAL appended, if there is one. `size` is that of the stored pixels.
pub(super) fn mask(source: &Source, size: [usize; 2]) -> Result<Option<Mask>> {
    let bytes = source.bytes()?;
    trailer::gdal_mask(&bytes, segments::split(&bytes)?.1, size)
}

/// Writes a crop, and returns what it loses.
pub(super) fn crop(
    source: &Source,
    options: ReadOptions,
    rect: Rect,
    quality: Option<u8>,
    draft: &Draft,
) -> Result<Vec<String>> {
    let bytes = source.bytes()?;
    let (segments, _) = segments::split(&bytes)?;
    let old_size @ [width, height] = segments::size(&segments).ok_or_else(Error::cut_off)?;
    let rect = headers::orientation(&segments).stored(rect, width, height)?;
    let mut filter = Filter::new(rect, old_size);
    let metadata = headers::read(&bytes, &mut filter)?;
    let mut losses = filter.losses();
    if let Some(settings) = metadata.own.jpeg()
        && filter.is_uncut()
        && quality.is_none()
    {
        let head = headers::write(&metadata, &settings.coding, &mut losses);
        write_coded_data(head, &segments, draft)?;
    } else {
        let rows = decode(&bytes, ColorSpace::CMYK, options)?;
        let picture = Picture::read_stored(rows, rect, options)?;
        write(&picture, &metadata, quality, &mut losses, draft)?;
    }
    Ok(losses)
}

/// Returns the metadata for a crop whose pixels are converted.
pub(super) fn metadata(source: &Source, filter: &mut Filter) -> Result<Metadata> {
    headers::read(&source.bytes()?, filter)
}

/// Encodes a picture. If it comes from a JPEG and no quality is given, it gets that file's coding.
pub(super) fn write(
    picture: &Picture,
    metadata: &Metadata,
    quality: Option<u8>,
    losses: &mut Vec<String>,
    draft: &Draft,
) -> Result<()> {
    let bands = picture.layout.bands;
    let coding = match (metadata.own.jpeg(), quality) {
        (Some(input), None) => input.coding.for_bands(bands),
        (Some(input), Some(quality)) => input.coding.for_bands(bands).with_quality(quality),
        (None, _) => JpegCoding::standard(bands, quality.unwrap_or(QUALITY)),
    };
    let mut pieces = encode::encode(picture, &coding)?;
    pieces.insert(0, headers::write(metadata, &coding, losses));
    write_pieces(&pieces, draft)
}

/// Writes the start of a file, and then those of the segments that a decoder needs.
fn write_coded_data(head: Vec<u8>, segments: &[Segment], draft: &Draft) -> Result<()> {
    let mut pieces = vec![head];
    for segment in segments.iter().filter(|segment| segment.is_coded_data()) {
        let mut piece = Vec::new();
        segments::append(&mut piece, segment.marker, segment.data);
        reserve(&mut piece, segment.scan.len())?;
        piece.extend(segment.scan);
        pieces.push(piece);
    }
    write_pieces(&pieces, draft)
}

/// Writes the pieces of a file, and then its end marker.
fn write_pieces(pieces: &[Vec<u8>], draft: &Draft) -> Result<()> {
    let mut file = BufWriter::new(draft.file());
    for piece in pieces {
        file.write_all(piece)?;
    }
    file.write_all(&[0xff, END_OF_IMAGE])?;
    Ok(file.flush()?)
}

/// Decodes the pixels. An image of four inks is decoded to the colour space `inks_as`.
fn decode(bytes: &[u8], inks_as: ColorSpace, options: ReadOptions) -> Result<Rows<'static>> {
    let bytes = &*without_padding(bytes).0;
    // Unless it is strict, the decoder paints damaged areas grey and reports nothing.
    let strict = DecoderOptions::default()
        .set_strict_mode(true)
        .set_max_width(1 << 16)
        .set_max_height(1 << 16);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), strict);
    decoder.decode_headers().map_err(invalid)?;
    let info = decoder.info().ok_or_else(Error::cut_off)?;
    let width = usize::from(info.width);
    let height = usize::from(info.height);
    options.limits.check_pixels(width as u64, height as u64)?;
    if width * height / MAX_PIXELS_PER_BYTE > bytes.len() {
        return Err(too_short_for(width, height));
    }
    let colours = match info.components {
        1 => ColorSpace::Luma,
        3 => ColorSpace::RGB,
        4 => inks_as,
        other => {
            return Err(Error::new(format!(
                "a JPEG of {other} bands is not supported"
            )));
        }
    };
    let mut decoder =
        JpegDecoder::new_with_options(ZCursor::new(bytes), strict.jpeg_set_out_colorspace(colours));
    let layout = PixelLayout::new(width, height, Sample::U8, colours.num_components(), 8);
    let mut pixels = zeroed(width * height * layout.bands)?;
    decoder.decode_into(&mut pixels).map_err(invalid)?;
    Ok(Rows::held(
        PixelLayout {
            compression: Compression::Jpeg,
            ..layout
        },
        pixels,
    ))
}

fn invalid(error: DecodeErrors) -> Error {
    Error::new(format!(
        "the JPEG cannot be decoded: {}",
        error.to_string().trim().trim_matches('"')
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Format;
    use crate::raster::testing::{assert_refused, options, picture, pixels, rect, source, written};

    fn flat_jpeg(side: usize, metadata: &Metadata) -> Vec<u8> {
        let image = picture(side, 3, &[200, 100, 50].repeat(side * side));
        written(|draft| write(&image, metadata, Some(90), &mut Vec::new(), draft))
    }

    #[test]
    fn a_flat_colour_survives_encoding() {
        let decoded = pixels(&flat_jpeg(9, &Metadata::default()), Format::Jpeg).unwrap();
        assert_eq!(decoded.len(), 9 * 9 * 3);
        for (sample, expected) in decoded.iter().zip([200, 100, 50].into_iter().cycle()) {
            assert!(sample.abs_diff(expected) <= 2, "{sample} for {expected}");
        }
    }

    #[test]
    fn a_crop_has_the_tables_of_its_input_and_an_uncut_one_has_its_bytes() {
        let file = flat_jpeg(16, &Metadata::default());
        let cut = |rect| written(|draft| crop(&source(&file), options(), rect, None, draft));
        assert_eq!(cut(rect(0, 0, 16, 16)), file);
        let cropped = cut(rect(1, 2, 5, 6));
        let (segments, _) = segments::split(&cropped).unwrap();
        assert_eq!(segments::size(&segments), Some([5, 6]));
        assert_eq!(
            JpegCoding::read(&segments).unwrap().tables,
            JpegCoding::standard(3, 90).tables
        );
    }

    #[test]
    fn a_long_profile_is_split_into_segments_that_a_decoder_joins() {
        let icc: Vec<u8> = (0..70_000).map(|index| (index % 251) as u8).collect();
        let file = flat_jpeg(
            8,
            &Metadata {
                icc: icc.clone(),
                ..Metadata::default()
            },
        );
        let mut decoder = JpegDecoder::new(ZCursor::new(&file));
        decoder.decode_headers().unwrap();
        assert!(decoder.icc_profile() == Some(icc));
    }

    #[test]
    fn a_second_image_is_a_page_unless_it_is_small_enough_for_a_preview() {
        let [large, small] = [16, 8].map(|side| flat_jpeg(side, &Metadata::default()));
        assert_eq!(page_starts(&large.repeat(2), true), [0, large.len() as u64]);
        assert_eq!(page_starts(&[large, small].concat(), true), [0]);
    }

    #[test]
    fn a_file_without_its_end_marker_is_refused() {
        let file = flat_jpeg(8, &Metadata::default());
        assert_refused(pixels(&file[..file.len() - 2], Format::Jpeg), "cut off");
    }
}
