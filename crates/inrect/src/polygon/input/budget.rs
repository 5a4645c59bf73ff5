//! The cap on work for a whole region, and cancellation by the caller.
//!
//! Work is counted in edges visited and never in time, so results are reproducible. The search over
//! a range of angles stops at the cap. The search for the nearest or roomiest place has a separate
//! cap. The search at a fixed angle counts its work but is never capped, so its area is always
//! exact.

use crate::cancel::Cancel;

/// The cap grows quickly over the first few hundred points, up to some seconds of work. A dozen
/// points get a fraction of a second.
const WORK_PER_EARLY_POINT: f64 = 4e6;
const EARLY_POINTS: std::ops::RangeInclusive<f64> = 12.0..=250.0;

/// Beyond the early points the cap grows slowly, up to about a minute of work.
const WORK_PER_POINT: f64 = 1e4;
const MOST_POINTS: f64 = 9e5;

/// Every later part gets at least this much work, however hard the earlier parts were. It is about
/// what ten ordinary parcels take.
const WORK_PER_PART: f64 = 5e5;

/// Each further rectangle raises the cap by this fraction.
const FRACTION_PER_RECTANGLE: f64 = 1.0 / 8.0;

/// The caller is asked whether to cancel after this much work, which takes a few milliseconds.
const WORK_PER_POLL: u64 = 1 << 19;

/// When directions come from the sides of a shell, this many are always searched, and the rest only
/// while the cap allows. A round shell has very many directions.
pub(crate) const FEW_DIRECTIONS: usize = 64;

/// The work that the searches of one region have done, and the work that they may do.
#[derive(Clone)]
pub(crate) struct Budget {
    /// The user's multiplier for the cap.
    effort: f64,
    /// The number of points that the cap has been raised for.
    points: usize,
    allowed: u64,
    spent: u64,
    next_poll: u64,
    cancel: Cancel,
    is_cancelled: bool,
}

impl Budget {
    /// Creates a budget that allows no work until a part is added.
    pub fn new(effort: f64, cancel: Cancel) -> Self {
        Self {
            effort,
            points: 0,
            allowed: 0,
            spent: 0,
            next_poll: WORK_PER_POLL,
            cancel,
            is_cancelled: false,
        }
    }

    /// Creates a budget whose cap does not depend on the region.
    pub fn with_cap(work: f64, cancel: Cancel) -> Self {
        Self {
            allowed: work as u64,
            ..Self::new(1.0, cancel)
        }
    }

    /// Raises the cap for a part that is searched for the first time. `points` includes the points
    /// of its obstacles.
    pub fn add_part(&mut self, points: usize) {
        let before = if self.points == 0 {
            0.0
        } else {
            cap_for(self.points) - WORK_PER_PART
        };
        self.points += points;
        self.grant(cap_for(self.points) - before);
    }

    /// Raises the cap for one more rectangle.
    pub fn add_rectangle(&mut self) {
        self.points += 4;
        self.grant(FRACTION_PER_RECTANGLE * cap_for(self.points));
    }

    /// Returns the cap for one search for a place among this many points.
    ///
    /// That search has no weaker answer to fall back on, so neither earlier work nor an effort
    /// below 1 lowers its cap.
    pub fn cap_on_placing(&self, points: usize) -> u64 {
        (self.effort.max(1.0) * cap_for(points)) as u64
    }

    fn grant(&mut self, work: f64) {
        self.allowed = self
            .allowed
            .max(self.spent)
            .saturating_add((self.effort * work) as u64);
    }

    /// Records work, and now and then asks the caller whether to cancel.
    #[inline]
    pub fn spend(&mut self, work: u64) {
        self.spent += work;
        if self.spent >= self.next_poll {
            self.next_poll = self.spent + WORK_PER_POLL;
            self.is_cancelled = self.is_cancelled || self.cancel.is_wanted();
        }
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// Returns the work that remains until the cap.
    pub fn left(&self) -> u64 {
        self.allowed.saturating_sub(self.spent)
    }

    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled
    }

    /// Returns whether the search must stop, at the cap or because it was cancelled.
    #[inline]
    pub fn is_spent(&self) -> bool {
        self.left() == 0 || self.is_cancelled
    }

    /// Adds the work of a [`fork`](Self::fork) to this budget, and adopts its cancellation.
    pub fn absorb(&mut self, fork: &Self) {
        self.is_cancelled |= fork.is_cancelled;
        self.spend(fork.spent);
    }

    /// Returns a budget for another thread, which has spent nothing yet and may spend all that is
    /// left.
    pub fn fork(&self) -> Self {
        Self {
            allowed: self.left(),
            ..Self::new(self.effort, self.cancel.clone())
        }
    }
}

fn cap_for(points: usize) -> f64 {
    let points = points as f64;
    WORK_PER_EARLY_POINT * points.clamp(*EARLY_POINTS.start(), *EARLY_POINTS.end())
        + WORK_PER_POINT * points.min(MOST_POINTS)
}
