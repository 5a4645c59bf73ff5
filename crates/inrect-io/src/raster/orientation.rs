//! From pixels as they are stored to pixels as they are shown.
//!
//! Only the mask is turned. A crop is cut from the stored pixels and keeps its orientation tag, so it can stream.

use inrect::grid::{Mask, Rect};

use super::Grid;
use super::rows::check_within;
use crate::Result;
use crate::limits::zeroed;

/// To find a shown pixel in the file: swap x and y, then count each from the far side, as these say.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Orientation {
    swap: bool,
    mirror_x: bool,
    mirror_y: bool,
}

impl Orientation {
    pub const TRANSPOSED: Self = Self { swap: true, mirror_x: false, mirror_y: false };

    /// Values that EXIF does not define mean upright, as they do to viewers.
    pub fn from_tag(value: usize) -> Self {
        Self {
            swap: matches!(value, 5..=8),
            mirror_x: matches!(value, 2 | 3 | 7 | 8),
            mirror_y: matches!(value, 3 | 4 | 6 | 7),
        }
    }

    pub fn show(self, mut grid: Grid) -> Result<Grid> {
        if self == Self::default() {
            return Ok(grid);
        }
        let (stored_width, stored_height) = (grid.mask.width(), grid.mask.height());
        let (width, height) = if self.swap { (stored_height, stored_width) } else { (stored_width, stored_height) };
        let is_inside = |x, y| {
            let (x, y) = if self.swap { (y, x) } else { (x, y) };
            let x = if self.mirror_x { stored_width - 1 - x } else { x };
            grid.mask.get(x, if self.mirror_y { stored_height - 1 - y } else { y })
        };
        let stride = width.div_ceil(64);
        let mut words = zeroed::<u64>(stride * height)?;
        // Squares of 64 pixels a side stay in the cache, whichever way they are read.
        for top in (0..height).step_by(64) {
            for left in (0..width).step_by(64) {
                for y in top..height.min(top + 64) {
                    words[y * stride + left / 64] =
                        (left..width.min(left + 64)).fold(0, |word, x| word | u64::from(is_inside(x, y)) << (x - left));
                }
            }
        }
        grid.mask = Mask::from_words(width, height, words)?;
        Ok(grid)
    }

    /// Where a shown rectangle lies in stored pixels of this width and height.
    pub fn stored(self, shown: Rect, width: usize, height: usize) -> Result<Rect> {
        let mut rect = shown;
        if self.swap {
            rect = Rect { x: shown.y, y: shown.x, width: shown.height, height: shown.width };
        }
        check_within(rect, width, height)?;
        if self.mirror_x {
            rect.x = width - rect.x - rect.width;
        }
        if self.mirror_y {
            rect.y = height - rect.y - rect.height;
        }
        Ok(rect)
    }
}
