//! Writes the OME-XML of a stack's crop, as the OME-TIFF specification and its schema define it.
//!
//! The new document is built from a list of elements that hold no picture. Regions, annotations
//! and embedded pixels are left out. So is whatever lies in the other files of a set, since a crop
//! must not point to uncropped planes.

use std::collections::BTreeSet;

use quick_xml::escape::escape;
use roxmltree::Node;

use crate::raster::metadata::{Filter, Loss};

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
pub fn of_stack(old: &str, file_name: &str, filter: &mut Filter) -> Option<String> {
    let document = crate::xml::parse(old).ok()?;
    let root = document.root_element();
    let mut writer = OmeWriter {
        own_id: own_id(root, file_name),
        xml: r#"<?xml version="1.0" encoding="UTF-8"?>"#.into(),
        texts: BTreeSet::new(),
        filter,
    };
    named(root, "Image").find(|&image| writer.is_own(image))?;
    writer.write(root, &[]);
    let OmeWriter { xml, texts, .. } = writer;
    (filter.keeps_together(texts.iter().map(|text| text.as_bytes()))).then_some(xml)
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

struct OmeWriter<'a, 'f> {
    own_id: Option<&'a str>,
    xml: String,
    /// The names and free texts that were written, which must be plain together too.
    texts: BTreeSet<&'a str>,
    filter: &'f mut Filter,
}

/// An axis of which this file holds only one index, with that index.
type SplitAxis = (char, u64);

impl<'a> OmeWriter<'a, '_> {
    /// Returns whether an element has planes in this file.
    fn is_own(&self, node: Node<'a, 'a>) -> bool {
        named(node, "TiffData").any(|data| {
            let id = named(data, "UUID").next();
            id.is_none_or(|id| id.text() == self.own_id)
        })
    }

    /// Returns the axes along which an image is spread over several files, the slowest first.
    fn split_axes(&self, pixels: Node<'a, 'a>) -> Vec<SplitAxis> {
        let (own, others): (Vec<_>, Vec<_>) =
            named(pixels, "TiffData").partition(|&data| self.is_own(data));
        let counts = own
            .iter()
            .map(|&data| number(data, "PlaneCount").unwrap_or(1));
        let own_planes = counts.fold(0, u64::saturating_add);
        let lengths = ['Z', 'C', 'T'].map(|axis| planes_along(pixels, axis));
        let mut planes = lengths.into_iter().fold(1, u64::saturating_mul);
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

    fn write(&mut self, node: Node<'a, 'a>, split: &[SplitAxis]) {
        let name = node.tag_name().name();
        let split = match name {
            "Pixels" => &self.split_axes(node),
            _ => split,
        };
        self.xml += &format!("<{name}");
        if let Some(space) = node.tag_name().namespace().filter(|_| name == "OME") {
            self.write_attribute("xmlns", space);
        }
        for old in node.attributes().filter(|old| old.namespace().is_none()) {
            match (name, old.name()) {
                ("OME", "UUID") => {}
                ("Plane", "PositionX" | "PositionY" | "PositionXUnit" | "PositionYUnit")
                    if !self.filter.is_uncut() =>
                {
                    self.filter.lose(Loss::Positions)
                }
                (_, key) => match self.new_value(node, key, split) {
                    Some(value) => self.xml += &format!(r#" {key}="{value}""#),
                    None => self.write_attribute(key, old.value()),
                },
            }
        }
        self.xml.push('>');
        if let Some(date) = node.text().filter(|_| name == "AcquisitionDate")
            && self.keeps(date)
        {
            self.xml += &escape(date);
        }
        self.write_children(node, split);
        self.xml += &format!("</{name}>");
    }

    fn write_children(&mut self, node: Node<'a, 'a>, split: &[SplitAxis]) {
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
            } else if kept.is_some_and(|kept| kept.1.contains(&name)) {
                self.write(child, split);
            } else if name != "UUID" && (child.has_children() || child.attributes().len() > 0) {
                self.filter.lose(Loss::OmeExtras);
            }
        }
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

    fn write_attribute(&mut self, key: &'a str, value: &'a str) {
        if self.keeps(key) && self.keeps(value) {
            self.xml += &format!(r#" {key}="{}""#, escape(value));
        }
    }

    /// Returns whether a text is plain. A short number, or an ID such as `Channel:0:1`, always is.
    fn keeps(&mut self, text: &'a str) -> bool {
        const LONGEST_NUMBER: usize = 32;
        let is_id = text.split_once(':').is_some_and(|(kind, numbers)| {
            matches!(kind, "Image" | "Pixels" | "Channel")
                && numbers.split(':').all(|part| part.parse::<u32>().is_ok())
        });
        if text.len() <= LONGEST_NUMBER && (is_id || text.parse::<f64>().is_ok()) {
            return true;
        }
        if !self.texts.contains(text) && !self.filter.keeps_text(text.as_bytes()) {
            return false;
        }
        self.texts.insert(text);
        true
    }
}
