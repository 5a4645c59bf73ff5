//! The tags of a crop: those of the page, less or mended where they state its storage, size or position.

use std::ops::RangeInclusive;

use inrect::grid::Rect;

use super::description::{self, Description};
use super::directory::{Directory, Field, invalid};
use super::page::Page;
use super::writer::Fields;
use super::{geo, tag};
use crate::Result;
use crate::raster::{exif, photoshop, xmp};

/// Tags that describe the old storage or the old extent.
const STALE_TAGS: [RangeInclusive<u16>; 23] = [
    254..=255,     // subfile types
    266..=266,     // fill order
    273..=273,     // strip offsets
    278..=281,     // strip sizes, least and greatest sample
    288..=289,     // free space
    292..=293,     // fax options
    297..=297,     // page number
    317..=317,     // predictor
    322..=330,     // tiles, fax faults, subimages
    340..=341,     // least and greatest sample
    343..=345,     // clipping path
    347..=347,     // JPEG tables
    512..=532,     // old-style JPEG, YCbCr
    33628..=33631, // MetaMorph's planes
    33920..=33920, // Intergraph's matrix
    34361..=34362, // FluoView's dimensions
    34412..=34412, // Zeiss LSM's dimensions
    37724..=37724, // Photoshop's layers
    50674..=50674, // LERC
    50719..=50720, // DNG's crop
    50829..=50830, // DNG's active and masked areas
    50838..=50839, // ImageJ's labels, selections and overlays
    51123..=51123, // Micro-Manager's plane
];

pub fn for_crop(Page { directory, image, .. }: &Page, rect: Rect) -> Result<Fields> {
    let is_current = |tag| !STALE_TAGS.iter().any(|stale| stale.contains(&tag));
    let mut fields = copy(directory, &is_current, &[tag::EXIF, tag::GPS])?;
    let positions = positions(&fields, rect);
    mend_exif(&mut fields, rect);
    fields.values.extend(positions);
    fields.values.extend(geo::shifted(directory, rect)?);
    if let Some(metadata) = fields.values.get_mut(&tag::GDAL_METADATA) {
        remove_items(&mut metadata.bytes, "STATISTICS_");
        for name in ["JPEG_QUALITY", "WEBP_LEVEL", "COMPRESSION_REVERSIBILITY", "MAX_Z_ERROR"] {
            remove_items(&mut metadata.bytes, &format!("{name}\" domain=\"IMAGE_STRUCTURE"));
        }
    }
    if let Some(packet) = fields.values.get_mut(&tag::XMP) {
        packet.bytes = xmp::for_crop(&packet.bytes, rect, [image.shape.width, image.shape.height]).into_owned();
    }
    if let Some(resources) = fields.values.get_mut(&tag::PHOTOSHOP) {
        resources.bytes = photoshop::for_crop(&resources.bytes);
        if resources.bytes.is_empty() {
            fields.values.remove(&tag::PHOTOSHOP);
        }
    }
    match description::for_crop(&directory.raw_text(tag::DESCRIPTION)?, image, rect) {
        Description::Kept => {}
        Description::Replaced(text) => drop(fields.values.insert(tag::DESCRIPTION, Field::text(&text))),
        Description::Dropped => drop(fields.values.remove(&tag::DESCRIPTION)),
    }
    Ok(fields)
}

/// Where the crop lies on the page, in the unit of the resolution. Without a resolution that is not known.
fn positions(fields: &Fields, rect: Rect) -> Vec<(u16, Field)> {
    let number = |tag| fields.values.get(&tag)?.fractions().first().copied();
    let shifted = |(position, resolution, pixels): (u16, u16, usize)| {
        Some((position, Field::fraction(number(position)? + pixels as f64 / number(resolution)?)?))
    };
    let axes = [(tag::X_POSITION, tag::X_RESOLUTION, rect.x), (tag::Y_POSITION, tag::Y_RESOLUTION, rect.y)];
    axes.into_iter().filter_map(shifted).collect()
}

pub fn mend_exif(fields: &mut Fields, rect: Rect) {
    fields.values.retain(|tag, _| !exif::STALE.contains(tag));
    for (tag, size) in [(tag::EXIF_WIDTH, rect.width), (tag::EXIF_HEIGHT, rect.height)] {
        fields.values.entry(tag).and_modify(|field| *field = Field::long(size));
    }
    fields.children.iter_mut().for_each(|(_, child)| mend_exif(child, rect));
}

/// Copies the wanted fields, and the directories that the tags in `children` point to.
pub fn copy(directory: &Directory, is_wanted: &dyn Fn(u16) -> bool, children: &[u16]) -> Result<Fields> {
    let (mut fields, mut bytes) = (Fields::default(), 0);
    for tag in directory.tags().filter(|&tag| is_wanted(tag)) {
        if children.contains(&tag) {
            let Some(offset @ 1..) = directory.integer(tag)? else { continue };
            let grandchildren: &[u16] = if tag == tag::EXIF { &[tag::INTEROPERABILITY] } else { &[] };
            let child = directory.file.directory(offset).and_then(|child| copy(&child, &|_| true, grandchildren));
            fields.children.push((tag, child.map_err(|error| error.within("the EXIF data"))?));
        } else if let Some(field) = directory.field(tag)?.filter(|field| !field.points_to_directory()) {
            bytes += field.bytes.len() as u64;
            if bytes > directory.file.length {
                return Err(invalid("its tags claim more bytes than the file has"));
            }
            fields.values.insert(tag, field);
        }
    }
    Ok(fields)
}

/// Removes from GDAL's XML the items whose name starts so.
fn remove_items(xml: &mut Vec<u8>, name: &str) {
    const END: &[u8] = b"</Item>";
    let opening = format!("<Item name=\"{name}");
    let (mut kept, mut rest) = (Vec::new(), &xml[..]);
    while let Some(start) = memchr::memmem::find(rest, opening.as_bytes()) {
        let Some(length) = memchr::memmem::find(&rest[start..], END) else { break };
        kept.extend(rest[..start].trim_ascii_end());
        rest = &rest[start + length + END.len()..];
    }
    kept.extend(rest);
    *xml = kept;
}
