//! Fills the holes of a mask and erases its parts, with a scanline flood fill.

use std::collections::VecDeque;
use std::ops::Range;

use super::parts::Parts;
use super::runs::BitRow;
use super::{Mask, Rect};

impl Mask {
    /// Puts inside every outside pixel that is not 4-connected to the mask's edge.
    ///
    /// Returns whether there was any such pixel. It needs a second copy of the mask while it runs.
    ///
    /// ```
    /// let mut ring = inrect::grid::Mask::from_bytes(3, 3, &[0, 1, 1, 1, 0, 1, 1, 1, 1])?;
    /// assert!(ring.fill_holes());
    /// assert!(ring.get(1, 1) && !ring.get(0, 0));
    /// # Ok::<(), inrect::Error>(())
    /// ```
    pub fn fill_holes(&mut self) -> bool {
        let (holes, mut any) = (self.holes(), 0);
        for y in 0..self.height() {
            for (word, hole) in self.row_mut(y).iter_mut().zip(holes.row(y)) {
                *word |= hole;
                any |= hole;
            }
        }
        any != 0
    }

    /// Does what [`fill_holes`](Self::fill_holes) does, but only to holes of up to this many pixels.
    ///
    /// ```
    /// let mut mask = inrect::grid::Mask::from_fn(8, 3, |x, y| y != 1 || ![1, 5, 6].contains(&x));
    /// assert!(mask.fill_holes_up_to(1));
    /// assert!(mask.get(1, 1) && !mask.get(5, 1));
    /// ```
    pub fn fill_holes_up_to(&mut self, pixels: u64) -> bool {
        if pixels >= self.bounds().area() {
            return self.fill_holes();
        }
        let holes = Parts::new(&self.holes());
        let mut sizes = vec![0; holes.count];
        holes.for_each_run(|hole, _, run| sizes[hole] += run.len() as u64);
        holes.for_each_run(|hole, y, run| {
            if sizes[hole] <= pixels {
                self.fill(
                    Rect::from_run(run.start as usize..run.end as usize, y),
                    true,
                );
            }
        });
        sizes.iter().any(|&size| size <= pixels)
    }

    /// Returns a mask of the outside pixels that a flood from the edge does not reach.
    fn holes(&self) -> Self {
        let (width, height) = (self.width(), self.height());
        let mut unreached = self.clone();
        unreached.invert();
        if width > 0 {
            unreached.flood((0..height).flat_map(|y| {
                let is_border = y == 0 || y + 1 == height;
                [0..if is_border { width } else { 1 }, width - 1..width].map(|columns| (y, columns))
            }));
        }
        unreached
    }

    /// Puts outside every 4-connected part that shares a pixel with `seeds`, a mask of the same
    /// size. This serves the project's other crates, and is not part of the stable API.
    #[doc(hidden)]
    pub fn erase_parts_at(&mut self, seeds: &Self) {
        self.flood((0..seeds.height()).flat_map(|y| {
            let (row, mut runs) = (seeds.row(y), Vec::new());
            BitRow(row, row).for_each_run(0..seeds.width(), 1, |run| runs.push((y, run)));
            runs
        }));
    }

    /// Puts outside every inside pixel that is 4-connected to a source, which is a row and some of
    /// its columns.
    fn flood(&mut self, sources: impl Iterator<Item = (usize, Range<usize>)>) {
        // The front holds stretches of rows that border on the flood. Going breadth first keeps it
        // short.
        let (mut front, mut runs, height) = (VecDeque::new(), Vec::new(), self.height());
        for source in sources {
            front.push_back(source);
            while let Some((y, columns)) = front.pop_front() {
                let row = self.row(y);
                BitRow(row, row).for_each_run(columns, 1, |run| runs.push(whole_run(row, run)));
                for run in runs.drain(..) {
                    self.fill(Rect::from_run(run.clone(), y), false);
                    let neighbours = [y.wrapping_sub(1), y + 1]
                        .into_iter()
                        .filter(|&y| y < height);
                    front.extend(neighbours.map(|y| (y, run.clone())));
                }
            }
        }
    }
}

/// Extends a range of set bits both ways, to the whole run that holds it.
fn whole_run(row: &[u64], Range { mut start, mut end }: Range<usize>) -> Range<usize> {
    while let Some(length @ 1..) = start
        .checked_sub(1)
        .map(|last| (row[last / 64] << (63 - last % 64)).leading_ones())
    {
        start -= length as usize;
    }
    while let Some(length @ 1..) = row
        .get(end / 64)
        .map(|word| (word >> (end % 64)).trailing_ones())
    {
        end += length as usize;
    }
    start..end
}
