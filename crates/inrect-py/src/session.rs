//! Makes the engine's `Session` for one call, and searches one region with it.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use inrect::grid::Mask;
use inrect_data::crs::Crs;
use inrect_data::pixels::Georeference;
use inrect_data::{AttributeTable, Error, Limits, Result};
use inrect_query::{
    Container, Coordinates, Geometries, Input, ObstacleLayer, Request, Role, SecondRaster,
    Solution, Value,
};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use pythonize::{depythonize, pythonize};

use crate::files::{Content, File};
use crate::images::{self, ClassifiedMask, Image};
use crate::interrupt::Interrupt;
use crate::options::value_of;
use crate::regions::{EncodedGeometry, Given, MaskView, View};
use crate::second_raster::GivenRaster;
use crate::solver::Column;
use crate::spelling::{Worded, exception, worded};

/// The checked options of one call, with its obstacles and its second raster.
#[pyclass(frozen, module = "inrect._native")]
pub struct Session {
    pub engine: inrect_query::Session,
    pub interrupt: Arc<Interrupt>,
    second_raster: Option<SecondRaster>,
    /// The value in the column to match, if the call has only one region.
    key: Option<Value>,
}

/// A list of records, each as a dict of the command's JSON keys, and the warnings.
pub type Presented<'py> = (Bound<'py, PyAny>, Vec<Worded>);

/// A layer of obstacles or of lines: a file, or geometries. Those come with their CRS if they have
/// one, the names of their attributes, and the columns that the options need.
#[derive(FromPyObject)]
pub enum GivenLayer {
    File(Py<File>),
    Listed(
        Vec<Option<EncodedGeometry>>,
        Option<String>,
        Vec<String>,
        HashMap<String, Column>,
    ),
}

#[pymethods]
impl Session {
    #[new]
    #[expect(
        clippy::too_many_arguments,
        reason = "Python passes each part of a call"
    )]
    fn new(
        py: Python,
        task: &Bound<PyAny>,
        options: &Bound<PyDict>,
        obstacles: Option<GivenLayer>,
        avoided: Vec<GivenLayer>,
        align_to: Option<GivenLayer>,
        mask: Option<GivenRaster>,
        key: Option<Bound<PyAny>>,
    ) -> PyResult<Self> {
        let mut request = Request::new(depythonize(task)?);
        for (name, value) in options {
            request
                .set(name.extract()?, value_of(&value)?)
                .map_err(exception)?;
        }
        let interrupt = Arc::new(Interrupt::default());
        let polled = interrupt.clone();
        let engine = inrect_query::Session::new(request, Limits::DEFAULT).map_err(exception)?;
        let mut engine = engine.cancelled_when(Arc::new(move || polled.poll()));

        let given = Role::assign(obstacles, avoided, align_to);
        if !given.is_empty() || engine.request().column_to_match().is_some() {
            let layers = py.detach(|| {
                given
                    .iter()
                    .map(|(role, layer)| layer.indexed(*role, engine.request()))
                    .collect::<Result<_>>()
            });
            engine = layers
                .and_then(|layers| engine.with_layers(layers))
                .map_err(exception)?;
        }
        let second_raster = match &mask {
            Some(mask) => Some(mask.read(py, engine.request())?),
            None => None,
        };
        Ok(Self {
            engine,
            interrupt,
            second_raster,
            key: key.as_ref().map(value_of).transpose()?,
        })
    }

    /// Returns the WKT of the sheet or the disc that the options give, if they give one. Fails if
    /// the caller has a region too.
    fn stock(&self, has_region: bool) -> PyResult<Option<String>> {
        let stock = self.engine.request().stock(has_region).map_err(exception)?;
        Ok(stock.map(|stock| stock.wkt))
    }

    /// Reads a file by the options of this `Session`. See [`File::read`].
    fn read_file(
        &self,
        py: Python,
        path: PathBuf,
        as_obstacles: bool,
        as_centre_lines: bool,
        columns: Vec<String>,
        axes: Option<&str>,
    ) -> PyResult<File> {
        File::read(
            py,
            &path,
            self.engine.request(),
            as_obstacles,
            as_centre_lines,
            &columns,
            axes,
        )
    }

    /// Returns the pixels that are inside by the options of this `Session`.
    fn classify(&self, py: Python, image: Image) -> PyResult<ClassifiedMask> {
        let (layout, bytes) = (image.layout()?, image.bytes.as_slice()?);
        let (rule, grid) = (self.engine.request().pixel_rule(), image.grid());
        let image = py
            .detach(|| images::classify(&layout, bytes, &rule))
            .map_err(exception)?;
        Ok(ClassifiedMask {
            grid: grid.map(Box::new),
            ..ClassifiedMask::new(image, None)
        })
    }

    /// Searches the only region that this `Session` is for.
    fn solve<'py>(&self, py: Python<'py>, region: Given<'py>) -> PyResult<Presented<'py>> {
        let view = region.view()?;
        let solution = py.detach(|| Ok(self.solve_alone(view)?.0));
        self.present(py, solution)
    }
}

