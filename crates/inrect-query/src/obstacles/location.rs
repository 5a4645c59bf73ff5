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
    /// None of its points can be a longitude and a latitude.
    OffTheGlobe,
    Unremarkable,
}

impl Location {
    pub fn of(geometries: &[Geometry], crs: &Crs) -> Self {
        let vertices = || geometries.iter().flat_map(Geometry::vertices);
        let is_off = |[x, y]: Point| {
            x.abs() > FURTHEST_ON_THE_GLOBE[0] || y.abs() > FURTHEST_ON_THE_GLOBE[1]
        };
        let is_unstated = crs.says_nothing() || crs.is_guessed();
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
            Self::OffTheGlobe
        } else if !(is_unstated
            && vertices().all(is_lon_lat)
            && geometries.iter().any(starts_small))
        {
            Self::Unremarkable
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
        let cause = match (own.says_nothing(), of_region.says_nothing()) {
            (true, _) if of_region.is_projected() && self.looks_like_degrees() => {
                "they have no CRS but look like longitude and latitude, and the region is projected"
            }
            (false, true) if self == Self::OffTheGlobe => {
                "they are projected, and the region has no CRS but may be in longitude and latitude"
            }
            (false, true) => "they are in longitude and latitude, and the region has no CRS",
            _ => return None,
        };
        region.vertices().next()?;
        let is_far = || {
            let [min, max] = region.bounds();
            (0..2).any(|axis| min[axis] > LOCAL_REACH || max[axis] < -LOCAL_REACH)
        };
        let is_in_doubt = match self {
            Self::Nowhere | Self::Unremarkable => false,
            Self::OffTheGlobe => !is_planar && region.vertices().all(is_lon_lat),
            _ if is_planar => is_far(),
            Self::StatedDegrees => true,
            Self::LikelyDegrees => !looks_like_lon_lat(region.vertices()),
            Self::PossibleDegrees if own.is_guessed() => !region.vertices().any(is_lon_lat),
            Self::PossibleDegrees => is_far(),
        };
        is_in_doubt.then_some(cause)
    }
}
