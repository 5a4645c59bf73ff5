//! Finds the best rectangle in one part, with the search that suits the allowed angles.
//!
//! - One angle, or a list of angles, goes to the fixed-angle search.
//! - A range of angles goes to the contact search first. If that declines or gives up, probes cover
//!   the range, and the winner's angle is then polished.
//!
//! The best free box is converted into verified corners, and the upper bound is widened by the
//! rounding error of the search.

use crate::Error;
use crate::polygon::any_angle::{
    AngleInterval, AngleRange, ProbeSearch, Proof, Wedges, axis_aligned_near, best_nearby, contact,
    found_again, polish,
};
use crate::polygon::fixed_angle::{Best, Candidate, FixedAngleSearch, LeafEvaluator};
use crate::polygon::geometry::{Direction, FreeBox, bounds_of};
use crate::polygon::input::{AngleChoice, Answer, FEW_DIRECTIONS, Rectangle};
use crate::polygon::part::{EdgeSet, FreeSpace, LocalPart};
use crate::polygon::place::{
    REPORTED_SLACKS, slide_down_left, verified_rectangle, with_longer_side_as_width,
};

/// The fraction of the tolerance that the proof may use. The rest allows for shrinking the result
/// until it passes the exact check.
const PROOF_FRACTION: f64 = 0.95;

/// How far rounding can move a side during the search, in units of `f64::EPSILON` times the part's
/// extent.
const ROUNDING: f64 = 8.0;

/// The rectangles along two sides of a shell tie if their areas differ by less than moving each
/// edge by this many ulps would cause. Otherwise the rounding of an extra vertex could choose
/// between them.
const TIE_ULPS: f64 = 2.0;

/// In a list of this many angles, it pays to solve the most promising one first.
const MANY_ANGLES: usize = 5;

/// The result of a search, before its box is verified.
struct SearchOutcome {
    /// The best candidate, if any was above the area to beat.
    found: Option<Candidate>,
    /// An area that no rectangle exceeds, apart from rounding.
    bound: f64,
    capped: bool,
}

/// Returns the best rectangle in the free space if it is larger than `to_beat`, and an upper bound
/// on all rectangles there. Fails only if the search is cancelled.
pub(crate) fn best_in_part(
    local_part: &LocalPart,
    free_space: &FreeSpace,
    to_beat: f64,
    search: &mut FixedAngleSearch,
) -> Result<Answer, Error> {
    best_in_edge_set(
        local_part,
        free_space,
        &free_space.edge_set,
        to_beat,
        search,
    )
}

/// Works like [`best_in_part`], but searches only `edge_set`, which must lie within the free space.
/// The upper bound covers only that edge set.
pub(crate) fn best_in_edge_set(
    local_part: &LocalPart,
    free_space: &FreeSpace,
    edge_set: &EdgeSet,
    to_beat: f64,
    search: &mut FixedAngleSearch,
) -> Result<Answer, Error> {
    let limits = &local_part.constraints.limits;
    search.budget.spend(edge_set.chains.points.len() as u64);
    if edge_set.rules_out(to_beat, limits) || local_part.rules_out_point(&edge_set.chains) {
        return Ok(Answer {
            upper_bound: to_beat,
            ..Answer::NOTHING
        });
    }
    let SearchOutcome {
        found,
        bound,
        capped,
    } = search_allowed_angles(local_part, edge_set, to_beat, search);
    if search.budget.is_cancelled() {
        return Err(Error::Cancelled);
    }
    let rectangle = found.and_then(|found| verified_rectangle(local_part, free_space, &found));
    let input_error = if local_part.is_rounded {
        local_part.ulp
    } else {
        0.0
    };
    let side_error = ROUNDING * f64::EPSILON * local_part.extent + input_error;
    let rounding = found.map_or(0.0, |found| {
        side_error * found.free.size().iter().sum::<f64>()
    });
    let upper_bound = (bound + rounding).min(edge_set.area_bound(limits));
    Ok(Answer {
        rectangle: rectangle.map(|rectangle| as_reported(local_part, rectangle)),
        upper_bound: rectangle.map_or(upper_bound, |rectangle| {
            bound_over(local_part, &rectangle, upper_bound)
        }),
        capped: capped || rectangle.is_some() != found.is_some(),
        distortion: 0.0,
    })
}

