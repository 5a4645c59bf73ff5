//! Writes the OME-XML of a crop, as the OME-TIFF specification and its schema define it.
//!
//! The new document is built from a list of elements that hold no picture. Regions, annotations
//! and embedded pixels are left out. So is whatever lies in the other files of a set, since a crop
//! must not point to uncropped planes.

use std::collections::BTreeSet;
use std::ops::Range;

use roxmltree::Node;

use super::ome_element::{Element, TEXT};
use super::page::{Chain, Page};
use crate::raster::metadata::{Filter, Loss};
use crate::{Error, Result};

/// The elements that a crop keeps, by their parent.
const KEPT: [(&str, &[&str]); 4] = [
    ("OME", &["Instrument", "Image"]),
    ("Instrument", &["Microscope", "Objective"]),
    (
        "Image",
        &[
            "AcquisitionDate",
            "InstrumentRef",
            "ObjectiveSettings",
            "Pixels",
        ],
    ),
    ("Pixels", &["Channel", "TiffData", "Plane"]),
];

/// Returns the OME-XML for a crop of all pages, or `None` if no image of it lies in this file.
pub fn of_stack(old: &str, first: &Page, filter: &mut Filter) -> Result<Option<String>> {
    let Ok(document) = crate::xml::parse(old) else {
        return Ok(None);
    };
    let root = document.root_element();
    let chain = Chain::of(first.directory.file)?;
    // A crop that is not converted has its masks between its pages, where OME expects none.
    if (chain.has_masks() || first.mask.is_some()) && !filter.resets_orientation {
        return Err(refusal("an OME stack with masks cannot be cropped"));
    }
    let mut copier = Copier {
        own_id: own_id(root, first.file_name),
        skipped: chain.others,
        filter,
    };
    let new = copier.copy(root, &[])?;
    let has_image = new.children.iter().any(|child| child.name == "Image");
    Ok(has_image.then(|| new.to_document(filter)))
}

/// Returns minimal OME-XML for the crop of one page. The image that the page belongs to gives the
/// type and the size of a pixel.
pub fn of_page(old: &str, page: &Page, filter: &mut Filter) -> Option<String> {
    const COPIED: [&str; 6] = [
        "Type",
        "SignificantBits",
        "PhysicalSizeX",
        "PhysicalSizeXUnit",
        "PhysicalSizeY",
        "PhysicalSizeYUnit",
    ];
    let document = crate::xml::parse(old).ok()?;
    let old = pixels_of(document.root_element(), page).filter(|old| old.has_attribute("Type"))?;
    let bands = page.image.bands();
    let planes = if filter.resets_orientation {
        1
    } else {
        page.image.grid.planes
    };
    let element = |name, attributes: &[(&'static str, &str)], children| Element {
        name,
        attributes: Vec::from_iter(attributes.iter().map(|&(key, value)| (key, value.into()))),
        children,
    };
    let channel = [
        ("ID", "Channel:0:0"),
        ("SamplesPerPixel", &bands.to_string()),
    ];
    let children = vec![
        element("Channel", &channel, Vec::new()),
        element("TiffData", &[("IFD", "0"), ("PlaneCount", "1")], Vec::new()),
    ];
    let layout = [
        ("ID", "Pixels:0"),
        ("DimensionOrder", "XYCZT"),
        ("Interleaved", &(bands > planes).to_string()),
        ("SizeX", &filter.rect.width.to_string()),
        ("SizeY", &filter.rect.height.to_string()),
        ("SizeC", &bands.to_string()),
        ("SizeZ", "1"),
        ("SizeT", "1"),
    ];
    let mut pixels = element("Pixels", &layout, children);
    let copy = |key| Some((key, old.attribute(key)?.into()));
    pixels
        .attributes
        .extend(COPIED.into_iter().filter_map(copy));
    let image = element("Image", &[("ID", "Image:0")], vec![pixels]);
    let schema = ("xmlns", "http://www.openmicroscopy.org/Schemas/OME/2016-06");
    filter.lose(Loss::OmeDetails);
    Some(element("OME", &[schema], vec![image]).to_document(filter))
}

/// Returns the `Pixels` that list a page. If none do, the file's first page belongs to the first
/// that have its size.
fn pixels_of<'a>(root: Node<'a, 'a>, page: &Page) -> Option<Node<'a, 'a>> {
    let own_id = own_id(root, page.file_name);
    let size = [page.image.grid.width, page.image.grid.height].map(|side| Some(side as u64));
    let has_size = |&pixels: &Node| ["SizeX", "SizeY"].map(|key| number(pixels, key)) == size;
    let candidates = Vec::from_iter(named(root, "Pixels").filter(has_size));
    let listing = candidates.iter().find(|&&pixels| {
        own_data(pixels, own_id).any(|data| directories(data).contains(&page.position))
    });
    listing
        .or(candidates.first().filter(|_| page.position == 0))
        .copied()
}

