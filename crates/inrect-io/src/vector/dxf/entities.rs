//! The visible entities of a drawing as strokes, with every inserted block put in its place.

use std::collections::{BTreeMap, BTreeSet};

use inrect_query::geometry::curve::{LARGEST_NUMBER, Transform, extent_of, point_of};

use super::geometry::{curves, is_arrowhead, own_plane};
use super::pairs::{Drawing, Entity};
use crate::vector::drawing::Stroke;
use crate::vector::{Point, Request};
use crate::{Error, Result};

/// Entities that bound no material, and need no remark.
const ANNOTATIONS: [&str; 19] = [
    "TEXT",
    "MTEXT",
    "ATTDEF",
    "ATTRIB",
    "DIMENSION",
    "ARC_DIMENSION",
    "LARGE_RADIAL_DIMENSION",
    "LEADER",
    "MLEADER",
    "MULTILEADER",
    "TOLERANCE",
    "ACAD_TABLE",
    "VIEWPORT",
    "XLINE",
    "RAY",
    "BLOCK",
    "ENDBLK",
    "SEQEND",
    "VERTEX",
];

/// Fills and pictures. They are left out with a note.
const DECORATIONS: [&str; 6] = ["HATCH", "IMAGE", "WIPEOUT", "OLE2FRAME", "PDFUNDERLAY", "LIGHT"];

/// What an entity counts against the limit on vertices, for its memory, besides its points.
const ENTITY_VERTICES: u64 = 16;

/// Parts of the names of the linetypes that mark axes and other positions: AutoCAD's, and those of ISO 128.
const CONSTRUCTION_LINETYPES: [&str; 7] = ["CENTER", "CENTRE", "PHANTOM", "ISO04", "ISO05", "ISO08", "ISO09"];

/// As a share of the drawing's size.
const LARGEST_ARROWHEAD: f64 = 0.2;

#[derive(Default)]
pub(super) struct Found {
    pub strokes: Vec<Stroke>,
    /// The outlines of filled areas.
    pub fills: Vec<Stroke>,
    pub points: Vec<Point>,
    pub notes: Vec<String>,
}

struct Walker<'a> {
    drawing: &'a Drawing,
    request: Request<'a>,
    is_on_paper: bool,
    /// In upper case.
    wanted: Option<Vec<String>>,
    unwanted: Vec<String>,
    found: Found,
    construction: Vec<Stroke>,
    arrowheads: Vec<Stroke>,
    layers: BTreeSet<&'a str>,
    skipped_layers: BTreeSet<&'a str>,
    left_out: BTreeMap<String, usize>,
}

/// What an entity in a block may take from the INSERT.
#[derive(Clone, Copy)]
struct Inherited<'a> {
    layer: &'a str,
    linetype: &'a str,
}

/// Model space or, if that is empty, the first sheet of paper space that is not.
pub(super) fn visible(drawing: &Drawing, request: Request) -> Result<Found> {
    let sheets = drawing.blocks.iter().filter(|(name, _)| name.starts_with("*PAPER_SPACE"));
    let sheets = BTreeMap::from_iter(sheets).into_values().map(|block| (block, true));
    for (entities, is_on_paper) in [(&drawing.entities, false), (&drawing.entities, true)].into_iter().chain(sheets) {
        // Blocks within blocks multiply, so count before making anything.
        request.limits.check_vertices(count_vertices(drawing, entities, request, 0, &mut BTreeMap::new())?)?;
        let mut walker = Walker::new(drawing, request, is_on_paper);
        walker.walk(entities, Transform::IDENTITY, Inherited { layer: "0", linetype: "" })?;
        if !walker.layers.is_empty() {
            check_layers(request, drawing, &walker.layers)?;
            return Ok(walker.finish());
        }
    }
    Ok(Found::default())
}

fn names_in(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim)
}

