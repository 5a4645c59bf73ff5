//! One lattice, by branch and bound on its offset in y.
//!
//! At one such offset, each free interval holds some pieces wherever the columns are, and one more for an arc of offsets
//! in x. A sweep finds the offset that is in the most arcs. Over a range of offsets in y, each row covers at least the
//! strip from its highest bottom to its lowest top. The same sweep on those thinner strips is then a bound.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::arrangement::{Row, Run};
use super::floor::{Floor, Interval, Tile};
use crate::order::Order;

struct Sweep<'a, F> {
    floor: &'a mut F,
    tile: Tile,
    intervals: Vec<Interval>,
    starts: Vec<f64>,
    ends: Vec<f64>,
}

/// The most pieces and the height of the lowest row, if those are more than `to_beat`.
pub(super) fn best(floor: &mut impl Floor, tile: Tile, to_beat: usize) -> Option<(usize, f64)> {
    let ([bottom, top], resolution) = (floor.heights(), floor.resolution());
    let height_of = |offset: u64| bottom + offset as f64 * resolution;
    let last = (tile.pitch[1].min(top - bottom - tile.size[1]) / resolution) as u64;
    let mut sweep = Sweep::new(floor, tile);
    let mut count = |offsets: [u64; 2]| (!sweep.floor.is_cancelled()).then(|| sweep.best(offsets.map(height_of)).0);
    let mut best = Some((count([0; 2])?, 0)).filter(|(count, _)| *count > to_beat);
    // A range must be less than a piece high to leave a strip.
    let most = (tile.size[1] / 2.0 / resolution) as u64;
    let mut fresh: Vec<[u64; 2]> =
        (0..=last / (most + 1)).map(|index| index * (most + 1)).map(|first| [first, last.min(first + most)]).collect();
    let mut waiting = BinaryHeap::new();
    loop {
        let known = best.map_or(to_beat, |(count, _)| count);
        for range in fresh.drain(..).filter(|range| range[0] <= range[1]) {
            // Among equal bounds the narrowest goes first, as it is nearest to an answer.
            waiting.extend(
                Some((count(range)?, Reverse(range[1] - range[0]), Reverse(range))).filter(|node| node.0 > known),
            );
        }
        let Some((bound, _, Reverse([first, last]))) = waiting.pop().filter(|node| node.0 > known) else { break };
        let middle = first.midpoint(last);
        let found = count([middle; 2])?;
        if found > known {
            best = Some((found, middle));
        }
        if found < bound {
            fresh.extend(
                [[first, middle.saturating_sub(1)], [middle + 1, last]].into_iter().skip(usize::from(first == middle)),
            );
        }
    }
    best.map(|(count, offset)| (count, height_of(offset)))
}

/// Centres the lattice that has a row at `y`.
pub(super) fn lay_out(floor: &mut impl Floor, tile: Tile, y: f64) -> Vec<Row> {
    let mut sweep = Sweep::new(floor, tile);
    let x = sweep.best([y; 2]).1;
    let mut room = [tile.pitch[1]; 2];
    for Row { y, runs, .. } in sweep.rows(x, y) {
        for Run { x, count, .. } in runs {
            let own = sweep.floor.room([x, x + tile.length_of(count)], [y, y + tile.size[1]], tile.pitch[1]);
            room = [0, 1].map(|side| room[side].min(own[side]));
        }
    }
    let centred = sweep.floor.nearest(y + (room[1] - room[0]) / 2.0);
    // Where nothing is to spare, rounding may cost a piece.
    let places = [y, centred].map(|y| (sweep.best([y; 2]), y));
    let ((_, x), y) = std::cmp::max_by_key(places[0], places[1], |((count, _), _)| *count);
    sweep.floor.loosen();
    sweep.rows(x, y)
}

impl<'a, F: Floor> Sweep<'a, F> {
    fn new(floor: &'a mut F, tile: Tile) -> Self {
        Self { floor, tile, intervals: Vec::new(), starts: Vec::new(), ends: Vec::new() }
    }

    /// How far each row that may be on the floor is above one at `y`.
    fn rises(&self, y: f64) -> impl Iterator<Item = f64> + use<F> {
        let (pitch, half) = (self.tile.pitch[1], self.tile.size[1] / 2.0);
        let [first, last] = self.floor.heights().map(|height| ((height - half - y) / pitch).floor() as i64);
        (first + 1..=last).map(move |row| row as f64 * pitch)
    }

    /// A bound on the pieces of a lattice with a row between two heights, and the middle of the widest arc that gives it.
    fn best(&mut self, [low, high]: Interval) -> (usize, f64) {
        let Tile { size: [width, height], pitch: [pitch, _] } = self.tile;
        let mut depth = 0;
        self.starts.clear();
        self.ends.clear();
        for rise in self.rises(low.midpoint(high)) {
            self.floor.free([high + rise, low + rise + height], width, &mut self.intervals);
            for &[left, right] in &self.intervals {
                let [first, last] = [left, (right - width).max(left)].map(|x| ((x / pitch).floor(), x));
                // As many as there are just before the offset 0.
                depth += (last.0 - first.0) as usize;
                self.starts.push(first.1 - first.0 * pitch);
                self.ends.push(last.1 - last.0 * pitch);
            }
        }
        self.starts.order_by(f64::total_cmp);
        self.ends.order_by(f64::total_cmp);
        let (mut best, mut ended) = ((0, 0.0, 0.0), 0);
        for (started, &start) in (1..).zip(&self.starts) {
            ended += self.ends[ended..].iter().take_while(|&&end| end < start).count();
            let end = self.ends.get(ended).copied().unwrap_or(self.ends[0] + pitch);
            let arc = ((depth + started).saturating_sub(ended), end - start, start);
            if (arc.0, arc.1) > (best.0, best.1) {
                best = arc;
            }
        }
        (best.0, self.floor.nearest(best.2 + best.1 / 2.0))
    }

    /// Of the lattice that has a piece's corner at this point.
    fn rows(&mut self, x: f64, y: f64) -> Vec<Row> {
        let tile @ Tile { size: [width, height], pitch: [pitch, _] } = self.tile;
        let (mut rows, mut leftmost) = (Vec::new(), f64::MAX);
        for y in self.rises(y).map(|rise| y + rise) {
            self.floor.free([y, y + height], width, &mut self.intervals);
            let run_in = |&[left, right]: &Interval| {
                let (first, last) = (((left - x) / pitch).ceil(), ((right - width - x) / pitch).floor());
                (first <= last).then(|| Run {
                    x: x + first * pitch,
                    count: (last - first) as usize + 1,
                    first_column: 0,
                })
            };
            let runs: Vec<Run> = self.intervals.iter().filter_map(run_in).collect();
            if let Some(first) = runs.first() {
                leftmost = leftmost.min(first.x);
                rows.push(Row { y, is_turned: false, tile, runs });
            }
        }
        for run in rows.iter_mut().flat_map(|row| &mut row.runs) {
            run.first_column = ((run.x - leftmost) / pitch).round() as usize;
        }
        rows
    }
}
