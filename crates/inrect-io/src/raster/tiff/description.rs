//! Reads and rewrites the image descriptions of ImageJ, tifffile and OME.
//!
//! These state the size of an image and the number of its frames, so a crop cannot copy them.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use super::image::StoredImage;
use super::page::{Page, PageFiles, Role};
use super::{imagej, ome};
use crate::raster::ifd::{Directory, Field, tag};
use crate::raster::input::Raster;
use crate::raster::metadata::entries::{self, Entry};
use crate::raster::metadata::{Filter, Loss, text};
use crate::raster::xml;
use crate::{Limits, Result};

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
    } else if let Some(keys) = keys_of_tifffile(&text) {
        of_tifffile(keys, is_frame.then_some(&page.image), filter).map(String::into_bytes)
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

fn text_of(field: &Field) -> String {
    text::decoded(before_nul(field)).into_owned()
}

/// Returns the descriptions of a directory. A damaged one is left out.
pub fn texts(directory: &Directory) -> Vec<String> {
    let first = directory.field(tag::DESCRIPTION).ok().flatten();
    let both = first.into_iter().chain(directory.second_description());
    both.map(|field| text_of(&field)).collect()
}

fn is_ome(text: &str) -> bool {
    xml::find(text, "OME", |_| true).is_some()
}

/// Returns the OME-XML of the file, if it lies in another directory than that of the page.
fn ome_of_file(page: &Page) -> Option<Field> {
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

/// Parses tifffile's description, which is JSON with the shape of an array.
fn keys_of_tifffile(text: &str) -> Option<Map<String, Value>> {
    if let Some(shape) = old_style_shape(text) {
        return Some(Map::from_iter([("shape".into(), shape.into())]));
    }
    let json = text.starts_with('{').then(|| strict_json(text))?;
    let keys = serde_json::from_str(&json).ok()?;
    shape_in(&keys).map(|_| keys)
}

/// Replaces the words that Python writes for numbers that are not finite by `null`.
fn strict_json(text: &str) -> String {
    let mut strict = String::new();
    let mut is_in_string = false;
    for part in text.split_inclusive('"') {
        if is_in_string {
            strict += part;
        } else {
            let words = ["NaN", "-Infinity", "Infinity"].iter();
            strict += &words.fold(part.to_owned(), |part, word| part.replace(word, "null"));
        }
        // A quote after an odd number of backslashes is escaped.
        let backslashes = part.bytes().rev().skip(1).take_while(|&byte| byte == b'\\');
        is_in_string ^= backslashes.count() % 2 == 0;
    }
    strict
}

/// Parses the description that tifffile wrote before it used JSON.
fn old_style_shape(text: &str) -> Option<Vec<u64>> {
    let sides = text.strip_prefix("shape=(")?.split([',', ')']);
    Some(sides.map_while(|side| side.trim().parse().ok()).collect())
}

fn shape_in(keys: &Map<String, Value>) -> Option<Vec<u64>> {
    let sides = keys.get("shape")?.as_array()?;
    sides.iter().map(Value::as_u64).collect()
}

/// Returns whether the first page says that the pages run along more than one axis. Several series
/// make one more axis, and the first page shows them by describing only some of the pages.
pub fn is_hyperstack(raster: &Raster, limits: Limits) -> Result<bool> {
    let files = PageFiles::open(raster)?;
    let page = files.page(limits)?;
    let pages = raster.stack.as_ref().and_then(|stack| stack.count);
    let has_several_axes = |text: &String| {
        let mut lengths = axes(text, &page.image);
        lengths.retain(|&length| length > 1);
        match lengths[..] {
            [] => false,
            [length] => pages.is_some_and(|pages| length < pages as u64),
            _ => true,
        }
    };
    Ok(has_modulo_axis(&page) || texts_of_stack(&page).iter().any(has_several_axes))
}

/// Returns whether OME's annotations fold a further axis, such as the lifetime, into Z, C or T.
pub(super) fn has_modulo_axis(page: &Page) -> bool {
    let texts = texts_of_stack(page);
    texts
        .iter()
        .any(|text| is_ome(text) && ome::has_modulo_axis(text))
}

/// Returns the descriptions that may state the axes of a stack, given its first frame.
fn texts_of_stack(page: &Page) -> Vec<String> {
    let mut texts = texts(&page.directory);
    texts.extend(ome_of_file(page).as_ref().map(text_of));
    texts
}

/// Returns the lengths of the axes along which a description says that the pages run.
fn axes(text: &str, image: &StoredImage) -> Vec<u64> {
    if imagej::is_description(text) {
        let axes = ["channels", "slices", "frames"].into_iter();
        axes.filter_map(|key| imagej::number(text, key)).collect()
    } else if is_ome(text) {
        ome::axes(text)
    } else {
        let shape = keys_of_tifffile(text).and_then(|keys| shape_in(&keys));
        let mut shape = shape.unwrap_or_default();
        let of_page = row_axis(&shape, image).unwrap_or(0);
        shape.truncate(of_page.saturating_sub(usize::from(image.grid.planes > 1)));
        shape
    }
}

/// Returns the index of the rows' axis in the shape of tifffile's array. The columns follow it.
fn row_axis(shape: &[u64], image: &StoredImage) -> Option<usize> {
    let size = [image.grid.height, image.grid.width].map(|side| side as u64);
    (0..shape.len()).rev().find(|&axis| {
        shape[axis..].strip_prefix(&size).is_some_and(|bands| {
            bands.iter().copied().fold(1, u64::saturating_mul) == image.coding.bands as u64
        })
    })
}

/// Returns the shape of the cropped array. If its bands have moved to the end, as they do in a crop
/// whose pixels are converted, it also returns the axis that they had.
fn shape_of_crop(
    old: &[u64],
    image: &StoredImage,
    filter: &Filter,
) -> Option<(Vec<u64>, Option<usize>)> {
    let (mut shape, axis) = (old.to_vec(), row_axis(old, image)?);
    (shape[axis], shape[axis + 1]) = (filter.rect.height as u64, filter.rect.width as u64);
    let moves_bands = image.grid.planes > 1 && filter.resets_orientation;
    let moved = axis.checked_sub(1).filter(|_| moves_bands);
    if let Some(bands) = moved {
        shape[bands..].rotate_left(1);
    }
    Some((shape, moved))
}

/// Returns the number of frames that a description claims for a stack that lists only its first.
/// `samples` is the number of samples in one frame, and `is_only` says that no other is listed.
pub fn count_frames(text: &str, samples: u64, is_only: bool) -> Option<u64> {
    if text.starts_with("ImageJ=") {
        return imagej::number(text, "images").filter(|_| is_only);
    }
    let keys = keys_of_tifffile(text).filter(|keys| keys.get("truncated") == Some(&true.into()))?;
    let all = shape_in(&keys)?.into_iter().try_fold(1, u64::checked_mul)?;
    all.checked_div(samples)
}

/// Updates the array's shape in tifffile's JSON if the page is a `frame`, and otherwise removes it.
/// The user's own keys are kept if they are plain.
fn of_tifffile(
    mut keys: Map<String, Value>,
    frame: Option<&StoredImage>,
    filter: &mut Filter,
) -> Option<String> {
    let shape = shape_in(&keys)?;
    keys.shift_remove("truncated");
    if let Some((shape, moved)) = frame.and_then(|image| shape_of_crop(&shape, image, filter)) {
        if let (Some(bands), Some(Value::String(axes))) = (moved, keys.get_mut("axes"))
            && axes.is_ascii()
            && bands < axes.len()
        {
            let name = axes.remove(bands);
            axes.push(name);
        }
        keys.insert("shape".into(), shape.into());
    } else {
        keys.retain(|key, _| key != "shape" && key != "axes");
    }
    let entries = Vec::from_iter(keys.iter().map(|(key, value)| json_entry(key, value)));
    let mut kept = entries::kept(&entries).into_iter();
    keys.retain(|_, _| kept.next() == Some(true));
    if keys.len() < entries.len() {
        filter.lose(Loss::Entries);
    }
    (!keys.is_empty()).then(|| Value::Object(keys).to_string())
}

/// Returns an entry that has all keys within a value, and all its texts and numbers.
fn json_entry(key: &str, value: &Value) -> Entry {
    let (mut keys, mut leaves) = (BTreeSet::from([key]), Vec::new());
    let mut pending = vec![value];
    while let Some(value) = pending.pop() {
        match value {
            Value::Array(items) => pending.extend(items.iter().rev()),
            Value::Object(members) => {
                keys.extend(members.keys().map(String::as_str));
                pending.extend(members.values().rev());
            }
            Value::String(text) => leaves.push(text.clone()),
            _ => leaves.push(value.to_string()),
        }
    }
    Entry {
        key: Vec::from_iter(keys).join("\n"),
        value: leaves.join("\n"),
        is_structure: matches!(key, "shape" | "axes"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_words_outside_strings_become_null() {
        assert_eq!(
            strict_json(r#"{"NaN \" NaN\\": [NaN, -Infinity], "a": Infinity}"#),
            r#"{"NaN \" NaN\\": [null, null], "a": null}"#
        );
    }

    #[test]
    fn only_a_truncated_stack_of_tifffile_has_unlisted_frames() {
        assert_eq!(
            count_frames(r#"{"shape": [5, 2, 3], "truncated": true}"#, 6, true),
            Some(5)
        );
        assert_eq!(count_frames(r#"{"shape": [5, 2, 3]}"#, 6, true), None);
    }
}
