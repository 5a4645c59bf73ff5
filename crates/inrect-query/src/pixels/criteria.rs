//! What the user's rule means for one image: the tests that put a pixel outside, and the words for them.

use super::classify::Test;
use super::{Background, Layout, Rule};
use crate::{Error, Result, Warning};

pub(super) struct Criteria {
    pub layout: Layout,
    pub rule: Rule,
    /// The pixels that the file declares to be outside.
    pub declarations: Vec<Test>,
    /// The background that was asked for, or else black.
    pub background: Test,
}

impl Criteria {
    pub fn new(layout: Layout, rule: &Rule) -> Result<Self> {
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
        let (bands, white) =
            if layout.palette.is_some() { (3, 255.0) } else { (layout.colour_bands().count(), layout.white) };
        let values = rule.background.unwrap_or(Background::Black).values(bands, white)?;
        Ok(Self {
            declarations: transparent.into_iter().chain(no_data).collect(),
            background: Test::near(&layout, &values, rule.fuzz.unwrap_or(layout.default_fuzz)),
            rule: rule.clone(),
            layout,
        })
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
        if rule.background.is_some() || !is_declared {
            let background = rule.background.unwrap_or(Background::Black);
            outside.push(with_fuzz(background, rule.fuzz.unwrap_or(layout.default_fuzz)));
        }
        format!("{} is outside", outside.join(" or "))
    }

    pub fn warning(&self, is_declared: bool) -> Option<Warning> {
        let has_use_for_fuzz = !is_declared || self.rule.background.is_some() || self.layout.nodata.is_some();
        (self.rule.fuzz.is_some() && !has_use_for_fuzz).then_some(Warning::IdleFuzz)
    }
}

/// Without a background, a fuzz can only be meant for the value of no data.
fn nodata_fuzz(rule: &Rule) -> f64 {
    rule.fuzz.filter(|_| rule.background.is_none()).unwrap_or(0.0)
}

fn with_fuzz(value: impl std::fmt::Display, fuzz: f64) -> String {
    if fuzz > 0.0 { format!("{value} ±{fuzz}") } else { value.to_string() }
}
