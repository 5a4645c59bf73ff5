//! Photoshop's image resources, among which a JPEG or a TIFF keeps its IPTC data.

use std::ops::RangeInclusive;

/// Resources that show the old image, point into it, or repeat metadata with its size.
const STALE: [RangeInclusive<u16>; 5] = [
    1032..=1033, // guides, old thumbnail
    1036..=1036, // thumbnail
    1050..=1050, // slices
    1058..=1060, // copies of EXIF and XMP
    2000..=2999, // paths, and the name of the one that clips
];

/// The resources that a crop leaves true. What cannot be read as a resource stays as it is.
pub(super) fn for_crop(mut resources: &[u8]) -> Vec<u8> {
    let mut kept = Vec::new();
    while let Some((id, length)) = first_resource(resources) {
        let (resource, rest) = resources.split_at(length.min(resources.len()));
        if !STALE.iter().any(|stale| stale.contains(&id)) {
            kept.extend(resource);
        }
        resources = rest;
    }
    kept.extend(resources);
    kept
}

/// Its number and its whole length. The name and the data are each padded to an even length.
fn first_resource(resources: &[u8]) -> Option<(u16, usize)> {
    const NAME_START: usize = 6;
    let &[b'8', b'B', b'I', b'M', high, low, name_length, ..] = resources else { return None };
    let name_end = NAME_START + (1 + usize::from(name_length)).next_multiple_of(2);
    let data_length = u32::from_be_bytes(*resources.get(name_end..)?.first_chunk()?) as usize;
    Some((u16::from_be_bytes([high, low]), name_end + size_of::<u32>() + data_length.next_multiple_of(2)))
}
