use std::fmt::Display;
use std::path::Path;

pub type Result<T> = std::result::Result<T, Error>;

/// The place and the cause of a fault. The caller knows the input, and names it, unless an output is at fault.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{text}")]
pub struct Error {
    text: String,
    names_output: bool,
}

impl Error {
    pub fn new(cause: impl Display) -> Self {
        Self { text: cause.to_string(), names_output: false }
    }

    /// `line` counts from 1.
    pub fn on_line(line: usize, cause: impl Display) -> Self {
        Self::new(format!("line {line}: {cause}"))
    }

    /// Puts a wider place in front, such as another file that was needed.
    pub fn within(self, place: impl Display) -> Self {
        Self { text: format!("{place}: {}", self.text), ..self }
    }

    /// Makes this a fault of an output file, and not of the input that was being worked on.
    pub fn of_output(self, output: &Path) -> Self {
        Self { names_output: true, ..self.within(output.display()) }
    }

    pub fn names_output(&self) -> bool {
        self.names_output
    }

    pub fn cut_off() -> Self {
        Self::new("the file is cut off")
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        match error.kind() {
            std::io::ErrorKind::UnexpectedEof => Self::cut_off(),
            _ => Self::new(error),
        }
    }
}

impl From<inrect::Error> for Error {
    fn from(error: inrect::Error) -> Self {
        match error {
            inrect::Error::Option { option, reason, .. } => {
                Self::new(format!("--{}: {reason}", option.replace('_', "-")))
            }
            other => Self::new(other),
        }
    }
}

/// Some of a user's text, quoted and cut short for a message.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}
