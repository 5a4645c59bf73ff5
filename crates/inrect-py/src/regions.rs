//! A region as Python hands it over.

use inrect_query::crs::Crs;
use inrect_query::geometry::{self, Geometry, Point};
use inrect_query::{Limits, Result};
use numpy::PyReadonlyArray2;
use numpy::ndarray::ArrayView2;
use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};

/// A geometry as WKB, or as the text of WKT or GeoJSON.
#[derive(FromPyObject)]
pub enum Encoded {
    Binary(PyBackedBytes),
    Text(PyBackedStr),
}

impl Encoded {
    pub fn decode(&self) -> Result<Geometry> {
        match self {
            Self::Binary(bytes) => geometry::wkb::parse(bytes, Limits::DEFAULT),
            Self::Text(text) => geometry::parse_text(text, Limits::DEFAULT),
        }
    }
}

pub enum Given<'py> {
    Mask(PyReadonlyArray2<'py, u8>),
    Ring(PyReadonlyArray2<'py, f64>),
    Encoded(Encoded),
}

/// By hand, since a derived one makes an exception for each form that it tries in vain.
impl<'a, 'py> FromPyObject<'a, 'py> for Given<'py> {
    type Error = PyErr;

    fn extract(object: Borrowed<'a, 'py, PyAny>) -> PyResult<Self> {
        if let Ok(mask) = object.extract() {
            return Ok(Self::Mask(mask));
        }
        if let Ok(ring) = object.extract() {
            return Ok(Self::Ring(ring));
        }
        object.extract().map(Self::Encoded)
    }
}

/// The same, for use without the GIL.
#[derive(Clone, Copy)]
pub enum View<'a> {
    Mask(ArrayView2<'a, u8>),
    Ring(&'a [Point]),
    Encoded(&'a Encoded),
}

impl Given<'_> {
    pub fn view(&self) -> PyResult<View<'_>> {
        Ok(match self {
            Self::Mask(mask) => View::Mask(mask.as_array()),
            Self::Ring(ring) => View::Ring(ring.as_slice()?.as_chunks().0),
            Self::Encoded(encoded) => View::Encoded(encoded),
        })
    }
}

impl View<'_> {
    /// Empty for a mask.
    pub fn geometry(self) -> Result<Geometry> {
        match self {
            Self::Mask(_) => Ok(Geometry::default()),
            Self::Ring(ring) => Ok(Geometry { polygons: vec![vec![ring.to_vec()]], ..Geometry::default() }),
            Self::Encoded(encoded) => encoded.decode(),
        }
    }
}

/// A series' own CRS comes first, since it does not update the SRIDs of its geometries.
pub fn crs_of(definition: Option<&str>, srid: Option<u32>) -> Crs {
    definition.map(Crs::from_name).or_else(|| srid.map(Crs::epsg)).unwrap_or_default()
}
