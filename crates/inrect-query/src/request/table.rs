//! The table of options. A row declares a field of [`Request`], and says how its value is read and
//! where it applies. Every front end fills a request through this table, by the options' names.
//! `docs/command.md` says what each option means.

use std::sync::Arc;

use inrect::Aspect;
use inrect::grid::Allowance;
use inrect::layout::Pattern;
use inrect::polygon::Angles;
use inrect_data::crs::Crs;
use inrect_data::geometry::Point;
use inrect_data::pixels::{Background, Resample};
use inrect_data::{Result, Units};

use super::key::Key;
use super::pixel_scale::PixelScale;
use super::syntax::{self, Distance, Near, Slope, ValueType};
use super::value::Value;

/// What is wanted of each input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Task {
    /// The largest rectangle, or several.
    #[default]
    Find,
    /// A layout of as many equal rectangles as fit.
    Pack,
    /// The largest rectangle for a crop. It is centred, and a dark area is outside only if it
    /// forms a border.
    Crop,
    /// The largest box in a stack. A [`BoxSearch`](crate::BoxSearch) runs it.
    Box,
}

/// What is searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputKind {
    Polygons,
    /// A mask, or an image that is classified into one.
    Mask,
    /// An image of whole numbers, each of which marks a region of its own.
    Labels,
}

/// Where an option's value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// One value holds for all inputs.
    Fixed,
    /// The value may name attributes, as `{name}`, and then differs from feature to feature.
    PerFeature,
    /// The option says how files are read, so only the command has it. The command passes the
    /// value to the readers, and the request records that it was given.
    Command,
}

/// What the table says of one option.
pub struct OptionRow {
    pub name: &'static str,
    pub value_type: ValueType,
    pub tasks: &'static [Task],
    pub inputs: &'static [InputKind],
    pub source: Source,
    /// Reads a value into the option's field.
    pub(super) assign: fn(&mut Request, &Value) -> Result<()>,
}

const ALL_TASKS: &[Task] = &[Task::Find, Task::Pack, Task::Crop, Task::Box];
const NO_BOX: &[Task] = &[Task::Find, Task::Pack, Task::Crop];
const RECTANGLES: &[Task] = &[Task::Find, Task::Crop];
const NO_CROP: &[Task] = &[Task::Find, Task::Pack];
const SEARCHES: &[Task] = &[Task::Find, Task::Box];
const PACK: &[Task] = &[Task::Pack];
const CROP: &[Task] = &[Task::Crop];

const ALL_INPUTS: &[InputKind] = &[InputKind::Polygons, InputKind::Mask, InputKind::Labels];
const POLYGONS: &[InputKind] = &[InputKind::Polygons];
const PIXELS: &[InputKind] = &[InputKind::Mask, InputKind::Labels];
const MASKS: &[InputKind] = &[InputKind::Mask];

/// Returns an option's name, given that of its field. `match` is a keyword of Rust.
const fn without_raw_prefix(field: &str) -> &str {
    match field.as_bytes() {
        [b'r', b'#', ..] => field.split_at(2).1,
        _ => field,
    }
}

