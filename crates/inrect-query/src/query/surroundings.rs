//! Gathers the obstacles that matter to one shape, each with the distance to keep from it.

use std::borrow::Cow;

use inrect::polygon::{Obstacles, Options, Region};
use inrect_data::Result;
use inrect_data::geometry::box_index::grown;
use inrect_data::geometry::planar::extent_of;
use inrect_data::geometry::{CurvedPolygon, Point, Shape};

use super::Query;
use crate::measure::Measure;
use crate::obstacles::{Groups, ObstacleLayer, Placed, Reach, Role};
use crate::request::Distance;

/// A line to align to may be this many times a region's height away. If it is further from every
/// region, it seems to be in other coordinates.
const ALIGNMENT_REACH: f64 = 20.0;

pub(super) struct Surroundings<'a> {
    /// The solver's options, which hold the straight obstacles.
    pub options: Cow<'a, Options>,
    /// Groups of curved obstacles, each with the distance to keep from it.
    pub curved: Vec<(Vec<&'a CurvedPolygon>, f64)>,
}

impl Query {
    pub(super) fn surroundings<'a>(
        &'a self,
        shape: &'a Shape,
        region: &Region,
        measure: &'a Measure,
    ) -> Result<Surroundings<'a>> {
        let (mut options, mut curved) = (Cow::Borrowed(&self.polygon_options), Vec::new());
        let is_planar = measure.ground.is_none();
        // An empty shape has no box, and nothing is near it.
        let has_layers = !self.layers.is_empty() && shape.vertices().next().is_some();
        let bounds = has_layers.then(|| shape.bounds());
        let layers = self.layers.iter().zip(&measure.placed);
        for ((layer, placed), bounds) in layers.filter_map(|layer| Some((layer, bounds?))) {
            let reach = Reach {
                bounds,
                ground: measure.ground,
                distance: self.distance_from(layer.role, bounds, measure),
                key: self.request.r#match.as_ref(),
            };
            let groups = groups_for(layer, placed.as_deref(), region, reach, measure)?;
            layer.record_region(|| come_near(groups, region, reach));
            for (obstacles, distance) in groups.near(reach)? {
                // Curves are refined only in the plane, where their distances are known.
                let straight = if is_planar {
                    obstacles.straight.clone()
                } else {
                    obstacles.flattened()?.clone()
                };
                options = Cow::Owned(match layer.role {
                    Role::AlignTo => options.into_owned().align_to(straight),
                    _ => options.into_owned().avoid(straight, distance),
                });
                if is_planar && obstacles.has_curves() {
                    curved.push((obstacles.curved_near(bounds, distance), distance));
                }
            }
        }
        let clearance = self.request.clearance;
        if !shape.obstacles.is_empty() {
            let own = Obstacles::new(shape.obstacles.clone())?;
            options = Cow::Owned(options.into_owned().avoid(own, clearance));
        }
        if !shape.curved_obstacles.is_empty() {
            curved.push((shape.curved_obstacles.iter().collect(), clearance));
        }
        curved.retain(|(polygons, _)| !polygons.is_empty());
        Ok(Surroundings { options, curved })
    }

    /// Returns the distance that holds for a whole layer, or 0 if each obstacle has its own.
    fn distance_from(&self, role: Role, [min, max]: [Point; 2], measure: &Measure) -> f64 {
        match role {
            Role::Obstacles => self.request.clearance,
            Role::Avoid(index) => Distance::shared(&self.request.avoid[index]).unwrap_or(0.0),
            Role::AlignTo => {
                let scale = measure.ground.map(|ground| ground.scale_at(min[1])[1]);
                ALIGNMENT_REACH * (max[1] - min[1]) * scale.unwrap_or(1.0)
            }
        }
    }
}

/// Returns a layer's obstacles in the region's coordinates. Fails if one that may matter could not
/// be reprojected.
fn groups_for<'a>(
    layer: &'a ObstacleLayer,
    placed: Option<&'a Placed>,
    region: &Region,
    reach: Reach,
    measure: &Measure,
) -> Result<&'a Groups> {
    let Some(Placed {
        groups,
        reprojection,
    }) = placed
    else {
        return Ok(&layer.groups);
    };
    if let Some(reprojection) = reprojection {
        let window = reach.window(layer.groups.greatest_distance);
        (reprojection.check_left_out)(window).map_err(|error| layer.blamed_for(error))?;
        return Ok(groups);
    }
    // A site plan often keeps the unit of its CAD template, though its coordinates are those of
    // the map.
    let is_unit_wrong = measure.crs.is_projected()
        && !come_near(groups, region, reach)
        && come_near(&layer.groups, region, reach);
    Ok(if is_unit_wrong { &layer.groups } else { groups })
}

/// Tells whether an obstacle lies within about the region's own size, plus its distance.
fn come_near(groups: &Groups, region: &Region, reach: Reach) -> bool {
    let size = extent_of(reach.bounds.into_iter());
    let around = Reach {
        bounds: grown(reach.bounds, size),
        ..reach
    };
    groups
        .near(around)
        .into_iter()
        .flatten()
        .any(|(obstacles, distance)| {
            if reach.ground.is_none() {
                obstacles.straight.come_near(region, distance)
                    || obstacles.has_curves_near(reach.bounds, distance)
            } else {
                let all = obstacles.flattened();
                all.is_ok_and(|all| all.come_near(region, distance))
            }
        })
}
