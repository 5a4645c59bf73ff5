//! Follows the edges of an obstacle into the target CRS.
//!
//! An edge is straight in its own CRS and curved in the other. It is halved until the image of each
//! piece's middle lies within a millimetre of the middle of the piece's chord:
//!
//! ```text
//!           ..--m--..            the curve, and the image of the middle
//!        a ─────┴───── b         the chord
//! ```
//!
//! An edge that crosses a tear in the target's map never gets there, and its obstacle is left out.
//! Far from its centre, a projection may return garbage in place of an error. A round trip shows
//! that, and is made once for each cell of a coarse grid.

use std::collections::HashSet;

use inrect::polygon::Obstacle;
use inrect_data::geometry::Point;

use crate::extent::Extent;
use crate::left_out::{Cause, Failure};
use crate::shift::{Shift, Shifts};
use crate::system::{System, nearest};

/// A chord may stray from its curve by this many metres.
const TOLERANCE: f64 = 0.001;

/// A straight line bends by about the angle that it spans on the globe. An edge that spans fewer
/// degrees than this, about 110 m, thus strays by less than the tolerance and needs no test.
const SHORT_ANGLE: f64 = 0.001;

/// A curve in the shape of an S has its middle on the chord. It strays by less than the tolerance
/// only if it spans fewer metres than this, so longer edges are always halved.
const LONG_SPAN: f64 = 10_000.0;

/// After so many halvings, a piece of the longest edge is far shorter than the tolerance.
const MAX_DEPTH: u32 = 40;

/// The cells in which one round trip vouches for all points are this many metres wide.
const CELL_SIZE: f64 = 5_000.0;

/// One obstacle may gain this many vertices. That is enough for a line around the world.
const MAX_ADDED_TO_ONE: usize = 1_000_000;

/// All obstacles together may gain this many vertices, which take 320 MB.
const MAX_ADDED: usize = 20_000_000;

/// A ring that is turned inside out surrounds the whole map, which spans more metres than this.
const MAP_SPAN: f64 = 1_000_000.0;

/// A vertex in the source CRS, its place on the source's datum, and its image in the target CRS.
#[derive(Clone, Copy)]
struct Vertex {
    point: Point,
    place: Point,
    image: Point,
}

/// Transforms one obstacle after another, and keeps count of the accuracy and the work.
pub struct Tracer<'a> {
    source: &'a System,
    target: &'a System,
    shifts: &'a Shifts,
    /// The places of the current obstacle's vertices.
    places: Vec<Point>,
    trusted_cells: HashSet<[i32; 2]>,
    last_trusted_cell: Option<[i32; 2]>,
    worst_accuracy: Option<f64>,
    added: usize,
    added_to_current: usize,
}

impl<'a> Tracer<'a> {
    pub fn new(source: &'a System, target: &'a System, shifts: &'a Shifts) -> Self {
        Self {
            source,
            target,
            shifts,
            places: Vec::new(),
            trusted_cells: HashSet::new(),
            last_trusted_cell: None,
            worst_accuracy: None,
            added: 0,
            added_to_current: 0,
        }
    }

    pub fn worst_accuracy(&self) -> Option<f64> {
        self.worst_accuracy
    }

    /// Fails with the cause if too many vertices have been made.
    pub fn check_work(&self) -> Result<(), String> {
        if self.added > MAX_ADDED {
            return Err(format!(
                "its long edges need more than {MAX_ADDED} new vertices to follow their curves"
            ));
        }
        Ok(())
    }

    pub fn transform(&mut self, obstacle: &Obstacle) -> Result<Obstacle, Failure> {
        match obstacle {
            Obstacle::Point(point) => {
                let lines = self.transform_chains(&[vec![*point]], false)?;
                Ok(Obstacle::Point(lines[0][0]))
            }
            Obstacle::Line(line) => {
                let mut lines = self.transform_chains(std::slice::from_ref(line), false)?;
                Ok(Obstacle::Line(lines.swap_remove(0)))
            }
            Obstacle::Polygon(rings) => self.transform_chains(rings, true).map(Obstacle::Polygon),
            _ => unreachable!("every kind of obstacle is handled above"),
        }
    }

