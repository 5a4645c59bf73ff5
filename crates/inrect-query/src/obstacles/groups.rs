//! The groups of a layer's obstacles, and the search for those that matter to a region.
//!
//! The solver takes obstacles in groups that share a distance. A layer may have a group for every
//! obstacle, so a region is given only the groups that come within their own distance of it.

use std::collections::BTreeMap;

use inrect::order::Order;
use inrect::polygon::Ground;
use inrect_data::diagnostic::quoted;
use inrect_data::geometry::Point;
use inrect_data::geometry::box_index::BoxIndex;
use inrect_data::{Error, Result};

use crate::refine::CurvedObstacles;
use crate::request::Key;

/// Up to this many groups, the solver's own index of each is quicker than one more over all.
pub(super) const MOST_UNINDEXED: usize = 8;

/// A window is grown by this much more than a distance, which covers rounding and the distortion
/// of a local projection.
const SURPLUS: f64 = 1.25;

/// The obstacles of a layer that share a distance and a key.
pub(crate) struct Group {
    pub obstacles: CurvedObstacles,
    /// The distance to keep from them, if it is not that of the whole layer.
    pub distance: Option<f64>,
    /// If there is a key, the group counts only for the regions that match it.
    pub key: Option<Key>,
}

pub(crate) struct Groups {
    pub list: Vec<Group>,
    /// The boxes of all obstacles, if there are many groups.
    tiers: Vec<Tier>,
    /// The greatest extent in x of any obstacle in `tiers`.
    widest: f64,
    /// The greatest distance that a group has of its own.
    pub greatest_distance: f64,
}

/// The obstacles whose distances are within a factor of four. One wind turbine then does not widen
/// the search among a million fences.
struct Tier {
    greatest_distance: f64,
    boxes: BoxIndex,
    /// The group and the extent in x of each box.
    owners: Vec<(usize, f64)>,
}

/// A region, as far as the choice of groups depends on it.
#[derive(Clone, Copy)]
pub(crate) struct Reach<'a> {
    pub bounds: [Point; 2],
    pub ground: Option<Ground>,
    /// The distance for the groups that have none of their own.
    pub distance: f64,
    pub key: Option<&'a Key>,
}

impl Groups {
    pub fn new(list: Vec<Group>) -> Self {
        let mut by_tier = BTreeMap::<i32, Vec<([Point; 2], usize)>>::new();
        if list.len() > MOST_UNINDEXED {
            for (index, group) in list.iter().enumerate() {
                let tier = group.distance.unwrap_or(0.0).max(1.0).log(4.0).ceil() as i32;
                let boxes = group.obstacles.boxes().map(|bounds| (bounds, index));
                by_tier.entry(tier).or_default().extend(boxes);
            }
        }
        let tier_of = |boxes: Vec<([Point; 2], usize)>| {
            let distances = boxes.iter().filter_map(|&(_, group)| list[group].distance);
            let owner = |&([min, max], group): &([Point; 2], usize)| (group, max[0] - min[0]);
            Tier {
                greatest_distance: distances.fold(0.0, f64::max),
                boxes: BoxIndex::new(boxes.iter().map(|&(bounds, _)| bounds)),
                owners: boxes.iter().map(owner).collect(),
            }
        };
        let tiers = Vec::from_iter(by_tier.into_values().map(tier_of));
        let widths = tiers.iter().flat_map(|tier| &tier.owners);
        let distances = list.iter().filter_map(|group| group.distance);
        Self {
            greatest_distance: distances.fold(0.0, f64::max),
            widest: widths.fold(0.0, |most, &(_, width)| width.max(most)),
            list,
            tiers,
        }
    }

