//! Unwraps chains that cross the *seam*, the meridian at which longitudes start again.
//!
//! One rule serves a seam at ±180° and a seam at 0° and 360°. An edge that spans most of the world
//! goes the short way instead. An edge that spans all of it is the border of a belt around the
//! world, unless the chain passes through the seam there:
//!
//! ```text
//!     ┌───────────────┐         ──┐           ┌──
//!     └───────────────┘         ──┘           └──
//!      a belt: both long        a plot: both short
//! ```
//!
//! To *unwrap* a chain is to shift its points by whole periods, so that x no longer jumps. The
//! *period* is the change in x once around the world.

use super::fault::Fault;
use crate::order::Order;
use crate::polygon::geometry::Point;

/// The relative error that is tolerated in a longitude or a latitude. Files often hold values such
/// as 180.00000000000006.
pub(super) const ROUNDING: f64 = 1e-9;

/// An edge that spans more than this fraction of the period goes the short way.
const CROSSING_FRACTION: f64 = 0.75;

/// An edge that falls short of a whole period by this fraction, which is 0.04 mm on Earth, does so
/// by rounding alone.
const FLOAT_ROUNDING: f64 = 1e-12;

/// The borders of the world in Web Mercator are often cut to centimetres, ±20037508.34, and then
/// converted to degrees. They fall short of a whole period by less than this fraction, which is 6
/// mm on Earth.
const BORDER_ROUNDING: f64 = 1.5e-10;

/// A shell followed by its holes.
pub(crate) type Polygon = Vec<Vec<Point>>;

/// The range in which an input gave its x before it was unwrapped. Results are wrapped back into
/// this range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Longitudes {
    pub start: f64,
    pub period: f64,
}

impl Longitudes {
    /// Returns the multiple of the period that brings `x` into the range, short of its end.
    pub fn shift_for(&self, x: f64) -> f64 {
        -((x - self.start) / self.period).floor() * self.period
    }

    /// Moves a point that lies past the end of the range back by one period.
    pub fn wrap(&self, [x, y]: Point) -> Point {
        if x > self.start + self.period {
            [x - self.period, y]
        } else {
            [x, y]
        }
    }
}

/// Returns the multiple of the period that brings `x` nearest to `target`.
pub(crate) fn shift_towards(x: f64, target: f64, period: f64) -> f64 {
    // A point on either border of a belt around the world stays there.
    if (target - x).abs() <= period * (0.5 + ROUNDING) {
        0.0
    } else {
        ((target - x) / period).round() * period
    }
}

/// Shifts the points of a line by whole periods, so that it continues across the seam.
pub(crate) fn unwrap_line(line: &mut [Point], period: f64) {
    let steps = steps_of(line, period);
    let periods = (0..steps.len()).map(|index| {
        let passes = passes_through(
            &steps[index],
            steps[..index].iter().rev(),
            steps[index + 1..].iter(),
        );
        steps[index].periods_removed(if passes {
            LongEdges::None
        } else {
            LongEdges::Whole
        })
    });
    apply(line, periods, period);
}

/// Unwraps each ring of a polygon, and shifts the holes to where the shell is. Fails if a ring
/// circles a pole.
pub(crate) fn unwrap_polygon(polygon: &mut Polygon, period: f64) -> Result<(), Fault> {
    for ring in polygon.iter_mut().filter(|ring| !ring.is_empty()) {
        unwrap_ring(ring, period)?;
    }
    let Some([west, east]) = polygon
        .first()
        .filter(|shell| !shell.is_empty())
        .map(|shell| span_of(shell))
    else {
        return Ok(());
    };
    let mut other_halves = Vec::new();
    for hole in polygon[1..].iter_mut().filter(|hole| !hole.is_empty()) {
        let [start, end] = span_of(hole);
        let by = shift_towards(start.midpoint(end), west.midpoint(east), period);
        shift(hole, by);
        // In a belt around the world, a hole that crosses the seam cuts into both ends.
        if spans_the_world([west, east], period) && (start + by < west || end + by > east) {
            let mut copy = hole.clone();
            shift(&mut copy, if start + by < west { period } else { -period });
            other_halves.push(copy);
        }
    }
    polygon.extend(other_halves);
    Ok(())
}

/// Returns whether [`unwrap_polygon`] fails on this ring.
pub(super) fn circles_a_pole(ring: &[Point], period: f64) -> bool {
    !ring.is_empty() && unwrap_ring(&mut ring.to_vec(), period).is_err()
}

