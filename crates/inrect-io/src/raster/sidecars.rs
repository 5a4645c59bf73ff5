//! The files beside an image that programs read with it.

use std::path::{Path, PathBuf};

use super::WorldFile;
use crate::format::with_suffix;

/// What GDAL appends to an image's name for its metadata, its mask and its overviews.
const GDAL_SUFFIXES: [&str; 3] = [".aux.xml", ".msk", ".ovr"];

/// Those that exist.
pub fn sidecars(image: &Path) -> Vec<PathBuf> {
    let of_gdal = GDAL_SUFFIXES.into_iter().map(|suffix| with_suffix(image, suffix)).filter(|path| path.is_file());
    WorldFile::path_beside(image).into_iter().chain(of_gdal).collect()
}

/// Those that exist with a CRS or other metadata, which a crop goes without.
pub fn uncopied_sidecars(image: &Path) -> Vec<PathBuf> {
    let metadata = Some(with_suffix(image, ".aux.xml")).filter(|path| path.is_file());
    let crs = ["prj", "PRJ"].into_iter().map(|extension| image.with_extension(extension)).find(|path| path.is_file());
    metadata.into_iter().chain(crs).collect()
}
