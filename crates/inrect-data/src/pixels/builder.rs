//! Builds a mask from rows of pixels in one pass. Rows may come in any order, from several threads.
//!
//! By default black is outside only if the file declares nothing to be outside. A file with alpha
//! or floats declares something only if a pixel is transparent or NaN, and that may first happen in
//! its last row. Until it happens, each row counts black as outside and is marked as a guess.
//!
//! A guessed row holds nothing but black pixels, so clearing it withdraws the guess. That is done
//! before a declared pixel goes into the row, or else at the end. The mask therefore does not
//! depend on the order of the rows, or on how threads share them.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use inrect::grid::{Labels, Mask};

use super::bit_plane::{BitPlane, RowSpan, add_bits, count, dilated, inverted};
use super::border::{self, Evidence, RimSampler, edge_line};
use super::classified::FrameDetails;
use super::criteria::Criteria;
use super::matcher::{Matcher, PixelTest};
use super::{Background, ClassifiedImage, Compression, PixelLayout, PixelRule, Sample, ValueKind};
use crate::memory::zeroed;
use crate::{Diagnostic, Error, Limits, Result};

/// What a decoder needs besides the file: the user's rule, the limits, and where to report
/// progress.
#[derive(Clone, Copy)]
pub struct ReadOptions<'a> {
    pub rule: &'a PixelRule,
    pub limits: Limits,
    /// Is called from any thread with the work that is done and the total work.
    pub progress: &'a (dyn Fn(u64, u64) + Sync),
}

/// A mask that is being filled from the rows of an image.
pub struct MaskBuilder {
    criteria: Criteria,
    /// Whether the file is known to declare what is outside. Once true, it stays true.
    is_declared: AtomicBool,
    /// The outside pixels, in rows of `stride` words.
    outside: Vec<u64>,
    stride: usize,
    /// For each row, whether its set bits are black pixels, on the guess that nothing is declared.
    is_guess: Vec<bool>,
    collectors: Collectors,
}

/// What is collected from the pixels besides the mask. Each part exists only if the rule needs it.
struct Collectors {
    rim: Option<RimSampler>,
    labels: Option<Mutex<LabelStore>>,
    /// The pixels near enough to an outside value to be its compression artefacts.
    faint: Option<BitPlane>,
    /// The pixels that are not fully opaque.
    translucent: Option<BitPlane>,
    /// The evidence on each of the criteria's candidates, in their order.
    evidence: Vec<Evidence>,
}

/// The labels of an image as runs, or those of a frame as one value for each pixel, which can be
/// compared with the other frames.
enum LabelStore {
    Runs(Labels),
    Values(Vec<i64>),
}

impl MaskBuilder {
    /// Starts a mask. Fails if the image is above the limits, or the rule cannot apply to it.
    pub fn new(layout: PixelLayout, options: ReadOptions) -> Result<Self> {
        options
            .limits
            .check_pixels(layout.width as u64, layout.height as u64)?;
        let (stride, height) = (layout.width.div_ceil(64), layout.height);
        let criteria = Criteria::new(layout, options.rule)?;
        let Criteria {
            layout,
            rule,
            candidates,
            ..
        } = &criteria;
        let needs_rim = (rule.is_crop || rule.background == Some(Background::Auto))
            && rule.rim_colours.is_empty()
            && !rule.is_frame;
        let labels = match rule.meaning {
            ValueKind::Labels if rule.is_frame => {
                Some(LabelStore::Values(zeroed(layout.width * height)?))
            }
            ValueKind::Labels => Some(LabelStore::Runs(Labels::default())),
            _ => None,
        };
        let faint =
            Some(criteria.faint_tests()).filter(|tests| criteria.has_fringe() && !tests.is_empty());
        let collectors = Collectors {
            rim: needs_rim.then(|| RimSampler::new(layout, rule.is_crop)),
            labels: labels.map(Mutex::new),
            faint: faint
                .map(|tests| BitPlane::new(layout, tests))
                .transpose()?,
            translucent: criteria
                .translucent_test()
                .map(|test| BitPlane::new(layout, vec![test]))
                .transpose()?,
            evidence: candidates
                .iter()
                .map(|colour| Evidence::new(layout, colour, rule.is_frame))
                .collect::<Result<_>>()?,
        };
        Ok(Self {
            collectors,
            is_declared: AtomicBool::new(criteria.is_declared_by_header()),
            criteria,
            outside: zeroed(stride * height)?,
            stride,
            is_guess: zeroed(height)?,
        })
    }

