//! The `.prj` file, which holds the CRS of a shapefile or of an image as WKT.

use std::io::Read;

use crate::crs::Crs;
use crate::{Result, text};

/// Returns `None` if the text is not valid WKT. An empty file says nothing.
pub(crate) fn read(file: impl Read) -> Result<Option<Crs>> {
    let definition = text::read_short(file)?;
    let is_valid = definition.contains('[') && definition.matches('[').count() == definition.matches(']').count();
    if !is_valid && !definition.is_empty() {
        return Ok(None);
    }
    // A .prj has no code. The commonest one gets it back, since other formats know WGS 84 by that.
    let crs = Crs::from_wkt(&definition);
    let is_wgs84 = definition.starts_with(r#"GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984","#)
        && definition.contains(r#"PRIMEM["Greenwich""#)
        && crs.units().is_some_and(|units| units == "degree");
    Ok(Some(if is_wgs84 { Crs::epsg(4326) } else { crs }))
}
