//! Atomic output: a file appears whole or not at all.
//!
//! A writer fills a [`Draft`], which is a hidden file in the folder of its target. Committing the
//! draft renames it to the target. An error or a signal before then removes the draft, and leaves
//! any older file as it was. No output may replace an input or another output of the same run.

mod in_use;
mod registry;
mod sink;
mod target;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use tempfile::TempPath;

pub(crate) use in_use::check_unused;
pub use in_use::protect;
pub use registry::abandon_drafts;
pub use sink::Memory;
pub(crate) use sink::Sink;
pub(crate) use target::folder_of;

use crate::{Error, Result};
use registry::Registration;
use target::Target;

/// An output that is being written. It takes the name of its target on [`commit`](Self::commit),
/// and is removed if it is dropped first.
pub struct Draft {
    file: DraftFile,
    destination: PathBuf,
    overwrite: bool,
    /// A draft in memory has no place on disk.
    place: Option<Place>,
}

struct Place {
    hidden: TempPath,
    target: Target,
    _registration: Registration,
}

/// The open file of a draft. It remembers the first failed write, because an encoder may hide that
/// failure or report it as a fault of its input.
pub struct DraftFile {
    sink: Sink,
    failure: OnceLock<Error>,
}

impl Draft {
    /// Starts an output. The destination `-` is standard output, which receives the bytes on
    /// [`commit`](Self::commit).
    ///
    /// This fails if the destination may not be replaced or its folder cannot be written, so call
    /// it before the slow work.
    pub fn new(destination: &Path, overwrite: bool) -> Result<Self> {
        let blame_output = |error: Error| error.of_output(destination);
        let target = Target::of(destination, overwrite).map_err(blame_output)?;
        let (file, _registration) = registry::create(&target).map_err(blame_output)?;
        let (file, hidden) = file.into_parts();
        let place = Place {
            hidden,
            target,
            _registration,
        };
        Ok(Self {
            file: DraftFile::new(Sink::File(file)),
            destination: destination.into(),
            overwrite,
            place: Some(place),
        })
    }

    /// Starts an image or GeoJSON that is held in memory. The name only supplies its extension.
    pub fn in_memory(name: &Path, memory: &Memory) -> Self {
        Self {
            file: DraftFile::new(Sink::Memory(memory.clone())),
            destination: name.into(),
            overwrite: false,
            place: None,
        }
    }

    /// Starts a file that accompanies this one, with the same permission to overwrite.
    pub fn sibling(&self, destination: &Path) -> Result<Self> {
        Self::new(destination, self.overwrite)
    }

    /// Returns the name that the user gave.
    pub fn destination(&self) -> &Path {
        &self.destination
    }

    /// Tells whether the bytes go to standard output or to memory, so that no file can lie beside
    /// them.
    pub fn is_stream(&self) -> bool {
        (self.place.as_ref()).is_none_or(|place| place.target.is_standard_output)
    }

    /// Returns the file that will be made or replaced, with all symbolic links resolved.
    pub fn target(&self) -> &Path {
        (self.place.as_ref()).map_or(&self.destination, |place| &place.target.path)
    }

    /// Returns the destination's extension in lower case.
    pub fn extension(&self) -> String {
        crate::format::extension_of(&self.destination)
    }

    /// Returns the path of the hidden file, for a library that opens files itself.
    pub fn path(&self) -> &Path {
        (self.place.as_ref()).map_or(&self.destination, |place| &place.hidden)
    }

    pub fn file(&self) -> &DraftFile {
        &self.file
    }

    /// Returns the error of a failed write to this draft, if there was one, and otherwise
    /// `outcome`. A full disk is thus blamed on the output and not on the input that was being
    /// read.
    pub fn checked<T>(&self, outcome: Result<T>) -> Result<T> {
        match self.file.failure.get() {
            Some(failure) => Err(failure.clone().of_output(&self.destination)),
            None => outcome,
        }
    }

    /// Renames the draft to its target, or copies it to standard output.
    pub fn commit(self) -> Result<()> {
        self.checked(Ok(()))?;
        let blame_output = |error: Error| error.of_output(&self.destination);
        let (Some(place), Sink::File(file)) = (self.place, &self.file.sink) else {
            return Ok(());
        };
        if place.target.is_standard_output {
            let mut out = io::stdout().lock();
            let copied =
                File::open(&place.hidden).and_then(|mut file| io::copy(&mut file, &mut out));
            // A reader such as `head` may close the pipe early, which is no error.
            return match copied.and(out.flush()) {
                Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                    Err(blame_output(error.into()))
                }
                _ => Ok(()),
            };
        }
        // The target may have become an input since the draft was started, for example as another
        // input's sidecar.
        let target = &place.target.path;
        in_use::check_unused(target).map_err(blame_output)?;
        place.target.copy_ownership_to(file);
        let moved = if self.overwrite {
            place.hidden.persist(target)
        } else {
            place.hidden.persist_noclobber(target)
        };
        moved.map_err(|failure| blame_output(failure.error.into()))?;
        in_use::protect_output(target);
        Ok(())
    }
}

impl DraftFile {
    fn new(sink: Sink) -> Self {
        Self {
            sink,
            failure: OnceLock::new(),
        }
    }

    /// Returns a plain handle, whose failures are not remembered. Its user must name the output in
    /// errors.
    pub(crate) fn sink(&self) -> io::Result<Sink> {
        self.sink.try_clone()
    }

    /// Returns such a handle as a file. Fails for a draft in memory.
    pub fn try_clone(&self) -> io::Result<File> {
        match self.sink()? {
            Sink::File(file) => Ok(file),
            Sink::Memory(_) => Err(io::ErrorKind::Unsupported.into()),
        }
    }

    /// Passes on the outcome of an operation, and remembers it if it is the first failure.
    fn watched<T>(&self, outcome: io::Result<T>) -> io::Result<T> {
        outcome.inspect_err(|error| {
            if error.kind() != io::ErrorKind::Interrupted {
                self.failure.get_or_init(|| Error::new(error));
            }
        })
    }
}

impl Write for &DraftFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.watched(self.sink.write_shared(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for &DraftFile {
    fn seek(&mut self, place: SeekFrom) -> io::Result<u64> {
        self.watched(self.sink.seek_shared(place))
    }
}