/// Closes and unwraps a ring. Fails if no reading of its long edges brings it back to its start.
fn unwrap_ring(ring: &mut Vec<Point>, period: f64) -> Result<(), Fault> {
    ring.push(ring[0]);
    ring.dedup();
    let edges = steps_of(ring, period);
    let passes = (0..edges.len()).any(|index| {
        let others = edges[index + 1..].iter().chain(&edges[..index]);
        passes_through(&edges[index], others.clone().rev(), others)
    });
    let closes = |&long: &LongEdges| {
        edges
            .iter()
            .map(|edge| edge.periods_removed(long))
            .sum::<f64>()
            == 0.0
    };
    // If edges span half the world or more, the ring may circle a pole although none of them counts
    // as crossing the seam.
    let touches_seam = ring
        .iter()
        .any(|point| is_about_a_period(2.0 * point[0] / period));
    let circles =
        !touches_seam && edges.iter().map(|edge| edge.periods.round()).sum::<f64>() != 0.0;
    let [likely, other] = if passes {
        [LongEdges::None, LongEdges::Whole]
    } else {
        [LongEdges::Whole, LongEdges::None]
    };
    let closing = [likely, other, LongEdges::NearlyWhole]
        .into_iter()
        .find(closes);
    let Some(long) = closing.filter(|_| !circles) else {
        return Err(Fault::AroundPole { period });
    };
    apply(
        ring,
        edges.iter().map(|edge| edge.periods_removed(long)),
        period,
    );
    Ok(())
}

/// Shifts unwrapped polygons by whole periods, so that neighbours across the seam lie side by side
/// and as near to 0 as possible.
pub(crate) fn gather(polygons: &mut [Polygon], period: f64) {
    for (by, rings) in gathering_shifts(polygons, period).into_iter().zip(polygons) {
        for ring in rings {
            shift(ring, by);
        }
    }
}

/// Returns whether the seam separates unwrapped polygons that are closer together across it.
pub(crate) fn separates(polygons: &[Polygon], period: f64) -> bool {
    gathering_shifts(polygons, period)
        .windows(2)
        .any(|pair| pair[0] != pair[1])
}

/// Returns the shift in x for each polygon, if the world is cut open in the widest gap between the
/// polygons.
fn gathering_shifts(polygons: &[Polygon], period: f64) -> Vec<f64> {
    let spans: Vec<[f64; 2]> = polygons.iter().map(|rings| span_of(&rings[0])).collect();
    let in_first_period = |&[west, east]: &[f64; 2]| {
        [
            west.rem_euclid(period),
            west.rem_euclid(period) + (east - west),
        ]
    };
    let mut arcs: Vec<[f64; 2]> = spans.iter().map(in_first_period).collect();
    arcs.order_stably_by(|a, b| a[0].total_cmp(&b[0]));
    let mut covered_to = arcs
        .iter()
        .map(|arc| arc[1] - period)
        .fold(f64::NEG_INFINITY, f64::max);
    let (mut widest, mut cut) = (0.0, period / 2.0);
    for [west, east] in arcs {
        if west - covered_to > widest {
            (widest, cut) = (west - covered_to, west.midpoint(covered_to));
        }
        covered_to = covered_to.max(east);
    }
    let middle = cut.rem_euclid(period) - period / 2.0;
    spans
        .iter()
        .map(|[west, east]| shift_towards(west.midpoint(*east), middle, period))
        .collect()
}

/// Implements [`Ground::unwrap_for_drawing`](super::Ground::unwrap_for_drawing).
pub(super) fn unwrap_for_drawing(polygons: &mut Vec<Polygon>, others: &mut [Polygon], period: f64) {
    polygons.retain(|rings| rings.first().is_some_and(|shell| !shell.is_empty()));
    for rings in polygons.iter_mut() {
        // A ring around a pole cannot be unwrapped, and is drawn as it is.
        _ = unwrap_polygon(rings, period);
    }
    gather(polygons, period);
    let ends: Vec<Point> = polygons
        .iter()
        .flat_map(|rings| span_of(&rings[0]))
        .map(|x| [x, 0.0])
        .collect();
    let [west, east] = span_of(&ends);
    for chain in others
        .iter_mut()
        .flatten()
        .filter(|chain| !chain.is_empty() && west <= east)
    {
        unwrap_line(chain, period);
        let [start, end] = span_of(chain);
        shift(
            chain,
            shift_towards(start.midpoint(end), west.midpoint(east), period),
        );
    }
}

