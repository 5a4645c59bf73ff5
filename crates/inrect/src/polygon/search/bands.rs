//! All rectangles between two heights.

use super::edge::Edge;
use super::gaps::Gap;
use super::leaf::Leaf;
use super::{Judge, List, Middlemost, Search, Task, max, min};
use crate::box_tree::Bounds;

/// From this many edges on the splitting line, it pays to look for walls that cut the band into slabs.
const MANY_CROSSINGS: usize = 32;

#[derive(Clone, Copy)]
pub(super) struct Band {
    pub low: f64,
    pub high: f64,
    /// No free interval in it is wider.
    pub width: f64,
    /// The winding number to the left of all its edges.
    pub winding: i32,
    /// Whether it is a slab already, which no wall cuts further.
    pub is_slab: bool,
}

impl Band {
    pub fn around(bounds: Bounds<f64>) -> Self {
        Self {
            low: bounds.min[1],
            high: bounds.max[1],
            width: bounds.max[0] - bounds.min[0],
            winding: 0,
            is_slab: false,
        }
    }

    fn matters(&self, judge: &Judge) -> bool {
        let anchor = judge.goal.anchor.ends;
        judge.goal.is_reached_by([self.width, self.high - self.low]) && -self.low >= anchor[0] && self.high >= anchor[1]
    }
}

impl Search {
    pub(super) fn split_band(&mut self, mut band: Band, list: List, judge: &mut Judge) {
        if !band.matters(judge) {
            return;
        }
        let Band { low, high, .. } = band;
        let list = self.filter(list, |edge| (edge.y[1] > low) & (edge.y[0] < high));
        let (mut left, mut right, mut vertex) = (f64::INFINITY, f64::NEG_INFINITY, Middlemost::within(low, high));
        for edge in self.listed(&list) {
            let shadow = edge.shadow(low, high);
            (left, right) = (min(left, shadow[0]), max(right, shadow[1]));
            vertex.offer(edge.y[0], true);
            vertex.offer(edge.y[1], true);
        }
        band.width = min(band.width, right - left);
        if list.is_empty() || !band.matters(judge) {
            return;
        }
        let Some(line) = vertex.found().or_else(|| self.solve_trapezoids(band, &list, judge)) else { return };
        self.find_crossings(&list, line);
        if self.crossings.len() >= MANY_CROSSINGS && !band.is_slab && self.push_slabs(band, &list, line) {
            return;
        }
        for half in [Band { high: line, is_slab: false, ..band }, Band { low: line, is_slab: false, ..band }] {
            if half.matters(judge) {
                self.push(Task::Band(half), list.clone());
            }
        }
        self.gaps.clear();
        let is_crowded = self.crossings.len() >= MANY_CROSSINGS;
        for [(left, first), (right, second)] in inside_intervals(&self.crossings, &self.edges, band.winding) {
            let mut gap = Gap { sides: [-left, right], core: [-line, line], ends: [-low, high] };
            if is_crowded {
                // Between long slanted edges this leaves a small box, which few other edges reach.
                let columns = gap.sure_columns(&judge.goal);
                [first, second].into_iter().for_each(|edge| _ = gap.stop_at(&self.edges[edge as usize], columns));
            }
            if gap.matters(&judge.goal) {
                self.gaps.push(gap);
            }
        }
        self.push_gaps(0..self.gaps.len(), list);
    }

    /// Leaves in `crossings` the edges on the line just above this height, from left to right.
    fn find_crossings(&mut self, list: &List, line: f64) {
        self.crossings.clear();
        for &index in &self.lists[list.clone()] {
            let edge = &self.edges[index as usize];
            if edge.crosses(line) {
                self.crossings.push((edge.x_at(line), index));
            }
        }
        self.crossings.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    }

    /// A band without a vertex is a row of trapezoids, unless two edges cross in it: then returns the height of that.
    fn solve_trapezoids(&mut self, band: Band, list: &List, judge: &mut Judge) -> Option<f64> {
        let Band { low, high, .. } = band;
        self.find_crossings(list, (low + high) / 2.0);
        let edge = |crossing: (f64, u32)| &self.edges[crossing.1 as usize];
        let mut crossing = Middlemost::within(low, high);
        for pair in self.crossings.windows(2) {
            edge(pair[0]).crossing(edge(pair[1]), low, high, judge.grain).inspect(|&y| crossing.offer(y, true));
        }
        if crossing.found().is_some() {
            return crossing.found();
        }
        for [left, right] in inside_intervals(&self.crossings, &self.edges, band.winding).map(|pair| pair.map(edge)) {
            let sides = [-left.shadow(low, high)[0], right.shadow(low, high)[1]];
            if judge.goal.is_reached_by([sides[0] + sides[1], high - low]) {
                // Here a bottom or a top can lie anywhere in the band.
                let mut leaf = Leaf::new(Gap { sides, core: [-high, low], ends: [-low, high] }, judge.grain);
                for (side, edge) in [left, right].into_iter().enumerate() {
                    leaf.lean(side, 0, &edge.mirrored());
                    leaf.lean(side, 1, edge);
                }
                judge.consider(&leaf);
            }
        }
        None
    }
}

fn inside_intervals<'a>(
    crossings: &'a [(f64, u32)],
    edges: &'a [Edge],
    mut winding: i32,
) -> impl Iterator<Item = [(f64, u32); 2]> + 'a {
    crossings.windows(2).filter_map(move |pair| {
        winding += edges[pair[0].1 as usize].winding;
        (winding > 0 && pair[1].0 > pair[0].0).then_some([pair[0], pair[1]])
    })
}
