//! Reads and rewrites the description of tifffile, which is JSON with the shape of an array.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use super::image::StoredImage;
use crate::raster::metadata::entries::{self, Entry};
use crate::raster::metadata::{Filter, Loss};

/// Returns the keys of a description, or `None` if it is not tifffile's.
pub fn keys(text: &str) -> Option<Map<String, Value>> {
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

pub fn shape_in(keys: &Map<String, Value>) -> Option<Vec<u64>> {
    let sides = keys.get("shape")?.as_array()?;
    sides.iter().map(Value::as_u64).collect()
}

/// Returns the index of the rows' axis in the shape of tifffile's array. The columns follow it.
pub fn row_axis(shape: &[u64], image: &StoredImage) -> Option<usize> {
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

/// Updates the array's shape in tifffile's JSON if the page is a `frame`, and otherwise removes it.
/// The user's own keys are kept if they are plain.
pub fn for_crop(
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
}
