//! JPEG. The image is held, and a crop is encoded anew.

use std::borrow::Cow;
use std::io::Write;

use inrect::grid::Rect;
use jpeg_encoder::{ColorType, Encoder, PixelDensity, PixelDensityUnit, SamplingFactor};
use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::orientation::Orientation;
use super::picture::{Metadata, Own, Picture};
use super::rows::{Rows, too_short_for};
use super::{Compression, Grid, Layout, Reading, Sample, exif, photoshop, xmp};
use crate::memory::{reserve, zeroed};
use crate::output::Draft;
use crate::{Error, Result, Source};

/// Above this, files grow fast for no gain that can be seen.
const QUALITY: u8 = 95;
/// A block of 64 pixels takes at least a bit; the factor 4 leaves room for odd subsampling.
const MOST_PIXELS_IN_A_BYTE: usize = 64 * 8 * 4;

const END_OF_IMAGE: u8 = 0xd9;
const START_OF_SCAN: u8 = 0xda;
const APP0: u8 = 0xe0;
const APP1: u8 = 0xe1;
const APP2: u8 = 0xe2;
const APP13: u8 = 0xed;
const COMMENT: u8 = 0xfe;

const LONGEST_SEGMENT: usize = u16::MAX as usize - 2;

const ICC_PREFIX: &[u8] = b"ICC_PROFILE\0";
const XMP_PREFIX: &[u8] = b"http://ns.adobe.com/xap/1.0/\0";
const PHOTOSHOP_PREFIX: &[u8] = b"Photoshop 3.0\0";

pub(super) fn read(source: &Source, reading: Reading) -> Result<Grid> {
    let bytes = source.bytes()?;
    let orientation = orientation(&segments(&bytes)?);
    let mut grid = orientation.show(decode(&bytes, ColorSpace::RGB, reading)?.into_grid(reading)?)?;
    // They may be a segment whose marker is damaged, such as the one that turns the image.
    let strays = without_padding(&bytes).1;
    grid.notes.extend((strays > 0).then(|| format!("{strays} stray bytes between the JPEG's headers were skipped")));
    Ok(grid)
}

/// As they are stored.
pub(super) fn rows(source: &Source, reading: Reading) -> Result<Rows<'static>> {
    let bytes = source.bytes()?;
    segments(&bytes)?;
    decode(&bytes, ColorSpace::RGB, reading)
}

pub(super) fn crop(source: &Source, reading: Reading, rect: Rect, quality: Option<u8>, draft: &Draft) -> Result<()> {
    let bytes = source.bytes()?;
    let segments = segments(&bytes)?;
    let rows = decode(&bytes, ColorSpace::CMYK, reading)?;
    let old_size @ [width, height] = [rows.layout.width, rows.layout.height];
    let rect = orientation(&segments).stored(rect, width, height)?;
    let layout = Layout { width: rect.width, height: rect.height, ..rows.layout.clone() };
    let mut pixels = rows.collect(rect, reading)?;
    if layout.bands == 4 {
        // Files hold inks inverted. The decoder leaves them so, and the encoder inverts them.
        pixels.iter_mut().for_each(|ink| *ink = !*ink);
    }
    let kept = segments.iter().filter(|segment| segment.is_kept());
    let kept: Vec<_> = kept.map(|segment| (segment.marker, segment.data_for_crop(rect, old_size))).collect();
    encode(&Picture { layout, pixels }, quality, segments.iter().find_map(Segment::density), &kept, draft)
}

pub(super) fn metadata(source: &Source) -> Result<Metadata> {
    let bytes = source.bytes()?;
    let segments = segments(&bytes)?;
    let all = |prefix| segments.iter().filter_map(move |segment| segment.data.strip_prefix(prefix));
    // Each part of a profile starts with its number and their count.
    let mut icc: Vec<&[u8]> = all(ICC_PREFIX).collect();
    icc.sort();
    let own = segments.iter().filter(|segment| matches!(segment.marker, APP13 | COMMENT));
    let dots_per_inch =
        segments.iter().find_map(Segment::density).and_then(|PixelDensity { density: (x, y), unit }| {
            let per_inch = [(PixelDensityUnit::Inches, 1.0), (PixelDensityUnit::Centimeters, 2.54)];
            per_inch
                .into_iter()
                .find(|(known, _)| *known == unit)
                .map(|(_, units)| [x, y].map(|dots| f64::from(dots) * units))
        });
    Ok(Metadata {
        orientation: orientation(&segments),
        icc: icc.into_iter().filter_map(|part| part.get(2..)).flatten().copied().collect(),
        exif: all(exif::PREFIX).next().unwrap_or_default().into(),
        xmp: all(XMP_PREFIX).next().unwrap_or_default().into(),
        dots_per_inch,
        losses: Vec::from_iter(segments.iter().any(Segment::starts_four_bands).then_some(Metadata::INKS)),
        own: Own::Jpeg(own.map(|segment| (segment.marker, segment.data_for_any_crop())).collect()),
    })
}

