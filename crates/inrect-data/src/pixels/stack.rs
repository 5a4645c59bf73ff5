//! Classifies the frames of a stack, one at a time. A pixel is inside if it is so in every frame.
//!
//! What is decided once for an image is decided once for a stack too: whether it declares its
//! outside, which colour an automatic background stands for, and whether there is a border.

use std::collections::BTreeSet;

use inrect::grid::{Labels, Mask};

use super::bit_plane::inverted;
use super::border::StackBorder;
use super::builder::no_background_note;
use super::criteria::Criteria;
use super::read_uninverted;
use super::{
    Background, ClassifiedImage, Compression, PixelLayout, PixelRule, ReadOptions, ValueKind,
};
use crate::{Diagnostic, Error, Result};

/// Classifies one frame with a `MaskBuilder`, as often as it is called.
pub trait ReadFrame: Fn(ReadOptions) -> Result<ClassifiedImage> {}
impl<F: Fn(ReadOptions) -> Result<ClassifiedImage>> ReadFrame for F {}

/// Returns the pixels that are inside in every frame. There must be at least one frame.
///
/// `frames` starts a pass over the stack. It is called twice if [`PixelRule::reads_stack_twice`].
pub fn read_stack<F: ReadFrame, I: Iterator<Item = Result<F>>>(
    options: ReadOptions,
    frames: impl Fn() -> Result<I>,
) -> Result<ClassifiedImage> {
    let mut stack = CommonPixels {
        rule: PixelRule {
            is_frame: true,
            ..with_settled_background(options, &frames)?
        },
        ..CommonPixels::default()
    };
    for read in frames()? {
        stack.add(options, &read?)?;
    }
    stack.finish()
}

/// Returns the inside pixels of each frame. It applies no border test, so it is not for crops.
///
/// The first frame has the warnings for all.
pub fn read_frames<F: ReadFrame, I: Iterator<Item = Result<F>>>(
    options: ReadOptions,
    frames: impl Fn() -> Result<I>,
) -> Result<Vec<ClassifiedImage>> {
    let rule = &with_settled_background(options, &frames)?;
    let (mut checker, mut images) = (FrameChecker::default(), Vec::new());
    for read in frames()? {
        images.push(checker.read(ReadOptions { rule, ..options }, &read?)?);
    }
    let spokesman = (images.iter()).reduce(|old, new| if says_more(new, old) { new } else { old });
    let spokesman = spokesman.ok_or_else(no_frames)?;
    let (words, is_declared) = (spokesman.rule.clone(), spokesman.declared);
    let mut warnings = spokesman.warnings.clone();
    for image in &mut images {
        if is_declared && !image.declared {
            image.mask = mask_if_others_declare(image, rule);
        }
        (image.rule, image.declared) = (words.clone(), is_declared);
        image.warnings = std::mem::take(&mut warnings);
        image.invert_if_asked(rule);
    }
    Ok(images)
}

fn no_frames() -> Error {
    Error::new("the stack has no frames")
}

/// Returns the rule with the colour of an automatic background, if that takes a pass of its own.
/// The first frame that has a background, and something else besides, decides.
fn with_settled_background<F: ReadFrame, I: Iterator<Item = Result<F>>>(
    options: ReadOptions,
    frames: &impl Fn() -> Result<I>,
) -> Result<PixelRule> {
    let mut rule = options.rule.clone();
    if !rule.reads_stack_twice() {
        return Ok(rule);
    }
    for (number, read) in (1..).zip(frames()?) {
        let image = read_uninverted(options, read?).map_err(|error| in_frame(error, number))?;
        if let Some(colour) = image.details.rim_colour {
            rule.rim_colours = vec![colour];
            if !is_empty(&image.mask) {
                break;
            }
        }
    }
    Ok(rule)
}

/// Returns the mask that a frame which declares nothing has in a stack in which another frame does.
/// Black is then data in all frames.
fn mask_if_others_declare(image: &ClassifiedImage, rule: &PixelRule) -> Mask {
    if rule.falls_back_to_black() {
        inverted(Mask::new(image.mask.width(), image.mask.height()))
    } else {
        image.mask.clone()
    }
}

/// Returns whether a frame's account suits the whole stack better than that of an earlier frame.
fn says_more(frame: &ClassifiedImage, earlier: &ClassifiedImage) -> bool {
    let rank = |image: &ClassifiedImage| (image.declared, image.details.rim_colour.is_some());
    rank(frame) > rank(earlier)
}

fn is_empty(mask: &Mask) -> bool {
    mask.words().iter().all(|&word| word == 0)
}