fn refusal(cause: &str) -> Error {
    Error::new(cause).advise("page", "picks one frame")
}

/// Returns the lengths of the axes along which the planes run. Several images make one more axis.
pub fn axes(text: &str) -> Vec<u64> {
    let Ok(document) = crate::xml::parse(text) else {
        return Vec::new();
    };
    let all = Vec::from_iter(named(document.root(), "Pixels"));
    let of_first = all.iter().take(1);
    let lengths =
        of_first.flat_map(|&pixels| ['Z', 'C', 'T'].map(|axis| planes_along(pixels, axis)));
    lengths.chain([all.len() as u64]).collect()
}

/// Returns whether a Modulo annotation divides one of the axes in two.
pub fn has_modulo_axis(text: &str) -> bool {
    let names = ["ModuloAlongZ", "ModuloAlongC", "ModuloAlongT"];
    crate::xml::parse(text).is_ok_and(|document| {
        (names.into_iter()).any(|name| named(document.root(), name).next().is_some())
    })
}

fn named<'a>(node: Node<'a, 'a>, name: &'static str) -> impl Iterator<Item = Node<'a, 'a>> {
    node.descendants()
        .filter(move |node| node.tag_name().name() == name)
}

fn number(node: Node, name: &str) -> Option<u64> {
    node.attribute(name)?.parse().ok()
}

/// Returns the number of planes along an axis. The bands of one plane count as channels too.
fn planes_along(pixels: Node, axis: char) -> u64 {
    let bands = named(pixels, "Channel").find_map(|channel| number(channel, "SamplesPerPixel"));
    let size = number(pixels, &format!("Size{axis}")).unwrap_or(1);
    size / bands.filter(|_| axis == 'C').unwrap_or(1).max(1)
}

/// Returns the UUID by which the document refers to this file.
fn own_id<'a>(root: Node<'a, 'a>, file_name: &str) -> Option<&'a str> {
    let ids = BTreeSet::from_iter(named(root, "UUID").filter_map(|id| id.text()));
    let by_name = || {
        named(root, "UUID")
            .find(|id| id.attribute("FileName") == Some(file_name))?
            .text()
    };
    let only = ids.first().copied().filter(|_| ids.len() == 1);
    root.attribute("UUID")
        .filter(|id| ids.contains(id))
        .or_else(by_name)
        .or(only)
}

/// Returns the `TiffData` within an element whose planes lie in the file with this UUID.
fn own_data<'a>(node: Node<'a, 'a>, own_id: Option<&str>) -> impl Iterator<Item = Node<'a, 'a>> {
    named(node, "TiffData").filter(move |&data| {
        let id = named(data, "UUID").next();
        id.is_none_or(|id| id.text() == own_id)
    })
}

/// Returns the positions of the directories that a `TiffData` refers to. Without a count it stands
/// for one plane if it names a directory, and otherwise for all planes of its image.
fn directories(data: Node) -> Range<u64> {
    let first = number(data, "IFD");
    let stated = number(data, "PlaneCount").or(number(data, "NumPlanes"));
    let count = stated
        .or(first.map(|_| 1))
        .or_else(|| data.parent().map(count_planes));
    let first = first.unwrap_or(0);
    first..first.saturating_add(count.unwrap_or(1))
}

fn count_planes(pixels: Node) -> u64 {
    let lengths = ['Z', 'C', 'T'].map(|axis| planes_along(pixels, axis));
    lengths.into_iter().fold(1, u64::saturating_mul)
}

/// Copies the elements that the crop of a stack keeps, and brings their attributes up to date.
struct Copier<'a, 'f> {
    own_id: Option<&'a str>,
    /// The positions of the directories that the crop leaves out, in rising order.
    skipped: Vec<u64>,
    filter: &'f mut Filter,
}

/// An axis of which this file holds only one index, with that index.
type SplitAxis = (char, u64);

