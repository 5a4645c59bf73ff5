//! One result: a rectangle, a layout, or the finding that nothing fits.

use std::sync::Arc;

use inrect::grid::Rect;
use inrect::polygon::Answer;
use inrect_data::geometry::{Point, corners_of_pixels};
use inrect_data::pixels::CropGrid;

use super::packing::Packing;

#[derive(Clone, Debug)]
pub struct Record {
    /// The value of the region's pixels, if each label was searched.
    pub label: Option<i64>,
    /// The index of the part, from 0, if each part was searched.
    pub part: Option<usize>,
    /// The place among the rectangles of its region or part, from 1, if there may be several.
    pub rank: Option<usize>,
    pub found: Found,
    /// What the search says besides, if the rectangle may hold outside pixels.
    pub tolerated: Option<Tolerated>,
    /// The unit of the lengths, if it is known.
    pub units: Option<Arc<str>>,
    /// Whether the region was invalid, and was repaired before the search.
    pub repaired: bool,
    /// Whether lengths were measured on the ground.
    pub geographic: bool,
    /// Whether the z values of a face that was searched are too flat to give it an eave.
    pub has_flat_face: bool,
    /// The other layouts that have more pieces, if the session [reports](crate::Session::with_gains)
    /// them.
    pub gains: Vec<Gain>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tolerated {
    /// The number of outside pixels in the rectangle, if there is one.
    pub outside: Option<u64>,
    pub upper_bound: u64,
    pub is_capped: bool,
}

/// How many pieces fit with other options.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gain {
    /// The name and the value of each option to change.
    pub options: Vec<(&'static str, String)>,
    pub count: usize,
    /// Whether the count comes from a shortened search, so that the full one may find more.
    pub may_be_more: bool,
}

#[derive(Clone, Debug)]
pub enum Found {
    /// An axis-aligned rectangle of whole pixels, or `None` if none fits.
    Pixels(Option<Rect>),
    /// The answer of the polygon search, whose rectangle may have any angle.
    Rotated(Answer),
    Layout(Arc<Packing>),
}

/// How a search ended. Of several outcomes, the greatest decides the command's exit status.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    #[default]
    NothingFits,
    /// The search reached its cap on work before it found anything.
    Undecided,
    Found,
    /// The input or an option was refused.
    Bad,
}

impl Record {
    pub fn of(found: Found) -> Self {
        Self {
            label: None,
            part: None,
            rank: None,
            found,
            tolerated: None,
            units: None,
            repaired: false,
            geographic: false,
            has_flat_face: false,
            gains: Vec::new(),
        }
    }

    /// Returns the record in the pixels of another image, which starts at the given pixel of the
    /// searched one. That image must hold the rectangle.
    pub fn relative_to(&self, [left, top]: [isize; 2]) -> Self {
        let moved = |rect: Rect| Rect {
            x: (rect.x as isize - left) as usize,
            y: (rect.y as isize - top) as usize,
            ..rect
        };
        let found = match self.found {
            Found::Pixels(rect) => Found::Pixels(rect.map(moved)),
            Found::Rotated(answer) => Found::Rotated(answer.moved([-(left as f64), -(top as f64)])),
            Found::Layout(_) => self.found.clone(),
        };
        Self {
            found,
            ..self.clone()
        }
    }

    pub fn outcome(&self) -> Outcome {
        match self.count() {
            0 if self.is_capped() => Outcome::Undecided,
            0 => Outcome::NothingFits,
            _ => Outcome::Found,
        }
    }

    pub fn packing(&self) -> Option<&Arc<Packing>> {
        match &self.found {
            Found::Layout(packing) => Some(packing),
            _ => None,
        }
    }

    /// Returns the number of rectangles, which is 0 or 1 unless this is a layout.
    pub fn count(&self) -> usize {
        match self.packing() {
            Some(packing) => packing.count(),
            None => self.size().is_some().into(),
        }
    }

