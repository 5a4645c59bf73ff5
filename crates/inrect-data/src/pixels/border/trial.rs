//! The input that both border tests share.

use inrect::grid::{Mask, Rect};

use super::contrast::ContrastMap;
use super::outline::OutlineSide;
use crate::geometry::Point;

/// The side of a JPEG block. Ringing stays within one block, so a step may lie this far from the
/// flat pixels.
pub(super) const BLOCK: usize = 8;

/// In a fade, the contrast rises over the second and the third block by at least this fraction of
/// its rise over the first. A steady fade has a fraction of 1, and a step has 0.
const STEADY_RISE: f64 = 1.0 / 3.0;
/// A side is a fade if the contrast rises steadily along this fraction of it. A picture may well
/// brighten away from a true border, but seldom along most of a side.
const FADING_FRACTION: f64 = 0.75;
/// Only one in so many of a side's points is tested for a fade, since neighbours see the same
/// pixels.
const FADE_STRIDE: usize = 4;

/// One set of pixels that may be a border, with what is needed to judge its outline.
#[derive(Clone, Copy)]
pub(super) struct Trial<'a> {
    /// The pixels whose outline is tested. They are either the flat or the faint ones.
    pub pixels: &'a Mask,
    /// The pixels that have the colour, within its fuzz.
    pub flat: &'a Mask,
    pub contrast: &'a ContrastMap,
    /// The greatest contrast that `pixels` may have.
    pub fuzz: f64,
    /// The least contrast that counts as a sharp step.
    pub step: f64,
    pub closeness: Closeness,
}

/// How closely the pixels of a trial match their colour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Closeness {
    Exact,
    /// The pixels are within the colour's noise, so ringing frays their outline.
    Noisy,
    /// The pixels are within the reach of the colour's ringing.
    Faint,
}

impl Closeness {
    /// Returns how many pixels the outline of a straight border may stray from its line.
    pub fn tolerance(self) -> f64 {
        match self {
            Self::Exact => 1.5,
            Self::Noisy => 6.0,
            Self::Faint => 2.5,
        }
    }
}

impl Trial<'_> {
    /// Returns whether the picture contrasts sharply with the colour near a point of the outline.
    pub fn has_step(&self, point: Point) -> bool {
        self.contrast.greatest_near(point, BLOCK as f64) >= self.step
    }

    /// Returns whether the picture fades in along a side, over three blocks or more.
    ///
    /// A steep fade gains as much contrast within one block as a step must have. Unlike a step, it
    /// goes on gaining.
    pub fn fades_along(&self, side: &OutlineSide) -> bool {
        let points = side.points().step_by(FADE_STRIDE);
        let least_count = FADING_FRACTION * points.len() as f64;
        points.filter(|&point| self.fades_at(point)).count() as f64 >= least_count
    }

    /// Returns whether the contrast rises steadily over the three blocks around a point.
    pub fn fades_at(&self, point: Point) -> bool {
        let within = |blocks: usize| self.contrast.greatest_near(point, (blocks * BLOCK) as f64);
        let (first, second) = (within(1), within(2));
        let least_rise = STEADY_RISE * (first - self.fuzz).max(0.0);
        second - first > least_rise && within(3) - second > least_rise
    }
}

/// Returns the fraction of the pixels along the image's four sides that are set.
pub(super) fn edge_fraction(mask: &Mask) -> f64 {
    let whole @ Rect { width, height, .. } = mask.bounds();
    let rows = [0, height - 1].map(|y| Rect {
        y,
        height: 1,
        ..whole
    });
    let columns = [0, width - 1].map(|x| Rect {
        x,
        width: 1,
        ..whole
    });
    rows.into_iter()
        .chain(columns)
        .map(|side| mask.count_in(side))
        .sum::<u64>() as f64
        / (2 * (width + height)) as f64
}
