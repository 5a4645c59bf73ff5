//! The search for the largest box in a stack.
//!
//! A box has options of its own, whose sizes and points have three numbers. All others go to a
//! [`Request`], whose table says which of them apply.

use std::fmt;

use inrect::grid::voxels::{self, Cuboid};
use inrect::grid::{Labels, Mask};
use inrect_data::pixels::{ClassifiedImage, PixelRule};
use inrect_data::{Diagnostic, Result};
use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::query::Cancel;
use crate::request::{Request, Task, Value, read_switch};
use crate::result::Outcome;

/// What is asked of every stack.
pub struct BoxSearch {
    request: Request,
    options: voxels::Options,
}

/// The largest box of a stack or of one label, or the finding that nothing fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BoxRecord {
    pub label: Option<i64>,
    pub found: Option<Cuboid>,
}

/// The slices of a stack.
#[derive(Default)]
pub struct Volume {
    pub masks: Vec<Mask>,
    labels: Vec<Labels>,
    /// Which voxels count as outside, in words.
    pub rule: String,
    pub warnings: Vec<Diagnostic>,
}

impl Volume {
    /// Takes slices that were classified by [`BoxSearch::pixel_rule`].
    pub fn new(slices: Vec<ClassifiedImage>) -> Self {
        let mut volume = Self::default();
        for slice in slices {
            if volume.masks.is_empty() {
                volume.rule = slice.rule;
            }
            volume.masks.push(match &slice.labels {
                Some(labels) => labels.union(slice.mask.width(), slice.mask.height()),
                None => slice.mask,
            });
            volume.labels.extend(slice.labels);
            volume.warnings.extend(slice.warnings);
        }
        volume
    }
}

impl BoxSearch {
    /// The options that are not read through the table.
    pub const OWN_OPTIONS: [&str; 4] = ["cube", "min_size", "max_size", "contains"];

    /// Fails if an option does not apply to a box, or if the options contradict each other.
    pub fn new<'a>(given: impl IntoIterator<Item = (&'a str, Value)>) -> Result<Self> {
        let (mut request, mut options) = (Request::new(Task::Box), voxels::Options::new());
        for (name, value) in given {
            let Some(name) = Self::OWN_OPTIONS.into_iter().find(|&own| own == name) else {
                request.set(name, value)?;
                continue;
            };
            let changed = match name {
                "cube" => read_switch(&value).map(|is_cube| options.cube(is_cube)),
                "min_size" => size(&value).map(|size| options.min_size(size)),
                "max_size" => size(&value).map(|size| options.max_size(size)),
                _ => voxel(&value).map(|voxel| options.contains(voxel)),
            };
            options = changed.map_err(|error| error.of_option(name))?;
        }
        request.check()?;
        options.check()?;
        Ok(Self { request, options })
    }

    /// Makes the search stop with an error soon after `is_wanted` returns true.
    pub fn cancelled_when(self, is_wanted: Cancel) -> Self {
        Self {
            options: self.options.cancel_when(move || is_wanted()),
            ..self
        }
    }

    /// Returns the rule that says which pixels of each slice are inside.
    pub fn pixel_rule(&self) -> PixelRule {
        self.request.pixel_rule()
    }

    /// Returns one record, or one for each label in rising order.
    pub fn solve(&self, volume: &Volume) -> Result<Vec<BoxRecord>> {
        if !self.request.each_label {
            let found = voxels::find(&volume.masks, &self.options)?;
            return Ok(vec![BoxRecord { label: None, found }]);
        }
        let by_label = voxels::find_each_label(&volume.labels, &self.options)?;
        let record_of = |(label, found)| BoxRecord {
            label: Some(label),
            found,
        };
        Ok(by_label.into_iter().map(record_of).collect())
    }
}

fn size(value: &Value) -> Result<[usize; 3]> {
    three_numbers(value, &['x', 'X', '×'])
        .ok_or_else(|| value.is_not("a width, a height and a depth in voxels, such as 9x12x4"))
}

fn voxel(value: &Value) -> Result<[usize; 3]> {
    three_numbers(value, &[','])
        .ok_or_else(|| value.is_not("the x, y and z of a voxel, such as 14,3,0"))
}

/// Reads three whole numbers of 0 or more. Infinity stands for the greatest.
fn three_numbers(value: &Value, separators: &[char]) -> Option<[usize; 3]> {
    let whole = |text: &str| {
        let number: f64 = text.trim().parse().ok()?;
        (number >= 0.0 && number.floor() == number).then_some(number as usize)
    };
    let numbers: Option<Vec<usize>> = match value {
        Value::List(items) => items.iter().map(|item| whole(&item.to_text())).collect(),
        other => other.to_text().split(separators).map(whole).collect(),
    };
    numbers?.try_into().ok()
}

impl BoxRecord {
    pub fn outcome(&self) -> Outcome {
        match self.found {
            Some(_) => Outcome::Found,
            None => Outcome::NothingFits,
        }
    }
}

impl fmt::Display for BoxRecord {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(label) = self.label {
            write!(out, "label {label}: ")?;
        }
        let Some(found @ Cuboid { x, y, z, .. }) = self.found else {
            return write!(out, "nothing fits");
        };
        write!(out, "{}×{}×{} ", found.width, found.height, found.depth)?;
        write!(out, "at {x},{y},{z}, volume {}", found.volume())
    }
}

/// A miss has only its label, and a volume of 0.
impl Serialize for BoxRecord {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        if let Some(label) = self.label {
            map.serialize_entry("label", &label)?;
        }
        if let Some(found) = self.found {
            for (name, number) in [
                ("x", found.x),
                ("y", found.y),
                ("z", found.z),
                ("width", found.width),
                ("height", found.height),
                ("depth", found.depth),
            ] {
                map.serialize_entry(name, &number)?;
            }
        }
        map.serialize_entry("volume", &self.found.map_or(0, |found| found.volume()))?;
        map.end()
    }
}
