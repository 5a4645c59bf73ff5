//! A run of curves in a drawing, with its layer and its place in the file.

use std::fmt;

use inrect_data::geometry::curve::{Curve, reversed};

use crate::vector::Point;

/// Where something is in the file, for messages. A binary file has no lines.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Place {
    Line(usize),
    Byte(usize),
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Line(line) => write!(out, "line {line}"),
            Self::Byte(byte) => write!(out, "byte {byte}"),
        }
    }
}

/// One or more curves end to end, open or closed. A reader makes one of each entity or subpath.
/// When contours are joined, the result keeps the layer, the style and the place of the first.
#[derive(Clone, Debug)]
pub(crate) struct Contour {
    pub curves: Vec<Curve>,
    pub layer: String,
    /// The linetype in a DXF, or the stroke's colour in an SVG. It is empty for a continuous line
    /// in a DXF.
    pub line_style: String,
    pub place: Place,
    /// How many contours were drawn before it. Parts are reported in this order.
    pub order: usize,
    /// How many entities of the drawing it stands for. The note on duplicates counts these.
    pub entity_count: usize,
}

impl Contour {
    pub fn ends(&self) -> [Point; 2] {
        [
            self.curves[0].ends()[0],
            self.curves[self.curves.len() - 1].ends()[1],
        ]
    }

    pub fn control_points(&self) -> impl DoubleEndedIterator<Item = Point> {
        self.curves.iter().flat_map(Curve::control_points)
    }

    /// Returns a contour of other curves with this one's layer, style and place. It counts as no
    /// entity.
    pub fn with_curves(&self, curves: Vec<Curve>) -> Self {
        Self {
            curves,
            layer: self.layer.clone(),
            line_style: self.line_style.clone(),
            entity_count: 0,
            ..*self
        }
    }

    /// Appends a contour that starts where this one ends.
    pub fn append(&mut self, next: Self) {
        self.entity_count += next.entity_count;
        self.order = self.order.min(next.order);
        self.curves.extend(next.curves);
    }

    pub fn reverse(&mut self) {
        self.curves = reversed(&self.curves);
    }
}