    fn transform_chains(
        &mut self,
        chains: &[Vec<Point>],
        are_rings: bool,
    ) -> Result<Vec<Vec<Point>>, Failure> {
        let unwrapped = unwrapped(chains, are_rings, self.source);
        let chains = unwrapped.as_deref().unwrap_or(chains);
        let traced = if unwrapped.is_some() && chains.iter().any(|one| jumps(one, self.source)) {
            Err(Cause::AroundPole)
        } else {
            self.trace(chains, are_rings)
        };
        traced.map_err(|cause| failure(chains, are_rings, self.source, cause))
    }

    fn trace(&mut self, chains: &[Vec<Point>], are_rings: bool) -> Result<Vec<Vec<Point>>, Cause> {
        self.places.clear();
        self.added_to_current = 0;
        let mut extent = Extent::EMPTY;
        for &point in chains.iter().flatten() {
            let mut place = self.source.unproject(point).ok_or(Cause::OutsideSource)?;
            if let Some(last) = self.places.last() {
                place[0] = nearest(place[0], last[0], 360.0);
            }
            extent.add(place);
            self.places.push(place);
        }
        if self.places.is_empty() {
            return Ok(chains.to_vec());
        }
        // One shift serves the whole obstacle, because a change of shift would tear it.
        let shift = self.shifts.covering(&extent)?;

        let mut images: Vec<Vec<Point>> = Vec::with_capacity(chains.len());
        let mut start = 0;
        for chain in chains {
            let neighbour = images.first().and_then(|shell| shell.first()).copied();
            images.push(self.trace_chain(chain, start, are_rings, neighbour, shift)?);
            start += chain.len();
        }
        let worst = self.worst_accuracy.unwrap_or(0.0).max(shift.accuracy);
        self.worst_accuracy = Some(worst);
        Ok(images)
    }

    /// Returns the image of a chain whose places begin at `start`. If x wraps around, the image
    /// starts beside `neighbour`.
    fn trace_chain(
        &mut self,
        chain: &[Point],
        start: usize,
        is_ring: bool,
        neighbour: Option<Point>,
        shift: &Shift,
    ) -> Result<Vec<Point>, Cause> {
        let mut images = Vec::with_capacity(chain.len());
        let Some(&point) = chain.first() else {
            return Ok(images);
        };
        let mut first = self.vertex(point, self.places[start], shift)?;
        if let Some(neighbour) = neighbour {
            first.image = self.target.beside(first.image, neighbour);
        }
        images.push(first.image);
        let mut last = first;
        for (index, &point) in chain.iter().enumerate().skip(1) {
            let next = if point == first.point {
                first
            } else {
                self.vertex(point, self.places[start + index], shift)?
            };
            last = self.follow(last, next, 0, shift, &mut images)?;
        }
        if is_ring && last.point != first.point {
            last = self.follow(last, first, 0, shift, &mut images)?;
            images.pop();
        }
        if is_ring && last.image != first.image {
            if self.target.span(last.image, first.image) > LONG_SPAN {
                return Err(Cause::AroundPole);
            }
            // Adding and subtracting a period has rounded the last vertex.
            images.pop();
            images.push(first.image);
        }
        // A ring around the far side of the globe encloses the near side on an azimuthal map.
        let is_huge = |&image: &Point| self.target.span(image, first.image) > MAP_SPAN;
        if is_ring && images.iter().any(is_huge) && area(chain) * area(&images) < 0.0 {
            return Err(Cause::OutsideTarget);
        }
        Ok(images)
    }

    /// Appends the image of an edge without its start, and returns the edge's end as appended.
    fn follow(
        &mut self,
        from: Vertex,
        mut to: Vertex,
        depth: u32,
        shift: &Shift,
        images: &mut Vec<Point>,
    ) -> Result<Vertex, Cause> {
        to.image = self.target.beside(to.image, from.image);
        let span = self.source.span(from.point, to.point);
        let is_long = span.max(self.target.span(from.image, to.image)) > LONG_SPAN;
        let is_short = (0..2).all(|axis| (to.place[axis] - from.place[axis]).abs() < SHORT_ANGLE);
        if is_long || !is_short {
            let point = midpoint(from.point, to.point);
            let place = self.source.unproject(point).ok_or(Cause::OutsideSource)?;
            // A long edge can leave the shift's area of use between two vertices that lie in it.
            if is_long && !shift.covers(&Extent::at(place)) {
                return Err(Cause::Inaccurate(f64::INFINITY));
            }
            let mut middle = self.vertex(point, place, shift)?;
            middle.image = self.target.beside(middle.image, from.image);
            let chord = midpoint(from.image, to.image);
            if is_long || self.target.distance(middle.image, chord) > TOLERANCE {
                self.added += 1;
                self.added_to_current += 1;
                if depth == MAX_DEPTH {
                    return Err(Cause::OutsideTarget);
                } else if self.added_to_current > MAX_ADDED_TO_ONE {
                    return Err(Cause::TooLong);
                }
                let middle = self.follow(from, middle, depth + 1, shift, images)?;
                return self.follow(middle, to, depth + 1, shift, images);
            }
        }
        images.push(to.image);
        Ok(to)
    }

