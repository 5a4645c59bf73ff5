//! An image of whole numbers, in which each number is a region of its own.

use std::collections::BTreeMap;

use super::best::rank;
use super::runs::BitRow;
use super::solve::solve_at;
use super::{Mask, Options, Rect, parts};
use crate::Error;
use crate::order::Order;

/// An image of labels, such as a segmentation, in which each label is searched separately.
///
/// A label is searched only within its own bounding box, so many compact labels cost about as much
/// as one mask.
///
/// ```
/// use inrect::grid::{Labels, Options};
///
/// let labels = Labels::from_fn(5, 2, |x, _| [7, 7, 7, 0, 3][x]);
/// let found = labels.solve(&Options::new())?;
/// assert_eq!((found[&3][0][0].area(), found[&7][0][0].area()), (2, 6));
/// # Ok::<(), inrect::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Labels(pub(super) BTreeMap<i64, Vec<Rect>>);

impl Labels {
    /// Builds the image by calling `label(x, y)` for each pixel. The value 0 means no label.
    pub fn from_fn(
        width: usize,
        height: usize,
        mut label: impl FnMut(usize, usize) -> i64,
    ) -> Self {
        let mut labels = Self::default();
        for y in 0..height {
            labels.add_row(0, y, &Vec::from_iter((0..width).map(|x| label(x, y))));
        }
        labels
    }

    /// Adds the labels of the pixels of row `y`, from column `x` on.
    pub fn add_row(&mut self, mut x: usize, y: usize, mut labels: &[i64]) {
        while let Some(&label) = labels.first() {
            let length = run_length(labels, label);
            if label != 0 {
                self.0
                    .entry(label)
                    .or_default()
                    .push(Rect::from_run(x..x + length, y));
            }
            x += length;
            labels = &labels[length..];
        }
    }

    /// Moves all pixels, for example to rotate or mirror an image after it was read row by row.
    ///
    /// The pixels are held as rectangles, and `to` returns the new place of each rectangle.
    pub fn move_each(&mut self, mut to: impl FnMut(Rect) -> Rect) {
        for rect in self.0.values_mut().flatten() {
            *rect = to(*rect);
        }
    }

    /// Removes the pixels that are outside in `mask`. A label that loses all its pixels is kept.
    pub fn intersect(&mut self, mask: &Mask) {
        for rects in self.0.values_mut() {
            let partial: Vec<Rect> = rects
                .extract_if(.., |rect| mask.count_in(*rect) < rect.area())
                .collect();
            for (rect, y) in partial
                .iter()
                .flat_map(|rect| mask.rows_of(*rect).map(move |y| (rect, y)))
            {
                let row = BitRow(mask.row(y), mask.row(y));
                row.for_each_run(mask.columns_of(*rect), 1, |run| {
                    rects.push(Rect::from_run(run, y))
                });
            }
        }
    }

    /// Returns a mask of this size in which every pixel that has a label is inside.
    pub fn union(&self, width: usize, height: usize) -> Mask {
        let mut mask = Mask::new(width, height);
        for &rect in self.0.values().flatten() {
            mask.fill(rect, true);
        }
        mask
    }

    /// Returns, for each label, what [`solve`](super::solve()) finds in that label's pixels.
    pub fn solve(&self, options: &Options) -> Result<BTreeMap<i64, Vec<Vec<Rect>>>, Error> {
        options.check()?;
        let in_rects = |rects: &[Rect]| {
            let (mask, corner) = parts::bounding_mask(rects);
            solve_at(&mask, corner, options)
        };
        let of_label = |rects: &Vec<Rect>| {
            if options.cancel.is_wanted() {
                return Err(Error::Cancelled);
            }
            if options.each_part || !options.is_one_best() {
                return in_rects(rects);
            }
            // Clusters that lie far apart are searched one by one. Together, their bounding box
            // could be the whole image.
            let (mut rects, mut found) = (rects.clone(), Vec::new());
            for strip in clusters(&mut rects, |rect| [rect.y, rect.height]) {
                for cluster in clusters(strip, |rect| [rect.x, rect.width]) {
                    found.extend(in_rects(cluster)?.concat());
                }
            }
            Ok(vec![
                found.into_iter().max_by_key(rank).into_iter().collect(),
            ])
        };
        self.0
            .iter()
            .map(|(&label, rects)| Ok((label, of_label(rects)?)))
            .collect()
    }

    /// Returns each label in ascending order, with a mask of its pixels and that mask's position.
    pub(crate) fn masks(&self) -> impl Iterator<Item = (i64, Mask, [usize; 2])> {
        self.0.iter().map(|(&label, rects)| {
            let (mask, corner) = parts::bounding_mask(rects);
            (label, mask, corner)
        })
    }
}

/// Splits rectangles into groups with an empty row or column between them.
///
/// `along` returns a rectangle's start and length along the axis to split.
pub(super) fn clusters<T: Copy>(
    rects: &mut [T],
    along: impl Fn(&T) -> [usize; 2],
) -> impl Iterator<Item = &mut [T]> {
    rects.order_by_key(&along);
    let mut end = 0;
    rects.chunk_by_mut(move |last, next| {
        end = end.max(along(last).iter().sum());
        along(next)[0] <= end
    })
}

/// Returns how many of the first labels equal `label`.
fn run_length(labels: &[i64], label: i64) -> usize {
    /// Runs are mostly long, so this many labels are compared without a branch between them.
    const BLOCK: usize = 8;
    let is_uniform =
        |block: &&[i64; BLOCK]| block.iter().fold(0, |bits, other| bits | (other ^ label)) == 0;
    let in_blocks = BLOCK * labels.as_chunks().0.iter().take_while(is_uniform).count();
    in_blocks
        + labels[in_blocks..]
            .iter()
            .take_while(|&&other| other == label)
            .count()
}
