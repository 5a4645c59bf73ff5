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
//! 3. **A curved border that moves**, as an elastic registration leaves. It counts only if its
//!    whole outline is sharp, and a good share of the frames have one.
//!
//! In a frame that has almost faded, rounding turns shades into the colour, with a step of a level
//! or two. Such *dim* frames have a say in the last two only if all frames are dim.

use inrect::grid::{Mask, Rect};

use super::frame::picture_in_sharp_frame;
use super::outline::{OutlineSide, pixel_at};
use super::straight::{
    StraightBorder, straight_borders, straight_borders_of_any_length, straight_stretches,
};
use super::trial::{BLOCK, Closeness, Trial, edge_fraction};
use super::{Findings, Verdict, are_pockets_picture, has_ringing};
use crate::Result;
use crate::pixels::bit_plane::{count, inverted};
use crate::pixels::builder::black_is_kept_note;
use crate::pixels::criteria::Criteria;
use crate::pixels::key_colour::{FLAT_LUMA, KeyColour, faint_fuzz};
use crate::pixels::{ClassifiedImage, Compression, MaskExt, PixelLayout};

/// The least step of a frame's border, in levels, if the frame is lossless and if it is lossy. Each
/// is six times what still counts as black, so a fade makes one only of a very harsh contrast.
const LEAST_STEPS: [f64; 2] = [3.0, 12.0];
/// A step of this many levels from an exact value is sharp, however bright the rest may be.
/// The dark ground of a fluorescence image lies that far above the zeros that registration adds.
const SURE_STEP: f64 = 20.0;
/// A frame is dim if its picture's contrast is less than this many times the least step. The faint
/// pixels tell nothing unless the contrast is this many times their fuzz.
const LEAST_CONTRAST: f64 = 2.0;
/// Curved borders count if at least one frame in this many has one.
const FRAMES_FOR_A_CURVE: usize = 10;
/// A frame that has straight sides has a curved border too, if more pixels are left of its border
/// than this fraction of the image's perimeter.
const LEAST_REMAINDER: f64 = 0.125;
/// Two lines are the same side of a picture if the cosine of their angle is above this.
const SAME_DIRECTION: f64 = 0.99;

/// What the frames so far say about one colour.
pub(in crate::pixels) struct StackBorder {
    layout: PixelLayout,
    colour: KeyColour,
    /// The findings for an image that has the greatest contrast of any frame in each pixel.
    projection: Option<Findings>,
    bright: MovingBorder,
    dim: MovingBorder,
}

/// The union of the borders that single frames have.
struct MovingBorder {
    /// The pixels that lie beyond no straight side.
    within_sides: Mask,
    /// The pixels that lie in no curved border.
    within_curves: Mask,
    frames: usize,
    frames_with_border: usize,
    frames_with_curve: usize,
    /// The frames whose border shows that they have been through lossy compression.
    frames_with_ringing: usize,
}

impl StackBorder {
    pub fn new(layout: &PixelLayout, colour: &KeyColour) -> Self {
        let moving = || MovingBorder {
            within_sides: inverted(Mask::new(layout.width, layout.height)),
            within_curves: inverted(Mask::new(layout.width, layout.height)),
            frames: 0,
            frames_with_border: 0,
            frames_with_curve: 0,
            frames_with_ringing: 0,
        };
        Self {
            layout: layout.clone(),
            colour: colour.clone(),
            projection: None,
            bright: moving(),
            dim: moving(),
        }
    }

    /// Adds a frame, and returns whether it has a border.
    pub fn add(
        &mut self,
        frame: Findings,
        layout: &PixelLayout,
        colour: &KeyColour,
    ) -> Result<bool> {
        let has_border = self.add_moving(&frame, layout, colour)?;
        match &mut self.projection {
            Some(projection) => projection.project(&frame)?,
            None => self.projection = Some(frame),
        }
        Ok(has_border)
    }

