//! Finds out from a file's metadata what its columns are for: which holds the geometries and in
//! which CRS, which holds the ids, and which only repeat the geometries' boxes.

use parquet::basic::{LogicalType, Type as PhysicalType};
use parquet::file::metadata::FileMetaData;
use parquet::schema::types::Type;
use serde_json::Value;

use super::durations::{Units, units_of_columns};
use super::geoarrow::Layout;
use super::guard::damaged;
use super::leaves_of;
use crate::crs::Crs;
use crate::diagnostic::quoted;
use crate::vector::ReadOptions;
use crate::vector::choice::{Candidate, choose};
use crate::{Diagnostic, Error, Limits, Result, projjson};

/// This is the name under which pandas stores an index that has none.
const UNNAMED_INDEX: &str = "__index_level_0__";

/// This is the CRS of a column that states none. Other programs tell it from EPSG:4326 by its axes.
const CRS84: &str = concat!(
    r#"GEOGCRS["WGS 84 (CRS84)",DATUM["World Geodetic System 1984","#,
    r#"ELLIPSOID["WGS 84",6378137,298.257223563]],CS[ellipsoidal,2],"#,
    r#"AXIS["Geodetic longitude (Lon)",east],AXIS["Geodetic latitude (Lat)",north],"#,
    r#"ANGLEUNIT["degree",0.0174532925199433],ID["OGC","CRS84"]]"#
);

pub(super) enum GeometryEncoding {
    Wkb,
    GeoArrow(Layout),
}

pub(super) struct GeometryColumn {
    /// Its place among the columns at the top of the schema.
    pub index: usize,
    pub encoding: GeometryEncoding,
    pub crs: Crs,
    pub notes: Vec<Diagnostic>,
}

pub(super) struct Metadata<'a> {
    file: &'a FileMetaData,
    /// The metadata of GeoParquet, or null.
    geo: Value,
    id_column: Option<String>,
    pub range_index: Option<RangeIndex>,
}

/// An index of evenly spaced whole numbers. pandas stores no column for it, but only these values.
#[derive(Clone, serde::Deserialize)]
pub(super) struct RangeIndex {
    pub name: Option<String>,
    start: i64,
    stop: i64,
    step: i64,
}

impl RangeIndex {
    /// Returns the range in pandas's metadata, unless it only counts the rows. A range of another
    /// length is left over from before a filter, and says nothing.
    fn of(pandas: &Value, rows: i64) -> Option<Self> {
        let range: Self = serde_json::from_value(pandas["index_columns"][0].clone()).ok()?;
        let [start, stop, step] = [range.start, range.stop, range.step].map(i128::from);
        let length = (stop - start + step - step.signum()).checked_div(step)?;
        let counts_rows = range.name.is_none() && (start, step) == (0, 1);
        (length == rows.into() && !counts_rows).then_some(range)
    }

    pub fn at(&self, row: u64) -> Value {
        let value = i128::from(self.start) + i128::from(self.step) * i128::from(row);
        (value as i64).into()
    }
}

impl<'a> Metadata<'a> {
    pub fn new(file: &'a FileMetaData) -> Result<Self> {
        let geo = serde_json::from_str(text_of(file, "geo").unwrap_or("null"))
            .map_err(|error| damaged(format_args!("its \"geo\" metadata is no JSON: {error}")))?;
        let json = |key| serde_json::from_str(text_of(file, key)?).ok();
        let [gdal, pandas]: [Value; 2] =
            ["gdal:schema", "pandas"].map(|key| json(key).unwrap_or_default());
        let index =
            (pandas["index_columns"] == Value::from([UNNAMED_INDEX])).then_some(UNNAMED_INDEX);
        let id_column = gdal["fid"].as_str().or(index).map(String::from);
        Ok(Self {
            file,
            geo,
            id_column,
            range_index: RangeIndex::of(&pandas, file.num_rows()),
        })
    }

    pub fn id_column(&self) -> Option<&String> {
        self.id_column.as_ref()
    }

    /// Returns the units of durations in each column, as far as Arrow's schema gives them. Fails if
    /// it has durations, but describes other columns than the file has.
    pub fn units_of_durations(&self) -> Result<Vec<Option<Units>>> {
        let schema = text_of(self.file, "ARROW:schema");
        let columns = schema.map_or(Ok(Vec::new()), units_of_columns)?;
        let has_durations = |units: &Units| units.iter().any(Option::is_some);
        let count = self.file.schema().get_fields().len();
        if columns.len() != count && columns.iter().any(has_durations) {
            return Err(damaged("its columns differ from those in \"ARROW:schema\""));
        }
        let with_durations = |units| Some(units).filter(has_durations);
        Ok(columns.into_iter().map(with_durations).collect())
    }

    /// Returns whether a column holds the bounding boxes of a geometry column. Beside a rectangle
    /// they would be wrong.
    pub fn is_covering(&self, name: &str) -> bool {
        let mut columns = self.geo["columns"].as_object().into_iter().flatten();
        columns.any(|(_, column)| column["covering"]["bbox"]["xmin"][0] == name)
    }

