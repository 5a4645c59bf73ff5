//! Decides which tags a crop keeps. One list serves both TIFF files and EXIF blocks.

use inrect::grid::Rect;

use super::filter::{Filter, Loss};
use super::{gdal_metadata, icc, iptc, photoshop, text, xmp};
use crate::Result;
use crate::raster::ifd::{Directory, Field, Fields, tag};

/// The kinds of directory. The meaning of a tag's number depends on the kind.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    /// The directory of a page in a TIFF file.
    Page,
    /// The first directory of an EXIF block.
    ExifRoot,
    Exif,
    Gps,
    Interoperability,
}

/// What a tag holds, which decides whether and how it is kept.
#[derive(Clone, Copy, PartialEq)]
enum Content {
    /// A few numbers, or text.
    Plain,
    /// A list of numbers of any length that the pixels or their georeference need.
    Table,
    /// A block of metadata in a format of its own.
    Block,
    Directory(Scope),
    /// A description of how the old pixels were stored. It is dropped without a note, because the
    /// writer states its own.
    Storage,
    /// Data that depends on the page's place in its stack, so the caller filters it.
    OfStack,
    Dropped(Loss),
}

/// Returns whether a tag describes the work and not its pixels, so that it is true in any format.
pub fn is_descriptive(tag: u16) -> bool {
    matches!(
        tag,
        11                    // processing software
        | 269..=272           // document name, description, make, model
        | 285 | 305 | 306     // page name, software, date
        | 315 | 316           // artist, host computer
        | 18246 | 18249       // rating
        | 33432..=33434       // copyright, exposure time
        | 33437 | 34850 | 34852 | 34855 // f-number, exposure program, sensitivity
        | 34858 | 34859       // time zone, self timer
        | 34864..=34869       // more on sensitivity
        | 36864..=36882       // EXIF version, dates and their offsets
        | 37377..=37386       // exposure, light, flash, focal length
        | 37390..=37395       // TIFF/EP's focal plane, image number and history
        | 37397..=37399       // TIFF/EP's exposure index, version and sensing method
        | 37510               // user comment
        | 37520..=37522       // fractions of seconds
        | 37888..=37893       // temperature, humidity, pressure, depth, acceleration, elevation
        | 40091..=40095       // Windows' title, comment, author, keywords and subject
        | 40960 | 40961 | 40964 // Flashpix version, colour space, name of a sound file
        | 41483 | 41486..=41488 // flash energy, focal plane resolution
        | 41493 | 41495       // exposure index, sensing method
        | 41728..=41730       // file source, scene type, colour filter pattern
        | 41985..=41996       // rendering, white balance, zoom, scene, contrast and the like
        | 42016               // unique ID
        | 42032..=42044       // owner, serial numbers, lens, title, photographer, editor, firmware
        | 42080..=42082       // composite image
        | 42240               // gamma
        | 50708 | 50735 | 50736 // DNG's camera model, serial number and lens
    )
}

fn content_of(tag: u16, scope: Scope) -> Content {
    match (scope, tag) {
        (Scope::Gps, 0..=31) | (Scope::Interoperability, 1 | 2 | 4096..=4098) => Content::Plain,
        (Scope::Gps | Scope::Interoperability, _) => Content::Dropped(Loss::PrivateTags),
        (Scope::Page | Scope::ExifRoot, tag::EXIF) => Content::Directory(Scope::Exif),
        (Scope::Page | Scope::ExifRoot, tag::GPS) => Content::Directory(Scope::Gps),
        (Scope::Exif, tag::INTEROPERABILITY) => Content::Directory(Scope::Interoperability),
        (_, tag::XMP | tag::IPTC | tag::PHOTOSHOP | tag::ICC_PROFILE)
        | (Scope::Page, tag::GDAL_METADATA) => Content::Block,
        // A page's description may hold OME-XML with a thumbnail. It is checked after it has been
        // rewritten.
        (Scope::Page, tag::DESCRIPTION) => Content::Block,
        (Scope::Page, tag::IMAGEJ_LENGTHS | tag::IMAGEJ_DATA) => Content::OfStack,
        (Scope::Page, tag::MICRO_MANAGER) => Content::Dropped(Loss::MicroManager),
        (Scope::Page, _) if tag::OF_METAMORPH.contains(&tag) => Content::Dropped(Loss::MetaMorph),
        (Scope::Page, _) if is_table(tag) => Content::Table,
        (Scope::ExifRoot, 529..=532) => Content::Plain, // YCbCr
        _ if is_descriptive(tag) || is_plain_layout(tag) => Content::Plain,
        _ if is_storage(tag) => Content::Storage,
        // PrintIM and DNG's private data count as maker notes.
        (_, tag::MAKER_NOTE | 50341 | 50740) => Content::Dropped(Loss::MakerNotes),
        (_, tag::SUB_IMAGES) => Content::Dropped(Loss::Preview),
        // These tags give the least and the greatest sample.
        (_, 280 | 281 | 340 | 341) => Content::Dropped(Loss::Statistics),
        // These tags give a clipping path, or other programs' crops.
        (_, 343..=345 | 33920 | 50719 | 50720) => Content::Dropped(Loss::Positions),
        _ => Content::Dropped(Loss::PrivateTags),
    }
}

