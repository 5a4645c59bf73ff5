//! Output files that appear whole or not at all.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::NamedTempFile;

use crate::{Error, Result};

/// The drafts that exist now, so that a signal can remove them.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The files that are read, by their canonical paths.
static INPUTS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// From now on no output may replace this file.
pub fn protect(input: &Path) {
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner).extend(input.canonicalize());
}

fn check_not_an_input(destination: &Path) -> Result<()> {
    if destination
        .canonicalize()
        .is_ok_and(|path| INPUTS.lock().unwrap_or_else(PoisonError::into_inner).contains(&path))
    {
        return Err(Error::new("this is an input, and inputs are never overwritten").within(destination.display()));
    }
    Ok(())
}

/// Removes every draft and ends the process. The lock is kept, so that no other thread starts a new one.
pub fn abandon_drafts_and_exit(status: i32) -> ! {
    let drafts = drafts();
    for draft in drafts.iter() {
        let _ = std::fs::remove_file(draft);
    }
    std::process::exit(status)
}

/// A hidden file beside the destination. It takes the destination's name on `commit`, and vanishes if dropped.
pub struct Draft {
    file: NamedTempFile,
    destination: PathBuf,
    overwrite: bool,
    _listing: Listing,
}

struct Listing(PathBuf);

impl Drop for Listing {
    fn drop(&mut self) {
        drafts().retain(|draft| *draft != self.0);
    }
}

impl Draft {
    /// Fails at once if the destination is taken or its folder cannot be written, so call it before the work.
    pub fn new(destination: &Path, overwrite: bool) -> Result<Self> {
        check_not_an_input(destination)?;
        let fault = |error: Error| error.within(destination.display());
        if destination.is_dir() {
            return Err(fault(Error::new("this is a folder, not a file")));
        }
        if !overwrite && destination.symlink_metadata().is_ok() {
            return Err(fault(Error::new("the file exists; --overwrite replaces it")));
        }
        let folder = destination.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        if !folder.is_dir() {
            return Err(fault(Error::new(format!("the folder {} does not exist", folder.display()))));
        }
        let mut builder = tempfile::Builder::new();
        builder.prefix(".inrect-").suffix(".part");
        // As for any new file, the umask decides; a temporary file would be private.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let mut drafts = drafts();
        let file = builder.tempfile_in(folder).map_err(|error| fault(error.into()))?;
        drafts.push(file.path().into());
        Ok(Self { _listing: Listing(file.path().into()), file, destination: destination.into(), overwrite })
    }

    pub fn destination(&self) -> &Path {
        &self.destination
    }

    /// The destination's extension in lower case.
    pub fn extension(&self) -> String {
        crate::source::extension_of(&self.destination)
    }

    /// Where the draft is, for a library that opens files itself.
    pub fn path(&self) -> &Path {
        self.file.path()
    }

    pub fn file(&self) -> &File {
        self.file.as_file()
    }

    pub fn commit(self) -> Result<()> {
        let Self { file, destination, overwrite, _listing } = self;
        // An input may have led to further files since the draft was begun.
        check_not_an_input(&destination)?;
        let moved = if overwrite { file.persist(&destination) } else { file.persist_noclobber(&destination) };
        moved.map(drop).map_err(|failure| Error::from(failure.error).within(destination.display()))
    }
}
