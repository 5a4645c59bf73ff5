//! The largest rectangle that may hold some outside pixels. `search.rs` has the method.

mod allowance;
mod counts;
mod places;
mod scan;
mod search;

pub use allowance::Allowance;

use super::best::BestRect;
use super::placement::Destination;
use super::sizing::Sizing;
use super::{Mask, Options, Rect};
use crate::Error;
use crate::fit::Placement;
use crate::polygon::input::Budget;
use counts::Counts;

/// The work that one node counts as, in the units of [`Budget`].
const NODE_WORK: u64 = 16;

/// The default cap is this many nodes, which take a few seconds.
const MOST_NODES: f64 = 1e7;

/// What [`solve_allowing`] has found, and what it has proven.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bounded {
    /// The best rectangle, or none. With [`Options::ties`] these are all that have its area.
    pub rects: Vec<Rect>,
    /// The number of outside pixels in each of those rectangles.
    pub outside: Vec<u64>,
    /// An area that no allowed rectangle exceeds. It is the best area, unless the search was capped.
    pub upper_bound: u64,
    /// Whether the search reached its cap on work. A larger rectangle, a better place or more ties
    /// may then exist.
    pub is_capped: bool,
}

/// Returns the largest rectangle within the mask's edges that holds no more outside pixels than
/// `allowance` permits.
///
/// The result is exact unless the search is capped. That happens where very many rectangles come
/// close to the best, as in noise whose share of outside pixels is near the allowed one.
///
/// The search needs about one byte for each pixel of the mask.
///
/// ```
/// use inrect::grid::{self, Allowance, Mask, Options};
///
/// // One stray pixel lies in the middle, and the last column is outside.
/// let mask = Mask::from_fn(11, 10, |x, y| x < 10 && (x, y) != (5, 5));
/// let found = grid::solve_allowing(&mask, &Options::new(), Allowance::percent(1.0)?)?;
/// assert_eq!((found.rects[0].area(), found.outside[0], found.upper_bound), (100, 1, 100));
/// # Ok::<(), inrect::Error>(())
/// ```
///
/// Fails as [`Allowance::check`] does, or if the search is cancelled.
pub fn solve_allowing(
    mask: &Mask,
    options: &Options,
    allowance: Allowance,
) -> Result<Bounded, Error> {
    allowance.check(options)?;
    if allowance.is_nothing(mask.bounds().area()) {
        let rects = super::solve(mask, options)?.concat();
        return Ok(Bounded {
            outside: vec![0; rects.len()],
            upper_bound: rects.first().map_or(0, Rect::area),
            rects,
            is_capped: false,
        });
    }
    let problem = Problem {
        mask,
        counts: Counts::new(mask),
        sizing: options.sizing()?.for_mask(mask, [0; 2]),
        allowance,
    };
    let cap = MOST_NODES * NODE_WORK as f64 * allowance.effort;
    let [mut for_area, mut for_place] =
        [(); 2].map(|_| Budget::with_cap(cap, options.cancel.clone()));

    // The best rectangle without outside pixels is quick to find, and prunes from the start.
    let mut best = BestRect::new(&problem.sizing);
    if let Some(rect) = super::search::run(mask, best.clone()) {
        best.offer(rect);
    }
    let open_bound = search::run(&problem, &mut best, &mut for_area);
    let placed = match (best.rect, options.destination(mask, [0; 2])) {
        (Some(rect), _) if options.ties => places::ties(&problem, rect.area(), &mut for_place)?,
        (Some(rect), Some(Destination::Near(point))) => {
            places::nearest(&problem, rect, point, &mut for_place).map(|rect| vec![rect])
        }
        (rect, _) => Some(Vec::from_iter(rect)),
    };
    if options.cancel.is_wanted() {
        return Err(Error::Cancelled);
    }
    let is_capped = open_bound.is_some() || placed.is_none();
    let rects = placed.unwrap_or(Vec::from_iter(best.rect));
    let area = rects.first().map_or(0, Rect::area);
    Ok(Bounded {
        outside: Vec::from_iter(rects.iter().map(|&rect| problem.counts.outside(rect))),
        rects,
        upper_bound: area.max(open_bound.unwrap_or(0)),
        is_capped,
    })
}

impl Allowance {
    /// Fails as [`Options::check`] does, or if the effort is not above zero. It also fails for a
    /// count, a margin, a clearance, the roomiest place and each part, since those all rest on a
    /// rectangle that holds no outside pixel.
    pub fn check(&self, options: &Options) -> Result<(), Error> {
        options.check()?;
        if !(self.effort.is_finite() && self.effort > 0.0) {
            return Err(Error::option("effort", "must be finite and above zero"));
        }
        let given = [
            ("count", options.count != 1),
            ("each_part", options.each_part),
            ("margin", options.fit.margin > 0.0),
            ("clearance", options.clearance > 0.0),
            (
                "roomiest",
                options.fit.placement == Some(Placement::Roomiest),
            ),
        ];
        match given.into_iter().find(|&(_, is_given)| is_given) {
            Some((option, _)) => Err(Error::option(
                option,
                "it does not apply to a rectangle that may hold outside pixels",
            )),
            None => Ok(()),
        }
    }
}

/// What the search for the area and the search for places share.
struct Problem<'a> {
    mask: &'a Mask,
    counts: Counts<'a>,
    sizing: Sizing,
    allowance: Allowance,
}

impl Problem<'_> {
    /// Returns whether a rectangle of this area may hold the outside pixels of `part`.
    #[inline(always)]
    fn tolerates(&self, part: Rect, area: u64) -> bool {
        part.area() == 0 || self.allowance.allows(self.counts.outside(part), area)
    }
}
