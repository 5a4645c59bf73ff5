//! Writes a TIFF or an EXIF block.
//!
//! The pixels come first, and then the directories. The header is written last, when it is known
//! whether 32-bit offsets are enough.

use std::collections::BTreeMap;
use std::io::{BufWriter, Seek, Write};

use super::field::Field;
use super::tag;
use crate::{Error, Result};

/// The fields of a directory that is to be written.
#[derive(Clone, Default)]
pub struct Fields {
    pub values: BTreeMap<u16, Field>,
    /// The descriptions that repeat the tag of the one in `values`.
    pub further_descriptions: Vec<Field>,
    /// Lists of offsets or lengths, which have 32 bits in a TIFF and 64 in a BigTIFF.
    pub offsets: Vec<(u16, Vec<u64>)>,
    /// The directories that tags of this one point to.
    pub children: Vec<(u16, Fields)>,
}

impl Fields {
    /// Returns an upper bound on the bytes that the directory takes in a file.
    fn size(&self) -> u64 {
        const ENTRY_AND_PADDING: usize = 32;
        let fields = self.values.values().chain(&self.further_descriptions);
        let values = fields.map(|field| field.bytes.len());
        let offsets = self.offsets.iter().map(|(_, offsets)| 8 * offsets.len());
        let children = self.children.iter().map(|(_, child)| child.size() as usize);
        values
            .chain(offsets)
            .chain(children)
            .chain([0])
            .map(|bytes| (bytes + ENTRY_AND_PADDING) as u64)
            .sum()
    }
}

pub struct Writer<W: Write> {
    output: BufWriter<W>,
    position: u64,
    is_bigtiff: bool,
    is_big_endian: bool,
}

impl<W: Write + Seek> Writer<W> {
    /// Starts a little-endian file. Even without `is_bigtiff`, it becomes a BigTIFF if it has to.
    pub fn new(file: W, is_bigtiff: bool) -> Result<Self> {
        const LONGEST_HEADER: usize = 16;
        let output = BufWriter::with_capacity(1 << 16, file);
        let mut writer = Self {
            output,
            position: 0,
            is_bigtiff,
            is_big_endian: false,
        };
        writer.append(&[0; LONGEST_HEADER])?;
        Ok(writer)
    }

    /// Starts an EXIF block, which has no pixels and so may have either byte order.
    pub fn for_exif(block: W, is_big_endian: bool) -> Result<Self> {
        const HEADER_BYTES: usize = 8;
        let mut writer = Self {
            output: BufWriter::new(block),
            position: 0,
            is_bigtiff: false,
            is_big_endian,
        };
        writer.append(&[0; HEADER_BYTES])?;
        Ok(writer)
    }

    /// Writes bytes at the next even offset, as TIFF requires, and returns that offset.
    pub fn append(&mut self, bytes: &[u8]) -> Result<u64> {
        let offset = self.position.next_multiple_of(2);
        self.output
            .write_all(&[0][..(offset - self.position) as usize])?;
        self.output.write_all(bytes)?;
        self.position = offset + bytes.len() as u64;
        Ok(offset)
    }

    /// Writes a strip or a tile without padding, and returns its offset. ImageJ finds the frames of
    /// a stack by their length alone.
    pub fn append_pixels(&mut self, bytes: &[u8]) -> Result<u64> {
        self.output.write_all(bytes)?;
        self.position += bytes.len() as u64;
        Ok(self.position - bytes.len() as u64)
    }

    /// Makes the file a BigTIFF, whatever its size.
    pub fn make_bigtiff(&mut self) {
        self.is_bigtiff = true;
    }

    /// Writes the directories as a chain in this order, and then the header.
    pub fn finish(mut self, directories: Vec<Fields>) -> Result<()> {
        self.is_bigtiff |=
            self.position + directories.iter().map(Fields::size).sum::<u64>() > u64::from(u32::MAX);
        let first = directories
            .into_iter()
            .try_rfold(0, |next, fields| self.append_directory(fields, next))?;
        let signature: &[u8] = match (self.is_bigtiff, self.is_big_endian) {
            (true, _) => b"II+\0\x08\0\0\0",
            (false, false) => b"II*\0",
            (false, true) => b"MM\0*",
        };
        let header = [signature, &self.word(first)].concat();
        self.output.rewind()?;
        self.output.write_all(&header)?;
        Ok(self.output.flush()?)
    }

    /// Writes a directory with its values and children, and returns its offset.
    fn append_directory(&mut self, fields: Fields, next: u64) -> Result<u64> {
        let Fields {
            mut values,
            further_descriptions,
            mut offsets,
            children,
        } = fields;
        for (tag, child) in children {
            offsets.push((tag, vec![self.append_directory(child, 0)?]));
        }
        for (tag, offsets) in offsets {
            let (kind, size) = if self.is_bigtiff {
                (Field::LONG8, 8)
            } else {
                (Field::LONG, 4)
            };
            let bytes = offsets
                .into_iter()
                .flat_map(|offset| offset.to_le_bytes().into_iter().take(size))
                .collect();
            values.insert(tag, Field { kind, bytes });
        }
        let mut values = Vec::from_iter(values);
        values.extend((further_descriptions.into_iter()).map(|field| (tag::DESCRIPTION, field)));
        values.sort_by_key(|&(tag, _)| tag);
        let count =
            u16::try_from(values.len()).map_err(|_| Error::new("the image has too many tags"))?;
        let mut table = if self.is_bigtiff {
            self.word(count.into())
        } else {
            self.number(count.into(), 2)
        };
        for (tag, mut field) in values {
            if self.is_big_endian {
                field.swap_bytes();
            }
            table.extend(self.number(tag.into(), 2));
            table.extend(self.number(field.kind.into(), 2));
            table.extend(self.word(field.count() as u64));
            let mut value = self.word(0);
            if field.bytes.len() <= value.len() {
                value[..field.bytes.len()].copy_from_slice(&field.bytes);
            } else {
                let offset = self.append(&field.bytes)?;
                value = self.word(offset);
            }
            table.extend(value);
        }
        table.extend(self.word(next));
        self.append(&table)
    }

    fn word(&self, value: u64) -> Vec<u8> {
        self.number(value, if self.is_bigtiff { 8 } else { 4 })
    }

    fn number(&self, value: u64, size: usize) -> Vec<u8> {
        if self.is_big_endian {
            value.to_be_bytes()[8 - size..].into()
        } else {
            value.to_le_bytes()[..size].into()
        }
    }
}
