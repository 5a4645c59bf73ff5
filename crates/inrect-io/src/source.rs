//! An input file or pipe, which readers can open as often as they need.

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::format::extension_of;
use crate::memory::{fallibly, zeroed};
use crate::{Encoding, Error, Format, Result};

/// A buffered reader that can seek, and can move to another thread.
pub trait Stream: BufRead + Seek + Send {}
impl<T: BufRead + Seek + Send> Stream for T {}

/// An input that can be opened many times, from many threads. A regular file is read from disk each
/// time. Anything else, such as a pipe, is read into memory once.
#[derive(Clone)]
pub struct Source {
    path: PathBuf,
    in_memory: Option<SharedBytes>,
    length: u64,
    /// The encoding that the user gave for its text.
    encoding: Option<Encoding>,
    /// The pipe that [`Self::streamed`] left open. `in_memory` then holds only its head.
    pipe: Option<Arc<Mutex<Pipe>>>,
}

/// A pipe that may hold a stack, whose frames need not all be in memory.
enum Pipe {
    /// The bytes that have been read so far, and the reader of the rest.
    Open(SharedBytes, Box<dyn Read + Send>),
    Held(SharedBytes),
    /// The bytes have been passed on without being kept.
    Spent,
}

/// This much of a pipe is read at first, which is enough to detect its format.
const HEAD_BYTES: u64 = 1 << 16;

#[derive(Clone)]
struct SharedBytes(Arc<Vec<u8>>);

impl AsRef<[u8]> for SharedBytes {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl Source {
    /// Opens a path, and protects it from being overwritten by an output. The path `-` stands for
    /// standard input.
    pub fn new(path: &Path) -> Result<Self> {
        Self::streamed(path)?.whole()
    }

    /// Opens a path as [`Self::new`] does, but reads only the head of a pipe that may hold a stack.
    /// Such a source serves to detect its format and to open a raster. For anything else, call
    /// [`Self::whole`].
    pub fn streamed(path: &Path) -> Result<Self> {
        crate::output::protect(path);
        if path == Path::new("-") {
            return Self::of_pipe(path, Box::new(std::io::stdin()));
        }
        let file = File::open(path)?;
        match file.metadata()? {
            metadata if metadata.is_dir() => Err(Error::new("this is a folder, not a file")),
            metadata if metadata.is_file() => Ok(Self {
                path: path.into(),
                in_memory: None,
                length: metadata.len(),
                encoding: None,
                pipe: None,
            }),
            _ => Self::of_pipe(path, Box::new(file)),
        }
    }

    /// Makes a source from bytes in memory. The name only supplies its extension.
    pub fn from_bytes(name: impl Into<PathBuf>, bytes: Vec<u8>) -> Self {
        Self {
            path: name.into(),
            length: bytes.len() as u64,
            in_memory: Some(SharedBytes(Arc::new(bytes))),
            encoding: None,
            pipe: None,
        }
    }

    pub fn with_encoding(self, encoding: Option<Encoding>) -> Self {
        Self { encoding, ..self }
    }

    pub fn encoding(&self) -> Option<Encoding> {
        self.encoding
    }

    /// Returns a source with this one's name and other bytes, such as those of one frame.
    pub(crate) fn with_bytes(&self, bytes: Vec<u8>) -> Self {
        Self::from_bytes(&self.path, bytes)
    }

    /// Returns a source that holds a copy of a range of this one's bytes.
    pub(crate) fn part(&self, range: Range<u64>) -> Result<Self> {
        let (mut stream, mut bytes) = (self.open()?, zeroed((range.end - range.start) as usize)?);
        stream.seek(SeekFrom::Start(range.start))?;
        stream.read_exact(&mut bytes)?;
        Ok(self.with_bytes(bytes))
    }

