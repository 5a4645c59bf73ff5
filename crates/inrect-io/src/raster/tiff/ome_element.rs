//! Writes a tree of OME elements as XML, without the attributes that may hold a picture.

use std::collections::{BTreeMap, BTreeSet};

use quick_xml::escape::escape;

use crate::raster::metadata::entries::{self, Entry};
use crate::raster::metadata::{Filter, Loss};

/// An element's text is listed among its attributes, under this name.
pub const TEXT: &str = "";

/// The attributes that give the axes and the calibration, without their axis and `Unit`.
const STRUCTURE: [&str; 19] = [
    "xmlns",
    "DimensionOrder",
    "Type",
    "PixelType",
    "SignificantBits",
    "Interleaved",
    "BigEndian",
    "Size",
    "PhysicalSize",
    "TimeIncrement",
    "SamplesPerPixel",
    "IFD",
    "First",
    "PlaneCount",
    "NumPlanes",
    "The",
    "Delta",
    "ExposureTime",
    "Position",
];

/// The elements whose ID nothing in a crop refers to, so that it can be replaced.
const NUMBERED: [&str; 3] = ["Image", "Pixels", "Channel"];

pub struct Element<'a> {
    pub name: &'a str,
    pub attributes: Vec<(&'a str, String)>,
    pub children: Vec<Element<'a>>,
}

/// The name of an element and that of an attribute. All values of one kind, such as the names of
/// all images, are kept or dropped together.
type Kind<'a> = (&'a str, &'a str);

impl Element<'_> {
    /// Returns the document that has this element as its root.
    pub fn to_document(&self, filter: &mut Filter) -> String {
        let mut texts = BTreeMap::new();
        self.collect_texts(&mut texts);
        let entries = Vec::from_iter(texts.iter().map(|(&(_, key), values)| Entry {
            key: key.into(),
            value: Vec::from_iter(values.iter().copied()).join("\n"),
            is_structure: is_structure(key),
        }));
        let mut dropped = BTreeSet::new();
        for (kind, is_kept) in texts.into_keys().zip(entries::kept(&entries)) {
            if !is_kept {
                dropped.insert(kind);
                filter.lose(Loss::Entries);
            }
        }
        let mut xml = r#"<?xml version="1.0" encoding="UTF-8"?>"#.into();
        self.write(&dropped, &mut xml);
        xml
    }

    fn collect_texts<'a>(&'a self, texts: &mut BTreeMap<Kind<'a>, BTreeSet<&'a str>>) {
        for (key, value) in &self.attributes {
            let values = texts.entry((self.name, key)).or_default();
            if !is_number_or_id(value) {
                values.insert(value);
            }
        }
        for child in &self.children {
            child.collect_texts(texts);
        }
    }

    fn write(&self, dropped: &BTreeSet<Kind>, xml: &mut String) {
        let name = self.name;
        if dropped.contains(&(name, TEXT)) {
            return;
        }
        *xml += &format!("<{name}");
        let mut text = "";
        for (key, value) in &self.attributes {
            if *key == TEXT {
                text = value;
            } else if !dropped.contains(&(name, key)) {
                *xml += &format!(r#" {key}="{}""#, escaped(value));
            } else if *key == "ID" && NUMBERED.contains(&name) {
                // The schema requires an ID, and the element's offset is a unique one.
                *xml += &format!(r#" ID="{name}:{}""#, xml.len());
            }
        }
        *xml += &format!(">{}", escaped(text));
        for child in &self.children {
            child.write(dropped, xml);
        }
        *xml += &format!("</{name}>");
    }
}

/// Escapes a text into ASCII, since readers of TIFF disagree on the encoding of anything else.
fn escaped(text: &str) -> String {
    let mut ascii = String::new();
    for letter in escape(text).chars() {
        if letter.is_ascii() {
            ascii.push(letter);
        } else {
            ascii += &format!("&#{};", u32::from(letter));
        }
    }
    ascii
}

fn is_structure(key: &str) -> bool {
    let key = key.strip_suffix("Unit").unwrap_or(key);
    STRUCTURE.contains(&key.strip_suffix(['X', 'Y', 'Z', 'C', 'T']).unwrap_or(key))
}

/// Returns whether a text is a short number, or an ID such as `Channel:0:1`. A long stack has
/// thousands of them, which would pass for encoded data.
fn is_number_or_id(text: &str) -> bool {
    const LONGEST_NUMBER: usize = 32;
    let is_id = text.split_once(':').is_some_and(|(kind, numbers)| {
        NUMBERED.contains(&kind) && numbers.split(':').all(|part| part.parse::<u32>().is_ok())
    });
    text.len() <= LONGEST_NUMBER && (is_id || text.parse::<f64>().is_ok())
}
