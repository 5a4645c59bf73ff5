//! The search at one angle: branch and bound on the heights of a rectangle's bottom and top.
//!
//! After turning, a level line through a vertex splits the heights in two ([`bands`]). A rectangle lies in one half,
//! or crosses the line within one inside interval of it. That interval starts a [`Gap`]: a range of bottoms, a range
//! of tops, and the columns that are free between them. Splitting the ranges at vertices ([`gaps`]) ends in leaves
//! with at most one slanted edge at each corner, which are solved in closed form ([`leaf`]).
//!
//! Every task lists only the edges that reach into its box, and is dropped once that box cannot reach the [`Goal`].
//! Edges may cross, so obstacles and simplified outlines need no overlay. Tasks wait on a stack; nothing recurses
//! deeper than log n.

mod bands;
mod edge;
mod gaps;
mod goal;
mod judge;
mod leaf;
mod slabs;

use std::ops::Range;

pub(super) use judge::{Candidate, Judge};
pub(super) use leaf::FreeBox;

use super::Point;
use super::chains::Chains;
use crate::box_tree::Bounds;
use bands::Band;
use edge::Edge;
use gaps::Gap;

/// What a task costs besides its edges, in edges visited.
const TASK_WORK: u64 = 16;

/// The memory of a search, kept from one angle to the next.
#[derive(Default)]
pub(super) struct Search {
    edges: Vec<Edge>,
    /// Every waiting task's list of edges. It grows and shrinks like a stack.
    lists: Vec<u32>,
    stack: Vec<Waiting>,
    crossings: Vec<(f64, u32)>,
    shadows: Vec<[f64; 2]>,
    gaps: Vec<Gap>,
    /// Edges visited so far, which is what the cap on work counts.
    pub work: u64,
}

type List = Range<usize>;

struct Waiting {
    task: Task,
    list: List,
    /// How much of `lists` this task and those below it need.
    keep: usize,
}

enum Task {
    Band(Band),
    Gap(Gap),
}

impl Search {
    /// Shows the judge every leaf that could reach its goal.
    pub fn run(&mut self, chains: &Chains, judge: &mut Judge) {
        let bounds = self.load(chains, judge);
        self.push(Task::Band(Band::around(bounds)), 0..self.edges.len());
        self.drain(judge);
    }

    /// The same, for only those rectangles within `half_size` of the free point `centre` that cross its row. The
    /// chains need hold only the edges that reach into that box.
    pub fn run_around(&mut self, chains: &Chains, centre: Point, half_size: [f64; 2], judge: &mut Judge) {
        self.load(chains, judge);
        let gap = Gap::around(judge.direction.level(centre), half_size, &self.edges);
        self.push(Task::Gap(gap), 0..self.edges.len());
        self.drain(judge);
    }

    fn load(&mut self, chains: &Chains, judge: &Judge) -> Bounds<f64> {
        let direction = judge.direction;
        let mut bounds = Bounds { min: [f64::INFINITY; 2], max: [f64::NEG_INFINITY; 2] };
        self.edges.clear();
        self.edges.reserve(chains.points.len());
        for (_, points, solid) in chains.iter() {
            let mut from = direction.level(points[0]);
            self.edges.extend(points[1..].iter().map(|&point| {
                let to = direction.level(point);
                bounds = bounds.union(Bounds::at(to));
                Edge::new(std::mem::replace(&mut from, to), to, solid)
            }));
        }
        self.lists.clear();
        self.lists.reserve(3 * self.edges.len() + 64);
        self.lists.extend(0..self.edges.len() as u32);
        self.work += self.edges.len() as u64;
        bounds
    }

    fn push(&mut self, task: Task, list: List) {
        self.stack.push(Waiting { task, list, keep: self.lists.len() });
    }

    fn drain(&mut self, judge: &mut Judge) {
        while let Some(Waiting { task, list, keep }) = self.stack.pop() {
            self.lists.truncate(keep);
            self.work += TASK_WORK;
            match task {
                Task::Band(band) => self.split_band(band, list, judge),
                Task::Gap(gap) => self.split_gap(gap, list, judge),
            }
        }
    }

    /// A new list of those edges of `list` that `keeps` wants.
    #[inline(always)]
    fn filter(&mut self, list: List, mut keeps: impl FnMut(&Edge) -> bool) -> List {
        let start = self.lists.len();
        self.work += list.len() as u64;
        self.lists.extend_from_within(list);
        let (copy, mut count) = (&mut self.lists[start..], 0);
        for place in 0..copy.len() {
            let index = copy[place];
            copy[count] = index;
            count += usize::from(keeps(&self.edges[index as usize]));
        }
        self.lists.truncate(start + count);
        start..start + count
    }

    #[inline(always)]
    fn listed(&self, list: &List) -> impl Iterator<Item = &Edge> + use<'_> {
        self.lists[list.clone()].iter().map(|&index| &self.edges[index as usize])
    }
}

/// Unlike `f64::min` and `f64::max`, these are one instruction each: they need not care for NaN.
#[inline(always)]
fn min(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline(always)]
fn max(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// Finds, among heights strictly within a range, the one nearest to its middle.
struct Middlemost {
    range: [f64; 2],
    middle: f64,
    distance: f64,
    found: f64,
}

impl Middlemost {
    fn within(low: f64, high: f64) -> Self {
        Self { range: [low, high], middle: (low + high) / 2.0, distance: f64::INFINITY, found: 0.0 }
    }

    #[inline(always)]
    fn offer(&mut self, height: f64, counts: bool) {
        let within = counts & (height > self.range[0]) & (height < self.range[1]);
        let distance = if within { (height - self.middle).abs() } else { f64::INFINITY };
        self.found = if distance < self.distance { height } else { self.found };
        self.distance = min(distance, self.distance);
    }

    fn found(&self) -> Option<f64> {
        self.distance.is_finite().then_some(self.found)
    }
}
