//! `corners` and `flip`.

use inrect::grid::{self, Lines, Shape};
use inrect::tiles;
use numpy::PyReadonlyArray2;
use pyo3::prelude::*;

use crate::masks::{Sides, mask_of, sides};
use crate::{InputError, OptionError, input_error, solver_error};

type Tiles = [[i64; 2]; 2];

/// The best two tiles anywhere, and inside.
#[pyfunction]
pub fn corners(py: Python, points: PyReadonlyArray2<i64>, anywhere: bool) -> PyResult<(Tiles, Option<Tiles>)> {
    let points = points.as_slice()?.as_chunks().0;
    let solve = || {
        Ok((
            tiles::anywhere(points)?.tiles(),
            (!anywhere).then(|| tiles::inside(points)).transpose()?.map(|pair| pair.tiles()),
        ))
    };
    py.detach(solve).map_err(solver_error)
}

#[derive(FromPyObject)]
pub enum Board<'py> {
    Text(String),
    Cells(PyReadonlyArray2<'py, u8>),
}

/// The block, and the rows and the columns to repaint.
#[pyfunction]
pub fn flip(py: Python, board: Board, lines: &str, shape: &str) -> PyResult<(Sides, Vec<usize>, Vec<usize>)> {
    let lines = match lines {
        "rows" => Lines::Rows,
        "columns" => Lines::Columns,
        "both" => Lines::Both,
        _ => return Err(OptionError::new_err("lines: pass \"rows\", \"columns\" or \"both\"")),
    };
    let shape = match shape {
        "square" => Shape::Square,
        "rectangle" => Shape::Rectangle,
        _ => return Err(OptionError::new_err("shape: pass \"square\" or \"rectangle\"")),
    };
    let mask = match &board {
        Board::Text(text) => py.detach(|| inrect_io::text::grid::read(text, None)).map_err(input_error)?.value,
        Board::Cells(cells) => {
            let cells = cells.as_array();
            py.detach(|| mask_of(cells))?
        }
    };
    let flip =
        py.detach(|| grid::flip(&mask, lines, shape)).ok_or_else(|| InputError::new_err("the board has no cells"))?;
    Ok((sides(flip.rect), flip.rows, flip.columns))
}
