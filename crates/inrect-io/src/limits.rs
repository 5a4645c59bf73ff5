use inrect::grid::Mask;

use crate::{Error, Result};

/// How large an input may claim to be. Readers ask before they allocate.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Pixels in one image.
    pub pixels: u64,
    /// Vertices in one feature.
    pub vertices: u64,
    /// Collections within collections, or blocks within blocks.
    pub nesting: u32,
}

impl Limits {
    /// A square of 100,000 pixels a side, whose mask takes 1.25 GB; and a feature whose search takes some 7 GB.
    pub const DEFAULT: Self = Self { pixels: 10_000_000_000, vertices: 50_000_000, nesting: 32 };

    pub fn check_vertices(&self, count: u64) -> Result<()> {
        if count > self.vertices {
            return Err(Error::new(format!(
                "{count} vertices are above the limit of {}; --max-vertices raises it",
                self.vertices
            )));
        }
        Ok(())
    }

    /// `depth` is 0 for what is within nothing else.
    pub fn check_nesting(&self, depth: u32) -> Result<()> {
        if depth > self.nesting {
            return Err(Error::new(format!(
                "nested deeper than the limit of {}; --max-nesting raises it",
                self.nesting
            )));
        }
        Ok(())
    }

    pub fn check_pixels(&self, width: u64, height: u64) -> Result<()> {
        if width == 0 || height == 0 {
            return Err(Error::new(format!("the image has no pixels: it is {width}×{height}")));
        }
        if width.max(height) > Mask::MAX_SIDE as u64 {
            return Err(Error::new(format!("{width}×{height} pixels: the limit for a side is {}", Mask::MAX_SIDE)));
        }
        if width * height > self.pixels {
            let limit = self.pixels;
            return Err(Error::new(format!(
                "{width}×{height} pixels are above the limit of {limit}; --max-pixels raises it"
            )));
        }
        Ok(())
    }
}

/// Zeros for a size that a file asked for: an error, not an abort, if the memory is not to be had.
pub(crate) fn zeroed<T: bytemuck::Zeroable>(length: usize) -> Result<Vec<T>> {
    crate::memory::fallibly(|| bytemuck::allocation::try_zeroed_vec(length)).map_err(|()| {
        Error::new(format!("not enough memory: {} MB are needed", length.saturating_mul(size_of::<T>()) / 1_000_000))
    })
}
