//! Collects the tags of a page that its crop keeps.

use super::description::{self, CropDescription};
use super::geo;
use super::page::Page;
use crate::Result;
use crate::raster::ifd::tag::{self, subfile};
use crate::raster::ifd::{Directory, Field, Fields};
use crate::raster::metadata::tags::{self, Scope};
use crate::raster::metadata::{Filter, Loss};

/// Returns the allowed tags of a page, with their sizes and positions updated for the crop.
pub fn for_crop(
    Page {
        directory,
        image,
        role,
        ..
    }: &Page,
    filter: &mut Filter,
) -> Result<Fields> {
    let mut fields = tags::copy(directory, Scope::Page, filter);
    if let Some(old) = fields.values.remove(&tag::DESCRIPTION) {
        let end = memchr::memchr(0, &old.bytes).unwrap_or(old.bytes.len());
        let new = match description::for_crop(&old.bytes[..end], image, *role, filter) {
            CropDescription::Kept => filter.keeps_text(&old.bytes).then_some(old),
            CropDescription::Replaced(text) => filter.keeps_text(&text).then(|| Field::text(&text)),
            CropDescription::Filtered(text) => Some(Field::text(text.as_bytes())),
            CropDescription::Dropped => None,
        };
        if let Some(new) = new {
            fields.values.insert(tag::DESCRIPTION, new);
        }
    }
    tags::update_geometry(&mut fields, filter);
    for (tag, shifted) in geo::shifted(directory, filter.rect)? {
        fields
            .values
            .entry(tag)
            .and_modify(|field| *field = shifted);
    }
    if has_overviews(directory) {
        filter.lose(Loss::Overviews);
    }
    Ok(fields)
}

/// Returns whether overviews follow a page, either directly or after its mask.
fn has_overviews(page: &Directory) -> bool {
    let next = |directory: &Directory| page.file.directory(directory.next).ok();
    let kind = |directory: &Directory| {
        directory
            .integer(tag::SUBFILE_TYPE)
            .ok()
            .flatten()
            .unwrap_or(0)
    };
    let following = match next(page) {
        Some(mask) if kind(&mask) == subfile::MASK => next(&mask),
        other => other,
    };
    following.is_some_and(|directory| kind(&directory) & subfile::OVERVIEW != 0)
}
