//! Collects the tags of a page that its crop keeps.

use super::page::{Page, PageFiles, Role};
use super::{axes, description, geo, imagej};
use crate::raster::ifd::tag::{self, subfile};
use crate::raster::ifd::{Directory, Fields};
use crate::raster::input::Raster;
use crate::raster::metadata::tags::{self, Scope};
use crate::raster::metadata::{Filter, Loss};
use crate::{Error, Limits, Result};

/// Fails if the crop of a stack could not state its axes and calibration.
pub fn check_stack(first_frame: &Raster, limits: Limits) -> Result<()> {
    let files = PageFiles::open(first_frame)?;
    let page = files.page(limits)?;
    let cause = if page.directory.has(tag::METAMORPH_PLANES) {
        "a crop of a MetaMorph stack (STK) would lose its axes and calibration: convert it to \
         OME-TIFF first"
    } else if axes::has_modulo_axis(&page) {
        "a crop of this OME stack would lose its Modulo axis, such as the lifetime or the wavelength"
    } else {
        return Ok(());
    };
    Err(Error::new(cause).advise("page", "picks one frame"))
}

/// Returns the allowed tags of a page, with their sizes and positions updated for the crop.
pub fn for_crop(page: &Page, filter: &mut Filter) -> Result<Fields> {
    let directory = &page.directory;
    let mut fields = tags::copy(directory, Scope::Page, filter);
    let own = fields.values.remove(&tag::DESCRIPTION);
    if page.role != Role::UnlistedFrame {
        let mut descriptions = description::for_crop(own, page, filter)?.into_iter();
        if let Some(first) = descriptions.next() {
            fields.values.insert(tag::DESCRIPTION, first);
        }
        fields.further_descriptions = descriptions.collect();
        if let Some(tags) = imagej::private_tags(directory, page.role == Role::Frame, filter) {
            fields.values.extend(tags);
        }
    }
    // MetaMorph states 72 dpi, whatever the calibration in its own tags is.
    if directory.has(tag::METAMORPH_PLANES) {
        for tag in [tag::X_RESOLUTION, tag::Y_RESOLUTION, tag::RESOLUTION_UNIT] {
            fields.values.remove(&tag);
        }
    }
    tags::update_geometry(&mut fields, filter);
    for (tag, shifted) in geo::shifted(directory, filter.rect)? {
        fields
            .values
            .entry(tag)
            .and_modify(|field| *field = shifted);
    }
    if page.is_first && page.position > 0 {
        filter.lose(Loss::Preview);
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