pub(super) fn write(
    picture: &Picture,
    metadata: &Metadata,
    quality: Option<u8>,
    losses: &mut Vec<String>,
    draft: &Draft,
) -> Result<()> {
    let mut segments = Vec::new();
    for (name, prefix, data) in [("EXIF", exif::PREFIX, &metadata.exif), ("XMP", XMP_PREFIX, &metadata.xmp)] {
        match prefix.len() + data.len() {
            _ if data.is_empty() => {}
            ..=LONGEST_SEGMENT => segments.push((APP1, [prefix, data].concat())),
            _ => losses.push(format!("its {name} data, which is too long for a JPEG")),
        }
    }
    let parts = metadata.icc.chunks(LONGEST_SEGMENT - ICC_PREFIX.len() - 2);
    match u8::try_from(parts.len()) {
        Ok(count) => segments
            .extend((1..=count).zip(parts).map(|(number, part)| (APP2, [ICC_PREFIX, &[number, count], part].concat()))),
        Err(_) => losses.push("its colour profile, which is too long for a JPEG".into()),
    }
    if let Own::Jpeg(own) = &metadata.own {
        segments.extend_from_slice(own);
    }
    let density = metadata.dots_per_inch.map(|dots| dots.map(|dots| (dots.round() as u16).max(1)));
    let density = density.map(|[x, y]| PixelDensity { density: (x, y), unit: PixelDensityUnit::Inches });
    encode(picture, quality, density, &segments, draft)
}

fn encode(
    Picture { layout, pixels }: &Picture,
    quality: Option<u8>,
    density: Option<PixelDensity>,
    segments: &[(u8, Vec<u8>)],
    draft: &Draft,
) -> Result<()> {
    let colours = match layout.bands {
        1 => ColorType::Luma,
        3 => ColorType::Rgb,
        _ => ColorType::Cmyk,
    };
    // The encoder would abort if it could not grow its output, which is all but always shorter than the pixels.
    let mut encoded = Vec::new();
    reserve(&mut encoded, pixels.len())?;
    let mut encoder = Encoder::new(&mut encoded, quality.unwrap_or(QUALITY));
    encoder.set_sampling_factor(SamplingFactor::F_1_1);
    encoder.set_density(density.unwrap_or_default());
    encoder.encode(pixels, layout.width as u16, layout.height as u16, colours).map_err(Error::new)?;

    // The encoder starts with the JFIF segment, which must stay first.
    let (start, rest) = encoded.split_at(4 + usize::from(u16::from_be_bytes([encoded[4], encoded[5]])));
    let mut file = draft.file();
    file.write_all(start)?;
    for (marker, data) in segments {
        let length = u16::try_from(data.len() + 2).map_err(|_| Error::new("the crop's XMP is too long for a JPEG"))?;
        file.write_all(&[&[0xff, *marker], &length.to_be_bytes(), &data[..]].concat())?;
    }
    Ok(file.write_all(rest)?)
}

/// `inks_as` is what an image of four inks is decoded to.
fn decode(bytes: &[u8], inks_as: ColorSpace, reading: Reading) -> Result<Rows<'static>> {
    let bytes = &*without_padding(bytes).0;
    // Unless it is strict, the decoder paints what is damaged grey.
    let options = DecoderOptions::default().set_strict_mode(true).set_max_width(1 << 16).set_max_height(1 << 16);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().map_err(invalid)?;
    let info = decoder.info().ok_or_else(Error::cut_off)?;
    let (width, height) = (usize::from(info.width), usize::from(info.height));
    reading.limits.check_pixels(width as u64, height as u64)?;
    if width * height / MOST_PIXELS_IN_A_BYTE > bytes.len() {
        return Err(too_short_for(width, height));
    }
    let colours = match info.components {
        1 => ColorSpace::Luma,
        3 => ColorSpace::RGB,
        4 => inks_as,
        other => return Err(Error::new(format!("a JPEG of {other} bands is not supported"))),
    };
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options.jpeg_set_out_colorspace(colours));
    let layout = Layout::new(width, height, Sample::U8, colours.num_components(), 8);
    let mut pixels = zeroed(width * height * layout.bands)?;
    decoder.decode_into(&mut pixels).map_err(invalid)?;
    Ok(Rows::held(Layout { compression: Compression::Jpeg, ..layout }, pixels))
}

