//! The table of vector formats that can be written, and the steps that writing any of them takes.

use inrect_data::geometry::Shape;
use serde_json::Value;

use super::written_crs::{self, CrsSupport, PrjAction};
use super::{Field, Row, Schema, Writer, csv, dxf, geojson, svg};
#[cfg(not(target_family = "wasm"))]
use super::{geopackage, geoparquet};
use crate::diagnostic::check_decoded;
use crate::output::Draft;
use crate::{Diagnostic, Error, Result};

type Opener = fn(&Draft, &Schema) -> Result<Box<dyn Writer>>;

/// A format that can be written.
#[derive(Clone, Copy)]
pub struct LayerFormat {
    /// The format's name, followed by its other extensions.
    names: &'static [&'static str],
    open: Opener,
    crs_support: CrsSupport,
}

const FORMATS: &[LayerFormat] = &[
    LayerFormat {
        names: &["geojson", "json"],
        open: geojson::write::collection,
        crs_support: CrsSupport::Name,
    },
    LayerFormat {
        names: &["geojsonl", "geojsons", "geojsonseq", "ndjson", "jsonl"],
        open: geojson::write::sequence,
        crs_support: CrsSupport::LonLat,
    },
    #[cfg(not(target_family = "wasm"))]
    LayerFormat {
        names: &["gpkg"],
        open: geopackage::write::create,
        crs_support: CrsSupport::Definition,
    },
    #[cfg(not(target_family = "wasm"))]
    LayerFormat {
        names: &["parquet", "geoparquet"],
        open: geoparquet::write::create,
        crs_support: CrsSupport::ProjJson,
    },
    LayerFormat {
        names: &["csv"],
        open: csv::write::create,
        crs_support: CrsSupport::Prj,
    },
    LayerFormat {
        names: &["dxf"],
        open: dxf::create,
        crs_support: CrsSupport::Nothing,
    },
    LayerFormat {
        names: &["svg"],
        open: svg::write::create,
        crs_support: CrsSupport::Nothing,
    },
];

impl LayerFormat {
    /// Returns the name of every format.
    pub fn names() -> impl Iterator<Item = &'static str> {
        FORMATS.iter().map(|format| format.names[0])
    }

    /// Returns the format that was asked for, or else that of the draft's extension. Fails if the
    /// two disagree. Standard output gets GeoJSON by default.
    pub fn of(draft: &Draft, asked: Option<&str>) -> Result<Self> {
        let named = |name: &str| {
            FORMATS
                .iter()
                .copied()
                .find(|format| format.names.contains(&name))
        };
        let fault = |cause: &str| {
            let path = draft.destination().display();
            Error::new("")
                .mention("output")
                .text(format_args!(" {path}: {cause}"))
        };
        match (asked.and_then(named), named(&draft.extension())) {
            // A `.json` file may hold any kind of JSON, so it contradicts no format.
            (Some(asked), Some(other))
                if asked.names != other.names && draft.extension() != "json" =>
            {
                Err(fault(&format!("the name says {}, and ", other.names[0]))
                    .mention("output_format")
                    .text(format_args!(" {}", asked.names[0])))
            }
            (Some(format), _) | (None, Some(format)) => Ok(format),
            (None, None) if draft.is_stream() => Ok(FORMATS[0]),
            (None, None) => Err(fault(&format!(
                "the name must end in .{}",
                Self::names().collect::<Vec<_>>().join(", .")
            ))),
        }
    }

    /// Returns whether the format is a drawing, which can hold the regions' outlines too.
    pub fn draws(self) -> bool {
        matches!(self.names[0], "dxf" | "svg")
    }

    /// Returns whether the format can hold the regions as a second layer, with their attributes.
    pub fn has_layers(self) -> bool {
        self.names[0] == "gpkg"
    }
}

/// A layer that is being written. Nothing appears at its destination before [`Output::commit`].
pub struct Output {
    writer: Box<dyn Writer>,
    /// The old and the new name of each input field whose name a result field has taken.
    renamed: Vec<(String, String)>,
    draft: Draft,
    prj: PrjAction,
    format: LayerFormat,
    warnings: Vec<Diagnostic>,
}

