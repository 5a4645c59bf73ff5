//! Decompresses a strip or a tile as a stream, so that a chunk of any size can be read a row at a
//! time.

use std::io::{self, BufRead, BufReader, Read};

use weezl::{BitOrder, LzwStatus};

use super::colour::Upsampler;
use super::compression::CompressionScheme;
use super::embedded;
use super::fax::{Group3, Group4};
use super::image::StoredImage;
use crate::Result;
use crate::raster::ifd::TiffFile;

pub type Decompressor<'a> = Box<dyn Read + Send + 'a>;

/// Returns a stream of the stored rows of the chunk at this index.
pub fn open<'a>(image: &StoredImage<'a>, index: usize) -> Result<Decompressor<'a>> {
    const MAX_BUFFER: u64 = 1 << 16;
    /// This memory limit is several times what the highest preset needs.
    const LZMA_KILOBYTES: u32 = 1 << 18;
    let (position, left) = (image.offsets[index], image.byte_counts[index]);
    let extent = FileRange {
        file: image.file,
        position,
        left,
        is_bit_reversed: image.is_bit_reversed,
    };
    let input = BufReader::with_capacity(left.min(MAX_BUFFER) as usize, extent);
    let width = image.grid.chunk_width as u32;
    let decoder: Decompressor = match image.compression {
        CompressionScheme::None => Box::new(input),
        CompressionScheme::Lzw => {
            let configuration =
                weezl::decode::Configuration::with_tiff_size_switch(BitOrder::Msb, 8);
            Box::new(Lzw {
                input,
                decoder: configuration.with_yield_on_full_buffer(true).build(),
            })
        }
        // Inflating is several times faster into a buffer that is longer than the row of a tile.
        CompressionScheme::Deflate => Box::new(BufReader::with_capacity(
            1 << 15,
            flate2::bufread::ZlibDecoder::new(input),
        )),
        CompressionScheme::Zstd => Box::new(crate::native::zstd_reader(input)?),
        CompressionScheme::PackBits => Box::new(PackBits {
            input,
            left: 0,
            repeated: None,
        }),
        CompressionScheme::Lzma => Box::new(lzma_rust2::XzReader::new_mem_limit(
            input,
            false,
            LZMA_KILOBYTES,
        )),
        CompressionScheme::ModifiedHuffman => Box::new(Group3::new(input, width, None)?),
        CompressionScheme::Group3 => Box::new(Group3::new(input, width, Some(image.options))?),
        CompressionScheme::Group4 => Box::new(Group4::new(input, width)?),
        CompressionScheme::Jpeg => Box::new(io::Cursor::new(embedded::jpeg(
            image,
            input,
            left as usize,
        )?)),
        CompressionScheme::WebP => Box::new(io::Cursor::new(embedded::webp(image, input)?)),
        CompressionScheme::Lerc => Box::new(io::Cursor::new(embedded::lerc(image, input)?)),
    };
    match image.subsampling() {
        Some(block) => Ok(Box::new(Upsampler::new(
            decoder,
            block,
            image.grid.chunk_width,
        )?)),
        None => Ok(decoder),
    }
}

/// Reads the bytes of one chunk from the shared file.
struct FileRange<'a> {
    file: &'a TiffFile,
    position: u64,
    left: u64,
    is_bit_reversed: bool,
}

impl Read for FileRange<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.left.min(buffer.len() as u64);
        let buffer = &mut buffer[..count as usize];
        self.file.read_at(self.position, buffer)?;
        if self.is_bit_reversed {
            for byte in buffer.iter_mut() {
                *byte = byte.reverse_bits();
            }
        }
        (self.position, self.left) = (self.position + count, self.left - count);
        Ok(buffer.len())
    }
}

/// Adapts the LZW decoder to `Read`.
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

/// Decodes the run lengths of PackBits.
struct PackBits<R> {
    input: R,
    /// The number of bytes that remain of the current run.
    left: usize,
    /// The byte that the run repeats, or `None` if the run is literal.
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
