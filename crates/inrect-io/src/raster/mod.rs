//! Images, decoded piece by piece straight into bits.
//!
//! A format is one file with a `read` and a `crop` function. It describes its pixels in a [`Layout`], gets a `MaskBuilder` for
//! them, and feeds it rows or parts of rows. Which pixels are inside is decided in one place, by the [`Rule`].

mod bmp;
mod builder;
mod classify;
mod criteria;
mod exif;
mod jpeg;
mod layout;
mod npy;
mod number;
mod orientation;
mod photoshop;
mod png;
mod pnm;
pub(crate) mod ros;
mod rows;
mod rule;
mod sidecars;
mod tiff;
mod webp;
mod world_file;
mod xml;
mod xmp;

use inrect::grid::{Mask, Rect};

pub use layout::{Layout, NoData, Sample};
pub use rule::{Background, Rule};
pub use sidecars::{sidecars, uncopied_sidecars};
pub use world_file::WorldFile;

use self::number::gdal_number;
use self::orientation::Orientation;
use crate::crs::Crs;
use crate::output::Draft;
use crate::text::{self, Parsed};
use crate::{Error, Format, Limits, Progress, Result, Source};

/// How to read a grid.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub rule: &'a Rule,
    pub limits: Limits,
    pub progress: Progress<'a>,
}

/// The inside pixels of a file.
#[derive(Debug)]
pub struct Grid {
    pub mask: Mask,
    /// Which pixels were taken as outside, in words.
    pub rule: String,
    /// Whether the file itself said which pixels are outside.
    pub declared: bool,
    /// What the user should hear about.
    pub notes: Vec<String>,
    pub georeference: Option<Georeference>,
    /// Where the georeference came from, if not from the image itself.
    pub world_file: Option<WorldFile>,
    /// How the mask was turned to show the image as its EXIF data says.
    orientation: Orientation,
}

impl Grid {
    fn new(mask: Mask, rule: String, declared: bool, notes: Vec<String>) -> Self {
        Self { mask, rule, declared, notes, georeference: None, world_file: None, orientation: Orientation::default() }
    }

    pub fn fill_holes(&mut self) {
        self.mask.fill_holes();
        self.rule.push_str(", with holes filled");
    }

    /// The rule, and a remark if it left every pixel inside.
    pub fn describe_rule(&self) -> String {
        let is_full = self.mask.count_in(self.mask.bounds()) == self.mask.bounds().area();
        format!("{}{}", self.rule, if is_full { "; no pixel is outside" } else { "" })
    }
}

/// Where the pixels lie on a map.
#[derive(Clone, Debug)]
pub struct Georeference {
    /// For map x and map y: the value at the image's top left corner, and the change for a column and for a row.
    pub transform: [[f64; 3]; 2],
    pub crs: Crs,
}

impl Georeference {
    /// The map corners of a rectangle whose corners are given in pixels, counter-clockwise on the map.
    pub fn corners(&self, pixels: [[f64; 2]; 4]) -> [[f64; 2]; 4] {
        let mut corners =
            pixels.map(|[x, y]| self.transform.map(|[origin, by_column, by_row]| origin + x * by_column + y * by_row));
        let [[_, a, b], [_, c, d]] = self.transform;
        if a * d < b * c {
            corners.reverse();
        }
        corners
    }
}

pub fn read(source: &Source, format: Format, request: Request) -> Result<Grid> {
    let on_map = |grid| world_file::apply(source, || Ok(Crs::default()), grid);
    let grid = match format {
        Format::Grid => read_text(source, request.rule)?,
        Format::Png => on_map(png::read(source, request)?)?,
        Format::Pnm => on_map(pnm::read(source, request)?)?,
        Format::Tiff => tiff::read(source, request)?,
        Format::Jpeg => on_map(jpeg::read(source, request)?)?,
        Format::WebP => on_map(webp::read(source, request)?)?,
        Format::Bmp => on_map(bmp::read(source, request)?)?,
        Format::Npy => on_map(npy::read(source, request)?)?,
        Format::RosMap => ros::read(source, request)?,
        _ => return Err(Error::new("this file holds geometries, and pixels are needed")),
    };
    Ok(inverted_if_asked(grid, request.rule))
}

/// For an image that is in memory already, row by row.
pub fn from_pixels(layout: Layout, pixels: &[u8], request: Request) -> Result<Grid> {
    let mut rows = pixels.chunks_exact((layout.width * layout.pixel_bytes()).max(1));
    let next_row = |row: &mut [u8]| rows.next().map(|next| row.copy_from_slice(next)).ok_or_else(Error::cut_off);
    Ok(inverted_if_asked(builder::MaskBuilder::from_rows(layout, request, next_row)?, request.rule))
}

fn inverted_if_asked(mut grid: Grid, rule: &Rule) -> Grid {
    if rule.invert {
        grid.mask.invert();
        grid.rule.push_str(", then inverted");
    }
    grid
}

/// Writes the pixels of `rect` to the draft, in the source's own format and with its metadata. `rect` is in the
/// coordinates of the mask that [`read`] gives.
pub fn crop(source: &Source, format: Format, request: Request, rect: Rect, draft: &Draft) -> Result<()> {
    cropper(format)?(source, request, rect, draft)
}

pub fn check_croppable(format: Format) -> Result<()> {
    cropper(format).map(drop)
}

type Cropper = fn(&Source, Request, Rect, &Draft) -> Result<()>;

fn cropper(format: Format) -> Result<Cropper> {
    Ok(match format {
        Format::Png => png::crop,
        Format::Pnm => pnm::crop,
        Format::Tiff => tiff::crop,
        Format::Jpeg => jpeg::crop,
        Format::WebP => webp::crop,
        Format::Bmp => bmp::crop,
        Format::Npy => npy::crop,
        _ => return Err(Error::new("crop cuts images and .npy arrays; for this format use find")),
    })
}

fn read_text(source: &Source, rule: &Rule) -> Result<Grid> {
    rule.refuse_pixel_options("a text grid")?;
    let parsed: Parsed<Mask> = text::grid::read(&text::decode(&source.bytes()?)?, rule.inside.as_deref())?;
    let words =
        rule.inside.as_ref().map_or("0 B . are outside".into(), |inside| format!("all but {inside:?} are outside"));
    let notes = parsed.notes();
    Ok(Grid::new(parsed.value, words, true, notes))
}
