//! How the coordinates of a layer are measured, and the refusals where that is in doubt.

use std::sync::Arc;

use inrect::polygon::Ground;
use inrect_data::crs::{Crs, Space};
use inrect_data::geometry::{Point, Shape, looks_like_lon_lat};
use inrect_data::{Diagnostic, Error, Result};

use crate::geometries::Coordinates;
use crate::obstacles::{Groups, ObstacleLayer, Placed};
use crate::request::Request;
use crate::result::Record;

/// On the ground, a size or a distance that was asked for may be off by this fraction.
const GREATEST_ERROR: f64 = 0.01;

const LOOKS_LIKE_DEGREES: &str =
    "the coordinates have no CRS, but look like longitude and latitude";

/// How the polygons of one layer are measured.
#[derive(Clone, Default)]
pub struct Measure {
    /// How coordinates become lengths on the ground, or `None` if they are taken as they are.
    pub ground: Option<Ground>,
    /// The CRS in which the coordinates are taken, which an output should declare.
    pub crs: Crs,
    /// The unit of the results' lengths.
    pub units: Option<Arc<str>>,
    /// Whether neither the input nor the user has said what the coordinates are.
    is_unstated: bool,
    /// Whether the user has said that all coordinates are to be taken as they are.
    is_planar: bool,
    /// Whether the option `crs` names another CRS than the inputs, which all declare their own.
    is_crs_overruled: bool,
    /// Whether the option `crs` has given the regions a projected CRS, which the user has not
    /// confirmed.
    is_given_a_projection: bool,
    /// The error for regions without a CRS, if two of their layers differ in theirs.
    conflict_of_layers: Option<Error>,
    /// For each layer of obstacles in another unit or CRS, its obstacles in that of the regions.
    pub(crate) placed: Vec<Option<Arc<Placed>>>,
}

impl Measure {
    pub(crate) fn new(
        coordinates: &Coordinates,
        request: &Request,
        layers: &[Arc<ObstacleLayer>],
    ) -> Result<Self> {
        let given = GivenCrs::new(request, &coordinates.crs, layers);
        // A drawing often keeps the unit of its template, so a CRS that is given for it wins.
        let replaced = given
            .for_input(&coordinates.crs)
            .cloned()
            .map(Coordinates::from);
        let Coordinates {
            crs,
            unit,
            metres_per_unit,
        } = replaced.as_ref().unwrap_or(coordinates);
        let is_left_to_input = request.geographic.is_none();
        if is_left_to_input && crs.is_unknown() {
            let name = crs.name();
            let error = Error::new(format!(
                "the CRS {name} is unknown, so its lengths could be anything"
            ));
            return Err(with_advice_on_space(error));
        }
        let space = crs.space_if(request.geographic);
        let ground = space.ground()?;
        let metres_per_unit = metres_per_unit.or(crs.metres_per_unit());
        let taken = crs.clone().taken_in(space);
        let place = |layer: &Arc<ObstacleLayer>| {
            let from = given.for_input(&layer.crs).unwrap_or(&layer.crs);
            // A region that is only said to be in degrees goes with obstacles on any datum.
            let is_said_to_be = crs.says_nothing() && from.is_projected();
            let to = if is_said_to_be { &taken } else { crs };
            // A layer that stays where it is gets compared with each region instead.
            if layer.crs.says_nothing() && from.is_projected() && from.conflicts_with(to) {
                layer.refuse_degrees_taken_for(from)?;
            }
            if matches!(space, Space::LonLat { .. }) && !from.conflicts_with(to) {
                layer.refuse_off_the_globe()?;
            }
            layer.placed(from, to, metres_per_unit)
        };
        let is_crs_used = replaced.is_some()
            || layers
                .iter()
                .any(|layer| given.for_input(&layer.crs).is_some());
        Ok(Self {
            ground,
            units: crs
                .units_in(space)
                .as_deref()
                .or(unit.as_deref())
                .map(Into::into),
            is_unstated: is_left_to_input && ground.is_none() && !crs.is_stated() && unit.is_none(),
            is_planar: request.geographic == Some(false),
            is_crs_overruled: !is_crs_used && given.crs.is_some_and(|own| own.conflicts_with(crs)),
            is_given_a_projection: is_left_to_input && replaced.is_some() && crs.is_projected(),
            conflict_of_layers: conflict_of(layers).filter(|_| taken.says_nothing()),
            placed: layers.iter().map(place).collect::<Result<_>>()?,
            crs: taken,
        })
    }

