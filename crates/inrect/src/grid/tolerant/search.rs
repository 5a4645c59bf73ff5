//! The largest rectangle with few outside pixels, by branch and bound on ranges of its four sides.
//!
//! ```text
//!     ┌───────────────┐  outer: every rectangle of the node lies within it
//!     │   ┌───────┐   │
//!     │   │ inner │   │  inner: every rectangle of the node covers it
//!     │   └───────┘   │
//!     └───────────────┘
//! ```
//!
//! No rectangle of a node is better than the best allowed size within the outer one, and none has
//! fewer outside pixels than the inner one. So a node is dropped if that size cannot win, or may
//! not hold those pixels. To win, a rectangle also needs some width and height, which widens the
//! inner one before it is counted.
//!
//! The branching is that of Lampert, Blaschko and Hofmann, "Beyond sliding windows: object
//! localization by efficient subwindow search" (2008).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fearless_simd::Level;

use super::{NODE_WORK, Problem};
use crate::grid::Rect;
use crate::grid::best::{BestRect, rank};
use crate::grid::spans::Spans;
use crate::polygon::input::Budget;
use crate::simd::vectorized;

/// Once this many nodes wait in the heap, the search goes on depth first, in constant memory.
const MOST_WAITING: usize = 1 << 20;

/// The rectangles whose columns and rows lie in two sets of intervals.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Node {
    /// An area that none of them exceeds.
    bound: u64,
    /// The rows come first, so that of equal bounds the one that would win the tie is the greater.
    rows: Reverse<Spans>,
    columns: Reverse<Spans>,
}

/// Improves `best` until it is optimal. If the budget runs out first, it returns an area that no
/// rectangle which is still open exceeds.
pub(super) fn run(problem: &Problem, best: &mut BestRect, budget: &mut Budget) -> Option<u64> {
    let sides = [problem.mask.width(), problem.mask.height()];
    let [columns, rows] = [0, 1].map(|axis| {
        let anchor = problem.sizing.anchor.map(|pixel| pixel[axis]);
        Spans::all(sides[axis], anchor)
    });
    let root = bounded(problem, best, [columns?, rows?], u64::MAX);
    let (mut waiting, mut stack) = (BinaryHeap::from_iter(root), Vec::new());
    // Counting bits is one instruction only where the instruction set is chosen at run time.
    vectorized(
        Level::new(),
        #[inline(always)]
        || {
            while let Some(node) = stack.pop().or_else(|| waiting.pop()) {
                if node.bound < best.rect.map_or(1, |rect| rect.area()) {
                    continue;
                }
                budget.spend(2 * NODE_WORK);
                if budget.is_spent() {
                    let open = stack.iter().chain(waiting.peek()).chain([&node]);
                    return open.map(|node| node.bound).max();
                }
                let [one, other] = halves(node);
                let one = bounded(problem, best, one, node.bound);
                let other = bounded(problem, best, other, node.bound);
                // The better half is followed at once, which finds good rectangles early.
                match one.min(other) {
                    Some(worse) if waiting.len() < MOST_WAITING => waiting.push(worse),
                    worse => stack.extend(worse),
                }
                stack.extend(one.max(other));
            }
            None
        },
    )
}

/// Splits a node at the side whose uncertainty stands for the most area.
#[inline(always)]
fn halves(node: Node) -> [[Spans; 2]; 2] {
    let (Reverse(columns), Reverse(rows)) = (node.columns, node.rows);
    let open_area =
        |own: Spans, other: Spans| own.uncertainty() as u64 * other.outer().len() as u64;
    if open_area(columns, rows) > open_area(rows, columns) {
        columns.halves().map(|columns| [columns, rows])
    } else {
        rows.halves().map(|rows| [columns, rows])
    }
}

/// Returns the node of those rectangles in `spans` that could still replace the best, or `None` if
/// there are none. None of them has more area than `bound`.
#[inline(always)]
fn bounded(problem: &Problem, best: &mut BestRect, spans: [Spans; 2], bound: u64) -> Option<Node> {
    let outer = Rect::covering(spans[0].outer(), spans[1].outer());
    let largest = problem.sizing.place(outer)?;
    let need = best.requirement_at((outer.y, outer.x))?;
    if best.rect.is_some_and(|rect| rank(&largest) <= rank(&rect)) {
        return None;
    }
    let greatest = problem
        .sizing
        .size_in([outer.width, outer.height].map(|side| side as i64))?;
    let least = |own: i64, across: i64| own.max((need.area + across - 1) / across);
    let columns = spans[0].with_lengths(least(need.width, greatest[1]), greatest[0])?;
    let rows = spans[1].with_lengths(least(need.height, greatest[0]), greatest[1])?;
    let (inner, mut bound) = (
        Rect::covering(columns.inner(), rows.inner()),
        bound.min(largest.area()),
    );

    let in_inner = if inner.area() > 0 {
        problem.counts.outside(inner)
    } else {
        0
    };
    if !problem.allowance.allows(in_inner, bound) {
        return None;
    }
    if inner.area() as i64 >= need.area
        && problem.allowance.allows(in_inner, inner.area())
        && let Some(rect) = problem.sizing.place(inner)
        && (rect == inner || problem.tolerates(rect, rect.area()))
    {
        best.offer(rect);
    }
    let in_largest = problem.counts.outside(largest);
    if problem.allowance.allows(in_largest, largest.area()) {
        best.offer(largest);
        return None;
    }
    // All pixels of the outer rectangle beyond the largest one are taken to be inside.
    bound = bound.min(problem.allowance.greatest_area(outer.area() - in_largest));
    if columns.uncertainty() == 0 && rows.uncertainty() == 0 {
        // The only rectangle is the inner one, which has been offered if it is allowed.
        return None;
    }
    (bound as i64 >= need.area).then_some(Node {
        bound,
        rows: Reverse(rows),
        columns: Reverse(columns),
    })
}
