//! Results in words.

use inrect_query::{Outcome, Record};

use crate::report::Object;

pub const TABLE_HEAD: &str = "feature           area        width       height    angle  proven  center";

/// Which of a region's results this is.
pub fn place_of(record: &Record) -> impl Iterator<Item = String> {
    record.part.map(|part| format!("part {part}")).into_iter().chain(record.rank.map(|rank| format!("rank {rank}")))
}

pub fn line(&Object { feature, record, id, .. }: &Object) -> String {
    /// A smaller gap is only rounding.
    const EXACT: f64 = 1e-8;
    let measures = match (record.size(), record.angle(), record.center()) {
        (Some([width, height]), Some(angle), Some(center)) => {
            let gap = record.upper_bound() / record.area() - 1.0;
            let proven = if gap < EXACT { "exact".into() } else { format!("{}%", rounded(gap * 100.0, 2)) };
            let [area, width, height] = [record.area(), width, height].map(|number| rounded(number, 7));
            let [x, y] = center.map(|number| rounded(number, 10));
            format!("{area:>14} {width:>12} {height:>12} {angle:>8.3} {proven:>7}  {x},{y}")
        }
        _ => {
            format!("{:>14}  {}", 0, if record.outcome() == Outcome::Undecided { "undecided" } else { "nothing fits" })
        }
    };
    let remarks = [id.map(|id| format!("id {id}")), record.repaired.then(|| "repaired".into())];
    let remarks = place_of(record).chain(remarks.into_iter().flatten());
    remarks.fold(format!("{:>7} {measures}", feature.unwrap_or(0)), |line, remark| format!("{line}  {remark}"))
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
