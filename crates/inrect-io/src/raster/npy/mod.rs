//! Reads and crops NumPy's .npy arrays, as the documentation of `numpy.lib.format` defines them.
//!
//! A file is a Python dictionary that describes the array, followed by the array's bytes. An array
//! in Fortran order is stored like one in C order with its axes reversed, so its stored rows are
//! the image's columns. We read it as it is stored, and transpose the mask.

mod header;
mod literal;
mod slices;

use std::io::{BufWriter, Read, Seek, SeekFrom, Write};

use inrect::grid::Rect;
use inrect_data::pixels::{PixelLayout, ReadOptions, Sample};

use self::header::NpyHeader;
use super::checks::too_short_for;
use super::input::{Axes, Raster};
use super::orientation::Orientation;
use super::rows::{Decoded, Rows};
use crate::diagnostic::quoted;
use crate::memory::{reserve, zeroed};
use crate::output::Draft;
use crate::source::Stream;
use crate::{Error, Limits, Result, Source};

pub(super) use slices::slices;

/// An array may have as many bands as a TIFF can.
const MAX_BANDS: u64 = 65_535;

/// A last axis of up to this length is taken for the bands without asking the user.
const FEW_BANDS: u64 = 4;

pub(super) fn count_axes(source: &Source) -> Result<usize> {
    Ok(NpyHeader::read(&mut source.open()?)?.shape.len())
}

/// Returns the number of slices if the array is read as a stack, and otherwise 1.
pub(super) fn count_slices(source: &Source, axes: Option<Axes>) -> Result<usize> {
    Ok(
        match (axes, &NpyHeader::read(&mut source.open()?)?.shape[..]) {
            (Some(Axes::Zyx), &[depth @ 1..=u64::MAX, _, _]) => usize::try_from(depth)?,
            _ => 1,
        },
    )
}

/// Returns a copy of one slice of a stack, as a 2-D .npy file.
pub(super) fn slice(source: &Source, index: usize, limits: Limits) -> Result<Source> {
    let (array, mut stream) = Array::open(source, Some(Axes::Zyx), limits)?;
    let PixelLayout {
        width,
        height,
        bands: depth,
        ..
    } = array.layout;
    let shape = array
        .orientation()
        .swapped([height as u64, width as u64])
        .into();
    let mut bytes = NpyHeader {
        dtype: array.dtype.clone(),
        is_fortran: array.is_fortran,
        shape,
    }
    .to_bytes();
    reserve(&mut bytes, width * height * array.item_bytes)?;
    let (plane, first, step) = if array.planes > 1 {
        (index, 0, 1)
    } else {
        (0, index, depth)
    };
    let mut raw = zeroed(array.row_bytes())?;
    stream.seek(array.start_of(plane, 0))?;
    for _ in 0..height {
        stream.read_exact(&mut raw)?;
        bytes.extend(
            raw.chunks_exact(array.item_bytes)
                .skip(first)
                .step_by(step)
                .flatten(),
        );
    }
    Ok(source.with_bytes(bytes))
}

/// Moves the stream from the start of an array to its end.
pub(super) fn skip(stream: &mut Box<dyn Stream>) -> Result<()> {
    let NpyHeader { dtype, shape, .. } = NpyHeader::read(stream)?;
    let bytes = shape
        .into_iter()
        .fold(item_type(&dtype)?.1 as u64, u64::saturating_mul);
    Ok(stream.seek_relative(bytes.try_into()?)?)
}

/// Returns the stored rows with their bands interleaved. Half floats are widened to `f32`.
pub(super) fn read(raster: &Raster, options: ReadOptions) -> Result<Decoded> {
    let (array, mut stream) = Array::open(&raster.source, raster.axes, options.limits)?;
    let Array {
        item_bytes, planes, ..
    } = array;
    let layout = array.layout.clone();
    let orientation = array.orientation();
    let (mut raw, mut y) = (zeroed(array.row_bytes())?, 0);
    let sample_bytes = array.layout.sample.bytes();
    let next = move |row: &mut [u8]| {
        for plane in 0..planes {
            if planes > 1 {
                stream.seek(array.start_of(plane, y))?;
            }
            stream.read_exact(&mut raw)?;
            if array.is_swapped {
                for item in raw.chunks_exact_mut(item_bytes) {
                    item.reverse();
                }
            }
            if planes == 1 && item_bytes == sample_bytes {
                row.copy_from_slice(&raw);
                continue;
            }
            let samples = row
                .chunks_exact_mut(sample_bytes)
                .skip(plane)
                .step_by(planes);
            for (sample, item) in samples.zip(raw.chunks_exact(item_bytes)) {
                match *item {
                    [a, b] if sample_bytes == 4 => {
                        sample.copy_from_slice(
                            &half::f16::from_ne_bytes([a, b]).to_f32().to_ne_bytes(),
                        );
                    }
                    _ => sample.copy_from_slice(item),
                }
            }
        }
        y += 1;
        Ok(())
    };
    Ok(Decoded::new(
        Rows {
            layout,
            next: Box::new(next),
        },
        orientation,
    ))
}

