//! Tests on the values of pixels, a row at a time.

use inrect::grid::pack;

use super::{Layout, Sample};

/// Finds the pixels whose every tested band lies in its range.
#[derive(Clone, Debug)]
pub(super) enum Test {
    /// For each band, the closed range of its outside values.
    Ranges(Vec<[f64; 2]>),
    /// Pixels without data in every colour band, or in any: NaN, or a value in this range.
    NoData { range: [f64; 2], alpha: Option<usize>, bands: usize, in_any: bool },
    /// For each palette index, whether it is outside.
    Indices(Vec<bool>),
}

const ANY_VALUE: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

impl Test {
    /// Pixels whose colour bands are all within `fuzz` of these values.
    pub fn near(layout: &Layout, values: &[f64], fuzz: f64) -> Self {
        if let Some(palette) = &layout.palette {
            let is_near = |entry: &[u8; 4]| {
                entry.iter().zip(values).all(|(&level, value)| (f64::from(level) - value).abs() <= fuzz)
            };
            return Self::Indices(palette.iter().map(is_near).collect());
        }
        let mut ranges = vec![ANY_VALUE; layout.bands];
        layout.colour_bands().zip(values).for_each(|(band, value)| ranges[band] = [value - fuzz, value + fuzz]);
        Self::Ranges(ranges)
    }

    /// Pixels whose alpha is below `least`, or 0 if that is not given. `None` if the layout has no alpha.
    pub fn transparent(layout: &Layout, least: Option<f64>) -> Option<Self> {
        let greatest = least.map_or(0.0, f64::next_down);
        if let Some(palette) = &layout.palette {
            let outside = palette.iter().map(|entry| f64::from(entry[3]) <= greatest).collect();
            return palette.iter().any(|entry| entry[3] < 255).then_some(Self::Indices(outside));
        }
        if let Some(colour) = &layout.transparent_colour {
            return Some(if greatest < 0.0 {
                Self::Ranges(vec![[1.0, 0.0]; layout.bands])
            } else {
                Self::near(layout, colour, 0.0)
            });
        }
        let mut ranges = vec![ANY_VALUE; layout.bands];
        ranges[layout.alpha?] = [f64::NEG_INFINITY, greatest];
        Some(Self::Ranges(ranges))
    }

    /// `None` if the layout has neither a value for no data nor room for NaN.
    pub fn no_data(layout: &Layout, fuzz: f64, in_any: bool) -> Option<Self> {
        let range = layout.nodata.map_or([f64::NAN; 2], |value| [value - fuzz, value + fuzz]);
        match (layout.nodata, layout.sample.is_float()) {
            (None, false) => None,
            (Some(_), false) if layout.bands == 1 => Some(Self::Ranges(vec![range])),
            _ => Some(Self::NoData { range, alpha: layout.alpha, bands: layout.bands, in_any }),
        }
    }

    /// Sets the bit of each pixel that the test does not find. `flags` has a byte for each pixel, to work in.
    pub fn pack_others(&self, sample: Sample, pixels: &[u8], flags: &mut [u8], words: &mut [u64]) {
        match (self, sample) {
            (Self::Ranges(ranges), Sample::U8) if ranges.len() == 1 => match u8::within(ranges[0]) {
                Some([low, high]) => return pack(pixels, low..=high, words),
                None => flags.fill(1),
            },
            (_, Sample::U8) => self.flag_others::<u8>(pixels, flags),
            (_, Sample::I8) => self.flag_others::<i8>(pixels, flags),
            (_, Sample::U16) => self.flag_others::<u16>(pixels, flags),
            (_, Sample::I16) => self.flag_others::<i16>(pixels, flags),
            (_, Sample::U32) => self.flag_others::<u32>(pixels, flags),
            (_, Sample::I32) => self.flag_others::<i32>(pixels, flags),
            (_, Sample::U64) => self.flag_others::<u64>(pixels, flags),
            (_, Sample::I64) => self.flag_others::<i64>(pixels, flags),
            (_, Sample::F32) => self.flag_others::<f32>(pixels, flags),
            (_, Sample::F64) => self.flag_others::<f64>(pixels, flags),
        }
        pack(flags, 0..=0, words);
    }

