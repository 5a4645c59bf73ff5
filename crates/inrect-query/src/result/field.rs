//! The fields of a result. The command's JSON keys and output columns, Python's attributes and
//! arrays, and JavaScript's objects all take their names and values from here.

use inrect_data::geometry::Point;
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::packing::{Packing, PlacedPiece};
use super::record::{Found, Record};

/// Declares the enum [`Field`] together with each field's name.
macro_rules! fields {
    ($($(#[$doc:meta])* $variant:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Field {
            $($(#[$doc])* $variant,)*
        }

        impl Field {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

fields! {
    Label = "label",
    Part = "part",
    Rank = "rank",
    /// The row of a piece in its layout.
    Row = "row",
    /// The place of a piece within its row.
    Column = "column",
    /// Whether a piece of a pattern without rows is rotated by 90°.
    Turned = "turned",
    X = "x",
    Y = "y",
    Width = "width",
    Height = "height",
    Area = "area",
    /// The number of outside pixels in a rectangle that may hold some.
    Outside = "outside",
    Angle = "angle",
    /// The direction of a layout's rows. Unlike `Angle`, it has a value even if nothing fits.
    RowAngle = "angle",
    Center = "center",
    Corners = "corners",
    Count = "count",
    /// A bound on the area of a rectangle, or on the count of a layout.
    UpperBound = "upper_bound",
    /// Whether no layout of a pattern without rows has more pieces. Its bound is for any arrangement,
    /// and so does not always show that.
    Optimal = "optimal",
    Pieces = "pieces",
    /// The end points of the saw's cuts, in their order.
    Cuts = "cuts",
    Units = "units",
    Repaired = "repaired",
    Geographic = "geographic",
    /// Whether the search reached its cap on work.
    Capped = "capped",
}

/// The value of a field. It is `Missing` where the field does not apply, as for the width of a
/// miss.
#[derive(Clone, Copy, Debug)]
pub enum FieldValue<'a> {
    Missing,
    Integer(i64),
    Real(f64),
    Flag(bool),
    Text(&'a str),
    Point(Point),
    Corners([Point; 4]),
    Pieces(&'a Packing),
    Cuts(&'a [[Point; 2]]),
}

impl Field {
    /// Returns the first field of this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|field| field.name() == name)
    }
}

impl FieldValue<'_> {
    /// Returns a single number or flag as a float.
    pub fn as_number(self) -> Option<f64> {
        match self {
            Self::Integer(number) => Some(number as f64),
            Self::Real(number) => Some(number),
            Self::Flag(is_set) => Some(is_set.into()),
            _ => None,
        }
    }
}

fn integer(number: usize) -> FieldValue<'static> {
    FieldValue::Integer(number as i64)
}

/// Returns a length or an area, which is a whole number if it counts pixels.
fn measure(number: f64, is_whole: bool) -> FieldValue<'static> {
    if is_whole {
        FieldValue::Integer(number as i64)
    } else {
        FieldValue::Real(number)
    }
}

impl Record {
    /// Returns the fields that this kind of result shows, in the order of its JSON keys.
    pub fn fields(&self) -> impl Iterator<Item = Field> + use<> {
        use Field::*;
        let own: &[Field] = match &self.found {
            Found::Pixels(_) if self.tolerated.is_some() => {
                &[X, Y, Width, Height, Area, Outside, UpperBound]
            }
            Found::Pixels(_) => &[X, Y, Width, Height, Area],
            Found::Rotated(_) => &[Area, Width, Height, Angle, Center, Corners, UpperBound],
            Found::Layout(packing) if packing.is_in_pixels() => {
                &[Count, UpperBound, Optimal, Area, Pieces, Cuts]
            }
            Found::Layout(_) => &[Count, UpperBound, Optimal, Area, RowAngle, Pieces, Cuts],
        };
        [&[Label, Part, Rank], own, &[Units, Repaired, Geographic]]
            .into_iter()
            .flatten()
            .copied()
    }

    pub fn get(&self, field: Field) -> FieldValue<'_> {
        // An area of nothing is written as a plain 0.
        let area = |area: f64| measure(area, self.is_in_pixels() || area == 0.0);
        let side = |axis: usize| {
            self.size()
                .map(|size| measure(size[axis], self.is_in_pixels()))
        };
        let value = match field {
            Field::Label => self.label.map(FieldValue::Integer),
            Field::Part => self.part.map(integer),
            Field::Rank => self.rank.map(integer),
            Field::Row | Field::Column | Field::Turned => None,
            Field::X => self.pixels().map(|rect| integer(rect.x)),
            Field::Y => self.pixels().map(|rect| integer(rect.y)),
            Field::Width => side(0),
            Field::Height => side(1),
            Field::Area => Some(area(self.area())),
            Field::Outside => self
                .tolerated
                .and_then(|search| search.outside)
                .map(|count| FieldValue::Integer(count as i64)),
            Field::Angle => self.angle().map(FieldValue::Real),
            Field::RowAngle => self
                .packing()
                .map(|packing| FieldValue::Real(packing.angle())),
            Field::Center => self.center().map(FieldValue::Point),
            Field::Corners => self.corners().map(FieldValue::Corners),
            Field::Count => Some(integer(self.count())),
            Field::UpperBound => Some(match self.packing() {
                Some(packing) => integer(packing.upper_bound()),
                None => area(self.upper_bound()),
            }),
            Field::Pieces => self.packing().map(|packing| FieldValue::Pieces(packing)),
            Field::Optimal => self
                .packing()
                .filter(|packing| !packing.pattern().has_rows())
                .map(|packing| FieldValue::Flag(packing.is_optimal())),
            Field::Cuts => self
                .packing()
                .and_then(|packing| packing.cuts())
                .map(FieldValue::Cuts),
            Field::Units => self.units.as_deref().map(FieldValue::Text),
            Field::Repaired => Some(FieldValue::Flag(self.repaired)),
            Field::Geographic => Some(FieldValue::Flag(self.geographic)),
            Field::Capped => Some(FieldValue::Flag(self.is_capped())),
        };
        value.unwrap_or(FieldValue::Missing)
    }
}

impl PlacedPiece {
    /// Returns the fields that this kind of piece shows, in the order of its JSON keys.
    fn fields(&self) -> &'static [Field] {
        use Field::*;
        if self.pixels.is_some() {
            &[Row, Column, X, Y, Width, Height, Turned]
        } else {
            &[Row, Column, Corners, Turned]
        }
    }

    /// Returns the piece's own value. It is missing for a field that only the whole layout has.
    pub fn get(&self, field: Field) -> FieldValue<'static> {
        let ([width, height], is_whole) = (self.size, self.pixels.is_some());
        match (field, self.pixels) {
            (Field::Row, _) => self
                .place
                .map_or(FieldValue::Missing, |[row, _]| integer(row)),
            (Field::Column, _) => self
                .place
                .map_or(FieldValue::Missing, |[_, column]| integer(column)),
            (Field::Turned, _) if self.place.is_none() => FieldValue::Flag(self.turned),
            (Field::X, Some(rect)) => integer(rect.x),
            (Field::Y, Some(rect)) => integer(rect.y),
            (Field::Width, _) => measure(width, is_whole),
            (Field::Height, _) => measure(height, is_whole),
            (Field::Area, _) => measure(width * height, is_whole),
            (Field::Angle, _) => FieldValue::Real(self.angle),
            (Field::Corners, _) => FieldValue::Corners(self.corners),
            _ => FieldValue::Missing,
        }
    }
}

/// Writes fields as a map. A missing value is left out, and so is a remark that does not apply.
fn serialize_fields<'a, S: Serializer>(
    serializer: S,
    fields: impl Iterator<Item = Field>,
    value_of: impl Fn(Field) -> FieldValue<'a>,
) -> Result<S::Ok, S::Error> {
    let mut map = serializer.serialize_map(None)?;
    for field in fields {
        let value = value_of(field);
        let is_shown = match value {
            FieldValue::Missing => false,
            FieldValue::Flag(is_set) => is_set || matches!(field, Field::Turned | Field::Optimal),
            _ => true,
        };
        if is_shown {
            map.serialize_entry(field.name(), &value)?;
        }
    }
    map.end()
}

impl Serialize for Record {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_fields(serializer, self.fields(), |field| self.get(field))
    }
}

impl Serialize for PlacedPiece {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_fields(serializer, self.fields().iter().copied(), |field| {
            self.get(field)
        })
    }
}

impl Serialize for FieldValue<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Missing => serializer.serialize_none(),
            Self::Integer(number) => number.serialize(serializer),
            Self::Real(number) => number.serialize(serializer),
            Self::Flag(is_set) => is_set.serialize(serializer),
            Self::Text(text) => text.serialize(serializer),
            Self::Point(point) => point.serialize(serializer),
            Self::Corners(corners) => corners.serialize(serializer),
            Self::Cuts(cuts) => cuts.serialize(serializer),
            Self::Pieces(packing) => serializer.collect_seq(packing.pieces()),
        }
    }
}
