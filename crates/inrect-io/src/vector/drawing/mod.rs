//! Assembles the lines of a DXF or SVG drawing into parts with holes.
//!
//! A drawing says where lines are, but not where material is. A reader hands over its lines as
//! [`Contour`]s, and [`assemble`] works the material out:
//!
//! 1. `outlines` joins the contours into loops. It drops what is drawn twice, closes small gaps,
//!    and merges loops that share edges.
//! 2. `nesting` finds which loops lie in which. Each outer loop is a part, and the loops in it
//!    alternate between hole and solid.
//! 3. `sheets` refuses an outer loop that looks like the frame of the sheet.
//! 4. `open_contours` makes obstacles of the lines that bound nothing, and errors of the outlines
//!    that are not closed.
//!
//! Where a drawing can be read in two ways, the reading with less material is taken, or there is an
//! error. A rectangle must not cross a line that will be cut. These rules are our own, and
//! docs/dxf.md states them for users.

mod containment;
mod contour;
mod convert;
mod crossings;
mod faces;
mod graph;
mod kd_tree;
mod layers;
mod loops;
mod nesting;
mod notes;
mod open_contours;
mod outlines;
mod overlaps;
mod part;
mod polyline;
mod proximity;
mod relation;
mod sheets;
mod size;
#[cfg(test)]
pub(super) mod testing;
mod tolerances;
pub(super) mod wide_line;

use inrect_data::geometry::planar::extent_of;

pub(super) use contour::{Contour, Place};
pub(super) use convert::{lines_as_obstacles, obstacles_of};
pub(super) use layers::LayerNames;
pub(super) use notes::{error_with_notes, note_count};
pub(super) use part::DrawingPart;
pub(super) use size::{CIRCLE_VERTICES, ELEMENT_VERTICES};

use super::ReadOptions;
use crate::{Diagnostic, Error, Result};
use faces::Faces;
use nesting::Nesting;
use open_contours::ObstacleCollector;
use outlines::Outlines;
use size::check_size;
use tolerances::Tolerances;

/// The lines that a reader found in a file.
#[derive(Default)]
pub(super) struct Drawing {
    pub contours: Vec<Contour>,
    /// The boundaries of hatches. Each is an outline, unless it runs along the contours.
    pub hatches: Vec<Contour>,
    /// The outlines of filled areas, which become obstacles.
    pub fills: Vec<Contour>,
    /// Lines in a centre or phantom linetype, which bound nothing.
    pub construction: Vec<Contour>,
    pub metres_per_unit: Option<f64>,
}

/// The parts that a [`Drawing`] holds.
pub(super) struct Assembly {
    pub parts: Vec<DrawingPart>,
    /// The contours that belong to no loop.
    pub open: Vec<Contour>,
    pub notes: Vec<Diagnostic>,
    /// If the drawing has no closed outline, this says why. It is `None` for obstacles.
    pub no_outline: Option<Error>,
}

