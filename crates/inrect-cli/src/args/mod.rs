//! The command line's grammar. The doc comments here are the text of `--help`.

mod boxes;
mod crop;
mod input;
mod pack;
mod puzzles;
mod rectangle;
mod request;
mod search;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::{Args, Parser, Subcommand};
use inrect_data::Result;
use inrect_io::output::{Draft, protect};
use inrect_io::plot::Plot;

pub use boxes::Boxes;
pub use crop::Crop;
pub use input::{InputFlags, PixelFlags};
pub use pack::Pack;
pub use puzzles::{Corners, Flip, FlipLines, FlipShape};
pub use request::{box_search_of, request_of};
pub use search::{Find, LayerPath, Regions};

use crate::report::Style;

/// The largest rectangle that fits: always inside, and provably the largest.
#[derive(Parser)]
#[command(name = "inrect", bin_name = "inrect", version, max_term_width = 110)]
#[command(after_help = "\
Exit status: 0 found, 1 nothing fits, 2 bad usage or bad input, 3 undecided.

Examples:
  inrect find parcels.gpkg --angle any -o houses.gpkg
  inrect pack roof.geojson --size 1.134x1.722 --gap 0.02 --angle edges --plot panels.svg
  inrect crop panorama.jpg -o cropped.jpg")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub global: Global,
}

#[derive(Subcommand)]
pub enum Command {
    /// The largest rectangle inside a mask, an image or polygons
    Find(Box<Find>),
    /// As many equal rectangles as fit, in rows that can be built
    Pack(Box<Pack>),
    /// Cut images down to their largest valid rectangle
    Crop(Box<Crop>),
    /// The largest box of voxels in a stack or a 3-D array
    Box(Box<Boxes>),
    /// The largest rectangle with two listed tiles as opposite corners
    Corners(Corners),
    /// The largest white square after repainting whole rows
    Flip(Flip),
    /// Print a script that completes inrect's commands and options in a shell
    #[command(after_help = "\
Examples:
  inrect completions bash > ~/.local/share/bash-completion/completions/inrect
  inrect completions fish > ~/.config/fish/completions/inrect.fish")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct Global {
    /// Print one JSON object for each result
    #[arg(long, global = true)]
    pub json: bool,
    /// Print no table, notes or summary; --json, warnings and errors stay
    #[arg(short, long, global = true)]
    quiet: bool,
    /// Draw the region and the result, to FILE.svg or FILE.png
    #[arg(long, global = true, value_name = "FILE")]
    pub plot: Option<PathBuf>,
    /// Replace output files that exist
    #[arg(long, global = true)]
    pub overwrite: bool,
    /// Use at most this many threads [default: all cores]
    #[arg(long, global = true, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
}

impl Global {
    pub fn style(&self) -> Style {
        Style {
            json: self.json,
            quiet: self.quiet,
        }
    }

    /// Starts an output file.
    pub fn draft(&self, destination: &Path) -> Result<Draft> {
        crate::signals::watch()?;
        Draft::new(destination, self.overwrite)
    }

    /// Protects the inputs from every output, and starts the plot if one is wanted.
    pub fn plot_draft(&self, inputs: &[PathBuf]) -> Result<Option<Draft>> {
        for input in inputs {
            protect(input);
        }
        let Some(destination) = &self.plot else {
            return Ok(None);
        };
        let draft = self.draft(destination)?;
        Plot::check_name(&draft)?;
        Ok(Some(draft))
    }
}