    fn of_pipe(path: &Path, mut reader: Box<dyn Read + Send>) -> Result<Self> {
        let mut bytes = Vec::new();
        if (reader.by_ref().take(HEAD_BYTES).read_to_end(&mut bytes)? as u64) < HEAD_BYTES {
            return Ok(Self::from_bytes(path, bytes));
        }
        let format = Format::by_signature(&bytes);
        let pipe = Pipe::Open(SharedBytes(Arc::new(bytes.clone())), reader);
        let source = Self {
            pipe: Some(Arc::new(Mutex::new(pipe))),
            ..Self::from_bytes(path, bytes)
        };
        match format {
            Some(Format::Pnm | Format::Png | Format::Jpeg | Format::Npy) => Ok(source),
            _ => source.whole(),
        }
    }

    /// Returns the source with all its bytes. A pipe is read to its end, and all clones of the
    /// source share what was read.
    pub fn whole(&self) -> Result<Self> {
        Ok(self.read_until(|_| false)?.0)
    }

    /// Reads more of a pipe until what it has brought is enough, and returns that. Also returns
    /// whether that is the whole source, as it always is for a file.
    pub(crate) fn read_until(&self, is_enough: impl Fn(&Self) -> bool) -> Result<(Self, bool)> {
        let of = |bytes: &SharedBytes| Self {
            length: bytes.0.len() as u64,
            in_memory: Some(bytes.clone()),
            pipe: None,
            ..self.clone()
        };
        let Some(mut pipe) = self.locked_pipe() else {
            return Ok((self.clone(), true));
        };
        loop {
            match &mut *pipe {
                Pipe::Open(bytes, _) if is_enough(&of(bytes)) => return Ok((of(bytes), false)),
                Pipe::Open(bytes, reader) => {
                    let more = bytes.0.len();
                    let buffer = Arc::make_mut(&mut bytes.0);
                    if reader.take(more as u64).read_to_end(buffer)? < more {
                        *pipe = Pipe::Held(bytes.clone());
                    }
                }
                Pipe::Held(bytes) => return Ok((of(bytes), true)),
                Pipe::Spent => return Err(Error::new("a pipe cannot be read twice")),
            }
        }
    }

    /// Returns a reader of all bytes. If a pipe is still open, this uses it up.
    pub(crate) fn read_once(&self) -> Result<Box<dyn Read + Send>> {
        if let Some(mut pipe) = self.locked_pipe() {
            match std::mem::replace(&mut *pipe, Pipe::Spent) {
                Pipe::Open(bytes, rest) => return Ok(Box::new(Cursor::new(bytes).chain(rest))),
                other => *pipe = other,
            }
        }
        Ok(Box::new(self.whole()?.open()?))
    }

    fn locked_pipe(&self) -> Option<MutexGuard<'_, Pipe>> {
        let pipe = self.pipe.as_ref()?;
        Some(pipe.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Returns the path of the file on disk, or `None` if the bytes are in memory.
    pub fn file(&self) -> Option<&Path> {
        self.in_memory.is_none().then_some(&self.path)
    }

    /// Returns the extension in lower case, or an empty string if there is none.
    pub fn extension(&self) -> String {
        extension_of(&self.path)
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    /// Returns a new stream that starts at the first byte.
    pub fn open(&self) -> Result<Box<dyn Stream>> {
        Ok(match &self.in_memory {
            Some(in_memory) => Box::new(Cursor::new(in_memory.clone())),
            None => Box::new(BufReader::with_capacity(1 << 16, File::open(&self.path)?)),
        })
    }

    /// Returns the first `count` bytes, or all bytes if there are fewer.
    pub fn head(&self, count: u64) -> Result<Vec<u8>> {
        let mut head = Vec::new();
        self.open()?.take(count).read_to_end(&mut head)?;
        Ok(head)
    }

    /// Returns all bytes. Fails with an error, and does not abort, if memory is short.
    pub fn bytes(&self) -> Result<std::borrow::Cow<'_, [u8]>> {
        Ok(match &self.in_memory {
            Some(in_memory) => in_memory.as_ref().into(),
            None => {
                let mut bytes = Vec::new();
                let length = usize::try_from(self.length).unwrap_or(usize::MAX);
                fallibly(|| bytes.try_reserve_exact(length)).map_err(|_| {
                    Error::new(format!(
                        "not enough memory: the file's {length} bytes cannot be held"
                    ))
                })?;
                File::open(&self.path)?.read_to_end(&mut bytes)?;
                bytes.into()
            }
        })
    }
}
