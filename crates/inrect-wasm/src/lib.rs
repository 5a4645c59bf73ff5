//! Connects the engine to `js/src`, which checks the types of the arguments. Calls and replies are
//! JSON, and pixels and rings travel beside them as arrays.

mod boxes;
mod call;
mod pixels;
mod puzzles;
mod reply;
mod text;

use inrect_data::geometry::{Geometry, Polygon};
use inrect_query::{Coordinates, Input, OPTIONS, Source};
use wasm_bindgen::prelude::wasm_bindgen;

use call::Call;
use reply::{Reply, reply_to};

/// Returns the JSON of the name and the type of value of each option that JavaScript has.
#[wasm_bindgen]
pub fn option_types() -> String {
    let rows = OPTIONS.iter().filter(|row| row.source != Source::Command);
    let types = Vec::from_iter(rows.map(|row| (row.name, row.value_type)));
    serde_json::to_string(&types).expect("names and types are plain strings")
}

/// Searches the region that the call itself holds.
#[wasm_bindgen]
pub fn solve_shape(call: &str) -> String {
    reply_to(|| {
        let call: Call = serde_json::from_str(call)?;
        let session = call.session()?;
        let (geometry, coordinates) = call.region(&session)?;
        let input = Input::Geometry(geometry, &coordinates);
        session
            .solve_alone_with_key(input, call.key(&session).as_ref())
            .map(Reply::of)
    })
}

/// Searches a polygon whose coordinates need not pass through text. In `rings`, each ring is its
/// number of points, and then their x and y. `heights` has the z of every point, or is empty.
#[wasm_bindgen]
pub fn solve_rings(call: &str, mut rings: &[f64], heights: Vec<f64>) -> String {
    let mut polygon = Polygon::new();
    while let Some(ring) = rings
        .split_off_first()
        .and_then(|&count| rings.split_off(..2 * count as usize))
    {
        polygon.push(ring.as_chunks().0.into());
    }
    let geometry = Geometry {
        polygons: vec![polygon],
        heights: vec![heights],
        ..Geometry::default()
    };
    reply_to(|| {
        let session = Call::session_of(call)?;
        session.request().stock(true)?;
        session
            .solve_alone(Input::Geometry(geometry, &Coordinates::default()))
            .map(Reply::of)
    })
}
