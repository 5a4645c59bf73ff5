//! A [`Fit`] in whole pixels, which gives the best allowed rectangle within a box of inside pixels.
//!
//! That rectangle never shrinks as the box grows. The bounds of the searches rely on nothing else.

use std::ops::Range;

use super::alignment::{Alignment, Starts};
use super::{Mask, Rect};
use crate::aspect::Ratio;
use crate::{Aspect, Error, Fit};

/// A length above any side of a mask, yet so small that sums and products of sides cannot overflow.
const UNLIMITED: i64 = 1 << 31;

/// The limits on a rectangle, in pixels.
#[derive(Clone, Debug)]
pub(super) struct Sizing {
    min: [i64; 2],
    max: [i64; 2],
    aspect: Option<Aspect>,
    /// The number that both sides are multiples of.
    multiple: i64,
    alignment: [Alignment; 2],
    /// How much wider and higher the room for a rectangle is than its box.
    ///
    /// It is negative for a margin, and positive for the marks of the repainting puzzle.
    pub gain: [i64; 2],
    pub margin: i64,
    /// The pixel that the rectangle must contain.
    pub anchor: Option<[i64; 2]>,
}

/// The least measures of a box that holds an allowed rectangle of some area.
///
/// The box's width and height, each with [`Sizing::gain`] added, must also multiply to that area.
#[derive(Clone, Copy, Debug)]
pub(super) struct Requirement {
    pub width: i64,
    pub height: i64,
    pub area: i64,
}

impl Requirement {
    /// The requirement that every box meets.
    pub const NOTHING: Self = Self {
        width: 1,
        height: 1,
        area: 1,
    };
}

impl Sizing {
    /// The sizing that allows every rectangle.
    pub const ANY: Self = Self {
        min: [1; 2],
        max: [UNLIMITED; 2],
        aspect: None,
        multiple: 1,
        alignment: [Alignment::NONE; 2],
        gain: [0; 2],
        margin: 0,
        anchor: None,
    };

    /// Converts a fit. Fails if it is meaningless, contradicts itself, or has a fraction of a
    /// pixel.
    pub fn new(fit: &Fit) -> Result<Self, Error> {
        let (min, max) = fit.size_range()?;
        let lengths = [
            ("min_size", fit.min_size),
            ("max_size", fit.max_size),
            ("size", fit.size),
            ("contains", fit.contains),
            ("margin", Some([fit.margin; 2])),
        ];
        for (option, values) in lengths {
            if let Some(values) = values {
                Error::unless_whole(option, values)?;
            }
        }
        let pixels = |length: f64| (length as i64).clamp(-UNLIMITED, UNLIMITED);
        let margin = pixels(fit.margin);
        let sizing = Self {
            min: min.map(|side| pixels(side).max(1)),
            max: max.map(pixels),
            aspect: fit.aspect,
            gain: [-2 * margin; 2],
            margin,
            anchor: fit.contains.map(|point| point.map(pixels)),
            ..Self::ANY
        };
        match sizing.size_in([UNLIMITED; 2]) {
            None if max.iter().any(|side| side.is_finite()) => Err(Fit::no_size_has_the_ratio()),
            _ => Ok(sizing),
        }
    }

    /// Adds the constraints that only a mask has. Fails if they are meaningless, or leave no size.
    pub fn on_grid(self, multiple: usize, alignment: [Alignment; 2]) -> Result<Self, Error> {
        let steps = [
            ("multiple_of", multiple),
            ("aligned_to", alignment[0].step),
            ("aligned_to", alignment[1].step),
        ];
        for (option, step) in steps {
            if !(1..=Mask::MAX_SIDE).contains(&step) {
                let reason = format!("must be from 1 to {}", Mask::MAX_SIDE);
                return Err(Error::option(option, reason));
            }
        }
        let sizing = Self {
            multiple: multiple as i64,
            alignment,
            ..self
        };
        let is_limited = sizing.max != [UNLIMITED; 2];
        if multiple > 1 && is_limited && sizing.size_in([UNLIMITED; 2]).is_none() {
            let reason = format!("no allowed size has sides that are multiples of {multiple}");
            return Err(Error::option("multiple_of", reason));
        }
        Ok(sizing)
    }

