//! The largest box, by branch and bound on the ranges of its first and its last slice.
//!
//! A box is a range of slices, times a rectangle that is inside in all of them. A node is a set of
//! such ranges, which all cover its inner slices and lie within its outer ones:
//!
//! ```text
//!     z →    |----------|==============|----------|
//!                       └─── inner ────┘
//!            └────────────── outer ───────────────┘
//! ```
//!
//! No box of the node has a larger cross-section than the best rectangle in the AND of the inner
//! slices, and none is deeper than the outer ones. Their product is the bound. The node with the
//! highest bound goes first, so a few hundred searches in 2-D usually settle a stack.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::Cuboid;
use super::options::Limits;
use super::overlaps::Overlaps;
use crate::Error;
use crate::cancel::Cancel;
use crate::grid::best::BestRect;
use crate::grid::sizing::Sizing;
use crate::grid::spans::Spans;
use crate::grid::{Mask, Rect, search};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Node {
    /// A volume that none of the node's boxes exceeds.
    bound: u64,
    /// Of equal bounds, the one that would win the tie is the greater.
    slices: Reverse<Spans>,
    /// An area that no cross-section of the node's boxes exceeds.
    area: u64,
    /// The first and the end of the slices in which that area was found.
    searched: [usize; 2],
}

/// Returns the best box in slices that were cut from a larger stack at `origin`.
///
/// The voxel in `limits` and the result are in the coordinates of that stack.
pub(super) fn run(
    slices: &[Mask],
    origin: [usize; 3],
    limits: &Limits,
    cancel: &Cancel,
) -> Result<Option<Cuboid>, Error> {
    let anchor = limits
        .anchor
        .map(|voxel| [0, 1, 2].map(|axis| voxel[axis] - origin[axis] as i64));
    let Some(all) = Spans::all(slices.len(), anchor.map(|[_, _, z]| z)) else {
        return Ok(None);
    };
    let mut search = Search {
        overlaps: Overlaps::new(slices),
        limits: Limits { anchor, ..*limits },
        best: None,
    };
    let root = search.node(all, slices[0].bounds().area(), [0; 2]);
    let mut waiting = BinaryHeap::from_iter(root);
    while let Some(node) = waiting.pop() {
        if cancel.is_wanted() {
            return Err(Error::Cancelled);
        }
        waiting.extend(search.branch(node).into_iter().flatten().flatten());
    }
    Ok(search.best.map(|best| Cuboid {
        x: best.x + origin[0],
        y: best.y + origin[1],
        z: best.z + origin[2],
        ..best
    }))
}

struct Search<'a> {
    overlaps: Overlaps<'a>,
    limits: Limits,
    best: Option<Cuboid>,
}

impl Search<'_> {
    /// Searches a node's inner slices, and returns its halves. Returns `None` if it is settled.
    fn branch(&mut self, node: Node) -> Option<[Option<Node>; 2]> {
        // The best box may have improved while the node waited.
        let Node {
            bound,
            slices: Reverse(slices),
            mut area,
            searched,
        } = self.node(node.slices.0, node.area, node.searched)?;
        let inner = slices.inner();
        // The side of a cube depends on its depth too, so the same slices can give a new result.
        if !inner.is_empty() && (searched != [inner.start, inner.end] || self.limits.is_cube) {
            let depth = bound / area;
            let sizing = self.cross_sections(inner.len() as i64, depth as i64);
            let least = self.volume_needed(slices).div_ceil(depth);
            let overlap = self.overlaps.of(inner.clone());
            let rect = search::run(&overlap, BestRect::at_least(&sizing, least))?;
            self.offer(rect, inner.clone());
            area = rect.area();
        }
        (slices.uncertainty() > 0).then(|| {
            let halves = slices.halves();
            halves.map(|half| self.node(half, area, [inner.start, inner.end]))
        })
    }

    /// Returns the node of those boxes that could replace the best, or `None` if there are none.
    fn node(&self, slices: Spans, area: u64, searched: [usize; 2]) -> Option<Node> {
        let Limits { min, max, .. } = self.limits;
        let area = area.min((max[0] * max[1]) as u64);
        if area == 0 {
            return None;
        }
        let least = min[2].max(self.volume_needed(slices).div_ceil(area) as i64);
        let mut greatest = max[2].min(slices.outer().len() as i64);
        if self.limits.is_cube {
            greatest = greatest.min(area.isqrt() as i64);
        }
        let slices = slices.with_lengths(least, greatest)?;
        Some(Node {
            bound: area * greatest as u64,
            slices: Reverse(slices),
            area,
            searched,
        })
    }

    /// Returns the least volume with which a box in these slices could replace the best.
    fn volume_needed(&self, slices: Spans) -> u64 {
        match self.best {
            Some(best) if slices.outer().start <= best.z => best.volume(),
            Some(best) => best.volume() + 1,
            None => 1,
        }
    }

    /// Returns the limits on the cross-sections of boxes whose depths lie in this range.
    fn cross_sections(&self, least: i64, greatest: i64) -> Sizing {
        let Limits { min, max, .. } = self.limits;
        let anchor = self.limits.anchor.map(|[x, y, _]| [x, y]);
        if self.limits.is_cube {
            Sizing::between([least.max(min[0]); 2], [greatest; 2], anchor).square()
        } else {
            Sizing::between([min[0], min[1]], [max[0], max[1]], anchor)
        }
    }

    /// Keeps the box of a rectangle and some slices, if it is allowed and beats the best so far.
    fn offer(&mut self, rect: Rect, slices: Range<usize>) {
        let found = Cuboid {
            x: rect.x,
            y: rect.y,
            z: slices.start,
            width: rect.width,
            height: rect.height,
            depth: slices.len(),
        };
        let is_allowed = found.depth as i64 >= self.limits.min[2]
            && (!self.limits.is_cube || found.width == found.depth);
        if is_allowed && self.best.is_none_or(|best| found.rank() > best.rank()) {
            self.best = Some(found);
        }
    }
}