    /// Classifies a whole image. `next_row` fills its buffer with one row after another.
    pub fn from_rows(
        layout: PixelLayout,
        options: ReadOptions,
        mut next_row: impl FnMut(&mut [u8]) -> Result<()>,
    ) -> Result<ClassifiedImage> {
        let (height, row_bytes) = (layout.height, layout.width * layout.pixel_bytes());
        let mut builder = Self::new(layout, options)?;
        let mut row = zeroed(row_bytes)?;
        let mut rows = builder.whole();
        for y in 0..height {
            next_row(&mut row)
                .map_err(|error| error.within(format_args!("row {y} of {height}")))?;
            rows.put(0, y, &row)?;
            if y % 256 == 0 {
                (options.progress)(y as u64, height as u64);
            }
        }
        builder.finish()
    }

    /// Returns all rows of the mask, for one thread to fill.
    pub fn whole(&mut self) -> MaskRows<'_> {
        let Self {
            criteria,
            is_declared,
            outside,
            stride,
            is_guess,
            collectors,
        } = self;
        MaskRows {
            criteria,
            is_declared,
            outside,
            stride: *stride,
            is_guess,
            collectors,
            top: 0,
            matcher: Matcher::default(),
        }
    }

    /// Splits the mask from the top into groups of `rows` rows, which threads can fill
    /// independently.
    pub fn row_groups(&mut self, rows: usize) -> Vec<MaskRows<'_>> {
        let (criteria, is_declared, collectors, stride) = (
            &self.criteria,
            &self.is_declared,
            &self.collectors,
            self.stride,
        );
        let parts = self
            .outside
            .chunks_mut(rows * stride)
            .zip(self.is_guess.chunks_mut(rows));
        parts
            .zip((0..).step_by(rows))
            .map(move |((outside, is_guess), top)| MaskRows {
                collectors,
                top,
                criteria,
                is_declared,
                outside,
                stride,
                is_guess,
                matcher: Matcher::default(),
            })
            .collect()
    }

    /// Completes the mask once all rows are in: withdraws wrong guesses, runs the border test on
    /// each candidate colour, and words the rule and the notes.
    pub fn finish(mut self) -> Result<ClassifiedImage> {
        let is_declared = self.is_declared.into_inner();
        if is_declared {
            for (row, is_guess) in self
                .outside
                .chunks_exact_mut(self.stride)
                .zip(&mut self.is_guess)
            {
                withdraw_guess(row, is_guess);
            }
        }
        let criteria = &self.criteria;
        let Collectors {
            rim,
            labels,
            faint,
            translucent,
            evidence,
        } = self.collectors;
        let Criteria { layout, rule, .. } = criteria;
        let mut mask = inverted(Mask::from_words(layout.width, layout.height, self.outside)?);
        if let Some(translucent) = translucent.filter(|_| is_declared) {
            drop_soft_edges(&mut mask, translucent.into_mask(layout)?)?;
        }

        let has_colour = !(criteria.is_fallback && is_declared);
        let mut faint = faint
            .filter(|_| has_colour || layout.nodata.is_some())
            .map(|faint| faint.into_mask(layout))
            .transpose()?;
        let mut colour = criteria.background.as_ref().filter(|_| has_colour);
        if colour.is_some_and(|colour| {
            rule.needs_border() && edge_line::is_light(&colour.values, layout)
        }) {
            for strip in edge_line::strips(&inverted(mask.clone())) {
                mask.fill(strip, false);
            }
        }
        let (mut was_colour_at_edge, mut compression) = (false, layout.compression);
        let mut details = Box::<FrameDetails>::default();
        let mut taken = colour.map(|_| 0);
        let candidates = criteria.candidates.iter().zip(evidence).enumerate();
        for (index, (candidate, evidence)) in candidates.filter(|_| has_colour) {
            let findings = evidence.finish(layout, candidate, &mask)?;
            if rule.is_frame && rule.needs_border() {
                details.evidence = Some(findings);
                break;
            }
            match findings.verdict(layout, candidate, &mask)? {
                border::Verdict::Border {
                    picture,
                    ringing,
                    was_lossy,
                } => {
                    (mask, colour, taken) = (picture, Some(candidate), Some(index));
                    if was_lossy {
                        compression = Compression::Jpeg;
                    }
                    faint = ringing
                        .filter(|_| was_lossy || criteria.has_fringe())
                        .or(faint);
                    break;
                }
                border::Verdict::Picture => was_colour_at_edge = true,
                border::Verdict::Absent => {}
            }
        }

        let words = criteria.describe(is_declared, colour.map(|colour| &*colour.description));
        details.rim_colour = taken.and_then(|index| rule.rim_colours.get(index).cloned());
        let mut image = ClassifiedImage {
            faint,
            warnings: Vec::from_iter(criteria.warning(is_declared)),
            compression,
            ..ClassifiedImage::new(mask, words, is_declared)
        };
        match labels.map(|labels| labels.into_inner().unwrap_or_else(PoisonError::into_inner)) {
            Some(LabelStore::Runs(labels)) => image.labels = Some(labels),
            Some(LabelStore::Values(values)) => details.labels = values,
            None => {}
        }
        if rule.is_frame {
            // The notes on a border are about the whole stack.
        } else if rule.background == Some(Background::Auto) {
            image.rim_colours = rim.map_or_else(Vec::new, |rim| rim.candidates(layout));
            if colour.is_none() {
                image.warnings.push(no_background_note());
            }
        } else if !is_declared && !rule.invert {
            if colour.is_none() && was_colour_at_edge {
                image.warnings.push(black_is_kept_note());
            }
            if count(&image.mask) == image.mask.bounds().area()
                && let Some(other) = rim.and_then(|rim| rim.surrounding(layout))
                // If black has just failed the test, a second note on it would not help.
                && (!was_colour_at_edge || other.values.iter().any(|&level| level > 0.0))
            {
                let note = Diagnostic::note(format_args!(
                    "no border was cut, but much of the rim is about {}",
                    other.name
                ));
                image
                    .warnings
                    .push(note.advise("background=auto", "cuts that if it forms a border"));
            }
        }
        details.criteria = Some(self.criteria);
        Ok(ClassifiedImage { details, ..image })
    }
}

