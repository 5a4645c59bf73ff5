//! Decodes the geometries of a call, and decides their CRS.

use inrect::polygon::fill;
use inrect_data::crs::Crs;
use inrect_data::geometry::{self, Geometry, Point, Polygon, geojson, svg_path};
use inrect_data::{AttributeTable, Error, Limits, Result};
use inrect_query::{Container, Geometries, Request, Value};
use serde::Deserialize;

use crate::IS_FULL;

/// Geometries, each as the text of GeoJSON, WKT or an SVG path.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Texts {
    pub texts: Vec<String>,
    /// If any were given as GeoJSON, this is an object with just its `crs`.
    pub geojson: Option<String>,
    /// The properties that the options need, if the geometries were given as features.
    pub table: AttributeTable,
    /// Whether a polygon's rings are what a d3 projection drew. Those of its shell then come
    /// first, and a ring of nothing but the origin parts them from those of its holes.
    pub is_drawn: bool,
}

impl Texts {
    /// Returns what the geometries' container says of their CRS. Nothing is guessed if the option
    /// `geographic` has settled it.
    pub fn container(&self, geographic: Option<bool>) -> Result<Container> {
        Ok(match self.geojson.as_deref().map(geojson::crs) {
            Some(Some(crs)) => {
                check_is_understood(&crs)?;
                Container::States(crs)
            }
            Some(None) if geographic.is_none() => Container::GeoJson,
            _ => Container::Silent,
        })
    }

    /// Decodes each geometry by itself.
    pub fn decode_each(&self) -> Vec<Result<Geometry>> {
        self.texts.iter().map(|text| self.parse(text)).collect()
    }

    /// Decodes all geometries, and fails on the first bad one.
    pub fn decode(&self, request: &Request) -> Result<Geometries> {
        let mut list = self.decode_each();
        Ok(Geometries {
            coordinates: self.container(request.geographic)?.settle(&mut list, None),
            list: list.into_iter().collect::<Result<_>>()?,
        })
    }

    /// Decodes obstacles or lines. A path is refused, because it does not say whether its outline
    /// or its fill is meant.
    pub fn decode_layer(&self, request: &Request) -> Result<Geometries> {
        if self.texts.iter().any(|text| svg_path::is_path_data(text)) {
            return Err(Error::new(
                "an SVG path can only be a region: pass rings or GeoJSON",
            ));
        }
        self.decode(request)
    }

    /// Returns one geometry's value in the column to match.
    pub fn key(&self, index: usize, request: &Request) -> Option<Value> {
        let column = self.table.columns.get(request.column_to_match()?)?;
        Value::of_attribute(column.get(index)?, false)
    }

    fn parse(&self, text: &str) -> Result<Geometry> {
        let mut geometry = if text.starts_with('{') {
            geojson::feature(text, 1, Limits::DEFAULT, false).geometry?
        } else if !IS_FULL {
            return Err(Error::new(
                "\"inrect/polygons\" reads neither WKT nor SVG paths: import from \"inrect\"",
            ));
        } else if svg_path::is_path_data(text) {
            svg_path::parse(text, Limits::DEFAULT)?
        } else {
            geometry::parse_text(text, Limits::DEFAULT)?
        };
        if self.is_drawn {
            geometry.polygons = union_of_drawn(&geometry.polygons)?;
        }
        Ok(geometry)
    }
}

/// Returns the union of the drawn shells, each without its own holes.
fn union_of_drawn(polygons: &[Polygon]) -> Result<Vec<Polygon>> {
    let rings_of =
        |rings: &[Vec<Point>], is_even_odd| fill(rings, is_even_odd).map(|all| all.concat());
    let mut all = Vec::new();
    for rings in polygons {
        let mut groups = rings.split(|ring| ring.iter().all(|&point| point == [0.0; 2]));
        let shell = groups.next().unwrap_or_default();
        let Some(holes) = groups.next() else {
            if let ([_], [_]) = (polygons, shell) {
                // A single ring keeps every vertex.
                return Ok(polygons.into());
            }
            all.extend(rings_of(shell, false)?);
            continue;
        };
        // Of what the shell and the holes fill together, the even-odd rule takes the holes away.
        let (shell, holes) = (rings_of(shell, false)?, rings_of(holes, false)?);
        let together = rings_of(&[shell, holes.clone()].concat(), false)?;
        all.extend(rings_of(&[together, holes].concat(), true)?);
    }
    Ok(fill(&all, false)?)
}

/// Fails on a definition in WKT, if this module has no parser for it.
pub fn check_is_understood(crs: &Crs) -> Result<()> {
    if !IS_FULL && crs.wkt().is_some_and(|wkt| wkt != Crs::PLANAR_MARKER) {
        let cause = "\"inrect/polygons\" knows a CRS only by its code: import from \"inrect\"";
        return Err(Error::option("crs", cause));
    }
    Ok(())
}
