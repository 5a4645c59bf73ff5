//! Reads the option `mask`, a second raster that says which pixels of every region are valid.

use std::path::PathBuf;

use inrect_data::crs::Crs;
use inrect_data::pixels::{ClassifiedImage, Georeference};
use inrect_query::{Request, SecondRaster};
use numpy::PyReadonlyArray2;
use pyo3::prelude::*;

use crate::files::read_raster;
use crate::images::{self, Image};
use crate::masks::mask_of;
use crate::spelling::exception;

/// The transform and the CRS of an xarray. `grid_of` in `_grid.py` derives them.
#[derive(FromPyObject)]
pub struct GivenGrid([[f64; 3]; 2], Option<String>);

impl GivenGrid {
    pub fn georeference(&self) -> Georeference {
        let crs = self.1.as_deref().map(Crs::from_name);
        Georeference::new(self.0, crs.unwrap_or_default())
    }
}

/// The value of the option: a mask, a stack or the values that `valid` chooses from, or a file.
#[derive(FromPyObject)]
pub enum GivenRaster<'py> {
    Array(PyReadonlyArray2<'py, u8>, Option<GivenGrid>),
    Values(Image<'py>, Option<GivenGrid>),
    Path(PathBuf),
}

impl GivenRaster<'_> {
    pub fn read(&self, py: Python, request: &Request) -> PyResult<SecondRaster> {
        let rule = request.rule_for_mask_option();
        let (image, map) = match self {
            Self::Array(array, grid) => {
                let bytes = array.as_array();
                let mask = py.detach(|| mask_of(bytes)).map_err(exception)?;
                let map = grid.as_ref().map(GivenGrid::georeference);
                (ClassifiedImage::new(mask, String::new(), true), map)
            }
            Self::Values(image, grid) => {
                let (layout, bytes) = (image.layout()?, image.bytes.as_slice()?);
                let image = py.detach(|| images::classify(&layout, bytes, &rule));
                (
                    image.map_err(exception)?,
                    grid.as_ref().map(GivenGrid::georeference),
                )
            }
            Self::Path(path) => {
                let grid = py
                    .detach(|| read_raster(path, &rule))
                    .map_err(|error| exception(error.within(path.display()).of_option("mask")))?;
                (grid.image, grid.georeference)
            }
        };
        Ok(SecondRaster::new(image, map))
    }
}
