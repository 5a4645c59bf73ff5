//! What is asked of each feature, and its answers in the file's own coordinates. The command and Python share this.

use inrect::Fit;
use inrect::polygon::{self, Answer, Options, Rectangle, Region};

use crate::Result;
use crate::crs::Space;
use crate::ground::Ground;
use crate::vector::{Point, Polygon};

/// If the scale at the rectangle differs by more than this from the one that was used, it is sought again with its own.
const RECENTRED_DISTORTION: f64 = 1e-4;

#[derive(Clone)]
pub struct Question {
    /// All but the fit and the scale.
    pub options: Options,
    /// All but the point to contain.
    pub fit: Fit,
    pub contains: Option<Point>,
}

pub struct Solution {
    /// At least one.
    pub results: Vec<Found>,
    pub repaired: bool,
    pub warning: Option<String>,
}

pub struct Found {
    pub answer: Answer,
    /// The length of one turn around the world, if the region was unwrapped at the antimeridian.
    period: Option<f64>,
}

impl Found {
    /// The corners and the centre, with x in the file's own range.
    pub fn points(&self) -> Option<([Point; 4], Point)> {
        let wrap = |[x, y]: Point| [self.period.filter(|period| x > period / 2.0).map_or(x, |period| x - period), y];
        let rectangle = self.answer.rectangle()?;
        Some((
            if self.spans_the_seam(rectangle) { rectangle.corners().map(wrap) } else { self.outline()? },
            wrap(rectangle.center()),
        ))
    }

    /// The corners in one piece, to draw: across the antimeridian, x goes on past it.
    pub fn outline(&self) -> Option<[Point; 4]> {
        let corners = self.answer.rectangle()?.corners();
        let shift = self.period.filter(|period| corners.iter().all(|corner| corner[0] >= period / 2.0));
        Some(corners.map(|[x, y]| [x - shift.unwrap_or(0.0), y]))
    }

    fn spans_the_seam(&self, rectangle: Rectangle) -> bool {
        self.period.is_some_and(|period| rectangle.corners().iter().any(|corner| corner[0] < period / 2.0))
    }
}

impl Question {
    pub fn check(&self) -> std::result::Result<(), inrect::Error> {
        self.options_with(self.contains).check()
    }

    pub fn solve(&self, polygons: &[Polygon], space: Space) -> Result<Solution> {
        let region = Region::new(polygons)?;
        let repaired = region.is_repaired();
        let Some(ground) = Ground::of(space, polygons)? else {
            return Ok(Solution {
                results: self.search(&region, self.options_with(self.contains), None)?,
                repaired,
                warning: None,
            });
        };
        let (region, repaired, period) = match ground.unwrap(polygons)? {
            // A ring that jumps across the map is not at fault for that, nor are halves that share the seam.
            Some(moved) => Region::new(moved)
                .map(|moved| (repaired && moved.is_repaired(), moved))
                .map(|(both, moved)| (moved, both, Some(ground.period())))?,
            None => (region, repaired, None),
        };
        let search_at = |y: f64| {
            let [east, north] = ground.scale_at(y);
            let options = |point| self.options_with(point).scale(east, north);
            let results = self.search(&region, options(self.contains), period)?;
            match self.contains.zip(period) {
                Some(([x, y], turn)) if x < 0.0 && results.iter().all(|found| found.answer.rectangle().is_none()) => {
                    self.search(&region, options(Some([x + turn, y])), period)
                }
                _ => Ok(results),
            }
        };
        let mut y = self.contains.map_or(ground.middle(), |point| point[1]);
        let mut results = search_at(y)?;
        let largest =
            results.iter().filter_map(|found| found.answer.rectangle()).max_by(|a, b| a.area().total_cmp(&b.area()));
        if let Some([_, centre]) = largest.map(|rectangle| rectangle.center())
            && ground.distortion(y, centre) > RECENTRED_DISTORTION
        {
            (y, results) = (centre, search_at(centre)?);
        }
        Ok(Solution { results, repaired, warning: ground.warning(y) })
    }

    /// For a region that is planar, and known to be valid.
    pub fn solve_region(&self, region: &Region) -> Result<Vec<Found>> {
        self.search(region, self.options_with(self.contains), None)
    }

    fn options_with(&self, point: Option<Point>) -> Options {
        self.options.clone().fit(point.map_or(self.fit.clone(), |[x, y]| self.fit.clone().contains(x, y)))
    }

    fn search(&self, region: &Region, options: Options, period: Option<f64>) -> Result<Vec<Found>> {
        Ok(vec![Found { answer: polygon::find(region, &options)?, period }])
    }
}
