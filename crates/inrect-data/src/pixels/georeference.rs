//! The affine transform between an image's pixels and map coordinates.

use crate::crs::Crs;
use crate::digits::rounded;
use crate::geometry::Point;
use crate::{Error, Result};

/// Two grids align if their pixels coincide within this fraction of a pixel.
const ALIGNED: f64 = 0.01;

/// Where an image lies on a map. Pixel coordinates count from the image's top left corner, so the
/// centre of the first pixel is at (0.5, 0.5).
#[derive(Clone, Debug)]
pub struct Georeference {
    /// One row for map x and one for map y. Each holds the value at the image's top left corner,
    /// the change for one column, and the change for one row.
    pub transform: [[f64; 3]; 2],
    pub crs: Crs,
    /// Whether the user must state the units of lengths. This is set for a robot's map, whose
    /// lengths are given in metres as often as in cells.
    pub needs_units: bool,
}

/// Applies an affine transform in the form of [`Georeference::transform`].
pub(super) fn transformed(transform: [[f64; 3]; 2], [x, y]: Point) -> Point {
    transform.map(|[origin, by_column, by_row]| origin + x * by_column + y * by_row)
}

impl Georeference {
    pub fn new(transform: [[f64; 3]; 2], crs: Crs) -> Self {
        Self {
            transform,
            crs,
            needs_units: false,
        }
    }

    /// Converts pixel coordinates to map coordinates.
    pub fn place(&self, point: Point) -> Point {
        transformed(self.transform, point)
    }

    /// Converts map coordinates to pixel coordinates.
    pub fn locate(&self, point: Point) -> Point {
        let [[x, a, b], [y, c, d]] = self.transform;
        let (x, y) = (point[0] - x, point[1] - y);
        [d * x - b * y, a * y - c * x].map(|scaled| scaled / (a * d - b * c))
    }

    /// Converts a rectangle's corners from pixels to the map. If the transform mirrors, their order
    /// is reversed, so that counter-clockwise corners stay so.
    pub fn corners(&self, pixels: [Point; 4]) -> [Point; 4] {
        let mut corners = pixels.map(|point| self.place(point));
        let [[_, a, b], [_, c, d]] = self.transform;
        if a * d < b * c {
            corners.reverse();
        }
        corners
    }

    /// Returns a pixel's width and height on the map, or `None` if the transform shears it.
    pub fn pixel_size(&self) -> Option<[f64; 2]> {
        let [[_, a, b], [_, c, d]] = self.transform;
        let size = [a.hypot(c), b.hypot(d)];
        ((a * b + c * d).abs() < 1e-6 * size[0] * size[1]).then_some(size)
    }

    /// Returns the column and row of this grid at which another image of the given size starts.
    /// Fails if the CRSs conflict or the pixels do not coincide.
    pub fn offset_of(&self, other: &Self, [width, height]: [usize; 2]) -> Result<[isize; 2]> {
        self.check_crs_of(other)?;
        let offset = self.locate(other.place([0.0; 2])).map(f64::round);
        let is_aligned = |corner: &Point| {
            let here = self.locate(other.place(*corner));
            (0..2).all(|axis| (here[axis] - corner[axis] - offset[axis]).abs() <= ALIGNED)
        };
        let corners = [[0.0; 2], [width as f64, 0.0], [0.0, height as f64]];
        if !corners.iter().all(is_aligned) {
            return Err(Error::new(
                "the grids do not align: resample one to the pixels of the other",
            ));
        }
        Ok(offset.map(|pixels| pixels as isize))
    }

    /// Returns how many columns and rows of this grid one pixel of another image of the given size
    /// spans. Fails if the CRSs conflict, or those are not whole numbers.
    pub fn factors_of(&self, other: &Self, size: [usize; 2]) -> Result<[usize; 2]> {
        self.check_crs_of(other)?;
        let start = self.locate(other.place([0.0; 2]));
        let factor_along = |axis: usize, lines: &str, extent: &str| {
            // The whole side is measured, so that a small error in each pixel cannot add up.
            let count = size[axis].max(1) as f64;
            let mut corner = [0.0; 2];
            corner[axis] = count;
            let end = self.locate(other.place(corner));
            let [along, across] = [axis, 1 - axis].map(|axis| end[axis] - start[axis]);
            let factor = (along / count).round().max(1.0);
            let ratio = rounded(along / count, 8);
            let cause = if across.abs() > 2.0 * ALIGNED {
                "it is rotated against the image".into()
            } else if (along - factor * count).abs() <= 2.0 * ALIGNED {
                return Ok(factor as usize);
            } else if along < 0.0 {
                format!("its {lines} are in the opposite order to the image's")
            } else if along < count {
                format!("it is finer than the image, with pixels {ratio} times as {extent}")
            } else {
                format!(
                    "its pixels are {ratio} times as {extent} as the image's, not a whole factor"
                )
            };
            Err(Error::new(format!(
                "{cause}: resample it to the image's grid"
            )))
        };
        Ok([
            factor_along(0, "columns", "wide")?,
            factor_along(1, "rows", "high")?,
        ])
    }

