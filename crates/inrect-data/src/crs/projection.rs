//! Reduces a projection's method and parameters to a checksum that is the same in every dialect of
//! WKT.
//!
//! The checksum is this project's own device. It lets the built-in table compare a code with a
//! definition in four bytes. After a change here, run `scripts/make_crs_table.py`.

use inrect::order::Order;
use inrect::polygon::Spacing;

use super::names::{hash, normalize};
use super::{Cylinder, Ellipsoid};

/// A weighted sum of the parameters, modulo 2^32. Unlike a hash, it barely moves when a file rounds
/// them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Checksum {
    /// One step of this sum is a few centimetres on the ground.
    pub sum: u32,
    /// Whether it comes from the register, whose parameters are not rounded.
    pub is_listed: bool,
}

/// Rounding may put a file's definition this many steps away from its code, which is a few metres.
const STEPS_OF_ROUNDING: u32 = 64;

impl Checksum {
    pub fn differs_from(&self, other: &Self) -> bool {
        let allowed = if self.is_listed && other.is_listed {
            1
        } else {
            STEPS_OF_ROUNDING * 3 / 2
        };
        self.steps_from(other) > allowed
    }

    pub fn steps_from(&self, other: &Self) -> u32 {
        self.sum
            .wrapping_sub(other.sum)
            .min(other.sum.wrapping_sub(self.sum))
    }
}

/// Each family is one method that goes by several names. A method belongs to the first family that
/// has a word within its name.
const FAMILIES: &[&[&str]] = &[
    &["transversemercator", "gausskruger", "gaussboaga"],
    &["laborde"],
    &["obliquemercator", "rectifiedskew", "swissoblique"],
    &[MERCATOR],
    &["lambertconformal", "lambertconic"],
    &["albers"],
    &["lambertazimuthal"],
    &["azimuthalequidistant"],
    &["obliquestereographic", "doublestereographic"],
    &["gallstereographic"],
    &["stereographic"],
    &["cassini"],
    &["polyconic"],
    &[KROVAK],
    &["cylindricalequalarea", "behrmann"],
    &[PLATE_CARREE, "equirectangular", "platecarree"],
    &["orthographic", "local"],
    &["bonne"],
    &["vandergrinten"],
    &["colombiaurban", "igacplano"],
    &["verticalperspective", "verticalnearside"],
    &["goodehomolosine"],
    &["peircequincuncial"],
    &["geostationary"],
];

const MERCATOR: &str = "mercator";
const PLATE_CARREE: &str = "equidistantcylindrical";
const KROVAK: &str = "krovak";

/// The method and the parameters of a projection. Angles are in degrees, and lengths in metres.
#[derive(Default)]
pub struct Projection {
    /// The letters and digits of the method's name, in lower case.
    pub method: String,
    family: String,
    /// The longitude of the origin, from the datum's own prime meridian.
    pub longitude: f64,
    pub latitude: f64,
    pub parallels: Vec<f64>,
    azimuth: f64,
    pub scale: f64,
    pub easting: f64,
    pub northing: f64,
    /// Whether an axis is reversed, so that the same parameters give other coordinates.
    is_mirrored: bool,
    /// Whether the definition has a parameter or an axis that no other field accounts for.
    has_more: bool,
}

impl Projection {
    pub(super) fn new(method: &str) -> Self {
        let method = normalize(method);
        let family = FAMILIES
            .iter()
            .find(|words| words.iter().any(|word| method.contains(word)));
        let is_mirrored = method.contains("southorient") || method.contains("westorient");
        // The Behrmann projection's name implies its standard parallel.
        let parallels = if method == "behrmann" {
            vec![30.0]
        } else {
            Vec::new()
        };
        let family = family.map_or(method.clone(), |words| words[0].into());
        Self {
            method,
            family,
            parallels,
            scale: 1.0,
            is_mirrored,
            ..Self::default()
        }
    }

    /// Sets a parameter. The caller gives its value as written, as an angle and as a length, since
    /// only the name says which of those it is.
    pub(super) fn set(&mut self, name: &str, value: f64, angle: f64, length: f64) {
        let name = normalize(name);
        let has = |words: &[&str]| words.iter().any(|word| name.contains(word));
        // ESRI reverses axes with `X_Scale`, or with a negative scale factor.
        if name == "xscale" {
            self.is_mirrored = self.family == KROVAK && value > 0.0;
        } else if has(&["scalefactor", "scalingfactor"]) {
            self.is_mirrored |= value < 0.0;
            self.scale *= value.abs();
        } else if has(&["evaluationpoint", "1stpoint", "2ndpoint", "ofpoint"]) {
            // The dialects do not agree on these parameters, so they are ignored.
            self.has_more = true;
        } else if has(&["easting"]) {
            self.easting = length;
        } else if has(&["northing"]) {
            self.northing = length;
        } else if has(&["azimuth", "colatitude"]) {
            self.azimuth = angle;
        } else if has(&["standardparallel"]) {
            self.parallels.push(angle);
        } else if has(&["latitude", "centralparallel"]) {
            self.latitude = angle;
        } else if has(&["longitude", "centralmeridian"]) {
            self.longitude = angle;
        } else {
            self.has_more = true;
        }
    }

