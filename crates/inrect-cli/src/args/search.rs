//! The flags of `find`, and those that say which regions are searched and where the results go.

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use inrect_data::Result;
use inrect_data::text::Columns;
use inrect_data::text::points::ListAs;
use inrect_io::vector::LayerFormat;
use inrect_io::{Format, Source};
use inrect_query::Role;

use super::input::{InputFlags, PixelFlags};
use super::rectangle::{RectangleFlags, SearchFlags};

#[derive(Args)]
#[command(after_help = "\
In a value, {name} stands for that attribute of each feature.

Examples:
  inrect find mask.png --aspect 16:9 --plot found.svg
  inrect find plots.gpkg --size 6x9 --avoid city.gpkg#buildings=4 --align-to streets.shp
  inrect find countries.geojson --aspect '{ratio}' --near centroid -o labels.geojson
  inrect find tiles/*.fgb --size 9x12 --angle edges --only-found -q --output-format csv")]
pub struct Find {
    #[command(flatten)]
    shape: RectangleFlags,
    #[command(flatten)]
    search: SearchFlags,
    /// One result for each non-zero value of an image of whole numbers
    #[arg(long, help_heading = "Which rectangle")]
    each_label: bool,
    #[command(flatten)]
    pub regions: Regions,
}

#[derive(Args)]
pub struct Regions {
    /// Masks, images or polygons; - is standard input
    #[arg(required_unless_present_any = ["sheet", "disc"], value_name = "FILE", help_heading = None)]
    pub files: Vec<PathBuf>,
    /// In the place of a file: a rectangle with a corner at the origin
    #[arg(
        long,
        value_name = "WxH",
        allow_hyphen_values = true,
        help_heading = "Sheets and roofs"
    )]
    sheet: Option<String>,
    /// In the place of a file: a circle of this diameter around the origin
    #[arg(
        long,
        value_name = "D",
        allow_hyphen_values = true,
        help_heading = "Sheets and roofs"
    )]
    disc: Option<String>,
    /// The polygon is a roof seen from above, with this pitch, or with the plane of its own z values.
    /// Lengths and areas are those on the roof
    #[arg(
        long,
        value_name = "DEG|z",
        allow_hyphen_values = true,
        help_heading = "Sheets and roofs"
    )]
    slope: Option<String>,
    /// The compass direction that the roof faces, clockwise from north (+y). Rows and the width side
    /// run along the eave
    #[arg(
        long,
        value_name = "DEG",
        allow_hyphen_values = true,
        help_heading = "Sheets and roofs"
    )]
    azimuth: Option<String>,
    #[command(flatten)]
    pub polygons: PolygonFlags,
    #[command(flatten)]
    pub pixels: PixelFlags,
    #[command(flatten)]
    pub input: InputFlags,
    /// Write the rectangles, with their features' attributes, to OUT.geojson, .geojsonl, .gpkg,
    /// .parquet, .csv, .dxf or .svg; - is standard output
    #[arg(short, long, value_name = "OUT", help_heading = "Output")]
    output: Option<PathBuf>,
    /// The format of -o, which then defaults to standard output [default: by the extension, and
    /// geojson for -]
    #[arg(long, value_name = "F", help_heading = "Output")]
    #[arg(value_parser = PossibleValuesParser::new(LayerFormat::names()))]
    pub output_format: Option<String>,
    /// A GeoPackage, DXF or SVG output also holds the regions, on a layer of their own
    #[arg(long, help_heading = "Output")]
    pub with_outline: bool,
    /// Leave misses out of the results and of -o
    #[arg(long, help_heading = "Output")]
    pub only_found: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Polygons")]
pub struct PolygonFlags {
    /// Stay this true distance from the boundary and the obstacles, or from outside pixels and the
    /// image's edge
    #[arg(
        long,
        value_name = "D",
        allow_hyphen_values = true,
        help_heading = "Distances"
    )]
    clearance: Option<String>,
    /// Points, lines and polygons that no rectangle may have in its interior
    #[arg(long, value_name = "FILE[#LAYER]")]
    #[arg(value_parser = |text: &str| Ok::<_, String>(LayerPath::new(text)))]
    obstacles: Option<LayerPath>,
    /// Obstacles with a true distance of their own, in place of --clearance. With FILE=@COLUMN, each
    /// obstacle has the distance in that attribute. May be repeated
    #[arg(long, value_name = "FILE[#LAYER]=D", value_parser = avoided, allow_hyphen_values = true)]
    avoid: Vec<AvoidedLayer>,
    /// An obstacle whose file has this column counts only for the regions with the same value in it
    #[arg(long, value_name = "COLUMN")]
    r#match: Option<String>,
    /// Make the width side parallel to the segment in this file that is nearest to the region's
    /// centroid
    #[arg(long, value_name = "FILE[#LAYER]")]
    #[arg(value_parser = |text: &str| Ok::<_, String>(LayerPath::new(text)))]
    align_to: Option<LayerPath>,
    /// Which layer, TopoJSON object or geometry column to read. A drawing takes several, as A,B,
    /// and an SVG also takes a group id or a stroke colour
    #[arg(long, value_name = "NAME")]
    pub layer: Option<String>,
    /// Which layers of a drawing to leave out: A,B
    #[arg(long, value_name = "NAMES")]
    pub skip_layer: Option<String>,
    /// In a list of points, the x and y columns, by heading or from 1
    #[arg(long, value_name = "A,B")]
    pub columns: Option<Columns>,
    /// What a list of points means as obstacles; required unless it ends on its first point
    #[arg(long)]
    #[arg(value_parser = PossibleValuesParser::new(LIST_MEANINGS).map(|name| list_as(&name)))]
    pub list_as: Option<ListAs>,
    /// Which layer of the obstacles to read
    #[arg(long, value_name = "NAME", requires = "obstacles")]
    obstacles_layer: Option<String>,
    /// In a DXF or SVG drawing, join ends that are this near [default: 1e-4 of the drawing's size]
    #[arg(long, value_name = "D", value_parser = not_negative, allow_negative_numbers = true)]
    pub snap: Option<f64>,
    /// The CRS of the inputs that declare none, such as EPSG:25832
    #[arg(long, value_name = "CODE")]
    crs: Option<String>,
    /// Take coordinates as they are, even longitude and latitude or a Mercator projection
    #[arg(long, conflicts_with = "geographic")]
    pub planar: bool,
    /// Take coordinates as longitude and latitude, and measure in metres
    #[arg(long)]
    pub geographic: bool,
}

/// A file, and perhaps one of its layers.
#[derive(Clone)]
pub struct LayerPath {
    pub path: PathBuf,
    pub layer: Option<String>,
}

impl LayerPath {
    /// Splits `FILE#LAYER`, unless a file has that whole name.
    fn new(text: &str) -> Self {
        match text.rsplit_once('#').filter(|_| !Path::new(text).exists()) {
            Some((path, layer)) => Self {
                path: path.into(),
                layer: Some(layer.into()),
            },
            None => Self {
                path: text.into(),
                layer: None,
            },
        }
    }
}

/// A layer to avoid, with its distance as it was typed.
#[derive(Clone)]
pub(super) struct AvoidedLayer {
    file: LayerPath,
    pub distance: String,
}

impl PolygonFlags {
    /// Returns the files of obstacles and of lines to align to.
    pub fn obstacle_files(&self) -> Vec<(Role, LayerPath)> {
        let obstacles = self.obstacles.clone().map(|given| LayerPath {
            layer: self.obstacles_layer.clone().or(given.layer),
            ..given
        });
        let avoided = self.avoid.iter().map(|layer| layer.file.clone());
        Role::assign(obstacles, avoided, self.align_to.clone())
    }
}

impl Regions {
    /// Opens an input. Text that could be a grid or a list of points is taken for the one that
    /// the flags are about.
    pub fn open(&self, path: &Path) -> Result<(Source, Format)> {
        let (source, format) = self.input.open(path)?;
        Ok(match format {
            _ if self.input.format.is_some() => (source, format),
            Format::Grid if self.polygons.columns.is_some() => (source, Format::Points),
            Format::Points if self.pixels.values.inside.is_some() => (source, Format::Grid),
            _ => (source, format),
        })
    }

    pub fn output(&self) -> Option<&Path> {
        self.output
            .as_deref()
            .or(self.output_format.as_ref().map(|_| Path::new("-")))
    }

    /// Returns every file that is read: the regions, the second raster and the obstacles.
    pub fn all_inputs(&self) -> Vec<PathBuf> {
        self.files
            .iter()
            .chain(&self.pixels.mask)
            .cloned()
            .chain(
                self.polygons
                    .obstacle_files()
                    .into_iter()
                    .map(|(_, layer)| layer.path),
            )
            .collect()
    }
}

fn avoided(text: &str) -> std::result::Result<AvoidedLayer, &'static str> {
    let (layer, distance) = text
        .rsplit_once('=')
        .ok_or("give a file and a distance, such as buildings.gpkg=4 or sides.gpkg=@setback")?;
    Ok(AvoidedLayer {
        file: LayerPath::new(layer),
        distance: distance.into(),
    })
}

const LIST_MEANINGS: [&str; 3] = ["points", "line", "ring"];

fn list_as(name: &str) -> ListAs {
    match name {
        "points" => ListAs::Points,
        "line" => ListAs::Line,
        _ => ListAs::Ring,
    }
}

fn not_negative(text: &str) -> std::result::Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|value: &f64| value.is_finite() && *value >= 0.0)
        .ok_or("give a number, 0 or more")
}
