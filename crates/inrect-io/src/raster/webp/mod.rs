//! Reads and writes WebP. The whole image is held in memory.
//!
//! A crop is encoded again, unless it is the whole image. The `image-webp` crate decodes, and
//! encodes without loss. Lossy files come from libwebp, because those of `image-webp` 0.2 are more
//! than twice as large for the same error.

mod riff;

use std::io::Write;

use image_webp::{ColorType, DecodingError, WebPDecoder, WebPEncoder};
use inrect::grid::Rect;
use inrect_data::pixels::{Compression, PixelLayout, ReadOptions, Sample};

use self::riff::{RiffChunk, split, with_metadata};
use super::exif;
use super::input::Raster;
use super::metadata::{Filter, Loss, Metadata};
use super::picture::Picture;
use super::rows::{Decoded, Rows};
use crate::memory::zeroed;
use crate::output::Draft;
use crate::source::Stream;
use crate::{Error, Limits, Result, Source};

/// The longest side of a still image. Only the header of a canvas has room for a longer one.
const MAX_SIDE: u32 = 1 << 14;

type Decoder = WebPDecoder<Box<dyn Stream>>;

/// Decodes the image, or the chosen frame of an animation.
pub(super) fn read(raster: &Raster, options: ReadOptions) -> Result<Decoded> {
    let mut decoder = open(&raster.source, options.limits)?;
    let orientation = exif::orientation(decoder.exif_metadata().map_err(invalid)?.as_deref());
    Ok(Decoded::new(
        decode(&mut decoder, raster.page)?,
        orientation,
    ))
}

/// Returns the number of frames, which is 1 for a still image.
pub(super) fn count_frames(source: &Source, limits: Limits) -> Result<usize> {
    Ok(open(source, limits)?.num_frames().max(1) as usize)
}

/// Returns the colour profile, EXIF and XMP that a crop keeps.
pub(super) fn metadata(
    source: &Source,
    options: ReadOptions,
    filter: &mut Filter,
) -> Result<Metadata> {
    let orientation = exif::orientation(
        open(source, options.limits)?
            .exif_metadata()
            .map_err(invalid)?
            .as_deref(),
    );
    let mut metadata = Metadata {
        orientation,
        ..Metadata::default()
    };
    let bytes = source.bytes()?;
    let (chunks, trailer) = split(&bytes);
    for RiffChunk { fourcc, data } in chunks {
        match fourcc {
            b"VP8X" | b"ALPH" | b"VP8 " | b"VP8L" | b"ANIM" | b"ANMF" => {}
            b"ICCP" if metadata.icc.is_empty() => metadata.icc = filter.icc(data),
            b"EXIF" if metadata.exif.is_empty() => {
                metadata.exif = filter.exif(exif::without_prefix(data))
            }
            b"XMP " if metadata.xmp.is_empty() => metadata.xmp = filter.xmp(data),
            _ => filter.lose(Loss::PrivateData),
        }
    }
    filter.lose_unless_padding(trailer, Loss::TrailingData);
    Ok(metadata)
}

/// Writes a crop, and returns what it loses.
pub(super) fn crop(
    raster: &Raster,
    options: ReadOptions,
    rect: Rect,
    quality: Option<u8>,
    draft: &Draft,
) -> Result<Vec<String>> {
    let source = &raster.source;
    let Decoded {
        rows, orientation, ..
    } = read(raster, options)?;
    let old_size @ [width, height] = [rows.layout.width, rows.layout.height];
    let rect = orientation.stored(rect, width, height)?;
    let mut filter = Filter::new(rect, old_size);
    let metadata = metadata(source, options, &mut filter)?;
    if filter.is_uncut() && quality.is_none() && !open(source, options.limits)?.is_animated() {
        draft
            .file()
            .write_all(&with_metadata(&source.bytes()?, &rows.layout, &metadata))?;
    } else {
        let picture = Picture::read_stored(rows, rect, options)?;
        write(&picture, &metadata, quality, draft)?;
    }
    Ok(filter.losses())
}

