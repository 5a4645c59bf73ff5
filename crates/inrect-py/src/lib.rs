//! Connects the engine to `python/inrect`, which checks the types of the arguments and builds the
//! results. Every search runs with the GIL released.

mod arrow;
mod batch;
mod boxes;
mod crops;
mod drawing;
mod files;
mod fill;
mod images;
mod interrupt;
mod layer_file;
mod layouts;
mod masks;
mod metadata;
mod options;
mod puzzles;
mod regions;
mod result_table;
mod second_raster;
mod session;
mod solver;
mod spelling;

use pyo3::prelude::*;

/// Runs the command, and returns its exit status.
#[pyfunction]
fn run_command(py: Python, arguments: Vec<std::ffi::OsString>) -> u8 {
    py.detach(|| inrect_cli::run(arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        arrow::{ArrowTable, arrow_stream},
        batch::Batch,
        boxes::find_box,
        crops::search_image,
        drawing::draw,
        files::{File, has_several_pages},
        fill::find_in_filled,
        images::ClassifiedMask,
        layer_file::LayerFile,
        layouts::pack,
        metadata::MetadataFilter,
        options::option_types,
        puzzles::{corners, corners_of_text, flip},
        regions::is_lon_lat,
        run_command,
        session::Session,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
