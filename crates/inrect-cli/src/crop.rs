//! `inrect crop`. An image is read twice, first into a mask and then into its crop, so that it need not be held.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use inrect::grid::{Mask, Rect};
use inrect_io::output::{Draft, protect};
use inrect_io::plot::{Colour, Plot};
use inrect_io::raster::{self, Georeference, WorldFile};
use inrect_io::{Format, Source};
use inrect_query::pixels::Reading;
use inrect_query::{Error, Query, Record, Result, Subject};
use rayon::prelude::*;

use crate::args::{Common, Crop};
use crate::progress::Bar;
use crate::report::{Entry, Object, Report, describe_pixels};

/// An input, and where its crop goes unless this is a dry run.
struct Task {
    input: PathBuf,
    output: Option<PathBuf>,
}

/// An image that has been read, less its mask.
struct Image {
    source: Source,
    format: Format,
    rule: String,
    georeference: Option<Georeference>,
    world_file: Option<WorldFile>,
}

struct Job<'a> {
    args: &'a Crop,
    common: &'a Common,
    inputs: Vec<PathBuf>,
    query: Query,
}

pub fn run(args: &Crop, common: &Common, report: &mut Report) -> Result<()> {
    let query = Query::new(args.request()?, args.input.limits())?;
    query.check_for_masks()?;
    let job = Job { args, common, inputs: images_in(&args.files)?, query };
    if common.plot.is_some() && job.inputs.len() > 1 && !args.common {
        return Err(Error::new("--plot draws one rectangle: give one image, or --common"));
    }
    job.inputs.iter().flat_map(|input| raster::sidecars(input)).for_each(|sidecar| protect(&sidecar));
    let plot_draft = common.plot_draft(&job.inputs)?;
    let tasks = job.tasks()?;
    check_world_files_differ(&tasks)?;
    check_no_other_image_moves(&tasks)?;
    if let Some(plot) = common.plot.as_ref().filter(|&plot| tasks.iter().any(|task| task.output.as_ref() == Some(plot)))
    {
        return Err(Error::new("--plot and -o name the same file").within(plot.display()));
    }
    let made = job.make_folder()?;
    let plot = if args.common { job.crop_alike(&tasks, report) } else { Ok(job.crop_each(&tasks, report)) };
    // This removes only the folders that stayed empty.
    for folder in made {
        let _ = std::fs::remove_dir(folder);
    }
    plot?.zip(plot_draft).map_or(Ok(()), |(plot, draft)| plot.save(draft))
}

/// A folder stands for the images directly in it, by name.
fn images_in(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut images = Vec::new();
    for path in paths {
        if !path.is_dir() {
            images.push(path.clone());
            continue;
        }
        let entries = path
            .read_dir()
            .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>());
        let mut found = entries.map_err(|error| Error::from(error).within(path.display()))?;
        let is_hidden = |file: &Path| file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        found.retain(|file| !is_hidden(file) && is_image(file));
        if found.is_empty() {
            return Err(Error::new("the folder holds no image").within(path.display()));
        }
        found.sort();
        images.extend(found);
    }
    Ok(images)
}

/// The crops a.jpg and a.jpeg would both be placed by a.jgw.
fn check_world_files_differ(tasks: &[Task]) -> Result<()> {
    let mut owners = HashMap::new();
    for Task { input, output } in tasks {
        let Some(path) = output.as_deref().map(WorldFile::path_for) else { continue };
        if let Some(other) = owners.insert(path.clone(), input)
            && [other, input].into_iter().any(|image| WorldFile::path_beside(image).is_some())
        {
            let [other, input, path] = [other, input, &path].map(|path| path.display());
            return Err(Error::new(format!("the crops of {other} and {input} would share the world file {path}")));
        }
    }
    Ok(())
}

/// The world file of the crop a.jpeg would also place an a.jpg beside it.
fn check_no_other_image_moves(tasks: &[Task]) -> Result<()> {
    let placed = tasks.iter().filter(|task| WorldFile::path_beside(&task.input).is_some());
    let outputs: Vec<_> = placed.filter_map(|task| in_real_folder(task.output.as_ref()?)).collect();
    // All crops go into one folder.
    let Some(folder) = outputs.first().and_then(|output| output.parent()) else { return Ok(()) };
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let neighbours = entries.map(|entry| entry.path()).filter(|path| is_image(path));
    // An input is an image whatever its name.
    let inputs = tasks.iter().filter_map(|task| in_real_folder(&task.input));
    let mut by_stem = HashMap::<_, Vec<_>>::new();
    for image in inputs.chain(neighbours) {
        by_stem.entry(image.with_extension("")).or_default().push(image);
    }
    for output in &outputs {
        let path = WorldFile::path_for(output);
        let mut namesakes = by_stem.get(&output.with_extension("")).into_iter().flatten();
        if let Some(other) = namesakes.find(|&image| image != output && WorldFile::would_place(&path, image)) {
            let [path, other] = [&path, other].map(|path| path.file_name().unwrap_or_default().display());
            return Err(Error::new(format!(
                "the crop's world file {path} would also place {other}: give the crop another name or folder"
            )));
        }
    }
    Ok(())
}

