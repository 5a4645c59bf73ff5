//! PNG, in the file's own depth: no transformation comes between its values and the rule.

use std::borrow::Cow;
use std::io::{BufWriter, Read, Seek, SeekFrom, Write};

use inrect::grid::Rect;
use png::chunk::{self, ChunkType};
use png::{ColorType, DecodingError, Info, InterlaceInfo, Reader};

use super::orientation::Orientation;
use super::picture::{Metadata, Own, Picture};
use super::rows::{Rows, check_indices, pack_samples, too_short_for};
use super::rows::{from_big_endian, unpack_bits};
use super::{Grid, Layout, Reading, Sample, exif, xmp};
use crate::memory::{check_memory, zeroed};
use crate::output::Draft;
use crate::source::Stream;
use crate::{Error, Result, Source};

/// Chunks that are marked as unsafe to copy when the pixels change, but that a crop leaves true.
const STILL_TRUE: [&[u8; 4]; 14] = [
    b"PLTE", b"tRNS", b"gAMA", b"cHRM", b"sRGB", b"iCCP", b"cICP", b"mDCV", b"cLLI", b"sBIT", b"bKGD", b"sPLT",
    b"sCAL", b"pCAL",
];
/// Chunks that hold whatever the depth and the colour type are.
const TRUE_OF_ANY_PIXELS: [&[u8; 4]; 9] =
    [b"gAMA", b"cHRM", b"sRGB", b"cICP", b"mDCV", b"cLLI", b"tEXt", b"zTXt", b"iTXt"];
/// Chunks that are marked as safe to copy, but hold the old position or size.
const STALE: [&[u8; 4]; 7] = [b"oFFs", b"vpAg", b"caNv", b"grAb", b"npTc", b"npLb", b"npOl"];
/// How the keywords start under which ImageMagick and thumbnailers repeat the old size as text.
const STALE_TEXTS: [&[u8]; 8] = [
    b"exif:ImageWidth\0",
    b"exif:ImageLength\0",
    b"exif:ExifImage",
    b"exif:PixelXDimension\0",
    b"exif:PixelYDimension\0",
    b"exif:SubjectArea\0",
    b"exif:thumbnail:",
    b"Thumb::Image::",
];
/// The keyword of XMP, then no compression, no language and no translated keyword, as its specification demands.
const XMP_PREFIX: &[u8] = b"XML:com.adobe.xmp\0\0\0\0\0";
const METRES_IN_AN_INCH: f64 = 0.0254;
/// The size of the chunks of pixels that are written.
const CHUNK_BYTES: usize = 1 << 16;
/// The rows that the decoder may hold at a time, and so may the encoder.
const WORKING_ROWS: usize = 8;

pub(super) fn read(source: &Source, reading: Reading) -> Result<Grid> {
    let reader = open(source, reading)?;
    let is_animated = reader.info().animation_control.is_some();
    let mut grid = rows_of(reader)?.into_grid(reading)?;
    grid.notes.extend(is_animated.then(|| "the PNG is animated, and only its still image was read".into()));
    orientation(&chunks(source, |kind| kind == chunk::eXIf)?).show(grid)
}

/// The rows as they are stored, whatever the orientation.
pub(super) fn rows(source: &Source, reading: Reading) -> Result<Rows<'static>> {
    rows_of(open(source, reading)?)
}

pub(super) fn crop(source: &Source, reading: Reading, rect: Rect, draft: &Draft) -> Result<()> {
    let reader = open(source, reading)?;
    let &Info { width, height, bit_depth, color_type, .. } = reader.info();
    refuse_animation(source, reading)?;
    let chunks = kept_chunks(source)?;
    let rect = orientation(&chunks).stored(rect, width as usize, height as usize)?;

    let old_size = [width as usize, height as usize];
    let mut file = BufWriter::new(draft.file());
    let mut encoder = png::Encoder::new(&mut file, rect.width as u32, rect.height as u32);
    encoder.set_color(color_type);
    encoder.set_depth(bit_depth);
    let mut writer = encoder.write_header()?;
    let write_chunks = |writer: &mut png::Writer<_>, after_pixels: bool| {
        let mut due = chunks.iter().filter(|chunk| chunk.is_after_pixels == after_pixels);
        due.try_for_each(|chunk| writer.write_chunk(chunk.kind, &chunk.data_for_crop(rect, old_size)))
    };
    write_chunks(&mut writer, false)?;
    check_memory(reader.info().raw_row_length().saturating_mul(2 * WORKING_ROWS))?;
    let (mut pixels, mut packed) = (writer.stream_writer_with_size(CHUNK_BYTES)?, Vec::new());
    rows_of(reader)?.cut(rect, reading, |row| {
        packed.clear();
        pack_samples(row, bit_depth as usize, &mut packed)?;
        Ok(pixels.write_all(&packed)?)
    })?;
    pixels.finish()?;
    write_chunks(&mut writer, true)?;
    writer.finish()?;
    Ok(file.flush()?)
}

