//! The affine transform that puts an image on a map.

use super::number::gdal_number;
use crate::crs::Crs;
use crate::{Error, Result};

/// An affine transform from pixels to a map, with one row for map x and one for map y. A row holds
/// the value at the origin, the change for each column, and the change for each row.
pub(super) type GeoTransform = [[f64; 3]; 2];

/// The georeference that an image file itself holds.
#[derive(Clone, Default)]
pub(super) struct EmbeddedGeoreference {
    /// The origin is the top left corner of the first stored pixel.
    pub transform: Option<GeoTransform>,
    /// An error in the CRS is reported only if the image turns out to have a transform.
    pub crs: Option<Result<Crs>>,
    pub has_control_points: bool,
}

/// Parses one number of a transform.
pub(super) fn map_number(word: &str) -> Result<f64> {
    /// A number up to this size stays finite when multiplied by the side of the largest image.
    const GREATEST: f64 = 1e290;
    let number = gdal_number(word).filter(|number| number.abs() <= GREATEST);
    number.ok_or_else(|| {
        Error::new(format!(
            "{} is no number that fits a map",
            crate::diagnostic::quoted(word)
        ))
    })
}

/// Returns the transform, or fails if it is singular.
pub(super) fn with_area(
    transform @ [[_, x_by_column, x_by_row], [_, y_by_column, y_by_row]]: GeoTransform,
) -> Result<GeoTransform> {
    if x_by_column * y_by_row == x_by_row * y_by_column {
        return Err(Error::new("it gives a pixel no area"));
    }
    Ok(transform)
}

/// Returns the transform for pixels that are counted from the point at `columns` and `rows`.
pub(super) fn shift_origin(transform: GeoTransform, columns: f64, rows: f64) -> GeoTransform {
    transform.map(|[origin, by_column, by_row]| {
        [
            origin + columns * by_column + rows * by_row,
            by_column,
            by_row,
        ]
    })
}
