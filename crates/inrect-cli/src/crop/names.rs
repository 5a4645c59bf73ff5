//! Which images are cut, and where their crops go.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use inrect_data::{Error, Result};
use inrect_io::Format;
use inrect_io::raster::COMMON_FORMATS;
use inrect_io::raster::sidecars::world_file;
use inrect_query::Request;

use crate::args::Crop;

/// An input, and where its crop goes unless this is a dry run.
pub struct CropPaths {
    pub input: PathBuf,
    pub output: Option<PathBuf>,
}

/// The inputs of a run, and the rules that name their crops.
pub struct Names<'a> {
    args: &'a Crop,
    pub inputs: Vec<PathBuf>,
    is_rotated: bool,
    /// Whether an image may give several crops.
    pub is_numbered: bool,
}

impl<'a> Names<'a> {
    pub fn new(args: &'a Crop, request: &Request) -> Result<Self> {
        let is_numbered = request.each_part || request.is_ranked();
        Ok(Self {
            args,
            inputs: images_in(&args.files)?,
            is_rotated: request.is_rotated(),
            is_numbered,
        })
    }

    fn output(&self) -> Option<&PathBuf> {
        self.args.output.as_ref().filter(|_| !self.args.dry_run)
    }

    /// Returns the output if it stands for a folder.
    fn folder(&self) -> Option<&PathBuf> {
        let is_one_file =
            self.inputs == self.args.files && self.inputs.len() == 1 && !self.is_numbered;
        self.output()
            .filter(|output| !is_one_file || is_folder(output))
    }

    /// Makes the output's folder. Returns the folders that are new, the innermost first.
    pub fn make_folder(&self) -> Result<Vec<&Path>> {
        let Some(folder) = self.folder() else {
            return Ok(Vec::new());
        };
        let new = folder
            .ancestors()
            .take_while(|folder| folder.symlink_metadata().is_err())
            .collect();
        std::fs::create_dir_all(folder).map_err(|error| {
            Error::from(error).within(format_args!("-o {} must be a folder", folder.display()))
        })?;
        Ok(new)
    }

    pub fn all_paths(&self) -> Result<Vec<CropPaths>> {
        let Some(folder) = self.folder() else {
            let paths_of = |input: &PathBuf| CropPaths {
                input: input.clone(),
                output: self.output().cloned(),
            };
            return checked(self.inputs.iter().map(paths_of).collect());
        };
        if folder.as_os_str() == "-"
            || self.is_numbered && !is_folder(folder) && format_by_name(folder).is_some()
        {
            return Err(Error::new(format!(
                "-o {}: several crops need a folder",
                folder.display()
            )));
        }
        let (mut names, mut all_paths) = (HashSet::new(), Vec::new());
        for input in &self.inputs {
            let name = self.name_for(input)?;
            if !names.insert(name.clone()) {
                let name = name.display();
                return Err(Error::new(format!(
                    "two crops would be named {name}, and one folder cannot hold both"
                )));
            }
            all_paths.push(CropPaths {
                input: input.clone(),
                output: Some(folder.join(name)),
            });
        }
        checked(all_paths)
    }

    fn name_for(&self, input: &Path) -> Result<PathBuf> {
        let name = input.file_name().filter(|name| *name != "-");
        let name = Path::new(
            name.ok_or_else(|| Error::new("standard input has no name, so -o must name a file"))?,
        );
        let own = format_by_name(name);
        let instead = match own {
            Some(Format::Bmp | Format::Pnm) if self.is_rotated => Some(Format::Png),
            Some(Format::Npy) if self.is_rotated => Some(Format::Tiff),
            _ => None,
        };
        let other = self
            .args
            .output_format
            .or(instead)
            .filter(|&format| Some(format) != own);
        let extension = COMMON_FORMATS
            .iter()
            .find(|(format, _)| Some(*format) == other);
        Ok(extension.map_or(name.into(), |(_, extension)| name.with_extension(extension)))
    }

    /// Returns the format of a crop. It is the image's own, unless another was asked for or the
    /// output has another extension than the input.
    pub fn format_of(&self, output: &Path, input: &Path, own: Format) -> Result<Format> {
        match (self.args.output_format, format_by_name(output)) {
            (Some(asked), Some(named)) if asked != named => Err(Error::option(
                "output_format",
                format!("it is not that of {}", output.display()),
            )),
            (asked, named) => Ok(asked
                .or(named.filter(|_| output.extension() != input.extension()))
                .unwrap_or(own)),
        }
    }

    /// Returns the path of one of several crops. `number` counts from 1.
    pub fn numbered(&self, output: &Path, number: usize) -> PathBuf {
        let mut name = output.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        if let Some(extension) = output.extension() {
            name.push(".");
            name.push(extension);
        }
        if self.is_numbered {
            output.with_file_name(name)
        } else {
            output.into()
        }
    }
}

fn is_folder(output: &Path) -> bool {
    output.as_os_str() != "-"
        && (output.to_string_lossy().ends_with(std::path::is_separator) || output.is_dir())
}

fn checked(all_paths: Vec<CropPaths>) -> Result<Vec<CropPaths>> {
    check_world_files_differ(&all_paths)?;
    Ok(all_paths)
}

/// Replaces each folder by the images that lie directly in it, sorted by name.
fn images_in(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut images = Vec::new();
    for path in paths {
        if !path.is_dir() {
            images.push(path.clone());
            continue;
        }
        let entries = path.read_dir().and_then(|entries| {
            entries
                .map(|entry| Ok(entry?.path()))
                .collect::<std::io::Result<Vec<_>>>()
        });
        let mut found = entries.map_err(|error| Error::from(error).within(path.display()))?;
        let is_hidden = |file: &Path| {
            file.file_name()
                .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
        };
        found.retain(|file| !is_hidden(file) && is_image(file));
        if found.is_empty() {
            return Err(Error::new("the folder holds no image").within(path.display()));
        }
        found.sort();
        images.extend(found);
    }
    Ok(images)
}

/// Fails on crops such as a.jpg and a.jpeg, which would both be placed by a.jgw.
fn check_world_files_differ(all_paths: &[CropPaths]) -> Result<()> {
    let mut owners = HashMap::new();
    for CropPaths { input, output } in all_paths {
        let Some(path) = output.as_deref().map(world_file::path_for) else {
            continue;
        };
        if let Some(other) = owners.insert(path.clone(), input)
            && [other, input]
                .into_iter()
                .any(|image| world_file::path_beside(image).is_some())
        {
            let [other, input, path] = [other, input, &path].map(|path| path.display());
            return Err(Error::new(format!(
                "the crops of {other} and {input} would share the world file {path}"
            )));
        }
    }
    Ok(())
}

fn is_image(path: &Path) -> bool {
    format_by_name(path).is_some_and(Format::is_image) && path.is_file()
}

pub fn format_by_name(path: &Path) -> Option<Format> {
    Format::named(path.extension()?.to_str()?)
}