pub(super) fn refuse_animation(source: &Source, reading: Reading) -> Result<()> {
    match open(source, reading)?.info().animation_control {
        Some(_) => Err(Error::new("an animated PNG is not cropped, as its frames would be lost: save one frame of it")),
        None => Ok(()),
    }
}

fn kept_chunks(source: &Source) -> Result<Vec<Chunk>> {
    let is_kept =
        |kind: ChunkType| STILL_TRUE.contains(&&kind.0) || chunk::safe_to_copy(kind) && !STALE.contains(&&kind.0);
    let mut chunks = chunks(source, is_kept)?;
    chunks.retain(|chunk| !chunk.is_stale_text());
    Ok(chunks)
}

pub(super) fn metadata(source: &Source) -> Result<Metadata> {
    let reader = png::Decoder::new(source.open()?).read_info().map_err(invalid)?;
    let density = reader.info().pixel_dims.filter(|density| density.unit == png::Unit::Meter);
    let mut chunks = kept_chunks(source)?;
    let first = |kind, prefix| {
        chunks.iter().filter(|chunk| chunk.kind == kind).find_map(|chunk| chunk.data.strip_prefix(prefix))
    };
    let metadata = Metadata {
        orientation: orientation(&chunks),
        icc: reader.info().icc_profile.as_deref().unwrap_or_default().into(),
        exif: exif::without_prefix(first(chunk::eXIf, &[][..]).unwrap_or_default()),
        xmp: first(chunk::iTXt, XMP_PREFIX).unwrap_or_default().into(),
        dots_per_inch: density
            .map(|density| [density.xppu, density.yppu].map(|dots| f64::from(dots) * METRES_IN_AN_INCH)),
        ..Metadata::default()
    };
    chunks.retain(|chunk| TRUE_OF_ANY_PIXELS.contains(&&chunk.kind.0) && !chunk.data.starts_with(XMP_PREFIX));
    Ok(Metadata { own: Own::Png(chunks), ..metadata })
}

pub(super) fn write(Picture { layout, pixels }: &Picture, metadata: &Metadata, draft: &Draft) -> Result<()> {
    let (mut info, bits) = (Info::with_size(layout.width as u32, layout.height as u32), 8 * layout.sample.bytes());
    info.color_type =
        [ColorType::Grayscale, ColorType::GrayscaleAlpha, ColorType::Rgb, ColorType::Rgba][layout.bands - 1];
    info.bit_depth = if bits == 8 { png::BitDepth::Eight } else { png::BitDepth::Sixteen };
    [info.icc_profile, info.exif_metadata] =
        [&metadata.icc, &metadata.exif].map(|data| (!data.is_empty()).then(|| data.into()));
    let density = metadata.dots_per_inch.map(|dots| dots.map(|dots| (dots / METRES_IN_AN_INCH).round() as u32));
    info.pixel_dims = density.map(|[xppu, yppu]| png::PixelDimensions { xppu, yppu, unit: png::Unit::Meter });
    let mut file = BufWriter::new(draft.file());
    let mut writer = png::Encoder::with_info(&mut file, info)?.write_header()?;
    if let Own::Png(chunks) = &metadata.own {
        chunks.iter().try_for_each(|chunk| writer.write_chunk(chunk.kind, &chunk.data))?;
    }
    if !metadata.xmp.is_empty() {
        writer.write_chunk(chunk::iTXt, &[XMP_PREFIX, &metadata.xmp].concat())?;
    }
    let (mut stream, mut packed) = (writer.stream_writer_with_size(CHUNK_BYTES)?, Vec::new());
    for row in pixels.chunks_exact(layout.width * layout.pixel_bytes()) {
        packed.clear();
        pack_samples(row, bits, &mut packed)?;
        stream.write_all(&packed)?;
    }
    stream.finish()?;
    writer.finish()?;
    Ok(file.flush()?)
}

fn rows_of(mut reader: Reader<Box<dyn Stream>>) -> Result<Rows<'static>> {
    let (layout, bits) = (layout(reader.info())?, reader.info().bit_depth as usize);
    let palette_size = layout.palette.as_ref().map(Vec::len).filter(|&size| size < 1 << bits);
    let (row_bytes, height, mut y) = (reader.info().raw_row_length() - 1, layout.height, 0);
    let held = if reader.info().interlaced { Some(read_interlaced(&mut reader)?) } else { None };
    let next = move |row: &mut [u8]| {
        let raw = match &held {
            Some(image) => &image[y * row_bytes..][..row_bytes],
            None => reader.next_row().map_err(invalid)?.ok_or_else(Error::cut_off)?.data(),
        };
        match bits {
            8 => row.copy_from_slice(raw),
            16 => from_big_endian(raw, row),
            _ => unpack_bits(raw, bits, row),
        }
        y += 1;
        if y == height {
            reader.finish().map_err(invalid)?;
        }
        palette_size.map_or(Ok(()), |size| check_indices(row, size))
    };
    Ok(Rows { layout, next: Box::new(next) })
}

