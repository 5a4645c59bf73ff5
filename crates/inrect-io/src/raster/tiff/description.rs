//! Reads and rewrites the image descriptions of ImageJ, tifffile and OME.
//!
//! These state the size of an image and the number of its frames, so a crop cannot copy them.

use inrect::grid::Rect;
use quick_xml::events::BytesStart;
use serde_json::{Map, Value};

use super::image::StoredImage;
use super::ome;
use super::page::{PageFiles, Role};
use crate::raster::ifd::tag;
use crate::raster::input::Raster;
use crate::raster::metadata::{Filter, Loss};
use crate::raster::xml;
use crate::{Limits, Result};

/// What becomes of a description in a crop.
pub enum CropDescription {
    /// The description is free text, as far as we know.
    Kept,
    Replaced(Vec<u8>),
    /// The new text is made of parts that have each been checked for pictures.
    Filtered(String),
    Dropped,
}

/// Recognises the program that wrote a description, and adapts the text to the crop.
pub fn for_crop(
    old: &[u8],
    image: &StoredImage,
    role: Role,
    filter: &mut Filter,
) -> CropDescription {
    let text = String::from_utf8_lossy(old);
    let rect = filter.rect;
    let is_frame = matches!(role, Role::Frame(_));
    if matches!(role, Role::UnlistedFrame) {
        CropDescription::Dropped
    } else if is_imagej(&text) {
        CropDescription::Replaced(of_imagej(old, rect, is_frame))
    } else if is_ome(&text) {
        let new = match role {
            Role::Frame(name) => ome::of_stack(&text, name, filter).map(CropDescription::Filtered),
            _ => of_ome(&text, image, rect).map(|new| CropDescription::Replaced(new.into())),
        };
        if !is_frame {
            filter.lose(Loss::OmeDetails);
        } else if new.is_none() {
            filter.lose(Loss::Ome);
        }
        new.unwrap_or(CropDescription::Dropped)
    } else if let Some(shape) = old_style_shape(&text) {
        let shape = shape_of_crop(&shape, image, filter).filter(|_| is_frame);
        shape.map_or(CropDescription::Dropped, |(shape, _)| {
            CropDescription::Replaced(format!(r#"{{"shape": {shape:?}}}"#).into())
        })
    } else if text.starts_with('{') {
        of_json(old, is_frame.then_some(image), filter)
    } else {
        CropDescription::Kept
    }
}

fn is_imagej(text: &str) -> bool {
    text.starts_with("ImageJ=") || text.starts_with("SCIFIO=")
}

fn is_ome(text: &str) -> bool {
    xml::find(text, "OME", |_| true).is_some()
}

/// Parses the description that tifffile wrote before it used JSON.
fn old_style_shape(text: &str) -> Option<Vec<u64>> {
    let sides = text.strip_prefix("shape=(")?.split([',', ')']);
    Some(sides.map_while(|side| side.trim().parse().ok()).collect())
}

fn imagej_number(text: &str, key: &str) -> Option<u64> {
    text.lines().find_map(|line| {
        line.strip_prefix(key)?
            .strip_prefix('=')?
            .trim()
            .parse()
            .ok()
    })
}

fn shape_in(keys: &Map<String, Value>) -> Option<Vec<u64>> {
    let sides = keys.get("shape")?.as_array()?;
    sides.iter().map(Value::as_u64).collect()
}

/// Returns whether the first page says that the pages run along more than one axis.
pub fn is_hyperstack(raster: &Raster, limits: Limits) -> Result<bool> {
    let files = PageFiles::open(raster)?;
    let page = files.page(limits)?;
    let text = page.directory.text(tag::DESCRIPTION)?;
    let lengths = if is_imagej(&text) {
        let axes = ["channels", "slices", "frames"].into_iter();
        axes.filter_map(|key| imagej_number(&text, key)).collect()
    } else if is_ome(&text) {
        ome::axes(&text)
    } else {
        let in_json = || shape_in(&serde_json::from_str(&text).ok()?);
        let mut shape = old_style_shape(&text).or_else(in_json).unwrap_or_default();
        let of_page = row_axis(&shape, &page.image).unwrap_or(0);
        shape.truncate(of_page.saturating_sub(usize::from(page.image.grid.planes > 1)));
        shape
    };
    Ok(lengths.into_iter().filter(|&length| length > 1).count() > 1)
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
        return imagej_number(text, "images").filter(|_| is_only);
    }
    let keys = serde_json::from_str::<Value>(text)
        .ok()
        .filter(|keys| keys["truncated"] == true)?;
    let all = keys["shape"]
        .as_array()?
        .iter()
        .try_fold(1, |product, side| side.as_u64()?.checked_mul(product))?;
    all.checked_div(samples)
}

/// Updates the array's shape in tifffile's JSON if the page is a `frame`, and otherwise removes it.
/// The user's own keys are kept.
fn of_json(old: &[u8], frame: Option<&StoredImage>, filter: &Filter) -> CropDescription {
    let Ok(mut keys) = serde_json::from_slice::<Map<String, Value>>(old) else {
        // Invalid JSON cannot be edited, and an outdated shape would mislead tifffile.
        let has_shape = memchr::memmem::find(old, br#""shape": ["#).is_some();
        return if has_shape {
            CropDescription::Dropped
        } else {
            CropDescription::Kept
        };
    };
    let Some(shape) = shape_in(&keys) else {
        return CropDescription::Kept;
    };
    keys.remove("truncated");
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
    if keys.is_empty() {
        CropDescription::Dropped
    } else {
        CropDescription::Replaced(Value::Object(keys).to_string().into())
    }
}

/// Rewrites ImageJ's lines of `key=value`, which are often in Latin-1. The calibration is kept, and
/// its origin is shifted by the crop's offset in pixels. The axes are kept only for a whole stack.
fn of_imagej(old: &[u8], rect: Rect, is_stack: bool) -> Vec<u8> {
    const OF_THE_STACK: [&str; 6] = [
        "images",
        "channels",
        "slices",
        "frames",
        "hyperstack",
        "mode",
    ];
    let edited = |line: &[u8]| {
        let text = String::from_utf8_lossy(line);
        let (key, value) = text.split_once('=').unwrap_or((&text, ""));
        match (key, value.trim().parse::<f64>()) {
            _ if !is_stack && OF_THE_STACK.contains(&key) => Vec::new(),
            ("xorigin", Ok(origin)) => format!("{key}={}\n", origin - rect.x as f64).into(),
            ("yorigin", Ok(origin)) => format!("{key}={}\n", origin - rect.y as f64).into(),
            _ => line.to_vec(),
        }
    };
    old.split_inclusive(|&byte| byte == b'\n')
        .flat_map(edited)
        .collect()
}

/// Returns minimal OME-XML for the crop's one plane. The old XML describes a whole set of images,
/// and the first that has the page's size gives the type and the size of a pixel.
fn of_ome(old: &str, image: &StoredImage, Rect { width, height, .. }: Rect) -> Option<String> {
    const KEPT: [&str; 6] = [
        "Type",
        "SignificantBits",
        "PhysicalSizeX",
        "PhysicalSizeXUnit",
        "PhysicalSizeY",
        "PhysicalSizeYUnit",
    ];
    let has_size_of_page = |pixels: &BytesStart| {
        let size = ["SizeX", "SizeY"].map(|name| xml::attribute(pixels, name)?.parse().ok());
        size == [Some(image.grid.width), Some(image.grid.height)]
    };
    let (pixels, _) = xml::find(old, "Pixels", has_size_of_page)?;
    xml::attribute(&pixels, "Type")?;
    let copy = |name: &str| {
        Some(format!(
            r#" {name}="{}""#,
            xml::attribute(&pixels, name)?.replace('"', "&quot;")
        ))
    };
    let kept: String = KEPT.into_iter().filter_map(copy).collect();
    let bands = image.bands();
    let is_interleaved = bands > image.grid.planes;
    let lines = [
        r#"<?xml version="1.0" encoding="UTF-8"?>"#,
        r#"<OME xmlns="http://www.openmicroscopy.org/Schemas/OME/2016-06"><Image ID="Image:0">"#,
        &format!(
            r#"<Pixels ID="Pixels:0" DimensionOrder="XYCZT" Interleaved="{is_interleaved}"{kept}"#
        ),
        &format!(r#" SizeX="{width}" SizeY="{height}" SizeC="{bands}" SizeZ="1" SizeT="1">"#),
        &format!(r#"<Channel ID="Channel:0:0" SamplesPerPixel="{bands}"/>"#),
        r#"<TiffData IFD="0" PlaneCount="1"/>"#,
        "</Pixels></Image></OME>",
    ];
    Some(lines.concat())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::raster::testing::rect;

    #[test]
    fn imagej_loses_its_stack_and_shifts_its_origin() {
        let old = "ImageJ=1.5\nimages=30\nunit=um\nxorigin=8\n";
        assert_eq!(count_frames(old, 1, true), Some(30));
        assert_eq!(
            of_imagej(old.as_bytes(), rect(5, 7, 1, 1), false),
            b"ImageJ=1.5\nunit=um\nxorigin=3\n"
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