impl Session {
    /// Searches the only region that this `Session` is for, and adds the warnings about the whole
    /// call. For a geometry it also returns what that says of its coordinates.
    pub fn solve_alone(&self, region: View) -> Result<(Solution, Option<Coordinates>)> {
        match region {
            View::Mask(view) => {
                let solution = self.solve_mask(view, |input| self.engine.solve_alone(input))?;
                Ok((solution, None))
            }
            View::Geometry(view) => {
                let (geometry, coordinates) = view.decode()?;
                let input = Input::Geometry(geometry, &coordinates);
                let solution = self.engine.solve_alone_with_key(input, self.key.as_ref())?;
                Ok((solution, Some(coordinates)))
            }
        }
    }

    /// Searches a mask with `solve`, and puts the warnings about its pixels first.
    pub fn solve_mask(
        &self,
        view: MaskView,
        solve: impl FnOnce(Input) -> Result<Solution>,
    ) -> Result<Solution> {
        let (mask, map) = view.decode()?;
        let valid = self.valid_pixels_on(&mask, view.frames(), view.grid())?;
        let valid = valid.as_deref();
        let mut solution = solve(Input::Mask { mask, valid, map })?;
        solution
            .warnings
            .splice(..0, view.warnings().iter().cloned());
        Ok(solution)
    }

    /// Returns the valid pixels of the second raster, if there is one, in the grid of a region.
    pub fn valid_pixels_on(
        &self,
        region: &Mask,
        frames: usize,
        map: Option<&Georeference>,
    ) -> Result<Option<Cow<'_, Mask>>> {
        let Some(raster) = &self.second_raster else {
            return Ok(None);
        };
        raster.check_frames(frames)?;
        raster.valid_pixels_on(region, map).map(Some)
    }

    /// Converts a solution for Python. Raises its error, or what Ctrl-C raised during the search.
    pub fn present<'py>(
        &self,
        py: Python<'py>,
        solution: Result<Solution>,
    ) -> PyResult<Presented<'py>> {
        self.interrupt.check()?;
        let Solution { records, warnings } = solution.map_err(exception)?;
        Ok((
            pythonize(py, &records)?,
            warnings.iter().map(worded).collect(),
        ))
    }
}

impl GivenLayer {
    /// Decodes the geometries, and builds their spatial index.
    fn indexed(&self, role: Role, request: &Request) -> Result<ObstacleLayer> {
        let name = match role {
            Role::Avoid(index) => Some(format!("pair {index}")),
            Role::Obstacles | Role::AlignTo => None,
        };
        let layer = self.decode().and_then(|(geometries, table)| {
            ObstacleLayer::with_attributes(role, name.clone(), geometries, &table, request)
        });
        layer.map_err(|error| {
            name.iter()
                .fold(error, Error::within)
                .of_option(role.option())
        })
    }

    fn decode(&self) -> Result<(Geometries, Cow<'_, AttributeTable>)> {
        match self {
            Self::File(file) => match &file.get().content {
                Content::Geometries(all) => Ok((all.clone(), Cow::Borrowed(&file.get().table))),
                Content::Mask(_) => {
                    unreachable!("a file of obstacles is always read as geometries")
                }
            },
            Self::Listed(listed, crs, names, columns) => {
                let container = match crs {
                    Some(definition) => Container::States(Crs::from_name(definition)),
                    None => Container::Silent,
                };
                let present = listed.iter().flatten().map(EncodedGeometry::borrowed);
                let mut geometries = Geometries::decode(&Vec::from_iter(present), container)?;
                // A missing geometry keeps its place, so that the others stay with their rows.
                let mut decoded = geometries.list.into_iter();
                let next = |one: &Option<_>| one.as_ref().and_then(|_| decoded.next());
                geometries.list = listed
                    .iter()
                    .map(next)
                    .map(Option::unwrap_or_default)
                    .collect();
                let values_of = |(name, column): (&String, &Column)| {
                    let values = (0..listed.len()).map(|row| column.get(row).into());
                    (name.clone(), values.collect())
                };
                let (names, columns) = (names.clone(), columns.iter().map(values_of).collect());
                Ok((
                    geometries,
                    Cow::Owned(AttributeTable {
                        names,
                        columns,
                        has_decimal_commas: false,
                    }),
                ))
            }
        }
    }
}