/// Returns whether this range of x reaches from one side of the seam all the way to the other.
pub(crate) fn spans_the_world([west, east]: [f64; 2], period: f64) -> bool {
    east - west >= period * (1.0 - 2.0 * ROUNDING)
}

fn is_about_a_period(periods: f64) -> bool {
    (periods.abs() - 1.0).abs() < 2.0 * ROUNDING
}

/// Says which of the edges that span most of the world really go the long way.
#[derive(Clone, Copy)]
enum LongEdges {
    /// All of them take the short way across the seam.
    None,
    /// Edges that span a whole period go the long way.
    Whole,
    /// Edges that fall short of a whole period by up to 8 cm on Earth go the long way too. This is
    /// the last resort for a ring that does not close otherwise.
    NearlyWhole,
}

/// The movement along one edge.
struct EdgeStep {
    /// The change in x, divided by the period.
    periods: f64,
    /// The change in y.
    rise: f64,
    /// Whether the edge runs from one border of the world to the other.
    is_whole: bool,
}

impl EdgeStep {
    fn new([from, to]: [Point; 2], period: f64) -> Self {
        let periods = (to[0] - from[0]) / period;
        let is_mirrored = (from[0] + to[0]).abs() <= FLOAT_ROUNDING * period;
        let shortfall = if is_mirrored {
            BORDER_ROUNDING
        } else {
            FLOAT_ROUNDING
        };
        Self {
            periods,
            rise: to[1] - from[1],
            is_whole: is_about_a_period(periods) && periods.abs() >= 1.0 - shortfall,
        }
    }

    /// Returns the whole periods that unwrapping subtracts from this edge.
    fn periods_removed(&self, long: LongEdges) -> f64 {
        let is_long = match long {
            LongEdges::None => false,
            LongEdges::Whole => self.is_whole,
            LongEdges::NearlyWhole => is_about_a_period(self.periods),
        };
        if is_long || self.periods.abs() <= CROSSING_FRACTION {
            0.0
        } else {
            self.periods.round()
        }
    }
}

fn steps_of(points: &[Point], period: f64) -> Vec<EdgeStep> {
    points
        .windows(2)
        .map(|edge| EdgeStep::new([edge[0], edge[1]], period))
        .collect()
}

/// Returns whether a chain leaves the map at `jump` and comes back on the other side. It does so if
/// it heads against the jump both before and after it, and does not double back along the seam in
/// between.
fn passes_through<'a>(
    jump: &EdgeStep,
    before: impl Iterator<Item = &'a EdgeStep>,
    after: impl Iterator<Item = &'a EdgeStep>,
) -> bool {
    if !jump.is_whole {
        return false;
    }
    let [(rise_before, arrival), (rise_after, departure)] = [along_seam(before), along_seam(after)];
    let mut headings = arrival.into_iter().chain(departure).peekable();
    rise_before * rise_after >= 0.0
        && headings.peek().is_some()
        && headings.all(|periods| periods * jump.periods < 0.0)
}

/// Returns the total rise of the leading steps that keep their x, and the change in x of the first
/// step that does not, in periods.
fn along_seam<'a>(steps: impl Iterator<Item = &'a EdgeStep>) -> (f64, Option<f64>) {
    let mut rise = 0.0;
    for step in steps {
        if step.periods.abs() > BORDER_ROUNDING {
            return (rise, Some(step.periods));
        }
        rise += step.rise;
    }
    (rise, None)
}

/// Subtracts from each point the periods that were removed from all edges before it.
fn apply(points: &mut [Point], periods_removed: impl Iterator<Item = f64>, period: f64) {
    let mut periods = 0.0;
    for (point, removed) in points.iter_mut().skip(1).zip(periods_removed) {
        periods += removed;
        point[0] -= periods * period;
    }
}

fn shift(points: &mut [Point], by: f64) {
    for point in points {
        point[0] += by;
    }
}

/// Returns the least and the greatest x.
fn span_of(points: &[Point]) -> [f64; 2] {
    points
        .iter()
        .fold([f64::INFINITY, f64::NEG_INFINITY], |[west, east], point| {
            [west.min(point[0]), east.max(point[0])]
        })
}
