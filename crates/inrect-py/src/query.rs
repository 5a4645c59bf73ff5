//! The options of one call, checked and indexed once.

use inrect::polygon::{Angles, Options};
use inrect_io::Limits;
use inrect_io::question::{Blockers, Question};
use inrect_io::vector::{self, Geometry};
use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};

use crate::{OptionError, in_python_words, solver_error};

/// A geometry as WKB, or as the text of WKT or GeoJSON.
#[derive(FromPyObject)]
pub enum Encoded {
    Binary(PyBackedBytes),
    Text(PyBackedStr),
}

impl Encoded {
    pub fn decode(&self) -> inrect_io::Result<Geometry> {
        match self {
            Self::Binary(bytes) => vector::wkb::parse(bytes, Limits::DEFAULT),
            Self::Text(text) => vector::parse_text(text, Limits::DEFAULT),
        }
    }
}

#[pyclass(frozen, module = "inrect._native")]
pub struct Query {
    pub question: Question,
    /// Whether a mask is searched through its outline.
    #[pyo3(get)]
    is_turned: bool,
}

#[pymethods]
impl Query {
    /// `sizes` are the least, the greatest and the exact one.
    #[new]
    #[allow(clippy::too_many_arguments, reason = "they are the keywords of inrect.find")]
    fn new(
        py: Python,
        angle: &str,
        aspect: Option<&str>,
        sizes: [Option<[f64; 2]>; 3],
        contains: Option<[f64; 2]>,
        margin: f64,
        clearance: f64,
        tolerance: f64,
        count: usize,
        obstacles: Option<Vec<Encoded>>,
    ) -> PyResult<Self> {
        let fit = inrect_io::question::fit(aspect.map(str::parse).transpose().map_err(solver_error)?, sizes, margin);
        let angles: Angles = angle.parse().map_err(solver_error)?;
        let is_turned = angles != Angles::default();
        let options = Options::new().angles(angles).tolerance(tolerance).clearance(clearance);
        options.check().map_err(solver_error)?;
        let index = |all: &Vec<Encoded>| Blockers::new(all.iter().map(Encoded::decode).collect::<Result<Vec<_>, _>>()?);
        let obstacles = py.detach(|| obstacles.as_ref().map(index).transpose());
        let obstacles =
            obstacles.map_err(|error| OptionError::new_err(format!("obstacles: {}", in_python_words(&error))))?;
        Ok(Self { question: Question { options, fit, contains, count, each_part: false, obstacles }, is_turned })
    }
}
