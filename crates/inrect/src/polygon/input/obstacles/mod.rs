//! Points, lines and polygons that a rectangle must avoid, indexed once for any number of regions.
//!
//! [`Obstacles`] is the shared handle that the user holds. It owns one [`ObstacleIndex`] for the
//! plane, and builds another on demand if obstacles may cross the antimeridian.

mod index;
mod obstacle;

pub(crate) use index::ObstacleGroup;
pub use obstacle::Obstacle;

use std::sync::{Arc, Mutex, PoisonError};

use super::ground::Ground;
use super::region::Region;
use crate::Error;
use crate::box_tree::Bounds;
use crate::polygon::geometry::{Chains, bounds_of};
use index::ObstacleIndex;

/// A set of obstacles with a spatial index. Cloning it is cheap.
///
/// ```
/// use inrect::polygon::{self, Obstacle, Obstacles, Options, Region};
///
/// let roof = Region::from_ring(&[[0.0, 0.0], [10.0, 0.0], [10.0, 6.0], [0.0, 6.0]])?;
/// let chimney = Obstacles::new([Obstacle::Point([3.0, 3.0])])?;
/// assert_eq!(polygon::find(&roof, &Options::new().obstacles(chimney))?.area(), 42.0);
/// # Ok::<(), inrect::Error>(())
/// ```
#[derive(Clone)]
pub struct Obstacles(Arc<Shared>);

struct Shared {
    given: Vec<Obstacle>,
    planar: Arc<ObstacleIndex>,
    /// The greatest extent in x of any ring or line, as it was given.
    widest: f64,
    has_segments: bool,
    /// The index of the unwrapped obstacles, for each period of longitude that was asked for.
    unwrapped: Mutex<Vec<(f64, Arc<ObstacleIndex>)>>,
}

impl Obstacles {
    /// Checks and indexes the obstacles.
    ///
    /// Fails with [`Error::ObstacleCoordinate`] if a coordinate is not finite or is beyond ±1e50,
    /// and with [`Error::Input`] if a polygon is less than 1e-30 across.
    pub fn new(obstacles: impl IntoIterator<Item = Obstacle>) -> Result<Self, Error> {
        let given: Vec<Obstacle> = obstacles.into_iter().collect();
        let planar = Arc::new(ObstacleIndex::new(&given, &given)?);
        let filled = given
            .iter()
            .flat_map(Obstacle::chains)
            .filter(|chain| !chain.is_empty());
        let widest = filled
            .map(|chain| bounds_of(chain))
            .map(|Bounds { min, max }| max[0] - min[0])
            .fold(0.0, f64::max);
        let has_segments = given
            .iter()
            .flat_map(Obstacle::chains)
            .any(|chain| chain.iter().any(|point| *point != chain[0]));
        Ok(Self(Arc::new(Shared {
            given,
            planar,
            widest,
            has_segments,
            unwrapped: Mutex::default(),
        })))
    }

    /// Returns planar obstacles that are these chains, whose rings already run as those of holes do.
    pub(crate) fn of_chains(chains: &Chains) -> Self {
        Self(Arc::new(Shared {
            given: Vec::new(),
            planar: Arc::new(ObstacleIndex::of_chains(chains)),
            widest: 0.0,
            has_segments: false,
            unwrapped: Mutex::default(),
        }))
    }

    /// Returns the obstacles as they were given.
    pub fn as_slice(&self) -> &[Obstacle] {
        &self.0.given
    }

    /// Returns the same obstacles in another unit.
    ///
    /// Every coordinate is multiplied by the size of its own unit, and divided by the size of the
    /// new one. With whole numbers for both, 6 inches become exactly 152.4 millimetres.
    ///
    /// # Errors
    ///
    /// Fails as [`Obstacles::new`] does if a converted coordinate is out of range.
    pub fn converted(&self, own_unit: f64, new_unit: f64) -> Result<Self, Error> {
        let point = |point: &[f64; 2]| point.map(|coordinate| coordinate * own_unit / new_unit);
        let line = |points: &Vec<[f64; 2]>| points.iter().map(point).collect();
        Self::new(self.as_slice().iter().map(|obstacle| match obstacle {
            Obstacle::Point(position) => Obstacle::Point(point(position)),
            Obstacle::Line(points) => Obstacle::Line(line(points)),
            Obstacle::Polygon(rings) => Obstacle::Polygon(rings.iter().map(line).collect()),
        }))
    }

    /// Returns whether an obstacle may be near a part of `region`: within that part's own size,
    /// plus `distance`. If no obstacle is near any region, the obstacles probably use another
    /// coordinate system.
    pub fn come_near(&self, region: &Region, distance: f64) -> bool {
        let Ok(index) = self.index_on(region.ground) else {
            return true;
        };
        region.parts().iter().any(|part| {
            let Bounds { min, max } = part.bounds;
            let scale = region
                .ground
                .map_or([1.0; 2], |ground| ground.scale_at(min[1]));
            let size = (max[0] - min[0]).max(max[1] - min[1]);
            let window = part
                .bounds
                .grown(scale.map(|scale| size + distance / scale));
            !index.near(&window, region.ground).chains.ends.is_empty()
        })
    }

    /// Returns whether any obstacle has an edge with a length.
    pub(crate) fn has_segments(&self) -> bool {
        self.0.has_segments
    }

    /// Returns the index to use for a region on this ground.
    pub(crate) fn index_on(&self, ground: Option<Ground>) -> Result<Arc<ObstacleIndex>, Error> {
        let Shared {
            given,
            planar,
            widest,
            unwrapped,
            ..
        } = &*self.0;
        let Some(period) = ground
            .filter(|ground| ground.may_cross_antimeridian(*widest))
            .map(|ground| ground.period)
        else {
            return Ok(planar.clone());
        };
        let cached = || unwrapped.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, index)) = cached().iter().find(|cached| cached.0 == period) {
            return Ok(index.clone());
        }
        // The lock is not held while the index is built. A thread that waits for parallel work may
        // pick up another search meanwhile, which would then deadlock on it.
        let index = Arc::new(ObstacleIndex::unwrapped(given, period)?);
        cached().push((period, index.clone()));
        Ok(index)
    }
}

impl std::fmt::Debug for Obstacles {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(
            out,
            "Obstacles({} polygons, lines and points)",
            self.0.given.len()
        )
    }
}
