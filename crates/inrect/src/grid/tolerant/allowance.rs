//! How many outside pixels a rectangle may hold.

use crate::Error;

/// A percentage is held in units of which this many make the whole. A decimal with up to twelve
/// places is then exact, so that 7% of 100 pixels are 7 and not 6.99….
const WHOLE: u128 = 100_000_000_000_000;

/// How many outside pixels a rectangle may hold, and how long to search for it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Allowance {
    limit: Limit,
    pub(super) effort: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Limit {
    Pixels(u64),
    /// A fraction of the rectangle's area, in parts of [`WHOLE`].
    Fraction(u64),
}

impl Allowance {
    /// Allows up to this many outside pixels.
    pub fn pixels(count: u64) -> Self {
        Self {
            limit: Limit::Pixels(count),
            effort: 1.0,
        }
    }

    /// Allows up to this percentage of the rectangle's own area to be outside.
    ///
    /// Fails unless it is from 0 to 100.
    pub fn percent(percent: f64) -> Result<Self, Error> {
        if !(0.0..=100.0).contains(&percent) {
            return Err(Error::option("max_outside", "must be from 0% to 100%"));
        }
        Ok(Self {
            limit: Limit::Fraction((percent * (WHOLE / 100) as f64).round() as u64),
            effort: 1.0,
        })
    }

    /// Multiplies the cap on work, which is a few seconds by default.
    pub fn effort(self, effort: f64) -> Self {
        Self { effort, ..self }
    }

    /// Returns whether a rectangle of this area may hold this many outside pixels.
    #[inline(always)]
    pub(super) fn allows(&self, outside: u64, area: u64) -> bool {
        match self.limit {
            Limit::Pixels(most) => outside <= most,
            Limit::Fraction(parts) => {
                u128::from(outside) * WHOLE <= u128::from(area) * u128::from(parts)
            }
        }
    }

    /// Returns whether no rectangle in a mask of this area may hold an outside pixel.
    pub(super) fn is_nothing(&self, area: u64) -> bool {
        !self.allows(1, area)
    }

    /// Returns an area that no allowed rectangle with this many inside pixels exceeds.
    #[inline(always)]
    pub(super) fn greatest_area(&self, inside: u64) -> u64 {
        /// This covers the rounding of the few operations below.
        const SURPLUS: f64 = 1.0 + 8.0 * f64::EPSILON;
        match self.limit {
            Limit::Pixels(most) => inside.saturating_add(most),
            Limit::Fraction(parts) => match WHOLE as u64 - parts {
                0 => u64::MAX,
                rest => (inside as f64 * (WHOLE as u64 as f64 / rest as f64) * SURPLUS) as u64,
            },
        }
    }
}
