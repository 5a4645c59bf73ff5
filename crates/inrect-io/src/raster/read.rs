//! Reads any raster into a mask of its inside pixels.

use inrect_data::pixels::{
    ClassifiedImage, MaskBuilder, PixelLayout, PixelRule, ReadOptions, read_by_rule,
};

use super::decode::{decode, sidecar_mask};
use super::grid::{Grid, StoredGrid};
use super::input::Raster;
use super::read_stack::read_common;
use super::rows::{Decoded, Rows};
use super::transform::EmbeddedGeoreference;
use super::{ros, tiff};
use crate::diagnostic::Diagnostic;
use crate::text::{self, Parsed};
use crate::{Format, Result, Source};

/// Returns the pixels of a raster that the rule in `options` puts inside, in displayed coordinates.
/// For a stack, those are the pixels that are inside in every frame.
pub fn read(raster: &Raster, options: ReadOptions) -> Result<Grid> {
    if let Some(stack) = &raster.stack {
        return read_common(raster, stack, options);
    }
    read_by_rule(options, |options| match raster.format {
        Format::Grid => read_text(&raster.source, options.rule),
        Format::RosMap => ros::read(&raster.source, options),
        _ => read_stored(raster, options)?.displayed(raster),
    })
}

/// Classifies the stored pixels of one image, and applies its mask.
pub(super) fn read_stored(raster: &Raster, options: ReadOptions) -> Result<StoredGrid> {
    if raster.format == Format::Tiff {
        return tiff::read(raster, options);
    }
    let Decoded {
        rows: Rows { layout, next },
        orientation,
        mask,
        notes,
    } = decode(raster, options)?;
    let size = [layout.width, layout.height];
    let layout = PixelLayout {
        has_mask: mask.is_some() || raster.sidecars.mask.is_some(),
        ..layout
    };
    let mut image = MaskBuilder::from_rows(layout, options, next)?;
    let mask = match mask {
        // The sidecar of an array in Fortran order is transposed, and transposing undoes that.
        None if raster.format == Format::Npy => {
            let mask = sidecar_mask(raster, orientation.swapped(size), options.limits)?;
            mask.map(|mask| orientation.display_mask(mask))
                .transpose()?
        }
        None => sidecar_mask(raster, size, options.limits)?,
        own => own,
    };
    if let Some(mask) = mask {
        image.mask.intersect(&mask)?;
    }
    Ok(StoredGrid {
        image,
        notes,
        orientation,
        georeference: EmbeddedGeoreference::default(),
    })
}

/// Reads a grid that is written as text.
fn read_text(source: &Source, rule: &PixelRule) -> Result<Grid> {
    rule.refuse_pixel_options("a text grid")?;
    let bytes = source.bytes()?;
    let text = text::decode(&bytes, source.encoding())?;
    let Parsed {
        value: mask,
        mut notes,
    } = text::grid::read(&text, rule.inside.as_deref())?;

    if text.contains(['[', '{']) && text::grid::could_be_points(&text, &mask) {
        let note = Diagnostic::note("this list of 0 and 1 is read as a grid; for a ring, add ");
        notes.push(note.mention("format=points"));
    }
    let words = rule
        .inside
        .as_ref()
        .map_or("0 B . are outside".into(), |inside| {
            format!("all but {inside:?} are outside")
        });
    Ok(Grid {
        notes,
        ..ClassifiedImage::new(mask, words, true).into()
    })
}
