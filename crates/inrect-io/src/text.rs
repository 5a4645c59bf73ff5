//! The one way from bytes to text.

use std::borrow::Cow;
use std::io::{BufRead, BufReader, Read};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

pub(crate) use inrect_query::text::{Columns, Parsed, filled_lines, grid, lines, points};

use crate::{Error, Result, Source};

/// The encoding that the first bytes announce or betray, and the length of the byte order mark.
pub(crate) fn announced_encoding(head: &[u8]) -> Option<(&'static Encoding, usize)> {
    Encoding::for_bom(head).or(match head {
        [1..=127, 0, 1..=127, 0, ..] => Some((UTF_16LE, 0)),
        [0, 1..=127, 0, 1..=127, ..] => Some((UTF_16BE, 0)),
        _ => None,
    })
}

pub(crate) fn is_text(bytes: &[u8]) -> bool {
    announced_encoding(bytes).is_some_and(|(encoding, _)| encoding != UTF_8)
        || !bytes[..bytes.len().min(4096)].contains(&0)
}

/// UTF-8, UTF-16 or, failing those, Windows-1252.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    if !is_text(bytes) {
        return Err(Error::new("this is a binary file, and text is needed"));
    }
    Ok(match announced_encoding(bytes) {
        Some((encoding, mark)) => encoding.decode_without_bom_handling(&bytes[mark..]).0,
        None => decode_unmarked(bytes),
    })
}

/// The text of a `.prj` or a `.cpg` file, without the space around it or the NUL that some writers end it with.
pub(crate) fn read_short(file: impl Read) -> Result<String> {
    /// Far more than any such file holds.
    const MOST_BYTES: u64 = 1 << 20;
    let mut bytes = Vec::new();
    file.take(MOST_BYTES).read_to_end(&mut bytes)?;
    Ok(decode(bytes.strip_suffix(b"\0").filter(|rest| !rest.contains(&0)).unwrap_or(&bytes))?.trim().into())
}

/// The part of [`decode`] for text that cannot announce its encoding, such as a cell of a table: UTF-8 or, failing
/// that, Windows-1252.
pub fn decode_unmarked(bytes: &[u8]) -> Cow<'_, str> {
    match std::str::from_utf8(bytes) {
        Ok(text) => text.into(),
        Err(_) => WINDOWS_1252.decode_without_bom_handling(bytes).0,
    }
}

/// The text as a stream of UTF-8 without a byte order mark. Without a mark, other bytes pass as they are: give each
/// record to [`decode`], or each cell to [`decode_unmarked`].
pub(crate) fn stream(source: &Source) -> Result<Box<dyn BufRead + Send>> {
    let mut bytes = source.open()?;
    let Some((encoding, mark)) = announced_encoding(bytes.fill_buf()?) else { return Ok(bytes) };
    bytes.consume(mark);
    if encoding == UTF_8 {
        return Ok(bytes);
    }
    Ok(Box::new(BufReader::new(encoding_rs_io::DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(bytes))))
}
