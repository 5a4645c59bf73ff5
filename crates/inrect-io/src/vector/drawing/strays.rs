//! Strokes that bound nothing. Within material each might be a cut, so it is an obstacle.

use inrect::polygon::Obstacle;
use inrect_query::geometry::curve::{distance, extent_of, straighten};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::nesting::Nested;
use super::sketch::Sketch;
use super::stroke::Stroke;
use super::{Tolerances, crossings, faces};
use crate::vector::Point;
use crate::{Error, Limits, Result};

/// A gap of up to this share of the drawing's size may have been meant to be closed.
const SMALL_GAP: f64 = 0.02;

/// A gap of up to this share of an outline's size may be a tab that holds the piece while it is cut.
const TAB: f64 = 0.1;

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

    /// Adds the open strokes. Fails if they may be the true outline, since what was taken for material would then be a
    /// hole. Without any loop, it returns what is wrong with the first.
    pub fn add_open(&mut self, open: &[Stroke], size: f64, note: &mut dyn FnMut(usize, &str)) -> Result<Option<Error>> {
        let (reach, limits) = (SMALL_GAP * size, self.limits);
        let loops_of = |strokes: Vec<Stroke>, snap: f64| {
            Ok(faces::trace(strokes, Tolerances { snap, ..self.tolerances }, limits)?.loops)
        };
        let fault = |stroke: &Stroke| Error::new(describe_gap(stroke, reach)).within(stroke.place);
        let mut enclosing: Vec<Stroke> = loops_of(open.to_vec(), reach)?;
        if self.nested.shapes.is_empty() {
            return Ok(Some(
                enclosing.iter().chain(open).next().map_or(Error::new("there is no closed outline"), fault),
            ));
        }
        let is_tabbed = |stroke: &&Stroke| {
            let gap = distance(stroke.ends()[0], stroke.ends()[1]);
            gap > reach && gap <= TAB * extent_of(stroke.control_points())
        };
        enclosing.extend(open.iter().filter(is_tabbed).cloned());
        let hint = enclosing.first().map_or(String::new(), |first| format!("; {}", describe_gap(first, reach)));
        let mut afloat = Vec::new();
        for stroke in open {
            let sketch = Sketch::of_piece(stroke, self.tolerances.rounding, limits)?;
            let touches =
                |&(_, index): &(usize, usize)| sketch.touches(&self.nested.sketches[index], self.tolerances.slip);
            afloat.extend((!self.near(&sketch).iter().any(touches)).then_some(stroke));
        }
        enclosing.extend(loops_of(
            crossings::cut_apart(&afloat, self.tolerances.slip.max(self.tolerances.rounding), limits)?,
            self.tolerances.rounding,
        )?);
        let roughly_closed: Result<Vec<Stroke>> = loops_of(afloat.into_iter().cloned().collect(), TAB * size);
        for stroke in enclosing.iter().chain(&roughly_closed?).chain(open) {
            if self.surrounds_a_shape(stroke)? {
                return Err(fault(stroke));
            }
        }
        let (within, holes) = (self.add(open, false)?, self.add(&enclosing, true)?);
        note(within, "open lines lie within material, and are obstacles");
        note(open.len() - within, "open lines outside material are left out");
        note(
            enclosing.len(),
            &format!("outlines are nearly closed or overshoot, and the {holes} in material count as holes{hint}"),
        );
        Ok(None)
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

pub(in crate::vector) fn obstacles_of(stroke: &Stroke, is_solid: bool, limits: Limits) -> Result<Vec<Obstacle>> {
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
    let hint = match gap > 0.0 && gap <= reach {
        true => format!("the gap is {:?}, and a --snap above that closes it", gap as f32),
        false => "close it, or leave it out".into(),
    };
    let layer = if stroke.layer.is_empty() { String::new() } else { format!(", on layer {:?}", stroke.layer) };
    format!("the outline is open at ({}, {}){layer}: {hint}", start[0], start[1])
}
