//! Measures longitude and latitude, Mercator and plate carrée in metres on the ground.
//!
//! Each part gets a local projection that only stretches each axis, by the ellipsoid's scale at one
//! latitude. Straight edges stay straight, so the rectangle is exactly inside the input's own
//! polygon, and all three promises of [`polygon`](crate::polygon) hold. The price is distortion
//! away from that latitude, which is measured and reported.
//!
//! [`seam`] handles polygons that cross the antimeridian.

pub(crate) mod fault;
pub(crate) mod seam;

use std::f64::consts::TAU;

use crate::Error;
use crate::polygon::geometry::Point;
use fault::meaningless;
use seam::ROUNDING;

/// The cosine of a latitude is raised to this, because the scale along x must not be 0 at a pole.
const LEAST_COSINE: f64 = 1e-9;

/// Describes how coordinates lie on a planet, for [`Region::on_ground`](super::Region::on_ground).
///
/// ```
/// use inrect::polygon::{self, Ground, Options, Region};
///
/// // A plot across the antimeridian.
/// let ring = [[179.999, 0.0], [-179.999, 0.0], [-179.999, 0.001], [179.999, 0.001]];
/// let region = Region::on_ground([[ring]], Ground::LON_LAT)?;
/// let best = polygon::find(&region, &Options::new())?.rectangle().unwrap();
/// assert_eq!((best.width().round(), best.height().round()), (223.0, 111.0));
/// # Ok::<(), inrect::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ground {
    /// The ellipsoid's equatorial radius, in metres.
    radius: f64,
    flattening: f64,
    /// The change in x once around the world.
    pub(crate) period: f64,
    spacing: Spacing,
    /// The y of the equator.
    equator: f64,
    /// The change in y for one radian of latitude at the equator, on a sphere.
    y_per_radian: f64,
    /// Whether x is a longitude, and so has a limited range.
    is_angular: bool,
}

/// How the parallels of a cylindrical projection are spaced, for [`Ground::on_cylinder`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spacing {
    /// The parallels are evenly spaced, as in plate carrée.
    Even,
    /// The parallels follow Mercator's formula for a sphere, as in Web Mercator.
    SphericalMercator,
    /// The parallels follow Mercator's formula for an ellipsoid.
    Mercator,
}

impl Ground {
    /// Longitude as x and latitude as y, in degrees, on WGS 84.
    pub const LON_LAT: Self = Self {
        radius: 6_378_137.0,
        flattening: 1.0 / 298.257_223_563,
        period: 360.0,
        spacing: Spacing::Even,
        equator: 0.0,
        y_per_radian: 360.0 / TAU,
        is_angular: true,
    };

    /// Web Mercator, which is EPSG:3857.
    pub const WEB_MERCATOR: Self = Self {
        period: TAU * Self::LON_LAT.radius,
        spacing: Spacing::SphericalMercator,
        y_per_radian: Self::LON_LAT.radius,
        is_angular: false,
        ..Self::LON_LAT
    };

    /// Describes longitude and latitude on an ellipsoid. `radius` is the equatorial radius in
    /// metres, and one unit of the coordinates is `degrees_per_unit` degrees.
    ///
    /// Fails unless the radius and the unit are finite and positive, and the flattening is at least
    /// 0 and below 1.
    pub fn lon_lat(radius: f64, flattening: f64, degrees_per_unit: f64) -> Result<Self, Error> {
        let is_positive = |value: f64| value.is_finite() && value > 0.0;
        if !(is_positive(radius)
            && (0.0..1.0).contains(&flattening)
            && is_positive(degrees_per_unit))
        {
            return Err(meaningless(
                "the ellipsoid or the angular unit has no meaningful size",
            ));
        }
        // A CRS gives its unit in rounded radians, but the period must be exactly 360 for degrees
        // and 400 for grads.
        let units_per_revolution = 360.0 / degrees_per_unit;
        let period = if (units_per_revolution.round() / units_per_revolution - 1.0).abs() < ROUNDING
        {
            units_per_revolution.round()
        } else {
            units_per_revolution
        };
        Ok(Self {
            radius,
            flattening,
            period,
            y_per_radian: period / TAU,
            ..Self::LON_LAT
        })
    }

