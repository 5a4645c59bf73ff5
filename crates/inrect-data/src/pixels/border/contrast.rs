//! A coarse map of how much the image differs from a border's colour. It tells a sharp outline from
//! a soft one.

use std::sync::{Mutex, PoisonError};

use crate::Result;
use crate::geometry::Point;
use crate::memory::zeroed;
use crate::pixels::bit_plane::RowSpan;
use crate::pixels::{PixelLayout, Sample};

/// A large image is sampled at every fourth pixel of every fourth row. Samples of 16 bits then take
/// one bit for each pixel of the image.
const WIDEST_SPACING: usize = 4;
/// A small image is sampled more closely, to give it this many samples along its shorter side.
const SAMPLES_ON_A_SIDE: usize = 64;
/// The picture's own contrast is estimated from at most this many samples.
const SAMPLES_FOR_THE_LEVEL: usize = 4001;

/// Collects a [`ContrastMap`] while an image is decoded. Several threads may add rows at once.
pub(super) struct ContrastSampler {
    colour: Vec<f64>,
    spacing: usize,
    columns: usize,
    samples: Mutex<Vec<u16>>,
}

/// A grid of samples, each of which is a pixel's greatest difference from the colour in any band.
///
/// A sample is stored as the upper half of an `f32`, a format known as bfloat16. That has the range
/// for any image, and its bits sort as the numbers do.
pub(super) struct ContrastMap {
    spacing: usize,
    columns: usize,
    samples: Vec<u16>,
}

impl ContrastSampler {
    pub fn new(layout: &PixelLayout, colour: Vec<f64>) -> Result<Self> {
        let spacing =
            (layout.width.min(layout.height) / SAMPLES_ON_A_SIDE).clamp(1, WIDEST_SPACING);
        let columns = layout.width.div_ceil(spacing);
        Ok(Self {
            colour,
            spacing,
            columns,
            samples: Mutex::new(zeroed(columns * layout.height.div_ceil(spacing))?),
        })
    }

    pub fn add(&self, span: RowSpan) {
        if !span.y.is_multiple_of(self.spacing) {
            return;
        }
        let (first, layout) = (span.x.div_ceil(self.spacing), span.layout);
        let start = (first * self.spacing - span.x) * layout.pixel_bytes();
        let pixels = span
            .pixels
            .get(start..)
            .unwrap_or_default()
            .chunks(self.spacing * layout.pixel_bytes());
        let row: Vec<u16> =
            if layout.sample == Sample::U8 && layout.palette.is_none() && layout.alpha.is_none() {
                // The common case of 8-bit photos has its own loop, in integers.
                let colour: Vec<u8> = self.colour.iter().map(|&level| level as u8).collect();
                let difference = |pixel: &[u8]| {
                    colour
                        .iter()
                        .zip(pixel)
                        .fold(0, |most, (a, b)| a.abs_diff(*b).max(most))
                };
                pixels
                    .map(|pixel| packed(difference(pixel).into()))
                    .collect()
            } else {
                let mut values = Vec::new();
                let difference = |pixel: &[u8]| {
                    layout.colour_and_alpha(pixel, &mut values);
                    packed(
                        self.colour
                            .iter()
                            .zip(&values)
                            .fold(0.0, |most, (a, b)| (a - b).abs().max(most))
                            as f32,
                    )
                };
                pixels.map(difference).collect()
            };
        let mut samples = self.samples.lock().unwrap_or_else(PoisonError::into_inner);
        samples[span.y / self.spacing * self.columns + first..][..row.len()].copy_from_slice(&row);
    }

    pub fn finish(self) -> ContrastMap {
        let samples = self
            .samples
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        ContrastMap {
            spacing: self.spacing,
            columns: self.columns,
            samples,
        }
    }
}

impl ContrastMap {
    /// Returns the contrast of the picture itself, as the 90th percentile of the samples above
    /// `floor`. It is infinite if there are none.
    pub fn of_picture(&self, floor: f64) -> f64 {
        self.percentile_above(floor, 90)
    }

    /// Returns a percentile of the samples above `floor`. It is infinite if there are none.
    pub fn percentile_above(&self, floor: f64, percent: usize) -> f64 {
        let above = || {
            self.samples
                .iter()
                .map(|&sample| unpacked(sample))
                .filter(|&level| level > floor)
        };
        percentile(
            above().step_by(above().count() / SAMPLES_FOR_THE_LEVEL + 1),
            percent,
        )
        .unwrap_or(f64::INFINITY)
    }

    /// Raises each sample to that of another frame, where that is greater.
    pub fn raise_to(&mut self, other: &Self) {
        for (own, other) in self.samples.iter_mut().zip(&other.samples) {
            *own = (*own).max(*other);
        }
    }

    pub fn greatest(&self) -> f64 {
        unpacked(self.samples.iter().copied().max().unwrap_or(0))
    }

    /// Returns the sample of the cell that holds a point of the image.
    pub fn at(&self, point: Point) -> f64 {
        let [column, row] = point.map(|coordinate| coordinate as usize / self.spacing);
        unpacked(self.samples[row * self.columns + column])
    }

    /// Returns the greatest sample within `reach` rows and columns of a point.
    pub fn greatest_near(&self, [x, y]: Point, reach: f64) -> f64 {
        let indices = |middle: f64, count: usize| {
            let [first, last] =
                [-reach, reach].map(|offset| (middle - 0.5 + offset) / self.spacing as f64);
            (first.ceil() as usize).min(count - 1)..=(last as usize).min(count - 1)
        };
        let (columns, rows) = (
            indices(x, self.columns),
            indices(y, self.samples.len() / self.columns),
        );
        let samples = rows.flat_map(|row| {
            columns
                .clone()
                .map(move |column| self.samples[row * self.columns + column])
        });
        unpacked(samples.max().unwrap_or(0))
    }
}

fn packed(level: f32) -> u16 {
    (level.to_bits() >> 16) as u16
}

fn unpacked(sample: u16) -> f64 {
    f32::from_bits(u32::from(sample) << 16).into()
}

/// Returns the value of this rank, rounded down and without interpolation, if there are any.
pub(super) fn percentile(values: impl Iterator<Item = f64>, percent: usize) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    let rank = values.len().checked_sub(1)? * percent / 100;
    Some(*values.select_nth_unstable_by(rank, f64::total_cmp).1)
}
