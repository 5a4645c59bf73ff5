//! Rectangles in some parts, one after another. Each part remembers what its last search proved, so a round searches
//! only those that could still win.

use super::attempt::attempt;
use super::chains::Chains;
use super::limits::Limits;
use super::region::Part;
use super::scene::Setting;
use super::search::Search;
use super::{Answer, Options};

/// A further rectangle below this share of the first is a crumb that rounding left.
const CRUMB: f64 = 1e-9;

struct Known<'a> {
    setting: Setting<'a>,
    /// With a rectangle, the part's best. Without, only its bound is known.
    answer: Answer,
}

/// Up to `count` answers with a rectangle. One without follows only if it is the first, or is undecided.
pub(super) fn solve(parts: &[Part], options: &Options, limits: Limits, count: usize) -> Vec<Answer> {
    let unsearched = |part| {
        let setting = Setting {
            part,
            options,
            limits,
            is_one_of_several: count > 1,
            placed: Chains::default(),
            placed_area: 0.0,
        };
        Known { answer: Answer { upper_bound: setting.free_area(), ..Answer::NOTHING }, setting }
    };
    let mut parts: Vec<Known> = parts.iter().map(unsearched).collect();
    let (mut answers, mut search) = (Vec::<Answer>::new(), Search::default());
    while answers.len() < count {
        let (answer, winner) =
            round(&mut parts, answers.first().map_or(0.0, |first| CRUMB * first.area()), &mut search);
        let answer = Answer {
            capped: answer.capped && answer.upper_bound > answer.area() * (1.0 + options.tolerance),
            ..answer
        };
        if answer.rectangle.is_some() || answer.capped || answers.is_empty() {
            answers.push(answer);
        }
        let Some((winner, rectangle)) = winner.zip(answer.rectangle).filter(|_| answers.len() < count) else { break };
        let (Known { setting, answer }, [a, b, c, d]) = (&mut parts[winner], rectangle.corners);
        setting.placed.push([a, d, c, b, a], true);
        setting.placed_area += rectangle.area();
        answer.rectangle = None;
    }
    answers
}

/// The best answer above `least` in all parts, and the index of its part.
fn round(parts: &mut [Known], least: f64, search: &mut Search) -> (Answer, Option<usize>) {
    // Solved parts first, and then the most promising.
    let promise = |known: &Known| (known.answer.area(), known.answer.upper_bound);
    parts.sort_by(|a, b| promise(b).partial_cmp(&promise(a)).unwrap_or(std::cmp::Ordering::Equal));
    let (mut best, mut winner) = (Answer::NOTHING, None);
    for (index, known) in parts.iter_mut().enumerate() {
        let to_beat = best.area().max(least);
        if known.answer.rectangle.is_none() && known.answer.upper_bound > to_beat {
            known.answer = attempt(&known.setting, to_beat, search);
        }
        if known.answer.area() > to_beat {
            (best.rectangle, winner) = (known.answer.rectangle, Some(index));
        }
        best.upper_bound = best.upper_bound.max(known.answer.upper_bound);
        best.capped |= known.answer.capped;
    }
    (best, winner)
}
