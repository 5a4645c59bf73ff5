//! The search on a roof: it is unfolded, searched as a plane, and each rectangle is folded back.

use super::{IS_FULL, rounds};
use crate::Error;
use crate::polygon::geometry::{Point, centre_of, predicates};
use crate::polygon::input::{Answer, Options, Part, Rectangle, Region};
use crate::polygon::part::{Fold, Unfolded};

/// How often the shrinking of a folded rectangle may be doubled. It is hardly ever needed at all.
const DOUBLINGS: i32 = 52;

/// Returns the lists of [`polygon::solve`](crate::polygon::solve()), whether or not there is a roof.
pub(crate) fn solve(region: &Region, options: &Options) -> Result<Vec<Vec<Answer>>, Error> {
    if !IS_FULL {
        assert!(options.roof.is_none() && options.count == 1);
        return rounds::solve(region, options);
    }
    if options.roof.is_none_or(|roof| roof.stretch() == 1.0) || region.parts().is_empty() {
        return rounds::solve(region, options);
    }
    let groups = options.obstacle_groups(region.ground)?;
    let together = |parts: &[Part]| {
        let Some(unfolded) = Unfolded::new(region, parts, options, &groups)? else {
            unreachable!("there is a slope and a part");
        };
        let mut answers = rounds::solve(&unfolded.region, &unfolded.options)?.swap_remove(0);
        for answer in &mut answers {
            answer.distortion = unfolded.fold.distortion;
            answer.rectangle = answer.rectangle.and_then(|found| {
                Some(Rectangle {
                    corners: folded_corners(&unfolded.fold, found)?,
                    longitudes: region.longitudes,
                    ..found
                })
            });
        }
        Ok(answers)
    };
    if options.each_part {
        region.parts().chunks(1).map(together).collect()
    } else {
        Ok(vec![together(region.parts())?])
    }
}

/// Returns a rectangle's corners in the input's coordinates, once they pass the exact check.
///
/// The search has kept a few ulps from every edge, because unfolding rounds them. That nearly always
/// covers the rounding of the way back too.
fn folded_corners(fold: &Fold, found: Rectangle) -> Option<[Point; 4]> {
    let (centre, half_side) = (
        centre_of(&found.corners),
        found.size[0].min(found.size[1]) / 2.0,
    );
    let distances = (0..DOUBLINGS).map(|doublings| fold.ulp * 2f64.powi(doublings));
    let fractions = [0.0].into_iter().chain(distances.map(|by| by / half_side));
    fractions
        .take_while(|&fraction| fraction < 1.0)
        .map(|fraction| {
            found.corners.map(|corner| {
                fold.point(
                    [0, 1].map(|axis| corner[axis] + fraction * (centre[axis] - corner[axis])),
                )
            })
        })
        .find(|corners| predicates::covers(&[&fold.blockers], corners))
}
