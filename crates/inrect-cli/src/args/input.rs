//! The flags that say how files are read, and which pixels are inside.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::Args;
use inrect_data::{Limits, Result};
use inrect_io::raster::Choice;
use inrect_io::{Encoding, Format, Source};

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct InputFlags {
    /// Read the files as this format, whatever they look like
    #[arg(long, value_parser = format)]
    pub format: Option<Format>,
    /// The encoding of the files' text, such as windows-1251 [default: the one that a file
    /// declares, or UTF-8]
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<Encoding>,
    /// Read only this page or frame, counted from 1, of a stack or an animation
    #[arg(long, value_name = "N")]
    page: Option<NonZeroUsize>,
    /// What the axes of a 3-D .npy array are: rows (y), columns (x), and bands (c) or slices (z)
    /// [default: zyx for a box, and else yxc if the last axis has at most 4 entries]
    #[arg(long)]
    #[arg(value_parser = ["yxc", "cyx", "zyx"])]
    axes: Option<String>,
    /// Refuse an image with more pixels, or a stack with more in all its frames
    #[arg(long, value_name = "N", default_value_t = Limits::DEFAULT.pixels)]
    max_pixels: u64,
    /// Refuse a feature with more vertices
    #[arg(long, value_name = "N", default_value_t = Limits::DEFAULT.vertices)]
    max_vertices: u64,
    /// Refuse collections or blocks that are nested deeper (at most 500)
    #[arg(long, value_name = "N", default_value_t = Limits::DEFAULT.nesting)]
    #[arg(value_parser = clap::value_parser!(u32).range(..=500))]
    max_nesting: u32,
}

impl InputFlags {
    pub fn limits(&self) -> Limits {
        Limits {
            pixels: self.max_pixels,
            vertices: self.max_vertices,
            nesting: self.max_nesting,
        }
    }

    pub fn choice(&self) -> Choice {
        Choice {
            page: self.page,
            axes: self.axes.as_ref().and_then(|name| name.parse().ok()),
        }
    }

    pub fn open(&self, path: &Path) -> Result<(Source, Format)> {
        let source = Source::streamed(path)?.with_encoding(self.encoding);
        let format = self.format.map_or_else(|| inrect_io::detect(&source), Ok)?;
        if format.is_image() {
            Ok((source, format))
        } else {
            Ok((source.whole()?, format))
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Which pixels are inside")]
pub struct ValueFlags {
    /// Pixels of this colour are outside, as well as those that the file declares: black, white,
    /// #RRGGBB, a number, or auto for a colour that forms a border
    #[arg(long, value_name = "COLOUR", allow_hyphen_values = true)]
    background: Option<String>,
    /// A pixel counts as the background if each of its bands is within N of it, in the file's units
    /// [default: 0, and 8 for JPEG]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    fuzz: Option<f64>,
    /// A pixel whose alpha is below N is outside
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    min_alpha: Option<f64>,
    /// A pixel is outside if any band has no data, not only if all have none
    #[arg(long)]
    all_bands: bool,
    /// Swap inside and outside
    #[arg(long)]
    invert: bool,
    /// In a text grid these characters are inside, and all others outside
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true)]
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub inside: Option<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Which pixels are inside")]
pub struct PixelFlags {
    #[command(flatten)]
    pub values: ValueFlags,
    /// Count outside pixels as inside unless they are connected to the image's edge. With =N,
    /// fill only holes of up to N pixels
    #[arg(long, value_name = "N", require_equals = true)]
    fill_holes: Option<Option<String>>,
    /// Drop specks, and take each part as its convex hull. This suits a photo whose edge is like
    /// its border in places
    #[arg(long)]
    convex: bool,
    /// Pixels are also outside where this second raster is 0. On a map it may be coarser
    #[arg(long, value_name = "FILE")]
    pub mask: Option<PathBuf>,
    /// With --mask, pixels are outside where that raster has none of these values or ranges, such
    /// as 4..6,11
    #[arg(long, value_name = "A,B,…", allow_hyphen_values = true)]
    valid: Vec<String>,
    /// Grow the outside by N pixels, after all other steps [default: 0; to crop a lossy image 2, or
    /// 4 with --convex]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    guard: Option<usize>,
    /// The unit of the options' lengths and points: pixels or map for a georeferenced image, and
    /// user or page for an SVG [default: pixels, or user]
    #[arg(long, value_parser = ["pixels", "map", "user", "page"])]
    units: Option<String>,
}

fn format(name: &str) -> std::result::Result<Format, String> {
    Format::named(name).ok_or_else(|| {
        format!(
            "the formats are {}",
            Format::names().collect::<Vec<_>>().join(", ")
        )
    })
}
