//! From rows of pixels to a mask.
//!
//! Black is outside only if the file declares nothing, and a file with alpha or floats declares something only if some
//! pixel is transparent or NaN, which may first show in its last row. Until one shows, a row takes black for outside
//! and is marked as a guess. A guess holds nothing but black pixels, so it is withdrawn by clearing the row: before a
//! declared pixel goes into it, or else at the end. Neither the order of the rows nor their bands can matter.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use inrect::grid::{Labels, Mask, Rect};

use super::classify::{Finder, Test};
use super::criteria::Criteria;
use super::rim::Rim;
use super::{Background, Compression, Judged, Layout, Meaning, Rule, Sample};
use crate::memory::zeroed;
use crate::{Error, Limits, Result, Warning};

/// How to read an image.
#[derive(Clone, Copy)]
pub struct Reading<'a> {
    pub rule: &'a Rule,
    pub limits: Limits,
    /// Hears how far the work has come, as (done, total), from any thread.
    pub progress: &'a (dyn Fn(u64, u64) + Sync),
}

pub struct MaskBuilder {
    criteria: Criteria,
    /// Whether the file is known to declare what is outside. It never turns false again.
    is_declared: AtomicBool,
    /// The outside pixels, in rows of `stride` words.
    outside: Vec<u64>,
    stride: usize,
    /// For each row, whether it holds black pixels on the guess that nothing is declared.
    is_guess: Vec<bool>,
    gathered: Gathered,
}

/// What is kept of the pixels besides the mask, where the rule needs it.
struct Gathered {
    rim: Option<Rim>,
    labels: Option<Mutex<Labels>>,
    /// The faint pixels, laid out as the outside ones.
    faint: Option<Mutex<Vec<u64>>>,
}

impl MaskBuilder {
    pub fn new(layout: Layout, reading: Reading) -> Result<Self> {
        reading.limits.check_pixels(layout.width as u64, layout.height as u64)?;
        let (stride, height) = (layout.width.div_ceil(64), layout.height);
        let Rule { background, border, is_crop, meaning, .. } = reading.rule;
        let needs_rim = (*is_crop || *background == Some(Background::Auto)) && border.is_none();
        let labels = (*meaning == Meaning::Labels).then(Mutex::default);
        let criteria = Criteria::new(layout, reading.rule)?;
        let has_faint = criteria.background.as_ref().is_some_and(|background| background.faint.is_some());
        let faint = has_faint.then(|| zeroed(stride * height)).transpose()?.map(Mutex::new);
        let gathered = Gathered { rim: needs_rim.then(|| Rim::new(&criteria.layout)), labels, faint };
        Ok(Self {
            gathered,
            is_declared: AtomicBool::new(criteria.is_declared_by_header()),
            criteria,
            outside: zeroed(stride * height)?,
            stride,
            is_guess: zeroed(height)?,
        })
    }

    /// Feeds a whole image from `next_row`, which fills the buffer that it is given.
    pub fn from_rows(
        layout: Layout,
        reading: Reading,
        mut next_row: impl FnMut(&mut [u8]) -> Result<()>,
    ) -> Result<Judged> {
        let (height, row_bytes) = (layout.height, layout.width * layout.pixel_bytes());
        let mut builder = Self::new(layout, reading)?;
        let mut row = zeroed(row_bytes)?;
        let mut band = builder.whole();
        for y in 0..height {
            next_row(&mut row).map_err(|error| error.within(format_args!("row {y} of {height}")))?;
            band.put(0, y, &row)?;
            if y % 256 == 0 {
                (reading.progress)(y as u64, height as u64);
            }
        }
        builder.finish()
    }

    /// All rows as one band.
    pub fn whole(&mut self) -> Band<'_> {
        let Self { criteria, is_declared, outside, stride, is_guess, gathered } = self;
        Band { criteria, is_declared, outside, stride: *stride, is_guess, gathered, top: 0, finder: Finder::default() }
    }

    /// Bands of this many rows from the top down, each of which a thread can fill by itself.
    pub fn bands(&mut self, rows: usize) -> Vec<Band<'_>> {
        let (criteria, is_declared, gathered, stride) =
            (&self.criteria, &self.is_declared, &self.gathered, self.stride);
        let parts = self.outside.chunks_mut(rows * stride).zip(self.is_guess.chunks_mut(rows));
        parts
            .zip((0..).step_by(rows))
            .map(move |((outside, is_guess), top)| Band {
                gathered,
                top,
                criteria,
                is_declared,
                outside,
                stride,
                is_guess,
                finder: Finder::default(),
            })
            .collect()
    }

    pub fn finish(mut self) -> Result<Judged> {
        let is_declared = self.is_declared.into_inner();
        if is_declared {
            for (row, is_guess) in self.outside.chunks_exact_mut(self.stride).zip(&mut self.is_guess) {
                withdraw_guess(row, is_guess);
            }
        }
        let Layout { width, height, .. } = self.criteria.layout;
        let mut mask = Mask::from_words(width, height, self.outside)?;
        mask.invert();
        let Criteria { layout, rule, .. } = &self.criteria;
        let border = self.gathered.rim.and_then(|rim| rim.border(layout, &mask));
        let hint = match (&border, rule.background) {
            (None, Some(Background::Auto)) if rule.border.is_none() => Some(Warning::NoBorder),
            (Some(border), None | Some(Background::Black | Background::White))
                if border.was_missed && !is_declared && !rule.invert =>
            {
                Some(Warning::FlatRim { colour: border.name.clone() })
            }
            (None, None)
                if rule.is_crop && layout.compression != Compression::Lossless && !is_declared && !rule.invert =>
            {
                reaches_edge(&mask).then_some(Warning::DarkEdge)
            }
            _ => None,
        };
        let faint = self.gathered.faint.filter(|_| !(self.criteria.is_fallback && is_declared));
        let faint = faint.map(|words| words.into_inner().unwrap_or_else(PoisonError::into_inner));
        Ok(Judged {
            faint: faint.map(|words| Mask::from_words(width, height, words)).transpose()?,
            warnings: self.criteria.warning(is_declared).into_iter().chain(hint).collect(),
            labels: self.gathered.labels.map(|labels| labels.into_inner().unwrap_or_else(PoisonError::into_inner)),
            compression: layout.compression,
            border,
            ..Judged::new(mask, self.criteria.describe(is_declared), is_declared)
        })
    }
}