    /// Describes a cylindrical projection of this ground's ellipsoid.
    ///
    /// `scale` is the equator's length on the map divided by its length on the ground, and
    /// `equator` is the equator's y in metres. Fails if these give no finite, positive scale.
    pub fn on_cylinder(
        self,
        spacing: Spacing,
        scale: f64,
        equator: f64,
        metres_per_unit: f64,
    ) -> Result<Self, Error> {
        let (radius, equator) = (self.radius / metres_per_unit, equator / metres_per_unit);
        let period = TAU * radius * scale;
        if !(period.is_finite() && period > 0.0 && radius > 0.0 && equator.is_finite()) {
            return Err(meaningless("the projection has no meaningful scale"));
        }
        let y_per_radian = if spacing == Spacing::Even {
            radius
        } else {
            radius * scale
        };
        Ok(Self {
            period,
            spacing,
            equator,
            y_per_radian,
            is_angular: false,
            ..self
        })
    }

    /// Returns whether a point lies on the planet. Longitudes may run from −360° to 360°.
    pub(crate) fn holds(&self, [x, y]: Point) -> bool {
        let is_x_in_range = !self.is_angular || x.abs() <= self.period * (1.0 + ROUNDING);
        is_x_in_range && self.latitude_at(y).abs() <= TAU / 4.0 * (1.0 + ROUNDING)
    }

    /// Returns the latitude at this y, in radians.
    fn latitude_at(&self, y: f64) -> f64 {
        /// Each iteration multiplies the error by the squared eccentricity, which is 1/150 on
        /// Earth.
        const STEPS: usize = 8;
        let northing = (y - self.equator) / self.y_per_radian;
        let eccentricity = (self.flattening * (2.0 - self.flattening)).sqrt();
        let improved = |latitude: f64, _| {
            (northing + eccentricity * (eccentricity * latitude.sin()).atanh())
                .sinh()
                .atan()
        };
        match self.spacing {
            Spacing::Even => northing,
            Spacing::SphericalMercator => northing.sinh().atan(),
            Spacing::Mercator => (0..STEPS).fold(northing.sinh().atan(), improved),
        }
    }

    /// Returns the change in x once around the world, such as 360 for degrees.
    pub fn period(&self) -> f64 {
        self.period
    }

    /// Returns whether something of this width in x may cross the antimeridian. Its bounding box
    /// then does not say where it lies.
    pub fn may_cross_antimeridian(&self, width: f64) -> bool {
        width > self.period / 2.0
    }

    /// Returns the length in metres of one unit of x and of y, at this y.
    pub fn scale_at(&self, y: f64) -> [f64; 2] {
        let latitude = self.latitude_at(y);
        let eccentricity_squared = self.flattening * (2.0 - self.flattening);
        let curvature = 1.0 - eccentricity_squared * latitude.sin().powi(2);
        let across_meridian = self.radius / curvature.sqrt();
        let along_meridian = across_meridian * (1.0 - eccentricity_squared) / curvature;
        let cos = latitude.cos().max(LEAST_COSINE);
        let north = match self.spacing {
            Spacing::Even => along_meridian,
            Spacing::SphericalMercator => along_meridian * cos,
            Spacing::Mercator => across_meridian * cos,
        };
        [
            across_meridian * cos * TAU / self.period,
            north / self.y_per_radian,
        ]
    }

    /// Prepares geometry for a picture. Polygons that meet across the antimeridian are moved side
    /// by side, as for a search. Each of the `others`, which may also be lines and points, is then
    /// moved to where the polygons are. A ring that circles a pole stays as it is.
    #[doc(hidden)]
    pub fn unwrap_for_drawing(
        &self,
        polygons: &mut Vec<seam::Polygon>,
        others: &mut [seam::Polygon],
    ) {
        seam::unwrap_for_drawing(polygons, others, self.period);
    }

    /// Returns the greatest relative error of using the scale at `y` throughout a range of y.
    pub(crate) fn distortion(&self, y: f64, [low, high]: [f64; 2]) -> f64 {
        let used = self.scale_at(y);
        let error_at = |other: f64| {
            let real = self.scale_at(other);
            (real[0] / used[0] - 1.0)
                .abs()
                .max((real[1] / used[1] - 1.0).abs())
        };
        let at_equator = if low < self.equator && high > self.equator {
            error_at(self.equator)
        } else {
            0.0
        };
        error_at(low).max(error_at(high)).max(at_equator)
    }
}
