//! Longitude/latitude and Web Mercator, in metres on the ground.
//!
//! The local projection only stretches each axis, by the ellipsoid's scale at one latitude. Straight edges stay
//! straight, so the rectangle is exactly inside the file's own polygon and all three promises hold. The price is
//! distortion away from that latitude, which is measured and reported.

use std::f64::consts::PI;

use crate::crs::{Ellipsoid, Space};
use crate::vector::{Point, Polygon};
use crate::{Error, Result};

/// Lengths that are off by more than this share, anywhere in the region, earn a warning.
const WARNED_DISTORTION: f64 = 0.005;

/// An edge that spans more than this share of the world is taken to go the short way, across the antimeridian.
pub(crate) const CROSSING_SHARE: f64 = 0.75;

/// Files hold 180.00000000000006 often enough.
const ROUNDING: f64 = 1e-9;

pub fn is_lon_lat([lon, lat]: Point) -> bool {
    lon.abs() <= 180.0 * (1.0 + ROUNDING) && lat.abs() <= 90.0 * (1.0 + ROUNDING)
}

/// A space that is not planar, and the range of y that a region takes in it.
#[derive(Clone, Copy)]
pub struct Ground {
    space: Space,
    y_range: [f64; 2],
}

impl Ground {
    /// `None` for a planar space or an empty region.
    pub fn of(space: Space, polygons: &[Polygon]) -> Result<Option<Self>> {
        if space == Space::Planar {
            return Ok(None);
        }
        let mut y_range = [f64::INFINITY, f64::NEG_INFINITY];
        for &[x, y] in polygons.iter().flatten().flatten().filter(|point| point.iter().all(|c| c.is_finite())) {
            // Longitudes may also run from 0 to 360.
            if matches!(space, Space::LonLat { .. }) && !is_lon_lat([x / 2.0, y]) {
                return Err(Error::new(format!(
                    "({x}, {y}) is no longitude and latitude; --planar takes coordinates as they are"
                )));
            }
            y_range = [y_range[0].min(y), y_range[1].max(y)];
        }
        Ok((y_range[0] <= y_range[1]).then_some(Self { space, y_range }))
    }

    pub fn middle(&self) -> f64 {
        self.y_range[0].midpoint(self.y_range[1])
    }

    /// The metres in a unit of x and of y, at this y or the nearest in the region.
    pub fn scale_at(&self, y: f64) -> [f64; 2] {
        let y = y.clamp(self.y_range[0], self.y_range[1]);
        let (Ellipsoid { radius, flattening }, latitude) = match self.space {
            Space::LonLat { ellipsoid, degrees_per_unit } => (ellipsoid, (y * degrees_per_unit).to_radians()),
            _ => (Ellipsoid::WGS84, (y / Ellipsoid::WGS84.radius).sinh().atan()),
        };
        let eccentricity_squared = flattening * (2.0 - flattening);
        let curvature = 1.0 - eccentricity_squared * latitude.sin().powi(2);
        // At a pole a degree of longitude has no length, and a scale must have some.
        let cos = latitude.cos().max(1e-9);
        let [east, north] =
            [cos, (1.0 - eccentricity_squared) / curvature].map(|share| share * radius / curvature.sqrt());
        match self.space {
            Space::LonLat { degrees_per_unit, .. } => {
                [east, north].map(|metres| metres.to_radians() * degrees_per_unit)
            }
            _ => [east / radius, north * cos / radius],
        }
    }

    /// The greatest share by which the scale at `y` is wrong at `other`.
    pub fn distortion(&self, y: f64, other: f64) -> f64 {
        let (used, real) = (self.scale_at(y), self.scale_at(other));
        (real[0] / used[0] - 1.0).abs().max((real[1] / used[1] - 1.0).abs())
    }

    pub fn warning(&self, y: f64) -> Option<String> {
        let worst = [self.y_range[0], self.y_range[1], 0.0]
            .map(|other| self.distortion(y, other))
            .into_iter()
            .fold(0.0, f64::max);
        (worst > WARNED_DISTORTION).then(|| {
            format!(
                "warning: the region is large for one local projection, with a distortion of up to {:.1}%; project it first, or use --planar",
                worst * 100.0
            )
        })
    }

    /// The change in x for one turn around the world.
    pub fn period(&self) -> f64 {
        if self.space == Space::WebMercator { 2.0 * PI * Ellipsoid::WGS84.radius } else { 360.0 }
    }

    /// Moves the western side of whatever crosses the antimeridian, or is cut in two along it, one turn east.
    /// `None` if nothing is.
    pub fn unwrap(&self, polygons: &[Polygon]) -> Result<Option<Vec<Polygon>>> {
        let period = self.period();
        let is_seam = |x: f64| (x.abs() / period - 0.5).abs() < ROUNDING;
        // An edge from one end of the map to the other is the border of a band around the world.
        let steps = |ring: &[Point], least: f64| {
            let edges = ring.iter().zip(ring.iter().cycle().skip(1));
            edges.filter(|(a, b)| (a[0] - b[0]).abs() > least * period && !(is_seam(a[0]) && is_seam(b[0]))).count()
        };
        if polygons
            .iter()
            .flatten()
            .any(|ring| steps(ring, 0.5) % 2 == 1 && !ring.iter().any(|point| is_seam(point[0])))
        {
            return Err(around_a_pole());
        }
        let touches =
            |rings: &Polygon, sign: f64| rings.iter().flatten().any(|point| is_seam(point[0]) && point[0] * sign > 0.0);
        let has_eastern_half = polygons.iter().any(|rings| touches(rings, 1.0) && !touches(rings, -1.0));
        let moves = |rings: &Polygon| {
            let is_western_half =
                has_eastern_half && touches(rings, -1.0) && rings.iter().flatten().all(|point| point[0] < 0.0);
            is_western_half || rings.iter().any(|ring| steps(ring, CROSSING_SHARE) > 0)
        };
        if !polygons.iter().any(moves) {
            return Ok(None);
        }
        let mut moved = polygons.to_vec();
        for rings in moved.iter_mut().filter(|rings| moves(rings)) {
            rings.iter_mut().flatten().filter(|point| point[0] < 0.0).for_each(|point| point[0] += period);
            if rings.iter().any(|ring| steps(ring, 0.5) > 0) {
                return Err(around_a_pole());
            }
        }
        Ok(Some(moved))
    }
}

fn around_a_pole() -> Error {
    Error::new(
        "a ring runs around a pole or over half the world, which no local projection holds; project it first, or use --planar",
    )
}
