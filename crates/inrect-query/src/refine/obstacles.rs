//! A layer of obstacles whose curves are kept, so that each region can refine those near it.

use std::sync::OnceLock;

use inrect::order::Order;
use inrect::polygon::{Obstacle, Obstacles};

use inrect_data::Result;
use inrect_data::geometry::box_index::{BoxIndex, grown};
use inrect_data::geometry::planar::{bounds_of, extent_of};
use inrect_data::geometry::{CurvedPolygon, Point, Side};

/// A polygon with more curves than this is flattened once for all regions. Refining it again for
/// each would be wasteful, since a region meets only a little of it.
const MOST_CURVES: usize = 256;

/// The obstacles of one layer, split into straight and curved ones.
pub(crate) struct CurvedObstacles {
    pub straight: Obstacles,
    curved: Vec<CurvedPolygon>,
    /// The bounding boxes of the curved polygons.
    index: BoxIndex,
    /// The cached result of [`Self::flattened`].
    flattened: OnceLock<Obstacles>,
}

impl CurvedObstacles {
    pub fn new(mut straight: Vec<Obstacle>, mut curved: Vec<CurvedPolygon>) -> Result<Self> {
        let is_long = |polygon: &mut CurvedPolygon| {
            polygon
                .rings
                .iter()
                .map(|ring| ring.curves.len())
                .sum::<usize>()
                > MOST_CURVES
        };
        straight.extend(
            curved
                .extract_if(.., is_long)
                .map(|polygon| enclosing(&polygon)),
        );
        Ok(Self::indexed(Obstacles::new(straight)?, curved))
    }

    fn indexed(straight: Obstacles, curved: Vec<CurvedPolygon>) -> Self {
        let index = BoxIndex::new(curved.iter().map(CurvedPolygon::bounds));
        Self {
            straight,
            curved,
            index,
            flattened: OnceLock::new(),
        }
    }

    /// Returns the obstacles in another unit of length, as [`Obstacles::converted`] does.
    pub fn converted(&self, own_unit: f64, new_unit: f64) -> Result<Self> {
        let curved = self
            .curved
            .iter()
            .map(|polygon| polygon.converted(own_unit, new_unit))
            .collect();
        Ok(Self::indexed(
            self.straight.converted(own_unit, new_unit)?,
            curved,
        ))
    }

    /// Returns the box around each obstacle that is not empty.
    pub fn boxes(&self) -> impl Iterator<Item = [Point; 2]> {
        let straight = self.straight.as_slice().iter().map(|one| match one {
            Obstacle::Point(point) => [*point; 2],
            Obstacle::Line(points) => bounds_of(points.iter().copied()),
            Obstacle::Polygon(rings) => bounds_of(rings.iter().flatten().copied()),
            _ => unreachable!("the readers make no other kind of obstacle"),
        });
        let all = straight.chain(self.curved.iter().map(CurvedPolygon::bounds));
        all.filter(|[min, max]| min[0] <= max[0])
    }

    pub fn has_curves(&self) -> bool {
        !self.curved.is_empty()
    }

    /// Returns all obstacles, with every curve finely flattened on its outer side.
    pub fn flattened(&self) -> Result<&Obstacles> {
        if !self.has_curves() {
            return Ok(&self.straight);
        }
        if let Some(known) = self.flattened.get() {
            return Ok(known);
        }
        let all = Obstacles::new(
            self.straight
                .as_slice()
                .iter()
                .cloned()
                .chain(self.curved.iter().map(enclosing)),
        )?;
        Ok(self.flattened.get_or_init(|| all))
    }

    /// Returns all obstacles, flattened well enough for a plot.
    pub fn drawn(&self) -> impl Iterator<Item = Obstacle> {
        let curved = self
            .curved
            .iter()
            .map(|polygon| Obstacle::Polygon(polygon.drawn()));
        self.straight.as_slice().iter().cloned().chain(curved)
    }

    /// Returns the curved polygons that may lie within `distance` of a box, in their original
    /// order.
    pub fn curved_near(&self, bounds: [Point; 2], distance: f64) -> Vec<&CurvedPolygon> {
        let mut near = Vec::new();
        self.index
            .for_each_intersecting(grown(bounds, distance), |index| near.push(index));
        near.order_by(Ord::cmp);
        near.into_iter().map(|index| &self.curved[index]).collect()
    }

    /// Returns whether a curved polygon may lie near a box: within the box's own size, plus
    /// `distance`.
    pub fn has_curves_near(&self, bounds: [Point; 2], distance: f64) -> bool {
        !self
            .curved_near(bounds, distance + extent_of(bounds.into_iter()))
            .is_empty()
    }
}

/// Returns a polygon with straight edges that contains the curved one.
fn enclosing(polygon: &CurvedPolygon) -> Obstacle {
    Obstacle::Polygon(polygon.flattened(Side::Exterior))
}
