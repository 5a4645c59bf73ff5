//! One call of the page: its input, its options, and how messages name the page's controls.

use std::collections::BTreeMap;
use std::path::Path;

use inrect_data::{Error, Limits, Result, Spelling};
use inrect_io::output::{Draft, Memory};
use inrect_io::vector::{LayerFormat, Output, Schema};
use inrect_io::{Format, Source};
use inrect_query::{Request, Session, Task};
use inrect_results::ResultColumns;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// The page holds all that it reads, and draws it anew at every move.
pub const LIMITS: Limits = Limits {
    pixels: 64_000_000,
    ..Limits::DEFAULT
};

/// What an input is searched as. The command has a subcommand for each.
#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Shape,
    Mask,
    /// A photo to crop.
    Image,
    Board,
    Floor,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Call {
    /// The name of the input, whose extension settles doubts about its format.
    name: String,
    /// The format, if an earlier call has found it.
    format: Option<String>,
    pub kind: Option<Kind>,
    /// The kind that is on show, which decides where an input could be two.
    pub shown: Option<Kind>,
    task: Task,
    /// The values of the options, by their names in the engine's table.
    pub options: Map<String, Value>,
    pub layer: Option<String>,
    /// The obstacles that were drawn, as WKT in the region's coordinates.
    pub obstacles: Option<String>,
    /// The JSON of the id and the attributes that a drawing had in its file.
    pub feature: Option<String>,
    /// Whether layouts list the options that fit more pieces.
    wants_gains: bool,
    output: String,
    /// The label of the control for each option that the page has.
    labels: BTreeMap<String, String>,
}

pub struct Input {
    pub source: Source,
    pub format: Format,
}

impl Call {
    /// Detects the format of an input. Fails if only the command reads it.
    pub fn open(&self, bytes: Vec<u8>) -> Result<Input> {
        use Format::*;
        let source = Source::from_bytes(&self.name, bytes);
        let format = match (self.format.as_deref().and_then(Format::named), self.kind) {
            (Some(format), _) => format,
            (None, kind) => match (inrect_io::detect(&source), kind) {
                // A few lines of 0 and 1 may be either, and the user has said which.
                (Ok(Grid) | Err(_), Some(Kind::Shape | Kind::Floor)) => Points,
                (Ok(Points) | Err(_), Some(Kind::Mask | Kind::Board)) => Grid,
                (detected, _) => detected?,
            },
        };
        match format {
            Grid | Png | Jpeg | GeoJson | TopoJson | Wkt | Points | Csv | Dxf | Svg | Kml => {
                Ok(Input { source, format })
            }
            _ => Err(Error::new(format!(
                "this is {}, which only the command reads: run inrect {} on the file",
                format.title(),
                if format.is_image() {
                    "crop or inrect find"
                } else {
                    "find"
                }
            ))),
        }
    }

    /// Returns a session that refuses what the command refuses.
    pub fn session(&self) -> Result<Session> {
        let mut request = Request::new(self.task);
        for (name, value) in &self.options {
            request.set(name, value.into())?;
        }
        let session = Session::new(request, LIMITS)?.strict()?;
        Ok(if self.wants_gains {
            session.with_gains()
        } else {
            session
        })
    }

    pub fn draft(&self, memory: &Memory) -> Draft {
        Draft::in_memory(Path::new(&self.output), memory)
    }

    /// Starts the layer of results.
    pub fn output(
        &self,
        memory: &Memory,
        schema: Schema,
        columns: &ResultColumns,
    ) -> Result<Output> {
        let draft = self.draft(memory);
        let format = LayerFormat::of(&draft, None)?;
        Output::new(draft, format, schema, columns.fields(), None)
    }
}

impl Spelling for Call {
    fn option(&self, name: &str, value: Option<&str>) -> Option<String> {
        let value = value.map_or(String::new(), |value| format!(" {value}"));
        let with_value = format!("{name}{value}");
        Some(
            match (self.labels.get(&with_value), self.labels.get(name)) {
                (Some(label), _) => format!("“{label}”"),
                (None, Some(label)) => format!("“{label}”{value}"),
                (None, None) => format!("the command's --{}{value}", name.replace('_', "-")),
            },
        )
    }
}