impl<'a> Copier<'a, '_> {
    /// Returns whether an element has planes in this file.
    fn is_own(&self, node: Node<'a, 'a>) -> bool {
        own_data(node, self.own_id).next().is_some()
    }

    fn count_skipped_before(&self, position: u64) -> u64 {
        self.skipped.partition_point(|&other| other < position) as u64
    }

    /// Returns whether the crop leaves out an image's planes. Fails if it would keep only some.
    fn is_preview(&self, image: Node<'a, 'a>) -> Result<bool> {
        let (mut has_previews, mut has_pages) = (false, false);
        for Range { start, end } in own_data(image, self.own_id).map(directories) {
            let skipped = self.count_skipped_before(end) - self.count_skipped_before(start);
            has_previews |= skipped > 0;
            has_pages |= skipped < end - start;
        }
        if has_previews && has_pages {
            return Err(refusal(
                "an OME image has both pages and previews among its planes",
            ));
        }
        Ok(has_previews)
    }

    /// Returns the axes along which an image is spread over several files, the slowest first.
    fn split_axes(&self, pixels: Node<'a, 'a>) -> Vec<SplitAxis> {
        let (own, others): (Vec<_>, Vec<_>) =
            named(pixels, "TiffData").partition(|&data| self.is_own(data));
        let counts = own
            .iter()
            .map(|&data| number(data, "PlaneCount").unwrap_or(1));
        let own_planes = counts.fold(0, u64::saturating_add);
        let mut planes = count_planes(pixels);
        let order = pixels.attribute("DimensionOrder").unwrap_or_default();
        let mut split = Vec::new();
        for axis in order.chars().rev().take(3).filter(|_| !others.is_empty()) {
            let index_of = |&data: &Node| number(data, &format!("First{axis}")).unwrap_or(0);
            let indices = Vec::from_iter(BTreeSet::from_iter(own.iter().map(index_of)));
            let fewer = planes / planes_along(pixels, axis).max(1);
            if let [index] = indices[..]
                && fewer >= own_planes
            {
                split.push((axis, index));
                planes = fewer;
            }
        }
        split
    }

    fn copy(&mut self, node: Node<'a, 'a>, split: &[SplitAxis]) -> Result<Element<'a>> {
        let name = node.tag_name().name();
        let split = match name {
            "Pixels" => &self.split_axes(node),
            _ => split,
        };
        let mut attributes = Vec::new();
        if let Some(space) = node.tag_name().namespace().filter(|_| name == "OME") {
            attributes.push(("xmlns", space.into()));
        }
        for old in node.attributes().filter(|old| old.namespace().is_none()) {
            match (name, old.name()) {
                ("OME", "UUID") => {}
                ("Plane", "PositionX" | "PositionY" | "PositionXUnit" | "PositionYUnit")
                    if !self.filter.is_uncut() =>
                {
                    self.filter.lose(Loss::Positions)
                }
                (_, key) => {
                    let new = self.new_value(node, key, split);
                    attributes.push((key, new.unwrap_or_else(|| old.value().into())));
                }
            }
        }
        if let Some(date) = node.text().filter(|_| name == "AcquisitionDate") {
            attributes.push((TEXT, date.into()));
        }
        Ok(Element {
            name,
            attributes,
            children: self.copy_children(node, split)?,
        })
    }

    fn copy_children(
        &mut self,
        node: Node<'a, 'a>,
        split: &[SplitAxis],
    ) -> Result<Vec<Element<'a>>> {
        let mut children = Vec::new();
        let kept = KEPT.iter().find(|kept| kept.0 == node.tag_name().name());
        let mut channels = 0;
        for child in node.children().filter(Node::is_element) {
            let name = child.tag_name().name();
            let is_here = match name {
                "Image" | "TiffData" => self.is_own(child),
                "Channel" => {
                    channels += 1;
                    (split.iter()).all(|&(axis, index)| axis != 'C' || index + 1 == channels)
                }
                "Plane" => (split.iter())
                    .all(|&(axis, index)| number(child, &format!("The{axis}")) == Some(index)),
                _ => true,
            };
            if !is_here {
                self.filter.lose(Loss::OmeLinks);
            } else if name == "Image" && self.is_preview(child)? {
                self.filter.lose(Loss::Preview);
            } else if kept.is_some_and(|kept| kept.1.contains(&name)) {
                children.push(self.copy(child, split)?);
            } else if name != "UUID" && (child.has_children() || child.attributes().len() > 0) {
                self.filter.lose(Loss::OmeExtras);
            }
        }
        Ok(children)
    }

    /// Returns the value of an attribute, if the crop changes it.
    fn new_value(&self, node: Node, key: &str, split: &[SplitAxis]) -> Option<String> {
        let is_of_split = |prefix| {
            split
                .iter()
                .any(|(axis, _)| key == format!("{prefix}{axis}"))
        };
        Some(match key {
            "SizeX" => self.filter.rect.width.to_string(),
            "SizeY" => self.filter.rect.height.to_string(),
            "IFD" => {
                let old = number(node, key)?;
                (old - self.count_skipped_before(old)).to_string()
            }
            "BigEndian" => "false".into(),
            // A crop whose pixels are converted has its bands interleaved.
            "Interleaved" if self.filter.resets_orientation => "true".into(),
            "SizeC" if is_of_split("Size") => {
                (number(node, key)? / planes_along(node, 'C').max(1)).to_string()
            }
            _ if is_of_split("Size") => "1".into(),
            _ if is_of_split("First") || is_of_split("The") => "0".into(),
            _ => return None,
        })
    }
}
