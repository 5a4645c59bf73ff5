//! The main loop of the search by contacts. The [parent module](super) explains the method.
//!
//! A pending node is solved at one angle. If its area does not beat the best so far, the angles
//! that its contacts prove are removed at once, and the rest of its interval becomes pending. Other
//! nodes wait in a queue, and the one with the largest area is taken first.
//!
//! The methods that return `Option<()>` return `None` when the search gives up.

use std::collections::BinaryHeap;

use super::basis::{Basis, Contacts, SumBuffer};
use super::branch::{Intruder, Triangle};
use super::edge_tree::EdgeTree;
use super::hull::Hull;
use super::node::{IntervalEnd, Node, PendingNode, WallTree};
use super::proof::{self, ANGLE_SLACK, ProvenRotation};
use super::size_arc::SizeArc;
use super::vector::{from_frame, to_frame, unit};
use super::walls::{OrientedBox, Wall, normal_of};
use crate::polygon::any_angle::intervals::AngleInterval;
use crate::polygon::geometry::{Direction, max, min};
use crate::polygon::input::{Budget, SizeLimits};
use crate::polygon::part::EdgeSet;

/// A rectangle may enter a wall by this fraction of the largest coordinate, and an edge by twice
/// that. The exact check of the result pulls it back in.
const PENETRATION: f64 = 32.0 * f64::EPSILON;

/// The search aims at this tolerance until it has used half its solves. That takes the winner
/// to its local maximum, for about 10% more time than the default tolerance would need.
const FINE_TOLERANCE: f64 = 1e-8;

/// Once the shape's area and diameter prove the requested tolerance, the fine one gets only this
/// many more solves.
const LAST_FINE_SOLVES: usize = 64;

/// The target is at least this fraction of the shape's area, even before a rectangle is found. That
/// leaves nearly all ratios open.
const FIRST_TARGET: f64 = 1e-6;

/// The most pivots in one solve. The simplex method needs far fewer, unless rounding makes it
/// cycle.
const MOST_PIVOTS: usize = 48;

/// A solve stops early once its bound is below this fraction of the target, which already proves a
/// wide interval.
const LOW_ENOUGH: f64 = 0.85;

/// A triangle has seven children, which overlap. So the search branches on one only if it comes
/// about as far as the rectangle's centre.
const LEAST_TRIANGLE_DEPTH: f64 = 0.9;

/// The search gives up after a base number of solves plus some for each point, up to a maximum.
/// Probes would be quicker than going on.
const FEWEST_SOLVES: usize = 1500;
const SOLVES_PER_POINT: usize = 4;
const MOST_SOLVES: usize = 20_000;

/// The search also gives up once the best rectangle seems to cover less than this fraction of the
/// shape.
const LEAST_COVERAGE: f64 = 1.0 / 8.0;

/// The cost of a solve, in edges visited.
const SOLVE_WORK: u64 = 200;

/// The first four walls are a box around the hull, from which every solve can start. The hull's own
/// sides come next.
const BOX: Contacts = Contacts {
    walls: [0, 1, 2, 3],
    count: 4,
};

/// An edge set, with the structures that find what is in a rectangle's way.
pub(super) struct PreparedEdges<'a> {
    pub edge_set: &'a EdgeSet,
    pub hull: Hull,
    pub edges: EdgeTree<'a>,
    pub bays: Vec<Triangle>,
}

/// The state of one search by contacts.
pub(super) struct ContactSearch<'a> {
    prepared: &'a PreparedEdges<'a>,
    limits: &'a SizeLimits,
    tolerance: f64,
    budget: &'a mut Budget,
    walls: WallTree,
    /// The nodes that remain to be solved.
    pending: Vec<PendingNode>,
    /// Every node that has been queued.
    nodes: Vec<Node>,
    /// The indices of the open nodes, keyed by the bits of their areas, which sort as the areas do.
    queue: BinaryHeap<(u64, usize)>,
    sums: SumBuffer,
    /// The area to beat.
    pub area: f64,
    /// The best rectangle with its margin, once this search has beaten the initial area.
    pub winner: Option<OrientedBox>,
    /// The sizes that must be ruled out to prove the current target.
    sizes: SizeArc,
    /// Whether the shape's area and diameter alone rule out those sizes.
    is_settled: bool,
    solves: usize,
    /// The number of solves after which the search stops aiming at [`FINE_TOLERANCE`].
    fine_solves: usize,
    most_solves: usize,
}

