//! The region to search: polygons that are checked, repaired and split into connected parts.
//!
//! A region is built in three steps:
//!
//! 1. [`part`] checks the coordinates, and closes and orients each ring.
//! 2. [`validity`] decides whether the polygons are valid. It first tries [`quick_validity`], which
//!    settles most input.
//! 3. If they are invalid, [`repair`] rebuilds them by overlay, with the help of [`weld`].

mod labels;
mod part;
mod quick_validity;
mod repair;
mod validity;
mod weld;

pub(crate) use part::{Part, centroid, first_out_of_range};
pub use repair::fill;
pub(crate) use repair::pieces_without;

use super::ground::Ground;
use super::ground::fault::Fault;
use super::ground::seam::{self, Longitudes, Polygon};
use crate::Error;
use crate::box_tree::Bounds;
use crate::fit::LARGEST;
use crate::grid::parts::Parts;
use crate::grid::{Mask, outline};
use crate::polygon::geometry::{Chains, Direction, orientation, predicates, ulp_of};
use part::parts_of;

/// Polygons with holes, checked once and ready for any number of searches.
///
/// Rings may run either way, may be closed or open, and may repeat points. Input that is valid by
/// the OGC rules is never moved. Invalid input is repaired: a ring encloses the points whose
/// winding number is not 0, and the region is the union of each shell minus its holes.
///
/// ```
/// use inrect::polygon::Region;
///
/// let shell = vec![[0.0, 0.0], [9.0, 0.0], [9.0, 9.0], [0.0, 9.0]];
/// let hole = vec![[4.0, 4.0], [5.0, 4.0], [5.0, 5.0]];
/// let region = Region::new([[shell, hole]])?;
/// assert!(!region.is_repaired());
/// assert!(region.covers([[0.0, 0.0], [9.0, 0.0], [9.0, 4.0], [0.0, 4.0]]));
/// assert!(!region.covers([[1.0, 1.0], [8.0, 1.0], [8.0, 8.0], [1.0, 8.0]]));
/// # Ok::<(), inrect::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Region {
    parts: Vec<Part>,
    repaired: bool,
    pub(crate) ground: Option<Ground>,
    /// The input's range of longitudes, if parts were shifted by whole periods to unwrap them.
    pub(crate) longitudes: Option<Longitudes>,
}

impl Region {
    /// Creates a region from polygons, each of which is a shell followed by its holes.
    ///
    /// Fails with [`Error::Coordinate`] if a coordinate is not finite or is beyond ±1e50, and with
    /// [`Error::Input`] if a polygon is less than 1e-30 across.
    pub fn new<P, R>(polygons: impl IntoIterator<Item = P>) -> Result<Self, Error>
    where
        P: IntoIterator<Item = R>,
        R: AsRef<[[f64; 2]]>,
    {
        Ok(Self::of_parts(parts_of(polygons)?))
    }

    /// Creates a region on a planet.
    ///
    /// Each part is measured in metres, in a local projection of its own, with angles counted from
    /// east. Points, obstacles and corners stay in the polygons' coordinates.
    ///
    /// Longitudes may run to ±180, to 360 or past 180. An edge that spans over 270° goes the short
    /// way. Parts that are cut along the antimeridian are joined, and separate parts on both sides
    /// of it count as neighbours.
    ///
    /// Fails as [`Region::new`] does, and with [`Error::Ground`] if a point is off the planet or a
    /// ring circles a pole.
    pub fn on_ground<P, R>(
        polygons: impl IntoIterator<Item = P>,
        ground: Ground,
    ) -> Result<Self, Error>
    where
        P: IntoIterator<Item = R>,
        R: AsRef<[[f64; 2]]>,
    {
        // The rings are kept, so that an error can give the index of the one at fault.
        let polygons: Vec<Vec<R>> = polygons.into_iter().map(Vec::from_iter).collect();
        let parts = parts_of(&polygons)?;
        let mut points = parts.iter().flat_map(|part| &part.rings.points);
        if let Some(&point) = points.find(|&&point| !ground.holds(point)) {
            return Err(Fault::OffPlanet(point).in_region(&polygons));
        }
        let bounds = parts.iter().map(|part| part.bounds).reduce(Bounds::union);
        let region = match bounds.map(|bounds| [bounds.min[0], bounds.max[0]]) {
            Some([west, east]) if ground.may_cross_antimeridian(east - west) => {
                Self::unwrapped(parts, [west, east], ground.period, |fault| {
                    fault.in_region(&polygons)
                })?
            }
            _ => Self::of_parts(parts),
        };
        Ok(Self {
            ground: Some(ground),
            ..region
        })
    }

    /// Creates a planar region, and repairs the parts if they are invalid.
    fn of_parts(parts: Vec<Part>) -> Self {
        let repaired = !validity::is_valid(&parts);
        Self {
            parts: if repaired {
                repair::repair(&parts)
            } else {
                parts
            },
            repaired,
            ground: None,
            longitudes: None,
        }
    }

