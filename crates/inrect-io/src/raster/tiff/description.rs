//! Reads and rewrites the image descriptions of ImageJ, tifffile and OME.
//!
//! These state the size of an image and the number of its frames, so a crop cannot copy them.

use serde_json::Value;

use super::page::{Page, Role};
use super::{imagej, ome, tifffile};
use crate::Result;
use crate::raster::ifd::{Directory, Field, tag};
use crate::raster::metadata::{Filter, Loss, text};
use crate::raster::xml;

/// Returns the descriptions of a page's crop. `own` is the first description of the page.
pub fn for_crop(own: Option<Field>, page: &Page, filter: &mut Filter) -> Result<Vec<Field>> {
    let mut old = Vec::from_iter(own.into_iter().chain(page.directory.second_description()));
    // ImageJ states the calibration of all pages in the first.
    if page.role == Role::Alone && old.is_empty() && page.position > 0 {
        let first = page.directory.file.first_directory()?;
        let both = first
            .field(tag::DESCRIPTION)?
            .into_iter()
            .chain(first.second_description());
        old.extend(both.filter(|field| imagej::is_description(&text_of(field))));
    }
    // The OME-XML in the file's first directory describes all pages, even if that is a preview.
    let needs_ome = match page.role {
        Role::Alone => old
            .iter()
            .all(|field| imagej::is_description(&text_of(field))),
        _ => page.is_first,
    };
    if needs_ome && let Some(xml) = ome_of_file(page) {
        old.retain(|field| !is_ome(&text_of(field)));
        old.insert(0, xml);
    }
    let new = old.into_iter().map(|field| adapted(field, page, filter));
    new.filter_map(Result::transpose).collect()
}

/// Recognises the program that wrote a description, and adapts the text to the crop. Returns `None`
/// if nothing of it is kept.
fn adapted(old: Field, page: &Page, filter: &mut Filter) -> Result<Option<Field>> {
    let text = text_of(&old);
    let is_frame = page.role == Role::Frame;
    let new = if imagej::is_description(&text) {
        Some(imagej::description(before_nul(&old), is_frame, filter))
    } else if is_ome(&text) {
        of_ome(&text, page, filter)?.map(String::into_bytes)
    } else if let Some(keys) = tifffile::keys(&text) {
        tifffile::for_crop(keys, is_frame.then_some(&page.image), filter).map(String::into_bytes)
    } else if text.starts_with('{')
        && text.contains(r#""shape": ["#)
        && serde_json::from_str::<Value>(&text).is_err()
    {
        // Invalid JSON cannot be edited, and an outdated shape would mislead tifffile.
        filter.lose(Loss::DamagedTags);
        None
    } else {
        return Ok(filter.keeps_text(&old.bytes).then_some(old));
    };
    Ok(new.map(|new| Field::text(&new)))
}

fn before_nul(field: &Field) -> &[u8] {
    &field.bytes[..memchr::memchr(0, &field.bytes).unwrap_or(field.bytes.len())]
}

pub fn text_of(field: &Field) -> String {
    text::decoded(before_nul(field)).into_owned()
}

/// Returns the descriptions of a directory. A damaged one is left out.
pub fn texts(directory: &Directory) -> Vec<String> {
    let first = directory.field(tag::DESCRIPTION).ok().flatten();
    let both = first.into_iter().chain(directory.second_description());
    both.map(|field| text_of(&field)).collect()
}

pub fn is_ome(text: &str) -> bool {
    xml::find(text, "OME", |_| true).is_some()
}

/// Returns the OME-XML of the file, if it lies in another directory than that of the page.
pub fn ome_of_file(page: &Page) -> Option<Field> {
    let first = page.directory.file.first_directory().ok()?;
    let field = first.field(tag::DESCRIPTION).ok()??;
    (page.position > 0 && is_ome(&text_of(&field))).then_some(field)
}

fn of_ome(old: &str, page: &Page, filter: &mut Filter) -> Result<Option<String>> {
    let new = match page.role {
        Role::Alone => ome::of_page(old, page, filter),
        _ if page.is_first => ome::of_stack(old, page, filter)?,
        // Some programs repeat the XML on every page, but only the first counts.
        _ if ome_of_file(page).is_some() => return Ok(None),
        _ => None,
    };
    if new.is_none() {
        filter.lose(Loss::Ome);
    }
    Ok(new)
}
