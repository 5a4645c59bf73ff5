//! Follows a shallow border along one edge of a frame, whether it is straight or curved.
//!
//! In each column, the colour reaches some depth from the edge. Along a border that depth changes
//! gently, and a column in which it does is a *witness*. Where dark content touches the border, the
//! depth jumps, and the witnesses on either side are joined.
//!
//! ```text
//!   ##########################
//!   ######.....####.....######
//!   ##.........####...........
//!   ...........#####..........
//!   ^^^^^^^^^^^     ^^^^^^^^^^  witnesses
//! ```
//!
//! After lossy compression, dark content has a gentle outline too. If much of it lies along the
//! edge, the margin is therefore the straight line through the most witnesses.
//!
//! The words are those of the top edge. On the left and on the right, a column is a row.

use inrect::grid::{Mask, Rect};

use super::contrast::percentile;
use super::trial::{BLOCK, Closeness, Trial};
use crate::geometry::Point;

/// A margin takes less than this fraction of the frame's height.
const DEEPEST: f64 = 0.25;
/// The depth of a margin changes by at most this much from one column to the next.
const STEEPEST: f64 = 0.5;
/// Across dark content, the depth changes by at most this much for each column.
const STEEPEST_UNSEEN: f64 = 0.125;
/// The depth of a witness is compared with that of the columns this far to either side.
const SPAN: usize = 4;
/// A margin has at least this many witnesses for each pixel of their mean depth.
const LENGTH_IN_DEPTHS: usize = 4;
/// A margin is clear if it has witnesses in this fraction of the columns in which the colour ends.
const CLEAR: f64 = 0.85;
/// Any margin has witnesses in at least this fraction of those columns.
const LEAST_WITNESSED: f64 = 0.25;
/// A margin is long if it has witnesses in this fraction of all columns.
const LONG: f64 = 0.4;

/// One edge of a frame.
#[derive(Clone, Copy)]
struct Edge {
    /// The axis that runs along the edge.
    axis: usize,
    /// Whether this is the bottom or the right edge.
    is_far: bool,
    length: usize,
    /// The distance to the opposite edge.
    across: usize,
}

impl Edge {
    fn pixel(self, column: usize, depth: usize) -> [usize; 2] {
        let row = if self.is_far {
            self.across - 1 - depth
        } else {
            depth
        };
        [[column, row], [row, column]][self.axis]
    }

    fn point(self, column: usize, depth: usize) -> Point {
        let pixel = self.pixel(column, depth.min(self.across - 1));
        pixel.map(|coordinate| coordinate as f64 + 0.5)
    }

    fn is_set(self, mask: &Mask, column: usize, depth: usize) -> bool {
        let [x, y] = self.pixel(column, depth);
        mask.get(x, y)
    }
}

#[derive(Clone, Copy)]
struct Witness {
    column: usize,
    depth: usize,
}

impl Witness {
    /// Returns the depth in a column of the line through this witness and another.
    fn depth_towards(self, other: Self, column: usize) -> f64 {
        let from_here = |column: usize| column as f64 - self.column as f64;
        let rise = (other.depth as f64 - self.depth as f64) * from_here(column);
        self.depth as f64 + rise / from_here(other.column).max(1.0)
    }
}

/// What may be a border along one edge.
pub(super) struct Margin {
    edge: Edge,
    /// The corners of the line along which the margin ends, from left to right.
    outline: Vec<Witness>,
    witnesses: Vec<Witness>,
    /// Whether the margin is too long and too regular to be part of the picture.
    pub is_sure: bool,
}

/// Returns the margins of a frame. `has_specks` tells whether the picture has the colour too.
pub(super) fn margins(trial: &Trial, has_specks: bool) -> Vec<Margin> {
    let size = [trial.pixels.width(), trial.pixels.height()];
    let edges = [(0, false), (0, true), (1, false), (1, true)].map(|(axis, is_far)| Edge {
        axis,
        is_far,
        length: size[axis],
        across: size[1 - axis],
    });
    let along = |edge| Margin::along(edge, trial, has_specks);
    edges.into_iter().filter_map(along).collect()
}

