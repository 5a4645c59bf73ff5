//! The options of a search for a box.

use std::panic::RefUnwindSafe;

use crate::Error;
use crate::cancel::Cancel;
use crate::grid::Mask;

/// The boxes that the caller will accept. The default accepts any box.
///
/// A size is a width, a height and a depth, and a voxel is an x, a y and a z.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    is_cube: bool,
    min_size: [usize; 3],
    max_size: Option<[usize; 3]>,
    contains: Option<[usize; 3]>,
    pub(super) cancel: Cancel,
}

/// The options, once they are checked.
pub(super) struct Limits {
    pub is_cube: bool,
    pub min: [i64; 3],
    pub max: [i64; 3],
    /// The voxel that the box must contain.
    pub anchor: Option<[i64; 3]>,
}

impl Options {
    /// Returns the default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Requires all three sides to have the same number of voxels.
    pub fn cube(self, is_cube: bool) -> Self {
        Self { is_cube, ..self }
    }

    /// Requires the box to have at least this size.
    pub fn min_size(self, min_size: [usize; 3]) -> Self {
        Self { min_size, ..self }
    }

    /// Requires the box to have at most this size. `usize::MAX` leaves a side free.
    pub fn max_size(self, max_size: [usize; 3]) -> Self {
        Self {
            max_size: Some(max_size),
            ..self
        }
    }

    /// Requires the box to cover this voxel.
    pub fn contains(self, voxel: [usize; 3]) -> Self {
        Self {
            contains: Some(voxel),
            ..self
        }
    }

    /// Makes the search fail with [`Error::Cancelled`] once `is_wanted` returns true.
    ///
    /// It is called between ranges of slices, so it must be quick.
    pub fn cancel_when(
        self,
        is_wanted: impl Fn() -> bool + Send + Sync + RefUnwindSafe + 'static,
    ) -> Self {
        Self {
            cancel: Cancel::when(is_wanted),
            ..self
        }
    }

    /// Fails if the options leave no size.
    pub fn check(&self) -> Result<(), Error> {
        self.limits().map(drop)
    }

    pub(super) fn limits(&self) -> Result<Limits, Error> {
        let mut min = self.min_size.map(|side| side.max(1));
        let mut max = self.max_size.unwrap_or([usize::MAX; 3]);
        let has_size = |min: [usize; 3], max: [usize; 3]| (0..3).all(|axis| min[axis] <= max[axis]);
        if max.contains(&0) {
            return Err(Error::option("max_size", "must be above zero"));
        }
        if !has_size(min, max) {
            return Err(Error::option("min_size", "is above the maximum size"));
        }
        if self.is_cube {
            min = [min[0].max(min[1]).max(min[2]); 3];
            max = [max[0].min(max[1]).min(max[2]); 3];
            if !has_size(min, max) {
                return Err(Error::option("cube", "no cube is within the size limits"));
            }
        }
        // Whatever is beyond the largest stack acts alike, and cannot overflow once it is cut down.
        let voxels = |values: [usize; 3]| values.map(|value| value.min(Mask::MAX_SIDE + 1) as i64);
        Ok(Limits {
            is_cube: self.is_cube,
            min: voxels(min),
            max: voxels(max),
            anchor: self.contains.map(voxels),
        })
    }
}
