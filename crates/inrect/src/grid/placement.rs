//! Moves a rectangle of a known size to the place nearest to a point, or with the widest margin.

use super::alignment::Starts;
use super::best::BestRect;
use super::blocks::{Blocks, free_runs};
use super::runs::BitRow;
use super::sizing::Sizing;
use super::{Mask, Rect, search};
use crate::fit::Placement;
use crate::nearness::gain;
use crate::order::Order;

/// A [`Placement`] in the coordinates of one mask.
#[derive(Clone, Copy)]
pub(super) enum Destination {
    Near([f64; 2]),
    Roomiest,
}

impl Destination {
    /// Resolves a placement for a mask that was cut from the caller's image at `corner`.
    pub fn new(placement: Placement, mask: &Mask, corner: [usize; 2]) -> Self {
        let middle_of = |c: f64| if c.fract() == 0.0 { c + 0.5 } else { c };
        match placement {
            Placement::Near(point) => {
                Self::Near([0, 1].map(|axis| middle_of(point[axis]) - corner[axis] as f64))
            }
            Placement::NearCentroid => Self::Near(centroid(mask)),
            Placement::Roomiest => Self::Roomiest,
        }
    }

    /// Returns the destination at the centre of the mask.
    pub fn middle(mask: &Mask) -> Self {
        Self::Near([mask.width() as f64 / 2.0, mask.height() as f64 / 2.0])
    }

    /// Returns the best place for a rectangle of the size of `rect`, which must fit where it is.
    pub fn place(self, mask: &Mask, sizing: &Sizing, rect: Rect) -> Rect {
        match self {
            Self::Near(point) => nearest(mask, sizing, rect, point),
            Self::Roomiest => roomiest(mask, sizing, rect),
        }
    }
}

/// Returns the mean of the centres of the inside pixels.
fn centroid(mask: &Mask) -> [f64; 2] {
    // The coordinates are doubled, so that those of a pixel's centre are whole numbers.
    let (mut count, mut sums) = (0u128, [0u128; 2]);
    for y in 0..mask.height() {
        BitRow(mask.row(y), mask.row(y)).for_each_run(0..mask.width(), 1, |run| {
            count += run.len() as u128;
            sums[0] += (run.len() as u64 * (run.start + run.end) as u64) as u128;
            sums[1] += (run.len() as u64 * (2 * y as u64 + 1)) as u128;
        });
    }
    sums.map(|sum| sum as f64 / (2 * count.max(1)) as f64)
}

/// Returns the place with the widest margin, by an exponential search on the margin.
fn roomiest(mask: &Mask, sizing: &Sizing, mut rect: Rect) -> Rect {
    let fit = |margin, size| search::run(mask, BestRect::new(&sizing.exactly(size, margin)));
    let (mut margin, mut step, mut is_growing) = (sizing.margin, 1, true);
    while step > 0 {
        match fit(margin + step, [rect.width, rect.height]) {
            Some(found) => (rect, margin) = (found, margin + step),
            None => is_growing = false,
        }
        step = if is_growing { 2 * step } else { step / 2 };
    }
    rect
}

/// The nearest place so far for a rectangle of a known size.
pub(super) struct Nearest {
    pub size: [i64; 2],
    /// With its top left corner here, the rectangle would be centred on the point.
    pub ideal: [f64; 2],
    pub corner: [i64; 2],
}

impl Nearest {
    /// Starts with the place of `rect`.
    pub fn new(rect: Rect, point: [f64; 2]) -> Self {
        let size = [rect.width as i64, rect.height as i64];
        Self {
            size,
            ideal: [0, 1].map(|axis| point[axis] - size[axis] as f64 / 2.0),
            corner: [rect.x as i64, rect.y as i64],
        }
    }

    /// Returns whether a corner is nearer than the best, or as near and wins the tie.
    pub fn is_improved_by(&self, [x, y]: [i64; 2]) -> bool {
        let gain = self.gain_of([x as f64, y as f64]);
        gain > 0.0 || (gain == 0.0 && (y, x) < (self.corner[1], self.corner[0]))
    }

    fn gain_of(&self, corner: [f64; 2]) -> f64 {
        gain(self.ideal, corner, self.corner.map(|at| at as f64))
    }

    pub fn rect(&self) -> Rect {
        Rect::at(self.corner, self.size)
    }
}

/// Returns the place whose centre is nearest to `point`.
///
/// It tries the rows from the point outwards, until their distance alone is too great.
fn nearest(mask: &Mask, sizing: &Sizing, rect: Rect, point: [f64; 2]) -> Rect {
    let (blocks, mut best) = (Blocks::new(mask), Nearest::new(rect, point));
    let rows = sizing.starts(1, 0..mask.height(), best.size[1]);
    let mut rows = Vec::from_iter(rows.into_iter().flat_map(Starts::iter));
    let ideal_row = best.ideal[1].clamp(0.0, mask.height() as f64);
    rows.order_stably_by(|&a, &b| {
        (a as f64 - ideal_row)
            .abs()
            .total_cmp(&(b as f64 - ideal_row).abs())
    });
    for y in rows {
        if best.gain_of([best.ideal[0], y as f64]) < 0.0 {
            break;
        }
        for columns in starts_in_row(mask, &blocks, sizing, y, best.size) {
            let corner = [columns.nearest(best.ideal[0]), y];
            if best.is_improved_by(corner) {
                best.corner = corner;
            }
        }
    }
    best.rect()
}

/// Returns the columns at which a rectangle of this size fits, if its top is in row `y`.
pub(super) fn starts_in_row(
    mask: &Mask,
    blocks: &Blocks,
    sizing: &Sizing,
    y: i64,
    [width, height]: [i64; 2],
) -> impl Iterator<Item = Starts> {
    let margin = sizing.margin;
    let rows = (y - margin) as usize..(y + height + margin) as usize;
    let runs = free_runs(
        mask,
        blocks,
        0..mask.width(),
        rows,
        (width + 2 * margin) as usize,
    );
    runs.into_iter()
        .filter_map(move |run| sizing.starts(0, run, width))
}
