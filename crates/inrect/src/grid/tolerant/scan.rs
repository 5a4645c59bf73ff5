//! Looks for a good rectangle by trying some sizes at some places.
//!
//! This proves nothing. In noise the bounds are too weak to lead the exact search to a large
//! rectangle, and a search that is capped there should still return one.

use super::{NODE_WORK, Problem};
use crate::grid::Rect;
use crate::grid::best::BestRect;
use crate::polygon::input::Budget;

/// Each area that is tried is this fraction of the one before.
const SHRINKAGE: f64 = 0.9;

/// The widths that are tried for an area, as multiples of the side of a square.
const STRETCHES: [f64; 7] = [1.0, 1.4, 0.7, 2.0, 0.5, 4.0, 0.25];

/// A rectangle moves by its own side in this many steps.
const STEPS_PER_SIDE: i64 = 12;

/// Offers `best` rectangles of ever smaller areas, until one is allowed or `work` is spent.
pub(super) fn run(problem: &Problem, best: &mut BestRect, budget: &mut Budget, work: u64) {
    let (sides, end) = (
        [problem.mask.width(), problem.mask.height()],
        budget.spent() + work,
    );
    let mut area = problem.mask.bounds().area() as f64;
    while area > best.rect.map_or(1.0, |rect| rect.area() as f64) {
        for stretch in STRETCHES {
            let width = (area.sqrt() * stretch)
                .max(area / sides[1] as f64)
                .min(sides[0] as f64);
            let room = [width, area / width].map(|side| side as i64);
            let Some(size) = problem.sizing.size_in(room) else {
                continue;
            };
            let [columns, rows] = [0, 1].map(|axis| {
                let starts = problem.sizing.starts(axis, 0..sides[axis], size[axis]);
                starts.into_iter().flat_map(move |starts| {
                    let skipped = size[axis] / STEPS_PER_SIDE / starts.step;
                    starts.iter().step_by(skipped.max(1) as usize)
                })
            });
            for corner in rows.flat_map(|y| columns.clone().map(move |x| [x, y])) {
                budget.spend(NODE_WORK / 2);
                if budget.spent() >= end || budget.is_spent() {
                    return;
                }
                let rect = Rect::at(corner, size);
                if problem.tolerates(rect, rect.area()) {
                    best.offer(rect);
                    break;
                }
            }
        }
        area *= SHRINKAGE;
    }
}