    /// Returns the geometry column of this name, or else the primary one.
    pub fn geometry_column(&self, name: Option<&str>) -> Result<GeometryColumn> {
        let columns = self.file.schema().get_fields();
        let mut all = Vec::new();
        for (index, column) in columns.iter().enumerate() {
            if self.geo["columns"][column.name()].is_object() || spatial_type(column).is_some() {
                all.push(Candidate {
                    name: column.name().into(),
                    may_have_polygons: true,
                    value: index,
                });
            }
        }
        if all.is_empty() {
            return Err(Error::new(
                "this is Parquet, but not GeoParquet: it lacks the metadata that marks its \
                 geometries. Polars and pyarrow may drop that, and GeoPandas and DuckDB write it",
            ));
        }
        // Obstacles too come from one column, as the others are other views of the same features.
        let options = ReadOptions {
            layer: name.or(self.geo["primary_column"].as_str()),
            ..ReadOptions::new(Limits::DEFAULT)
        };
        let chosen = choose(all, options, "geometry column")?.swap_remove(0);
        self.describe(chosen.value, &columns[chosen.value])
            .map_err(|error| error.within(format_args!("column {:?}", chosen.name)))
    }

    fn describe(&self, index: usize, column: &Type) -> Result<GeometryColumn> {
        let (described, spatial) = (&self.geo["columns"][column.name()], spatial_type(column));
        let schema = self.file.schema_descr();
        let leaves = leaves_of(schema, index).into_iter();
        let leaves = Vec::from_iter(leaves.map(|leaf| schema.column(leaf)));
        let name = described["encoding"].as_str().unwrap_or("WKB");
        let encoding = match &leaves[..] {
            _ if !name.eq_ignore_ascii_case("WKB") => {
                GeometryEncoding::GeoArrow(Layout::new(name, &leaves)?)
            }
            [leaf]
                if leaf.physical_type() == PhysicalType::BYTE_ARRAY
                    && leaf.max_rep_level() == 0 =>
            {
                GeometryEncoding::Wkb
            }
            _ => return Err(Error::new("its type is not binary, as WKB needs")),
        };
        let is_curved = spatial.is_some_and(|spatial| spatial.is_geography)
            || !(described["edges"].is_null() || described["edges"] == "planar");
        if is_curved && !has_only_points(described) {
            return Err(Error::new(
                "its edges are spherical or geodesic, and only straight edges are read: add \
                 vertices along the long edges, and write the file with planar edges",
            ));
        }
        let mut notes = Vec::new();
        if let Some(epoch) = described["epoch"].as_f64() {
            let text = format!("the coordinate epoch {epoch} is not applied, and not written");
            notes.push(Diagnostic::note(text));
        }
        Ok(GeometryColumn {
            index,
            encoding,
            crs: self.crs(
                described.get("crs"),
                spatial.and_then(|spatial| spatial.crs),
            )?,
            notes,
        })
    }

    /// Returns the CRS that GeoParquet's metadata and Parquet's logical type state.
    fn crs(&self, described: Option<&Value>, typed: Option<&str>) -> Result<Crs> {
        let described = described.map(|crs| match crs {
            Value::Null => Ok(Crs::default()),
            // Before version 1.0 it was WKT.
            Value::String(text) => self.crs_of_text(text),
            definition => projjson::read(definition),
        });
        let typed = typed.filter(|text| !text.is_empty());
        match (
            described.transpose()?,
            typed.map(|text| self.crs_of_text(text)).transpose()?,
        ) {
            (Some(one), Some(other)) if one.conflicts_with(&other) => Err(Error::new(format!(
                "its metadata says {}, and its type says {}",
                one.name(),
                other.name()
            ))),
            (Some(one), Some(other)) if one.says_nothing() => Ok(other),
            (Some(crs), _) | (None, Some(crs)) => Ok(crs),
            (None, None) => Ok(Crs::from_wkt(CRS84)),
        }
    }

    /// Parses a CRS in any of the forms that Parquet's `Geospatial.md` names.
    fn crs_of_text(&self, text: &str) -> Result<Crs> {
        let unreadable = || Error::new(format!("its CRS {} cannot be read", quoted(text)));
        let text = match text.strip_prefix("projjson:") {
            Some(key) => text_of(self.file, key).ok_or_else(unreadable)?,
            None => text,
        };
        match text {
            "srid:0" => Ok(Crs::default()),
            text => projjson::read_text(text),
        }
    }
}

fn text_of<'a>(file: &'a FileMetaData, key: &str) -> Option<&'a str> {
    let mut pairs = file.key_value_metadata()?.iter();
    pairs.find(|pair| pair.key == key)?.value.as_deref()
}

/// The logical type `GEOMETRY` or `GEOGRAPHY`.
#[derive(Clone, Copy)]
struct SpatialType<'a> {
    crs: Option<&'a str>,
    is_geography: bool,
}

fn spatial_type(column: &Type) -> Option<SpatialType<'_>> {
    let (crs, is_geography) = match column.get_basic_info().logical_type_ref()? {
        LogicalType::Geometry(kind) => (kind.crs.as_deref(), false),
        LogicalType::Geography(kind) => (kind.crs.as_deref(), true),
        _ => return None,
    };
    Some(SpatialType { crs, is_geography })
}

fn has_only_points(described: &Value) -> bool {
    let is_point = |kind: &Value| kind.as_str().is_some_and(|name| name.contains("Point"));
    let kinds = described["geometry_types"].as_array();
    kinds.is_some_and(|kinds| !kinds.is_empty() && kinds.iter().all(is_point))
}
