//! The best rectangle in one part: search, polish, place.

use super::angles::{Direction, Kind};
use super::place::{REPORTED_SLACKS, lying, place, settle};
use super::polish::polish;
use super::scene::Scene;
use super::search::{Candidate, Judge, Search};
use super::spans::Span;
use super::turn::{Best, Proof, Range, Turner};
use super::{Answer, Rectangle};
use crate::Error;

/// The share of the tolerance that the proof uses. The rest is room for pulling the result in.
const PROOF_SHARE: f64 = 0.95;

/// How far rounding can move a side in the search, in units of `f64::EPSILON` × the scene's extent.
const ROUNDING: f64 = 8.0;

/// A candidate if any beat the given area, and what is proven of all.
struct Outcome {
    found: Option<Candidate>,
    bound: f64,
    capped: bool,
}

/// The best rectangle above `to_beat`, with a bound on all of the part's rectangles.
pub(super) fn attempt(scene: &Scene, to_beat: f64, search: &mut Search) -> Result<Answer, Error> {
    if scene.rules_out(to_beat) || scene.rules_out_point() {
        return Ok(Answer { upper_bound: to_beat, ..Answer::NOTHING });
    }
    let angles = &scene.setting.options.angles.0;
    let Outcome { found, bound, capped } = best_at(scene, angles, to_beat, search);
    if search.budget.is_cancelled() {
        return Err(Error::Cancelled);
    }
    let rectangle = found.and_then(|found| place(scene, &found));
    let side_error = ROUNDING * f64::EPSILON * scene.extent + if scene.is_rounded { scene.ulp } else { 0.0 };
    let rounding = found.map_or(0.0, |found| side_error * found.free.size().iter().sum::<f64>());
    let upper_bound = (bound + rounding).min(scene.ceiling());
    let sides_can_swap = scene.rules.limits.symmetric && *angles == Kind::Any;
    Ok(Answer {
        rectangle: rectangle.map(|rectangle| if sides_can_swap { lying(rectangle) } else { rectangle }),
        upper_bound: rectangle.map_or(upper_bound, |rectangle| bound_over(scene, &rectangle, upper_bound)),
        capped: capped || rectangle.is_some() != found.is_some(),
        distortion: 0.0,
    })
}

/// A side that is within the slack of its minimum is reported as that minimum, which may lift the area past the bound.
/// Any more would be a false proof.
fn bound_over(scene: &Scene, rectangle: &Rectangle, bound: f64) -> f64 {
    let [width, height] = [0, 1].map(|axis| rectangle.size[axis] - REPORTED_SLACKS * scene.rules.limits.slack[axis]);
    debug_assert!(width * height <= bound, "{rectangle:?} is above the bound {bound}");
    bound.max(rectangle.area())
}

fn best_at(scene: &Scene, angles: &Kind, to_beat: f64, search: &mut Search) -> Outcome {
    let period = if scene.rules.limits.symmetric { 90.0 } else { 180.0 };
    let mut outcome = match angles {
        Kind::One(degrees) => best_of(scene, &[*degrees], to_beat, search),
        Kind::List(degrees) => best_of(scene, degrees, to_beat, search),
        &Kind::Range(low, high) => best_within(
            scene,
            Range { span: Span { low, high: high.min(low + period) }, wraps: false },
            to_beat,
            search,
        ),
        Kind::Any => best_within(scene, Range { span: Span { low: 0.0, high: period }, wraps: true }, to_beat, search),
    };
    if scene.setting.options.count > 1 && scene.rules.point.is_none() && !scene.rules.limits.is_free {
        outcome.found = outcome.found.map(|found| settle(scene, found));
    }
    outcome
}

fn best_of(scene: &Scene, angles: &[f64], area: f64, search: &mut Search) -> Outcome {
    let mut best = Best { area, found: None };
    for &degrees in angles.iter().filter(|&&degrees| scene.corner.as_ref().is_none_or(|corner| corner.allows(degrees)))
    {
        let mut judge = Judge::fixed(&scene.rules, Direction::new(degrees), best.area, 0.0);
        search.run(&scene.source, &mut judge);
        best.offer(judge.found);
    }
    Outcome { found: best.found, bound: best.area * (1.0 + Judge::TIE), capped: false }
}

fn best_within(scene: &Scene, range: Range, to_beat: f64, search: &mut Search) -> Outcome {
    let tolerance = scene.setting.options.tolerance * PROOF_SHARE;
    let mut turner = Turner::new(scene, to_beat, tolerance);
    let Proof { bound, capped } = turner.cover(range, search);
    let winner = turner.best.found;
    let is_perfect = |winner: &Candidate| scene.rules_out(winner.area * (1.0 + Judge::TIE));
    let found =
        winner.map(|winner| if is_perfect(&winner) { winner } else { polish(scene, search, winner, range, tolerance) });
    Outcome { found, bound, capped }
}