/// Grows a free rectangle at its own angle until it touches the edges of the free space. The
/// options must have no margin.
pub(crate) fn regrown(
    local_part: &LocalPart,
    free_space: &FreeSpace,
    rectangle: &Rectangle,
    search: &mut FixedAngleSearch,
) -> Option<Rectangle> {
    let (direction, chains) = (Direction::new(rectangle.angle), &free_space.edge_set.chains);
    let aligned = bounds_of(
        &rectangle
            .corners
            .map(|corner| direction.align(local_part.frame.local(corner))),
    );
    let free = FreeBox::from_spans([0, 1].map(|axis| [aligned.min[axis], aligned.max[axis]]));
    let found = best_nearby(
        &local_part.constraints,
        chains,
        search,
        Candidate {
            area: rectangle.area(),
            direction,
            free,
        },
    )?;
    let found = if local_part.constraints.limits.allows_any_size {
        found
    } else {
        slide_down_left(local_part, chains, found)
    };
    verified_rectangle(local_part, free_space, &found)
        .map(|rectangle| as_reported(local_part, rectangle))
}

/// Makes the longer side the width, if any angle is allowed and the limits treat both sides alike.
fn as_reported(local_part: &LocalPart, rectangle: Rectangle) -> Rectangle {
    let sides_can_swap = local_part.constraints.limits.symmetric
        && local_part.request.options.angles.0 == AngleChoice::Any;
    if sides_can_swap {
        with_longer_side_as_width(rectangle)
    } else {
        rectangle
    }
}

/// Returns the upper bound, raised to the rectangle's reported area.
///
/// A side within the slack of its minimum is reported as that minimum, which may lift the area just
/// above the bound. A greater excess would mean that the proof is false.
fn bound_over(local_part: &LocalPart, rectangle: &Rectangle, bound: f64) -> f64 {
    let [width, height] = [0, 1].map(|axis| {
        rectangle.size[axis] - REPORTED_SLACKS * local_part.constraints.limits.slack[axis]
    });
    debug_assert!(
        width * height <= bound,
        "{rectangle:?} is above the bound {bound}"
    );
    bound.max(rectangle.area())
}

/// Runs the search that suits the allowed angles. If more rectangles will follow and this one may
/// have room to spare, it is pushed down and to the left.
fn search_allowed_angles(
    local_part: &LocalPart,
    edge_set: &EdgeSet,
    to_beat: f64,
    search: &mut FixedAngleSearch,
) -> SearchOutcome {
    let (constraints, options) = (&local_part.constraints, local_part.request.options);
    // A point to contain that lies on the boundary allows only some angles.
    let wedges = constraints.point.and_then(|point| {
        Wedges::at(
            point,
            &edge_set.chains,
            constraints.discs.as_ref(),
            constraints.point_slack,
        )
    });
    let mut best_of = |angles: &[f64]| {
        search_list(
            local_part,
            edge_set,
            angles,
            wedges.as_ref(),
            to_beat,
            search,
        )
    };
    let period = if constraints.limits.symmetric {
        90.0
    } else {
        180.0
    };
    let mut outcome = match *local_part.angles() {
        AngleChoice::One(degrees) => best_of(&[degrees]),
        AngleChoice::List(ref degrees) => best_of(degrees),
        AngleChoice::Range(low, high) => {
            let range = AngleRange {
                interval: AngleInterval::new(low, high.min(low + period)),
                wraps: false,
                wedges: wedges.as_ref(),
            };
            search_range(local_part, edge_set, range, to_beat, search)
        }
        AngleChoice::Edges | AngleChoice::LongestEdge => {
            unreachable!("a part's request has already turned its edges into a list of angles")
        }
        AngleChoice::Any => {
            let range = AngleRange {
                interval: AngleInterval::new(0.0, period),
                wraps: true,
                wedges: wedges.as_ref(),
            };
            search_range(local_part, edge_set, range, to_beat, search)
        }
    };
    if options.count > 1
        && constraints.point.is_none()
        && options.fit.placement.is_none()
        && !constraints.limits.allows_any_size
    {
        outcome.found = outcome
            .found
            .map(|found| slide_down_left(local_part, &edge_set.chains, found));
    }
    outcome
}

