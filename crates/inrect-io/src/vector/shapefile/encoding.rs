//! The encoding of a .dbf: named by the .cpg, or else by the language byte of its header.

use encoding_rs::Encoding;

/// None if the file does not say. The error is the name of an encoding that is not known here.
pub(super) fn declared(code_page: &str, language: u8) -> Result<Option<&'static Encoding>, String> {
    let name = if code_page.is_empty() { page_of(language) } else { code_page };
    if name.is_empty() {
        return Ok(None);
    }
    let number = name.trim_start_matches(|c: char| !c.is_ascii_digit());
    let label = match number {
        "65001" => "utf-8".into(),
        "866" => "ibm866".into(),
        "932" => "shift_jis".into(),
        "936" => "gbk".into(),
        "950" => "big5".into(),
        "10000" => "macintosh".into(),
        "10007" => "x-mac-cyrillic".into(),
        _ => match number.strip_prefix("8859") {
            Some(part) => format!("iso-8859-{}", part.trim_start_matches(['-', '_'])),
            None => format!("windows-{number}"),
        },
    };
    let known = [name, &label].into_iter().find_map(|label| Encoding::for_label_no_replacement(label.as_bytes()));
    known.map(Some).ok_or_else(|| name.into())
}

/// Empty for 0x57, "the system's own", which writers put on any text.
fn page_of(language: u8) -> &'static str {
    match language {
        0x01 | 0x09 | 0x0b | 0x0d | 0x0f | 0x11 | 0x15 | 0x18 | 0x19 | 0x1b => "437",
        0x02 | 0x0a | 0x0e | 0x10 | 0x12 | 0x14 | 0x16 | 0x1a | 0x1d | 0x25 | 0x37 => "850",
        0x1f | 0x22 | 0x23 | 0x40 | 0x64 | 0x87 => "852",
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
