use std::fs::File;
use std::io::{BufWriter, Write};

use serde_json::json;

use crate::output::Draft;
use crate::vector::{Row, Schema, Writer};
use crate::{Error, Result};

pub(in crate::vector) struct GeoJsonWriter {
    out: BufWriter<File>,
    is_first: bool,
}

impl GeoJsonWriter {
    pub fn new(draft: &Draft, schema: &Schema) -> Result<Self> {
        let mut out = BufWriter::new(draft.file().try_clone()?);
        write!(out, r#"{{"type":"FeatureCollection","#)?;
        // Longitude and latitude on WGS 84 are GeoJSON's own, and need no name.
        let name = match &schema.crs.code {
            Some((authority, code)) if (authority.as_str(), code.as_str()) == ("EPSG", "4326") => None,
            Some((authority, code)) => Some(format!("urn:ogc:def:crs:{authority}::{code}")),
            None => schema.crs.wkt.clone(),
        };
        if let Some(name) = name {
            write!(out, r#""crs":{},"#, json!({"type": "name", "properties": {"name": name}}))?;
        }
        write!(out, r#""features":["#)?;
        Ok(Self { out, is_first: true })
    }
}

impl Writer for GeoJsonWriter {
    fn write(&mut self, row: &Row) -> Result<()> {
        let out = &mut self.out;
        write!(out, "{}\n{{\"type\":\"Feature\",", if std::mem::take(&mut self.is_first) { "" } else { "," })?;
        if let Some(id) = &row.id {
            write!(out, "\"id\":{id},")?;
        }
        write!(out, "\"properties\":")?;
        serde_json::to_writer(&mut *out, &row.attributes).map_err(Error::new)?;
        let geometry = row.ring().map(|ring| json!({"type": "Polygon", "coordinates": [ring]}));
        Ok(write!(out, ",\"geometry\":{}}}", geometry.unwrap_or_default())?)
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        writeln!(self.out, "\n]}}")?;
        Ok(self.out.flush()?)
    }
}
