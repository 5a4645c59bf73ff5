//! Points, lines and polygons that a rectangle must avoid, indexed once for any number of regions.

use std::sync::Arc;

use super::chains::{Chains, bounds_of};
use super::region::check_points;
use super::{Point, Region};
use crate::Error;
use crate::box_tree::{Bounds, Tree, kd_order};

/// A chain of more points gets an index of its own, so that a long river costs a parcel only what lies near it.
const LONG_CHAIN: usize = 32;

/// Something that no rectangle may have in its interior. Touching it is allowed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Obstacle {
    /// One point.
    Point([f64; 2]),
    /// A line through these points.
    Line(Vec<[f64; 2]>),
    /// A shell and its holes. It is repaired as a [`Region`] is.
    Polygon(Vec<Vec<[f64; 2]>>),
}

/// Obstacles with a spatial index. Cloning is cheap.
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
pub struct Obstacles(Arc<Index>);

struct Index {
    chains: Vec<Chain>,
    tree: Tree<Bounds<f64>>,
}

struct Chain {
    points: Vec<Point>,
    solid: bool,
    bounds: Bounds<f64>,
    edges: Option<Tree<Bounds<f64>>>,
}

impl Chain {
    fn new(mut points: Vec<Point>, solid: bool) -> Self {
        points.dedup();
        if let [only] = points[..] {
            points.push(only);
        }
        let edges =
            (points.len() > LONG_CHAIN).then(|| Tree::new(points.windows(2).map(bounds_of).collect(), Bounds::union));
        Self { bounds: bounds_of(&points), points, solid, edges }
    }
}

impl Obstacles {
    /// Fails as [`Region::new`] does, naming the obstacle by its index.
    pub fn new(obstacles: impl IntoIterator<Item = Obstacle>) -> Result<Self, Error> {
        let mut chains = Vec::new();
        for (index, obstacle) in obstacles.into_iter().enumerate() {
            let fault = |cause: String| Error::Input(format!("obstacle {index}: {cause}"));
            let lines = match obstacle {
                Obstacle::Point(point) => vec![vec![point]],
                Obstacle::Line(points) => vec![points],
                Obstacle::Polygon(rings) => {
                    let region = Region::new([&rings]).map_err(|error| fault(error.to_string()))?;
                    let solids = region.parts().iter().flat_map(|part| part.rings.iter());
                    chains.extend(solids.map(|(_, ring, _)| Chain::new(ring.iter().rev().copied().collect(), true)));
                    // A polygon without area is still in the way.
                    if region.parts().is_empty() { rings } else { Vec::new() }
                }
            };
            for line in lines.into_iter().filter(|line| !line.is_empty()) {
                check_points(&line).map_err(fault)?;
                chains.push(Chain::new(line, false));
            }
        }
        kd_order(&mut chains, &|Chain { bounds, .. }: &Chain| {
            [bounds.min[0], bounds.min[1], bounds.max[0], bounds.max[1]]
        });
        let tree = Tree::new(chains.iter().map(|chain| chain.bounds).collect(), Bounds::union);
        Ok(Self(Arc::new(Index { chains, tree })))
    }

    /// Chains that are the same as the obstacles within a window. A stretch whose box misses the window is replaced by
    /// its chord, which lies in that box too, and so changes no winding number in the window.
    pub(super) fn near(&self, window: &Bounds<f64>) -> Chains {
        let mut near = Chains::default();
        self.0.tree.walk(|span, bounds| {
            if span.level == 0 && bounds.meets(window) {
                let Chain { points, solid, edges, .. } = &self.0.chains[span.index as usize];
                let Some(edges) = edges else {
                    near.push(points.iter().copied(), *solid);
                    return false;
                };
                edges.walk(|stretch, bounds| {
                    let is_split = stretch.level > 0 && bounds.meets(window);
                    near.points.extend((!is_split).then(|| points[edges.range(stretch).start]));
                    is_split
                });
                near.push(points.last().copied(), *solid);
            }
            bounds.meets(window)
        });
        near
    }
}

impl std::fmt::Debug for Obstacles {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "Obstacles({} rings, lines and points)", self.0.chains.len())
    }
}

/// The part of a closed ring that lies in a window, closed along the window's border. May be empty.
pub(super) fn clip(mut ring: Vec<Point>, window: &Bounds<f64>) -> Vec<Point> {
    for (axis, outwards, limit) in
        (0..2).flat_map(|axis| [(axis, -1.0, window.min[axis]), (axis, 1.0, window.max[axis])])
    {
        let is_kept = |point: Point| outwards * (point[axis] - limit) <= 0.0;
        let mut kept = Vec::with_capacity(ring.len() + 1);
        for (from, to) in ring.windows(2).map(|edge| (edge[0], edge[1])) {
            kept.extend(is_kept(from).then_some(from));
            if is_kept(from) != is_kept(to) {
                let (near, far) = if is_kept(from) { (from, to) } else { (to, from) };
                let mut crossing = [limit; 2];
                crossing[1 - axis] =
                    near[1 - axis] + (far[1 - axis] - near[1 - axis]) * (limit - near[axis]) / (far[axis] - near[axis]);
                kept.push(crossing);
            }
        }
        kept.extend(kept.first().copied());
        ring = kept;
    }
    ring
}
