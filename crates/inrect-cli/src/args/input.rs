//! How files are read.

use std::path::Path;

use clap::Args;
use inrect_io::{Format, Source};
use inrect_query::{Limits, Request, Result};

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct Input {
    /// Read the files as this format, whatever they look like
    #[arg(long, value_parser = format)]
    pub format: Option<Format>,
    /// Refuse an image with more pixels
    #[arg(long, value_name = "N", default_value_t = Limits::DEFAULT.pixels)]
    max_pixels: u64,
    /// Refuse a feature with more vertices
    #[arg(long, value_name = "N", default_value_t = Limits::DEFAULT.vertices)]
    max_vertices: u64,
    /// Refuse collections or blocks that are nested deeper (at most 500)
    #[arg(long, value_name = "N", default_value_t = Limits::DEFAULT.nesting, value_parser = clap::value_parser!(u32).range(..=500))]
    max_nesting: u32,
}

impl Input {
    pub fn limits(&self) -> Limits {
        Limits { pixels: self.max_pixels, vertices: self.max_vertices, nesting: self.max_nesting }
    }

    pub fn open(&self, path: &Path) -> Result<(Source, Format)> {
        let source = Source::new(path)?;
        let format = self.format.map_or_else(|| inrect_io::detect(&source), Ok)?;
        Ok((source, format))
    }
}

#[derive(Args)]
#[command(next_help_heading = "Which pixels are inside")]
pub struct Pixels {
    /// This is outside, as well as what the file declares: black, white, #RRGGBB or a number
    #[arg(long, value_name = "COLOUR", allow_hyphen_values = true)]
    background: Option<String>,
    /// So is a pixel whose every band is within N of it, in the file's units [default: 0, and 8 for JPEG]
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
    /// Then, outside pixels that are not connected to the image's edge count as inside
    #[arg(long)]
    fill_holes: bool,
    /// In a text grid these characters are inside, and all others outside
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub inside: Option<String>,
}

impl Pixels {
    /// One that asks for nothing else.
    pub fn request(&self) -> Request {
        Request {
            background: self.background.clone(),
            fuzz: self.fuzz,
            min_alpha: self.min_alpha,
            all_bands: self.all_bands,
            invert: self.invert,
            inside: self.inside.clone(),
            fill_holes: self.fill_holes,
            ..Request::default()
        }
    }
}

fn format(name: &str) -> std::result::Result<Format, String> {
    Format::named(name).ok_or_else(|| format!("the formats are {}", Format::names().collect::<Vec<_>>().join(", ")))
}