    pub(super) fn add_axis(&mut self, direction: &str) {
        self.is_mirrored |= direction.eq_ignore_ascii_case("west");
        self.has_more |= direction.eq_ignore_ascii_case("south");
    }

    /// Returns whether the public fields say all that the definition says.
    pub fn is_plain(&self) -> bool {
        !self.is_mirrored && !self.has_more && self.azimuth == 0.0
    }

    pub(super) fn is_mercator(&self) -> bool {
        self.family == MERCATOR
    }

    /// Returns whether nothing stretches or shifts the coordinates. Any central meridian is
    /// allowed.
    pub(super) fn is_unscaled(&self) -> bool {
        let mut offsets =
            self.parallels
                .iter()
                .chain([&self.latitude, &self.easting, &self.northing]);
        self.scale == 1.0 && offsets.all(|&offset| offset == 0.0)
    }

    /// Returns the cylinder of a Mercator or plate carrée projection, whose scale changes only from
    /// south to north. `is_spherical` says that a Mercator uses the formulas for a sphere on its
    /// ellipsoid.
    pub(super) fn cylinder(&self, ellipsoid: Ellipsoid, is_spherical: bool) -> Option<Cylinder> {
        if self.is_mercator() {
            let ellipsoid = if is_spherical {
                Ellipsoid {
                    flattening: 0.0,
                    ..ellipsoid
                }
            } else {
                ellipsoid
            };
            let (.., mut scale) = self.latitudes_and_scale(ellipsoid);
            // PROJ takes the latitude of the origin for the standard parallel, if there is no
            // other.
            if self.parallels.is_empty() && self.scale == 1.0 {
                scale = parallel_scale(self.latitude, ellipsoid);
            }
            let spacing = if is_spherical {
                Spacing::SphericalMercator
            } else {
                Spacing::Mercator
            };
            return Some(Cylinder {
                spacing,
                scale,
                equator: self.northing,
            });
        }
        (self.family == PLATE_CARREE).then(|| Cylinder {
            spacing: Spacing::Even,
            scale: self
                .parallels
                .first()
                .map_or(1.0, |parallel| parallel.to_radians().cos()),
            equator: self.northing - ellipsoid.radius * self.latitude.to_radians(),
        })
    }

    /// Returns the checksum, or `None` if no method is named.
    pub(super) fn checksum(&self, ellipsoid: Ellipsoid) -> Option<Checksum> {
        if self.family.is_empty() {
            return None;
        }
        let (latitude, [south, north], scale) = self.latitudes_and_scale(ellipsoid);
        // Each weight makes a few metres on the ground change the sum by 1. The weights share no
        // pattern, so that changes to two parameters are unlikely to cancel.
        let terms = [
            (wrap_degrees(self.longitude), 31_415.926),
            (latitude, 27_182.818),
            (south, 14_142.135),
            (north, 17_320.508),
            (wrap_degrees(self.azimuth), 2_236.068),
            (scale, 2_645_751.3),
            (self.easting, 0.693_719_3),
            (self.northing, 0.577_215_7),
            (f64::from(u8::from(self.is_mirrored)), 20_011.0),
            (f64::from(hash(&self.family)), 1.0),
        ];
        let sum: f64 = terms.iter().map(|(value, weight)| value * weight).sum();
        let steps = (sum * f64::from(STEPS_OF_ROUNDING)).round();
        Some(Checksum {
            sum: steps.rem_euclid(2f64.powi(32)) as u32,
            is_listed: false,
        })
    }

    /// Returns the latitude of the origin, the standard parallels and the scale. The several ways
    /// to state one projection all give the same values.
    fn latitudes_and_scale(&self, ellipsoid: Ellipsoid) -> (f64, [f64; 2], f64) {
        if let (true, &[parallel]) = (self.is_mercator(), &self.parallels[..]) {
            return (
                0.0,
                [0.0; 2],
                self.scale * parallel_scale(parallel, ellipsoid),
            );
        }
        let mut parallels = self.parallels.clone();
        parallels.order_by(f64::total_cmp);
        parallels.dedup();
        let (latitude, parallels) = match parallels[..] {
            [] => (self.latitude, [0.0; 2]),
            [only] if self.latitude == 0.0 || (self.latitude - only).abs() < 1e-6 => {
                (only, [0.0; 2])
            }
            [only] => (self.latitude, [only; 2]),
            [south, .., north] => (self.latitude, [south, north]),
        };
        (latitude, parallels, self.scale)
    }
}

/// Returns the length of the parallel at a latitude in degrees, divided by that of the equator.
fn parallel_scale(latitude: f64, ellipsoid: Ellipsoid) -> f64 {
    let (sin, cos) = latitude.to_radians().sin_cos();
    let eccentricity_squared = ellipsoid.flattening * (2.0 - ellipsoid.flattening);
    cos / (1.0 - eccentricity_squared * sin * sin).sqrt()
}

/// Maps an angle to the range from 0 to 360. The jump lies where no projection has its meridian, so
/// that rounding cannot carry a value across it.
fn wrap_degrees(degrees: f64) -> f64 {
    (degrees + 179.987).rem_euclid(360.0)
}
