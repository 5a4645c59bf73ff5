//! One part as the searches see it: near the origin, in true lengths.

use super::angles::Direction;
use super::chains::{Chains, offset_to_segment, squared_length};
use super::corner::Corner;
use super::discs::Discs;
use super::free_box::FreeBox;
use super::limits::{Limits, SHORTFALL_ULPS};
use super::obstacles::clip;
use super::region::Part;
use super::rules::Rules;
use super::search::Source;
use super::{Options, Point, clearance, exact};
use crate::box_tree::Bounds;

/// How far, as a share of the diameter, a rectangle may miss the point that it must contain.
const POINT_SLACK: f64 = 1e-11;

/// A rectangle thinner than this many slacks may fit by the slack alone, as in a sharp corner, and does not count.
const THINNEST_SLACKS: f64 = 1e3;

/// What is asked of one part.
pub(super) struct Setting<'a> {
    pub part: &'a Part,
    pub options: &'a Options,
    pub limits: Limits,
    pub is_one_of_several: bool,
    /// The rectangles that were taken from it already.
    pub placed: Chains,
    pub placed_area: f64,
}

impl Setting<'_> {
    pub fn free_area(&self) -> f64 {
        (self.part.area * self.options.scale[0] * self.options.scale[1] - self.placed_area * (1.0 - 1e-12)).max(0.0)
    }
}

pub(super) struct Scene<'a> {
    pub setting: &'a Setting<'a>,
    /// The obstacles near the part, in the region's coordinates.
    pub obstacles: Chains,
    pub frame: Frame,
    /// The part's rings and all else that blocks, in the frame.
    pub chains: Chains,
    pub source: Source,
    pub rules: Rules,
    /// Present if the point to contain is on the boundary.
    pub corner: Option<Corner>,
    /// No rectangle, with its margin, has a larger area.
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
    pub fn new(setting: &'a Setting) -> Self {
        let Setting { part, options, limits, .. } = *setting;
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
            .fold(ulp_of(extent).max(part.blur * scale[0].max(scale[1])), f64::max);
        let point_slack = (2.0 * radius * POINT_SLACK).max(SHORTFALL_ULPS * ulp);
        let diameter = (2.0 * (radius - options.clearance) + SHORTFALL_ULPS * ulp).max(0.0);
        // Obstacles matter as far out as the clearance; the rest keeps the cut of a clipped one out of reach.
        let reach = scale.map(|scale| (options.clearance.min(radius) * 1.1 + radius / 16.0) / scale);
        let window =
            Bounds { min: [min[0] - reach[0], min[1] - reach[1]], max: [max[0] + reach[0], max[1] + reach[1]] };
        let obstacles = options.obstacles.as_ref().map_or_else(Chains::default, |obstacles| obstacles.near(&window));
        for (_, points, solid) in obstacles.iter() {
            let points = points.iter().map(|&point| frame.local(point)).collect();
            let points = if solid {
                clip(points, &Bounds { min: frame.local(window.min), max: frame.local(window.max) })
            } else {
                points
            };
            if !points.is_empty() {
                chains.push(points, solid);
            }
        }
        let mut discs = Vec::new();
        if options.clearance > 0.0 && diameter > 0.0 {
            (chains, discs) = clearance::offset(&chains, options.clearance);
        }
        chains.extend(&setting.placed, |point| frame.local(point));
        let point = options.fit.contains.map(|point| frame.local(point));
        let rules = Rules {
            limits: limits.at_precision(ulp, point.map_or(0.0, |_| THINNEST_SLACKS * point_slack)),
            point,
            point_slack,
            discs: Discs::new(discs),
            diameter,
            grain: 2.0 * f64::EPSILON * extent,
        };
        Self {
            setting,
            obstacles,
            frame,
            source: Source::new(&chains),
            corner: point.and_then(|point| Corner::at(point, &chains, rules.discs.as_ref(), point_slack)),
            chains,
            rules,
            area: setting.free_area(),
            extent,
            ulp,
        }
    }

    /// Whether the part's size alone rules out a rectangle above `area`, at every angle. This is what ends the
    /// search in a rectangle or a circle, where a bound that depends on the angle would need thousands of steps.
    pub fn rules_out(&self, area: f64) -> bool {
        let [least_width, least_height] = self.rules.limits.room_needed(area);
        // Of all sizes that would do, the nearest to a square has the shortest diagonal, and gains least by a margin.
        let width = area.sqrt().min(area / least_height).max(least_width);
        let outer = [width, (area / width).max(least_height)].map(|side| side + 2.0 * self.rules.limits.margin);
        !(squared_length(outer) <= self.rules.diameter * self.rules.diameter && outer[0] * outer[1] <= self.area)
    }

    /// An area that no rectangle exceeds.
    pub fn ceiling(&self) -> f64 {
        self.area
            .min(self.rules.diameter * self.rules.diameter / 2.0)
            .min(self.rules.limits.max[0] * self.rules.limits.max[1])
    }

    /// Whether the point to contain is outside, or nearer to an edge than the margin. The angle search could not prove
    /// that when the point only just misses.
    pub fn rules_out_point(&self) -> bool {
        let Some(point) = self.rules.point else { return false };
        if point.iter().any(|coordinate| coordinate.abs() > 2.0 * self.extent) {
            return true;
        }
        let squared = self.chains.edges().map(|(a, b, _)| squared_length(offset_to_segment(point, a, b)));
        let distance = squared.fold(f64::INFINITY, f64::min).sqrt();
        let mut room = if exact::winding(&self.chains, point) > 0 { distance } else { -distance };
        if let Some(discs) = &self.rules.discs {
            let spot = FreeBox::at(point);
            let window = spot.shrunk(-self.rules.limits.margin);
            discs.for_each_near(Direction::new(0.0), &window, |disc| room = room.min(-disc.depth_of(&spot)));
        }
        room < self.rules.limits.margin - self.rules.point_slack
    }
}
