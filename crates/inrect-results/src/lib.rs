//! The columns that results add to a layer, and the rows of a result.
//!
//! The command and the playground both write these. This crate is internal.

use std::sync::Arc;

use inrect_io::vector::{self, FieldType, Row};
use inrect_query::{Field, FieldValue, Outcome, Packing, Record, Request, Task};
use serde_json::{Value, json};

/// What a column holds.
#[derive(Clone, Copy)]
enum Content {
    /// The name of the input file.
    Source,
    Result(Field),
    /// The message that stands in the place of a result.
    Error,
}

#[derive(Clone)]
pub struct ResultColumns(Arc<[(Content, vector::Field)]>);

/// The rows of one result. A layout has one for each piece, which is made only as it is written.
pub struct Rows {
    row: Row,
    layout: Option<(Arc<Packing>, ResultColumns)>,
}

impl ResultColumns {
    pub fn new(request: &Request, has_several_sources: bool) -> Self {
        use FieldType::{Boolean, Integer, Real, Text};
        let is_pack = request.task == Task::Pack;
        let (has_rows, varies) = (
            request.pattern_or_default().has_rows(),
            request.varies("pattern"),
        );
        let of = Content::Result;
        let all = [
            (Content::Source, Text, has_several_sources),
            (of(Field::Row), Integer, is_pack && has_rows),
            (of(Field::Column), Integer, is_pack && has_rows),
            (of(Field::Turned), Boolean, is_pack && (!has_rows || varies)),
            (of(Field::Area), Real, true),
            (of(Field::Width), Real, true),
            (of(Field::Height), Real, true),
            (of(Field::Angle), Real, true),
            (of(Field::Outside), Integer, request.max_outside.is_some()),
            (of(Field::Count), Integer, is_pack),
            (
                of(Field::UpperBound),
                if is_pack { Integer } else { Real },
                true,
            ),
            (of(Field::Label), Integer, request.each_label),
            (of(Field::Part), Integer, request.each_part),
            (of(Field::Rank), Integer, request.is_ranked()),
            (of(Field::Repaired), Boolean, true),
            (Content::Error, Text, true),
        ];
        let mut columns = Vec::new();
        for (content, kind, is_wanted) in all {
            let name = match content {
                Content::Source => "source",
                Content::Result(field) => field.name(),
                Content::Error => "error",
            };
            if is_wanted {
                columns.push((
                    content,
                    vector::Field {
                        name: format!("rect_{name}"),
                        kind,
                    },
                ));
            }
        }
        Self(columns.into())
    }

    pub fn fields(&self) -> Vec<vector::Field> {
        self.0.iter().map(|(_, field)| field.clone()).collect()
    }

    /// Returns the columns that the layer of regions has after the input's.
    pub fn region_fields(&self) -> Vec<vector::Field> {
        let fits = vector::Field {
            name: "rect_fits".into(),
            kind: FieldType::Boolean,
        };
        let shared = self
            .0
            .iter()
            .filter(|(content, _)| !matches!(content, Content::Result(_)));
        std::iter::once(fits)
            .chain(shared.map(|(_, field)| field.clone()))
            .collect()
    }

    /// Returns the row of a region with this outcome or error. `row` has what the input gives.
    pub fn region_row(&self, row: Row, source: &str, result: Result<Outcome, &str>) -> Row {
        // Only a search that has ended can say no.
        let fits = match result {
            Ok(Outcome::Found) => json!(true),
            Ok(Outcome::NothingFits) => json!(false),
            Ok(Outcome::Undecided | Outcome::Bad) | Err(_) => Value::Null,
        };
        let shared = self.0.iter().filter_map(|(content, _)| match content {
            Content::Source => Some(json!(source)),
            Content::Error => Some(json!(result.err())),
            Content::Result(_) => None,
        });
        Row {
            results: std::iter::once(fits).chain(shared).collect(),
            ..row
        }
    }

    /// Returns the rows of a result, or of the error in its place. `row` has what the input gives.
    pub fn rows(&self, row: Row, source: &str, result: Result<&Record, &str>) -> Rows {
        let cell_of = |(content, column): &(Content, vector::Field)| match (*content, result) {
            (Content::Source, _) => json!(source),
            (Content::Error, Err(error)) => json!(error),
            (Content::Result(field), Ok(record)) => cell(record.get(field), column.kind),
            _ => Value::Null,
        };
        let packing = result
            .ok()
            .and_then(Record::packing)
            .filter(|packing| packing.count() > 0);
        Rows {
            row: Row {
                corners: result.ok().and_then(Record::outline),
                results: self.0.iter().map(cell_of).collect(),
                ..row
            },
            layout: packing.map(|packing| (packing.clone(), self.clone())),
        }
    }
}

impl Rows {
    pub fn each<E>(self, mut write: impl FnMut(Row) -> Result<(), E>) -> Result<(), E> {
        let Some((packing, columns)) = self.layout else {
            return write(self.row);
        };
        for piece in packing.pieces() {
            let mut row = self.row.clone();
            row.corners = Some(piece.outline);
            for ((content, column), value) in columns.0.iter().zip(&mut row.results) {
                if let Content::Result(field) = *content {
                    match piece.get(field) {
                        // The layout's own value stays.
                        FieldValue::Missing => {}
                        own => *value = cell(own, column.kind),
                    }
                }
            }
            write(row)?;
        }
        Ok(())
    }
}

/// Returns a value for a column of this type. A column of reals holds lengths in pixels too.
fn cell(value: FieldValue, kind: FieldType) -> Value {
    if kind == FieldType::Real {
        json!(value.as_number())
    } else {
        json!(value)
    }
}

/// These attributes may name a feature. The likeliest comes first.
pub const NAMES: [&str; 7] = ["name", "name_en", "title", "label", "naam", "nom", "nombre"];

/// Returns the attribute that most likely names the feature.
pub fn name_in(attributes: &vector::Attributes) -> Option<&Value> {
    let named = |name| {
        attributes
            .iter()
            .find(|(key, value)| key.eq_ignore_ascii_case(name) && !value.is_null())
    };
    NAMES.into_iter().find_map(named).map(|(_, value)| value)
}
