//! Coordinate reference systems (CRSs).
//!
//! Enough of a CRS is understood here to measure lengths on the ground, to tell two CRSs apart, to
//! name one in an output, and to identify one for the crate `inrect-reproject`. A file gives its
//! CRS as a [`Code`], as a definition in WKT, or as both. Either is reduced to the same few
//! `Properties`: a code through a built-in table, and a definition by parsing it.

mod code;
mod coordinates;
mod definition;
mod identity;
mod names;
mod projection;
mod properties;
mod space;
mod table;
mod table_entry;
#[cfg(test)]
mod tests;
pub mod wkt;

pub use code::Code;
pub use coordinates::Coordinates;
pub use identity::Identity;
pub use projection::Projection;
pub use space::{Cylinder, Ellipsoid, Space};
#[doc(hidden)]
pub use table_entry::table_entry;

use properties::{CrsKind, Properties};
use wkt::Node;

/// Whether this build understands definitions in WKT, and knows which codes mean the same.
const IS_FULL: bool = cfg!(feature = "full");

/// The CRS of an input, as its file states it. The default stands for a file that states none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Crs {
    code: Option<Code>,
    /// The file's own definition, in any version of WKT.
    wkt: Option<String>,
    /// What the code or the definition means, if either is understood.
    properties: Option<Properties>,
    status: Status,
}

/// How far a CRS can be taken at its word.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Status {
    #[default]
    AsGiven,
    /// The file states no CRS, and WGS 84 was inferred from its coordinates or its headings.
    Guessed,
    /// The file says more than could be read.
    Partial,
    /// The CRS is not planar, but the user had it measured as if it were.
    TakenAsPlanar,
}

impl Crs {
    /// This definition says "planar, with no CRS" in a format where silence would mean longitude
    /// and latitude.
    pub const PLANAR_MARKER: &str = r#"LOCAL_CS["Undefined Cartesian SRS",UNIT["unknown",1]]"#;

    pub fn epsg(code: u32) -> Self {
        Self::from_code("EPSG", &code.to_string())
    }

    pub fn from_code(authority: &str, code: &str) -> Self {
        Self::new(Some(Code::new(authority, code)), None)
    }

    /// Parses a name such as `EPSG:4326`, an OGC URN or URL, or a definition in WKT.
    pub fn from_name(name: &str) -> Self {
        let is_wkt = name.contains('[') || name.contains("(\"");
        if is_wkt {
            Self::from_wkt(name)
        } else {
            Self::new(Code::parse(name), None)
        }
    }

    /// Parses a definition in any version of WKT. An empty text gives the default.
    pub fn from_wkt(wkt: &str) -> Self {
        let wkt = wkt.trim();
        let id = Node::first(wkt).id();
        Self::new(
            id.map(|(authority, id)| Code::new(authority, id)),
            (!wkt.is_empty()).then(|| wkt.into()),
        )
    }

    /// Returns WGS 84, marked as a guess. It is used for GeoJSON without a `crs` whose coordinates
    /// are all in range, and for a list of points with headings such as lon and lat.
    pub fn guessed_lon_lat() -> Self {
        Self {
            status: Status::Guessed,
            ..Self::epsg(4326)
        }
    }

    /// Returns the CRS of GeoJSON: the declared one, or else a guess if the coordinates allow it.
    pub fn of_geojson(declared: Option<Self>, is_in_lon_lat_range: bool) -> Self {
        declared.unwrap_or_else(|| {
            if is_in_lon_lat_range {
                Self::guessed_lon_lat()
            } else {
                Self::default()
            }
        })
    }

    /// Adds a definition to a code, for a file that gives both. Either may be empty.
    pub fn with_definition(self, wkt: &str) -> Self {
        let defined = Self::from_wkt(wkt);
        Self::new(self.code.or(defined.code), defined.wkt)
    }

    /// Marks the CRS as only a part of what the file says, so that a writer can warn or refuse.
    pub fn into_partial(self) -> Self {
        Self {
            status: Status::Partial,
            ..self
        }
    }

    fn new(code: Option<Code>, wkt: Option<String>) -> Self {
        let listed = code.as_ref().and_then(Code::properties);
        let defined = match &wkt {
            Some(wkt) if IS_FULL => definition::properties(wkt),
            _ => None,
        };
        let (code, properties) = match (listed, defined) {
            // Somebody changed the definition and left the old code, so the code is dropped.
            (Some(listed), Some(defined)) if listed.measures_differently(&defined) => {
                (None, Some(defined))
            }
            (listed, defined) => (code, listed.or(defined)),
        };
        Self {
            code,
            wkt,
            properties,
            status: Status::AsGiven,
        }
    }

    pub fn code(&self) -> Option<&Code> {
        self.code.as_ref()
    }

    /// Returns whether it has an EPSG or ESRI code that is in the built-in table.
    pub fn is_listed(&self) -> bool {
        self.code().and_then(Code::properties).is_some()
    }

    pub fn wkt(&self) -> Option<&str> {
        self.wkt.as_deref()
    }

