//! An encoding that a file names: by a label, a code page, or the language byte of a .dbf.

use std::borrow::Cow;

use yore::{CodePage, code_pages};

use crate::text;

#[derive(Clone, Copy, Default)]
pub(super) enum Encoding {
    #[default]
    Undeclared,
    /// One that browsers know: Unicode, Windows, ISO 8859, Macintosh and East Asian ones.
    Web(&'static encoding_rs::Encoding),
    Dos(&'static (dyn CodePage + Sync)),
}

impl Encoding {
    /// The error is the name of an encoding that is not known here.
    pub fn declared(code_page: &str, language: u8) -> Result<Self, String> {
        let name = if code_page.is_empty() { page_of(language) } else { code_page };
        if name.is_empty() {
            return Ok(Self::Undeclared);
        }
        // Writers put all sorts of words before a number: "CP1251", "ANSI 1251", "OEM 850".
        let number = name.trim_start_matches(|c: char| !c.is_ascii_digit());
        Self::labelled(name).or_else(|| Self::numbered(number)).ok_or_else(|| name.into())
    }

    /// The text of a whole file that names this encoding. A byte order mark, or valid UTF-8, is believed more.
    pub fn decode_file(self, bytes: &[u8]) -> crate::Result<Cow<'_, str>> {
        let is_unicode = text::announced_encoding(bytes).is_some() || std::str::from_utf8(bytes).is_ok();
        if is_unicode { text::decode(bytes) } else { Ok(self.decode(bytes)) }
    }

    pub fn decode(self, bytes: &[u8]) -> Cow<'_, str> {
        match self {
            Self::Undeclared => text::decode_unmarked(bytes),
            Self::Web(encoding) => encoding.decode_without_bom_handling(bytes).0,
            Self::Dos(page) => page.decode_lossy(bytes),
        }
    }

    fn labelled(label: &str) -> Option<Self> {
        encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()).map(Self::Web)
    }

    fn numbered(number: &str) -> Option<Self> {
        // ArcGIS writes ISO 8859-2 as "88592".
        if let Some(part) = number.strip_prefix("8859") {
            return Self::labelled(&format!("iso-8859-{}", part.trim_start_matches(['-', '_'])));
        }
        Some(match number.parse().ok()? {
            437 => Self::Dos(&code_pages::CP437),
            737 => Self::Dos(&code_pages::CP737),
            850 => Self::Dos(&code_pages::CP850),
            852 => Self::Dos(&code_pages::CP852),
            855 => Self::Dos(&code_pages::CP855),
            857 => Self::Dos(&code_pages::CP857),
            860 => Self::Dos(&code_pages::CP860),
            861 => Self::Dos(&code_pages::CP861),
            862 => Self::Dos(&code_pages::CP862),
            863 => Self::Dos(&code_pages::CP863),
            864 => Self::Dos(&code_pages::CP864),
            865 => Self::Dos(&code_pages::CP865),
            869 => Self::Dos(&code_pages::CP869),
            other => Self::Web(codepage::to_encoding_no_replacement(other)?),
        })
    }
}

/// Empty for 0x57, "the system's own", which writers put on any text.
fn page_of(language: u8) -> &'static str {
    match language {
        0x01 | 0x09 | 0x0b | 0x0d | 0x0f | 0x11 | 0x15 | 0x18 | 0x19 | 0x1b => "437",
        0x02 | 0x0a | 0x0e | 0x10 | 0x12 | 0x14 | 0x16 | 0x1a | 0x1d | 0x25 | 0x37 => "850",
        0x1f | 0x22 | 0x23 | 0x40 | 0x64 | 0x87 => "852",
        0x6a | 0x86 => "737",
        0x6b | 0x88 => "857",
        0x24 => "860",
        0x67 => "861",
        0x1c | 0x6c => "863",
        0x08 | 0x17 | 0x66 => "865",
        0x03 | 0x58 | 0x59 => "1252",
        0x04 => "10000",
        0x13 | 0x7b => "932",
        0x26 | 0x65 => "866",
        0x4d | 0x7a => "936",
        0x4e | 0x79 => "949",
        0x4f | 0x78 => "950",
        0x50 | 0x7c => "874",
        0x7d => "1255",
        0x7e => "1256",
        0x96 => "10007",
        0xc8 => "1250",
        0xc9 => "1251",
        0xca => "1254",
        0xcb => "1253",
        0xcc => "1257",
        _ => "",
    }
}
