//! Walks the entities of a drawing, expanding its blocks, and turns the visible ones into contours.

use std::collections::{BTreeMap, BTreeSet};

use inrect_data::geometry::curve::{Curve, Transform, is_in_range};
use inrect_data::geometry::planar::{extent_of, to_cartesian};

use super::curves::{curves, is_arrowhead, ocs_to_wcs};
use super::document::Document;
use super::entity::Entity;
use super::polyline::wide_line;
use super::{blocks, hatch};
use crate::plural::with_count;
use crate::vector::drawing::{Contour, Drawing, LayerNames};
use crate::vector::{Geometry, ReadOptions};
use crate::{Diagnostic, Error, Result};

/// The kinds of entity that bound no material, and are left out without a note.
const ANNOTATIONS: [&str; 20] = [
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
    "LIGHT",
    "BLOCK",
    "ENDBLK",
    "SEQEND",
    "VERTEX",
];

/// Pictures bound no material. As obstacles they would have to be read, so there they are an error.
const PICTURES: [&str; 4] = ["IMAGE", "WIPEOUT", "OLE2FRAME", "PDFUNDERLAY"];

/// A linetype whose name contains one of these marks an axis or another position, and not an edge.
/// The names are AutoCAD's, including its names for the linetypes of ISO 128.
const CONSTRUCTION_LINETYPES: [&str; 7] = [
    "CENTER", "CENTRE", "PHANTOM", "ISO04", "ISO05", "ISO08", "ISO09",
];

/// An arrowhead is at most this fraction of the drawing's size. A larger one is a filled area.
const LARGEST_ARROWHEAD: f64 = 0.2;

/// What a walk found.
#[derive(Default)]
pub(super) struct VisibleEntities {
    pub drawing: Drawing,
    /// The obstacles that are not lines: points, hatched areas, and what wide polylines cover.
    pub solids: Geometry,
    pub notes: Vec<Diagnostic>,
}

/// The state of a walk through model space, or through one sheet of paper space.
struct EntityWalker<'a> {
    document: &'a Document,
    options: ReadOptions<'a>,
    is_paper_space: bool,
    included: LayerNames<'a>,
    excluded: LayerNames<'a>,
    found: VisibleEntities,
    /// What has the form of an arrowhead. Its size is judged at the end, when the drawing's is
    /// known.
    arrowheads: Vec<Contour>,

    contour_count: usize,
    /// What the solids count against the limit on vertices.
    vertices: u64,
    /// The layers that entities were met on, whether or not they were read.
    layers: BTreeSet<&'a str>,
    linetypes: BTreeSet<&'a str>,
    skipped_layers: BTreeSet<&'a str>,
    /// How many entities were left out, by the words that a note has for them.
    left_out: BTreeMap<String, usize>,
}

/// A layer and a linetype. An entity in a block takes them from its INSERT if it is on layer 0, or
/// has the linetype BYBLOCK.
#[derive(Clone, Copy)]
struct Inherited<'a> {
    layer: &'a str,
    linetype: &'a str,
}

/// Reads model space. If that is empty, it reads the one sheet of paper space that is not.
pub(super) fn visible(document: &Document, options: ReadOptions) -> Result<VisibleEntities> {
    let walked = |entities, is_paper_space| -> Result<EntityWalker> {
        blocks::check_size(document, entities, options.limits)?;
        let mut walker = EntityWalker::new(document, options, is_paper_space);
        walker.walk(
            entities,
            Transform::IDENTITY,
            Inherited {
                layer: "0",
                linetype: "",
            },
        )?;
        Ok(walker)
    };
    let mut chosen = walked(&document.entities, false)?;
    if chosen.layers.is_empty() {
        let sheets = BTreeMap::from_iter(
            document
                .blocks
                .iter()
                .filter(|(name, _)| name.starts_with("*PAPER_SPACE")),
        );
        for entities in [&document.entities].into_iter().chain(sheets.into_values()) {
            let sheet = walked(entities, true)?;
            if sheet.contour_count > 0 && chosen.contour_count > 0 {
                return Err(
                    Error::new("model space is empty, and several sheets hold lines")
                        .advise("layer", "chooses by layer"),
                );
            }
            if sheet.contour_count > 0 || chosen.layers.is_empty() {
                chosen = sheet;
            }
        }
    }
    chosen.check_layers()?;
    Ok(chosen.finish())
}

fn listed(layers: &BTreeSet<&str>) -> String {
    Vec::from_iter(layers.iter().copied()).join(", ")
}

impl<'a> EntityWalker<'a> {
    fn new(document: &'a Document, options: ReadOptions<'a>, is_paper_space: bool) -> Self {
        Self {
            document,
            options,
            is_paper_space,
            included: LayerNames(options.layer),
            excluded: LayerNames(options.skip_layer),
            found: VisibleEntities::default(),
            arrowheads: Vec::new(),
            contour_count: 0,
            vertices: 0,
            layers: BTreeSet::new(),
            linetypes: BTreeSet::new(),
            skipped_layers: BTreeSet::new(),
            left_out: BTreeMap::new(),
        }
    }

