//! From rows of pixels to a mask.
//!
//! Black is outside only if the file declares nothing, and a file with alpha declares something only if some pixel
//! is transparent, which may first show in its last row. So a band of rows assumes that black is outside until it
//! meets a declared pixel. Nothing before that was declared, so it then just starts afresh from all inside.

use std::sync::atomic::{AtomicBool, Ordering};

use inrect::grid::Mask;

use super::classify::Test;
use super::{Background, Grid, Layout, Request, Rule, Sample};
use crate::limits::zeroed;
use crate::{Error, Result};

pub(super) struct MaskBuilder {
    tests: Tests,
    /// The outside pixels, so that what is never put is inside.
    outside: Vec<u64>,
    /// For each band of rows, whether it has met a declared pixel.
    declared: Vec<bool>,
    band_rows: usize,
}

struct Tests {
    layout: Layout,
    rule: Rule,
    /// What the file declares, each with its name.
    declarations: Vec<(Test, String)>,
    background: Test,
    /// Whether it is known that black is not the rule.
    declares: AtomicBool,
}

impl MaskBuilder {
    /// The rows will come in bands of `band_rows`, each of which a thread can fill by itself.
    pub fn new(layout: Layout, band_rows: usize, request: Request) -> Result<Self> {
        let rule = request.rule.clone();
        request.limits.check_pixels(layout.width as u64, layout.height as u64)?;
        if rule.inside.is_some() {
            return Err(Error::new("--inside applies to text grids, not to images; try --background"));
        }
        let transparent = Test::transparent(&layout, rule.min_alpha);
        if rule.min_alpha.is_some() && transparent.is_none() {
            return Err(Error::new("--min-alpha does not apply: the image has no alpha"));
        }
        let name = rule.min_alpha.map_or("transparent".into(), |least| format!("alpha below {least}"));
        // Without a background, a fuzz can only be meant for the value of no data.
        let nodata_fuzz = rule.fuzz.filter(|_| rule.background.is_none()).unwrap_or(0.0);
        let no_data = Test::no_data(&layout, nodata_fuzz, rule.all_bands).map(|test| {
            let value =
                layout.nodata.filter(|value| !value.is_nan()).map_or("NaN".into(), |value| format!("nodata {value:?}"));
            let fuzz =
                if nodata_fuzz > 0.0 && layout.nodata.is_some() { format!(" ±{nodata_fuzz}") } else { String::new() };
            (
                test,
                format!("{}{fuzz}{}", value.trim_end_matches(".0"), if rule.all_bands { " in any band" } else { "" }),
            )
        });
        if rule.all_bands && no_data.is_none() {
            return Err(Error::new("--all-bands does not apply: the image declares no nodata value"));
        }
        let declarations = transparent.map(|test| (test, name)).into_iter().chain(no_data).collect();
        let declares = AtomicBool::new(rule.min_alpha.is_some() || layout.nodata.is_some() || layout.has_mask);
        let (bands, white) =
            if layout.palette.is_some() { (3, 255.0) } else { (layout.colour_bands().count(), layout.white) };
        let values = rule.background.unwrap_or(Background::Black).values(bands, white)?;
        let background = Test::near(&layout, &values, rule.fuzz.unwrap_or(layout.default_fuzz));
        Ok(Self {
            outside: zeroed(layout.width.div_ceil(64) * layout.height)?,
            declared: vec![false; layout.height.div_ceil(band_rows)],
            band_rows,
            tests: Tests { declares, layout, rule, declarations, background },
        })
    }

    /// Feeds a whole image, of one band, from `next_row`, which fills the buffer that it is given.
    pub fn from_rows(
        layout: Layout,
        request: Request,
        mut next_row: impl FnMut(&mut [u8]) -> Result<()>,
    ) -> Result<Grid> {
        let (height, row_bytes) = (layout.height, layout.width * layout.pixel_bytes());
        let mut builder = Self::new(layout, height.max(1), request)?;
        let mut row = zeroed(row_bytes)?;
        for mut band in builder.bands() {
            for y in 0..height {
                next_row(&mut row).map_err(|error| error.within(format_args!("row {y} of {height}")))?;
                band.put(0, y, &row);
                if y % 256 == 0 {
                    (request.progress)(y as u64, height as u64);
                }
            }
        }
        builder.finish()
    }

