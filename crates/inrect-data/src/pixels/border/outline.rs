//! Simplifies the outline between a border and its picture into straight sides.
//!
//! It uses two well-known methods: Douglas-Peucker simplification, and Andrew's monotone chain for
//! the convex hull. The *size* of a ring here is the square root of its area.

use inrect::grid::Mask;
use inrect::polygon::Region;

use crate::geometry::Point;
use crate::geometry::planar::{distance, distance_to_segment, orient2d, twice_signed_area};
use crate::pixels::MaskExt;

/// A gentle curve, such as a lens leaves, may stray from a side by this fraction of its ring's
/// size.
const BEND: f64 = 0.004;
/// A long side is at least this fraction of its ring's size.
const LONG_IN_RING: f64 = 0.12;
/// A long side is at least this fraction of the image's shorter side. Otherwise the letters of a
/// text would have long sides.
const LONG_IN_IMAGE: f64 = 0.04;
/// A long side is at least this many times its tolerance, or any short arc would count as one. The
/// requirement is capped at half of the ring's size.
const LONG_IN_TOLERANCES: f64 = 12.0;
/// The distance in pixels between the points at which a side is sampled.
const SAMPLE_SPACING: f64 = 2.0;

/// A straight stretch of an outline. The set pixels lie to its left.
#[derive(Clone, Copy)]
pub(super) struct OutlineSide {
    pub ends: [Point; 2],
    pub is_long: bool,
    /// The length of the staircase of pixel edges that the side replaces.
    pub steps: f64,
}

impl OutlineSide {
    pub fn length(&self) -> f64 {
        distance(self.ends[0], self.ends[1])
    }

    /// Returns the cosine of the angle between the directions of two sides.
    pub fn cosine_to(&self, other: &Self) -> f64 {
        let [own, theirs] = [self.ends, other.ends].map(|[a, b]| [b[0] - a[0], b[1] - a[1]]);
        (own[0] * theirs[0] + own[1] * theirs[1]) / (self.length() * other.length())
    }

    /// Returns the length of the shortest staircase between the ends.
    pub fn least_steps(&self) -> f64 {
        let [a, b] = self.ends;
        (b[0] - a[0]).abs() + (b[1] - a[1]).abs()
    }

    /// Returns evenly spaced points along the side, and at least one.
    pub fn points(&self) -> impl ExactSizeIterator<Item = Point> + use<> {
        let ([a, b], count) = (self.ends, (self.length() / SAMPLE_SPACING).ceil().max(1.0));
        let point_at = move |index| {
            [0, 1].map(|axis| a[axis] + (b[axis] - a[axis]) * (index as f64 + 0.5) / count)
        };
        (0..count as usize).map(point_at)
    }

    /// Returns the fraction of the side's points at which a condition holds.
    pub fn fraction(&self, holds: impl Fn(Point) -> bool) -> f64 {
        self.points().filter(|&point| holds(point)).count() as f64 / self.points().len() as f64
    }

    /// Returns whether a set pixel lies within `reach` to the left of a point on the side.
    pub fn is_touched(&self, point: Point, mask: &Mask, reach: usize) -> bool {
        (0..reach)
            .any(|depth| pixel_at(mask, self.left_of(point, depth as f64 + 0.5)) == Some(true))
    }

    /// Returns the side extended in both directions to the edge of the image.
    pub fn chord(&self, image: &Mask) -> Self {
        let ([a, b], size) = (self.ends, [image.width(), image.height()]);
        let (mut from, mut to) = (f64::NEG_INFINITY, f64::INFINITY);
        for axis in (0..2).filter(|&axis| a[axis] != b[axis]) {
            let [first, second] =
                [0.0, size[axis] as f64].map(|edge| (edge - a[axis]) / (b[axis] - a[axis]));
            (from, to) = (from.max(first.min(second)), to.min(first.max(second)));
        }
        Self {
            ends: [from, to].map(|along| [0, 1].map(|axis| a[axis] + along * (b[axis] - a[axis]))),
            ..*self
        }
    }

    /// Returns the point that lies `depth` to the left of a point on the side.
    pub fn left_of(&self, [x, y]: Point, depth: f64) -> Point {
        let ([a, b], scale) = (self.ends, depth / self.length());
        [x - (b[1] - a[1]) * scale, y + (b[0] - a[0]) * scale]
    }
}

