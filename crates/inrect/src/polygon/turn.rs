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

use super::angles::Direction;
use super::chains::squared_length;
use super::scene::Scene;
use super::search::{Candidate, Judge, Search};
use super::simplify::{Outline, outlines};
use super::spans::{self, Span, Spans};

/// The proof that was asked for may use this share of the budget, and each weaker one this share of what is left.
const FIRST_SHARE: f64 = 7.0 / 8.0;
const LATER_SHARE: f64 = 1.0 / 2.0;

/// A weaker proof has this many times the tolerance. A very fine one goes half its way to this one, in digits.
const RELAXATION: f64 = 4.0;
const LOOSE_TOLERANCE: f64 = 1e-2;

/// A wider turn is seldom proven, and asking for it weakens every bound of the probe.
const WIDEST_SIN: f64 = 0.35;

/// A narrower turn is lost in the rounding of an angle.
const NARROWEST_SIN: f64 = 1e-15;

/// A probe asks for more than that, so that it has room to narrow.
const LEAST_ASKED_SIN: f64 = 4.0 * NARROWEST_SIN;

/// A probe asks for this much more than its span, so that rounding leaves no crumb of it.
const OVERLAP: f64 = 1.001;

/// How many of the longest edges' directions are tried first. A plot's best rectangle often lies along one.
const SEEDS: usize = 3;

/// So many evenly spread angles are tried on the coarsest outline, for a good area to beat.
const SAMPLES: u32 = 6;

/// The finest outline's error, as a share of tolerance × √area. It is far inside the tolerance, unless the best
/// rectangle is a sliver.
const FINEST_ERROR: f64 = 1.0 / 128.0;

/// From this many points a probe is worth a thread, and probes go in pairs.
const SHARED_POINTS: usize = 4096;

#[derive(Clone, Copy)]
pub(super) struct Range {
    pub span: Span,
    /// Whether the two ends are the same rectangles, so that the range may start anywhere.
    pub wraps: bool,
}

/// No rectangle in the range is larger than the bound. It is wider than the tolerance only if the cap was reached.
pub(super) struct Proof {
    pub bound: f64,
    pub capped: bool,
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

/// What one angle showed.
struct Probe {
    /// How far, either way, nothing beats the best by the tolerance. `None` if rounding hides that.
    turn: Option<f64>,
    found: Option<Candidate>,
}

pub(super) struct Turner<'a> {
    scene: &'a Scene<'a>,
    outlines: Vec<Outline>,
    pub best: Best,
    tolerance: f64,
}

impl<'a> Turner<'a> {
    pub fn new(scene: &'a Scene, area: f64, tolerance: f64) -> Self {
        let outlines = outlines(scene, FINEST_ERROR * tolerance * scene.area.sqrt());
        Self { scene, outlines, best: Best { area, found: None }, tolerance }
    }

    /// Searches the range. Whenever a share of the budget runs out, it settles for a weaker proof.
    pub fn cover(&mut self, range: Range, search: &mut Search) -> Proof {
        let mut open = self.seed(range, search);
        let (mut share, mut capped) = (FIRST_SHARE, false);
        while !self.close(&mut open, share, search) {
            // No tolerance helps without an area to apply it to.
            if self.best.area == 0.0 || search.budget.is_cancelled() {
                return Proof { bound: self.scene.ceiling(), capped: true };
            }
            // The target soon passes the part's own size, which ends the loop.
            self.tolerance = (self.tolerance * RELAXATION).max((self.tolerance * LOOSE_TOLERANCE).sqrt());
            (share, capped) = (LATER_SHARE, true);
            // Its wider turns would be wasted on the many small spans.
            spans::merge(&mut open);
        }
        Proof { bound: self.target(), capped }
    }

    fn target(&self) -> f64 {
        self.best.area * (1.0 + self.tolerance)
    }

    /// Probes the widest open spans until none is left. False if this share of the budget is not enough.
    fn close(&mut self, open: &mut Spans, share: f64, search: &mut Search) -> bool {
        let reserve = ((1.0 - share) * search.budget.left() as f64) as u64;
        let mut spare = Search::new(search.budget.lend());
        let mut is_stuck = false;
        while !self.scene.rules_out(self.target()) {
            let Some(first) = open.pop() else { return true };
            if is_stuck || search.budget.left() <= reserve || search.budget.is_cancelled() {
                open.push(first);
                return false;
            }
            let second = if self.scene.chains.points.len() >= SHARED_POINTS { open.pop() } else { None };
            for (span, Probe { turn, found }) in self.probe_both(first, second, search, &mut spare) {
                self.best.offer(found);
                match turn {
                    Some(turn) => open.extend(span.without(span.middle(), turn)),
                    None => open.push(span),
                }
                is_stuck |= turn.is_none();
            }
        }
        true
    }

