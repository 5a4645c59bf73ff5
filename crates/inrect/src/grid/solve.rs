//! The entry points of the grid search, which choose a method by the options.

use super::best::BestRect;
use super::parts::{self, Parts};
use super::sizing::Sizing;
use super::{Mask, Options, Rect, disjoint, search, ties};
use crate::{Error, Fit};

/// Returns the largest rectangle of inside pixels, or `None` if no pixel is inside.
pub fn largest(mask: &Mask) -> Option<Rect> {
    search::run(mask, BestRect::new(&Sizing::ANY))
}

/// Returns the rectangles that `options` asks for.
///
/// The result is one list, with the best rectangle first. With [`Options::each_part`] there is a
/// list for each part, in the order of the parts' first pixels.
///
/// Fails as [`Options::check`] does, or if the search is cancelled.
pub fn solve(mask: &Mask, options: &Options) -> Result<Vec<Vec<Rect>>, Error> {
    solve_at(mask, [0; 2], options)
}

/// Does the work of [`solve`] for a mask that was cut from a larger image at `origin`.
///
/// The points in `options` and the results are in the coordinates of that image.
pub(super) fn solve_at(
    mask: &Mask,
    origin: [usize; 2],
    options: &Options,
) -> Result<Vec<Vec<Rect>>, Error> {
    let (sizing, cancel) = (options.sizing()?, &options.cancel);
    let search_in = |part: &Mask, corner: [usize; 2]| {
        let corner = [0, 1].map(|axis| origin[axis] + corner[axis]);
        let (sizing, cleared) = (sizing.for_mask(part, corner), options.with_clearance(part));
        let mut found = match options.destination(part, corner) {
            Some(destination) => {
                disjoint::place(&cleared, &sizing, destination, options.count, cancel)?
            }
            None => disjoint::find(&cleared, &sizing, options.count, cancel)?,
        };
        if let Some(best) = found.first().filter(|_| options.ties) {
            found = ties::find(&cleared, &sizing, best.area(), cancel)?;
        }
        Ok(found
            .into_iter()
            .map(|rect| Rect {
                x: rect.x + corner[0],
                y: rect.y + corner[1],
                ..rect
            })
            .collect())
    };
    if !options.each_part {
        Ok(vec![search_in(mask, [0; 2])?])
    } else if options.is_one_best() && origin == [0; 2] {
        // In the simplest case, one search serves all parts.
        let sizing = sizing.for_mask(mask, origin);
        let bests = parts::best_in_each(&Parts::new(mask), &options.with_clearance(mask), &sizing);
        Ok(bests.into_iter().map(Vec::from_iter).collect())
    } else {
        parts::cut_out(mask)
            .map(|(part, corner)| search_in(&part, corner))
            .collect()
    }
}

/// Returns the largest rectangle of inside pixels that `fit` accepts, or `None` if there is none.
///
/// Fails as [`Options::check`] does.
pub fn find(mask: &Mask, fit: &Fit) -> Result<Option<Rect>, Error> {
    Ok(find_disjoint(mask, fit, 1)?.pop())
}

/// Returns up to `count` rectangles that do not overlap, as [`Options::count`] describes.
///
/// Fails as [`Options::check`] does.
pub fn find_disjoint(mask: &Mask, fit: &Fit, count: usize) -> Result<Vec<Rect>, Error> {
    Ok(solve(mask, &Options::new().fit(fit.clone()).count(count))?.concat())
}

/// Returns what [`find_disjoint`] finds in each 4-connected part of the mask.
///
/// The lists are in the order of the parts' first pixels.
///
/// ```
/// use inrect::{Fit, grid};
///
/// let mask = grid::Mask::from_bytes(4, 2, &[1, 0, 1, 1, 1, 0, 1, 1])?;
/// let parts = grid::find_each_part(&mask, &Fit::new(), 1)?;
/// assert_eq!((parts[0][0].area(), parts[1][0].area()), (2, 4));
/// # Ok::<(), inrect::Error>(())
/// ```
pub fn find_each_part(mask: &Mask, fit: &Fit, count: usize) -> Result<Vec<Vec<Rect>>, Error> {
    solve(
        mask,
        &Options::new().fit(fit.clone()).count(count).each_part(true),
    )
}
