//! What is remembered about one part from round to round: its last answer, its projection, and its
//! remaining free space.

use super::IS_FULL;
use super::best_in_part::best_in_part;
use super::pockets::Pockets;
use super::tiling::Tiling;
use crate::Error;
use crate::polygon::fixed_angle::FixedAngleSearch;
use crate::polygon::input::{Answer, Rectangle};
use crate::polygon::part::{FreeSpace, LocalPart, PartRequest};

/// If the scale at a part's first rectangle differs by more than this fraction from the scale that
/// was used, the part is projected at that rectangle and searched again.
const RECENTRED_DISTORTION: f64 = 1e-4;

/// How often a part may be projected again for a rectangle that moves to the nearest or the
/// roomiest place.
pub(crate) const MOST_REPROJECTIONS: usize = 4;

/// One part during the rounds.
pub(crate) struct PartState<'a> {
    pub request: PartRequest<'a>,
    /// If this has a rectangle, it is the part's best one. Otherwise only the upper bound is known.
    pub answer: Answer,
    /// How many searches in a row have found no rectangle.
    pub misses: usize,
    /// Whether the projection is fixed at the place that a rectangle was moved to.
    pub is_pinned: bool,
    /// Whether the cap on work has been raised for this part.
    is_in_budget: bool,
    /// The part as it was prepared for the first search, if it will be needed again.
    built: Option<Box<(LocalPart<'a>, FreeSpace<'a>)>>,
    /// What is left of the part, once a rectangle has been taken from it.
    remainder: Option<Box<(LocalPart<'a>, Tiling<'a>)>>,
    /// The remainder split into pockets, for as long as those can prove the tolerance.
    pockets: Option<Box<Pockets>>,
    /// Relocated rectangles that have not yet been cut out of the remainder. They are cut out
    /// together when the free space is next needed.
    pending: Vec<Rectangle>,
}

impl<'a> PartState<'a> {
    /// Creates the state of a part that has not been searched. Its upper bound comes from its area.
    pub fn new(request: PartRequest<'a>) -> Self {
        Self {
            request,
            answer: Answer {
                upper_bound: request.area() * reprojection_gain(&request),
                ..Answer::NOTHING
            },
            misses: 0,
            is_pinned: false,
            is_in_budget: false,
            built: None,
            remainder: None,
            pockets: None,
            pending: Vec::new(),
        }
    }

    /// Returns all remaining free space, for the search for the nearest or the roomiest place.
    pub fn whole(&mut self) -> (&LocalPart<'a>, &FreeSpace<'a>) {
        self.cut_out_pending();
        if let Some((local_part, tiling)) = self.remainder.as_deref() {
            return (
                local_part,
                tiling
                    .whole()
                    .expect("a search that moves its rectangles keeps the part as one tile"),
            );
        }
        let (local_part, free_space) = &**self
            .built
            .get_or_insert_with(|| Box::new(LocalPart::new(self.request)));
        (local_part, free_space)
    }

    /// Returns the prepared part, and prepares it first if necessary.
    pub fn local_part(&mut self) -> &LocalPart<'a> {
        match self.remainder.as_deref() {
            Some((local_part, _)) => local_part,
            None => {
                &self
                    .built
                    .get_or_insert_with(|| Box::new(LocalPart::new(self.request)))
                    .0
            }
        }
    }

    /// Returns whether a rectangle at this y should be sought again with its own projection. Only a
    /// part's first rectangle may change the projection.
    pub fn needs_projection_at(&self, y: f64) -> bool {
        self.remainder.is_none() && self.request.distortion_at(y) > RECENTRED_DISTORTION
    }

    /// Fixes the projection at this y, and forgets all that was found with the old one.
    pub fn pin_at(&mut self, y: f64) {
        self.request.project_at(y);
        *self = Self {
            is_in_budget: self.is_in_budget,
            is_pinned: true,
            ..Self::new(self.request)
        };
    }

    /// Lets the projection move again and forgets the answer, unless a rectangle has already been
    /// taken.
    pub fn unpin(&mut self) {
        if self.remainder.is_none() {
            *self = Self {
                is_in_budget: self.is_in_budget,
                ..Self::new(self.request)
            };
        }
    }

    /// Searches the part for a rectangle larger than `to_beat`, and stores the result in `answer`.
    pub fn search(&mut self, to_beat: f64, search: &mut FixedAngleSearch) -> Result<(), Error> {
        self.cut_out_pending();
        if IS_FULL && let Some((local_part, tiling)) = self.remainder.as_deref_mut() {
            let in_pockets = match (&mut self.pockets, tiling.whole()) {
                (Some(pockets), Some(free_space)) => {
                    pockets.best(local_part, free_space, to_beat, search)?
                }
                _ => None,
            };
            self.answer = match in_pockets {
                Some(answer) => answer,
                None => {
                    self.pockets = None;
                    tiling.best(local_part, to_beat, search)?
                }
            };
        } else {
            self.search_whole(to_beat / reprojection_gain(&self.request), search)?;
            if let Some([_, y]) = self.answer.rectangle.map(|rectangle| rectangle.center())
                && !self.is_pinned
                && self.needs_projection_at(y)
            {
                self.request.project_at(y);
                self.search_whole(to_beat, search)?;
            }
        }
        self.answer.distortion = self.request.distortion();
        self.misses = if self.answer.rectangle.is_some() {
            0
        } else {
            self.misses + 1
        };
        Ok(())
    }

    /// Prepares and searches a part from which no rectangle has been taken.
    fn search_whole(&mut self, to_beat: f64, search: &mut FixedAngleSearch) -> Result<(), Error> {
        let (local_part, free_space) = LocalPart::new(self.request);
        if !self.is_in_budget {
            self.is_in_budget = true;
            search
                .budget
                .add_part(free_space.edge_set.chains.points.len());
        }
        self.answer = best_in_part(&local_part, &free_space, to_beat, search)?;
        let is_needed =
            self.request.options.count > 1 || self.request.options.fit.placement.is_some();
        self.built = is_needed.then(|| Box::new((local_part, free_space)));
        Ok(())
    }

    /// Removes a rectangle from the part. The upper bound stays true, and is kept.
    pub fn take(&mut self, rectangle: Rectangle) {
        let (local_part, tiling) = &mut **self.remainder.get_or_insert_with(|| {
            let (local_part, free_space) = self
                .built
                .take()
                .map_or_else(|| LocalPart::new(self.request), |built| *built);
            self.pockets =
                Pockets::new(&local_part, &free_space.edge_set, self.answer).map(Box::new);
            let tiling = Tiling::new(&local_part, free_space);
            Box::new((local_part, tiling))
        });
        self.answer.rectangle = None;
        if let Some(pockets) = &mut self.pockets {
            pockets.take(local_part, &rectangle);
        }
        if self.request.options.fit.placement.is_some() {
            self.pending.push(rectangle);
        } else {
            tiling.take(local_part, &rectangle);
        }
    }

    fn cut_out_pending(&mut self) {
        if IS_FULL
            && !self.pending.is_empty()
            && let Some((local_part, tiling)) = self.remainder.as_deref_mut()
        {
            tiling.take_from_whole(local_part, &std::mem::take(&mut self.pending));
        }
    }
}

/// Returns the factor by which an area may still grow when the part is projected at its first
/// rectangle.
fn reprojection_gain(request: &PartRequest) -> f64 {
    let distortion = request.distortion();
    if distortion > RECENTRED_DISTORTION {
        (1.0 + distortion).powi(2)
    } else {
        1.0
    }
}