    /// The bands from the top down.
    pub fn bands(&mut self) -> impl Iterator<Item = Band<'_>> {
        let tests = &self.tests;
        let chunks = self.outside.chunks_mut(self.band_rows * tests.layout.width.div_ceil(64));
        chunks.zip(&mut self.declared).map(move |(outside, declared)| Band {
            tests,
            outside,
            declared,
            touched: 0,
            flags: Vec::new(),
            words: Vec::new(),
        })
    }

    pub fn finish(mut self) -> Result<Grid> {
        let declared = self.tests.declares.load(Ordering::Relaxed);
        if declared {
            self.bands().for_each(|mut band| band.stop_assuming_black());
        }
        let Tests { layout, rule, declarations, .. } = self.tests;
        let mut outside: Vec<String> = declarations.into_iter().filter(|_| declared).map(|(_, name)| name).collect();
        outside.extend(layout.has_mask.then(|| "what the file's mask hides".into()));
        let mut notes = Vec::new();
        if rule.background.is_some() || !declared {
            let (background, fuzz) =
                (rule.background.unwrap_or(Background::Black), rule.fuzz.unwrap_or(layout.default_fuzz));
            outside.push(if fuzz > 0.0 { format!("{background} ±{fuzz}") } else { background.to_string() });
        } else if rule.fuzz.is_some() && layout.nodata.is_none() {
            notes.push("--fuzz had no effect, as the file declares what is outside; add --background".into());
        }
        let mut mask = Mask::from_words(layout.width, layout.height, self.outside)?;
        mask.invert();
        Ok(Grid { mask, rule: format!("{} is outside", outside.join(" or ")), declared, notes, georeference: None })
    }
}

/// Some whole rows of the mask. Pixels that are never put stay inside.
pub(super) struct Band<'a> {
    tests: &'a Tests,
    outside: &'a mut [u64],
    declared: &'a mut bool,
    /// How many words of `outside` have been written to.
    touched: usize,
    flags: Vec<u8>,
    words: Vec<u64>,
}

impl Band<'_> {
    /// Takes pixels from column `x` on, of row `y` of the band.
    pub fn put(&mut self, x: usize, y: usize, pixels: &[u8]) {
        let tests = self.tests;
        if tests.declares.load(Ordering::Relaxed) {
            self.stop_assuming_black();
        }
        for (test, _) in &tests.declarations {
            self.classify(test, tests.layout.sample, tests.layout.pixel_bytes(), pixels);
            if self.words.iter().any(|&word| word != 0) {
                tests.declares.store(true, Ordering::Relaxed);
                self.stop_assuming_black();
                self.mark_outside(x, y);
            }
        }
        if tests.rule.background.is_some() || !*self.declared {
            self.classify(&tests.background, tests.layout.sample, tests.layout.pixel_bytes(), pixels);
            self.mark_outside(x, y);
        }
    }

    /// The same for the file's own mask, at a byte a pixel, where 0 is outside.
    pub fn put_mask(&mut self, x: usize, y: usize, mask: &[u8]) {
        self.stop_assuming_black();
        self.classify(&Test::Ranges(vec![[0.0; 2]]), Sample::U8, 1, mask);
        self.mark_outside(x, y);
    }

    fn stop_assuming_black(&mut self) {
        if !std::mem::replace(self.declared, true) && self.tests.rule.background.is_none() {
            self.outside[..self.touched].fill(0);
        }
    }

    /// Leaves in `words` a bit for each pixel that the test finds.
    fn classify(&mut self, test: &Test, sample: Sample, pixel_bytes: usize, pixels: &[u8]) {
        let count = pixels.len() / pixel_bytes;
        self.flags.resize(count, 0);
        self.words.resize(count.div_ceil(64), 0);
        test.pack_others(sample, pixels, &mut self.flags, &mut self.words);
        self.words.iter_mut().for_each(|word| *word = !*word);
        if let Some(last) = self.words.last_mut() {
            *last &= !0 >> (count.next_multiple_of(64) - count);
        }
    }

    fn mark_outside(&mut self, x: usize, y: usize) {
        let stride = self.tests.layout.width.div_ceil(64);
        // Fresh memory that is read before it is written takes two page faults, and the second stalls every core.
        while self.touched < (y + 1) * stride {
            self.outside[self.touched..][..stride].fill(0);
            self.touched += stride;
        }
        let row = &mut self.outside[y * stride..][x / 64..stride];
        row.iter_mut().zip(&self.words).for_each(|(word, found)| *word |= found << (x % 64));
        if !x.is_multiple_of(64) {
            row.iter_mut().skip(1).zip(&self.words).for_each(|(word, found)| *word |= found >> (64 - x % 64));
        }
    }
}
