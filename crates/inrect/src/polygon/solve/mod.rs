//! Decides what to search next, and with which search. This is the top layer.
//!
//! A single rectangle takes three files, in this order:
//!
//! 1. [`rounds`] finds one rectangle in each round, and searches only the parts that could still
//!    win. [`ranking`] keeps the parts in the order of their bounds.
//! 2. [`part_state`] searches one part. In longitude and latitude, it projects the part at the
//!    rectangle and searches again if the scale there differs. In later rounds, it chooses tiles or
//!    pockets.
//! 3. [`best_in_part`](mod@best_in_part) picks the search that suits the angles, and returns the
//!    part's verified answer.
//!
//! The other files make many rectangles fast. Each keeps the work for one more rectangle close to
//! where the last one was taken:
//!
//! | File | Used for |
//! |---|---|
//! | [`tiling`] | One size at one angle |
//! | [`pockets`] | A range of angles, without a least size or a margin |
//! | [`series`] | The greatest allowed size, at the nearest or roomiest places |
//!
//! With other options, a round searches all that is left of a part. On a roof, [`on_roof`] unfolds
//! the region before all this, and folds the rectangles back.

mod best_in_part;
mod on_roof;
mod part_state;
mod pockets;
mod ranking;
mod rounds;
mod series;
mod tiling;

pub(crate) use on_roof::solve;

/// Whether this build can search a roof, and for more than one rectangle. Only the JavaScript entry
/// point `inrect/polygons` does without. That is no Cargo feature, because it takes something away.
const IS_FULL: bool = !cfg!(inrect_small);
