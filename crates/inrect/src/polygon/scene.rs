//! One part as the searches see it: near the origin, in true lengths.

use super::chains::{Chains, offset_to_segment, squared_length};
use super::limits::{Limits, SHORTFALL_ULPS};
use super::region::Part;
use super::search::Source;
use super::{Options, Point, exact};

/// How far, as a share of the diameter, a rectangle may miss the point that it must contain.
const POINT_SLACK: f64 = 1e-11;

pub(super) struct Scene<'a> {
    pub part: &'a Part,
    pub frame: Frame,
    /// The part's rings and all else that blocks, in the frame.
    pub chains: Chains,
    pub source: Source,
    pub limits: Limits,
    /// The point to contain, in the frame.
    pub point: Option<Point>,
    pub point_slack: f64,
    /// No rectangle, with its margin, has a longer diagonal or a larger area.
    pub diameter: f64,
    pub area: f64,
    /// No coordinate of the part, turned any way, is larger.
    pub extent: f64,
    /// What the last place of a coordinate is worth, in the input or after turning, whichever is more.
    pub ulp: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Frame {
    origin: Point,
    scale: [f64; 2],
}

impl Frame {
    #[inline]
    pub fn local(&self, point: Point) -> Point {
        [0, 1].map(|axis| (point[axis] - self.origin[axis]) * self.scale[axis])
    }

    pub fn world(&self, point: Point) -> Point {
        [0, 1].map(|axis| point[axis] / self.scale[axis] + self.origin[axis] + 0.0)
    }
}

impl<'a> Scene<'a> {
    pub fn new(part: &'a Part, options: &Options, limits: Limits) -> Self {
        let (min, max, scale) = (part.bounds.min, part.bounds.max, options.scale);
        // Subtracting is exact between numbers within a factor of two. Other coordinates are small enough as they are.
        let is_far = |axis: usize| min[axis] * max[axis] > 0.0 && (0.5..=2.0).contains(&(max[axis] / min[axis]));
        let frame = Frame { origin: [0, 1].map(|axis| if is_far(axis) { min[axis] } else { 0.0 }), scale };
        let mut chains = Chains::default();
        chains.extend(&part.rings, |point| frame.local(point));

        let (low, high) = (frame.local(min), frame.local(max));
        let from_centre =
            |point: &Point| squared_length([0, 1].map(|axis| point[axis] - low[axis].midpoint(high[axis])));
        let radius =
            chains.points.iter().map(from_centre).fold(0.0, |most, next| if next > most { next } else { most }).sqrt();
        let extent = squared_length([0, 1].map(|axis| low[axis].abs().max(high[axis].abs()))).sqrt();
        let ulp_of = |value: f64| value.next_up() - value;
        let ulp = (0..2)
            .map(|axis| ulp_of(min[axis].abs().max(max[axis].abs())) * scale[axis])
            .fold(ulp_of(extent), f64::max);
        Self {
            part,
            frame,
            source: Source::new(&chains),
            chains,
            limits: limits.at_precision(ulp),
            point: options.fit.contains.map(|point| frame.local(point)),
            point_slack: (2.0 * radius * POINT_SLACK).max(SHORTFALL_ULPS * ulp),
            diameter: 2.0 * radius + SHORTFALL_ULPS * ulp,
            area: part.area * scale[0] * scale[1],
            extent,
            ulp,
        }
    }

    /// Whether the part's size alone rules out a rectangle above `area`, at every angle. This is what ends the
    /// search in a rectangle or a circle, where a bound that depends on the angle would need thousands of steps.
    pub fn rules_out(&self, area: f64) -> bool {
        let [least_width, least_height] = self.limits.room_needed(area);
        // Of all sizes that would do, the nearest to a square has the shortest diagonal, and gains least by a margin.
        let width = area.sqrt().min(area / least_height).max(least_width);
        let outer = [width, (area / width).max(least_height)].map(|side| side + 2.0 * self.limits.margin);
        !(squared_length(outer) <= self.diameter * self.diameter && outer[0] * outer[1] <= self.area)
    }

    /// An area that no rectangle exceeds.
    pub fn ceiling(&self) -> f64 {
        self.area.min(self.diameter * self.diameter / 2.0).min(self.limits.max[0] * self.limits.max[1])
    }

    /// Whether the point to contain is outside, or nearer to an edge than the margin.
    pub fn rules_out_point(&self) -> bool {
        self.point.is_some_and(|point| {
            if point.iter().any(|coordinate| coordinate.abs() > 2.0 * self.extent) {
                return true;
            }
            let squared = self.chains.edges().map(|(a, b, _)| squared_length(offset_to_segment(point, a, b)));
            let distance = squared.fold(f64::INFINITY, f64::min).sqrt();
            let depth = if exact::winding(&self.chains, point) > 0 { distance } else { -distance };
            depth < self.limits.margin - self.point_slack
        })
    }
}
