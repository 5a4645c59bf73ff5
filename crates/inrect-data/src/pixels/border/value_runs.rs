//! Tells the labels of a mask from noise, where both lie near the value of the ground.
//!
//! A label fills areas, so along a row it comes in long runs. Noise and ringing change their value
//! from one pixel to the next.

use std::collections::BTreeMap;

use crate::pixels::bit_plane::RowSpan;
use crate::pixels::{PixelLayout, RimColour};

/// An image with more values than this is no mask, and is not counted further.
const MOST_VALUES: usize = 1024;
/// The runs of a label are at least this many pixels long on average.
const LEAST_RUN: usize = 3;

/// The number of pixels and of runs that each value has in some rows of an image.
#[derive(Default)]
pub(super) struct ValueRuns(BTreeMap<Vec<u8>, [usize; 2]>);

impl ValueRuns {
    pub fn add(&mut self, span: RowSpan) {
        let mut pixels = span.pixels.chunks(span.layout.pixel_bytes()).peekable();
        while let Some(value) = pixels.next().filter(|_| self.0.len() <= MOST_VALUES) {
            let length = 1 + std::iter::from_fn(|| pixels.next_if_eq(&value)).count();
            let [all_pixels, runs] = self.0.entry(value.into()).or_default();
            *all_pixels += length;
            *runs += 1;
        }
    }

    /// Returns whether the other values within the fuzz of a colour are labels, or there are none.
    pub fn are_labels_near(&self, colour: &RimColour, layout: &PixelLayout) -> bool {
        let (mut pixels, mut runs) = (0, 0);
        for (value, counts) in &self.0 {
            let value = layout.colour_of(value);
            if colour.has(&value) && value != colour.values {
                (pixels, runs) = (pixels + counts[0], runs + counts[1]);
            }
        }
        self.0.len() <= MOST_VALUES && pixels >= LEAST_RUN * runs
    }
}
