//! What the numbers of a layer say about where it lies, and whether that goes with a region.
//!
//! If one of the two has no CRS, it is taken to be in the other's coordinates. Were that wrong, the
//! obstacles would miss the region, and the rectangle would ignore them.

use inrect_data::crs::{Crs, Space};
use inrect_data::geometry::{Geometry, Point, Shape, bounds_of, is_lon_lat, looks_like_lon_lat};

/// No longitude and no latitude is larger than this. Longitudes may run on past the antimeridian,
/// and a pole lies at 100 grads.
const FURTHEST_ON_THE_GLOBE: [f64; 2] = [720.0, 100.0];

/// A site in local coordinates may reach this far from its origin, where its obstacles may well have
/// the numbers of longitude and latitude.
const LOCAL_REACH: f64 = 999.0;

/// A region that is this far from the origin along both axes is taken to lie on a map.
const MAP_REACH: f64 = 1e5;

/// What the size of some coordinates suggests.
///
/// That is too little to refuse one region, since a long drawing has small numbers at one end and
/// large ones at the other. It counts only once a layer has come near no region at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Magnitude {
    /// They are in the range of degrees, in either order, and keep clear of the origin.
    Degrees {
        has_fractions: bool,
    },
    /// They all lie too far out for degrees, and for a site around the origin.
    Map {
        is_beyond_any_site: bool,
    },
    Other,
}

impl Magnitude {
    pub fn of(points: impl Iterator<Item = Point>) -> Self {
        let mut has_fractions = false;
        // The origin is where a failed geocoder puts its points.
        let placed = points.filter(|&point| point != [0.0; 2]);
        let [min, max] = bounds_of(placed.inspect(|[x, y]| {
            has_fractions |= x.fract() != 0.0 || y.fract() != 0.0;
        }));
        let [x, y] = [0, 1].map(|axis| max[axis].max(-min[axis]));
        let nearest = nearest_to_origin([min, max]);
        if min[0] > max[0] || nearest == [0.0; 2] {
            Self::Other
        } else if nearest[0].max(nearest[1]) > LOCAL_REACH {
            let is_beyond_any_site = nearest[0].min(nearest[1]) > MAP_REACH;
            Self::Map { is_beyond_any_site }
        } else if x.max(y) <= 360.0 && x.min(y) <= 90.0 {
            Self::Degrees { has_fractions }
        } else {
            Self::Other
        }
    }

    /// Returns why a layer of this magnitude seems not to share the coordinates of a region.
    pub fn doubt_beside(self, region: &Shape) -> Option<&'static str> {
        if self == Self::Other {
            return None;
        }
        match (self, Self::of(region.vertices())) {
            (Self::Degrees { has_fractions }, Self::Map { is_beyond_any_site }) => {
                (has_fractions || is_beyond_any_site).then_some(ONLY_THEY_ARE_DEGREES)
            }
            (Self::Map { is_beyond_any_site }, Self::Degrees { has_fractions }) => {
                let cause = "the region looks like longitude and latitude, and they do not";
                (has_fractions || is_beyond_any_site).then_some(cause)
            }
            _ => None,
        }
    }
}

/// Returns how near a bounding box comes to the origin along each axis.
fn nearest_to_origin([min, max]: [Point; 2]) -> Point {
    [0, 1].map(|axis| min[axis].max(-max[axis]).max(0.0))
}

const ONLY_THEY_ARE_DEGREES: &str =
    "they look like longitude and latitude, and the region does not";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Location {
    /// The layer has no points.
    Nowhere,
    /// Its CRS is in degrees.
    StatedDegrees,
    /// It has lines or polygons, and all are as small as buildings are in degrees.
    LikelyDegrees,
    /// It has a point or a short edge within the range of degrees, as a local site may too.
    PossibleDegrees,
    /// All its points are within the range of degrees, but nothing else speaks for that.
    Small,
    /// Some of its points cannot be a longitude and a latitude, and neither can any of the others
    /// but the origin, which is where a failed geocoder puts its points.
    OffTheGlobe,
    Unremarkable,
}

