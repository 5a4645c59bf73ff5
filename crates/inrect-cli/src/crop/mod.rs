//! `inrect crop`. Each image is read twice, first into a mask and then into its crop, so that its
//! pixels need not be held in memory.

mod job;
mod lossless;
mod names;
mod write;

use inrect::grid::{Alignment, Mask};
use inrect_data::pixels::{ClassifiedImage, MaskExt};
use inrect_data::{Diagnostic, Error, Result};
use inrect_io::output::protect;
use inrect_io::plot::{Colour, Plot};
use inrect_io::raster::{Grid, Picture, Raster, sidecars};
use inrect_query::{Input, Intersection, Outcome, Record, Request, Session, Solution};
use rayon::prelude::*;

use crate::args::{Crop, Global};
use crate::images::ImageReader;
use crate::progress::Bar;
use crate::report::{Entry, Report};
use job::{Job, SourceImage};
use names::{CropPaths, Names};

pub fn run(args: &Crop, request: Request, global: &Global, report: &mut Report) -> Result<()> {
    if args.lossless {
        lossless::check_options(args)?;
    }
    let session = Session::new(request, args.input.limits())?.strict()?;
    session.check_for_pixels()?;
    let names = Names::new(args, session.request())?;
    if global.plot.is_some() && names.inputs.len() > 1 && !args.common {
        return Err(Error::new("--plot draws one image: give one, or --common"));
    }
    for sidecar in names
        .inputs
        .iter()
        .flat_map(|input| sidecars::paths_beside(input))
    {
        protect(&sidecar);
    }
    if let Some(mask) = &args.pixels.mask {
        protect(mask);
    }
    let plot_draft = global.plot_draft(&names.inputs)?;
    let all_paths = names.all_paths()?;
    if let Some(plot) = &global.plot
        && all_paths
            .iter()
            .any(|paths| paths.output.as_ref() == Some(plot))
    {
        return Err(Error::new("--plot and -o name the same file").within(plot.display()));
    }
    if !args.dry_run {
        crate::signals::watch()?;
    }
    report.make_way_for(all_paths[0].output.as_deref());
    let images = ImageReader::new(&args.pixels, &args.input, session.request(), args.common)?;
    let job = Job {
        args,
        global,
        names,
        images,
        session,
    };
    let new_folders = job.names.make_folder()?;
    let plot = if args.common {
        job.crop_alike(&all_paths, report)
    } else {
        Ok(job.crop_each(&all_paths, report))
    };
    // This removes only the folders that stayed empty.
    for folder in new_folders {
        let _ = std::fs::remove_dir(folder);
    }
    if let Some((plot, draft)) = plot?.zip(plot_draft) {
        plot.save(draft)?;
    }
    Ok(())
}

