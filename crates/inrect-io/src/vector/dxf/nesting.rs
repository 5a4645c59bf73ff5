//! Loops to polygons: each outer loop is a shape, in which nested loops alternate between hole and solid.

use super::curve::{Stroke, bounds_of, distance, distance_to_segment, extent_of, flatten, leftness};
use crate::vector::{Point, Polygon, Request};
use crate::{Error, Result};

/// A flattened curve stays within this share of its shape's size.
const FLATNESS: f64 = 1e-6;

/// The same for the sketch that decides what lies in what, as a share of the loop's own size.
const SKETCH_FLATNESS: f64 = 1e-4;

/// About so many points of a loop are tested against another, to see whether it is inside, outside or across it.
const SAMPLES: usize = 32;

pub(super) struct Shape {
    pub polygons: Vec<Polygon>,
    pub layer: String,
}

struct Sketch {
    points: Vec<Point>,
    bounds: [Point; 2],
    /// Twice the area, and positive counter-clockwise.
    area: f64,
    size: f64,
}

pub(super) fn shapes(loops: Vec<Stroke>, rounding: f64, request: Request) -> Result<Vec<Shape>> {
    let sketch = |stroke: &Stroke| {
        let size = extent_of(stroke.control_points());
        let mut points = flatten(&stroke.curves, SKETCH_FLATNESS * size, None, request.limits)?;
        points.push(points[0]);
        let area = points.windows(2).map(|edge| leftness(points[0], edge[0], edge[1])).sum();
        Ok(Sketch { bounds: bounds_of(points.iter().copied()), points, area, size })
    };
    let sketches = loops.iter().map(sketch).collect::<Result<Vec<_>>>()?;
    let parents = match parents(&sketches, rounding) {
        Ok(parents) => parents,
        // Obstacles may overlap, and then each is solid.
        Err(_) if request.as_obstacles => vec![None; loops.len()],
        Err((one, other, [x, y])) => {
            let cause = format!(
                "this outline crosses that of {} near ({x}, {y}); join the two, or choose a --layer",
                loops[other].place
            );
            return Err(Error::new(cause).within(loops[one].place));
        }
    };
    // Larger loops first, so that a loop's parent is always done. For each: its shape, its polygon there, and its depth.
    let mut order: Vec<usize> = (0..loops.len()).collect();
    order.sort_by(|&a, &b| sketches[b].area.abs().total_cmp(&sketches[a].area.abs()));
    let (mut homes, mut vertices) = (vec![(0, 0, 0); loops.len()], 0);
    let mut shapes: Vec<Vec<Polygon>> = vec![Vec::new(); loops.len()];
    for index in order {
        let (root, mut polygon, depth) =
            parents[index].map_or((index, 0, 0), |parent| (homes[parent].0, homes[parent].1, homes[parent].2 + 1));
        let is_solid = depth % 2 == 0;
        if is_solid {
            polygon = shapes[root].len();
            shapes[root].push(Vec::new());
        }
        homes[index] = (root, polygon, depth);
        // The free side is the material of a region, but the outside of an obstacle.
        let side = if (is_solid == (sketches[index].area > 0.0)) != request.as_obstacles { 1.0 } else { -1.0 };
        let tolerance = (FLATNESS * sketches[root].size).min(10.0 * SKETCH_FLATNESS * sketches[index].size);
        let mut ring = flatten(&loops[index].curves, tolerance, Some(side), request.limits)?;
        if ring.len() > 1 && distance(ring[0], ring[ring.len() - 1]) <= tolerance {
            ring.pop();
        }
        vertices += ring.len() as u64;
        request.limits.check_vertices(vertices)?;
        shapes[root][polygon].push(ring);
    }
    let outer = shapes.into_iter().zip(loops).filter(|(polygons, _)| !polygons.is_empty());
    Ok(outer.map(|(polygons, stroke)| Shape { polygons, layer: stroke.layer }).collect())
}

/// For each loop, the smallest that holds it; or two loops that cross, and a point near there.
fn parents(sketches: &[Sketch], rounding: f64) -> std::result::Result<Vec<Option<usize>>, (usize, usize, Point)> {
    let mut order: Vec<usize> = (0..sketches.len()).collect();
    order.sort_by(|&a, &b| sketches[a].bounds[0][0].total_cmp(&sketches[b].bounds[0][0]));
    let (mut parents, mut beside) = (vec![None::<usize>; sketches.len()], Vec::<usize>::new());
    let area = |index: usize| sketches[index].area.abs();
    for index in order {
        let [min, max] = sketches[index].bounds;
        beside.retain(|&other| sketches[other].bounds[1][0] > min[0]);
        for &other in beside
            .iter()
            .filter(|&&other| sketches[other].bounds[0][1] < max[1] && sketches[other].bounds[1][1] > min[1])
        {
            let (small, large) = if area(index) < area(other) { (index, other) } else { (other, index) };
            let is_inside =
                lies_in(&sketches[small], &sketches[large], rounding).map_err(|point| (small, large, point))?;
            if is_inside && area(small) < area(large) && parents[small].is_none_or(|parent| area(large) < area(parent))
            {
                parents[small] = Some(large);
            }
        }
        beside.push(index);
    }
    Ok(parents)
}

/// Points too near the larger loop say nothing, so the two may touch. Fails with a point where the answer changes.
fn lies_in(small: &Sketch, large: &Sketch, rounding: f64) -> std::result::Result<bool, Point> {
    let (margin, mut verdict) = (rounding.max(2.0 * SKETCH_FLATNESS * (small.size + large.size)), None);
    let edges = small.points.windows(2).step_by(small.points.len().div_ceil(SAMPLES));
    for point in edges.flat_map(|edge| [edge[0], [0, 1].map(|axis| edge[0][axis].midpoint(edge[1][axis]))]) {
        let crosses = |edge: &&[Point]| {
            (edge[0][1] <= point[1]) != (edge[1][1] <= point[1])
                && (leftness(edge[0], edge[1], point) > 0.0) == (edge[1][1] > edge[0][1])
        };
        let is_inside = large.points.windows(2).filter(crosses).count() % 2 == 1;
        if verdict != Some(is_inside)
            && large.points.windows(2).all(|edge| distance_to_segment(point, edge[0], edge[1]) > margin)
            && verdict.replace(is_inside).is_some()
        {
            return Err(point);
        }
    }
    Ok(verdict.unwrap_or(true))
}
