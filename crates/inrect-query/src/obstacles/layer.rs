//! One layer of obstacles or of lines, and the refusals where its coordinates are in doubt.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use inrect::order::Order;
use inrect_data::crs::Crs;
use inrect_data::diagnostic::Names;
use inrect_data::geometry::{Geometry, Shape};
use inrect_data::{AttributeTable, Diagnostic, Error, Result};

use super::location::{Location, Magnitude};
use super::{Groups, Placed, sorting};
use crate::geometries::{Coordinates, Geometries};
use crate::request::Request;

/// The option `crs` gives one CRS to all inputs that lack theirs, so it cannot tell two apart.
const OWN_CRS: &str = ": give each its own CRS";

/// The option that a layer was given for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The rectangle keeps the clearance from the layer.
    Obstacles,
    /// The rectangle keeps the distance that has this index in the request's `avoid`.
    Avoid(usize),
    /// The rectangle is parallel to the layer's nearest segment.
    AlignTo,
}

impl Role {
    /// Pairs the values of the three options with their roles, in the order in which they are read.
    pub fn assign<T>(
        obstacles: Option<T>,
        avoided: impl IntoIterator<Item = T>,
        align_to: Option<T>,
    ) -> Vec<(Self, T)> {
        let mut layers = Vec::new();
        if let Some(layer) = obstacles {
            layers.push((Self::Obstacles, layer));
        }
        for (index, layer) in avoided.into_iter().enumerate() {
            layers.push((Self::Avoid(index), layer));
        }
        if let Some(layer) = align_to {
            layers.push((Self::AlignTo, layer));
        }
        layers
    }

    pub fn option(self) -> &'static str {
        match self {
            Self::Obstacles => "obstacles",
            Self::Avoid(_) => "avoid",
            Self::AlignTo => "align_to",
        }
    }
}

pub struct ObstacleLayer {
    pub(crate) role: Role,
    /// The obstacles in the layer's own coordinates.
    pub(crate) groups: Groups,
    /// Whether the layer has the column to match, or `None` if it has no features to show that.
    pub(crate) has_keys: Option<bool>,
    /// What messages call the layer, such as the name of its file.
    name: Option<String>,
    pub(crate) crs: Crs,
    /// The size of the unit, if a drawing declares one.
    metres_per_unit: Option<f64>,
    location: Location,
    magnitude: Magnitude,
    /// Why the layer is refused if it comes near no region.
    doubt: OnceLock<&'static str>,
    /// The layer as it was reprojected so far, each time from a CRS to another.
    reprojected: Mutex<Vec<([Crs; 2], Arc<Placed>)>>,
    has_seen_region: AtomicBool,
    has_come_near: AtomicBool,
}

impl ObstacleLayer {
    /// Makes a layer without attributes.
    #[cfg(test)]
    pub(crate) fn new(role: Role, name: Option<String>, geometries: Geometries) -> Result<Self> {
        let (table, request) = Default::default();
        Self::with_attributes(role, name, geometries, &table, &request)
    }

    /// Makes a layer for a request. `table` has the [columns](Request::columns_for) that it needs.
    ///
    /// Fails on any bad geometry or value, since an answer that ignored it would be wrong.
    pub fn with_attributes(
        role: Role,
        name: Option<String>,
        geometries: Geometries,
        table: &AttributeTable,
        request: &Request,
    ) -> Result<Self> {
        let Geometries {
            list,
            coordinates:
                Coordinates {
                    crs,
                    metres_per_unit,
                    ..
                },
        } = geometries;
        let location = Location::of(&list, &crs, metres_per_unit.is_some());
        let magnitude = match metres_per_unit {
            Some(_) => Magnitude::Other,
            None => Magnitude::of(list.iter().flat_map(Geometry::vertices)),
        };
        let (groups, has_keys) = sorting::sorted(role, list, table, request)?;
        Ok(Self {
            role,
            groups,
            has_keys,
            name,
            crs,
            metres_per_unit,
            location,
            magnitude,
            doubt: OnceLock::new(),
            reprojected: Mutex::default(),
            has_seen_region: false.into(),
            has_come_near: false.into(),
        })
    }

    /// Returns the layer in the regions' coordinates, or `None` if those are its own. The layer is
    /// taken to be in the CRS `from`, and the regions in `to`, with a unit of so many metres.
    pub(crate) fn placed(
        &self,
        from: &Crs,
        to: &Crs,
        metres_per_unit: Option<f64>,
    ) -> Result<Option<Arc<Placed>>> {
        let placed = if from.conflicts_with(to) {
            self.reprojected(from, to).map(Some)
        } else if let Some((own, new)) = self.metres_per_unit.zip(metres_per_unit) {
            // A drawing says only "feet". On a map, the two millionths by which the US survey foot
            // is longer would move it by yards.
            let is_one_foot = to.is_projected() && (own / new - 1.0).abs() < 3e-6;
            let own = if is_one_foot { new } else { own };
            Placed::converted(&self.groups, own, new).map(|placed| placed.map(Arc::new))
        } else {
            Ok(None)
        };
        placed.map_err(|error| self.blamed_for(error))
    }

