use inrect_query::geometry::curve::Curve;

use super::pairs::Place;
use crate::vector::Point;

/// Curves end to end, with the layer and the place of their first entity.
#[derive(Clone, Debug)]
pub(super) struct Stroke {
    pub curves: Vec<Curve>,
    pub layer: String,
    pub place: Place,
    /// How many strokes were drawn before it.
    pub order: usize,
    /// How many entities of the drawing it stands for.
    pub entities: usize,
}

impl Stroke {
    pub fn ends(&self) -> [Point; 2] {
        [self.curves[0].ends()[0], self.curves[self.curves.len() - 1].ends()[1]]
    }

    pub fn control_points(&self) -> impl DoubleEndedIterator<Item = Point> {
        self.curves.iter().flat_map(Curve::control_points)
    }

    /// Goes on with a stroke that starts where this one ends.
    pub fn append(&mut self, next: Self) {
        self.entities += next.entities;
        self.order = self.order.min(next.order);
        self.curves.extend(next.curves);
    }

    pub fn reverse(&mut self) {
        self.curves.reverse();
        self.curves.iter_mut().for_each(|curve| curve.0.reverse());
    }
}
