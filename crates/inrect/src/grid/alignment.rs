//! The constraint that one edge of a rectangle lies on a grid, and the places that it leaves.

/// Along one axis, the positions at which one edge of a rectangle may lie.
///
/// Tiled and compressed formats can be cut without loss only at the start of a block.
///
/// ```
/// use inrect::grid::{self, Alignment, Mask, Options};
///
/// let mask = Mask::from_fn(40, 30, |x, y| x >= 3 && y >= 9);
/// let blocks = Alignment { step: 8, offset: 0, is_far_edge: false };
/// let rect = grid::solve(&mask, &Options::new().aligned_to([blocks; 2]))?[0][0];
/// assert_eq!((rect.x, rect.y, rect.width, rect.height), (8, 16, 32, 14));
/// # Ok::<(), inrect::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Alignment {
    /// The distance between two positions, in pixels.
    pub step: usize,
    /// Any one of the positions.
    pub offset: usize,
    /// Whether the edge is the right or the bottom one, and not the left or the top one.
    pub is_far_edge: bool,
}

impl Alignment {
    /// The alignment that allows every position.
    pub const NONE: Self = Self {
        step: 1,
        offset: 0,
        is_far_edge: false,
    };

    /// Returns the first position from `edge` on.
    pub(super) fn ceil(self, edge: i64) -> i64 {
        self.floor(edge + self.step as i64 - 1)
    }

    /// Returns the last position up to `edge`.
    pub(super) fn floor(self, edge: i64) -> i64 {
        if self.step == 1 {
            return edge;
        }
        edge - (edge - (self.offset % self.step) as i64).rem_euclid(self.step as i64)
    }

    /// Returns the same positions for a mask that was cut out from this pixel on.
    pub(super) fn relative_to(self, origin: usize) -> Self {
        Self {
            offset: self.offset % self.step + self.step - origin % self.step,
            ..self
        }
    }
}

/// Evenly spaced positions for a rectangle's left or top edge. There is at least one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Starts {
    pub first: i64,
    pub last: i64,
    pub step: i64,
}

impl Starts {
    pub fn iter(self) -> impl Iterator<Item = i64> {
        (self.first..=self.last).step_by(self.step as usize)
    }

    /// Returns the position that is nearest to `ideal`. Half-way between two, the lower one wins.
    pub fn nearest(self, ideal: f64) -> i64 {
        let within = ideal.clamp(self.first as f64, self.last as f64) - self.first as f64;
        self.first + self.step * (within / self.step as f64 - 0.5).ceil() as i64
    }

    /// Splits the positions in two. There must be more than one.
    pub fn halves(self) -> [Self; 2] {
        let last = self.first + (self.last - self.first) / self.step / 2 * self.step;
        let first = last + self.step;
        [Self { last, ..self }, Self { first, ..self }]
    }
}
