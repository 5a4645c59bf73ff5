//! The best rectangle in one part: search, polish, place.

use super::Answer;
use super::angles::{Direction, Kind};
use super::place::{lying, outer_box, place, settle};
use super::polish::polish;
use super::scene::{Scene, Setting};
use super::search::{Candidate, Judge, Search};
use super::turn::{Best, Range, Turner};

/// The share of the tolerance that the proof uses. The rest is room for pulling the result in.
const PROOF_SHARE: f64 = 0.95;

/// How far rounding can move a side in the search, in units of `f64::EPSILON` × the scene's extent.
const ROUNDING: f64 = 8.0;

/// A rectangle that misses its clearance by less than this share of its shorter side is just pulled in.
const NEGLIGIBLE_SHORTFALL: f64 = 1e-10;

/// Arcs converge in a handful of refinements. After this many, a slightly larger clearance is used instead.
const MAX_REFINEMENTS: usize = 64;

/// A candidate if any beat the given area, and what is proven of all.
struct Outcome {
    found: Option<Candidate>,
    bound: f64,
    capped: bool,
}

/// The best rectangle above `to_beat`, with a bound on all of the part's rectangles.
pub(super) fn attempt(setting: &Setting, to_beat: f64, search: &mut Search) -> Answer {
    let mut scene = Scene::new(setting);
    if scene.rules_out(to_beat) || scene.rules_out_point() {
        return Answer { upper_bound: to_beat, ..Answer::NOTHING };
    }
    let mut outcome = best_at(&scene, &setting.options.angles.0, to_beat, search);
    if scene.clearance.is_some() {
        outcome = keep_clear(&mut scene, outcome, to_beat, search);
    }
    let Outcome { found, bound, capped } = outcome;
    let rectangle = found.and_then(|found| place(&scene, &found));
    let rounding =
        found.map_or(0.0, |found| ROUNDING * f64::EPSILON * scene.extent * found.free.size().iter().sum::<f64>());
    let sides_can_swap = scene.limits.symmetric && setting.options.angles.0 == Kind::Any;
    Answer {
        rectangle: rectangle.map(|rectangle| if sides_can_swap { lying(rectangle) } else { rectangle }),
        upper_bound: (bound + rounding).min(scene.ceiling()).max(rectangle.map_or(0.0, |rectangle| rectangle.area())),
        capped: capped || rectangle.is_some() != found.is_some(),
    }
}

fn best_at(scene: &Scene, angles: &Kind, to_beat: f64, search: &mut Search) -> Outcome {
    let period = if scene.limits.symmetric { 90.0 } else { 180.0 };
    let mut outcome = match angles {
        Kind::One(degrees) => best_of(scene, &[*degrees], to_beat, search),
        Kind::List(degrees) => best_of(scene, degrees, to_beat, search),
        &Kind::Range(low, high) => {
            best_within(scene, Range { low, high: high.min(low + period), wraps: false }, to_beat, search)
        }
        Kind::Any => best_within(scene, Range { low: 0.0, high: period, wraps: true }, to_beat, search),
    };
    if scene.setting.is_one_of_several && scene.point.is_none() && !scene.limits.is_free {
        outcome.found = outcome.found.map(|found| settle(scene, found));
    }
    outcome
}

fn best_of(scene: &Scene, angles: &[f64], area: f64, search: &mut Search) -> Outcome {
    let mut best = Best { area, found: None };
    for &degrees in angles {
        let mut judge = Judge::fixed(scene, Direction::new(degrees), best.area, 0.0);
        search.run(&scene.source, &mut judge);
        best.offer(judge.found);
    }
    Outcome { found: best.found, bound: best.area * (1.0 + Judge::TIE), capped: false }
}

fn best_within(scene: &Scene, range: Range, to_beat: f64, search: &mut Search) -> Outcome {
    let tolerance = scene.setting.options.tolerance * PROOF_SHARE;
    let mut turner = Turner::new(scene, to_beat, tolerance);
    let (wider_bound, winner) = (turner.cover(range, search), turner.best.found);
    let bound = wider_bound.unwrap_or(winner.map_or(to_beat, |winner| winner.area) * (1.0 + tolerance));
    let is_perfect = |winner: &Candidate| scene.rules_out(winner.area * (1.0 + Judge::TIE));
    let found =
        winner.map(|winner| if is_perfect(&winner) { winner } else { polish(scene, search, winner, range, tolerance) });
    Outcome { found, bound, capped: wider_bound.is_some() }
}

/// Refines the clearance's arcs until the result keeps the true distance. A range of angles is searched again only if
/// that costs the winning angle more than the tolerance allows.
fn keep_clear(scene: &mut Scene, mut outcome: Outcome, to_beat: f64, search: &mut Search) -> Outcome {
    let options = scene.setting.options;
    for _ in 0..MAX_REFINEMENTS {
        let Some(found) = &mut outcome.found else { return outcome };
        let outer = outer_box(scene, found);
        let shorter = outer.size()[0].min(outer.size()[1]) - 2.0 * scene.limits.margin;
        let negligible = (NEGLIGIBLE_SHORTFALL * shorter)
            .max(scene.limits.slack[0].min(scene.limits.slack[1]))
            .max(8.0 * f64::EPSILON * scene.extent);
        let shortfall =
            scene.clearance.as_mut().map_or(0.0, |clearance| clearance.refine(found.direction, outer, negligible));
        if shortfall <= negligible {
            found.free = outer.shrunk(shortfall);
            return outcome;
        }
        scene.redraw(false);
        let same_angle =
            options.angles.is_range().then(|| best_at(scene, &Kind::One(found.direction.degrees), to_beat, search));
        let still_proven =
            |again: &Candidate| outcome.bound <= again.area * (1.0 + options.tolerance * PROOF_SHARE.midpoint(1.0));
        outcome = match same_angle.and_then(|again| again.found).filter(still_proven) {
            Some(again) => Outcome { found: Some(again), ..outcome },
            None => best_at(scene, &options.angles.0, to_beat, search),
        };
    }
    scene.redraw(true);
    Outcome { found: best_at(scene, &options.angles.0, to_beat, search).found, capped: true, ..outcome }
}
