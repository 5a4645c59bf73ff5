//! The search over a range of angles, with a proof.
//!
//! A probe at one angle finds the best rectangle there, and also the widest turn either way within which nothing can
//! beat the best so far by the tolerance (see [`search::goal`](super::search)). Far from the optimum that turn is
//! wide; at the optimum it is about half the tolerance, in radians. Probes go to the middle of the widest span that
//! no turn covers yet, until none is left:
//!
//! ```text
//!     0°  ├───────●───────┼──●──┼●┼●┼●┼─●─┼────●────┼──────────●──────────┤  90°
//! ```

use std::collections::BinaryHeap;

use super::angles::Direction;
use super::chains::squared_length;
use super::scene::Scene;
use super::search::{Candidate, Judge, Search};
use super::simplify::{Outline, outlines};

/// The cap on work, in edges visited: some seconds, and more for a large outline.
const WORK: u64 = 1_000_000_000;
const WORK_PER_POINT: u64 = 10_000;
const MOST_WORK: u64 = 10_000_000_000;

/// A wider turn is seldom proven, and asking for it weakens every bound of the probe.
const WIDEST_SIN: f64 = 0.35;

/// A narrower turn is lost in the rounding of an angle.
const NARROWEST_SIN: f64 = 1e-15;

/// How many of the longest edges' directions are tried first. A plot's best rectangle often lies along one.
const SEEDS: usize = 3;

/// From this many points a probe is worth a thread, and probes go in pairs.
const SHARED_POINTS: usize = 4096;

/// Angles in degrees.
#[derive(Clone, Copy)]
pub(super) struct Range {
    pub low: f64,
    pub high: f64,
    /// Whether the two ends are the same rectangles, so that the range may start anywhere.
    pub wraps: bool,
}

/// Angles still to cover, as the bits of (width, low, high). Widths are positive, so their bits sort as they do.
type Spans = BinaryHeap<[u64; 3]>;

pub(super) struct Turner<'a> {
    scene: &'a Scene<'a>,
    outlines: Vec<Outline>,
    /// The cap on work.
    allowance: u64,
    pub best: Best,
    tolerance: f64,
}

/// The area to beat, and the candidate if one of this search has.
#[derive(Clone, Copy)]
pub(super) struct Best {
    pub area: f64,
    pub found: Option<Candidate>,
}

impl Best {
    pub fn offer(&mut self, found: Option<Candidate>) {
        if let Some(found) = found.filter(|found| found.area > self.area) {
            *self = Self { area: found.area, found: Some(found) };
        }
    }
}

impl<'a> Turner<'a> {
    pub fn new(scene: &'a Scene, area: f64, tolerance: f64) -> Self {
        let allowance = (WORK + WORK_PER_POINT * scene.chains.points.len() as u64).min(MOST_WORK);
        Self { scene, allowance, outlines: Vec::new(), best: Best { area, found: None }, tolerance }
    }

    /// Searches the range. If the cap on work ends that early, returns a true bound that is wider than the tolerance.
    pub fn cover(&mut self, range: Range, search: &mut Search) -> Option<f64> {
        let (mut spans, points, asked) = (self.seed(range, search), self.scene.chains.points.len(), self.tolerance);
        let (allowance, mut spare) = (self.allowance, Search::default());
        let mut limit = search.work + allowance;
        while let Some(first) = spans.pop().filter(|_| !self.is_settled()) {
            let probe = |span: [u64; 3], search: &mut Search| {
                let [width, low, high] = span.map(f64::from_bits);
                (span, self.probe(low.midpoint(high), width / 2.0, search))
            };
            let (one, other) = match (points >= SHARED_POINTS).then(|| spans.pop()).flatten() {
                Some(second) => crate::parallel::join(|| probe(first, search), || Some(probe(second, &mut spare))),
                None => (probe(first, search), None),
            };
            for (span, (turn, found)) in [one].into_iter().chain(other) {
                let [_, low, high] = span.map(f64::from_bits);
                self.best.offer(found);
                match turn {
                    Some(turn) => {
                        add(&mut spans, [[low, low.midpoint(high) - turn], [low.midpoint(high) + turn, high]])
                    }
                    None => (limit, _) = (0, spans.push(span)),
                }
            }
            if search.work + spare.work >= limit && !spans.is_empty() {
                if self.best.area == 0.0 {
                    return Some(self.scene.ceiling());
                }
                // Settle for a weaker proof, with wider turns that would be wasted on the many small spans. The
                // tolerance soon passes the part's own size, which ends the loop.
                (self.tolerance, limit) = (self.tolerance * 4.0, search.work + spare.work + allowance / 16);
                let ends = spans.drain().map(|[_, low, high]| [low, high].map(f64::from_bits));
                let all = ends.reduce(|all, span| [all[0].min(span[0]), all[1].max(span[1])]);
                add(&mut spans, all);
            }
        }
        (self.tolerance > asked).then(|| self.scene.ceiling().min(self.best.area * (1.0 + self.tolerance)))
    }

    fn is_settled(&self) -> bool {
        self.scene.rules_out(self.best.area * (1.0 + self.tolerance))
    }