/// Returns the parts of a drawing, in the order in which their outlines were drawn. A fault that
/// concerns only some parts is returned as their geometry, so that the others can be searched.
pub(super) fn assemble(drawing: Drawing, options: ReadOptions) -> Result<Assembly> {
    let Drawing {
        mut contours,
        hatches,
        fills,
        construction,
        metres_per_unit,
    } = drawing;
    let outline_points = contours
        .iter()
        .chain(&hatches)
        .flat_map(Contour::control_points);
    let tolerances = Tolerances::new(extent_of(outline_points), options.snap);
    check_size(
        contours.iter().chain(&hatches).chain(&construction),
        tolerances.rounding,
        options.limits,
    )?;

    let hatches = overlaps::without_retraced(hatches, &contours, tolerances, options.limits)?;
    contours.extend(hatches);
    let entities = contours.len();
    let Outlines {
        faces,
        closed_gaps,
        extended,
        size,
    } = outlines::find(contours, tolerances, options)?;
    let Faces {
        loops,
        shared,
        open,
        inner_faces,
        duplicates,
        degenerate,
    } = faces;
    let nesting = nesting::nest(&loops, tolerances, options)?;
    let mut notes = Vec::new();

    note_count(
        &mut notes,
        duplicates + nesting.duplicates,
        &format!("of {entities} entities repeats another; what is drawn twice counts once"),
        &format!("of {entities} entities repeat others; what is drawn twice counts once"),
    );
    note_count(
        &mut notes,
        degenerate,
        "line is shorter than the snap, and is left out",
        "lines are shorter than the snap, and are left out",
    );
    if options.layer.is_none() {
        let sheets = sheets::check_frames(&nesting, &loops, metres_per_unit, options.as_obstacles)?;
        note_count(
            &mut notes,
            sheets,
            "outline of a standard paper size is solid, with the loops in it as holes",
            "outlines of a standard paper size are solid, with the loops in them as holes",
        );
    }

    let mut collector = ObstacleCollector::new(&nesting, tolerances, options.limits);
    let mut no_outline = None;
    if !options.as_obstacles {
        collector.check_construction(construction)?;
        if options.snap.is_none() {
            note_count(
                &mut notes,
                closed_gaps,
                "small gap in an outline was closed",
                "small gaps in outlines were closed",
            );
        }
        note_count(
            &mut notes,
            collector.add(&shared, false)?,
            "edge is shared by loops, which are joined; the edge is an obstacle",
            "edges are shared by loops, which are joined; the edges are obstacles",
        );
        note_count(
            &mut notes,
            extended,
            "loop has lines that end on it outside; what those enclose counts as material",
            "loops have lines that end on them outside; what those enclose counts as material",
        );
        note_count(
            &mut notes,
            inner_faces,
            "cell has shared edges all round, and counts as material",
            "cells have shared edges all round, and count as material",
        );
        note_count(
            &mut notes,
            collector.add(&fills, true)?,
            "filled area lies within material, and is an obstacle",
            "filled areas lie within material, and are obstacles",
        );
        no_outline = collector.add_open(&open, size, &mut notes)?;
    }

    let ObstacleCollector {
        obstacles,
        unclosed: mut parts,
        is_surrounded,
        ..
    } = collector;
    let Nesting {
        trees, polylines, ..
    } = nesting;
    for (index, (tree, obstacles)) in trees.into_iter().zip(obstacles).enumerate() {
        if !is_surrounded[index] {
            let outer = tree.loops[0];
            let Contour { layer, order, .. } = &loops[outer];
            let geometry = tree.polygons.and_then(|polygons| {
                nesting::geometry_of(&polygons, obstacles, &loops, &polylines, options)
            });
            parts.push(DrawingPart {
                geometry,
                bounds: polylines[outer].bounds,
                layer: layer.clone(),
                order: *order,
            });
        }
    }
    parts.sort_by_key(|part| part.order);
    Ok(Assembly {
        parts,
        open,
        notes,
        no_outline,
    })
}

#[cfg(test)]
mod tests {
    use super::testing::{self, area, circle, lines, polyline, rectangle, worded};
    use super::*;
    use crate::Limits;

    fn assemble_with(mut contours: Vec<Contour>, snap: Option<f64>) -> Result<Assembly> {
        for (order, contour) in contours.iter_mut().enumerate() {
            contour.order = order;
        }
        let drawing = Drawing {
            contours,
            ..Drawing::default()
        };
        assemble(
            drawing,
            ReadOptions {
                snap,
                ..ReadOptions::new(Limits::DEFAULT)
            },
        )
    }

    fn assembled(contours: Vec<Contour>) -> Assembly {
        assemble_with(contours, None).unwrap()
    }

    /// Returns the area of each part, or its error.
    fn outcomes(assembly: &Assembly) -> Vec<std::result::Result<f64, String>> {
        let outcome = |part: &DrawingPart| part.geometry.as_ref().map(area).map_err(testing::word);
        assembly.parts.iter().map(outcome).collect()
    }

    fn plate() -> Contour {
        rectangle([0.0, 0.0], [10.0, 6.0])
    }

    #[test]
    fn lines_in_any_order_and_direction_make_one_part() {
        let mut sides = lines(&[[0.0, 0.0], [10.0, 0.0], [10.0, 6.0], [0.0, 6.0], [0.0, 0.0]]);
        sides.swap(1, 2);
        sides[0].reverse();
        let assembly = assembled(sides);
        assert_eq!(outcomes(&assembly), [Ok(60.0)]);
        assert_eq!(assembly.notes, []);
    }