/// Writes a crop with the dtype, the memory order and the order of axes of the array.
pub(super) fn crop(raster: &Raster, options: ReadOptions, rect: Rect, draft: &Draft) -> Result<()> {
    let (array, mut stream) = Array::open(&raster.source, raster.axes, options.limits)?;
    let stored = array
        .orientation()
        .stored(rect, array.layout.width, array.layout.height)?;
    let mut file = BufWriter::new(draft.file());
    file.write_all(&array.header_of_crop(rect).to_bytes())?;
    let mut raw = zeroed(array.row_bytes())?;
    let step = array.row_bytes() / array.layout.width;
    for plane in 0..array.planes {
        stream.seek(array.start_of(plane, stored.y))?;
        for y in 0..stored.height {
            stream.read_exact(&mut raw)?;
            file.write_all(&raw[stored.x * step..][..stored.width * step])?;
            if y % 256 == 0 {
                (options.progress)(
                    (plane * stored.height + y) as u64,
                    (array.planes * stored.height) as u64,
                );
            }
        }
    }
    Ok(file.flush()?)
}

/// Describes how an array's bytes form an image.
struct Array {
    /// NumPy's name for the type of an item, such as `<f4`.
    dtype: String,
    item_bytes: usize,
    /// Whether the byte order differs from the machine's.
    is_swapped: bool,
    is_fortran: bool,
    /// The index of the bands' axis in the shape, if there is one.
    band_axis: Option<usize>,
    /// The layout of the stored rows, which in Fortran order are the image's columns.
    layout: PixelLayout,
    /// This is 1 if the bands are interleaved, and the number of bands if each is stored whole.
    planes: usize,
    /// The offset of the first item in the file.
    start: u64,
}

impl Array {
    /// Reads the header and checks it against the file. The slices of a stack count as bands here.
    fn open(
        source: &Source,
        axes: Option<Axes>,
        limits: Limits,
    ) -> Result<(Self, Box<dyn Stream>)> {
        let mut stream = source.open()?;
        let NpyHeader {
            dtype,
            is_fortran,
            shape,
        } = NpyHeader::read(&mut stream)?;
        let (height, width, bands, band_axis) = match (&shape[..], axes) {
            (&[height, width], None) => (height, width, 1, None),
            ([_, _], Some(_)) => return Err(Error::inapplicable("axes", "an array with two axes")),
            (&[height, width, bands @ 1..=FEW_BANDS], None) => (height, width, bands, Some(2)),
            (&[height, width, bands @ 1..=MAX_BANDS], Some(Axes::Yxc)) => {
                (height, width, bands, Some(2))
            }
            (&[bands @ 1..=MAX_BANDS, height, width], Some(Axes::Cyx)) => {
                (height, width, bands, Some(0))
            }
            (&[depth @ 1..=u64::MAX, height, width], Some(Axes::Zyx)) => {
                (height, width, depth, Some(0))
            }
            ([_, _, 1..=u64::MAX], None) => {
                let error = Error::new(format!(
                    "an array of shape {shape:?} could be an image with bands or a stack"
                ));
                return Err(error.advise("axes", "says which: yxc, cyx or zyx"));
            }
            _ => {
                let wanted = format!("rows, columns, and perhaps 1 to {MAX_BANDS} bands");
                return Err(Error::new(format!(
                    "the array has the shape {shape:?}, but it needs {wanted}"
                )));
            }
        };
        limits.check_pixels(width, height)?;
        let (sample, item_bytes, bits) = item_type(&dtype)?;
        let start = stream.stream_position()?;
        if (width * height).saturating_mul(bands.saturating_mul(item_bytes as u64))
            > source.length().saturating_sub(start)
        {
            return Err(too_short_for(width as usize, height as usize));
        }
        let (width, height) = if is_fortran {
            (height, width)
        } else {
            (width, height)
        };
        let planes = if is_fortran == (band_axis == Some(0)) {
            1
        } else {
            bands
        };
        let array = Self {
            item_bytes,
            is_swapped: dtype.starts_with(if cfg!(target_endian = "little") {
                '>'
            } else {
                '<'
            }),
            dtype,
            is_fortran,
            band_axis,
            layout: PixelLayout::new(
                width as usize,
                height as usize,
                sample,
                bands as usize,
                bits,
            ),
            planes: planes as usize,
            start,
        };
        Ok((array, stream))
    }

