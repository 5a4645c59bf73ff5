//! The recursive five-block method: the best layout of every smaller rectangle, in one table.
//!
//! A rectangle is filled with one block, or is divided into two rectangles by a cut, or into five
//! by a pinwheel:
//!
//! ```text
//!       ┌────┬─────────┐
//!       │    │    c    │
//!    y2 │ d  ├────┬────┤
//!       │    │ e  │    │
//!    y1 ├────┴────┤ b  │
//!       │    a    │    │
//!       └─────────┴────┘
//!            x1   x2
//! ```
//!
//! Pushed towards the origin, every side of a piece lies at a sum of the piece's two sides. Those
//! sums are called normal points, and they are the only sizes and positions that the table needs.
//!
//! Pinwheels are tried only in a rectangle that falls short of its bound. One more piece leaves
//! little waste, which most choices of `a`, or of `a` and `b`, already exceed.

use super::{Pallet, ROUNDING, bound, times};
use crate::layout::block::Block;
use crate::polygon::input::Budget;

/// The table has no more normal points than this. The cap on work is reached much earlier, unless
/// the rectangle is narrow.
const MOST_POINTS: usize = 2048;

/// The size of a rectangle, as the indices of two normal points.
pub(super) type Size = [usize; 2];

/// How the best layout of a rectangle is made. Positions are indices of normal points.
#[derive(Clone, Copy)]
enum Division {
    Block { is_rotated: bool },
    Cut { axis: u8, at: u16 },
    Pinwheel { x: [u16; 2], y: [u16; 2] },
}

/// The best layouts of the rectangles within a pallet. A rectangle and its transpose hold the same
/// number of pieces, so only those that are at least as wide as high are solved.
pub(super) struct Table {
    pallet: Pallet,
    /// The normal points in ascending order, from 0 on.
    pub points: Vec<f64>,
    /// For each point and each one up to it, the last point that fits in their difference.
    differences: Vec<Vec<u16>>,
    /// The number of points that fit in the pallet's shorter side, and the length of a table's row.
    heights: usize,
    counts: Vec<u32>,
    divisions: Vec<Division>,
    has_all_points: bool,
}

impl Table {
    /// Solves ever wider rectangles, until the pallet itself is solved or the budget is spent.
    pub fn new(pallet: Pallet, budget: &mut Budget) -> Self {
        let [shorter, longer] =
            [f64::min, f64::max].map(|pick| pick(pallet.size[0], pallet.size[1]));
        let points = normal_points(pallet.piece, longer);
        let heights = last_within(&points, shorter) + 1;
        let mut table = Self {
            pallet,
            differences: Vec::new(),
            heights,
            counts: Vec::new(),
            divisions: Vec::new(),
            has_all_points: points.len() <= MOST_POINTS,
            points,
        };
        for width in 0..table.points.len().min(MOST_POINTS) {
            if !table.add_width(width, budget) {
                table.differences.pop();
                break;
            }
        }
        table
    }

    /// Returns whether the table has the whole pallet.
    pub fn is_complete(&self) -> bool {
        self.has_all_points && self.differences.len() == self.points.len()
    }

    /// Returns the size of the largest solved rectangle within these lengths.
    pub fn size_within(&self, lengths: [f64; 2]) -> Size {
        let solved = &self.points[..self.differences.len().max(1)];
        lengths.map(|length| last_within(solved, length))
    }

    pub fn whole(&self) -> Size {
        self.size_within(self.pallet.size)
    }

    pub fn count_within(&self, lengths: [f64; 2]) -> usize {
        self.count(self.size_within(lengths))
    }

    pub fn blocks_within(&self, lengths: [f64; 2]) -> Vec<Block> {
        self.blocks(self.size_within(lengths))
    }

    #[inline]
    pub fn count(&self, [width, height]: Size) -> usize {
        let index = width.max(height) * self.heights + width.min(height);
        self.counts.get(index).map_or(0, |&count| count as usize)
    }

