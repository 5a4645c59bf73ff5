use std::panic::RefUnwindSafe;

use super::sizing::Sizing;
use crate::cancel::Cancel;
use crate::{Error, Fit};

/// What to search a mask for, with [`solve`](super::solve). By default, the largest rectangle.
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    pub(super) fit: Fit,
    pub(super) count: usize,
    pub(super) each_part: bool,
    pub(super) centered: bool,
    pub(super) cancel: Cancel,
}

impl Default for Options {
    fn default() -> Self {
        Self { fit: Fit::new(), count: 1, each_part: false, centered: false, cancel: Cancel::default() }
    }
}

impl Options {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Which rectangles to accept.
    pub fn fit(self, fit: Fit) -> Self {
        Self { fit, ..self }
    }

    /// Up to this many rectangles that do not overlap and stay the margin apart, each the best in what the others
    /// leave. This is greedy, not a packing.
    pub fn count(self, count: usize) -> Self {
        Self { count, ..self }
    }

    /// Search each 4-connected part by itself.
    pub fn each_part(self, each_part: bool) -> Self {
        Self { each_part, ..self }
    }

    /// Of all places where the best size fits, take the one nearest to the mask's centre. Good for a crop.
    pub fn centered(self, centered: bool) -> Self {
        Self { centered, ..self }
    }

    /// Fail with [`Error::Cancelled`] once this returns true. It is asked between rectangles, so it must be quick.
    pub fn cancel_when(self, is_wanted: impl Fn() -> bool + Send + Sync + RefUnwindSafe + 'static) -> Self {
        Self { cancel: Cancel::when(is_wanted), ..self }
    }

    /// Fails if an option is meaningless, contradicts another, or asks for a fraction of a pixel.
    pub fn check(&self) -> Result<(), Error> {
        self.sizing().map(drop)
    }

    pub(super) fn sizing(&self) -> Result<Sizing, Error> {
        if self.centered && (self.count != 1 || self.each_part) {
            return Err(Error::option("centered", "places one rectangle, not several"));
        }
        if self.centered && self.fit.placement.is_some() {
            return Err(Error::option("centered", "the fit chooses another place"));
        }
        Sizing::new(&self.fit)
    }
}
