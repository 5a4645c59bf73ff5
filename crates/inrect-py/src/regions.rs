//! Takes a region from Python, and decodes it for the engine.

use std::borrow::Cow;

use inrect::grid::Mask;
use inrect_data::crs::Crs;
use inrect_data::geometry::{self, Geometry, Point};
use inrect_data::pixels::Georeference;
use inrect_data::{Diagnostic, Result};
use inrect_query::{Container, Coordinates, Encoded, Geometries};
use numpy::PyReadonlyArray2;
use numpy::ndarray::ArrayView2;
use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};

use crate::arrow::NativePolygons;
use crate::files::{Content, File};
use crate::images::ClassifiedMask;
use crate::masks::mask_of;

/// A geometry as WKB, or as the text of WKT or GeoJSON.
#[derive(FromPyObject)]
pub enum EncodedGeometry {
    Binary(PyBackedBytes),
    Text(PyBackedStr),
}

impl EncodedGeometry {
    pub fn borrowed(&self) -> Encoded<'_> {
        match self {
            Self::Binary(bytes) => Encoded::Wkb(bytes),
            Self::Text(text) => Encoded::Text(text),
        }
    }
}

/// Tells whether GeoJSON with these geometries and no `crs` is in longitude and latitude. A bad
/// geometry has no say.
#[pyfunction]
pub fn is_lon_lat(geometries: Vec<EncodedGeometry>) -> bool {
    let mut decoded = geometries.iter().flat_map(|one| one.borrowed().decode());
    decoded.all(|one| one.vertices().all(geometry::is_lon_lat))
}

/// A region that is held by Python objects.
pub enum Given<'py> {
    Mask(PyReadonlyArray2<'py, u8>),
    Ring(PyReadonlyArray2<'py, f64>),
    Encoded(EncodedGeometry),
    File(Bound<'py, File>),
    Classified(Bound<'py, ClassifiedMask>),
}

/// A derived conversion would be slow, as it makes an exception for each form that does not match.
impl<'a, 'py> FromPyObject<'a, 'py> for Given<'py> {
    type Error = PyErr;

    fn extract(object: Borrowed<'a, 'py, PyAny>) -> PyResult<Self> {
        if let Ok(mask) = object.extract() {
            return Ok(Self::Mask(mask));
        }
        if let Ok(ring) = object.extract() {
            return Ok(Self::Ring(ring));
        }
        if let Ok(file) = object.cast::<File>() {
            return Ok(Self::File(file.to_owned()));
        }
        if let Ok(mask) = object.cast::<ClassifiedMask>() {
            return Ok(Self::Classified(mask.to_owned()));
        }
        object.extract().map(Self::Encoded)
    }
}

/// A borrowed region, which can be used without the GIL.
#[derive(Clone, Copy)]
pub enum View<'a> {
    Mask(MaskView<'a>),
    Geometry(GeometryView<'a>),
}

#[derive(Clone, Copy)]
pub enum MaskView<'a> {
    /// An array, which Python passes as it is only if no option concerns its values.
    Bytes(ArrayView2<'a, u8>),
    Classified(&'a ClassifiedMask),
}

#[derive(Clone, Copy)]
pub enum GeometryView<'a> {
    Ring(&'a [Point]),
    Encoded(Encoded<'a>),
    /// The one feature of a file.
    File(&'a Geometries),
    /// One row of an Arrow column.
    Arrow(&'a NativePolygons, usize),
}

impl Given<'_> {
    pub fn view(&self) -> PyResult<View<'_>> {
        Ok(match self {
            Self::Mask(mask) => View::Mask(MaskView::Bytes(mask.as_array())),
            Self::Classified(mask) => View::Mask(MaskView::Classified(mask.get())),
            Self::Ring(ring) => View::Geometry(GeometryView::Ring(ring.as_slice()?.as_chunks().0)),
            Self::Encoded(encoded) => View::Geometry(GeometryView::Encoded(encoded.borrowed())),
            Self::File(file) => match &file.get().content {
                Content::Mask(mask) => View::Mask(MaskView::Classified(mask)),
                Content::Geometries(geometries) => View::Geometry(GeometryView::File(geometries)),
            },
        })
    }
}

impl<'a> MaskView<'a> {
    pub fn decode(self) -> Result<(Cow<'a, Mask>, Option<&'a Georeference>)> {
        Ok(match self {
            Self::Bytes(bytes) => (Cow::Owned(mask_of(bytes)?), None),
            Self::Classified(image) => (Cow::Borrowed(&image.mask), image.map.as_ref()),
        })
    }

    /// Returns the grid that the second raster is fitted to.
    pub fn grid(self) -> Option<&'a Georeference> {
        match self {
            Self::Bytes(_) => None,
            Self::Classified(image) => image.map.as_ref().or(image.grid.as_deref()),
        }
    }

    pub fn frames(self) -> usize {
        match self {
            Self::Bytes(_) => 1,
            Self::Classified(image) => image.frames,
        }
    }

    /// Returns the warnings that classifying the pixels gave.
    pub fn warnings(self) -> &'a [Diagnostic] {
        match self {
            Self::Bytes(_) => &[],
            Self::Classified(image) => &image.warnings,
        }
    }
}

impl GeometryView<'_> {
    /// Decodes a geometry that comes alone.
    pub fn decode(self) -> Result<(Geometry, Coordinates)> {
        if let Self::Encoded(encoded) = self {
            let mut decoded = Geometries::decode(&[encoded], Container::Silent)?;
            return Ok((decoded.list.swap_remove(0), decoded.coordinates));
        }
        let (geometry, stated) = self.decode_member()?;
        Ok((geometry, stated.unwrap_or_default()))
    }

    /// Decodes a geometry of a series, without looking up its SRID. Returns it with what a file or
    /// GeoJSON states of its coordinates.
    pub fn decode_member(self) -> Result<(Geometry, Option<Coordinates>)> {
        Ok(match self {
            Self::Ring(ring) => {
                let geometry = Geometry {
                    polygons: vec![vec![ring.to_vec()]],
                    ..Geometry::default()
                };
                (geometry, None)
            }
            Self::Encoded(encoded) => (encoded.decode()?, encoded.geojson_crs().map(Into::into)),
            Self::Arrow(column, row) => (column.geometry(row)?, None),
            Self::File(Geometries { list, coordinates }) => (
                list.first().cloned().unwrap_or_default(),
                Some(coordinates.clone()),
            ),
        })
    }
}

/// Returns a name for the CRS that pyproj understands.
pub fn name_for_pyproj(crs: &Crs) -> Option<String> {
    let name = crs
        .wkt()
        .map(Into::into)
        .or_else(|| crs.code().map(ToString::to_string));
    name.filter(|_| !crs.says_nothing())
}