impl<'a> ContactSearch<'a> {
    pub fn new(
        prepared: &'a PreparedEdges,
        limits: &'a SizeLimits,
        first: Direction,
        area: f64,
        tolerance: f64,
        budget: &'a mut Budget,
    ) -> Self {
        let around = (0..4).map(|side| prepared.hull.support(first.unalign(normal_of(side))));
        let most_solves = (FEWEST_SOLVES
            + SOLVES_PER_POINT * prepared.edge_set.chains.points.len())
        .min(MOST_SOLVES);
        Self {
            prepared,
            limits,
            tolerance,
            budget,
            walls: WallTree::new(around.chain(prepared.hull.sides.iter().copied())),
            pending: Vec::with_capacity(16),
            nodes: Vec::with_capacity(32),
            queue: BinaryHeap::with_capacity(32),
            sums: SumBuffer::default(),
            area,
            winner: None,
            sizes: SizeArc::default(),
            is_settled: false,
            solves: 0,
            fine_solves: most_solves / 2,
            most_solves,
        }
    }

    /// Runs the search, starting at the angle `first`. Returns whether it is proven that no
    /// rectangle in the interval beats `area` by the tolerance.
    pub fn run(&mut self, interval: AngleInterval, first: Direction) -> bool {
        let axis_at = |offset: f64| first.unalign(Direction::axis_of(offset));
        // A node spans a right angle at most. The one around the first angle is visited first.
        for middle in [-90.0, 90.0, 0.0] {
            let low = max(interval.low - first.degrees, middle - 45.0);
            let high = min(interval.high - first.degrees, middle + 45.0);
            if low < high {
                let ends = [
                    IntervalEnd::at(axis_at(low)),
                    IntervalEnd::at(axis_at(high)),
                ];
                self.pending.push(PendingNode {
                    ends,
                    last_wall: 0,
                    axis: axis_at(middle.clamp(low, high)),
                    start: BOX,
                });
            }
        }
        self.update_target();
        // `FIRST_TARGET` is a guess, so the search proves nothing unless the true target has passed
        // it.
        self.drain().is_some()
            && (self.is_settled
                || self.sizes.area <= self.sizes_above(self.area * (1.0 + self.tolerance)).area)
    }

    /// Recomputes the sizes to rule out, after the best area or the tolerance has changed.
    fn update_target(&mut self) {
        let edge_set = self.prepared.edge_set;
        if edge_set.rules_out(self.area * (1.0 + self.tolerance), self.limits) {
            self.fine_solves = self.fine_solves.min(self.solves + LAST_FINE_SOLVES);
        }
        let tolerance = if self.solves < self.fine_solves {
            min(self.tolerance, FINE_TOLERANCE)
        } else {
            self.tolerance
        };
        let target = self.area * (1.0 + tolerance);
        self.is_settled = edge_set.rules_out(target, self.limits);
        self.sizes = self.sizes_above(max(target, FIRST_TARGET * edge_set.area));
    }

    fn sizes_above(&self, target: f64) -> SizeArc {
        SizeArc::above(target, self.limits, self.prepared.edge_set.diameter)
    }

    /// Processes nodes until none is left, or the shape's size settles the search.
    fn drain(&mut self) -> Option<()> {
        while !self.is_settled {
            if let Some(visit) = self.pending.pop() {
                self.visit(visit)?;
                continue;
            }
            let Some((_, index)) = self.queue.pop() else {
                break;
            };
            let node = self.nodes[index];
            if node.basis.is_below(&self.sizes) && self.prove_interval(&node) {
                continue;
            }
            if max(node.basis.area, self.sizes.area) < LEAST_COVERAGE * self.prepared.edge_set.area
            {
                return None;
            }
            if node.basis.is_optimal_for(&self.sizes) {
                self.branch(&node)?;
            } else {
                self.pending.push(node.again());
            }
        }
        Some(())
    }

