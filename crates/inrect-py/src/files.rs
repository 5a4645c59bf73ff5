//! Reads a region or obstacles from a file, as the command does.

use std::path::{Path, PathBuf};

use inrect_data::pixels::PixelRule;
use inrect_data::{AttributeTable, Diagnostic, Error, Limits, Result, SvgUnits};
use inrect_io::raster::{self, Choice, Grid, Raster};
use inrect_io::{Format, Source, detect, vector};
use inrect_query::{Geometries, Request};
use pyo3::prelude::*;

use crate::images::{ClassifiedMask, read_options};
use crate::spelling::{Keywords, exception};

/// What a file holds, and the reader's notes on it.
#[pyclass(frozen, module = "inrect._native")]
pub struct File {
    pub content: Content,
    /// The attributes that were asked for, if the file holds obstacles.
    pub table: AttributeTable,
    #[pyo3(get)]
    notes: Vec<String>,
}

pub enum Content {
    /// The pixels that are inside by the request's rule.
    Mask(ClassifiedMask),
    Geometries(Geometries),
}

impl File {
    /// Reads a region, which is one mask or one feature, or else obstacles or lines to align to,
    /// which are any number of features. The request says which pixels are inside, and in which
    /// units an SVG is read.
    pub fn read(
        py: Python,
        path: &Path,
        request: &Request,
        as_obstacles: bool,
        as_centre_lines: bool,
        columns: &[String],
        axes: Option<&str>,
    ) -> PyResult<Self> {
        let svg_units = if as_obstacles {
            request.svg_units_of_obstacles()
        } else {
            request.svg_units_of_regions()
        };
        let options = vector::ReadOptions {
            as_obstacles,
            as_centre_lines,
            svg_units,
            attributes: !columns.is_empty(),
            all_fields: !columns.is_empty(),
            ..vector::ReadOptions::new(Limits::DEFAULT)
        };
        let (content, table, notes) = py
            .detach(|| read_content(path, options, &request.pixel_rule(), columns, axes))
            .map_err(|error| exception(error.within(path.display())))?;
        Ok(Self {
            content,
            table,
            notes: notes.iter().map(|note| note.worded(&Keywords)).collect(),
        })
    }
}

/// Tells whether a file that Pillow has opened has several pages. A file that we cannot read is not
/// known to have several.
#[pyfunction]
pub fn has_several_pages(py: Python, path: PathBuf) -> bool {
    let has_several = || -> Result<bool> {
        let source = source_of(&path)?;
        Ok(raster::has_several_pages(
            &source,
            detect(&source)?,
            Limits::DEFAULT,
        ))
    };
    py.detach(|| has_several().unwrap_or(false))
}

pub fn source_of(path: &Path) -> Result<Source> {
    // A bare dash would be standard input.
    Source::new(&Path::new(".").join(path))
}

/// Reads a file that must be a raster, and classifies its pixels by the rule.
pub fn read_raster(path: &Path, rule: &PixelRule) -> Result<Grid> {
    let source = source_of(path)?;
    classify_raster(&source, detect(&source)?, Choice::default(), rule)
}

/// Classifies each frame of a raster by the rule.
pub fn read_frames(source: Source, axes: Option<&str>, rule: &PixelRule) -> Result<raster::Frames> {
    raster::read_frames(
        &source,
        detect(&source)?,
        choice_of(axes)?,
        read_options(rule),
    )
}

fn choice_of(axes: Option<&str>) -> Result<Choice> {
    Ok(Choice {
        axes: axes.map(str::parse).transpose()?,
        page: None,
    })
}

fn classify_raster(
    source: &Source,
    format: Format,
    choice: Choice,
    rule: &PixelRule,
) -> Result<Grid> {
    let raster = Raster::open(source, format, choice, Limits::DEFAULT)?;
    raster::read(&raster, read_options(rule))
}

fn read_content(
    path: &Path,
    options: vector::ReadOptions,
    rule: &PixelRule,
    columns: &[String],
    axes: Option<&str>,
) -> Result<(Content, AttributeTable, Vec<Diagnostic>)> {
    let source = source_of(path)?;
    let format = detect(&source)?;
    let choice = choice_of(axes)?;
    if !format.is_vector() && !options.as_obstacles {
        let grid = classify_raster(&source, format, choice, rule)?;
        let mask = ClassifiedMask::new(grid.image, grid.georeference);
        return Ok((Content::Mask(mask), AttributeTable::default(), grid.notes));
    }
    choice.refuse_for("polygons")?;
    let svg_units = if format == Format::Svg {
        options.svg_units
    } else {
        SvgUnits::Any
    };
    let mut layer = vector::open(
        &source,
        format,
        vector::ReadOptions {
            svg_units,
            ..options
        },
    )?;
    let (list, table) = layer.read_all(columns)?;
    if list.len() != 1 && !options.as_obstacles {
        let count = list.len();
        return Err(Error::new(format!(
            "this holds {count} features, not one: pass its path to inrect.find_many"
        )));
    }
    let coordinates = layer.coordinates();
    Ok((
        Content::Geometries(Geometries { list, coordinates }),
        table,
        layer.notes,
    ))
}