/// A layer to skip may be one without outlines.
fn check_layers(request: Request, drawing: &Drawing, used: &BTreeSet<&str>) -> Result<()> {
    let is_used = |name: &str| used.iter().any(|known| known.to_uppercase() == name.to_uppercase());
    let wanted = request.layer.filter(|whole| !is_used(whole)).into_iter().flat_map(names_in);
    let unwanted = request.skip_layer.into_iter().flat_map(names_in);
    let undeclared = unwanted.filter(|name| !drawing.linetypes.contains_key(&name.to_uppercase()));
    match wanted.chain(undeclared).find(|name| !is_used(name)) {
        Some(name) => Err(Error::new(format!("no entity is on layer {name:?}; the layers are {}", listed(used)))),
        None => Ok(()),
    }
}

fn listed(layers: &BTreeSet<&str>) -> String {
    Vec::from_iter(layers.iter().copied()).join(", ")
}

fn block_of<'a>(drawing: &'a Drawing, insert: &Entity) -> Result<&'a [Entity]> {
    match drawing.blocks.get(&insert.name.to_uppercase()) {
        Some(block) if block[0].has_flag(4) => {
            Err(insert.fault(format_args!("refers to another file, {:?}: bind it first", insert.name)))
        }
        Some(block) => Ok(block),
        None => Err(insert.fault(format_args!("needs block {:?}, which the file lacks", insert.name))),
    }
}

/// The columns and rows of an INSERT.
fn copies(insert: &Entity) -> [u64; 2] {
    [70, 71].map(|code| (insert.number(code, 1.0) as u64).max(1))
}

fn count_vertices<'a>(
    drawing: &'a Drawing,
    entities: &'a [Entity],
    request: Request,
    depth: u32,
    known: &mut BTreeMap<(&'a str, u32), u64>,
) -> Result<u64> {
    let mut count = 0u64;
    for entity in entities {
        let mut own = ENTITY_VERTICES + entity.numbers.len() as u64;
        if let Some(block) = (entity.kind == "INSERT").then(|| block_of(drawing, entity).ok()).flatten() {
            request.limits.check_nesting(depth + 1).map_err(|error| error.within(entity.place))?;
            let inner = match known.get(&(&*entity.name, depth)) {
                Some(&inner) => inner,
                None => count_vertices(drawing, block, request, depth + 1, known)?,
            };
            known.insert((&entity.name, depth), inner);
            own = copies(entity).into_iter().fold(inner, u64::saturating_mul);
        }
        count = count.saturating_add(own);
    }
    Ok(count)
}

impl<'a> Walker<'a> {
    fn new(drawing: &'a Drawing, request: Request<'a>, is_on_paper: bool) -> Self {
        // Few programs allow a comma in a name, but some do.
        let names = |list: &str| names_in(list).chain([list]).map(str::to_uppercase).collect();
        Self {
            drawing,
            request,
            is_on_paper,
            wanted: request.layer.map(names),
            unwanted: request.skip_layer.map(names).unwrap_or_default(),
            found: Found::default(),
            construction: Vec::new(),
            arrowheads: Vec::new(),
            layers: BTreeSet::new(),
            skipped_layers: BTreeSet::new(),
            left_out: BTreeMap::new(),
        }
    }

    fn finish(mut self) -> Found {
        // A plot's boundary is often drawn so, and then it is all there is.
        if self.found.strokes.is_empty() {
            self.found.strokes = self.construction;
        } else if !self.construction.is_empty() {
            self.left_out.insert("in a centre or phantom linetype".into(), self.construction.len());
        }
        let size = extent_of(self.found.strokes.iter().flat_map(Stroke::control_points));
        let (small, large): (Vec<_>, Vec<_>) =
            self.arrowheads.into_iter().partition(|head| extent_of(head.control_points()) <= LARGEST_ARROWHEAD * size);
        self.found.fills.extend(large);
        self.left_out.extend((!small.is_empty()).then(|| ("filled arrowheads".into(), small.len())));
        let notes = &mut self.found.notes;
        if self.is_on_paper {
            notes.push(format!(
                "model space is empty, so {} entities of paper space are read",
                self.found.strokes.len()
            ));
        }
        notes.extend(self.left_out.iter().map(|(what, count)| format!("left out: {count} {what}")));
        if !self.skipped_layers.is_empty() {
            notes.push(format!("left out: {} layers ({})", self.skipped_layers.len(), listed(&self.skipped_layers)));
        }
        self.found
    }

