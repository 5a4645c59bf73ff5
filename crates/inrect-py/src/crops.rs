//! Searches an image for crops or for labels, and straightens the crops that are rotated.

use inrect::grid::Mask;
use inrect_data::memory;
use inrect_data::pixels::{CropGrid, Georeference, Resample, SourceWindow};
use inrect_query::{Input, Record};
use numpy::PyArray1;
use pyo3::prelude::*;

use crate::images::{Image, classify};
use crate::session::{Presented, Session};
use crate::spelling::exception;

/// What is needed to cut the crops that a search has found.
#[pyclass(frozen, module = "inrect._native")]
pub struct Crops {
    /// The crop of each record, or `None` for a miss.
    grids: Vec<Option<CropGrid>>,
    mask: Mask,
    resample: Option<Resample>,
}

/// Classifies an image by the options of a [`Session`], and searches it.
#[pyfunction]
pub fn search_image<'py>(
    py: Python<'py>,
    session: &Session,
    image: Image,
) -> PyResult<(Presented<'py>, Crops)> {
    let (layout, bytes) = (image.layout()?, image.bytes.as_slice()?);
    let (request, grid) = (session.engine.request(), image.grid());
    let mut mask = Mask::new(0, 0);
    let solution = py.detach(|| {
        let mut image = classify(&layout, bytes, &request.pixel_rule())?;
        let valid = session.valid_pixels_on(&image.mask, image.frames, grid.as_ref())?;
        let solution = session.engine.solve_alone(Input::Image {
            image: &mut image,
            valid: valid.as_deref(),
            map: None,
        });
        mask = image.mask;
        solution
    });
    let records = solution.iter().flat_map(|solution| &solution.records);
    let crops = Crops {
        grids: records.map(Record::crop_grid).collect(),
        mask,
        resample: request.resample,
    };
    Ok((session.present(py, solution)?, crops))
}

#[pymethods]
impl Crops {
    /// Returns a crop's height and width, and also its x and y if it needs no resampling.
    fn place(&self, index: usize) -> Option<([usize; 2], Option<[usize; 2]>)> {
        let grid = self.grids[index]?;
        let corner = grid.as_rect().map(|rect| [rect.x, rect.y]);
        Some(([grid.size[1], grid.size[0]], corner))
    }

    /// Returns the affine transform from a crop's pixels to the image's. Its rows for x and y hold
    /// the change for one column, that for one row, and the offset.
    fn to_source(&self, index: usize) -> Option<[[f64; 3]; 2]> {
        let pixels = Georeference::new([[0.0, 1.0, 0.0], [0.0, 0.0, 1.0]], Default::default());
        let transform = self.grids[index]?.georeference(&pixels).transform;
        Some(transform.map(|[offset, by_column, by_row]| [by_column, by_row, offset]))
    }

    /// Tells whether a rotated crop of such an image copies the nearest pixels.
    fn takes_nearest(&self, is_georeferenced: bool, has_palette: bool) -> bool {
        Resample::chosen(self.resample, is_georeferenced, has_palette) == Resample::Nearest
    }

    /// Returns the bytes of a crop, resampled from an image of the size that was searched.
    fn straighten<'py>(
        &self,
        py: Python<'py>,
        index: usize,
        image: Image,
        is_nearest: bool,
    ) -> PyResult<Bound<'py, PyArray1<u8>>> {
        let Some(grid) = self.grids[index] else {
            return Ok(PyArray1::from_vec(py, Vec::new()));
        };
        let resample = if is_nearest {
            Resample::Nearest
        } else {
            Resample::Bicubic
        };
        let source = SourceWindow {
            layout: &image.layout()?,
            pixels: image.bytes.as_slice()?,
            corner: [0; 2],
        };
        let row_bytes = grid.size[0] * source.layout.pixel_bytes();
        let mut pixels = memory::zeroed(row_bytes * grid.size[1]).map_err(exception)?;
        py.detach(|| {
            for (y, row) in pixels.chunks_mut(row_bytes).enumerate() {
                grid.fill_row(y, resample, source, &self.mask, row);
            }
        });
        Ok(PyArray1::from_vec(py, pixels))
    }
}
