//! Which format a file is in: by its content first, and its extension second.

use crate::{Error, Result, Source};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Grid,
    Png,
    Pnm,
}

/// Each format with its names for `--format`, the first being the usual one. They are also its extensions.
const NAMES: &[(Format, &[&str])] =
    &[(Format::Grid, &["grid", "text"]), (Format::Png, &["png"]), (Format::Pnm, &["pnm", "pbm", "pgm", "ppm"])];

/// Enough for a signature, and for the first rows of a text.
const HEAD_BYTES: u64 = 1 << 16;

impl Format {
    pub fn named(name: &str) -> Option<Self> {
        NAMES.iter().find(|(_, names)| names.iter().any(|known| known.eq_ignore_ascii_case(name))).map(|entry| entry.0)
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        NAMES.iter().map(|(_, names)| names[0])
    }

    pub fn detect(source: &Source) -> Result<Self> {
        let head = source.head(HEAD_BYTES)?;
        if head.is_empty() {
            return Err(Error::on_line(1, "the file is empty"));
        }
        if let Some(format) = Self::by_signature(&head) {
            return Ok(format);
        }
        let claimed = Self::named(&source.extension());
        match (Self::of_text(&head), claimed) {
            (Some(format), _) | (None, Some(format)) => Ok(format),
            (None, None) if crate::text::is_text(&head) => Ok(Self::Grid),
            (None, None) => {
                let known = Self::names().collect::<Vec<_>>().join(", ");
                Err(Error::new(format!("the content is in no format that inrect reads ({known})")))
            }
        }
    }

    fn by_signature(head: &[u8]) -> Option<Self> {
        match head {
            [0x89, b'P', b'N', b'G', ..] => Some(Self::Png),
            [b'P', b'1'..=b'6', b' ' | b'\t' | b'\r' | b'\n' | b'#', ..] => Some(Self::Pnm),
            _ => None,
        }
    }

    fn of_text(head: &[u8]) -> Option<Self> {
        let text = crate::text::decode(head).ok()?;
        crate::text::grid::starts_like_one(&text).then_some(Self::Grid)
    }
}
