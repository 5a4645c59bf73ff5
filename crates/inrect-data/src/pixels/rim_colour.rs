//! A colour that was found along an image's edge, as a candidate for an automatic background.

/// One flat colour along an image's edge.
#[derive(Clone, Debug, PartialEq)]
pub struct RimColour {
    /// The value in each colour band.
    pub(super) values: Vec<f64>,
    /// How far noise takes a pixel from those values.
    pub(super) fuzz: f64,
    pub(super) name: String,
    /// Whether most samples have exactly those values. A fill does, and a scanner's bed does not.
    pub(super) is_noiseless: bool,
    /// Whether the colour is a value of a mask, from which the next value differs however near it is.
    pub(super) is_exact: bool,
    /// Whether the colour is no noisier than a scanner's bed.
    pub(super) is_quiet: bool,
    /// Whether the colour takes enough of the edge and its corners to surround the image.
    pub(super) surrounds: bool,
}

impl RimColour {
    /// Returns whether a sample has this colour, within its fuzz.
    pub(super) fn has(&self, colour: &[f64]) -> bool {
        deviation(colour, &self.values) <= self.fuzz
    }

    /// Returns whether the two colours overlap, given the fuzz of both.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        deviation(&self.values, &other.values) <= self.fuzz + other.fuzz
    }
}

/// Returns the greatest difference in any band. It is NaN if either colour is NaN.
pub(super) fn deviation(colour: &[f64], other: &[f64]) -> f64 {
    colour
        .iter()
        .zip(other)
        .map(|(a, b)| (a - b).abs())
        .max_by(f64::total_cmp)
        .unwrap_or(0.0)
}