/// Turns the rows below into the struct [`Request`] and the list [`OPTIONS`].
macro_rules! option_table {
    ($($(#[$doc:meta])* $name:ident: $type:ty, $syntax:ident, $tasks:ident, $inputs:ident,
       $source:ident;)*) => {
        /// What is asked of every input. An option that was not given has its type's default.
        #[derive(Clone, Debug, Default)]
        pub struct Request {
            pub task: Task,
            $($(#[$doc])* pub $name: $type,)*
            /// The options whose values name attributes. Their fields keep the default until
            /// [`filled_from`](Self::filled_from) has a feature's attributes.
            pub templates: Vec<(&'static str, Value)>,
        }

        /// All options. Where several do not apply, an error names the first in this order.
        pub static OPTIONS: &[OptionRow] = &[$(OptionRow {
            name: without_raw_prefix(stringify!($name)),
            value_type: syntax::$syntax.value_type,
            tasks: $tasks,
            inputs: $inputs,
            source: Source::$source,
            assign: |request, value| {
                request.$name = (syntax::$syntax.read)(value)?;
                Ok(())
            },
        },)*];

        impl Request {
            /// Returns the rows of the options whose values differ from their defaults.
            pub(super) fn rows_with_values(&self) -> impl Iterator<Item = &'static OptionRow> {
                let has_value = [$(self.$name != <$type>::default(),)*];
                OPTIONS.iter().zip(has_value).filter_map(|(row, has)| has.then_some(row))
            }

            /// Returns a copy in which no value names an attribute.
            pub(super) fn without_templates(&self) -> Self {
                Self {
                    task: self.task,
                    $($name: Clone::clone(&self.$name),)*
                    templates: Vec::new(),
                }
            }

            /// Returns every size and distance that was given, except those of 0.
            pub(crate) fn lengths(&self) -> impl Iterator<Item = f64> {
                let lengths = [$((syntax::$syntax.lengths)(&self.$name),)*];
                lengths.into_iter().flatten().filter(|&length| length != 0.0)
            }

            /// Converts every length and point from a map's units to pixels.
            pub(super) fn convert_to_pixels(&mut self, scale: &PixelScale) {
                $((syntax::$syntax.convert_to_pixels)(&mut self.$name, scale);)*
            }
        }
    };
}

option_table! {
    // Name     Type                Syntax      Tasks       Inputs      Source

    // These options are the region itself.
    sheet:      Option<[f64; 2]>,   SIZE,       NO_CROP,    POLYGONS,   Fixed;
    disc:       Option<f64>,        NUMBER,     NO_CROP,    POLYGONS,   Fixed;

    // These options take the region for a roof.
    slope:      Option<Slope>,      SLOPE,      NO_CROP,    POLYGONS,   PerFeature;
    azimuth:    Option<f64>,        NUMBER,     NO_CROP,    POLYGONS,   PerFeature;

    // These options choose the rectangle.
    aspect:     Option<Aspect>,     ASPECT,     RECTANGLES, ALL_INPUTS, PerFeature;
    min_size:   Option<[f64; 2]>,   SIZE,       RECTANGLES, ALL_INPUTS, PerFeature;
    max_size:   Option<[f64; 2]>,   MAX_SIZE,   RECTANGLES, ALL_INPUTS, PerFeature;
    size:       Option<[f64; 2]>,   SIZE,       NO_BOX,     ALL_INPUTS, PerFeature;
    contains:   Option<Point>,      POINT,      RECTANGLES, ALL_INPUTS, PerFeature;
    margin:     f64,                DISTANCE,   RECTANGLES, ALL_INPUTS, PerFeature;
    near:       Option<Near>,       NEAR,       RECTANGLES, ALL_INPUTS, PerFeature;
    roomiest:   bool,               SWITCH,     RECTANGLES, ALL_INPUTS, Fixed;
    angle:      Option<Angles>,     ANGLES,     NO_BOX,     ALL_INPUTS, PerFeature;
    tolerance:  Option<f64>,        NUMBER,     RECTANGLES, ALL_INPUTS, PerFeature;
    effort:     Option<f64>,        NUMBER,     NO_BOX,     ALL_INPUTS, PerFeature;
    count:      Option<usize>,      COUNT,      RECTANGLES, ALL_INPUTS, PerFeature;
    each_part:  bool,               SWITCH,     NO_BOX,     ALL_INPUTS, Fixed;
    clearance:  f64,                DISTANCE,   NO_BOX,     ALL_INPUTS, PerFeature;

    // These options are for an upright rectangle of pixels.
    max_outside: Option<Allowance>, ALLOWANCE,  RECTANGLES, MASKS,      Fixed;
    multiple_of: Option<usize>,     COUNT,      RECTANGLES, PIXELS,     Fixed;
    ties:       bool,               SWITCH,     RECTANGLES, PIXELS,     Fixed;

    // These options choose the layout.
    pattern:    Option<Pattern>,    PATTERN,    PACK,       ALL_INPUTS, PerFeature;
    gap:        Option<[f64; 2]>,   GAP,        PACK,       ALL_INPUTS, PerFeature;
    max_pieces: Option<usize>,      COUNT,      PACK,       ALL_INPUTS, Fixed;

    // These options say how coordinates are measured. Each of their values applies to other
    // inputs, which `checks.rs` spells out.
    geographic: Option<bool>,       YES_OR_NO,  NO_BOX,     ALL_INPUTS, Fixed;
    /// The CRS of the inputs that declare none.
    crs:        Option<Arc<Crs>>,   CRS,        NO_CROP,    POLYGONS,   Fixed;
    units:      Option<Units>,      UNITS,      NO_BOX,     ALL_INPUTS, Fixed;

    // These options add layers of geometries, which the session gets separately.
    obstacles:  bool,               LAYER,      NO_BOX,     POLYGONS,   Fixed;
    /// The distance to keep from each layer to avoid.
    avoid:      Vec<Distance>,      DISTANCES,  NO_BOX,     POLYGONS,   PerFeature;
    /// The region's value in the column that pairs obstacles with regions.
    r#match:    Option<Key>,        KEY,        NO_CROP,    POLYGONS,   PerFeature;
    align_to:   bool,               LAYER,      NO_BOX,     POLYGONS,   Fixed;

    // These options say which pixels are inside.
    background: Option<Background>, COLOUR,     ALL_TASKS,  PIXELS,     Fixed;
    fuzz:       Option<f64>,        LEVEL,      ALL_TASKS,  PIXELS,     Fixed;
    min_alpha:  Option<f64>,        LEVEL,      ALL_TASKS,  PIXELS,     Fixed;
    all_bands:  bool,               SWITCH,     ALL_TASKS,  PIXELS,     Fixed;
    each_label: bool,               SWITCH,     SEARCHES,   PIXELS,     Fixed;
    inside:     Option<String>,     TEXT,       ALL_TASKS,  PIXELS,     Command;
    /// The most pixels that a hole may have to be filled.
    fill_holes: Option<u64>,        HOLE_SIZE,  NO_BOX,     MASKS,      Fixed;
    convex:     bool,               SWITCH,     NO_BOX,     MASKS,      Fixed;
    guard:      Option<usize>,      PIXEL_COUNT, NO_BOX,    MASKS,      Fixed;
    invert:     bool,               SWITCH,     ALL_TASKS,  MASKS,      Fixed;
    keep_holes: bool,               SWITCH,     CROP,       MASKS,      Fixed;
    /// Whether a second raster says which pixels are valid.
    mask:       bool,               RASTER,     NO_BOX,     PIXELS,     Fixed;
    valid:      Option<Vec<[f64; 2]>>, RANGES,  NO_BOX,     PIXELS,     Fixed;
    resample:   Option<Resample>,   RESAMPLE,   CROP,       PIXELS,     Fixed;

    // These options say how files are read.
    layer:      bool,               PRESENCE,   NO_BOX,     POLYGONS,   Command;
    skip_layer: bool,               PRESENCE,   NO_BOX,     POLYGONS,   Command;
    columns:    bool,               PRESENCE,   NO_BOX,     POLYGONS,   Command;
    snap:       bool,               PRESENCE,   NO_BOX,     POLYGONS,   Command;
    planar:     bool,               PRESENCE,   NO_BOX,     POLYGONS,   Command;
    list_as:    bool,               PRESENCE,   NO_BOX,     POLYGONS,   Command;
    obstacles_layer: bool,          PRESENCE,   NO_BOX,     POLYGONS,   Command;
    page:       bool,               PRESENCE,   ALL_TASKS,  PIXELS,     Command;
    axes:       bool,               PRESENCE,   ALL_TASKS,  PIXELS,     Command;
    lossless:   bool,               PRESENCE,   CROP,       PIXELS,     Command;
    format:     bool,               PRESENCE,   ALL_TASKS,  ALL_INPUTS, Command;
    encoding:   bool,               PRESENCE,   ALL_TASKS,  ALL_INPUTS, Command;
    max_pixels: bool,               PRESENCE,   ALL_TASKS,  ALL_INPUTS, Command;
    max_vertices: bool,             PRESENCE,   ALL_TASKS,  ALL_INPUTS, Command;
    max_nesting: bool,              PRESENCE,   ALL_TASKS,  ALL_INPUTS, Command;
}

impl OptionRow {
    pub fn named(name: &str) -> Option<&'static Self> {
        OPTIONS.iter().find(|row| row.name == name)
    }

    /// Tells whether only the command has an option of this name, so that a library's messages
    /// should not advise it.
    pub fn is_for_command_alone(name: &str) -> bool {
        Self::named(name).is_some_and(|row| row.source == Source::Command)
    }
}
