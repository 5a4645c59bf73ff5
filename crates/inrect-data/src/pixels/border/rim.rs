//! Finds the colours that a border may have, from samples along the image's edge.
//!
//! There are two rings of samples. The outer ring is the edge itself. The inner ring lies just
//! beyond the reach of a scanner's dark edge line, so it sees the scanner's bed even where such a
//! line hides the bed from the outer ring.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use super::contrast::percentile;
use super::edge_line;
use super::value_runs::ValueRuns;
use crate::pixels::bit_plane::RowSpan;
use crate::pixels::rim_colour::{RimColour, deviation};
use crate::pixels::{Background, Compression, PixelLayout};

/// About the most samples that a ring has along each side of the image.
const SAMPLES_ON_A_SIDE: usize = 256;
/// One sample in this many is tried as a border's colour.
const TRIAL_STEP: usize = 24;
/// How many colours of each ring are tested. One is too few, because prints may cover more of the
/// ring than the bed does.
const COLOURS_OF_A_RING: usize = 2;
/// The least fuzz that a colour gets, in 255ths of white.
const LEAST_FUZZ: f64 = 8.0;
/// A colour whose noise needs a greater fuzz than this, in 255ths of white, is not flat.
const GREATEST_FUZZ: f64 = 32.0;
/// White is divided by this in deep images, because a scene of 16 bits often uses only 12.
const UNUSED_RANGE: f64 = 16.0;
/// A colour with less than this fraction of a ring is not tested.
const LEAST_FRACTION: f64 = 0.04;
/// A colour that has three corners surrounds the image if it takes this fraction of the edge.
const WITH_CORNERS: f64 = 0.1;
/// A colour with fewer corners surrounds the image if it takes this fraction of the edge.
const WITHOUT_CORNERS: f64 = 0.75;

/// Collects the colours of both rings by their x and y. A transparent pixel's colour is NaN.
pub(in crate::pixels) struct RimSampler {
    samples: Mutex<BTreeMap<[usize; 2], Vec<f64>>>,
    /// The runs in the rows that are sampled, if the image may be a mask.
    runs: Option<Mutex<ValueRuns>>,
}

/// The samples at one depth from the edge.
struct SampleRing<'a> {
    colours: Vec<&'a [f64]>,
    corners: Vec<&'a [f64]>,
}

impl RimSampler {
    /// A crop never takes its image for a mask, since it must also lose the pixels that blend into
    /// the border.
    pub fn new(layout: &PixelLayout, is_crop: bool) -> Self {
        Self {
            runs: (layout.compression == Compression::Lossless && !is_crop).then(Mutex::default),
            samples: Mutex::default(),
        }
    }

    pub fn add(&self, span: RowSpan) {
        let PixelLayout { width, height, .. } = *span.layout;
        let [across, down] = [width, height].map(|side| side.div_ceil(SAMPLES_ON_A_SIDE));
        let (columns, depths) = (span.x..span.x + span.len(), ring_depths(span.layout));
        let is_along_a_ring = depths.contains(&span.y.min(height - 1 - span.y));
        if !is_along_a_ring && !span.y.is_multiple_of(down) {
            return;
        }
        if let Some(runs) = &self.runs {
            runs.lock()
                .unwrap_or_else(PoisonError::into_inner)
                .add(span);
        }
        let mut wanted: Vec<usize> = depths
            .into_iter()
            .flat_map(|depth| [depth, width - 1 - depth])
            .collect();
        if is_along_a_ring {
            wanted.extend((span.x.next_multiple_of(across)..columns.end).step_by(across));
        }
        let samples = wanted.into_iter().filter(|x| columns.contains(x));
        let samples = samples.map(|x| ([x, span.y], span.layout.colour_of(span.at(x))));
        self.samples
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .extend(samples);
    }

    /// Returns the colour that surrounds the image, if one does and is flat enough to be worth a
    /// note.
    pub fn surrounding(self, layout: &PixelLayout) -> Option<RimColour> {
        let samples = self
            .samples
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        let ring = SampleRing::new(&samples, 0, layout);
        ring.commonest(ring.corners.iter().copied(), layout)
            .into_iter()
            .find(|colour| colour.surrounds && colour.is_quiet)
    }

    /// Returns the colours that are worth a border test, the likeliest first.
    pub fn candidates(mut self, layout: &PixelLayout) -> Vec<RimColour> {
        let runs = self.runs.take().and_then(|runs| runs.into_inner().ok());
        let mut colours = self.in_order_of_likelihood(layout);
        if let Some(runs) = runs {
            for colour in &mut colours {
                colour.is_exact = colour.is_noiseless && runs.is_mask_on(colour, layout);
            }
        }
        colours
    }

    fn in_order_of_likelihood(self, layout: &PixelLayout) -> Vec<RimColour> {
        let samples = self
            .samples
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        let [outer, inner] = ring_depths(layout).map(|depth| {
            let ring = SampleRing::new(&samples, depth, layout);
            ring.commonest(
                ring.corners
                    .iter()
                    .chain(ring.colours.iter().step_by(TRIAL_STEP))
                    .copied(),
                layout,
            )
        });
        // Light colours go before dark ones, because a dark edge line would itself pass for a
        // border.
        let bed = inner
            .into_iter()
            .find(|colour| edge_line::is_light(&colour.values, layout));
        let Some(bed) = bed else { return outer };
        let (mut colours, others): (Vec<_>, Vec<_>) =
            outer.into_iter().partition(|colour| colour.is_like(&bed));
        if colours.is_empty() {
            colours.push(RimColour {
                surrounds: false,
                ..bed
            });
        }
        let (dark, light): (Vec<_>, Vec<_>) = others
            .into_iter()
            .partition(|colour| !edge_line::is_light(&colour.values, layout));
        [light, colours, dark].concat()
    }
}