/// Returns the sides of all rings around the set pixels.
pub(super) fn sides(mask: &Mask, tolerance: f64) -> Vec<OutlineSide> {
    let rings = Region::from_mask(mask).polygons().into_iter().flatten();
    rings
        .flat_map(|ring| sides_of_ring(ring, mask, tolerance))
        .collect()
}

/// Returns the sides of the convex hull of all set pixels.
pub(super) fn hull_sides(mask: &Mask, tolerance: f64) -> Vec<OutlineSide> {
    let rows: Vec<_> = (0..mask.height())
        .filter_map(|y| Some((y, mask.extent_of_row(y)?)))
        .collect();
    let down = rows
        .iter()
        .flat_map(|(y, columns)| [[columns.end, *y], [columns.end, y + 1]]);
    let up = rows
        .iter()
        .rev()
        .flat_map(|(y, columns)| [[columns.start, y + 1], [columns.start, *y]]);
    let mut ring = [convex_chain(down), convex_chain(up)].concat();
    let Some(&start) = ring.first() else {
        return Vec::new();
    };
    ring.push(start);
    sides_of_ring(ring, mask, tolerance)
}

/// Returns one half of a convex hull by Andrew's monotone chain. The points must be sorted along
/// one axis.
fn convex_chain(points: impl Iterator<Item = [usize; 2]>) -> Vec<Point> {
    let mut chain = Vec::<Point>::new();
    for point in points.map(|point| point.map(|coordinate| coordinate as f64)) {
        while let [.., a, b] = chain[..]
            && orient2d(a, b, point) <= 0.0
        {
            chain.pop();
        }
        chain.push(point);
    }
    chain
}

/// Splits a closed ring into sides, and leaves out what runs along the image's edge. No point is
/// further from its side than `tolerance` or [`BEND`] allows, whichever is more.
fn sides_of_ring(mut ring: Vec<Point>, image: &Mask, tolerance: f64) -> Vec<OutlineSide> {
    let size = [image.width(), image.height()].map(|side| side as f64);
    let area = twice_signed_area(&ring).abs() / 2.0;
    let for_tolerance = (LONG_IN_TOLERANCES * tolerance).min(area.sqrt() / 2.0);
    let long = (LONG_IN_RING * area.sqrt())
        .max(for_tolerance)
        .max(LONG_IN_IMAGE * size[0].min(size[1]));
    let tolerance = tolerance.max(BEND * area.sqrt());

    // A ring may start anywhere on its staircase. The point furthest from there is a true corner,
    // so start at that one.
    ring.pop();
    let corner = (0..ring.len())
        .max_by(|&a, &b| distance(ring[0], ring[a]).total_cmp(&distance(ring[0], ring[b])));
    ring.rotate_left(corner.unwrap_or(0));
    ring.push(ring[0]);

    let is_along_edge = |a: Point, b: Point| {
        (0..2).any(|axis| a[axis] == b[axis] && [0.0, size[axis]].contains(&a[axis]))
    };
    let chains = ring
        .chunk_by(|&a, &b| !is_along_edge(a, b))
        .filter(|chain| chain.len() > 1);
    let side_of = |stretch: &[Point]| {
        let ends @ [a, b] = [stretch[0], stretch[stretch.len() - 1]];
        let steps = stretch
            .windows(2)
            .map(|pair| distance(pair[0], pair[1]))
            .sum();
        OutlineSide {
            ends,
            is_long: distance(a, b) >= long,
            steps,
        }
    };
    chains
        .flat_map(|chain| straight_stretches(chain, tolerance))
        .map(side_of)
        .collect()
}

/// Splits a chain by the Douglas-Peucker method, into stretches that are straight within
/// `tolerance`.
fn straight_stretches(chain: &[Point], tolerance: f64) -> Vec<&[Point]> {
    let (mut pending, mut straight) = (vec![chain], Vec::new());
    while let Some(points) = pending.pop() {
        let (first, last) = (points[0], points[points.len() - 1]);
        let distances = points
            .iter()
            .map(|&point| distance_to_segment(point, first, last))
            .enumerate();
        match distances.max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((furthest, distance)) if distance > tolerance => {
                pending.extend([&points[furthest..], &points[..=furthest]]);
            }
            _ => straight.push(points),
        }
    }
    straight
}

/// Returns whether the pixel under a point is set, or `None` if the point is outside the image.
pub(super) fn pixel_at(mask: &Mask, [x, y]: Point) -> Option<bool> {
    let is_within =
        (0.0..mask.width() as f64).contains(&x) && (0.0..mask.height() as f64).contains(&y);
    is_within.then(|| mask.get(x as usize, y as usize))
}
