//! Rewrites ImageJ's description and its private tags for a crop.
//!
//! The description is lines of `key=value`, often in Latin-1. One private tag holds a header and
//! then blocks of data, and another lists their lengths. The header is a magic number, and then the
//! type and the number of the blocks of each section. ImageJ's `TiffDecoder` defines the layout.

use crate::raster::ifd::{Directory, Field, tag};
use crate::raster::metadata::entries::{self, Entry};
use crate::raster::metadata::{Filter, Loss, PICTURE_BYTES, text};

/// The keys that are true only of a whole stack.
const OF_THE_STACK: [&str; 7] = [
    "images",
    "channels",
    "slices",
    "frames",
    "hyperstack",
    "mode",
    "order",
];

/// The keys that name the writer, or calibrate the space, the time and the values.
const OF_CALIBRATION: [&str; 21] = [
    "ImageJ",
    "SCIFIO",
    "unit",
    "yunit",
    "zunit",
    "tunit",
    "vunit",
    "spacing",
    "finterval",
    "fps",
    "xorigin",
    "yorigin",
    "zorigin",
    "min",
    "max",
    "cf",
    "c0",
    "c1",
    "c2",
    "c3",
    "c4",
];

const MAGIC: u32 = u32::from_be_bytes(*b"IJIJ");

pub fn is_description(text: &str) -> bool {
    text.starts_with("ImageJ=") || text.starts_with("SCIFIO=")
}

/// Returns the value of a key in a description, if it is a whole number.
pub fn number(text: &str, key: &str) -> Option<u64> {
    text.lines().find_map(|line| {
        let value = line.strip_prefix(key)?.strip_prefix('=')?;
        value.trim().parse().ok()
    })
}

/// Returns the description of a crop. The calibration is kept, and its origin is shifted by the
/// crop's offset in pixels. The axes are kept only for a whole stack.
pub fn description(old: &[u8], is_stack: bool, filter: &mut Filter) -> Vec<u8> {
    let lines = Vec::from_iter(old.split_inclusive(|&byte| byte == b'\n'));
    let entries = Vec::from_iter((lines.iter()).map(|line| entry(&String::from_utf8_lossy(line))));
    let mut new = Vec::new();
    for ((line, entry), is_kept) in lines.iter().zip(&entries).zip(entries::kept(&entries)) {
        let key = entry.key.as_str();
        let shifted = |origin: f64, by: usize| format!("{key}={}\n", origin - by as f64);
        match (key, entry.value.trim().parse()) {
            _ if !is_kept => filter.lose(Loss::Entries),
            _ if !is_stack && OF_THE_STACK.contains(&key) => {}
            ("xorigin", Ok(origin)) => new.extend(shifted(origin, filter.rect.x).bytes()),
            ("yorigin", Ok(origin)) => new.extend(shifted(origin, filter.rect.y).bytes()),
            _ => new.extend_from_slice(line),
        }
    }
    new
}

fn entry(line: &str) -> Entry {
    let (key, value) = line.split_once('=').unwrap_or((line, ""));
    Entry {
        key: key.into(),
        value: value.into(),
        is_structure: OF_THE_STACK.contains(&key) || OF_CALIBRATION.contains(&key),
    }
}

/// The blocks of one type, such as the labels of all slices.
struct Section {
    kind: [u8; 4],
    blocks: Vec<Vec<u8>>,
}

/// Returns the private tags of a crop, if it keeps any section. Only a whole stack keeps the
/// sections that have a block or a value for each slice or channel.
pub fn private_tags(
    directory: &Directory,
    is_stack: bool,
    filter: &mut Filter,
) -> Option<[(u16, Field); 2]> {
    if !directory.has(tag::IMAGEJ_DATA) {
        return None;
    }
    let Some(mut sections) = read_sections(directory) else {
        filter.lose(Loss::DamagedTags);
        return None;
    };
    let mut seen = Vec::new();
    sections.retain(|Section { kind, blocks }| {
        let (is_safe, loss) = match kind {
            b"info" => (are_plain(blocks), Loss::ImageJInfo),
            b"labl" => (is_stack && are_plain(blocks), Loss::ImageJLabels),
            b"rang" => (is_stack && are_ranges(blocks), Loss::ImageJRanges),
            b"luts" => (is_stack && are_ramps(blocks), Loss::ImageJTables),
            _ => (false, Loss::ImageJOverlays),
        };
        // A picture could be split over several sections of one type.
        let is_kept = is_safe && !seen.contains(kind);
        if is_kept {
            seen.push(*kind);
        } else {
            filter.lose(loss);
        }
        is_kept
    });
    (!sections.is_empty()).then(|| written(sections))
}

