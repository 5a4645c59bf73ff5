//! The border test for a stack, which sees each frame once.
//!
//! The test for one image cannot simply run on every frame. Among thousands of frames, shadows
//! would touch the border all along its length, and a fade would turn the picture itself black. A
//! stack's border is therefore the union of three narrower things:
//!
//! 1. **What stays in place.** The pixels that have the colour in all frames take the test for one
//!    image. A black frame or a passing shadow changes nothing there.
//! 2. **What lies beyond a straight side** of any frame. A shift or a rotation leaves such sides,
//!    and a shadow that touches one lies on the picture's side of it.
//! 3. **The margins** of any frame, which may be curved, short or thin, and its wedges.
//!
//! `moving` collects the last two.
//!
//! In a frame that has almost faded, rounding turns shades into the colour, with a step of a level
//! or two. Such *dim* frames have a say in the last two only if all frames are dim.
//!
//! A stack is refused if it would lose most of its pixels to anything but bars, if it has a border
//! that its single frames do not show, or if a frame has a border of another shape that would be
//! left in the crop.

use std::ops::Range;

use inrect::grid::Mask;

use super::frame::surrounds_a_disc;
use super::moving::{Frame, MovingBorder};
use super::outline::{OutlineSide, sides};
use super::trial::{Closeness, Trial, edge_fraction};
use super::{Findings, RINGING_FRACTION, Verdict, has_ringing};
use crate::pixels::bit_plane::{count, dilated, inverted};
use crate::pixels::builder::black_is_kept_note;
use crate::pixels::criteria::Criteria;
use crate::pixels::key_colour::{FLAT_LUMA, KeyColour, faint_fuzz};
use crate::pixels::{ClassifiedImage, Compression, MaskExt, PixelLayout};
use crate::{Error, Result};

/// The least step of a frame's border, in levels, if the frame is lossless and if it is lossy. Each
/// is six times what still counts as black, so a fade makes one only of a very harsh contrast.
const LEAST_STEPS: [f64; 2] = [3.0, 12.0];
/// The least step up to a dark ground, in levels. Rounding makes a step of 1 in any gradient.
const STEP_TO_A_GROUND: f64 = 2.0;
/// A frame is dim if its picture's contrast is less than this many times the least step. The faint
/// pixels tell nothing unless the contrast is this many times their fuzz.
const LEAST_CONTRAST: f64 = 2.0;
/// A picture between bars has this fraction of its bounding box, and of one side of the frame, even
/// if it moves.
const NEARLY_ALL: f64 = 0.8;

const SHARED_DARK_AREA: &str = "the frames share a dark area that may be a border or a dark ground";

/// What the frames so far say about one colour.
pub(in crate::pixels) struct StackBorder {
    layout: PixelLayout,
    colour: KeyColour,
    /// The findings for an image that has the greatest contrast of any frame in each pixel.
    projection: Option<Findings>,
    bright: MovingBorder,
    dim: MovingBorder,
    /// Whether the colour reaches the edge of any frame that has a picture.
    is_at_edge: bool,
}

impl StackBorder {
    pub fn new(layout: &PixelLayout, colour: &KeyColour) -> Self {
        Self {
            layout: layout.clone(),
            colour: colour.clone(),
            projection: None,
            bright: MovingBorder::new(layout.width, layout.height),
            dim: MovingBorder::new(layout.width, layout.height),
            is_at_edge: false,
        }
    }

    /// Adds the frame of this number, and returns whether it has a border.
    pub fn add(
        &mut self,
        frame: Findings,
        number: usize,
        layout: &PixelLayout,
        colour: &KeyColour,
    ) -> Result<bool> {
        let has_border = self.add_moving(&frame, number, layout, colour)?;
        match &mut self.projection {
            Some(projection) => projection.project(&frame)?,
            None => self.projection = Some(frame),
        }
        Ok(has_border)
    }

