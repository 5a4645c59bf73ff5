//! The best rectangle so far, and what a box must measure in order to replace it.
//!
//! A box is a rectangle of inside pixels, before any limits on size or ratio are applied to it.

use std::cmp::Reverse;

use super::Rect;
use super::sizing::{Requirement, Sizing};

/// A key that orders rectangles from worst to best: by area, and then by the rule for ties.
pub(super) type Rank = (u64, Reverse<(usize, usize)>, usize);

pub(super) fn rank(rect: &Rect) -> Rank {
    (rect.area(), Reverse((rect.y, rect.x)), rect.width)
}

/// The incumbent of a search: the best rectangle so far, with the thresholds that it sets.
#[derive(Clone)]
pub(super) struct BestRect<'a> {
    pub sizing: &'a Sizing,
    pub rect: Option<Rect>,
    /// What a box needs to equal the best area, or `None` if no allowed size can.
    pub to_tie: Option<Requirement>,
    /// What a box needs to exceed the best area, or `None` if no allowed size can.
    pub to_win: Option<Requirement>,
}

impl<'a> BestRect<'a> {
    /// Starts a search that accepts any area.
    pub fn new(sizing: &'a Sizing) -> Self {
        Self::at_least(sizing, 1)
    }

    /// Starts a search that accepts only this area or more.
    pub fn at_least(sizing: &'a Sizing, area: u64) -> Self {
        let need = sizing.need(area as i64, Requirement::NOTHING);
        Self {
            sizing,
            rect: None,
            to_tie: need,
            to_win: need,
        }
    }

    /// Offers the best allowed rectangle within a box of inside pixels.
    pub fn offer_box(&mut self, free: Rect) {
        if let Some(rect) = self.sizing.place(free) {
            self.offer(rect);
        }
    }

    /// Keeps `rect` if it beats the best so far.
    pub fn offer(&mut self, rect: Rect) {
        let area = rect.area() as i64;
        let Some(known) = self.to_tie.filter(|need| area >= need.area) else {
            return;
        };
        if self.rect.is_none_or(|best| rank(&rect) > rank(&best)) {
            self.rect = Some(rect);
            self.to_tie = self.sizing.need(area, known);
            self.to_win = self.sizing.need(area + 1, self.to_tie.unwrap_or(known));
        }
    }

    /// Returns what a rectangle needs to replace the best, if its (y, x) is `earliest` or later.
    #[inline(always)]
    pub fn requirement_at(&self, earliest: (usize, usize)) -> Option<Requirement> {
        if self.rect.is_some_and(|best| earliest <= (best.y, best.x)) {
            self.to_tie
        } else {
            self.to_win
        }
    }

    /// Returns the least width at which a box within the rows `top..bottom` could replace the best.
    ///
    /// Returns `None` if no width is enough.
    #[inline(always)]
    pub fn width_needed(&self, top: usize, bottom: usize) -> Option<usize> {
        let need = self.requirement_at(self.sizing.earliest_corner(top))?;
        let height = (bottom - top) as i64;
        if height < need.height || !self.sizing.spans_anchor(1, top, bottom) {
            return None;
        }
        let [width_gain, height_gain] = self.sizing.gain;
        let for_area =
            (need.area as u64).div_ceil((height + height_gain) as u64) as i64 - width_gain;
        Some(usize::try_from(for_area.max(need.width)).unwrap_or(usize::MAX))
    }
}