impl Location {
    /// A drawing that declares a unit of length is not in degrees, however small its numbers are.
    pub fn of(geometries: &[Geometry], crs: &Crs, has_unit: bool) -> Self {
        let vertices = || geometries.iter().flat_map(Geometry::vertices);
        let is_off = |[x, y]: Point| {
            x.abs() > FURTHEST_ON_THE_GLOBE[0] || y.abs() > FURTHEST_ON_THE_GLOBE[1]
        };
        let is_unstated = (crs.says_nothing() && !has_unit) || crs.is_guessed();
        let starts_small = |one: &Geometry| looks_like_lon_lat(one.vertices().take(2));
        let mut extended = geometries
            .iter()
            .filter(|one| one.vertices().nth(1).is_some())
            .peekable();
        if vertices().next().is_none() {
            Self::Nowhere
        } else if !is_unstated && matches!(crs.space(), Space::LonLat { .. }) {
            Self::StatedDegrees
        } else if vertices().any(is_off) && vertices().all(|one| is_off(one) || one == [0.0; 2]) {
            Self::OffTheGlobe
        } else if !(is_unstated && vertices().all(is_lon_lat)) {
            Self::Unremarkable
        } else if !geometries.iter().any(starts_small) {
            Self::Small
        } else if extended.peek().is_some()
            && extended.all(|one| looks_like_lon_lat(one.vertices()))
        {
            Self::LikelyDegrees
        } else {
            Self::PossibleDegrees
        }
    }

    /// Tells whether the layer states no CRS, and its numbers look like degrees.
    pub fn looks_like_degrees(self) -> bool {
        matches!(self, Self::LikelyDegrees | Self::PossibleDegrees)
    }

    /// Returns why a layer in the CRS `own` seems not to share the coordinates of a region, if one
    /// of them has no CRS. `is_planar` says that the user vouches for those, so that only a region
    /// far from all degrees raises a doubt.
    pub fn doubt_beside(
        self,
        own: &Crs,
        region: &Shape,
        of_region: &Crs,
        is_planar: bool,
    ) -> Option<&'static str> {
        let is_planar_region = of_region.says_nothing() || of_region.is_projected();
        if !(is_planar_region && (own.says_nothing() || of_region.says_nothing())) {
            return None;
        }
        let has_no_crs = own.says_nothing() && of_region.says_nothing();
        if matches!(self, Self::Nowhere | Self::Unremarkable) || (has_no_crs && is_planar) {
            return None;
        }
        let [min, max] = Some(region.bounds()).filter(|[min, max]| min[0] <= max[0])?;
        let nearest_to_origin = nearest_to_origin([min, max]);
        let distance = nearest_to_origin[0].max(nearest_to_origin[1]);
        let seems_to_be_degrees = match self {
            Self::OffTheGlobe => {
                let cause = "they are projected, and the region has no CRS and may be in degrees";
                let may_be_degrees = !is_planar && is_lon_lat(min) && is_lon_lat(max);
                return (may_be_degrees && !own.says_nothing()).then_some(cause);
            }
            Self::StatedDegrees => {
                let cause = "they are in longitude and latitude, and the region has no CRS";
                return (!is_planar || distance > LOCAL_REACH).then_some(cause);
            }
            Self::LikelyDegrees if has_no_crs => distance > LOCAL_REACH,
            _ if has_no_crs => nearest_to_origin.iter().all(|&far| far > MAP_REACH),
            Self::Small => !is_planar && distance > LOCAL_REACH,
            Self::LikelyDegrees if !is_planar => !looks_like_lon_lat(region.vertices()),
            _ if own.is_guessed() && !is_planar => !is_lon_lat(nearest_to_origin),
            _ => distance > LOCAL_REACH,
        };
        seems_to_be_degrees.then_some(ONLY_THEY_ARE_DEGREES)
    }
}
