//! The flags of `box`.

use std::path::PathBuf;

use clap::Args;

use super::input::{InputFlags, ValueFlags};

#[derive(Args)]
#[command(after_help = "\
Examples:
  inrect box mask.tif --plot box.png
  inrect box organs.npy --each-label --cube --json")]
pub struct Boxes {
    /// Stacks or 3-D arrays; - is standard input
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    shape: BoxFlags,
    #[command(flatten)]
    values: ValueFlags,
    #[command(flatten)]
    pub input: InputFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Which box")]
struct BoxFlags {
    /// Find a cube
    #[arg(long)]
    cube: bool,
    /// The box is at least this wide, high and deep
    #[arg(long, value_name = "WxHxD", allow_hyphen_values = true)]
    min_size: Option<String>,
    /// The box is at most this wide, high and deep
    #[arg(long, value_name = "WxHxD", allow_hyphen_values = true)]
    max_size: Option<String>,
    /// The box covers this voxel
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true)]
    contains: Option<String>,
    /// One result for each non-zero value of a stack of whole numbers
    #[arg(long)]
    each_label: bool,
}
