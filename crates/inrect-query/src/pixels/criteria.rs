//! What the user's rule means for one image: the tests that put a pixel outside, and the words for them.

use super::classify::Test;
use super::{Background, Compression, Layout, Meaning, Rule};
use crate::{Error, Result, Warning};

const LOSSY_FUZZ: f64 = 8.0;
/// Beside the picture, ringing takes a border this much further off its colour.
const RINGING: f64 = 16.0;

pub(super) struct Criteria {
    pub layout: Layout,
    pub rule: Rule,
    /// The pixels that the file declares to be outside.
    pub declarations: Vec<Test>,
    /// The background that was asked for, or else black. `None` if no colour is outside.
    pub background: Option<Backing>,
    /// Whether the background holds only if the file declares nothing.
    pub is_fallback: bool,
}

pub(super) struct Backing {
    pub test: Test,
    /// For the crop of a lossy image: a wider test, for pixels that lie beside the others.
    pub faint: Option<Test>,
    words: String,
}

impl Criteria {
    pub fn new(mut layout: Layout, rule: &Rule) -> Result<Self> {
        if rule.inside.is_some() {
            return Err(Error::inapplicable("inside", "an image").advise("background", "does"));
        }
        let transparent = Test::transparent(&layout, rule.min_alpha);
        if rule.min_alpha.is_some() && transparent.is_none() {
            return Err(Error::inapplicable("min_alpha", "an image that has no alpha"));
        }
        let no_data = Test::no_data(&layout, nodata_fuzz(rule), rule.all_bands);
        if rule.all_bands && no_data.is_empty() {
            return Err(Error::inapplicable("all_bands", "an image that declares no nodata value"));
        }
        let mut declarations = transparent.into_iter().chain(no_data).collect();
        layout.palette.take_if(|_| rule.meaning != Meaning::Colours);
        let is_one_band = layout.colour_bands().eq([0]);
        match &rule.meaning {
            Meaning::Labels
                if !is_one_band || layout.sample.is_float() || layout.compression != Compression::Lossless =>
            {
                return Err(Error::option("each_label", "needs one band of whole numbers, stored without loss"));
            }
            Meaning::Valid(_) if !is_one_band => return Err(Error::option("valid", "needs a mask of one band")),
            Meaning::Valid(values) => declarations = vec![Test::NoneOf { values: values.clone(), bands: layout.bands }],
            _ => {}
        }
        let is_fallback = rule.background.is_none() && rule.meaning == Meaning::Colours;
        Ok(Self { declarations, background: background(&layout, rule)?, is_fallback, rule: rule.clone(), layout })
    }

    /// Whether black is not the rule, whatever the pixels turn out to be.
    pub fn is_declared_by_header(&self) -> bool {
        self.rule.min_alpha.is_some() || self.layout.nodata.is_some() || self.layout.has_mask
    }

    pub fn describe(&self, is_declared: bool) -> String {
        let Self { layout, rule, .. } = self;
        let mut outside = Vec::new();
        if is_declared && layout.has_transparency() {
            outside.push(rule.min_alpha.map_or("transparent".into(), |least| format!("alpha below {least}")));
        }
        if is_declared && (layout.nodata.is_some() || layout.sample.is_float()) {
            let value = match &layout.nodata {
                Some(nodata) => with_fuzz(nodata, nodata_fuzz(rule)),
                None => "NaN".into(),
            };
            outside.push(if rule.all_bands { value + " in any band" } else { value });
        }
        if layout.has_mask {
            outside.push("what the file's mask hides".into());
        }
        if !(self.is_fallback && is_declared) {
            outside.extend(self.background.iter().map(|background| background.words.clone()));
        }
        match rule.meaning {
            Meaning::Labels => outside.push("0".into()),
            _ if outside.is_empty() => outside.push("nothing".into()),
            _ => {}
        }
        format!("{} is outside", outside.join(" or "))
    }

    pub fn warning(&self, is_declared: bool) -> Option<Warning> {
        let has_use_for_fuzz =
            !is_declared && self.is_fallback || self.rule.background.is_some() || self.layout.nodata.is_some();
        (self.rule.fuzz.is_some() && !has_use_for_fuzz).then_some(Warning::IdleFuzz)
    }
}

fn background(layout: &Layout, rule: &Rule) -> Result<Option<Backing>> {
    let is_smeared =
        layout.compression == Compression::Jpeg || rule.is_crop && layout.compression != Compression::Lossless;
    let (values, name, usual_fuzz) = match (rule.background, &rule.border, &rule.meaning) {
        (_, Some(border), _) => (border.values.clone(), border.name.clone(), border.fuzz),
        (Some(Background::Auto), ..) | (None, _, Meaning::Labels | Meaning::Valid(_)) => return Ok(None),
        (background, ..) => {
            let background = background.unwrap_or(Background::Black);
            let bands = if layout.palette.is_some() { 3 } else { layout.colour_bands().count() };
            let values = background.values(bands, layout.white_of_colours())?;
            (values, background.to_string(), if is_smeared { LOSSY_FUZZ } else { 0.0 })
        }
    };
    let fuzz = rule.fuzz.unwrap_or(usual_fuzz);
    let faint = (is_smeared && rule.is_crop && !rule.invert).then(|| Test::near(layout, &values, fuzz + RINGING));
    Ok(Some(Backing { test: Test::near(layout, &values, fuzz), faint, words: with_fuzz(name, fuzz) }))
}

/// Without a background, a fuzz can only be meant for the value of no data.
fn nodata_fuzz(rule: &Rule) -> f64 {
    rule.fuzz.filter(|_| rule.background.is_none()).unwrap_or(0.0)
}

fn with_fuzz(value: impl std::fmt::Display, fuzz: f64) -> String {
    if fuzz > 0.0 { format!("{value} ±{fuzz}") } else { value.to_string() }
}