impl Output {
    /// Starts a layer with the input's fields, which are in `schema`, followed by `results`. Fails
    /// if the format cannot hold the schema's CRS. With `region_results`, a format that
    /// [has layers](LayerFormat::has_layers) gets a second one, whose fields end with those.
    pub fn new(
        draft: Draft,
        format: LayerFormat,
        mut schema: Schema,
        results: Vec<Field>,
        region_results: Option<Vec<Field>>,
    ) -> Result<Self> {
        let region_results = region_results.filter(|_| format.has_layers());
        let mut renamed = Vec::new();
        for index in 0..schema.fields.len() {
            let name = schema.fields[index].name.clone();
            if results
                .iter()
                .chain(region_results.iter().flatten())
                .any(|result| result.name.eq_ignore_ascii_case(&name))
            {
                let is_free = |new: &String| {
                    !schema
                        .fields
                        .iter()
                        .any(|field| field.name.eq_ignore_ascii_case(new))
                };
                schema.fields[index].name = (1..)
                    .map(|number| format!("{name}_{number}"))
                    .find(is_free)
                    .unwrap_or_default();
                renamed.push((name, schema.fields[index].name.clone()));
            }
        }
        let region_fields = region_results.map(|results| [schema.fields.clone(), results].concat());
        schema.fields.extend(results);
        let warnings = written_crs::check(&schema.crs, format.crs_support, &draft)?;
        let prj = if format.crs_support == CrsSupport::Prj {
            PrjAction::for_table(&schema.crs, &draft)?
        } else {
            PrjAction::Untouched
        };
        let fault = |error: Error| error.of_output(draft.destination());
        if !format.draws() {
            for field in &schema.fields {
                check_decoded(&field.name).map_err(fault)?;
            }
        }
        let mut writer = (format.open)(&draft, &schema).map_err(fault)?;
        if let Some(fields) = region_fields {
            writer.start_regions(fields).map_err(fault)?;
        }
        Ok(Self {
            writer,
            renamed,
            draft,
            prj,
            format,
            warnings,
        })
    }

    pub fn format(&self) -> LayerFormat {
        self.format
    }

    pub fn write(&mut self, mut row: Row) -> Result<()> {
        self.prepare(&mut row)
            .and_then(|()| self.writer.write(&row))
            .map_err(|error| error.of_output(self.draft.destination()))
    }

    /// Writes a region itself: to a drawing as its outline, and otherwise to the second layer.
    pub fn region(&mut self, mut row: Row, shape: &Shape) -> Result<()> {
        let outcome = if self.format.draws() {
            let (mut straight, mut curved) = (shape.polygons.iter(), shape.curved.iter());
            straight
                .try_for_each(|rings| self.writer.outline(rings))
                .and_then(|()| curved.try_for_each(|(_, one)| self.writer.curved_outline(one)))
        } else {
            self.prepare(&mut row)
                .and_then(|()| self.writer.region(&row, shape))
        };
        outcome.map_err(|error| error.of_output(self.draft.destination()))
    }

    /// Gives a row's attributes their new names. Fails if any of its text could not be decoded.
    fn prepare(&self, row: &mut Row) -> Result<()> {
        for (old, new) in &self.renamed {
            if let Some(value) = row.attributes.shift_remove(old) {
                row.attributes.insert(new.clone(), value);
            }
        }
        // A drawing writes no attribute but the name.
        let writes_all = !self.format.draws();
        for (name, value) in &row.attributes {
            if writes_all || name == "name" {
                check_value(value)?;
            }
        }
        row.id.iter().try_for_each(check_value)
    }

    /// Finishes the file and moves it into place. Returns warnings about what it could not keep.
    pub fn commit(self) -> Result<Vec<Diagnostic>> {
        self.writer
            .finish()
            .map_err(|error| error.of_output(self.draft.destination()))?;
        self.draft.commit()?;
        self.prj.commit()?;
        Ok(self.warnings)
    }
}

/// Fails if any text within the value could not be decoded.
pub fn check_value(value: &Value) -> Result<()> {
    match value {
        Value::String(text) => check_decoded(text),
        Value::Array(_) | Value::Object(_) => check_decoded(&value.to_string()),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::crs::Crs;
    use crate::vector::FieldType;
    use crate::vector::testing::*;
    use inrect_data::Severity;

    #[test]
    fn an_attribute_gives_its_name_up_to_a_result() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.geojson");
        let area = [field("rect_area", FieldType::Real)];
        let mut output = create(&path, Crs::default(), &area, &area).unwrap();
        let mut row = row(None, json!({"rect_area": 1}));
        row.results.push(json!(2));
        output.write(row).unwrap();
        output.commit().unwrap();
        let all = features(open_file(&path));
        assert_eq!(
            attributes(&all[0]),
            json!({"rect_area_1": 1, "rect_area": 2})
        );
    }

    #[test]
    fn a_refused_output_leaves_no_file() {
        let folder = tempfile::tempdir().unwrap();
        let undecoded = [row(None, json!({"a": inrect_data::text::UNDECODED}))];
        for (name, crs, expected) in [
            ("a.txt", Crs::default(), "the name must end in .geojson"),
            ("a.geojsonl", Crs::epsg(25832), "always in WGS 84"),
            (
                "a.csv",
                Crs::from_code("IGNF", "LAMB93"),
                "needs a definition",
            ),
            (
                "a.gpkg",
                Crs::epsg(25832).into_partial(),
                "could not be read in full",
            ),
            ("a.geojson", Crs::default(), "cannot be decoded"),
        ] {
            assert_fails(
                write(&folder.path().join(name), crs, &[], &undecoded),
                expected,
            );
        }
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }

    #[test]
    fn a_drawing_warns_that_it_loses_the_crs() {
        let folder = tempfile::tempdir().unwrap();
        let warnings = write(&folder.path().join("a.dxf"), Crs::epsg(25832), &[], &[]).unwrap();
        assert_eq!(warnings[0].severity, Severity::Warning);
        assert!(worded(&warnings)[0].starts_with("this output holds no CRS, so EPSG:25832"));
    }
}
