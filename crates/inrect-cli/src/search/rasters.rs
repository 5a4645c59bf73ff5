//! The search of a mask or an image.

use inrect::polygon::Region;
use inrect_data::digits::{counted, rounded};
use inrect_data::geometry::Shape;
use inrect_data::{Diagnostic, Result};
use inrect_io::plot::Plot;
use inrect_io::raster::Grid;
use inrect_io::vector::{Canvas, Row, Schema};
use inrect_io::{Format, Source};
use inrect_query::{Field, FieldValue, Input, Outcome, Record, Request, Solution};

use super::job::{Job, Print};
use super::outputs::Outputs;
use super::table::{Line, Table};
use crate::progress::Bar;
use crate::report::{
    Entry, Object, describe_gains, describe_pixels, describe_upright, plotted, printable,
};

pub(super) fn search(
    job: &Job,
    name: &str,
    source: &Source,
    format: Format,
    outputs: &mut Outputs,
    bar: &Bar,
    print: Print,
) -> Result<()> {
    job.session.check_for_pixels()?;
    let mut entry = job.entry();
    let mut grid = job
        .images
        .read(name, &job.images.open(source, format)?, bar, &mut entry)?;
    let valid = job.images.valid_pixels_of(&grid)?;
    let input = Input::Image {
        image: &mut grid.image,
        valid: valid.as_deref(),
        map: grid.georeference.as_ref(),
    };
    let Solution {
        mut records,
        warnings,
    } = job.session.solve(input)?;
    if records.is_empty() {
        entry.tell(name, &Diagnostic::note("the image has no labels"));
    }
    entry.tell_all(name, &warnings);
    let outcome = job.count_and_filter(&mut records, &mut entry);
    report(job, name, &grid, &records, &mut entry);
    if outputs.wants_plot() {
        outputs.set_plot(
            plotted(&records).on(Plot::of_mask(Plot::EXTENT, &grid.image.mask), Some("px")),
        );
    }
    if outputs.wants_layer() {
        write(job, name, &grid, &records, outcome, outputs)?;
    }
    // The holes in a robot's map are real obstacles, so filling them is never suggested.
    if job.style.is_in_words() && format != Format::RosMap && !records.is_empty() {
        let map = grid.georeference.as_ref();
        if let Some(rect) = job
            .session
            .gain_of_filling_holes(grid.image, map, &records)?
        {
            entry.detail(format_args!(
                "  --fill-holes would give {}",
                describe_pixels(rect)
            ));
        }
    }
    print(entry);
    Ok(())
}

/// Writes the rectangles to the output layer, on the image's map if it has one.
fn write(
    job: &Job,
    name: &str,
    grid: &Grid,
    records: &[Record],
    outcome: Outcome,
    outputs: &mut Outputs,
) -> Result<()> {
    let (mask, map) = (&grid.image.mask, grid.georeference.as_ref());
    let schema = Schema {
        crs: map.map(|map| map.crs.clone()).unwrap_or_default(),
        units: None,
        fields: Vec::new(),
        canvas: map
            .is_none()
            .then(|| Canvas::of_size(mask.width(), mask.height())),
    };
    outputs.start_input(name, schema, &job.columns)?;
    if outputs.wanted_regions().includes(!records.is_empty()) {
        let limits = job.args.input.limits();
        limits
            .check_vertices(mask.count_corners())
            .map_err(|error| error.within("the mask's outline"))?;
        let mut polygons = Region::from_mask(mask).polygons();
        if let Some(map) = map {
            for point in polygons.iter_mut().flatten().flatten() {
                *point = map.place(*point);
            }
        }
        let row = job.columns.region_row(Row::default(), name, Ok(outcome));
        outputs.region(
            row,
            &Shape {
                polygons,
                ..Shape::default()
            },
        )?;
    }
    for record in records {
        let rows = job.columns.rows(Row::default(), name, Ok(record));
        outputs.write_placed(rows, |corners| {
            map.map_or(corners, |map| map.corners(corners))
        })?;
    }
    Ok(())
}

/// Prints the results. Rotated ones get a table as polygons do, and the others a line each.
fn report(job: &Job, name: &str, grid: &Grid, records: &[Record], entry: &mut Entry) {
    let request = job.session.request();
    let is_in_words = job.style.is_in_words() && !records.is_empty();
    let rule = if is_in_words {
        grid.image.describe_rule()
    } else {
        String::new()
    };
    let object_of = |record| Object {
        feature: request.is_rotated().then_some(0),
        map_corners: grid
            .georeference
            .as_ref()
            .zip(Record::outline(record))
            .map(|(map, corners)| map.corners(corners)),
        ..Object::new(name, record)
    };
    let name = printable(name);
    if request.is_rotated() {
        for record in records {
            entry.object(&object_of(record));
        }
        if is_in_words {
            let lines = Vec::from_iter(
                records
                    .iter()
                    .map(|record| Line::new(&object_of(record), None, request)),
            );
            entry.detail(Table::new(format!("{name}, in pixels ({rule})")).add(&lines));
        }
        return;
    }
    let is_list =
        request.each_part || request.each_label || request.ties || request.count > Some(1);
    if is_in_words && is_list {
        entry.detail(format_args!("{name} ({rule})"));
    }
    for record in records {
        let object = object_of(record);
        entry.result(record.outcome(), &object, || {
            let mut line = if is_list {
                format!("  {}{}", numbers_of(record), describe(record, request))
            } else {
                format!("{name}: {} ({rule})", describe(record, request))
            };
            if let Some(corners) = object.map_corners {
                let points = corners.map(|[x, y]| format!("{},{}", rounded(x, 10), rounded(y, 10)));
                line += &format!("\n  on the map: {}", points.join(" "));
            }
            line
        });
    }
}

/// Returns the words that tell a result from the image's others, such as "part 2: rank 1: ".
fn numbers_of(record: &Record) -> String {
    let mut words = String::new();
    for field in [Field::Label, Field::Part, Field::Rank] {
        if let FieldValue::Integer(number) = record.get(field) {
            words += &format!("{} {number}: ", field.name());
        }
    }
    words
}

fn describe(record: &Record, request: &Request) -> String {
    let mut words = vec![match record.packing() {
        Some(packing) if packing.count() > 0 => {
            let mut pieces = counted(packing.count(), "piece");
            if let Some(rows) = packing.rows() {
                pieces += &format!(" in {}", counted(rows, "row"));
            }
            format!(
                "{pieces}, area {}, proven {}",
                packing.area(),
                request.proof_of(record)
            )
        }
        _ => describe_upright(record),
    }];
    words.extend(describe_gains(record));
    words.join(", ")
}
