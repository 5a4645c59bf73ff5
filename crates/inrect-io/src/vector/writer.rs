//! Rectangles out, with the attributes of their features.

use serde_json::Value;

use super::geojson::write::GeoJsonWriter;
use super::losses::{self, Holds};
use super::{Attributes, Canvas, Field, Point};
use crate::crs::Crs;
use crate::output::Draft;
use crate::{Error, Result};

/// What all rows have in common.
pub struct Schema {
    /// That in which the coordinates were taken: see [`Crs::taken_in`].
    pub crs: Crs,
    pub units: Option<String>,
    pub fields: Vec<Field>,
    /// The page of an input whose y runs down: a drawing in SVG, or an image.
    pub canvas: Option<Canvas>,
}

pub struct Row {
    pub id: Option<Value>,
    /// By the names of the schema's fields. One that is missing is null.
    pub attributes: Attributes,
    /// Counter-clockwise. A miss has none.
    pub corners: Option<[Point; 4]>,
}

impl Row {
    pub(super) fn ring(&self) -> Option<[Point; 5]> {
        self.corners.map(|[a, b, c, d]| [a, b, c, d, a])
    }
}

pub trait Writer: Send {
    fn write(&mut self, row: &Row) -> Result<()>;

    /// Writes all that is left, and closes the file.
    fn finish(self: Box<Self>) -> Result<()>;
}

type Opener = fn(&Draft, &Schema) -> Result<Box<dyn Writer>>;

/// Each format that can be written, by its extensions.
const WRITERS: &[(&[&str], Opener, Holds)] = &[
    (&["geojson", "json"], |draft, schema| Ok(Box::new(GeoJsonWriter::new(draft, schema)?)), Holds::Name),
    (&["gpkg"], super::geopackage::write::create, Holds::Definition),
    (&["csv"], super::csv::write::create, Holds::Nothing),
    (&["dxf"], super::dxf::create, Holds::Nothing),
    (&["svg"], super::svg::write::create, Holds::Nothing),
];

/// A layer on its way to a file.
pub struct Output {
    writer: Box<dyn Writer>,
    /// The input's columns that share a name with a result's, and the names that they get instead.
    renamed: Vec<(String, String)>,
    draft: Draft,
    warnings: Vec<String>,
}

impl Output {
    /// Checks that a layer can be written under this name.
    pub fn check_name(draft: &Draft) -> Result<()> {
        format_of(draft).map(drop)
    }

    /// The schema's fields are the input's, and `results` are added after them.
    pub fn new(draft: Draft, mut schema: Schema, results: Vec<Field>) -> Result<Self> {
        let mut renamed = Vec::new();
        for index in 0..schema.fields.len() {
            let name = schema.fields[index].name.clone();
            if results.iter().any(|result| result.name.eq_ignore_ascii_case(&name)) {
                let is_free = |new: &String| !schema.fields.iter().any(|field| field.name.eq_ignore_ascii_case(new));
                schema.fields[index].name =
                    (1..).map(|number| format!("{name}_{number}")).find(is_free).unwrap_or_default();
                renamed.push((name, schema.fields[index].name.clone()));
            }
        }
        schema.fields.extend(results);
        let (open, holds) = format_of(&draft)?;
        let writer = open(&draft, &schema).map_err(|error| error.of_output(draft.destination()))?;
        Ok(Self { writer, renamed, draft, warnings: losses::warnings(&schema.crs, holds) })
    }

    pub fn write(&mut self, mut row: Row, results: Attributes) -> Result<()> {
        for (old, new) in &self.renamed {
            if let Some(value) = row.attributes.shift_remove(old) {
                row.attributes.insert(new.clone(), value);
            }
        }
        row.attributes.extend(results);
        self.writer.write(&row).map_err(|error| error.of_output(self.draft.destination()))
    }

    /// Returns warnings on what the file does not keep.
    pub fn commit(self) -> Result<Vec<String>> {
        self.writer.finish().map_err(|error| error.of_output(self.draft.destination()))?;
        self.draft.commit()?;
        Ok(self.warnings)
    }
}

fn format_of(draft: &Draft) -> Result<(Opener, Holds)> {
    let extension = draft.extension();
    let format = WRITERS.iter().find(|(extensions, ..)| extensions.contains(&&*extension));
    format.map(|&(_, open, holds)| (open, holds)).ok_or_else(|| {
        let known: Vec<String> = WRITERS.iter().map(|(extensions, ..)| format!(".{}", extensions[0])).collect();
        Error::new(format!("-o {}: the name must end in {}", draft.destination().display(), known.join(", ")))
    })
}
