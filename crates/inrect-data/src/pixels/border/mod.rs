//! Decides whether a colour forms a border, or belongs to the picture.
//!
//! A program that rotates, stitches or pads a picture fills the rest of the canvas with one value.
//! Such a border is flat, takes a good part of the image's edge, and ends in a sharp step along a
//! smooth outline. A shadow or a night sky may be just as black, but it fades into the picture
//! along a ragged outline.
//!
//! ```text
//!   ####################      ####################      ####......#.........
//!   ###..........#######      ....................      ##.#.......##.......
//!   ####...........#####      ....................      ###.#...............
//!   ####################      ....................      #####.##............
//!     a frame: border           a bar: border             a shadow: picture
//! ```
//!
//! A colour is a border if it passes either of two tests:
//!
//! 1. `frame` measures the whole outline of a colour that takes much of the image's edge.
//! 2. `straight` needs less of the edge, but one straight side right across the image, such as a
//!    bar or a cut corner has.
//!
//! In neither test does a straight side count if the picture fades in along it.
//!
//! Lossy compression causes ringing, which frays the outline of the flat pixels. Both tests are
//! therefore also run on the *faint* pixels, which are those within the reach of ringing, and whose
//! outline is still exact. A lossless image whose border rings was decoded from a JPEG, and is
//! treated as one.
//!
//! `stack` is the test for the frames of a stack. It builds on these two, on `margin` and on `wedges`.
//!
//! The tests are our own heuristics, and prove nothing. `docs/benchmarks.md` says how often they
//! are right.

mod contrast;
pub(super) mod edge_line;
mod frame;
mod margin;
mod moving;
mod outline;
mod pockets;
mod rim;
mod stack;
mod straight;
#[cfg(test)]
mod tests;
mod trial;
mod value_runs;
mod wedges;

use inrect::grid::{Mask, Rect};

pub use pockets::are_pockets_picture;
pub(super) use rim::RimSampler;
pub(super) use stack::StackBorder;

use self::contrast::{ContrastMap, ContrastSampler};
use self::frame::is_frame;
use self::straight::straight_borders;
use self::trial::{Closeness, Trial, edge_fraction};
use self::wedges::WedgeSampler;
use super::bit_plane::{BitPlane, RowSpan, count, dilated, inverted};
use super::key_colour::{FLAT_LUMA, KeyColour, faint_fuzz, is_rgb_photo};
use super::matcher::Matcher;
use super::{PixelLayout, Sample};
use crate::Result;

/// A sharp step is at least this fraction of the picture's own contrast with the colour.
const STEP_IN_LEVELS: f64 = 0.08;
/// A sharp step is also at least this many times the colour's fuzz.
const STEP_IN_FUZZES: f64 = 2.5;
/// In a nearly black photo, a difference of fewer levels than this is sensor noise.
const LEAST_STEP_IN_A_PHOTO: f64 = 5.0;
/// A border rings if more than this fraction of the pixels beside its exact black are almost black.
const RINGING_FRACTION: f64 = 0.4;

/// What is collected about one candidate colour while an image is decoded.
pub(super) struct Evidence {
    /// The pixels that have the colour, within its fuzz.
    flat: BitPlane,
    /// The pixels within the reach of ringing. They are collected only for 8-bit images, since
    /// others cannot have been through lossy compression.
    faint: Option<BitPlane>,
    /// The pixels that would be flat if the image had been decoded from a JPEG.
    flat_if_lossy: Option<BitPlane>,
    sampler: ContrastSampler,
    /// Wedges are looked for only in the frames of a stack, if they have 8 bits.
    wedges: Option<WedgeSampler>,
}

/// The complete evidence on one colour. The masks are those of [`Evidence`].
pub(super) struct Findings {
    flat: Mask,
    faint: Option<Mask>,
    flat_if_lossy: Option<Mask>,
    contrast: ContrastMap,
    /// The strips along the edges that hold the wedges of a slight rotation.
    wedges: Vec<Rect>,
    /// Whether a scanner's dark line along the edge was added to the flat pixels.
    has_edge_line: bool,
}

