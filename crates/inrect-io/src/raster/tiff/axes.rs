//! Reads from the descriptions of a stack along which axes its pages run, and how many there are.

use super::description::{is_ome, ome_of_file, text_of, texts};
use super::image::StoredImage;
use super::page::{Page, PageFiles, Pages};
use super::{imagej, ome, tifffile};
use crate::raster::input::Raster;
use crate::{Limits, Result};

/// Returns whether the pages are said to run along more than one axis. Several series make one more
/// axis, and the first page of each shows that by describing only some of the pages.
pub fn is_hyperstack(raster: &Raster, limits: Limits) -> Result<bool> {
    let files = PageFiles::open(raster)?;
    let page = files.page(limits)?;
    let pages = raster.stack.as_ref().and_then(|stack| stack.count);
    let has_several_axes = |text: &String| {
        let mut lengths = lengths_of_axes(text, &page.image);
        lengths.retain(|&length| length > 1);
        match lengths[..] {
            [] => false,
            [length] => pages.is_some_and(|pages| length < pages as u64),
            _ => true,
        }
    };
    if has_modulo_axis(&page) || texts_of_stack(&page).iter().any(has_several_axes) {
        return Ok(true);
    }
    // A single image, such as an overview, may come before the first series.
    for address in Pages::of(&raster.source)?.frames().skip(1) {
        let directory = address.directory_in(page.directory.file)?;
        let mut own = texts(&directory);
        own.retain(|text| tifffile::keys(text).is_some());
        if own.iter().any(has_several_axes) {
            return Ok(true);
        }
    }
    Ok(false)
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
fn lengths_of_axes(text: &str, image: &StoredImage) -> Vec<u64> {
    if imagej::is_description(text) {
        let axes = ["channels", "slices", "frames"].into_iter();
        axes.filter_map(|key| imagej::number(text, key)).collect()
    } else if is_ome(text) {
        ome::axes(text)
    } else {
        let shape = tifffile::keys(text).and_then(|keys| tifffile::shape_in(&keys));
        let mut shape = shape.unwrap_or_default();
        let of_page = tifffile::row_axis(&shape, image).unwrap_or(0);
        shape.truncate(of_page.saturating_sub(usize::from(image.grid.planes > 1)));
        shape
    }
}

/// Returns the number of frames that a description claims for a stack that lists only its first.
/// `samples` is the number of samples in one frame, and `is_only` says that no other is listed.
pub fn count_frames(text: &str, samples: u64, is_only: bool) -> Option<u64> {
    if text.starts_with("ImageJ=") {
        return imagej::number(text, "images").filter(|_| is_only);
    }
    let keys = tifffile::keys(text).filter(|keys| keys.get("truncated") == Some(&true.into()))?;
    let all = tifffile::shape_in(&keys)?
        .into_iter()
        .try_fold(1, u64::checked_mul)?;
    all.checked_div(samples)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_truncated_stack_of_tifffile_has_unlisted_frames() {
        assert_eq!(
            count_frames(r#"{"shape": [5, 2, 3], "truncated": true}"#, 6, true),
            Some(5)
        );
        assert_eq!(count_frames(r#"{"shape": [5, 2, 3]}"#, 6, true), None);
    }
}