    /// Solves a pending node, starting from its earlier contacts if they still bound the area.
    fn visit(
        &mut self,
        PendingNode {
            ends,
            last_wall,
            axis,
            start,
        }: PendingNode,
    ) -> Option<()> {
        let mut node = Node {
            ends,
            last_wall,
            axis,
            basis: Basis::default(),
        };
        if !self.start(&mut node, &start) {
            self.start(&mut node, &BOX);
        }
        self.solve(&mut node, None)
    }

    /// Sets the node's basis to the optimum for these walls. Returns `false` if they do not bound
    /// the area. [`BOX`] always does.
    fn start(&mut self, node: &mut Node, walls: &Contacts) -> bool {
        let row_of = |wall: u32| self.walls.get(wall).row(wall, node.axis, self.sizes.margin);
        node.basis.start(walls, row_of, &self.sizes, &mut self.sums)
    }

    /// Solves a node by the dual simplex method: the wall that the rectangle enters furthest joins
    /// the basis, until it enters none. `entered` is the first such wall, if the caller knows it.
    fn solve(&mut self, node: &mut Node, mut entered: Option<u32>) -> Option<()> {
        self.solves += 1;
        self.budget.spend(SOLVE_WORK);
        if self.solves > self.most_solves || self.budget.is_spent() {
            return None;
        }
        if self.solves == self.fine_solves {
            self.update_target();
        }
        for _ in 0..MOST_PIVOTS {
            if entered.is_none() && node.basis.area > LOW_ENOUGH * self.sizes.area {
                entered = self.most_entered(node);
            }
            let Some(wall) = entered.take() else {
                self.prove_or_queue(node);
                return Some(());
            };
            let row = self.walls.get(wall).row(wall, node.axis, self.sizes.margin);
            if !node.basis.pivot(row, &self.sizes, &mut self.sums) {
                // The walls are nearly parallel, and rounding hides the new optimum. Start again.
                self.start(node, &BOX);
            }
        }
        self.prove_interval(node).then_some(())
    }

    /// Returns the node's rectangle with its margin.
    #[inline(always)]
    fn rectangle_of(&self, Node { axis, basis, .. }: &Node) -> OrientedBox {
        OrientedBox {
            centre: from_frame(*axis, basis.centre()),
            axis: *axis,
            half: basis.half,
        }
        .grown(self.sizes.margin)
    }

    /// Returns the index of the wall that the node's rectangle enters furthest, if it enters any.
    #[inline(always)]
    fn most_entered(&self, node: &Node) -> Option<u32> {
        let (rectangle, hull) = (self.rectangle_of(node), &self.prepared.hull);
        let (side, depth) = hull.most_entered(&rectangle, PENETRATION * hull.extent);
        let own = self.walls.most_entered(node.last_wall, &rectangle, depth);
        // Only rounding can make the rectangle enter a wall that it rests on.
        own.or(side.map(|side| (BOX.count + side) as u32))
            .filter(|&wall| node.basis.rows().all(|row| row.wall != wall))
    }

    /// Proves a solved node at once if it is no better than the best, and queues it otherwise.
    /// Until there is a best rectangle even an empty node is queued, because a higher target will
    /// prove more of it.
    #[inline(always)]
    fn prove_or_queue(&mut self, node: &Node) {
        if !(node.basis.area <= self.area && self.area > 0.0 && self.prove_interval(node)) {
            self.queue
                .push((node.basis.area.to_bits(), self.nodes.len()));
            self.nodes.push(*node);
        }
    }

