//! Recognises a file that is a stack, and returns its frames one after another.
//!
//! A stack is the pages of a TIFF, the slices of an array, or PNM, PNG or JPEG images that follow
//! each other. Each frame is a [`Raster`] of its own, so the decoders know nothing of stacks. All
//! but the pages of a TIFF are read from front to back, so they can come from a pipe.

use super::decode::with_rows;
use super::input::{Axes, Choice, Raster};
use super::open::several_pages;
use super::sequence::{self, Images};
use super::sidecars::Sidecars;
use super::{jpeg, npy, tiff};
use crate::{Error, Format, Limits, Result, Source};
use inrect_data::pixels::{PixelRule, ReadOptions};

/// The whole of a stack. The raster that it belongs to stands for its first frame.
pub(super) struct Stack {
    pub source: Source,
    /// The number of frames. A pipe of images does not tell it before its end.
    pub count: Option<usize>,
    format: Format,
    /// The pages, if the stack is a TIFF.
    pages: tiff::Pages,
}

type Frames<'a> = Box<dyn Iterator<Item = Result<Raster>> + 'a>;

impl Stack {
    /// Returns the first frame with its stack, or `None` if the source is no stack. Of a pipe it
    /// reads only as much as it takes to tell.
    pub fn open(
        source: &Source,
        format: Format,
        axes: Option<Axes>,
        limits: Limits,
    ) -> Result<Option<Raster>> {
        let is_sequence = matches!(format, Format::Pnm | Format::Png | Format::Jpeg);
        if !is_sequence && format != Format::Tiff && axes != Some(Axes::Zyx) {
            return Ok(None);
        }
        let (start, is_whole) = source.read_until(|start| match format {
            Format::Npy => {
                npy::slices(start).is_ok_and(|mut all| matches!(all.nth(1), Some(Ok(_))))
            }
            _ => is_sequence && sequence::has_second_image(start, format),
        })?;
        let mut pages = tiff::Pages::default();
        let count = match format {
            Format::Npy => Some(npy::count_slices(&start, axes)?),
            Format::Tiff => {
                pages = tiff::Pages::of(&start)?;
                Some(pages.count())
            }
            _ if is_whole => Some(sequence::count(&start, format)?),
            _ => None,
        };
        if count == Some(1) {
            return Ok(None);
        }

        let mut stack = Self {
            source: start,
            count,
            format,
            pages,
        };
        let first = stack.frames(limits)?.next().ok_or_else(Error::cut_off)??;
        // The views of a stereo photo are tied together by an index, which no crop keeps.
        if format == Format::Jpeg && jpeg::lists_other_views(&first.source.bytes()?) {
            return Err(several_pages(sequence::count(&source.whole()?, format)?));
        }
        if let Some(count) = count {
            let options = ReadOptions {
                rule: &PixelRule::default(),
                limits,
                progress: &|_, _| (),
            };
            let size = with_rows(&first, options, |rows| {
                Ok([rows.layout.width, rows.layout.height])
            });
            limits.check_frames(count, size.map_err(|error| error.within("frame 1"))?)?;
        }
        stack.source = source.clone();
        Ok(Some(Raster {
            stack: Some(stack),
            ..first
        }))
    }

    /// Starts a pass over the frames. A pipe has only one, unless [`Source::whole`] came before it.
    pub fn frames(&self, limits: Limits) -> Result<Frames<'_>> {
        let format = self.format;
        let of_image = move |image: Result<Source>| {
            Ok(Raster::of_page(&image?, format, Choice::default(), limits)?.0)
        };
        let frames: Frames = match format {
            Format::Tiff => {
                let file = self.source.whole()?;
                Box::new(self.pages.frames().map(move |address| {
                    Ok(Raster {
                        address,
                        ..Raster::plain(file.clone(), format)
                    })
                }))
            }
            Format::Npy => Box::new(npy::slices(&self.source)?.map(of_image)),
            _ => Box::new(Images::new(&self.source, format)?.map(of_image)),
        };
        // Of all sidecars, only an .aux.xml says anything particular about a later frame.
        let mut has_pam = true;
        Ok(Box::new(frames.enumerate().map(move |(index, frame)| {
            let in_frame = |error: Error| error.within(format_args!("frame {}", index + 1));
            let mut frame = frame.map_err(in_frame)?;
            if let Some(path) = self.source.file().filter(|_| has_pam) {
                frame.sidecars = Sidecars::beside(path, index)?;
                has_pam = frame.sidecars.pam.is_some();
            }
            Ok(frame)
        })))
    }

    /// Returns options for the frame at this index, after it has reported the progress up to there.
    pub fn options_at<'a>(&self, index: usize, options: ReadOptions<'a>) -> ReadOptions<'a> {
        if let Some(count) = self.count {
            (options.progress)(index as u64, count as u64);
        }
        ReadOptions {
            progress: &|_, _| (),
            ..options
        }
    }
}
