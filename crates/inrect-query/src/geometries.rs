//! Geometries that a caller passes in memory, and the one rule that decides their CRS.

pub use inrect_data::crs::Coordinates;
use inrect_data::crs::Crs;
use inrect_data::geometry::{self, Geometry, is_lon_lat};
use inrect_data::{Error, Limits, Result};

/// One geometry, not yet decoded.
#[derive(Clone, Copy)]
pub enum Encoded<'a> {
    Wkb(&'a [u8]),
    /// WKT, GeoJSON, or WKB in hexadecimal digits.
    Text(&'a str),
}

/// What the container of some geometries says of their CRS.
#[derive(Clone, Default)]
pub enum Container {
    /// It says nothing, as a plain list does.
    #[default]
    Silent,
    /// It states a CRS, as a GeoSeries does. That overrides the geometries' SRIDs, because a
    /// GeoSeries does not update them when it is reprojected.
    States(Crs),
    /// It is GeoJSON without a `crs`, which means longitude and latitude if all points are in
    /// range.
    GeoJson,
}

/// Geometries that share their coordinates.
#[derive(Clone, Default)]
pub struct Geometries {
    pub list: Vec<Geometry>,
    pub coordinates: Coordinates,
}

impl Encoded<'_> {
    pub fn decode(self) -> Result<Geometry> {
        match self {
            Self::Wkb(bytes) => geometry::wkb::parse(bytes, Limits::DEFAULT),
            Self::Text(text) => geometry::parse_text(text, Limits::DEFAULT),
        }
    }

    /// Returns the `crs` member, if this is GeoJSON and has one.
    pub fn geojson_crs(self) -> Option<Crs> {
        match self {
            Self::Wkb(_) => None,
            Self::Text(text) => geometry::geojson::crs(text),
        }
    }
}

impl Geometries {
    /// Decodes geometries, and fails if they disagree about their CRS. That is the first of these:
    ///
    /// 1. the CRS that the container states;
    /// 2. the first `crs` member among the geometries;
    /// 3. the first geometry's SRID;
    /// 4. longitude and latitude, if the container is GeoJSON and all points are in range.
    pub fn decode(encoded: &[Encoded], container: Container) -> Result<Self> {
        let mut list = Vec::with_capacity(encoded.len());
        for one in encoded {
            list.push(Ok(one.decode()?));
        }
        let mut members = encoded.iter().filter_map(|one| one.geojson_crs());
        let mut member = None;
        if !matches!(container, Container::States(_))
            && let Some(first) = members.next()
        {
            members.try_for_each(|other| check_same_crs(&other, &first))?;
            member = Some(first);
        }
        Ok(Self {
            coordinates: container.settle(&mut list, member),
            list: list.into_iter().collect::<Result<_>>()?,
        })
    }
}

impl Container {
    /// Decides the CRS of all geometries at once, by the rule of [`Geometries::decode`]. `member`
    /// is the first `crs` member among them. Errors have no say, and a geometry whose SRID
    /// contradicts the first one's becomes an error.
    pub fn settle(self, list: &mut [Result<Geometry>], member: Option<Crs>) -> Coordinates {
        if let Self::States(crs) = self {
            return crs.into();
        }
        let has_a_say = |one: &&Geometry| one.srid.is_some() || one.vertices().next().is_some();
        let first = list.iter().flatten().find(has_a_say);
        let srid = first.and_then(|first| first.srid);
        for one in list.iter_mut() {
            if let Ok(geometry) = one {
                *one = std::mem::take(geometry).ensure_srid(srid);
            }
        }
        let crs = member.or(srid.map(Crs::epsg)).unwrap_or_else(|| {
            let may_guess = matches!(self, Self::GeoJson) && !list.is_empty();
            let mut vertices = list.iter().flatten().flat_map(Geometry::vertices);
            Crs::of_geojson(None, may_guess && vertices.all(is_lon_lat))
        });
        crs.into()
    }
}

/// Fails if something that goes with a region, and is not reprojected, is in another CRS.
pub fn check_same_crs(theirs: &Crs, of_region: &Crs) -> Result<()> {
    if theirs.conflicts_with(of_region) {
        return Err(crs_conflict(theirs, of_region));
    }
    Ok(())
}

pub(crate) fn crs_conflict(theirs: &Crs, of_region: &Crs) -> Error {
    let (theirs, ours) = (theirs.name(), of_region.name());
    Error::new(format!(
        "their CRS is {theirs}, and the region's is {ours}: reproject one of them"
    ))
}

#[cfg(test)]
mod tests {
    use inrect_data::diagnostic::Names;

    use super::*;

    const BARE: &str = r#"{"type": "Point", "coordinates": [14, 50]}"#;
    const IN_UTM: &str = r#"{"type": "Point", "coordinates": [14, 50], "crs": "EPSG:25832"}"#;
    const IN_LAMBERT: &str = r#"{"type": "Point", "coordinates": [14, 50], "crs": "EPSG:2154"}"#;

    fn crs_name(texts: &[&str], container: Container) -> String {
        let encoded = Vec::from_iter(texts.iter().map(|text| Encoded::Text(text)));
        match Geometries::decode(&encoded, container) {
            Ok(geometries) => geometries.coordinates.crs.name(),
            Err(error) => error.worded(&Names),
        }
    }

    #[test]
    fn the_container_comes_first_then_a_member_then_an_srid_then_the_range() {
        let with_srid = "SRID=3857;POINT(14 50)";
        assert_eq!(
            crs_name(&[with_srid, IN_UTM], Container::States(Crs::epsg(2154))),
            "EPSG:2154"
        );
        assert_eq!(
            crs_name(&[with_srid, IN_UTM], Container::GeoJson),
            "EPSG:25832"
        );
        assert_eq!(
            crs_name(&[with_srid, BARE], Container::GeoJson),
            "EPSG:3857"
        );
        assert_eq!(
            crs_name(&[BARE], Container::GeoJson),
            "longitude and latitude on WGS 84"
        );
        assert_eq!(
            crs_name(&[BARE, "POINT(500 0)"], Container::GeoJson),
            "no CRS"
        );
        assert_eq!(crs_name(&[BARE], Container::Silent), "no CRS");
    }

    #[test]
    fn geometries_that_disagree_are_refused() {
        assert!(crs_name(&[IN_UTM, IN_LAMBERT], Container::Silent).contains("reproject"));
        let srids = ["SRID=3857;POINT(0 0)", "SRID=4326;POINT(0 0)"];
        assert!(crs_name(&srids, Container::Silent).contains("SRID differs"));
    }
}
