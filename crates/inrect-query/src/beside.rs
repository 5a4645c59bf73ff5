//! The layers that go with the regions: obstacles, and lines to be parallel to. Each is indexed once for all regions.

use std::sync::atomic::{AtomicBool, Ordering};

use inrect::polygon::{Obstacle, Obstacles, Region};

use crate::crs::{Crs, Space};
use crate::geometry::Geometry;
use crate::{Error, Result, Warning};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// At the clearance.
    Obstacles,
    /// At the request's distance of this index.
    Avoid(usize),
    AlignTo,
}

pub struct Beside {
    pub(crate) role: Role,
    pub(crate) things: Obstacles,
    /// Of its file, if it has one.
    name: Option<String>,
    crs: Crs,
    has_met_region: AtomicBool,
    has_come_near: AtomicBool,
}

impl Role {
    pub fn option(self) -> &'static str {
        match self {
            Self::Obstacles => "obstacles",
            Self::Avoid(_) => "avoid",
            Self::AlignTo => "align_to",
        }
    }
}

impl Beside {
    /// Any bad geometry is an error, since an answer that ignored it would be wrong.
    pub fn new(role: Role, name: Option<String>, geometries: Vec<Geometry>, crs: Crs) -> Result<Self> {
        let mut all = Vec::new();
        for Geometry { polygons, lines, points, cuts, .. } in geometries {
            all.extend(cuts);
            all.extend(polygons.into_iter().map(Obstacle::Polygon));
            all.extend(lines.into_iter().map(Obstacle::Line));
            all.extend(points.into_iter().map(Obstacle::Point));
        }
        let things = Obstacles::new(all)?;
        Ok(Self { role, things, name, crs, has_met_region: false.into(), has_come_near: false.into() })
    }

    pub(crate) fn check_crs(&self, of_region: &Crs) -> Result<()> {
        let checked = check_same_crs(&self.crs, of_region).map_err(|error| error.of_option(self.role.option()));
        checked.map_err(|error| self.name.iter().fold(error, Error::within))
    }

    pub(crate) fn is_geographic(&self) -> bool {
        self.crs.space() != Space::Planar
    }

    /// Remembers whether anything is within a region's own size, plus a distance, of any region.
    pub(crate) fn meet(&self, region: &Region, distance: impl FnOnce() -> f64) {
        if !self.has_come_near.load(Ordering::Relaxed) {
            self.has_met_region.store(true, Ordering::Relaxed);
            self.has_come_near.fetch_or(self.things.come_near(region, distance()), Ordering::Relaxed);
        }
    }

    pub(crate) fn closing_warning(&self) -> Option<Warning> {
        (self.has_met_region.load(Ordering::Relaxed) && !self.has_come_near.load(Ordering::Relaxed))
            .then(|| Warning::NothingNear { role: self.role, name: self.name.clone() })
    }
}

/// For anything that goes with a region. Nothing is reprojected.
pub fn check_same_crs(theirs: &Crs, of_region: &Crs) -> Result<()> {
    if !theirs.conflicts_with(of_region) {
        return Ok(());
    }
    let (theirs, ours) = (theirs.name(), of_region.name());
    Err(Error::new(format!("their CRS is {theirs}, and the region's is {ours}: reproject one of them")))
}
