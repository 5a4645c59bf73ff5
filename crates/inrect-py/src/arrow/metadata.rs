//! What GeoArrow's metadata on a field, and GeoParquet's on a table, say about a column.

use std::collections::HashMap;

use arrow_schema::{DataType, Field, FieldRef};
use inrect_data::crs::Crs;
use inrect_data::crs::wkt::Node;
use inrect_data::diagnostic::quoted;
use inrect_data::{Error, Result};
use inrect_io::projjson;
use serde_json::{Map, Value, json};

const EXTENSION_NAME: &str = "ARROW:extension:name";
const EXTENSION_METADATA: &str = "ARROW:extension:metadata";

/// A column in GeoParquet's metadata has this CRS if it has no key `crs`.
const GEOPARQUET_CRS: &str = "OGC:CRS84";

type Object = Map<String, Value>;

#[derive(Clone, Copy, Default)]
pub enum Encoding {
    /// WKB in a column of bytes, or text in a column of strings.
    #[default]
    Serialized,
    Polygon,
    MultiPolygon,
}

#[derive(Default)]
pub struct Description {
    pub encoding: Encoding,
    pub crs: Option<StatedCrs>,
}

pub struct StatedCrs {
    /// PROJJSON, WKT or a code, which the results pass on unchanged.
    pub text: String,
    pub parsed: Crs,
}

/// The `geo` metadata of a table that was read from GeoParquet. It is null for any other table.
pub struct TableMetadata(Value);

impl Description {
    pub fn of_field(field: &Field) -> Result<Self> {
        let Some(name) = geoarrow_name(field) else {
            return Ok(Self::default());
        };
        let keys = object_at(field, EXTENSION_METADATA)?;
        Self::new(name, keys.get("crs"), keys.get("edges"))
    }

    fn new(encoding: &str, crs: Option<&Value>, edges: Option<&Value>) -> Result<Self> {
        if let Some(edges) = edges.filter(|edges| !edges.is_null() && *edges != "planar") {
            return Err(Error::new(format!(
                "its edges are {edges}, and only planar edges can be searched: densify them, and \
                 pass them as planar"
            )));
        }
        let encoding = match encoding.to_ascii_lowercase().as_str() {
            "wkb" | "wkt" => Encoding::Serialized,
            "polygon" => Encoding::Polygon,
            "multipolygon" => Encoding::MultiPolygon,
            _ => {
                return Err(Error::new(format!(
                    "its encoding is {}: pass polygons, multipolygons, WKB or WKT",
                    quoted(encoding)
                )));
            }
        };
        let crs = StatedCrs::of(crs.unwrap_or(&Value::Null))?;
        Ok(Self { encoding, crs })
    }
}

impl StatedCrs {
    fn of(crs: &Value) -> Result<Option<Self>> {
        let text = match crs {
            Value::Null => return Ok(None),
            Value::String(text) if text.trim().is_empty() => return Ok(None),
            Value::String(text) => text.trim().to_owned(),
            other => other.to_string(),
        };
        let parsed = projjson::read_text(&text)?;
        Ok(Some(Self { text, parsed }))
    }
}

impl TableMetadata {
    pub fn of(table: &Field) -> Result<Self> {
        Ok(Self(object_at(table, "geo")?.into()))
    }

    pub fn primary_column(&self) -> Option<&str> {
        self.0["primary_column"].as_str()
    }

    pub fn describes(&self, column: &str) -> bool {
        self.0["columns"][column].is_object()
    }

    /// Joins what the table and the field say about a column. Fails if their CRSs conflict.
    pub fn describe(&self, field: &Field, all: &[FieldRef]) -> Result<Description> {
        let own = Description::of_field(field)?;
        if !self.describes(field.name()) {
            if own.crs.is_none() {
                self.refuse_renaming(all)?;
            }
            return Ok(own);
        }
        let (keys, default) = (&self.0["columns"][field.name()], json!(GEOPARQUET_CRS));
        let encoding = geoarrow_name(field).or(keys["encoding"].as_str());
        // A CRS that the field states is better evidence than one that the table leaves out.
        let crs = keys.get("crs").or(own.crs.is_none().then_some(&default));
        let listed = Description::new(encoding.unwrap_or("WKB"), crs, keys.get("edges"))?;
        if let (Some(one), Some(other)) = (&own.crs, &listed.crs)
            && one.parsed.conflicts_with(&other.parsed)
        {
            let (one, other) = (one.parsed.name(), other.parsed.name());
            return Err(Error::new(format!(
                "its CRS is {one}, but the table's \"geo\" metadata says {other}"
            )));
        }
        Ok(Description {
            crs: own.crs.or(listed.crs),
            ..listed
        })
    }

    /// Fails if a column that is described is gone. It may have been renamed, and would then lose
    /// its CRS.
    fn refuse_renaming(&self, all: &[FieldRef]) -> Result<()> {
        let mut described = self.0["columns"]
            .as_object()
            .into_iter()
            .flat_map(Map::keys);
        match described.find(|&name| all.iter().all(|field| field.name() != name)) {
            Some(name) => Err(Error::new(format!(
                "its CRS is in doubt, as the table's \"geo\" metadata describes a column {} that \
                 is not there: restore that name, or drop the metadata",
                quoted(name)
            ))),
            None => Ok(()),
        }
    }
}

/// Returns the name of a field's GeoArrow type without its prefix, if it has such a type.
pub fn geoarrow_name(field: &Field) -> Option<&str> {
    match field.metadata().get(EXTENSION_NAME)?.as_str() {
        "ogc.wkb" => Some("wkb"),
        name => name.strip_prefix("geoarrow."),
    }
}

/// Returns a field of the type `geoarrow.wkb`. Its CRS is PROJJSON, WKT or a code.
pub fn wkb_field(name: &str, crs: Option<&str>) -> Field {
    let keys = match (crs, crs.and_then(projjson_of)) {
        (_, Some(definition)) => json!({"crs": definition, "crs_type": "projjson"}),
        (Some(text), None) => json!({"crs": text}),
        (None, None) => json!({}),
    };
    Field::new(name, DataType::Binary, true).with_metadata(HashMap::from([
        (EXTENSION_NAME.to_owned(), "geoarrow.wkb".to_owned()),
        (EXTENSION_METADATA.to_owned(), keys.to_string()),
    ]))
}

/// Returns the PROJJSON that a text holds, or that of its code or its WKT 1. DuckDB silently drops
/// a CRS in those two forms.
fn projjson_of(text: &str) -> Option<Value> {
    if let Ok(definition @ Value::Object(_)) = serde_json::from_str(text) {
        return Some(definition);
    }
    let crs = Crs::from_name(text);
    let is_code = crs.code().is_some_and(|code| code.to_string() == text);
    if is_code || Node::first(text).is(&["GEOGCS", "PROJCS", "COMPD_CS"]) {
        return projjson::write(&crs).ok();
    }
    None
}

/// Returns the JSON object under a key of a field's metadata, which is empty if there is none.
fn object_at(field: &Field, key: &str) -> Result<Object> {
    match field.metadata().get(key).filter(|text| !text.is_empty()) {
        Some(text) => serde_json::from_str(text)
            .map_err(|error| Error::new(format!("the metadata {key:?} is damaged: {error}"))),
        None => Ok(Object::new()),
    }
}
