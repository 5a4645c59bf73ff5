//! What a written layer does not keep of its CRS.

use crate::crs::{Crs, Space};

/// How much of a CRS a format holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holds {
    Nothing,
    /// To other programs, all is longitude and latitude.
    LonLat,
    /// A code alone is enough.
    Name,
    /// GDAL needs a definition beside any code but EPSG's.
    Definition,
}

pub(super) fn warnings(crs: &Crs, holds: Holds) -> Vec<String> {
    let mut losses = Vec::new();
    if crs.is_partial() {
        losses.push("the input's CRS could not be read in full, so the output is not placed on the globe".into());
    }
    let name = crs.name();
    let is_epsg = crs.code().is_some_and(|code| code.authority == "EPSG");
    let is_looked_up = crs.is_listed() && (is_epsg || holds == Holds::Name);
    if holds == Holds::Nothing {
        if !crs.says_nothing() {
            losses.push(format!("this format holds no CRS, so {name} is lost; .gpkg and .geojson keep it"));
        }
        if crs.space() != Space::Planar && !crs.is_taken_as_planar() {
            losses.push("without its CRS the output reads back as planar, with other areas".into());
        }
    } else if holds == Holds::LonLat {
        if crs.code() != Crs::epsg(4326).code() && !crs.says_nothing() {
            losses.push(format!("other programs take this format for longitude and latitude, and not for {name}"));
        }
    } else {
        if crs.code().is_some() && crs.wkt().is_none() && !is_looked_up {
            losses.push(format!("{name} is written without a definition, so other programs may not know it"));
        }
        if crs.is_taken_as_planar() {
            losses.push(format!("the output is in {name}, so it reads back with the same areas only with --planar"));
        }
    }
    losses.iter().map(|loss| format!("warning: {loss}")).collect()
}
