use std::fmt::Display;

pub type Result<T> = std::result::Result<T, Error>;

/// The place and the cause of a fault. The caller knows the file, and names it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    pub fn new(cause: impl Display) -> Self {
        Self(cause.to_string())
    }

    /// `line` counts from 1.
    pub fn on_line(line: usize, cause: impl Display) -> Self {
        Self(format!("line {line}: {cause}"))
    }

    /// Puts a wider place in front, such as another file that was needed.
    pub fn within(self, place: impl Display) -> Self {
        Self(format!("{place}: {}", self.0))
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
            inrect::Error::Option { option, reason, .. } => Self(format!("--{}: {reason}", option.replace('_', "-"))),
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
