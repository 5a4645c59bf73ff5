//! Finds rectangles one after another, in all parts of a region.
//!
//! Each round finds one rectangle, which then becomes a hole in its part. Every part remembers the
//! upper bound that its last search proved, and taking a rectangle cannot make that bound false. A
//! round therefore searches only the parts whose bound beats the best rectangle that is known.
//!
//! Once a rectangle has the greatest allowed size, no round can find a larger one. So if the
//! options ask for the nearest or the roomiest place, a [`Series`] supplies further rectangles of
//! that size and angle until none fits.

use super::IS_FULL;
use super::part_state::{MOST_REPROJECTIONS, PartState};
use super::ranking::{Leader, Ranking, Summary};
use super::series::Series;
use crate::Error;
use crate::order::Order;
use crate::polygon::fixed_angle::FixedAngleSearch;
use crate::polygon::geometry::centre_of;
use crate::polygon::input::{Answer, Budget, Options, Rectangle, Region};
use crate::polygon::part::PartRequest;
use crate::polygon::place::Relocation;

/// A later rectangle below this fraction of the first one's area is an artefact of rounding, and is
/// not reported.
const LEAST_AREA_FRACTION: f64 = 1e-9;

/// Far from the origin, the computed areas of two equal parts may differ by this fraction.
const AREA_ROUNDING: f64 = 1e-6;

/// A part that has lost this many rounds in a row is searched for its best rectangle, however small
/// that is. The winners shrink from round to round, so a proof that the part cannot beat one winner
/// would have to be repeated for each.
const MOST_MISSES: usize = 2;

/// The state of the rounds for a group of parts that are searched together.
struct Rounds<'a, 'b> {
    parts: &'b mut [PartState<'a>],
    ranking: Ranking,
    search: &'b mut FixedAngleSearch,
    series: Option<Series>,
}

/// An answer, and the index of the part that its rectangle lies in.
type RoundResult = (Answer, Option<usize>);

/// Implements [`polygon::solve`](crate::polygon::solve()).
pub(crate) fn solve(region: &Region, options: &Options) -> Result<Vec<Vec<Answer>>, Error> {
    let limits = options.limits()?;
    let layers = options.obstacle_groups(region.ground)?;
    let unsearched = |part| {
        PartState::new(PartRequest::new(
            part,
            options,
            limits,
            &layers,
            region.ground,
        ))
    };
    let mut parts: Vec<PartState> = region.parts().iter().map(unsearched).collect();
    for state in &parts {
        state.request.check_obstacles()?;
    }
    let together = if options.each_part {
        1
    } else {
        parts.len().max(1)
    };
    for (group, given) in parts
        .chunks_mut(together)
        .zip(region.parts().chunks(together))
    {
        group[0].request.orient(given)?;
        let PartRequest {
            centroid,
            guide_angle,
            ..
        } = group[0].request;
        for state in group {
            state.request.centroid = centroid;
            state.request.guide_angle = guide_angle;
        }
    }
    let mut search = FixedAngleSearch::new(Budget::new(options.effort, options.cancel.clone()));
    let mut solve_together = |parts: &mut [PartState]| {
        let mut answers = Rounds::new(parts, &mut search).play_all(options)?;
        for rectangle in answers
            .iter_mut()
            .filter_map(|answer| answer.rectangle.as_mut())
        {
            rectangle.longitudes = region.longitudes;
        }
        Ok(answers)
    };
    if options.each_part {
        parts.chunks_mut(1).map(solve_together).collect()
    } else {
        Ok(vec![solve_together(&mut parts)?])
    }
}

