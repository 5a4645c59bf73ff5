//! The curves of one entity.

use std::f64::consts::TAU;

use inrect_query::geometry::curve::{Curve, LARGEST_NUMBER, Transform};

use super::pairs::Entity;
use super::spline;
use crate::Result;
use crate::vector::Point;

/// From the coordinates of an entity's own plane. Seen from below, as after a mirroring, its x runs the other way.
pub(super) fn own_plane(entity: &Entity) -> Result<Transform> {
    let (tilt, up) = (entity.number(210, 0.0).hypot(entity.number(220, 0.0)), entity.number(230, 1.0));
    if tilt >= 1e-9 * up.abs() {
        return Err(entity.fault("does not lie in the x,y plane"));
    }
    Ok(Transform::onto([0.0; 2], [up.signum(), 0.0], [0.0, 1.0]))
}

/// An entity's curves, and the transform from their plane. A POLYLINE's vertices are among those `following` it.
pub(super) fn curves(entity: &Entity, following: &[Entity]) -> Result<(Vec<Curve>, Transform)> {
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
        "SOLID" | "TRACE" => {
            // The last two corners are given crosswise, and a triangle may have no fourth.
            let fourth = if entity.all(13).next().is_some() { 13 } else { 12 };
            let corners = [10, 11, fourth, 12, 10].map(|code| entity.point(code));
            (corners.windows(2).filter(|side| side[0] != side[1]).map(Curve::through).collect(), own_plane(entity)?)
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
                "near ({x}, {y}) on layer {:?} is of a kind that inrect cannot read: explode it, or use --skip-layer",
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

/// A filled triangle, or one straight stretch of a polyline that tapers to a point.
pub(super) fn is_arrowhead(entity: &Entity, curves: &[Curve]) -> bool {
    let tapers = || (entity.number(40, 0.0) == 0.0) != (entity.number(41, 0.0) == 0.0);
    match &*entity.kind {
        "SOLID" | "TRACE" => curves.len() <= 3,
        "LWPOLYLINE" => matches!(curves, [only] if only.0.len() == 2) && tapers(),
        _ => false,
    }
}
