//! The linear method, for masks on which bounds prune little: the same few vector steps for every pixel.
//!
//! Each column keeps the box that hangs from the last outside pixel above it: its height, and how far it can spread
//! left and right. Every maximal rectangle is such a box, on the row before the box narrows or ends. The columns do
//! not depend on each other, so sixteen go at once, and only a box that could win leaves the vector path.

use super::best::Best;
use super::simd::Isa;
use super::sizing::Need;
use super::{Mask, Rect};

const LANES: usize = 16;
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

pub(super) fn run(isa: Isa, mask: &Mask, best: &mut Best) {
    let stride = mask.stride();
    let mut boxes = vec![EMPTY; mask.width().div_ceil(LANES)];
    // For each word, the first outside column after it.
    let mut next_outside = vec![0; stride];
    let blank = vec![0; stride];
    for y in 0..=mask.height() {
        // A last, blank row ends every box.
        let row = if y < mask.height() { mask.row(y) } else { &blank };
        let above = if y > 0 { mask.row(y - 1) } else { &blank };
        isa.run(
            #[inline(always)]
            || sweep_row(y, row, above, &mut next_outside, &mut boxes, best),
        );
    }
}

#[inline(always)]
fn sweep_row(y: usize, row: &[u64], above: &[u64], next_outside: &mut [i32], boxes: &mut [Boxes], best: &mut Best) {
    let mut next = row.len() as i32 * 64;
    for (index, (word, slot)) in row.iter().zip(&mut *next_outside).enumerate().rev() {
        *slot = next;
        if *word != !0 {
            next = index as i32 * 64 + word.trailing_ones() as i32;
        }
    }
    let mut filter = Filter::new(best, y);
    let mut run_start = 0;
    for (index, boxes) in boxes.chunks_mut(64 / LANES).enumerate() {
        let (outside, base) = (!row[index], index as i32 * 64);
        if row[index] | above[index] == 0 {
            run_start = base + 64;
            continue;
        }
        for (part, boxes) in boxes.iter_mut().enumerate() {
            let base = base + (part * LANES) as i32;
            let ahead = outside >> (part * LANES);
            let later = ahead >> LANES;
            let run_end =
                if later == 0 { next_outside[index] } else { base + (LANES as u32 + later.trailing_zeros()) as i32 };
            let grown = grow(boxes, ahead as u16, base, run_start, run_end);
            if filter.passes_any(boxes, &grown) {
                offer_all(boxes, y, best);
                filter = Filter::new(best, y);
            }
            *boxes = grown;
            if ahead as u16 != 0 {
                run_start = base + LANES as i32 - (ahead as u16).leading_zeros() as i32;
            }
        }
    }
}

/// The boxes one row further down. `run_start` and `run_end` stand in where no outside pixel is among these columns.
#[inline(always)]
fn grow(boxes: &Boxes, outside: u16, base: i32, run_start: i32, run_end: i32) -> Boxes {
    // Every instruction set has a vector conversion to float; few have one to count zeros.
    let highest_bit = |bits: i32| ((bits as f32).to_bits() >> 23) as i32 - 127;
    let outside = i32::from(outside);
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
        let mut any = false;
        for lane in 0..LANES {
            let (width, height) = (boxes.right[lane].wrapping_sub(boxes.left[lane]), boxes.height[lane]);
            let ends = width != grown.right[lane].wrapping_sub(grown.left[lane]);
            let area = width.wrapping_add(self.gain[0]) as f32 * height.wrapping_add(self.gain[1]) as f32;
            any |= ends & (self.to_win.passes(width, height, area) | self.to_tie.passes(width, height, area));
        }
        any
    }
}
