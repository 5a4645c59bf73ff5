//! Codes such as `EPSG:4326`, which identify a CRS in an authority's register.

use std::fmt;

use super::properties::Properties;
use super::table;

/// The code of a CRS. Well-known aliases are replaced by the EPSG code that they stand for.
#[derive(Clone, Debug, PartialEq)]
pub struct Code {
    /// The name of the register, such as `EPSG`.
    pub authority: String,
    pub id: String,
}

/// Web Mercator had these codes before 3857, or has them outside the EPSG register.
const WEB_MERCATOR_ALIASES: [u32; 4] = [900_913, 3785, 102_100, 102_113];

impl Code {
    pub(super) fn new(authority: &str, id: &str) -> Self {
        let (register, number) = match (
            authority.to_ascii_uppercase().as_str(),
            id.to_ascii_uppercase().as_str(),
            id.parse(),
        ) {
            ("OGC", "CRS84" | "CRS84H", _) | ("CRS", "84", _) => ("EPSG", 4326),
            ("OGC", "CRS83", _) | ("CRS", "83", _) => ("EPSG", 4269),
            ("OGC", "CRS27", _) | ("CRS", "27", _) => ("EPSG", 4267),
            ("OSGEO", "41001", _) => ("EPSG", 3857),
            (.., Ok(number)) if WEB_MERCATOR_ALIASES.contains(&number) => ("EPSG", 3857),
            ("EPSG", _, Ok(number)) => ("EPSG", number),
            ("ESRI", _, Ok(number)) => ("ESRI", number),
            _ => {
                return Self {
                    authority: authority.into(),
                    id: id.into(),
                };
            }
        };
        // Files often give one register's code under the other's name, and an SRID names neither.
        let listing = [register, "EPSG", "ESRI"]
            .into_iter()
            .find(|name| table::properties(name, number).is_some());
        Self {
            authority: listing.unwrap_or(register).into(),
            id: number.to_string(),
        }
    }

    /// Parses a name such as `EPSG:4326`, or an OGC URN or URL.
    pub(super) fn parse(name: &str) -> Option<Self> {
        // A compound name lists its parts, the horizontal one first.
        let name = name.split(",crs:").nth(1).unwrap_or(name);
        let parts: Vec<&str> = name
            .trim()
            .split([':', '/'])
            .filter(|part| !part.is_empty())
            .collect();
        let crs = parts
            .iter()
            .skip(1)
            .position(|part| part.eq_ignore_ascii_case("crs"));
        match parts[crs.map_or(0, |place| place + 2)..] {
            [authority, .., id] => {
                let horizontal = id.split_once('+').map_or(id, |(first, _)| first);
                Some(Self::new(authority, horizontal))
            }
            [id] if id.to_ascii_uppercase().starts_with("CRS") => Some(Self::new("OGC", id)),
            [id] => Some(Self::new("EPSG", id)),
            [] => None,
        }
    }

    /// Returns whether it differs from another code only in something that WKT 1 cannot say. The
    /// checksum of its projection then cannot tell the two apart.
    pub(super) fn is_variant(&self) -> bool {
        const VARIANTS: [&str; 4] = ["EPSG:3975", "EPSG:6996", "EPSG:6997", "ESRI:54091"];
        VARIANTS.contains(&&*self.to_string())
    }

    /// Looks the code up in the built-in table.
    pub(super) fn properties(&self) -> Option<Properties> {
        table::properties(&self.authority, self.id.parse().ok()?)
    }
}

impl fmt::Display for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}:{}", self.authority, self.id)
    }
}