    /// Returns the last point that fits between two points, of which `from` is the lower.
    #[inline]
    pub fn between(&self, from: usize, to: usize) -> usize {
        self.differences[to][from].into()
    }

    pub fn piece_area(&self) -> f64 {
        self.pallet.piece[0] * self.pallet.piece[1]
    }

    pub fn pallet_of(&self, size: Size) -> Pallet {
        Pallet {
            size: size.map(|point| self.points[point]),
            ..self.pallet
        }
    }

    /// Solves all rectangles of one width. Returns false if the budget did not last.
    fn add_width(&mut self, width: usize, budget: &mut Budget) -> bool {
        let (length, mut rest) = (self.points[width] * (1.0 + ROUNDING), width);
        let differences = self.points[..=width].iter().map(|from| {
            while from + self.points[rest] > length {
                rest -= 1;
            }
            rest as u16
        });
        self.differences.push(differences.collect());
        let end = (width + 1) * self.heights;
        self.counts.resize(end, 0);
        self.divisions
            .resize(end, Division::Block { is_rotated: false });
        for height in 1..self.heights.min(width + 1) {
            let (count, division) = self.solve([width, height], budget);
            if budget.is_spent() {
                return false;
            }
            let index = width * self.heights + height;
            (self.counts[index], self.divisions[index]) = (count as u32, division);
        }
        true
    }

    fn solve(&self, size: Size, budget: &mut Budget) -> (usize, Division) {
        let pallet = self.pallet_of(size);
        let [unrotated, rotated] =
            [false, true].map(|is_rotated| block_in(pallet, is_rotated).count());
        let is_rotated = rotated > unrotated;
        let mut best = (unrotated.max(rotated), Division::Block { is_rotated });
        let bound = bound::by_area(pallet);
        for axis in 0..2 {
            let with = |point| {
                if axis == 0 {
                    [point, size[1]]
                } else {
                    [size[0], point]
                }
            };
            for at in 1..size[axis] {
                let rest = self.between(at, size[axis]);
                if best.0 >= bound || rest < at {
                    break;
                }
                let count = self.count(with(at)) + self.count(with(rest));
                if count > best.0 {
                    let (axis, at) = (axis as u8, at as u16);
                    best = (count, Division::Cut { axis, at });
                }
            }
        }
        budget.spend((size[0] + size[1]) as u64);
        if best.0 < bound {
            let bound = bound::by_scales(pallet);
            while best.0 < bound
                && let Some(better) = self.pinwheel_with_more(size, best.0, budget)
            {
                best = better;
            }
        }
        best
    }

    /// Returns the first pinwheel that has more pieces than `to_beat`.
    fn pinwheel_with_more(
        &self,
        [width, height]: Size,
        to_beat: usize,
        budget: &mut Budget,
    ) -> Option<(usize, Division)> {
        let (points, piece_area) = (&self.points, self.piece_area());
        let area = points[width] * points[height];
        let allowed = area * (1.0 + 8.0 * ROUNDING) - (to_beat + 1) as f64 * piece_area;
        for x2 in 2..width {
            let (b_width, b_length) = (self.between(x2, width), points[width] - points[x2]);
            if b_width == 0 || budget.is_spent() {
                break;
            }
            let mut work = height;
            for y1 in 1..height {
                let a = self.count([x2, y1]);
                let a_waste = points[x2] * points[y1] - a as f64 * piece_area;
                // Rotating the layout by 180° swaps `a` and `c`, so `a` may be the less wasteful.
                if 2.0 * a_waste > allowed {
                    continue;
                }
                let d_height = self.between(y1, height);
                work += height - y1;
                for (y2, b_height) in (y1 + 1..).zip(&points[y1 + 1..height]) {
                    let b = self.count([b_width, y2]);
                    if a_waste + b_length * b_height - b as f64 * piece_area > allowed {
                        continue;
                    }
                    let (c_height, e_height) = (self.between(y2, height), self.between(y1, y2));
                    work += 2 * x2;
                    for x1 in 1..x2 {
                        let c = self.count([self.between(x1, width), c_height]);
                        let d = self.count([x1, d_height]);
                        let count = a + b + c + d + self.count([self.between(x1, x2), e_height]);
                        if count > to_beat {
                            let [x, y] = [[x1, x2], [y1, y2]].map(|at| at.map(|at| at as u16));
                            return Some((count, Division::Pinwheel { x, y }));
                        }
                    }
                }
            }
            budget.spend(work as u64);
        }
        None
    }