/// Returns the distances of the two rings from the image's edge.
fn ring_depths(layout: &PixelLayout) -> [usize; 2] {
    [0, edge_line::greatest_depth(layout.width, layout.height)]
}

impl<'a> SampleRing<'a> {
    fn new(
        samples: &'a BTreeMap<[usize; 2], Vec<f64>>,
        depth: usize,
        layout: &PixelLayout,
    ) -> Self {
        let mut ring = Self {
            colours: Vec::new(),
            corners: Vec::new(),
        };
        for (&[x, y], colour) in samples {
            let (from_side, from_end) = (x.min(layout.width - 1 - x), y.min(layout.height - 1 - y));
            if from_side.min(from_end) == depth {
                ring.colours.push(colour);
            }
            if (from_side, from_end) == (depth, depth) {
                ring.corners.push(colour);
            }
        }
        ring
    }

    /// Returns the best distinct flat colours near the trial colours. Those that surround the image
    /// come first, and then those with the most samples for their fuzz.
    fn commonest(
        &self,
        trials: impl Iterator<Item = &'a [f64]>,
        layout: &PixelLayout,
    ) -> Vec<RimColour> {
        let mut measured = Vec::<(f64, RimColour)>::new();
        for trial in trials {
            if !measured.iter().any(|(_, colour)| colour.has(trial))
                && let Some(found) = self.measure(trial, layout)
            {
                measured.push(found);
            }
        }
        measured.retain(|(fraction, _)| *fraction >= LEAST_FRACTION);
        let score = |(fraction, colour): &(f64, RimColour)| {
            (
                colour.surrounds,
                fraction / colour.fuzz.max(f64::MIN_POSITIVE),
            )
        };
        measured.sort_by(|a, b| {
            score(b)
                .partial_cmp(&score(a))
                .unwrap_or(std::cmp::Ordering::Equal)
        });
        let mut distinct = Vec::<RimColour>::new();
        for (_, colour) in measured {
            if distinct.len() < COLOURS_OF_A_RING
                && !distinct.iter().any(|known| known.is_like(&colour))
            {
                distinct.push(colour);
            }
        }
        distinct
    }

    /// Estimates a colour as the median of the samples near a trial colour, and returns it with the
    /// fraction of the ring that it takes. Returns `None` if those samples are too noisy.
    fn measure(&self, trial: &[f64], layout: &PixelLayout) -> Option<(f64, RimColour)> {
        let brightest = trial.iter().fold(0.0, |most, value| value.abs().max(most));
        let white = layout.white_of_colours();
        // A deep image may use little of its type's range, so its fuzz scales with the colour.
        let least_scale = if (2.0..=255.0).contains(&white) {
            white
        } else {
            brightest
        };
        let used_white = if white <= 255.0 {
            white
        } else {
            white / UNUSED_RANGE
        };
        let least = LEAST_FUZZ * least_scale / 255.0;
        let greatest = GREATEST_FUZZ * used_white.max(brightest) / 255.0;
        let alike: Vec<_> = self
            .colours
            .iter()
            .filter(|colour| deviation(colour, trial) <= greatest)
            .collect();
        let median_of = |band: usize| percentile(alike.iter().map(|colour| colour[band]), 50);
        let values: Vec<f64> = (0..trial.len()).map(median_of).collect::<Option<_>>()?;
        let spread = |percent| {
            percentile(
                alike.iter().map(|colour| deviation(colour, &values)),
                percent,
            )
        };
        let (usual, wide) = (spread(50)?, spread(90)?);
        // For pure noise these two estimates about agree. The one from the median also holds where
        // the picture touches much of the rim.
        let fuzz = (2.0 * wide).min(4.0 * usual).max(least);
        if fuzz > greatest {
            return None;
        }
        let fuzz = if layout.sample.is_float() {
            fuzz
        } else {
            fuzz.floor()
        };
        let name = name_of(&values, layout);
        let mut colour = RimColour {
            is_exact: false,
            values,
            fuzz,
            name,
            is_noiseless: usual == 0.0,
            is_quiet: fuzz <= 1.5 * least,
            surrounds: false,
        };
        let count_in =
            |samples: &[&[f64]]| samples.iter().filter(|sample| colour.has(sample)).count();
        let fraction = count_in(&self.colours) as f64 / self.colours.len() as f64;
        let has_corners = count_in(&self.corners) >= 3;
        let needed = if has_corners {
            WITH_CORNERS
        } else {
            WITHOUT_CORNERS
        };
        colour.surrounds = fraction >= needed;
        Some((fraction, colour))
    }
}

/// Names a colour for the user: as `#RRGGBB` if it is 8-bit RGB, and otherwise by its values.
fn name_of(values: &[f64], layout: &PixelLayout) -> String {
    match *values {
        [red, green, blue] if layout.white_of_colours() == 255.0 => {
            Background::Colour([red, green, blue].map(|level| level as u8)).to_string()
        }
        _ => values
            .iter()
            .map(f64::to_string)
            .collect::<Vec<_>>()
            .join(","),
    }
}
