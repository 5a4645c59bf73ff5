//! Finds the library's form of a CRS, and converts between it and longitude and latitude.

use inrect::polygon::Ground;
use inrect_data::crs::{Crs, Identity};
use inrect_data::diagnostic::quoted;
use inrect_data::geometry::Point;
use proj_core::{CrsDef, LinearUnit, ProjectedCrsDef, Transform};

use crate::{custom, refused};

/// This is the length of a degree on the equator. It only serves to scale tolerances.
const METRES_PER_DEGREE: f64 = 111_320.0;

/// Within a projection's domain, a point returns from a round trip to within this many metres.
const ROUND_TRIP_TOLERANCE: f64 = 0.01;

/// A latitude may pass a pole by this many degrees, through rounding.
const POLE_ROUNDING: f64 = 1e-7;

/// A CRS that the library can be trusted with.
///
/// A *place* is a longitude east of Greenwich and a latitude, in degrees on this CRS's datum.
pub struct System {
    pub name: String,
    /// The geographic CRS of its places.
    pub base: CrsDef,
    /// Whether the library shifts this CRS's datum otherwise than PROJ does.
    pub has_wrong_shift: bool,
    /// The shift to WGS 84 that the file's own definition carries.
    pub declared_shift: Option<Vec<f64>>,
    /// The model of the ground, if a search lets x wrap around the world.
    pub ground: Option<Ground>,
    /// The conversions from and to longitude and latitude, unless the CRS is geographic.
    projection: Option<[Transform; 2]>,
    /// The size of the unit, in metres if there is a projection and otherwise in degrees.
    unit_size: f64,
    prime_meridian: f64,
}

impl System {
    /// Fails with the cause if the CRS is not supported.
    pub fn new(crs: &Crs) -> Result<Self, String> {
        let name = crs.name();
        if crs.is_partial() {
            return Err(format!("{name} could not be read in full"));
        }
        let identity = crs
            .identity()
            .ok_or_else(|| format!("it is not known where on the globe {name} lies"))?;
        let definition = definition(&identity, &name)?;
        let unsupported = || format!("the projection of {name} is not supported");
        let base = definition
            .base_geographic_crs_epsg()
            .and_then(horizontal)
            .ok_or_else(unsupported)?;

        // A definition inherits what is known against the code or the datum that stands in for it.
        let listed = if definition.epsg() == 0 {
            &base
        } else {
            &definition
        };
        let mut codes = vec![format!("EPSG:{}", listed.epsg())];
        match identity.code {
            Some(code) => codes.push(code.to_string()),
            // Several codes may look alike, and the definition could mean any of them.
            None => codes.extend(identity.equal_codes().map(|code| format!("EPSG:{code}"))),
        }
        if codes.iter().any(|code| refused::has_wrong_projection(code)) {
            return Err(unsupported());
        }

        let mut unit_size = identity.unit_size();
        let mut projection = None;
        if let Some(projected) = definition.as_projected() {
            let forward =
                Transform::from_crs_defs(&base, &definition).map_err(|_| unsupported())?;
            let inverse = forward.inverse().map_err(|_| unsupported())?;
            projection = Some([forward, inverse]);
            unit_size = projected.linear_unit_to_meter();
        }
        let prime_meridian = identity.prime_meridian();
        let base = if prime_meridian == 0.0 {
            base
        } else {
            from_greenwich(&base)
                .ok_or_else(|| format!("the prime meridian of {name} is not supported"))?
        };
        Ok(Self {
            name,
            base,
            has_wrong_shift: codes.iter().any(|code| refused::has_wrong_shift(code)),
            declared_shift: identity.declared_shift(),
            ground: crs.space().ground().ok().flatten(),
            projection,
            unit_size,
            prime_meridian,
        })
    }

    /// Returns the place of a point. Outside the projection's domain it may be garbage.
    pub fn unproject(&self, [x, y]: Point) -> Option<Point> {
        let (longitude, latitude) = match &self.projection {
            Some([_, inverse]) => inverse.convert((x, y)).ok()?,
            None => (x * self.unit_size, y * self.unit_size),
        };
        // An unwrapped longitude may lie a whole turn beyond the range from 0° to 360°.
        let is_on_globe = longitude.abs() <= 720.0 && latitude.abs() <= 90.0 + POLE_ROUNDING;
        is_on_globe.then(|| [longitude + self.prime_meridian, latitude.clamp(-90.0, 90.0)])
    }

    /// Returns the point at a place. Outside the projection's domain it may be garbage.
    pub fn project(&self, [longitude, latitude]: Point) -> Option<Point> {
        let longitude = nearest(longitude - self.prime_meridian, 0.0, 360.0);
        match &self.projection {
            Some([forward, _]) => Some(forward.convert((longitude, latitude)).ok()?.into()),
            None => Some([longitude / self.unit_size, latitude / self.unit_size]),
        }
    }

