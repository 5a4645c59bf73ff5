//! Interprets what follows a JPEG's end marker: further pages, previews, or the mask that GDAL
//! appends.

use std::io::Read;

use flate2::bufread::ZlibDecoder;
use inrect::grid::Mask;
use memchr::memmem;

use super::segments::{self, APP1, APP2, Segment};
use crate::memory::zeroed;
use crate::raster::checks::is_padding;
use crate::raster::ifd;
use crate::{Error, Format, Result};

const START: &[u8] = b"\xff\xd8\xff";
/// The tag that lists the images of a file in the Multi-Picture Format, CIPA DC-007.
const MP_ENTRIES: u16 = 0xb002;
/// This and the next three constants are the image classes in that list that decide whether an
/// image is a page.
const LARGE_THUMBNAIL: u8 = 1;
const MULTI_FRAME: u8 = 2;
const ORIGINAL: u8 = 4;
const GAIN_MAP: u8 = 5;
/// A phone's photo and its gain map, depth map or matte each name one of these namespaces.
const MARKS_OF_AUXILIARIES: [&[u8]; 5] = [
    b"urn:iso:std:iso:ts:21496",
    b"ns.adobe.com/hdr-gain-map/",
    b"ns.apple.com/pixeldatainfo/",
    b"ns.google.com/photos/1.0/container/",
    b"ns.google.com/photos/dd/1.0/",
];

/// The size of an image, and what its headers say about the images that follow it.
struct ImageSummary {
    area: usize,
    /// The class of each further image that its multi-picture index lists.
    classes: std::vec::IntoIter<u8>,
    has_auxiliaries: bool,
    has_exif: bool,
}

/// Returns whether a JPEG's multi-picture index lists further images that are pages.
pub fn lists_other_views(file: &[u8]) -> bool {
    segments::split(file).is_ok_and(|(segments, _)| {
        let mut classes = ImageSummary::of(&segments).classes;
        classes.any(|class| !matches!(class, LARGE_THUMBNAIL | ORIGINAL | GAIN_MAP))
    })
}

/// Returns the offsets at which the pages start in a file, or in a later part of one. The first is
/// 0.
pub fn page_starts(file: &[u8], is_first_part: bool) -> Vec<u64> {
    let mut starts = Vec::new();
    let mut rest = file;
    let mut page = None::<ImageSummary>;
    loop {
        let start = (file.len() - rest.len()) as u64;
        let is_among_images = !is_first_part || starts.len() > 1;
        let Ok((segments, trailer)) = segments::split(rest) else {
            // A damaged image is a page, unless it was announced as something else. Its decoder
            // will say what is wrong.
            let is_announced = |page: &ImageSummary| page.classes.len() > 0 || page.has_auxiliaries;
            // Among several images, other data counts as a damaged one if it hides more.
            let is_image = rest.starts_with(START)
                || (!rest.is_empty() && START.starts_with(rest))
                || (is_among_images
                    && (memmem::find(rest, START).is_some()
                        || Format::by_signature(rest).is_some()));
            if page.is_none_or(|page| is_image && !is_announced(&page)) {
                starts.push(start);
            }
            return starts;
        };
        let image = ImageSummary::of(&segments);
        rest = match trailer {
            // One last 0xff is the start of a frame that is cut off, or else a camera's padding.
            [0xff] if !image.has_exif => trailer,
            _ => &trailer[gap_before_next(trailer, rest.len() - trailer.len())..],
        };
        let is_of_pair = !is_among_images && !rest.starts_with(START);
        if !(page.as_mut()).is_some_and(|page| page.owns(&image, is_of_pair)) {
            starts.push(start);
            page = Some(image);
        }
    }
}

