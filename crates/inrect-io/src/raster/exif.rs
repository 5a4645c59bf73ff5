//! The few EXIF fields that a crop touches. They are changed in place, since makers' notes break when they move.

use inrect::grid::Rect;

use super::orientation::Orientation;

/// What JPEG puts before the data, and some writers of PNG and WebP too.
pub(super) const PREFIX: &[u8] = b"Exif\0\0";

/// Tags that place the old image on a page, or its subject in it.
pub(super) const STALE: [u16; 4] = [0x011e, 0x011f, 0x9214, 0xa214];

const IMAGE_WIDTH: usize = 0x0100;
const IMAGE_LENGTH: usize = 0x0101;
const STRIP_OFFSETS: usize = 0x0111;
const ORIENTATION: usize = 0x0112;
const STRIP_BYTE_COUNTS: usize = 0x0117;
const THUMBNAIL_OFFSET: usize = 0x0201;
const THUMBNAIL_LENGTH: usize = 0x0202;
const EXIF_DIRECTORY: usize = 0x8769;
const PIXEL_X_DIMENSION: usize = 0xa002;
const PIXEL_Y_DIMENSION: usize = 0xa003;
const ENTRY_BYTES: usize = 12;

/// Data that cannot be read means upright, as it does to viewers.
pub(super) fn orientation(exif: Option<&[u8]>) -> Orientation {
    let tag = exif.and_then(|exif| {
        let tiff = Tiff(exif.strip_prefix(PREFIX).unwrap_or(exif));
        tiff.value(tiff.first_directory()?, ORIENTATION)
    });
    tag.map(Orientation::from_tag).unwrap_or_default()
}

pub(super) fn without_prefix(exif: &[u8]) -> Vec<u8> {
    exif.strip_prefix(PREFIX).unwrap_or(exif).into()
}

/// For pixels that have been turned as the data says. It has no prefix.
pub(super) fn upright(mut exif: Vec<u8>) -> Vec<u8> {
    let tiff = Tiff(&exif);
    if let Some((at, length)) = tiff.first_directory().and_then(|first| tiff.field(first, ORIENTATION)) {
        let lowest = if tiff.is_big_endian() { at + length - 1 } else { at };
        exif[at..at + length].fill(0);
        exif[lowest] = 1;
    }
    exif
}

/// The data with the crop's size, without stale tags, and without the thumbnail, which shows what was cut away.
pub(super) fn for_crop(exif: &[u8], stored: Rect) -> Vec<u8> {
    let start = if exif.starts_with(PREFIX) { PREFIX.len() } else { 0 };
    let (tiff, mut edited) = (Tiff(&exif[start..]), exif.to_vec());
    let Some(first) = tiff.first_directory() else { return edited };
    let details = tiff.value(first, EXIF_DIRECTORY);
    let sizes = [
        (Some(first), IMAGE_WIDTH, stored.width),
        (Some(first), IMAGE_LENGTH, stored.height),
        (details, PIXEL_X_DIMENSION, stored.width),
        (details, PIXEL_Y_DIMENSION, stored.height),
    ];
    for (directory, tag, size) in sizes {
        if let Some((at, length)) = directory.and_then(|directory| tiff.field(directory, tag)) {
            let field = &mut edited[start + at..][..length];
            field.copy_from_slice(&size.to_le_bytes()[..length]);
            if tiff.is_big_endian() {
                field.reverse();
            }
        }
    }
    let link = tiff.number(first, 2).map(|count| first + 2 + count * ENTRY_BYTES);
    if let Some((link, second @ 1..)) = link.and_then(|link| Some((link, tiff.number(link, 4)?))) {
        edited[start + link..][..4].fill(0);
        for (offset, length) in [(THUMBNAIL_OFFSET, THUMBNAIL_LENGTH), (STRIP_OFFSETS, STRIP_BYTE_COUNTS)] {
            if let Some((offset, length)) = tiff.value(second, offset).zip(tiff.value(second, length)) {
                edited[start..].iter_mut().skip(offset).take(length).for_each(|byte| *byte = 0);
            }
        }
    }
    for directory in [Some(first), details].into_iter().flatten() {
        remove_stale_entries(&mut edited[start..], directory);
    }
    edited
}

/// The other entries and the link to the next directory move up. Their values stay where they are.
fn remove_stale_entries(exif: &mut [u8], directory: usize) -> Option<()> {
    const LINK_BYTES: usize = 4;
    let tiff = Tiff(exif);
    let table = exif.get(directory + 2..)?.get(..tiff.number(directory, 2)? * ENTRY_BYTES + LINK_BYTES)?;
    let (entries, link) = table.as_chunks::<ENTRY_BYTES>();
    let to_bytes = if tiff.is_big_endian() { u16::to_be_bytes } else { u16::to_le_bytes };
    let is_current = |entry: &[u8; ENTRY_BYTES]| !STALE.iter().any(|&tag| entry.starts_with(&to_bytes(tag)));
    let kept: Vec<_> = entries.iter().copied().filter(is_current).collect();
    let new = [&to_bytes(kept.len() as u16), kept.as_flattened(), link].concat();
    exif[directory..][..new.len()].copy_from_slice(&new);
    Some(())
}

/// EXIF data is laid out as a TIFF file.
struct Tiff<'a>(&'a [u8]);

impl Tiff<'_> {
    fn is_big_endian(&self) -> bool {
        self.0.starts_with(b"MM")
    }

    fn number(&self, at: usize, length: usize) -> Option<usize> {
        let bytes = self.0.get(at..)?.get(..length)?.iter();
        let append = |number: usize, &byte: &u8| number << 8 | usize::from(byte);
        Some(if self.is_big_endian() { bytes.fold(0, append) } else { bytes.rev().fold(0, append) })
    }

    fn first_directory(&self) -> Option<usize> {
        self.number(4, 4).filter(|_| self.0.starts_with(b"II*\0") || self.0.starts_with(b"MM\0*"))
    }

    /// The place and the length of a field that holds one whole number.
    fn field(&self, directory: usize, tag: usize) -> Option<(usize, usize)> {
        let mut entries = (0..self.number(directory, 2)?).map(|index| directory + 2 + index * ENTRY_BYTES);
        let entry = entries.find(|&entry| self.number(entry, 2) == Some(tag))?;
        let length = match (self.number(entry + 2, 2)?, self.number(entry + 4, 4)?) {
            (3, 1) => 2,
            (4 | 13, 1) => 4,
            _ => return None,
        };
        self.number(entry + 8, length).map(|_| (entry + 8, length))
    }

    fn value(&self, directory: usize, tag: usize) -> Option<usize> {
        self.field(directory, tag).and_then(|(at, length)| self.number(at, length))
    }
}