    /// Probes the likely angles, and returns what they leave uncovered.
    fn seed(&mut self, Range { low, high, wraps }: Range, search: &mut Search) -> Spans {
        let mut seeds = self.edge_directions(low, high);
        // A corner may leave too narrow a range to be hit by chance.
        seeds.extend(self.scene.corner.iter().flat_map(|corner| corner.angles_within(low, high)));
        let length = high - low;
        let start = if wraps { seeds.first().copied().unwrap_or(low) } else { low };
        if !wraps {
            seeds.extend([low, high]);
        }
        // An error below this is far inside the tolerance, for any rectangle that is not a sliver.
        self.outlines = outlines(self.scene, self.scene.area.sqrt() * self.tolerance / 128.0);
        if let Some(coarse) = self.outlines.first() {
            // A good area to beat keeps the probes on coarse outlines.
            for degrees in seeds.iter().copied().chain((0..6).map(|step| low + length * (f64::from(step) + 0.5) / 6.0))
            {
                let mut judge = Judge::fixed(&self.scene.rules, Direction::new(degrees), self.best.area, coarse.error);
                search.run(&coarse.source, &mut judge);
                self.best.offer(judge.found);
            }
        }
        let mut open = vec![[start, start + length]];
        for seed in seeds {
            let images = if wraps { [seed, seed + length] } else { [seed; 2] };
            let is_open = open.iter().any(|span| images.iter().any(|image| (span[0]..=span[1]).contains(image)));
            if !is_open || self.is_settled() {
                continue;
            }
            let (turn, found) = self.probe(seed, length / 2.0, search);
            self.best.offer(found);
            if let Some(turn) = turn {
                for image in images {
                    let rest = |&[low, high]: &[f64; 2]| [[low, high.min(image - turn)], [low.max(image + turn), high]];
                    open = open.iter().flat_map(rest).filter(|span| span[0] < span[1]).collect();
                }
            }
        }
        let mut spans = Spans::new();
        add(&mut spans, open);
        spans
    }

    /// The angles in the range at which a side lies along one of the longest edges.
    fn edge_directions(&self, low: f64, high: f64) -> Vec<f64> {
        let mut longest = [(0.0, [0.0; 2]); SEEDS];
        for along in self.scene.chains.edges().map(|(a, b, _)| [b[0] - a[0], b[1] - a[1]]) {
            if squared_length(along) > longest[SEEDS - 1].0 {
                longest[SEEDS - 1] = (squared_length(along), along);
                longest.sort_by(|a, b| b.0.total_cmp(&a.0));
            }
        }
        let first = longest.map(|(_, [x, y])| low + (y.atan2(x).to_degrees() - low).rem_euclid(90.0));
        first.into_iter().flat_map(|degrees| [degrees, degrees + 90.0]).filter(|&degrees| degrees < high).collect()
    }

    /// Searches one angle, on the coarsest outline that tells enough. Returns the turn that it proves, which need not
    /// exceed `wanted`, or `None` if it proves none; and any better candidate.
    fn probe(&self, degrees: f64, wanted: f64, search: &mut Search) -> (Option<f64>, Option<Candidate>) {
        let mut best = self.best;
        // A little more than wanted, so that rounding leaves no crumb of the span.
        let sin = (wanted.to_radians() * 1.001).clamp(4.0 * NARROWEST_SIN, WIDEST_SIN);
        let [width, height] = best.found.map_or([best.area.sqrt(); 2], |found| found.free.size());
        let coarse = self.outlines.iter().map(|outline| (&outline.source, outline.error));
        for (source, error) in coarse.chain([(&self.scene.source, 0.0)]) {
            // At this sine, the outline's error loosens the bound about as much as the turn does.
            let least_sin = if error > 0.0 {
                2.0 * error * (width + height) / (width * width + height * height)
            } else {
                NARROWEST_SIN
            };
            if least_sin.is_nan() || least_sin > sin / 2.0 {
                continue;
            }
            let mut judge = Judge::turning(
                &self.scene.rules,
                Direction::new(degrees),
                best.area,
                error,
                self.tolerance,
                [least_sin, sin],
            );
            search.run(source, &mut judge);
            best.offer(judge.found);
            if let Some(sin) = judge.proven_sin() {
                return (Some(sin.asin().to_degrees()), best.found);
            }
        }
        (None, best.found)
    }
}

fn add(spans: &mut Spans, more: impl IntoIterator<Item = [f64; 2]>) {
    spans.extend(
        more.into_iter().filter(|[low, high]| low < high).map(|[low, high]| [high - low, low, high].map(f64::to_bits)),
    );
}

#[cfg(test)]
mod tests {
    use super::super::scene::Setting;
    use super::super::{Angles, Options, Region, find};
    use super::*;
    use crate::Fit;

    /// The real cap takes seconds to reach, so this one is lowered.
    #[test]
    fn a_capped_search_still_gives_a_true_bound() {
        let region = Region::from_ring(&[[0.0, 0.0], [10.0, 0.0], [10.0, 10.0], [0.0, 10.0], [-0.1, 5.0]]).unwrap();
        for (fit, is_undecided) in
            [(Fit::new().aspect("7".parse().unwrap()), false), (Fit::new().size(13.0, 1.1), true)]
        {
            let options = Options::new().fit(fit).angles(Angles::ANY);
            let limits = options.limits().unwrap();
            let (part, placed) = (&region.parts()[0], Default::default());
            let setting =
                Setting { part, options: &options, limits, is_one_of_several: false, placed, placed_area: 0.0 };
            let scene = Scene::new(&setting);
            let mut turner = Turner { allowance: 0, ..Turner::new(&scene, 0.0, 1e-3) };
            let bound = turner.cover(Range { low: 5.0, high: 60.0, wraps: false }, &mut Search::default()).unwrap();
            assert!(bound >= find(&region, &options).unwrap().area() && bound > turner.best.area * 1.001);
            assert_eq!(turner.best.found.is_none(), is_undecided);
        }
    }
}
