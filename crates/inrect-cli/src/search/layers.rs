//! The search of a layer. Its features stream through all cores in batches, and come out in order.

use inrect_data::{Diagnostic, Result, SvgUnits};
use inrect_io::plot::{LayerPlot, Plot};
use inrect_io::vector::{self, Layer, ReadOptions, Schema, next_batch};
use inrect_io::{Format, Source};
use inrect_query::{Counted, Measure, Tally};
use inrect_results::NAMES;
use rayon::prelude::*;

use super::features::{FeatureSolver, SolvedFeature};
use super::job::{Job, Print};
use super::outputs::Outputs;
use super::table::Table;
use crate::progress::Bar;
use crate::report::{Entry, printable};

/// A thread takes no more features than this at once, so that a few slow ones are spread out.
const FEATURES_PER_JOB: usize = 32;

/// One thread has no others to keep busy. With batches of this many features, their rows are still
/// in its cache when they are written.
const FEATURES_FOR_ONE_THREAD: usize = 32;

/// What is gathered from batch to batch.
struct Gathered {
    table: Table,
    plot: LayerPlot,
    tally: Tally,
}

/// Opens a layer, and decides how its coordinates are measured.
pub(super) fn open(
    job: &Job,
    source: &Source,
    format: Format,
    wants_rows: bool,
) -> Result<(Layer, Measure)> {
    job.session.check_for_polygons()?;
    let (flags, request) = (&job.args.polygons, job.session.request());
    let is_meant_for_obstacles = |applies: fn(Format) -> bool| {
        !applies(format) && job.obstacle_formats.iter().copied().any(applies)
    };
    let options = ReadOptions {
        layer: flags.layer.as_deref(),
        skip_layer: flags.skip_layer.as_deref(),
        columns: flags
            .columns
            .as_ref()
            .filter(|_| !is_meant_for_obstacles(|format| format == Format::Points)),
        snap: flags
            .snap
            .filter(|_| !is_meant_for_obstacles(Format::is_drawing)),
        svg_units: if is_meant_for_obstacles(|format| format == Format::Svg) {
            SvgUnits::Any
        } else {
            request.svg_units_of_regions()
        },
        attributes: wants_rows || request.needs_attributes() || job.style.is_in_words(),
        only_attributes: (!wants_rows && !request.needs_attributes()).then_some(&NAMES),
        all_fields: wants_rows,
        guess_crs: request.geographic.is_none(),
        ..ReadOptions::new(job.args.input.limits())
    };
    let check_columns = |layer: &Layer| {
        request.check_columns(&Vec::from_iter(
            layer.fields.iter().map(|field| &*field.name),
        ))
    };
    let mut layer = vector::open(source, format, options)?;
    if check_columns(&layer).is_err() {
        // Only a later feature may have the column, and finding those takes a pass over the file.
        layer = vector::open(
            source,
            format,
            ReadOptions {
                all_fields: true,
                ..options
            },
        )?;
        check_columns(&layer)?;
    }
    let measure = job.session.measure(&layer.coordinates())?;
    Ok((layer, measure))
}

/// Returns what an output needs to know to hold the features of this layer.
pub(super) fn schema_of(layer: &Layer, measure: &Measure) -> Schema {
    Schema {
        crs: measure.crs.clone(),
        units: layer.units.clone().or_else(|| layer.crs.units()),
        fields: layer.fields.clone(),
        canvas: layer.canvas.clone(),
    }
}