/// Encodes a picture. It is lossless unless a quality is given.
pub(super) fn write(
    picture: &Picture,
    metadata: &Metadata,
    quality: Option<u8>,
    draft: &Draft,
) -> Result<()> {
    let Picture { layout, pixels } = picture;
    let width = layout.width as u32;
    let height = layout.height as u32;
    let mut plain = Vec::new();
    if let Some(quality) = quality {
        let bands = [&[0, 0, 0][..], &[0, 0, 0, 1], &[0, 1, 2], &[0, 1, 2, 3]][layout.bands - 1];
        let colours: Vec<u8> = pixels
            .chunks_exact(layout.bands)
            .flat_map(|pixel| bands.iter().map(|&band| pixel[band]))
            .collect();
        plain =
            crate::native::lossy_webp(&colours, layout.alpha.is_some(), [width, height], quality)?;
    } else {
        let colours = [
            ColorType::L8,
            ColorType::La8,
            ColorType::Rgb8,
            ColorType::Rgba8,
        ][layout.bands - 1];
        WebPEncoder::new(&mut plain)
            .encode(pixels, width, height, colours)
            .map_err(Error::new)?;
    }
    Ok(draft
        .file()
        .write_all(&with_metadata(&plain, layout, metadata))?)
}

/// Reads the headers, and checks the sizes in them against the file and the limits.
fn open(source: &Source, limits: Limits) -> Result<Decoder> {
    if let [b'R', b'I', b'F', b'F', a, b, c, d] = source.head(8)?[..]
        && u64::from(u32::from_le_bytes([a, b, c, d])) + 8 > source.length()
    {
        return Err(Error::cut_off());
    }
    let mut decoder = WebPDecoder::new(source.open()?).map_err(invalid)?;
    decoder.set_memory_limit(usize::try_from(source.length()).unwrap_or(usize::MAX));
    let (width, height) = decoder.dimensions();
    limits.check_pixels(width.into(), height.into())?;
    if width.max(height) > MAX_SIDE {
        return Err(Error::new(format!(
            "not a valid WebP: {width}×{height} pixels are more than it can hold"
        )));
    }
    Ok(decoder)
}

/// Decodes a still image, or an animation up to the frame at this index.
fn decode(decoder: &mut Decoder, frame: usize) -> Result<Rows<'static>> {
    let (width, height) = decoder.dimensions();
    let alpha = decoder.has_alpha().then_some(3);
    let layout = PixelLayout::new(
        width as usize,
        height as usize,
        Sample::U8,
        if alpha.is_some() { 4 } else { 3 },
        8,
    );
    let mut pixels = zeroed(layout.width * layout.height * layout.bands)?;
    if decoder.is_animated() {
        // Viewers start from a transparent canvas, whatever colour the file suggests. Each frame is
        // drawn over the previous ones.
        decoder.set_background_color([0; 4]).map_err(invalid)?;
        for _ in 0..=frame {
            decoder.read_frame(&mut pixels).map_err(invalid)?;
        }
    } else {
        decoder.read_image(&mut pixels).map_err(invalid)?;
    }
    let compression = if decoder.is_lossy() {
        Compression::OtherLossy
    } else {
        Compression::Lossless
    };
    Ok(Rows::held(
        PixelLayout {
            alpha,
            compression,
            ..layout
        },
        pixels,
    ))
}

fn invalid(error: DecodingError) -> Error {
    match error {
        DecodingError::IoError(error) => error.into(),
        other => Error::new(format!("not a valid WebP: {other}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Format;
    use crate::raster::testing::{
        assert_refused, decode_all, options, picture, pixels, raster, rect, source, written,
    };

    const XMP: &[u8] = b"<x/>";

    fn encoded(image: &Picture, quality: Option<u8>) -> Vec<u8> {
        let metadata = Metadata {
            xmp: XMP.into(),
            ..Metadata::default()
        };
        written(|draft| write(image, &metadata, quality, draft))
    }

    #[test]
    fn a_file_without_a_quality_is_lossless_and_has_its_metadata() {
        let rgba = [1, 2, 3, 255, 4, 5, 6, 128];
        let file = encoded(&picture(2, 4, &rgba), None);
        assert_eq!(pixels(&file, Format::WebP).unwrap(), rgba);
        let mut decoder = open(&source(&file), Limits::DEFAULT).unwrap();
        assert_eq!(decoder.xmp_metadata().unwrap().unwrap(), XMP);
    }

    #[test]
    fn a_lossy_file_keeps_its_alpha_and_is_copied_if_uncut() {
        let file = encoded(&picture(2, 2, &[90, 255, 90, 7]), Some(80));
        let image = raster(&file, Format::WebP).unwrap();
        let (layout, rgba) = decode_all(&image).unwrap();
        assert_eq!(layout.compression, Compression::OtherLossy);
        assert_eq!([rgba[3], rgba[7]], [255, 7]);
        assert_eq!(
            written(|draft| crop(&image, options(), rect(0, 0, 2, 1), None, draft)),
            file
        );
    }

    #[test]
    fn a_cut_off_file_is_refused() {
        let file = encoded(&picture(1, 1, &[0]), None);
        assert_refused(pixels(&file[..file.len() - 1], Format::WebP), "cut off");
    }
}
