//! Reads the boundary paths of a HATCH. Each is a polyline, or a list of edges that resemble
//! entities. The codes are those of the "Boundary Path Data" in Autodesk's DXF Reference.

use std::f64::consts::TAU;

use inrect_data::geometry::curve::{Curve, Transform, reversed};
use inrect_data::geometry::planar::{distance, extent_of};

use super::curves::sweep;
use super::entity::Entity;
use super::polyline::{polyline, vertices_of};
use super::spline;
use crate::Result;

// These are the flags of a boundary path.
const EXTERNAL: u32 = 1;
const POLYLINE: u32 = 2;
const TEXT_BOX: u32 = 8;
const OUTERMOST: u32 = 16;

/// Edges may miss each other by this fraction of their path's size, since CAD programs hatch across
/// small gaps.
const LARGEST_GAP: f64 = 0.02;

type Pairs = [(i32, f64)];

/// Returns the closed paths that bound the hatched area by the even-odd rule, in the hatch's object
/// coordinate system.
pub(super) fn boundaries(hatch: &Entity) -> Result<Vec<Vec<Curve>>> {
    // The style follows the last path, and the same codes mean other things after it.
    let end = hatch
        .numbers
        .iter()
        .position(|pair| pair.0 == 75)
        .unwrap_or(hatch.numbers.len());
    let paths: Vec<&Pairs> = groups(&hatch.numbers[..end], 92).collect();
    if paths.len() as f64 != hatch.number(91, 0.0) {
        return Err(hatch.error("does not have as many boundary paths as it states"));
    }
    let flags_of = |path: &Pairs| path[0].1 as u32;
    // The style "outer" hatches only the outermost area, and the style "ignore" hatches right
    // across the islands. Each needs only the paths with certain flags.
    let needed = match hatch.number(75, 0.0) {
        1.0 => EXTERNAL | OUTERMOST,
        2.0 => EXTERNAL,
        _ => 0,
    };
    let has_needed = paths
        .iter()
        .any(|path| flags_of(path) & needed & EXTERNAL != 0);
    let mut boundaries = Vec::new();
    for path in paths {
        let flags = flags_of(path);
        if flags & TEXT_BOX != 0 || (has_needed && flags & needed == 0) {
            continue;
        }
        let curves = if flags & POLYLINE != 0 {
            polyline(hatch, vertices_of(path), true)?
        } else {
            let edges = groups(path, 72).map(|pairs| edge(&hatch.with_numbers(pairs)));
            chained(hatch, edges.collect::<Result<_>>()?)?
        };
        if !curves.is_empty() {
            boundaries.push(curves);
        }
    }
    Ok(boundaries)
}

/// Splits pairs into runs that each start with this code.
fn groups(pairs: &Pairs, code: i32) -> impl Iterator<Item = &Pairs> {
    pairs
        .chunk_by(move |_, next| next.0 != code)
        .filter(move |group| group[0].0 == code)
}

/// Returns the curves of an edge, which is a line, a circular arc, an elliptic arc or a spline.
fn edge(edge: &Entity) -> Result<Vec<Curve>> {
    let (centre, size) = (edge.point(10), edge.number(40, 1.0));
    // The angles of a clockwise arc are measured clockwise, so it is the mirror image of a
    // counter-clockwise one.
    let sense = if edge.number(73, 1.0) == 0.0 {
        -1.0
    } else {
        1.0
    };
    let arc = |[x, y]: [f64; 2], ratio: f64| {
        // An ellipse has true angles here, and not the parameters that an ELLIPSE has.
        let parameter_of = |angle: f64| angle.sin().atan2(ratio * angle.cos());
        let angles = [50, 51].map(|code| edge.number(code, 0.0).to_radians());
        let [start, end] = angles.map(parameter_of);
        let sweep = if sweep(angles[0], angles[1]) > TAU - 1e-6 {
            TAU
        } else {
            sweep(start, end)
        };
        Curve::arc(
            Transform::onto(centre, [x, y], [-y, x].map(|part| part * ratio * sense)),
            start,
            sweep,
        )
    };
    match edge.number(72, 0.0) {
        1.0 => Ok(vec![Curve::through(&[centre, edge.point(11)])]),
        2.0 => Ok(arc([size, 0.0], 1.0)),
        3.0 => Ok(arc(edge.point(11), size)),
        4.0 => {
            // A SPLINE has other codes for its degree and its weights.
            let as_in_spline = |&(code, value): &(i32, f64)| match code {
                94 => (71, value),
                42 => (41, value),
                _ => (code, value),
            };
            spline::curves(
                &edge.with_numbers(&Vec::from_iter(edge.numbers.iter().map(as_in_spline))),
            )
        }
        kind => Err(edge.error(format_args!("has an edge of the unknown type {kind}"))),
    }
}

