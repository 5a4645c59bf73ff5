//! Whether a convex hull would add dark content of the picture to a mask, or more of its border.
//!
//! Dark content reaches in from a straight side, so the picture still touches most of its hull, and the pocket has the
//! ragged outline of things. Where the border itself bends inwards, the hull is touched at a few points only, or the
//! pocket has long sides.

use inrect::grid::Mask;

use super::outline::{Side, pixel_at, sides};
use super::{BLOCK, Fit};
use crate::pixels::plane::dilated;

/// The picture touches this fraction of the hull's outline.
const LEAST_TOUCHED: f64 = 0.6;
/// Long sides make up at most the first fraction of the pockets' outline, and the second of the hull's length.
const MOST_LONG: [f64; 2] = [0.5, 0.2];

pub(crate) fn are_pockets_picture(mask: &Mask, hulls: &Mask) -> bool {
    let (near_picture, mut deep) = (dilated(mask.clone(), BLOCK / 2), hulls.clone());
    deep.grow_outside(BLOCK);
    let length_in = |side: &Side, mask| side.length() * side.share(|point| pixel_at(mask, point) == Some(true));
    let [of_hulls, of_mask] = [hulls, mask].map(|mask| sides(mask, Fit::Noisy.tolerance()));
    let hull: f64 = of_hulls.iter().map(Side::length).sum();
    let touched: f64 = of_hulls.iter().map(|side| length_in(side, &near_picture)).sum();
    let pockets: f64 = of_mask.iter().map(|side| length_in(side, &deep)).sum();
    let long: f64 = of_mask.iter().filter(|side| side.is_long).map(|side| length_in(side, &deep)).sum();
    touched > LEAST_TOUCHED * hull && long < MOST_LONG[0] * pockets && long < MOST_LONG[1] * hull
}
