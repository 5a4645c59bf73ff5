//! Reads and solves the two puzzles.

use inrect::grid::{self, Lines, Mask, Shape};
use inrect::tiles::Pair;
use inrect_data::geometry::corners_of_pixels;
use inrect_data::{Error, Result};
use inrect_io::text;
use inrect_query::Corners;
use serde_json::{Value, json};

use crate::call::{Call, Input};
use crate::images::cells_of;
use crate::reply::Reply;

fn board_of(input: &Input, reply: &mut Reply) -> Result<Mask> {
    let parsed = inrect_data::text::grid::read(&text::read(&input.source)?, None)?;
    reply.notes.extend(parsed.notes);
    Ok(parsed.value)
}

pub fn read_board(input: &Input, reply: &mut Reply) -> Result<Value> {
    cells_of(&board_of(input, reply)?)
}

pub fn read_floor(input: &Input) -> Result<Value> {
    let text = text::read(&input.source)?;
    Ok(json!({"tiles": Corners::of_text(&text, None, false)?.tiles, "text": text}))
}

pub fn flip(call: &Call, input: &Input, reply: &mut Reply) -> Result<Value> {
    let word = |name| call.options.get(name).and_then(Value::as_str);
    let lines = match word("lines") {
        Some("columns") => Lines::Columns,
        Some("both") => Lines::Both,
        _ => Lines::Rows,
    };
    let shape = match word("shape") {
        Some("rectangle") => Shape::Rectangle,
        _ => Shape::Square,
    };
    let board = board_of(input, reply)?;
    let flip = reply.timed(|| grid::flip(&board, lines, shape));
    let flip = flip.ok_or_else(|| Error::new("the board has no cells"))?;
    Ok(json!({
        "corners": corners_of_pixels(flip.rect),
        "size": [flip.rect.width, flip.rect.height],
        "rows": flip.rows,
        "columns": flip.columns,
    }))
}

pub fn corners(input: &Input, reply: &mut Reply) -> Result<Value> {
    let text = text::read(&input.source)?;
    let corners = reply.timed(|| Corners::of_text(&text, None, false))?;
    reply.notes.extend(corners.notes);
    // An area may have more digits than a number of JavaScript holds.
    let pair_of = |pair: Pair| {
        json!({
            "x": pair.x(),
            "y": pair.y(),
            "width": pair.width(),
            "height": pair.height(),
            "area": pair.area().to_string(),
            "tiles": pair.tiles(),
        })
    };
    Ok(json!({"anywhere": pair_of(corners.anywhere), "inside": corners.inside.map(pair_of)}))
}
