//! A result of the polygon search as a JSON object, a line of a table, and columns of a layer.

use inrect_io::question::Found;
use inrect_io::vector::{Attributes, Field, Kind, Point};
use serde::Serialize;
use serde_json::{Value, json};

use crate::report::{Entry, Outcome};

pub const TABLE_HEAD: &str = "feature           area        width       height    angle  proven  center";

/// What all results of one feature share.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Context<'a> {
    #[serde(skip)]
    pub source: &'a str,
    #[serde(skip)]
    pub feature: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<&'a Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub units: Option<&'a str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub repaired: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub geographic: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub map_corners: Option<[Point; 4]>,
}

#[derive(Serialize)]
struct Object<'a> {
    source: &'a str,
    feature: usize,
    area: Value,
    #[serde(flatten)]
    shape: Option<Shape>,
    upper_bound: Value,
    #[serde(flatten)]
    context: Context<'a>,
}

#[derive(Serialize)]
struct Shape {
    width: f64,
    height: f64,
    angle: f64,
    center: Point,
    corners: [Point; 4],
}

pub fn report(entry: &mut Entry, context: Context, found: &Found) {
    let Context { source, feature, .. } = context;
    let answer = &found.answer;
    let shape = answer.rectangle().zip(found.points()).map(|(rectangle, (corners, center))| Shape {
        width: rectangle.width(),
        height: rectangle.height(),
        angle: rectangle.angle(),
        center,
        corners,
    });
    let (area, bound) = (answer.area(), answer.upper_bound());
    let outcome = match (&shape, answer.is_capped()) {
        (Some(_), _) => Outcome::Found,
        (None, true) => Outcome::Undecided,
        (None, false) => Outcome::NothingFits,
    };
    if answer.is_capped() {
        let state = if shape.is_some() {
            "the gap is wider than the tolerance"
        } else {
            "it is undecided whether anything fits"
        };
        entry.note(source, format_args!("feature {feature}: warning: the search reached its cap on work, so {state}"));
    }
    let plain_zero = |number: f64| if number == 0.0 { json!(0) } else { json!(number) };
    let object = Object { source, feature, area: plain_zero(area), shape, upper_bound: plain_zero(bound), context };
    entry.result(outcome, &object, || table_line(&object, outcome, area, bound));
}

fn table_line(object: &Object, outcome: Outcome, area: f64, bound: f64) -> String {
    let measures = match &object.shape {
        Some(Shape { width, height, angle, center: [x, y], .. }) => {
            let gap = bound / area - 1.0;
            let proven = if gap < 1e-8 { "exact".into() } else { format!("{}%", rounded(gap * 100.0, 2)) };
            let [area, width, height] = [area, *width, *height].map(|number| rounded(number, 7));
            format!(
                "{area:>14} {width:>12} {height:>12} {angle:>8.3} {proven:>7}  {},{}",
                rounded(*x, 10),
                rounded(*y, 10)
            )
        }
        None => format!("{:>14}  {}", 0, if outcome == Outcome::Undecided { "undecided" } else { "nothing fits" }),
    };
    let remarks = [object.context.id.map(|id| format!("id {id}")), object.context.repaired.then(|| "repaired".into())];
    remarks
        .into_iter()
        .flatten()
        .fold(format!("{:>7} {measures}", object.feature), |line, remark| format!("{line}  {remark}"))
}

/// To this many significant digits, without trailing zeros.
pub fn rounded(number: f64, digits: usize) -> String {
    let rounded: f64 = format!("{number:.0$e}", digits - 1).parse().unwrap_or(number);
    if rounded == 0.0 || (1e-4..1e15).contains(&rounded.abs()) { rounded.to_string() } else { format!("{rounded:e}") }
}

pub fn fields() -> Vec<Field> {
    let measures = ["area", "width", "height", "angle", "upper_bound"].map(|name| (name, Kind::Real));
    let all = measures.into_iter().chain([("repaired", Kind::Boolean), ("error", Kind::Text)]);
    all.map(|(name, kind)| Field { name: format!("rect_{name}"), kind }).collect()
}

/// The values of [`fields`], for a result or for the error that stands in its place.
pub fn columns(result: Result<(&Found, bool), String>) -> Attributes {
    let answer = result.as_ref().ok().map(|(found, _)| found.answer);
    let rectangle = answer.and_then(|answer| answer.rectangle());
    let values = [
        json!(answer.map(|answer| answer.area())),
        json!(rectangle.map(|rectangle| rectangle.width())),
        json!(rectangle.map(|rectangle| rectangle.height())),
        json!(rectangle.map(|rectangle| rectangle.angle())),
        json!(answer.map(|answer| answer.upper_bound())),
        json!(result.as_ref().ok().map(|&(_, repaired)| repaired)),
        json!(result.err()),
    ];
    fields().into_iter().map(|field| field.name).zip(values).collect()
}
