//! WebP. The image is held, and a crop is written without loss.

use std::io::{BufWriter, Write};

use image_webp::{ColorType, DecodingError, WebPDecoder, WebPEncoder};
use inrect::grid::Rect;

use super::rows::Rows;
use super::{Grid, Layout, Reading, Sample, exif, xmp};
use crate::memory::{check_memory, zeroed};
use crate::output::Draft;
use crate::source::Stream;
use crate::{Error, Result, Source};

/// The greatest side of a still image. Only the header of an animation's canvas has room for more.
const GREATEST_SIDE: u32 = 1 << 14;
/// What the decoder allocates for itself: at most a copy in RGBA, and a plane of alpha with the lossy planes.
pub(super) const WORKING_BYTES_A_PIXEL: usize = 7;
/// What the encoder allocates: a copy in RGBA, and its output in a buffer that grows by doubling.
const ENCODING_BYTES_A_PIXEL: usize = 12;

type Decoder = WebPDecoder<Box<dyn Stream>>;

pub(super) fn read(source: &Source, reading: Reading) -> Result<Grid> {
    let mut decoder = open(source, reading)?;
    let orientation = exif::orientation(decoder.exif_metadata().map_err(invalid)?.as_deref());
    orientation.show(decode(&mut decoder)?.into_grid(reading)?)
}

/// As they are stored.
pub(super) fn rows(source: &Source, reading: Reading) -> Result<Rows> {
    decode(&mut open(source, reading)?)
}

pub(super) fn crop(source: &Source, reading: Reading, rect: Rect, draft: &Draft) -> Result<()> {
    let mut decoder = open(source, reading)?;
    let (rows, exif) = (decode(&mut decoder)?, decoder.exif_metadata().map_err(invalid)?);
    let old_size @ [width, height] = [rows.layout.width, rows.layout.height];
    let rect = exif::orientation(exif.as_deref()).stored(rect, width, height)?;
    let mut file = BufWriter::new(draft.file());
    let mut encoder = WebPEncoder::new(&mut file);
    encoder.set_exif_metadata(exif.map(|exif| exif::for_crop(&exif, rect)).unwrap_or_default());
    encoder.set_icc_profile(decoder.icc_profile().map_err(invalid)?.unwrap_or_default());
    let packet = decoder.xmp_metadata().map_err(invalid)?.unwrap_or_default();
    encoder.set_xmp_metadata(xmp::for_crop(&packet, rect, old_size).into_owned());
    let colours = if decoder.has_alpha() { ColorType::Rgba8 } else { ColorType::Rgb8 };
    let pixels = rows.collect(rect, reading)?;
    check_memory(rect.width * rect.height * ENCODING_BYTES_A_PIXEL)?;
    encoder.encode(&pixels, rect.width as u32, rect.height as u32, colours).map_err(Error::new)?;
    Ok(file.flush()?)
}

fn open(source: &Source, reading: Reading) -> Result<Decoder> {
    if let [b'R', b'I', b'F', b'F', a, b, c, d] = source.head(8)?[..]
        && u64::from(u32::from_le_bytes([a, b, c, d])) + 8 > source.length()
    {
        return Err(Error::cut_off());
    }
    let mut decoder = WebPDecoder::new(source.open()?).map_err(invalid)?;
    decoder.set_memory_limit(usize::try_from(source.length()).unwrap_or(usize::MAX));
    if decoder.is_animated() {
        return Err(Error::new("an animated WebP is not supported: save one frame of it"));
    }
    let (width, height) = decoder.dimensions();
    reading.limits.check_pixels(width.into(), height.into())?;
    if width.max(height) > GREATEST_SIDE {
        return Err(Error::new(format!("not a valid WebP: {width}×{height} pixels are more than it can hold")));
    }
    Ok(decoder)
}

fn decode(decoder: &mut Decoder) -> Result<Rows> {
    let (width, height) = decoder.dimensions();
    let alpha = decoder.has_alpha().then_some(3);
    let layout = Layout::new(width as usize, height as usize, Sample::U8, 3 + alpha.iter().len(), 8);
    let mut pixels = zeroed(layout.width * layout.height * layout.bands)?;
    check_memory(layout.width * layout.height * WORKING_BYTES_A_PIXEL)?;
    decoder.read_image(&mut pixels).map_err(invalid)?;
    Ok(Rows::held(Layout { alpha, ..layout }, pixels))
}

fn invalid(error: DecodingError) -> Error {
    match error {
        DecodingError::IoError(error) => error.into(),
        other => Error::new(format!("not a valid WebP: {other}")),
    }
}
