//! Loose strokes, joined end to end into loops.

use std::collections::{BTreeSet, HashMap};

use super::curve::{Stroke, distance, extent_of};
use super::{Tolerances, overlaps};
use crate::vector::{Point, Request};
use crate::{Error, Limits, Result};

#[derive(Default)]
pub(super) struct Joined {
    /// In the order of their first entities.
    pub loops: Vec<Stroke>,
    pub open: Vec<Stroke>,
    /// How many entities repeat others.
    pub repeats: usize,
}

/// The places where ends meet, found through a grid whose cells are as wide as the snap.
struct Joints {
    snap: f64,
    cells: HashMap<[i64; 2], Vec<usize>>,
    /// Each with the strokes that end there.
    all: Vec<(Point, Vec<usize>)>,
}

impl Joints {
    fn at(&mut self, point: Point) -> usize {
        let cell = point.map(|coordinate| {
            if self.snap > 0.0 { (coordinate / self.snap).floor() as i64 } else { (coordinate + 0.0).to_bits() as i64 }
        });
        let around =
            (-1..=1).flat_map(|dx| (-1..=1).map(move |dy| [cell[0].wrapping_add(dx), cell[1].wrapping_add(dy)]));
        let near = around
            .filter_map(|cell| self.cells.get(&cell))
            .flatten()
            .map(|&joint| (distance(self.all[joint].0, point), joint));
        if let Some((_, joint)) = near.filter(|&(gap, _)| gap <= self.snap).min_by(|a, b| a.0.total_cmp(&b.0)) {
            return joint;
        }
        self.cells.entry(cell).or_default().push(self.all.len());
        self.all.push((point, Vec::new()));
        self.all.len() - 1
    }
}

/// Strokes, each with the joints at its two ends.
struct Network {
    strokes: Vec<(Stroke, [usize; 2])>,
    joints: Joints,
    /// How many entities repeat others, and are left out.
    repeats: usize,
}

impl Network {
    fn new(strokes: impl IntoIterator<Item = Stroke>, snap: f64) -> Self {
        /// Plain copies are sought among so many strokes between the same joints. Any others are found later.
        const RIVALS: usize = 8;
        let mut joints = Joints { snap, cells: HashMap::new(), all: Vec::new() };
        let mut kept = Vec::<(Stroke, [usize; 2])>::new();
        let mut between = HashMap::<[usize; 2], Vec<usize>>::new();
        let mut repeats = 0;
        for stroke in strokes {
            let ends = stroke.ends().map(|end| joints.at(end));
            let (size, gap) = (extent_of(stroke.control_points()), distance(stroke.ends()[0], stroke.ends()[1]));
            // A stroke within one joint vanishes in it, unless it is a small loop of its own.
            if ends[0] == ends[1] && size <= 2.0 * snap && gap >= size / 2.0 {
                continue;
            }
            let rivals = between.entry([ends[0].min(ends[1]), ends[0].max(ends[1])]).or_default();
            let tolerance = repeat_tolerance(size, snap);
            if rivals.iter().take(RIVALS).any(|&rival| is_same(&kept[rival].0, &stroke, tolerance)) {
                repeats += stroke.entities;
                continue;
            }
            rivals.push(kept.len());
            // A closed stroke is a loop whatever touches it.
            ends.iter().filter(|_| ends[0] != ends[1]).for_each(|&joint| joints.all[joint].1.push(kept.len()));
            kept.push((stroke, ends));
        }
        Self { strokes: kept, joints, repeats }
    }

    /// The groups of connected joints in which some joint is a loose end or a branch.
    fn tangles(&self) -> Vec<Vec<usize>> {
        let mut is_seen = vec![false; self.joints.all.len()];
        let mut tangles = Vec::new();
        for (first, (_, strokes)) in self.joints.all.iter().enumerate() {
            if is_seen[first] || !is_fault(strokes) {
                continue;
            }
            let mut tangle = Vec::new();
            let mut waiting = vec![first];
            while let Some(joint) = waiting.pop() {
                if !std::mem::replace(&mut is_seen[joint], true) {
                    tangle.push(joint);
                    waiting.extend(self.joints.all[joint].1.iter().flat_map(|&stroke| self.strokes[stroke].1));
                }
            }
            tangles.push(tangle);
        }
        tangles
    }

