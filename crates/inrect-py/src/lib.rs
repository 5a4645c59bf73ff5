//! Glue between the solvers and `python/inrect`, which checks types and builds the results. All work is done with the
//! GIL released.

mod batch;
mod fill;
mod masks;
mod puzzles;
mod query;

use pyo3::prelude::*;

pyo3::import_exception!(inrect._errors, InputError);
pyo3::import_exception!(inrect._errors, OptionError);

fn solver_error(error: inrect::Error) -> PyErr {
    match error {
        inrect::Error::Option { .. } => OptionError::new_err(error.to_string()),
        _ => InputError::new_err(error.to_string()),
    }
}

fn input_error(error: inrect_io::Error) -> PyErr {
    InputError::new_err(in_python_words(&error))
}

/// The shared code names the command's flags.
fn in_python_words(error: &impl ToString) -> String {
    error
        .to_string()
        .replace("--planar", "geographic=False")
        .replace("; --max-pixels raises it", "")
        .replace("--min-alpha", "min_alpha")
        .replace("--", "")
}

/// Runs the command, and returns its exit status.
#[pyfunction]
fn run_command(py: Python, arguments: Vec<std::ffi::OsString>) -> u8 {
    py.detach(|| inrect_cli::run(arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        batch::find_polygons,
        fill::find_in_filled,
        masks::{find_crop, find_in_mask, find_in_outline},
        puzzles::{corners, flip},
        query::Query,
        run_command,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
