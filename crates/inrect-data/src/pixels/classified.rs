//! The result of classifying an image's pixels.

use inrect::grid::{Labels, Mask};

use super::border::Findings;
use super::criteria::Criteria;
use super::{Compression, PixelRule, RimColour};
use crate::Diagnostic;

/// The mask of an image's inside pixels, with an account of how it was made.
#[derive(Debug)]
pub struct ClassifiedImage {
    pub mask: Mask,
    /// A description for the user of which pixels count as outside.
    pub rule: String,
    /// Whether the file itself declares which pixels are outside.
    pub declared: bool,
    /// The number of frames whose common pixels the mask holds. It is 1 for a single image.
    pub frames: usize,
    pub warnings: Vec<Diagnostic>,
    /// The label of each pixel, if the rule reads values as labels.
    pub labels: Option<Labels>,
    /// The pixels that may belong to the border, although compression has shifted their colour.
    pub faint: Option<Mask>,
    /// The file's compression, or JPEG if its border shows that it was decoded from one.
    pub compression: Compression,
    /// The colours that a second pass must test, for an automatic background.
    pub(super) rim_colours: Vec<RimColour>,
    pub(super) details: Box<FrameDetails>,
}

/// What a stack needs to know of a frame besides its mask.
#[derive(Default)]
pub(super) struct FrameDetails {
    pub criteria: Option<Criteria>,
    /// The colour that was taken for an automatic background.
    pub rim_colour: Option<RimColour>,
    /// The evidence on the criteria's candidate, if the border test is left to the stack.
    pub evidence: Option<Findings>,
    /// The label of each pixel, row by row, if the labels are left to the stack.
    pub labels: Vec<i64>,
}

impl std::fmt::Debug for FrameDetails {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("FrameDetails").finish_non_exhaustive()
    }
}

impl ClassifiedImage {
    pub fn new(mask: Mask, rule: String, declared: bool) -> Self {
        let (compression, rim_colours) = (Compression::Lossless, Vec::new());
        Self {
            mask,
            rule,
            declared,
            frames: 1,
            warnings: Vec::new(),
            labels: None,
            faint: None,
            compression,
            rim_colours,
            details: Box::default(),
        }
    }

    pub(super) fn invert_if_asked(&mut self, rule: &PixelRule) {
        if rule.invert {
            self.mask.invert();
            self.rule.push_str(", then inverted");
        }
    }

    /// Removes from the mask the faint pixels that lie within two pixels of the outside.
    pub fn drop_fringe(&mut self) -> crate::Result<()> {
        if let Some(mut fringe) = self.take_fringe()? {
            fringe.invert();
            self.mask.intersect(&fringe)?;
        }
        Ok(())
    }

    /// Takes the faint pixels, and returns those that lie within two pixels of the outside.
    pub(super) fn take_fringe(&mut self) -> crate::Result<Option<Mask>> {
        const REACH: usize = 2;
        let Some(mut faint) = self.faint.take() else {
            return Ok(None);
        };
        let mut beside = self.mask.clone();
        beside.grow_outside(REACH);
        beside.invert();
        faint.intersect(&beside)?;
        Ok(Some(faint))
    }

    /// Returns the description of the rule, with a remark if it left every pixel inside.
    pub fn describe_rule(&self) -> String {
        let is_full = self.mask.count_in(self.mask.bounds()) == self.mask.bounds().area();
        format!(
            "{}{}",
            self.rule,
            if is_full { "; no pixel is outside" } else { "" }
        )
    }
}

impl AsMut<Self> for ClassifiedImage {
    fn as_mut(&mut self) -> &mut Self {
        self
    }
}
