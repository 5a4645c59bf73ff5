//! What the numbers of a layer say about where it lies, and whether that goes with a region.
//!
//! If one of the two has no CRS, it is taken to be in the other's coordinates. Were that wrong, the
//! obstacles would miss the region, and the rectangle would ignore them.

use inrect_data::crs::{Crs, Space};
use inrect_data::geometry::{Geometry, Point, Shape, is_lon_lat, looks_like_lon_lat};

/// No longitude and no latitude is larger than this. Longitudes may run on past the antimeridian,
/// and a pole lies at 100 grads.
const FURTHEST_ON_THE_GLOBE: [f64; 2] = [720.0, 100.0];

/// A site in local coordinates may reach this far from its origin, where its obstacles may well have
/// the numbers of longitude and latitude.
const LOCAL_REACH: f64 = 999.0;

/// What lies this far from the origin along both axes is taken to be on a map. A long drawing may
/// reach that far along one.
const MAP_REACH: f64 = 1e4;

/// Degrees that are multiples of this give a place only to a kilometre, which no obstacle would do.
const ROUND_NUMBER: f64 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Location {
    /// The layer has no points.
    Nowhere,
    /// Its CRS is in degrees.
    StatedDegrees,
    /// It has lines or polygons, and all are as small as buildings are in degrees.
    LikelyDegrees,
    /// It has a point or a short edge within the range of degrees, as a local site may too.
    PossibleDegrees {
        are_round: bool,
    },
    /// All its points are within the range of degrees, but nothing else speaks for that.
    Small,
    /// None of its points can be a longitude and a latitude.
    OffTheGlobe {
        is_on_a_map: bool,
    },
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
        } else if vertices().all(is_off) {
            let is_on_a_map = vertices().all(|[x, y]| x.abs().min(y.abs()) > MAP_REACH);
            Self::OffTheGlobe { is_on_a_map }
        } else if !(is_unstated && vertices().all(is_lon_lat)) {
            Self::Unremarkable
        } else if !geometries.iter().any(starts_small) {
            Self::Small
        } else if extended.peek().is_some()
            && extended.all(|one| looks_like_lon_lat(one.vertices()))
        {
            Self::LikelyDegrees
        } else {
            let is_round = |number: f64| {
                let steps = number / ROUND_NUMBER;
                (steps - steps.round()).abs() < 1e-6
            };
            let are_round = vertices().flatten().all(is_round);
            Self::PossibleDegrees { are_round }
        }
    }

    /// Tells whether the layer states no CRS, and its numbers look like degrees.
    pub fn looks_like_degrees(self) -> bool {
        matches!(self, Self::LikelyDegrees | Self::PossibleDegrees { .. })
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
        let nearest_to_origin = [0, 1].map(|axis| min[axis].max(-max[axis]).max(0.0));
        let distance = nearest_to_origin[0].max(nearest_to_origin[1]);
        let seems_to_be_degrees = match self {
            Self::OffTheGlobe { is_on_a_map } => {
                let cause = "they cannot be in longitude and latitude, and the region has no CRS \
                             but may be";
                let are_projected = is_on_a_map || !own.says_nothing();
                let may_be_degrees = looks_like_lon_lat(region.vertices())
                    || are_projected && is_lon_lat(min) && is_lon_lat(max);
                let is_unstated = of_region.says_nothing() && !is_planar;
                return (is_unstated && may_be_degrees).then_some(cause);
            }
            Self::StatedDegrees => {
                let cause = "they are in longitude and latitude, and the region has no CRS";
                return (!is_planar || distance > LOCAL_REACH).then_some(cause);
            }
            Self::LikelyDegrees | Self::PossibleDegrees { are_round: false } if has_no_crs => {
                distance > LOCAL_REACH
            }
            _ if has_no_crs => nearest_to_origin.iter().all(|&far| far > MAP_REACH),
            Self::Small => distance > LOCAL_REACH,
            Self::LikelyDegrees if !is_planar => !looks_like_lon_lat(region.vertices()),
            _ if own.is_guessed() && !is_planar => !is_lon_lat(nearest_to_origin),
            _ => distance > LOCAL_REACH,
        };
        seems_to_be_degrees
            .then_some("they look like longitude and latitude, and the region does not")
    }
}
