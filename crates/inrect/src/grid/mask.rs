//! The mask: one bit for each pixel, packed into rows of 64-bit words.

use std::ops::Range;

use fearless_simd::Level;

use super::Rect;
use super::pack::pack_rows;
use crate::Error;

/// An image that says which pixels are inside, at one bit a pixel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mask {
    width: usize,
    height: usize,
    /// The rows in order, each in whole words. The bits past the width are always 0.
    words: Vec<u64>,
}

impl Mask {
    /// The greatest width or height.
    pub const MAX_SIDE: usize = 1 << 30;

    /// Returns a mask with every pixel outside.
    ///
    /// # Panics
    ///
    /// Panics if a side is above [`Mask::MAX_SIDE`].
    pub fn new(width: usize, height: usize) -> Self {
        assert!(
            width.max(height) <= Self::MAX_SIDE,
            "a side of a mask is above Mask::MAX_SIDE"
        );
        Self {
            width,
            height,
            words: vec![0; width.div_ceil(64) * height],
        }
    }

    /// Builds a mask by calling `inside(x, y)` for each pixel. It panics as [`Mask::new`] does.
    pub fn from_fn(
        width: usize,
        height: usize,
        mut inside: impl FnMut(usize, usize) -> bool,
    ) -> Self {
        let mut mask = Self::new(width, height);
        for y in 0..height {
            let row = mask.row_mut(y);
            for x in 0..width {
                row[x / 64] |= u64::from(inside(x, y)) << (x % 64);
            }
        }
        mask
    }

    /// Builds a mask from one byte a pixel, row by row. Every value but 0 is inside.
    ///
    /// This uses vector instructions, so prefer it to [`Mask::from_fn`] for a large image.
    ///
    /// Fails if there are not `width` × `height` bytes, or a side is above [`Mask::MAX_SIDE`].
    pub fn from_bytes(width: usize, height: usize, bytes: &[u8]) -> Result<Self, Error> {
        check_shape(width, height, width, bytes.len(), "bytes")?;
        let mut mask = Self::new(width, height);
        pack_rows(Level::new(), bytes, width, 0..=0, &mut mask.words);
        Ok(mask)
    }

    /// Builds a mask from rows that are packed already, for example by [`pack`](super::pack()).
    ///
    /// Each row takes ⌈`width` ÷ 64⌉ words, and pixel x is bit x % 64 of word x / 64. Bits past the
    /// width are ignored.
    ///
    /// Fails if the number of words does not match, or a side is above [`Mask::MAX_SIDE`].
    pub fn from_words(width: usize, height: usize, words: Vec<u64>) -> Result<Self, Error> {
        check_shape(width, height, width.div_ceil(64), words.len(), "words")?;
        let mut mask = Self {
            width,
            height,
            words,
        };
        mask.clear_padding();
        Ok(mask)
    }

    /// Returns the number of columns.
    #[inline]
    pub fn width(&self) -> usize {
        self.width
    }

    /// Returns the number of rows.
    #[inline]
    pub fn height(&self) -> usize {
        self.height
    }

    /// Returns the packed rows, in the layout that [`Mask::from_words`] takes.
    ///
    /// The bits past the width of each row are 0.
    #[inline]
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// Returns whether a pixel is inside. Pixels beyond the edge are outside.
    pub fn get(&self, x: usize, y: usize) -> bool {
        x < self.width && y < self.height && self.row(y)[x / 64] >> (x % 64) & 1 == 1
    }

    /// Puts every pixel of `rect` inside or outside. What lies beyond the edge is ignored.
    pub fn fill(&mut self, rect: Rect, inside: bool) {
        let columns = self.columns_of(rect);
        for y in self.rows_of(rect) {
            let row = self.row_mut(y);
            for (index, bits) in words_of(columns.clone()) {
                row[index] = if inside {
                    row[index] | bits
                } else {
                    row[index] & !bits
                };
            }
        }
    }

    /// Returns how many pixels of `rect` are inside.
    pub fn count_in(&self, rect: Rect) -> u64 {
        let columns = self.columns_of(rect);
        let count_row = |row: &[u64]| -> u64 {
            words_of(columns.clone())
                .map(|(index, bits)| u64::from((row[index] & bits).count_ones()))
                .sum()
        };
        self.rows_of(rect).map(|y| count_row(self.row(y))).sum()
    }

    /// Returns the rectangle that covers the whole mask.
    pub fn bounds(&self) -> Rect {
        Rect {
            x: 0,
            y: 0,
            width: self.width,
            height: self.height,
        }
    }