impl Margin {
    /// Returns the margin along one edge, if it has enough witnesses.
    fn along(edge: Edge, trial: &Trial, has_specks: bool) -> Option<Self> {
        let deepest = (DEEPEST * edge.across as f64) as usize;
        let depth_of = |column| (0..deepest).find(|&row| !edge.is_set(trial.pixels, column, row));
        let mut depths: Vec<Option<usize>> = (0..edge.length).map(depth_of).collect();
        let is_exact = trial.closeness == Closeness::Exact;
        if is_exact && has_specks {
            depths = without_specks(&depths);
        }
        let ends = depths.iter().flatten().filter(|&&depth| depth > 0).count() as f64;
        let gentle = witnesses(&depths, trial);
        let mut witnesses = gentle.clone();
        witnesses.retain(|at| at.depth == 0 || trial.has_step(edge.point(at.column, at.depth)));
        witnesses = without_dark_content(&witnesses);
        let is_clear = witnesses.iter().filter(|at| at.depth > 0).count() as f64 >= CLEAR * ends;
        let mut outline = witnesses.clone();
        if !is_clear && !is_exact {
            (outline, witnesses) = best_line(&gentle, edge.length)?;
        } else if is_exact
            && has_specks
            && let Some(bar) = bar_of(&witnesses)
        {
            outline = vec![bar];
        }

        witnesses.retain(|witness| witness.depth > 0);
        let count = witnesses.len();
        let fraction = |holds: &dyn Fn(&Witness) -> bool| {
            witnesses.iter().filter(|witness| holds(witness)).count() as f64 / count as f64
        };
        let mean_depth =
            witnesses.iter().map(|witness| witness.depth).sum::<usize>() / count.max(1);
        // Without specks, even a short run of the colour is no accident.
        let least_count = if has_specks { 2 * BLOCK } else { SPAN };
        if count < least_count.max(LENGTH_IN_DEPTHS * mean_depth)
            || (count as f64) < LEAST_WITNESSED * ends
        {
            return None;
        }
        let is_long = count as f64 >= LONG * edge.length as f64;
        // Ringing leaves nothing flat in a thin margin, so a high step must make up for that.
        let is_flat = fraction(&|&Witness { column, depth }| {
            let step = || (trial.contrast).greatest_near(edge.point(column, depth), SPAN as f64);
            edge.is_set(trial.flat, column, 0) || depth <= SPAN && step() >= 2.0 * trial.fuzz
        }) >= 0.5;
        let is_sure = is_long
            && is_flat
            && is_clear
            && fraction(&|at| trial.fades_at(edge.point(at.column, at.depth))) < 0.5;
        (is_flat || is_long).then_some(Self {
            edge,
            outline,
            witnesses,
            is_sure,
        })
    }

    /// Sets the pixels of the margin.
    pub fn fill(&self, mask: &mut Mask) {
        let Self { edge, outline, .. } = self;
        for column in 0..edge.length {
            let next = outline.partition_point(|corner| corner.column < column);
            let [a, b] = [next.max(1) - 1, next.min(outline.len() - 1)].map(|at| outline[at]);
            let depth = (a.depth_towards(b, column).ceil() as usize).min(edge.across);
            if depth > 0 {
                let [a, b] = [0, depth - 1].map(|row| edge.pixel(column, row));
                let run = Rect {
                    x: a[0].min(b[0]),
                    y: a[1].min(b[1]),
                    width: a[0].abs_diff(b[0]) + 1,
                    height: a[1].abs_diff(b[1]) + 1,
                };
                mask.fill(run, true);
            }
        }
    }

    /// Returns a positive vote if the picture sets in gradually behind the margin, and a negative
    /// one if it does so at once. It is gradual if, a few pixels before it reaches most of its
    /// level, it has a good part of that already.
    ///
    /// A picture may brighten away from some of its sides, but a fade shows on all. So a step has
    /// twice the weight of a fade.
    pub fn softness(&self, trial: &Trial) -> i64 {
        const FEW: usize = 3;
        const MOST: f64 = 0.6;
        const GOOD_PART: f64 = 0.15;
        // The median along the margin takes out noise and detail.
        let level_at = |offset: usize| {
            let level = |at: &Witness| match (at.depth + offset).checked_sub(BLOCK) {
                Some(row) => trial.contrast.at(self.edge.point(at.column, row)),
                None => 0.0,
            };
            percentile(self.witnesses.iter().step_by(SPAN).map(level), 50).unwrap_or(0.0)
        };
        // The profile starts a block before the witnesses, which may lie well within a fade.
        let profile: Vec<f64> = (0..=2 * BLOCK + SPAN).map(level_at).collect();
        let full = profile[profile.len() - 1];
        // A dark picture shows no fade. Without compression, it shows a step nevertheless.
        let is_dark = full <= trial.step;
        if is_dark && trial.closeness != Closeness::Exact {
            return 0;
        }
        let end = profile
            .iter()
            .take_while(|&&level| level < MOST * full)
            .count();
        let is_soft = !is_dark && end >= FEW && profile[end - FEW] > GOOD_PART * full;
        self.witnesses.len() as i64 * if is_soft { 1 } else { -2 }
    }
}

