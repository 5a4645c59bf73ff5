//! Limits on the size of inputs, which keep a damaged file from exhausting memory or the stack.

use inrect::grid::Mask;

use crate::{Error, Result};

/// How large an input may claim to be. A reader checks these before it allocates.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The most pixels in one image, or in all frames of a stack.
    pub pixels: u64,
    /// The most vertices in one feature.
    pub vertices: u64,
    /// The greatest depth of collections within collections, or of blocks within blocks.
    pub nesting: u32,
}

impl Limits {
    /// The defaults allow an image of 100,000 pixels a side, whose mask takes 1.25 GB, and a
    /// feature whose search takes about 7 GB.
    pub const DEFAULT: Self = Self {
        pixels: 10_000_000_000,
        vertices: 50_000_000,
        nesting: 32,
    };

    /// Fails if a feature has too many vertices.
    pub fn check_vertices(&self, count: u64) -> Result<()> {
        if count > self.vertices {
            let error = Error::new(format!(
                "{count} vertices are above the limit of {}",
                self.vertices
            ));
            return Err(error.advise("max_vertices", "raises it"));
        }
        Ok(())
    }

    /// Fails if an item is nested too deeply. An item at the top level has depth 0.
    pub fn check_nesting(&self, depth: u32) -> Result<()> {
        if depth > self.nesting {
            let error = Error::new(format!("nested deeper than the limit of {}", self.nesting));
            return Err(error.advise("max_nesting", "raises it"));
        }
        Ok(())
    }

    /// Fails if an image is empty, has too many pixels, or has a side that no mask can hold.
    pub fn check_pixels(&self, width: u64, height: u64) -> Result<()> {
        if width == 0 || height == 0 {
            return Err(Error::new(format!(
                "the image has no pixels: it is {width}×{height}"
            )));
        }
        if width.max(height) > Mask::MAX_SIDE as u64 {
            return Err(Error::new(format!(
                "{width}×{height} pixels: the limit for a side is {}",
                Mask::MAX_SIDE
            )));
        }
        if width * height > self.pixels {
            let error = Error::new(format!(
                "{width}×{height} pixels are above the limit of {}",
                self.pixels
            ));
            return Err(error.advise("max_pixels", "raises it"));
        }
        Ok(())
    }

    /// Fails if this many frames of a stack have too many pixels together.
    pub fn check_frames(&self, count: usize, [width, height]: [usize; 2]) -> Result<()> {
        if (count as u64).saturating_mul(width as u64 * height as u64) > self.pixels {
            let error = Error::new(format!(
                "{count} frames of {width}×{height} pixels are above the limit of {}",
                self.pixels
            ));
            return Err(error.advise("max_pixels", "raises it"));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_image_may_reach_the_limit_but_not_pass_it() {
        let limits = Limits {
            pixels: 12,
            ..Limits::DEFAULT
        };
        assert!(limits.check_pixels(3, 4).is_ok());
        for (width, height) in [(13, 1), (0, 4), (u64::MAX, u64::MAX)] {
            assert!(limits.check_pixels(width, height).is_err());
        }
    }
}
