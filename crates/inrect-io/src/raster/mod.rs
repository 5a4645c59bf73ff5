//! Images, decoded piece by piece straight into bits.
//!
//! A format is one file with a `read` and a `crop` function. It feeds its rows to the engine's `MaskBuilder`.

mod bmp;
mod exif;
mod jpeg;
mod npy;
mod number;
mod orientation;
mod photoshop;
mod png;
mod pnm;
pub(crate) mod ros;
mod rows;
mod sidecars;
mod tiff;
mod webp;
mod world_file;
mod xml;
mod xmp;

use inrect::grid::Rect;

use inrect_query::pixels::{Judged, Layout, NoData, Reading, Rule, Sample};

pub use sidecars::{sidecars, uncopied_sidecars};
pub use world_file::WorldFile;

use self::number::gdal_number;
use self::orientation::Orientation;
use crate::crs::Crs;
use crate::output::Draft;
use crate::text::{self, Parsed};
use crate::{Error, Format, Result, Source};

/// The inside pixels of a file.
#[derive(Debug)]
pub struct Grid {
    pub image: Judged,
    /// What the user should hear about the file.
    pub notes: Vec<String>,
    pub georeference: Option<Georeference>,
    /// Where the georeference came from, if not from the image itself.
    pub world_file: Option<WorldFile>,
    /// How the mask was turned to show the image as its EXIF data says.
    orientation: Orientation,
}

impl From<Judged> for Grid {
    fn from(image: Judged) -> Self {
        Self { image, notes: Vec::new(), georeference: None, world_file: None, orientation: Orientation::default() }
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
    /// From pixels to the map.
    pub fn place(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        self.transform.map(|[origin, by_column, by_row]| origin + x * by_column + y * by_row)
    }

    /// The map corners of a rectangle whose corners are given in pixels, counter-clockwise on the map.
    pub fn corners(&self, pixels: [[f64; 2]; 4]) -> [[f64; 2]; 4] {
        let mut corners = pixels.map(|point| self.place(point));
        let [[_, a, b], [_, c, d]] = self.transform;
        if a * d < b * c {
            corners.reverse();
        }
        corners
    }
}

pub fn read(source: &Source, format: Format, reading: Reading) -> Result<Grid> {
    let on_map = |grid| world_file::apply(source, || Ok(Crs::default()), grid);
    let mut grid = match format {
        Format::Grid => read_text(source, reading.rule)?,
        Format::Png => on_map(png::read(source, reading)?)?,
        Format::Pnm => on_map(pnm::read(source, reading)?)?,
        Format::Tiff => tiff::read(source, reading)?,
        Format::Jpeg => on_map(jpeg::read(source, reading)?)?,
        Format::WebP => on_map(webp::read(source, reading)?)?,
        Format::Bmp => on_map(bmp::read(source, reading)?)?,
        Format::Npy => on_map(npy::read(source, reading)?)?,
        Format::RosMap => ros::read(source, reading)?,
        _ => return Err(Error::new("this file holds geometries, and pixels are needed")),
    };
    grid.image.invert_if_asked(reading.rule);
    Ok(grid)
}

/// Writes the pixels of `rect` to the draft, in the source's own format and with its metadata. `rect` is in the
/// coordinates of the mask that [`read`] gives.
pub fn crop(source: &Source, format: Format, reading: Reading, rect: Rect, draft: &Draft) -> Result<()> {
    cropper(format)?(source, reading, rect, draft)
}

pub fn check_croppable(format: Format) -> Result<()> {
    cropper(format).map(drop)
}

type Cropper = fn(&Source, Reading, Rect, &Draft) -> Result<()>;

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
    let bytes = source.bytes()?;
    let text = text::decode(&bytes)?;
    let Parsed { value: mask, mut notes } = text::grid::read(&text, rule.inside.as_deref())?;
    if text.contains(['[', '{']) && text::grid::could_be_points(&text, &mask) {
        notes.push("this list of 0 and 1 is read as a grid; for a ring, add --format points".into());
    }
    let words =
        rule.inside.as_ref().map_or("0 B . are outside".into(), |inside| format!("all but {inside:?} are outside"));
    Ok(Grid { notes, ..Judged { mask, rule: words, declared: true, warning: None }.into() })
}
