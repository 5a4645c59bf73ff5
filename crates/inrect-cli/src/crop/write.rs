//! Writing and reporting the crops of one image.

use std::path::{Path, PathBuf};

use inrect::grid::Mask;
use inrect_io::output::Draft;
use inrect_io::raster::{self, Export, WorldFile};
use inrect_io::{Format, Source};
use inrect_query::digits::rounded;
use inrect_query::pixels::Cut;
use inrect_query::{Record, Result};

use super::names::{Task, leftovers};
use super::{Image, Job};
use crate::images::Progress;
use crate::progress::Bar;
use crate::report::{Entry, Object, describe_pixels};

impl Job<'_> {
    pub(super) fn export<'a>(
        &'a self,
        task: &Task,
        source: &'a Source,
        from: Format,
        progress: Progress<'a>,
    ) -> Result<Export<'a>> {
        let to = task.output.as_ref().map_or(Ok(from), |output| self.names.format_of(output, &task.input, from))?;
        let (quality, reading) = (self.args.quality, self.images.reading(&self.query, progress));
        Ok(Export { source, from, to, quality, is_turned: self.query.is_turned(), reading })
    }

    pub(super) fn write(
        &self,
        task: &Task,
        image: &Image,
        mask: &Mask,
        records: &[Record],
        bar: &Bar,
        entry: &mut Entry,
    ) -> Result<()> {
        let progress = |done, total| bar.set(done, total);
        let (name, export) =
            (&*task.input.to_string_lossy(), self.export(task, &image.source, image.format, &progress)?);
        let mut outputs = (1..).map_while(|number| Some(self.names.numbered(task.output.as_ref()?, number)));
        let crops: Vec<_> =
            records.iter().map(|record| Cut::of(record).and_then(|cut| Some((cut, outputs.next()?)))).collect();
        crops.iter().flatten().try_for_each(|(_, output)| self.common.draft(output).map(drop))?;
        for (record, crop) in records.iter().zip(crops) {
            let mut written = String::new();
            if let Some((cut, output)) = &crop {
                let world_file = self.save(image, export, cut, mask, output, &mut |note| entry.note(name, note))?;
                written = format!(" → {}", output.display());
                written.extend(world_file.map(|path| format!(", world file {}", path.display())));
            } else if task.output.is_some() && record.count() > 0 {
                entry.note(name, "warning: a rectangle is under a pixel across, so it is not written");
            }
            let object = Object {
                map_corners: image
                    .georeference
                    .as_ref()
                    .zip(record.outline())
                    .map(|(map, corners)| map.corners(corners)),
                output: crop.map(|(_, path)| path.to_string_lossy().into()),
                ..Object::new(name, record)
            };
            entry.result(record.outcome(), &object, || {
                format!("{name}: {} ({}){written}", describe(record), image.rule)
            });
        }
        if let Some(stale) = outputs.next().filter(|next| self.names.is_numbered && next.exists()) {
            entry.note(name, format!("{} was there before, and is no crop of this run", stale.display()));
        }
        Ok(())
    }

    /// Returns the crop's world file, if it gets one.
    fn save(
        &self,
        image: &Image,
        export: Export,
        cut: &Cut,
        mask: &Mask,
        output: &Path,
        note: &mut dyn FnMut(String),
    ) -> Result<Option<PathBuf>> {
        let (draft, map) = (self.common.draft(output)?, image.georeference.as_ref().map(|map| cut.on(map)));
        let needs_world_file = match export.copied(cut) {
            Some(_) => image.world_file.is_some(),
            None => map.is_some() && export.to != Format::Tiff,
        };
        let has_room = needs_world_file && !draft.is_standard_output();
        let world_draft = has_room.then(|| self.common.draft(&WorldFile::path_for(output))).transpose()?;
        match (&world_draft, export.copied(cut).zip(image.world_file.as_ref()), &map) {
            (Some(draft), Some((rect, world_file)), _) => world_file.write_for_crop(rect, draft)?,
            (Some(draft), _, Some(map)) => WorldFile::write_for_map(map, draft)?,
            _ => {}
        }
        let mut losses = export.write(cut, mask, map.as_ref(), &draft)?;
        losses.extend((needs_world_file && !has_room).then(|| "its place on the map".into()));
        if !losses.is_empty() {
            note(format!(
                "{} loses {}",
                if draft.is_standard_output() { Path::new("the crop") } else { output }.display(),
                losses.join("; ")
            ));
        }
        let extension = draft.extension();
        if !extension.is_empty() && extension != image.source.extension() && Format::named(&extension).is_none() {
            note(format!("warning: .{extension} is no format that is written, so the crop is a {}", export.to.name()));
        }
        draft.commit()?;
        let world_file = world_draft.as_ref().map(|draft| draft.destination().to_owned());
        world_draft.map_or(Ok(()), Draft::commit)?;
        for leftover in leftovers(output, world_file.as_deref()) {
            note(format!("{} was there before, and may be taken to describe the crop", leftover.display()));
        }
        for lost in image.source.file().into_iter().flat_map(raster::uncopied_sidecars) {
            note(format!("the crop gets no copy of {}", lost.display()));
        }
        Ok(world_file)
    }
}

pub(super) fn describe(record: &Record) -> String {
    match (record.pixels(), Cut::of(record).zip(record.center())) {
        (Some(rect), _) => describe_pixels(rect),
        (_, Some((cut, centre))) => {
            let ([width, height], [x, y]) = (cut.size, centre.map(f64::round));
            format!("{width}×{height} around {x},{y}, turned by {}°", rounded((cut.turn() * 100.0).round() / 100.0, 4))
        }
        _ if record.is_capped() => "undecided".into(),
        _ => "nothing fits".into(),
    }
}
