//! Which of two places is nearer to a wished point, however far away that point is.
//!
//! Far from the point, the distances of all places round to the same number. The difference of two squared distances,
//! (a − b) · (a + b − 2 × wish), keeps its precision, because nothing large cancels in it.

/// By how much the squared distance from the wished point is less at `place` than at `other`.
pub(crate) fn gain(wish: [f64; 2], place: [f64; 2], other: [f64; 2]) -> f64 {
    gain_along(0, wish, place, other) + gain_along(1, wish, place, other)
}

/// The part of [`gain`] that comes from one axis.
pub(crate) fn gain_along(axis: usize, wish: [f64; 2], place: [f64; 2], other: [f64; 2]) -> f64 {
    (other[axis] - place[axis]) * ((other[axis] - wish[axis]) + (place[axis] - wish[axis]))
}
