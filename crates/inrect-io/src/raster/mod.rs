//! Images, decoded piece by piece straight into bits.
//!
//! A format is one file or folder. It feeds its rows to the engine's `MaskBuilder`, and has a `crop` function.

mod bmp;
mod exif;
mod export;
mod jpeg;
mod metadata;
mod npy;
mod number;
mod orientation;
mod picture;
mod png;
mod pnm;
pub(crate) mod ros;
mod rows;
mod sidecars;
mod tiff;
mod webp;
mod world_file;
mod xml;

use inrect_query::pixels::{Compression, Georeference, Judged, Layout, NoData, Reading, Rule, Sample, read_by_rule};

pub use export::{COMMON_FORMATS, Export};
pub use metadata::{Filter, Loss};
pub use picture::Picture;
pub use sidecars::{sidecars, uncopied_sidecars};
pub use world_file::WorldFile;

use self::number::gdal_number;
use self::orientation::Orientation;
use self::picture::Metadata;
use self::rows::Rows;
use crate::crs::Crs;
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
    /// Whether those alone place it.
    pub has_control_points: bool,
    /// How the mask was turned to show the image as its EXIF data says.
    orientation: Orientation,
}

impl From<Judged> for Grid {
    fn from(image: Judged) -> Self {
        Self {
            image,
            notes: Vec::new(),
            georeference: None,
            world_file: None,
            has_control_points: false,
            orientation: Orientation::default(),
        }
    }
}

impl AsMut<Judged> for Grid {
    fn as_mut(&mut self) -> &mut Judged {
        &mut self.image
    }
}

pub fn read(source: &Source, format: Format, reading: Reading) -> Result<Grid> {
    let on_map = |grid| world_file::apply(source, || Ok(Crs::default()), grid);
    read_by_rule(reading, |reading| match format {
        Format::Grid => read_text(source, reading.rule),
        Format::Png => on_map(png::read(source, reading)?),
        Format::Pnm => on_map(pnm::rows(source, reading)?.into_grid(reading)?),
        Format::Tiff => tiff::read(source, reading),
        Format::Jpeg => on_map(jpeg::read(source, reading)?),
        Format::WebP => on_map(webp::read(source, reading)?),
        Format::Bmp => on_map(bmp::rows(source, reading)?.into_grid(reading)?),
        Format::Npy => on_map(npy::read(source, reading)?),
        Format::RosMap => ros::read(source, reading),
        _ => Err(Error::new("this file holds geometries, and pixels are needed")),
    })
}

/// An image's rows as they are stored.
fn with_rows<T>(source: &Source, format: Format, reading: Reading, work: impl FnOnce(Rows) -> Result<T>) -> Result<T> {
    match format {
        Format::Png => work(png::rows(source, reading)?),
        Format::Pnm => work(pnm::rows(source, reading)?),
        Format::Tiff => tiff::with_rows(source, reading, work),
        Format::Jpeg => work(jpeg::rows(source, reading)?),
        Format::WebP => work(webp::rows(source, reading)?),
        Format::Bmp => work(bmp::rows(source, reading)?),
        Format::Npy => work(npy::rows(source, reading)?.0),
        _ => Err(Error::new("this is no image")),
    }
}

/// For a caller that needs only the orientation, which does not depend on the crop.
fn metadata_of(source: &Source, format: Format, reading: Reading) -> Result<Metadata> {
    kept_metadata(source, format, reading, &mut Filter::default())
}

/// The metadata that the filter lets a crop keep.
fn kept_metadata(source: &Source, format: Format, reading: Reading, filter: &mut Filter) -> Result<Metadata> {
    match format {
        Format::Png => png::metadata(source, filter),
        Format::Pnm => pnm::metadata(source, reading),
        Format::Tiff => tiff::metadata_of(source, reading, filter),
        Format::Jpeg => jpeg::metadata(source, filter),
        Format::WebP => webp::metadata(source, reading, filter),
        Format::Bmp => bmp::metadata(source, reading, filter),
        Format::Npy => Ok(Metadata { orientation: npy::rows(source, reading)?.1, ..Metadata::default() }),
        _ => Ok(Metadata::default()),
    }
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
    Ok(Grid { notes, ..Judged::new(mask, words, true).into() })
}
