//! Writes GeoJSON, as one feature collection or as a sequence with a feature on each line.

use std::io::{BufWriter, Write};

use serde::Serializer;
use serde_json::json;

use crate::crs::Crs;
use crate::output::{Draft, Sink};
use crate::vector::{Field, Row, Schema, Writer};
use crate::{Error, Result};
use inrect_data::geometry::is_lon_lat;

const LON_LAT: &str = "urn:ogc:def:crs:OGC:1.3:CRS84";

/// Writes a `FeatureCollection`.
struct Collection {
    out: BufWriter<Sink>,
    fields: Vec<Field>,
    is_first: bool,
    /// Whether no `crs` was written at the start, so that a reader will go by the range of the
    /// coordinates.
    is_unnamed: bool,
    /// Whether all corners so far are in the range of longitude and latitude.
    is_in_range: bool,
}

/// Writes a feature on each line.
struct Sequence {
    out: BufWriter<Sink>,
    fields: Vec<Field>,
    /// The `crs` member, until the first feature has taken it.
    crs: Option<String>,
}

pub(in crate::vector) fn collection(draft: &Draft, schema: &Schema) -> Result<Box<dyn Writer>> {
    let mut out = BufWriter::new(draft.file().sink()?);
    write!(out, r#"{{"type":"FeatureCollection","#)?;
    let name = name_of(&schema.crs);
    if let Some(name) = &name {
        write!(out, "{},", crs_member(name))?;
    }
    write!(out, r#""features":["#)?;
    Ok(Box::new(Collection {
        out,
        fields: schema.fields.clone(),
        is_first: true,
        is_unnamed: name.is_none(),
        is_in_range: true,
    }))
}

pub(in crate::vector) fn sequence(draft: &Draft, schema: &Schema) -> Result<Box<dyn Writer>> {
    let crs = crs_member(name_of(&schema.crs).as_deref().unwrap_or(LON_LAT));
    Ok(Box::new(Sequence {
        out: BufWriter::new(draft.file().sink()?),
        fields: schema.fields.clone(),
        crs: Some(crs),
    }))
}

/// Returns the name to write for a CRS. Returns `None` for WGS 84, which is GeoJSON's default.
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
    format!(
        r#""crs":{}"#,
        json!({"type": "name", "properties": {"name": name}})
    )
}

fn write_feature(
    out: &mut impl Write,
    row: &Row,
    fields: &[Field],
    crs: Option<String>,
) -> Result<()> {
    write!(
        out,
        r#"{{"type":"Feature",{}"#,
        crs.map_or(String::new(), |crs| crs + ",")
    )?;
    if let Some(id) = &row.id {
        write!(out, "\"id\":{id},")?;
    }
    write!(out, "\"properties\":")?;
    let names = fields[fields.len() - row.results.len()..]
        .iter()
        .map(|field| &field.name);
    serde_json::Serializer::new(&mut *out)
        .collect_map(row.attributes.iter().chain(names.zip(&row.results)))
        .map_err(Error::new)?;
    let geometry = row
        .ring()
        .map(|ring| json!({"type": "Polygon", "coordinates": [ring]}));
    Ok(write!(
        out,
        ",\"geometry\":{}}}",
        geometry.unwrap_or_default()
    )?)
}

impl Writer for Sequence {
    fn write(&mut self, row: &Row) -> Result<()> {
        write_feature(&mut self.out, row, &self.fields, self.crs.take())?;
        Ok(writeln!(self.out)?)
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        Ok(self.out.flush()?)
    }
}

impl Writer for Collection {
    fn write(&mut self, row: &Row) -> Result<()> {
        self.is_in_range &= row.corners.into_iter().flatten().all(is_lon_lat);
        if !std::mem::take(&mut self.is_first) {
            write!(self.out, ",")?;
        }
        writeln!(self.out)?;
        write_feature(&mut self.out, row, &self.fields, None)
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        write!(self.out, "\n]")?;
        // A rectangle ran past 180°, so a reader would not guess the CRS. That could not be known
        // at the start, so the `crs` member comes last.
        if self.is_unnamed && !self.is_in_range {
            write!(self.out, ",{}", crs_member(LON_LAT))?;
        }
        writeln!(self.out, "}}")?;
        Ok(self.out.flush()?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vector::FieldType;
    use crate::vector::testing::*;

    #[test]
    fn rows_and_their_crs_read_back() {
        let folder = tempfile::tempdir().unwrap();
        let values = json!({"tags": ["a", {"b": 1}]});
        let rows = [row(Some(json!("x")), values.clone()), Row::default()];
        for (name, crs) in [
            ("a.geojson", Crs::epsg(25832)),
            ("a.geojsonl", Crs::epsg(4326)),
        ] {
            let path = folder.path().join(name);
            write(&path, crs.clone(), &[field("tags", FieldType::Text)], &rows).unwrap();
            let layer = open_file(&path);
            assert_eq!(layer.crs, crs);
            let all = features(layer);
            assert_eq!(all[0].id, Some(json!("x")));
            assert_eq!(attributes(&all[0]), values);
            assert_eq!(polygons(&all[0])[0][0][..4], CORNERS);
            assert!(polygons(&all[1]).is_empty());
        }
    }

    #[test]
    fn small_planar_coordinates_do_not_read_back_as_longitude_and_latitude() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.geojson");
        write(&path, Crs::default(), &[], &[row(None, json!({}))]).unwrap();
        assert_eq!(open_file(&path).crs.wkt(), Some(Crs::PLANAR_MARKER));
    }
}
