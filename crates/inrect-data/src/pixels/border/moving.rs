//! Collects the borders of a stack's single frames.
//!
//! A border is *sure* if a picture would hardly show it by chance, even in thousands of frames.
//! Sure borders are always cut. If they differ from frame to frame, the stack has been registered
//! or stabilised, and then the less certain ones are cut too. Those are the slivers, the corners,
//! and the sides along which the picture is dark.

use inrect::grid::{Mask, Rect};

use super::frame::picture_in_sharp_frame;
use super::margin::margins;
use super::outline::OutlineSide;
use super::straight::{StraightBorder, straight_borders, straight_borders_of_any_length};
use super::trial::{BLOCK, Closeness, Trial, edge_fraction};
use super::{Findings, are_pockets_picture};
use crate::Result;
use crate::pixels::MaskExt;
use crate::pixels::bit_plane::{count, dilated, inverted};
use crate::pixels::key_colour::KeyColour;

/// How many pixels of a border ringing may hide, where the picture beside it is faint too.
const HIDDEN_BY_RINGING: usize = BLOCK / 2;
/// The width of a soft border's fade, in pixels. It is that of vid.stab, ffmpeg's stabiliser.
const FADE: usize = 10;
/// A border of any shape is cut if it takes at most this fraction of a frame that has the colour
/// nowhere else. A wider one may be the ground around an object.
const MOST_FILL: f64 = 1.0 / 3.0;
/// Wedges are cut if one in so many frames has them. A pan over tilted tiles shows them more rarely.
const FRAMES_FOR_A_WEDGE: usize = 10;
/// A straight side is sure if its length is this fraction of the frame's shorter side.
const LONG_SIDE: f64 = 0.75;
/// Two lines are at right angles if the cosine of their angle is nearer to 0 than this.
const RIGHT_ANGLE: f64 = 0.1;
/// Two lines are the same side of a picture if the cosine of their angle is above this.
const SAME_DIRECTION: f64 = 0.99;

/// The trials of one frame.
pub(super) struct Frame<'a> {
    pub number: usize,
    pub flat: Trial<'a>,
    /// The trial of the faint pixels, if the frame is bright enough for one.
    pub faint: Option<Trial<'a>>,
    /// The pixels within the reach of ringing, however bright the frame is.
    pub ringing: Option<&'a Mask>,
    /// The strips that hold the wedges of a slight rotation.
    pub wedges: &'a [Rect],
    pub is_lossy: bool,
    /// Whether the picture may have the colour too. It is false if the colour is exact, and all of
    /// it is connected to the edge.
    pub has_specks: bool,
}

/// The union of the borders that single frames have.
pub(super) struct MovingBorder {
    /// The pixels that lie in no sure border.
    within_sure: Mask,
    /// The pixels that lie in none of the less certain borders.
    within_likely: Mask,
    /// The pixels that are clear of what ringing and fades add to the borders.
    within_faint: Mask,
    /// The pixels that lie in no strip of a wedge.
    within_wedges: Mask,
    /// The pixels in no border that is too irregular to cut, and the first frame that has one.
    within_irregular: Option<(Mask, usize)>,
    /// The least that a frame's sure border leaves of it, and the number of that frame.
    smallest: Option<(Mask, usize)>,
    frames: usize,
    frames_with_border: usize,
    frames_with_wedges: usize,
    /// The frames whose border shows that they have been through lossy compression.
    frames_with_ringing: usize,
    /// The sum of the margins' votes on whether the border fades into the picture.
    softness: i64,
}

impl MovingBorder {
    pub fn new(width: usize, height: usize) -> Self {
        let whole = || inverted(Mask::new(width, height));
        Self {
            within_sure: whole(),
            within_likely: whole(),
            within_faint: whole(),
            within_wedges: whole(),
            within_irregular: None,
            smallest: None,
            frames: 0,
            frames_with_border: 0,
            frames_with_wedges: 0,
            frames_with_ringing: 0,
            softness: 0,
        }
    }

    pub fn has_frames(&self) -> bool {
        self.frames > 0
    }

    /// Returns whether at least half of the frames have a border.
    pub fn is_usual(&self) -> bool {
        2 * self.frames_with_border >= self.frames
    }

    /// Returns whether most borders show that the stack has been through lossy compression.
    pub fn is_lossy(&self) -> bool {
        2 * self.frames_with_ringing > self.frames_with_border
    }