fn is_table(tag: u16) -> bool {
    matches!(
        tag,
        tag::BITS_PER_SAMPLE | tag::SAMPLE_FORMAT | tag::EXTRA_SAMPLES | tag::COLOUR_MAP
        | 291 | 301 // grey response curve, transfer function
        | tag::TIEPOINTS | tag::TRANSFORMATION | tag::GEO_KEYS | tag::GEO_DOUBLES | tag::RPC
    )
}

/// Returns whether a tag says, in a few numbers or in text, what the pixels mean or where they lie.
fn is_plain_layout(tag: u16) -> bool {
    matches!(
        tag,
        256..=259 | 262..=265 // size, depth, compression, photometric interpretation, dithering
        | 274 | 277           // orientation, bands
        | 282..=284 | 286 | 287 // resolution, interleaving, position
        | 290 | 296           // units
        | 318 | 319 | 321     // white point, primaries, halftone hints
        | 332..=339 | 342     // inks, target printer, extra samples, sample format, transfer range
        | 4097 | 4098         // the size of the related image
        | 34118 | 34682       // the calibration of Zeiss and FEI electron microscopes
        | 37121 | 37122       // components, compressed bits a pixel
        | 50908 | 50909       // DGIWG's identifier and metadata
        | tag::SUBJECT_AREA | tag::SUBJECT_LOCATION | tag::EXIF_WIDTH | tag::EXIF_HEIGHT
        | tag::PIXEL_SCALE | tag::GEO_TEXT | tag::GDAL_NODATA
    )
}

fn is_storage(tag: u16) -> bool {
    matches!(
        tag,
        254 | 255 | 266       // subfile types, fill order
        | 273 | 278 | 279     // strips
        | 288 | 289           // free space
        | 292 | 293 | 297     // fax options, page number
        | 317 | 322..=328     // predictor, tiles, fax faults
        | 347 | 512..=532     // JPEG tables, old-style JPEG, YCbCr
        | 32995..=32998       // SGI's forms of the tags for depth and alpha
        | 59932 | 59933       // Windows' padding
        | tag::LERC_PARAMETERS
    )
}

/// Copies the fields that are known to hold no picture, with the directories that they point to.
/// Damaged fields are left out.
pub fn copy(directory: &Directory, scope: Scope, filter: &mut Filter) -> Fields {
    let mut fields = Fields::default();
    // Fields may overlap, so a small file could make us hold its bytes many times.
    let mut room = directory.file.length as usize;
    for tag in directory.tags() {
        match content_of(tag, scope) {
            Content::Storage | Content::OfStack => {}
            Content::Dropped(loss) => filter.lose(loss),
            Content::Directory(scope) => match child_of(directory, tag) {
                Ok(Some(child)) => fields.children.push((tag, copy(&child, scope, filter))),
                Ok(None) => {}
                Err(_) => filter.lose(Loss::DamagedTags),
            },
            content => match directory.field(tag) {
                Ok(Some(field)) if field.bytes.len() <= room && !field.points_to_directory() => {
                    room -= field.bytes.len();
                    let kept = match content {
                        Content::Block => {
                            filtered_block(tag, field, directory.file.is_big_endian, filter)
                        }
                        _ => filtered_value(tag, field, content, filter),
                    };
                    if let Some(field) = kept {
                        fields.values.insert(tag, field);
                    }
                }
                _ => filter.lose(Loss::DamagedTags),
            },
        }
    }
    fields
}

/// Returns the directory that a tag points to.
fn child_of<'a>(parent: &Directory<'a>, tag: u16) -> Result<Option<Directory<'a>>> {
    match parent.integer(tag)? {
        None | Some(0) => Ok(None),
        Some(offset) => parent.file.directory(offset).map(Some),
    }
}

