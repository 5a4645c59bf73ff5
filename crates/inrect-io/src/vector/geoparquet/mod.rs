//! Reads GeoParquet 1.0 and 1.1, and Parquet files whose columns have the logical type `GEOMETRY`.
//!
//! The `parquet` crate decodes the values of each leaf column. `rows` reads them in batches of
//! bounded size, and a feature is put together from its batch on any thread: its geometry from WKB
//! or by `geoarrow`, and its attributes by `nested` and `scalar`.

mod calendar;
mod columns;
mod durations;
mod footer;
mod geoarrow;
mod guard;
mod leaf;
mod nested;
mod pages;
mod rows;
mod scalar;
#[cfg(test)]
mod tests;
pub(super) mod write;

use std::sync::Arc;

use parquet::schema::types::SchemaDescriptor;
use serde_json::Value;

use super::names::without_repeats;
use super::{Field, FieldType, Layer, ReadOptions};
use crate::{Result, Source};
use columns::Metadata;
use nested::Node;
use rows::{Plan, Rows};

pub(super) fn open(source: &Source, options: ReadOptions) -> Result<Layer> {
    let footer = footer::read(source)?;
    let metadata = Metadata::new(footer.file_metadata())?;
    let geometry = metadata.geometry_column(options.layer)?;
    let schema = footer.file_metadata().schema_descr();
    let columns = schema.root_schema().get_fields();
    let names = without_repeats(columns.iter().map(|one| one.name().into()).collect());

    let durations = metadata.units_of_durations()?;
    let mut leaves = leaves_of(schema, geometry.index);
    let (mut id, mut attributes, mut fields) = (None, Vec::new(), Vec::new());
    for (index, (column, name)) in columns.iter().zip(names).enumerate() {
        let is_id = metadata.id_column() == Some(&name);
        let is_wanted = options.wants_attribute(&name) && !metadata.is_covering(&name);
        let own_leaves = leaves_of(schema, index);
        if index == geometry.index || !(is_id || is_wanted) || own_leaves.is_empty() {
            continue;
        }
        let mut node = Node::of_column(column, leaves.len())
            .map_err(|error| error.within(format_args!("column {name:?}")))?;
        if let Some(Some(units)) = durations.get(index) {
            node.take_as_durations(units)
                .map_err(|error| error.within(format_args!("column {name:?}")))?;
        }
        leaves.extend(own_leaves);
        if is_id {
            id = Some(node);
        } else {
            let kind = node.field_type();
            fields.push(Field { name, kind });
            attributes.push(node);
        }
    }
    let range_index = metadata.range_index.filter(|range| match &range.name {
        Some(name) => {
            options.wants_attribute(name) && columns.iter().all(|column| column.name() != name)
        }
        None => id.is_none(),
    });
    if let Some(name) = range_index.as_ref().and_then(|range| range.name.clone()) {
        let kind = FieldType::Integer;
        fields.push(Field { name, kind });
    }
    let blank = |field: &Field| (field.name.clone(), Value::Null);
    let plan = Plan {
        leaves,
        encoding: geometry.encoding,
        crs: geometry.crs.clone(),
        id,
        attributes,
        range_index,
        blank_attributes: fields.iter().map(blank).collect(),
        limits: options.limits,
    };
    Ok(Layer {
        crs: geometry.crs,
        notes: geometry.notes,
        fields,
        ..Layer::new(Rows::new(source, footer, Arc::new(plan)))
    })
}

/// Returns the indices of the leaf columns that make up a column at the top of the schema.
fn leaves_of(schema: &SchemaDescriptor, column: usize) -> Vec<usize> {
    (0..schema.num_columns())
        .filter(|&leaf| schema.get_column_root_idx(leaf) == column)
        .collect()
}
