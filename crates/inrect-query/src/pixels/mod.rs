//! Which pixels of an image are inside. A decoder describes its pixels in a [`Layout`], gets a [`MaskBuilder`] for them,
//! and feeds it rows or parts of rows. The user's [`Rule`] is applied here alone.

mod builder;
mod classify;
mod criteria;
mod judged;
mod layout;
mod rule;

pub use builder::{Band, MaskBuilder, Reading};
pub use judged::Judged;
pub use layout::{Layout, NoData, Sample};
pub use rule::{Background, Rule};

use crate::{Error, Result};

/// For an image that is in memory already, row by row.
pub fn judge(layout: Layout, pixels: &[u8], reading: Reading) -> Result<Judged> {
    let mut rows = pixels.chunks_exact((layout.width * layout.pixel_bytes()).max(1));
    let next_row = |row: &mut [u8]| rows.next().map(|next| row.copy_from_slice(next)).ok_or_else(Error::cut_off);
    let mut image = MaskBuilder::from_rows(layout, reading, next_row)?;
    image.invert_if_asked(reading.rule);
    Ok(image)
}