/// Levels the narrow peaks that specks of the colour leave, by a morphological opening.
fn without_specks(depths: &[Option<usize>]) -> Vec<Option<usize>> {
    let around = |column: usize| column.saturating_sub(SPAN)..depths.len().min(column + SPAN + 1);
    let lowest: Vec<Option<usize>> = (0..depths.len())
        .map(|column| depths[around(column)].iter().flatten().copied().min())
        .collect();
    let opened = |column: usize| {
        let highest = lowest[around(column)].iter().flatten().copied().max();
        depths[column].and(highest)
    };
    (0..depths.len()).map(opened).collect()
}

/// Returns the columns in which the depth changes gently.
fn witnesses(depths: &[Option<usize>], trial: &Trial) -> Vec<Witness> {
    let witness_in = |column: usize| {
        let depth = depths[column]?;
        let [before, after] = [column.wrapping_sub(SPAN), column + SPAN].map(|other| {
            let other = depths.get(other).copied().flatten().unwrap_or(depth);
            other as f64 - depth as f64
        });
        let is_gentle = (after - before).abs() <= STEEPEST * (2 * SPAN) as f64
            && (after + before).abs() <= trial.closeness.tolerance().ceil();
        (depth == 0 || is_gentle).then_some(Witness { column, depth })
    };
    (0..depths.len()).filter_map(witness_in).collect()
}

/// Drops each run of witnesses that lies too far below its neighbour to continue the same outline.
fn without_dark_content(witnesses: &[Witness]) -> Vec<Witness> {
    let is_within_reach = |from: &Witness, to: &Witness| {
        to.depth as f64
            <= (from.depth + 1) as f64 + STEEPEST_UNSEEN * from.column.abs_diff(to.column) as f64
    };
    let mut kept = witnesses.to_vec();
    // The first pass goes to the right, and the second to the left.
    for _ in 0..2 {
        let all = std::mem::take(&mut kept);
        for run in all.chunk_by(|a, b| a.column.abs_diff(b.column) == 1 && is_within_reach(a, b)) {
            if kept
                .last()
                .is_none_or(|last| is_within_reach(last, &run[0]))
            {
                kept.extend(run);
            }
        }
        kept.reverse();
    }
    kept
}

/// Returns a witness if nearly all have its depth, as they do beside a bar.
fn bar_of(witnesses: &[Witness]) -> Option<Witness> {
    let mut sorted = witnesses.to_vec();
    sorted.sort_by_key(|witness| witness.depth);
    let middle = *sorted.get(sorted.len() / 2)?;
    let equal = sorted.iter().filter(|other| other.depth == middle.depth);
    (middle.depth > 0 && equal.count() as f64 >= CLEAR * sorted.len() as f64).then_some(middle)
}

/// Returns the straight line that passes the most witnesses, and those witnesses.
fn best_line(witnesses: &[Witness], length: usize) -> Option<(Vec<Witness>, Vec<Witness>)> {
    /// The lines that are tried join two of about this many witnesses.
    const ANCHORS: usize = 12;
    let deep = || witnesses.iter().copied().filter(|at| at.depth > 0);
    let anchors: Vec<Witness> = deep().step_by(deep().count() / ANCHORS + 1).collect();
    let on_line = |[a, b]: [Witness; 2]| {
        deep().filter(move |at| (a.depth_towards(b, at.column) - at.depth as f64).abs() <= 1.0)
    };
    let pairs = (anchors.iter().enumerate())
        .flat_map(|(index, &a)| anchors[index + 1..].iter().map(move |&b| [a, b]));
    let [a, b] = pairs
        .filter(|[a, b]| {
            a.depth.abs_diff(b.depth) as f64 <= STEEPEST_UNSEEN * (b.column - a.column) as f64
        })
        .max_by_key(|&pair| on_line(pair).count())?;
    let corners = (0..length).map(|column| Witness {
        column,
        depth: a.depth_towards(b, column).round() as usize,
    });
    Some((corners.collect(), on_line([a, b]).collect()))
}