/// Returns the length of what separates two images: GDAL's mask, padding, or the header of a part
/// in a multipart stream.
fn gap_before_next(trailer: &[u8], image_length: usize) -> usize {
    const LONGEST_HEADER: usize = 1024;
    const ZLIB: u8 = 0x78;
    let is_filler = |byte: &&u8| is_padding(**byte) || **byte == 0xff;
    let filler = trailer.iter().take_while(is_filler).count();
    let gap = match &trailer[filler..] {
        [ZLIB, ..] => {
            let end_of_mask = [&(image_length as u32).to_le_bytes()[..], START].concat();
            memmem::find(trailer, &end_of_mask).map(|at| at + size_of::<u32>())
        }
        [b'-', b'-', header @ ..] => {
            memmem::find(&header[..header.len().min(LONGEST_HEADER)], START)
                .map(|at| filler + 2 + at)
        }
        // The first byte of the start marker looks like filler.
        [0xd8, ..] => filler.checked_sub(1),
        _ => None,
    };
    gap.unwrap_or(filler)
}

impl ImageSummary {
    fn of(segments: &[Segment]) -> Self {
        let index = segments
            .iter()
            .find_map(|segment| segment.payload(APP2, b"MPF\0"));
        let (entries, is_big_endian) = index
            .and_then(|index| ifd::raw_field(index, MP_ENTRIES))
            .unwrap_or_default();
        // An entry has 16 bytes. It starts with a 32-bit number, whose second highest byte is the
        // class.
        let classes = entries
            .chunks_exact(16)
            .skip(1)
            .map(|entry| entry[if is_big_endian { 1 } else { 2 }]);
        let is_marked = |segment: &Segment| {
            let has = |mark: &&[u8]| memmem::find(segment.data, mark).is_some();
            matches!(segment.marker, APP1 | APP2) && MARKS_OF_AUXILIARIES.iter().any(has)
        };
        Self {
            area: segments::size(segments).map_or(0, |[width, height]| width * height),
            classes: classes.collect::<Vec<_>>().into_iter(),
            has_auxiliaries: segments.iter().any(is_marked),
            has_exif: (segments.iter()).any(|segment| segment.payload(APP1, b"Exif\0").is_some()),
        }
    }

    /// Returns whether the next image is a preview or an auxiliary image of this page.
    /// `is_of_pair` says that the file has no other page, and no further image.
    fn owns(&mut self, next: &Self, is_of_pair: bool) -> bool {
        match self.classes.next() {
            Some(LARGE_THUMBNAIL | ORIGINAL | GAIN_MAP) => true,
            Some(MULTI_FRAME) => false,
            _ if next.classes.len() > 0 => false,
            None if self.has_auxiliaries && next.has_auxiliaries && next.area == self.area => false,
            // Many cameras declare their preview only in the maker notes, so it is recognised by
            // its size. Among the frames of a video, a small image is a frame of the wrong size.
            _ if 2 * next.area <= self.area && (self.has_exif || is_of_pair) => true,
            _ => self.has_auxiliaries || next.has_auxiliaries,
        }
    }
}

/// Returns the mask that GDAL appended, if there is one. It is stored as one bit for each pixel,
/// deflated, and followed by the length of the JPEG itself.
pub fn gdal_mask(file: &[u8], trailer: &[u8], [width, height]: [usize; 2]) -> Result<Option<Mask>> {
    let Some(deflated) = deflated_mask(file, trailer) else {
        return Ok(None);
    };
    let mut bits = zeroed::<u8>((width * height).div_ceil(8))?;
    let inflated = ZlibDecoder::new(deflated).read_exact(&mut bits);
    inflated.map_err(|_| Error::new("the mask that GDAL appended to the JPEG is damaged"))?;
    let is_set = |index: usize| bits[index / 8] >> (index % 8) & 1 == 1;
    Ok(Some(Mask::from_fn(width, height, |x, y| {
        is_set(y * width + x)
    })))
}

/// Returns the compressed bytes of GDAL's mask, if the trailer is such a mask.
pub fn deflated_mask<'a>(file: &[u8], trailer: &'a [u8]) -> Option<&'a [u8]> {
    let (deflated, length) = trailer.split_last_chunk()?;
    (u32::from_le_bytes(*length) as usize == file.len() - trailer.len()).then_some(deflated)
}