/// Blames a frame for an error, unless an option is at fault. Frames count from 1.
fn in_frame(error: Error, number: usize) -> Error {
    match error.kind {
        crate::Kind::Input => error.within(format_args!("frame {number}")),
        _ => error,
    }
}

/// Counts the frames, and checks that they are equal and within the limit on pixels.
#[derive(Default)]
struct FrameChecker {
    first: Option<PixelLayout>,
    count: usize,
}

impl FrameChecker {
    fn read(&mut self, options: ReadOptions, read: &impl ReadFrame) -> Result<ClassifiedImage> {
        self.count += 1;
        let image = read(options).map_err(|error| in_frame(error, self.count))?;
        if let Some(Criteria { layout, .. }) = &image.details.criteria {
            let first = self.first.get_or_insert_with(|| layout.clone());
            for describe in [size_in_words, samples_in_words, nodata_in_words] {
                let [own, expected] = [layout, first].map(describe);
                if own != expected {
                    let cause =
                        format!("frame {} has {own}, but frame 1 has {expected}", self.count);
                    return Err(Error::new(cause).advise("page", "picks one"));
                }
            }
            let size = [layout.width, layout.height];
            options.limits.check_frames(self.count, size)?;
        }
        Ok(image)
    }
}

fn size_in_words(layout: &PixelLayout) -> String {
    format!("{}×{} pixels", layout.width, layout.height)
}

/// Describes what a value of an option would be compared with. Palettes and alpha may differ among
/// frames, since each frame is classified by its own colours.
fn samples_in_words(layout: &PixelLayout) -> String {
    let bands = match layout.palette {
        Some(_) => 3,
        None => layout.colour_bands().count(),
    };
    let bands = crate::digits::counted(bands, "band");
    if layout.sample.is_float() {
        format!("{bands} of floats")
    } else {
        format!("{bands} of values up to {}", layout.white_of_colours())
    }
}

fn nodata_in_words(layout: &PixelLayout) -> String {
    let nodata = layout.nodata.as_ref();
    nodata.map_or("no nodata value".into(), ToString::to_string)
}

/// The intersection of masks.
#[derive(Default)]
struct Intersection {
    mask: Option<Mask>,
    /// The number of the frame that left no pixel inside.
    emptied_by: Option<usize>,
}

impl Intersection {
    fn add(&mut self, mut mask: Mask, frame: usize) -> Result<()> {
        if let Some(earlier) = &self.mask {
            mask.intersect(earlier)?;
        }
        if self.emptied_by.is_none() && is_empty(&mask) {
            self.emptied_by = Some(frame);
        }
        self.mask = Some(mask);
        Ok(())
    }
}

/// All that is remembered of the frames so far.
#[derive(Default)]
struct CommonPixels {
    rule: PixelRule,
    checker: FrameChecker,
    /// The common pixels in case no frame declares its outside, and in case one does. Only the last
    /// frame can settle that.
    if_undeclared: Intersection,
    if_declared: Intersection,
    /// The frame whose account stands for all.
    spokesman: Option<ClassifiedImage>,
    /// The pixels that are beside no frame's outside, or clearly differ from it.
    unsmeared: Intersection,
    compression: Compression,
    labels: CommonLabels,
    border: Option<StackBorder>,
    /// By how many frames the automatic background leads all other colours.
    lead: usize,
}

impl CommonPixels {
    fn add(&mut self, options: ReadOptions, read: &impl ReadFrame) -> Result<()> {
        let rule = &self.rule;
        let mut image = self.checker.read(ReadOptions { rule, ..options }, read)?;
        let has_border = self.add_to_border(&mut image)?;
        if self.rule.background == Some(Background::Auto) && self.rule.needs_border() {
            self.vote(has_border, options, read)?;
        }

        let (rule, number) = (&self.rule, self.checker.count);
        // Holes are filled in each frame, or those of many frames would join and reach the edge.
        let finished = |mask, declared: bool| {
            let mut mask = if rule.invert { inverted(mask) } else { mask };
            if let Some(pixels) = rule.largest_filled_hole(declared) {
                mask.fill_holes_up_to(pixels);
            }
            mask
        };
        if image.declared {
            image.mask = finished(image.mask, true);
            self.if_declared.add(image.mask.clone(), number)?;
        } else {
            let mask = finished(mask_if_others_declare(&image, rule), true);
            self.if_declared.add(mask, number)?;
            image.mask = finished(image.mask, false);
            self.if_undeclared.add(image.mask.clone(), number)?;
        }
        if let Some(fringe) = image.take_fringe()? {
            self.unsmeared.add(inverted(fringe), number)?;
        }
        if self.compression == Compression::Lossless {
            self.compression = image.compression;
        }
        self.labels.add(std::mem::take(&mut image.details.labels));
        if (self.spokesman.as_ref()).is_none_or(|old| says_more(&image, old)) {
            self.spokesman = Some(image);
        }
        Ok(())
    }

