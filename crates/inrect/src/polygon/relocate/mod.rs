//! Where a rectangle of a known size and angle goes: nearest to a point, or where it has the most room.
//!
//! Each edge forbids a hexagon of centres. The search keeps convex cells of centres that nothing has forbidden yet,
//! and tries one centre of a cell. If an edge is in the way there, the cell is replaced by its pieces outside that
//! edge's hexagon:
//!
//! ```text
//!     ┌──────────┬──────┐
//!     │    ______│      │     For the nearest place, the nearest cell is tried first, at its nearest point. So the
//!     │   /     │       │     first centre that is free is the answer.
//!     ├──/   ●  /───────┤     For the most room, a cell is tried at its middle, with a margin just above the best so
//!     │  │_____/        │     far. That only grows, so what was forbidden stays so, until no cell is left.
//!     └──┴──────────────┘
//! ```

mod blocker;
mod cell;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::angles::Direction;
use super::budget::Budget;
use super::chains::squared_length;
use super::frame::Frame;
use super::place::{corners_of, first_inside};
use super::scene::Scene;
use super::setting::Setting;
use super::site::Site;
use super::things::Things;
use super::{Point, Rectangle, exact};
use crate::box_tree::Bounds;
use blocker::Footprint;
use cell::{Cell, HalfPlane};

/// By so many ulps a box may enter an edge and still be found, so that exact fits survive rounding. The place is then
/// sought again nearby with fewer.
const SLACK_ULPS: [f64; 3] = [0.0, 2.0, 4.0];
const NEARBY_ULPS: f64 = 256.0;

/// A centre on the rim of a forbidden set is within this many ulps of being free.
const RIM_ULPS: f64 = 2.0;

/// A disc may be entered by this share of the shorter side, and a gain below this share of it is none.
const NEGLIGIBLE: f64 = 1e-10;

/// A margin below this share of the shorter side, times the tolerance, counts as none.
const LEAST_MARGIN: f64 = 1e-3;

/// Another part is passed over only if it cannot hold this share of the winner's area.
const ROUNDED_AREA: f64 = 0.999;

/// What trying a centre costs, in edges visited.
const TRY_WORK: u64 = 256;

pub(super) struct Relocation {
    pub best: Rectangle,
    /// Its distance from the wished point, or its margin negated.
    cost: f64,
    /// The winner's size as its corners have it, which may be short of the reported one by the slack.
    size: [f64; 2],
}

/// One part, turned to the winner's angle.
struct Floor<'a> {
    things: Things,
    /// With the margin.
    half: [f64; 2],
    /// Of the centres that the part's box and the point to contain allow.
    centres: Bounds<f64>,
    ulp: f64,
    negligible: f64,
    planes: Vec<HalfPlane>,
    budget: &'a mut Budget,
}

impl Relocation {
    pub fn new(winner: Rectangle, setting: &Setting) -> Self {
        let [a, b, c, _] = winner.corners;
        let length = |from: Point, to: Point| {
            squared_length([0, 1].map(|axis| (to[axis] - from[axis]) * setting.scale[axis])).sqrt()
        };
        let cost = setting.wish().map_or(f64::INFINITY, |wish| length(wish, exact::centre(&winner.corners)));
        Self { best: winner, cost, size: [length(a, b), length(b, c)] }
    }

    pub fn may_gain_in(&self, setting: &Setting) -> bool {
        let Some(wish) = setting.wish() else { return true };
        let Bounds { min, max } = setting.part.bounds;
        let offset = [0, 1].map(|axis| (wish[axis].clamp(min[axis], max[axis]) - wish[axis]) * setting.scale[axis]);
        squared_length(offset).sqrt() < self.cost
    }

    /// Whether this part has a better place. `is_home` says that the winner was found in it.
    pub fn try_in(&mut self, scene: &Scene, site: &Site, is_home: bool, budget: &mut Budget) -> bool {
        if !is_home && site.stage.rules_out(self.best.area() * ROUNDED_AREA, &scene.rules.limits) {
            return false;
        }
        let direction = Direction::new(self.best.angle);
        let level = |frame: Frame, point| direction.level(frame.local(point));
        let is_rounding = |axis: usize| self.best.size[axis] - self.size[axis] <= 2.0 * SLACK_ULPS[2] * scene.ulp;
        let inner = [0, 1].map(|axis| if is_rounding(axis) { self.best.size[axis] } else { self.size[axis] } / 2.0);
        let mut floor = Floor::new(scene, site, direction, inner, budget);
        let found = match scene.setting.wish() {
            Some(wish) => floor.nearest(level(scene.frame, wish), self.cost),
            None => {
                let start = is_home.then(|| level(scene.frame, exact::centre(&self.best.corners)));
                floor.roomiest(start, -self.cost, scene).map(|(centre, margin)| (centre, -margin))
            }
        };
        let Some((centre, cost)) = found else { return false };
        let pulled_in = |by: f64| corners_of(scene, direction, Footprint { centre, half: inner }.grown(-by).free_box());
        // A place without room is no better than the winner's, which has exact corners.
        let is_same = is_home
            && squared_length(difference(centre, level(scene.frame, exact::centre(&self.best.corners)))).sqrt()
                <= floor.negligible;
        let corners = if is_same {
            Some(self.best.corners)
        } else {
            first_inside(scene, direction, pulled_in, |corners| site.covers(corners))
        };
        corners.inspect(|&corners| (self.best.corners, self.cost) = (corners, cost)).is_some()
    }
}

fn difference(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1]]
}

