//! The largest axis-aligned rectangle of whole pixels in a mask.
//!
//! Build a [`Mask`], and call [`largest`]. [`find`] also takes a [`Fit`](crate::Fit), and
//! [`solve()`] takes all [`Options`]. Every result is exact. [`solve_allowing`] lets the
//! rectangle hold some outside pixels, and [`voxels`] finds a box in a stack of masks.
//!
//! ```
//! use inrect::grid::{self, Mask, Options};
//!
//! // An L: a bar of 6×2 pixels, and below it a leg of 2×3.
//! let mask = Mask::from_fn(6, 5, |x, y| y < 2 || x < 2);
//! let found = grid::solve(&mask, &Options::new().count(2))?;
//! assert_eq!((found[0][0].area(), found[0][1].area()), (12, 6));
//! # Ok::<(), inrect::Error>(())
//! ```
//!
//! Pixels count from 0, from the top left. Among rectangles of equal area the one with the smallest
//! y wins, then the one with the smallest x, then the widest.
//!
//! # Method
//!
//! The search is a branch and bound of our own over blocks of rows, at one bit a pixel. Where its
//! bound prunes too little, as in noise, it hands over to a linear sweep. The sweep is a vectorised
//! form of the known method that treats each row as the base of a histogram. The time is therefore
//! at worst linear in the number of pixels.

// Start reading at search.rs, and then sweep.rs. solve.rs chooses among the searches.
mod alignment;
mod best;
pub(crate) mod blocks;
mod disjoint;
mod erosion;
mod flip;
mod holes;
mod labels;
mod mask;
mod options;
pub(crate) mod outline;
mod pack;
pub(crate) mod parts;
mod placement;
mod rect;
mod runs;
mod search;
mod sizing;
mod solve;
mod spans;
mod sweep;
mod ties;
mod tolerant;
pub mod voxels;

pub use alignment::Alignment;
pub use flip::{Flip, Lines, Shape, flip};
pub use labels::Labels;
pub use mask::Mask;
pub use options::Options;
pub use pack::pack;
pub use rect::Rect;
pub use solve::{find, find_disjoint, find_each_part, largest, solve};
pub use tolerant::{Allowance, Bounded, solve_allowing};
