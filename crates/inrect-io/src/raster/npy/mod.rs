//! NumPy's .npy: a Python dictionary that describes the array, and then its bytes.
//!
//! An array in Fortran order holds band after band, each transposed. It is read that way, and the mask is turned.

mod header;

use std::io::{BufWriter, Read, Seek, SeekFrom, Write};

use inrect::grid::Rect;

use self::header::Header;
use super::orientation::Orientation;
use super::rows::{Rows, too_short_for};
use super::{Grid, Layout, Reading, Sample};
use crate::error::quoted;
use crate::memory::zeroed;
use crate::output::Draft;
use crate::source::Stream;
use crate::{Error, Result, Source};

/// As many as a TIFF can have.
const MOST_BANDS: u64 = 65_535;

pub(super) fn read(source: &Source, reading: Reading) -> Result<Grid> {
    let (rows, orientation) = rows(source, reading)?;
    Ok(orientation.turn(rows.into_grid(reading)?.image)?.into())
}

pub(super) fn rows(source: &Source, reading: Reading) -> Result<(Rows<'static>, Orientation)> {
    let (array, mut stream) = Array::open(source, reading)?;
    let Array { item_bytes, planes, .. } = array;
    let (layout, orientation) = (array.layout.clone(), array.orientation());
    let (mut raw, mut y) = (zeroed(array.row_bytes())?, 0);
    let sample_bytes = array.layout.sample.bytes();
    let next = move |row: &mut [u8]| {
        for plane in 0..planes {
            if planes > 1 {
                stream.seek(array.start_of(plane, y))?;
            }
            stream.read_exact(&mut raw)?;
            if array.is_swapped {
                raw.chunks_exact_mut(item_bytes).for_each(<[u8]>::reverse);
            }
            if planes == 1 && item_bytes == sample_bytes {
                row.copy_from_slice(&raw);
                continue;
            }
            let samples = row.chunks_exact_mut(sample_bytes).skip(plane).step_by(planes);
            for (sample, item) in samples.zip(raw.chunks_exact(item_bytes)) {
                match *item {
                    [a, b] if sample_bytes == 4 => {
                        sample.copy_from_slice(&half::f16::from_ne_bytes([a, b]).to_f32().to_ne_bytes());
                    }
                    _ => sample.copy_from_slice(item),
                }
            }
        }
        y += 1;
        Ok(())
    };
    Ok((Rows { layout, next: Box::new(next) }, orientation))
}

pub(super) fn crop(source: &Source, reading: Reading, rect: Rect, draft: &Draft) -> Result<()> {
    let (array, mut stream) = Array::open(source, reading)?;
    let stored = array.orientation().stored(rect, array.layout.width, array.layout.height)?;
    let mut file = BufWriter::new(draft.file());
    file.write_all(&array.header_of_crop(rect).to_bytes())?;
    let (mut raw, step) = (zeroed(array.row_bytes())?, array.row_bytes() / array.layout.width);
    for plane in 0..array.planes {
        stream.seek(array.start_of(plane, stored.y))?;
        for y in 0..stored.height {
            stream.read_exact(&mut raw)?;
            file.write_all(&raw[stored.x * step..][..stored.width * step])?;
            if y % 256 == 0 {
                (reading.progress)((plane * stored.height + y) as u64, (array.planes * stored.height) as u64);
            }
        }
    }
    Ok(file.flush()?)
}

struct Array {
    /// Such as `<f4`.
    dtype: String,
    item_bytes: usize,
    /// Whether the byte order is not the machine's.
    is_swapped: bool,
    is_fortran: bool,
    has_band_axis: bool,
    /// Of the stored rows, which in Fortran order are the columns.
    layout: Layout,
    /// How many times the file goes through the rows.
    planes: usize,
    start: u64,
}

impl Array {
    fn open(source: &Source, reading: Reading) -> Result<(Self, Box<dyn Stream>)> {
        let mut stream = source.open()?;
        let Header { dtype, is_fortran, shape } = Header::read(&mut stream)?;
        let (height, width, bands) = match shape[..] {
            [height, width] => (height, width, 1),
            [height, width, bands @ 1..=MOST_BANDS] => (height, width, bands),
            _ => {
                let wanted = format!("(height, width) or (height, width, 1 to {MOST_BANDS} bands)");
                return Err(Error::new(format!("the array has the shape {shape:?}, and {wanted} is needed")));
            }
        };
        reading.limits.check_pixels(width, height)?;
        let (sample, item_bytes, bits) = item_type(&dtype).ok_or_else(|| {
            Error::new(format!("the dtype {} is not supported: use booleans, integers or floats", quoted(&dtype)))
        })?;
        let start = stream.stream_position()?;
        if (width * height).saturating_mul(bands * item_bytes as u64) > source.length().saturating_sub(start) {
            return Err(too_short_for(width as usize, height as usize));
        }
        let (width, height, planes) = if is_fortran { (height, width, bands) } else { (width, height, 1) };
        let array = Self {
            item_bytes,
            is_swapped: dtype.starts_with(if cfg!(target_endian = "little") { '>' } else { '<' }),
            dtype,
            is_fortran,
            has_band_axis: shape.len() == 3,
            layout: Layout::new(width as usize, height as usize, sample, bands as usize, bits),
            planes: planes as usize,
            start,
        };
        Ok((array, stream))
    }

    fn orientation(&self) -> Orientation {
        if self.is_fortran { Orientation::TRANSPOSED } else { Orientation::default() }
    }

    fn row_bytes(&self) -> usize {
        self.layout.width * self.layout.bands / self.planes * self.item_bytes
    }

    fn start_of(&self, plane: usize, row: usize) -> SeekFrom {
        SeekFrom::Start(self.start + (plane * self.layout.height + row) as u64 * self.row_bytes() as u64)
    }

    fn header_of_crop(&self, rect: Rect) -> Header {
        let mut shape = vec![rect.height as u64, rect.width as u64];
        if self.has_band_axis {
            shape.push(self.layout.bands as u64);
        }
        Header { dtype: self.dtype.clone(), is_fortran: self.is_fortran, shape }
    }
}

/// What an item is read as, its bytes in the file, and the bits of its value.
fn item_type(dtype: &str) -> Option<(Sample, usize, u32)> {
    let sample = match dtype.strip_prefix(['<', '>', '|', '=']).unwrap_or(dtype) {
        "b1" | "?" => return Some((Sample::U8, 1, 1)),
        "f2" => return Some((Sample::F32, 2, 16)),
        "u1" => Sample::U8,
        "i1" => Sample::I8,
        "u2" => Sample::U16,
        "i2" => Sample::I16,
        "u4" => Sample::U32,
        "i4" => Sample::I32,
        "u8" => Sample::U64,
        "i8" => Sample::I64,
        "f4" => Sample::F32,
        "f8" => Sample::F64,
        _ => return None,
    };
    Some((sample, sample.bytes(), 8 * sample.bytes() as u32))
}
