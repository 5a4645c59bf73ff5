//! The pixels that are inside in all of several images.

use inrect::grid::Mask;

use crate::pixels::{Georeference, Judged};
use crate::{Error, Result};

/// In the pixels of the first image.
pub struct Common {
    pub image: Judged,
    pub map: Option<Georeference>,
}

impl Common {
    /// Returns the pixel at which the other image starts. Unless both are on a map, they must have one size.
    pub fn add(&mut self, mask: &Mask, map: Option<&Georeference>) -> Result<[isize; 2]> {
        let shared = &mut self.image.mask;
        let Some((ours, theirs)) = self.map.as_ref().zip(map) else {
            shared
                .intersect(mask)
                .map_err(|error| Error::from(error).within("images that are not on a map need one size"))?;
            return Ok([0; 2]);
        };
        let offset = ours.offset_of(theirs, [mask.width(), mask.height()])?;
        shared.intersect(&mask.window(offset.map(isize::saturating_neg), shared.width(), shared.height()))?;
        Ok(offset)
    }

    pub fn is_empty(&self) -> bool {
        self.image.mask.count_in(self.image.mask.bounds()) == 0
    }
}