    /// Returns the place of a point, if projecting the place gives the point again.
    pub fn unproject_checked(&self, point: Point) -> Option<Point> {
        let place = self.unproject(point)?;
        let again = self.beside(self.project(place)?, point);
        (self.distance(point, again) <= ROUND_TRIP_TOLERANCE).then_some(place)
    }

    /// Returns the point at a place, if unprojecting the point gives the place again.
    pub fn project_checked(&self, place: Point) -> Option<Point> {
        let point = self.project(place)?;
        let [longitude, latitude] = self.unproject(point)?;
        let again = [nearest(longitude, place[0], 360.0), latitude];
        (distance_of_places(place, again) <= ROUND_TRIP_TOLERANCE).then_some(point)
    }

    /// Returns the change in x once around the world, if x wraps around.
    pub fn period(&self) -> Option<f64> {
        self.ground.as_ref().map(Ground::period)
    }

    /// Moves a point by whole periods, so that x does not jump between it and a neighbour.
    pub fn beside(&self, [x, y]: Point, neighbour: Point) -> Point {
        match self.period() {
            Some(period) => [nearest(x, neighbour[0], period), y],
            None => [x, y],
        }
    }

    /// Returns the rough distance in metres between two points that are close together.
    pub fn distance(&self, one: Point, other: Point) -> f64 {
        let [one, other] = [one, other].map(|point| point.map(|value| value * self.unit_size));
        match self.projection {
            Some(_) => (one[0] - other[0]).hypot(one[1] - other[1]),
            None => distance_of_places(one, other),
        }
    }

    /// Returns the greater of an edge's width and height in metres, with degrees taken as they are
    /// on the equator.
    pub fn span(&self, one: Point, other: Point) -> f64 {
        (one[0] - other[0]).abs().max((one[1] - other[1]).abs()) * self.metres_per_unit()
    }

    pub fn metres_per_unit(&self) -> f64 {
        match self.projection {
            Some(_) => self.unit_size,
            None => self.unit_size * METRES_PER_DEGREE,
        }
    }
}

/// Moves a value by whole periods to where it is nearest to another.
pub fn nearest(value: f64, other: f64, period: f64) -> f64 {
    if (other - value).abs() <= period / 2.0 {
        value
    } else {
        value + ((other - value) / period).round() * period
    }
}

fn distance_of_places(one: Point, other: Point) -> f64 {
    let east = (one[0] - other[0]) * one[1].to_radians().cos();
    east.hypot(one[1] - other[1]) * METRES_PER_DEGREE
}

/// Returns the library's CRS for the file's own code, or else for an equal code, or else for the
/// file's projection on a known datum.
fn definition(identity: &Identity, name: &str) -> Result<CrsDef, String> {
    let code = identity.code.filter(|code| code.authority == "EPSG");
    if let Some(definition) = code.and_then(|code| horizontal(code.id.parse().ok()?)) {
        return Ok(definition);
    }
    // Our table joins the few datums that share a name in some dialect, and the library does not.
    let named = identity
        .datum_name()
        .and_then(proj_core::lookup_datum_code_for_name);
    let best = |codes: &mut dyn Iterator<Item = u32>| {
        let known = codes.filter_map(horizontal);
        known.min_by_key(|definition| named != Some(definition.datum().epsg()))
    };
    if let Some(definition) = best(&mut identity.equal_codes()) {
        return Ok(definition);
    }
    let base = best(&mut identity.datum_codes()).ok_or_else(|| match identity.datum_name() {
        Some(datum) => format!("the datum {} of {name} is not known", quoted(datum)),
        None => format!("the datum of {name} is not known"),
    })?;
    if identity.degrees_per_unit().is_some() {
        return Ok(base);
    }
    let method = identity.projection().as_ref().and_then(custom::method);
    let unit = LinearUnit::from_meters_per_unit(identity.unit_size()).ok();
    let (method, unit) = method
        .zip(unit)
        .ok_or_else(|| format!("the projection of {name} is not supported"))?;
    let datum = base.datum().clone();
    Ok(CrsDef::Projected(
        ProjectedCrsDef::new_with_base_geographic_crs(0, base.epsg(), datum, method, unit, ""),
    ))
}

/// Returns the library's geographic or projected CRS for a code, without any heights.
pub fn horizontal(code: u32) -> Option<CrsDef> {
    proj_core::lookup_epsg(code)?
        .horizontal_crs()
        .filter(CrsDef::is_horizontal_2d)
}

/// Returns the twin of a geographic CRS that counts longitudes from Greenwich, because the library
/// knows no other prime meridian. The register names the two alike, as in "NTF (Paris)" and "NTF".
fn from_greenwich(base: &CrsDef) -> Option<CrsDef> {
    const CLASSIC_GEOGRAPHIC_CODES: std::ops::Range<u32> = 4120..4800;
    let (name, _) = base.name().rsplit_once(" (")?;
    CLASSIC_GEOGRAPHIC_CODES
        .filter_map(horizontal)
        .find(|twin| twin.is_geographic() && twin.name() == name)
}
