//! The rectangle that the grid searches return.

use std::ops::Range;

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
    /// Returns the number of pixels.
    pub fn area(&self) -> u64 {
        self.width as u64 * self.height as u64
    }

    /// Returns the rectangle with this top left corner and size, none of which may be negative.
    pub(super) fn at([x, y]: [i64; 2], [width, height]: [i64; 2]) -> Self {
        Self {
            x: x as usize,
            y: y as usize,
            width: width as usize,
            height: height as usize,
        }
    }

    /// Returns the rectangle that covers these columns and rows.
    pub(super) fn covering(columns: Range<usize>, rows: Range<usize>) -> Self {
        Self {
            x: columns.start,
            y: rows.start,
            width: columns.len(),
            height: rows.len(),
        }
    }

    /// Returns the rectangle that covers these columns of row `y`.
    pub(crate) fn from_run(columns: Range<usize>, y: usize) -> Self {
        Self::covering(columns, y..y + 1)
    }
}