/// Some whole rows of the mask.
pub struct Band<'a> {
    criteria: &'a Criteria,
    is_declared: &'a AtomicBool,
    outside: &'a mut [u64],
    stride: usize,
    is_guess: &'a mut [bool],
    gathered: &'a Gathered,
    /// Its first row in the image.
    top: usize,
    finder: Finder,
}

impl Band<'_> {
    /// Takes pixels from column `x` on, of row `y` of the band. The parts of a row come from left to right.
    pub fn put(&mut self, x: usize, y: usize, pixels: &[u8]) -> Result<()> {
        let Criteria { layout, declarations, background, is_fallback, .. } = self.criteria;
        let (sample, count) = (layout.sample, pixels.len() / layout.pixel_bytes());
        let row = &mut self.outside[y * self.stride..][..self.stride];
        if x == 0 {
            // Fresh memory that is read before it is written takes two page faults, and the second stalls every core.
            row.fill(0);
        }
        let mut is_declared = self.is_declared.load(Ordering::Relaxed);
        for test in declarations {
            let found = self.finder.find(test, sample, pixels, count)?;
            if found.iter().any(|&word| word != 0) {
                if !is_declared {
                    is_declared = true;
                    self.is_declared.store(true, Ordering::Relaxed);
                }
                withdraw_guess(row, &mut self.is_guess[y]);
                add(row, x, found);
            }
        }
        if let Some(background) = background.as_ref().filter(|_| !(*is_fallback && is_declared)) {
            add(row, x, self.finder.find(&background.test, sample, pixels, count)?);
            if let Some((test, faint)) = background.faint.as_ref().zip(self.gathered.faint.as_ref()) {
                let (found, start) = (self.finder.find(test, sample, pixels, count)?, (self.top + y) * self.stride);
                add(&mut faint.lock().unwrap_or_else(PoisonError::into_inner)[start..][..self.stride], x, found);
            }
            self.is_guess[y] = *is_fallback;
        }
        self.gathered.rim.iter().for_each(|rim| rim.see(layout, x, self.top + y, pixels));
        if let Some(labels) = &self.gathered.labels {
            let label_at = |index: usize| match row[(x + index) / 64] >> ((x + index) % 64) & 1 {
                0 => sample.whole(pixels, index * layout.bands),
                _ => Some(0),
            };
            let values: Option<Vec<i64>> = (0..count).map(label_at).collect();
            let values = values.ok_or_else(|| Error::option("each_label", "a label is 2^63 or more"))?;
            labels.lock().unwrap_or_else(PoisonError::into_inner).add_row(x, self.top + y, &values);
        }
        Ok(())
    }

    /// Takes a row of the file's own mask, at a byte a pixel, where 0 is outside. It comes after the row's pixels.
    pub fn put_mask(&mut self, y: usize, mask: &[u8]) -> Result<()> {
        let hidden = self.finder.find(&Test::Ranges(vec![[0.0; 2]]), Sample::U8, mask, mask.len())?;
        add(&mut self.outside[y * self.stride..][..self.stride], 0, hidden);
        Ok(())
    }
}

fn reaches_edge(mask: &Mask) -> bool {
    let (width, height) = (mask.width(), mask.height());
    let inner = Rect { x: 1, y: 1, width: width.saturating_sub(2), height: height.saturating_sub(2) };
    mask.count_in(mask.bounds()) - mask.count_in(inner) < mask.bounds().area() - inner.area()
}

fn withdraw_guess(row: &mut [u64], is_guess: &mut bool) {
    if *is_guess {
        row.fill(0);
        *is_guess = false;
    }
}

/// Sets these bits in the row, from column `x` on.
fn add(row: &mut [u64], x: usize, bits: &[u64]) {
    let (row, shift) = (&mut row[x / 64..], x % 64);
    row.iter_mut().zip(bits).for_each(|(word, bits)| *word |= bits << shift);
    if shift > 0 {
        row.iter_mut().skip(1).zip(bits).for_each(|(word, bits)| *word |= bits >> (64 - shift));
    }
}