    /// Returns the best layout of a solved rectangle, with a corner at the origin.
    pub fn blocks(&self, size @ [width, height]: Size) -> Vec<Block> {
        if self.count(size) == 0 {
            return Vec::new();
        }
        if width < height {
            let blocks = self.blocks([height, width]).into_iter();
            return blocks.map(Block::transposed).collect();
        }
        // Each part is given by the points at its two sides along x, and then along y.
        let parts = match self.divisions[width * self.heights + height] {
            Division::Block { is_rotated } => {
                return vec![block_in(self.pallet_of(size), is_rotated)];
            }
            Division::Cut { axis, at } => {
                let mut halves = vec![[[0, width], [0, height]]; 2];
                let axis = usize::from(axis);
                (halves[0][axis][1], halves[1][axis][0]) = (at.into(), at.into());
                halves
            }
            Division::Pinwheel { x, y } => {
                let [[x1, x2], [y1, y2]] = [x, y].map(|at| at.map(usize::from));
                vec![
                    [[0, x2], [0, y1]],
                    [[x2, width], [0, y2]],
                    [[x1, width], [y2, height]],
                    [[0, x1], [y1, height]],
                    [[x1, x2], [y1, y2]],
                ]
            }
        };
        let mut blocks = Vec::new();
        for part in parts {
            let origin = part.map(|[from, _]| self.points[from]);
            let own = self.blocks(part.map(|[from, to]| self.between(from, to)));
            blocks.extend(own.into_iter().map(|block| block.moved(origin)));
        }
        blocks
    }
}

/// Returns the one block that fills a rectangle.
fn block_in(Pallet { size, piece }: Pallet, is_rotated: bool) -> Block {
    Block {
        origin: [0.0; 2],
        counts: [0, 1].map(|axis| times(piece[axis ^ usize::from(is_rotated)], size[axis])),
        is_rotated,
    }
}

/// Returns the sums of the piece's sides up to `length`. If there are more than [`MOST_POINTS`], it
/// returns some more than that, from the lowest on.
fn normal_points(piece: [f64; 2], length: f64) -> Vec<f64> {
    // Each point is kept as its numbers of sides, so that its rounding error does not grow. The
    // next point is an earlier one plus a side, and `next` holds the first candidate for each side.
    let (mut sums, mut next) = (vec![[0.0; 2]], [0; 2]);
    let length_of = |sum: [f64; 2]| sum[0] * piece[0] + sum[1] * piece[1];
    while sums.len() <= MOST_POINTS {
        let candidates = [0, 1].map(|side| {
            let mut sum = sums[next[side]];
            sum[side] += 1.0;
            sum
        });
        let least = candidates[usize::from(length_of(candidates[1]) < length_of(candidates[0]))];
        if length_of(least) > length * (1.0 + ROUNDING) {
            break;
        }
        sums.push(least);
        for side in 0..2 {
            next[side] += usize::from(
                length_of(candidates[side]) <= length_of(least) * (1.0 + ROUNDING / 4.0),
            );
        }
    }
    sums.into_iter().map(length_of).collect()
}

/// Returns the index of the last point that fits in `length`.
fn last_within(points: &[f64], length: f64) -> usize {
    points
        .partition_point(|&point| point <= length * (1.0 + ROUNDING))
        .saturating_sub(1)
}
