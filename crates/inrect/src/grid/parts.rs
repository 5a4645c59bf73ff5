//! The 4-connected parts of a mask, and the best rectangle in each.
//!
//! The parts are found by the known method of labelling runs: union-find joins each run of inside
//! pixels to the runs that it overlaps in the row above.

use std::ops::Range;

use super::best::BestRect;
use super::blocks::Blocks;
use super::runs::BitRow;
use super::search::{BlockNode, RootSearch, levels, roots};
use super::sizing::Sizing;
use super::{Mask, Rect};
use crate::union_find::UnionFind;

/// Every run of inside pixels, with the number of its part.
///
/// Parts count from 0, in the order of their first pixels.
pub(crate) struct Parts {
    runs: Vec<Range<u32>>,
    /// The part of each run.
    labels: Vec<usize>,
    /// The index in `runs` at which each row starts, followed by the end of the last row.
    rows: Vec<usize>,
    pub count: usize,
}

impl Parts {
    pub fn new(mask: &Mask) -> Self {
        let (mut runs, mut rows) = (Vec::new(), vec![0]);
        for row in (0..mask.height()).map(|y| mask.row(y)) {
            BitRow(row, row).for_each_run(0..mask.width(), 1, |run| {
                runs.push(run.start as u32..run.end as u32)
            });
            rows.push(runs.len());
        }
        let mut sets = UnionFind::new(runs.len());
        for starts in rows.windows(3) {
            let (mut upper, mut lower) = (starts[0], starts[1]);
            while upper < starts[1] && lower < starts[2] {
                if runs[upper].start < runs[lower].end && runs[lower].start < runs[upper].end {
                    sets.join(upper, lower);
                }
                if runs[upper].end < runs[lower].end {
                    upper += 1
                } else {
                    lower += 1
                }
            }
        }
        let (mut labels, mut count) = (Vec::with_capacity(runs.len()), 0);
        for run in 0..runs.len() {
            let first = sets.find(run);
            labels.push(if first == run { count } else { labels[first] });
            count += usize::from(first == run);
        }
        Self {
            runs,
            labels,
            rows,
            count,
        }
    }

    /// Returns the part that holds a pixel, which must be inside.
    pub fn at(&self, x: usize, y: usize) -> usize {
        self.labels[self.rows[y]
            + self.runs[self.rows[y]..self.rows[y + 1]]
                .partition_point(|run| run.end as usize <= x)]
    }

    /// Calls `visit` with the part, the row and the columns of each run, in reading order.
    pub(super) fn for_each_run(&self, mut visit: impl FnMut(usize, usize, Range<u32>)) {
        for (y, row) in self.rows.windows(2).enumerate() {
            for (run, &part) in self.runs[row[0]..row[1]].iter().zip(&self.labels[row[0]..]) {
                visit(part, y, run.clone());
            }
        }
    }

    /// Returns the runs of each part, as rectangles that are one row high.
    fn grouped(&self) -> Vec<Vec<Rect>> {
        let mut groups = vec![Vec::new(); self.count];
        self.for_each_run(|part, y, run| {
            groups[part].push(Rect::from_run(run.start as usize..run.end as usize, y));
        });
        groups
    }
}

impl Mask {
    /// Calls `visit` with the 4-connected part, the row and the columns of each run of inside
    /// pixels, in reading order. Parts count from 0, in the order of their first pixels.
    ///
    /// This serves the project's other crates, and is not part of the stable API.
    #[doc(hidden)]
    pub fn for_each_run_with_part(&self, visit: impl FnMut(usize, usize, Range<u32>)) {
        Parts::new(self).for_each_run(visit);
    }
}

/// Returns the best rectangle of each part, from a single search.
///
/// Each run of a root block lies in one part, and is searched against the best of that part. So the
/// cost does not depend on how the parts' bounding boxes overlap. `mask` may have lost pixels since
/// the parts were found.
pub(super) fn best_in_each(parts: &Parts, mask: &Mask, sizing: &Sizing) -> Vec<Option<Rect>> {
    let (blocks, nothing_yet) = (Blocks::new(mask), BestRect::new(sizing));
    let (mut bests, mut search) = (
        vec![nothing_yet.clone(); parts.count],
        RootSearch::new(mask, &blocks, usize::MAX),
    );
    for root in levels(mask).flat_map(|level| roots(mask, level)) {
        let Some(width) = root.width_needed(mask.height(), &nothing_yet) else {
            continue;
        };
        blocks
            .row(mask, root.level(), root.top)
            .for_each_run(0..mask.width(), width, |run| {
                search.descend(
                    BlockNode {
                        left: run.start,
                        right: run.end,
                        ..root
                    },
                    &mut bests[parts.at(run.start, root.top)],
                );
            });
    }
    bests.into_iter().map(|best| best.rect).collect()
}

/// Returns each part as a mask of its own, with the position of that mask's top left pixel.
pub(crate) fn cut_out(mask: &Mask) -> impl Iterator<Item = (Mask, [usize; 2])> {
    Parts::new(mask)
        .grouped()
        .into_iter()
        .map(|runs| bounding_mask(&runs))
}

/// Returns the smallest mask that holds these rectangles, and the position of its top left pixel.
pub(super) fn bounding_mask(rects: &[Rect]) -> (Mask, [usize; 2]) {
    let bounds = bounds_of(rects.iter().copied());
    let mut mask = Mask::new(bounds.width, bounds.height);
    for &rect in rects {
        let (x, y) = (rect.x - bounds.x, rect.y - bounds.y);
        mask.fill(Rect { x, y, ..rect }, true);
    }
    (mask, [bounds.x, bounds.y])
}

/// Returns the smallest rectangle that covers all of these.
pub(super) fn bounds_of(rects: impl Iterator<Item = Rect>) -> Rect {
    let union = |a: Rect, b: Rect| {
        Rect::covering(
            a.x.min(b.x)..(a.x + a.width).max(b.x + b.width),
            a.y.min(b.y)..(a.y + a.height).max(b.y + b.height),
        )
    };
    rects.reduce(union).unwrap_or(Rect::covering(0..0, 0..0))
}
