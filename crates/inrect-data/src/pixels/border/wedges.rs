//! Finds the wedges that a very slight rotation leaves along the edges of a frame.
//!
//! They are a pixel or two deep, so interpolation blends nearly all of their pixels with the
//! picture, and compression leaves none that is flat. What remains is a pattern that a picture
//! seldom shows by chance: each edge is shaded at one end only, as the vanes of a pinwheel are.
//!
//! ```text
//!   ##++--.............+
//!   ...................-
//!   -...................
//!   +.............--++##
//! ```

use std::sync::{Mutex, PoisonError};

use inrect::grid::Rect;

use crate::pixels::PixelLayout;
use crate::pixels::bit_plane::RowSpan;
use crate::pixels::rim_colour::deviation;

/// The end of an edge is this many pixels long.
const END: usize = 24;
/// A wedge is at most this many pixels deep. A deeper one has flat pixels, and is a margin.
const DEEPEST: usize = 3;
/// A wedge takes away at least half of the picture's contrast with the colour.
const SHADED: f64 = 0.5;
/// A wedge that was not blended leaves this fraction at most. The shorter edges may then have none.
const FILLED: f64 = 0.1;
/// On the shorter edges the wedges are thinner, and leave up to this fraction of the contrast.
const TINGED: f64 = 0.9;
/// Pixels that keep this fraction of the contrast are not shaded.
const CLEAR: f64 = 0.8;
/// A picture with less contrast than this, in levels out of 255, tells nothing about a shade.
const LEAST_CONTRAST: f64 = 12.0;

/// The mean contrast of the pixels at each depth from the end of an edge.
type Profile = [f64; DEEPEST + 1];

/// Collects the profiles of a frame while it is decoded. Several threads may add rows at once.
pub(super) struct WedgeSampler {
    colour: Vec<f64>,
    /// The profiles by the axis that the edge runs along, by the near or far edge, and by its end.
    profiles: Mutex<[[[Profile; 2]; 2]; 2]>,
}

impl WedgeSampler {
    /// Returns `None` if the frame is too small for its edges to have a middle.
    pub fn new(layout: &PixelLayout, colour: &[f64]) -> Option<Self> {
        (layout.width.min(layout.height) >= 4 * END).then(|| Self {
            colour: colour.into(),
            profiles: Mutex::default(),
        })
    }

    pub fn add(&self, span: RowSpan) {
        let PixelLayout { width, height, .. } = *span.layout;
        // These are the nearer side of the frame along one axis, and the distance from it.
        let from_side =
            |at: usize, size: usize| (usize::from(2 * at >= size), at.min(size - 1 - at));
        let vertical = from_side(span.y, height);
        if vertical.1 >= END {
            return;
        }
        let mut profiles = self.profiles.lock().unwrap_or_else(PoisonError::into_inner);
        let columns = span.x..span.x + span.len();
        for x in (0..END).chain(width - END..width) {
            let horizontal = from_side(x, width);
            let edges = [(0, vertical, horizontal.0), (1, horizontal, vertical.0)];
            for (axis, (edge, depth), end) in edges {
                if depth <= DEEPEST && columns.contains(&x) {
                    let contrast = deviation(&span.layout.colour_of(span.at(x)), &self.colour);
                    profiles[axis][edge][end][depth] += contrast / END as f64;
                }
            }
        }
    }

    /// Returns a strip for each edge that is as deep as its wedge, if the frame has wedges.
    pub fn strips(self, width: usize, height: usize) -> Vec<Rect> {
        let profiles = self.profiles.into_inner();
        let profiles = profiles.unwrap_or_else(PoisonError::into_inner);
        let is_wedge = |edge: &[Profile; 2], end: usize, fraction: f64| {
            let other = &edge[1 - end];
            let is_clear = other[DEEPEST] >= LEAST_CONTRAST && depth_below(other, CLEAR) == 0;
            depth_below(&edge[end], fraction) > 0 && is_clear
        };
        let has_wedges = |[near, far]: &[[Profile; 2]; 2], end: usize, fraction: f64| {
            is_wedge(near, end, fraction) && is_wedge(far, 1 - end, fraction)
        };
        let is_rotated = [(0, 0), (0, 1), (1, 0), (1, 1)].iter().any(|&(axis, end)| {
            has_wedges(&profiles[axis], end, FILLED)
                || has_wedges(&profiles[axis], end, SHADED)
                    && has_wedges(&profiles[1 - axis], 1 - end, TINGED)
        });
        if !is_rotated {
            return Vec::new();
        }
        let depth_of = |[a, b]: [Profile; 2]| depth_below(&a, CLEAR).max(depth_below(&b, CLEAR));
        let [[top, bottom], [left, right]] = profiles.map(|edges| edges.map(depth_of));
        let strip = |x, y, width, height| Rect {
            x,
            y,
            width,
            height,
        };
        vec![
            strip(0, 0, width, top),
            strip(0, height - bottom, width, bottom),
            strip(0, 0, left, height),
            strip(width - right, 0, right, height),
        ]
    }
}

/// Returns how many of the outermost pixels have less than this fraction of the picture's contrast.
fn depth_below(profile: &Profile, fraction: f64) -> usize {
    let picture = profile[DEEPEST];
    let is_below = |contrast: &&f64| picture >= LEAST_CONTRAST && **contrast < fraction * picture;
    profile.iter().take_while(is_below).count()
}
