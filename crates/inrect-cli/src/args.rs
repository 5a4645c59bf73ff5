//! The command line's grammar. The doc comments here are the text of `--help`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::{Args, Parser, Subcommand, ValueEnum};
use inrect_io::output::{Draft, protect};
use inrect_io::plot::Plot;
use inrect_io::{Format, Source};
use inrect_query::text::Columns;
use inrect_query::{Limits, Request, Result};

/// The largest rectangle that fits: always inside, and provably the largest.
#[derive(Parser)]
#[command(name = "inrect", bin_name = "inrect", version, max_term_width = 110)]
#[command(after_help = "Exit status: 0 found, 1 nothing fits, 2 bad usage or bad input, 3 undecided.")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Subcommand)]
pub enum Command {
    /// The largest rectangle inside a mask, an image or polygons
    Find(Box<Find>),
    /// Cut images down to that rectangle
    Crop(Box<Crop>),
    /// The largest rectangle with two listed tiles as opposite corners
    Corners(Corners),
    /// The largest white square after repainting whole rows
    Flip(Flip),
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct Common {
    /// Print one JSON object for each result
    #[arg(long, global = true)]
    pub json: bool,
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

impl Common {
    /// Starts an output file.
    pub fn draft(&self, destination: &Path) -> Result<Draft> {
        crate::signals::watch()?;
        Draft::new(destination, self.overwrite)
    }

    /// Protects the inputs from every output, and starts the plot if one is wanted.
    pub fn plot_draft(&self, inputs: &[PathBuf]) -> Result<Option<Draft>> {
        inputs.iter().for_each(|input| protect(input));
        let Some(destination) = &self.plot else { return Ok(None) };
        let draft = self.draft(destination)?;
        Plot::check_name(&draft)?;
        Ok(Some(draft))
    }
}

#[derive(Args)]
pub struct Find {
    /// Masks, images or polygons; - is standard input
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Write the rectangles, with their features' attributes, to OUT.geojson, .gpkg, .csv, .dxf or .svg
    #[arg(short, long, value_name = "OUT", help_heading = "Output")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub shape: Wanted,
    #[command(flatten)]
    pub search: Search,
    #[command(flatten)]
    pub polygons: Polygons,
    #[command(flatten)]
    pub pixels: Pixels,
    #[command(flatten)]
    pub input: Input,
}

#[derive(Args)]
pub struct Crop {
    /// Images, or folders of images; - is standard input
    #[arg(required = true, value_name = "IMAGE")]
    pub files: Vec<PathBuf>,
    /// The cropped image; with several images, or a trailing slash, a folder
    #[arg(short, long, value_name = "OUT", required_unless_present = "dry_run", help_heading = "Output")]
    pub output: Option<PathBuf>,
    /// Report the rectangle, and write no image
    #[arg(long, help_heading = "Output")]
    pub dry_run: bool,
    /// Cut all images, which have one size, to the one rectangle that is inside all of them
    #[arg(long, help_heading = "Which rectangle")]
    pub common: bool,
    #[command(flatten)]
    pub shape: Wanted,
    #[command(flatten)]
    pub pixels: Pixels,
    /// Do not fill holes, as is done when the file declares nothing
    #[arg(long, conflicts_with = "fill_holes", help_heading = "Which pixels are inside")]
    keep_holes: bool,
    #[command(flatten)]
    pub input: Input,
}

#[derive(Args)]
#[command(next_help_heading = "Which rectangle")]
pub struct Wanted {
    /// The same as --aspect 1
    #[arg(long, conflicts_with = "aspect")]
    square: bool,
    /// Width ÷ height: 16:9, 1.5, or a range such as 1:2..2:1
    #[arg(long, value_name = "RATIO", allow_hyphen_values = true)]
    aspect: Option<String>,
    /// At least this wide and this high
    #[arg(long, value_name = "WxH", allow_hyphen_values = true, value_parser = size)]
    min_size: Option<[f64; 2]>,
    /// At most this wide and this high
    #[arg(long, value_name = "WxH", allow_hyphen_values = true, value_parser = size)]
    max_size: Option<[f64; 2]>,
    /// Does exactly this fit, and where?
    #[arg(long, value_name = "WxH", allow_hyphen_values = true, value_parser = size)]
    size: Option<[f64; 2]>,
    /// The rectangle covers this point or pixel
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = point)]
    contains: Option<[f64; 2]>,
    /// The rectangle, grown by M on every side, still fits
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    margin: Option<f64>,
}