pub(super) fn no_background_note() -> Diagnostic {
    Diagnostic::note("no flat colour forms a border, so no background was taken; give ")
        .mention("background")
        .text(" a colour to take it regardless")
}

pub(super) fn black_is_kept_note() -> Diagnostic {
    Diagnostic::note("the black at the edge forms no border, so it is kept")
        .advise("background=black", "cuts it regardless")
}

/// Removes from the mask the translucent pixels that are connected to outside ones. If no pixel is
/// opaque, the translucent pixels are the picture itself, and they stay.
fn drop_soft_edges(mask: &mut Mask, translucent: Mask) -> Result<()> {
    if count(&translucent) == translucent.bounds().area() {
        return Ok(());
    }
    let mut apart = translucent.clone();
    apart.erase_parts_at(&dilated(inverted(mask.clone()), 1));
    let mut connected = translucent;
    connected.intersect(&inverted(apart))?;
    Ok(mask.intersect(&inverted(connected))?)
}

/// Consecutive rows of a mask that is being built, which one thread fills.
pub struct MaskRows<'a> {
    criteria: &'a Criteria,
    is_declared: &'a AtomicBool,
    outside: &'a mut [u64],
    stride: usize,
    is_guess: &'a mut [bool],
    collectors: &'a Collectors,
    /// The index in the image of the first of these rows.
    top: usize,
    matcher: Matcher,
}

