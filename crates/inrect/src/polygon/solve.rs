//! Rectangles in some parts, one after another. Each part remembers what its last search proved, so a round searches
//! only those that could still win.

use super::attempt::attempt;
use super::budget::Budget;
use super::relocate::Relocation;
use super::scene::Scene;
use super::search::Search;
use super::setting::Setting;
use super::site::Site;
use super::tiling::Tiling;
use super::{Answer, Options, Rectangle, Region, exact};
use crate::Error;
use crate::order::Order;

/// A further rectangle below this share of the first is a crumb that rounding left.
const CRUMB: f64 = 1e-9;

/// Far from the origin, the areas of two equal parts may differ by this fraction.
const AREA_ROUNDING: f64 = 1e-6;

/// If the scale at a part's first rectangle differs by more than this from the one that was used, the rectangle is
/// sought again with its own.
const RECENTRED_DISTORTION: f64 = 1e-4;

/// A rectangle that is moved to a wished place gets so many more projections, at most.
const PROJECTIONS: usize = 4;

struct Known<'a> {
    setting: Setting<'a>,
    /// With a rectangle, the part's best. Without, only its bound is known.
    answer: Answer,
    is_in_budget: bool,
    /// Whether its projection is that of a wished place, and stays there.
    is_pinned: bool,
    /// Its scene as it was searched, if that will be needed again.
    built: Option<Box<(Scene<'a>, Site<'a>)>>,
    /// What is left of it, once a rectangle has been taken.
    rest: Option<Box<(Scene<'a>, Tiling<'a>)>>,
}

