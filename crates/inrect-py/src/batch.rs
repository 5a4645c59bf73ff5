//! Many polygons at once, on all cores, with results as one table of numbers.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use inrect_io::crs::{Crs, Space};
use inrect_io::question::{Found, Solution};
use inrect_io::vector::Point;
use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::query::{Encoded, Query};
use crate::{InputError, in_python_words, solver_error};

/// How soon Ctrl-C is noticed.
const PATIENCE: Duration = Duration::from_millis(30);

/// Area, width, height, angle, upper bound, capped, repaired, the centre and four corners.
const COLUMNS: usize = 17;
pub type Row = [f64; COLUMNS];

pub fn row(found: &Found, repaired: bool) -> Row {
    let (answer, mut row) = (found.answer, [f64::NAN; COLUMNS]);
    (row[0], row[4], row[5], row[6]) =
        (answer.area(), answer.upper_bound(), answer.is_capped().into(), repaired.into());
    if let Some((rectangle, (corners, centre))) = answer.rectangle().zip(found.points()) {
        row[1..4].copy_from_slice(&[rectangle.width(), rectangle.height(), rectangle.angle()]);
        row[7..9].copy_from_slice(&centre);
        row[9..].copy_from_slice(corners.as_flattened());
    }
    row
}

pub fn table<'py>(py: Python<'py>, rows: Vec<Row>) -> PyResult<Bound<'py, PyArray2<f64>>> {
    let count = rows.len();
    PyArray1::from_vec(py, rows.into_flattened()).reshape([count, COLUMNS])
}

/// By the index of a geometry.
type Messages = Vec<(usize, String)>;

/// The table, the errors, the warnings, whether it was solved on the ground, and the units.
type Results<'py> = (Bound<'py, PyArray2<f64>>, Messages, Messages, bool, Option<String>);

/// Geometry i is `others[i]` if there is one, and else the ring of `points` up to `ends[i]`. Each gives a row for each
/// of its results; a bad one gives a row of NaN.
#[pyfunction]
#[allow(clippy::too_many_arguments, reason = "a geometry comes in one of two forms, and its space in one of two")]
pub fn find_polygons<'py>(
    py: Python<'py>,
    query: &Query,
    points: PyReadonlyArray2<f64>,
    ends: PyReadonlyArray1<i64>,
    others: HashMap<usize, Encoded>,
    crs: Option<&str>,
    geographic: Option<bool>,
    threads: Option<usize>,
) -> PyResult<Results<'py>> {
    // Pixels round a ratio, so a batch of masks may have options that no polygon could meet.
    if ends.len() < 2 || !others.is_empty() || !points.is_empty() {
        query.question.check().map_err(solver_error)?;
    }
    let crs = crs.map(Crs::from_name).unwrap_or_default();
    let space = crs.space_if(geographic);
    let (points, ends): (&[Point], _) = (points.as_slice()?.as_chunks().0, ends.as_slice()?);
    let stop = AtomicBool::new(false);
    let solve = |index: usize| {
        let polygons = match others.get(&index) {
            Some(encoded) => encoded.decode()?.into_polygons()?,
            None => {
                let start = index.checked_sub(1).map_or(0, |before| ends[before]);
                vec![vec![points.get(start as usize..ends[index] as usize).unwrap_or_default().to_vec()]]
            }
        };
        query.question.solve(&polygons, space)
    };
    let solve = |index: usize| (!stop.load(Ordering::Relaxed)).then(|| solve(index));
    let solutions: Option<Vec<inrect_io::Result<Solution>>> = if ends.len() == 1 {
        py.detach(|| solve(0).map(|only| vec![only]))
    } else {
        // A pool of its own, unlike the global one, still has its threads after a fork.
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(cores, |threads| threads.min(cores))).build();
        let pool = pool.map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
        interruptible(py, &stop, || {
            pool.install(|| (0..ends.len()).into_par_iter().with_max_len(64).map(solve).collect())
        })?
    };
    let (mut rows, mut errors, mut warnings) = (Vec::with_capacity(ends.len()), Vec::new(), Vec::new());
    for (index, solution) in solutions.ok_or_else(|| InputError::new_err("interrupted"))?.into_iter().enumerate() {
        match solution {
            Ok(Solution { results, repaired, warning }) => {
                rows.extend(results.iter().map(|found| row(found, repaired)));
                warnings.extend(warning.map(|warning| (index, in_python_words(&warning))));
            }
            Err(error) => {
                rows.push([f64::NAN; COLUMNS]);
                errors.push((index, in_python_words(&error)));
            }
        }
    }
    Ok((table(py, rows)?, errors, warnings, space != Space::Planar, crs.units_in(space)))
}

/// Runs `work` on another thread, while this one looks for signals. On one, `stop` tells the work to wind up.
fn interruptible<T: Send>(py: Python, stop: &AtomicBool, work: impl FnOnce() -> T + Send) -> PyResult<T> {
    py.detach(|| {
        std::thread::scope(|scope| {
            let (sender, receiver) = channel();
            let worker = std::thread::Builder::new().spawn_scoped(scope, move || sender.send(work()).is_ok())?;
            loop {
                match receiver.recv_timeout(PATIENCE) {
                    Ok(result) => return Ok(result),
                    Err(RecvTimeoutError::Timeout) => {
                        Python::attach(|py| py.check_signals()).inspect_err(|_| stop.store(true, Ordering::Relaxed))?
                    }
                    Err(RecvTimeoutError::Disconnected) => {
                        return Err(PyRuntimeError::new_err(format!("the search failed: {:?}", worker.join())));
                    }
                }
            }
        })
    })
}
