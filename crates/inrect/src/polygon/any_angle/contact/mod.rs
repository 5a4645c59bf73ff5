//! The search over angles by contacts: branch and bound on intervals of angles, and on the ways in
//! which a rectangle can pass an edge.
//!
//! A *wall* is a linear constraint on the rectangle ([`walls`]). A [`node`] is an interval of
//! angles and a set of walls, at first those of the convex hull. At one angle, the largest
//! rectangle between the walls is a small convex problem, whose optimum touches three or four of
//! them ([`basis`]). Those *contacts* bound the area at nearby angles too ([`proof`]).
//!
//! ```text
//!     ┌─────────╲   ╱─────┐     The rectangle keeps within the hull, but a vertex is in
//!     │ ┌────────╲─╱────┐ │     its way. Every free rectangle has that vertex beyond its
//!     │ │         ●     │ │     right, top, left or bottom side, at whatever angle. So
//!     │ └───────────────┘ │     the node gets four children, each with one such wall.
//!     └───────────────────┘
//! ```
//!
//! 1. If a node's bound is below the target, the angles that its contacts prove are removed.
//! 2. If its rectangle is above the target and free, that is the new best.
//! 3. Otherwise something is in the way, and the node is split as in the diagram ([`branch`]).
//!
//! The bound is true because a node ignores all edges but its walls, which can only overestimate
//! the area, and because every free rectangle of a node belongs to one of its children.
//!
//! [`size_arc`] holds the sizes that a proof must rule out. [`bays`] finds large triangles outside
//! the free space, to branch on in the place of single edges.
//!
//! The hull says little about a sprawling shape. The search then declines or gives up, and the
//! probes take over.
//!
//! The convex problem, its dual bound and the separating axis theorem are known. Extending the dual
//! bound over an interval of angles, and branching in this way, are ours.

mod basis;
mod bays;
mod branch;
mod edge_tree;
mod hull;
mod node;
mod proof;
mod search;
mod size_arc;
#[cfg(test)]
mod tests;
mod vector;
mod walls;

use super::intervals::AngleInterval;
use super::polish::{axis_aligned_near, found_again};
use super::range::AngleRange;
use crate::polygon::fixed_angle::{Best, Candidate, FixedAngleSearch};
use crate::polygon::geometry::{Direction, FreeBox};
use crate::polygon::input::{Constraints, SizeLimits};
use crate::polygon::part::EdgeSet;
use edge_tree::EdgeTree;
use hull::Hull;
use search::{ContactSearch, PreparedEdges};
use vector::{delta, dot};
use walls::OrientedBox;

/// With more chains than this, which are the shell, its holes and the obstacles, probes are
/// quicker.
const FEW_CHAINS: usize = 8;

/// A shape that fills less than this fraction of its hull has bays that are worth finding.
const COMPACT_FILL: f64 = 0.7;

/// With this many points, finding bays costs too much. Such a shape is searched only if it fills
/// this fraction of its hull.
const MANY_POINTS: usize = 100;
const LEAST_FILL: f64 = 0.5;

/// In a strip that holds more than so many rectangles end to end, probes are quicker.
const STRIP_RECTANGLES: f64 = 14.0;

/// A triangle in a bay must have this fraction of the shape's area. A smaller one saves fewer
/// branches than it costs.
const LEAST_TRIANGLE: f64 = 0.06;

/// A side within this fraction of its minimum counts as held by that minimum. If it really is, the
/// contacts come far nearer than this.
const NEAR_LIMIT: f64 = 1e-5;

/// Improves `best`, and returns whether it is proven that no rectangle in the range beats it by the
/// tolerance. Returns `false` if the search declines or gives up.
pub(crate) fn prove(
    constraints: &Constraints,
    edge_set: &EdgeSet,
    range: AngleRange,
    tolerance: f64,
    best: &mut Best,
    search: &mut FixedAngleSearch,
) -> bool {
    // Walls cannot express a point to contain or a disc. With both a maximum width and a maximum
    // height many angles tie, and the probes choose one that looks natural.
    let applies = constraints.point.is_none()
        && constraints.discs.is_none()
        && constraints.limits.max.contains(&f64::INFINITY);
    if !applies {
        return false;
    }
    let Some(prepared) = prepare(edge_set, &constraints.limits) else {
        return false;
    };
    let (interval, first) = start_of(range, edge_set);
    let mut contacts = ContactSearch::new(
        &prepared,
        &constraints.limits,
        first,
        best.area,
        tolerance,
        &mut search.budget,
    );
    let is_proven = contacts.run(interval, first);
    if let Some(winner) = contacts.winner {
        let found = candidate_of(winner, contacts.area, interval, first);
        let cleaner = angle_to_clean(&found, constraints, range).and_then(|direction| {
            found_again(
                constraints,
                edge_set,
                search,
                direction,
                found.area,
                tolerance,
            )
        });
        *best = Best {
            area: found.area,
            found: cleaner.or(Some(found)),
        };
    }
    is_proven
}

