//! Where the bytes of a draft go: to a file, or to memory where there are no files.

use std::fs::File;
use std::io::{self, Cursor, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The bytes of an output that is held in memory. All clones share them.
#[derive(Clone, Default)]
pub struct Memory(Arc<Mutex<Cursor<Vec<u8>>>>);

impl Memory {
    fn locked(&self) -> MutexGuard<'_, Cursor<Vec<u8>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn into_bytes(self) -> Vec<u8> {
        std::mem::take(self.locked().get_mut())
    }
}

pub enum Sink {
    File(File),
    Memory(Memory),
}

impl Sink {
    pub(super) fn try_clone(&self) -> io::Result<Self> {
        match self {
            Self::File(file) => file.try_clone().map(Self::File),
            Self::Memory(memory) => Ok(Self::Memory(memory.clone())),
        }
    }

    pub(super) fn write_shared(&self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::File(file) => (&*file).write(bytes),
            Self::Memory(memory) => memory.locked().write(bytes),
        }
    }

    pub(super) fn seek_shared(&self, place: SeekFrom) -> io::Result<u64> {
        match self {
            Self::File(file) => (&*file).seek(place),
            Self::Memory(memory) => memory.locked().seek(place),
        }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_shared(bytes)
    }

    /// Neither kind has a buffer of its own.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
