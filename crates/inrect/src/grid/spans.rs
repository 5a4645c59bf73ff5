//! A set of intervals along one axis, which a branch and bound narrows down to one.
//!
//! ```text
//!     start[0]   start[1]        end[0]     end[1]
//!        |----------|==============|----------|
//!                   └─── inner ────┘
//!        └────────────── outer ───────────────┘
//! ```
//!
//! Every interval of the set covers the inner one, and lies within the outer one.

use std::ops::Range;

/// The intervals that start and end within these limits, which are inclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Spans {
    start: [i32; 2],
    end: [i32; 2],
}

impl Spans {
    /// Returns all intervals within `0..length` that cover the pixel `anchor`, or `None` if there
    /// are none. The length may be that of a mask's side at most.
    pub fn all(length: usize, anchor: Option<i64>) -> Option<Self> {
        let [first, last] = anchor.map_or([0, length as i64 - 1], |pixel| [pixel; 2]);
        (0 <= first && first <= last && last < length as i64).then(|| Self {
            start: [0, last as i32],
            end: [first as i32 + 1, length as i32],
        })
    }

    pub fn outer(self) -> Range<usize> {
        self.start[0] as usize..self.end[1] as usize
    }

    /// Returns the pixels that all intervals cover, which may be none.
    pub fn inner(self) -> Range<usize> {
        self.start[1] as usize..self.end[0].max(self.start[1]) as usize
    }

    /// Returns the tightest limits for the intervals whose lengths lie in this range, or `None` if
    /// there are no such intervals.
    pub fn with_lengths(self, least: i64, greatest: i64) -> Option<Self> {
        let [start, end] = [self.start, self.end].map(|limits| limits.map(i64::from));
        let [start, end] = [
            [
                start[0].max(end[0] - greatest),
                start[1].min(end[1] - least),
            ],
            [
                end[0].max(start[0] + least),
                end[1].min(start[1] + greatest),
            ],
        ];
        (least <= greatest && start[0] <= start[1] && end[0] <= end[1]).then(|| Self {
            start: start.map(|limit| limit as i32),
            end: end.map(|limit| limit as i32),
        })
    }

    /// Returns by how many pixels the less certain end may vary. It is 0 for a single interval.
    pub fn uncertainty(self) -> i32 {
        (self.start[1] - self.start[0]).max(self.end[1] - self.end[0])
    }

    /// Splits the set at the middle of its less certain end. It must hold more than one interval.
    pub fn halves(self) -> [Self; 2] {
        let halves = |[low, high]: [i32; 2]| {
            let middle = low + (high - low) / 2;
            [[low, middle], [middle + 1, high]]
        };
        if self.start[1] - self.start[0] == self.uncertainty() {
            halves(self.start).map(|start| Self { start, ..self })
        } else {
            halves(self.end).map(|end| Self { end, ..self })
        }
    }
}