pub(super) fn search(
    job: &Job,
    name: &str,
    source: &Source,
    format: Format,
    outputs: &mut Outputs,
    bar: &Bar,
    print: Print,
) -> Result<()> {
    let (wants_rows, wants_plot) = (outputs.wants_layer(), outputs.wants_plot());
    let (layer, measure) = open(job, source, format, wants_rows)?;
    outputs.start_input(name, schema_of(&layer, &measure), &job.columns)?;
    let Layer {
        canvas,
        notes,
        has_decimal_commas,
        mut features,
        ..
    } = layer;
    let mut entry = job.entry();
    entry.tell_all(name, &notes);
    print(entry);

    let mut gathered = Gathered {
        table: Table::new(title_of(name, &measure)),
        plot: LayerPlot::default(),
        tally: Tally::default(),
    };
    let solver = FeatureSolver {
        job,
        name,
        measure: &measure,
        has_decimal_commas,
        wants_rows,
        wants_plot,
        wanted_regions: outputs.wanted_regions(),
    };
    let is_only_input = job.args.files.len() <= 1;
    let (mut feature_count, mut solved) = (0, Vec::new());
    // The layout of a table depends on its batches, and must not depend on the threads.
    let batch_limit = match rayon::current_num_threads() {
        1 if !job.style.is_in_words() => FEATURES_FOR_ONE_THREAD,
        _ => usize::MAX,
    };
    let mut read_batch = || next_batch(&mut features.by_ref().take(batch_limit));
    let (mut batch, mut read_error) = read_batch();
    loop {
        let (batch_size, progress) = (batch.len(), batch.last().map_or(1.0, |raw| raw.progress));
        let is_last = batch_size == 0 || read_error.is_some();
        // Results that may yet be refused are held back.
        let is_held = is_only_input && job.session.is_in_doubt();
        let ready = if is_held {
            Vec::new()
        } else {
            std::mem::take(&mut solved)
        };
        // While the cores solve one batch, one of them delivers the last and reads the next.
        let ((has_reader, next), just_solved) = rayon::join(
            || {
                (
                    deliver(ready, outputs, &mut gathered, print),
                    (!is_last).then(&mut read_batch),
                )
            },
            || {
                let numbered = batch
                    .into_par_iter()
                    .enumerate()
                    .with_max_len(FEATURES_PER_JOB);
                numbered
                    .map(|(index, raw)| solver.solve(feature_count + index, raw))
                    .collect()
            },
        );
        solved.extend::<Vec<_>>(just_solved);
        feature_count += batch_size;
        bar.set((progress * 1000.0) as u64, 1000);
        let is_wanted = has_reader? || wants_rows || wants_plot;
        match next {
            Some(next) if is_wanted => (batch, read_error) = next,
            _ => break,
        }
    }
    if is_only_input {
        job.session.finish()?;
    }
    deliver(solved, outputs, &mut gathered, print)?;

    let mut entry = job.entry();
    for Counted {
        warning,
        count,
        first,
    } in gathered.tally.take()
    {
        if count == 1 {
            entry.tell(format_args!("{name}: feature {first}"), &warning);
        } else {
            entry.tell(
                format_args!("{name}: {count} features, from feature {first} on"),
                &warning,
            );
        }
    }
    if feature_count == 0 && read_error.is_none() {
        entry.tell(name, &Diagnostic::note("the layer has no features"));
    }
    print(entry);
    match read_error {
        Some(error) if feature_count == 0 => return Err(error),
        Some(error) => {
            return Err(error.within(format_args!("after feature {}", feature_count - 1)));
        }
        None => {}
    }
    if wants_plot {
        let (obstacles, units) = (job.session.obstacles(&measure), measure.units.as_deref());
        outputs.set_plot(gathered.plot.plot(
            Plot::EXTENT,
            measure.ground,
            units,
            obstacles,
            canvas.is_some(),
        ));
    }
    Ok(())
}

fn title_of(name: &str, measure: &Measure) -> String {
    let title = match &measure.units {
        Some(units) if measure.ground.is_some() => format!("{name} (units: {units} on the ground)"),
        Some(units) => format!("{name} (units: {units})"),
        None => name.into(),
    };
    printable(&title).into()
}

/// Prints and writes a batch. Returns whether anybody still reads what is printed.
fn deliver(
    batch: Vec<SolvedFeature>,
    outputs: &mut Outputs,
    gathered: &mut Gathered,
    print: Print,
) -> Result<bool> {
    let (mut entry, mut lines) = (Entry::default(), Vec::new());
    for feature in batch {
        // What is wrong with the first features is said before the table starts.
        if lines.is_empty() && !feature.lines.is_empty() {
            print(std::mem::take(&mut entry));
        }
        entry.append(feature.entry);
        lines.extend(feature.lines);
        if let Some(region) = feature.region {
            let (row, shape) = *region;
            outputs.region(row, &shape)?;
        }
        for rows in feature.rows {
            outputs.write(rows)?;
        }
        if let Some(plot) = feature.plot {
            gathered.plot.extend(*plot);
        }
        for warning in feature.warnings {
            gathered.tally.add(feature.index, warning);
        }
    }
    if !lines.is_empty() {
        entry.detail(gathered.table.add(&lines));
    }
    Ok(print(entry))
}
