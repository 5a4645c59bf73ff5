use inrect::grid::Mask;

use crate::memory::fallibly;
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
    fallibly(|| bytemuck::allocation::try_zeroed_vec(length)).map_err(|()| out_of_memory::<T>(length))
}

/// Lengthens a buffer with zeros or shortens it. It fails as [`zeroed`] does.
pub(crate) fn resize<T: Default + Clone>(buffer: &mut Vec<T>, length: usize) -> Result<()> {
    reserve(buffer, length.saturating_sub(buffer.len()))?;
    buffer.resize(length, T::default());
    Ok(())
}

/// Makes room for `more` items. It fails as [`zeroed`] does.
pub(crate) fn reserve<T>(buffer: &mut Vec<T>, more: usize) -> Result<()> {
    fallibly(|| buffer.try_reserve(more)).map_err(|_| out_of_memory::<T>(buffer.len().saturating_add(more)))
}

/// Tries the memory that a library is about to take, since it would abort if there is not enough.
pub(crate) fn check_memory(bytes: usize) -> Result<()> {
    let mut trial = Vec::<u8>::new();
    reserve(&mut trial, bytes)?;
    std::hint::black_box(trial);
    Ok(())
}

fn out_of_memory<T>(length: usize) -> Error {
    Error::new(format!("not enough memory: {} MB are needed", length.saturating_mul(size_of::<T>()) / 1_000_000))
}