    fn flag_others<T: Value>(&self, pixels: &[u8], flags: &mut [u8]) {
        match *self {
            Self::Ranges(ref ranges) => flag_outside_ranges::<T>(ranges, pixels, flags),
            Self::NoData { range, alpha, bands, in_any } => {
                let range = T::within(range);
                let is_missing = |value: T| {
                    value.partial_cmp(&value).is_none()
                        | range.is_some_and(|[low, high]| (low <= value) & (value <= high))
                };
                // With the number of bands known, the compiler uses vector instructions.
                match (bands, alpha) {
                    (1, None) => flag_with_data(1, None, in_any, is_missing, pixels, flags),
                    (3, None) => flag_with_data(3, None, in_any, is_missing, pixels, flags),
                    _ => flag_with_data(bands, alpha, in_any, is_missing, pixels, flags),
                }
            }
            Self::Indices(ref outside) => {
                for (flag, index) in flags.iter_mut().zip(values::<T>(pixels)) {
                    *flag = u8::from(outside.get(index.as_index()) == Some(&false));
                }
            }
        }
    }
}

trait Value: bytemuck::Pod + PartialOrd {
    /// The least and the greatest value of this type in the range, if it holds any.
    fn within(range: [f64; 2]) -> Option<[Self; 2]>;

    fn as_index(self) -> usize;
}

macro_rules! values {
    ($($type:ty)*, $round:expr) => {$(
        impl Value for $type {
            fn within(range: [f64; 2]) -> Option<[Self; 2]> {
                let [low, high]: [f64; 2] = $round(range, Self::MIN as f64, Self::MAX as f64);
                (range[0] <= range[1] && low <= high).then_some([low as Self, high as Self])
            }

            fn as_index(self) -> usize {
                self as usize
            }
        }
    )*};
}
values!(u8 i8 u16 i16 u32 i32 u64 i64, |[low, high]: [f64; 2], least, most| [low.ceil().max(least), high.floor().min(most)]);
// The nearest float stands for a value that was written in decimal.
values!(f32 f64, |range, _, _| range);

#[inline(always)]
fn values<T: Value>(bytes: &[u8]) -> impl Iterator<Item = T> {
    bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned)
}

#[inline(always)]
fn flag_with_data<T: Value>(
    bands: usize,
    alpha: Option<usize>,
    in_any: bool,
    is_missing: impl Fn(T) -> bool,
    pixels: &[u8],
    flags: &mut [u8],
) {
    for (flag, pixel) in flags.iter_mut().zip(pixels.chunks_exact(bands * size_of::<T>())) {
        let colours = values(pixel).enumerate().filter(|&(band, _)| Some(band) != alpha);
        let (any, all) =
            colours.fold((false, true), |(any, all), (_, value)| (any | is_missing(value), all & is_missing(value)));
        *flag = u8::from(!(all | (in_any & any)));
    }
}

fn flag_outside_ranges<T: Value>(ranges: &[[f64; 2]], pixels: &[u8], flags: &mut [u8]) {
    let Some(ranges) = ranges.iter().map(|&range| T::within(range)).collect::<Option<Vec<_>>>() else {
        return flags.fill(1);
    };
    // With the number of bands known, the compiler uses vector instructions.
    match ranges[..] {
        [a] => flag_pixels(&[a], pixels, flags),
        [a, b] => flag_pixels(&[a, b], pixels, flags),
        [a, b, c] => flag_pixels(&[a, b, c], pixels, flags),
        [a, b, c, d] => flag_pixels(&[a, b, c, d], pixels, flags),
        _ => flag_pixels(&ranges, pixels, flags),
    }
}

#[inline(always)]
fn flag_pixels<T: Value>(ranges: &[[T; 2]], pixels: &[u8], flags: &mut [u8]) {
    for (flag, pixel) in flags.iter_mut().zip(pixels.chunks_exact(ranges.len() * size_of::<T>())) {
        let found = values::<T>(pixel)
            .zip(ranges)
            .fold(true, |all, (value, [low, high])| all & (*low <= value) & (value <= *high));
        *flag = u8::from(!found);
    }
}
