//! Chooses the direction for a pattern with rows.

use super::capsule_index::RowFrame;
use super::directions::Directions;
use super::packer::Packer;
use super::pieces::Placer;
use crate::layout::arrangement::Arrangement;
use crate::layout::{Layout, Pattern};
use crate::polygon::geometry::Direction;
use crate::polygon::input::{Budget, FEW_DIRECTIONS, Rectangle};
use crate::{Error, Fit};

/// Of the directions that tie, this many are asked whether their columns can line up.
const MOST_TIES: usize = 8;

/// The best arrangements over the directions that were tried.
pub(super) struct RowSearch<'a, 'p> {
    packer: &'a Packer<'p>,
    budget: Budget,
    /// The arrangements with the most pieces, in the order in which they were found.
    best: Vec<(Arrangement, Direction)>,
    /// Whether an arrangement that only ties is kept.
    keeps_ties: bool,
    pub upper_bound: usize,
    pub is_capped: bool,
}

/// Returns the layout with the most pieces. If several tie, one that is a lattice wins.
pub(super) fn best(packer: &Packer, directions: &Directions) -> Result<Layout<Rectangle>, Error> {
    let mut search = RowSearch::run(packer, directions)?;
    let mut layout = Layout {
        upper_bound: search.upper_bound,
        pattern_bound: search.upper_bound,
        angle: directions.given.first().copied().unwrap_or(0.0),
        capped: search.is_capped,
        ..Layout::empty(packer.plan.pattern)
    };
    let lattice = search.best.iter_mut().position(|(arrangement, direction)| {
        arrangement.line_up(&mut packer.container(RowFrame::along(*direction), &mut search.budget))
    });
    if let Some((best, direction)) = search.best.into_iter().nth(lattice.unwrap_or(0))
        && !search.budget.is_cancelled()
    {
        let mut container = packer.container(RowFrame::along(direction), &mut search.budget);
        let rows = best.rows(&mut container);
        layout.pieces = Placer::new(packer, &mut container.index, direction).place_rows(&rows);
        layout.angle = direction.degrees;
    }
    Ok(layout)
}

impl<'a, 'p> RowSearch<'a, 'p> {
    /// Tries the directions. For a pattern without rows, it searches for mixed rows.
    pub fn run(packer: &'a Packer<'p>, directions: &Directions) -> Result<Self, Error> {
        let area_bound = packer.area_bound();
        let mut search = Self {
            packer,
            budget: packer.budget(),
            best: Vec::new(),
            // In a range, the first directions follow the edges, which matters more than columns.
            keeps_ties: directions.range.is_none() && packer.plan.pattern != Pattern::Grid,
            upper_bound: area_bound,
            is_capped: false,
        };
        for (index, &degrees) in directions.given.iter().enumerate() {
            search.is_capped =
                directions.follow_edges && index >= FEW_DIRECTIONS && search.budget.left() == 0;
            if search.is_capped || search.count() >= area_bound || search.budget.is_cancelled() {
                break;
            }
            search.try_at(degrees);
        }
        if !search.is_capped && directions.range.is_none() {
            search.upper_bound = search.count();
        }
        for degrees in directions.samples(packer.options().effort) {
            let is_over = search.budget.is_spent();
            if is_over || search.count() >= area_bound {
                break;
            }
            search.try_at(degrees);
        }
        if directions.range.is_some() && search.count() == 0 && area_bound > 0 {
            let may_fit = search.try_where_one_fits()?;
            search.upper_bound = if may_fit { area_bound } else { 0 };
            search.is_capped = may_fit && search.count() == 0;
        }
        Ok(search)
    }

    /// Returns the first direction that gave the most pieces, in degrees.
    pub fn best_degrees(&self) -> Option<f64> {
        self.best.first().map(|(_, direction)| direction.degrees)
    }

    fn count(&self) -> usize {
        self.best.first().map_or(0, |(best, _)| best.count)
    }

    /// Searches with the rows in one direction, and keeps the result if it is among the best.
    fn try_at(&mut self, degrees: f64) {
        let (direction, count, packer) = (Direction::new(degrees), self.count(), self.packer);
        let may_tie = self.keeps_ties && (1..MOST_TIES).contains(&self.best.len());
        let mut container = packer.container(RowFrame::along(direction), &mut self.budget);
        let to_beat = count - usize::from(may_tie);
        if let Some(found) = Arrangement::best(
            &mut container,
            packer.plan.pattern,
            packer.footprints,
            to_beat,
        ) {
            if found.count > count {
                self.best.clear();
            }
            self.best.push((found, direction));
        }
    }

    /// Searches for an angle at which a single piece fits, since all the samples may have missed
    /// it.
    ///
    /// Returns false if it is proven that no piece fits.
    fn try_where_one_fits(&mut self) -> Result<bool, Error> {
        let (packer, region, mut may_fit) = (self.packer, self.packer.region(), false);
        for footprint in &packer.footprints[..=usize::from(packer.plan.pattern.rotates_pieces())] {
            let fit = Fit::new().size(footprint.size[0], footprint.size[1]);
            let answer = crate::polygon::find(&region, &packer.options().clone().fit(fit))?;
            if let Some(found) = answer.rectangle {
                self.try_at(found.angle);
            }
            may_fit |= answer.upper_bound > 0.0;
        }
        Ok(may_fit)
    }
}
