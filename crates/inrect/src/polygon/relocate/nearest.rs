//! The free centre that is nearest to a wished point, however far away that point is.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::blocker::Footprint;
use super::cell::Cell;
use super::{Floor, NEARBY_ULPS, RIM_ULPS, SLACK_ULPS};
use crate::box_tree::Bounds;
use crate::nearness::{gain, gain_along};
use crate::polygon::Point;

/// The best centre so far, which a new one must beat.
#[derive(Clone, Copy)]
pub(super) struct Rival {
    pub wish: Point,
    pub centre: Point,
    /// What to add to its squared distance. This is 0 unless it lies in a part with another projection.
    pub handicap: f64,
}

impl Rival {
    /// Whether a centre is nearer, by more than errors of `negligible` in the coordinates could explain.
    pub fn loses_to(&self, centre: Point, negligible: f64) -> bool {
        let mut lead = self.handicap;
        // Along an axis on which both agree, a distant point would magnify the rounding and hide the other axis.
        for axis in (0..2).filter(|&axis| (centre[axis] - self.centre[axis]).abs() > negligible) {
            let distances = (centre[axis] - self.wish[axis]).abs() + (self.centre[axis] - self.wish[axis]).abs();
            lead += gain_along(axis, self.wish, centre, self.centre) - negligible * distances;
        }
        lead > 0.0
    }
}

/// A cell that waits its turn. The nearest is the greatest, and among equals the oldest.
struct Waiting {
    cell: Cell,
    /// The cell's nearest point.
    centre: Point,
    wish: Point,
    age: u64,
    /// How far a box at that point may enter an edge, since rounding may have put the point outside the cell.
    rim: f64,
}

impl Floor<'_> {
    /// The nearest free centre, if it beats the rival.
    pub(super) fn nearest(&mut self, rival: Rival) -> Option<Point> {
        let ([tighter @ .., loosest], negligible) = (SLACK_ULPS, self.negligible);
        let is_wanted = |centre| rival.loses_to(centre, negligible);
        let found = self.nearest_within(self.centres, rival.wish, is_wanted, loosest)?;
        let nearby = self.centres.intersection(Bounds::at(found).grown([NEARBY_ULPS * self.ulp; 2]));
        let tight = tighter.into_iter().find_map(|ulps| self.nearest_within(nearby, rival.wish, |_| true, ulps));
        Some(tight.unwrap_or(found))
    }

    fn nearest_within(
        &mut self,
        centres: Bounds<f64>,
        wish: Point,
        is_wanted: impl Fn(Point) -> bool,
        slack_ulps: f64,
    ) -> Option<Point> {
        let (cell, mut age) = (Cell::new(centres)?, 0);
        let first = Waiting { centre: cell.nearest_to(wish), cell, wish, age, rim: RIM_ULPS * self.ulp };
        let mut waiting = BinaryHeap::from_iter(Some(first).filter(|first| is_wanted(first.centre)));
        while let Some(Waiting { cell, centre: tried, rim, .. }) = waiting.pop().filter(|_| self.may_go_on()) {
            let footprint = Footprint { centre: tried, half: self.half }.grown(-slack_ulps * self.ulp);
            let blocker = self.tightest(footprint, -rim, self.negligible);
            let keep = |cell: Cell| {
                let centre = cell.nearest_to(wish);
                // A blocker cuts away all centres within the rim of the tried one, so only rounding can bring one back.
                // A wider rim then lets it pass, and the exact check pulls the rectangle in.
                let is_stuck = blocker.is_some() && (0..2).all(|axis| (centre[axis] - tried[axis]).abs() < rim);
                if is_wanted(centre) {
                    age += 1;
                    waiting.push(Waiting { cell, centre, wish, age, rim: if is_stuck { 2.0 * rim } else { rim } });
                }
            };
            match blocker {
                Some((thing, _)) => {
                    footprint.ways_round(&thing, &mut self.planes);
                    cell.keep_outside(&self.planes, keep);
                }
                None if self.things.surround(tried) => return Some(tried),
                None => self.leave_outside(cell, footprint, keep),
            }
        }
        None
    }
}

impl Ord for Waiting {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_distance = gain(self.wish, self.centre, other.centre).partial_cmp(&0.0);
        by_distance.unwrap_or(Ordering::Equal).then(other.age.cmp(&self.age))
    }
}

impl PartialOrd for Waiting {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Waiting {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Waiting {}
