//! Writes replies as JSON, with options spelled as JavaScript spells them.

use inrect_data::{Diagnostic, Error, Kind, Result, Spelling};
use inrect_query::{OptionRow, Record, Solution};
use serde::Serialize;

struct CamelCase;

impl Spelling for CamelCase {
    fn option(&self, name: &str, value: Option<&str>) -> Option<String> {
        match (name, value) {
            ("planar", _) => Some("geographic: false".into()),
            ("geographic", _) => Some("geographic: true".into()),
            // JavaScript has no maps and no SVG pages, so no choice of units would help.
            ("units", Some(_)) => None,
            _ if OptionRow::is_for_command_alone(name) => None,
            (_, Some(value)) => Some(format!("{}: {value:?}", camel_case(name))),
            (_, None) => Some(camel_case(name)),
        }
    }
}

/// Returns the messages of diagnostics, in JavaScript's spelling.
pub fn worded(diagnostics: &[Diagnostic]) -> Vec<String> {
    diagnostics
        .iter()
        .map(|diagnostic| diagnostic.worded(&CamelCase))
        .collect()
}

fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let mut joined = String::from(words.next().unwrap_or_default());
    for word in words {
        joined += &word[..1].to_ascii_uppercase();
        joined += &word[1..];
    }
    joined
}

/// The outcome of a call that succeeded.
#[derive(Serialize)]
pub struct Reply<T> {
    pub value: T,
    pub warnings: Vec<String>,
}

impl Reply<Vec<Record>> {
    pub fn of(Solution { records, warnings }: Solution) -> Self {
        Self {
            value: records,
            warnings: worded(&warnings),
        }
    }
}

/// An error, and the option that is to blame.
#[derive(Serialize)]
pub struct Failure {
    error: String,
    option: Option<String>,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let option = match error.kind {
            Kind::Option(name) => Some(camel_case(name)),
            _ => None,
        };
        Self {
            error: error.worded(&CamelCase),
            option,
        }
    }
}

/// Runs `work`, and returns the JSON of its reply or of its failure.
pub fn reply_to<T: Serialize>(work: impl FnOnce() -> Result<Reply<T>>) -> String {
    let json = match work() {
        Ok(reply) => serde_json::to_string(&reply),
        Err(error) => serde_json::to_string(&Failure::from(error)),
    };
    json.unwrap_or_default()
}
