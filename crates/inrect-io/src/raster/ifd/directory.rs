//! Reads the header and the directories of a TIFF or BigTIFF.

use std::collections::BTreeMap;
use std::io::{Read, Seek, SeekFrom};
use std::sync::{Mutex, PoisonError};

use super::error::invalid;
use super::field::Field;
use super::tag::DESCRIPTION;
use crate::memory::{reserve, zeroed};
use crate::source::Stream;
use crate::{Error, Result, Source, text};

/// An open file. All threads share one handle, because an image may have more planes than a process
/// may have open files.
pub struct TiffFile {
    stream: Mutex<Box<dyn Stream>>,
    pub length: u64,
    pub is_big_endian: bool,
    pub is_bigtiff: bool,
    /// The offset of the first directory.
    pub first_offset: u64,
}

impl TiffFile {
    pub fn open(source: &Source) -> Result<Self> {
        let head = source.head(16)?;
        let (is_big_endian, is_bigtiff) = match head[..] {
            [b'I', b'I', 42, 0, ..] => (false, false),
            [b'M', b'M', 0, 42, ..] => (true, false),
            [b'I', b'I', 43, 0, ..] => (false, true),
            [b'M', b'M', 0, 43, ..] => (true, true),
            _ => return Err(invalid("it does not start like one")),
        };
        let stream = Mutex::new(source.open()?);
        let mut file = Self {
            stream,
            length: source.length(),
            is_big_endian,
            is_bigtiff,
            first_offset: 0,
        };
        file.first_offset = file.number(
            head.get(file.word()..2 * file.word())
                .ok_or_else(Error::cut_off)?,
        );
        Ok(file)
    }

    pub fn first_directory(&self) -> Result<Directory<'_>> {
        self.directory(self.first_offset)
    }

    /// Reads the table of entries at this offset.
    pub fn directory(&self, offset: u64) -> Result<Directory<'_>> {
        let word = self.word();
        let count_bytes = if self.is_bigtiff { 8 } else { 2 };
        let place = |error: Error| error.within(format_args!("the directory at byte {offset}"));
        let count = self.number(&self.bytes(offset, count_bytes).map_err(place)?);
        if offset < 8 || count > u64::from(u16::MAX) {
            return Err(invalid(format_args!(
                "there is no directory at byte {offset}"
            )));
        }
        let entry_bytes = 4 + 2 * word;
        let table = self
            .bytes(
                offset + count_bytes,
                count * entry_bytes as u64 + word as u64,
            )
            .map_err(place)?;
        let (table, next) = table.split_at(table.len() - word);
        let entries = table.chunks_exact(entry_bytes).map(|entry| {
            let kind = self.number(&entry[2..4]) as u16;
            let count = self.number(&entry[4..4 + word]);
            (
                self.number(&entry[..2]) as u16,
                Entry {
                    kind,
                    count,
                    value: entry[4 + word..].into(),
                },
            )
        });
        let mut descriptions = entries.clone().filter(|&(tag, _)| tag == DESCRIPTION);
        Ok(Directory {
            file: self,
            // If two entries have the same tag, the first counts, as in libtiff.
            entries: entries.rev().collect(),
            second_description: descriptions.nth(1).map(|(_, entry)| entry),
            next: self.number(next),
        })
    }

    /// Fills the buffer from this offset. Any thread may call it.
    pub fn read_at(&self, offset: u64, buffer: &mut [u8]) -> std::io::Result<()> {
        let mut stream = self.stream.lock().unwrap_or_else(PoisonError::into_inner);
        // A seek drops the buffer, which may hold the next small strip.
        if stream.stream_position()? != offset {
            stream.seek(SeekFrom::Start(offset))?;
        }
        stream.read_exact(buffer)
    }

    /// Returns whether a range of bytes lies within the file.
    pub fn holds(&self, offset: u64, length: u64) -> bool {
        offset
            .checked_add(length)
            .is_some_and(|end| end <= self.length)
    }

    fn bytes(&self, offset: u64, length: u64) -> Result<Vec<u8>> {
        if !self.holds(offset, length) {
            return Err(Error::cut_off());
        }
        let mut bytes = zeroed(length as usize)?;
        self.read_at(offset, &mut bytes)?;
        Ok(bytes)
    }

    /// Returns the size of an offset in bytes.
    fn word(&self) -> usize {
        if self.is_bigtiff { 8 } else { 4 }
    }

    /// Decodes an unsigned integer in the file's byte order.
    fn number(&self, bytes: &[u8]) -> u64 {
        if self.is_big_endian {
            from_big_endian_bytes(bytes.iter())
        } else {
            from_big_endian_bytes(bytes.iter().rev())
        }
    }
}

/// Returns the bytes of a field in the first directory of a block that is laid out as a TIFF. Also
/// returns whether the block is big-endian.
pub fn raw_field(block: &[u8], tag: u16) -> Option<(Vec<u8>, bool)> {
    let file = TiffFile::open(&Source::from_bytes("", block.into())).ok()?;
    let field = file.first_directory().ok()?.field(tag).ok()??;
    Some((field.bytes, file.is_big_endian))
}

fn from_big_endian_bytes<'a>(bytes: impl Iterator<Item = &'a u8>) -> u64 {
    bytes.fold(0, |number, &byte| number << 8 | u64::from(byte))
}

/// One image file directory. Values are read on demand, so a large or damaged field that nobody
/// needs does no harm.
pub struct Directory<'a> {
    pub file: &'a TiffFile,
    entries: BTreeMap<u16, Entry>,
    second_description: Option<Entry>,
    /// The offset of the next directory, or 0.
    pub next: u64,
}

struct Entry {
    kind: u16,
    count: u64,
    /// The values themselves if they fit in the entry, and otherwise their offset.
    value: Vec<u8>,
}

