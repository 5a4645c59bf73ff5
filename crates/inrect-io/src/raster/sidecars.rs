//! The files beside an image that programs read with it.

use std::path::{Path, PathBuf};

use super::WorldFile;

/// What GDAL appends to an image's name for its metadata, its mask and its overviews.
const GDAL_SUFFIXES: [&str; 3] = [".aux.xml", ".msk", ".ovr"];

/// Those that exist.
pub fn sidecars(image: &Path) -> Vec<PathBuf> {
    let of_gdal = GDAL_SUFFIXES.into_iter().map(|suffix| with_suffix(image, suffix)).filter(|path| path.is_file());
    WorldFile::path_beside(image).into_iter().chain(of_gdal).collect()
}

pub(super) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
