//! The rectangle of a crop, for pixels in an array.

use inrect_query::pixels::{self, Layout, Reading, Sample};
use inrect_query::{Limits, Subject};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

use crate::query::{Presented, Query};
use crate::spelling::InputError;

/// What an array's bytes mean.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Image {
    /// Height, width and bands.
    shape: [usize; 3],
    dtype: String,
    /// The type whose range gives white. It differs where masked values were turned into NaN.
    original_dtype: String,
    /// Whether the last band is alpha.
    alpha: bool,
    default_fuzz: f64,
}

fn sample_of(dtype: &str) -> PyResult<Sample> {
    use Sample::*;
    let names = ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f4", "f8"];
    let mut samples = names.into_iter().zip([U8, I8, U16, I16, U32, I32, U64, I64, F32, F64]);
    let sample = samples.find_map(|(name, sample)| (name == dtype).then_some(sample));
    sample.ok_or_else(|| InputError::new_err("pass an array of numbers"))
}

#[pyfunction]
pub fn find_crop<'py>(
    py: Python<'py>,
    query: &Query,
    bytes: PyReadonlyArray1<u8>,
    image: Image,
) -> PyResult<Presented<'py>> {
    let (bytes, [height, width, bands], original) = (bytes.as_slice()?, image.shape, sample_of(&image.original_dtype)?);
    let layout = Layout {
        sample: sample_of(&image.dtype)?,
        alpha: image.alpha.then(|| bands - 1),
        default_fuzz: image.default_fuzz,
        ..Layout::new(width, height, original, bands, 8 * original.bytes() as u32)
    };
    let engine = &query.engine;
    let solution = py.detach(|| {
        let reading = Reading { rule: engine.rule(), limits: Limits::DEFAULT, progress: &|_, _| () };
        let mut judged = pixels::judge(layout, bytes, reading)?;
        engine.prepare(&mut judged);
        let mut solution = engine.solve(Subject::Mask(&judged.mask))?;
        solution.warnings.extend(judged.warning);
        Ok(solution)
    });
    query.present(py, solution)
}