    /// Adds the border of one frame, and returns whether it has one.
    pub fn add(&mut self, mut frame: Frame, colour: &KeyColour) -> Result<bool> {
        let whole = frame.flat.pixels.bounds();
        let mut straight = inverted(Mask::new(whole.width, whole.height));
        let mut curved = straight.clone();
        let mut has_bar = false;
        // A noisy colour is often a wall with a straight edge.
        if colour.is_fill {
            has_bar = self.cut_sides(&mut frame, &mut straight)?;
            self.cut_margins(&frame, &mut curved)?;
            curved.intersect(&straight)?;
        }
        let has_sides = count(&straight) < whole.area();
        let mut has_border = count(&curved) < whole.area();
        if !has_sides || !frame.has_specks && curved != straight {
            let framed = picture_in_any_border(&frame.flat, colour)?;
            has_border |= framed.is_some();
            let is_thin = count(frame.flat.pixels) as f64 <= MOST_FILL * whole.area() as f64;
            if has_border && is_thin && !frame.has_specks {
                curved = inverted(frame.flat.pixels.clone());
            } else if let Some(framed) = framed {
                match &mut self.within_irregular {
                    Some((within, _)) => within.intersect(&framed)?,
                    None => self.within_irregular = Some((framed, frame.number)),
                }
            }
        }
        // Exact zeros show a wedge to the pixel, and then its strip is not needed.
        if colour.is_fill && (frame.is_lossy || !has_border) && !frame.wedges.is_empty() {
            for &strip in frame.wedges {
                self.within_wedges.fill(strip, false);
            }
            self.frames_with_wedges += 1;
        }
        self.within_likely.intersect(&curved)?;
        // Beside a bar, a curve may be a dark hill that touches a letterbox.
        let sure = if has_bar { straight } else { curved };
        self.within_sure.intersect(&sure)?;
        if (self.smallest.as_ref()).is_none_or(|(least, _)| count(&sure) < count(least)) {
            self.smallest = Some((sure, frame.number));
        }
        self.frames += 1;
        self.frames_with_border += usize::from(has_border);
        self.frames_with_ringing += usize::from(has_border && frame.is_lossy);
        Ok(has_border)
    }

    /// Removes from `picture` what lies beyond a frame's sure sides, and remembers the others.
    /// Returns whether any of the sure ones is that of a bar.
    fn cut_sides(&mut self, frame: &mut Frame, picture: &mut Mask) -> Result<bool> {
        let flat = frame.flat;
        // Where the picture is dark there is little ringing, so the flat pixels are as precise
        // there as the faint ones are elsewhere.
        let closeness = match flat.closeness {
            Closeness::Exact => Closeness::Exact,
            _ => Closeness::Faint,
        };
        let mut trials = [Some(Trial { closeness, ..flat }), frame.faint];
        if frame.is_lossy {
            trials.reverse();
        }
        let (mut known, mut has_bar) = (Vec::new(), false);
        for trial in trials.iter().flatten() {
            let is_faint = trial.fuzz > flat.fuzz;
            let (mut sure, likely) = sides_of(trial, frame.has_specks || is_faint);
            if !likely.is_empty() && (frame.is_lossy || !is_faint) {
                let within = within_sides(&likely, trial)?;
                self.within_likely.intersect(&within)?;
            }
            sure.retain(|border| {
                let is_same = |side: &OutlineSide| side.cosine_to(&border.line) > SAME_DIRECTION;
                !known.iter().any(is_same)
            });
            if sure.is_empty() {
                continue;
            }
            known.extend(sure.iter().map(|border| border.line));
            has_bar |= sure.iter().any(|border| border.bar.is_some());
            let within = within_sides(&sure, trial)?;
            picture.intersect(&within)?;
            if frame.is_lossy && !is_faint {
                self.cut_ringing(within, frame)?;
            }
            // A side that only the faint pixels show has been frayed by compression.
            frame.is_lossy |= is_faint && flat.fuzz == 0.0;
        }
        Ok(has_bar)
    }

    /// Removes a frame's sure margins from `picture`, and remembers the others.
    fn cut_margins(&mut self, frame: &Frame, picture: &mut Mask) -> Result<()> {
        for trial in [Some(frame.flat), frame.faint].iter().flatten() {
            let is_faint = trial.closeness == Closeness::Faint;
            let margins = margins(trial, frame.has_specks || is_faint);
            if margins.is_empty() {
                continue;
            }
            let mut all = Mask::new(picture.width(), picture.height());
            let mut sure = all.clone();
            for margin in margins {
                margin.fill(&mut all);
                if margin.is_sure && (frame.is_lossy || !is_faint) {
                    margin.fill(&mut sure);
                }
                // A fade is looked for only in frames of 8 bits, as those of a video are.
                if frame.ringing.is_some() {
                    self.softness += margin.softness(trial);
                }
            }
            sure.intersect(trial.pixels)?;
            picture.intersect(&inverted(sure))?;
            all.intersect(trial.pixels)?;
            let within = inverted(all);
            if is_faint {
                self.within_faint.intersect(&within)?;
            } else {
                self.within_likely.intersect(&within)?;
                self.cut_ringing(within, frame)?;
            }
        }
        Ok(())
    }