impl<'a> Floor<'a> {
    fn new(scene: &Scene, site: &Site, direction: Direction, inner: [f64; 2], budget: &'a mut Budget) -> Self {
        let (rules, ulp) = (&scene.rules, scene.ulp);
        let half = inner.map(|half| half + rules.limits.margin);
        let part = direction.level_bounds(&scene.frame.local_bounds(scene.setting.part.bounds));
        let mut centres = part.grown(half.map(|half| NEARBY_ULPS * ulp - half));
        if let Some(point) = rules.point {
            let around = Bounds::at(direction.level(point)).grown(inner.map(|half| half + rules.point_slack));
            centres = centres.intersection(around);
        }
        let things = Things::new(&site.stage.chains, rules.discs.as_ref(), direction);
        let negligible = (NEGLIGIBLE * 2.0 * inner[0].min(inner[1])).max(4.0 * SLACK_ULPS[2] * ulp);
        Self { things, half, centres, ulp, negligible, planes: Vec::new(), budget }
    }

    /// The free centre that is nearest to `wish`, and its distance, if that is below `limit`.
    fn nearest(&mut self, wish: Point, limit: f64) -> Option<(Point, f64)> {
        let [tighter @ .., loosest] = SLACK_ULPS;
        let found = self.nearest_within(self.centres, wish, limit - self.negligible, loosest)?;
        let nearby = self.centres.intersection(Bounds::at(found).grown([NEARBY_ULPS * self.ulp; 2]));
        let tight = tighter.into_iter().find_map(|ulps| self.nearest_within(nearby, wish, f64::INFINITY, ulps));
        Some((tight.unwrap_or(found), squared_length(difference(found, wish)).sqrt()))
    }

    fn nearest_within(&mut self, centres: Bounds<f64>, wish: Point, limit: f64, slack_ulps: f64) -> Option<Point> {
        let (mut cells, mut waiting) = (Vec::new(), BinaryHeap::new());
        let mut fresh = Vec::from_iter(Cell::new(centres));
        loop {
            for cell in fresh.drain(..) {
                let centre = cell.nearest_to(wish);
                let distance = squared_length(difference(centre, wish)).sqrt();
                if distance < limit {
                    // Distances are not negative, so their bits sort as they do.
                    waiting.push(Reverse((distance.to_bits(), cells.len())));
                    cells.push(Some((cell, centre)));
                }
            }
            let Reverse((_, index)) = waiting.pop().filter(|_| self.may_go_on())?;
            let (cell, centre) = cells[index].take()?;
            let footprint = Footprint { centre, half: self.half }.grown(-slack_ulps * self.ulp);
            match footprint.tightest(&self.things, -RIM_ULPS * self.ulp, self.negligible) {
                Some((thing, _)) => footprint.ways_round(&thing, &mut self.planes),
                None if self.things.surround(centre) => return Some(centre),
                None => self.leave_outside(footprint),
            }
            self.split(cell, centre, &mut fresh);
        }
    }

    /// The centre with the widest margin, and that margin, if it beats `best`.
    fn roomiest(&mut self, start: Option<Point>, mut best: f64, scene: &Scene) -> Option<(Point, f64)> {
        let tolerance = scene.setting.options.tolerance;
        let least_gain = (LEAST_MARGIN * tolerance * self.half[0].min(self.half[1])).max(self.negligible);
        let mut found = start.map(|start| self.centred(start));
        best = found.map_or(best, |centre| self.margin_at(centre).max(0.0));
        let mut waiting = Vec::from_iter(Cell::new(self.centres));
        while let Some(cell) = waiting.pop().filter(|_| self.may_go_on()) {
            let footprint = Footprint { centre: cell.middle(), half: self.half };
            let Some((thing, margin)) = footprint.tightest(&self.things, f64::INFINITY, 0.0) else { break };
            if margin > best && !self.things.surround(footprint.centre) {
                self.leave_outside(footprint);
            } else {
                if margin > best {
                    (found, best) = (Some(footprint.centre), margin);
                }
                footprint.grown(best + least_gain.max(tolerance * best)).ways_round(&thing, &mut self.planes);
            }
            self.split(cell, footprint.centre, &mut waiting);
        }
        found.map(|centre| (self.centred(centre), best))
    }

    fn margin_at(&self, centre: Point) -> f64 {
        Footprint { centre, half: self.half }
            .tightest(&self.things, f64::INFINITY, 0.0)
            .map_or(0.0, |(_, margin)| margin)
    }

    /// Where there is room to spare along a side, as in a corridor, the middle looks best. The margin does not fall.
    fn centred(&self, mut centre: Point) -> Point {
        for axis in [0, 1, 0] {
            let kept = Footprint { centre, half: self.half }.grown(self.margin_at(centre) - RIM_ULPS * self.ulp);
            let [back, ahead] = self.things.room_along(axis, kept.bounds(), f64::MAX);
            centre[axis] =
                (centre[axis] + (ahead - back) / 2.0).min(self.centres.max[axis]).max(self.centres.min[axis]);
        }
        centre
    }

    /// Forbids the centres around a box that is clear of all edges, but on their wrong side.
    fn leave_outside(&mut self, footprint: Footprint) {
        let empty = footprint.grown(self.margin_at(footprint.centre));
        footprint.ways_round_box(empty.bounds(), &mut self.planes);
    }

    /// A cell that rounding has left with the centre that was just forbidden is dropped, so that the search ends.
    fn split(&self, cell: Cell, tried: Point, pieces: &mut Vec<Cell>) {
        if self.planes.iter().all(|plane| !plane.holds(tried)) {
            cell.keep_outside(&self.planes, |piece| pieces.push(piece));
        }
    }

    fn may_go_on(&mut self) -> bool {
        self.budget.spend(TRY_WORK);
        !self.budget.is_cancelled()
    }
}
