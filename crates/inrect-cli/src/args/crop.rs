//! The flags of `crop`.

use std::path::PathBuf;

use clap::Args;
use inrect_io::Format;
use inrect_io::raster::COMMON_FORMATS;

use super::input::{InputFlags, PixelFlags};
use super::rectangle::{RectangleFlags, SearchFlags};

#[derive(Args)]
#[command(after_help = "\
Examples:
  inrect crop panorama.jpg --aspect 16:9 -o cropped.jpg
  inrect crop photos/ --lossless -o cropped/
  inrect crop scan.jpg --background auto --convex --angle any --each-part --min-size 300x300 -o out/
  inrect crop scenes/ --common -o cropped/")]
pub struct Crop {
    /// Images, or folders of images; - is standard input
    #[arg(required = true, value_name = "IMAGE")]
    pub files: Vec<PathBuf>,
    /// Write the crop to this file, in the format of its extension; - is standard output. With
    /// several crops, or a trailing slash, OUT is a folder
    #[arg(
        short,
        long,
        value_name = "OUT",
        required_unless_present = "dry_run",
        help_heading = "Output"
    )]
    pub output: Option<PathBuf>,
    /// The format of crops in a folder or on standard output: png, jpeg, tiff or webp [default: the
    /// image's own]
    #[arg(long, value_name = "F", value_parser = output_format, help_heading = "Output")]
    pub output_format: Option<Format>,
    /// The quality of a JPEG or WebP, from 1 to 100 [default: a JPEG keeps its input's, or has 95;
    /// a WebP is lossless]
    #[arg(long, value_name = "Q")]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=100), help_heading = "Output")]
    pub quality: Option<u8>,
    /// Cut a JPEG without encoding it again, at the best rectangle that starts on one of its blocks.
    /// The last blocks keep some hidden pixels from beyond the crop
    #[arg(long, help_heading = "Output")]
    pub lossless: bool,
    /// How a rotated crop gets its pixels [default: nearest for a georeferenced or palette image,
    /// else bicubic]
    #[arg(long, value_parser = ["nearest", "bicubic"], help_heading = "Output")]
    resample: Option<String>,
    /// Report the rectangle, and write no image
    #[arg(long, help_heading = "Output")]
    pub dry_run: bool,
    /// Cut all images to the one rectangle that is inside all of them: on the map, or else pixel by
    /// pixel
    #[arg(long, help_heading = "Which rectangle")]
    pub common: bool,
    #[command(flatten)]
    shape: RectangleFlags,
    #[command(flatten)]
    search: SearchFlags,
    /// Stay this true distance from outside pixels and the image's edge
    #[arg(
        long,
        value_name = "D",
        allow_hyphen_values = true,
        help_heading = "Which rectangle"
    )]
    clearance: Option<String>,
    #[command(flatten)]
    pub pixels: PixelFlags,
    /// Black is outside wherever it lies, as for find: make no border test, and fill no holes
    #[arg(
        long,
        conflicts_with = "fill_holes",
        help_heading = "Which pixels are inside"
    )]
    keep_holes: bool,
    #[command(flatten)]
    pub input: InputFlags,
}

fn output_format(name: &str) -> std::result::Result<Format, &'static str> {
    let is_common = |format: &Format| COMMON_FORMATS.iter().any(|(common, _)| common == format);
    Format::named(name)
        .filter(is_common)
        .ok_or("give png, jpeg, tiff or webp")
}