impl Job<'_> {
    /// Crops each image on its own, several at a time. Returns the plot, if one is wanted.
    fn crop_each(&self, all_paths: &[CropPaths], report: &mut Report) -> Option<Plot> {
        let crop = |paths: &CropPaths| {
            let (name, mut entry, mut plot) = (
                paths.input.to_string_lossy(),
                Entry::new(self.global.style()),
                None,
            );
            let bar = if all_paths.len() == 1 {
                Bar::new(&name)
            } else {
                Bar::never()
            };
            if let Err(error) = self.crop_one(paths, &bar, &mut entry, &mut plot) {
                entry.error(&name, None, &error);
            }
            (entry, plot)
        };
        let (mut plot, bar, mut done) = (None, Bar::new("images"), 0);
        for batch in all_paths.chunks(4 * rayon::current_num_threads()) {
            for (entry, drawn) in batch
                .par_iter()
                .with_max_len(1)
                .map(crop)
                .collect::<Vec<_>>()
            {
                bar.hidden(|| {
                    report.print(entry);
                    report.flush();
                });
                plot = drawn;
            }
            done += batch.len();
            bar.set(done as u64, all_paths.len() as u64);
        }
        plot
    }

    /// The plot is set before the crops are written, so that it is kept even if they fail.
    fn crop_one(
        &self,
        paths: &CropPaths,
        bar: &Bar,
        entry: &mut Entry,
        plot: &mut Option<Plot>,
    ) -> Result<()> {
        let (raster, mut grid) = self.read(paths, bar, entry)?;
        let blocks = self.blocks_of(&raster)?;
        let valid = self.images.valid_pixels_of(&grid)?;
        let input = Input::Image {
            image: &mut grid.image,
            valid: valid.as_deref(),
            map: grid.georeference.as_ref(),
        };
        let solution = self.solve(input, blocks);
        // If the search fails, the warnings about the image stay with it, and may explain why.
        entry.tell_all(paths.input.display(), &grid.image.warnings);
        let records = found_or_one_miss(solution?, paths, entry);
        let (source, image) = self.split(raster, grid);
        *plot = self.plot(&source, &image.mask, &records)?;
        self.write(paths, &source, &image.mask, &records, bar, entry)
    }

    /// Crops all images to one rectangle. If any image is bad, nothing is cut, because the
    /// rectangle would not be known to lie inside that one.
    fn crop_alike(&self, all_paths: &[CropPaths], report: &mut Report) -> Result<Option<Plot>> {
        let (mut common, mut blocks, mut sources) = (None, None, Vec::new());
        for paths in all_paths {
            report.file(&paths.input.to_string_lossy(), |entry| {
                let (source, offset) = self.add_to(&mut common, paths, entry)?;
                blocks = match (blocks, self.blocks_of(&source.raster)?) {
                    (Some(earlier), Some(own)) => {
                        Some(lossless::shared_blocks(earlier, own, offset)?)
                    }
                    (_, own) => own,
                };
                sources.push((source, offset));
                Ok(())
            });
        }
        let Some(common) = common.filter(|_| sources.len() == all_paths.len()) else {
            return Err(Error::option(
                "common",
                "nothing was cut, as an image is at fault",
            ));
        };
        let mut entry = Entry::new(self.global.style());
        let records = found_or_one_miss(
            self.solve(Input::Intersection(&common), blocks)?,
            &all_paths[0],
            &mut entry,
        );
        report.print(entry);
        for (paths, (source, offset)) in all_paths.iter().zip(&sources) {
            let (name, [width, height]) = (paths.input.to_string_lossy(), source.size);
            let records = Vec::from_iter(records.iter().map(|record| record.relative_to(*offset)));
            let mask = common.image.mask.window(*offset, width, height);
            report.file(&name, |entry| {
                self.write(paths, source, &mask, &records, &Bar::new(&name), entry)
            });
        }
        self.plot(&sources[0].0, &common.image.mask, &records)
    }

    /// Reads one more image into the intersection. Returns it with the pixel at which it starts.
    fn add_to(
        &self,
        common: &mut Option<Intersection>,
        paths: &CropPaths,
        entry: &mut Entry,
    ) -> Result<(SourceImage, [isize; 2])> {
        let name = paths.input.to_string_lossy();
        let (raster, mut grid) = self.read(paths, &Bar::new(&name), entry)?;
        let valid = self.images.valid_pixels_of(&grid)?;
        entry.tell_all(
            &name,
            &self.session.reshape(&mut grid.image, valid.as_deref())?,
        );
        if grid.has_control_points {
            let cause = "control points are not followed, so --common matches its pixels";
            entry.tell(&name, &Diagnostic::warning(cause));
        }
        let (source, image) = self.split(raster, grid);
        let was_empty = common.as_ref().is_some_and(Intersection::is_empty);
        let mut offset = [0; 2];
        if let Some(common) = common {
            offset = common
                .add(&image.mask, source.georeference.as_ref())
                .map_err(|error| error.of_option("common"))?;
        } else {
            *common = Some(Intersection::new(image, source.georeference.clone()));
        }
        if !was_empty && common.as_ref().is_some_and(Intersection::is_empty) {
            entry.tell(
                &name,
                &Diagnostic::warning("with this image, no pixel is common to all"),
            );
        }
        Ok((source, offset))
    }

    /// Classifies an image's pixels, once it is known that its crop could be written.
    fn read(&self, paths: &CropPaths, bar: &Bar, entry: &mut Entry) -> Result<(Raster, Grid)> {
        let (source, format) = self.args.input.open(&paths.input)?;
        if self.args.lossless {
            lossless::check_input(format)?;
            // The frames' blocks are read after their pixels, so even a dry run holds a pipe.
            source.whole()?;
        }
        let raster = self.images.open(&source, format)?;
        if let Some(output) = &paths.output {
            let export = self.export(paths, &raster, &|_, _| ())?;
            if self.args.lossless {
                lossless::check_output(output, export.to)?;
            }
            export.check(&self.names.numbered(output, 1))?;
        }
        let grid = self
            .images
            .read(&paths.input.to_string_lossy(), &raster, bar, entry)?;
        Ok((raster, grid))
    }

    /// Returns where the crop of an image must start, if it is to be lossless.
    fn blocks_of(&self, raster: &Raster) -> Result<Option<[Alignment; 2]>> {
        let blocks = self
            .args
            .lossless
            .then(|| raster.block_alignments(self.args.input.limits()));
        blocks.transpose()
    }

    fn solve(&self, input: Input, blocks: Option<[Alignment; 2]>) -> Result<Solution> {
        match blocks {
            Some(blocks) => self.session.aligned_to(blocks)?.solve(input),
            None => self.session.solve(input),
        }
    }

    /// Parts an image whose mask has been reshaped into that mask, and what writing needs besides.
    fn split(&self, raster: Raster, grid: Grid) -> (SourceImage, ClassifiedImage) {
        let Grid {
            image,
            georeference,
            has_control_points,
            provenance,
            ..
        } = grid;
        let rule = if self.global.json {
            String::new()
        } else {
            image.describe_rule()
        };
        let size = [image.mask.width(), image.mask.height()];
        (
            SourceImage {
                raster,
                size,
                rule,
                georeference,
                has_control_points,
                provenance,
            },
            image,
        )
    }

    fn plot(&self, source: &SourceImage, mask: &Mask, records: &[Record]) -> Result<Option<Plot>> {
        if self.global.plot.is_none() {
            return Ok(None);
        }
        let is_picture = source.raster.format().is_image();
        let mut plot = if is_picture {
            let (options, side) = (
                self.images.read_options(&|_, _| ()),
                2 * Plot::EXTENT as usize,
            );
            Plot::of_picture(
                &Picture::thumbnail(&source.raster, options, mask, side)?,
                mask,
            )
        } else {
            Plot::of_mask(Plot::EXTENT, mask)
        };
        for corners in records.iter().filter_map(Record::outline) {
            plot.frame(corners, Colour::RESULT);
        }
        let words = match records {
            [record] => write::describe(record),
            _ => format!("{} crops", records.len()),
        };
        plot.explain(Colour::RESULT, &words);
        if is_picture && mask.count_in(mask.bounds()) < mask.bounds().area() {
            plot.explain(Colour::OUTSIDE, "outside");
        }
        Ok(Some(plot))
    }
}

/// Reports a solution's warnings, and returns the records that have a rectangle. If none has, it
/// returns one miss for the whole image.
fn found_or_one_miss(solution: Solution, paths: &CropPaths, entry: &mut Entry) -> Vec<Record> {
    let Solution {
        mut records,
        warnings,
    } = solution;
    entry.tell_all(paths.input.display(), &warnings);
    match records.iter().max_by_key(|record| record.outcome()) {
        Some(miss) if miss.outcome() != Outcome::Found => vec![Record {
            part: None,
            ..miss.clone()
        }],
        _ => {
            records.retain(|record| record.outcome() == Outcome::Found);
            records
        }
    }
}
