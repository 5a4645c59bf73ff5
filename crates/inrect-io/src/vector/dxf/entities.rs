//! The visible entities of model space as strokes, with every inserted block put in its place.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::TAU;

use super::curve::{Curve, Stroke, Transform, point_of};
use super::pairs::{Drawing, Entity};
use super::spline;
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

/// As for polygons, which is far below where a product of two lengths would overflow.
const LARGEST_NUMBER: f64 = 1e50;

#[derive(Default)]
pub(super) struct Found {
    pub strokes: Vec<Stroke>,
    pub points: Vec<Point>,
    pub notes: Vec<String>,
}

struct Walker<'a> {
    drawing: &'a Drawing,
    request: Request<'a>,
    found: Found,
    layers: BTreeSet<&'a str>,
    left_out: BTreeMap<String, usize>,
}

pub(super) fn model_space(drawing: &Drawing, request: Request) -> Result<Found> {
    // Blocks within blocks multiply, so count before making anything.
    request.limits.check_vertices(count_vertices(drawing, &drawing.entities, request, 0, &mut BTreeMap::new())?)?;
    let mut walker =
        Walker { drawing, request, found: Found::default(), layers: BTreeSet::new(), left_out: BTreeMap::new() };
    walker.walk(&drawing.entities, Transform::IDENTITY, "0")?;
    if let Some(layer) =
        request.layer.filter(|layer| !walker.layers.iter().any(|known| known.eq_ignore_ascii_case(layer)))
    {
        return Err(Error::new(format!(
            "no entity is on layer {layer:?}; the layers are {}",
            Vec::from_iter(walker.layers).join(", ")
        )));
    }
    walker.found.notes.extend(walker.left_out.iter().map(|(what, count)| format!("left out: {count} {what}")));
    Ok(walker.found)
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
    /// In a block, what is on layer 0 takes the layer of the INSERT.
    fn walk(&mut self, entities: &'a [Entity], transform: Transform, inherited: &'a str) -> Result<()> {
        for (index, entity) in entities.iter().enumerate() {
            let (kind, layer) = (&*entity.kind, if entity.layer == "0" { inherited } else { &entity.layer });
            let is_on_paper_or_invisible = entity.number(67, 0.0) == 1.0 || entity.number(60, 0.0) == 1.0;
            if is_on_paper_or_invisible || ANNOTATIONS.contains(&kind) {
                continue;
            }
            self.layers.insert(layer);
            if self.request.layer.is_none() && self.drawing.hidden_layers.contains(&layer.to_uppercase()) {
                *self.left_out.entry(format!("on layer {layer:?}, which is off or frozen")).or_default() += 1;
            } else if kind == "INSERT" {
                self.insert(entity, transform, layer)?;
            } else if self.request.layer.is_some_and(|wanted| !wanted.eq_ignore_ascii_case(layer)) {
                continue;
            } else if DECORATIONS.contains(&kind) {
                *self.left_out.entry(kind.into()).or_default() += 1;
            } else if kind == "POINT" {
                let [x, y] = entity.point(10);
                self.found.points.push(point_of(transform.apply([x, y, 1.0])));
            } else {
                let (mut curves, plane) = curves(entity, &entities[index + 1..])?;
                let transform = transform.after(&plane);
                curves.iter_mut().flat_map(|curve| &mut curve.0).for_each(|point| *point = transform.apply(*point));
                let stroke = Stroke { curves, layer: layer.into(), place: entity.place, entities: 1 };
                if !stroke.control_points().flatten().all(|coordinate| coordinate.abs() <= LARGEST_NUMBER) {
                    return Err(entity.fault("has a coordinate that is not finite, or beyond ±1e50"));
                }
                self.found.strokes.extend((!stroke.curves.is_empty()).then_some(stroke));
            }
        }
        Ok(())
    }

    fn insert(&mut self, insert: &'a Entity, transform: Transform, layer: &'a str) -> Result<()> {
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
            self.walk(block, placed.after(&Transform::onto(origin, [scale[0], 0.0], [0.0, scale[1]])), layer)?;
        }
        Ok(())
    }
}

