//! The image descriptions in which programs state the size of an image and the number of its frames.

use inrect::grid::Rect;
use quick_xml::events::BytesStart;

use super::image::Image;
use crate::raster::xml;

pub enum Description {
    /// It is free text, as far as we know.
    Kept,
    Replaced(String),
    Dropped,
}

pub fn for_crop(old: &str, image: &Image, rect: Rect) -> Description {
    let is_of_tifffile = old.starts_with("shape=") || old.starts_with('{') && old.contains("\"shape\":");
    if old.starts_with("ImageJ=") || old.starts_with("SCIFIO=") {
        Description::Replaced(of_imagej(old, rect))
    } else if xml::find(old, "OME", |_| true).is_some() {
        of_ome(old, image, rect).map_or(Description::Dropped, Description::Replaced)
    } else if is_of_tifffile {
        Description::Dropped
    } else {
        Description::Kept
    }
}

/// Lines of `key=value`. The calibration stays, and its origin is in pixels.
fn of_imagej(old: &str, rect: Rect) -> String {
    const OF_THE_STACK: [&str; 6] = ["images", "channels", "slices", "frames", "hyperstack", "mode"];
    let edited = |line: &str| {
        let (key, value) = line.split_once('=').unwrap_or((line, ""));
        match (key, value.trim().parse::<f64>()) {
            _ if OF_THE_STACK.contains(&key) => None,
            ("xorigin", Ok(origin)) => Some(format!("{key}={}\n", origin - rect.x as f64)),
            ("yorigin", Ok(origin)) => Some(format!("{key}={}\n", origin - rect.y as f64)),
            _ => Some(format!("{line}\n")),
        }
    };
    old.lines().filter_map(edited).collect()
}

/// OME-XML describes a whole set of images, planes and files. This is the least that describes one plane, with the
/// type and the pixel size of the first image that has the page's size.
fn of_ome(old: &str, image: &Image, Rect { width, height, .. }: Rect) -> Option<String> {
    const KEPT: [&str; 6] =
        ["Type", "SignificantBits", "PhysicalSizeX", "PhysicalSizeXUnit", "PhysicalSizeY", "PhysicalSizeYUnit"];
    let has_size_of_page = |pixels: &BytesStart| {
        let size = ["SizeX", "SizeY"].map(|name| xml::attribute(pixels, name)?.parse().ok());
        size == [Some(image.shape.width), Some(image.shape.height)]
    };
    let (pixels, _) = xml::find(old, "Pixels", has_size_of_page)?;
    xml::attribute(&pixels, "Type")?;
    let copy = |name: &str| Some(format!(r#" {name}="{}""#, xml::attribute(&pixels, name)?.replace('"', "&quot;")));
    let kept: String = KEPT.into_iter().filter_map(copy).collect();
    let bands = image.bands();
    let is_interleaved = bands > image.shape.planes;
    let lines = [
        r#"<?xml version="1.0" encoding="UTF-8"?>"#,
        r#"<OME xmlns="http://www.openmicroscopy.org/Schemas/OME/2016-06"><Image ID="Image:0">"#,
        &format!(r#"<Pixels ID="Pixels:0" DimensionOrder="XYCZT" Interleaved="{is_interleaved}"{kept}"#),
        &format!(r#" SizeX="{width}" SizeY="{height}" SizeC="{bands}" SizeZ="1" SizeT="1">"#),
        &format!(r#"<Channel ID="Channel:0:0" SamplesPerPixel="{bands}"/><TiffData IFD="0" PlaneCount="1"/>"#),
        "</Pixels></Image></OME>",
    ];
    Some(lines.concat())
}
