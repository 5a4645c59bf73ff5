//! Decodes chunks that are images in a format of their own: JPEG, WebP and LERC. Each is decoded
//! whole.

use std::io::{Cursor, Read};

use inrect_data::pixels::Sample;
use lerc_core::PixelData;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::image::StoredImage;
use crate::memory::zeroed;
use crate::raster::ifd::tag::photometric;
use crate::raster::ifd::unsupported;
use crate::{Error, Result};

/// Fails unless an embedded image has the width of a chunk, and at most its height.
fn check_size(image: &StoredImage, name: &str, [width, height]: [usize; 2]) -> Result<()> {
    if width != image.grid.chunk_width || height > image.grid.chunk_height {
        return Err(mismatch(name));
    }
    Ok(())
}

fn mismatch(name: &str) -> Error {
    Error::new(format!(
        "the {name} data has another size than the TIFF gives it"
    ))
}

/// Decodes a JPEG chunk of `length` bytes, with the tables that all chunks have in common.
pub fn jpeg(image: &StoredImage, mut input: impl Read, length: usize) -> Result<Vec<u8>> {
    let damaged = |error| {
        Error::new(format!(
            "the JPEG data is damaged: {}",
            format!("{error}").trim()
        ))
    };
    // The common tables are a JPEG of their own. Its end marker and the chunk's start marker are
    // removed, to join the two.
    let tables = image
        .jpeg_tables
        .strip_suffix(&[0xff, 0xd9])
        .unwrap_or(&image.jpeg_tables);
    let start = tables.len().saturating_sub(2);
    let mut data = zeroed(start + length.max(2))?;
    input.read_exact(&mut data[start..])?;
    data[..tables.len()].copy_from_slice(tables);

    // The decoder is large, and is compiled once for each type of input. All callers pass a slice.
    let data: &[u8] = &data;
    let side = usize::from(u16::MAX);
    let options = DecoderOptions::default()
        .set_strict_mode(true)
        .set_max_width(side)
        .set_max_height(side);
    let mut probe = JpegDecoder::new_with_options(ZCursor::new(data), options);
    probe.decode_headers().map_err(damaged)?;
    // The TIFF says what the components are, whatever the JPEG decoder guesses.
    let space = probe
        .input_colorspace()
        .filter(|_| image.photometric != photometric::YCBCR)
        .unwrap_or(ColorSpace::RGB);
    let (width, height) = probe.output_dimensions().unwrap_or_default();
    check_size(image, "JPEG", [width, height])?;
    if space.num_components() != image.coding.bands {
        return Err(mismatch("JPEG"));
    }
    let mut pixels = zeroed(width * height * image.coding.bands)?;
    let mut decoder =
        JpegDecoder::new_with_options(ZCursor::new(data), options.jpeg_set_out_colorspace(space));
    decoder.decode_into(&mut pixels).map_err(damaged)?;
    Ok(pixels)
}

/// Decodes a WebP chunk.
pub fn webp(image: &StoredImage, mut input: impl Read) -> Result<Vec<u8>> {
    let damaged = |error| Error::new(format!("the WebP data is damaged: {error}"));
    let mut data = Vec::new();
    input.read_to_end(&mut data)?;
    // The decoder is compiled once for each type of input, so this is the type that a file has.
    let stream: Box<dyn crate::source::Stream> = Box::new(Cursor::new(data));
    let mut decoder = image_webp::WebPDecoder::new(stream).map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    check_size(image, "WebP", [width as usize, height as usize])?;
    let count = width as usize * height as usize;
    let bands = if decoder.has_alpha() { 4 } else { 3 };
    let mut pixels = zeroed(count * bands)?;
    decoder.read_image(&mut pixels).map_err(damaged)?;
    Ok(match (bands, image.coding.bands) {
        // WebP stores no alpha if all pixels are opaque.
        (3, 4) => pixels
            .as_chunks()
            .0
            .iter()
            .flat_map(|&[red, green, blue]| [red, green, blue, u8::MAX])
            .collect(),
        (stored, wanted) if stored == wanted => pixels,
        _ => return Err(mismatch("WebP")),
    })
}