    pub fn is_capped(&self) -> bool {
        match &self.found {
            Found::Pixels(_) => self.tolerated.is_some_and(|search| search.is_capped),
            Found::Rotated(answer) => answer.is_capped(),
            Found::Layout(packing) => packing.is_capped(),
        }
    }

    /// Tells whether the result is made of whole pixels.
    pub fn is_in_pixels(&self) -> bool {
        match &self.found {
            Found::Pixels(_) => true,
            Found::Rotated(_) => false,
            Found::Layout(packing) => packing.is_in_pixels(),
        }
    }

    /// Returns the rectangle, if there is one and it is made of whole pixels.
    pub fn pixels(&self) -> Option<Rect> {
        match self.found {
            Found::Pixels(rect) => rect,
            _ => None,
        }
    }

    /// Returns the rectangle's width and height, or `None` for a miss or a layout.
    pub fn size(&self) -> Option<[f64; 2]> {
        match &self.found {
            Found::Pixels(rect) => rect.map(|rect| [rect.width as f64, rect.height as f64]),
            Found::Rotated(answer) => answer
                .rectangle()
                .map(|found| [found.width(), found.height()]),
            Found::Layout(_) => None,
        }
    }

    /// Returns the area of the rectangle, or of all pieces together.
    pub fn area(&self) -> f64 {
        match self.packing() {
            Some(packing) => packing.area(),
            None => self.size().map_or(0.0, |[width, height]| width * height),
        }
    }

    /// Returns an area that no allowed rectangle exceeds. A layout's bound is a count, which its
    /// [`Packing`] gives.
    pub fn upper_bound(&self) -> f64 {
        match (&self.found, self.tolerated) {
            (Found::Rotated(answer), _) => answer.upper_bound(),
            (_, Some(search)) => search.upper_bound as f64,
            _ => self.area(),
        }
    }

    /// Returns the direction of the width side in degrees, or `None` for a miss.
    pub fn angle(&self) -> Option<f64> {
        match &self.found {
            Found::Pixels(rect) => rect.map(|_| 0.0),
            Found::Rotated(answer) => answer.rectangle().map(|found| found.angle()),
            Found::Layout(packing) => (packing.count() > 0).then(|| packing.angle()),
        }
    }

    pub fn center(&self) -> Option<Point> {
        match &self.found {
            Found::Pixels(_) => self
                .outline()
                .map(|[a, _, c, _]| [a[0].midpoint(c[0]), a[1].midpoint(c[1])]),
            Found::Rotated(answer) => answer.rectangle().map(|found| found.center()),
            Found::Layout(_) => None,
        }
    }

    /// Returns the rectangle's corners, with each longitude in the input's own range.
    pub fn corners(&self) -> Option<[Point; 4]> {
        match &self.found {
            Found::Rotated(answer) => answer.rectangle().map(|found| found.corners()),
            _ => self.outline(),
        }
    }

    /// Returns the rectangle's corners for drawing. Across the antimeridian, their longitudes run
    /// on past it. Pixels count as unit squares.
    pub fn outline(&self) -> Option<[Point; 4]> {
        match &self.found {
            Found::Pixels(rect) => rect.map(corners_of_pixels),
            Found::Rotated(answer) => answer.rectangle().map(|found| found.unbroken_corners()),
            Found::Layout(_) => None,
        }
    }

    /// Returns the [`outline`](Self::outline) of the rectangle, or the outlines of all pieces.
    pub fn outlines(&self) -> impl Iterator<Item = [Point; 4]> {
        let pieces = self
            .packing()
            .into_iter()
            .flat_map(|packing| packing.pieces());
        self.outline()
            .into_iter()
            .chain(pieces.map(|piece| piece.outline))
    }

    /// Returns where the pixels of the rectangle's crop lie, or `None` if it holds no whole pixel.
    pub fn crop_grid(&self) -> Option<CropGrid> {
        CropGrid::new(self.size()?, self.center()?, self.angle()?)
    }
}