    fn vertex(&mut self, point: Point, place: Point, shift: &Shift) -> Result<Vertex, Cause> {
        let shifted = shift.apply(place).ok_or(Cause::Inaccurate(f64::INFINITY))?;
        let cells_per_unit = self.source.metres_per_unit() * (1.0 / CELL_SIZE);
        let cell = point.map(|value| (value * cells_per_unit) as i32);
        if self.last_trusted_cell != Some(cell) {
            if !self.trusted_cells.contains(&cell) {
                let (source, target) = (self.source, self.target);
                source
                    .unproject_checked(point)
                    .ok_or(Cause::OutsideSource)?;
                target
                    .project_checked(shifted)
                    .ok_or(Cause::OutsideTarget)?;
                self.trusted_cells.insert(cell);
            }
            self.last_trusted_cell = Some(cell);
        }
        let image = self.target.project(shifted).ok_or(Cause::OutsideTarget)?;
        Ok(Vertex {
            point,
            place,
            image,
        })
    }
}

/// Returns a copy of the chains whose x does not jump at the antimeridian, by the rule that a
/// search follows. Returns `None` if they are too narrow to need one.
fn unwrapped(chains: &[Vec<Point>], are_rings: bool, system: &System) -> Option<Vec<Vec<Point>>> {
    let (period, ground) = system.period().zip(system.ground.as_ref())?;
    let first = *chains.first()?.first()?;
    let points = || chains.iter().flatten();
    if points().all(|point| (point[0] - first[0]).abs() < period / 4.0)
        || !points().all(|point| point[0].is_finite() && point[1].is_finite())
    {
        return None;
    }
    let mut copy = vec![chains.to_vec()];
    if are_rings {
        ground.unwrap_for_drawing(&mut copy, &mut []);
    } else {
        ground.unwrap_for_drawing(&mut vec![vec![vec![first]]], &mut copy);
    }
    copy.pop()
}

/// Returns whether an unwrapped chain still jumps at the antimeridian, as a ring around a pole
/// does. An edge from one border of the world to the other is no jump.
fn jumps(chain: &[Point], system: &System) -> bool {
    const JUMPS: std::ops::Range<f64> = 0.75..1.0 - 1e-8;
    let period = system.period().unwrap_or(f64::INFINITY);
    let mut periods = chain
        .windows(2)
        .map(|edge| (edge[1][0] - edge[0][0]).abs() / period);
    periods.any(|periods| periods > JUMPS.start && periods < JUMPS.end)
}

/// Finds where an obstacle lies. One whose coordinates are no place may be meant to lie anywhere.
fn failure(chains: &[Vec<Point>], are_rings: bool, system: &System, cause: Cause) -> Failure {
    let mut extent = Extent::EMPTY;
    for chain in chains {
        let Some(part) = Extent::of_chain(chain, are_rings, system) else {
            return Failure {
                extent: Extent::WORLD,
                cause: Cause::OutsideSource,
            };
        };
        extent.join(&part);
    }
    if matches!(cause, Cause::AroundPole) {
        extent = extent.with_pole();
    }
    Failure { extent, cause }
}

fn midpoint(one: Point, other: Point) -> Point {
    [one[0].midpoint(other[0]), one[1].midpoint(other[1])]
}

/// Returns twice the signed area of a ring.
fn area(ring: &[Point]) -> f64 {
    let edges = ring.iter().zip(ring.iter().cycle().skip(1));
    edges
        .map(|(from, to)| (from[0] - to[0]) * (from[1] + to[1]))
        .sum()
}