    #[test]
    fn nested_loops_alternate_between_hole_and_solid() {
        let squares = [2.0, 5.0, 4.0].map(|half| rectangle([-half; 2], [half; 2]));
        let beside = rectangle([20.0, 0.0], [22.0, 1.0]);
        let assembly = assembled([&[beside], &squares[..]].concat());
        assert_eq!(outcomes(&assembly), [Ok(2.0), Ok(100.0 - 64.0 + 16.0)]);
    }

    #[test]
    fn a_hole_that_is_drawn_twice_stays_a_hole() {
        let copy = lines(&[
            [1.0, 1.0],
            [2.0, 1.0],
            [3.0, 1.0],
            [3.0, 3.0],
            [1.0, 3.0],
            [1.0, 1.0],
        ]);
        let assembly = assembled([vec![plate(), rectangle([1.0; 2], [3.0; 2])], copy].concat());
        assert_eq!(outcomes(&assembly), [Ok(56.0)]);
        assert!(worded(&assembly.notes).starts_with("5 of 7 entities repeat"));
    }

    #[test]
    fn a_neighbour_on_a_shared_edge_is_merged_and_the_edge_is_an_obstacle() {
        let neighbour = polyline(&[[10.0, 1.0], [14.0, 1.0], [14.0, 4.0], [10.0, 4.0]]);
        let assembly = assembled(vec![plate(), neighbour]);
        assert!((outcomes(&assembly)[0].clone().unwrap() - 72.0).abs() < 1e-9);
        assert_eq!(
            assembly.parts[0].geometry.as_ref().unwrap().obstacles.len(),
            1
        );
        assert!(worded(&assembly.notes).starts_with("1 edge is shared"));
    }

    #[test]
    fn an_open_line_is_an_obstacle_only_within_material() {
        let [within, outside] = [7.0, 12.0].map(|x| polyline(&[[x, 2.0], [x, 4.0]]));
        let assembly = assembled(vec![plate(), within, outside]);
        let obstacles = &assembly.parts[0].geometry.as_ref().unwrap().obstacles;
        assert_eq!(
            obstacles,
            &[inrect::polygon::Obstacle::Line(vec![
                [7.0, 2.0],
                [7.0, 4.0]
            ])]
        );
    }

    #[test]
    fn a_gap_is_closed_if_it_is_small_or_within_the_snap() {
        let open_by = |gap| {
            vec![polyline(&[
                [0.0, 0.0],
                [10.0, 0.0],
                [10.0, 6.0],
                [0.0, 6.0],
                [0.0, gap],
            ])]
        };
        assert_eq!(outcomes(&assembled(open_by(0.0005))), [Ok(60.0)]);
        assert_eq!(
            outcomes(&assemble_with(open_by(0.1), Some(0.2)).unwrap()),
            [Ok(60.0)]
        );
        assert_eq!(
            testing::word(&assembled(open_by(0.1)).no_outline.unwrap()),
            "line 1: the outline is open at (0, 0): the gap is 0.1, and a snap above that closes it"
        );
    }

    #[test]
    fn a_hole_in_an_open_outline_is_no_part() {
        let open = polyline(&[[0.0, 0.0], [10.0, 0.0], [10.0, 6.0], [0.0, 6.0]]);
        let found = outcomes(&assembled(vec![open, circle([5.0, 3.0], 1.0)]));
        assert!(
            matches!(&found[..], [Err(error)] if error.contains("is open")),
            "{found:?}"
        );
    }

    #[test]
    fn outlines_that_cross_fail_only_their_own_parts() {
        let apart = rectangle([20.0, 0.0], [22.0, 1.0]);
        let found = outcomes(&assembled(vec![apart, plate(), circle([10.0, 3.0], 1.0)]));
        assert!(
            matches!(&found[..], [Ok(2.0), Err(one), Err(_)] if one.contains("crosses")),
            "{found:?}"
        );
    }

    #[test]
    fn a_paper_size_on_a_layer_of_its_own_is_refused_as_a_frame() {
        let mut frame = rectangle([-5.0, -5.0], [292.0, 205.0]);
        assert_eq!(assembled(vec![frame.clone(), plate()]).parts.len(), 1);
        frame.layer = "border".into();
        let error = assemble_with(vec![frame, plate()], None).err().unwrap();
        assert!(testing::word(&error).contains("; skip_layer \"border\" leaves it out"));
    }
}
