//! Writes replies as JSON.

use inrect_data::geometry::Point;
use inrect_data::{Diagnostic, Kind, Result};
use inrect_query::{Outcome, Record, Request};
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::call::Call;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
}

/// What a reply has besides its value, even if the call fails.
#[derive(Default)]
pub struct Reply {
    pub notes: Vec<Diagnostic>,
    /// The time of the searches, without that of reading.
    milliseconds: f64,
}

impl Reply {
    pub fn timed<T>(&mut self, search: impl FnOnce() -> T) -> T {
        let start = now();
        let found = search();
        self.milliseconds += now() - start;
        found
    }
}

/// Runs `work` for the JSON of a call, and returns the JSON of its value or of its error.
pub fn reply_to(call: &str, work: impl FnOnce(&Call, &mut Reply) -> Result<Value>) -> String {
    let (mut reply, mut parsed) = (Reply::default(), Call::default());
    let outcome = serde_json::from_str(call)
        .map_err(Into::into)
        .and_then(|call| {
            parsed = call;
            work(&parsed, &mut reply)
        });
    let notes = Vec::from_iter(reply.notes.iter().map(|note| note.worded(&parsed)));
    let mut json = json!({"notes": notes, "milliseconds": reply.milliseconds});
    match outcome {
        Ok(value) => json["value"] = value,
        Err(error) => json["error"] = failure_of(&error, &parsed),
    }
    json.to_string()
}

/// Returns an error's message, and the option that is to blame if there is one.
pub fn failure_of(error: &Diagnostic, call: &Call) -> Value {
    let option = match error.kind {
        Kind::Option(name) => Some(name),
        _ => None,
    };
    json!({"message": error.worded(call), "option": option})
}

/// Returns what the page shows of a record. `place` moves its rectangles and cuts to where their
/// region is drawn.
pub fn result_of(
    record: &Record,
    request: &Request,
    place: impl FnOnce(&mut Vec<Vec<Point>>),
) -> Value {
    let packing = record.packing();
    let mut rectangles = Vec::from_iter(record.outlines().map(Vec::from));
    let count = rectangles.len();
    let cuts = packing.and_then(|packing| packing.cuts());
    rectangles.extend(cuts.into_iter().flatten().map(|ends| ends.to_vec()));
    place(&mut rectangles);
    let cuts = rectangles.split_off(count);
    let gains = record.gains.iter();
    let gains = gains.map(|gain| json!({"options": gain.options, "count": gain.count}));
    json!({
        "isUndecided": record.outcome() == Outcome::Undecided,
        "proof": (count > 0).then(|| request.proof_of(record)),
        "directions": request.directions_of(record),
        "area": record.area(),
        "size": record.size(),
        "angle": record.angle(),
        "corner": record.pixels().map(|rect| [rect.x, rect.y]),
        "rows": packing.and_then(|packing| packing.rows()),
        "isRepaired": record.repaired,
        "rectangles": rectangles,
        "cuts": cuts,
        "gains": Vec::from_iter(gains),
    })
}
