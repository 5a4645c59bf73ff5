//! Tests on the values of pixels, run on a whole row at a time.
//!
//! A test first writes a byte for each pixel, in a loop that the compiler can vectorise. Those
//! bytes are then packed into bits.

use inrect::grid::pack;

use super::layout::with_type;
use super::{NoData, PixelLayout, Sample};
use crate::Result;
use crate::memory::resize;

/// A condition on the values of one pixel.
#[derive(Clone, Debug)]
pub(super) enum PixelTest {
    /// Matches if every band lies in its closed range.
    Ranges(Vec<[f64; 2]>),
    /// Matches if at least one band lies in its closed range.
    AnyRange(Vec<[f64; 2]>),
    /// Matches if every colour band is NaN or within `fuzz` of `value`. With `in_any`, one such
    /// band is enough.
    NoData {
        value: f64,
        fuzz: f64,
        alpha: Option<usize>,
        bands: usize,
        in_any: bool,
    },
    /// Matches if the luma of the first three bands, as 8-bit red, green and blue, is at most
    /// `luma`.
    Dark { luma: u8, bands: usize },
    /// Matches if the first band lies in none of these closed ranges.
    NoneOf { ranges: Vec<[f64; 2]>, bands: usize },
    /// Matches by a table with an entry for each palette index. The first band holds the index.
    Indices { is_found: Vec<bool>, bands: usize },
}

/// The range that holds every value, including NaN.
const ANY_VALUE: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];
/// An empty range.
const NO_VALUE: [f64; 2] = [1.0, 0.0];

/// Runs tests, and reuses its buffers from one row to the next.
#[derive(Default)]
pub(super) struct Matcher {
    flags: Vec<u8>,
    words: Vec<u64>,
}

impl Matcher {
    /// Returns a bit for each of `count` pixels, which is set where the test matches. The unused
    /// bits of the last word are clear.
    pub fn find(
        &mut self,
        test: &PixelTest,
        sample: Sample,
        pixels: &[u8],
        count: usize,
    ) -> Result<&[u64]> {
        resize(&mut self.flags, count)?;
        resize(&mut self.words, count.div_ceil(64))?;
        test.pack_mismatches(sample, pixels, &mut self.flags, &mut self.words);
        for word in &mut self.words {
            *word = !*word;
        }
        if let Some(last) = self.words.last_mut() {
            *last &= !0 >> (count.next_multiple_of(64) - count);
        }
        Ok(&self.words)
    }
}

impl PixelTest {
    /// Returns a test for pixels whose colour bands are all within `fuzz` of these values.
    pub fn near(layout: &PixelLayout, values: &[f64], fuzz: f64) -> Self {
        if let Some(palette) = &layout.palette {
            let is_near = |entry: &[u8; 4]| {
                entry
                    .iter()
                    .zip(values)
                    .all(|(&level, value)| (f64::from(level) - value).abs() <= fuzz)
            };
            return Self::Indices {
                is_found: palette.iter().map(is_near).collect(),
                bands: layout.bands,
            };
        }
        let mut ranges = vec![ANY_VALUE; layout.bands];
        for (band, value) in layout.colour_bands().zip(values) {
            ranges[band] = [value - fuzz, value + fuzz];
        }
        Self::Ranges(ranges)
    }

    /// Returns a test for pixels whose alpha is below `least`, or is 0 if `least` is not given.
    /// Returns `None` if the image has no transparency.
    pub fn transparent(layout: &PixelLayout, least: Option<f64>) -> Option<Self> {
        if !layout.has_transparency() {
            return None;
        }
        let greatest = least.map_or(0.0, f64::next_down);
        if let Some(alpha) = layout.alpha {
            let mut ranges = vec![ANY_VALUE; layout.bands];
            ranges[alpha] = [f64::NEG_INFINITY, greatest];
            return Some(Self::Ranges(ranges));
        }
        if let Some(palette) = &layout.palette {
            let is_found = palette
                .iter()
                .map(|entry| f64::from(entry[3]) <= greatest)
                .collect();
            return Some(Self::Indices {
                is_found,
                bands: layout.bands,
            });
        }
        let colour = layout.transparent_colour.as_ref()?;
        Some(if greatest < 0.0 {
            Self::Ranges(vec![NO_VALUE; layout.bands])
        } else {
            Self::near(layout, colour, 0.0)
        })
    }