#[derive(Args)]
#[command(next_help_heading = "Which rectangle")]
pub struct Search {
    /// Direction of the width side in degrees, from +x towards +y: DEG, a list 0,90, a range LO..HI, or any [default: 0]
    #[arg(long, allow_hyphen_values = true)]
    angle: Option<String>,
    /// For a range of angles: stop once the best is proven within this share of the optimum [default: 0.001]
    #[arg(long, value_name = "T", allow_negative_numbers = true)]
    tolerance: Option<f64>,
    /// For a range of angles: multiply the cap on work [default: 1]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    effort: Option<f64>,
    /// Up to N rectangles that do not overlap, each the largest in what is left
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    count: Option<NonZeroUsize>,
    /// One result for each connected part
    #[arg(long)]
    each_part: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Polygons")]
pub struct Polygons {
    /// Stay this true distance from the boundary and the obstacles
    #[arg(long, value_name = "D", allow_negative_numbers = true)]
    clearance: Option<f64>,
    /// Points, lines and polygons that no rectangle may have in its interior, in the region's CRS
    #[arg(long, value_name = "FILE")]
    pub obstacles: Option<PathBuf>,
    /// Which layer to read; of a DXF drawing, one or several: A,B
    #[arg(long, value_name = "NAME")]
    pub layer: Option<String>,
    /// Which layers of a DXF drawing to leave out: A,B
    #[arg(long, value_name = "NAMES")]
    pub skip_layer: Option<String>,
    /// In a list of points, the x and y columns, by heading or from 1
    #[arg(long, value_name = "A,B")]
    pub columns: Option<Columns>,
    /// Which layer of the obstacles to read
    #[arg(long, value_name = "NAME", requires = "obstacles")]
    pub obstacles_layer: Option<String>,
    /// In a DXF or SVG drawing, join ends that are this near [default: 1e-4 of the drawing's size]
    #[arg(long, value_name = "D", value_parser = not_negative, allow_negative_numbers = true)]
    pub snap: Option<f64>,
    /// Take coordinates as they are, even longitude and latitude or Web Mercator
    #[arg(long, conflicts_with = "geographic")]
    pub planar: bool,
    /// Take coordinates as longitude and latitude, and measure in metres
    #[arg(long)]
    pub geographic: bool,
}

impl Polygons {
    /// The first option that was given of those on how to read a layer.
    pub fn file_option(&self) -> Option<&'static str> {
        let given = [
            (self.layer.is_some(), "layer"),
            (self.skip_layer.is_some(), "skip_layer"),
            (self.columns.is_some(), "columns"),
            (self.snap.is_some(), "snap"),
            (self.planar, "planar"),
        ];
        given.into_iter().find_map(|(is_given, name)| is_given.then_some(name))
    }
}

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
    inside: Option<String>,
}

#[derive(Args)]
pub struct Corners {
    /// The x,y tiles in loop order, or a picture of the floor in #, X and .; - is standard input
    pub file: PathBuf,
    /// The x and y columns, by heading or from 1
    #[arg(long, value_name = "A,B")]
    pub columns: Option<Columns>,
    /// Take any set of points, and give only the best pair anywhere
    #[arg(long)]
    pub anywhere: bool,
    /// Print a small floor as text: # listed, X other allowed tiles, O the rectangle
    #[arg(long)]
    pub draw: bool,
}

#[derive(Args)]
pub struct Flip {
    /// A text grid of B and W, or a list of rows such as {"BB", "WW"}; - is standard input
    pub file: PathBuf,
    /// Which lines may be repainted
    #[arg(long, value_enum, default_value_t = Lines::Rows)]
    pub lines: Lines,
    /// Which blocks count
    #[arg(long, value_enum, default_value_t = Shape::Square)]
    pub shape: Shape,
    /// Print the board after repainting
    #[arg(long)]
    pub draw: bool,
    /// These characters are white, and all others black
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true)]
    pub inside: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Lines {
    Rows,
    Columns,
    Both,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Shape {
    Square,
    Rectangle,
}

impl Find {
    /// Text that could be a grid or points is what the options are for.
    pub fn open(&self, path: &Path) -> Result<(Source, Format)> {
        let (source, format) = self.input.open(path)?;
        Ok(match format {
            _ if self.input.format.is_some() => (source, format),
            Format::Grid if self.polygons.columns.is_some() => (source, Format::Points),
            Format::Points if self.pixels.inside.is_some() => (source, Format::Grid),
            _ => (source, format),
        })
    }

    pub fn request(&self) -> Request {
        let Search { tolerance, effort, count, each_part, .. } = self.search;
        let Polygons { clearance, planar, geographic, .. } = self.polygons;
        Request {
            angle: self.search.angle.clone(),
            tolerance,
            effort,
            count: count.map(usize::from),
            each_part,
            clearance,
            geographic: (planar || geographic).then_some(geographic),
            ..shared_request(&self.shape, &self.pixels)
        }
    }
}

impl Crop {
    pub fn request(&self) -> Request {
        Request { is_crop: true, keep_holes: self.keep_holes, ..shared_request(&self.shape, &self.pixels) }
    }
}

fn shared_request(shape: &Wanted, pixels: &Pixels) -> Request {
    Request {
        aspect: shape.aspect.clone().or(shape.square.then(|| "1".into())),
        min_size: shape.min_size,
        max_size: shape.max_size,
        size: shape.size,
        contains: shape.contains,
        margin: shape.margin,
        background: pixels.background.clone(),
        fuzz: pixels.fuzz,
        min_alpha: pixels.min_alpha,
        all_bands: pixels.all_bands,
        invert: pixels.invert,
        inside: pixels.inside.clone(),
        fill_holes: pixels.fill_holes,
        ..Request::default()
    }
}

fn format(name: &str) -> std::result::Result<Format, String> {
    Format::named(name).ok_or_else(|| format!("the formats are {}", Format::names().collect::<Vec<_>>().join(", ")))
}

fn pair(text: &str, separators: &[char]) -> Option<[f64; 2]> {
    let (first, second) = text.split_once(separators)?;
    Some([first.trim().parse().ok()?, second.trim().parse().ok()?])
}

fn size(text: &str) -> std::result::Result<[f64; 2], &'static str> {
    pair(text, &['x', 'X', '×']).ok_or("give a width and a height, such as 9x12.5")
}

fn point(text: &str) -> std::result::Result<[f64; 2], &'static str> {
    pair(text, &[',']).ok_or("give x and y, such as 14.5,-3")
}

fn not_negative(text: &str) -> std::result::Result<f64, &'static str> {
    text.parse().ok().filter(|value: &f64| value.is_finite() && *value >= 0.0).ok_or("give a number, 0 or more")
}