    /// Returns the grid in which each pixel of this one is split into so many columns and rows.
    pub fn subdivided(&self, [columns, rows]: [usize; 2]) -> Self {
        let transform = self.transform.map(|[origin, by_column, by_row]| {
            [origin, by_column / columns as f64, by_row / rows as f64]
        });
        Self {
            transform,
            ..self.clone()
        }
    }

    fn check_crs_of(&self, other: &Self) -> Result<()> {
        if self.crs.conflicts_with(&other.crs) {
            return Err(Error::new(format!(
                "its CRS is {}, not {}",
                other.crs.name(),
                self.crs.name()
            )));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::Names;
    use crate::geometry::planar::orient2d;

    fn north_up([x, y]: Point, pixel: f64, epsg: u32) -> Georeference {
        Georeference::new([[x, pixel, 0.0], [y, 0.0, -pixel]], Crs::epsg(epsg))
    }

    #[test]
    fn locate_undoes_place_on_a_rotated_grid() {
        let map = Georeference::new([[100.0, 3.0, -8.0], [200.0, 4.0, 6.0]], Crs::epsg(32633));
        assert_eq!(map.place([2.0, 1.0]), [98.0, 214.0]);
        assert_eq!(map.locate([98.0, 214.0]), [2.0, 1.0]);
        assert_eq!(map.pixel_size(), Some([5.0, 10.0]));
    }

    #[test]
    fn a_sheared_pixel_has_no_size() {
        let map = Georeference::new([[0.0, 1.0, 0.5], [0.0, 0.0, 1.0]], Crs::epsg(32633));
        assert_eq!(map.pixel_size(), None);
    }

    #[test]
    fn corners_are_counter_clockwise_whichever_way_the_rows_run() {
        for pixel_height in [-1.0, 1.0] {
            let transform = [[0.0, 1.0, 0.0], [0.0, 0.0, pixel_height]];
            let map = Georeference::new(transform, Crs::epsg(32633));
            let [a, b, c, _] = map.corners([[0.0, 0.0], [2.0, 0.0], [2.0, 1.0], [0.0, 1.0]]);
            assert!(orient2d(a, b, c) > 0.0);
        }
    }

    #[test]
    fn a_coarser_grid_has_whole_factors_or_an_error_that_says_why_not() {
        let map = north_up([1000.0, 2000.0], 10.0, 32633);
        let factors = |by_column: Point, by_row: Point| {
            let transform = [0, 1].map(|axis| [500.0, by_column[axis], by_row[axis]]);
            map.factors_of(&Georeference::new(transform, map.crs.clone()), [100; 2])
        };
        assert_eq!(factors([10.0, 0.0], [0.0, -10.0]), Ok([1, 1]));
        assert_eq!(factors([20.0001, 0.0], [0.0, -60.0]), Ok([2, 6]));
        for (by_column, by_row, cause) in [
            ([15.0, 0.0], [0.0, -20.0], "1.5 times as wide"),
            ([20.0, 0.0], [0.0, -20.01], "2.001 times as high"),
            ([5.0, 0.0], [0.0, -5.0], "finer"),
            ([20.0, 0.0], [0.0, 20.0], "rows are in the opposite order"),
            ([16.0, 12.0], [12.0, -16.0], "rotated"),
        ] {
            let message = factors(by_column, by_row).unwrap_err().worded(&Names);
            assert!(message.contains(cause), "{message}");
        }
    }

    #[test]
    fn only_grids_whose_pixels_coincide_have_an_offset() {
        let map = north_up([1000.0, 2000.0], 10.0, 32633);
        let offset = |origin, pixel, epsg| map.offset_of(&north_up(origin, pixel, epsg), [100; 2]);
        assert_eq!(offset([970.05, 1980.0], 10.0, 32633), Ok([-3, 2]));
        assert!(offset([975.0, 1980.0], 10.0, 32633).is_err());
        // This grid starts on a pixel, but has drifted by a tenth of one at its far side.
        assert!(offset([970.0, 1980.0], 10.01, 32633).is_err());
        let conflict = offset([970.0, 1980.0], 10.0, 32634).unwrap_err();
        assert!(conflict.worded(&Names).contains("its CRS is"));
    }
}
