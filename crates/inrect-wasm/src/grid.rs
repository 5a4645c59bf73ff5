//! Reads a grid from text, for `flip`.

use inrect_data::text::{self, Parsed};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::reply::{Reply, reply_to, worded};

/// Reads the text of a grid, and returns its rows as strings of `0` and `1`.
#[wasm_bindgen]
pub fn read_grid(text: &str) -> String {
    reply_to(|| {
        let Parsed { value: mask, notes } = text::grid::read(text, None)?;
        let row = |y| {
            (0..mask.width())
                .map(|x| if mask.get(x, y) { '1' } else { '0' })
                .collect::<String>()
        };
        Ok(Reply {
            value: Vec::from_iter((0..mask.height()).map(row)),
            warnings: worded(&notes),
        })
    })
}
