//! A record as the command shows it: in JSON, in words and in a plot.

use inrect::grid::Rect;
use inrect_data::geometry::Point;
use inrect_io::plot::PlottedRectangles;
use inrect_query::Record;
use serde::Serialize;
use serde_json::Value;

/// One line of JSON output: a record, and what only the command knows about it.
#[derive(Serialize)]
pub struct Object<'a> {
    pub source: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub feature: Option<usize>,
    #[serde(flatten)]
    pub record: &'a Record,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<&'a Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub map_corners: Option<[Point; 4]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
}

impl<'a> Object<'a> {
    pub fn new(source: &'a str, record: &'a Record) -> Self {
        Self {
            source,
            feature: None,
            record,
            id: None,
            map_corners: None,
            output: None,
        }
    }
}

pub fn describe_pixels(rect: Rect) -> String {
    let Rect {
        x,
        y,
        width,
        height,
    } = rect;
    format!("{width}×{height} at {x},{y}, area {}", rect.area())
}

/// Describes a result that should be one upright rectangle of pixels.
pub fn describe_upright(record: &Record) -> String {
    let Some(rect) = record.pixels() else {
        let is_undecided = record.is_capped();
        return if is_undecided {
            "undecided"
        } else {
            "nothing fits"
        }
        .into();
    };
    let mut words = describe_pixels(rect);
    if let Some(outside) = record.tolerated.and_then(|search| search.outside) {
        words += &format!(", {outside} outside");
    }
    if record.is_capped() {
        words += &format!(", upper bound {}", record.upper_bound());
    }
    words
}

/// Says which other options fit more pieces than a layout has.
pub fn describe_gains(record: &Record) -> impl Iterator<Item = String> {
    record.gains.iter().map(|gain| {
        let options = gain.options.iter();
        let flags = String::from_iter(options.map(|(name, value)| format!("--{name} {value} ")));
        let least = if gain.may_be_more { "at least " } else { "" };
        format!("{flags}fits {least}{}", gain.count)
    })
}

/// Returns the rectangles of these records, for a plot.
pub fn plotted(records: &[Record]) -> PlottedRectangles {
    PlottedRectangles {
        rectangles: records.iter().flat_map(Record::outlines).collect(),
        area: records.iter().map(Record::area).sum(),
        is_layout: records.iter().any(|record| record.packing().is_some()),
        cuts: records
            .iter()
            .filter_map(|record| Some(record.packing()?.cuts()?.to_vec()))
            .collect(),
    }
}