impl<'a, 'b> Rounds<'a, 'b> {
    fn new(parts: &'b mut [PartState<'a>], search: &'b mut FixedAngleSearch) -> Self {
        // Ties go to the earlier part, so this order gives them to the larger one.
        parts.order_stably_by(|a, b| b.answer.upper_bound.total_cmp(&a.answer.upper_bound));
        Self {
            ranking: Ranking::new(parts.iter().map(|state| &state.answer)),
            parts,
            search,
            series: None,
        }
    }

    /// Plays rounds until it has as many rectangles as the options ask for, or no more fit. An
    /// answer without a rectangle is included only if it is the first, or is undecided.
    fn play_all(&mut self, options: &Options) -> Result<Vec<Answer>, Error> {
        let mut answers = Vec::<Answer>::new();
        while answers.len() < options.count {
            let (mut answer, winner) = self.next(&answers, options)?;
            answer.capped &= answer.upper_bound > answer.area() * (1.0 + options.tolerance);
            if answer.rectangle.is_some() || answer.capped || answers.is_empty() {
                answers.push(answer);
            }
            let (Some(part), Some(rectangle)) = (winner, answer.rectangle) else {
                break;
            };
            if !IS_FULL || answers.len() == options.count {
                break;
            }
            self.parts[part].take(rectangle);
            self.ranking.update(part, &self.parts[part].answer);
            self.search.budget.add_rectangle();
        }
        Ok(answers)
    }

    /// Finds the rectangle that follows the `earlier` answers, at its final place.
    fn next(&mut self, earlier: &[Answer], options: &Options) -> Result<RoundResult, Error> {
        let least = earlier
            .first()
            .map_or(0.0, |first| LEAST_AREA_FRACTION * first.area());
        if options.fit.placement.is_none() {
            return self.round(least);
        }
        if IS_FULL
            && let Some(&last) = earlier.last()
            && let Some((part, rectangle)) = self.next_in_series(&last)?
        {
            let distortion = last.distortion.max(self.parts[part].request.distortion());
            return Ok((
                Answer {
                    rectangle: Some(rectangle),
                    distortion,
                    ..last
                },
                Some(part),
            ));
        }
        match self.round(least)? {
            (answer, Some(home)) => self.placed(answer, home, least),
            nothing => Ok(nothing),
        }
    }

    /// Returns another rectangle like the last one, with its part, if the last one has the greatest
    /// allowed size and another fits.
    fn next_in_series(&mut self, last: &Answer) -> Result<Option<(usize, Rectangle)>, Error> {
        let Some(model) = last
            .rectangle
            .filter(|last| last.size == self.parts[0].request.limits.max)
        else {
            return Ok(None);
        };
        let series = match &mut self.series {
            Some(series) if series.is_of(&model) => series,
            other => other.insert(Series::new(
                model,
                self.parts,
                parts_that_may_fit(&self.ranking, &model),
            )),
        };
        series.next(self.parts, &mut self.ranking, &mut self.search.budget)
    }

    /// Returns the best answer with an area above `least` in all parts. The part with the highest
    /// bound is searched first, and no part is searched twice.
    fn round(&mut self, least: f64) -> Result<RoundResult, Error> {
        let mut missed = Vec::new();
        loop {
            let Summary {
                solved,
                unsolved: Leader { area: bound, part },
                ..
            } = self.ranking.summary();
            let to_beat = solved.area.max(least);
            if bound <= to_beat {
                break;
            }
            let state = &mut self.parts[part];
            let to_beat = if state.misses < MOST_MISSES {
                to_beat
            } else {
                least
            };
            state.search(to_beat, self.search)?;
            self.ranking.set_aside(part, &state.answer);
            if state.answer.rectangle.is_none() {
                missed.push(part);
            }
        }
        for part in missed {
            self.ranking.update(part, &self.parts[part].answer);
        }
        let Summary {
            solved,
            upper_bound,
            capped,
            distortion,
            ..
        } = self.ranking.summary();
        let winner = (solved.area > least).then_some(solved.part);
        let rectangle = winner.and_then(|part| self.parts[part].answer.rectangle);
        Ok((
            Answer {
                rectangle,
                upper_bound,
                capped,
                distortion,
            },
            winner,
        ))
    }

    /// Moves a round's rectangle from the part `home` to the nearest or the roomiest place.
    ///
    /// On the ground, its lengths may be wrong at the new place. The part is then projected at that
    /// place, and the round is played again.
    fn placed(
        &mut self,
        mut answer: Answer,
        mut home: usize,
        least: f64,
    ) -> Result<RoundResult, Error> {
        for projections_left in (0..=MOST_REPROJECTIONS).rev() {
            let Some(winner) = answer.rectangle else {
                break;
            };
            let (part, moved) = self.best_place(home, winner)?;
            let (state, [_, y]) = (&mut self.parts[part], centre_of(&moved.corners));
            if projections_left == 0 || !state.needs_projection_at(y) {
                (answer.rectangle, home) = (Some(moved), part);
                break;
            }
            state.pin_at(y);
            self.ranking.update(part, &state.answer);
            match self.round(least)? {
                (again, Some(winner)) => (answer, home) = (again, winner),
                // The rectangle fits only where it was first found, so it is sought there again.
                (_, None) => {
                    for (part, state) in self.parts.iter_mut().enumerate() {
                        if state.is_pinned {
                            state.unpin();
                            self.ranking.update(part, &state.answer);
                        }
                    }
                    return self.round(least);
                }
            }
        }
        Ok((answer, Some(home)))
    }

    /// Returns the best place for a rectangle that was found in the part `home`, among all parts
    /// that may hold it. The result is the index of the part and the moved rectangle.
    fn best_place(&mut self, home: usize, winner: Rectangle) -> Result<(usize, Rectangle), Error> {
        let (mut best, mut relocation) = (home, Relocation::new(winner, &self.parts[home].request));
        let others = parts_that_may_fit(&self.ranking, &winner)
            .into_iter()
            .filter(|&part| part != home);
        for part in [home].into_iter().chain(others) {
            let state = &mut self.parts[part];
            if relocation.may_gain_in(&state.request)
                && (part == home || state.request.allows_angle(winner.angle))
            {
                let (local_part, free_space) = state.whole();
                if relocation.try_in(
                    local_part,
                    free_space,
                    part == home,
                    &mut self.search.budget,
                )? {
                    best = part;
                }
            }
        }
        Ok((best, relocation.best))
    }
}

/// Returns the parts whose upper bound does not rule out the rectangle's area.
fn parts_that_may_fit(ranking: &Ranking, rectangle: &Rectangle) -> Vec<usize> {
    ranking.reaching(rectangle.area() / (1.0 + AREA_ROUNDING))
}
