//! The XMP of a crop. A property is an attribute or an element, and is known by its namespace and its name.

use std::borrow::Cow;

use inrect::grid::Rect;
use quick_xml::events::attributes::Attribute;
use quick_xml::events::{BytesStart, BytesText, Event};
use quick_xml::name::{LocalName, ResolveResult};
use quick_xml::{NsReader, Writer};

const TIFF: &str = "http://ns.adobe.com/tiff/1.0/";
const EXIF: &str = "http://ns.adobe.com/exif/1.0/";
const PANORAMA: &str = "http://ns.google.com/photos/1.0/panorama/";

/// Properties that point into the old image, show it, or describe what was appended to it, by the start of their names.
const STALE: [(&str, &[&str]); 9] = [
    (EXIF, &["SubjectArea", "SubjectLocation"]),
    ("http://ns.adobe.com/xap/1.0/", &["Thumbnails"]),
    ("http://ns.adobe.com/camera-raw-settings/1.0/", &["Crop", "HasCrop"]),
    ("http://www.metadataworkinggroup.com/schemas/regions/", &["Regions"]),
    ("http://ns.microsoft.com/photo/1.2/", &["RegionInfo"]),
    ("http://iptc.org/std/Iptc4xmpExt/2008-02-29/", &["ImageRegion"]),
    ("http://ns.google.com/photos/1.0/container/", &["Directory"]),
    ("http://ns.google.com/photos/1.0/camera/", &["MotionPhoto", "MicroVideo"]),
    ("http://ns.adobe.com/hdr-gain-map/1.0/", &[""]),
];

type Property<'a> = (&'a str, &'a str);

/// The packet for the `rect` of an image of `old_size`, in stored pixels. One that is no XML stays as it is.
pub(super) fn for_crop(packet: &[u8], rect: Rect, old_size: [usize; 2]) -> Cow<'_, [u8]> {
    edited_for_crop(packet, rect, old_size).map_or(packet.into(), Cow::from)
}

/// For pixels that have been turned as the packet says.
pub(super) fn upright(packet: &[u8]) -> Vec<u8> {
    let reset = |text| edited(text, |property, _| (property == (TIFF, "Orientation")).then_some(1.0));
    std::str::from_utf8(packet).ok().and_then(reset).unwrap_or_else(|| packet.into())
}

fn edited_for_crop(packet: &[u8], rect: Rect, [old_width, old_height]: [usize; 2]) -> Option<Vec<u8>> {
    let packet = std::str::from_utf8(packet).ok()?;
    // A panorama that was resized still states its place in the pixels that it had before.
    let (mut across, mut down) = (1.0, 1.0);
    edited(packet, |property, number| {
        match property {
            (PANORAMA, "CroppedAreaImageWidthPixels") => across = number / old_width as f64,
            (PANORAMA, "CroppedAreaImageHeightPixels") => down = number / old_height as f64,
            _ => {}
        }
        None
    })?;
    let [x, y, width, height] = [rect.x, rect.y, rect.width, rect.height].map(|pixels| pixels as f64);
    edited(packet, |property, number| match property {
        (TIFF, "ImageWidth") | (EXIF, "PixelXDimension") => Some(width),
        (TIFF, "ImageLength" | "ImageHeight") | (EXIF, "PixelYDimension") => Some(height),
        (PANORAMA, "CroppedAreaImageWidthPixels") => Some((width * across).round()),
        (PANORAMA, "CroppedAreaImageHeightPixels") => Some((height * down).round()),
        (PANORAMA, "CroppedAreaLeftPixels") => Some((number + x * across).round()),
        (PANORAMA, "CroppedAreaTopPixels") => Some((number + y * down).round()),
        _ => None,
    })
}

/// The packet without its stale properties, and with the numbers that `renumber` changes.
fn edited(packet: &str, mut renumber: impl FnMut(Property, f64) -> Option<f64>) -> Option<Vec<u8>> {
    let mut new_text =
        |property: Property, text: &str| Some(renumber(property, text.trim().parse().ok()?)?.to_string());
    let (mut reader, mut writer) = (NsReader::from_str(packet), Writer::new(Vec::new()));
    // The element whose start tag was the last event.
    let mut opened: Option<BytesStart> = None;
    loop {
        let event = reader.read_event().ok()?;
        let parent = opened.take();
        let is_stale_element =
            |element: &BytesStart| is_stale(property(reader.resolver().resolve_element(element.name())));
        let event = match event {
            Event::Eof => return Some(writer.into_inner()),
            Event::Empty(element) if is_stale_element(&element) => continue,
            Event::Start(element) if is_stale_element(&element) => {
                reader.read_to_end(element.name()).ok()?;
                continue;
            }
            Event::Empty(element) => Event::Empty(with_edited_attributes(element, &reader, &mut new_text)?),
            Event::Start(element) => {
                opened = Some(element.clone());
                Event::Start(with_edited_attributes(element, &reader, &mut new_text)?)
            }
            Event::Text(text) => {
                let new = parent
                    .and_then(|parent| new_text(property(reader.resolver().resolve_element(parent.name())), &text));
                Event::Text(new.map_or(text, BytesText::from_escaped))
            }
            other => other,
        };
        writer.write_event(event).ok()?;
    }
}

/// An element that needs no change keeps its bytes.
fn with_edited_attributes<'a>(
    element: BytesStart<'a>,
    reader: &NsReader<&[u8]>,
    new_text: &mut impl FnMut(Property, &str) -> Option<String>,
) -> Option<BytesStart<'a>> {
    let mut edited = BytesStart::new(element.name().into_inner().to_owned());
    let mut is_changed = false;
    for attribute in element.attributes() {
        let Attribute { key, value } = attribute.ok()?;
        let property = property(reader.resolver().resolve_attribute(key));
        if is_stale(property) {
            is_changed = true;
            continue;
        }
        let new = new_text(property, &value);
        is_changed |= new.is_some();
        // The old value may have been in single quotes, and the new one is in double quotes.
        let value = new.unwrap_or_else(|| value.replace('"', "&quot;"));
        edited.push_attribute(Attribute { key, value: value.into() });
    }
    Some(if is_changed { edited } else { element })
}

fn property<'a>((namespace, name): (ResolveResult<'a>, LocalName<'a>)) -> Property<'a> {
    match namespace {
        ResolveResult::Bound(namespace) => (namespace.into_inner(), name.into_inner()),
        _ => ("", name.into_inner()),
    }
}

fn is_stale((namespace, name): Property) -> bool {
    STALE.iter().any(|&(stale, starts)| namespace == stale && starts.iter().any(|start| name.starts_with(start)))
}