    /// Returns the tests for pixels without data. There are none for an image of integers that has
    /// no nodata value.
    pub fn no_data(layout: &PixelLayout, fuzz: f64, in_any: bool) -> Vec<Self> {
        let PixelLayout {
            alpha,
            bands,
            sample,
            ..
        } = *layout;
        let around = |value: f64| [value - fuzz, value + fuzz];
        let shared = |value| Self::NoData {
            value,
            fuzz,
            alpha,
            bands,
            in_any,
        };
        let nan = sample.is_float().then(|| shared(f64::NAN));
        let per_band = match layout.nodata {
            None => None,
            Some(NoData::Shared(value)) if bands == 1 && !sample.is_float() => {
                Some(Self::Ranges(vec![around(value)]))
            }
            Some(NoData::Shared(value)) => return vec![shared(value)],
            Some(NoData::PerBand(ref values)) if in_any => {
                let mut ranges = vec![NO_VALUE; bands];
                for band in layout.colour_bands() {
                    ranges[band] = values[band].map_or(NO_VALUE, around);
                }
                Some(Self::AnyRange(ranges))
            }
            Some(NoData::PerBand(ref values)) => Some(Self::Ranges(
                values
                    .iter()
                    .map(|value| value.map_or(ANY_VALUE, around))
                    .collect(),
            )),
        };
        per_band.into_iter().chain(nan).collect()
    }

    /// Sets the bit of each pixel that does not match. `flags` is scratch space of a byte a pixel.
    fn pack_mismatches(&self, sample: Sample, pixels: &[u8], flags: &mut [u8], words: &mut [u64]) {
        match (self, sample) {
            (Self::Ranges(ranges), Sample::U8) if ranges.len() == 1 => {
                match u8::within(ranges[0]) {
                    Some([low, high]) => return pack(pixels, low..=high, words),
                    None => flags.fill(1),
                }
            }
            _ => with_type!(sample, T => self.flag_mismatches::<T>(pixels, flags)),
        }
        pack(flags, 0..=0, words);
    }

    /// Writes 1 for each pixel that does not match, and 0 for each that does.
    fn flag_mismatches<T: SampleValue>(&self, pixels: &[u8], flags: &mut [u8]) {
        match *self {
            Self::Ranges(ref ranges) => flag_outside_ranges::<T>(ranges, pixels, flags),
            Self::AnyRange(ref ranges) => {
                let ranges: Vec<_> = ranges.iter().map(|&range| T::within(range)).collect();
                for (flag, pixel) in flags
                    .iter_mut()
                    .zip(pixels.chunks_exact(ranges.len() * size_of::<T>()))
                {
                    let mut bands = values::<T>(pixel).zip(&ranges);
                    *flag = u8::from(
                        !bands
                            .any(|(value, range)| range.is_some_and(|range| value.lies_in(range))),
                    );
                }
            }
            Self::NoData {
                value: nodata,
                fuzz,
                alpha,
                bands,
                in_any,
            } => {
                let range = T::within([nodata - fuzz, nodata + fuzz]);
                let is_missing = |value: T| {
                    value.is_nan_or_nearly(nodata) | range.is_some_and(|range| value.lies_in(range))
                };
                // A constant number of bands lets the compiler vectorise the loop.
                match (bands, alpha) {
                    (1, None) => flag_with_data(1, None, in_any, is_missing, pixels, flags),
                    (3, None) => flag_with_data(3, None, in_any, is_missing, pixels, flags),
                    _ => flag_with_data(bands, alpha, in_any, is_missing, pixels, flags),
                }
            }
            Self::Dark { luma, bands } => match bands {
                3 => flag_brighter(3, luma, pixels, flags),
                _ => flag_brighter(bands, luma, pixels, flags),
            },
            Self::NoneOf { ref ranges, bands } => {
                let ranges = Vec::from_iter(ranges.iter().copied().filter_map(T::within));
                for (flag, value) in flags.iter_mut().zip(values::<T>(pixels).step_by(bands)) {
                    *flag = u8::from(ranges.iter().any(|&range| value.lies_in(range)));
                }
            }
            Self::Indices {
                ref is_found,
                bands,
            } => {
                for (flag, index) in flags.iter_mut().zip(values::<T>(pixels).step_by(bands)) {
                    *flag = u8::from(is_found.get(index.as_index()) == Some(&false));
                }
            }
        }
    }
}