/// Joins consecutive edges into a closed path, whichever way each runs. Small gaps are bridged by
/// straight lines.
fn chained(hatch: &Entity, mut edges: Vec<Vec<Curve>>) -> Result<Vec<Curve>> {
    edges.retain(|edge| !edge.is_empty());
    let ends_of = |edge: &[Curve]| [edge[0].ends()[0], edge[edge.len() - 1].ends()[1]];
    let largest_gap =
        LARGEST_GAP * extent_of(edges.iter().flatten().flat_map(Curve::control_points));
    let mut path: Vec<Curve> = Vec::new();
    for (index, edge) in edges.iter().enumerate() {
        let [start, end] = ends_of(edge);
        let is_backwards = match (path.last(), edges.get(index + 1)) {
            (Some(last), _) => distance(last.ends()[1], end) < distance(last.ends()[1], start),
            (None, Some(next)) => ends_of(next)
                .iter()
                .all(|&point| distance(point, end) > largest_gap),
            (None, None) => false,
        };
        if is_backwards {
            path.extend(reversed(edge));
        } else {
            path.extend(edge.iter().cloned());
        }
    }
    let mut closed = Vec::new();
    for (curve, next) in path.iter().zip(path.iter().cycle().skip(1)) {
        let [from, to] = [curve.ends()[1], next.ends()[0]];
        if distance(from, to) > largest_gap {
            let [x, y] = from;
            return Err(hatch
                .error(format_args!("has a boundary that is open at ({x}, {y})"))
                .advise("skip_layer", "leaves it out"));
        }
        closed.push(curve.clone());
        if from != to {
            closed.push(Curve::through(&[from, to]));
        }
    }
    Ok(closed)
}

#[cfg(test)]
mod tests {
    use std::f64::consts::PI;

    use super::super::testing::{geometries, refusal};
    use crate::vector::drawing::testing::{assert_areas, bounds};

    #[test]
    fn the_style_decides_whether_an_island_is_a_hole() {
        let paths = "91 2 92 3 10 0 20 0 10 10 20 0 10 10 20 6 10 0 20 6 \
                     92 16 72 2 10 5 20 3 40 1 50 0 51 360";
        assert_areas(&geometries(&format!("0 HATCH {paths} 75 0")), &[60.0 - PI]);
        assert_areas(&geometries(&format!("0 HATCH {paths} 75 2")), &[60.0]);
    }

    #[test]
    fn an_arc_may_be_clockwise_and_an_edge_backwards() {
        let found =
            geometries("0 HATCH 91 1 92 1 72 2 40 1 50 0 51 180 73 0 72 1 10 1 20 0 11 -1 21 0");
        assert_eq!(bounds(&found[0]), [[-1.0, -1.0], [1.0, 0.0]]);
        assert_areas(&found, &[PI / 2.0]);
    }

    #[test]
    fn a_damaged_boundary_is_refused() {
        for (paths, words) in [
            ("91 2 92 1 72 2 40 1", "as many boundary paths"),
            ("91 1 92 1 72 7", "unknown type 7"),
            (
                "91 1 92 1 72 1 11 5",
                "open at (5, 0); skip_layer leaves it out",
            ),
        ] {
            assert!(
                refusal(&format!("0 HATCH {paths}")).contains(words),
                "{paths}"
            );
        }
    }
}