    fn add_moving(
        &mut self,
        frame: &Findings,
        number: usize,
        layout: &PixelLayout,
        colour: &KeyColour,
    ) -> Result<bool> {
        let contrast = frame.contrast.of_picture(colour.fuzz);
        if contrast.is_infinite() {
            // The whole frame has the colour.
            return Ok(false);
        }
        let is_at_edge = edge_fraction(&frame.flat) > 0.0;
        self.is_at_edge |= is_at_edge;
        let mut loose = (&frame.flat, colour.fuzz);
        let mut is_lossy = layout.compression != Compression::Lossless;
        if let Some(almost_flat) = &frame.flat_if_lossy
            && is_at_edge
            && has_ringing(&frame.flat, almost_flat)?
            && has_ringing_at_hull(&frame.flat, almost_flat)?
        {
            (loose, is_lossy) = ((almost_flat, FLAT_LUMA.into()), true);
        }
        // Floats are not rounded to levels.
        let level = if layout.sample.is_float() { 0.0 } else { 1.0 };
        let least_step = level * LEAST_STEPS[usize::from(is_lossy)];
        let (moving, level) = if contrast < LEAST_CONTRAST * least_step {
            (&mut self.dim, 0.0)
        } else {
            (&mut self.bright, level)
        };
        let mut flat = frame.trial(loose.0, loose.1, layout);
        flat.step = flat.step.max(level * least_step);
        let almost_flat = Trial {
            flat: frame.flat_if_lossy.as_ref().unwrap_or(loose.0),
            ..flat
        };
        let faint = frame
            .faint_trial(&almost_flat, colour)
            .filter(|_| contrast >= LEAST_CONTRAST * faint_fuzz(colour.fuzz));
        let mut has_specks = true;
        if flat.closeness == Closeness::Exact && is_at_edge {
            // Registration adds its zeros beside the dark ground of a fluorescence image, however
            // bright the cells may be. If the picture lacks the colour, any step will do.
            has_specks = inverted(frame.flat.clone()).fill_holes();
            let ground = if has_specks {
                frame.contrast.percentile_above(0.0, 50) / 2.0
            } else {
                f64::MIN_POSITIVE
            };
            if has_specks || !fades_in(&flat) {
                flat.step = flat.step.min(ground.max(level * STEP_TO_A_GROUND));
            }
        }
        let frame = Frame {
            number,
            flat,
            faint,
            ringing: frame.faint.as_ref(),
            wedges: &frame.wedges,
            is_lossy,
            has_specks,
        };
        moving.add(frame, colour)
    }

    /// Removes the border from the stack's mask, and brings the account of it up to date.
    pub fn cut(self, image: &mut ClassifiedImage, criteria: &Criteria) -> Result<()> {
        let Some(projection) = self.projection else {
            return Ok(());
        };
        let moving = if self.bright.has_frames() {
            self.bright
        } else {
            self.dim
        };
        let mut was_lossy = moving.is_lossy();
        let mut picture = moving.picture(&projection)?;
        let whole = inverted(Mask::new(self.layout.width, self.layout.height));
        let mut unshared = inverted(projection.flat.clone());
        let flat = projection.trial(&projection.flat, self.colour.fuzz, &self.layout);
        let has_disc = picture == whole
            && (projection.faint_trial(&flat, &self.colour))
                .is_some_and(|one| surrounds_a_disc(&one));
        let verdict = projection.verdict(&self.layout, &self.colour, &whole)?;
        if has_disc && matches!(verdict, Verdict::Picture) {
            return Err(refusal(SHARED_DARK_AREA.into(), criteria));
        }
        let is_at_edge = self.is_at_edge || matches!(verdict, Verdict::Picture);
        if let Verdict::Border {
            picture: mut fixed,
            ringing,
            was_lossy: rings,
        } = verdict
        {
            if !image.declared {
                fixed.fill_holes();
            }
            // The projection smooths ragged content that moves, until it may pass for a border.
            if !moving.is_usual() && !is_rectangle(&fixed) {
                return Err(refusal(SHARED_DARK_AREA.into(), criteria));
            }
            picture.intersect(&fixed)?;
            unshared.intersect(&fixed)?;
            was_lossy |= rings;
            if rings || criteria.has_fringe() {
                image.faint = ringing.or(image.faint.take());
            }
        }
        if let Some(cause) = moving.doubt(&picture, &unshared, was_lossy)? {
            return Err(refusal(
                cause + "; leave that frame out if it has no border",
                criteria,
            ));
        }
        let is_small = |mask: &Mask| 2 * count(mask) < count(&whole);
        if is_small(&picture) && is_small(&unshared) && !is_between_bars(&picture) {
            let cause = "over half of each frame looks like a border, but may be a dark ground";
            return Err(refusal(cause.into(), criteria));
        }
        if picture != whole {
            image.mask.intersect(&picture)?;
            image.rule = criteria.describe(image.declared, Some(&self.colour.description));
            if was_lossy && image.compression == Compression::Lossless {
                image.compression = Compression::Jpeg;
            }
        } else if is_at_edge && criteria.is_fallback {
            image.warnings.push(black_is_kept_note());
        }
        Ok(())
    }
}

