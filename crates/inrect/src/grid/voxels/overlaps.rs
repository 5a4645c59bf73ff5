//! The pixels that are inside in every slice of a range.
//!
//! The AND of each aligned block of 4, 16, 64, … slices is stored, which takes a third more memory.
//! As in a segment tree, any range of slices is a union of few blocks.

use std::ops::Range;

use crate::grid::Mask;

/// A block has 2 to the power of this many blocks of the level below.
const LEVEL_BITS: u32 = 2;

pub(super) struct Overlaps<'a> {
    slices: &'a [Mask],
    /// The blocks of each level from 1 on. Those of level 0 are the slices.
    levels: Vec<Vec<Mask>>,
}

impl<'a> Overlaps<'a> {
    /// Builds the blocks of slices that all have one size.
    pub fn new(slices: &'a [Mask]) -> Self {
        let mut levels: Vec<Vec<Mask>> = Vec::new();
        loop {
            let below = levels.last().map_or(slices, Vec::as_slice);
            let blocks = below.chunks_exact(1 << LEVEL_BITS).map(overlap);
            match Vec::from_iter(blocks) {
                level if level.is_empty() => return Self { slices, levels },
                level => levels.push(level),
            }
        }
    }

    /// Returns the overlap of a range of slices, which must not be empty.
    pub fn of(&self, Range { mut start, end }: Range<usize>) -> Mask {
        overlap(std::iter::from_fn(|| {
            let level = start.trailing_zeros().min((end - start).checked_ilog2()?) / LEVEL_BITS;
            let index = start >> (level * LEVEL_BITS);
            start += 1 << (level * LEVEL_BITS);
            Some(match level as usize {
                0 => &self.slices[index],
                level => &self.levels[level - 1][index],
            })
        }))
    }
}

fn overlap<'a>(masks: impl IntoIterator<Item = &'a Mask>) -> Mask {
    let mut masks = masks.into_iter();
    let mut common = masks.next().expect("a range has a slice").clone();
    for mask in masks {
        common.intersect(mask).expect("the slices have one size");
    }
    common
}