    /// Returns the same groups with other obstacles.
    pub fn map(
        &self,
        mut change: impl FnMut(&CurvedObstacles) -> Result<CurvedObstacles>,
    ) -> Result<Self> {
        let changed = self.list.iter().map(|group| {
            Ok(Group {
                obstacles: change(&group.obstacles)?,
                distance: group.distance,
                key: group.key.clone(),
            })
        });
        Ok(Self::new(changed.collect::<Result<_>>()?))
    }

    /// Returns the groups that count for a region and may come within their distance of it, in
    /// their own order. Each comes with that distance.
    pub fn near(&self, reach: Reach) -> Result<Vec<(&CurvedObstacles, f64)>> {
        let counts = |&index: &usize| match (&self.list[index].key, reach.key) {
            (Some(own), Some(wanted)) => own.matches(wanted),
            _ => true,
        };
        let mut near = Vec::new();
        if self.list.len() <= MOST_UNINDEXED {
            near.extend(0..self.list.len());
        }
        for tier in &self.tiers {
            tier.add_near(reach, self.widest, &mut near);
        }
        near.order_by(Ord::cmp);
        near.dedup();
        if let Some(wanted) = reach.key {
            let keys = near
                .iter()
                .filter_map(|&index| self.list[index].key.as_ref());
            refuse_near_miss(keys, wanted)?;
        }
        let with_distance = |index: usize| {
            let group = &self.list[index];
            (&group.obstacles, group.distance.unwrap_or(reach.distance))
        };
        Ok(near.into_iter().filter(counts).map(with_distance).collect())
    }
}

/// Fails if no key matches, but one nearly does. The region would else lose its own obstacles.
fn refuse_near_miss<'a>(
    mut keys: impl Iterator<Item = &'a Key> + Clone,
    wanted: &Key,
) -> Result<()> {
    if keys.clone().any(|key| key.matches(wanted)) {
        return Ok(());
    }
    match keys.find(|key| key.resembles(wanted)) {
        Some(key) => {
            let [own, theirs] = [wanted, key].map(|key| quoted(key.as_str()));
            let cause = format!("no obstacle has {own}, but one has {theirs}: write both alike");
            Err(Error::option("match", cause))
        }
        None => Ok(()),
    }
}

impl Tier {
    fn add_near(&self, reach: Reach, widest: f64, near: &mut Vec<usize>) {
        let [min, max] = reach.window(self.greatest_distance);
        let mut add_within = |[left, right]: [f64; 2]| {
            let window = [[left, min[1]], [right, max[1]]];
            let add = |index: usize| near.push(self.owners[index].0);
            self.boxes.for_each_intersecting(window, add);
        };
        let Some(ground) = reach.ground else {
            return add_within([min[0], max[0]]);
        };
        let may_cross = |width| ground.may_cross_antimeridian(width);
        if may_cross(max[0] - min[0]) {
            add_within([f64::NEG_INFINITY, f64::INFINITY]);
        } else {
            for periods in [-2.0, -1.0, 0.0, 1.0, 2.0] {
                add_within([min[0], max[0]].map(|x| x + periods * ground.period()));
            }
        }
        if may_cross(widest) {
            let wide = self.owners.iter().filter(|&&(_, width)| may_cross(width));
            near.extend(wide.map(|&(group, _)| group));
        }
    }
}

impl Reach<'_> {
    /// Returns a box around all points within this distance of the region, or within the layer's.
    pub fn window(&self, distance: f64) -> [Point; 2] {
        let ([min, max], distance) = (self.bounds, SURPLUS * distance.max(self.distance));
        // Every scale is least at the equator or at the latitude that is furthest from it, and
        // those along a meridian differ by far less than the surplus.
        let scale = self.ground.map_or([1.0; 2], |ground| {
            let [south, north] = [min[1], max[1]].map(|y| ground.scale_at(y));
            [0, 1].map(|axis| south[axis].min(north[axis]))
        });
        [(min, -1.0), (max, 1.0)]
            .map(|(corner, sign)| [0, 1].map(|axis| corner[axis] + sign * distance / scale[axis]))
    }
}
