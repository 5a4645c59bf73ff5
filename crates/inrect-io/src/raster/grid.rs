//! The result of reading a raster: its mask, its georeference and the notes for the user.

use inrect_data::pixels::{ClassifiedImage, Georeference};

use super::input::Raster;
use super::orientation::Orientation;
use super::transform::{EmbeddedGeoreference, GeoTransform};
use crate::diagnostic::Diagnostic;
use crate::{Format, Result};

/// The mask of a raster's inside pixels, with what else was learnt from its files.
#[derive(Debug)]
pub struct Grid {
    pub image: ClassifiedImage,
    /// Remarks about the file that the user should see.
    pub notes: Vec<Diagnostic>,
    pub georeference: Option<Georeference>,
    /// Whether the image has ground control points or RPCs, but no transform.
    pub has_control_points: bool,
    pub provenance: Provenance,
}

impl From<ClassifiedImage> for Grid {
    fn from(image: ClassifiedImage) -> Self {
        let provenance = Provenance::default();
        Self {
            image,
            notes: Vec::new(),
            georeference: None,
            has_control_points: false,
            provenance,
        }
    }
}

impl AsMut<ClassifiedImage> for Grid {
    fn as_mut(&mut self) -> &mut ClassifiedImage {
        &mut self.image
    }
}

/// Records where an image's georeference came from, so that a crop can state its own in the same
/// way.
#[derive(Clone, Copy, Debug, Default)]
pub struct Provenance {
    /// The image's orientation. As in GDAL, sidecars refer to the stored pixels regardless of it.
    pub(super) orientation: Orientation,
    /// The world file's transform, if that file placed the image. Its origin is the centre of the
    /// first stored pixel.
    pub(super) world_file: Option<GeoTransform>,
    /// Whether the CRS came from the image file itself, and not from a sidecar.
    pub(super) is_crs_own: bool,
}

/// A classified image in stored coordinates, with what its own file says about it.
pub(super) struct StoredGrid {
    pub image: ClassifiedImage,
    pub notes: Vec<Diagnostic>,
    pub orientation: Orientation,
    pub georeference: EmbeddedGeoreference,
}

impl StoredGrid {
    /// Returns the grid in displayed coordinates, with its place on the map.
    pub fn displayed(self, raster: &Raster) -> Result<Grid> {
        let mut grid = Grid {
            notes: self.notes,
            ..self.orientation.display_image(self.image)?.into()
        };
        // Sidecars refer to an array's rows and columns, whether it is in C or in Fortran order.
        if raster.format != Format::Npy {
            grid.provenance.orientation = self.orientation;
        }
        (raster.sidecars).place(grid, raster.format, self.georeference)
    }
}
