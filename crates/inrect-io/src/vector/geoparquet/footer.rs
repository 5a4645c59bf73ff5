//! Reads the footer of a Parquet file, which holds its schema and lists its row groups.

use parquet::file::metadata::{
    ParquetMetaData, ParquetMetaDataOptions, ParquetMetaDataReader, ParquetStatisticsPolicy,
};

use super::guard::{damaged, guarded};
use crate::vector::bytes::Bytes;
use crate::{Error, Result, Source};

/// A file ends with the length of its footer and the signature, of four bytes each.
const TAIL_BYTES: u64 = 8;

/// The footer of a file with a billion rows takes a few megabytes. A decoded footer is many times
/// as large.
const MAX_FOOTER_BYTES: u64 = 64 << 20;

/// The schema is built and read by recursion, so its depth must not exhaust the stack. A list takes
/// two levels.
const MAX_DEPTH: usize = 100;

/// Some steps take a time that grows with the square of the number of columns.
pub(super) const MAX_SCHEMA_ELEMENTS: u64 = 20_000;

pub(super) fn read(source: &Source) -> Result<ParquetMetaData> {
    let cut_off = || Error::new("the Parquet file is cut off: it does not end with a footer");
    let end = source
        .length()
        .checked_sub(TAIL_BYTES)
        .ok_or_else(cut_off)?;
    let tail = source.part(end..source.length())?;
    let length = match *tail.bytes()? {
        [a, b, c, d, b'P', b'A', b'R', b'1'] => u64::from(u32::from_le_bytes([a, b, c, d])),
        [.., b'P', b'A', b'R', b'E'] => return Err(Error::new("the Parquet file is encrypted")),
        _ => return Err(cut_off()),
    };
    let start = end
        .checked_sub(length)
        .ok_or_else(|| damaged("its footer claims more bytes than the file has"))?;
    if length > MAX_FOOTER_BYTES {
        return Err(Error::new(format!(
            "the Parquet footer has {length} bytes, above the limit of {MAX_FOOTER_BYTES}"
        )));
    }
    let footer = source.part(start..end)?;
    let footer = footer.bytes()?;
    check_schema(&footer)?;
    let options = ParquetMetaDataOptions::new()
        .with_column_stats_policy(ParquetStatisticsPolicy::SkipAll)
        .with_size_stats_policy(ParquetStatisticsPolicy::SkipAll);
    let metadata =
        guarded(|| ParquetMetaDataReader::decode_metadata_with_options(&footer, Some(&options)))?;
    let mut groups = metadata.row_groups().iter().map(|group| group.num_rows());
    let rows = groups.try_fold(0i64, |sum, rows| {
        sum.checked_add(rows).filter(|_| rows >= 0)
    });
    if rows != Some(metadata.file_metadata().num_rows()) {
        return Err(damaged("its row groups do not add up to its count of rows"));
    }
    Ok(metadata)
}

// The types of Thrift's compact protocol, in which the footer is written.
const TRUE: u8 = 1;
const FALSE: u8 = 2;
const BYTE: u8 = 3;
const I16: u8 = 4;
const I32: u8 = 5;
const I64: u8 = 6;
const DOUBLE: u8 = 7;
const BINARY: u8 = 8;
const LIST: u8 = 9;
const STRUCT: u8 = 12;

/// The numbers of `FileMetaData.schema` and `SchemaElement.num_children` in `parquet.thrift`.
const SCHEMA: i64 = 2;
const NUM_CHILDREN: i64 = 5;

/// Fails if the schema is too large or too deep. The crate has no such limits, so the footer is
/// walked once before the crate sees it.
fn check_schema(footer: &[u8]) -> Result<()> {
    let mut thrift = Thrift(Bytes::little_endian(footer));
    thrift.fields(|thrift, number, kind| {
        if number != SCHEMA {
            return thrift.skip(kind, 0);
        }
        let (count, _) = thrift.list()?;
        if count > MAX_SCHEMA_ELEMENTS {
            return Err(Error::new(format!(
                "the Parquet schema has {count} elements, above the limit of {MAX_SCHEMA_ELEMENTS}"
            )));
        }
        // For each open group, this holds how many of its children are still to come.
        let mut open: Vec<i64> = Vec::new();
        for _ in 0..count {
            while open.pop_if(|left| *left <= 0).is_some() {}
            if let Some(left) = open.last_mut() {
                *left -= 1;
            }
            let mut children = 0;
            thrift.fields(|thrift, number, kind| match number {
                NUM_CHILDREN => thrift.integer().map(|count| children = count),
                _ => thrift.skip(kind, 0),
            })?;
            open.push(children);
            if open.len() > MAX_DEPTH {
                return Err(Error::new(format!(
                    "the Parquet schema is nested deeper than the limit of {MAX_DEPTH}"
                )));
            }
        }
        Ok(())
    })
}

/// Reads an unsigned number of seven bits a byte.
pub(super) fn varint(bytes: &mut Bytes) -> Result<u64> {
    let mut number = 0;
    for shift in (0..u64::BITS).step_by(7) {
        let [byte] = bytes.number()?;
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Ok(number);
        }
    }
    Err(damaged("a number has no end"))
}

struct Thrift<'a>(Bytes<'a>);

impl Thrift<'_> {
    fn integer(&mut self) -> Result<i64> {
        let zigzag = varint(&mut self.0)?;
        Ok((zigzag >> 1) as i64 ^ -((zigzag & 1) as i64))
    }

    /// Reads the head of a list, and returns the count and the type of its items.
    fn list(&mut self) -> Result<(u64, u8)> {
        let [head] = self.0.number()?;
        let count = match head >> 4 {
            15 => varint(&mut self.0)?,
            short => short.into(),
        };
        Ok((count, head & 15))
    }

    /// Calls `read` with the number and the type of each field of a struct.
    fn fields(&mut self, mut read: impl FnMut(&mut Self, i64, u8) -> Result<()>) -> Result<()> {
        let mut number = 0i64;
        loop {
            let [head] = self.0.number()?;
            number = match head >> 4 {
                _ if head & 15 == 0 => return Ok(()),
                0 => (self.integer()? as i16).into(),
                step => number + i64::from(step),
            };
            read(self, number, head & 15)?;
        }
    }

    fn skip(&mut self, kind: u8, depth: usize) -> Result<()> {
        match kind {
            _ if depth > MAX_DEPTH => Err(damaged("its footer is nested too deeply")),
            TRUE | FALSE => Ok(()),
            BYTE => self.0.take(1).map(drop),
            I16 | I32 | I64 => self.integer().map(drop),
            DOUBLE => self.0.take(8).map(drop),
            BINARY => {
                let length = varint(&mut self.0)?;
                self.0.take(length as usize).map(drop)
            }
            LIST => {
                let (count, kind) = self.list()?;
                // A flag takes a byte in a list, and none in a struct.
                (0..count).try_for_each(|_| self.skip(kind.max(BYTE), depth + 1))
            }
            STRUCT => self.fields(|thrift, _, kind| thrift.skip(kind, depth + 1)),
            _ => Err(damaged("its footer cannot be decoded")),
        }
    }
}
