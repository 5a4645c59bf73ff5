//! A result of the polygon search as a JSON object, a line of a table, and columns of a layer.

use inrect_io::question::Found;
use inrect_io::vector::{Attributes, Field, Kind, Point};
use serde::Serialize;
use serde_json::{Value, json};

use crate::args::Search;
use crate::report::{Entry, Outcome};

pub const TABLE_HEAD: &str = "feature           area        width       height    angle  proven  center";

/// What all results of one feature share.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Context<'a> {
    #[serde(skip)]
    pub source: &'a str,
    #[serde(skip)]
    pub feature: usize,
    /// Whether several rectangles were asked for.
    #[serde(skip)]
    pub is_ranked: bool,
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
    #[serde(flatten)]
    place: Place,
    area: Value,
    #[serde(flatten)]
    shape: Option<Shape>,
    upper_bound: Value,
    #[serde(flatten)]
    context: Context<'a>,
}

/// Which of a region's results this is.
#[derive(Clone, Copy, Serialize)]
pub struct Place {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub part: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rank: Option<usize>,
}

impl Place {
    pub fn of(found: &Found, is_ranked: bool) -> Self {
        Self { part: found.part, rank: (is_ranked && found.answer.rectangle().is_some()).then_some(found.rank) }
    }

    pub fn words(self) -> impl Iterator<Item = String> {
        self.part.map(|part| format!("part {part}")).into_iter().chain(self.rank.map(|rank| format!("rank {rank}")))
    }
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
    let object = Object {
        source,
        feature,
        place: Place::of(found, context.is_ranked),
        area: plain_zero(area),
        shape,
        upper_bound: plain_zero(bound),
        context,
    };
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
    object
        .place
        .words()
        .chain(remarks.into_iter().flatten())
        .fold(format!("{:>7} {measures}", object.feature), |line, remark| format!("{line}  {remark}"))
}

/// The legend of a plot.
pub fn summary(count: usize, area: f64, units: Option<&str>) -> String {
    let area = rounded(area, 7) + &units.map_or(String::new(), |units| format!(" {units}²"));
    match count {
        0 => "nothing fits".into(),
        1 => format!("area {area}"),
        _ => format!("{count} rectangles, area {area} in all"),
    }
}

/// To this many significant digits, without trailing zeros.
pub fn rounded(number: f64, digits: usize) -> String {
    let rounded: f64 = format!("{number:.0$e}", digits - 1).parse().unwrap_or(number);
    if rounded == 0.0 || (1e-4..1e15).contains(&rounded.abs()) { rounded.to_string() } else { format!("{rounded:e}") }
}

/// The columns that `-o` adds.
pub struct Columns(pub Vec<Field>);

/// The values of one result.
pub struct Values {
    /// Width, height and angle.
    pub shape: Option<[f64; 3]>,
    pub upper_bound: f64,
    pub repaired: bool,
    pub place: Place,
}

impl Values {
    pub fn of(found: &Found, context: Context) -> Self {
        Self {
            shape: found.answer.rectangle().map(|rectangle| [rectangle.width(), rectangle.height(), rectangle.angle()]),
            upper_bound: found.answer.upper_bound(),
            repaired: context.repaired,
            place: Place::of(found, context.is_ranked),
        }
    }
}

impl Columns {
    pub fn new(search: &Search) -> Self {
        let measures = ["area", "width", "height", "angle", "upper_bound"].map(|name| (name, Kind::Real));
        let places = [search.each_part.then_some("part"), search.count.map(|_| "rank")]
            .into_iter()
            .flatten()
            .map(|name| (name, Kind::Integer));
        let all = measures.into_iter().chain(places).chain([("repaired", Kind::Boolean), ("error", Kind::Text)]);
        Self(all.map(|(name, kind)| Field { name: format!("rect_{name}"), kind }).collect())
    }

    /// For a result, or for the error that stands in its place.
    pub fn row(&self, result: Result<Values, String>) -> Attributes {
        let value = |name: &str| match (name, &result) {
            ("rect_error", Err(error)) => json!(error),
            ("rect_area", Ok(values)) => json!(values.shape.map_or(0.0, |[width, height, _]| width * height)),
            ("rect_width", Ok(values)) => json!(values.shape.map(|shape| shape[0])),
            ("rect_height", Ok(values)) => json!(values.shape.map(|shape| shape[1])),
            ("rect_angle", Ok(values)) => json!(values.shape.map(|shape| shape[2])),
            ("rect_upper_bound", Ok(values)) => json!(values.upper_bound),
            ("rect_part", Ok(values)) => json!(values.place.part),
            ("rect_rank", Ok(values)) => json!(values.place.rank),
            ("rect_repaired", Ok(values)) => json!(values.repaired),
            _ => Value::Null,
        };
        self.0.iter().map(|field| (field.name.clone(), value(&field.name))).collect()
    }
}
