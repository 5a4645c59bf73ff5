//! Connects the command's readers, engine and writers to the playground.
//!
//! Each function takes a call as JSON and the bytes of one input, and keeps nothing between calls.
//! A drawing comes as WKT. `playground/engine.ts` declares the same calls and replies.

mod call;
mod describe;
mod images;
mod layers;
mod puzzles;
mod reply;

use inrect_data::{Error, Result};
use inrect_io::output::Memory;
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

use call::{Call, Input, Kind};
use reply::{Reply, reply_to};

/// Says what kind of subject an input is, and returns what the page draws of it.
#[wasm_bindgen]
pub fn read(call: &str, bytes: Vec<u8>) -> String {
    reply_to(call, |call, reply| {
        let input = call.open(bytes)?;
        let (kind, other) = describe::kinds_of(call, &input)?;
        let mut subject = match kind {
            Kind::Shape => layers::read(call, &input, reply),
            Kind::Mask | Kind::Image => images::read(&input, reply),
            Kind::Board => puzzles::read_board(&input, reply),
            Kind::Floor => puzzles::read_floor(&input),
        }?;
        subject["kind"] = json!(kind);
        subject["other"] = json!(other);
        subject["format"] = json!(input.format.name());
        Ok(subject)
    })
}

/// Searches an input of a known kind.
#[wasm_bindgen]
pub fn solve(call: &str, bytes: Vec<u8>) -> String {
    reply_to(call, |call, reply| search(call, bytes, None, reply))
}

/// The reply to a call that writes a file, and the bytes of that file.
#[wasm_bindgen(getter_with_clone)]
pub struct Saved {
    pub reply: String,
    pub bytes: Vec<u8>,
}

/// Searches an input, and writes what the command writes with `-o`: the rectangles as GeoJSON, or
/// the crop if the call's output is named as an image is.
#[wasm_bindgen]
pub fn save(call: &str, bytes: Vec<u8>) -> Saved {
    let memory = Memory::default();
    let reply = reply_to(call, |call, reply| {
        search(call, bytes, Some(&memory), reply).map(|_| Value::Null)
    });
    let bytes = memory.into_bytes();
    Saved { reply, bytes }
}

fn search(
    call: &Call,
    bytes: Vec<u8>,
    output: Option<&Memory>,
    reply: &mut Reply,
) -> Result<Value> {
    let input: Input = call.open(bytes)?;
    match call
        .kind
        .ok_or_else(|| Error::new("the call has no kind"))?
    {
        Kind::Shape => layers::search(call, &input, output, reply),
        Kind::Mask | Kind::Image => images::search(call, &input, output, reply),
        Kind::Board => puzzles::flip(call, &input, reply),
        Kind::Floor => puzzles::corners(&input, reply),
    }
}