/// Filters a field that holds a block of metadata in a format of its own.
fn filtered_block(
    tag: u16,
    mut field: Field,
    is_big_endian: bool,
    filter: &mut Filter,
) -> Option<Field> {
    // Photoshop declares its IPTC bytes as 32-bit numbers, which the reader has made little-endian.
    if field.kind == Field::LONG && is_big_endian {
        field.swap_bytes();
    }
    let (kind, bytes) = match tag {
        tag::XMP => (Field::BYTE, xmp::filtered(&field.bytes, filter)),
        tag::IPTC => (Field::UNDEFINED, iptc::filtered(&field.bytes, filter)),
        tag::PHOTOSHOP => (Field::BYTE, photoshop::filtered(&field.bytes, filter)),
        tag::ICC_PROFILE => (Field::UNDEFINED, icc::filtered(&field.bytes, filter)),
        tag::GDAL_METADATA => (Field::ASCII, gdal_metadata::filtered(&field.bytes, filter)),
        _ => return Some(field),
    };
    (!bytes.is_empty()).then_some(Field { kind, bytes })
}

/// Returns a field of numbers or text, unless it could hold a picture.
fn filtered_value(
    tag: u16,
    mut field: Field,
    content: Content,
    filter: &mut Filter,
) -> Option<Field> {
    /// The longest plain values that are not text are six rationals, or a few more.
    const MAX_BINARY_BYTES: usize = 64;
    // Cameras leave whatever was in their memory after the NUL that ends a text.
    if field.kind == Field::ASCII
        && !text::is_plain(&field.bytes)
        && let Some(end) =
            memchr::memchr(0, &field.bytes).filter(|&end| text::is_plain(&field.bytes[..end]))
    {
        if field.bytes.len() - end > MAX_BINARY_BYTES {
            filter.lose(Loss::EncodedData);
        }
        field.bytes.truncate(end + 1);
    }
    let is_kept = if content == Content::Table || field.bytes.len() <= MAX_BINARY_BYTES {
        !text::has_picture_signature(&field.bytes)
    } else {
        is_plain_text(tag, &field.bytes)
    };
    if !is_kept {
        filter.lose(Loss::EncodedData);
    }
    is_kept.then_some(field)
}

fn is_plain_text(tag: u16, bytes: &[u8]) -> bool {
    // EXIF's user comment starts with the name of its character set.
    match bytes.split_first_chunk() {
        Some((b"UNICODE\0", comment)) => text::is_plain_utf16(comment),
        Some((b"ASCII\0\0\0" | b"JIS\0\0\0\0\0" | [0, 0, 0, 0, 0, 0, 0, 0], comment)) => {
            text::is_plain(comment)
        }
        _ if tag::OF_WINDOWS.contains(&tag) => text::is_plain_utf16(bytes),
        _ => text::is_plain(bytes),
    }
}

/// Updates the tags that state the image's size or its position on a page, and drops those that
/// point at its subject.
pub fn update_geometry(fields: &mut Fields, filter: &mut Filter) {
    let Rect {
        x,
        y,
        width,
        height,
    } = filter.rect;
    for (tags, size) in [(tag::OF_WIDTH, width), (tag::OF_HEIGHT, height)] {
        for tag in tags {
            fields
                .values
                .entry(tag)
                .and_modify(|field| *field = Field::long(size));
        }
    }
    if !filter.is_uncut() {
        for tag in [tag::SUBJECT_AREA, tag::SUBJECT_LOCATION] {
            if fields.values.remove(&tag).is_some() {
                filter.lose(Loss::Positions);
            }
        }
        shift_position(fields, tag::X_POSITION, tag::X_RESOLUTION, x, filter);
        shift_position(fields, tag::Y_POSITION, tag::Y_RESOLUTION, y, filter);
    }
    for (_, child) in &mut fields.children {
        update_geometry(child, filter);
    }
}

/// Shifts a position on the page by some pixels. The position is in the unit of the resolution, so
/// it is dropped if there is no resolution.
fn shift_position(
    fields: &mut Fields,
    position: u16,
    resolution: u16,
    pixels: usize,
    filter: &mut Filter,
) {
    let number = |field: &Field| field.fractions().first().copied();
    let Some(old) = fields.values.remove(&position) else {
        return;
    };
    let resolution = fields.values.get(&resolution).and_then(number);
    match number(&old)
        .zip(resolution)
        .and_then(|(old, resolution)| Field::fraction(old + pixels as f64 / resolution))
    {
        Some(new) => {
            fields.values.insert(position, new);
        }
        None => filter.lose(Loss::Positions),
    }
}