    fn reprojected(&self, from: &Crs, to: &Crs) -> Result<Arc<Placed>> {
        let cached = || {
            self.reprojected
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        let pair = [from.clone(), to.clone()];
        if let Some((_, placed)) = cached().iter().find(|(known, _)| *known == pair) {
            return Ok(placed.clone());
        }
        // The lock is not held meanwhile, since a thread that waits for parallel work may pick up
        // another region.
        let placed = Arc::new(Placed::reprojected(&self.groups, from, to)?);
        cached().push((pair, placed.clone()));
        Ok(placed)
    }

    /// Returns a note for each CRS that the layer was reprojected to.
    pub(crate) fn notes_on_reprojection(&self) -> Vec<Diagnostic> {
        let cached = self
            .reprojected
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let reprojections = cached.iter().flat_map(|(_, placed)| &placed.reprojection);
        let mut notes = Vec::from_iter(reprojections.map(|one| self.named_in(one.note.clone())));
        // The order in which threads came must not show.
        notes.order_by_key(|note| note.worded(&Names));
        notes.dedup();
        notes
    }

    /// Fails if the layer cannot go with a region that is in longitude and latitude.
    pub(crate) fn refuse_off_the_globe(&self) -> Result<()> {
        if self.location == Location::OffTheGlobe && self.crs.says_nothing() {
            return Err(self.blamed_for(
                Error::new(
                    "the region is in longitude and latitude, and these coordinates cannot be",
                )
                .advise("crs", "says what they are"),
            ));
        }
        Ok(())
    }

    /// Fails if the layer seems not to share the coordinates of a region, as
    /// [`Location::doubt_beside`] decides. A weaker doubt is kept until all regions have come.
    pub(crate) fn refuse_beside(
        &self,
        region: &Shape,
        of_region: &Crs,
        is_planar: bool,
    ) -> Result<()> {
        let Some(cause) = self
            .location
            .doubt_beside(&self.crs, region, of_region, is_planar)
        else {
            if !is_planar
                && !self.has_come_near.load(Ordering::Relaxed)
                && let Some(cause) = self.magnitude.doubt_beside(region)
            {
                self.doubt.get_or_init(|| cause);
            }
            return Ok(());
        };
        let mut error = Error::new(cause).text(OWN_CRS);
        if self.crs.says_nothing() != of_region.says_nothing() {
            error = error.advise("crs", "gives one to the input that has none");
        }
        if self
            .location
            .doubt_beside(&self.crs, region, of_region, true)
            .is_none()
        {
            error = error.advise("planar", "takes both as they are");
        }
        Err(self.blamed_for(error))
    }

    /// Fails if the layer looks like degrees, though the option `crs` has given it this projection.
    pub(crate) fn refuse_degrees_taken_for(&self, given: &Crs) -> Result<()> {
        if self.location.looks_like_degrees() {
            return Err(self.blamed_for(Error::new(format!(
                "they look like longitude and latitude, but would be taken for {}: give them a \
                 CRS of their own",
                given.name()
            ))));
        }
        Ok(())
    }

    pub(crate) fn blamed_for(&self, mut error: Error) -> Error {
        if let Some(name) = &self.name {
            error = error.within(name);
        }
        error.of_option(self.role.option())
    }

    /// Starts a note or a warning with the layer's name, or else with its option.
    fn named_in(&self, diagnostic: Diagnostic) -> Diagnostic {
        let mut named = match &self.name {
            Some(name) => Diagnostic::note(name),
            None => Diagnostic::note("").mention(self.role.option()),
        };
        named.severity = diagnostic.severity;
        named.text(": ").followed_by(diagnostic)
    }

    /// Records that a region was searched, and whether the layer comes near it. Once the layer has
    /// come near one region, the question is not asked again.
    pub(crate) fn record_region(&self, comes_near: impl FnOnce() -> bool) {
        if !self.has_come_near.load(Ordering::Relaxed) {
            self.has_seen_region.store(true, Ordering::Relaxed);
            self.has_come_near.fetch_or(comes_near(), Ordering::Relaxed);
        }
    }

    /// Tells whether the layer will be refused unless it comes near a region that is yet to come.
    pub(crate) fn is_in_doubt(&self) -> bool {
        self.doubt.get().is_some() && !self.has_come_near.load(Ordering::Relaxed)
    }

    /// Returns a warning if regions were searched and the layer came near none of them. Fails
    /// if their numbers also suggest that it is in other coordinates.
    pub(crate) fn warning_if_never_near(&self) -> Result<Option<Diagnostic>> {
        if !self.has_seen_region.load(Ordering::Relaxed)
            || self.has_come_near.load(Ordering::Relaxed)
        {
            return Ok(None);
        }
        if let Some(cause) = self.doubt.get() {
            let error = Error::new(format!("none comes near a region; {cause}{OWN_CRS}"));
            return Err(self.blamed_for(error.advise("planar", "takes both as they are")));
        }
        let text = match self.role {
            Role::AlignTo => "no line comes near any region; are both in the same coordinates?",
            _ if self.groups.list.iter().any(|group| group.key.is_some()) => {
                "no obstacle comes near a region that it matches; are both in the same \
                 coordinates, and their values written alike?"
            }
            _ => "no obstacle comes near any region; are both in the same coordinates?",
        };
        Ok(Some(self.named_in(Diagnostic::warning(text))))
    }
}