    /// Removes the angles that the node's contacts prove, and makes the rest of its interval
    /// pending. Returns `false` if they prove nothing.
    fn prove_interval(&mut self, node: &Node) -> bool {
        let tan_to = |end: &IntervalEnd| {
            let [along, across] = to_frame(node.axis, end.axis);
            if across.abs() < along {
                across.abs() / along
            } else {
                1.0 + 2.0 * ANGLE_SLACK
            }
        };
        let wanted = [tan_to(&node.ends[0]), tan_to(&node.ends[1])];
        let Some(proven) = proof::proven_rotations(
            node,
            &self.walls,
            &self.sizes,
            self.prepared.hull.extent,
            wanted,
        ) else {
            return false;
        };
        for (sense, ProvenRotation { tan, rise }) in proven.into_iter().enumerate() {
            if tan + ANGLE_SLACK < wanted[sense] {
                let mut ends = node.ends;
                let axis = unit(from_frame(
                    node.axis,
                    [1.0, if sense == 0 { -tan } else { tan }],
                ));
                ends[1 - sense] = IntervalEnd {
                    axis,
                    target: self.sizes.area,
                    rise,
                };
                self.pending.push(node.between(ends, &self.walls));
            }
        }
        true
    }

    /// Accepts the node's rectangle if it is free, or splits the node on what is most in its way.
    fn branch(&mut self, node: &Node) -> Option<()> {
        let (
            PreparedEdges {
                hull, edges, bays, ..
            },
            rectangle,
        ) = (self.prepared, self.rectangle_of(node));
        let penetration = PENETRATION * hull.extent;
        let inner = rectangle.grown(-2.0 * penetration);
        if !(inner.half[0] > 2.0 * penetration && inner.half[1] > 2.0 * penetration) {
            return None;
        }
        let (mut intruder, mut deepest) = (None, LEAST_TRIANGLE_DEPTH);
        for triangle in bays {
            let depth = triangle.depth_in(&inner);
            if depth > deepest {
                (intruder, deepest) = (Some(Intruder::Triangle(triangle)), depth);
            }
        }
        let intruder = match intruder.or_else(|| edges.intruder_of(&inner, self.budget)) {
            Some(intruder) => intruder,
            None if edges.is_inside(rectangle.centre) => return self.accept(node, rectangle),
            None => {
                // The rectangle lies in a bay or a hole, so no free rectangle meets its diagonal.
                let [start, _, end, _] = inner.grown(-penetration).corners();
                Intruder::Segment(start, end)
            }
        };
        intruder.for_each_separation(&rectangle, |walls| self.child(node, walls))
    }

    /// Keeps a free rectangle if it is the best so far, and goes on with its node.
    fn accept(&mut self, node: &Node, rectangle: OrientedBox) -> Option<()> {
        let (limits, room) = (self.limits, node.basis.half.map(|half| 2.0 * half));
        let pulled_in = 4.0 * PENETRATION * self.prepared.hull.extent;
        let fits = |axis: usize| room[axis] - pulled_in >= limits.min[axis] - limits.slack[axis];
        let [width, height] = limits.nominal_size_in(room);
        if fits(0) && fits(1) && width * height > self.area {
            (self.area, self.winner) = (width * height, Some(rectangle));
        } else if self.solves < self.fine_solves {
            // The rectangle is no better, and yet its node could not be proven. So rounding makes
            // the fine tolerance unattainable.
            self.fine_solves = self.solves;
        } else {
            return None;
        }
        self.update_target();
        if !self.is_settled && !self.prove_interval(node) {
            self.pending.push(node.again());
        }
        Some(())
    }

    /// Adds a child with the parent's walls and some new ones. The parent's rectangle must enter
    /// the last of the new walls.
    fn child(&mut self, parent: &Node, walls: &[Wall]) -> Option<()> {
        let Some(ends) = self.walls.ends_allowed(parent, walls) else {
            return Some(());
        };
        let last_wall = walls
            .iter()
            .fold(parent.last_wall, |last, &wall| self.walls.push(wall, last));
        let mut node = Node {
            ends,
            last_wall,
            ..*parent
        };
        if to_frame(ends[0].axis, node.axis)[1] >= 0.0
            && to_frame(ends[1].axis, node.axis)[1] <= 0.0
        {
            return self.solve(&mut node, Some(last_wall));
        }
        self.pending.push(node.between(ends, &self.walls));
        Some(())
    }
}