/// The outcome of the border test for one colour.
pub(super) enum Verdict {
    /// The colour forms a border.
    Border {
        /// All pixels but the border.
        picture: Mask,
        /// The pixels within the reach of the colour's ringing.
        ringing: Option<Mask>,
        /// Whether the border rings although the image is stored without loss.
        was_lossy: bool,
    },
    /// The colour reaches the image's edge, but forms no border.
    Picture,
    /// The colour does not reach the image's edge.
    Absent,
}

impl Evidence {
    pub fn new(layout: &PixelLayout, colour: &KeyColour, is_frame: bool) -> Result<Self> {
        let has_8_bits = layout.sample == Sample::U8 && layout.white_of_colours() == 255.0;
        Ok(Self {
            flat: BitPlane::new(layout, vec![colour.test.clone()])?,
            faint: has_8_bits
                .then(|| BitPlane::new(layout, vec![colour.faint.clone()]))
                .transpose()?,
            flat_if_lossy: colour
                .if_lossy
                .clone()
                .map(|test| BitPlane::new(layout, vec![test]))
                .transpose()?,
            sampler: ContrastSampler::new(layout, colour.values.clone())?,
            wedges: WedgeSampler::new(layout, &colour.values).filter(|_| is_frame && has_8_bits),
        })
    }

    pub fn add(&self, span: RowSpan, matcher: &mut Matcher) -> Result<()> {
        self.sampler.add(span);
        if let Some(wedges) = &self.wedges {
            wedges.add(span);
        }
        for plane in [&self.faint, &self.flat_if_lossy].into_iter().flatten() {
            plane.add(span, matcher)?;
        }
        self.flat.add(span, matcher)
    }

    /// Completes the evidence. Pixels that are not set in `inside` were declared to be outside, and
    /// count as part of the border.
    pub fn finish(
        self,
        layout: &PixelLayout,
        colour: &KeyColour,
        inside: &Mask,
    ) -> Result<Findings> {
        let with_declared = |plane: BitPlane| -> Result<Mask> {
            let mut others = inverted(plane.into_mask(layout)?);
            others.intersect(inside)?;
            Ok(inverted(others))
        };
        let mut flat = with_declared(self.flat)?;
        let mut faint = self.faint.map(with_declared).transpose()?;
        let lines = if edge_line::is_light(&colour.values, layout) {
            edge_line::strips(&flat)
        } else {
            Vec::new()
        };
        for &line in &lines {
            flat.fill(line, true);
            if let Some(faint) = &mut faint {
                faint.fill(line, true);
            }
        }
        Ok(Findings {
            flat,
            faint,
            flat_if_lossy: self.flat_if_lossy.map(with_declared).transpose()?,
            contrast: self.sampler.finish(),
            wedges: (self.wedges).map_or_else(Vec::new, |wedges| {
                wedges.strips(layout.width, layout.height)
            }),
            has_edge_line: !lines.is_empty(),
        })
    }
}

impl Findings {
    /// Returns the trial of the pixels that have the colour within this fuzz.
    fn trial<'a>(&'a self, flat: &'a Mask, fuzz: f64, layout: &PixelLayout) -> Trial<'a> {
        let contrast = &self.contrast;
        // The image may be a mask of zeros and ones, whose greatest step is 1.
        let least_step = if is_rgb_photo(layout) {
            LEAST_STEP_IN_A_PHOTO.min(contrast.greatest())
        } else {
            0.0
        };
        let step = (STEP_IN_LEVELS * contrast.of_picture(fuzz))
            .max(STEP_IN_FUZZES * fuzz)
            .max(least_step);
        let closeness = if fuzz == 0.0 {
            Closeness::Exact
        } else {
            Closeness::Noisy
        };
        Trial {
            pixels: flat,
            flat,
            contrast,
            fuzz,
            step,
            closeness,
        }
    }

    /// Returns the trial of the faint pixels that goes with a trial of the flat ones.
    fn faint_trial<'a>(&'a self, flat: &Trial<'a>, colour: &KeyColour) -> Option<Trial<'a>> {
        self.faint.as_ref().map(|pixels| Trial {
            pixels,
            fuzz: faint_fuzz(colour.fuzz),
            closeness: Closeness::Faint,
            ..*flat
        })
    }

