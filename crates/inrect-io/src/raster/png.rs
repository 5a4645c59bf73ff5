//! PNG, in the file's own depth: no transformation comes between its values and the rule.

use png::{ColorType, DecodingError, Info, InterlaceInfo, Reader};

use super::builder::MaskBuilder;
use super::layout::{from_big_endian, unpack_bits};
use super::{Grid, Layout, Request, Sample};
use crate::limits::zeroed;
use crate::source::Stream;
use crate::{Error, Result, Source};

pub(super) fn read(source: &Source, request: Request) -> Result<Grid> {
    let mut reader = open(source, request)?;
    let (layout, bits) = (layout(reader.info())?, reader.info().bit_depth as usize);
    let palette_size = layout.palette.as_ref().map(Vec::len).filter(|&size| size < 1 << bits);
    let convert = |raw: &[u8], row: &mut [u8]| {
        match bits {
            8 => row.copy_from_slice(raw),
            16 => from_big_endian(raw, row),
            _ => unpack_bits(raw, bits, row),
        }
        match palette_size {
            Some(size) if usize::from(row.iter().fold(0, |most, &index| most.max(index))) >= size => {
                Err(Error::new("a pixel is beyond the end of the palette"))
            }
            _ => Ok(()),
        }
    };
    let grid = if reader.info().interlaced {
        let image = read_interlaced(&mut reader)?;
        let mut rows = image.chunks_exact(reader.info().raw_row_length() - 1);
        MaskBuilder::from_rows(layout, request, |row| convert(rows.next().ok_or_else(Error::cut_off)?, row))?
    } else {
        MaskBuilder::from_rows(layout, request, |row| {
            convert(reader.next_row()?.ok_or_else(Error::cut_off)?.data(), row)
        })?
    };
    reader.finish()?;
    Ok(grid)
}

fn open(source: &Source, request: Request) -> Result<Reader<Box<dyn Stream>>> {
    /// Deflate packs at most 1032 bytes into one.
    const GREATEST_COMPRESSION: u64 = 1032;
    let room = usize::try_from(source.length().saturating_mul(GREATEST_COMPRESSION)).unwrap_or(usize::MAX);
    let mut decoder = png::Decoder::new_with_limits(source.open()?, png::Limits { bytes: room.max(1 << 26) });
    let info = decoder.read_header_info()?;
    request.limits.check_pixels(info.width.into(), info.height.into())?;
    if info.raw_row_length().saturating_mul(info.height as usize) > room {
        return Err(Error::cut_off().within(format_args!("too short for {}×{} pixels", info.width, info.height)));
    }
    Ok(decoder.read_info()?)
}

/// The passes of an interlaced file each cover the whole image, so it is held.
fn read_interlaced(reader: &mut Reader<Box<dyn Stream>>) -> Result<Vec<u8>> {
    let (row_bytes, bits) = (reader.info().raw_row_length() - 1, reader.info().bits_per_pixel() as u8);
    let mut image = zeroed(row_bytes * reader.info().height as usize)?;
    while let Some(row) = reader.next_interlaced_row()? {
        if let InterlaceInfo::Adam7(pass) = row.interlace() {
            png::expand_interlaced_row(&mut image, row_bytes, row.data(), pass, bits);
        }
    }
    Ok(image)
}

fn layout(info: &Info) -> Result<Layout> {
    let (bits, bands) = (info.bit_depth as u32, info.color_type.samples());
    let sample = if bits == 16 { Sample::U16 } else { Sample::U8 };
    let mut layout = Layout::new(info.width as usize, info.height as usize, sample, bands, bits);
    let transparency = info.trns.as_deref();
    match info.color_type {
        ColorType::GrayscaleAlpha | ColorType::Rgba => layout.alpha = Some(bands - 1),
        ColorType::Indexed => {
            let colours =
                info.palette.as_deref().ok_or_else(|| Error::new("not a valid PNG: the palette is missing"))?;
            let alphas = transparency.unwrap_or_default().iter().chain(std::iter::repeat(&255));
            let entries = colours.as_chunks::<3>().0.iter().zip(alphas);
            layout.palette = Some(entries.map(|(&[red, green, blue], &alpha)| [red, green, blue, alpha]).collect());
        }
        // The decoder keeps two bytes a band at 16 bits, and one otherwise.
        ColorType::Grayscale | ColorType::Rgb => {
            let value = |bytes: &[u8]| bytes.iter().fold(0.0, |value, &byte| value * 256.0 + f64::from(byte));
            layout.transparent_colour = transparency.map(|colour| colour.chunks(sample.bytes()).map(value).collect());
        }
    }
    Ok(layout)
}

impl From<DecodingError> for Error {
    fn from(error: DecodingError) -> Self {
        match error {
            DecodingError::IoError(error) => error.into(),
            other => Self::new(format!("not a valid PNG: {other}")),
        }
    }
}

pub(super) fn crop(
    _: &crate::Source,
    _: super::Request,
    _: inrect::grid::Rect,
    _: &crate::output::Draft,
) -> crate::Result<()> {
    Err(crate::Error::new("this format is not cropped yet"))
}