pub(super) struct Chunk {
    kind: ChunkType,
    data: Vec<u8>,
    is_after_pixels: bool,
}

impl Chunk {
    fn is_stale_text(&self) -> bool {
        let is_text = matches!(self.kind, chunk::tEXt | chunk::zTXt | chunk::iTXt);
        is_text && STALE_TEXTS.iter().any(|keyword| self.data.starts_with(keyword))
    }

    fn data_for_crop(&self, rect: Rect, old_size: [usize; 2]) -> Cow<'_, [u8]> {
        match (self.kind, self.data.strip_prefix(XMP_PREFIX)) {
            (chunk::eXIf, _) => exif::for_crop(&self.data, rect).into(),
            (chunk::iTXt, Some(packet)) => [XMP_PREFIX, &xmp::for_crop(packet, rect, old_size)].concat().into(),
            _ => Cow::from(&self.data),
        }
    }
}

/// The wanted chunks byte for byte, which the decoder does not give.
fn chunks(source: &Source, is_wanted: impl Fn(ChunkType) -> bool) -> Result<Vec<Chunk>> {
    const SIGNATURE_BYTES: u64 = 8;
    const CHECKSUM_BYTES: i64 = 4;
    let (mut stream, mut chunks, mut is_after_pixels) = (source.open()?, Vec::new(), false);
    stream.seek(SeekFrom::Start(SIGNATURE_BYTES))?;
    loop {
        let mut head = [[0; 4]; 2];
        stream.read_exact(head.as_flattened_mut())?;
        let (length, kind) = (u32::from_be_bytes(head[0]), ChunkType(head[1]));
        is_after_pixels |= kind == chunk::IDAT;
        if kind == chunk::IEND {
            return Ok(chunks);
        } else if is_wanted(kind) {
            let mut data = Vec::new();
            stream.by_ref().take(length.into()).read_to_end(&mut data)?;
            chunks.push(Chunk { kind, data, is_after_pixels });
        } else {
            stream.seek_relative(length.into())?;
        }
        stream.seek_relative(CHECKSUM_BYTES)?;
    }
}

fn orientation(chunks: &[Chunk]) -> Orientation {
    exif::orientation(chunks.iter().find(|chunk| chunk.kind == chunk::eXIf).map(|chunk| &chunk.data[..]))
}

fn open(source: &Source, reading: Reading) -> Result<Reader<Box<dyn Stream>>> {
    /// Deflate packs at most 1032 bytes into one.
    const GREATEST_COMPRESSION: u64 = 1032;
    let room = usize::try_from(source.length().saturating_mul(GREATEST_COMPRESSION)).unwrap_or(usize::MAX);
    // Otherwise a damaged chunk of transparency or orientation would be skipped in silence.
    let mut options = png::DecodeOptions::default();
    options.set_skip_ancillary_crc_failures(false);
    let mut decoder = png::Decoder::new_with_options(source.open()?, options);
    decoder.set_limits(png::Limits { bytes: room.max(1 << 26) });
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let info = decoder.read_header_info().map_err(invalid)?;
    reading.limits.check_pixels(info.width.into(), info.height.into())?;
    if info.raw_row_length().saturating_mul(info.height as usize) > room {
        return Err(too_short_for(info.width as usize, info.height as usize));
    }
    check_memory(info.raw_row_length().saturating_mul(WORKING_ROWS))?;
    decoder.read_info().map_err(invalid)
}

/// The passes of an interlaced file each cover the whole image, so it is held.
fn read_interlaced(reader: &mut Reader<Box<dyn Stream>>) -> Result<Vec<u8>> {
    let (row_bytes, bits) = (reader.info().raw_row_length() - 1, reader.info().bits_per_pixel() as u8);
    let mut image = zeroed(row_bytes * reader.info().height as usize)?;
    while let Some(row) = reader.next_interlaced_row().map_err(invalid)? {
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
            let number = |bytes: &[u8]| bytes.iter().fold(0, |number, &byte| number << 8 | u32::from(byte));
            // The specification has decoders ignore the bits above the depth.
            let value = |bytes: &[u8]| f64::from(number(bytes) & ((1 << bits) - 1));
            layout.transparent_colour =
                transparency.map(|colour| colour.chunks(sample.bytes()).take(bands).map(value).collect());
        }
    }
    Ok(layout)
}

fn invalid(error: DecodingError) -> Error {
    match error {
        DecodingError::IoError(error) => error.into(),
        other => Error::new(format!("not a valid PNG: {other}")),
    }
}
