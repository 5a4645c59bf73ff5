//! Loops to polygons: each outer loop is a shape, in which nested loops alternate between hole and solid.

use super::Tolerances;
use super::placement::{self, Clash, Placement};
use super::sketch::Sketch;
use super::stroke::Stroke;
use crate::vector::{Polygon, Request};
use crate::{Error, Result};
use inrect_query::geometry::curve::{distance, flatness, flatten};

pub(super) struct Nested {
    pub shapes: Vec<Shape>,
    /// One for each loop.
    pub sketches: Vec<Sketch>,
    /// How many entities are in loops that repeat others.
    pub repeats: usize,
}

#[derive(Clone, Default)]
pub(super) struct Shape {
    pub polygons: Vec<Polygon>,
    /// The indices of its loops, the outer one first.
    pub loops: Vec<usize>,
}

/// How a loop stands among the others.
#[derive(Clone, Default)]
struct Standing {
    is_repeat: bool,
    /// All loops around it that are no repeats.
    holders: Vec<usize>,
}

pub(super) fn shapes(loops: &[Stroke], tolerances: Tolerances, request: Request) -> Result<Nested> {
    let mut sketches = Vec::new();
    let mut edges = 0;
    for stroke in loops {
        let sketch = Sketch::of_loop(stroke, tolerances.rounding, request.limits)?;
        edges += sketch.edge_count() as u64;
        request.limits.check_vertices(edges)?;
        sketches.push(sketch);
    }
    let standings = match standings(&sketches, tolerances) {
        Ok(standings) => standings,
        // Obstacles may overlap, and then each is solid.
        Err(_) if request.as_obstacles => vec![Standing::default(); loops.len()],
        Err(([one, other], clash)) => return Err(describe_clash(&loops[one], &loops[other], clash)),
    };
    let (repeated, mut order): (Vec<usize>, Vec<usize>) =
        (0..loops.len()).partition(|&index| standings[index].is_repeat);
    let repeats = repeated.iter().map(|&index| loops[index].entities).sum();
    // Outer loops first, so that a loop's parent is always done. For each: its shape, its polygon there, and its depth.
    let level = |index: usize| standings[index].holders.len();
    order.sort_by(|&a, &b| level(a).cmp(&level(b)).then(sketches[b].area.abs().total_cmp(&sketches[a].area.abs())));
    let (mut homes, mut vertices) = (vec![(0, 0, 0); loops.len()], 0);
    let mut shapes = vec![Shape::default(); loops.len()];
    for index in order {
        let holders = standings[index].holders.iter().copied().filter(|&holder| level(holder) < level(index));
        let parent = holders.max_by_key(|&holder| level(holder));
        let (root, mut polygon, depth) =
            parent.map_or((index, 0, 0), |parent| (homes[parent].0, homes[parent].1, homes[parent].2 + 1));
        let is_solid = depth % 2 == 0;
        if is_solid {
            polygon = shapes[root].polygons.len();
            shapes[root].polygons.push(Vec::new());
        }
        homes[index] = (root, polygon, depth);
        // The free side is the material of a region, but the outside of an obstacle.
        let side = if (is_solid == (sketches[index].area > 0.0)) != request.as_obstacles { 1.0 } else { -1.0 };
        let tolerance = flatness(sketches[root].size, sketches[index].size);
        let mut ring = flatten(&loops[index].curves, tolerance, Some(side), request.limits)?;
        if ring.len() > 1 && distance(ring[0], ring[ring.len() - 1]) <= tolerance {
            ring.pop();
        }
        vertices += ring.len() as u64;
        request.limits.check_vertices(vertices)?;
        shapes[root].polygons[polygon].push(ring);
        shapes[root].loops.push(index);
    }
    shapes.retain(|shape| !shape.loops.is_empty());
    Ok(Nested { shapes, sketches, repeats })
}

/// Compares all loops whose boxes overlap, from left to right. Fails with the first two that clash.
fn standings(sketches: &[Sketch], tolerances: Tolerances) -> std::result::Result<Vec<Standing>, ([usize; 2], Clash)> {
    let mut order: Vec<usize> = (0..sketches.len()).collect();
    order.sort_by(|&a, &b| sketches[a].bounds[0][0].total_cmp(&sketches[b].bounds[0][0]));
    let mut standings = vec![Standing::default(); sketches.len()];
    let mut beside = Vec::<usize>::new();
    for index in order {
        let [min, max] = sketches[index].bounds;
        beside.retain(|&other| sketches[other].bounds[1][0] > min[0] && !standings[other].is_repeat);
        for &other in &beside {
            let [other_min, other_max] = sketches[other].bounds;
            if other_min[1] >= max[1] || other_max[1] <= min[1] {
                continue;
            }
            let (earlier, later) = (index.min(other), index.max(other));
            match placement::of(&sketches[later], &sketches[earlier], tolerances) {
                Placement::Apart => {}
                Placement::Inside => standings[later].holders.push(earlier),
                Placement::Around => standings[earlier].holders.push(later),
                Placement::Same => standings[later].is_repeat = true,
                Placement::Clash(clash) => return Err(([later, earlier], clash)),
            }
            if standings[index].is_repeat {
                break;
            }
        }
        beside.push(index);
    }
    let is_repeat: Vec<bool> = standings.iter().map(|standing| standing.is_repeat).collect();
    for standing in &mut standings {
        standing.holders.retain(|&holder| !is_repeat[holder]);
    }
    Ok(standings)
}

fn describe_clash(one: &Stroke, other: &Stroke, clash: Clash) -> Error {
    let cause = match clash {
        Clash::Crossing { near: [x, y] } => {
            format!("this outline crosses that of {} near ({x}, {y}); join the two, or choose a --layer", other.place)
        }
        Clash::RoughCopy { within } => format!(
            "this outline nearly repeats that of {}, within {within:?}; remove one, or count them once with a --snap \
             above that",
            other.place
        ),
        Clash::Filling => {
            format!(
                "this outline touches that of {} and is nearly as large, so one may be a copy; remove one",
                other.place
            )
        }
    };
    Error::new(cause).within(one.place)
}
