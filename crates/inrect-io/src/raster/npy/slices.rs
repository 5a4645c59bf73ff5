//! Reads the slices of an array whose axes are `zyx`, from front to back.

use std::io::Read;

use super::header::NpyHeader;
use super::item_type;
use crate::raster::checks::is_padding;
use crate::{Error, Result, Source};

/// Returns each slice as a 2-D .npy file in the array's memory order.
///
/// In Fortran order every slice is spread over the whole file, so such an array is held in memory.
pub fn slices(source: &Source) -> Result<impl Iterator<Item = Result<Source>> + use<>> {
    let (mut stream, source) = (source.read_once()?, source.clone());
    let mut header = NpyHeader::read(&mut stream)?;
    let &[depth, height, width] = &header.shape[..] else {
        return Err(Error::inapplicable("axes", "an array without three axes"));
    };
    header.shape.remove(0);
    let item_bytes = item_type(&header.dtype)?.1;
    let slice_bytes = width
        .saturating_mul(height)
        .saturating_mul(item_bytes as u64);
    let mut held = Vec::new();
    if header.is_fortran {
        append(&mut stream, slice_bytes.saturating_mul(depth), &mut held)?;
    }
    Ok((0..depth).map(move |index| {
        let mut slice = header.to_bytes();
        if header.is_fortran {
            let items = held.chunks_exact(item_bytes).skip(index as usize);
            slice.extend(items.step_by(depth as usize).flatten());
        } else {
            append(&mut stream, slice_bytes, &mut slice)?;
        }
        if index + 1 == depth {
            let mut rest = Vec::new();
            stream.by_ref().take(1 << 16).read_to_end(&mut rest)?;
            if !rest.into_iter().all(is_padding) {
                return Err(Error::new("more data follows the array"));
            }
        }
        Ok(source.with_bytes(slice))
    }))
}

/// Reads exactly `count` bytes. The buffer grows only as they come, whatever a header claims.
fn append(stream: &mut impl Read, count: u64, buffer: &mut Vec<u8>) -> Result<()> {
    if (stream.take(count).read_to_end(buffer)? as u64) < count {
        return Err(Error::cut_off());
    }
    Ok(())
}