/// The Rust type of a [`Sample`].
trait SampleValue: bytemuck::Pod {
    /// Converts a closed range to this type, or returns `None` if no value of the type lies in it.
    fn within(range: [f64; 2]) -> Option<[Self; 2]>;

    fn lies_in(self, range: [Self; 2]) -> bool;

    /// Returns whether this is a float that is NaN, or within rounding error of `nodata`.
    fn is_nan_or_nearly(self, nodata: f64) -> bool;

    fn as_index(self) -> usize;
}

macro_rules! integers {
    ($($type:ty)*) => {$(
        impl SampleValue for $type {
            fn within([low, high]: [f64; 2]) -> Option<[Self; 2]> {
                let least = low.ceil().max(Self::MIN as f64);
                let greatest = high.floor().min(Self::MAX as f64);
                (low <= high && least <= greatest).then_some([least as Self, greatest as Self])
            }

            #[inline(always)]
            fn lies_in(self, [low, high]: [Self; 2]) -> bool {
                (low <= self) & (self <= high)
            }

            #[inline(always)]
            fn is_nan_or_nearly(self, _: f64) -> bool {
                false
            }

            fn as_index(self) -> usize {
                self as usize
            }
        }
    )*};
}
integers!(u8 i8 u16 i16 u32 i32 u64 i64);

macro_rules! floats {
    ($($type:ty)*) => {$(
        impl SampleValue for $type {
            /// Rounds the ends to the nearest float, since they were written in decimal.
            fn within([low, high]: [f64; 2]) -> Option<[Self; 2]> {
                (low <= high).then_some([low as Self, high as Self])
            }

            #[inline(always)]
            fn lies_in(self, [low, high]: [Self; 2]) -> bool {
                let is_any_value = (low == Self::NEG_INFINITY) & (high == Self::INFINITY);
                (low <= self) & (self <= high) | is_any_value
            }

            /// Uses GDAL's tolerance, in this type's own arithmetic. Near the greatest float the
            /// sum overflows to infinity. That is intended: it lets a nodata value written as
            /// -3.40282e+38 match the pixels that it was rounded from.
            #[inline(always)]
            fn is_nan_or_nearly(self, nodata: f64) -> bool {
                let nodata = nodata as Self;
                let tolerance = f32::EPSILON as Self * (self + nodata).abs() * 2.0;
                self.is_nan() | ((self - nodata).abs() < tolerance)
            }

            fn as_index(self) -> usize {
                self as usize
            }
        }
    )*};
}
floats!(f32 f64);

#[inline(always)]
fn values<T: SampleValue>(bytes: &[u8]) -> impl Iterator<Item = T> {
    bytes
        .chunks_exact(size_of::<T>())
        .map(bytemuck::pod_read_unaligned)
}