    /// Creates a region from parts that may cross the antimeridian. `[west, east]` is their range
    /// of x, and `locate` finds a fault in the input.
    fn unwrapped(
        parts: Vec<Part>,
        [west, east]: [f64; 2],
        period: f64,
        locate: impl Fn(Fault) -> Error,
    ) -> Result<Self, Error> {
        let given: Vec<Polygon> = parts.iter().map(Part::polygon).collect();
        let mut moved = given.clone();
        for polygon in &mut moved {
            seam::unwrap_polygon(polygon, period).map_err(&locate)?;
        }
        if moved == given
            && !seam::spans_the_world([west, east], period)
            && !seam::separates(&moved, period)
        {
            return Ok(Self::of_parts(parts));
        }
        // Validity is judged before the parts are gathered. Two halves that were cut along the seam
        // share an edge afterwards, which is not the input's fault.
        let repaired = !validity::is_valid(&parts_of(&moved)?);
        seam::gather(&mut moved, period);
        let mut region = Self {
            repaired,
            ..Self::new(&moved)?
        };
        if moved != given {
            region.longitudes = Some(Longitudes {
                start: if west < 0.0 { -period / 2.0 } else { 0.0 },
                period,
            });
            let ulp = ulp_of(2.0 * period);
            for part in &mut region.parts {
                part.displacement = part.displacement.max(ulp);
            }
        }
        Ok(region)
    }

    /// Creates a region from a single ring. Fails as [`Region::new`] does.
    pub fn from_ring(ring: &[[f64; 2]]) -> Result<Self, Error> {
        Self::new([[ring]])
    }

    /// Creates a rectangle with its lower left corner at the origin. Fails unless both sides are
    /// finite and above zero.
    pub fn sheet(width: f64, height: f64) -> Result<Self, Error> {
        if !(width > 0.0 && height > 0.0 && width.max(height) <= LARGEST) {
            return Err(Error::option(
                "sheet",
                "its sides must be finite and above zero",
            ));
        }
        Self::from_ring(&[[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]])
    }

    /// Creates a disc around the origin. Fails unless the diameter is finite and above zero.
    ///
    /// A region has only straight edges, so this is a regular polygon within the circle. Its edges
    /// stay within 2e-7 of the diameter from the circle.
    pub fn disc(diameter: f64) -> Result<Self, Error> {
        const VERTICES: u16 = 4096;
        if !(diameter > 0.0 && diameter <= LARGEST) {
            return Err(Error::option(
                "disc",
                "its diameter must be finite and above zero",
            ));
        }
        let vertex = |index| {
            let degrees = 360.0 * f64::from(index) / f64::from(VERTICES) - 180.0;
            Direction::axis_of(degrees).map(|part| part * diameter / 2.0)
        };
        Self::from_ring(&Vec::from_iter((0..VERTICES).map(vertex)))
    }

    /// Creates a planar region from parts that need no check.
    pub(crate) fn of_valid_parts(parts: Vec<Part>) -> Self {
        Self {
            parts,
            repaired: false,
            ground: None,
            longitudes: None,
        }
    }

    /// Creates a region from the inside pixels of a mask.
    ///
    /// Pixel (x, y) is the unit square from (x, y) to (x + 1, y + 1). The parts are the same as
    /// those of [`grid::find_each_part`](crate::grid::find_each_part).
    pub fn from_mask(mask: &Mask) -> Self {
        Self::from_mask_at(mask, [0; 2])
    }

    /// Creates a region from a mask whose first pixel lies at `corner`.
    pub(crate) fn from_mask_at(mask: &Mask, corner: [usize; 2]) -> Self {
        let parts = Parts::new(mask);
        let moved = |&[x, y]: &[f64; 2]| [x + corner[0] as f64, y + corner[1] as f64];
        let mut rings = vec![Chains::default(); parts.count];
        outline::trace(mask, &parts, |part, ring| {
            rings[part].push(ring.iter().map(moved), true)
        });
        Self::of_valid_parts(rings.into_iter().filter_map(Part::new).collect())
    }

    /// Returns whether the input was invalid, and so was repaired.
    pub fn is_repaired(&self) -> bool {
        self.repaired
    }

    /// Returns whether the region covers a convex quadrilateral, decided by exact predicates.
    ///
    /// A quadrilateral that touches the boundary counts as covered. The corners may run either way.
    /// Returns false if they are not strictly convex.
    pub fn covers(&self, corners: [[f64; 2]; 4]) -> bool {
        if first_out_of_range(&corners).is_some() {
            return false;
        }
        self.parts.iter().any(|part| {
            let mut corners = corners;
            if let Some(Ground { period, .. }) = self.ground {
                let middle = part.bounds.min[0].midpoint(part.bounds.max[0]);
                for corner in &mut corners {
                    corner[0] += seam::shift_towards(corner[0], middle, period);
                }
            }
            if orientation(corners[0], corners[1], corners[2]) < 0.0 {
                corners.reverse();
            }
            part.bounds.meets(&Bounds::at(corners[0]))
                && predicates::covers(&[&part.rings], &corners)
        })
    }

    /// Returns the parts after any repair, each as a shell followed by its holes.
    #[doc(hidden)]
    pub fn polygons(&self) -> Vec<Polygon> {
        self.parts.iter().map(Part::polygon).collect()
    }

    /// Returns a region on the same ground that has only these parts.
    pub(crate) fn with_parts(&self, parts: &[Part]) -> Self {
        Self {
            parts: parts.to_vec(),
            ..*self
        }
    }

    pub(crate) fn parts(&self) -> &[Part] {
        &self.parts
    }
}
