//! Turns the pixels of an image into a mask of those that are inside, and resamples crops.
//!
//! Every decoder and front end classifies pixels through this module, so they all agree:
//!
//! 1. The decoder describes its pixels in a [`PixelLayout`]. The user's options are a
//!    [`PixelRule`].
//! 2. `criteria` combines the two into tests on pixel values, which `matcher` runs on whole rows.
//! 3. A [`MaskBuilder`] takes the rows while they are decoded, so the image is never held in
//!    memory.
//! 4. For a crop, or for an automatic background, [`border`] decides whether a colour forms a
//!    border.
//! 5. The result is a [`ClassifiedImage`].
//!
//! For a stack, `stack` does this for each frame, and keeps the pixels that are common to all.
//!
//! After the search, a [`CropGrid`] says where each pixel of the crop comes from.

mod bit_plane;
pub mod border;
mod builder;
mod classified;
mod criteria;
mod crop_grid;
mod georeference;
mod key_colour;
mod layout;
mod mask_ext;
mod matcher;
mod rim_colour;
mod rule;
mod stack;
#[cfg(test)]
mod tests;

pub use builder::{MaskBuilder, MaskRows, ReadOptions};
pub use classified::ClassifiedImage;
pub use crop_grid::{CropGrid, Resample, SourceWindow};
pub use georeference::Georeference;
pub use layout::{Compression, NoData, PixelLayout, Sample};
pub use mask_ext::MaskExt;
pub use rim_colour::RimColour;
pub use rule::{Background, PixelRule, ValueKind};
pub use stack::{ReadFrame, common_labels, read_frames, read_stack};

use crate::{Error, Result};

/// Classifies an image with `read`, and then inverts the mask if the rule asks for that.
///
/// [`Background::Auto`] may call `read` twice: once to find the colours along the image's edge, and
/// once to test them.
pub fn read_by_rule<T: AsMut<ClassifiedImage>>(
    options: ReadOptions,
    read: impl FnMut(ReadOptions) -> Result<T>,
) -> Result<T> {
    let mut image = read_uninverted(options, read)?;
    image.as_mut().invert_if_asked(options.rule);
    Ok(image)
}

fn read_uninverted<T: AsMut<ClassifiedImage>>(
    options: ReadOptions,
    mut read: impl FnMut(ReadOptions) -> Result<T>,
) -> Result<T> {
    let mut image = read(options)?;
    let rim_colours = std::mem::take(&mut image.as_mut().rim_colours);
    if !rim_colours.is_empty() {
        drop(image);
        image = read(ReadOptions {
            rule: &PixelRule {
                rim_colours,
                ..options.rule.clone()
            },
            ..options
        })?;
    }
    Ok(image)
}

/// Classifies an image or a stack that is already in memory. Its rows, and its frames, follow each
/// other without padding.
pub fn classify(
    layout: &PixelLayout,
    pixels: &[u8],
    options: ReadOptions,
) -> Result<ClassifiedImage> {
    if pixels.len() > layout.height * layout.width * layout.pixel_bytes() {
        return read_stack(options, || frames_in_memory(layout, pixels, options));
    }
    read_by_rule(options, |options| read_in_memory(layout, pixels, options))
}

/// Classifies each frame of a stack that is already in memory, as [`read_frames`] does.
pub fn classify_frames(
    layout: &PixelLayout,
    pixels: &[u8],
    options: ReadOptions,
) -> Result<Vec<ClassifiedImage>> {
    read_frames(options, || frames_in_memory(layout, pixels, options))
}

fn frames_in_memory<'a>(
    layout: &'a PixelLayout,
    pixels: &'a [u8],
    options: ReadOptions,
) -> Result<impl Iterator<Item = Result<impl ReadFrame + use<'a>>> + use<'a>> {
    let frames = pixels.chunks((layout.height * layout.width * layout.pixel_bytes()).max(1));
    let size = [layout.width, layout.height];
    options.limits.check_frames(frames.len(), size)?;
    Ok(frames
        .map(move |frame| Ok(move |options: ReadOptions| read_in_memory(layout, frame, options))))
}

fn read_in_memory(
    layout: &PixelLayout,
    pixels: &[u8],
    options: ReadOptions,
) -> Result<ClassifiedImage> {
    let mut rows = pixels.chunks_exact((layout.width * layout.pixel_bytes()).max(1));
    let next_row = |row: &mut [u8]| {
        rows.next()
            .map(|next| row.copy_from_slice(next))
            .ok_or_else(Error::cut_off)
    };
    MaskBuilder::from_rows(layout.clone(), options, next_row)
}
