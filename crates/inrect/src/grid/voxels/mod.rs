//! The largest axis-aligned box of voxels in a stack of masks.
//!
//! ```
//! use inrect::grid::Mask;
//! use inrect::grid::voxels::{self, Options};
//!
//! // A pyramid of three steps, which are 5, 4 and 1 voxels wide.
//! let slices = [5, 4, 1].map(|side| Mask::from_fn(5, 5, |x, y| x < side && y < side));
//! let found = voxels::find(&slices, &Options::new())?.unwrap();
//! assert_eq!((found.width, found.height, found.depth), (4, 4, 2));
//! # Ok::<(), inrect::Error>(())
//! ```
//!
//! Slice z is the mask at index z. Every result is exact. Among boxes of equal volume the one with
//! the smallest z wins, then the smallest y, then the smallest x, then the widest, then the highest.

mod options;
mod overlaps;
mod search;

use std::cmp::Reverse;
use std::collections::BTreeMap;

pub use options::Options;

use super::labels::clusters;
use super::{Labels, Mask, Rect, parts};
use crate::Error;

/// A box of whole voxels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cuboid {
    /// The leftmost column.
    pub x: usize,
    /// The top row.
    pub y: usize,
    /// The first slice.
    pub z: usize,
    /// The number of columns.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
    /// The number of slices.
    pub depth: usize,
}

impl Cuboid {
    /// Returns the number of voxels.
    pub fn volume(&self) -> u64 {
        self.width as u64 * self.height as u64 * self.depth as u64
    }

    /// Returns a key that orders boxes from worst to best: by volume, and then by the rule for ties.
    fn rank(&self) -> impl Ord + use<> {
        let corner = Reverse((self.z, self.y, self.x));
        (self.volume(), corner, self.width, self.height)
    }
}

/// Returns the largest box of inside voxels that `options` accepts, or `None` if there is none.
///
/// Fails as [`Options::check`] does, if the slices differ in size or are more than
/// [`Mask::MAX_SIDE`], or if the search is cancelled.
pub fn find(slices: &[Mask], options: &Options) -> Result<Option<Cuboid>, Error> {
    let limits = options.limits()?;
    check_depth(slices.len())?;
    for (index, slice) in slices.iter().enumerate() {
        let same_size = slices[0].check_same_size(slice);
        same_size.map_err(|error| Error::Input(format!("slice {index}: {error}")))?;
    }
    search::run(slices, [0; 3], &limits, &options.cancel)
}

/// Returns, for each label in a stack of labelled slices, what [`find`] finds in its voxels.
pub fn find_each_label(
    slices: &[Labels],
    options: &Options,
) -> Result<BTreeMap<i64, Option<Cuboid>>, Error> {
    let limits = options.limits()?;
    check_depth(slices.len())?;
    let mut labels = BTreeMap::<i64, Vec<(usize, Rect)>>::new();
    for (z, slice) in slices.iter().enumerate() {
        for (&label, rects) in &slice.0 {
            let own = labels.entry(label).or_default();
            own.extend(rects.iter().map(|&rect| (z, rect)));
        }
    }
    let best_of = |mut rects: Vec<(usize, Rect)>| {
        // Clusters that lie apart are searched one by one. Together, their bounding box could be
        // the whole stack.
        let (mut found, mut open) = (Vec::new(), vec![&mut rects[..]]);
        while let Some(group) = open.pop() {
            let size = group.len();
            for layer in clusters(group, |&(z, _)| [z, 1]) {
                for strip in clusters(layer, |(_, rect)| [rect.y, rect.height]) {
                    for cluster in clusters(strip, |(_, rect)| [rect.x, rect.width]) {
                        if cluster.len() < size {
                            // A cut along one axis can open new gaps along the others.
                            open.push(cluster);
                        } else {
                            let (slices, origin) = bounding_slices(cluster);
                            found.extend(search::run(&slices, origin, &limits, &options.cancel)?);
                        }
                    }
                }
            }
        }
        Ok(found.into_iter().max_by_key(Cuboid::rank))
    };
    let found = labels.into_iter();
    found
        .map(|(label, rects)| Ok((label, best_of(rects)?)))
        .collect()
}

fn check_depth(depth: usize) -> Result<(), Error> {
    if depth > Mask::MAX_SIDE {
        let most = Mask::MAX_SIDE;
        return Err(Error::Input(format!("{depth} slices are more than {most}")));
    }
    Ok(())
}

/// Returns the smallest stack that holds these rectangles, and the position of its first voxel.
fn bounding_slices(rects: &[(usize, Rect)]) -> (Vec<Mask>, [usize; 3]) {
    let bounds = parts::bounds_of(rects.iter().map(|&(_, rect)| rect));
    let depths = rects.iter().map(|&(z, _)| z);
    let (first, last) = (depths.clone().min().unwrap_or(0), depths.max().unwrap_or(0));
    let mut slices = vec![Mask::new(bounds.width, bounds.height); last + 1 - first];
    for &(z, rect) in rects {
        let (x, y) = (rect.x - bounds.x, rect.y - bounds.y);
        slices[z - first].fill(Rect { x, y, ..rect }, true);
    }
    (slices, [bounds.x, bounds.y, first])
}
