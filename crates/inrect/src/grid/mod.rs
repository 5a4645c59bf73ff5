//! The largest rectangle of whole pixels in a mask.
//!
//! Pixels count from the top left, from 0. Among rectangles of equal area the one with the smallest y wins, then the
//! smallest x, then the widest.

mod best;
mod blocks;
mod flip;
mod mask;
mod runs;
mod search;
mod simd;
mod sizing;
mod sweep;

pub use flip::{Flip, Lines, Shape, flip};
pub use mask::Mask;
pub use simd::{instruction_set, pack};

use crate::{Error, Fit};
use best::Best;
use sizing::Sizing;

/// A rectangle of whole pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rect {
    /// The leftmost column.
    pub x: usize,
    /// The top row.
    pub y: usize,
    /// The number of columns.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
}

impl Rect {
    /// The number of pixels.
    pub fn area(&self) -> u64 {
        self.width as u64 * self.height as u64
    }
}

/// The largest rectangle of inside pixels, or `None` if no pixel is inside.
pub fn largest(mask: &Mask) -> Option<Rect> {
    search::run(mask, Best::new(&Sizing::ANY))
}

/// The largest rectangle of inside pixels that `fit` accepts, or `None` if there is none.
///
/// Fails as [`check`] does.
pub fn find(mask: &Mask, fit: &Fit) -> Result<Option<Rect>, Error> {
    Ok(search::run(mask, Best::new(&Sizing::new(fit)?)))
}

/// Fails if `fit` is meaningless, contradicts itself, or asks for a fraction of a pixel.
pub fn check(fit: &Fit) -> Result<(), Error> {
    Sizing::new(fit).map(drop)
}
