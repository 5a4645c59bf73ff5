//! One search of some parts: the largest first, each against the best so far.

use super::angles::{Direction, Kind};
use super::chains::Chains;
use super::limits::Limits;
use super::place::{lying, place};
use super::polish::polish;
use super::region::Part;
use super::scene::Scene;
use super::search::{Candidate, Judge, Search};
use super::turn::{Range, Turner};
use super::{Answer, Options, Region};
use crate::Error;

/// The share of the tolerance that the proof uses. The rest is room for pulling the result in.
const PROOF_SHARE: f64 = 0.95;

/// How far rounding can move a side in the search, in units of `f64::EPSILON` × the scene's extent.
const ROUNDING: f64 = 8.0;

pub(super) struct Solver<'a> {
    options: &'a Options,
    limits: Limits,
    parts: Vec<&'a Part>,
    is_repaired: bool,
    search: Search,
}

impl<'a> Solver<'a> {
    pub fn new(region: &Region, parts: &'a [Part], options: &'a Options) -> Result<Self, Error> {
        let mut parts: Vec<&Part> = parts.iter().collect();
        parts.sort_by(|a, b| b.area.total_cmp(&a.area));
        Ok(Self {
            options,
            limits: options.limits()?,
            parts,
            is_repaired: region.is_repaired(),
            search: Search::default(),
        })
    }

    pub fn solve(&mut self) -> Answer {
        let mut answer = Answer { rectangle: None, upper_bound: 0.0, capped: false };
        for index in 0..self.parts.len() {
            let part = self.parts[index];
            if part.area * self.options.scale[0] * self.options.scale[1] <= answer.area() {
                break;
            }
            let scene = Scene::new(part, self.options, self.limits);
            let in_part = self.solve_scene(&scene, answer.area());
            answer = Answer {
                rectangle: in_part.rectangle.filter(|_| in_part.area() > answer.area()).or(answer.rectangle),
                upper_bound: in_part.upper_bound.max(answer.upper_bound),
                capped: in_part.capped || answer.capped,
            };
        }
        answer.capped &= answer.upper_bound > answer.area() * (1.0 + self.options.tolerance);
        answer
    }

    /// The best rectangle above `to_beat`, with a bound on all of the scene's rectangles.
    fn solve_scene(&mut self, scene: &Scene, to_beat: f64) -> Answer {
        if scene.rules_out(to_beat) || scene.rules_out_point() {
            return Answer { rectangle: None, upper_bound: to_beat, capped: false };
        }
        let (found, bound, capped) = self.best_candidate(scene, to_beat);
        let rectangle = found.and_then(|found| place(scene, &found, &Chains::default(), self.is_repaired));
        let rounding =
            found.map_or(0.0, |found| ROUNDING * f64::EPSILON * scene.extent * found.free.size().iter().sum::<f64>());
        let sides_can_swap = self.limits.symmetric && self.options.angles.0 == Kind::Any;
        Answer {
            rectangle: rectangle.map(|rectangle| if sides_can_swap { lying(rectangle) } else { rectangle }),
            upper_bound: (bound + rounding)
                .min(scene.ceiling())
                .max(rectangle.map_or(0.0, |rectangle| rectangle.area())),
            capped: capped || rectangle.is_some() != found.is_some(),
        }
    }

    /// The best candidate above `to_beat`, a bound on all, and whether the cap on work widened that bound.
    fn best_candidate(&mut self, scene: &Scene, to_beat: f64) -> (Option<Candidate>, f64, bool) {
        let period = if self.limits.symmetric { 90.0 } else { 180.0 };
        let range = match &self.options.angles.0 {
            Kind::One(degrees) => return self.best_of(scene, &[*degrees], to_beat),
            Kind::List(degrees) => return self.best_of(scene, degrees, to_beat),
            &Kind::Range(low, high) => Range { low, high: high.min(low + period), wraps: false },
            Kind::Any => Range { low: 0.0, high: period, wraps: true },
        };
        let tolerance = self.options.tolerance * PROOF_SHARE;
        let mut turner = Turner::new(scene, &mut self.search, to_beat, tolerance);
        let wider_bound = turner.cover(range);
        let Some(winner) = turner.found else {
            return (None, wider_bound.unwrap_or(to_beat * (1.0 + tolerance)), wider_bound.is_some());
        };
        let bound = wider_bound.unwrap_or(winner.area * (1.0 + tolerance));
        let is_perfect = scene.rules_out(winner.area * (1.0 + Judge::TIE));
        let best = if is_perfect { winner } else { polish(scene, &mut self.search, winner, range, tolerance) };
        (Some(best), bound, wider_bound.is_some())
    }

    fn best_of(&mut self, scene: &Scene, angles: &[f64], mut area: f64) -> (Option<Candidate>, f64, bool) {
        let mut found = None;
        for &degrees in angles {
            let mut judge = Judge::fixed(scene, Direction::new(degrees), area, 0.0);
            self.search.run(&scene.source, &mut judge);
            (area, found) = (judge.found.map_or(area, |found| found.area), judge.found.or(found));
        }
        (found, area * (1.0 + Judge::TIE), false)
    }
}
