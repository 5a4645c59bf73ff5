//! Tests on the values of pixels, a row at a time.

use inrect::grid::pack;

use super::{Layout, Sample};

/// Finds the pixels whose every tested band lies in its range.
#[derive(Clone, Debug)]
pub(super) enum Test {
    /// For each band, the closed range of its outside values.
    Ranges(Vec<[f64; 2]>),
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

    /// Sets the bit of each pixel that the test does not find. `flags` has a byte for each pixel, to work in.
    pub fn pack_others(&self, sample: Sample, pixels: &[u8], flags: &mut [u8], words: &mut [u64]) {
        match (self, sample) {
            (Self::Ranges(ranges), Sample::U8) if ranges.len() == 1 => match u8::within(ranges[0]) {
                Some([low, high]) => return pack(pixels, low..=high, words),
                None => flags.fill(1),
            },
            (Self::Ranges(ranges), Sample::U8) => flag_others::<u8>(ranges, pixels, flags),
            (Self::Ranges(ranges), Sample::U16) => flag_others::<u16>(ranges, pixels, flags),
            (Self::Indices(outside), _) => {
                for (flag, &index) in flags.iter_mut().zip(pixels) {
                    *flag = u8::from(outside.get(usize::from(index)) == Some(&false));
                }
            }
        }
        pack(flags, 0..=0, words);
    }
}

trait Value: bytemuck::Pod + PartialOrd {
    /// The least and the greatest value of this type in the range, if it holds any.
    fn within(range: [f64; 2]) -> Option<[Self; 2]>;
}

macro_rules! integer_values {
    ($($integer:ty)*) => {$(
        impl Value for $integer {
            fn within([low, high]: [f64; 2]) -> Option<[Self; 2]> {
                let (low, high) = (low.ceil().max(Self::MIN as f64), high.floor().min(Self::MAX as f64));
                (low <= high).then_some([low as Self, high as Self])
            }
        }
    )*};
}
integer_values!(u8 u16);

fn flag_others<T: Value>(ranges: &[[f64; 2]], pixels: &[u8], flags: &mut [u8]) {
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
        let values = pixel.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned::<T>);
        let found = values.zip(ranges).fold(true, |all, (value, [low, high])| all & (*low <= value) & (value <= *high));
        *flag = u8::from(!found);
    }
}
