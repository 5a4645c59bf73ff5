//! Loose strokes, joined end to end into loops.

use std::collections::HashMap;

use super::curve::{Stroke, distance, extent_of};
use crate::vector::Point;
use crate::{Error, Result};

#[derive(Default)]
pub(super) struct Joined {
    /// In the order of their first entities.
    pub loops: Vec<Stroke>,
    pub open: Vec<Stroke>,
    /// How many strokes were drawn twice.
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

/// An open or branching outline is an error, unless `allows_open`.
pub(super) fn join(strokes: Vec<Stroke>, snap: f64, allows_open: bool) -> Result<Joined> {
    let (mut joined, mut joints) = (Joined::default(), Joints { snap, cells: HashMap::new(), all: Vec::new() });
    let (mut kept, mut between) = (Vec::<(Stroke, [usize; 2])>::new(), HashMap::<[usize; 2], Vec<usize>>::new());
    for stroke in strokes {
        let ends = stroke.ends().map(|end| joints.at(end));
        let (size, gap) = (extent_of(stroke.control_points()), distance(stroke.ends()[0], stroke.ends()[1]));
        // A stroke within one joint vanishes in it, unless it is a small loop of its own.
        if ends[0] == ends[1] && size <= 2.0 * snap && gap >= size / 2.0 {
            continue;
        }
        let rivals = between.entry([ends[0].min(ends[1]), ends[0].max(ends[1])]).or_default();
        if rivals.iter().take(8).any(|&rival| is_same(&kept[rival].0, &stroke, snap.min(size * 1e-3))) {
            joined.repeats += 1;
            continue;
        }
        rivals.push(kept.len());
        // A closed stroke is a loop whatever touches it.
        ends.iter().filter(|_| ends[0] != ends[1]).for_each(|&joint| joints.all[joint].1.push(kept.len()));
        kept.push((stroke, ends));
    }
    if let Some(joint) = joints.all.iter().find(|(_, strokes)| !matches!(strokes.len(), 0 | 2)).filter(|_| !allows_open)
    {
        return Err(describe_fault(joint, &joints, &kept[joint.1[0]].0));
    }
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
