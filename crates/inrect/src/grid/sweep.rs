//! The linear method, for masks on which bounds prune little: the same few vector steps for every pixel.
//!
//! Each column keeps the box that hangs from the last outside pixel above it: its height, and how far it can spread
//! left and right. Every maximal rectangle is such a box, on the row before the box narrows or ends. The columns do
//! not depend on each other, so sixteen go at once, and only a box that could win leaves the vector path.

use fearless_simd::Level;

use super::best::Best;
use super::sizing::Need;
use super::{Mask, Rect};
use crate::simd::vectorized;

const LANES: usize = 16;
const PIECES_PER_WORD: usize = 64 / LANES;
type Lanes = [i32; LANES];

/// The boxes of sixteen columns. A column that is outside has height 0, and no limit left or right.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Boxes {
    left: Lanes,
    right: Lanes,
    height: Lanes,
}

const EMPTY: Boxes = Boxes { left: [0; LANES], right: [i32::MAX; LANES], height: [0; LANES] };

/// What the boxes of sixteen columns need to know of one row.
#[derive(Clone, Copy, Default)]
struct Piece {
    /// A bit for each column.
    outside: i32,
    /// Where the run that reaches these columns from the left starts, and where the one that leaves them ends.
    run_start: i32,
    run_end: i32,
}

pub(super) fn run(level: Level, mask: &Mask, best: &mut Best) {
    let mut boxes = vec![EMPTY; mask.width().div_ceil(LANES)];
    let mut pieces = vec![Piece::default(); mask.stride() * PIECES_PER_WORD];
    let blank = vec![0; mask.stride()];
    for y in 0..=mask.height() {
        // A last, blank row ends every box.
        let row = if y < mask.height() { mask.row(y) } else { &blank };
        let above = if y > 0 { mask.row(y - 1) } else { &blank };
        // Where both rows are blank, every box is empty and stays so.
        let is_alive = |(word, above): (&u64, &u64)| word | above != 0;
        let Some(first) = row.iter().zip(above).position(is_alive) else { continue };
        let last = row.iter().zip(above).rposition(is_alive).unwrap_or(first);
        let (mut next, end) = (first * PIECES_PER_WORD, boxes.len().min((last + 1) * PIECES_PER_WORD));
        vectorized(
            level,
            #[inline(always)]
            || {
                cut_into_pieces(&row[first..=last], first as i32 * 64, &mut pieces[next..]);
                while next < end {
                    let filter = Filter::new(best, y);
                    let Some((index, ended)) = advance(&mut boxes[..end], &pieces, next, &filter) else { break };
                    offer_all(&ended, y, best);
                    next = index + 1;
                }
            },
        );
    }
}

#[inline(always)]
fn cut_into_pieces(words: &[u64], left: i32, pieces: &mut [Piece]) {
    let pieces = &mut pieces.as_chunks_mut::<PIECES_PER_WORD>().0[..words.len()];
    let mut run_start = left;
    for ((word, pieces), base) in words.iter().zip(&mut *pieces).zip((left..).step_by(64)) {
        let start_within =
            |outside: u64| if outside == 0 { run_start } else { base + 64 - outside.leading_zeros() as i32 };
        for (part, piece) in pieces.iter_mut().enumerate() {
            piece.outside = i32::from((!word >> (part * LANES)) as u16);
            piece.run_start = start_within(!word & ((1 << (part * LANES)) - 1));
        }
        run_start = start_within(!word);
    }
    let mut run_end = left + 64 * words.len() as i32;
    for (index, (word, pieces)) in words.iter().zip(pieces).enumerate().rev() {
        let end_within = |outside: u64| {
            if outside == 0 { run_end } else { left + 64 * index as i32 + outside.trailing_zeros() as i32 }
        };
        for (part, piece) in pieces.iter_mut().enumerate() {
            piece.run_end = end_within(!word & (!0 << LANES << (part * LANES)));
        }
        run_end = end_within(!word);
    }
}

/// Takes the boxes from `first` on one row down, until some that end there pass the filter. Returns those.
#[inline(always)]
fn advance(boxes: &mut [Boxes], pieces: &[Piece], first: usize, filter: &Filter) -> Option<(usize, Boxes)> {
    for (index, (boxes, piece)) in (first..).zip(boxes[first..].iter_mut().zip(&pieces[first..])) {
        let before = *boxes;
        *boxes = grow(&before, piece, (index * LANES) as i32);
        if filter.passes_any(&before, boxes) {
            return Some((index, before));
        }
    }
    None
}