/// Returns the sections with their numbers and texts in little-endian order, as a crop is written.
fn read_sections(directory: &Directory) -> Option<Vec<Section>> {
    let data = directory.field(tag::IMAGEJ_DATA).ok()??.bytes;
    let mut rest = &data[..];
    let lengths = directory.integers(tag::IMAGEJ_LENGTHS).ok()?;
    let mut blocks = (lengths.into_iter()).map(|length| rest.split_off(..length.try_into().ok()?));
    let is_big_endian = data.starts_with(&MAGIC.to_be_bytes());
    let word = if is_big_endian {
        u32::from_be_bytes
    } else {
        u32::from_le_bytes
    };
    let (&magic, header) = blocks.next()??.as_chunks().0.split_first()?;
    if word(magic) != MAGIC {
        return None;
    }
    let mut sections = Vec::new();
    for &[kind, count] in header.as_chunks().0 {
        let kind = word(kind).to_be_bytes();
        let value_bytes = match &kind {
            b"info" | b"labl" if is_big_endian => size_of::<u16>(),
            b"rang" if is_big_endian => size_of::<f64>(),
            _ => 1,
        };
        let next = |_| {
            let mut block = blocks.next()??.to_vec();
            for value in block.chunks_exact_mut(value_bytes) {
                value.reverse();
            }
            Some(block)
        };
        let blocks = (0..word(count)).map(next).collect::<Option<_>>()?;
        sections.push(Section { kind, blocks });
    }
    Some(sections)
}

fn written(sections: Vec<Section>) -> [(u16, Field); 2] {
    let mut blocks = vec![MAGIC.to_le_bytes().to_vec()];
    for section in sections {
        let header = [
            u32::from_be_bytes(section.kind),
            section.blocks.len() as u32,
        ];
        blocks[0].extend(header.map(u32::to_le_bytes).as_flattened());
        blocks.extend(section.blocks);
    }
    let lengths = Field {
        kind: Field::LONG,
        bytes: Vec::from_iter((blocks.iter()).flat_map(|block| (block.len() as u32).to_le_bytes())),
    };
    let data = Field {
        kind: Field::BYTE,
        bytes: blocks.concat(),
    };
    [(tag::IMAGEJ_LENGTHS, lengths), (tag::IMAGEJ_DATA, data)]
}

/// Returns whether blocks of UTF-16 are plain, both as text and as lines of `key=value`.
fn are_plain(blocks: &[Vec<u8>]) -> bool {
    let joined = blocks.join(&b"\n\0"[..]);
    let (lines, _) = encoding_rs::UTF_16LE.decode_without_bom_handling(&joined);
    let entries = Vec::from_iter(lines.lines().map(entry));
    text::is_plain_utf16(&joined) && !entries::kept(&entries).contains(&false)
}

/// Returns whether the least and greatest displayed values are too few to be a picture.
fn are_ranges(blocks: &[Vec<u8>]) -> bool {
    matches!(blocks, [ranges] if ranges.len() <= PICTURE_BYTES)
}

/// Returns whether the red, green and blue of each lookup table only rise or only fall, as those of
/// a channel's colour do. Any other table could be a row of a picture.
fn are_ramps(tables: &[Vec<u8>]) -> bool {
    const LEVELS: usize = 256;
    let is_ramp = |levels: &[u8]| levels.is_sorted() || levels.iter().rev().is_sorted();
    (tables.iter()).all(|table| table.len() == 3 * LEVELS && table.chunks(LEVELS).all(is_ramp))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::raster::testing::rect;

    #[test]
    fn one_image_loses_its_stack_and_shifts_its_origin() {
        let old = "ImageJ=1.5\nimages=30\nunit=um\nxorigin=8\n";
        assert_eq!(number(old, "images"), Some(30));
        let mut filter = Filter::new(rect(5, 7, 1, 1), [9, 9]);
        assert_eq!(
            description(old.as_bytes(), false, &mut filter),
            b"ImageJ=1.5\nunit=um\nxorigin=3\n"
        );
    }
}
