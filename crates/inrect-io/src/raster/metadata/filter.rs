//! The state of filtering one crop's metadata: where the crop lies, and what has been dropped.

use inrect::grid::Rect;

use super::text;

/// The kinds of metadata that a crop can lose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Loss {
    Preview,
    Overviews,
    MakerNotes,
    PrivateTags,
    DamagedTags,
    DamagedXmp,
    ExtendedXmp,
    DamagedProfile,
    EncodedData,
    PrivateData,
    TrailingData,
    Positions,
    Statistics,
    Entries,
    ImageJInfo,
    ImageJLabels,
    ImageJRanges,
    ImageJTables,
    ImageJOverlays,
    MicroManager,
    MetaMorph,
    Ome,
    OmeDetails,
    OmeExtras,
    OmeLinks,
}

impl Loss {
    /// Returns the phrase that follows "loses" in the note.
    fn words(self) -> &'static str {
        match self {
            Self::Preview => "its preview images",
            Self::Overviews => "its overviews",
            Self::MakerNotes => "its makers' notes",
            Self::PrivateTags => "its private tags",
            Self::DamagedTags => "its damaged tags",
            Self::DamagedXmp => "its XMP, which cannot be parsed",
            Self::ExtendedXmp => "its extended XMP",
            Self::DamagedProfile => "its colour profile, which is damaged",
            Self::EncodedData => "binary or encoded data in its metadata",
            Self::PrivateData => "its private or unknown metadata",
            Self::TrailingData => "the data after its image",
            Self::Positions => "metadata that points into the uncropped image",
            Self::Entries => "names or values in its description that resemble encoded data",
            Self::ImageJInfo => "its ImageJ info",
            Self::ImageJLabels => "its ImageJ slice labels",
            Self::ImageJRanges => "the ImageJ display ranges of its channels",
            Self::ImageJTables => "the ImageJ lookup tables of its channels",
            Self::ImageJOverlays => "its ImageJ selections, overlays and properties",
            Self::MicroManager => "its Micro-Manager device settings",
            Self::MetaMorph => "its MetaMorph tags, with their calibration",
            Self::OmeDetails => "its OME metadata other than the type and size of a pixel",
            Self::Ome => "its OME metadata",
            Self::OmeExtras => "its OME annotations, regions and further details",
            Self::OmeLinks => "its OME links to other files",
            Self::Statistics => "the statistics of the uncropped image",
        }
    }
}

/// Filters the metadata of one crop, and records what it dropped.
///
/// A method that takes a block returns what the crop keeps of it, which may be empty.
pub struct Filter {
    /// The crop's position in the image.
    pub(crate) rect: Rect,
    /// The width and the height of the uncropped image.
    pub(super) old_size: [usize; 2],
    /// Whether the crop is stored in displayed order, so that it must not state an orientation.
    pub(crate) resets_orientation: bool,
    losses: Vec<Loss>,
}

/// The default filter serves for reading metadata when no crop is made.
impl Default for Filter {
    fn default() -> Self {
        Self::new(
            Rect {
                x: 0,
                y: 0,
                width: 1,
                height: 1,
            },
            [1, 1],
        )
    }
}

impl Filter {
    /// Makes the filter for a crop that is cut from the stored pixels and keeps their orientation.
    pub fn new(rect: Rect, old_size: [usize; 2]) -> Self {
        Self {
            rect,
            old_size,
            resets_orientation: false,
            losses: Vec::new(),
        }
    }

    /// Makes the filter for a crop that is stored in displayed order. The rectangle and the size
    /// are in displayed coordinates.
    pub(crate) fn for_displayed(rect: Rect, old_size: [usize; 2]) -> Self {
        Self {
            resets_orientation: true,
            ..Self::new(rect, old_size)
        }
    }

    /// Returns whether every pixel stays where it was, so that positions in the metadata remain
    /// true.
    pub(crate) fn is_uncut(&self) -> bool {
        [self.rect.width, self.rect.height] == self.old_size && !self.resets_orientation
    }

    /// Records that something of this kind was dropped.
    pub fn lose(&mut self, loss: Loss) {
        if !self.losses.contains(&loss) {
            self.losses.push(loss);
        }
    }

    /// Records the loss of bytes that nothing explains, unless they are only padding.
    pub(crate) fn lose_unless_padding(&mut self, bytes: &[u8], loss: Loss) {
        if !bytes
            .iter()
            .all(|&byte| byte == 0 || byte == 0xff || byte.is_ascii_whitespace())
        {
            self.lose(loss);
        }
    }

    /// Returns a phrase for each kind of loss, which can follow the word "loses".
    pub fn losses(&self) -> Vec<String> {
        self.losses.iter().map(|loss| loss.words().into()).collect()
    }

    /// Returns whether a free text is kept. If it is not, the loss is recorded.
    pub fn keeps_text(&mut self, text: &[u8]) -> bool {
        let is_plain = text::is_plain(text);
        if !is_plain {
            self.lose(Loss::EncodedData);
        }
        is_plain
    }

    /// Returns whether texts that are each plain are also plain when joined. A picture may be
    /// spread over many of them.
    pub(crate) fn keeps_together<'a>(&mut self, texts: impl IntoIterator<Item = &'a [u8]>) -> bool {
        let lines: Vec<_> = texts.into_iter().map(text::decoded).collect();
        lines.len() < 2 || self.keeps_text(lines.join("\n").as_bytes())
    }
}