/// Decodes a LERC chunk. As in libtiff, LERC's own mask stands for NaN in floats, and for a last
/// band of alpha that the data lacks.
pub fn lerc(image: &StoredImage, input: impl std::io::BufRead) -> Result<Vec<u8>> {
    /// LERC data may be longer than the pixels, because of its headers and masks.
    const SURPLUS: usize = 1 << 12;
    let bands = image.coding.bands;
    let size = image.sample.bytes();
    let most = (2 * image.coding.stored_bytes(image.grid.chunk_width) * image.grid.chunk_height
        + SURPLUS * bands) as u64;
    let mut data = Vec::new();
    match image.options {
        0 => input.take(most).read_to_end(&mut data)?,
        1 => flate2::bufread::ZlibDecoder::new(input)
            .take(most)
            .read_to_end(&mut data)?,
        2 => crate::native::zstd_reader(input)?
            .take(most)
            .read_to_end(&mut data)?,
        other => return Err(unsupported(format_args!("LERC within compression {other}"))),
    };
    let damaged = |error| Error::new(format!("the LERC data is damaged: {error}"));
    let options = lerc_reader::InspectOptions::new().with_compute_value_range(false);
    let first = lerc_reader::inspect_first_with_options(&data, options).map_err(damaged)?;
    check_size(image, "LERC", [first.width as usize, first.height as usize])?;
    let count = first.width as usize * first.height as usize;
    let depth = first.depth as usize;
    let stored_bands = depth.saturating_mul(lerc_reader::get_band_count(&data).map_err(damaged)?);
    let lacks_alpha = image.sample == Sample::U8 && stored_bands + 1 == bands;
    if stored_bands != bands && !lacks_alpha {
        return Err(mismatch("LERC"));
    }
    let mut pixels = zeroed(count * bands * size)?;
    let (_, planes, masks) = lerc_reader::decode_band_set(&data)
        .map_err(damaged)?
        .into_parts();
    let nan = if size == 4 {
        f32::NAN.to_ne_bytes().to_vec()
    } else {
        f64::NAN.to_ne_bytes().to_vec()
    };
    for (index, (plane, mask)) in planes.iter().zip(masks).enumerate() {
        let samples =
            bytes_of(plane, image.sample).filter(|bytes| bytes.len() == count * depth * size);
        let samples = samples
            .ok_or_else(|| mismatch("LERC"))?
            .chunks_exact(depth * size);
        for (place, (pixel, samples)) in pixels
            .chunks_exact_mut(bands * size)
            .zip(samples)
            .enumerate()
        {
            let is_valid = mask.as_ref().is_none_or(|mask| mask.get(place) != Some(&0));
            let own = &mut pixel[index * samples.len()..][..samples.len()];
            if is_valid {
                own.copy_from_slice(samples);
            } else if image.sample.is_float() {
                for sample in own.chunks_exact_mut(size) {
                    sample.copy_from_slice(&nan);
                }
            }
            if lacks_alpha && is_valid {
                pixel[bands - 1] = u8::MAX;
            }
        }
    }
    Ok(pixels)
}

/// Returns the bytes of decoded pixels, or `None` if they are not of the expected type.
fn bytes_of(pixels: &PixelData, sample: Sample) -> Option<&[u8]> {
    Some(match (pixels, sample) {
        (PixelData::U8(values), Sample::U8) => values,
        (PixelData::I8(values), Sample::I8) => bytemuck::cast_slice(values),
        (PixelData::U16(values), Sample::U16) => bytemuck::cast_slice(values),
        (PixelData::I16(values), Sample::I16) => bytemuck::cast_slice(values),
        (PixelData::U32(values), Sample::U32) => bytemuck::cast_slice(values),
        (PixelData::I32(values), Sample::I32) => bytemuck::cast_slice(values),
        (PixelData::F32(values), Sample::F32) => bytemuck::cast_slice(values),
        (PixelData::F64(values), Sample::F64) => bytemuck::cast_slice(values),
        _ => return None,
    })
}