/// Flags the pixels that have data, which are those that [`PixelTest::NoData`] does not match.
#[inline(always)]
fn flag_with_data<T: SampleValue>(
    bands: usize,
    alpha: Option<usize>,
    in_any: bool,
    is_missing: impl Fn(T) -> bool,
    pixels: &[u8],
    flags: &mut [u8],
) {
    for (flag, pixel) in flags
        .iter_mut()
        .zip(pixels.chunks_exact(bands * size_of::<T>()))
    {
        let colours = values(pixel)
            .enumerate()
            .filter(|&(band, _)| Some(band) != alpha);
        let (any, all) = colours.fold((false, true), |(any, all), (_, value)| {
            (any | is_missing(value), all & is_missing(value))
        });
        *flag = u8::from(!(all | (in_any & any)));
    }
}

/// Flags the pixels whose luma, rounded to a whole level, is above `luma`.
#[inline(always)]
fn flag_brighter(bands: usize, luma: u8, pixels: &[u8], flags: &mut [u8]) {
    /// The weights of red, green and blue in Rec. 601, in 256ths.
    const WEIGHTS: [u16; 3] = [77, 150, 29];
    let greatest = 256 * u16::from(luma) + 127;
    for (flag, pixel) in flags.iter_mut().zip(pixels.chunks_exact(bands)) {
        let sum: u16 = WEIGHTS
            .iter()
            .zip(pixel)
            .map(|(weight, &level)| weight * u16::from(level))
            .sum();
        *flag = u8::from(sum > greatest);
    }
}

/// Flags the pixels that have some band outside its range.
fn flag_outside_ranges<T: SampleValue>(ranges: &[[f64; 2]], pixels: &[u8], flags: &mut [u8]) {
    let Some(ranges) = ranges
        .iter()
        .map(|&range| T::within(range))
        .collect::<Option<Vec<_>>>()
    else {
        return flags.fill(1);
    };
    // A constant number of bands lets the compiler vectorise the loop.
    match ranges[..] {
        [a] => flag_pixels(&[a], pixels, flags),
        [a, b] => flag_pixels(&[a, b], pixels, flags),
        [a, b, c] => flag_pixels(&[a, b, c], pixels, flags),
        [a, b, c, d] => flag_pixels(&[a, b, c, d], pixels, flags),
        _ => flag_pixels(&ranges, pixels, flags),
    }
}

#[inline(always)]
fn flag_pixels<T: SampleValue>(ranges: &[[T; 2]], pixels: &[u8], flags: &mut [u8]) {
    for (flag, pixel) in flags
        .iter_mut()
        .zip(pixels.chunks_exact(ranges.len() * size_of::<T>()))
    {
        let found = values::<T>(pixel)
            .zip(ranges)
            .fold(true, |all, (value, &range)| all & value.lies_in(range));
        *flag = u8::from(!found);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dark_pixels_are_those_of_low_luma() {
        for bands in [3, 4] {
            let levels = [0, 1, 2, 3, 4, 7, 12, 20, 255];
            let colours = levels.iter().flat_map(|&r| {
                levels
                    .iter()
                    .flat_map(move |&g| levels.map(|b| [r, g, b, 255]))
            });
            let pixels: Vec<u8> = colours
                .flat_map(|colour| colour.into_iter().take(bands))
                .collect();
            let (test, count, mut matcher) = (
                PixelTest::Dark { luma: 2, bands },
                pixels.len() / bands,
                Matcher::default(),
            );
            let found = matcher.find(&test, Sample::U8, &pixels, count).unwrap();
            for (index, pixel) in pixels.chunks(bands).enumerate() {
                let luma = 0.299 * f64::from(pixel[0])
                    + 0.587 * f64::from(pixel[1])
                    + 0.114 * f64::from(pixel[2]);
                let is_found = found[index / 64] >> (index % 64) & 1 == 1;
                assert!(
                    is_found == (luma < 2.5) || (luma - 2.5).abs() < 0.03,
                    "{pixel:?}"
                );
            }
        }
    }
}
