//! The value of an option as a front end passes it, and the `{name}` within one that stands for
//! an attribute of each feature.

use std::fmt;

use inrect_data::diagnostic::quoted;
use inrect_data::text::with_decimal_point;
use inrect_data::{Error, Result};

/// The command passes text. Python and JavaScript pass numbers as numbers.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Switch(bool),
    Number(f64),
    Text(String),
    List(Vec<Value>),
}

/// Looks up one feature's attribute by its name. It returns `None` if the feature has no value.
pub type Attributes<'a> = &'a dyn Fn(&str) -> Option<Value>;

impl Value {
    /// Returns a feature's attribute as a value, or `None` if it is null.
    pub fn of_attribute(json: &serde_json::Value, has_decimal_commas: bool) -> Option<Self> {
        match json {
            serde_json::Value::Null => None,
            serde_json::Value::String(text) if has_decimal_commas => {
                Some(Self::Text(with_decimal_point(text).into()))
            }
            other => Some(other.into()),
        }
    }

    /// Tells whether this is an empty cell of a table.
    pub(crate) fn is_blank(&self) -> bool {
        matches!(self, Self::Text(text) if text.trim().is_empty())
    }

    /// Returns the items of a list, or else the value alone.
    pub(super) fn items(&self) -> &[Self] {
        match self {
            Self::List(items) => items,
            single => std::slice::from_ref(single),
        }
    }

    /// Returns the name in `@name`, which stands for an attribute of each obstacle.
    pub(super) fn column_of_obstacles(&self) -> Option<&str> {
        match self {
            Self::Text(text) => text.strip_prefix('@'),
            _ => None,
        }
    }

    /// Tells whether the value has braces, and so is meant to name attributes.
    pub(super) fn is_template(&self) -> bool {
        match self {
            Self::Text(text) => text.contains(['{', '}']),
            Self::List(items) => items.iter().any(Self::is_template),
            Self::Switch(_) | Self::Number(_) => false,
        }
    }

    /// Returns the names in braces. Fails if the braces are not in pairs.
    pub(super) fn attribute_names(&self) -> Result<Vec<&str>> {
        match self {
            Self::Text(text) => {
                let braces = String::from_iter(text.matches(['{', '}']));
                if braces != "{}".repeat(braces.len() / 2) {
                    let text = quoted(text);
                    return Err(Error::new(format!("the braces of {text} are not in pairs")));
                }
                Ok(text.split(['{', '}']).skip(1).step_by(2).collect())
            }
            Self::List(items) => {
                let names = items.iter().map(Self::attribute_names);
                Ok(names.collect::<Result<Vec<_>>>()?.concat())
            }
            Self::Switch(_) | Self::Number(_) => Ok(Vec::new()),
        }
    }

    /// Returns the value with each `{name}` replaced. A text that is nothing but one name becomes
    /// the attribute itself, so that a number stays a number.
    pub(super) fn filled_from(&self, attributes: Attributes) -> Result<Self> {
        let attribute = |name: &str| attributes(name).filter(|value| !value.is_blank());
        let required = |name: &str| {
            attribute(name).ok_or_else(|| Error::new(format!("{} has no value", quoted(name))))
        };
        match self {
            Self::Text(text) => {
                let inner = text
                    .strip_prefix('{')
                    .and_then(|rest| rest.strip_suffix('}'));
                if let Some(name) = inner.filter(|name| !name.contains('{')) {
                    return required(name);
                }
                let mut filled = String::with_capacity(64);
                for (index, piece) in text.split(['{', '}']).enumerate() {
                    if index % 2 == 0 {
                        filled += piece;
                    } else {
                        filled += &required(piece)?.to_text();
                    }
                }
                Ok(Self::Text(filled))
            }
            Self::List(items) => {
                let filled = items.iter().map(|item| item.filled_from(attributes));
                Ok(Self::List(filled.collect::<Result<_>>()?))
            }
            Self::Switch(_) | Self::Number(_) => Ok(self.clone()),
        }
    }

    /// Returns the value as the command would take it.
    pub(crate) fn to_text(&self) -> std::borrow::Cow<'_, str> {
        match self {
            Self::Text(text) => text.into(),
            other => other.to_string().into(),
        }
    }

    /// Makes the error for a value that is not what was `wanted`, such as "a number".
    pub(crate) fn is_not(&self, wanted: &str) -> Error {
        Error::new(format!("{} is not {wanted}", quoted(&self.to_text())))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Switch(is_on) => is_on.fmt(out),
            Self::Number(number) => number.fmt(out),
            Self::Text(text) => text.fmt(out),
            Self::List(items) => Vec::from_iter(items.iter().map(Self::to_string))
                .join(",")
                .fmt(out),
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

/// JSON has no infinite numbers, so those arrive as text, such as "Infinity". A whole number that a
/// float would round becomes text too, since it may be an id to match.
impl From<&serde_json::Value> for Value {
    fn from(json: &serde_json::Value) -> Self {
        match json {
            serde_json::Value::Bool(is_on) => Self::Switch(*is_on),
            serde_json::Value::String(text) => Self::Text(text.clone()),
            serde_json::Value::Array(items) => Self::List(items.iter().map(Self::from).collect()),
            other => other
                .as_f64()
                .filter(|number| other.is_f64() || number.abs() < 2f64.powi(53))
                .map_or_else(|| Self::Text(other.to_string()), Self::Number),
        }
    }
}

impl From<Value> for serde_json::Value {
    fn from(value: Value) -> Self {
        match value {
            Value::Switch(is_on) => is_on.into(),
            Value::Number(number) if number.is_finite() => number.into(),
            Value::List(items) => items.into(),
            other => other.to_string().into(),
        }
    }
}