    /// Only tangles are searched, since loops that merely touch must not be cut where they do.
    fn without_overlaps(self, tolerances: Tolerances, limits: Limits) -> Result<Self> {
        let mut replaced = HashMap::new();
        for tangle in self.tangles() {
            let joints = tangle.iter().map(|&joint| &self.joints.all[joint]);
            let members: BTreeSet<usize> = joints.clone().flat_map(|(_, strokes)| strokes).copied().collect();
            let strokes: Vec<&Stroke> = members.iter().map(|&member| &self.strokes[member].0).collect();
            if let Some(left) = overlaps::remove(&strokes, joints.map(|joint| joint.0).collect(), tolerances, limits)? {
                replaced.extend(members.into_iter().zip(left));
            }
        }
        if replaced.is_empty() {
            return Ok(self);
        }
        let mut repeats = self.repeats;
        let mut strokes = Vec::new();
        for (index, (stroke, _)) in self.strokes.into_iter().enumerate() {
            let entities = stroke.entities;
            let pieces = replaced.remove(&index).unwrap_or_else(|| vec![stroke]);
            repeats += entities - pieces.iter().map(|piece| piece.entities).sum::<usize>();
            strokes.extend(pieces);
        }
        let mut network = Self::new(strokes, tolerances.snap);
        network.repeats += repeats;
        Ok(network)
    }
}

/// Whether a joint with these strokes is a loose end or a branch.
fn is_fault(strokes: &[usize]) -> bool {
    !matches!(strokes.len(), 0 | 2)
}

/// How near a stroke must be to another to repeat it. A wide snap must not merge small strokes of different shapes.
pub(super) fn repeat_tolerance(size: f64, snap: f64) -> f64 {
    const SHARE_OF_SIZE: f64 = 1e-3;
    snap.min(SHARE_OF_SIZE * size)
}

/// An open or branching outline is an error, except in obstacles.
pub(super) fn join(strokes: Vec<Stroke>, tolerances: Tolerances, request: Request) -> Result<Joined> {
    let network = Network::new(strokes, tolerances.snap).without_overlaps(tolerances, request.limits)?;
    let Network { strokes: kept, joints, repeats } = network;
    if let Some(joint) = joints.all.iter().find(|(_, strokes)| is_fault(strokes)).filter(|_| !request.as_obstacles) {
        return Err(describe_fault(joint, &joints, &kept[joint.1[0]].0));
    }
    let mut joined = Joined { repeats, ..Joined::default() };
    let mut is_used = vec![false; kept.len()];
    for first in 0..kept.len() {
        if std::mem::replace(&mut is_used[first], true) {
            continue;
        }
        let (mut chain, [start, mut end]) = kept[first].clone();
        while end != start {
            let &[one, other] = &joints.all[end].1[..] else { break };
            let Some(next) = [one, other].into_iter().find(|&next| !std::mem::replace(&mut is_used[next], true)) else {
                break;
            };
            let (mut stroke, [from, to]) = kept[next].clone();
            if from != end {
                stroke.reverse();
            }
            chain.entities += stroke.entities;
            chain.curves.extend(stroke.curves);
            end = if from == end { to } else { from };
        }
        if end == start { &mut joined.loops } else { &mut joined.open }.push(chain);
    }
    Ok(joined)
}

fn is_same(one: &Stroke, other: &Stroke, tolerance: f64) -> bool {
    let is_near = |(a, b)| distance(a, b) <= tolerance;
    one.control_points().count() == other.control_points().count()
        && (one.control_points().zip(other.control_points()).all(is_near)
            || one.control_points().zip(other.control_points().rev()).all(is_near))
}

fn describe_fault((point, strokes): &(Point, Vec<usize>), joints: &Joints, stroke: &Stroke) -> Error {
    let place = format!("at ({}, {}), on layer {:?}", point[0], point[1], stroke.layer);
    let cause = if strokes.len() > 1 {
        format!(
            "the outline branches {place}: {} ends meet there; remove the extra ones, or choose a --layer",
            strokes.len()
        )
    } else {
        let loose = joints.all.iter().filter(|(other, ends)| other != point && ends.len() == 1);
        let nearest = loose.map(|(other, _)| distance(*point, *other)).reduce(f64::min);
        let hint = nearest.map_or(String::new(), |gap| {
            format!(": the nearest loose end is {gap:?} away, and a --snap above that joins them")
        });
        format!("the outline is open {place}{hint}")
    };
    Error::new(cause).within(stroke.place)
}