    /// Side by side, if there are two spans and two threads.
    fn probe_both(
        &self,
        first: Span,
        second: Option<Span>,
        search: &mut Search,
        spare: &mut Search,
    ) -> impl Iterator<Item = (Span, Probe)> + use<> {
        let probe = |span: Span, search: &mut Search| (span, self.probe(span.middle(), span.width() / 2.0, search));
        let Some(second) = second else { return [Some(probe(first, search)), None].into_iter().flatten() };
        let (one, other) = crate::parallel::join(|| probe(first, search), || probe(second, spare));
        search.budget.collect(&mut spare.budget);
        [Some(one), Some(other)].into_iter().flatten()
    }

    /// Probes the likely angles, and returns what they leave open.
    fn seed(&mut self, Range { span, wraps }: Range, search: &mut Search) -> Spans {
        let mut seeds = self.edge_directions(span);
        let start = if wraps { seeds.first().copied().unwrap_or(span.low) } else { span.low };
        if !wraps {
            seeds.extend([span.low, span.high]);
        }
        self.sample(&seeds, span, search);
        let mut open = vec![Span { low: start, high: start + span.width() }];
        if let Some(corner) = &self.scene.corner {
            open = corner.within(open[0]);
            // It may leave too narrow a range to be hit by chance.
            seeds.extend(open.iter().map(Span::middle));
        }
        for seed in seeds {
            let images = if wraps { [seed, seed + span.width()] } else { [seed; 2] };
            let is_open = open.iter().any(|span| images.iter().any(|&image| span.holds(image)));
            if !is_open || self.scene.rules_out(self.target()) {
                continue;
            }
            let Probe { turn, found } = self.probe(seed, span.width() / 2.0, search);
            self.best.offer(found);
            let Some(turn) = turn else { continue };
            for image in images {
                open = open.into_iter().flat_map(|span| span.without(image, turn)).collect();
            }
        }
        open.into()
    }

    /// A good area to beat keeps the probes on coarse outlines.
    fn sample(&mut self, seeds: &[f64], span: Span, search: &mut Search) {
        let Some(coarse) = self.outlines.first() else { return };
        let spread = (0..SAMPLES).map(|step| span.low + span.width() * (f64::from(step) + 0.5) / f64::from(SAMPLES));
        for degrees in seeds.iter().copied().chain(spread) {
            let mut judge = Judge::fixed(&self.scene.rules, Direction::new(degrees), self.best.area, coarse.error);
            search.run(&coarse.source, &mut judge);
            self.best.offer(judge.found);
        }
    }

    /// The angles in the span at which a side lies along one of the longest edges.
    fn edge_directions(&self, Span { low, high }: Span) -> Vec<f64> {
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

    /// Searches one angle, on the coarsest outline that tells enough. The turn that it proves need not exceed `wanted`.
    fn probe(&self, degrees: f64, wanted: f64, search: &mut Search) -> Probe {
        let mut best = self.best;
        let sin = (wanted.to_radians() * OVERLAP).clamp(LEAST_ASKED_SIN, WIDEST_SIN);
        let [width, height] = best.found.map_or([best.area.sqrt(); 2], |found| found.free.size());
        // At this sine, an outline's error loosens the bound about as much as the turn does.
        let sin_like = |error: f64| 2.0 * error * (width + height) / (width * width + height * height);
        let coarse = self.outlines.iter().map(|outline| (&outline.source, outline.error, sin_like(outline.error)));
        let useful = coarse.filter(|&(_, _, least_sin)| least_sin <= sin / 2.0);
        for (source, error, least_sin) in useful.chain([(&self.scene.source, 0.0, NARROWEST_SIN)]) {
            let sines = [least_sin, sin];
            let mut judge =
                Judge::turning(&self.scene.rules, Direction::new(degrees), best.area, error, self.tolerance, sines);
            search.run(source, &mut judge);
            best.offer(judge.found);
            if let Some(sin) = judge.proven_sin() {
                return Probe { turn: Some(sin.asin().to_degrees()), found: best.found };
            }
        }
        Probe { turn: None, found: best.found }
    }
}