    /// Returns the sizing for a mask that was cut from the caller's image at `origin`.
    pub fn for_mask(&self, mask: &Mask, origin: [usize; 2]) -> Self {
        let mut sizing = self.clone();
        sizing.alignment = [0, 1].map(|axis| self.alignment[axis].relative_to(origin[axis]));
        if let Some(pixel) = &mut sizing.anchor {
            *pixel = [0, 1].map(|axis| pixel[axis] - origin[axis] as i64);
        }
        // Finding multiples with a ratio takes steps, and more of them in an unlimited room.
        if self.multiple > 1 {
            let sides = [mask.width(), mask.height()];
            sizing.max = [0, 1].map(|axis| self.max[axis].min(sides[axis] as i64));
        }
        sizing
    }

    /// Returns a sizing for all sizes between these two, with a pixel to contain.
    pub fn between(min: [i64; 2], max: [i64; 2], anchor: Option<[i64; 2]>) -> Self {
        Self {
            min,
            max,
            anchor,
            ..Self::ANY
        }
    }

    /// Returns the same sizing for squares alone.
    pub fn square(self) -> Self {
        Self {
            aspect: Some(Aspect::SQUARE),
            ..self
        }
    }

    /// Returns a sizing for exactly this size and margin, with the same limits on the place.
    pub fn exactly(&self, size: [usize; 2], margin: i64) -> Self {
        let size = size.map(|side| side as i64);
        Self {
            min: size,
            max: size,
            aspect: None,
            gain: [-2 * margin; 2],
            margin,
            ..*self
        }
    }

    /// Returns a sizing for a mask of marks, where a box stands for a block that is larger by
    /// `gain`.
    pub fn for_marks(gain: [i64; 2], aspect: Option<Aspect>) -> Self {
        Self {
            gain,
            aspect,
            ..Self::ANY
        }
    }

    /// Returns the largest allowed rectangle in a box, at the place that wins ties.
    pub fn place(&self, free: Rect) -> Option<Rect> {
        let room = [
            free.width as i64 + self.gain[0],
            free.height as i64 + self.gain[1],
        ];
        let mut size = self.size_in(room)?;
        let first = [free.x as i64 + self.margin, free.y as i64 + self.margin];
        let span = |axis: usize| first[axis]..first[axis] + room[axis];
        // An alignment may shorten one side, and the ratio then the other.
        loop {
            let aligned = [0, 1].map(|axis| self.longest_aligned(axis, span(axis), size[axis]));
            if aligned == size {
                break;
            }
            size = self.size_in(aligned)?;
        }
        let start = |axis| self.starts_within(axis, span(axis), size[axis]);
        Some(Rect::at([start(0)?.first, start(1)?.first], size))
    }

    /// Returns where a side of this length may start, in a box that has this range along `axis`.
    pub fn starts(&self, axis: usize, free: Range<usize>, length: i64) -> Option<Starts> {
        let span = free.start as i64 + self.margin..free.end as i64 - self.margin;
        self.starts_within(axis, span, length)
    }

    fn starts_within(&self, axis: usize, span: Range<i64>, length: i64) -> Option<Starts> {
        let (span, alignment) = (self.near_anchor(axis, span, length), self.alignment[axis]);
        let to_edge = if alignment.is_far_edge { length } else { 0 };
        let first = alignment.ceil(span.start + to_edge) - to_edge;
        let last = alignment.floor(span.end - length + to_edge) - to_edge;
        let step = alignment.step as i64;
        (first <= last).then_some(Starts { first, last, step })
    }

    /// Returns a length of up to `length` that no aligned side within `span` exceeds.
    fn longest_aligned(&self, axis: usize, span: Range<i64>, length: i64) -> i64 {
        let (span, alignment) = (self.near_anchor(axis, span, length), self.alignment[axis]);
        length.min(if alignment.is_far_edge {
            alignment.floor(span.end) - span.start
        } else {
            span.end - alignment.ceil(span.start)
        })
    }

    /// Returns the part of `span` in which every side of this length covers the pixel to contain.
    fn near_anchor(&self, axis: usize, span: Range<i64>, length: i64) -> Range<i64> {
        match self.anchor.map(|pixel| pixel[axis]) {
            Some(pixel) if !span.contains(&pixel) => span.start..span.start,
            Some(pixel) => span.start.max(pixel + 1 - length)..span.end.min(pixel + length),
            None => span,
        }
    }

    /// Returns the allowed sizes that have this area, and are no larger than the mask.
    pub fn sizes_with_area(&self, area: u64, mask: &Mask) -> impl Iterator<Item = [i64; 2]> {
        (area.div_ceil(mask.height() as u64)..=area.min(mask.width() as u64))
            .filter(move |&width| area.is_multiple_of(width))
            .map(move |width| [width as i64, (area / width) as i64])
            .filter(|&size| self.size_in(size) == Some(size))
    }

