//! Finds the columns that hold durations. Parquet has no type for those, so Arrow's libraries store
//! whole numbers, and keep the unit in a copy of Arrow's schema. `Schema.fbs` of Arrow's format
//! defines that copy.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use polars_arrow_format::ipc::planus::{self, ReadAsRoot};
use polars_arrow_format::ipc::{FieldRef, MessageHeaderRef, MessageRef, TimeUnit, TypeRef};

use super::footer::MAX_SCHEMA_ELEMENTS;
use super::guard::{damaged, guarded};
use crate::Result;

/// A message starts with these bytes and its length. Before Arrow 0.15 it had the length alone.
const CONTINUATION: [u8; 4] = [0xff; 4];

/// For each leaf of a column, the nanoseconds in its unit if it holds durations.
pub(super) type Units = Vec<Option<i128>>;

/// Returns the units of each column at the top of the schema, from the value of the key `ARROW:schema`.
pub(super) fn units_of_columns(encoded: &str) -> Result<Vec<Units>> {
    let unreadable = || damaged("its \"ARROW:schema\" metadata cannot be decoded");
    let bytes = BASE64_STANDARD.decode(encoded).map_err(|_| unreadable())?;
    let framed = bytes.strip_prefix(&CONTINUATION).unwrap_or(&bytes);
    let message = framed.get(size_of::<u32>()..).ok_or_else(unreadable)?;
    guarded(|| Ok(columns_in(message).ok().flatten()))?.ok_or_else(unreadable)
}

/// Returns `None` if the message is no schema, or has more fields than Parquet's schema may have.
fn columns_in(message: &[u8]) -> planus::Result<Option<Vec<Units>>> {
    let Some(MessageHeaderRef::Schema(schema)) = MessageRef::read_as_root(message)?.header()?
    else {
        return Ok(None);
    };
    // Fields refer to their children by offsets, so a small message can describe a huge tree.
    let mut count = 0;
    let mut columns = Vec::new();
    for column in schema.fields()?.into_iter().flatten() {
        let (mut pending, mut units) = (vec![column?], Vec::new());
        while let Some(field) = pending.pop() {
            let children = field.children()?.filter(|children| !children.is_empty());
            count += 1 + children.map_or(0, |children| children.len() as u64);
            if count > 2 * MAX_SCHEMA_ELEMENTS {
                return Ok(None);
            }
            match children {
                Some(children) => {
                    for child in children.iter().rev() {
                        pending.push(child?);
                    }
                }
                None => units.push(unit_of(field)?),
            }
        }
        columns.push(units);
    }
    Ok(Some(columns))
}

fn unit_of(field: FieldRef) -> planus::Result<Option<i128>> {
    let Some(TypeRef::Duration(duration)) = field.type_()? else {
        return Ok(None);
    };
    Ok(Some(match duration.unit()? {
        TimeUnit::Second => 1_000_000_000,
        TimeUnit::Millisecond => 1_000_000,
        TimeUnit::Microsecond => 1_000,
        TimeUnit::Nanosecond => 1,
    }))
}