    fn walk(&mut self, entities: &'a [Entity], transform: Transform, inherited: Inherited<'a>) -> Result<()> {
        for (index, entity) in entities.iter().enumerate() {
            let kind = &*entity.kind;
            let is_elsewhere = entity.number(67, 0.0) == 1.0 && !self.is_on_paper;
            if is_elsewhere || entity.number(60, 0.0) == 1.0 || ANNOTATIONS.contains(&kind) {
                continue;
            }
            let layer = if entity.layer == "0" { inherited.layer } else { &entity.layer };
            let key = layer.to_uppercase();
            let linetype = match &*entity.linetype {
                "" | "BYLAYER" => self.drawing.linetypes.get(&key).map_or("", String::as_str),
                "BYBLOCK" => inherited.linetype,
                own => own,
            };
            self.layers.insert(layer);
            if self.unwanted.contains(&key) {
                self.skipped_layers.insert(layer);
            } else if self.wanted.is_none() && self.drawing.hidden_layers.contains(&key) {
                self.leave_out(format!("on layer {layer:?}, which is off or frozen"));
            } else if kind == "INSERT" {
                self.insert(entity, transform, Inherited { layer, linetype })?;
            } else if self.wanted.as_ref().is_some_and(|wanted| !wanted.contains(&key)) {
                self.skipped_layers.insert(layer);
            } else if DECORATIONS.contains(&kind) {
                self.leave_out(kind.into());
            } else if kind == "POINT" {
                let [x, y] = entity.point(10);
                self.found.points.push(point_of(transform.apply([x, y, 1.0])));
            } else {
                self.draw(entity, &entities[index + 1..], transform, Inherited { layer, linetype })?;
            }
        }
        Ok(())
    }

    fn leave_out(&mut self, what: String) {
        *self.left_out.entry(what).or_default() += 1;
    }

    /// Among obstacles all that is drawn counts, since a centre line may be a road's.
    fn draw(&mut self, entity: &Entity, following: &[Entity], transform: Transform, style: Inherited) -> Result<()> {
        let (mut curves, plane) = curves(entity, following)?;
        let transform = transform.after(&plane);
        curves.iter_mut().for_each(|curve| curve.transform(&transform));
        let linetype = style.linetype.replace("CONTINUOUS", "");
        let order = self.found.strokes.len() + self.construction.len();
        let stroke = Stroke { curves, layer: style.layer.into(), linetype, place: entity.place, order, entities: 1 };
        if !stroke.control_points().flatten().all(|coordinate| coordinate.abs() <= LARGEST_NUMBER) {
            return Err(entity.fault("has a coordinate that is not finite, or beyond ±1e50"));
        }
        let is_region = !self.request.as_obstacles;
        match &*entity.kind {
            _ if stroke.curves.is_empty() => {}
            _ if is_region && is_arrowhead(entity, &stroke.curves) => self.arrowheads.push(stroke),
            "SOLID" | "TRACE" => self.found.fills.push(stroke),
            _ if is_region && CONSTRUCTION_LINETYPES.iter().any(|name| style.linetype.contains(name)) => {
                self.construction.push(stroke);
            }
            _ => self.found.strokes.push(stroke),
        }
        Ok(())
    }

    fn insert(&mut self, insert: &'a Entity, transform: Transform, style: Inherited<'a>) -> Result<()> {
        let (block, (sin, cos)) = (block_of(self.drawing, insert)?, insert.number(50, 0.0).to_radians().sin_cos());
        let placed =
            transform.after(&own_plane(insert)?).after(&Transform::onto(insert.point(10), [cos, sin], [-sin, cos]));
        let (base, scale, [columns, rows]) =
            (block[0].point(10), [41, 42].map(|code| insert.number(code, 1.0)), copies(insert));
        for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row as f64, column as f64))) {
            let origin = [
                column * insert.number(44, 0.0) - scale[0] * base[0],
                row * insert.number(45, 0.0) - scale[1] * base[1],
            ];
            self.walk(block, placed.after(&Transform::onto(origin, [scale[0], 0.0], [0.0, scale[1]])), style)?;
        }
        Ok(())
    }
}