/// The boxes of the columns from `base` on, one row further down.
#[inline(always)]
fn grow(boxes: &Boxes, &Piece { outside, run_start, run_end }: &Piece, base: i32) -> Boxes {
    // Every instruction set has a vector conversion to float; few have one to count zeros.
    let highest_bit = |bits: i32| ((bits as f32).to_bits() >> 23) as i32 - 127;
    let mut grown = EMPTY;
    for lane in 0..LANES {
        let (before, after) = (outside & ((1 << lane) - 1), outside & (-1 << lane));
        let start = if before == 0 { run_start } else { base + 1 + highest_bit(before) };
        let end = if after == 0 { run_end } else { base + highest_bit(after & after.wrapping_neg()) };
        let inside = outside & (1 << lane) == 0;
        grown.left[lane] = if inside { boxes.left[lane].max(start) } else { 0 };
        grown.right[lane] = if inside { boxes.right[lane].min(end) } else { i32::MAX };
        grown.height[lane] = if inside { boxes.height[lane] + 1 } else { 0 };
    }
    grown
}

#[cold]
fn offer_all(boxes: &Boxes, bottom: usize, best: &mut Best) {
    for lane in (0..LANES).filter(|&lane| boxes.height[lane] > 0) {
        let (x, height) = (boxes.left[lane] as usize, boxes.height[lane] as usize);
        let width = boxes.right[lane] as usize - x;
        if best.width_needed(bottom - height, bottom).is_some_and(|needed| width >= needed) {
            best.offer_box(Rect { x, y: bottom - height, width, height });
        }
    }
}

/// Lets through every box that could replace the best, and few others.
struct Filter {
    to_win: Threshold,
    to_tie: Threshold,
    gain: [i32; 2],
}

struct Threshold {
    width: i32,
    height: i32,
    area: f32,
}

impl Threshold {
    fn new(need: Option<Need>) -> Self {
        /// Covers the roundings to single precision: two sides, their product and the threshold.
        const ROUNDING: f64 = 1.0 - 4.0 * f32::EPSILON as f64;
        let narrow = |side: i64| side.min(i32::MAX.into()) as i32;
        need.map_or(Self { width: i32::MAX, height: i32::MAX, area: f32::INFINITY }, |need| Self {
            width: narrow(need.width),
            height: narrow(need.height),
            area: (need.area as f64 * ROUNDING) as f32,
        })
    }

    #[inline(always)]
    fn passes(&self, width: i32, height: i32, area: f32) -> bool {
        (width >= self.width) & (height >= self.height) & (area >= self.area)
    }
}

impl Filter {
    /// For the boxes that end above row `bottom`.
    #[inline(always)]
    fn new(best: &Best, bottom: usize) -> Self {
        let mut to_tie = Threshold::new(best.to_tie);
        if let Some(rect) = best.rect {
            // A tie is only won from the best's top row or above.
            to_tie.height = to_tie.height.max(bottom as i32 - rect.y as i32 + best.sizing.margin as i32);
        }
        Self { to_win: Threshold::new(best.to_win), to_tie, gain: best.sizing.gain.map(|gain| gain as i32) }
    }

    #[inline(always)]
    fn passes_any(&self, boxes: &Boxes, grown: &Boxes) -> bool {
        let width = |boxes: &Boxes, lane: usize| boxes.right[lane].wrapping_sub(boxes.left[lane]);
        let area = |lane| {
            width(boxes, lane).wrapping_add(self.gain[0]) as f32 * boxes.height[lane].wrapping_add(self.gain[1]) as f32
        };
        let (mut by_area, mut by_all) = (false, false);
        for lane in 0..LANES {
            let least = if boxes.height[lane] >= self.to_tie.height { self.to_tie.area } else { self.to_win.area };
            by_area |= (area(lane) >= least) & (width(boxes, lane) != width(grown, lane));
        }
        if by_area {
            for lane in 0..LANES {
                let passes =
                    |threshold: &Threshold| threshold.passes(width(boxes, lane), boxes.height[lane], area(lane));
                by_all |= (passes(&self.to_win) | passes(&self.to_tie)) & (width(boxes, lane) != width(grown, lane));
            }
        }
        by_all
    }
}
