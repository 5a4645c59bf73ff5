//! Applies the user's rule to one image: chooses the tests that put a pixel outside, and describes
//! them.

use super::key_colour::{KeyColour, LOSSY_FUZZ, RINGING, with_fuzz};
use super::matcher::PixelTest;
use super::{Background, Compression, PixelLayout, PixelRule, RimColour, ValueKind};
use crate::{Diagnostic, Error, Result};

/// The tests that classify the pixels of one image.
pub(super) struct Criteria {
    pub layout: PixelLayout,
    pub rule: PixelRule,
    /// The tests for what the file declares to be outside: transparency, nodata and NaN.
    pub declarations: Vec<PixelTest>,
    /// The colour that is outside wherever it lies, with no border test.
    pub background: Option<KeyColour>,
    /// The colours that are outside only if they form a border. The first that does is taken.
    pub candidates: Vec<KeyColour>,
    /// Whether `background` and `candidates` apply only if the file declares nothing.
    pub is_fallback: bool,
}

impl Criteria {
    /// Fails if the rule has an option that cannot apply to this image.
    pub fn new(mut layout: PixelLayout, rule: &PixelRule) -> Result<Self> {
        if rule.inside.is_some() {
            return Err(Error::inapplicable("inside", "an image").advise("background", "does"));
        }
        let transparent = PixelTest::transparent(&layout, rule.min_alpha);
        if rule.min_alpha.is_some() && transparent.is_none() {
            return Err(Error::inapplicable(
                "min_alpha",
                "an image that has no alpha",
            ));
        }
        let no_data = PixelTest::no_data(&layout, nodata_fuzz(&layout, rule), rule.all_bands);
        if rule.all_bands && no_data.is_empty() {
            return Err(Error::inapplicable(
                "all_bands",
                "an image that declares no nodata value",
            ));
        }
        let mut declarations = transparent.into_iter().chain(no_data).collect();
        if rule.meaning != ValueKind::Colours {
            layout.palette = None;
        }
        let is_one_band = layout.colour_bands().eq([0]);
        match &rule.meaning {
            ValueKind::Labels
                if !is_one_band
                    || layout.sample.is_float()
                    || layout.compression != Compression::Lossless =>
            {
                return Err(Error::option(
                    "each_label",
                    "needs one band of whole numbers, stored without loss",
                ));
            }
            ValueKind::Valid(_) if !is_one_band => {
                return Err(Error::option("valid", "needs a mask of one band"));
            }
            ValueKind::Valid(ranges) => {
                declarations = vec![PixelTest::NoneOf {
                    ranges: ranges.clone(),
                    bands: layout.bands,
                }]
            }
            _ => {}
        }
        let is_fallback = rule.falls_back_to_black();
        let mut candidates = colours(&layout, rule)?;
        let is_certain = match rule.background {
            None => !rule.needs_border(),
            Some(Background::Auto) => {
                !rule.needs_border() && rule.rim_colours.first().is_some_and(|rim| rim.surrounds)
            }
            Some(_) => true,
        };
        let background = if is_certain {
            candidates.drain(..).next()
        } else {
            None
        };
        let mut criteria = Self {
            declarations,
            background,
            candidates,
            is_fallback,
            rule: rule.clone(),
            layout,
        };
        if is_fallback && criteria.is_declared_by_header() {
            (criteria.background, criteria.candidates) = (None, Vec::new());
        }
        Ok(criteria)
    }

    /// Returns whether this is a crop of a lossy image, which must also lose the compression
    /// artefacts beside its border.
    pub fn has_fringe(&self) -> bool {
        self.rule.is_crop && !self.rule.invert && self.layout.compression != Compression::Lossless
    }

    /// Returns the tests for pixels that may be nodata or background, shifted by compression.
    pub fn faint_tests(&self) -> Vec<PixelTest> {
        let Self { layout, rule, .. } = self;
        let mut tests =
            PixelTest::no_data(layout, nodata_fuzz(layout, rule) + RINGING, rule.all_bands);
        tests.extend(self.background.iter().map(|colour| colour.faint.clone()));
        tests
    }

    /// Returns the test for pixels that are not fully opaque, if a crop should drop its soft edges.
    /// It should not if the user has set `min_alpha`.
    pub fn translucent_test(&self) -> Option<PixelTest> {
        let Self { layout, rule, .. } = self;
        let opaque = if layout.alpha.is_some() {
            layout.white
        } else {
            layout.white_of_colours()
        };
        PixelTest::transparent(layout, Some(opaque))
            .filter(|_| rule.is_crop && !rule.invert && rule.min_alpha.is_none())
    }