    /// Remembers the faint pixels beside the outside of a picture that the flat pixels gave.
    fn cut_ringing(&mut self, picture: Mask, frame: &Frame) -> Result<()> {
        if let Some(ringing) = frame.ringing {
            let mut fringe = dilated(inverted(picture), HIDDEN_BY_RINGING);
            fringe.intersect(ringing)?;
            self.within_faint.intersect(&inverted(fringe))?;
        }
        Ok(())
    }

    /// Returns the pixels that lie in the border of no frame. `projection` has the pixels that have
    /// the colour in all frames.
    pub fn picture(&self, projection: &Findings) -> Result<Mask> {
        let mut picture = self.within_borders(projection)?;
        if FRAMES_FOR_A_WEDGE * self.frames_with_wedges >= self.frames {
            picture.intersect(&self.within_wedges)?;
        }
        Ok(picture)
    }

    fn within_borders(&self, projection: &Findings) -> Result<Mask> {
        let mut picture = self.within_sure.clone();
        let (width, height) = (picture.width(), picture.height());
        let mut moved = inverted(match &projection.faint {
            Some(faint) if self.is_lossy() => dilated(faint.clone(), BLOCK),
            _ => projection.flat.clone(),
        });
        moved.intersect(&inverted(picture.clone()))?;
        // A shift by one pixel leaves a whole row or column. Much less than that is noise.
        if 2 * count(&moved) < width.min(height) as u64 {
            return Ok(picture);
        }
        picture.intersect(&self.within_likely)?;
        let is_soft = self.softness > 0;
        if self.is_lossy() || is_soft {
            picture.intersect(&self.within_faint)?;
        }
        if is_soft {
            // A fade whose black end lies beyond the frame cannot be seen, so the edge is cut too.
            let mut padded = picture.window([-1, -1], width + 2, height + 2);
            padded.grow_outside(FADE);
            picture = padded.window([1, 1], width, height);
        }
        Ok(picture)
    }

    /// Returns why the stack's picture cannot be trusted, if it cannot. `unshared` has the pixels
    /// that lie in no border which all frames share.
    pub fn doubt(self, picture: &Mask, unshared: &Mask, is_lossy: bool) -> Result<Option<String>> {
        let is_usual = self.is_usual();
        if let Some((mut least, number)) = self.smallest {
            least.intersect(unshared)?;
            if 2 * count(&least) < count(unshared) {
                return Ok(Some(format!(
                    "over half of frame {number} looks like a border, as in a title or a wipe"
                )));
            }
        }
        let Some((within, number)) = &self.within_irregular else {
            return Ok(None);
        };
        // Compression smooths the outline of shadows, so a few frames of any dark video have one.
        if is_lossy && !is_usual {
            return Ok(None);
        }
        let mut left = picture.clone();
        left.grow_outside(if is_lossy { HIDDEN_BY_RINGING } else { 0 });
        left.intersect(&inverted(within.clone()))?;
        left.drop_specks(1);
        Ok((count(&left) > 0).then(|| {
            format!("frame {number} has an outline that may be a border or part of the picture")
        }))
    }
}

/// Returns the straight sides of a frame's picture that are sure, and the others. In a picture that
/// has the colour too, a dark object may cut off a corner, but seldom two at right angles.
fn sides_of(trial: &Trial, has_specks: bool) -> (Vec<StraightBorder>, Vec<StraightBorder>) {
    if edge_fraction(trial.pixels) == 0.0 {
        return (Vec::new(), Vec::new());
    }
    let borders = straight_borders(trial);
    let lines: Vec<OutlineSide> = borders.iter().map(|border| border.line).collect();
    let long = LONG_SIDE * trial.pixels.width().min(trial.pixels.height()) as f64;
    let is_sure = |StraightBorder { line, .. }: &StraightBorder| {
        let is_square = |other| line.cosine_to(other).abs() < RIGHT_ANGLE;
        !has_specks || line.length() >= long || lines.iter().any(is_square)
    };
    let (sure, likely): (Vec<_>, _) = borders.into_iter().partition(is_sure);
    // A rotated picture may leave no more than a small corner on its other sides.
    if sure.iter().any(|border| border.bar.is_none()) {
        return (straight_borders_of_any_length(trial), Vec::new());
    }
    (sure, likely)
}

/// Returns all pixels but those of the trial that lie beyond a side.
fn within_sides(sides: &[StraightBorder], trial: &Trial) -> Result<Mask> {
    let mut beyond = Mask::new(trial.pixels.width(), trial.pixels.height());
    for StraightBorder { line, bar } in sides {
        match bar.filter(|_| trial.closeness == Closeness::Exact) {
            Some(bar) => beyond.fill(bar, true),
            None => fill_beyond(line, trial.closeness.tolerance(), &mut beyond),
        }
    }
    beyond.intersect(trial.pixels)?;
    Ok(inverted(beyond))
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

/// Returns the picture if it has a sharp border of any shape.
fn picture_in_any_border(trial: &Trial, colour: &KeyColour) -> Result<Option<Mask>> {
    if 2 * count(trial.pixels) > trial.pixels.bounds().area() {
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
