//! The engine behind every front end. A front end fills a [`Request`], makes a [`Session`] of it,
//! and solves each [`Input`] into [`Record`]s.
//!
//! ```
//! use inrect_data::Limits;
//! use inrect_query::{Coordinates, Encoded, Input, Request, Session, Task};
//!
//! let mut request = Request::new(Task::Find);
//! request.set("aspect", "2:1".into()).unwrap();
//! let session = Session::new(request, Limits::DEFAULT).unwrap();
//!
//! let plot = Encoded::Text("POLYGON((0 0, 10 0, 10 6, 0 6, 0 0))").decode().unwrap();
//! let solution = session.solve(Input::Geometry(plot, &Coordinates::default())).unwrap();
//! assert_eq!(solution.records[0].area(), 50.0);
//! assert!(session.finish().unwrap().is_empty());
//! ```
//!
//! | Module | Job |
//! |---|---|
//! | `request` | Holds the table of options, and what each option means |
//! | `result` | Holds records, and the list of their fields |
//! | `session` | Is what the front ends call |
//! | `query` | Runs the solvers for one set of values |
//! | `refine` | Flattens curves where they decide the answer |
//! | `geometries`, `series`, `measure` | Decide an input's CRS, and how its lengths are measured |
//! | `obstacles`, `intersection` | Hold obstacles, and the pixels that images have in common |
//! | `second_raster` | Fits the raster of the option `mask` to an image |
//! | `boxes` | Finds the largest box in a stack |
//! | `corners` | Solves the puzzle of the tiles from a text |
//!
//! The engine opens no files, starts no threads and needs no C. It is internal, and its Rust API
//! changes without notice. Depend on `inrect` instead.

mod boxes;
mod corners;
mod geometries;
mod intersection;
mod measure;
mod obstacles;
mod query;
mod refine;
mod request;
mod result;
mod second_raster;
mod series;
mod session;
#[cfg(test)]
mod tests;
mod warning;

pub use boxes::{BoxRecord, BoxSearch, Volume};
pub use corners::Corners;
pub use geometries::{Container, Coordinates, Encoded, Geometries, check_same_crs};
pub use intersection::Intersection;
pub use measure::Measure;
pub use obstacles::{ObstacleLayer, Role};
pub use query::Solution;
pub use request::{
    Attributes, Distance, InputKind, Key, Near, OPTIONS, OptionRow, Request, Slope, Source, Stock,
    Task, Value, ValueType,
};
pub use result::{
    Field, FieldValue, Found, Gain, Outcome, Packing, PlacedPiece, Record, Tolerated,
};
pub use second_raster::SecondRaster;
pub use series::Series;
pub use session::{Input, Session};
pub use warning::{Counted, Tally};