/// Returns whether the picture fades in along most of its outline, as it does in a vignette.
fn fades_in(flat: &Trial) -> bool {
    let sides = sides(&inverted(flat.pixels.clone()), flat.closeness.tolerance());
    let fading = sides.iter().filter(|side| flat.fades_along(side));
    let length: f64 = sides.iter().map(OutlineSide::length).sum();
    2.0 * fading.map(OutlineSide::length).sum::<f64>() > length
}

/// Returns whether the outermost pixels of the picture are almost flat. Otherwise what looks like
/// ringing is the rim of dark content.
fn has_ringing_at_hull(flat: &Mask, almost_flat: &Mask) -> Result<bool> {
    let picture = inverted(flat.clone());
    let mut hulls = picture.clone();
    hulls.fill_hulls();
    let mut outermost = dilated(inverted(hulls), 1);
    outermost.intersect(&picture)?;
    let length = count(&outermost) as f64;
    outermost.intersect(almost_flat)?;
    Ok(count(&outermost) as f64 > RINGING_FRACTION * length)
}

/// Returns the columns and the rows that a picture spans.
fn spans(picture: &Mask) -> [Range<usize>; 2] {
    let rows = (0..picture.height()).filter_map(|y| Some([picture.extent_of_row(y)?, y..y + 1]));
    let union = |a: [Range<usize>; 2], b: [Range<usize>; 2]| {
        [0, 1].map(|axis| a[axis].start.min(b[axis].start)..a[axis].end.max(b[axis].end))
    };
    rows.reduce(union).unwrap_or_default()
}

/// Returns whether a picture nearly fills its bounding box.
fn is_rectangle(picture: &Mask) -> bool {
    let [width, height] = spans(picture).map(|span| span.len() as f64);
    count(picture) as f64 >= NEARLY_ALL * width * height
}

/// Returns whether a picture is a rectangle that nearly spans the frame one way, and lies over its
/// middle the other way, as it does between two bars.
fn is_between_bars(picture: &Mask) -> bool {
    let (spans, sides) = (spans(picture), [picture.width(), picture.height()]);
    let has_bars_along = |axis: usize| {
        spans[axis].len() as f64 >= NEARLY_ALL * sides[axis] as f64
            && spans[1 - axis].contains(&(sides[1 - axis] / 2))
    };
    is_rectangle(picture) && (has_bars_along(0) || has_bars_along(1))
}

/// Makes the error for a border that cannot be told from the picture.
fn refusal(cause: String, criteria: &Criteria) -> Error {
    let error = Error::new(cause);
    let error = if criteria.is_fallback {
        error.advise("background=black", "cuts the black of all frames")
    } else {
        error.advise("background", "with a colour cuts that from all frames")
    };
    error.advise("page", "picks one frame")
}