/// From the coordinates of an entity's own plane. Seen from below, as after a mirroring, its x runs the other way.
fn own_plane(entity: &Entity) -> Result<Transform> {
    let (tilt, up) = (entity.number(210, 0.0).hypot(entity.number(220, 0.0)), entity.number(230, 1.0));
    if tilt >= 1e-9 * up.abs() {
        return Err(entity.fault("does not lie in the x,y plane"));
    }
    Ok(Transform::onto([0.0; 2], [up.signum(), 0.0], [0.0, 1.0]))
}

/// An entity's curves, and the transform from their plane. A POLYLINE's vertices are among those `following` it.
fn curves(entity: &Entity, following: &[Entity]) -> Result<(Vec<Curve>, Transform)> {
    let (centre, radius) = (entity.point(10), entity.number(40, 0.0).abs());
    let circle = Transform::onto(centre, [radius, 0.0], [0.0, radius]);
    // Equal ends, give or take their rounding in the file, mean a whole turn.
    let sweep = |start: f64, end: f64| {
        Some((end - start).rem_euclid(TAU))
            .filter(|&sweep| sweep > 1e-6 || (end > start && end - start < 1.0))
            .unwrap_or(TAU)
    };
    Ok(match &*entity.kind {
        "LINE" => (vec![Curve::through(&[centre, entity.point(11)])], Transform::IDENTITY),
        "CIRCLE" => (Curve::arc(circle, 0.0, TAU), own_plane(entity)?),
        "ARC" => {
            let [start, end] = [50, 51].map(|code| entity.number(code, 0.0).to_radians());
            (if start == end { Vec::new() } else { Curve::arc(circle, start, sweep(start, end)) }, own_plane(entity)?)
        }
        "ELLIPSE" => {
            let ([x, y], ratio) = (entity.point(11), entity.number(40, 1.0) * own_plane(entity)?.0[0][0]);
            let (start, end) = (entity.number(41, 0.0), entity.number(42, TAU));
            (
                Curve::arc(Transform::onto(centre, [x, y], [-y * ratio, x * ratio]), start, sweep(start, end)),
                Transform::IDENTITY,
            )
        }
        "SPLINE" => (spline::curves(entity)?, Transform::IDENTITY),
        "LWPOLYLINE" => {
            let mut vertices: Vec<(Point, f64)> = Vec::new();
            for &(code, value) in &entity.numbers {
                match (code, vertices.last_mut()) {
                    (10, _) => vertices.push(([value, 0.0], 0.0)),
                    (20, Some((point, _))) => point[1] = value,
                    (42, Some((_, bulge))) => *bulge = value,
                    _ => {}
                }
            }
            (polyline(entity, vertices)?, own_plane(entity)?)
        }
        "POLYLINE" if entity.has_flag(16 | 64) => return Err(entity.fault("is a mesh, not an outline")),
        "POLYLINE" => {
            // Flag 16 marks the frame of a fitted spline, which is not drawn.
            let drawn = following.iter().take_while(|next| next.kind == "VERTEX").filter(|vertex| !vertex.has_flag(16));
            let curves = polyline(entity, drawn.map(|vertex| (vertex.point(10), vertex.number(42, 0.0))).collect())?;
            (curves, if entity.has_flag(8) { Transform::IDENTITY } else { own_plane(entity)? })
        }
        _ => {
            let [x, y] = centre;
            return Err(entity.fault(format_args!(
                "near ({x}, {y}) on layer {:?} is of a kind that inrect cannot read: explode it, or choose a --layer",
                entity.layer
            )));
        }
    })
}

fn polyline(entity: &Entity, mut vertices: Vec<(Point, f64)>) -> Result<Vec<Curve>> {
    if vertices.iter().any(|(_, bulge)| bulge.is_nan() || bulge.abs() > LARGEST_NUMBER) {
        return Err(entity.fault("has a bulge that is not finite"));
    }
    vertices.extend(vertices.first().copied().filter(|_| entity.has_flag(1)));
    Ok(vertices
        .windows(2)
        .filter(|pair| pair[0].0 != pair[1].0)
        .flat_map(|pair| Curve::bulged(pair[0].0, pair[1].0, pair[0].1))
        .collect())
}
