//! Puts the value of an attribute together from its leaves. Lists, structs and maps become JSON.
//!
//! The section "Nested Types" of Parquet's `LogicalTypes.md` says how lists and maps are stored,
//! also by old writers.

use std::ops::Range;

use parquet::basic::{ConvertedType, Repetition};
use parquet::schema::types::Type;
use serde_json::Value;

use super::guard::damaged;
use super::leaf::{Cursor, Leaf};
use super::scalar::Scalar;
use crate::Result;
use crate::vector::names::without_repeats;
use crate::vector::{Attributes, FieldType};

/// A column, or a part of one.
pub(super) struct Node {
    content: Content,
    /// The least definition level at which it is not null.
    definition: i16,
    /// The places of its leaves in a batch.
    leaves: Range<usize>,
}

enum Content {
    Scalar(Scalar),
    Struct(Vec<(String, Node)>),
    /// A map is a list of structs with a key and a value.
    List {
        item: Box<Node>,
        repetition: i16,
        is_map: bool,
    },
}

/// The levels of the node above, and the place of the next leaf.
#[derive(Clone, Copy)]
struct Place {
    definition: i16,
    repetition: i16,
    leaf: usize,
}

impl Node {
    /// Describes a column at the top of the schema, whose leaves start at this place in a batch.
    pub fn of_column(column: &Type, leaf: usize) -> Result<Self> {
        let top = Place {
            definition: 0,
            repetition: 0,
            leaf,
        };
        Self::new(column, top)
    }

    /// Takes whole numbers for durations. `units` has an entry for each leaf, which gives the
    /// nanoseconds in its unit if it holds durations.
    pub fn take_as_durations(&mut self, units: &[Option<i128>]) -> Result<()> {
        if units.len() != self.leaves.len() {
            return Err(damaged("its type differs from that in \"ARROW:schema\""));
        }
        match &mut self.content {
            Content::Scalar(scalar) => {
                if let (Scalar::Signed, Some(nanos_per_unit)) = (*scalar, units[0]) {
                    *scalar = Scalar::Duration { nanos_per_unit };
                }
            }
            Content::List { item, .. } => item.take_as_durations(units)?,
            Content::Struct(members) => {
                for (_, member) in members {
                    let start = member.leaves.start - self.leaves.start;
                    member.take_as_durations(&units[start..][..member.leaves.len()])?;
                }
            }
        }
        Ok(())
    }

    fn new(field: &Type, mut place: Place) -> Result<Self> {
        match repetition_of(field) {
            Repetition::REPEATED => return Self::list(place, false, |at| Self::present(field, at)),
            Repetition::OPTIONAL => place.definition += 1,
            Repetition::REQUIRED => {}
        }
        Self::present(field, place)
    }

    /// Describes a field whose own repetition `place` already accounts for.
    fn present(field: &Type, place: Place) -> Result<Self> {
        let mut end = place.leaf;
        let content = if field.is_primitive() {
            end += 1;
            Content::Scalar(Scalar::of(field)?)
        } else {
            let kind = field.get_basic_info().converted_type();
            if let [repeated] = field.get_fields()
                && repetition_of(repeated) == Repetition::REPEATED
                && kind != ConvertedType::NONE
            {
                let is_map = kind != ConvertedType::LIST;
                return Self::list(place, is_map, |at| match wrapped_item(field, repeated) {
                    Some(item) if !is_map => Self::new(item, at),
                    _ => Self::present(repeated, at),
                });
            }
            let names = field.get_fields().iter().map(|one| one.name().into());
            let mut members = Vec::new();
            for (name, member) in without_repeats(names.collect())
                .into_iter()
                .zip(field.get_fields())
            {
                let member = Self::new(member, Place { leaf: end, ..place })?;
                end = member.leaves.end;
                members.push((name, member));
            }
            Content::Struct(members)
        };
        if end == place.leaf {
            return Err(damaged("a struct has no members"));
        }
        Ok(Self {
            content,
            definition: place.definition,
            leaves: place.leaf..end,
        })
    }

