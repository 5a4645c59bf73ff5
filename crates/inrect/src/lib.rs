//! Finds the largest rectangle that fits inside a mask of pixels or a polygon, also known as the
//! largest inscribed rectangle.
//!
//! Use it to crop an image to its valid pixels, to place a building on a plot or a label on a map,
//! or to cut blanks from an offcut. The rectangle always lies inside. In a mask it is exactly the
//! largest. In a polygon it comes with a proven upper bound, which says how much larger any
//! rectangle could be.
//!
//! # In a mask
//!
//! ```
//! use inrect::grid::{self, Mask};
//!
//! let mask = Mask::from_bytes(4, 3, &[
//!     0, 1, 1, 1,
//!     1, 1, 1, 1,
//!     1, 1, 0, 0,
//! ])?;
//! let rect = grid::largest(&mask).unwrap();
//! assert_eq!((rect.x, rect.y, rect.width, rect.height), (1, 0, 3, 2));
//! # Ok::<(), inrect::Error>(())
//! ```
//!
//! # In a polygon, at any angle
//!
//! ```
//! use inrect::polygon::{self, Angles, Options, Region};
//!
//! // A square of area 50 that stands on one corner.
//! let diamond = Region::from_ring(&[[5.0, 0.0], [10.0, 5.0], [5.0, 10.0], [0.0, 5.0]])?;
//!
//! let axis_aligned = polygon::find(&diamond, &Options::new())?;
//! assert!((axis_aligned.area() - 25.0).abs() < 0.01);
//!
//! let rotated = polygon::find(&diamond, &Options::new().angles(Angles::ANY))?;
//! assert!(rotated.area() > 49.9 && rotated.upper_bound() < 50.1);
//! assert!(diamond.covers(rotated.rectangle().unwrap().corners()));
//! # Ok::<(), inrect::Error>(())
//! ```
//!
//! # Where to start
//!
//! | To find | Call |
//! |---|---|
//! | The largest axis-aligned rectangle of pixels | [`grid::largest`], [`grid::solve()`] |
//! | The largest rectangle in a polygon, in the plane or in lon/lat | [`polygon::find`] |
//! | A rotated rectangle in a mask | [`polygon::find`] on [`polygon::Region::from_mask`] |
//! | The most rectangles of one size, in rows | [`layout::in_region`], [`layout::in_mask`] |
//! | The largest rectangle between two listed tiles | [`tiles::anywhere`], [`tiles::inside`] |
//! | The largest white square after repainting rows | [`grid::flip()`] |
//!
//! A [`Fit`] limits the size, the [`Aspect`] ratio or the position of the rectangle, in masks and
//! polygons alike. The result is then the largest rectangle that meets those limits, which may lie
//! far from the largest of all.
//!
//! Invalid input and contradictory options give an [`Error`]. It is no error if nothing fits: the
//! result is then empty.
//!
//! # Cargo features
//!
//! Both features are off by default.
//!
//! - `geo-types` adds conversions from and to the types of the `geo-types` crate.
//! - `rayon` lets a search that is called from within a Rayon pool spread the work on a huge mask
//!   or polygon over that pool's threads. The result is the same.
//!
//! The crate reads no files, prints nothing and has no unsafe code. It chooses vector instructions
//! at run time, and every processor's instruction set gives the same result.
#![warn(missing_docs)]

mod aspect;
mod box_tree;
mod cancel;
#[cfg(test)]
#[path = "../tests/common/mod.rs"]
mod common;
mod error;
mod fit;
pub mod grid;
pub mod layout;
mod nearness;
#[doc(hidden)]
pub mod order;
mod parallel;
pub mod polygon;
mod simd;
pub mod tiles;
mod union_find;

pub use aspect::Aspect;
pub use error::Error;
pub use fit::Fit;