    fn orientation(&self) -> Orientation {
        if self.is_fortran {
            Orientation::TRANSPOSED
        } else {
            Orientation::default()
        }
    }

    fn row_bytes(&self) -> usize {
        self.layout.width * self.layout.bands / self.planes * self.item_bytes
    }

    fn start_of(&self, plane: usize, row: usize) -> SeekFrom {
        SeekFrom::Start(
            self.start + (plane * self.layout.height + row) as u64 * self.row_bytes() as u64,
        )
    }

    fn header_of_crop(&self, rect: Rect) -> NpyHeader {
        let mut shape = vec![rect.height as u64, rect.width as u64];
        if let Some(axis) = self.band_axis {
            shape.insert(axis, self.layout.bands as u64);
        }
        NpyHeader {
            dtype: self.dtype.clone(),
            is_fortran: self.is_fortran,
            shape,
        }
    }
}

/// Returns the sample type that a dtype is read as, its bytes in the file, and its bit depth.
fn item_type(dtype: &str) -> Result<(Sample, usize, u32)> {
    let sample = match dtype.strip_prefix(['<', '>', '|', '=']).unwrap_or(dtype) {
        "b1" | "?" => return Ok((Sample::U8, 1, 1)),
        "f2" => return Ok((Sample::F32, 2, 16)),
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
        _ => {
            let dtype = quoted(dtype);
            return Err(Error::new(format!(
                "the dtype {dtype} is not supported: use booleans, integers or floats"
            )));
        }
    };
    Ok((sample, sample.bytes(), 8 * sample.bytes() as u32))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Format;
    use crate::raster::Choice;
    use crate::raster::testing::{
        assert_refused, decode_all, options, pixels, raster, rect, source, written,
    };

    fn npy(dtype: &str, is_fortran: bool, shape: &[u64], data: &[u8]) -> Vec<u8> {
        let header = NpyHeader {
            dtype: dtype.into(),
            is_fortran,
            shape: shape.into(),
        };
        [&header.to_bytes(), data].concat()
    }

    #[test]
    fn items_are_converted_to_the_machines_types() {
        let read = |dtype, data| pixels(&npy(dtype, false, &[1, 1], data), Format::Npy).unwrap();
        assert_eq!(read(">u2", &[1, 2]), 258u16.to_ne_bytes());
        assert_eq!(read("<f2", &[0, 0x3e]), 1.5f32.to_ne_bytes());
    }

    #[test]
    fn the_axes_say_whether_planes_are_bands_or_slices() {
        let file = source(&npy("|u1", false, &[2, 1, 2], &[1, 2, 3, 4]));
        let read = |axes, page: usize| {
            let choice = Choice {
                page: page.try_into().ok(),
                axes: Some(axes),
            };
            let raster = Raster::open(&file, Format::Npy, choice, Limits::DEFAULT).unwrap();
            decode_all(&raster).unwrap().1
        };
        assert_eq!(read(Axes::Cyx, 1), [1, 3, 2, 4]);
        assert_eq!(read(Axes::Zyx, 2), [3, 4]);
    }

    #[test]
    fn a_crop_keeps_fortran_order() {
        let array = raster(&npy("|u1", true, &[2, 3], &[1, 4, 2, 5, 3, 6]), Format::Npy).unwrap();
        let file = written(|draft| crop(&array, options(), rect(1, 0, 2, 2), draft));
        assert_eq!(file, npy("|u1", true, &[2, 2], &[2, 5, 3, 6]));
    }

    #[test]
    fn bad_arrays_are_refused() {
        let read = |dtype, shape| pixels(&npy(dtype, false, shape, &[0; 8]), Format::Npy);
        assert_refused(read("<c8", &[1, 1]), "dtype");
        assert_refused(read("|u1", &[8]), "needs rows, columns");
        assert_refused(read("|u1", &[1, 1, 8]), "axes says which");
        assert_refused(read("|u1", &[3, 3]), "too short");
    }
}
