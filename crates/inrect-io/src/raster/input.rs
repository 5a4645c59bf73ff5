//! Describes one image to read: a page of a file, with the files beside it.

use std::num::NonZeroUsize;

use super::sidecars::Sidecars;
use super::stack::Stack;
use super::tiff::PageAddress;
use crate::{Error, Format, Result, Source};

/// One page of a raster file, ready to be decoded any number of times, or a whole stack.
pub struct Raster {
    /// The whole file, or a copy of the chosen page if the decoder cannot go to that page itself.
    pub(super) source: Source,
    pub(super) format: Format,
    /// The index of the page in `source`. It is 0 except in a WebP.
    pub(super) page: usize,
    /// Where the page lies in `source`, if that is a TIFF.
    pub(super) address: PageAddress,
    pub(super) axes: Option<Axes>,
    pub(super) sidecars: Sidecars,
    /// The stack whose first frame the other fields describe, if no page was chosen.
    pub(super) stack: Option<Stack>,
}

impl Raster {
    /// Returns the raster of a file that has one page and no sidecars.
    pub(super) fn plain(source: Source, format: Format) -> Self {
        Self {
            source,
            format,
            page: 0,
            address: PageAddress::default(),
            axes: None,
            sidecars: Sidecars::default(),
            stack: None,
        }
    }

    pub fn is_stack(&self) -> bool {
        self.stack.is_some()
    }

    pub fn format(&self) -> Format {
        self.format
    }
}

/// The user's choices for a file that could be read in several ways.
#[derive(Clone, Copy, Default)]
pub struct Choice {
    /// The page or frame, counted from 1.
    pub page: Option<NonZeroUsize>,
    pub axes: Option<Axes>,
}

impl Choice {
    /// Fails if anything was chosen. `input` describes an input that has neither pages nor axes.
    pub fn refuse_for(self, input: &str) -> Result<()> {
        match (self.page, self.axes) {
            (Some(_), _) => Err(Error::inapplicable("page", input)),
            (_, Some(_)) => Err(Error::inapplicable("axes", input)),
            _ => Ok(()),
        }
    }
}

/// The meaning of the axes of a 3-D array: rows (y), columns (x), and bands (c) or slices (z).
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Axes {
    Yxc,
    Cyx,
    Zyx,
}

impl std::str::FromStr for Axes {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "yxc" => Ok(Self::Yxc),
            "cyx" => Ok(Self::Cyx),
            "zyx" => Ok(Self::Zyx),
            _ => Err(Error::option("axes", "for a file, give yxc, cyx or zyx")),
        }
    }
}