    /// Passes a frame's evidence to the border test, and returns whether the frame has a border.
    fn add_to_border(&mut self, image: &mut ClassifiedImage) -> Result<bool> {
        let details = &mut image.details;
        let Some((evidence, criteria)) = details.evidence.take().zip(details.criteria.as_ref())
        else {
            return Ok(false);
        };
        let (layout, colour) = (&criteria.layout, &criteria.candidates[0]);
        self.border
            .get_or_insert_with(|| StackBorder::new(layout, colour))
            .add(evidence, self.checker.count, layout, colour)
    }

    /// Chooses the colour of an automatic background in one pass, by Boyer and Moore's majority
    /// vote. A frame votes for the colour that forms its border, if any does.
    fn vote(&mut self, agrees: bool, options: ReadOptions, read: &impl ReadFrame) -> Result<()> {
        if agrees {
            self.lead += 1;
            return Ok(());
        }
        let Some(colour) = read_uninverted(options, read)?.details.rim_colour else {
            return Ok(());
        };
        if (self.rule.rim_colours.iter()).any(|leader| leader.is_like(&colour)) {
            self.lead += 1;
        } else if self.lead > 1 {
            self.lead -= 1;
        } else {
            (self.rule.rim_colours, self.border, self.lead) = (vec![colour], None, 1);
            let rule = &self.rule;
            self.add_to_border(&mut read(ReadOptions { rule, ..options })?)?;
        }
        Ok(())
    }

    fn finish(self) -> Result<ClassifiedImage> {
        let mut image = self.spokesman.ok_or_else(no_frames)?;
        let criteria = image.details.criteria.take().ok_or_else(no_frames)?;
        let common = if image.declared {
            self.if_declared
        } else {
            self.if_undeclared
        };
        image.mask = common.mask.ok_or_else(no_frames)?;
        image.faint = self.unsmeared.mask.map(inverted);
        image.compression = self.compression;
        if self.rule.meaning == ValueKind::Labels {
            image.labels = Some(self.labels.finish(image.mask.width()));
        }

        let has_colour = !(self.rule.falls_back_to_black() && image.declared);
        let border = self.border.filter(|_| has_colour);
        if let Some(border) = border {
            border.cut(&mut image, &criteria)?;
        }
        if let Some(number) = common.emptied_by {
            let cause = format!("with frame {number}, no pixel is common to all frames");
            image.warnings.push(Diagnostic::warning(cause));
        }
        if self.rule.background == Some(Background::Auto)
            && image.rule == criteria.describe(image.declared, None)
        {
            image.warnings.push(no_background_note());
        }
        if self.rule.invert {
            image.rule.push_str(", then inverted");
        }
        image.frames = self.checker.count;
        image.rule += &format!(", over {} frames", image.frames);
        Ok(image)
    }
}

/// Returns the labels that pixels have in every frame. A frame holds rows of this width.
pub fn common_labels(frames: impl Iterator<Item = Vec<i64>>, width: usize) -> Labels {
    let mut common = CommonLabels::default();
    for frame in frames {
        common.add(frame);
    }
    common.finish(width)
}

/// The label that each pixel has in all frames, or 0 where they differ.
#[derive(Default)]
struct CommonLabels {
    values: Vec<i64>,
    /// Every label of any frame. One that keeps no pixel is reported as a miss.
    seen: BTreeSet<i64>,
}

impl CommonLabels {
    fn add(&mut self, values: Vec<i64>) {
        let runs = values.chunk_by(|a, b| a == b);
        self.seen.extend(runs.map(|run| run[0]));
        if self.values.is_empty() {
            self.values = values;
            return;
        }
        for (common, value) in self.values.iter_mut().zip(values) {
            if *common != value {
                *common = 0;
            }
        }
    }

    fn finish(self, width: usize) -> Labels {
        // A label that loses all its pixels stays in the list.
        let mut labels = Labels::default();
        for label in self.seen {
            labels.add_row(0, 0, &[label]);
        }
        labels.intersect(&Mask::new(1, 1));
        for (y, row) in self.values.chunks_exact(width.max(1)).enumerate() {
            labels.add_row(0, y, row);
        }
        labels
    }
}