    /// Puts outside every pixel that is outside in `other`. Fails if the two differ in size.
    pub fn intersect(&mut self, other: &Self) -> Result<(), Error> {
        self.check_same_size(other)?;
        for (word, other) in self.words.iter_mut().zip(&other.words) {
            *word &= other;
        }
        Ok(())
    }

    /// Fails if `other` has another size.
    pub(super) fn check_same_size(&self, other: &Self) -> Result<(), Error> {
        if self.bounds() != other.bounds() {
            let [given, own] = [other, self].map(|mask| format!("{}×{}", mask.width, mask.height));
            return Err(Error::Input(format!("the size is {given}, not {own}")));
        }
        Ok(())
    }

    /// Swaps inside and outside.
    pub fn invert(&mut self) {
        for word in &mut self.words {
            *word = !*word;
        }
        self.clear_padding();
    }

    /// Returns the mask with x and y swapped. The time grows with the number of runs in a column.
    pub(crate) fn transposed(&self) -> Self {
        let mut transposed = Self::new(self.height, self.width);
        let (mut starts, outside) = (vec![0; self.width], vec![0; self.stride()]);
        let mut above = &outside[..];
        for y in 0..=self.height {
            let row = if y < self.height {
                self.row(y)
            } else {
                &outside
            };
            for (index, (word, word_above)) in row.iter().zip(above).enumerate() {
                let mut changes = word ^ word_above;
                while changes != 0 {
                    let bit = changes.trailing_zeros() as usize;
                    let x = 64 * index + bit;
                    if word >> bit & 1 == 1 {
                        starts[x] = y;
                    } else {
                        let run = Rect {
                            x: starts[x],
                            y: x,
                            width: y - starts[x],
                            height: 1,
                        };
                        transposed.fill(run, true);
                    }
                    changes &= changes - 1;
                }
            }
            above = row;
        }
        transposed
    }

    /// Returns the number of words in a row.
    pub(crate) fn stride(&self) -> usize {
        self.width.div_ceil(64)
    }

    #[inline]
    pub(crate) fn row(&self, y: usize) -> &[u64] {
        &self.words[y * self.stride()..][..self.stride()]
    }

    pub(crate) fn row_mut(&mut self, y: usize) -> &mut [u64] {
        let stride = self.stride();
        &mut self.words[y * stride..][..stride]
    }

    /// Puts outside every pixel of row `to` that is outside in row `from`.
    pub(super) fn intersect_rows(&mut self, from: usize, to: usize) {
        let stride = self.stride();
        if let Ok([from, to]) = self
            .words
            .get_disjoint_mut([from, to].map(|y| y * stride..(y + 1) * stride))
        {
            for (word, other) in to.iter_mut().zip(from) {
                *word &= *other;
            }
        }
    }

    /// Sets the bits past the width of each row back to 0.
    pub(crate) fn clear_padding(&mut self) {
        let (stride, used) = (self.stride(), self.width % 64);
        if used != 0 {
            for row in self.words.chunks_exact_mut(stride) {
                row[stride - 1] &= (1 << used) - 1;
            }
        }
    }

    /// Returns the columns of `rect` that lie within the mask.
    pub(super) fn columns_of(&self, rect: Rect) -> Range<usize> {
        rect.x..rect.x.saturating_add(rect.width).min(self.width)
    }

    /// Returns the rows of `rect` that lie within the mask.
    pub(super) fn rows_of(&self, rect: Rect) -> Range<usize> {
        rect.y..rect.y.saturating_add(rect.height).min(self.height)
    }
}

/// Returns the index of each word that holds some of these columns, with their bits in it.
fn words_of(columns: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
    let words = if columns.is_empty() {
        0..0
    } else {
        columns.start / 64..columns.end.div_ceil(64)
    };
    words.map(move |index| {
        let before = columns.start.saturating_sub(index * 64);
        let after = (index * 64 + 64).saturating_sub(columns.end);
        (index, (!0 << before) & (!0 >> after))
    })
}

/// Fails if a side is too long, or if `given` units are not `height` rows of `per_row` units.
fn check_shape(
    width: usize,
    height: usize,
    per_row: usize,
    given: usize,
    unit: &str,
) -> Result<(), Error> {
    if width.max(height) > Mask::MAX_SIDE {
        return Err(Error::Input(format!(
            "{width}×{height} pixels: a side may be at most {}",
            Mask::MAX_SIDE
        )));
    }
    if per_row.checked_mul(height) != Some(given) {
        return Err(Error::Input(format!(
            "{given} {unit} do not make a mask of {width}×{height} pixels"
        )));
    }
    Ok(())
}
