//! Counts the pages of a raster file, and opens the chosen one.

use super::input::{Axes, Choice, Raster};
use super::sidecars::Sidecars;
use super::stack::Stack;
use super::{npy, png, sequence, tiff, webp};
use crate::{Error, Format, Limits, Result, Source};

impl Raster {
    /// Opens the chosen page with its sidecars, or the whole stack if none is chosen. Fails if
    /// there are several pages that form no stack, and none is chosen.
    pub fn open(source: &Source, format: Format, choice: Choice, limits: Limits) -> Result<Self> {
        check_choice(choice, format)?;
        if choice.page.is_none()
            && let Some(stack) = Stack::open(source, format, choice.axes, limits)?
        {
            return Ok(stack);
        }
        let (raster, index) = Self::of_page(&source.whole()?, format, choice, limits)?;
        match source.file() {
            Some(path) if format.is_image() => Ok(Self {
                sidecars: Sidecars::beside(path, index)?,
                ..raster
            }),
            _ => Ok(raster),
        }
    }

    /// Opens the chosen page without its sidecars. Also returns the page's index in the whole file.
    pub(super) fn of_page(
        source: &Source,
        format: Format,
        choice: Choice,
        limits: Limits,
    ) -> Result<(Self, usize)> {
        let starts = sequence::starts(source, format)?;
        let count = count_pages(source, format, &starts, choice.axes, limits)?;
        let index = match choice.page {
            Some(page) if page.get() <= count => page.get() - 1,
            Some(_) => {
                return Err(Error::option(
                    "page",
                    format_args!("the file has only {count}"),
                ));
            }
            None if count == 1 => 0,
            None => return Err(several_pages(count)),
        };

        if starts.len() > 1 {
            let end = starts.get(index + 1).copied().unwrap_or(source.length());
            let image = source.part(starts[index]..end)?;
            let choice = Choice {
                page: None,
                ..choice
            };
            let (raster, _) = Self::of_page(&image, format, choice, limits)
                .map_err(|error| error.within(format_args!("page {}", index + 1)))?;
            return Ok((raster, index));
        }
        let plain = |source| Self::plain(source, format);
        let raster = match format {
            Format::Png if index > 0 => plain(png::frame(source, index, limits)?),
            Format::Npy if choice.axes == Some(Axes::Zyx) => {
                plain(npy::slice(source, index, limits)?)
            }
            Format::Tiff => Self {
                address: tiff::Pages::of(source)?.alone(index)?,
                ..plain(source.clone())
            },
            _ => Self {
                page: index,
                axes: choice.axes,
                ..plain(source.clone())
            },
        };
        Ok((raster, index))
    }
}

fn check_choice(choice: Choice, format: Format) -> Result<()> {
    match format {
        Format::Grid => choice.refuse_for("a text grid"),
        Format::RosMap => choice.refuse_for("a ROS map"),
        Format::Npy => Ok(()),
        _ => Choice {
            page: None,
            ..choice
        }
        .refuse_for("anything but a .npy array"),
    }
}

/// Returns the error for a file whose pages form no stack.
pub(super) fn several_pages(count: usize) -> Error {
    let cause = format!("the file has {count} pages or frames, and one image is needed");
    Error::new(cause).advise("page", "picks one")
}

/// Returns whether a file holds several pages or frames. Returns false if it cannot be read.
pub fn has_several_pages(source: &Source, format: Format, limits: Limits) -> bool {
    let count = sequence::starts(source, format)
        .and_then(|starts| count_pages(source, format, &starts, None, limits));
    count.is_ok_and(|count| count > 1)
}

/// Returns the number of pages. `starts` has the offset of each image that is concatenated in the
/// file.
fn count_pages(
    source: &Source,
    format: Format,
    starts: &[u64],
    axes: Option<Axes>,
    limits: Limits,
) -> Result<usize> {
    match format {
        _ if starts.len() > 1 => Ok(starts.len()),
        Format::Tiff => Ok(tiff::Pages::of(source)?.count()),
        Format::Png => png::count_frames(source, limits),
        Format::WebP => webp::count_frames(source, limits),
        Format::Npy => npy::count_slices(source, axes),
        _ => Ok(1),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::raster::testing::{assert_refused, decode_all, raster, source};

    const TWO_IMAGES: &[u8] = b"P5 1 1 255 a\nP5 2 1 255 bc";

    fn open_page(page: usize) -> Result<Raster> {
        let choice = Choice {
            page: page.try_into().ok(),
            axes: None,
        };
        Raster::open(&source(TWO_IMAGES), Format::Pnm, choice, Limits::DEFAULT)
    }

    #[test]
    fn concatenated_images_are_pages() {
        assert_eq!(decode_all(&open_page(1).unwrap()).unwrap().1, b"a");
        assert_eq!(decode_all(&open_page(2).unwrap()).unwrap().1, b"bc");
    }

    #[test]
    fn they_are_a_stack_unless_one_is_chosen() {
        assert!(raster(TWO_IMAGES, Format::Pnm).unwrap().is_stack());
        assert!(!open_page(1).unwrap().is_stack());
        assert_refused(open_page(3), "page: the file has only 2");
    }
}
