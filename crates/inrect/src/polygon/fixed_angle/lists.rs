//! The lists of edges that the tasks work on, and every pass over them.
//!
//! The edges are stored by column, so that a pass handles one SIMD vector of edges at a step. All
//! lists share one block of memory, which grows and shrinks like a stack. Each public pass picks
//! the instruction set, and calls the generic function of the same name with the suffix `_with`.
//!
//! No pass fuses a multiplication with an addition or sums across lanes, so every instruction set
//! gives the same bits.

use std::ops::{Add, Mul, Range, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch};

use super::edge::Edge;
use super::gap::Gap;
use super::lanes::{EdgeVector, MinMax, NearestToMiddle};
use crate::order::Order;
use crate::polygon::geometry::{Chains, Direction};
use crate::simd::lanes;

/// A list of edges, as a range of indices into [`Lists`].
pub(super) type List = Range<usize>;

/// The columns are lower x, upper x, lower y, upper y, slope and winding.
const COLUMNS: usize = 6;

/// The number of lanes in the widest vector. Every column has this many spare entries, so that a
/// pass needs no scalar tail.
const SPARE: usize = 8;

/// A list of this many edges is not copied if a pass keeps more than three quarters of them. That
/// keeps the memory of the stack linear in the number of edges.
const LONG: usize = 1024;

/// Chains in a form that is quick to rotate. Three columns hold each point's x, its y, and the kind
/// of the edge from it to the next point.
pub(crate) struct EdgeColumns {
    columns: Vec<f64>,
    count: usize,
}

/// The kinds of edge: one of a ring, one of a line or a point, and none after a chain's last point.
const SOLID: f64 = 1.0;
const NOT_SOLID: f64 = 0.0;
const NO_EDGE: f64 = -1.0;

impl EdgeColumns {
    pub fn new(chains: &Chains) -> Self {
        let (count, stride) = (chains.points.len(), chains.points.len() + SPARE + 1);
        let mut columns = vec![NO_EDGE; 3 * stride];
        let (x, rest) = columns.split_at_mut(stride);
        let (y, kinds) = rest.split_at_mut(stride);
        for ((x, y), point) in x.iter_mut().zip(y).zip(&chains.points) {
            [*x, *y] = *point;
        }
        for (start, points, solid) in chains.iter() {
            kinds[start..start + points.len() - 1].fill(if solid { SOLID } else { NOT_SOLID });
        }
        Self { columns, count }
    }
}

/// The memory of all lists of one search.
pub(super) struct Lists {
    /// The SIMD instruction set.
    level: Level,
    columns: Vec<f64>,
    /// The length of each column.
    stride: usize,
    /// The index at which the next list starts.
    pub top: usize,
    /// The least and the greatest height of all edges.
    pub heights: [f64; 2],
}

impl Default for Lists {
    fn default() -> Self {
        Self {
            level: Level::new(),
            columns: Vec::new(),
            stride: 0,
            top: 0,
            heights: [0.0; 2],
        }
    }
}

/// The result of a pass over a band.
pub(super) struct BandScan {
    /// The edges that reach into the band.
    pub list: List,
    /// The extent of those edges along x within the band.
    pub width: f64,
    /// The height of the vertex that is nearest to the middle, strictly within the band.
    pub vertex: Option<f64>,
}

impl Lists {
    #[inline(always)]
    pub fn get(&self, index: usize) -> Edge {
        let (all, stride) = (&self.columns[index..], self.stride);
        Edge {
            x: [all[0], all[stride]],
            y: [all[2 * stride], all[3 * stride]],
            slope: all[4 * stride],
            winding: all[5 * stride] as i32,
        }
    }