/// Runs the fixed-angle search at each of these angles that `wedges` allows. Ties go to the earlier
/// angle.
///
/// Of many angles, the most promising one is solved first. The others must then at least tie with
/// its area, which ends most of their searches after a few steps.
fn search_list(
    local_part: &LocalPart,
    edge_set: &EdgeSet,
    angles: &[f64],
    wedges: Option<&Wedges>,
    to_beat: f64,
    search: &mut FixedAngleSearch,
) -> SearchOutcome {
    let constraints = &local_part.constraints;
    let follows_edges = local_part.request.options.angles.follows_edges();
    let tie_width = if follows_edges {
        TIE_ULPS * local_part.ulp
    } else {
        0.0
    };
    let mut best = Best {
        area: to_beat,
        found: None,
    };
    let mut least_area = to_beat;
    let allowed = angles
        .iter()
        .copied()
        .filter(|&degrees| wedges.is_none_or(|wedges| wedges.allows(degrees)));
    let best_at = |degrees: f64, above: f64, search: &mut FixedAngleSearch| {
        let mut evaluator = LeafEvaluator::fixed(constraints, Direction::new(degrees), above, 0.0);
        search.run(edge_set.columns(), &mut evaluator);
        evaluator.found
    };
    // The directions of edges already come with the most promising ones first.
    let mut favourite = None;
    if angles.len() >= MANY_ANGLES
        && !follows_edges
        && let Some(degrees) = nearest_to_longest_edge(allowed.clone(), edge_set)
    {
        let found = best_at(degrees, to_beat, search);
        let floor = found.map_or(0.0, |found| found.area * (1.0 - 2.0 * LeafEvaluator::TIE));
        (least_area, favourite) = (least_area.max(floor), Some((degrees, found)));
    }
    for (index, degrees) in allowed.enumerate() {
        let is_unbeatable = index > 0
            && edge_set.rules_out(best.area * (1.0 + LeafEvaluator::TIE), &constraints.limits);
        if is_unbeatable || search.budget.is_cancelled() {
            break;
        }
        if index >= FEW_DIRECTIONS && follows_edges && search.budget.left() == 0 {
            return SearchOutcome {
                found: best.found,
                bound: edge_set.area_bound(&constraints.limits),
                capped: true,
            };
        }
        let perimeter = best
            .found
            .map_or(0.0, |found| 2.0 * found.free.size().iter().sum::<f64>());
        least_area = least_area.max(best.area + tie_width * perimeter);
        best.offer(match favourite {
            Some((solved, found)) if solved == degrees => {
                found.filter(|found| found.area > best.area * (1.0 + LeafEvaluator::TIE))
            }
            _ => best_at(degrees, least_area, search),
        });
    }
    SearchOutcome {
        found: best.found,
        bound: best.area.max(least_area) * (1.0 + LeafEvaluator::TIE),
        capped: false,
    }
}

/// Returns the angle at which a side is most nearly parallel to the longest edge. Of two that are
/// at right angles, it prefers the one whose width follows that edge.
fn nearest_to_longest_edge(angles: impl Iterator<Item = f64>, edge_set: &EdgeSet) -> Option<f64> {
    let along = edge_set.degrees_of_longest_edge();
    let deviation = |degrees: f64| {
        let quarters = (degrees - along) / 90.0;
        let nearest = quarters.round();
        let is_across = (nearest as i64) % 2 != 0;
        (quarters - nearest).abs() + if is_across { 1e-6 } else { 0.0 }
    };
    let rated = angles.map(|degrees| (deviation(degrees), degrees));
    rated
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, degrees)| degrees)
}

/// Searches a range of angles, until the best rectangle is proven to within the tolerance or the
/// cap on work is reached.
fn search_range(
    local_part: &LocalPart,
    edge_set: &EdgeSet,
    range: AngleRange,
    to_beat: f64,
    search: &mut FixedAngleSearch,
) -> SearchOutcome {
    let constraints = &local_part.constraints;
    let tolerance = local_part.request.options.tolerance * PROOF_FRACTION;
    let mut best = Best {
        area: to_beat,
        found: None,
    };
    if contact::prove(constraints, edge_set, range, tolerance, &mut best, search) {
        return SearchOutcome {
            found: best.found,
            bound: best.area * (1.0 + tolerance),
            capped: false,
        };
    }
    let mut probe_search = ProbeSearch::new(constraints, edge_set, best, tolerance);
    let Proof { bound, capped } = probe_search.cover(range, search);
    let found = probe_search.best.found.map(|winner| {
        let is_perfect = edge_set.rules_out(
            winner.area * (1.0 + LeafEvaluator::TIE),
            &constraints.limits,
        );
        let winner = if is_perfect {
            winner
        } else {
            polish(
                constraints,
                &edge_set.chains,
                search,
                winner,
                range,
                tolerance,
            )
        };
        // Polishing stops just short of a peak, which would leave a slight tilt if the peak is
        // axis-aligned.
        if !winner.direction.is_axis_aligned()
            && let Some(direction) = axis_aligned_near(winner.direction, range)
        {
            found_again(
                constraints,
                edge_set,
                search,
                direction,
                winner.area,
                tolerance,
            )
            .unwrap_or(winner)
        } else {
            winner
        }
    });
    SearchOutcome {
        found,
        bound,
        capped,
    }
}
