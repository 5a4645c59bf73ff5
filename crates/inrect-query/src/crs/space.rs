//! How coordinates relate to lengths.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Space {
    Planar,
    /// x is longitude and y latitude.
    LonLat {
        ellipsoid: Ellipsoid,
        degrees_per_unit: f64,
    },
    WebMercator,
}

impl Space {
    pub const WGS84: Self = Self::LonLat { ellipsoid: Ellipsoid::WGS84, degrees_per_unit: 1.0 };
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ellipsoid {
    /// At the equator, in metres.
    pub radius: f64,
    pub flattening: f64,
}

impl Ellipsoid {
    pub const WGS84: Self = Self { radius: 6_378_137.0, flattening: 1.0 / 298.257_223_563 };

    /// Web Mercator's sphere is no model of the earth. The latitudes on it are those of WGS 84, and are measured so.
    pub(super) fn on_the_ground(self) -> Self {
        if self == (Self { flattening: 0.0, ..Self::WGS84 }) { Self::WGS84 } else { self }
    }
}