    /// Returns the groups of each layer, in the regions' coordinates.
    pub(crate) fn groups_of<'a>(
        &'a self,
        layers: &'a [Arc<ObstacleLayer>],
    ) -> impl Iterator<Item = &'a Groups> {
        let placed = layers.iter().zip(&self.placed);
        placed.map(|(layer, placed)| placed.as_ref().map_or(&layer.groups, |one| &one.groups))
    }

    /// Returns a note if the option `crs` has no effect.
    pub(crate) fn note_if_crs_is_overruled(&self) -> Option<Diagnostic> {
        self.is_crs_overruled.then(|| {
            let own = self.crs.name();
            Diagnostic::note(format_args!("the input is in {own}, and "))
                .mention("crs")
                .text(" is only for inputs that declare no CRS")
        })
    }

    /// Returns a warning if a rectangle is so wide that a reader of the output would take its edges
    /// to cross the antimeridian.
    pub fn warning_if_too_wide(&self, outline: [Point; 4]) -> Option<Diagnostic> {
        let ground = self.ground?;
        let mut polygons = vec![vec![outline.to_vec()]];
        ground.unwrap_for_drawing(&mut polygons, &mut []);
        let eastward = |edge: &[Point]| edge[1][0] - edge[0][0];
        let mut edges = polygons[0][0].windows(2).zip(outline.windows(2));
        let is_reversed = edges.any(|(read, written)| eastward(read) * eastward(written) < 0.0);
        is_reversed.then(|| {
            Diagnostic::warning(
                "the rectangle spans over 270°, so the output reads back as the rest of the way \
                 around the world",
            )
        })
    }

    /// Returns a warning if the region has no CRS, but looks like longitude and latitude.
    pub(crate) fn warning_if_in_degrees(&self, shape: &Shape) -> Option<Diagnostic> {
        self.looks_like_degrees(shape).then(|| {
            Diagnostic::note(LOOKS_LIKE_DEGREES).advise("geographic", "measures them in metres")
        })
    }

    /// Fails if the region has no CRS, but looks like longitude and latitude.
    pub(crate) fn refuse_unstated_degrees(&self, shape: &Shape) -> Result<()> {
        if self.looks_like_degrees(shape) {
            return Err(with_advice_on_space(Error::new(LOOKS_LIKE_DEGREES)));
        }
        Ok(())
    }

    /// Fails if the region and its obstacles seem not to be where they are taken to be. The
    /// obstacles would then miss the region, and the rectangle would ignore them.
    pub(crate) fn refuse_misplaced(
        &self,
        shape: &Shape,
        layers: &[Arc<ObstacleLayer>],
    ) -> Result<()> {
        if self.is_given_a_projection && looks_like_lon_lat(shape.vertices()) {
            let error = Error::new("the coordinates look like longitude and latitude, but ")
                .mention("crs")
                .text(" is projected");
            return Err(error.advise("planar", "takes them as they are"));
        }
        if let Some(error) = &self.conflict_of_layers {
            return Err(error.clone());
        }
        for (layer, placed) in layers.iter().zip(&self.placed) {
            if placed
                .as_ref()
                .is_none_or(|placed| placed.reprojection.is_none())
            {
                layer.refuse_beside(shape, &self.crs, self.is_planar)?;
            }
        }
        Ok(())
    }

    fn looks_like_degrees(&self, shape: &Shape) -> bool {
        self.is_unstated && looks_like_lon_lat(shape.vertices())
    }

    /// Fails if a size or a distance that was asked for would be off on the ground. `in_region` is
    /// the greatest distortion anywhere in the region.
    pub(crate) fn refuse_distortion(
        &self,
        request: &Request,
        records: &[Record],
        in_region: f64,
    ) -> Result<()> {
        let ground = match self.ground {
            Some(ground) if in_region > GREATEST_ERROR && request.has_lengths() => ground,
            _ => return Ok(()),
        };
        // A rectangle is measured at its own latitude. A layout or a miss speaks for the whole
        // part.
        let error_of = |record: &Record| {
            let Some((corners, [_, middle])) = record.corners().zip(record.center()) else {
                return in_region;
            };
            let scales = corners
                .iter()
                .flat_map(|&[_, y]| ground.scale_at(y).into_iter().zip(ground.scale_at(middle)));
            scales
                .map(|(real, used)| (real / used - 1.0).abs())
                .fold(0.0, f64::max)
        };
        let error = records.iter().map(error_of).fold(0.0, f64::max);
        if error > GREATEST_ERROR {
            return Err(Error::new(format!(
                "the region is too large for a local projection, as lengths would be off by up to \
                 {:.1}%: reproject it first",
                100.0 * error
            )));
        }
        Ok(())
    }
}

/// The CRS of the option `crs`, and the inputs that it is meant for.
struct GivenCrs<'a> {
    crs: Option<&'a Crs>,
    replaces_guesses: bool,
}

impl<'a> GivenCrs<'a> {
    /// GeoJSON without a `crs` declares none, but is in degrees if its numbers allow that. So a
    /// projected CRS is meant for it only if it is the region, and no obstacles lack a CRS.
    fn new(request: &'a Request, of_region: &Crs, layers: &[Arc<ObstacleLayer>]) -> Self {
        let crs = request.crs.as_deref();
        let is_in_degrees = crs.is_some_and(|crs| matches!(crs.space(), Space::LonLat { .. }));
        let is_only_use =
            of_region.is_guessed() && !layers.iter().any(|layer| layer.crs.says_nothing());
        Self {
            crs,
            replaces_guesses: is_in_degrees || is_only_use,
        }
    }

    /// Returns the CRS that takes the place of an input's own, if any does.
    fn for_input(&self, own: &Crs) -> Option<&'a Crs> {
        self.crs
            .filter(|_| own.says_nothing() || (own.is_guessed() && self.replaces_guesses))
    }
}

/// Returns an error if two layers are in different CRSs.
fn conflict_of(layers: &[Arc<ObstacleLayer>]) -> Option<Error> {
    let mut pairs = layers
        .iter()
        .flat_map(|one| layers.iter().map(move |other| [one, other]));
    let pair = pairs.find(|[one, other]| one.crs.conflicts_with(&other.crs))?;
    let [one, other] = pair.map(|layer| layer.crs.name());
    let cause = format!("the region has no CRS, and its obstacles are in both {one} and {other}");
    Some(Error::new(cause).advise("crs", "gives the region's"))
}

fn with_advice_on_space(error: Error) -> Error {
    error
        .advise(
            "geographic",
            "takes them for longitude and latitude, in that order",
        )
        .advise("planar", "takes them as they are")
}