    /// Returns whether it is known before any pixel is read that the fallback to black is off.
    pub fn is_declared_by_header(&self) -> bool {
        self.rule.min_alpha.is_some() || self.layout.nodata.is_some() || self.layout.has_mask
    }

    /// Describes what is outside, for the user. `colour` describes the key colour that was put
    /// outside, if one was.
    pub fn describe(&self, is_declared: bool, colour: Option<&str>) -> String {
        let Self { layout, rule, .. } = self;
        let mut outside = Vec::new();
        if is_declared && layout.has_transparency() {
            outside.push(
                rule.min_alpha
                    .map_or("transparent".into(), |least| format!("alpha below {least}")),
            );
        }
        if is_declared && (layout.nodata.is_some() || layout.sample.is_float()) {
            let value = match &layout.nodata {
                Some(nodata) => with_fuzz(nodata, nodata_fuzz(layout, rule)),
                None => "NaN".into(),
            };
            outside.push(if rule.all_bands {
                value + " in any band"
            } else {
                value
            });
        }
        if layout.has_mask {
            outside.push("what the file's mask hides".into());
        }
        outside.extend(colour.map(String::from));
        match rule.meaning {
            ValueKind::Labels => outside.push("0".into()),
            _ if outside.is_empty() && rule.is_crop => return "no border".into(),
            _ if outside.is_empty() => outside.push("nothing".into()),
            _ => {}
        }
        format!("{} is outside", outside.join(" or "))
    }

    /// Returns a note if the user gave a fuzz that had nothing to apply to.
    pub fn warning(&self, is_declared: bool) -> Option<Diagnostic> {
        let has_use_for_fuzz = !is_declared && self.is_fallback
            || self.rule.background.is_some()
            || self.layout.nodata.is_some();
        if self.rule.fuzz.is_none() || has_use_for_fuzz {
            return None;
        }
        Some(
            Diagnostic::note("")
                .mention("fuzz")
                .text(" had no effect, as the image declares what is outside; add ")
                .mention("background"),
        )
    }
}

/// Returns the colours that the rule may put outside, in the order in which to test them.
fn colours(layout: &PixelLayout, rule: &PixelRule) -> Result<Vec<KeyColour>> {
    let background = match (rule.background, &rule.meaning) {
        (None, ValueKind::Labels | ValueKind::Valid(_)) => return Ok(Vec::new()),
        (background, _) => background.unwrap_or(Background::Black),
    };
    let bands = if layout.palette.is_some() {
        3
    } else {
        layout.colour_bands().count()
    };
    let values = background.values(bands, layout.white_of_colours())?;
    let may_be_flat = rule.fuzz.is_none() && rule.needs_border();
    Ok(match rule.background {
        Some(Background::Auto) => {
            let of_rim = |rim: &RimColour| {
                let colour = if may_be_flat && rim.is_noiseless && rim.values == values {
                    KeyColour::flat_black(layout, values.clone(), rule.is_frame)
                } else {
                    let fuzz = rule
                        .fuzz
                        .unwrap_or(if rim.is_exact { 0.0 } else { rim.fuzz });
                    KeyColour::new(layout, rim.values.clone(), fuzz, &rim.name)
                };
                KeyColour {
                    may_be_scanner_bed: true,
                    is_fill: rim.is_noiseless,
                    ..colour
                }
            };
            rule.rim_colours.iter().map(of_rim).collect()
        }
        None if may_be_flat => vec![KeyColour::flat_black(layout, values, rule.is_frame)],
        _ => vec![KeyColour::new(
            layout,
            values,
            rule.fuzz.unwrap_or(usual_fuzz(layout, rule)),
            &background.to_string(),
        )],
    })
}

/// Returns the fuzz that applies if the user gives none.
fn usual_fuzz(layout: &PixelLayout, rule: &PixelRule) -> f64 {
    match layout.compression {
        Compression::Jpeg => LOSSY_FUZZ,
        Compression::OtherLossy if rule.is_crop => LOSSY_FUZZ,
        _ => 0.0,
    }
}

/// Returns the fuzz of the nodata value. The user's fuzz applies to it only if there is no
/// background for it to apply to.
fn nodata_fuzz(layout: &PixelLayout, rule: &PixelRule) -> f64 {
    rule.fuzz
        .filter(|_| rule.background.is_none())
        .unwrap_or(usual_fuzz(layout, rule))
}
