//! The L-shaped recursion of Lins, Lins and Morabito, which finds layouts that no nesting of
//! pinwheels gives.
//!
//! A rectangle or an L-shape is divided into two shapes, each again a rectangle or an L-shape:
//!
//! ```text
//!   ┌─────┐              ┌─────┐              ┌─────┐
//!   │     │              ├──┐  │              │  ┌──┤
//!   │  ┌──┴────┐         │  └──┴────┐         │  │  └────┐
//!   ├──┘       │         │          │         │  │       │
//!   └──────────┘         └──────────┘         └──┴───────┘
//! ```
//!
//! There are far more L-shapes than rectangles, so no table is filled. The search asks only whether
//! the pallet holds one more piece. That leaves so little waste that the areas of its two shapes
//! rule out most divisions. It remembers what it has learnt of each shape.

use std::collections::HashMap;

use super::five_block::{Size, Table};
use super::{ROUNDING, bound};
use crate::layout::block::Block;
use crate::polygon::input::Budget;

/// A rectangle for which the five-block method finds fewer pieces than this is not searched. The
/// smallest pallets that are known to gain have 52 by that method.
const FEWEST_PIECES: usize = 50;

/// The work for trying a division. It takes about this many times as long as a step of the
/// five-block method, whose cap it shares.
const DIVISION_WORK: u64 = 16;

/// The work for looking a shape up.
const LOOKUP_WORK: u64 = 4 * DIVISION_WORK;

/// The union of two rectangles that share a corner at the origin. The wide arm measures `outer[0]`
/// by `inner[1]`, and the tall arm `inner[0]` by `outer[1]`. In a rectangle, both are the same.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct LShape {
    outer: [u16; 2],
    inner: [u16; 2],
}

/// One of the two shapes of a division, given in the points of the shape that is divided.
///
/// Along each axis it has three points: its corner, the end of its short arm, and the end of its
/// long arm. They descend if the shape is mirrored.
type Share = [[u16; 3]; 2];

/// What is known of a shape.
#[derive(Clone, Copy)]
struct Knowledge {
    /// The pieces in its best layout so far.
    count: usize,
    /// A count that this method cannot exceed.
    limit: usize,
    /// The division that gives `count`, or `None` for a rectangle from the table.
    division: Option<[Share; 2]>,
}

struct Search<'a> {
    table: &'a Table,
    pieces_per_area: f64,
    known: HashMap<LShape, Knowledge>,
    budget: &'a mut Budget,
}

/// Returns the best layout that was found for the table's whole pallet, which has at least as many
/// pieces as the table's own.
pub(super) fn best(table: &Table, bound: usize, budget: &mut Budget) -> Vec<Block> {
    let size = table.whole().map(|point| point as u16);
    let whole = LShape {
        outer: size,
        inner: size,
    };
    let mut search = Search {
        table,
        pieces_per_area: (1.0 + 8.0 * ROUNDING) / table.piece_area(),
        known: HashMap::new(),
        budget,
    };
    let mut count = search.knowledge_of(whole).count;
    while count < bound && search.holds(whole, count + 1) {
        count = search.knowledge_of(whole).count;
    }
    search.blocks(whole)
}

impl LShape {
    fn as_rectangle(self) -> Option<Size> {
        (self.outer == self.inner).then(|| self.outer.map(usize::from))
    }

    /// Calls `visit` with each division, until it returns true. Returns whether it did.
    ///
    /// Each form is written for one axis, and is transposed for the other.
    fn any_division(self, mut visit: impl FnMut([Share; 2]) -> bool) -> bool {
        (0..2).any(|axis| {
            let [width, height] = [self.outer[axis], self.outer[1 - axis]];
            let [x, y] = [self.inner[axis], self.inner[1 - axis]];
            let mut visit =
                |shares: [Share; 2]| visit(shares.map(|share| [share[axis], share[1 - axis]]));
            if self.as_rectangle().is_some() {
                // A path with one step runs from the top to the bottom.
                return (1..width).any(|u| {
                    (0..=u).any(|t| {
                        (1..height).any(|v| {
                            visit([[[0, t, u], [0, v, height]], [[width, u, t], [height, v, 0]]])
                        })
                    })
                });
            }
            (0..=x).any(|u| {
                let is_low_found = (0..=y).any(|v| {
                    // A path runs from the left side to the inner corner, or around that corner.
                    visit([[[0, u, x], [height, y, v]], [[width, u, 0], [0, v, y]]])
                        || (axis == 0
                            && visit([
                                [[0, u, width], [0, v, height]],
                                [[u, x, width], [v, y, height]],
                            ]))
                });
                is_low_found
                    || (y..=height).any(|v| {
                        // A path runs from the left side to the inner corner, or from the bottom
                        // to the inner side of the tall arm.
                        visit([[[0, u, width], [0, y, v]], [[x, u, 0], [height, v, y]]])
                            || visit([[[0, u, x], [height, v, 0]], [[u, x, width], [0, y, v]]])
                    })
            })
        })
    }
}

