//! Reads the option `mask`, a second raster that says which pixels of every region are valid.

use std::path::PathBuf;

use inrect_data::Result;
use inrect_data::crs::Crs;
use inrect_data::pixels::Georeference;
use inrect_query::{Request, SecondRaster};
use numpy::PyReadonlyArray2;
use pyo3::prelude::*;

use crate::files::read_raster;
use crate::masks::mask_of;

/// The transform and the CRS of an xarray. `grid_of` in `_grid.py` derives them.
#[derive(FromPyObject)]
pub struct GivenGrid([[f64; 3]; 2], Option<String>);

impl GivenGrid {
    pub fn georeference(&self) -> Georeference {
        let crs = self.1.as_deref().map(Crs::from_name);
        Georeference::new(self.0, crs.unwrap_or_default())
    }
}

/// The value of the option. Python has already applied `valid` to an array.
#[derive(FromPyObject)]
pub enum GivenRaster<'py> {
    Array(PyReadonlyArray2<'py, u8>, Option<GivenGrid>),
    Path(PathBuf),
}

impl GivenRaster<'_> {
    pub fn read(&self, py: Python, request: &Request) -> Result<SecondRaster> {
        let (valid, map) = match self {
            Self::Array(array, grid) => {
                let bytes = array.as_array();
                let map = grid.as_ref().map(GivenGrid::georeference);
                (py.detach(|| mask_of(bytes))?, map)
            }
            Self::Path(path) => {
                let grid = py
                    .detach(|| read_raster(path, &request.rule_for_mask_option()))
                    .map_err(|error| error.within(path.display()).of_option("mask"))?;
                (grid.image.mask, grid.georeference)
            }
        };
        Ok(SecondRaster { valid, map })
    }
}
