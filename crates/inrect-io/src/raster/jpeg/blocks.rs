//! The lossy half of encoding: from pixels to quantised blocks of DCT coefficients.

use std::array::from_fn;
use std::f32::consts::{FRAC_1_SQRT_2, PI};

use rayon::prelude::*;

use super::coding::{Coding, ZIGZAG};
use crate::Result;
use crate::memory::zeroed;
use crate::raster::Picture;

/// The quantised coefficients of 8×8 samples, in zigzag order.
pub type Block = [i16; 64];

type Matrix = [[f32; 8]; 8];

/// The blocks of one component, row by row. They cover a whole number of minimum coded units.
pub struct Plane {
    pub blocks: Vec<Block>,
    pub columns: usize,
    /// How many columns and rows of blocks hold samples of the image.
    pub used: [usize; 2],
}

/// The plane of one component. An AC coefficient is rounded away from zero if its fraction is at least `threshold`.
pub fn plane(picture: &Picture, coding: &Coding, index: usize, threshold: f32) -> Result<Plane> {
    /// With 8-bit samples, the entropy coder has room for AC coefficients of 10 bits.
    const GREATEST_AC: f32 = 1023.0;
    let (component, full, size) = (coding.components[index], coding.full_sampling(), picture.size());
    let [columns, rows] = [0, 1].map(|axis| size[axis].div_ceil(8 * full[axis]) * component.sampling[axis]);
    let used = [0, 1].map(|axis| (size[axis] * component.sampling[axis]).div_ceil(8 * full[axis]));
    let inverse_steps = coding.tables[component.table].unwrap_or([1; 64]).map(|step| 1.0 / f32::from(step));
    let (sampler, basis) = (Sampler::new(picture, coding, index), dct_basis());

    let mut blocks = zeroed::<Block>(columns * rows)?;
    blocks.par_chunks_mut(columns).enumerate().for_each(|(row, blocks)| {
        for (column, block) in blocks.iter_mut().enumerate() {
            let samples = sampler.block(column, row);
            let coefficients = transposed_product(&basis, &transposed_product(&basis, &samples));
            *block = from_fn(|at| {
                let steps = coefficients.as_flattened()[ZIGZAG[at]] * inverse_steps[at];
                let magnitude =
                    if at == 0 { steps.abs() + 0.5 } else { (steps.abs() + 1.0 - threshold).min(GREATEST_AC) };
                magnitude.copysign(steps) as i16
            });
        }
    });
    Ok(Plane { blocks, columns, used })
}

/// The rows of this matrix are the cosines of the orthonormal DCT-II.
fn dct_basis() -> Matrix {
    from_fn(|frequency| {
        let scale = if frequency == 0 { FRAC_1_SQRT_2 / 2.0 } else { 0.5 };
        from_fn(|at| scale * ((2 * at + 1) as f32 * frequency as f32 * PI / 16.0).cos())
    })
}

/// The transpose of `left` × `right`. Applying it twice with the basis transforms the columns and then the rows.
fn transposed_product(left: &Matrix, right: &Matrix) -> Matrix {
    let mut product = [[0.0; 8]; 8];
    for (sums, factors) in product.iter_mut().zip(left) {
        for (factor, row) in factors.iter().zip(right) {
            sums.iter_mut().zip(row).for_each(|(sum, value)| *sum += factor * value);
        }
    }
    from_fn(|row| from_fn(|column| product[column][row]))
}

/// Computes the samples of one component, centred on zero, from the pixels.
struct Sampler<'a> {
    picture: &'a Picture,
    /// A sample is the sum of a pixel's bands times these weights, plus the offset.
    weights: [f32; 4],
    offset: f32,
    sampling: [usize; 2],
    full_sampling: [usize; 2],
}

impl<'a> Sampler<'a> {
    fn new(picture: &'a Picture, coding: &Coding, index: usize) -> Self {
        /// The weights of Y, Cb and Cr, as JFIF defines them.
        const YCC: [[f32; 4]; 3] =
            [[0.299, 0.587, 0.114, 0.0], [-0.168_736, -0.331_264, 0.5, 0.0], [0.5, -0.418_688, -0.081_312, 0.0]];
        let mut offset = if coding.is_chrominance(index) { 0.0 } else { -128.0 };
        let mut weights = from_fn(|band| if band == index { 1.0 } else { 0.0 });
        if coding.is_ycc && index < 3 {
            weights = YCC[index];
            // YCCK applies the transform to the complements of the first three bands.
            if coding.components.len() == 4 {
                offset += 255.0 * weights.iter().sum::<f32>();
                weights = weights.map(|weight| -weight);
            }
        }
        Self {
            picture,
            weights,
            offset,
            sampling: coding.components[index].sampling,
            full_sampling: coding.full_sampling(),
        }
    }

    /// Each sample is the mean of the pixels that it covers. Beyond the image, the pixels of its edge are repeated.
    fn block(&self, column: usize, row: usize) -> Matrix {
        let (size, bands) = (self.picture.size(), self.picture.layout.bands);
        let [across, down] = [(0, column), (1, row)].map(|(axis, block)| {
            let first_pixel = |sample: usize| (8 * block + sample) * self.full_sampling[axis] / self.sampling[axis];
            from_fn::<_, 8, _>(|sample| {
                first_pixel(sample).min(size[axis] - 1)..first_pixel(sample + 1).min(size[axis])
            })
        });
        let mut samples = [[0.0; 8]; 8];
        for (samples, ys) in samples.iter_mut().zip(&down) {
            for (sample, xs) in samples.iter_mut().zip(&across) {
                let mut sum = 0.0;
                for y in ys.clone() {
                    let pixels = &self.picture.pixels[(y * size[0] + xs.start) * bands..][..xs.len() * bands];
                    for pixel in pixels.chunks_exact(bands) {
                        sum += pixel
                            .iter()
                            .zip(self.weights)
                            .map(|(&value, weight)| f32::from(value) * weight)
                            .sum::<f32>();
                    }
                }
                *sample = sum / (xs.len() * ys.len()) as f32 + self.offset;
            }
        }
        samples
    }
}
