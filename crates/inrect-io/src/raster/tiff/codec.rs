//! The compressions, as streams, so that a chunk of any size is read a row at a time.

use std::io::{self, BufRead, BufReader, Read, Write};

use fax::decoder::{DecodeStatus, Group4Decoder};
use weezl::{BitOrder, LzwStatus};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions};

use super::directory::File;
use super::image::{Image, unsupported};
use super::tag::photometric;
use crate::memory::{check_memory, zeroed};
use crate::{Error, Result};

#[derive(Clone, Copy, PartialEq)]
pub enum Compression {
    None = 1,
    Fax = 4,
    Lzw = 5,
    Jpeg = 7,
    Deflate = 8,
    PackBits = 32773,
    Zstd = 50000,
}

impl Compression {
    pub fn from_code(code: u64) -> Result<Self> {
        let name = match code {
            1 => return Ok(Self::None),
            4 => return Ok(Self::Fax),
            5 => return Ok(Self::Lzw),
            7 => return Ok(Self::Jpeg),
            8 | 32946 => return Ok(Self::Deflate),
            32773 => return Ok(Self::PackBits),
            50000 => return Ok(Self::Zstd),
            2 | 3 => "CCITT Group 3",
            6 => "old-style JPEG",
            34712 => "JPEG 2000",
            34887 => "LERC",
            34925 => "LZMA",
            50001 => "WebP",
            50002 | 52546 => "JPEG XL",
            _ => "unknown",
        };
        Err(unsupported(format_args!("{name} compression ({code})")))
    }

    pub fn takes_predictor(self) -> bool {
        matches!(self, Self::Lzw | Self::Deflate | Self::Zstd)
    }

    /// The compression that a crop is written with.
    pub fn for_writing(self) -> Self {
        if matches!(self, Self::Fax | Self::Jpeg) { Self::Deflate } else { self }
    }

    pub fn compress(self, rows: Vec<u8>, row_bytes: usize) -> Result<Vec<u8>> {
        // The output may be somewhat longer than the rows, and its buffer grows by doubling.
        check_memory(if self == Self::None { 0 } else { 3 * rows.len() })?;
        Ok(match self {
            Self::None => rows,
            Self::Lzw => {
                weezl::encode::Encoder::with_tiff_size_switch(BitOrder::Msb, 8).encode(&rows).map_err(Error::new)?
            }
            Self::Deflate | Self::Fax | Self::Jpeg => {
                let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::default());
                encoder.write_all(&rows)?;
                encoder.finish()?
            }
            Self::PackBits => {
                let mut packed = Vec::new();
                rows.chunks(row_bytes).for_each(|row| pack_bits(row, &mut packed));
                packed
            }
            Self::Zstd => zstd::bulk::compress(&rows, zstd::DEFAULT_COMPRESSION_LEVEL)?,
        })
    }
}

pub type Decoder<'a> = Box<dyn Read + Send + 'a>;

/// The stored rows of a chunk.
pub fn open<'a>(image: &Image<'a>, index: usize) -> Result<Decoder<'a>> {
    const GREATEST_BUFFER: u64 = 1 << 16;
    let (position, left) = (image.offsets[index], image.byte_counts[index]);
    let extent = Extent { file: image.file, position, left, is_bit_reversed: image.is_bit_reversed };
    let input = BufReader::with_capacity(left.min(GREATEST_BUFFER) as usize, extent);
    Ok(match image.compression {
        Compression::None => Box::new(input),
        Compression::Lzw => {
            let configuration = weezl::decode::Configuration::with_tiff_size_switch(BitOrder::Msb, 8);
            Box::new(Lzw { input, decoder: configuration.with_yield_on_full_buffer(true).build() })
        }
        // Inflating is several times faster into a buffer that is longer than the row of a tile.
        Compression::Deflate => Box::new(BufReader::with_capacity(1 << 15, flate2::bufread::ZlibDecoder::new(input))),
        Compression::Zstd => Box::new(zstd::Decoder::with_buffer(input)?.single_frame()),
        Compression::PackBits => Box::new(PackBits { input, left: 0, repeated: None }),
        Compression::Fax => {
            let width = image.shape.chunk_width as u32;
            Box::new(Fax { decoder: Group4Decoder::new(input.bytes(), width)? })
        }
        Compression::Jpeg => Box::new(io::Cursor::new(decode_jpeg(image, input, left as usize)?)),
    })
}

/// A chunk's part of the file.
struct Extent<'a> {
    file: &'a File,
    position: u64,
    left: u64,
    is_bit_reversed: bool,
}