impl Directory<'_> {
    pub fn tags(&self) -> impl Iterator<Item = u16> {
        self.entries.keys().copied()
    }

    pub fn has(&self, tag: u16) -> bool {
        self.entries.contains_key(&tag)
    }

    /// Reads the values of a tag. Returns `None` if the tag is absent.
    pub fn field(&self, tag: u16) -> Result<Option<Field>> {
        let entry = self.entries.get(&tag);
        entry.map(|entry| self.read(tag, entry)).transpose()
    }

    /// Reads the second of two descriptions, unless it is damaged. Micro-Manager writes one for
    /// ImageJ after that of OME, and tifffile writes its own after the user's.
    pub fn second_description(&self) -> Option<Field> {
        let field = self.read(DESCRIPTION, self.second_description.as_ref()?);
        field.ok().filter(|field| field.kind == Field::ASCII)
    }

    fn read(&self, tag: u16, entry: &Entry) -> Result<Field> {
        let &Entry {
            kind,
            count,
            ref value,
        } = entry;
        let size = Field::value_bytes(kind).ok_or_else(|| wrong_type(tag))?;
        let length = count.saturating_mul(size as u64);
        let bytes = if length <= value.len() as u64 {
            value[..length as usize].into()
        } else {
            self.file
                .bytes(self.file.number(value), length)
                .map_err(|error| error.within(format_args!("tag {tag}")))?
        };
        let mut field = Field { kind, bytes };
        if self.file.is_big_endian {
            field.swap_bytes();
        }
        Ok(field)
    }

    /// Returns the values of a tag of an integer type. An absent tag has none.
    pub fn integers(&self, tag: u16) -> Result<Vec<u64>> {
        let Some(field) = self.field(tag)? else {
            return Ok(Vec::new());
        };
        if matches!(
            field.kind,
            Field::ASCII | Field::RATIONAL | Field::SIGNED_RATIONAL | Field::FLOAT | Field::DOUBLE
        ) {
            return Err(wrong_type(tag));
        }
        let mut integers = zeroed(field.count())?;
        for (integer, bytes) in integers.iter_mut().zip(field.values()) {
            *integer = from_big_endian_bytes(bytes.iter().rev());
        }
        Ok(integers)
    }

    /// Returns the first value of a tag of an integer type.
    pub fn integer(&self, tag: u16) -> Result<Option<u64>> {
        Ok(self.integers(tag)?.first().copied())
    }

    /// Returns a tag's text up to its first NUL. The text of an absent tag is empty.
    pub fn text(&self, tag: u16) -> Result<String> {
        Ok(text::utf8(&self.raw_text(tag)?).into_owned())
    }

    /// Returns the bytes of a tag's text up to its first NUL, without decoding them.
    pub fn raw_text(&self, tag: u16) -> Result<Vec<u8>> {
        let mut bytes = self
            .field(tag)?
            .map(|field| field.bytes)
            .unwrap_or_default();
        bytes.truncate(memchr::memchr(0, &bytes).unwrap_or(bytes.len()));
        Ok(bytes)
    }

    /// Returns the values of a tag of type DOUBLE. An absent tag has none.
    pub fn doubles(&self, tag: u16) -> Result<Vec<f64>> {
        match self.field(tag)? {
            None => Ok(Vec::new()),
            Some(Field {
                kind: Field::DOUBLE,
                bytes,
            }) => {
                let mut doubles = Vec::new();
                reserve(&mut doubles, bytes.len() / size_of::<f64>())?;
                doubles.extend(bytes.as_chunks().0.iter().copied().map(f64::from_le_bytes));
                Ok(doubles)
            }
            Some(_) => Err(wrong_type(tag)),
        }
    }
}

fn wrong_type(tag: u16) -> Error {
    invalid(format_args!("tag {tag} has the wrong type"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::raster::ifd::{Fields, Writer};
    use crate::raster::testing::{assert_refused, source};

    #[test]
    fn fields_are_read_back_from_a_tiff_and_a_bigtiff() {
        for is_bigtiff in [false, true] {
            let values = [
                (1, Field::shorts(&[1, 2, 3])),
                (2, Field::text(b"hi")),
                (3, Field::doubles(&[0.5])),
            ];
            let mut bytes = std::io::Cursor::new(Vec::new());
            let fields = Fields {
                values: values.into(),
                ..Fields::default()
            };
            Writer::new(&mut bytes, is_bigtiff)
                .unwrap()
                .finish(vec![fields])
                .unwrap();
            let file = TiffFile::open(&source(bytes.get_ref())).unwrap();
            let directory = file.first_directory().unwrap();
            assert_eq!(file.is_bigtiff, is_bigtiff);
            assert_eq!(directory.integers(1).unwrap(), [1, 2, 3]);
            assert_eq!(directory.text(2).unwrap(), "hi");
            assert_eq!(directory.doubles(3).unwrap(), [0.5]);
            assert_eq!(directory.integer(4).unwrap(), None);
            assert_refused(directory.integers(3), "tag 3 has the wrong type");
        }
    }

    #[test]
    fn a_big_endian_field_becomes_little_endian() {
        let block = b"MM\0*\0\0\0\x08\0\x01\0\x07\0\x03\0\0\0\x01\x01\x02\0\0\0\0\0\0";
        assert_eq!(raw_field(block, 7), Some((vec![2, 1], true)));
    }

    #[test]
    fn a_bad_header_or_offset_is_refused() {
        assert_refused(TiffFile::open(&source(b"II+1")), "does not start like one");
        let file = TiffFile::open(&source(b"II*\0\x40\0\0\0")).unwrap();
        assert_refused(
            file.first_directory(),
            "directory at byte 64: the file is cut off",
        );
    }
}
