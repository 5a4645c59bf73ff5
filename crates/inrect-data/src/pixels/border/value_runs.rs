//! Tells the labels of a mask from noise, where both lie near the value of the ground.
//!
//! A label fills areas, so along a row it comes in long runs. Noise and ringing change their value
//! from one pixel to the next.

use std::collections::BTreeMap;

use crate::pixels::bit_plane::RowSpan;
use crate::pixels::{PixelLayout, RimColour};

/// Counting stops at this many values if most runs are short, since the image is then a photo.
const MANY_VALUES: usize = 1024;
/// The runs of a label are at least this many pixels long on average.
const LEAST_RUN: usize = 3;

/// The runs in some rows of an image.
#[derive(Default)]
pub(super) struct ValueRuns {
    /// The number of pixels and of runs that each value has.
    counts: BTreeMap<Vec<u8>, [usize; 2]>,
    short_runs: usize,
    long_runs: usize,
}

impl ValueRuns {
    pub fn add(&mut self, span: RowSpan) {
        let mut pixels = span.pixels.chunks(span.layout.pixel_bytes()).peekable();
        while let Some(value) = pixels.next().filter(|_| !self.is_photo()) {
            let length = 1 + std::iter::from_fn(|| pixels.next_if_eq(&value)).count();
            let [all_pixels, runs] = self.counts.entry(value.into()).or_default();
            *all_pixels += length;
            *runs += 1;
            self.short_runs += usize::from(length < LEAST_RUN);
            self.long_runs += usize::from(length >= LEAST_RUN);
        }
    }

    fn is_photo(&self) -> bool {
        self.counts.len() > MANY_VALUES && self.short_runs > self.long_runs
    }

    /// Returns whether the image is a mask on a ground of this colour. The values within its fuzz
    /// must be labels, and so must the others, or else the first may be the shadow of a photo.
    pub fn is_mask_on(&self, ground: &RimColour, layout: &PixelLayout) -> bool {
        let mut far_and_near = [[0; 2]; 2];
        for (value, counts) in &self.counts {
            let value = layout.colour_of(value);
            if value != ground.values {
                let [pixels, runs] = &mut far_and_near[usize::from(ground.has(&value))];
                (*pixels, *runs) = (*pixels + counts[0], *runs + counts[1]);
            }
        }
        let are_labels = |[pixels, runs]: [usize; 2]| pixels >= LEAST_RUN * runs;
        !self.is_photo() && far_and_near.into_iter().all(are_labels)
    }
}
