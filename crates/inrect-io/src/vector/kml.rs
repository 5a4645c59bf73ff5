//! KML, and KMZ, which is KML in a zip archive. Each placemark is a feature, in longitude and latitude.

use std::collections::BTreeMap;

use roxmltree::Node;

use super::archive::Archive;
use super::xml::{self, Lines, children, text_of};
use super::{Attributes, Feature, Field, Geometry, Kind, Layer, Point, Request};
use crate::crs::Crs;
use crate::error::quoted;
use crate::{Error, Limits, Result, Source};

/// What shows on the globe, but is not read.
const LEFT_OUT: [&str; 3] = ["NetworkLink", "GroundOverlay", "PhotoOverlay"];

pub(crate) fn is_in_archive(source: &Source) -> bool {
    Archive::open(source).is_ok_and(|archive| archive.stems("shp").is_empty() && !archive.stems("kml").is_empty())
}

pub(super) fn open(source: &Source, request: Request) -> Result<Layer> {
    let mut notes = Vec::new();
    let bytes = if source.head(2)? == b"PK" { unzip(source, &mut notes)?.into() } else { source.bytes()? };
    let text = xml::decode(&bytes)?;
    let document = xml::parse(&text)?;
    let mut reader = Reader { request, lines: Lines::new(&document), features: Vec::new(), left_out: BTreeMap::new() };
    reader.walk(document.root(), 0)?;
    let Reader { features, left_out, .. } = reader;
    let left_out = left_out.iter().map(|(what, count)| format!("left out: {count} {what}"));
    if features.is_empty() && !request.as_obstacles {
        let causes = ["no placemark has a polygon".into()].into_iter().chain(left_out);
        return Err(Error::new(causes.collect::<Vec<_>>().join("; ")));
    }
    notes.extend(left_out);
    let names: serde_json::Map<_, _> =
        features.iter().flat_map(|feature| feature.attributes.keys()).map(|name| (name.clone(), ().into())).collect();
    let fields = names.into_iter().map(|(name, _)| Field { name, kind: Kind::Text }).collect();
    Ok(Layer { crs: Crs::epsg(4326), fields, notes, ..Layer::held(features.into_iter().map(|feature| || feature)) })
}

/// As in Google Earth, the first KML at the top of the archive is the document.
fn unzip(source: &Source, notes: &mut Vec<String>) -> Result<Vec<u8>> {
    let mut archive = Archive::open(source)?;
    let stems = archive.stems("kml");
    let stem =
        stems.iter().min_by_key(|stem| stem.contains('/')).ok_or_else(|| Error::new("this archive holds no .kml"))?;
    notes.extend(
        (stems.len() > 1).then(|| format!("of {} KML files in the archive, only {stem:?} is read", stems.len())),
    );
    archive.read(stem, "kml", xml::MOST_BYTES)
}

struct Reader<'a> {
    request: Request<'a>,
    lines: Lines,
    features: Vec<Feature>,
    left_out: BTreeMap<&'static str, usize>,
}

impl Reader<'_> {
    fn walk(&mut self, parent: Node, depth: u32) -> Result<()> {
        self.request.limits.check_nesting(depth).map_err(|error| error.within(self.lines.place(parent)))?;
        for node in parent.children() {
            match node.tag_name().name() {
                "kml" if parent.is_root() => self.walk(node, depth)?,
                "Document" | "Folder" => self.walk(node, depth + 1)?,
                "Placemark" => self.placemark(node),
                name => LEFT_OUT.into_iter().filter(|&what| what == name).for_each(|what| self.leave_out(what)),
            }
        }
        Ok(())
    }

    fn leave_out(&mut self, what: &'static str) {
        *self.left_out.entry(what).or_default() += 1;
    }

    fn placemark(&mut self, node: Node) {
        let (mut geometry, limits) = (Geometry { is_collection: true, ..Geometry::default() }, self.request.limits);
        let outcome = add(node, &mut geometry, limits, 0).and_then(|()| limits.check_vertices(geometry.vertex_count()));
        // Pins and paths stand beside the fields in most files.
        if outcome.is_ok() && geometry.polygons.is_empty() && !self.request.as_obstacles {
            return self.leave_out("placemarks without a polygon");
        }
        let geometry = outcome.map(|()| geometry).map_err(|error| error.within(self.lines.place(node)));
        self.features.push(Feature {
            id: node.attribute("id").map(Into::into),
            attributes: attributes_of(node),
            geometry,
        });
    }
}

fn attributes_of(placemark: Node) -> Attributes {
    let mut attributes = Attributes::new();
    for name in ["name", "description"] {
        attributes.extend(children(placemark, name).map(|node| (name.into(), text_of(node).into())));
    }
    for node in children(placemark, "ExtendedData").flat_map(|data| data.descendants()) {
        let value = match node.tag_name().name() {
            "Data" => children(node, "value").next().map(text_of),
            "SimpleData" => Some(text_of(node)),
            _ => continue,
        };
        let mut name = node.attribute("name").unwrap_or("data").to_owned();
        if attributes.contains_key(&name) {
            name += "_1";
        }
        attributes.insert(name, value.into());
    }
    attributes
}

fn add(parent: Node, into: &mut Geometry, limits: Limits, depth: u32) -> Result<()> {
    limits.check_nesting(depth)?;
    for node in parent.children() {
        let rings = |name| children(node, name).flat_map(|side| children(side, "LinearRing")).map(coordinates);
        match node.tag_name().name() {
            "Polygon" if rings("outerBoundaryIs").count() != 1 => {
                return Err(Error::new("a Polygon needs one LinearRing in its outerBoundaryIs"));
            }
            "Polygon" => {
                into.polygons.push(rings("outerBoundaryIs").chain(rings("innerBoundaryIs")).collect::<Result<_>>()?)
            }
            "LineString" | "LinearRing" => into.lines.push(coordinates(node)?),
            "Point" => into.points.extend(coordinates(node)?),
            "MultiGeometry" | "MultiTrack" => add(node, into, limits, depth + 1)?,
            "Track" => {
                let points = children(node, "coord").map(|point| position(&text_of(point).replace(' ', ",")));
                into.lines.push(points.collect::<Result<_>>()?);
            }
            "Model" => return Err(Error::new("a Model is in another file, which is not read")),
            _ => {}
        }
    }
    Ok(())
}

/// Positions stand between spaces. Many files also have spaces after the commas within them.
fn coordinates(node: Node) -> Result<Vec<Point>> {
    let text: Vec<String> = children(node, "coordinates").map(text_of).collect();
    let tight = text.join(" ").split(',').map(str::trim).collect::<Vec<_>>().join(",");
    tight.split_whitespace().map(position).collect()
}

fn position(text: &str) -> Result<Point> {
    match text.split(',').map(str::parse).collect::<std::result::Result<Vec<f64>, _>>().as_deref() {
        Ok(&[x, y] | &[x, y, _]) => Ok([x, y]),
        _ => Err(Error::new(format!("{} is no longitude,latitude or longitude,latitude,height", quoted(text)))),
    }
}