impl Search<'_> {
    /// Returns a share's own shape, with each side rounded down to a normal point.
    #[inline]
    fn shape_of(&self, share: Share) -> LShape {
        let length = |a: u16, b: u16| self.table.between(a.min(b).into(), a.max(b).into()) as u16;
        let inner = share.map(|[corner, short, _]| length(corner, short));
        let outer = share.map(|[corner, _, long]| length(corner, long));
        let size = match inner {
            [0, y] => [outer[0], y],
            [x, 0] => [x, outer[1]],
            [x, y] if x == outer[0] || y == outer[1] => outer,
            _ => return LShape { outer, inner },
        };
        LShape {
            outer: size,
            inner: size,
        }
    }

    /// Returns a shape's area as a number of pieces, rounded up a little.
    #[inline]
    fn area_of(&self, LShape { outer, inner }: LShape) -> f64 {
        let [[width, height], [x, y]] =
            [outer, inner].map(|size| size.map(|point| self.table.points[usize::from(point)]));
        (width * y + x * (height - y)) * self.pieces_per_area
    }

    fn area_bound(&self, shape: LShape) -> usize {
        self.area_of(shape) as u32 as usize
    }

    /// Returns what is known of a shape. At first, an L-shape is cut into two rectangles.
    fn knowledge_of(&mut self, shape: LShape) -> Knowledge {
        if let Some(size) = shape.as_rectangle()
            && self.table.count(size) < FEWEST_PIECES
        {
            let count = self.table.count(size);
            return Knowledge {
                count,
                limit: count,
                division: None,
            };
        }
        self.budget.spend(LOOKUP_WORK);
        if let Some(known) = self.known.get(&shape) {
            return *known;
        }
        let known = if let Some(size) = shape.as_rectangle() {
            Knowledge {
                count: self.table.count(size),
                limit: bound::by_scales(self.table.pallet_of(size)),
                division: None,
            }
        } else {
            let ([width, height], [x, y]) = (shape.outer, shape.inner);
            let cuts = [
                [
                    [[0, x, x], [0, height, height]],
                    [[x, width, width], [0, y, y]],
                ],
                [
                    [[0, width, width], [0, y, y]],
                    [[0, x, x], [y, height, height]],
                ],
            ];
            let counts = cuts.map(|cut| {
                let [a, b] = cut.map(|share| self.shape_of(share).outer.map(usize::from));
                self.table.count(a) + self.table.count(b)
            });
            let better = usize::from(counts[1] > counts[0]);
            Knowledge {
                count: counts[better],
                limit: self.area_bound(shape),
                division: Some(cuts[better]),
            }
        };
        self.known.insert(shape, known);
        known
    }

    /// Returns whether a layout with at least this many pieces was found for a shape.
    fn holds(&mut self, shape: LShape, wanted: usize) -> bool {
        let mut known = self.knowledge_of(shape);
        if wanted <= known.count || wanted > known.limit {
            return wanted <= known.count;
        }
        // The first pass is cheap, as it divides the shape only into what is already known.
        let mut open = Vec::new();
        let (mut found, allowed_waste) = (None, self.area_of(shape) - wanted as f64);
        shape.any_division(|shares| {
            self.budget.spend(DIVISION_WORK);
            let first = self.shape_of(shares[0]);
            let (area, bound) = (self.area_of(first), self.area_bound(first));
            if bound > 0
                && area - bound as f64 <= allowed_waste
                && let second = self.shape_of(shares[1])
                && self.area_bound(second) >= wanted.saturating_sub(bound).max(1)
            {
                let [a, b] = [first, second].map(|shape| self.knowledge_of(shape));
                if a.count + b.count >= wanted {
                    found = Some(shares);
                } else if a.limit + b.limit >= wanted {
                    open.push(shares);
                }
            }
            found.is_some() || self.budget.left() == 0
        });
        if found.is_none() {
            found = open
                .into_iter()
                .find(|&shares| self.both_hold(shares, wanted));
        }
        match found {
            Some(shares) => {
                let [a, b] = shares.map(|share| self.knowledge_of(self.shape_of(share)));
                (known.count, known.division) = (a.count + b.count, found);
            }
            None => known.limit = wanted - 1,
        }
        self.known.insert(shape, known);
        found.is_some()
    }

    /// Returns whether the two shapes of a division hold this many pieces together.
    fn both_hold(&mut self, shares: [Share; 2], wanted: usize) -> bool {
        if self.budget.is_spent() {
            return false;
        }
        let mut shapes = shares.map(|share| self.shape_of(share));
        // The smaller shape is quicker to settle, and may make the larger one needless.
        if self.area_bound(shapes[0]) > self.area_bound(shapes[1]) {
            shapes.reverse();
        }
        let [small, large] = shapes;
        let fewest = wanted.saturating_sub(self.knowledge_of(large).limit);
        let known = self.knowledge_of(small);
        (fewest.max(known.count)..=known.limit)
            .rev()
            .find(|&count| self.holds(small, count))
            .is_some_and(|count| self.holds(large, wanted.saturating_sub(count)))
    }

    /// Returns the best layout that is known for a shape, with its corner at the origin.
    fn blocks(&mut self, shape: LShape) -> Vec<Block> {
        let Some(shares) = self.knowledge_of(shape).division else {
            return self.table.blocks(shape.outer.map(usize::from));
        };
        let (piece, mut blocks) = (self.table.pallet_of([0; 2]).piece, Vec::new());
        for share in shares {
            for mut block in self.blocks(self.shape_of(share)) {
                for (axis, [corner, _, end]) in share.into_iter().enumerate() {
                    let start = self.table.points[usize::from(corner)];
                    let side = piece[axis ^ usize::from(block.is_rotated)];
                    block.origin[axis] = if end < corner {
                        start - block.origin[axis] - block.counts[axis] as f64 * side
                    } else {
                        start + block.origin[axis]
                    };
                }
                blocks.push(block);
            }
        }
        blocks
    }
}
