//! What a user asks for: the table of options, and all that follows from it.
//!
//! | File | Job |
//! |---|---|
//! | `table.rs` | Lists every option, with its type and where it applies. It defines [`Request`] |
//! | `value.rs` | Holds a value as a front end passes it, before it has a type |
//! | `syntax.rs` | Turns such a value into an option's type |
//! | `set.rs` | Fills a request by name, also from a feature's attributes |
//! | `key.rs` | Compares the values that pair obstacles with regions |
//! | `checks.rs` | Refuses options that do not apply, or that contradict each other |
//! | `solver.rs` | Passes the options on to the solvers |
//! | `map_units.rs`, `pixel_scale.rs` | Convert lengths and points from a map to its pixels |

mod checks;
mod key;
mod map_units;
mod pixel_scale;
mod set;
mod solver;
mod stock;
mod syntax;
mod table;
#[cfg(test)]
mod tests;
mod value;

pub use key::Key;
pub(crate) use set::no_such_column;
pub use stock::Stock;
pub use syntax::{Distance, Near, Slope, ValueType};
pub(crate) use syntax::{read_distance, read_switch};
pub use table::{InputKind, OPTIONS, OptionRow, Request, Source, Task};
pub use value::{Attributes, Value};