impl Read for Extent<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.left.min(buffer.len() as u64);
        let buffer = &mut buffer[..count as usize];
        self.file.read_at(self.position, buffer)?;
        if self.is_bit_reversed {
            buffer.iter_mut().for_each(|byte| *byte = byte.reverse_bits());
        }
        (self.position, self.left) = (self.position + count, self.left - count);
        Ok(buffer.len())
    }
}

struct Lzw<R> {
    input: R,
    decoder: weezl::decode::Decoder,
}

impl<R: BufRead> Read for Lzw<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let step = self.decoder.decode_bytes(self.input.fill_buf()?, buffer);
            self.input.consume(step.consumed_in);
            let status = step.status.map_err(io::Error::other)?;
            if step.consumed_out > 0 || !matches!(status, LzwStatus::Ok) {
                return Ok(step.consumed_out);
            }
        }
    }
}

struct PackBits<R> {
    input: R,
    /// What remains of the current run, and its byte unless it is literal.
    left: usize,
    repeated: Option<u8>,
}

impl<R: Read> PackBits<R> {
    fn byte(&mut self) -> io::Result<u8> {
        let mut byte = [0];
        self.input.read_exact(&mut byte).map(|()| byte[0])
    }
}

impl<R: Read> Read for PackBits<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.left == 0 {
            (self.left, self.repeated) = match usize::from(self.byte()?) {
                128 => continue,
                code @ ..128 => (code + 1, None),
                code => (257 - code, Some(self.byte()?)),
            };
        }
        let count = self.left.min(buffer.len());
        match self.repeated {
            Some(byte) => buffer[..count].fill(byte),
            None => self.input.read_exact(&mut buffer[..count])?,
        }
        self.left -= count;
        Ok(count)
    }
}

fn pack_bits(mut row: &[u8], packed: &mut Vec<u8>) {
    const LONGEST_RUN: usize = 128;
    while let Some(&first) = row.first() {
        let head = &row[..row.len().min(LONGEST_RUN)];
        let mut length = head.iter().take_while(|&&byte| byte == first).count();
        if length > 1 {
            packed.extend([(257 - length) as u8, first]);
        } else {
            length = head.windows(3).position(|three| three == [three[0]; 3]).unwrap_or(head.len());
            packed.push(length as u8 - 1);
            packed.extend(&head[..length]);
        }
        row = &row[length..];
    }
}

/// Each read must ask for exactly one row.
struct Fax<R> {
    decoder: Group4Decoder<io::Bytes<R>>,
}

impl<R: BufRead> Read for Fax<R> {
    fn read(&mut self, row: &mut [u8]) -> io::Result<usize> {
        if self.decoder.advance().map_err(|_| io::Error::other("invalid fax code"))? == DecodeStatus::End {
            return Ok(0);
        }
        row.fill(0);
        for (x, colour) in self.decoder.line().pels().enumerate() {
            row[x / 8] |= u8::from(colour == fax::Color::Black) << (7 - x % 8);
        }
        Ok(row.len())
    }
}

fn decode_jpeg(image: &Image, mut input: impl Read, length: usize) -> Result<Vec<u8>> {
    let damaged = |error| Error::new(format!("the JPEG data is damaged: {}", format!("{error}").trim()));
    // The shared tables are a JPEG of their own: its end marker and the chunk's start marker must go.
    let tables = image.jpeg_tables.strip_suffix(&[0xff, 0xd9]).unwrap_or(&image.jpeg_tables);
    let start = tables.len().saturating_sub(2);
    let mut data = zeroed(start + length.max(2))?;
    input.read_exact(&mut data[start..])?;
    data[..tables.len()].copy_from_slice(tables);

    let (width, height) = (image.shape.chunk_width, image.shape.chunk_height);
    let side = usize::from(u16::MAX);
    let options = DecoderOptions::default().set_strict_mode(true).set_max_width(side).set_max_height(side);
    let mut probe = JpegDecoder::new_with_options(ZCursor::new(&data), options);
    probe.decode_headers().map_err(damaged)?;
    // The TIFF says what the components are, whatever the JPEG decoder guesses.
    let space = probe.input_colorspace().filter(|_| image.photometric != photometric::YCBCR).unwrap_or(ColorSpace::RGB);
    let (found_width, found_height) = probe.output_dimensions().unwrap_or_default();
    if found_width != width || found_height > height || space.num_components() != image.coding.bands {
        return Err(Error::new("the JPEG data has another size than the TIFF gives it"));
    }
    let mut pixels = zeroed(width * found_height * image.coding.bands)?;
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(&data), options.jpeg_set_out_colorspace(space));
    decoder.decode_into(&mut pixels).map_err(damaged)?;
    Ok(pixels)
}
