//! Keeping a true distance from every edge.
//!
//! Each chain is replaced by its raw offset: every edge moved towards the free side, joined by an arc where they part
//! and through the vertex where they overlap. That winds once less around all that is too near, and its stray loops
//! lie only there, so the search needs no overlay.
//!
//! Arcs are drawn as chords, which leave slightly too much room, so every bound is true. Where a rectangle uses that
//! room, the arc is drawn finer and the search repeats.

use std::collections::HashMap;
use std::f64::consts::TAU;

use super::Point;
use super::angles::Direction;
use super::chains::{Chains, squared_length};
use super::search::FreeBox;

/// The angle of a chord at first. A multiple of it is a right angle, so a level side meets the arc exactly.
const COARSE_STEP: f64 = TAU / 16.0;

/// Each refinement halves an arc's chords, down to this share of the coarse step.
const FINEST_HALVINGS: usize = 7;

/// Around a contact the chords shrink fourfold this many times, to a sag of 1e-12 of the distance.
const CONTACT_LEVELS: i32 = 9;

pub(super) struct Clearance {
    distance: f64,
    /// What to keep clear of.
    chains: Chains,
    /// For a vertex, by its index, the directions in which rectangles came too near.
    contacts: HashMap<usize, Vec<f64>>,
}

impl Clearance {
    pub fn new(chains: Chains, distance: f64) -> Self {
        Self { distance, chains, contacts: HashMap::new() }
    }

    /// The offset chains. With `safe`, they lie so far out that no chord cuts into an arc.
    pub fn offset(&self, safe: bool) -> Chains {
        let distance = if safe { self.distance / (COARSE_STEP / 2.0).cos() } else { self.distance };
        let mut offset = Chains::default();
        for (start, points, solid) in self.chains.iter() {
            // A line is a ring that goes there and back.
            let back = if solid { 0..0 } else { 1..points.len() };
            let mut ring: Vec<usize> = (0..points.len() - 1).chain(back.rev()).map(|place| start + place).collect();
            let point = |index: usize| self.chains.points[index];
            ring.dedup_by_key(|index| point(*index));
            while ring.len() > 1 && point(ring[0]) == point(ring[ring.len() - 1]) {
                ring.pop();
            }
            let first = offset.points.len();
            for (place, &vertex) in ring.iter().enumerate() {
                let [before, after] = [place + ring.len() - 1, place + 1].map(|place| point(ring[place % ring.len()]));
                self.join(vertex, before, after, distance, &mut offset.points);
            }
            offset.push([offset.points[first]], true);
        }
        offset
    }

    /// Adds the offset's points at one vertex.
    fn join(&self, vertex: usize, before: Point, after: Point, distance: f64, points: &mut Vec<Point>) {
        let at = self.chains.points[vertex];
        let moved = |[x, y]: Point| [at[0] + distance * x, at[1] + distance * y];
        if before == at {
            return points.extend(self.arc(vertex, TAU, 0.0).chain([[1.0, 0.0]]).map(moved));
        }
        let [(into, into_length), (out, out_length)] = [(before, at), (at, after)].map(|(from, to)| {
            let length = (to[0] - from[0]).hypot(to[1] - from[1]);
            ([(from[1] - to[1]) / length, (to[0] - from[0]) / length], length)
        });
        let (sin, cos) = (into[0] * out[1] - into[1] * out[0], into[0] * out[0] + into[1] * out[1]);
        if sin < 0.0 || (sin == 0.0 && cos < 0.0) {
            let start = into[1].atan2(into[0]);
            let arc = self.arc(vertex, start, start - sin.abs().atan2(cos));
            points.extend([into].into_iter().chain(arc).chain([out]).map(moved));
        } else if 2.0 * distance * sin.max(sin / (1.0 + cos).max(0.0)) <= into_length.min(out_length) {
            // The overlap lies within both edges' strips, so the two moved edges can simply end where they meet.
            points.push(moved([0, 1].map(|axis| (into[axis] + out[axis]) / (1.0 + cos))));
        } else {
            points.extend([moved(into), at, moved(out)]);
        }
    }

    /// Unit vectors strictly between two angles, clockwise from `start` down to `end`.
    fn arc(&self, vertex: usize, start: f64, end: f64) -> impl Iterator<Item = Point> {
        let contacts = self.contacts.get(&vertex).map_or(&[][..], Vec::as_slice);
        let step = COARSE_STEP / f64::from(1 << contacts.len().min(FINEST_HALVINGS));
        let mut angles: Vec<f64> =
            ((end / step).floor() as i32..=(start / step).ceil() as i32).map(|count| f64::from(count) * step).collect();
        for contact in contacts {
            let offsets =
                (1..=CONTACT_LEVELS).flat_map(|level| [-1.0, 1.0].map(|way| way * COARSE_STEP / 4f64.powi(level)));
            angles.extend(offsets.chain([0.0]).map(|offset| end + (contact + offset - end).rem_euclid(TAU)));
        }
        angles.retain(|&angle| angle > end && angle < start);
        angles.sort_by(|a, b| b.total_cmp(a));
        angles.into_iter().map(|angle| [angle.cos(), angle.sin()])
    }

    /// By how much a box is too near to a vertex. The arcs at fault by more than `negligible` will be drawn finer.
    pub fn refine(&mut self, direction: Direction, outer: FreeBox, negligible: f64) -> f64 {
        let mut worst: f64 = 0.0;
        for (vertex, &point) in self.chains.points.iter().enumerate() {
            let [x, y] = direction.level(point);
            let to_box = [x.max(-outer.sides[0]).min(outer.sides[1]) - x, y.max(-outer.ends[0]).min(outer.ends[1]) - y];
            let shortfall = self.distance - squared_length(to_box).sqrt();
            if shortfall > negligible {
                let [x, y] = direction.restore(to_box);
                self.contacts.entry(vertex).or_default().push(y.atan2(x));
            }
            worst = worst.max(shortfall);
        }
        worst
    }
}