    /// Fails on a name that matches no layer or linetype in use. A layer to skip may also be one
    /// that is only declared.
    fn check_layers(&self) -> Result<()> {
        let is_used = |name: &str| {
            self.layers
                .union(&self.linetypes)
                .any(|known| LayerNames::are_same(known, name))
        };
        let is_declared = |name: &str| {
            is_used(name) || self.document.linetypes.contains_key(&name.to_uppercase())
        };
        match self
            .included
            .unknown(is_used)
            .or(self.excluded.unknown(is_declared))
        {
            Some(name) if !self.layers.is_empty() => Err(Error::new(format!(
                "no entity is on layer {name:?}; the layers are {}",
                listed(&self.layers)
            ))),
            _ => Ok(()),
        }
    }

    /// Settles what depends on the whole drawing, and writes the notes.
    fn finish(mut self) -> VisibleEntities {
        let VisibleEntities { drawing, notes, .. } = &mut self.found;
        // The boundary of a plot is often drawn in a phantom line, and may be all that there is.
        if drawing.contours.is_empty() && drawing.hatches.is_empty() {
            std::mem::swap(&mut drawing.contours, &mut drawing.construction);
        }
        self.left_out.insert(
            "in a centre or phantom linetype".into(),
            drawing.construction.len(),
        );
        let size = extent_of(
            drawing
                .contours
                .iter()
                .chain(&drawing.hatches)
                .flat_map(Contour::control_points),
        );
        let (small, large): (Vec<_>, Vec<_>) = self
            .arrowheads
            .into_iter()
            .partition(|head| extent_of(head.control_points()) <= LARGEST_ARROWHEAD * size);
        drawing.fills.extend(large);
        self.left_out.retain(|_, count| *count > 0);
        if self.is_paper_space && self.contour_count > 0 {
            notes.push(Diagnostic::note(format_args!(
                "model space is empty, so {}",
                with_count(
                    self.contour_count,
                    "entity of paper space is read",
                    "entities of paper space are read"
                )
            )));
        }
        for (what, count) in &self.left_out {
            notes.push(Diagnostic::note(format_args!("left out: {count} {what}")));
        }
        if !small.is_empty() {
            let arrowheads = with_count(small.len(), "filled arrowhead", "filled arrowheads");
            notes.push(Diagnostic::note(format_args!("left out: {arrowheads}")));
        }
        if !self.skipped_layers.is_empty() {
            notes.push(Diagnostic::note(format_args!(
                "left out: {} ({})",
                with_count(self.skipped_layers.len(), "layer", "layers"),
                listed(&self.skipped_layers)
            )));
        }
        self.found
    }

    /// Reads the entities of a space or a block. `transform` takes their coordinates to the
    /// drawing's.
    fn walk(
        &mut self,
        entities: &'a [Entity],
        transform: Transform,
        inherited: Inherited<'a>,
    ) -> Result<()> {
        for (index, entity) in entities.iter().enumerate() {
            let kind = &*entity.kind;
            let is_in_other_space = entity.number(67, 0.0) == 1.0 && !self.is_paper_space;
            // An endless line bounds nothing, but as an obstacle it must not be skipped.
            let is_endless_obstacle = self.options.as_obstacles && matches!(kind, "XLINE" | "RAY");
            let is_invisible = entity.number(60, 0.0) == 1.0;
            if is_in_other_space
                || is_invisible
                || (ANNOTATIONS.contains(&kind) && !is_endless_obstacle)
            {
                continue;
            }
            let layer = if entity.layer == "0" {
                inherited.layer
            } else {
                &entity.layer
            };
            let key = layer.to_uppercase();
            let linetype = match &*entity.linetype {
                "" | "BYLAYER" => self.document.linetypes.get(&key).map_or("", String::as_str),
                "BYBLOCK" => inherited.linetype,
                own => own,
            };
            self.layers.insert(layer);
            if !linetype.is_empty() {
                self.linetypes.insert(linetype);
            }
            let is_insert = kind == "INSERT";
            let is_named = self.included.contains(layer);
            // A frozen layer hides a whole block. A layer that is off hides only the entities that
            // inherit it.
            let is_hidden = self.document.frozen_layers.contains(&key)
                || (!is_insert && self.document.off_layers.contains(&key));
            if self.excluded.contains(layer) {
                self.skipped_layers.insert(layer);
            } else if is_hidden && !is_named {
                self.leave_out(format!("on layer {layer:?}, which is off or frozen"));
            } else if is_insert {
                let block = blocks::block_of(self.document, entity)?;
                for placement in blocks::placements(entity, block[0].point(10))? {
                    self.walk(
                        block,
                        transform.after(&placement),
                        Inherited { layer, linetype },
                    )?;
                }
            } else if self.excluded.contains(linetype) {
                self.leave_out(format!("in the linetype {linetype}"));
            } else if self.included.is_given() && !is_named && !self.included.contains(linetype) {
                self.skipped_layers.insert(layer);
            } else if PICTURES.contains(&kind) && !self.options.as_obstacles {
                self.leave_out(kind.into());
            } else if kind == "POINT" {
                let [x, y] = entity.point(10);
                self.found
                    .solids
                    .points
                    .push(to_cartesian(transform.apply([x, y, 1.0])));
            } else if kind == "HATCH" {
                self.hatch(entity, transform, layer)?;
            } else {
                self.draw(
                    entity,
                    &entities[index + 1..],
                    transform,
                    Inherited { layer, linetype },
                )?;
            }
        }
        Ok(())
    }

