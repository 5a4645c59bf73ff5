//! From a free box to four corners that are verified inside.

use super::angles::within_half_turn;
use super::chains::Chains;
use super::scene::Scene;
use super::search::{Candidate, FreeBox};
use super::{Point, Rectangle, exact};

/// The box is pulled in by 1, 2, 4, … ulps until the exact check passes. One or two do, unless the edge that it touches
/// is far longer than the part; this many doublings pass any size.
const DOUBLINGS: i32 = 52;

/// How many ulps a repaired region's new vertices may be from the true crossings.
const REPAIR_ULPS: f64 = 4.0;

/// A corner this many ulps from a vertex is tried on that vertex, so that a rectangular plot comes back as itself.
const SNAP_ULPS: f64 = 8.0;

/// The best allowed rectangle in the candidate's box. `blockers` are what else it must avoid, in the region's
/// coordinates. `is_repaired` keeps it clear of any rounding in the repair.
pub(super) fn place(scene: &Scene, candidate: &Candidate, blockers: &Chains, is_repaired: bool) -> Option<Rectangle> {
    let is_inside = |rectangle: &Rectangle| exact::covers(&[&scene.part.rings, blockers], &rectangle.corners);
    let pulled_in =
        |ulps: f64| rectangle_in(scene, candidate, candidate.free.shrunk(scene.limits.margin + ulps * scene.ulp));
    // Upright edges cross at points that need no rounding.
    let is_rounded = is_repaired && scene.part.rings.edges().any(|(a, b, _)| a[0] != b[0] && a[1] != b[1]);
    if !is_rounded {
        let touching = pulled_in(0.0);
        let as_found = if candidate.direction.is_upright() { Some(touching) } else { snapped(scene, touching) };
        if let Some(rectangle) = as_found.filter(is_inside) {
            return Some(rectangle);
        }
    }
    let mut tries = (0..DOUBLINGS).map(|doublings| 2f64.powi(doublings));
    tries.find_map(|ulps| {
        let rectangle = Some(pulled_in(ulps)).filter(is_inside)?;
        if is_rounded { Some(pulled_in(ulps + REPAIR_ULPS)).filter(is_inside) } else { Some(rectangle) }
    })
}

/// Where the rectangle is smaller than its room, it is centred: on the point to contain, or else in the room.
fn rectangle_in(scene: &Scene, Candidate { direction, .. }: &Candidate, room: FreeBox) -> Rectangle {
    let size = scene.limits.size_in(room.size());
    let wish = scene.point.map_or(room.centre(), |point| direction.level(point));
    let [[left, right], [bottom, top]] = [0, 1].map(|axis| {
        let [low, high] = [room.sides, room.ends][axis];
        match wish[axis] - size[axis] / 2.0 {
            _ if size[axis] == low + high => [-low, high],
            start if start + size[axis] >= high => [high - size[axis], high],
            start => [start.max(-low), start.max(-low) + size[axis]],
        }
    });
    let corners = [[left, bottom], [right, bottom], [right, top], [left, top]];
    let is_within_slack = |axis: usize| size[axis] > scene.limits.min[axis] - 4.0 * scene.limits.slack[axis];
    Rectangle {
        corners: corners.map(|corner| scene.frame.world(direction.restore(corner))),
        size: [0, 1]
            .map(|axis| if is_within_slack(axis) { size[axis].max(scene.limits.min[axis]) } else { size[axis] }),
        angle: within_half_turn(direction.degrees),
    }
}

/// The rectangle on the part's own vertices, if it has one at every corner.
fn snapped(scene: &Scene, mut rectangle: Rectangle) -> Option<Rectangle> {
    for corner in &mut rectangle.corners {
        let local = scene.frame.local(*corner);
        let is_near = |vertex: &Point| (0..2).all(|axis| (vertex[axis] - local[axis]).abs() <= SNAP_ULPS * scene.ulp);
        *corner = *scene.part.rings.points.get(scene.chains.points.iter().position(is_near)?)?;
    }
    Some(rectangle)
}

/// The same rectangle, described with its longer side as the width.
pub(super) fn lying(mut rectangle: Rectangle) -> Rectangle {
    // A square keeps its angle, whichever way its sides were rounded.
    if rectangle.size[1] > rectangle.size[0] * (1.0 + 1e-12) {
        if rectangle.angle > 0.0 {
            rectangle.corners.rotate_right(1)
        } else {
            rectangle.corners.rotate_left(1)
        }
        rectangle.angle = within_half_turn(rectangle.angle + 90.0);
        rectangle.size.reverse();
    } else if rectangle.size[1] > rectangle.size[0] {
        rectangle.size[1] = rectangle.size[0];
    }
    rectangle
}
