use std::path::PathBuf;

use clap::Args;
use inrect_query::{Request, Result};

use super::input::{Input, Pixels};
use super::wanted::Wanted;

#[derive(Args)]
#[command(after_help = "\
Examples:
  inrect crop panorama.jpg --aspect 16:9 -o cropped.jpg
  inrect crop scenes/ --common -o cropped/")]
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

impl Crop {
    pub fn request(&self) -> Result<Request> {
        let mut request = Request { is_crop: true, keep_holes: self.keep_holes, ..self.pixels.request() };
        self.shape.fill(&mut request)?;
        Ok(request)
    }
}
