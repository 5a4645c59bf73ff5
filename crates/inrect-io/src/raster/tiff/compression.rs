//! The compression schemes of TIFF, and the encoders for those that a crop is written in.

use std::io::Write;

use weezl::BitOrder;

use crate::raster::ifd::unsupported;
use crate::{Error, Result};

/// The supported values of the `COMPRESSION` tag.
#[derive(Clone, Copy, PartialEq)]
pub enum CompressionScheme {
    None = 1,
    ModifiedHuffman = 2,
    Group3 = 3,
    Group4 = 4,
    Lzw = 5,
    Jpeg = 7,
    Deflate = 8,
    PackBits = 32773,
    Lerc = 34887,
    Lzma = 34925,
    Zstd = 50000,
    WebP = 50001,
}

impl CompressionScheme {
    pub fn from_code(code: u64) -> Result<Self> {
        let name = match code {
            1 => return Ok(Self::None),
            2 => return Ok(Self::ModifiedHuffman),
            3 => return Ok(Self::Group3),
            4 => return Ok(Self::Group4),
            5 => return Ok(Self::Lzw),
            7 => return Ok(Self::Jpeg),
            8 | 32946 => return Ok(Self::Deflate),
            32773 => return Ok(Self::PackBits),
            50000 => return Ok(Self::Zstd),
            34887 => return Ok(Self::Lerc),
            34925 => return Ok(Self::Lzma),
            50001 => return Ok(Self::WebP),
            6 => "old-style JPEG",
            34712 => "JPEG 2000",
            50002 | 52546 => "JPEG XL",
            _ => "unknown",
        };
        Err(unsupported(format_args!("{name} compression ({code})")))
    }

    pub fn takes_predictor(self) -> bool {
        matches!(self, Self::Lzw | Self::Deflate | Self::Zstd | Self::Lzma)
    }

    pub fn is_fax(self) -> bool {
        matches!(self, Self::ModifiedHuffman | Self::Group3 | Self::Group4)
    }

    /// Returns whether the scheme's stream may end in a checksum.
    pub fn is_checked(self) -> bool {
        matches!(self, Self::Deflate | Self::Zstd | Self::Lzma)
    }

    /// Returns the scheme that a crop is written in. Those that we cannot encode become deflate.
    pub fn for_writing(self) -> Self {
        if matches!(self, Self::None | Self::Lzw | Self::PackBits | Self::Zstd) {
            self
        } else {
            Self::Deflate
        }
    }

    /// Compresses the stored rows of one chunk. The scheme must be one that `for_writing` returns.
    pub fn compress(self, rows: Vec<u8>, row_bytes: usize) -> Result<Vec<u8>> {
        Ok(match self {
            Self::None => rows,
            Self::Lzw => weezl::encode::Encoder::with_tiff_size_switch(BitOrder::Msb, 8)
                .encode(&rows)
                .map_err(Error::new)?,
            Self::PackBits => {
                let mut packed = Vec::new();
                for row in rows.chunks(row_bytes) {
                    pack_bits(row, &mut packed);
                }
                packed
            }
            Self::Zstd => crate::native::zstd_compressed(&rows)?,
            _ => {
                let mut encoder =
                    flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::default());
                encoder.write_all(&rows)?;
                encoder.finish()?
            }
        })
    }
}

/// Appends one row in PackBits, whose runs never cross the end of a row.
fn pack_bits(mut row: &[u8], packed: &mut Vec<u8>) {
    const LONGEST_RUN: usize = 128;
    while let Some(&first) = row.first() {
        let head = &row[..row.len().min(LONGEST_RUN)];
        let mut length = head.iter().take_while(|&&byte| byte == first).count();
        if length > 1 {
            packed.extend([(257 - length) as u8, first]);
        } else {
            length = head
                .windows(3)
                .position(|three| three == [three[0]; 3])
                .unwrap_or(head.len());
            packed.push(length as u8 - 1);
            packed.extend(&head[..length]);
        }
        row = &row[length..];
    }
}
