//! Strokes that bound nothing. Within material each might be a cut, so it is an obstacle.

use inrect::polygon::Obstacle;
use inrect_query::geometry::curve::{distance, straighten};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::nesting::Nested;
use super::sketch::Sketch;
use super::stroke::Stroke;
use super::{Tolerances, faces};
use crate::vector::Point;
use crate::{Error, Limits, Result};

/// A gap of up to this share of the drawing's size may have been meant to be closed.
const SMALL_GAP: f64 = 0.02;

pub(super) struct Strays<'a> {
    nested: &'a Nested,
    /// The box of each loop, with its shape and its index.
    boxes: RTree<GeomWithData<Rectangle<Point>, (usize, usize)>>,
    tolerances: Tolerances,
    limits: Limits,
    /// For each shape.
    pub cuts: Vec<Vec<Obstacle>>,
}

impl<'a> Strays<'a> {
    pub fn new(nested: &'a Nested, tolerances: Tolerances, limits: Limits) -> Self {
        let loops = nested
            .shapes
            .iter()
            .enumerate()
            .flat_map(|(shape, one)| one.loops.iter().map(move |&index| (shape, index)));
        let boxed = |(shape, index): (usize, usize)| {
            let [min, max] = nested.sketches[index].bounds;
            GeomWithData::new(Rectangle::from_corners(min, max), (shape, index))
        };
        let cuts = vec![Vec::new(); nested.shapes.len()];
        Self { nested, boxes: RTree::bulk_load(loops.map(boxed).collect()), tolerances, limits, cuts }
    }

    /// Makes these obstacles of every shape that they come near, and counts those that enter material.
    pub fn add(&mut self, strokes: &[Stroke], are_solid: bool) -> Result<usize> {
        let mut count = 0;
        for stroke in strokes {
            let sketch = Sketch::of_piece(stroke, self.tolerances.rounding, self.limits)?;
            let near = self.near(&sketch);
            let obstacles = obstacles_of(stroke, are_solid, self.limits)?;
            for loops in near.chunk_by(|a, b| a.0 == b.0) {
                self.cuts[loops[0].0].extend(obstacles.iter().cloned());
            }
            count += usize::from(near.chunk_by(|a, b| a.0 == b.0).any(|loops| self.enters(&sketch, loops)));
        }
        Ok(count)
    }

    /// Adds the open strokes, and returns the notes on them. Fails if one may be the true outline, since what was taken
    /// for material would then be a hole.
    pub fn add_open(&mut self, open: &[Stroke], size: f64) -> Result<Vec<String>> {
        let reach = SMALL_GAP * size;
        let nearly_closed =
            faces::trace(open.to_vec(), Tolerances { snap: reach, ..self.tolerances }, self.limits)?.loops;
        for stroke in nearly_closed.iter().chain(open) {
            if self.nested.shapes.is_empty() || self.surrounds_a_shape(stroke)? {
                return Err(Error::new(describe_gap(stroke, reach)).within(stroke.place));
            }
        }
        let (within, holes) = (self.add(open, false)?, self.add(&nearly_closed, true)?);
        let mut notes = Vec::new();
        notes.extend((within > 0).then(|| format!("{within} open lines lie within material, and are obstacles")));
        notes.extend(
            (within < open.len()).then(|| format!("left out: {} open lines outside material", open.len() - within)),
        );
        if let Some(first) = nearly_closed.first() {
            let (count, fault) = (nearly_closed.len(), describe_gap(first, reach));
            notes.push(format!(
                "{count} outlines are nearly closed, of which {holes} in material count as holes; {fault}"
            ));
        }
        Ok(notes)
    }

    /// The loops whose boxes meet the sketch's, by shape.
    fn near(&self, sketch: &Sketch) -> Vec<(usize, usize)> {
        let bounds = AABB::from_corners(sketch.bounds[0], sketch.bounds[1]);
        let mut near: Vec<_> = self.boxes.locate_in_envelope_intersecting(&bounds).map(|found| found.data).collect();
        near.sort_unstable();
        near
    }

    /// Whether it crosses one of a shape's loops, or lies in an odd number of them.
    fn enters(&self, line: &Sketch, loops: &[(usize, usize)]) -> bool {
        let mut is_within = false;
        for other in loops.iter().map(|&(_, index)| &self.nested.sketches[index]) {
            let sides: Vec<bool> =
                line.departures(other, line.blur(other)).map(|point| other.encloses(point)).collect();
            match (sides.contains(&true), sides.contains(&false)) {
                (true, true) => return true,
                (is_inside, _) => is_within ^= is_inside,
            }
        }
        is_within
    }

    /// With its ends joined by a straight line.
    fn surrounds_a_shape(&self, stroke: &Stroke) -> Result<bool> {
        let sketch = Sketch::of_loop(stroke, self.tolerances.rounding, self.limits)?;
        let outer =
            self.near(&sketch).into_iter().filter(|&(shape, index)| self.nested.shapes[shape].loops[0] == index);
        Ok(outer.map(|(_, index)| &self.nested.sketches[index]).any(|shape| {
            let mut points = shape.departures(&sketch, shape.blur(&sketch)).peekable();
            points.peek().is_some() && points.all(|point| sketch.encloses(point))
        }))
    }
}

pub(super) fn obstacles_of(stroke: &Stroke, is_solid: bool, limits: Limits) -> Result<Vec<Obstacle>> {
    let mut obstacles = Vec::new();
    let mut chords = straighten(std::slice::from_ref(&stroke.curves), limits, &mut obstacles)?;
    obstacles.push(if is_solid { Obstacle::Polygon(chords) } else { Obstacle::Line(chords.swap_remove(0)) });
    Ok(obstacles)
}

/// Names its widest gap, and `--snap` only if that is within `reach`.
fn describe_gap(stroke: &Stroke, reach: f64) -> String {
    let own_gaps =
        stroke.curves.iter().zip(stroke.curves.iter().cycle().skip(1)).map(|(a, b)| [a.ends()[1], b.ends()[0]]);
    let [end, start] =
        own_gaps.max_by(|a, b| distance(a[0], a[1]).total_cmp(&distance(b[0], b[1]))).unwrap_or_default();
    let gap = distance(start, end);
    let hint = match gap <= reach {
        true => format!("the gap is {:?}, and a --snap above that closes it", gap as f32),
        false => "close it, or leave it out with --skip-layer".into(),
    };
    format!("the outline is open at ({}, {}), on layer {:?}: {hint}", start[0], start[1], stroke.layer)
}
