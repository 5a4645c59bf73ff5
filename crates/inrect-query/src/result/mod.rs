//! The results of a search, and the one list of their fields.

mod field;
mod packing;
mod proof;
mod record;

pub use field::{Field, FieldValue};
pub use packing::{Packing, PlacedPiece};
pub use record::{Found, Gain, Outcome, Record, Tolerated};
