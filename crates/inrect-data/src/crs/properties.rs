//! The properties of a CRS that matter for measuring and comparing, and the rules for when two CRSs
//! differ.

use super::projection::Checksum;
use super::{Cylinder, Ellipsoid, Space};

/// What is known of the horizontal part of a CRS, from its code or from its definition.
#[derive(Clone, Debug, PartialEq)]
pub struct Properties {
    pub kind: CrsKind,
    pub unit: Option<Unit>,
    pub datum_shape: Option<DatumShape>,
    /// The datum's number in the built-in table, or `None` if its name is not known.
    pub datum: Option<u32>,
    pub projection: Option<Checksum>,
    /// The parameters of a projection that is measured on the ground, other than Web Mercator.
    pub cylinder: Option<Cylinder>,
}

/// The kind of coordinates that a CRS has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CrsKind {
    LonLat,
    WebMercator,
    Projected,
    /// A plane that is not tied to the globe.
    Local,
}

/// A unit of length or of angle.
#[derive(Clone, Debug, PartialEq)]
pub struct Unit {
    pub name: String,
    /// Its size in degrees or in metres.
    pub size: f64,
}

/// The ellipsoid and the prime meridian of a datum.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DatumShape {
    pub ellipsoid: Ellipsoid,
    /// The prime meridian, in degrees.
    pub meridian: f64,
}

/// Units count as equal within this relative difference, because definitions round them. The
/// international foot and the US survey foot, which differ by 2e-6, must stay apart.
const UNIT_TOLERANCE: f64 = 2e-7;

impl Unit {
    pub fn length(name: &str, metres: f64) -> Self {
        Self::among(
            &[("m", 1.0), ("ft", 0.3048), ("us-ft", 1200.0 / 3937.0)],
            name,
            metres,
        )
    }

    pub fn angle(name: &str, radians: f64) -> Self {
        // Some files give a degree with only a few digits.
        let degrees = if name.to_ascii_lowercase().starts_with("degree") {
            1.0
        } else {
            radians.to_degrees()
        };
        Self::among(&[("degree", 1.0), ("grad", 0.9)], name, degrees)
    }

    /// Returns the common unit of this size if there is one, and otherwise a unit with the given
    /// name.
    fn among(common: &[(&str, f64)], name: &str, size: f64) -> Self {
        let own = Self {
            name: name.to_ascii_lowercase(),
            size,
        };
        let mut common = common.iter().map(|&(name, size)| Self {
            name: name.into(),
            size,
        });
        common.find(|unit| !unit.differs_from(&own)).unwrap_or(own)
    }

    pub fn differs_from(&self, other: &Self) -> bool {
        (self.size / other.size - 1.0).abs() > UNIT_TOLERANCE
    }
}

impl DatumShape {
    /// Compares with tolerances, because definitions round these numbers. GRS 80 and WGS 84 then
    /// count as one ellipsoid, so only their datums tell them apart.
    pub fn differs_from(&self, other: &Self) -> bool {
        (self.ellipsoid.radius - other.ellipsoid.radius).abs() > 0.5
            || (self.ellipsoid.flattening - other.ellipsoid.flattening).abs() > 1e-7
            || (self.meridian - other.meridian).abs() > 1e-4
    }
}

impl Properties {
    pub fn space(&self) -> Space {
        let ellipsoid = self.datum_shape.map_or(Ellipsoid::WGS84, |datum_shape| {
            datum_shape.ellipsoid.on_the_ground()
        });
        let size = self.unit.as_ref().map_or(1.0, |unit| unit.size);
        match (self.kind, self.cylinder) {
            (CrsKind::LonLat, _) => Space::LonLat {
                ellipsoid,
                degrees_per_unit: size,
            },
            (CrsKind::WebMercator, _) => Space::WebMercator,
            (_, Some(cylinder)) => Space::Cylindrical {
                cylinder,
                ellipsoid,
                metres_per_unit: size,
            },
            (_, None) => Space::Planar,
        }
    }

    /// Returns whether two CRSs are known to differ. A property that either lacks is not compared.
    pub fn differs_from(&self, other: &Self) -> bool {
        let projections_differ = both(&self.projection, &other.projection, Checksum::differs_from);
        match (self.kind, other.kind) {
            // Definitions of Web Mercator name various spheres and datums, and all mean WGS 84.
            (CrsKind::WebMercator, CrsKind::WebMercator) => projections_differ,
            // GDAL calls a projection that it cannot name local, so only the unit is evidence.
            (CrsKind::Local, kind) | (kind, CrsKind::Local) => {
                kind == CrsKind::LonLat || self.differs_in_unit(other)
            }
            (one, another) => {
                one != another
                    || projections_differ
                    || self.differs_in_unit(other)
                    || both(
                        &self.datum_shape,
                        &other.datum_shape,
                        DatumShape::differs_from,
                    )
                    || both(&self.datum, &other.datum, u32::ne)
            }
        }
    }

    /// Returns whether the same coordinates give different lengths in the two CRSs.
    pub fn measures_differently(&self, other: &Self) -> bool {
        let is_lon_lat = self.kind == CrsKind::LonLat;
        self.differs_in_unit(other)
            || (is_lon_lat
                && both(
                    &self.datum_shape,
                    &other.datum_shape,
                    DatumShape::differs_from,
                ))
    }

    fn differs_in_unit(&self, other: &Self) -> bool {
        both(&self.unit, &other.unit, Unit::differs_from)
    }
}

/// Returns true if both values exist and pass the test.
fn both<T>(one: &Option<T>, other: &Option<T>, test: impl Fn(&T, &T) -> bool) -> bool {
    one.as_ref()
        .zip(other.as_ref())
        .is_some_and(|(one, other)| test(one, other))
}