    fn add_moving(
        &mut self,
        frame: &Findings,
        layout: &PixelLayout,
        colour: &KeyColour,
    ) -> Result<bool> {
        let contrast = frame.contrast.of_picture(colour.fuzz);
        if contrast.is_infinite() {
            // The whole frame has the colour.
            return Ok(false);
        }
        let mut loose = (&frame.flat, colour.fuzz);
        let mut is_lossy = layout.compression != Compression::Lossless;
        if let Some(almost_flat) = &frame.flat_if_lossy
            && edge_fraction(&frame.flat) > 0.0
            && has_ringing(&frame.flat, almost_flat)?
        {
            (loose, is_lossy) = ((almost_flat, FLAT_LUMA.into()), true);
        }
        let least_step = if layout.sample.is_float() {
            0.0
        } else {
            LEAST_STEPS[usize::from(is_lossy)]
        };
        let (moving, least_step) = if contrast < LEAST_CONTRAST * least_step {
            (&mut self.dim, 0.0)
        } else {
            (&mut self.bright, least_step)
        };
        let mut flat = frame.trial(loose.0, loose.1, layout);
        if flat.closeness == Closeness::Exact && !layout.sample.is_float() {
            flat.step = flat.step.min(SURE_STEP);
        }
        flat.step = flat.step.max(least_step);
        let almost_flat = Trial {
            flat: frame.flat_if_lossy.as_ref().unwrap_or(loose.0),
            ..flat
        };
        let faint = frame
            .faint_trial(&almost_flat, colour)
            .filter(|_| contrast >= LEAST_CONTRAST * faint_fuzz(colour.fuzz));
        moving.add(flat, faint, colour, is_lossy)
    }

