//! The user's options on which pixels are inside.

use std::fmt;
use std::str::FromStr;

use super::RimColour;
use crate::{Error, Result};

/// The options that decide which pixels are inside. `docs/command.md` describes each.
#[derive(Clone, Debug, Default)]
pub struct PixelRule {
    pub background: Option<Background>,
    pub fuzz: Option<f64>,
    pub min_alpha: Option<f64>,
    /// Whether one band without data puts a pixel outside.
    pub all_bands: bool,
    pub invert: bool,
    /// The characters that are inside, in a grid of text.
    pub inside: Option<String>,
    /// Whether the mask is for a crop, which cuts black only where it forms a border.
    pub is_crop: bool,
    pub keep_holes: bool,
    /// The most pixels of a hole that the user wants filled. A stack fills them in each frame.
    pub fill_holes: Option<u64>,
    pub meaning: ValueKind,
    /// The colours that [`Background::Auto`] may stand for. They are empty on the first pass over
    /// the image, which finds them.
    pub rim_colours: Vec<RimColour>,
    /// Whether the image is a frame of a stack, which has one border test and one set of labels.
    pub is_frame: bool,
}

/// What the values of an image stand for. The palette applies only to colours.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum ValueKind {
    #[default]
    Colours,
    /// Each value but 0 names a region.
    Labels,
    /// The image is a mask, in which 0 is outside.
    Flags,
    /// The image is a mask, in which only the values in these closed ranges are inside.
    Valid(Vec<[f64; 2]>),
}

impl PixelRule {
    /// Returns whether a colour that the user did not name must pass the border test. Keeping holes
    /// or inverting the mask implies that the colour is outside wherever it lies.
    pub(super) fn needs_border(&self) -> bool {
        self.is_crop && !self.keep_holes && !self.invert
    }

    /// Returns whether black is outside only if the image declares nothing to be.
    pub(super) fn falls_back_to_black(&self) -> bool {
        self.background.is_none() && self.meaning == ValueKind::Colours
    }

    /// Returns whether a first pass over a stack must find its automatic background. It must if
    /// that colour is outside even in the frames in which it forms no border.
    pub fn reads_stack_twice(&self) -> bool {
        self.background == Some(Background::Auto) && !self.needs_border()
    }

    /// Returns the most pixels that a hole may have to be filled, or `None` if none is. A crop takes
    /// all holes for dark content, unless the file has `declared` them.
    pub fn largest_filled_hole(&self, declared: bool) -> Option<u64> {
        let fills_by_default = self.is_crop && !self.keep_holes && !declared;
        self.fill_holes.or(fills_by_default.then_some(u64::MAX))
    }

    /// Returns the name of the first given option that concerns the values of pixels.
    fn pixel_option(&self) -> Option<&'static str> {
        [
            (self.background.is_some(), "background"),
            (self.fuzz.is_some(), "fuzz"),
            (self.min_alpha.is_some(), "min_alpha"),
            (self.all_bands, "all_bands"),
            (self.meaning == ValueKind::Labels, "each_label"),
            (matches!(self.meaning, ValueKind::Valid(_)), "valid"),
        ]
        .into_iter()
        .find_map(|(is_given, name)| is_given.then_some(name))
    }

    /// Returns the name of the first given option, including those that apply to a grid of text.
    pub fn given(&self) -> Option<&'static str> {
        self.pixel_option()
            .or(self.invert.then_some("invert"))
            .or(self.inside.as_ref().map(|_| "inside"))
    }

    /// Fails if an option on pixel values was given. `input` describes an input that has none.
    pub fn refuse_pixel_options(&self, input: &str) -> Result<()> {
        match self.pixel_option() {
            Some(name) => Err(Error::inapplicable(name, input)),
            None => Ok(()),
        }
    }
}

/// The colour that the user wants outside.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Background {
    /// Whichever colour along the image's edge forms a border.
    Auto,
    Black,
    White,
    /// Red, green and blue from 0 to 255, whatever the file's depth.
    Colour([u8; 3]),
    /// One value for every colour band, in the file's own units.
    Value(f64),
}

impl Background {
    /// Returns the value in each of `bands` colour bands. Fails for a colour other than grey,
    /// unless there are three.
    pub(super) fn values(self, bands: usize, white: f64) -> Result<Vec<f64>> {
        let scaled = |level: u8| {
            let value = f64::from(level) * white / 255.0;
            if white > 1.0 { value.round() } else { value }
        };
        Ok(match self {
            Self::Auto | Self::Black => vec![0.0; bands],
            Self::White => vec![white; bands],
            Self::Value(value) => vec![value; bands],
            Self::Colour([red, green, blue]) if red == green && green == blue => {
                vec![scaled(red); bands]
            }
            Self::Colour(colour) if bands == 3 => colour.map(scaled).into(),
            Self::Colour(_) => {
                return Err(Error::option(
                    "background",
                    format!("{self} needs three colour bands, not {bands}"),
                ));
            }
        })
    }
}

impl FromStr for Background {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let hex = text
            .strip_prefix('#')
            .filter(|hex| hex.len() == 6 && hex.bytes().all(|digit| digit.is_ascii_hexdigit()));
        match (
            text.to_lowercase().as_str(),
            hex.and_then(|hex| u32::from_str_radix(hex, 16).ok()),
        ) {
            ("auto", _) => Ok(Self::Auto),
            ("black", _) => Ok(Self::Black),
            ("white", _) => Ok(Self::White),
            (_, Some(rgb)) => Ok(Self::Colour([16, 8, 0].map(|shift| (rgb >> shift) as u8))),
            (number, None) => number
                .parse()
                .ok()
                .filter(|value: &f64| !value.is_nan())
                .map(Self::Value)
                .ok_or_else(|| {
                    Error::option("background", "give auto, black, white, #RRGGBB or a number")
                }),
        }
    }
}

impl fmt::Display for Background {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Auto => write!(out, "auto"),
            Self::Black => write!(out, "black"),
            Self::White => write!(out, "white"),
            Self::Colour([red, green, blue]) => write!(out, "#{red:02X}{green:02X}{blue:02X}"),
            Self::Value(value) => write!(out, "{value}"),
        }
    }
}
