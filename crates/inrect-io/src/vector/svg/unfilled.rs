//! Assembles the graphics that have a stroke and no fill. Together they are one drawing, which is
//! read as a cutter would read it.

use std::sync::Arc;

use inrect::polygon::Obstacle;
use inrect_data::geometry::curve::Curve;
use inrect_data::geometry::planar::bounds_of;

use super::clip::Clip;
use super::colour::Paint;
use super::graphic::{Graphic, clipped};
use crate::Result;
use crate::vector::drawing::{self, Assembly, Contour, Drawing, DrawingPart};
use crate::vector::{Geometry, Point, ReadOptions};

/// Returns the parts that the unfilled graphics enclose, or `None` if there are no such graphics.
///
/// The `order` of each part is the index of the first graphic in its outline. For obstacles, a last
/// part holds the open lines.
pub(super) fn assemble(
    graphics: &[Graphic],
    metres_per_unit: Option<f64>,
    options: ReadOptions,
) -> Result<Option<Assembly>> {
    let lines: Vec<(usize, &Graphic)> = graphics
        .iter()
        .enumerate()
        .filter(|(_, graphic)| graphic.fill.is_none())
        .collect();
    let Some(&(_, first)) = lines.first() else {
        return Ok(None);
    };
    // The clips that all lines have in common, such as the page, are applied to the finished parts.
    // They then cut no outline open.
    let shared_with = |graphic: &Graphic| {
        first
            .clips
            .iter()
            .zip(&graphic.clips)
            .take_while(|(a, b)| Arc::ptr_eq(a, b))
            .count()
    };
    let shared = &first.clips[..lines
        .iter()
        .map(|(_, graphic)| shared_with(graphic))
        .min()
        .unwrap_or(0)];
    let (mut contours, mut owners, mut hull_lines) = (Vec::new(), Vec::new(), Vec::new());
    let mut vertices = 0;
    for &(index, graphic) in &lines {
        let own_clips = &graphic.clips[shared.len()..];
        let subpaths = if own_clips.iter().all(|clip| clip.shows(graphic.bounds)) {
            graphic.subpaths.clone()
        } else {
            let traced = graphic.traced(own_clips, |_| true, 0.0, options.limits)?;
            if !options.as_obstacles {
                traced
                    .check_barrier()
                    .map_err(|error| error.within(graphic.place))?;
            }
            let Geometry {
                polygons,
                lines,
                obstacles,
                ..
            } = traced.into_straight();
            let rings = polygons
                .into_iter()
                .flatten()
                .map(|ring| [&ring[..], &ring[..1]].concat());
            let pieces: Vec<Vec<Curve>> = rings
                .chain(lines)
                .map(|points| points.windows(2).map(Curve::through).collect())
                .collect();
            vertices += pieces
                .iter()
                .map(|piece| drawing::ELEMENT_VERTICES + 4 * piece.len() as u64)
                .sum::<u64>();
            options.limits.check_vertices(vertices)?;
            hull_lines.extend(obstacles);
            pieces
        };
        for curves in subpaths {
            let (layer, line_style) = (
                graphic.layer.clone(),
                graphic.stroke.map(Paint::name).unwrap_or_default(),
            );
            contours.push(Contour {
                curves,
                layer,
                line_style,
                place: graphic.place,
                order: owners.len(),
                entity_count: 1,
            });
            owners.push(index);
        }
    }
    let mut assembly = drawing::assemble(
        Drawing {
            contours,
            metres_per_unit,
            ..Drawing::default()
        },
        options,
    )?;
    for part in &mut assembly.parts {
        part.order = owners[part.order];
    }
    if options.as_obstacles {
        hull_lines.extend(drawing::lines_as_obstacles(&assembly.open, options.limits)?);
        let bounds = bounds_of(lines.iter().flat_map(|(_, graphic)| graphic.bounds));
        let geometry = Ok(Geometry {
            obstacles: std::mem::take(&mut hull_lines),
            ..Geometry::default()
        });
        assembly.parts.push(DrawingPart {
            geometry,
            bounds,
            layer: String::new(),
            order: lines[0].0,
        });
    }
    assembly.parts = assembly
        .parts
        .into_iter()
        .filter_map(|part| shown(part, &hull_lines, shared))
        .collect();
    Ok(Some(assembly))
}

/// Returns what the clips leave of a part, with the hull lines that come near it as obstacles.
fn shown(
    mut part: DrawingPart,
    hull_lines: &[Obstacle],
    clips: &[Arc<Clip>],
) -> Option<DrawingPart> {
    let [min, max] = part.bounds;
    let is_in_box =
        |point: &Point| (0..2).all(|axis| (min[axis]..=max[axis]).contains(&point[axis]));
    let is_near = |hull_line: &&Obstacle| match hull_line {
        Obstacle::Line(points) => points.iter().any(is_in_box),
        _ => false,
    };
    if let Ok(geometry) = &mut part.geometry {
        let had_area = geometry.has_polygons();
        geometry
            .obstacles
            .extend(hull_lines.iter().filter(is_near).cloned());
        *geometry = clipped(std::mem::take(geometry), part.bounds, clips);
        if had_area && !geometry.has_polygons() {
            return None;
        }
    }
    (!clips.iter().any(|clip| clip.hides(part.bounds))).then_some(part)
}