/// The file's own name stays, even if it is a link, because a world file is sought under that name.
fn in_real_folder(path: &Path) -> Option<PathBuf> {
    let folder = std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?;
    Some(folder.join(path.file_name()?))
}

/// The files from before that lie beside a crop, and beside the real file if the crop's name is a link.
fn leftovers(output: &Path, world_file: Option<&Path>) -> Vec<PathBuf> {
    let mut found = raster::sidecars(output);
    if output.is_symlink() {
        found.extend(output.canonicalize().iter().flat_map(|real| raster::sidecars(real)));
    }
    let mut seen: HashSet<_> = world_file.and_then(|path| path.canonicalize().ok()).into_iter().collect();
    found.retain(|path| path.canonicalize().is_ok_and(|real| seen.insert(real)));
    found
}

fn is_image(path: &Path) -> bool {
    format_by_name(path).is_some_and(|format| raster::check_croppable(format).is_ok()) && path.is_file()
}

fn format_by_name(path: &Path) -> Option<Format> {
    Format::named(path.extension()?.to_str()?)
}

impl Job<'_> {
    fn output(&self) -> Option<&PathBuf> {
        self.args.output.as_ref().filter(|_| !self.args.dry_run)
    }

    /// The output, if it stands for a folder.
    fn folder(&self) -> Option<&PathBuf> {
        let is_one_file = self.inputs == self.args.files && self.inputs.len() == 1;
        let ends_in_slash = |output: &Path| output.to_string_lossy().ends_with(std::path::is_separator);
        self.output().filter(|output| !is_one_file || ends_in_slash(output) || output.is_dir())
    }

    /// Returns the folders that are new, the innermost first.
    fn make_folder(&self) -> Result<Vec<&Path>> {
        let Some(folder) = self.folder() else { return Ok(Vec::new()) };
        let new = folder.ancestors().take_while(|folder| folder.symlink_metadata().is_err()).collect();
        std::fs::create_dir_all(folder)
            .map_err(|error| Error::from(error).within(format_args!("-o {} must be a folder", folder.display())))?;
        Ok(new)
    }

    fn tasks(&self) -> Result<Vec<Task>> {
        let Some(output) = self.folder() else {
            let task = |input: &PathBuf| Task { input: input.clone(), output: self.output().cloned() };
            return Ok(self.inputs.iter().map(task).collect());
        };
        let (mut names, mut tasks) = (HashSet::new(), Vec::new());
        for input in &self.inputs {
            let name = input
                .file_name()
                .filter(|name| *name != "-")
                .ok_or_else(|| Error::new("standard input has no name, so -o must name a file"))?;
            if !names.insert(name) {
                return Err(Error::new(format!(
                    "two inputs are named {}, and one folder cannot hold both",
                    name.display()
                )));
            }
            tasks.push(Task { input: input.clone(), output: Some(output.join(name)) });
        }
        Ok(tasks)
    }

    /// Returns the plot, if one is wanted.
    fn crop_each(&self, tasks: &[Task], report: &mut Report) -> Option<Plot> {
        let (mut plot, all) = (None, Bar::new("images"));
        let step = 4 * rayon::current_num_threads();
        for (index, some) in tasks.chunks(step).enumerate() {
            let crop = |task: &Task| {
                let (mut entry, mut plot) = (Entry::new(self.common.style()), None);
                let bar = if tasks.len() == 1 { Bar::new(&task.input.to_string_lossy()) } else { Bar::never() };
                let outcome = self.read(task, &bar, &mut entry).and_then(|(image, mask)| {
                    let record;
                    (record, plot) = self.choose(mask)?;
                    self.write(task, &image, &record, &bar, &mut entry)
                });
                outcome.unwrap_or_else(|error| entry.error(&task.input.to_string_lossy(), None, &error));
                (entry, plot)
            };
            for (entry, drawn) in some.par_iter().with_max_len(1).map(crop).collect::<Vec<_>>() {
                all.hidden(|| (report.print(entry), report.flush()));
                plot = drawn;
            }
            all.set((index * step + some.len()) as u64, tasks.len() as u64);
        }
        plot
    }

    /// If any image is bad, nothing is cut: the rectangle would not be known to lie inside it.
    fn crop_alike(&self, tasks: &[Task], report: &mut Report) -> Result<Option<Plot>> {
        let (mut shared, mut images) = (None::<Mask>, Vec::new());
        for task in tasks {
            let name = task.input.to_string_lossy();
            report.file(&name, |entry| {
                let (image, mask) = self.read(task, &Bar::new(&name), entry)?;
                match &mut shared {
                    Some(shared) => shared
                        .intersect(&mask)
                        .map_err(|error| Error::from(error).within("--common needs images of one size"))?,
                    None => shared = Some(mask),
                }
                images.push(image);
                Ok(())
            });
        }
        let shared = shared
            .filter(|_| images.len() == tasks.len())
            .ok_or_else(|| Error::new("--common: nothing was cut, as an image is at fault"))?;
        let (record, plot) = self.choose(shared)?;
        for (task, image) in tasks.iter().zip(&images) {
            let name = task.input.to_string_lossy();
            report.file(&name, |entry| self.write(task, image, &record, &Bar::new(&name), entry));
        }
        Ok(plot)
    }

    fn read(&self, task: &Task, bar: &Bar, entry: &mut Entry) -> Result<(Image, Mask)> {
        let (source, format) = self.args.input.open(&task.input)?;
        if let Some(output) = &task.output {
            raster::check_croppable(format)?;
            let is_renamed = output.extension() != task.input.extension();
            if is_renamed && format_by_name(output).is_some_and(|named| named != format) {
                return Err(Error::new(format!(
                    "crop keeps the image's format, which is not that of {}",
                    output.display()
                )));
            }
            // Fail before the work if the name is taken.
            self.common.draft(output)?;
        }
        let reading = Reading {
            rule: self.query.rule(),
            limits: self.args.input.limits(),
            progress: &|done, total| bar.set(done, total),
        };
        let mut grid = raster::read(&source, format, reading)?;
        entry.notes_of(&task.input.to_string_lossy(), &grid);
        self.query.prepare(&mut grid.image);
        let rule = if self.common.json { String::new() } else { grid.image.describe_rule() };
        Ok((
            Image { source, format, rule, georeference: grid.georeference, world_file: grid.world_file },
            grid.image.mask,
        ))
    }

    fn choose(&self, mask: Mask) -> Result<(Record, Option<Plot>)> {
        let record = self.query.solve(Subject::Mask(&mask))?.records.swap_remove(0);
        let plot = self.common.plot.as_ref().map(|_| {
            let mut plot = Plot::of_mask(Plot::EXTENT, &mask);
            record.outline().inspect(|&corners| plot.rectangle(corners, Colour::RESULT));
            plot.explain(Colour::RESULT, &record.pixels().map_or("nothing fits".into(), describe_pixels));
            plot
        });
        Ok((record, plot))
    }

    /// The crop's world file, ready to be committed, if the image has one.
    fn world_draft(&self, image: &Image, rect: Rect, output: &Path) -> Result<Option<Draft>> {
        let Some(world_file) = &image.world_file else { return Ok(None) };
        let draft = self.common.draft(&WorldFile::path_for(output))?;
        world_file.write_for_crop(rect, &draft)?;
        Ok(Some(draft))
    }

    fn write(&self, task: &Task, image: &Image, record: &Record, bar: &Bar, entry: &mut Entry) -> Result<()> {
        let rect = record.pixels();
        let output = task.output.as_ref().filter(|_| rect.is_some());
        let source = &*task.input.to_string_lossy();
        let mut world_file = None;
        if let Some((output, rect)) = output.zip(rect) {
            let draft = self.common.draft(output)?;
            let world_draft = self.world_draft(image, rect, output)?;
            let reading = Reading {
                rule: self.query.rule(),
                limits: self.args.input.limits(),
                progress: &|done, total| bar.set(done, total),
            };
            draft.checked(raster::crop(&image.source, image.format, reading, rect, &draft))?;
            draft.commit()?;
            world_file = world_draft.as_ref().map(|draft| draft.destination().to_owned());
            world_draft.map_or(Ok(()), Draft::commit)?;
            for leftover in leftovers(output, world_file.as_deref()) {
                let note = format!("{} was there before, and may be taken to describe the crop", leftover.display());
                entry.note(source, &note);
            }
            for lost in image.source.file().into_iter().flat_map(raster::uncopied_sidecars) {
                entry.note(source, format!("the crop gets no copy of {}", lost.display()));
            }
        }
        let map_corners = image.georeference.as_ref().zip(record.outline()).map(|(map, corners)| map.corners(corners));
        let output = output.map(|path| path.to_string_lossy().into());
        let object = Object { map_corners, output, ..Object::new(source, record) };
        entry.result(record.outcome(), &object, || {
            let written = object.output.as_ref().map_or(String::new(), |output| format!(" → {output}"));
            let placed = world_file.as_ref().map_or(String::new(), |path| format!(", world file {}", path.display()));
            format!(
                "{source}: {} ({}){written}{placed}",
                rect.map_or("nothing fits".into(), describe_pixels),
                image.rule
            )
        });
        Ok(())
    }
}
