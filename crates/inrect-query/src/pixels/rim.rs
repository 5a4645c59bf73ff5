//! The colour of an image's border, from samples of its outermost pixels.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use inrect::grid::Mask;

use super::{Background, Layout};

const SAMPLES_ON_A_SIDE: usize = 256;
/// One in so many sampled rows and columns is also sampled within the image.
const INNER_STEPS: usize = 16;
/// In 255ths of white.
const LEAST_FUZZ: f64 = 8.0;
const GREATEST_FUZZ: f64 = 32.0;
/// A scene of 16 bits often uses only 12.
const UNUSED_RANGE: f64 = 16.0;
/// The percentage of the rim that a border has, with three of the corners and without.
const WITH_CORNERS: usize = 10;
const WITHOUT_CORNERS: usize = 75;
/// A bar ends in a step of so many times the fuzz.
const STEP: f64 = 2.5;

/// Samples by their x and y. What the file declares to be outside is NaN.
pub(super) struct Rim {
    size: [usize; 2],
    samples: Mutex<BTreeMap<[usize; 2], Vec<f64>>>,
}

/// One flat colour around an image.
#[derive(Clone, Debug, PartialEq)]
pub struct Border {
    /// For each colour band.
    pub(super) values: Vec<f64>,
    pub(super) fuzz: f64,
    pub(super) name: String,
    /// Whether most of it is inside in the mask, and the image has other colours too.
    pub(super) was_missed: bool,
}

type Spot<'a> = (&'a [usize; 2], &'a Vec<f64>);

impl Rim {
    pub fn new(layout: &Layout) -> Self {
        Self { size: [layout.width, layout.height], samples: Mutex::default() }
    }

    /// Takes pixels from column `left` on.
    pub fn see(&self, layout: &Layout, left: usize, y: usize, pixels: &[u8]) {
        let [width, height] = self.size;
        let [across, down] = self.size.map(|side| side.div_ceil(SAMPLES_ON_A_SIDE));
        let step = match y {
            _ if y == 0 || y + 1 == height => across,
            _ if y % (down * INNER_STEPS) == down * INNER_STEPS / 2 => across * INNER_STEPS,
            _ if y.is_multiple_of(down) => width,
            _ => return,
        };
        let right = left + pixels.len() / layout.pixel_bytes();
        let columns = (left.next_multiple_of(step)..right).step_by(step).chain((right == width).then(|| width - 1));
        let colour_at = |x: usize| layout.colour_of(&pixels[(x - left) * layout.pixel_bytes()..]);
        self.samples.lock().unwrap_or_else(PoisonError::into_inner).extend(columns.map(|x| ([x, y], colour_at(x))));
    }

    /// Tries the colour of each corner, and takes the one that most of the rim has.
    pub fn border(self, layout: &Layout, mask: &Mask) -> Option<Border> {
        let samples = self.samples.into_inner().unwrap_or_else(PoisonError::into_inner);
        let sides_at = |&(&at, _): &Spot| depths(at, self.size).iter().filter(|&&depth| depth == 0).count();
        let (rim, inner): (Vec<Spot>, Vec<Spot>) = samples.iter().partition(|spot| sides_at(spot) > 0);
        let corners: Vec<Spot> = rim.iter().copied().filter(|spot| sides_at(spot) > 1).collect();
        let of_corner = |&(_, start): &Spot| {
            let (values, fuzz) = measure(&rim, start, layout)?;
            let has_it = |spot: &Spot| deviation(spot.1, &values) <= fuzz;
            let is_far = |spot: &Spot| deviation(spot.1, &values) > STEP * fuzz;
            let (own, others): (Vec<Spot>, Vec<Spot>) = rim.iter().copied().partition(has_it);
            let percent = 100 * own.len() / rim.len();
            let surrounds = corners.iter().copied().filter(has_it).count() >= 3 && percent >= WITH_CORNERS;
            let is_border = surrounds || percent >= WITHOUT_CORNERS || is_bar(&own, &others, is_far, self.size);
            let missed = own.iter().filter(|&&(&[x, y], _)| mask.get(x, y)).count();
            let was_missed = 2 * missed > own.len() && !inner.iter().all(has_it);
            let name = name_of(&values, layout);
            is_border.then_some((own.len(), Border { values, fuzz, name, was_missed }))
        };
        corners.iter().filter_map(of_corner).max_by_key(|(count, _)| *count).map(|(_, border)| border)
    }
}

/// How far a pixel is from each side.
fn depths([x, y]: [usize; 2], [width, height]: [usize; 2]) -> [usize; 4] {
    [x, y, width - 1 - x, height - 1 - y]
}

/// The median of the samples that are like `start`, and their noise. `None` if they are too unlike for one colour.
fn measure(rim: &[Spot], start: &[f64], layout: &Layout) -> Option<(Vec<f64>, f64)> {
    let brightest = start.iter().fold(0.0, |most, value| value.abs().max(most));
    let white = layout.white_of_colours();
    // A scene may use little of its type's range, so there the fuzz goes by the border's own level.
    let least = LEAST_FUZZ * if (2.0..=255.0).contains(&white) { white } else { brightest } / 255.0;
    let greatest = GREATEST_FUZZ * if white <= 255.0 { white } else { white / UNUSED_RANGE }.max(brightest) / 255.0;
    let alike = || rim.iter().map(|spot| spot.1).filter(|colour| deviation(colour, start) <= greatest);
    let median_of = |band: usize| percentile(alike().map(|colour| colour[band]), 50);
    let values: Vec<f64> = (0..start.len()).map(median_of).collect::<Option<_>>()?;
    let spread = |share| percentile(alike().map(|colour| deviation(colour, &values)), share);
    // For noise the two about agree. The second is safe from a picture that touches much of the rim.
    let fuzz = (2.0 * spread(90)?).min(4.0 * spread(50)?).max(least);
    (fuzz <= greatest).then(|| (values, if layout.sample.is_float() { fuzz } else { fuzz.floor() }))
}

/// Whether the colour takes one whole side, and ends in a step, as far from it at both ends. A sky seldom does.
fn is_bar(own: &[Spot], others: &[Spot], is_far: impl Fn(&Spot) -> bool, size: [usize; 2]) -> bool {
    /// A block of a JPEG.
    const BLUR: usize = 8;
    (0..4).any(|side| {
        let (depth_of, mut others) = (|(at, _): &Spot| depths(**at, size)[side], others.to_vec());
        others.sort_by_key(depth_of);
        let depth = others.first().map_or(0, depth_of);
        let strays = own.iter().filter(|spot| depth_of(spot) > depth + BLUR).count();
        depth > 2
            && 100 * strays <= own.len()
            && others.iter().take(BLUR).filter(|spot| is_far(spot)).count() >= BLUR / 2
    })
}

/// NaN if either is.
fn deviation(colour: &[f64], other: &[f64]) -> f64 {
    colour.iter().zip(other).map(|(a, b)| (a - b).abs()).max_by(f64::total_cmp).unwrap_or(0.0)
}

fn percentile(values: impl Iterator<Item = f64>, percent: usize) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    let rank = values.len().checked_sub(1)? * percent / 100;
    values.sort_by(f64::total_cmp);
    Some(values[rank])
}

fn name_of(values: &[f64], layout: &Layout) -> String {
    match *values {
        [red, green, blue] if layout.white_of_colours() == 255.0 => {
            Background::Colour([red, green, blue].map(|level| level as u8)).to_string()
        }
        _ => values.iter().map(f64::to_string).collect::<Vec<_>>().join(","),
    }
}
