//! Writes the crops of one image, and reports them.

use std::path::Path;

use inrect::grid::Mask;
use inrect_data::digits::rounded;
use inrect_data::{Diagnostic, Result};
use inrect_io::raster::{Crop, Export, Raster, Saved};
use inrect_query::Record;

use super::job::{Job, SourceImage};
use super::names::{CropPaths, format_by_name};
use crate::images::Progress;
use crate::progress::Bar;
use crate::report::{Entry, Object, describe_upright, printable};

impl Job<'_> {
    /// Returns how the crops of this image are written.
    pub(super) fn export<'a>(
        &'a self,
        paths: &CropPaths,
        raster: &'a Raster,
        progress: Progress<'a>,
    ) -> Result<Export<'a>> {
        let request = self.session.request();
        Ok(Export {
            raster,
            to: match &paths.output {
                Some(output) => self
                    .names
                    .format_of(output, &paths.input, raster.format())?,
                None => raster.format(),
            },
            quality: self.args.quality,
            is_lossless: self.args.lossless,
            is_rotated: request.is_rotated(),
            resample: request.resample,
            overwrite: self.global.overwrite,
            options: self.images.read_options(progress),
        })
    }

    pub(super) fn write(
        &self,
        paths: &CropPaths,
        source: &SourceImage,
        mask: &Mask,
        records: &[Record],
        bar: &Bar,
        entry: &mut Entry,
    ) -> Result<()> {
        let progress = |done, total| bar.set(done, total);
        let name = &*paths.input.to_string_lossy();
        let export = self.export(paths, &source.raster, &progress)?;
        let mut outputs =
            (1..).map_while(|number| Some(self.names.numbered(paths.output.as_ref()?, number)));
        let crops = Vec::from_iter(
            records
                .iter()
                .map(|record| Some((record.crop_grid()?, outputs.next()?))),
        );
        // All names are checked first, so that a taken one does not stop the work half way.
        for (_, output) in crops.iter().flatten() {
            export.check(output)?;
        }
        let georeference = source.georeference.as_ref();
        for (record, crop) in records.iter().zip(crops) {
            let mut written = String::new();
            if let Some((cut, output)) = &crop {
                let SourceImage {
                    has_control_points,
                    provenance,
                    ..
                } = *source;
                let crop = Crop {
                    cut: *cut,
                    mask,
                    georeference,
                    has_control_points,
                    provenance,
                };
                let saved = export.save(&crop, output)?;
                entry.tell_all(name, &notes_on(&saved, &export, &paths.input, output));
                written = format!(" → {}", output.display());
                written.extend(
                    saved
                        .sidecars
                        .iter()
                        .map(|path| format!(", {}", path.display())),
                );
            } else if paths.output.is_some() && record.count() > 0 {
                entry.tell(
                    name,
                    &Diagnostic::warning(
                        "a rectangle is under a pixel across, so it is not written",
                    ),
                );
            }
            let object = Object {
                map_corners: georeference
                    .zip(record.outline())
                    .map(|(map, corners)| map.corners(corners)),
                output: crop.map(|(_, path)| path.to_string_lossy().into()),
                ..Object::new(name, record)
            };
            entry.result(record.outcome(), &object, || {
                printable(&format!(
                    "{name}: {} ({}){written}",
                    describe(record),
                    source.rule
                ))
                .into()
            });
        }
        if self.names.is_numbered
            && let Some(next) = outputs.next()
            && next.exists()
        {
            let note = format!(
                "{} was there before, and is no crop of this run",
                next.display()
            );
            entry.tell(name, &Diagnostic::note(note));
        }
        Ok(())
    }
}

/// Returns what the user should know about a crop that was written.
fn notes_on(saved: &Saved, export: &Export, input: &Path, output: &Path) -> Vec<Diagnostic> {
    let mut notes = Vec::new();
    if !saved.losses.is_empty() {
        let crop = if output == Path::new("-") {
            Path::new("the crop")
        } else {
            output
        };
        notes.push(Diagnostic::note(format_args!(
            "{} loses {}",
            crop.display(),
            saved.losses.join("; ")
        )));
    }
    if let Some(extension) = output.extension()
        && format_by_name(output).is_none()
        && !input
            .extension()
            .is_some_and(|old| old.eq_ignore_ascii_case(extension))
    {
        let (extension, format) = (extension.display(), export.to.name());
        notes.push(Diagnostic::warning(format_args!(
            ".{extension} is no format that is written, so the crop is a {format}"
        )));
    }
    notes
}

pub(super) fn describe(record: &Record) -> String {
    match (record.pixels(), record.crop_grid().zip(record.center())) {
        (None, Some((grid, centre))) => {
            let ([width, height], [x, y]) = (grid.size, centre.map(f64::round));
            let angle = rounded((grid.angle() * 100.0).round() / 100.0, 4);
            format!("{width}×{height} around {x},{y}, rotated by {angle}°")
        }
        _ => describe_upright(record),
    }
}
