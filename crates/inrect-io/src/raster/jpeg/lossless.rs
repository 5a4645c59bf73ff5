//! Cuts a JPEG between its blocks, so that the crop keeps their coefficients.
//!
//! libjpeg sees only the coded data. The crop's metadata is filtered and written as for any other
//! crop, so nothing can reach it by way of that library.

use inrect::grid::{Alignment, Rect};
use inrect_libjpeg::{Scans, block_size};

use super::segments::{self, END_OF_IMAGE, PROGRESSIVE_FRAME, START_OF_IMAGE, Segment};
use super::{headers, write_coded_data};
use crate::memory::reserve;
use crate::output::Draft;
use crate::raster::input::Raster;
use crate::raster::metadata::{Filter, JpegCoding};
use crate::{Error, Limits, Result, Source};

impl Raster {
    /// Returns where a lossless crop may start along each displayed axis. Fails unless the image is
    /// a JPEG, or a stack of JPEGs with the same blocks. The frames of a stack are read for this, so
    /// a pipe must have been [held](Source::whole).
    pub fn block_alignments(&self, limits: Limits) -> Result<[Alignment; 2]> {
        let first = self.alignments_of_one_image()?;
        let Some(stack) = &self.stack else {
            return Ok(first);
        };
        for (number, frame) in (1..).zip(stack.frames(limits)?) {
            if frame?.alignments_of_one_image()? != first {
                let cause = format!(
                    "frame {number} has other blocks than the first, as its subsampling or \
                     orientation differs"
                );
                return Err(Error::option("lossless", cause).advise("page", "picks one frame"));
            }
        }
        Ok(first)
    }

    /// The blocks start at the top left of the stored pixels. If the EXIF orientation mirrors an
    /// axis, that is the displayed right or bottom.
    fn alignments_of_one_image(&self) -> Result<[Alignment; 2]> {
        let bytes = self.source.bytes()?;
        let (segments, _) = segments::split(&bytes)?;
        let (coding, size) = coding_and_size(&segments)?;
        let samplings = Vec::from_iter(coding.components.iter().map(|one| one.sampling));
        let orientation = headers::orientation(&segments);
        let steps = orientation.swapped(block_size(&samplings));
        let first_pixel = Rect {
            x: 0,
            y: 0,
            width: 1,
            height: 1,
        };
        let Rect { x, y, .. } = orientation.displayed(first_pixel, size);
        Ok([(x, steps[0]), (y, steps[1])].map(|(first, step)| {
            let is_far_edge = first > 0;
            Alignment {
                step,
                offset: if is_far_edge { (first + 1) % step } else { 0 },
                is_far_edge,
            }
        }))
    }
}

/// Writes the crop of a displayed rectangle that meets [`Raster::block_alignments`], and returns
/// what it loses.
pub fn crop(source: &Source, rect: Rect, draft: &Draft) -> Result<Vec<String>> {
    let bytes = source.bytes()?;
    let (segments, _) = segments::split(&bytes)?;
    let (coding, size @ [width, height]) = coding_and_size(&segments)?;
    let rect = headers::orientation(&segments).stored(rect, width, height)?;
    let mut filter = Filter::new(rect, size);
    let metadata = headers::read(&bytes, &mut filter)?;
    let mut losses = filter.losses();
    let head = headers::write(&metadata, &coding, &mut losses);
    if filter.is_uncut() {
        write_coded_data(head, &segments, draft)?;
        return Ok(losses);
    }
    let scans = if segments.iter().any(|one| one.marker == PROGRESSIVE_FRAME) {
        Scans::Progressive
    } else {
        Scans::Sequential
    };
    let cropped = inrect_libjpeg::crop(&bare_jpeg(&segments)?, rect, scans)
        .map_err(|error| error.within("the JPEG cannot be cut without decoding"))?;
    write_coded_data(head, &segments::split(&cropped)?.0, draft)?;
    Ok(losses)
}

fn coding_and_size(segments: &[Segment]) -> Result<(JpegCoding, [usize; 2])> {
    JpegCoding::read(segments)
        .zip(segments::size(segments).filter(|size| !size.contains(&0)))
        .ok_or_else(|| Error::new("the JPEG's frame header or tables are damaged"))
}

/// Returns a JPEG of the coded data alone, as libjpeg would warn of stray bytes and odd metadata.
fn bare_jpeg(segments: &[Segment]) -> Result<Vec<u8>> {
    let mut file = vec![0xff, START_OF_IMAGE];
    for segment in segments.iter().filter(|segment| segment.is_coded_data()) {
        segments::append(&mut file, segment.marker, segment.data);
        // Two more bytes leave room for the end marker.
        reserve(&mut file, segment.scan.len() + 2)?;
        file.extend(segment.scan);
    }
    file.extend([0xff, END_OF_IMAGE]);
    Ok(file)
}
