//! The options of a search in a mask.

use std::borrow::Cow;
use std::panic::RefUnwindSafe;

use super::placement::Destination;
use super::sizing::Sizing;
use super::{Alignment, Mask};
use crate::cancel::Cancel;
use crate::{Error, Fit};

/// What [`solve`](super::solve()) searches a mask for. The default is the one largest rectangle.
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    pub(crate) fit: Fit,
    pub(super) clearance: f64,
    pub(crate) count: usize,
    pub(crate) each_part: bool,
    centered: bool,
    multiple_of: usize,
    alignment: [Alignment; 2],
    pub(super) ties: bool,
    pub(crate) cancel: Cancel,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            fit: Fit::new(),
            clearance: 0.0,
            count: 1,
            each_part: false,
            centered: false,
            multiple_of: 1,
            alignment: [Alignment::NONE; 2],
            ties: false,
            cancel: Cancel::default(),
        }
    }
}

impl Options {
    /// The most rectangles that [`ties`](Self::ties) lists for one mask, part or label.
    pub const MAX_TIES: usize = 1_000_000;

    /// Returns the default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets which rectangles to accept.
    pub fn fit(self, fit: Fit) -> Self {
        Self { fit, ..self }
    }

    /// Keeps this Euclidean distance from the mask's edge, and from the square of every outside
    /// pixel.
    pub fn clearance(self, clearance: f64) -> Self {
        Self { clearance, ..self }
    }

    /// Finds up to this many rectangles that do not overlap, and that stay the margin apart.
    ///
    /// The search is greedy: each is the best in what the earlier ones leave. To fit as many
    /// rectangles of one size as possible, use [`layout::in_mask`](crate::layout::in_mask).
    pub fn count(self, count: usize) -> Self {
        Self { count, ..self }
    }

    /// Searches each 4-connected part separately.
    pub fn each_part(self, each_part: bool) -> Self {
        Self { each_part, ..self }
    }

    /// Places the best size as near as it fits to the centre of the mask.
    ///
    /// For a part or a label, that is the centre of its bounding box. This option needs a count of
    /// 1, and a fit that does not choose a place itself.
    pub fn centered(self, centered: bool) -> Self {
        Self { centered, ..self }
    }

    /// Requires the width and the height to be multiples of this many pixels.
    pub fn multiple_of(self, multiple_of: usize) -> Self {
        Self {
            multiple_of,
            ..self
        }
    }

    /// Requires one edge along x and one along y to lie at certain positions.
    pub fn aligned_to(self, alignment: [Alignment; 2]) -> Self {
        Self { alignment, ..self }
    }

    /// Finds every rectangle that has the best area, in the order of the rule for ties.
    ///
    /// They may overlap. This option needs a count of 1, and no option that chooses a place. The
    /// search fails if there are more than [`MAX_TIES`](Self::MAX_TIES).
    pub fn ties(self, ties: bool) -> Self {
        Self { ties, ..self }
    }

    /// Makes the search fail with [`Error::Cancelled`] once `is_wanted` returns true.
    ///
    /// It is called between rectangles, so it must be quick.
    pub fn cancel_when(
        self,
        is_wanted: impl Fn() -> bool + Send + Sync + RefUnwindSafe + 'static,
    ) -> Self {
        Self {
            cancel: Cancel::when(is_wanted),
            ..self
        }
    }

    /// Fails if an option is meaningless, contradicts another, or asks for a fraction of a pixel.
    pub fn check(&self) -> Result<(), Error> {
        self.sizing().map(drop)
    }

    /// Returns the mask without the pixels that are within the clearance of the outside.
    pub(crate) fn with_clearance<'a>(&self, mask: &'a Mask) -> Cow<'a, Mask> {
        if self.clearance > 0.0 {
            Cow::Owned(mask.eroded_by_disc(self.clearance))
        } else {
            Cow::Borrowed(mask)
        }
    }

    /// Returns the name of an option that applies to single rectangles in a mask alone, if one is
    /// set.
    pub(crate) fn option_for_rectangles(&self) -> Option<&'static str> {
        let given = [
            ("multiple_of", self.multiple_of != 1),
            ("aligned_to", self.alignment != [Alignment::NONE; 2]),
            ("ties", self.ties),
        ];
        let mut given = given.into_iter().filter(|&(_, is_given)| is_given);
        given.next().map(|(option, _)| option)
    }

    /// Returns whether the result is one rectangle, at the place that wins ties.
    pub(super) fn is_one_best(&self) -> bool {
        self.count == 1 && !self.ties && !self.centered && self.fit.placement.is_none()
    }

    /// Returns where a rectangle should go, in a mask that was cut from the image at `origin`.
    pub(super) fn destination(&self, mask: &Mask, origin: [usize; 2]) -> Option<Destination> {
        match self.fit.placement {
            Some(placement) => Some(Destination::new(placement, mask, origin)),
            None => self.centered.then(|| Destination::middle(mask)),
        }
    }

    /// Checks the options, and returns their fit in whole pixels.
    pub(super) fn sizing(&self) -> Result<Sizing, Error> {
        if !(self.clearance.is_finite() && self.clearance >= 0.0) {
            return Err(Error::option("clearance", "must be finite, 0 or more"));
        }
        if self.centered && self.count != 1 {
            return Err(Error::option(
                "centered",
                "places one rectangle, not several",
            ));
        }
        if self.centered && self.fit.placement.is_some() {
            return Err(Error::option("centered", "the fit chooses another place"));
        }
        if self.ties && self.count != 1 {
            return Err(Error::option(
                "ties",
                "lists one area, not a count of rectangles",
            ));
        }
        if self.ties && (self.centered || self.fit.placement.is_some()) {
            return Err(Error::option("ties", "lists all places, and chooses none"));
        }
        Sizing::new(&self.fit)?.on_grid(self.multiple_of, self.alignment)
    }
}
