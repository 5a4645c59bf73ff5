use inrect::grid::Mask;

use super::Rule;
use crate::Warning;

/// The inside pixels of an image.
#[derive(Debug)]
pub struct Judged {
    pub mask: Mask,
    /// Which pixels were taken as outside, in words.
    pub rule: String,
    /// Whether the image itself said which pixels are outside.
    pub declared: bool,
    pub warning: Option<Warning>,
}

impl Judged {
    pub fn invert_if_asked(&mut self, rule: &Rule) {
        if rule.invert {
            self.mask.invert();
            self.rule.push_str(", then inverted");
        }
    }

    pub(crate) fn fill_holes(&mut self) {
        self.mask.fill_holes();
        self.rule.push_str(", with holes filled");
    }

    /// The rule, and a remark if it left every pixel inside.
    pub fn describe_rule(&self) -> String {
        let is_full = self.mask.count_in(self.mask.bounds()) == self.mask.bounds().area();
        format!("{}{}", self.rule, if is_full { "; no pixel is outside" } else { "" })
    }
}