    /// Returns the largest allowed size within `room`. No allowed size there is wider or taller.
    #[inline]
    pub fn size_in(&self, room: [i64; 2]) -> Option<[i64; 2]> {
        let mut size = self.size_with_ratio(room)?;
        // Rounding down may break the ratio, and mending that may leave a side that is no multiple.
        while self.multiple > 1 && size.iter().any(|side| side % self.multiple != 0) {
            size = self.size_with_ratio(size.map(|side| side - side % self.multiple))?;
        }
        Some(size)
    }

    /// Does the same for all limits but that on multiples.
    #[inline]
    fn size_with_ratio(&self, room: [i64; 2]) -> Option<[i64; 2]> {
        let [width, height] = [room[0].min(self.max[0]), room[1].min(self.max[1])];
        if width < self.min[0] || height < self.min[1] {
            return None;
        }
        let Some(aspect) = self.aspect else {
            return Some([width, height]);
        };
        let landscape = landscape_size(aspect, width, height);
        let portrait = landscape_size(aspect.transposed(), height, width)
            .map(|[height, width]| [width, height]);
        let size = landscape
            .into_iter()
            .chain(portrait)
            .max_by_key(|size| size[0] * size[1])?;
        (size[0] >= self.min[0] && size[1] >= self.min[1]).then_some(size)
    }

    /// Returns what a box needs to reach `area`, or `None` if no allowed size reaches it.
    ///
    /// `known` is the requirement for a smaller area, from which the search starts.
    pub fn need(&self, area: i64, known: Requirement) -> Option<Requirement> {
        let reaches = |room| {
            self.size_in(room)
                .is_some_and(|size| size[0] * size[1] >= area)
        };
        if !reaches([UNLIMITED; 2]) {
            return None;
        }
        let width = least_from(known.width, |width| {
            reaches([width + self.gain[0], UNLIMITED])
        });
        let height = least_from(known.height, |height| {
            reaches([UNLIMITED, height + self.gain[1]])
        });
        Some(Requirement {
            width,
            height,
            area,
        })
    }

    /// Returns the greatest height of a box that is just large enough for its rectangle.
    pub fn tallest_box(&self) -> i64 {
        self.max[1] - self.gain[1]
    }

    /// Returns the least (y, x) that a rectangle can have in a box that starts at row `top` or
    /// below.
    #[inline]
    pub fn earliest_corner(&self, top: usize) -> (usize, usize) {
        let [x, y] = self
            .anchor
            .map_or([0; 2], |[x, y]| [x + 1 - self.max[0], y + 1 - self.max[1]]);
        (
            y.max(top as i64 + self.margin) as usize,
            x.max(self.margin) as usize,
        )
    }

    /// Returns whether `start..end` along `axis` spans the pixel to contain, if any, and its
    /// margin.
    #[inline]
    pub fn spans_anchor(&self, axis: usize, start: usize, end: usize) -> bool {
        self.anchor.is_none_or(|pixel| {
            (start as i64 + self.margin..end as i64 - self.margin).contains(&pixel[axis])
        })
    }
}

/// Returns the largest size within `width` × `height` that meets one of the ratios of 1 or more.
fn landscape_size(aspect: Aspect, width: i64, height: i64) -> Option<[i64; 2]> {
    let terms = |ratio: Ratio| (u128::from(ratio.numerator), u128::from(ratio.denominator));
    if aspect.greatest.numerator < aspect.greatest.denominator {
        return None;
    }
    let (numerator, denominator) = terms(if aspect.least.numerator < aspect.least.denominator {
        Ratio::ONE
    } else {
        aspect.least
    });
    // round(h × r) ≤ width exactly when h × r < width + ½.
    let height =
        (height as u128).min(((2 * width as u128 + 1) * denominator - 1) / (2 * numerator));
    let (numerator, denominator) = terms(aspect.greatest);
    let width = (width as u128).min((2 * height * numerator + denominator) / (2 * denominator));
    Some([width as i64, height as i64])
}

/// Returns the least number from `start` on for which the monotone test `holds` is true.
///
/// This is an exponential search, so it is quick when the answer is near `start`.
fn least_from(start: i64, holds: impl Fn(i64) -> bool) -> i64 {
    let (mut failed, mut step) = (start - 1, 1);
    while !holds(failed + step) {
        failed += step;
        step *= 2;
    }
    while step > 1 {
        step /= 2;
        if !holds(failed + step) {
            failed += step;
        }
    }
    failed + 1
}
