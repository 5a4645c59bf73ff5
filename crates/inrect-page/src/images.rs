//! Reads and searches text grids, masks and photos, and cuts their crops.

use inrect::grid::Mask;
use inrect_data::pixels::{PixelRule, ReadOptions};
use inrect_data::{Diagnostic, Error, Result};
use inrect_io::Format;
use inrect_io::output::Memory;
use inrect_io::raster::{self, Choice, Crop, Export, Grid, Raster};
use inrect_io::vector::{Row, Schema};
use inrect_query::{Input as Region, Record, Request};
use inrect_results::ResultColumns;
use serde_json::{Value, json};

use crate::call::{Call, Input, LIMITS};
use crate::reply::{Reply, result_of};

/// The page draws a grid as one picture, and browsers limit its size.
const LONGEST_GRID_SIDE: usize = 4096;

pub fn open(input: &Input) -> Result<Raster> {
    Raster::open(&input.source, input.format, Choice::default(), LIMITS)
}

pub fn read_options(rule: &PixelRule) -> ReadOptions<'_> {
    ReadOptions {
        rule,
        limits: LIMITS,
        progress: &|_, _| (),
    }
}

/// Returns the size of an image, or the cells of a text grid.
pub fn read(input: &Input, reply: &mut Reply) -> Result<Value> {
    let Grid { image, notes, .. } =
        raster::read(&open(input)?, read_options(&PixelRule::default()))?;
    if input.format == Format::Grid {
        reply.notes.extend(notes);
        return cells_of(&image.mask);
    }
    Ok(json!({"size": [image.mask.width(), image.mask.height()]}))
}

/// Returns the rows of a grid as strings of 0 and 1.
pub fn cells_of(mask: &Mask) -> Result<Value> {
    if mask.width().max(mask.height()) > LONGEST_GRID_SIDE {
        return Err(Error::new(format!(
            "this page takes grids of up to {LONGEST_GRID_SIDE} cells a side: run inrect on the file"
        )));
    }
    let cell = |x, y| if mask.get(x, y) { '1' } else { '0' };
    let row = |y| String::from_iter((0..mask.width()).map(|x| cell(x, y)));
    Ok(json!({"rows": Vec::from_iter((0..mask.height()).map(row))}))
}

pub fn search(
    call: &Call,
    input: &Input,
    output: Option<&Memory>,
    reply: &mut Reply,
) -> Result<Value> {
    let session = call.session()?;
    session.check_for_pixels()?;
    let (request, raster) = (session.request(), open(input)?);
    let rule = request.pixel_rule();
    let mut grid = raster::read(&raster, read_options(&rule))?;
    reply.notes.append(&mut grid.notes);
    let solution = reply.timed(|| {
        session.solve_alone(Region::Image {
            image: &mut grid.image,
            valid: None,
            map: grid.georeference.as_ref(),
        })
    });
    reply.notes.append(&mut grid.image.warnings);
    let solution = solution?;
    reply.notes.extend(solution.warnings);
    match output.map(|memory| (memory, call.draft(memory))) {
        Some((_, draft)) if Format::named(&draft.extension()) == Some(input.format) => {
            let cut = solution.records.iter().find_map(Record::crop_grid);
            let crop = Crop {
                cut: cut.ok_or_else(|| Error::new("nothing fits, so there is nothing to cut"))?,
                mask: &grid.image.mask,
                georeference: grid.georeference.as_ref(),
                has_control_points: grid.has_control_points,
                provenance: grid.provenance,
            };
            let export = Export {
                raster: &raster,
                to: input.format,
                quality: None,
                is_lossless: false,
                is_rotated: request.is_rotated(),
                resample: request.resample,
                overwrite: false,
                options: read_options(&rule),
            };
            let losses = export.save_to(&crop, draft)?.losses;
            let note = Diagnostic::note(format_args!("the crop loses {}", losses.join("; ")));
            reply.notes = Vec::from_iter((!losses.is_empty()).then_some(note));
        }
        Some((memory, _)) => write(call, request, &solution.records, memory)?,
        None => {}
    }
    let results = solution.records.iter();
    let results = Vec::from_iter(results.map(|record| result_of(record, request, |_| ())));
    Ok(json!({"features": [{"results": results}], "rule": grid.image.describe_rule()}))
}

/// Writes rectangles in the coordinates of pixels.
fn write(call: &Call, request: &Request, records: &[Record], memory: &Memory) -> Result<()> {
    let columns = ResultColumns::new(request, false);
    let schema = Schema {
        crs: Default::default(),
        units: None,
        fields: Vec::new(),
        canvas: None,
    };
    let mut output = call.output(memory, schema, &columns)?;
    for record in records {
        let rows = columns.rows(Row::default(), "", Ok(record));
        rows.each(|row| output.write(row))?;
    }
    output.commit().map(drop)
}