    /// Returns whether the file stated a CRS. That is false for the default and for a guess, and
    /// true for [`Self::PLANAR_MARKER`].
    pub fn is_stated(&self) -> bool {
        self.status != Status::Guessed && (self.code.is_some() || self.wkt.is_some())
    }

    /// Returns whether it gives neither a place nor a unit, as is true of the default and of
    /// [`Self::PLANAR_MARKER`].
    pub fn says_nothing(&self) -> bool {
        self.code.is_none() && self.wkt().is_none_or(|wkt| wkt == Self::PLANAR_MARKER)
    }

    /// Returns whether it is [WGS 84 by a guess](Self::guessed_lon_lat).
    pub fn is_guessed(&self) -> bool {
        self.status == Status::Guessed
    }

    pub fn is_partial(&self) -> bool {
        self.status == Status::Partial
    }

    pub fn is_taken_as_planar(&self) -> bool {
        self.status == Status::TakenAsPlanar
    }

    /// Returns whether the same coordinates mean different places in the two CRSs. Heights and the
    /// order of the axes do not count. A CRS that says nothing conflicts with none.
    pub fn conflicts_with(&self, other: &Self) -> bool {
        match (self.status, other.status) {
            (Status::Guessed, _) => other.rules_out_wgs84(),
            (_, Status::Guessed) => self.rules_out_wgs84(),
            _ if self.says_nothing() || other.says_nothing() => false,
            _ if self.code.is_some() && self.code == other.code => false,
            _ if self.code.is_some()
                && other.code.is_some()
                && self.code.iter().chain(&other.code).any(Code::is_variant) =>
            {
                true
            }
            _ => match (&self.properties, &other.properties) {
                (Some(one), Some(another)) => one.differs_from(another),
                _ => self.code.is_some() && other.code.is_some(),
            },
        }
    }

    /// Returns whether it is known to differ from WGS 84 in longitude and latitude.
    fn rules_out_wgs84(&self) -> bool {
        // A local plane may well have small coordinates, which a guess would mistake for degrees.
        let properties = self
            .properties
            .as_ref()
            .filter(|properties| properties.kind != CrsKind::Local);
        properties
            .zip(Self::epsg(4326).properties)
            .is_some_and(|(properties, wgs84)| properties.differs_from(&wgs84))
    }

    /// Returns a name for the CRS, for use in messages.
    pub fn name(&self) -> String {
        let defined = self.wkt().and_then(definition::horizontal).map(Node::name);
        match (&self.code, defined) {
            _ if self.status == Status::Guessed => "longitude and latitude on WGS 84".into(),
            _ if self.says_nothing() => "no CRS".into(),
            (Some(code), _) => code.to_string(),
            (None, None | Some("" | "unknown" | "unnamed")) => "a CRS without a name".into(),
            (None, Some(name)) => format!("{name:?}"),
        }
    }

    /// Returns whether it names a CRS that is not understood, neither by its code nor by its
    /// definition.
    pub fn is_unknown(&self) -> bool {
        self.properties.is_none() && !self.says_nothing()
    }

    pub fn is_projected(&self) -> bool {
        self.properties.as_ref().is_some_and(|properties| {
            matches!(properties.kind, CrsKind::Projected | CrsKind::WebMercator)
        })
    }

    /// Returns the length in metres of one unit of the coordinates. Returns `None` if they are
    /// angles or have no known unit.
    pub fn metres_per_unit(&self) -> Option<f64> {
        let properties = self
            .properties
            .as_ref()
            .filter(|properties| properties.kind != CrsKind::LonLat)?;
        Some(properties.unit.as_ref()?.size)
    }

    /// Returns how its coordinates relate to lengths. An unknown CRS is planar.
    pub fn space(&self) -> Space {
        self.properties
            .as_ref()
            .map_or(Space::Planar, Properties::space)
    }

    /// Returns the space to solve in. `geographic` is the user's choice, if there was one.
    pub fn space_if(&self, geographic: Option<bool>) -> Space {
        match (self.space(), geographic) {
            (_, Some(false)) => Space::Planar,
            (Space::Planar, Some(true)) => Space::WGS84,
            (space, _) => space,
        }
    }

    /// Returns the CRS of results that were found in a space from [`Self::space_if`].
    pub fn taken_in(self, space: Space) -> Self {
        match space {
            _ if space == self.space() => self,
            // The coordinates still belong where the file puts them.
            Space::Planar if self.is_stated() => Self {
                status: Status::TakenAsPlanar,
                ..self
            },
            Space::Planar => Self::default(),
            _ => Self::epsg(4326),
        }
    }

    /// Returns the unit of lengths that are measured in a space.
    pub fn units_in(&self, space: Space) -> Option<String> {
        match (space, self.space()) {
            // A Mercator projection calls its units metres, but they are not metres on the ground.
            (Space::Planar, Space::WebMercator | Space::Cylindrical { .. }) => None,
            (Space::Planar, _) => self.units(),
            _ => Some("m".into()),
        }
    }

    /// Returns the unit of the coordinates, such as `m`, `ft`, `us-ft` or `degree`.
    pub fn units(&self) -> Option<String> {
        Some(self.properties.as_ref()?.unit.as_ref()?.name.clone())
    }
}