/// Some writers leave bytes between the headers, which the strict decoder refuses. Also counts those that are no zeros.
fn without_padding(bytes: &[u8]) -> (Cow<'_, [u8]>, usize) {
    let (mut headers, mut at, mut strays) = (vec![0xff, 0xd8], 2, 0);
    loop {
        match bytes[at..] {
            [0, ..] | [0xff, 0xff, ..] => at += 1,
            [0xff, 0, ..] | [1..=0xfe, ..] => (at, strays) = (at + 1, strays + 1),
            [0xff, marker, high, low, ..] if marker != START_OF_SCAN => {
                let Some(segment) = bytes[at..].get(..2 + usize::from(u16::from_be_bytes([high, low]))) else { break };
                headers.extend_from_slice(segment);
                at += segment.len();
            }
            _ => break,
        }
    }
    (if headers.len() == at { bytes.into() } else { [&headers, &bytes[at..]].concat().into() }, strays)
}

struct Segment<'a> {
    marker: u8,
    data: &'a [u8],
}

impl Segment<'_> {
    /// A frame's header has the depth, the height, the width, and then the number of bands.
    fn starts_four_bands(&self) -> bool {
        matches!((self.marker, self.data), (0xc0..=0xc2, [_, _, _, _, _, 4, ..]))
    }

    fn is_exif(&self) -> bool {
        self.marker == APP1 && self.data.starts_with(exif::PREFIX)
    }

    /// EXIF, XMP, ICC, IPTC and comments. The others describe the old encoding, or point at previews after it.
    fn is_kept(&self) -> bool {
        matches!(self.marker, APP1 | APP13 | COMMENT) || self.marker == APP2 && self.data.starts_with(ICC_PREFIX)
    }

    fn data_for_crop(&self, rect: Rect, old_size: [usize; 2]) -> Vec<u8> {
        if self.is_exif() {
            exif::for_crop(self.data, rect)
        } else if let Some(packet) = self.data.strip_prefix(XMP_PREFIX) {
            [XMP_PREFIX, &xmp::for_crop(packet, rect, old_size)].concat()
        } else {
            self.data_for_any_crop()
        }
    }

    fn data_for_any_crop(&self) -> Vec<u8> {
        if let Some(resources) = self.data.strip_prefix(PHOTOSHOP_PREFIX) {
            [PHOTOSHOP_PREFIX, &photoshop::for_crop(resources)].concat()
        } else {
            self.data.to_vec()
        }
    }

    fn density(&self) -> Option<PixelDensity> {
        let (APP0, &[_, _, unit, x_high, x_low, y_high, y_low, ..]) = (self.marker, self.data.strip_prefix(b"JFIF\0")?)
        else {
            return None;
        };
        let unit = match unit {
            1 => PixelDensityUnit::Inches,
            2 => PixelDensityUnit::Centimeters,
            _ => PixelDensityUnit::PixelAspectRatio,
        };
        Some(PixelDensity { density: (u16::from_be_bytes([x_high, x_low]), u16::from_be_bytes([y_high, y_low])), unit })
    }
}

/// Walks to the end marker: a progressive file that is cut between two scans shows its loss in no other way.
fn segments(bytes: &[u8]) -> Result<Vec<Segment<'_>>> {
    let mut rest = bytes.strip_prefix(b"\xff\xd8").ok_or_else(|| Error::new("not a JPEG: the signature is missing"))?;
    let mut segments = Vec::new();
    loop {
        rest = &rest[memchr::memchr(0xff, rest).ok_or_else(Error::cut_off)? + 1..];
        match *rest {
            [END_OF_IMAGE, ..] => return Ok(segments),
            // A stuffed byte, a restart or padding, none of which has a length.
            [0 | 1 | 0xd0..=0xd8 | 0xff, ..] => {}
            [marker, high, low, ..] => {
                let end = 1 + usize::from(u16::from_be_bytes([high, low])).max(2);
                segments.push(Segment { marker, data: rest.get(3..end).ok_or_else(Error::cut_off)? });
                rest = &rest[end..];
            }
            _ => return Err(Error::cut_off()),
        }
    }
}

fn orientation(segments: &[Segment]) -> Orientation {
    exif::orientation(segments.iter().find(|segment| segment.is_exif()).map(|segment| segment.data))
}

fn invalid(error: DecodeErrors) -> Error {
    Error::new(format!("the JPEG cannot be decoded: {}", error.to_string().trim().trim_matches('"')))
}