    /// Keeps only the pixels that have the colour in another frame too.
    fn project(&mut self, frame: &Self) -> Result<()> {
        self.flat.intersect(&frame.flat)?;
        for (own, other) in [
            (&mut self.faint, &frame.faint),
            (&mut self.flat_if_lossy, &frame.flat_if_lossy),
        ] {
            if let Some(own) = own {
                own.intersect(other.as_ref().unwrap_or(&frame.flat))?;
            }
        }
        self.contrast.raise_to(&frame.contrast);
        self.has_edge_line |= frame.has_edge_line;
        Ok(())
    }

    /// Runs the border test. `inside` is the mask that the evidence was completed with.
    pub fn verdict(
        self,
        layout: &PixelLayout,
        colour: &KeyColour,
        inside: &Mask,
    ) -> Result<Verdict> {
        if edge_fraction(&self.flat) == 0.0 {
            return Ok(Verdict::Absent);
        }
        let picture_of = |flat: &Mask, fuzz: f64| {
            let of_flat = self.trial(flat, fuzz, layout);
            let of_faint = self.faint_trial(&of_flat, colour);
            match shape_of(&of_flat, of_faint.as_ref(), colour, self.has_edge_line)? {
                BorderShape::Frame => Some(inverted(flat.clone())),
                BorderShape::Bars(bars) => {
                    let mut picture = inside.clone();
                    for bar in bars {
                        picture.fill(bar, false);
                    }
                    Some(picture)
                }
            }
        };
        if let Some(almost_flat) = &self.flat_if_lossy
            && has_ringing(&self.flat, almost_flat)?
            && let Some(picture) = picture_of(almost_flat, FLAT_LUMA.into())
        {
            return Ok(Verdict::Border {
                picture,
                ringing: self.faint,
                was_lossy: true,
            });
        }
        Ok(match picture_of(&self.flat, colour.fuzz) {
            Some(picture) => Verdict::Border {
                picture,
                ringing: self.faint,
                was_lossy: false,
            },
            None => Verdict::Picture,
        })
    }
}

/// Returns whether the flat pixels that are connected to the image's edge are lined with almost
/// flat ones, as a JPEG's ringing leaves them.
fn has_ringing(flat: &Mask, almost_flat: &Mask) -> Result<bool> {
    let mut picture = inverted(flat.clone());
    picture.fill_holes();
    let mut outline = dilated(inverted(picture.clone()), 1);
    outline.intersect(&picture)?;
    let length = count(&outline) as f64;
    outline.intersect(almost_flat)?;
    Ok(count(&outline) as f64 > RINGING_FRACTION * length)
}

/// Which pixels a border consists of.
enum BorderShape {
    /// All flat pixels are border.
    Frame,
    /// Only these rectangles are border, so black within the picture stays.
    Bars(Vec<Rect>),
}

/// Runs both tests on the flat and the faint pixels, and returns `None` if they find no border.
fn shape_of(
    flat: &Trial,
    faint: Option<&Trial>,
    colour: &KeyColour,
    has_edge_line: bool,
) -> Option<BorderShape> {
    if is_frame(flat, colour) {
        return Some(BorderShape::Frame);
    }
    // The test for straight sides is skipped in two cases. A scanner's edge line would pass for a
    // bar, and a noisy colour is often a wall with a straight edge.
    if colour.is_fill && !has_edge_line {
        let precise = [flat]
            .into_iter()
            .filter(|flat| flat.closeness == Closeness::Exact)
            .chain(faint);
        let borders = precise
            .map(straight_borders)
            .find(|borders| !borders.is_empty());
        if let Some(borders) = borders {
            // A slanted side belongs to a warped picture, whose other sides may have any shape.
            let bars: Option<Vec<Rect>> = borders.iter().map(|border| border.bar).collect();
            return Some(bars.map_or(BorderShape::Frame, BorderShape::Bars));
        }
    }
    faint
        .is_some_and(|faint| is_frame(faint, colour))
        .then_some(BorderShape::Frame)
}
