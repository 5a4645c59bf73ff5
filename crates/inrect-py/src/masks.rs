//! Arrays of bytes, in any layout, to masks without a copy; and the searches on them.

use inrect::grid::{self, Mask, Rect, pack};
use inrect_io::Limits;
use inrect_io::raster::{self, Layout, Request, Rule, Sample};
use numpy::ndarray::ArrayView2;
use numpy::{PyArray2, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;

use crate::batch::{row, table};
use crate::query::Query;
use crate::{InputError, OptionError, input_error, solver_error};

pub type Sides = (usize, usize, usize, usize);

pub fn sides(Rect { x, y, width, height }: Rect) -> Sides {
    (x, y, width, height)
}

/// The words of an empty mask.
pub fn words_for(width: usize, height: usize) -> PyResult<Vec<u64>> {
    Limits::DEFAULT.check_pixels(width.max(1) as u64, height.max(1) as u64).map_err(input_error)?;
    bytemuck::allocation::try_zeroed_vec(width.div_ceil(64) * height)
        .map_err(|()| PyMemoryError::new_err("no memory for the mask"))
}

pub fn mask_of(bytes: ArrayView2<u8>) -> PyResult<Mask> {
    let (height, width) = bytes.dim();
    if let Some(contiguous) = bytes.as_slice() {
        return Mask::from_bytes(width, height, contiguous).map_err(solver_error);
    }
    let (mut words, stride) = (words_for(width, height)?, width.div_ceil(64).max(1));
    if bytes.strides()[0] == 1 {
        // Column by column, 64 at a time, and then turned a square of bits at a time.
        let mut columns = vec![0; 64 * height.div_ceil(64)];
        for left in (0..width).step_by(64) {
            for (x, column) in (left..width).zip(columns.chunks_exact_mut(height.div_ceil(64))) {
                pack(bytes.column(x).as_slice().unwrap_or_default(), 0..=0, column);
            }
            for (block, rows) in words.chunks_mut(64 * stride).enumerate() {
                let square = transposed(std::array::from_fn(|x| columns[x * height.div_ceil(64) + block]));
                rows.chunks_exact_mut(stride).zip(square).for_each(|(row, word)| row[left / 64] = word);
            }
        }
    } else {
        for (row, words) in bytes.rows().into_iter().zip(words.chunks_exact_mut(stride)) {
            pack(row.as_standard_layout().as_slice().unwrap_or_default(), 0..=0, words);
        }
    }
    Mask::from_words(width, height, words).map_err(solver_error)
}

/// Swaps ever smaller squares across the diagonal.
fn transposed(mut square: [u64; 64]) -> [u64; 64] {
    let mut low_halves = u64::from(u32::MAX);
    for side in [32, 16, 8, 4, 2, 1] {
        for upper in (0..64).filter(|row| row & side == 0) {
            let swapped = (square[upper] >> side ^ square[upper + side]) & low_halves;
            square[upper] ^= swapped << side;
            square[upper + side] ^= swapped;
        }
        low_halves ^= low_halves << (side / 2);
    }
    square
}

#[pyfunction]
pub fn find_in_mask(py: Python, query: &Query, bytes: PyReadonlyArray2<u8>) -> PyResult<Vec<Sides>> {
    let (bytes, question) = (bytes.as_array(), &query.question);
    let rects = py.detach(|| {
        grid::find_disjoint(&mask_of(bytes)?, &question.pixel_fit(), question.count).map_err(solver_error)
    })?;
    Ok(rects.into_iter().map(sides).collect())
}

#[pyfunction]
pub fn find_in_outline<'py>(
    py: Python<'py>,
    query: &Query,
    bytes: PyReadonlyArray2<u8>,
) -> PyResult<Bound<'py, PyArray2<f64>>> {
    query.question.check().map_err(solver_error)?;
    let bytes = bytes.as_array();
    let found = py.detach(|| query.question.solve_outline(&mask_of(bytes)?, Limits::DEFAULT).map_err(input_error))?;
    table(py, found.iter().map(|found| row(found, false)).collect())
}

/// The keywords of `inrect.crop` that say which pixels are inside.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct PixelOptions {
    background: Option<String>,
    fuzz: Option<f64>,
    default_fuzz: f64,
    min_alpha: Option<f64>,
    invert: bool,
    fill_holes: Option<bool>,
}

/// `pixels` are the bytes of an array of this shape and type. With 2 or 4 bands, the last is alpha.
#[pyfunction]
pub fn find_crop(
    py: Python,
    query: &Query,
    pixels: PyReadonlyArray1<u8>,
    shape: [usize; 3],
    dtype: &str,
    options: PixelOptions,
) -> PyResult<Option<Sides>> {
    use Sample::*;
    let names = ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f4", "f8"]
        .into_iter()
        .zip([U8, I8, U16, I16, U32, I32, U64, I64, F32, F64]);
    let sample = names
        .into_iter()
        .find_map(|(name, sample)| (name == dtype).then_some(sample))
        .ok_or_else(|| InputError::new_err("pass an array of numbers"))?;
    let PixelOptions { background, fuzz, default_fuzz, min_alpha, invert, fill_holes } = options;
    let background = background
        .map(|text| text.parse())
        .transpose()
        .map_err(|hint| OptionError::new_err(format!("background: {hint}")))?;
    let (pixels, [height, width, bands]) = (pixels.as_slice()?, shape);
    let layout = Layout {
        alpha: matches!(bands, 2 | 4).then(|| bands - 1),
        default_fuzz,
        ..Layout::new(width, height, sample, bands, 8 * sample.bytes() as u32)
    };
    py.detach(|| {
        let rule = Rule { background, fuzz, min_alpha, invert, ..Rule::default() };
        let mut grid =
            raster::from_pixels(layout, pixels, Request { rule: &rule, limits: Limits::DEFAULT, progress: &|_, _| () })
                .map_err(input_error)?;
        if fill_holes.unwrap_or(!grid.declared) {
            grid.fill_holes();
        }
        Ok(grid::find_centered(&grid.mask, &query.question.pixel_fit()).map_err(solver_error)?.map(sides))
    })
}
