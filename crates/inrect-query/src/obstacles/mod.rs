//! Layers of obstacles, and of lines to align to. Each is indexed once for all regions.
//!
//! | File | Job |
//! |---|---|
//! | `layer.rs` | Holds one layer, and refuses it where its coordinates are in doubt |
//! | `sorting.rs` | Sorts the obstacles into groups by their attributes |
//! | `groups.rs` | Finds the groups that matter to a region |
//! | `placing.rs` | Brings a layer into the regions' unit or CRS |

mod groups;
mod layer;
mod location;
mod placing;
mod sorting;
#[cfg(test)]
mod tests;

pub(crate) use groups::{Groups, Reach};
pub use layer::{ObstacleLayer, Role};
pub(crate) use placing::Placed;
