//! The options of one call, checked and indexed once, and the search of one region.

use std::sync::Arc;

use inrect_query::crs::Crs;
use inrect_query::geometry::Geometry;
use inrect_query::{Blockers, Limits, Request, Result, Solution, Subject};
use pyo3::prelude::*;
use pythonize::{depythonize, pythonize};

use crate::files::{Content, File};
use crate::interrupt::Interrupt;
use crate::regions::{Encoded, Given, View, crs_of};
use crate::spelling::{Worded, exception, worded};

#[pyclass(frozen, module = "inrect._native")]
pub struct Query {
    pub engine: inrect_query::Query,
    pub interrupt: Arc<Interrupt>,
}

/// Each record as a dict of the command's JSON keys, and the warnings.
pub type Presented<'py> = (Bound<'py, PyAny>, Vec<Worded>);

#[pymethods]
impl Query {
    /// `request` has the fields of the engine's `Request`.
    #[new]
    fn new(py: Python, request: &Bound<PyAny>, obstacles: Option<Things>) -> PyResult<Self> {
        let request = Request { allows_idle_tolerance: true, ..depythonize(request)? };
        let interrupt = Arc::new(Interrupt::default());
        let polled = interrupt.clone();
        let mut engine = inrect_query::Query::new(request, Limits::DEFAULT)
            .map_err(exception)?
            .cancelled_when(move || polled.poll());
        if let Some(obstacles) = obstacles {
            let blockers =
                py.detach(|| obstacles.decode().and_then(|(geometries, crs)| Blockers::new(geometries, crs)));
            engine = engine.avoiding(blockers.map_err(|error| exception(error.of_option("obstacles")))?);
        }
        Ok(Self { engine, interrupt })
    }

    fn solve<'py>(&self, py: Python<'py>, region: Given<'py>) -> PyResult<Presented<'py>> {
        let view = region.view()?;
        let solution = py.detach(|| {
            if let Some(mask) = view.mask() {
                return self.engine.solve(Subject::Mask(&*mask?));
            }
            let geometry = view.geometry()?;
            let mut measure = self.engine.measure(&view.crs(&geometry))?;
            if let View::File(file) = view {
                measure.units = measure.units.or(file.units.as_deref().map(Into::into));
            }
            let mut solution = self.engine.solve(Subject::Shape(&geometry.into_shape()?, &measure))?;
            solution.warnings.extend(measure.warning.into_iter().chain(self.engine.closing_warning()));
            Ok(solution)
        });
        self.present(py, solution)
    }
}

impl Query {
    pub fn present<'py>(&self, py: Python<'py>, solution: Result<Solution>) -> PyResult<Presented<'py>> {
        self.interrupt.check()?;
        let Solution { records, warnings } = solution.map_err(exception)?;
        Ok((pythonize(py, &records)?, warnings.iter().map(worded).collect()))
    }
}

/// Geometries with their CRS if they have one, or a file.
#[derive(FromPyObject)]
pub enum Things {
    File(Py<File>),
    Listed(Vec<Encoded>, Option<String>),
}

impl Things {
    fn decode(&self) -> Result<(Vec<Geometry>, Crs)> {
        let (encoded, crs) = match self {
            Self::File(file) => {
                let File { content, crs, .. } = file.get();
                return Ok((
                    if let Content::Geometries(all) = content { all.clone() } else { Vec::new() },
                    crs.clone(),
                ));
            }
            Self::Listed(encoded, crs) => (encoded, crs.as_deref()),
        };
        let mut geometries = encoded.iter().map(Encoded::decode).collect::<Result<Vec<_>>>()?;
        let srid = geometries.first().and_then(|first| first.srid);
        if crs.is_none() {
            geometries = geometries.into_iter().map(|geometry| geometry.in_layer_of(srid)).collect::<Result<_>>()?;
        }
        Ok((geometries, crs_of(crs, srid)))
    }
}
