//! The value by which the option `match` pairs obstacles with regions.

use super::value::Value;

/// One value in the column to match.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    text: Box<str>,
    /// The bits of the value, if its format stores it as a number.
    number: Option<u64>,
}

impl Key {
    pub(crate) fn of(value: &Value) -> Self {
        let text = value.to_text();
        let text = text.trim();
        // A column of whole numbers with gaps is often saved with a decimal point.
        let whole = text.strip_suffix(".0");
        let whole = whole.filter(|digits| digits.parse::<i64>().is_ok());
        Self {
            text: whole.unwrap_or(text).into(),
            number: match value {
                Value::Number(number) => Some(number.to_bits()),
                _ => None,
            },
        }
    }

    /// Two texts must be equal, so "007" is not "7". But a number has lost its leading zeros, so 7
    /// matches both.
    pub(crate) fn matches(&self, other: &Self) -> bool {
        let is_number_of = |number: &Self, text: &Self| {
            let parsed = || text.text.parse().ok().map(f64::to_bits);
            number.number.is_some() && text.number.is_none() && number.number == parsed()
        };
        self.text == other.text || is_number_of(self, other) || is_number_of(other, self)
    }

    /// Tells whether two keys differ at most in ways that saving a table may cause: in their case,
    /// or in how a number is written.
    pub(crate) fn resembles(&self, other: &Self) -> bool {
        let plain = |key: &Self| {
            let text = key.text.trim_start_matches('0').replace(',', ".");
            String::from_iter(text.chars().flat_map(char::to_lowercase))
        };
        plain(self) == plain(other)
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.text
    }
}
