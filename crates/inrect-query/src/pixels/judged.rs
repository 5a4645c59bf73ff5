use inrect::grid::{Labels, Mask};

use super::{Border, Compression, Rule};
use crate::Warning;

/// The inside pixels of an image.
#[derive(Debug)]
pub struct Judged {
    pub mask: Mask,
    /// Which pixels were taken as outside, in words.
    pub rule: String,
    /// Whether the image itself said which pixels are outside.
    pub declared: bool,
    pub warnings: Vec<Warning>,
    /// If the rule asked for them.
    pub labels: Option<Labels>,
    pub(crate) compression: Compression,
    pub(super) border: Option<Border>,
}

impl Judged {
    pub fn new(mask: Mask, rule: String, declared: bool) -> Self {
        let compression = Compression::Lossless;
        Self { mask, rule, declared, warnings: Vec::new(), labels: None, compression, border: None }
    }

    pub(super) fn invert_if_asked(&mut self, rule: &Rule) {
        if rule.invert {
            self.mask.invert();
            self.rule.push_str(", then inverted");
        }
    }

    /// The rule, and a remark if it left every pixel inside.
    pub fn describe_rule(&self) -> String {
        let is_full = self.mask.count_in(self.mask.bounds()) == self.mask.bounds().area();
        format!("{}{}", self.rule, if is_full { "; no pixel is outside" } else { "" })
    }
}

impl AsMut<Self> for Judged {
    fn as_mut(&mut self) -> &mut Self {
        self
    }
}
