//! What the command prints: results to standard output, diagnostics to standard error, and the exit
//! status that they add up to.

mod entry;
mod printer;
mod result;
mod words;

pub use entry::{Entry, Style};
pub use printer::{BAD_STATUS, Report};
pub use result::{Object, describe_gains, describe_pixels, describe_upright, plotted};
pub use words::{Flags, printable};
