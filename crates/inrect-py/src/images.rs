//! Takes an array of pixels from Python, and decides which of them are inside.

use inrect::grid::Mask;
use inrect_data::pixels::{
    self, ClassifiedImage, Compression, Georeference, NoData, PixelLayout, PixelRule, ReadOptions,
    Sample,
};
use inrect_data::{Diagnostic, Limits, Result};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

use crate::second_raster::GivenGrid;
use crate::spelling::InputError;

/// An array's bytes, and what they mean. `describe` in `_pixels.py` makes it.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Image<'py> {
    pub bytes: PyReadonlyArray1<'py, u8>,
    /// The height, the width and the number of bands. A stack has the bytes of several such frames.
    shape: [usize; 3],
    dtype: String,
    /// The type whose range gives white. It differs from `dtype` if masked values became NaN.
    original_dtype: String,
    /// Whether the last band is alpha.
    alpha: bool,
    is_jpeg: bool,
    nodata: Option<f64>,
    grid: Option<GivenGrid>,
}

/// The inside pixels of an image, which Python can pass back as a region.
#[pyclass(frozen, module = "inrect._native")]
pub struct ClassifiedMask {
    pub mask: Mask,
    /// The number of frames whose common pixels the mask holds.
    pub frames: usize,
    pub map: Option<Georeference>,
    /// The grid of an xarray. It only fits the second raster, and results do not refer to it.
    pub grid: Option<Box<Georeference>>,
    /// The warnings join those of the search, so that a batch gives each only once.
    pub warnings: Vec<Diagnostic>,
}

impl ClassifiedMask {
    pub fn new(image: ClassifiedImage, map: Option<Georeference>) -> Self {
        Self {
            mask: image.mask,
            frames: image.frames,
            map,
            grid: None,
            warnings: image.warnings,
        }
    }
}

#[pymethods]
impl ClassifiedMask {
    /// Tells whether the same pixels are inside.
    fn __eq__(&self, other: &Self) -> bool {
        self.mask == other.mask
    }

    /// Returns the memory that the mask takes, as a NumPy array's attribute of this name does.
    #[getter]
    fn nbytes(&self) -> usize {
        self.mask.width().div_ceil(64) * 8 * self.mask.height()
    }
}

impl Image<'_> {
    pub fn grid(&self) -> Option<Georeference> {
        self.grid.as_ref().map(GivenGrid::georeference)
    }

    pub fn layout(&self) -> PyResult<PixelLayout> {
        let ([height, width, bands], original) = (self.shape, sample_of(&self.original_dtype)?);
        Ok(PixelLayout {
            sample: sample_of(&self.dtype)?,
            alpha: self.alpha.then(|| bands - 1),
            nodata: self.nodata.map(NoData::Shared),
            compression: if self.is_jpeg {
                Compression::Jpeg
            } else {
                Compression::Lossless
            },
            ..PixelLayout::new(width, height, original, bands, 8 * original.bytes() as u32)
        })
    }
}

fn sample_of(dtype: &str) -> PyResult<Sample> {
    use Sample::*;
    let names = ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f4", "f8"];
    let mut samples = names
        .into_iter()
        .zip([U8, I8, U16, I16, U32, I32, U64, I64, F32, F64]);
    let sample = samples.find_map(|(name, sample)| (name == dtype).then_some(sample));
    sample.ok_or_else(|| InputError::new_err("pass an array of numbers"))
}

/// Returns the options for reading pixels by a rule, with the default limits and no progress bar.
pub fn read_options(rule: &PixelRule) -> ReadOptions<'_> {
    ReadOptions {
        rule,
        limits: Limits::DEFAULT,
        progress: &|_, _| (),
    }
}

/// Decides which pixels are inside. It does not need the GIL.
pub fn classify(layout: &PixelLayout, bytes: &[u8], rule: &PixelRule) -> Result<ClassifiedImage> {
    pixels::classify(layout, bytes, read_options(rule))
}

/// Decides which pixels of each frame are inside. It does not need the GIL.
pub fn classify_frames(
    layout: &PixelLayout,
    bytes: &[u8],
    rule: &PixelRule,
) -> Result<Vec<ClassifiedImage>> {
    pixels::classify_frames(layout, bytes, read_options(rule))
}
