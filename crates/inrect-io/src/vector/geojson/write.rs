use std::fs::File;
use std::io::{BufWriter, Write};

use serde_json::json;

use crate::crs::Crs;
use crate::output::Draft;
use crate::vector::{Row, Schema, Writer};
use crate::{Error, Result};
use inrect_query::geometry::is_lon_lat;

const LON_LAT: &str = "urn:ogc:def:crs:OGC:1.3:CRS84";

pub(in crate::vector) struct GeoJsonWriter {
    out: BufWriter<File>,
    is_first: bool,
    /// No `crs` is written, so a reader will go by the range of the coordinates.
    is_unnamed: bool,
    is_in_range: bool,
}

impl GeoJsonWriter {
    pub fn new(draft: &Draft, schema: &Schema) -> Result<Self> {
        let mut out = BufWriter::new(draft.file().try_clone()?);
        write!(out, r#"{{"type":"FeatureCollection","#)?;
        let name = name_of(&schema.crs);
        if let Some(name) = &name {
            write!(out, "{},", crs_member(name))?;
        }
        write!(out, r#""features":["#)?;
        Ok(Self { out, is_first: true, is_unnamed: name.is_none(), is_in_range: true })
    }
}

/// `None` for longitude and latitude on WGS 84, which are GeoJSON's own.
fn name_of(crs: &Crs) -> Option<String> {
    match (crs.code(), crs.wkt()) {
        (code, _) if code == Crs::epsg(4326).code() => None,
        (Some(code), wkt) if crs.is_listed() || wkt.is_none() => {
            Some(format!("urn:ogc:def:crs:{}::{}", code.authority, code.id))
        }
        (_, wkt) => Some(wkt.unwrap_or(Crs::PLANAR_MARKER).into()),
    }
}

fn crs_member(name: &str) -> String {
    format!(r#""crs":{}"#, json!({"type": "name", "properties": {"name": name}}))
}

impl Writer for GeoJsonWriter {
    fn write(&mut self, row: &Row) -> Result<()> {
        self.is_in_range &= row.corners.into_iter().flatten().all(is_lon_lat);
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
        write!(self.out, "\n]")?;
        // A rectangle ran past 180°, which shows only now.
        if self.is_unnamed && !self.is_in_range {
            write!(self.out, ",{}", crs_member(LON_LAT))?;
        }
        writeln!(self.out, "}}")?;
        Ok(self.out.flush()?)
    }
}