/// Builds the hull, the tree of edges and the triangles in bays. Returns `None` if probes would be
/// quicker, or if the hull has no area.
fn prepare<'a>(edge_set: &'a EdgeSet, limits: &SizeLimits) -> Option<PreparedEdges<'a>> {
    if edge_set.chains.ends.len() > FEW_CHAINS || is_long_strip(edge_set, limits) {
        return None;
    }
    let hull = Hull::of(&edge_set.chains.points)?;
    let (fill, has_few_points) = (
        edge_set.area / hull.area,
        edge_set.chains.points.len() < MANY_POINTS,
    );
    if !has_few_points && fill < LEAST_FILL {
        return None;
    }
    let (edges, mut bays) = (EdgeTree::new(&edge_set.chains), Vec::new());
    if has_few_points && fill < COMPACT_FILL {
        bays = bays::triangles(
            &edge_set.chains,
            &hull,
            &edges,
            LEAST_TRIANGLE * edge_set.area,
        );
    }
    Some(PreparedEdges {
        edge_set,
        hull,
        edges,
        bays,
    })
}

/// Returns whether the shape is a strip that only many rectangles of the most elongated allowed
/// ratio would fill.
fn is_long_strip(edge_set: &EdgeSet, limits: &SizeLimits) -> bool {
    let ratio = limits.ratio[1].max(1.0 / limits.ratio[0]);
    if ratio.is_infinite() {
        return false;
    }
    let vectors = edge_set.chains.edges().map(|(from, to, _)| delta(from, to));
    let width = 2.0 * edge_set.area / vectors.map(|along| dot(along, along).sqrt()).sum::<f64>();
    edge_set.area > STRIP_RECTANGLES * ratio * width * width
}

/// Returns the interval to search and the angle to start at. The start follows the longest edge,
/// because a parcel's best rectangle often does.
fn start_of(
    AngleRange {
        interval, wraps, ..
    }: AngleRange,
    edge_set: &EdgeSet,
) -> (AngleInterval, Direction) {
    let along = edge_set.degrees_of_longest_edge();
    if wraps {
        return (
            AngleInterval::new(along - 45.0, along - 45.0 + interval.width()),
            Direction::new(along),
        );
    }
    let right_angles = ((interval.middle() - along) / 90.0).round();
    (
        interval,
        Direction::new((along + 90.0 * right_angles).clamp(interval.low, interval.high)),
    )
}

/// Converts the winner to a free box in its own aligned frame, at an angle within the interval.
fn candidate_of(
    OrientedBox {
        centre,
        axis,
        half: [a, b],
    }: OrientedBox,
    area: f64,
    interval: AngleInterval,
    first: Direction,
) -> Candidate {
    let [along, across] = first.align(axis);
    let degrees = first.degrees + across.atan2(along).to_degrees();
    let direction = Direction::new(degrees.clamp(interval.low, interval.high));
    let [x, y] = direction.align(centre);
    Candidate {
        area,
        direction,
        free: FreeBox {
            sides: [a - x, a + x],
            ends: [b - y, b + y],
        },
    }
}

/// Returns the angle at which the fixed-angle search should find the winner again, if that would
/// give cleaner numbers. That search puts the sides of an axis-aligned rectangle exactly on the
/// input's coordinates, and makes a side that is held by its minimum exactly that long. The
/// contacts only come near to both.
fn angle_to_clean(
    found: &Candidate,
    constraints: &Constraints,
    range: AngleRange,
) -> Option<Direction> {
    let size = found.free.shrunk(constraints.limits.margin).size();
    let is_held = (0..2).any(|axis| size[axis] < constraints.limits.min[axis] * (1.0 + NEAR_LIMIT));
    axis_aligned_near(found.direction, range).or(is_held.then_some(found.direction))
}
