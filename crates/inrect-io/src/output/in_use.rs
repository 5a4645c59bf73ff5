//! The files that this run reads or has written, which no output may replace.
//!
//! Files are compared by their IDs and not by name, so a hard link, a symbolic link and a
//! redirected stream all count as the file that they lead to.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::native::{FileId, get_file_id};
use crate::{Error, Result};

pub(super) const SHARED_BY_OUTPUTS: &str = "two outputs lead to this one file";

/// The protected files, each with the reason why it may not be replaced.
static IN_USE: Mutex<BTreeMap<FileId, &str>> = Mutex::new(BTreeMap::new());

fn in_use() -> MutexGuard<'static, BTreeMap<FileId, &'static str>> {
    IN_USE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Forbids all outputs to replace this input. `-` stands for the file behind standard input.
pub fn protect(input: &Path) {
    let file = if input == Path::new("-") {
        id_of_stream(std::io::stdin())
    } else {
        id_of_path(input)
    };
    if let Some(file) = file {
        in_use().insert(file, "this is an input, and inputs are never overwritten");
    }
}

/// Forbids later outputs to replace this finished one.
pub(super) fn protect_output(output: &Path) {
    if let Some(file) = id_of_path(output) {
        in_use().insert(file, SHARED_BY_OUTPUTS);
    }
}

/// Fails if the path leads to a protected file, or to the file behind standard output or error.
pub(crate) fn check_unused(path: &Path) -> Result<()> {
    let Some(file) = id_of_path(path) else {
        return Ok(());
    };
    if let Some(reason) = in_use().get(&file) {
        return Err(Error::new(reason));
    }
    let printed_to = [
        id_of_stream(std::io::stdout()),
        id_of_stream(std::io::stderr()),
    ];
    if printed_to.contains(&Some(file)) {
        return Err(Error::new("what the command prints goes to this file too"));
    }
    Ok(())
}

/// Returns the ID of the plain file that a path leads to, or `None` if it leads to anything else.
fn id_of_path(path: &Path) -> Option<FileId> {
    if !path.is_file() {
        return None;
    }
    get_file_id(path).ok()
}

/// Returns the ID of the file behind a stream. The `file-id` crate takes only paths.
#[cfg(unix)]
fn id_of_stream(stream: impl std::os::fd::AsFd) -> Option<FileId> {
    use std::os::unix::fs::MetadataExt;

    let file = std::fs::File::from(stream.as_fd().try_clone_to_owned().ok()?);
    let metadata = file.metadata().ok()?;
    Some(FileId::new_inode(metadata.dev(), metadata.ino()))
}

/// Returns `None`, because the standard library identifies an open file only on Unix.
#[cfg(not(unix))]
fn id_of_stream<T>(_stream: T) -> Option<FileId> {
    None
}