    pub fn edges(&self, list: &List) -> impl Iterator<Item = Edge> + use<'_> {
        list.clone().map(|index| self.get(index))
    }

    /// Appends an edge to the list that is being built.
    pub fn push(
        &mut self,
        Edge {
            x,
            y,
            slope,
            winding,
        }: Edge,
    ) {
        self.reserve(1);
        for (column, value) in [x[0], x[1], y[0], y[1], slope, winding.into()]
            .into_iter()
            .enumerate()
        {
            self.columns[column * self.stride + self.top] = value;
        }
        self.top += 1;
    }

    /// Appends a copy of an edge from another list.
    pub fn push_copy(&mut self, index: usize) {
        self.push(self.get(index));
    }

    /// Drops all lists, and returns a new one with all edges in the aligned frame of `direction`.
    pub fn load(&mut self, edge_columns: &EdgeColumns, direction: Direction) -> List {
        self.top = 0;
        self.reserve(4 * edge_columns.count + 64);
        dispatch!(self.level, simd => self.load_with(simd, edge_columns, direction));
        0..self.top
    }

    /// Lists the edges that reach between two heights, and finds a vertex to split the band at.
    pub fn scan_band(&mut self, list: List, low: f64, high: f64) -> BandScan {
        self.reserve(list.len());
        dispatch!(self.level, simd => self.scan_band_with(simd, list, low, high))
    }

    /// Writes the x and the index of each edge that crosses the line just above this height, from
    /// left to right.
    pub fn crossings(&self, list: &List, line: f64, crossings: &mut Vec<(f64, usize)>) {
        crossings.clear();
        dispatch!(self.level, simd => self.crossings_with(simd, list, line, crossings));
        crossings.order_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    }

    /// Projects the edges in a gap's core onto x, and returns the gap's new left and right.
    ///
    /// A projection that leaves at most `width` between itself and a side only moves that side, and
    /// needs no sorting. All other projections are written to `others`, from left to right.
    pub fn projections(
        &self,
        list: &List,
        gap: &Gap,
        width: f64,
        others: &mut Vec<[f64; 2]>,
    ) -> [f64; 2] {
        others.clear();
        let sides =
            dispatch!(self.level, simd => self.projections_with(simd, list, gap, width, others));
        others.order_by(|a, b| a[0].total_cmp(&b[0]));
        sides
    }

    /// Moves a gap's ends in to where an edge blocks its required `columns`. Returns a list that
    /// has every edge that still reaches into the ranges of its ends.
    pub fn clip_ends(&mut self, list: List, gap: &mut Gap, columns: [f64; 2]) -> List {
        self.reserve(list.len());
        dispatch!(self.level, simd => self.clip_ends_with(simd, list, gap, columns))
    }

    /// Moves a gap's ends in to where one of two edges blocks its required `columns`.
    pub fn clip_ends_at(&mut self, edges: [usize; 2], gap: &mut Gap, columns: [f64; 2]) {
        let top = self.top;
        for index in edges {
            self.clip_ends(index..index + 1, gap, columns);
        }
        self.top = top;
    }

    /// Returns, for each end, the height of the vertex in the gap's bounding box that is nearest to
    /// the middle of that end's range. The bottom's height is negated.
    pub fn vertices(&self, list: &List, gap: &Gap) -> [Option<f64>; 2] {
        dispatch!(self.level, simd => self.vertices_with(simd, list, gap))
    }

    /// Returns a list that has every edge that reaches into a gap's bounding box, core included.
    pub fn within(&mut self, list: List, gap: &Gap) -> List {
        self.reserve(list.len());
        dispatch!(self.level, simd => self.within_with(simd, list, gap))
    }

    #[cfg(test)]
    pub fn capacity(&self) -> usize {
        self.stride
    }

    /// Reserves space for `more` edges above `top`.
    fn reserve(&mut self, more: usize) {
        if self.top + more + SPARE > self.stride {
            // An odd number of cache lines keeps the columns in different cache sets.
            let stride = (self.top + more + SPARE)
                .max(2 * self.stride)
                .next_multiple_of(16)
                + 8;
            let mut columns = vec![0.0; COLUMNS * stride];
            for column in 0..COLUMNS {
                columns[column * stride..][..self.top]
                    .copy_from_slice(&self.columns[column * self.stride..][..self.top]);
            }
            (self.columns, self.stride) = (columns, stride);
        }
    }

    /// Reads one vector of edges from `index` on, with a mask of the lanes that belong to the list.
    #[inline(always)]
    fn read<S: Simd>(&self, simd: S, index: usize, list: &List) -> (EdgeVector<S>, S::mask64s) {
        let listed = S::mask64s::from_bitmask(simd, (1 << (list.end - index).min(SPARE)) - 1);
        let (all, stride) = (&self.columns[index..], self.stride);
        let edges = EdgeVector {
            x: [vector(simd, all, 0), vector(simd, all, stride)],
            y: [vector(simd, all, 2 * stride), vector(simd, all, 3 * stride)],
            slope: vector(simd, all, 4 * stride),
            winding: vector(simd, all, 5 * stride),
        };
        (edges, listed)
    }

    /// Appends the `kept` lanes to the list that is being built.
    #[inline(always)]
    fn write<S: Simd>(&mut self, edges: &EdgeVector<S>, kept: S::mask64s) {
        // A loop over the columns would not be unrolled in a build for size.
        let (all, stride) = (&mut self.columns[self.top..], self.stride);
        store::<S>(edges.x[0].compress(kept), all, 0);
        store::<S>(edges.x[1].compress(kept), all, stride);
        store::<S>(edges.y[0].compress(kept), all, 2 * stride);
        store::<S>(edges.y[1].compress(kept), all, 3 * stride);
        store::<S>(edges.slope.compress(kept), all, 4 * stride);
        store::<S>(edges.winding.compress(kept), all, 5 * stride);
        self.top += kept.to_bitmask().count_ones() as usize;
    }

    /// Returns the list that was written from `start` on. If that is hardly shorter than a long
    /// `parent`, it is dropped and the parent is returned.
    #[inline(always)]
    fn close(&mut self, start: usize, parent: List) -> List {
        if parent.len() >= LONG && 4 * (self.top - start) > 3 * parent.len() {
            self.top = start;
            return parent;
        }
        start..self.top
    }

    #[inline(always)]
    fn load_with<S: Simd>(&mut self, simd: S, edge_columns: &EdgeColumns, direction: Direction) {
        let (all, stride, [cos, sin]) = (
            &edge_columns.columns[..],
            edge_columns.columns.len() / 3,
            direction.unalign([1.0, 0.0]),
        );
        let (mut low, mut high) = (
            S::f64s::splat(simd, f64::INFINITY),
            S::f64s::splat(simd, f64::NEG_INFINITY),
        );
        for index in (0..edge_columns.count).step_by(S::f64s::LEN) {
            let [from_x, from_y] = aligned(
                vector(simd, all, index),
                vector(simd, all, stride + index),
                cos,
                sin,
            );
            let [to_x, to_y] = aligned(
                vector(simd, all, index + 1),
                vector(simd, all, stride + index + 1),
                cos,
                sin,
            );
            let (kind, falls) = (vector(simd, all, 2 * stride + index), from_y.simd_gt(to_y));
            let edges = EdgeVector::<S> {
                x: [falls.select(to_x, from_x), falls.select(from_x, to_x)],
                y: [falls.select(to_y, from_y), falls.select(from_y, to_y)],
                slope: (to_x - from_x) / (to_y - from_y),
                winding: falls.select(kind, -kind),
            };
            let is_edge = kind.simd_gt(NO_EDGE);
            (low, high) = (
                is_edge.select(low.lesser(edges.y[0]), low),
                is_edge.select(high.greater(edges.y[1]), high),
            );
            self.write(&edges, is_edge);
        }
        self.heights = [low.reduce_min(), high.reduce_max()];
    }

    #[inline(always)]
    fn scan_band_with<S: Simd>(&mut self, simd: S, list: List, low: f64, high: f64) -> BandScan {
        let (start, mut vertex) = (self.top, NearestToMiddle::within(simd, low, high));
        let (mut left, mut right) = (
            S::f64s::splat(simd, f64::INFINITY),
            S::f64s::splat(simd, f64::NEG_INFINITY),
        );
        for index in list.clone().step_by(S::f64s::LEN) {
            let (edges, listed) = self.read(simd, index, &list);
            let (kept, projection) = (
                listed & edges.overlap_heights(low, high),
                edges.projection(low, high),
            );
            (left, right) = (
                kept.select(left.lesser(projection[0]), left),
                kept.select(right.greater(projection[1]), right),
            );
            vertex.offer(edges.y[0], listed);
            vertex.offer(edges.y[1], listed);
            self.write(&edges, kept);
        }
        BandScan {
            list: self.close(start, list),
            width: right.reduce_max() - left.reduce_min(),
            vertex: vertex.found(),
        }
    }

    #[inline(always)]
    fn crossings_with<S: Simd>(
        &self,
        simd: S,
        list: &List,
        line: f64,
        crossings: &mut Vec<(f64, usize)>,
    ) {
        for index in list.clone().step_by(S::f64s::LEN) {
            let (edges, listed) = self.read(simd, index, list);
            let x = edges.x_at(line);
            for lane in
                lanes((listed & edges.y[0].simd_le(line) & edges.y[1].simd_gt(line)).to_bitmask())
            {
                crossings.push((x.as_slice()[lane], index + lane));
            }
        }
    }

    #[inline(always)]
    fn projections_with<S: Simd>(
        &self,
        simd: S,
        list: &List,
        gap: &Gap,
        width: f64,
        others: &mut Vec<[f64; 2]>,
    ) -> [f64; 2] {
        let (low, high) = (-gap.core[0], gap.core[1]);
        let (mut left, mut right) = (
            S::f64s::splat(simd, -gap.sides[0]),
            S::f64s::splat(simd, gap.sides[1]),
        );
        for index in list.clone().step_by(S::f64s::LEN) {
            let (edges, listed) = self.read(simd, index, list);
            let (in_core, [start, end]) = (
                listed & edges.y[0].simd_le(high) & edges.y[1].simd_ge(low),
                edges.projection(low, high),
            );
            let (moves_left, moves_right) = (
                start.simd_le(width - gap.sides[0]),
                end.simd_ge(gap.sides[1] - width),
            );
            left = (in_core & moves_left).select(left.greater(end), left);
            right = (in_core & moves_right).select(right.lesser(start), right);
            for lane in lanes((in_core & !moves_left & !moves_right).to_bitmask()) {
                others.push([start.as_slice()[lane], end.as_slice()[lane]]);
            }
        }
        [left.reduce_max(), right.reduce_min()]
    }

    #[inline(always)]
    fn clip_ends_with<S: Simd>(
        &mut self,
        simd: S,
        list: List,
        gap: &mut Gap,
        columns: [f64; 2],
    ) -> List {
        let (start, mut ends) = (
            self.top,
            [
                S::f64s::splat(simd, gap.ends[0]),
                S::f64s::splat(simd, gap.ends[1]),
            ],
        );
        for index in list.clone().step_by(S::f64s::LEN) {
            let (edges, listed) = self.read(simd, index, &list);
            let below = edges
                .mirrored()
                .clip_end(listed, gap, 0, columns, &mut ends[0]);
            let above = edges.clip_end(listed, gap, 1, columns, &mut ends[1]);
            self.write(&edges, below | above);
        }
        gap.ends = [ends[0].reduce_min(), ends[1].reduce_min()];
        self.close(start, list)
    }

    #[inline(always)]
    fn vertices_with<S: Simd>(&self, simd: S, list: &List, gap: &Gap) -> [Option<f64>; 2] {
        let mut below = NearestToMiddle::within(simd, gap.core[0], gap.ends[0]);
        let mut above = NearestToMiddle::within(simd, gap.core[1], gap.ends[1]);
        for index in list.clone().step_by(S::f64s::LEN) {
            let (edges, listed) = self.read(simd, index, list);
            for (x, y) in [(edges.x[0], edges.y[0]), (edges.x[1], edges.y[1])] {
                let in_box = listed & x.simd_gt(-gap.sides[0]) & x.simd_lt(gap.sides[1]);
                below.offer(-y, in_box);
                above.offer(y, in_box);
            }
        }
        [below.found(), above.found()]
    }

    #[inline(always)]
    fn within_with<S: Simd>(&mut self, simd: S, list: List, gap: &Gap) -> List {
        let (start, low, high) = (self.top, -gap.ends[0], gap.ends[1]);
        for index in list.clone().step_by(S::f64s::LEN) {
            let (edges, listed) = self.read(simd, index, &list);
            let [left, right] = edges.projection(low, high);
            self.write(
                &edges,
                listed
                    & edges.overlap_heights(low, high)
                    & right.simd_gt(-gap.sides[0])
                    & left.simd_lt(gap.sides[1]),
            );
        }
        self.close(start, list)
    }
}