    fn leave_out(&mut self, what: String) {
        *self.left_out.entry(what).or_default() += 1;
    }

    /// Makes a contour of an entity's curves, in the coordinates of the drawing.
    fn contour(
        &mut self,
        entity: &Entity,
        mut curves: Vec<Curve>,
        transform: Transform,
        style: Inherited,
    ) -> Result<Contour> {
        for curve in &mut curves {
            curve.transform(&transform);
        }
        let (layer, line_style) = (style.layer.into(), style.linetype.replace("CONTINUOUS", ""));
        let contour = Contour {
            curves,
            layer,
            line_style,
            place: entity.place,
            order: self.contour_count,
            entity_count: 1,
        };
        if !contour.control_points().all(is_in_range) {
            return Err(entity.error("has a coordinate that is not finite, or beyond ±1e50"));
        }
        self.contour_count += 1;
        Ok(contour)
    }

    /// Adds a hatch as its boundaries, or as a solid area if it is an obstacle.
    fn hatch(&mut self, hatch: &Entity, transform: Transform, layer: &str) -> Result<()> {
        let transform = transform.after(&ocs_to_wcs(hatch)?);
        let mut contours = Vec::new();
        for boundary in hatch::boundaries(hatch)? {
            contours.push(self.contour(
                hatch,
                boundary,
                transform,
                Inherited {
                    layer,
                    linetype: "",
                },
            )?);
        }
        if !self.options.as_obstacles {
            self.found.drawing.hatches.extend(contours);
            return Ok(());
        }
        let boundaries: Vec<_> = contours.into_iter().map(|contour| contour.curves).collect();
        let area = Geometry::filled(&boundaries, true, 0.0, self.options.limits)?;
        self.vertices += area.vertex_count();
        self.found.solids.polygons.extend(area.polygons);
        self.found
            .solids
            .add_curved(area.curved.into_iter().map(|(_, polygon)| polygon));
        self.found.solids.obstacles.extend(area.obstacles);
        self.options.limits.check_vertices(self.vertices)
    }

    /// Adds an entity that is made of curves. Among obstacles no arrowhead or centre line is set
    /// aside, since a centre line may be that of a road.
    fn draw(
        &mut self,
        entity: &Entity,
        following: &[Entity],
        transform: Transform,
        style: Inherited,
    ) -> Result<()> {
        let (curves, plane) = curves(entity, following)?;
        if curves.is_empty() {
            return Ok(());
        }
        let transform = transform.after(&plane);
        let contour = self.contour(entity, curves, transform, style)?;
        let is_region = !self.options.as_obstacles;
        if !is_region
            && !self.options.as_centre_lines
            && let Some(line) = wide_line(entity, following, transform)?
        {
            self.found
                .solids
                .polygons
                .extend(line.polygons(self.options.limits, &mut self.vertices)?);
        }
        match &*entity.kind {
            _ if is_region && is_arrowhead(entity, &contour.curves) => {
                self.arrowheads.push(contour)
            }
            "SOLID" | "TRACE" => self.found.drawing.fills.push(contour),
            _ if is_region && self.is_construction(style) => {
                self.found.drawing.construction.push(contour)
            }
            _ => self.found.drawing.contours.push(contour),
        }
        Ok(())
    }

    /// Returns whether a line is left out for its linetype. It is not if the option `layer` names
    /// that linetype, or a layer that has it.
    fn is_construction(&self, Inherited { layer, linetype }: Inherited) -> bool {
        let is_of_layer = || {
            self.document
                .linetypes
                .get(&layer.to_uppercase())
                .is_some_and(|own| own == linetype)
        };
        CONSTRUCTION_LINETYPES
            .iter()
            .any(|name| linetype.contains(name))
            && !(self.included.contains(linetype)
                || (self.included.contains(layer) && is_of_layer()))
    }
}
