//! Finds images that are concatenated in one file, as the frames of a video are in a pipe.

use std::io::{BufRead, Read, Seek};

use super::checks::is_padding;
use super::{jpeg, npy, png, pnm, tiff};
use crate::source::Stream;
use crate::{Error, Format, Result, Source};

/// At least this much is read at a time in search of the next image.
const LEAST_READ: usize = 1 << 18;

/// Returns the offsets at which the images start. The first is 0.
pub(super) fn starts(source: &Source, format: Format) -> Result<Vec<u64>> {
    starts_in_part(source, format, true)
}

/// Returns the offsets of the images in a part of a file, which begins with one.
fn starts_in_part(source: &Source, format: Format, is_first_part: bool) -> Result<Vec<u64>> {
    let skip_image: fn(&mut Box<dyn Stream>) -> Result<()> = match format {
        Format::Jpeg => return Ok(jpeg::page_starts(&source.bytes()?, is_first_part)),
        Format::Tiff => return Ok(tiff::file_starts(source)),
        Format::Png => png::skip,
        Format::Pnm => pnm::skip,
        Format::Npy => npy::skip,
        Format::Bmp => |stream| skip_by_length(stream, 2, 0),
        Format::WebP => |stream| skip_by_length(stream, 4, 8),
        _ => return Ok(vec![0]),
    };
    let (mut stream, mut starts) = (source.open()?, vec![0]);
    let first_head = source.head(Format::SIGNATURE_BYTES)?;
    // An image that cannot be skipped is damaged, and its decoder will say how.
    while skip_image(&mut stream).is_ok() {
        let is_image = next_format(&mut stream, &first_head)? == Some(format);
        // Among several images, other data may hide more. It counts as one that is damaged.
        let is_among_images = !is_first_part || starts.len() > 1;
        let position = stream.stream_position()?;
        if is_image || (is_among_images && position < source.length()) {
            starts.push(position);
        }
        if !is_image {
            break;
        }
    }
    Ok(starts)
}

/// Returns how many of the last images may be wrongly delimited in a part that ends anywhere. A
/// JPEG's preview passes for an image of its own while it is cut off.
fn unsure_images(format: Format) -> usize {
    1 + usize::from(format == Format::Jpeg)
}

/// Returns whether the start of a pipe shows for sure that it has more than one image.
pub(super) fn has_second_image(start: &Source, format: Format) -> bool {
    starts(start, format).is_ok_and(|starts| starts.len() > unsure_images(format))
}

/// Returns the number of images, without holding more than a few.
pub(super) fn count(source: &Source, format: Format) -> Result<usize> {
    match format {
        Format::Jpeg => Images::new(source, format)?.try_fold(0, |count, image| {
            image?;
            Ok(count + 1)
        }),
        _ => Ok(starts(source, format)?.len()),
    }
}

/// The images of a file or a pipe, each as a source in memory. It reads ahead only as far as it
/// must to see where an image ends.
pub(super) struct Images {
    format: Format,
    /// The reader of what follows `part`, unless that is the end.
    rest: Option<Box<dyn Read + Send>>,
    part: Source,
    /// The offset in `part` of the next image, and those at which it and further images surely end.
    start: u64,
    ends: std::vec::IntoIter<u64>,
    /// The length of the image that was returned last, or 0 before the first.
    last_length: usize,
}

impl Images {
    pub fn new(source: &Source, format: Format) -> Result<Self> {
        Ok(Self {
            format,
            rest: Some(source.read_once()?),
            part: source.with_bytes(Vec::new()),
            start: 0,
            ends: Vec::new().into_iter(),
            last_length: 0,
        })
    }

    /// Replaces the images that have been returned by more of the input.
    fn read_on(&mut self, mut rest: Box<dyn Read + Send>) -> Result<()> {
        let mut bytes = self.part.bytes()?[self.start as usize..].to_vec();
        // If the last read brought no end, the length is doubled, to keep the searches linear.
        let expected = if self.start == 0 {
            bytes.len()
        } else {
            self.last_length
        };
        self.part = self.part.with_bytes(Vec::new());
        let more = expected.max(LEAST_READ);
        crate::memory::reserve(&mut bytes, more)?;
        let is_last = rest.by_ref().take(more as u64).read_to_end(&mut bytes)? < more;
        (self.part, self.start) = (self.part.with_bytes(bytes), 0);
        let mut ends = starts_in_part(&self.part, self.format, self.last_length == 0)?.split_off(1);
        ends.push(self.part.length());
        if !is_last {
            ends.truncate(ends.len().saturating_sub(unsure_images(self.format)));
            self.rest = Some(rest);
        }
        self.ends = ends.into_iter();
        Ok(())
    }
}

impl Iterator for Images {
    type Item = Result<Source>;

    fn next(&mut self) -> Option<Result<Source>> {
        loop {
            if let Some(end) = self.ends.next() {
                let start = std::mem::replace(&mut self.start, end);
                self.last_length = (end - start) as usize;
                return Some(self.part.part(start..end));
            }
            let rest = self.rest.take()?;
            if let Err(error) = self.read_on(rest) {
                return Some(Err(error));
            }
        }
    }
}

/// Skips an image whose header has its length as four little-endian bytes at `offset`. The image is
/// `uncounted` bytes longer than that length.
fn skip_by_length(stream: &mut Box<dyn Stream>, offset: i64, uncounted: i64) -> Result<()> {
    let mut length = [0; 4];
    stream.seek_relative(offset)?;
    stream.read_exact(&mut length)?;
    match i64::from(u32::from_le_bytes(length)) + uncounted - offset - 4 {
        rest @ 1.. => Ok(stream.seek_relative(rest)?),
        _ => Err(Error::new("the header gives no length")),
    }
}

/// Skips any padding, and returns the format of the data that follows it. If that data ends
/// within a signature, `first_head` supplies the rest, so that an image that is cut off counts.
fn next_format(stream: &mut Box<dyn Stream>, first_head: &[u8]) -> Result<Option<Format>> {
    loop {
        match stream
            .fill_buf()?
            .iter()
            .take_while(|&&byte| is_padding(byte))
            .count()
        {
            0 => break,
            count => stream.consume(count),
        }
    }
    let mut head = Vec::new();
    let count = stream
        .by_ref()
        .take(Format::SIGNATURE_BYTES)
        .read_to_end(&mut head)?;
    stream.seek_relative(-(count as i64))?;
    if count > 0 {
        head.extend(first_head.iter().skip(count));
    }
    Ok(Format::by_signature(&head))
}