    fn list(place: Place, is_map: bool, item: impl FnOnce(Place) -> Result<Self>) -> Result<Self> {
        let repetition = place.repetition + 1;
        let item = Box::new(item(Place {
            definition: place.definition + 1,
            repetition,
            ..place
        })?);
        Ok(Self {
            definition: place.definition,
            leaves: item.leaves.clone(),
            content: Content::List {
                item,
                repetition,
                is_map,
            },
        })
    }

    pub fn field_type(&self) -> FieldType {
        match &self.content {
            Content::Scalar(scalar) => scalar.field_type(),
            _ => FieldType::Text,
        }
    }

    /// Returns the value of a column in one row of a batch.
    pub fn value(&self, leaves: &[Leaf], row: usize) -> Result<Value> {
        if let Content::Scalar(scalar) = &self.content {
            return scalar.value(leaves[self.leaves.start].row(row).advance());
        }
        let own = leaves[self.leaves.clone()].iter();
        let mut cursors = Vec::from_iter(own.map(|leaf| leaf.row(row)));
        let value = self.assemble(&mut cursors)?;
        if cursors.iter().any(|cursor| cursor.peek().is_some()) {
            return Err(damaged("the members of a struct differ in length"));
        }
        Ok(value)
    }

    /// Takes the next value from the cursors of this node's own leaves.
    fn assemble(&self, cursors: &mut [Cursor]) -> Result<Value> {
        let (definition, _) = cursors[0]
            .peek()
            .ok_or_else(|| damaged("the members of a struct differ in length"))?;
        // A null and an empty list each take one entry in every leaf below them.
        let mut skipping = |value| {
            for cursor in cursors.iter_mut() {
                cursor.advance();
            }
            Ok(value)
        };
        match &self.content {
            _ if definition < self.definition => skipping(Value::Null),
            Content::List { is_map, .. } if definition == self.definition => {
                skipping(list_value(Vec::new(), *is_map))
            }
            Content::Scalar(scalar) => scalar.value(cursors[0].advance()),
            Content::Struct(members) => {
                let mut object = Attributes::new();
                for (name, member) in members {
                    let start = member.leaves.start - self.leaves.start;
                    let own = &mut cursors[start..][..member.leaves.len()];
                    object.insert(name.clone(), member.assemble(own)?);
                }
                Ok(object.into())
            }
            Content::List {
                item,
                repetition,
                is_map,
            } => {
                let mut items = vec![item.assemble(cursors)?];
                while cursors[0].peek().is_some_and(|next| next.1 == *repetition) {
                    items.push(item.assemble(cursors)?);
                }
                Ok(list_value(items, *is_map))
            }
        }
    }
}

fn repetition_of(field: &Type) -> Repetition {
    let info = field.get_basic_info();
    if info.has_repetition() {
        info.repetition()
    } else {
        Repetition::REQUIRED
    }
}

/// Returns the item of a list, unless the repeated field is itself the item, as in old files.
fn wrapped_item<'a>(list: &Type, repeated: &'a Type) -> Option<&'a Type> {
    let is_old = repeated.is_primitive()
        || repeated.name() == "array"
        || repeated.name().strip_suffix("_tuple") == Some(list.name());
    if is_old {
        return None;
    }
    match repeated.get_fields() {
        [item] if repetition_of(item) != Repetition::REPEATED => Some(item),
        _ => None,
    }
}

/// Returns a list, or an object for a map. A map whose keys repeat stays a list of its pairs.
fn list_value(items: Vec<Value>, is_map: bool) -> Value {
    let member = |pair: &Value| {
        let mut parts = pair.as_object()?.values();
        let key = parts.next()?;
        let name = key.as_str().map_or_else(|| key.to_string(), Into::into);
        Some((name, parts.next()?.clone()))
    };
    if is_map
        && let Some(object) = items.iter().map(member).collect::<Option<Attributes>>()
        && object.len() == items.len()
    {
        return object.into();
    }
    items.into()
}
