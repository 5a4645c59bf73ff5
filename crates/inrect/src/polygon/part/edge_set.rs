//! The edges that a search runs on, which are all edges of a part or only those in a window.

use std::sync::OnceLock;

use super::edge_directions;
use crate::polygon::fixed_angle::EdgeColumns;
use crate::polygon::geometry::{Chains, Point, Window, squared_length};
use crate::polygon::input::SizeLimits;

/// Chains in local coordinates, with two bounds on the size of their free space.
pub(crate) struct EdgeSet {
    pub chains: Chains,
    columns: OnceLock<EdgeColumns>,
    /// No rectangle, with its margin, has a longer diagonal than this.
    pub diameter: f64,
    /// No rectangle, with its margin, has a larger area than this.
    pub area: f64,
}

impl EdgeSet {
    pub fn new(chains: Chains, diameter: f64, area: f64) -> Self {
        Self {
            columns: OnceLock::new(),
            chains,
            diameter,
            area,
        }
    }

    /// Returns the chains in the layout that the fixed-angle search reads. It is built on first
    /// use.
    pub fn columns(&self) -> &EdgeColumns {
        self.columns.get_or_init(|| EdgeColumns::new(&self.chains))
    }

    /// Returns the direction of the longest edge, which a parcel's best rectangle often follows.
    pub fn degrees_of_longest_edge(&self) -> f64 {
        let mut longest = [0.0; 2];
        for (from, to, _) in self.chains.edges() {
            let along = [to[0] - from[0], to[1] - from[1]];
            if squared_length(along) > squared_length(longest) {
                longest = along;
            }
        }
        edge_directions::degrees_of(longest)
    }

    /// Adds a rectangle as a hole, given as a closed, clockwise ring.
    pub fn add_hole(&mut self, ring: [Point; 5]) {
        self.chains.push(ring, true);
        self.columns = OnceLock::new();
    }

    /// Returns the edges clipped to a window. `near` holds this set's chains, or any chains that
    /// equal them within the window.
    pub fn within(&self, window: &Window, near: &Chains) -> Self {
        let [width, height] = window.size();
        Self::new(
            window.clip(near),
            self.diameter.min(width.hypot(height)),
            self.area.min(width * height),
        )
    }

    /// Returns whether the diameter and the area alone rule out every rectangle larger than `area`,
    /// at every angle.
    ///
    /// This test ends the search in a rectangle or a circle, where a bound that depends on the
    /// angle would need thousands of steps.
    pub fn rules_out(&self, area: f64, limits: &SizeLimits) -> bool {
        let [least_width, least_height] = limits.room_needed(area);
        // Of all sizes that would do, the one nearest to a square has the shortest diagonal, and
        // the margin adds least to its area.
        let width = area.sqrt().min(area / least_height).max(least_width);
        let outer =
            [width, (area / width).max(least_height)].map(|side| side + 2.0 * limits.margin);
        !(squared_length(outer) <= self.diameter * self.diameter
            && outer[0] * outer[1] <= self.area)
    }

    /// Returns an area that no allowed rectangle exceeds.
    pub fn area_bound(&self, limits: &SizeLimits) -> f64 {
        self.area
            .min(self.diameter * self.diameter / 2.0)
            .min(limits.max[0] * limits.max[1])
    }
}
