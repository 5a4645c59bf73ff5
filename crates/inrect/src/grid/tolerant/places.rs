//! The places at which a rectangle of a known size holds few enough outside pixels.
//!
//! A node is a block of places. All of its rectangles cover the overlap of the first and the last,
//! so the node is dropped if that holds too many outside pixels.

use super::{NODE_WORK, Problem};
use crate::Error;
use crate::grid::Rect;
use crate::grid::alignment::Starts;
use crate::grid::placement::Nearest;
use crate::grid::ties::Ties;
use crate::polygon::input::Budget;

/// Returns the place for `rect` whose centre is nearest to `point`, or `None` if the budget ran out.
pub(super) fn nearest(
    problem: &Problem,
    rect: Rect,
    point: [f64; 2],
    budget: &mut Budget,
) -> Option<Rect> {
    let mut nearest = Nearest::new(rect, point);
    let mut blocks = Blocks::new(problem, nearest.size);
    while let Some(block) = blocks.stack.pop() {
        let corner = [0, 1].map(|axis| block[axis].nearest(nearest.ideal[axis]));
        if nearest.is_improved_by(corner) && blocks.split(block, corner, budget)? {
            nearest.corner = corner;
        }
    }
    Some(nearest.rect())
}

/// Returns all allowed rectangles of this area, the best first, or `None` if the budget ran out.
pub(super) fn ties(
    problem: &Problem,
    area: u64,
    budget: &mut Budget,
) -> Result<Option<Vec<Rect>>, Error> {
    let mut ties = Ties::default();
    for size in problem.sizing.sizes_with_area(area, problem.mask) {
        let mut blocks = Blocks::new(problem, size);
        while let Some(block) = blocks.stack.pop() {
            let corner = block.map(|starts| starts.first);
            match blocks.split(block, corner, budget) {
                Some(true) => ties.add(Rect::at(corner, size))?,
                Some(false) => {}
                None => return Ok(None),
            }
        }
    }
    Ok(Some(ties.in_order()))
}

/// The blocks of places that are still to be searched for one size.
struct Blocks<'a> {
    problem: &'a Problem<'a>,
    size: [i64; 2],
    stack: Vec<[Starts; 2]>,
}

impl<'a> Blocks<'a> {
    fn new(problem: &'a Problem, size: [i64; 2]) -> Self {
        let columns = problem.sizing.starts(0, 0..problem.mask.width(), size[0]);
        let rows = problem.sizing.starts(1, 0..problem.mask.height(), size[1]);
        Self {
            problem,
            size,
            stack: Vec::from_iter(columns.zip(rows).map(Into::into)),
        }
    }

    /// Drops a block, or pushes its halves so that the one with the `favourite` corner comes first.
    ///
    /// Returns whether the block is one allowed place, or `None` if the budget ran out.
    fn split(
        &mut self,
        block: [Starts; 2],
        favourite: [i64; 2],
        budget: &mut Budget,
    ) -> Option<bool> {
        budget.spend(NODE_WORK);
        if budget.is_spent() {
            return None;
        }
        let (size, spread) = (self.size, block.map(|starts| starts.last - starts.first));
        let overlap = Rect::at(
            block.map(|starts| starts.last),
            [0, 1].map(|axis| (size[axis] - spread[axis]).max(0)),
        );
        if !self.problem.tolerates(overlap, (size[0] * size[1]) as u64) {
            return Some(false);
        }
        if spread == [0; 2] {
            return Some(true);
        }
        let axis = usize::from(spread[1] * size[0] > spread[0] * size[1]);
        let mut halves = block[axis].halves();
        if favourite[axis] <= halves[0].last {
            halves.reverse();
        }
        for half in halves {
            let mut part = block;
            part[axis] = half;
            self.stack.push(part);
        }
        Some(false)
    }
}