pub(super) fn solve(region: &Region, options: &Options) -> Result<Vec<Vec<Answer>>, Error> {
    let limits = options.limits()?;
    let layers = options.layers(region.ground)?;
    let unsearched = |part| Known::new(Setting::new(part, options, limits, &layers, region.ground));
    let mut parts: Vec<Known> = region.parts().iter().map(unsearched).collect();
    parts.iter().try_for_each(|known| known.setting.check_obstacles())?;
    let together = if options.each_part { 1 } else { parts.len().max(1) };
    for (group, given) in parts.chunks_mut(together).zip(region.parts().chunks(together)) {
        group[0].setting.orient(given)?;
        let Setting { centroid, bearing, .. } = group[0].setting;
        group.iter_mut().for_each(|known| (known.setting.centroid, known.setting.bearing) = (centroid, bearing));
    }
    let mut search = Search::new(Budget::new(options.effort, options.cancel.clone()));
    let mut solve_together = |parts: &mut [Known]| {
        let mut answers = several(parts, options, &mut search)?;
        for rectangle in answers.iter_mut().filter_map(|answer| answer.rectangle.as_mut()) {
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

/// Up to the count of answers with a rectangle. One without follows only if it is the first, or is undecided.
fn several(parts: &mut [Known], options: &Options, search: &mut Search) -> Result<Vec<Answer>, Error> {
    let mut answers = Vec::<Answer>::new();
    while answers.len() < options.count {
        let least = answers.first().map_or(0.0, |first| CRUMB * first.area());
        let (mut answer, mut winner) = round(parts, least, search)?;
        if let Some(home) = winner.filter(|_| options.fit.placement.is_some()) {
            (answer, winner) = placed(parts, answer, home, least, search)?;
        }
        answer.capped &= answer.upper_bound > answer.area() * (1.0 + options.tolerance);
        if answer.rectangle.is_some() || answer.capped || answers.is_empty() {
            answers.push(answer);
        }
        let Some(winner) = winner.filter(|_| answers.len() < options.count) else { break };
        parts[winner].take();
        search.budget.add_rectangle();
    }
    Ok(answers)
}

/// The best answer above `least` in all parts, and the index of its part.
fn round(parts: &mut [Known], least: f64, search: &mut Search) -> Result<(Answer, Option<usize>), Error> {
    // Solved parts first, and then the most promising.
    let promise = |known: &Known| (known.answer.area(), known.answer.upper_bound);
    parts.order_stably_by(|a, b| promise(b).partial_cmp(&promise(a)).unwrap_or(std::cmp::Ordering::Equal));
    let (mut best, mut winner) = (Answer::NOTHING, None);
    for (index, known) in parts.iter_mut().enumerate() {
        let to_beat = best.area().max(least);
        if known.answer.rectangle.is_none() && known.answer.upper_bound > to_beat {
            known.search(to_beat, search)?;
        }
        if known.answer.area() > to_beat {
            (best.rectangle, winner) = (known.answer.rectangle, Some(index));
        }
        best.upper_bound = best.upper_bound.max(known.answer.upper_bound);
        best.capped |= known.answer.capped;
        best.distortion = best.distortion.max(known.answer.distortion);
    }
    Ok((best, winner))
}

/// A round's answer, moved to the place that is wished for. On the ground its lengths may be wrong there, so the part is
/// then projected at that place, and the round is played again.
fn placed(
    parts: &mut [Known],
    mut answer: Answer,
    mut home: usize,
    least: f64,
    search: &mut Search,
) -> Result<(Answer, Option<usize>), Error> {
    for projections_left in (0..=PROJECTIONS).rev() {
        let Some(winner) = answer.rectangle else { break };
        let (index, moved) = best_place(parts, home, winner, search)?;
        let (known, [_, y]) = (&mut parts[index], exact::centre(&moved.corners));
        if projections_left == 0 || known.rest.is_some() || known.setting.distortion_at(y) <= RECENTRED_DISTORTION {
            (answer.rectangle, known.answer.rectangle, home) = (Some(moved), Some(moved), index);
            break;
        }
        known.pin_at(y);
        match round(parts, least, search)? {
            (again, Some(winner)) => (answer, home) = (again, winner),
            // It fits only where it was found. A round sorts the parts, so its own is sought again.
            (_, None) => {
                parts.iter_mut().filter(|known| known.is_pinned).for_each(Known::unpin);
                return round(parts, least, search);
            }
        }
    }
    Ok((answer, Some(home)))
}

/// Where a winner from one part goes, among all parts in which its size may fit.
fn best_place(
    parts: &mut [Known],
    home: usize,
    winner: Rectangle,
    search: &mut Search,
) -> Result<(usize, Rectangle), Error> {
    let (mut best, mut relocation) = (home, Relocation::new(winner, &parts[home].setting));
    for index in [home].into_iter().chain((0..parts.len()).filter(|&index| index != home)) {
        if search.budget.is_cancelled() {
            break;
        }
        let known = &mut parts[index];
        let may_fit = known.answer.upper_bound * (1.0 + AREA_ROUNDING) >= winner.area();
        if may_fit && relocation.may_gain_in(&known.setting) && (index == home || known.setting.allows(winner.angle)) {
            let (scene, site) = known.whole();
            if relocation.try_in(scene, site, index == home, &mut search.budget)? {
                best = index;
            }
        }
    }
    if search.budget.is_cancelled() { Err(Error::Cancelled) } else { Ok((best, relocation.best)) }
}

impl<'a> Known<'a> {
    fn whole(&mut self) -> (&Scene<'a>, &Site<'a>) {
        if let Some((scene, tiling)) = self.rest.as_deref() {
            return (scene, tiling.whole().expect("a part is cut only where rectangles line up"));
        }
        let (scene, site) = &**self.built.get_or_insert_with(|| Box::new(Scene::new(self.setting)));
        (scene, site)
    }

    fn new(setting: Setting<'a>) -> Self {
        let answer = Answer { upper_bound: setting.area() * stretch(&setting), ..Answer::NOTHING };
        Self { setting, answer, is_in_budget: false, is_pinned: false, built: None, rest: None }
    }

    fn pin_at(&mut self, y: f64) {
        self.setting.project_at(y);
        *self = Self { is_in_budget: self.is_in_budget, is_pinned: true, ..Self::new(self.setting) };
    }

    fn unpin(&mut self) {
        if self.rest.is_none() {
            *self = Self { is_in_budget: self.is_in_budget, ..Self::new(self.setting) };
        }
    }

    fn search(&mut self, to_beat: f64, search: &mut Search) -> Result<(), Error> {
        if let Some((scene, tiling)) = self.rest.as_deref_mut() {
            self.answer = tiling.best(scene, to_beat, search)?;
        } else {
            self.search_whole(to_beat / stretch(&self.setting), search)?;
            if let Some([_, y]) = self.answer.rectangle.map(|rectangle| rectangle.center())
                && !self.is_pinned
                && self.setting.distortion_at(y) > RECENTRED_DISTORTION
            {
                self.setting.project_at(y);
                self.search_whole(to_beat, search)?;
            }
        }
        self.answer.distortion = self.setting.distortion();
        Ok(())
    }

    fn search_whole(&mut self, to_beat: f64, search: &mut Search) -> Result<(), Error> {
        let (scene, site) = Scene::new(self.setting);
        if !std::mem::replace(&mut self.is_in_budget, true) {
            search.budget.add_part(site.stage.chains.points.len());
        }
        self.answer = attempt(&scene, &site, to_beat, search)?;
        let is_needed = self.setting.options.count > 1 || self.setting.options.fit.placement.is_some();
        self.built = is_needed.then(|| Box::new((scene, site)));
        Ok(())
    }

    /// Takes its best rectangle out of it.
    fn take(&mut self) {
        let Some(rectangle) = self.answer.rectangle.take() else { return };
        let (scene, tiling) = &mut **self.rest.get_or_insert_with(|| {
            let (scene, site) = self.built.take().map_or_else(|| Scene::new(self.setting), |built| *built);
            let tiling = Tiling::new(&scene, site);
            Box::new((scene, tiling))
        });
        tiling.take(scene, &rectangle);
    }
}

/// By how much an area may still grow when the part's projection moves to its first rectangle.
fn stretch(setting: &Setting) -> f64 {
    let distortion = setting.distortion();
    if distortion > RECENTRED_DISTORTION { (1.0 + distortion).powi(2) } else { 1.0 }
}
