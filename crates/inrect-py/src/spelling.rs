//! Turns the engine's diagnostics into Python's exceptions and warnings.

use inrect_data::{Diagnostic, Error, Kind, Spelling};
use inrect_query::OptionRow;
use pyo3::prelude::*;

pyo3::import_exception!(inrect._errors, InputError);
pyo3::import_exception!(inrect._errors, OptionError);

/// Spells options as Python's keywords.
pub struct Keywords;

impl Spelling for Keywords {
    fn option(&self, name: &str, value: Option<&str>) -> Option<String> {
        match name {
            "planar" => Some("geographic=False".into()),
            "geographic" => Some("geographic=True".into()),
            "axes" => Some(name.into()),
            _ if OptionRow::is_for_command_alone(name) => None,
            _ => Some(value.map_or(name.into(), |value| format!("{name}={value:?}"))),
        }
    }
}

/// Returns an `OptionError` if an option is to blame, and otherwise an `InputError`.
pub fn exception(error: impl Into<Error>) -> PyErr {
    let error = error.into();
    match error.kind {
        Kind::Option(_) => OptionError::new_err(error.worded(&Keywords)),
        _ => InputError::new_err(error.worded(&Keywords)),
    }
}

/// A warning, as the name of its class in `inrect._errors` and its message.
pub type Worded = (&'static str, String);

pub fn worded(warning: &Diagnostic) -> Worded {
    let class = match warning.kind {
        Kind::Capped => "UndecidedWarning",
        Kind::Distorted(_) => "DistortionWarning",
        _ => "InputWarning",
    };
    (class, warning.worded(&Keywords))
}
