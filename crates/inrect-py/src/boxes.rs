//! Finds the largest box in a stack.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use inrect_data::Result;
use inrect_io::Source;
use inrect_io::raster::Frames;
use inrect_query::{BoxSearch, Volume};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};
use pythonize::pythonize;

use crate::files;
use crate::images::{self, Image};
use crate::interrupt::Interrupt;
use crate::options::value_of;
use crate::session::Presented;
use crate::spelling::{exception, worded};

/// A file with the meaning of its axes, the bytes of a TIFF, or an array of frames.
#[derive(FromPyObject)]
pub enum GivenStack<'py> {
    File(PathBuf, Option<String>),
    Tiff(Bound<'py, PyBytes>),
    Frames(Image<'py>),
}

/// Returns the records and the warnings. `None` stands for a stack without voxels.
#[pyfunction]
pub fn find_box<'py>(
    py: Python<'py>,
    stack: Option<GivenStack<'py>>,
    options: &Bound<PyDict>,
) -> PyResult<Presented<'py>> {
    let mut given = Vec::new();
    for (name, value) in options {
        given.push((name.extract::<String>()?, value_of(&value)?));
    }
    let given = given
        .iter()
        .map(|(name, value)| (name.as_str(), value.clone()));
    let interrupt = Arc::new(Interrupt::default());
    let polled = interrupt.clone();
    let search = BoxSearch::new(given).map_err(exception)?;
    let search = search.cancelled_when(Arc::new(move || polled.poll()));

    let (rule, mut warnings) = (search.pixel_rule(), Vec::new());
    let mut with_notes = |frames: Frames| {
        warnings = frames.notes;
        frames.images
    };
    let slices: Result<_> = match &stack {
        None => Ok(Vec::new()),
        Some(GivenStack::File(path, axes)) => py
            .detach(|| files::read_frames(files::source_of(path)?, axes.as_deref(), &rule))
            .map(&mut with_notes)
            .map_err(|error| error.within(path.display())),
        Some(GivenStack::Tiff(bytes)) => {
            let source = Source::from_bytes(Path::new("image.tif"), bytes.as_bytes().into());
            py.detach(|| files::read_frames(source, None, &rule))
                .map(&mut with_notes)
        }
        Some(GivenStack::Frames(image)) => {
            let (layout, bytes) = (image.layout()?, image.bytes.as_slice()?);
            py.detach(|| images::classify_frames(&layout, bytes, &rule))
        }
    };
    let volume = Volume::new(slices.map_err(exception)?);
    let records = py.detach(|| search.solve(&volume));
    interrupt.check()?;
    let warnings = warnings.iter().chain(&volume.warnings).map(worded);
    Ok((
        pythonize(py, &records.map_err(exception)?)?,
        warnings.collect(),
    ))
}
