//! Takes the place of `mod.rs` in WebAssembly, where there is no C and no file system.

use std::io::{self, BufRead, Empty, ErrorKind};
use std::path::Path;

use crate::Result;

pub type FileId = ();

pub fn get_file_id(_path: &Path) -> io::Result<FileId> {
    Err(ErrorKind::Unsupported.into())
}

/// The definitions take megabytes, and only the formats that are left out need them.
pub fn definition_of(_code: u16) -> Option<&'static str> {
    None
}

pub fn zstd_reader(_input: impl BufRead) -> io::Result<Empty> {
    Err(ErrorKind::Unsupported.into())
}

pub fn zstd_compressed(_bytes: &[u8]) -> io::Result<Vec<u8>> {
    Err(ErrorKind::Unsupported.into())
}

pub fn lossy_webp(
    _pixels: &[u8],
    _has_alpha: bool,
    _size: [u32; 2],
    _quality: u8,
) -> Result<Vec<u8>> {
    Err(io::Error::from(ErrorKind::Unsupported).into())
}