impl MaskRows<'_> {
    /// Classifies pixels that start at column `x` of row `y`, counted from the first of these rows.
    /// The parts of one row must come from left to right.
    pub fn put(&mut self, x: usize, y: usize, pixels: &[u8]) -> Result<()> {
        let Criteria {
            layout,
            declarations,
            background,
            is_fallback,
            ..
        } = self.criteria;
        let (sample, count) = (layout.sample, pixels.len() / layout.pixel_bytes());
        let row = &mut self.outside[y * self.stride..][..self.stride];
        if x == 0 {
            // The row is zero already. But fresh memory that is read before it is written takes two
            // page faults, and the second stalls every core.
            row.fill(0);
        }
        let mut is_declared = self.is_declared.load(Ordering::Relaxed);
        for test in declarations {
            let found = self.matcher.find(test, sample, pixels, count)?;
            if found.iter().any(|&word| word != 0) {
                if !is_declared {
                    is_declared = true;
                    self.is_declared.store(true, Ordering::Relaxed);
                }
                withdraw_guess(row, &mut self.is_guess[y]);
                add_bits(row, x, found);
            }
        }
        let span = RowSpan {
            layout,
            x,
            y: self.top + y,
            pixels,
        };
        let Collectors {
            rim,
            labels,
            faint,
            translucent,
            evidence,
        } = self.collectors;
        if !(*is_fallback && is_declared) {
            if let Some(background) = background {
                add_bits(
                    row,
                    x,
                    self.matcher.find(&background.test, sample, pixels, count)?,
                );
                self.is_guess[y] = *is_fallback;
            }
            for evidence in evidence {
                evidence.add(span, &mut self.matcher)?;
            }
        }
        for plane in [faint, translucent].into_iter().flatten() {
            plane.add(span, &mut self.matcher)?;
        }
        if let Some(rim) = rim {
            rim.add(span);
        }
        if let Some(labels) = labels {
            // An outside pixel has the label 0.
            let label_at = |index: usize| match row[(x + index) / 64] >> ((x + index) % 64) & 1 {
                0 => sample.whole(pixels, index * layout.bands),
                _ => Some(0),
            };
            let values: Option<Vec<i64>> = (0..count).map(label_at).collect();
            let values =
                values.ok_or_else(|| Error::option("each_label", "a label is 2^63 or more"))?;
            match &mut *labels.lock().unwrap_or_else(PoisonError::into_inner) {
                LabelStore::Runs(labels) => labels.add_row(x, span.y, &values),
                LabelStore::Values(all) => {
                    all[span.y * layout.width + x..][..count].copy_from_slice(&values)
                }
            }
        }
        Ok(())
    }

    /// Applies a row of the file's own mask, which has a byte for each pixel and 0 for outside.
    /// Call it after the row's pixels have been put.
    pub fn put_mask(&mut self, y: usize, mask: &[u8]) -> Result<()> {
        let hidden = self.matcher.find(
            &PixelTest::Ranges(vec![[0.0; 2]]),
            Sample::U8,
            mask,
            mask.len(),
        )?;
        add_bits(
            &mut self.outside[y * self.stride..][..self.stride],
            0,
            hidden,
        );
        Ok(())
    }
}

/// Clears a row if it holds only a guess.
fn withdraw_guess(row: &mut [u64], is_guess: &mut bool) {
    if *is_guess {
        row.fill(0);
        *is_guess = false;
    }
}
