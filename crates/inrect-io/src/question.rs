//! What is asked of each feature, and its answers in the file's own coordinates. The command and Python share this.

use std::sync::OnceLock;

use inrect::polygon::{self, Answer, Obstacle, Obstacles, Options, Rectangle, Region};
use inrect::{Aspect, Fit};

use crate::crs::Space;
use crate::ground::{CROSSING_SHARE, Ground};
use crate::vector::{Geometry, Point, Polygon};
use crate::{Limits, Result};

/// If the scale at the rectangle differs by more than this from the one that was used, it is sought again with its own.
const RECENTRED_DISTORTION: f64 = 1e-4;

/// The fit of these options. `sizes` are the least, the greatest and the exact one.
pub fn fit(aspect: Option<Aspect>, sizes: [Option<[f64; 2]>; 3], margin: f64) -> Fit {
    let setters: [fn(Fit, f64, f64) -> Fit; 3] = [Fit::min_size, Fit::max_size, Fit::size];
    let given = sizes.into_iter().zip(setters).filter_map(|(size, set)| Some((size?, set)));
    given.fold(aspect.into_iter().fold(Fit::new().margin(margin), Fit::aspect), |fit, ([width, height], set)| {
        set(fit, width, height)
    })
}

pub struct Question {
    /// All but the fit, the scale and the obstacles.
    pub options: Options,
    /// All but the point to contain.
    pub fit: Fit,
    pub contains: Option<Point>,
    pub count: usize,
    pub each_part: bool,
    pub obstacles: Option<Blockers>,
}

/// Obstacles, indexed for regions as they are and, once one needs it, for regions unwrapped at the antimeridian.
pub struct Blockers {
    pub all: Vec<Obstacle>,
    plain: Obstacles,
    unwrapped: OnceLock<Obstacles>,
}

impl Blockers {
    pub fn new(geometries: impl IntoIterator<Item = Geometry>) -> Result<Self> {
        let mut all = Vec::new();
        for Geometry { polygons, lines, points, .. } in geometries {
            all.extend(polygons.into_iter().map(Obstacle::Polygon));
            all.extend(lines.into_iter().map(Obstacle::Line));
            all.extend(points.into_iter().map(Obstacle::Point));
        }
        Ok(Self { plain: Obstacles::new(all.iter().cloned())?, all, unwrapped: OnceLock::new() })
    }

    fn index(&self, period: Option<f64>) -> &Obstacles {
        let Some(period) = period else { return &self.plain };
        // What jumps across the map comes together in the east; all else is there as it is, and one turn further.
        let copies = |obstacle: &Obstacle| {
            let chains = match obstacle {
                Obstacle::Polygon(rings) => &rings[..],
                Obstacle::Line(points) => std::slice::from_ref(points),
                _ => &[],
            };
            let jumps = chains
                .iter()
                .flat_map(|chain| chain.windows(2))
                .any(|edge| (edge[0][0] - edge[1][0]).abs() > CROSSING_SHARE * period);
            let move_one = |[x, y]: Point| [if jumps && x >= 0.0 { x } else { x + period }, y];
            let move_all = |points: &Vec<Point>| points.iter().copied().map(move_one).collect();
            let moved = match obstacle {
                Obstacle::Polygon(rings) => Obstacle::Polygon(rings.iter().map(move_all).collect()),
                Obstacle::Line(points) => Obstacle::Line(move_all(points)),
                Obstacle::Point(point) => Obstacle::Point(move_one(*point)),
                other => other.clone(),
            };
            (!jumps).then(|| obstacle.clone()).into_iter().chain([moved])
        };
        // The coordinates have passed the same check before.
        self.unwrapped
            .get_or_init(|| Obstacles::new(self.all.iter().flat_map(copies)).unwrap_or_else(|_| self.plain.clone()))
    }
}

pub struct Solution {
    /// At least one.
    pub results: Vec<Found>,
    pub repaired: bool,
    pub warning: Option<String>,
}

pub struct Found {
    pub answer: Answer,
    /// From 0, if each part was searched.
    pub part: Option<usize>,
    /// From 1, among the rectangles of its region or part.
    pub rank: usize,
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
    /// Fails if the options make no sense for polygons.
    pub fn check(&self) -> std::result::Result<(), inrect::Error> {
        self.options_with(self.contains).check()
    }

    /// The fit for a search of whole pixels.
    pub fn pixel_fit(&self) -> Fit {
        self.fit_with(self.contains)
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
            Some(moved) => {
                let moved = Region::new(moved)?;
                let repaired = repaired && moved.is_repaired();
                (moved, repaired, Some(ground.period()))
            }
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

    /// For a mask's pixels as unit squares. The pixel to contain is taken at its centre.
    pub fn solve_outline(&self, mask: &inrect::grid::Mask, limits: Limits) -> Result<Vec<Found>> {
        limits.check_vertices(mask.count_corners()).map_err(|error| error.within("the mask's outline"))?;
        let centre = self.contains.map(|pixel| pixel.map(|c| if c.fract() == 0.0 { c + 0.5 } else { c }));
        self.search(&Region::from_mask(mask), self.options_with(centre), None)
    }

    fn fit_with(&self, point: Option<Point>) -> Fit {
        point.map_or(self.fit.clone(), |[x, y]| self.fit.clone().contains(x, y))
    }

    fn options_with(&self, point: Option<Point>) -> Options {
        self.options.clone().fit(self.fit_with(point))
    }

    fn search(&self, region: &Region, mut options: Options, period: Option<f64>) -> Result<Vec<Found>> {
        if let Some(obstacles) = &self.obstacles {
            options = options.obstacles(obstacles.index(period).clone());
        }
        let ranked = |part, answers: Vec<Answer>| {
            (1..).zip(answers).map(move |(rank, answer)| Found { answer, part, rank, period })
        };
        let parts = if self.each_part { polygon::find_each_part(region, &options, self.count)? } else { Vec::new() };
        if parts.is_empty() {
            return Ok(ranked(None, polygon::find_disjoint(region, &options, self.count)?).collect());
        }
        Ok(parts.into_iter().enumerate().flat_map(|(part, answers)| ranked(Some(part), answers)).collect())
    }
}