    /// Removes the border from the stack's mask, and brings the account of it up to date.
    pub fn cut(self, image: &mut ClassifiedImage, criteria: &Criteria) -> Result<()> {
        let moving = if self.bright.frames > 0 {
            self.bright
        } else {
            self.dim
        };
        let mut was_lossy = 2 * moving.frames_with_ringing > moving.frames_with_border;
        let mut picture = moving.within_sides;
        if FRAMES_FOR_A_CURVE * moving.frames_with_curve >= moving.frames {
            picture.intersect(&moving.within_curves)?;
        }
        let whole = inverted(Mask::new(self.layout.width, self.layout.height));
        let verdict = match self.projection {
            Some(projection) => projection.verdict(&self.layout, &self.colour, &whole)?,
            None => Verdict::Absent,
        };
        let is_at_edge = matches!(verdict, Verdict::Picture);
        if let Verdict::Border {
            picture: mut fixed,
            ringing,
            was_lossy: rings,
        } = verdict
        {
            if !image.declared {
                fixed.fill_holes();
            }
            picture.intersect(&fixed)?;
            was_lossy |= rings;
            if rings || criteria.has_fringe() {
                image.faint = ringing.or(image.faint.take());
            }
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

impl MovingBorder {
    /// Adds the border of one frame, and returns whether it has one.
    fn add(
        &mut self,
        flat: Trial,
        faint: Option<Trial>,
        colour: &KeyColour,
        mut is_lossy: bool,
    ) -> Result<bool> {
        self.frames += 1;
        let mut picture = inverted(Mask::new(flat.flat.width(), flat.flat.height()));
        let mut has_sides = false;
        // A noisy colour is often a wall with a straight edge.
        if colour.is_fill {
            // Where the picture is dark there is little ringing, so the flat pixels are as precise
            // there as the faint ones are elsewhere.
            let closeness = match flat.closeness {
                Closeness::Exact => Closeness::Exact,
                _ => Closeness::Faint,
            };
            let mut trials = [Some(Trial { closeness, ..flat }), faint];
            if is_lossy {
                trials.reverse();
            }
            let mut sides = Vec::new();
            for trial in trials.iter().flatten() {
                let known = sides.len();
                cut_beyond(sides_of(trial), trial, &mut sides, &mut picture)?;
                // A side that only the faint pixels show has been frayed by compression.
                is_lossy |= sides.len() > known && trial.fuzz > flat.fuzz && flat.fuzz == 0.0;
            }
            if let Some(faint) = faint.filter(|_| is_lossy) {
                cut_beyond(thin_sides_of(&faint), &faint, &mut sides, &mut picture)?;
            }
            has_sides = !sides.is_empty();
            self.within_sides.intersect(&picture)?;
        }
        let curved = picture_in_curved_border(&flat, colour, has_sides.then_some(&picture))?;
        let has_border = has_sides || curved.is_some();
        if let Some(curved) = curved {
            let mut image = ClassifiedImage::new(curved, String::new(), false);
            image.faint = faint.filter(|_| is_lossy).map(|faint| faint.pixels.clone());
            image.drop_fringe()?;
            self.within_curves.intersect(&image.mask)?;
            self.frames_with_curve += 1;
        }
        self.frames_with_border += usize::from(has_border);
        self.frames_with_ringing += usize::from(has_border && is_lossy);
        Ok(has_border)
    }
}

/// Returns the straight sides of a frame's picture.
fn sides_of(trial: &Trial) -> Vec<StraightBorder> {
    if edge_fraction(trial.pixels) == 0.0 {
        return Vec::new();
    }
    let mut borders = straight_borders(trial);
    // A rotated picture may leave no more than a small corner on its other sides.
    if borders.iter().any(|border| border.bar.is_none()) {
        borders = straight_borders_of_any_length(trial);
    }
    // A slight rotation leaves a sliver, which may end in the bar that a shift has left.
    if !borders.is_empty() {
        let stretches = straight_stretches(trial).into_iter();
        borders.extend(stretches.filter(|border| is_thin(border, trial)));
    }
    borders
}

/// Returns the thin sides. Ringing leaves nothing flat beyond those, so it is enough that the
/// pixels there are faint.
fn thin_sides_of(faint: &Trial) -> Vec<StraightBorder> {
    let mut borders = sides_of(&Trial {
        flat: faint.pixels,
        step: faint.step.max(LEAST_CONTRAST * faint.fuzz),
        ..*faint
    });
    borders.retain(|border| is_thin(border, faint));
    borders
}

/// Returns whether most of a side lies within half a block of the image's edge.
fn is_thin(StraightBorder { line, .. }: &StraightBorder, trial: &Trial) -> bool {
    let beyond = |point| pixel_at(trial.pixels, line.left_of(point, -(BLOCK as f64) / 2.0));
    line.fraction(|point| beyond(point).is_none()) > 0.5
}

/// Removes from `picture` the trial's pixels beyond each border, unless that side is known already.
fn cut_beyond(
    mut borders: Vec<StraightBorder>,
    trial: &Trial,
    known: &mut Vec<OutlineSide>,
    picture: &mut Mask,
) -> Result<()> {
    borders.retain(|border| {
        let is_same = |side: &OutlineSide| side.cosine_to(&border.line) > SAME_DIRECTION;
        !known.iter().any(is_same)
    });
    let mut beyond = Mask::new(picture.width(), picture.height());
    for StraightBorder { line, bar } in borders {
        match bar.filter(|_| trial.closeness == Closeness::Exact) {
            Some(bar) => beyond.fill(bar, true),
            None => fill_beyond(&line, trial.closeness.tolerance(), &mut beyond),
        }
        known.push(line);
    }
    beyond.intersect(trial.pixels)?;
    Ok(picture.intersect(&inverted(beyond))?)
}

/// Sets the pixels to the right of a line, and those that lie up to `margin` to its left.
fn fill_beyond(line: &OutlineSide, margin: f64, mask: &mut Mask) {
    let [a, b] = line.ends.map(|end| line.left_of(end, margin));
    let (width, [dx, dy]) = (mask.width(), [b[0] - a[0], b[1] - a[1]]);
    for y in 0..mask.height() {
        let side = dx * (y as f64 + 0.5 - a[1]);
        let crossing = || ((a[0] + side / dy).round() as usize).min(width);
        let columns = match dy {
            0.0 if side < 0.0 => 0..width,
            0.0 => continue,
            ..0.0 => 0..crossing(),
            _ => crossing()..width,
        };
        let row = Rect {
            x: columns.start,
            y,
            width: columns.len(),
            height: 1,
        };
        mask.fill(row, true);
    }
}

/// Returns the picture if it has a sharp border that its straight sides do not account for.
fn picture_in_curved_border(
    trial: &Trial,
    colour: &KeyColour,
    within_sides: Option<&Mask>,
) -> Result<Option<Mask>> {
    let whole = trial.pixels.bounds();
    if let Some(within_sides) = within_sides {
        let mut picture = inverted(trial.pixels.clone());
        picture.fill_holes();
        let mut remainder = inverted(picture);
        remainder.intersect(within_sides)?;
        if count(&remainder) as f64 <= LEAST_REMAINDER * 2.0 * (whole.width + whole.height) as f64 {
            return Ok(None);
        }
    } else if 2 * count(trial.pixels) > whole.area() {
        // This is an object on a dark ground, such as a cell in a fluorescence channel.
        return Ok(None);
    }
    let Some(picture) = picture_in_sharp_frame(trial, colour) else {
        return Ok(None);
    };
    let mut hulls = picture.clone();
    hulls.fill_hulls();
    Ok((!are_pockets_picture(&picture, &hulls)?).then_some(picture))
}