/// Loads one vector of values from `start` on.
#[inline(always)]
fn vector<S: Simd>(simd: S, values: &[f64], start: usize) -> S::f64s {
    S::f64s::from_slice(simd, &values[start..start + S::f64s::LEN])
}

/// Stores one vector of values from `start` on.
#[inline(always)]
fn store<S: Simd>(vector: S::f64s, values: &mut [f64], start: usize) {
    vector.store_slice(&mut values[start..start + S::f64s::LEN]);
}

/// Rotates a vector of points into the aligned frame, as [`Direction::align`] does for one point.
#[inline(always)]
fn aligned<V: Copy + Mul<f64, Output = V> + Add<Output = V> + Sub<Output = V>>(
    x: V,
    y: V,
    cos: f64,
    sin: f64,
) -> [V; 2] {
    [x * cos + y * sin, y * cos - x * sin]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The public tests compare the search with a slow solver, but they run only this processor's
    /// best instruction set.
    #[test]
    fn every_instruction_set_gives_the_same_bits() {
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..300 {
            let mut chains = Chains::default();
            for solid in [true, false] {
                chains.push(
                    (0..random.usize(2..40))
                        .map(|_| [(); 2].map(|()| f64::from(random.i32(-9..9)))),
                    solid,
                );
            }
            let (edge_columns, direction) = (
                EdgeColumns::new(&chains),
                Direction::new([0.0, 31.0][random.usize(..2)]),
            );
            let passes = |level| {
                let (mut lists, mut crossings, mut projections) = (
                    Lists {
                        level,
                        ..Lists::default()
                    },
                    Vec::new(),
                    Vec::new(),
                );
                let mut gap = Gap {
                    sides: [4.0, 5.0],
                    core: [0.5, 1.0],
                    ends: [7.0, 6.0],
                };
                let all = lists.load(&edge_columns, direction);
                let BandScan {
                    list,
                    width,
                    vertex,
                } = lists.scan_band(all, -7.0, 6.0);
                lists.crossings(&list, 1.0, &mut crossings);
                let (sides, vertices) = (
                    lists.projections(&list, &gap, 2.0, &mut projections),
                    lists.vertices(&list, &gap),
                );
                let (near, clipped) = (
                    lists.within(list.clone(), &gap),
                    lists.clip_ends(list, &mut gap, [-1.0, 1.0]),
                );
                projections.order_stably_by(|a, b| a.partial_cmp(b).unwrap());
                (
                    width,
                    vertex,
                    crossings,
                    projections,
                    sides,
                    vertices,
                    near,
                    clipped,
                    gap.ends,
                )
            };
            let expected = passes(Level::new());
            for level in crate::simd::all_levels() {
                assert_eq!(passes(level), expected, "{level:?}");
            }
        }
    }
}
