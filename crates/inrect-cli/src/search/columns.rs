//! The columns that `-o` adds to a layer.

use inrect_io::vector::{Attributes, Field, Kind};
use inrect_query::{Record, Request};
use serde_json::{Value, json};

pub struct Columns(pub Vec<Field>);

impl Columns {
    pub fn new(request: &Request, has_several_sources: bool) -> Self {
        let measures = ["area", "width", "height", "angle", "upper_bound"].map(|name| (name, Kind::Real));
        let places = [request.each_part.then_some("part"), request.has_count().then_some("rank")];
        let places = places.into_iter().flatten().map(|name| (name, Kind::Integer));
        let all = measures.into_iter().chain(places).chain([("repaired", Kind::Boolean), ("error", Kind::Text)]);
        let all = has_several_sources.then_some(("source", Kind::Text)).into_iter().chain(all);
        Self(all.map(|(name, kind)| Field { name: format!("rect_{name}"), kind }).collect())
    }

    /// For a result, or for the error that stands in its place.
    pub fn row(&self, source: &str, result: Result<&Record, &str>) -> Attributes {
        let value = |name: &str| match (name, result) {
            ("rect_source", _) => json!(source),
            ("rect_error", Err(error)) => json!(error),
            ("rect_area", Ok(record)) => json!(record.area()),
            ("rect_width", Ok(record)) => json!(record.size().map(|[width, _]| width)),
            ("rect_height", Ok(record)) => json!(record.size().map(|[_, height]| height)),
            ("rect_angle", Ok(record)) => json!(record.angle()),
            ("rect_upper_bound", Ok(record)) => json!(record.upper_bound()),
            ("rect_part", Ok(record)) => json!(record.part),
            ("rect_rank", Ok(record)) => json!(record.rank),
            ("rect_repaired", Ok(record)) => json!(record.repaired),
            _ => Value::Null,
        };
        self.0.iter().map(|field| (field.name.clone(), value(&field.name))).collect()
    }
}
