//! A colour that may be outside, with the tests that find it despite noise and compression.

use super::layout::{Compression, PixelLayout, Sample};
use super::matcher::PixelTest;

/// The default fuzz of a lossy image, in levels out of 255.
pub(super) const LOSSY_FUZZ: f64 = 8.0;
/// The greatest luma of a black border after lossy compression. Even the dark parts of a night shot
/// are seldom that dark.
pub(super) const FLAT_LUMA: u8 = 2;
/// How many more levels ringing may shift a border's colour, right beside the picture.
pub(super) const RINGING: f64 = 16.0;

/// A colour that marks pixels as outside, or may do so if it forms a border.
#[derive(Clone)]
pub(super) struct KeyColour {
    /// The value in each colour band.
    pub values: Vec<f64>,
    pub fuzz: f64,
    /// The test for pixels that have the colour, within its fuzz.
    pub test: PixelTest,
    /// A wider test, which also matches where lossy compression has smeared the picture into the
    /// colour.
    pub faint: PixelTest,
    /// For exact black in a lossless photo, the test that would apply in a JPEG. The pixels may
    /// have been decoded from one.
    pub if_lossy: Option<PixelTest>,
    pub description: String,
    /// Whether the colour may be the bed of a scanner, which may show only between the prints.
    pub may_be_scanner_bed: bool,
    /// Whether a program may have filled in the colour. If not, it has the noise of a camera or a
    /// scanner.
    pub is_fill: bool,
}

impl KeyColour {
    pub fn new(layout: &PixelLayout, values: Vec<f64>, fuzz: f64, name: &str) -> Self {
        let [test, faint] =
            [fuzz, faint_fuzz(fuzz)].map(|fuzz| PixelTest::near(layout, &values, fuzz));
        let description = with_fuzz(name, fuzz);
        Self {
            values,
            fuzz,
            test,
            faint,
            if_lossy: None,
            description,
            may_be_scanner_bed: false,
            is_fill: true,
        }
    }

    /// Returns black as a program fills it in. Its fuzz is as narrow as the compression allows, so
    /// that the picture's own dark parts do not match.
    pub fn flat_black(layout: &PixelLayout, values: Vec<f64>, is_frame: bool) -> Self {
        // Lossy formats keep luma far better than hue.
        let bands = layout.bands;
        let up_to = |luma| is_rgb_photo(layout).then_some(PixelTest::Dark { luma, bands });
        let mut black = if layout.compression == Compression::Lossless {
            Self {
                if_lossy: up_to(FLAT_LUMA),
                ..Self::new(layout, values, 0.0, "black")
            }
        } else {
            let black = Self::new(layout, values, FLAT_LUMA.into(), "black");
            Self {
                test: up_to(FLAT_LUMA).unwrap_or(black.test),
                ..black
            }
        };
        // A stabiliser warps the hue at half the resolution, so it bleeds far into the border.
        if is_frame && let Some(faint) = up_to(faint_fuzz(black.fuzz) as u8) {
            black.faint = faint;
        }
        black
    }
}

/// Returns how far ringing may take a pixel from a colour that has this fuzz.
pub(super) fn faint_fuzz(fuzz: f64) -> f64 {
    fuzz.max(LOSSY_FUZZ) + RINGING
}

/// Returns whether the image has 8-bit red, green and blue without a palette.
pub(super) fn is_rgb_photo(layout: &PixelLayout) -> bool {
    layout.sample == Sample::U8 && layout.palette.is_none() && layout.colour_bands().eq(0..3)
}

/// Describes a value with its fuzz, as in "black ±8".
pub(super) fn with_fuzz(value: impl std::fmt::Display, fuzz: f64) -> String {
    if fuzz > 0.0 {
        format!("{value} ±{fuzz}")
    } else {
        value.to_string()
    }
}
