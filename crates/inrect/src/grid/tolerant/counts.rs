//! Counts the inside pixels of any rectangle in constant time.
//!
//! This is a summed-area table that is stored only for every eighth row. The rows in between are
//! counted from a smaller table for whole words, and from the mask itself. That takes about a byte
//! a pixel, where a full table of 64-bit sums would take eight.

use crate::grid::{Mask, Rect};

/// The number of rows in a band.
const BAND: usize = 8;

/// For each value of a byte, a word whose eight bytes are its eight bits. The sum of such words
/// counts eight columns at once.
static SPREAD: [u64; 256] = {
    let (mut spread, mut byte) = ([0; 256], 1);
    while byte < 256 {
        spread[byte] = spread[byte >> 1] << 8 | (byte & 1) as u64;
        byte += 1;
    }
    spread
};

pub(super) struct Counts<'a> {
    mask: &'a Mask,
    /// For each band and each x, the inside pixels above that band and left of x.
    above_band: Vec<u64>,
    /// For each y and each word, the inside pixels left of that word, in the rows of y's band that
    /// are above y.
    within_band: Vec<u64>,
}

impl<'a> Counts<'a> {
    pub fn new(mask: &'a Mask) -> Self {
        let (width, height, stride) = (mask.width(), mask.height(), mask.stride());
        let mut above_band = vec![0; (height / BAND + 1) * (width + 1)];
        let mut columns = vec![0u64; 8 * stride];
        for band in 0..height / BAND {
            columns.fill(0);
            for y in band * BAND..(band + 1) * BAND {
                for (sums, word) in columns.chunks_exact_mut(8).zip(mask.row(y)) {
                    for (sum, byte) in sums.iter_mut().zip(word.to_le_bytes()) {
                        *sum += SPREAD[usize::from(byte)];
                    }
                }
            }
            let (above, below) = above_band[band * (width + 1)..].split_at_mut(width + 1);
            let mut left = 0;
            let cells = below[1..=width].chunks_mut(8).zip(above[1..].chunks(8));
            for ((below, above), sums) in cells.zip(&columns) {
                for ((below, above), count) in below.iter_mut().zip(above).zip(sums.to_le_bytes()) {
                    left += u64::from(count);
                    *below = above + left;
                }
            }
        }
        let mut within_band = vec![0; (height + 1) * (stride + 1)];
        for y in (0..height).filter(|y| (y + 1) % BAND != 0) {
            let (above, below) = within_band[y * (stride + 1)..].split_at_mut(stride + 1);
            let mut left = 0;
            for ((below, above), word) in below[1..].iter_mut().zip(&above[1..]).zip(mask.row(y)) {
                left += u64::from(word.count_ones());
                *below = above + left;
            }
        }
        Self {
            mask,
            above_band,
            within_band,
        }
    }

    /// Returns the number of outside pixels in a rectangle, which must lie within the mask.
    #[inline(always)]
    pub fn outside(&self, rect: Rect) -> u64 {
        let (right, bottom) = (rect.x + rect.width, rect.y + rect.height);
        let inside = self.before(right, bottom) + self.before(rect.x, rect.y)
            - self.before(right, rect.y)
            - self.before(rect.x, bottom);
        rect.area() - inside
    }

    /// Returns the number of inside pixels left of `x` and above `y`.
    #[inline(always)]
    fn before(&self, x: usize, y: usize) -> u64 {
        let (stride, word) = (self.mask.stride(), x / 64);
        let mut count = self.above_band[y / BAND * (self.mask.width() + 1) + x]
            + self.within_band[y * (stride + 1) + word];
        if !x.is_multiple_of(64) {
            for row in y - y % BAND..y {
                let bits = self.mask.words()[row * stride + word] << (64 - x % 64);
                count += u64::from(bits.count_ones());
            }
        }
        count
    }
}

#[test]
fn counts_agree_with_the_mask() {
    crate::common::for_each_case(200, |random| {
        let (width, height) = (random.usize(1..200), random.usize(1..30));
        let density = random.f64();
        let mask = Mask::from_fn(width, height, |_, _| random.f64() < density);
        let counts = Counts::new(&mask);
        for _ in 0..100 {
            let (x, y) = (random.usize(..=width), random.usize(..=height));
            let rect = Rect::covering(x..random.usize(x..=width), y..random.usize(y..=height));
            assert_eq!(counts.outside(rect), rect.area() - mask.count_in(rect));
        }
    });
}
