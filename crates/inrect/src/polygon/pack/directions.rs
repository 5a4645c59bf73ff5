//! Which directions of the rows are tried.

use crate::polygon::angles::Kind;
use crate::polygon::bearings;
use crate::polygon::region::Part;
use crate::polygon::setting::Setting;

/// A range is sampled about this many degrees apart, at an effort of 1.
const SAMPLE_DEGREES: f64 = 0.5;
const FEWEST_SAMPLES: f64 = 32.0;

pub(super) struct Directions {
    /// The most promising first.
    pub given: Vec<f64>,
    /// Whether `given` are those of edges, of which there may be too many to try.
    pub follow_edges: bool,
    pub range: Option<[f64; 2]>,
}

impl Directions {
    pub fn new(setting: &Setting, parts: &[Part]) -> Self {
        let of_edges = |share, are_crossed| bearings::of_shells(parts, setting.scale, share, are_crossed);
        let (given, range) = match (setting.bearing, &setting.options.angles.0) {
            (Some(degrees), _) | (None, &Kind::One(degrees)) => (vec![degrees], None),
            (None, Kind::List(degrees)) => (degrees.clone(), None),
            (None, Kind::LongestEdge) => (of_edges(bearings::LONGEST, false), None),
            (None, Kind::Edges) => (of_edges(bearings::SIGNIFICANT, true), None),
            (None, Kind::Any) => (of_edges(bearings::SIGNIFICANT, true), Some([0.0, 180.0])),
            (None, &Kind::Range(low, high)) => (of_edges(bearings::SIGNIFICANT, true), Some([low, high])),
        };
        let Some([low, high]) = range else {
            return Self { given, follow_edges: setting.options.angles.follow_edges(), range };
        };
        let inner =
            given.into_iter().chain([0.0, 90.0]).filter(|degrees| (degrees - low).rem_euclid(180.0) <= high - low);
        Self { given: inner.chain([low, high]).collect(), follow_edges: true, range }
    }

    /// Within the range, ever finer.
    pub fn samples(&self, effort: f64) -> impl Iterator<Item = f64> {
        let [low, high] = self.range.unwrap_or_default();
        let count = if low < high { ((high - low) / SAMPLE_DEGREES).max(FEWEST_SAMPLES) * effort } else { 0.0 };
        (1..=count as u32).map(move |index| low + (high - low) * f64::from(index.reverse_bits()) / 2f64.powi(32))
    }
}
