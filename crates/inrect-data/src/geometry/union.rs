//! Makes the polygons of one geometry add up to their union, where some of them have curves.
//!
//! The solver unites straight polygons by itself. Curves need help in two cases:
//!
//! - Two polygons share an arc. Each is flattened on its inner side, which leaves a gap between them.
//! - A polygon was flattened when it was read. Its hull lines are obstacles, also where another
//!   polygon covers them.
//!
//! The polygons that are involved are filled together, and that fill is added as a patch. Those that
//! keep their curves stay beside it, and so keep their exact fits.

use std::ops::Range;

use inrect::polygon;

use super::box_index::BoxIndex;
use super::curve::{Curve, flatten};
use super::planar::{bounds_of, twice_signed_area};
use super::seams::Seamless;
use super::sql_mm::Outline;
use super::{Geometry, Point, Polygon};
use crate::{Error, Limits, Result};

/// The chords of tangent arcs may cross by up to this fraction of their polygon's area.
const CROSSING_OF_CHORDS: f64 = 1e-8;

/// A polygon that could not keep its curves, and what stands for it in a [`Geometry`].
pub(super) struct Flattened {
    pub rings: Vec<Outline>,
    /// The index of its chords among the polygons.
    pub polygon: usize,
    /// The indices of its hull lines among the obstacles.
    pub hull_lines: Range<usize>,
}

impl Geometry {
    /// Adds the patch, and takes out those of the `flattened` polygons that it replaces.
    pub(super) fn unite(&mut self, flattened: &[Flattened], limits: Limits) -> Result<()> {
        let has_curves = !(self.curved.is_empty() && flattened.is_empty());
        if !has_curves || self.polygons.len() + self.curved.len() < 2 {
            return Ok(());
        }
        let is_involved = self.meeting(flattened);
        let (is_straight_involved, is_curved_involved) = is_involved.split_at(self.polygons.len());
        let replaced = Vec::from_iter(flattened.iter().filter(|one| is_involved[one.polygon]));

        // Each ring runs with its polygon on the left, so that the nonzero rule gives the union.
        let curved_rings = || self.curved.iter().flat_map(|(_, polygon)| &polygon.rings);
        let mut outlines = Vec::from_iter(curved_rings().map(|ring| ring.with_interior_on_left()));
        for index in (0..self.polygons.len()).filter(|&index| is_straight_involved[index]) {
            let own = replaced.binary_search_by_key(&index, |one| one.polygon);
            let rings = own.ok().map(|own| &replaced[own].rings[..]);
            outlines.extend(oriented(&self.polygons[index], rings)?);
        }
        let seamless = Seamless::new(&outlines, false, limits)?;

        let mut rest = seamless.outlines.into_iter().zip(seamless.had_seam);
        let mut patch = Vec::new();
        for ((_, polygon), &is_involved) in self.curved.iter().zip(is_curved_involved) {
            let own = Vec::from_iter(rest.by_ref().take(polygon.rings.len()));
            if is_involved || own.iter().any(|&(_, had_seam)| had_seam) {
                for ((curves, _), ring) in own.iter().zip(&polygon.rings) {
                    patch.push(edges_of(&flatten(
                        curves,
                        ring.flatness,
                        Some(1.0),
                        limits,
                    )?));
                }
            }
        }
        patch.extend(rest.map(|(outline, _)| outline));
        if patch.is_empty() {
            return Ok(());
        }
        let patch = Self::filled(&patch, false, 0.0, limits)?;
        self.remove(&replaced);
        self.polygons.extend(patch.polygons);
        self.obstacles.extend(patch.obstacles);
        self.add_curved(patch.curved.into_iter().map(|(_, polygon)| polygon));
        Ok(())
    }

    /// Returns, for the straight polygons and then the curved ones, whether each is in a pair whose
    /// boxes meet and of which at least one is `flattened`.
    fn meeting(&self, flattened: &[Flattened]) -> Vec<bool> {
        let straight = self.polygons.iter();
        let straight = straight.map(|rings| bounds_of(rings.iter().flatten().copied()));
        let curved = self.curved.iter().map(|(_, polygon)| polygon.bounds());
        let mut boxes = Vec::from_iter(straight.chain(curved));
        for one in flattened {
            boxes[one.polygon] =
                bounds_of(one.rings.iter().flatten().flat_map(Curve::control_points));
        }
        let index = BoxIndex::new(boxes.iter().copied());
        let mut meets = vec![false; boxes.len()];
        for one in flattened {
            index.for_each_intersecting(boxes[one.polygon], |other| {
                if other != one.polygon {
                    [meets[other], meets[one.polygon]] = [true; 2];
                }
            });
        }
        meets
    }

    /// Takes out the chords and the hull lines of some polygons, which are given in their order.
    fn remove(&mut self, flattened: &[&Flattened]) {
        for one in flattened.iter().rev() {
            self.obstacles.drain(one.hull_lines.clone());
            self.polygons.remove(one.polygon);
            if one.polygon < self.heights.len() {
                self.heights.remove(one.polygon);
            }
        }
        for (preceding, _) in &mut self.curved {
            *preceding -= flattened.partition_point(|one| one.polygon < *preceding);
        }
    }
}

/// Returns the rings of a polygon with its interior on their left. `curves` are its true rings, if
/// the polygon holds only their chords.
fn oriented(polygon: &Polygon, curves: Option<&[Outline]>) -> Result<Vec<Outline>> {
    let (mut outlines, mut rings) = (Vec::new(), polygon.clone());
    for (index, ring) in rings.iter_mut().enumerate() {
        let mut outline = curves.map_or_else(|| edges_of(ring), |curves| curves[index].clone());
        if (twice_signed_area(ring) > 0.0) != (index == 0) {
            ring.reverse();
            outline = outline.iter().rev().map(Curve::reversed).collect();
        }
        outlines.push(outline);
    }
    // The rings add up to what they fill only if every winding number is 0 or 1. Any other would
    // take something from a neighbour, or add what is not there.
    let sum: f64 = rings.iter().map(|ring| twice_signed_area(ring)).sum();
    let area_of = |polygons: Vec<Polygon>| -> f64 {
        let areas = |rings: &Polygon| {
            let mut areas = rings.iter().map(|ring| twice_signed_area(ring).abs());
            areas.next().unwrap_or(0.0) - areas.sum::<f64>()
        };
        polygons.iter().map(areas).sum()
    };
    let filled = area_of(polygon::fill(&rings, true)?);
    let covered = area_of(polygon::fill(&rings, false)?);
    if (filled - sum).abs().max((covered - sum).abs()) > CROSSING_OF_CHORDS * covered {
        return Err(Error::new(
            "the rings of a polygon cross, so it cannot be united with the curved polygons beside it: \
             repair the geometry, or convert its curves to straight edges",
        ));
    }
    Ok(outlines)
}

fn edges_of(ring: &[Point]) -> Outline {
    let ends = ring.iter().zip(ring.iter().cycle().skip(1));
    let edges = ends.filter(|(from, to)| from != to);
    edges
        .map(|(&from, &to)| Curve::through(&[from, to]))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::super::parse_text;
    use super::super::seams::tests::largest_area;
    use super::*;
    use crate::diagnostic::Names;

    const SQUARE: &str = "(0 0,20 0,20 20,0 20,0 0)";
    const CIRCLE: &str = "CIRCULARSTRING(5 10,15 10,5 10)";
    const TOUCHING: &str = "CIRCULARSTRING(0 10,10 10,0 10)";

    fn surfaces(polygons: &[&str]) -> Result<Geometry> {
        let members = Vec::from_iter(
            polygons
                .iter()
                .map(|rings| format!("CURVEPOLYGON({rings})")),
        );
        parse_text(
            &format!("MULTISURFACE({})", members.join(",")),
            Limits::DEFAULT,
        )
    }

    #[test]
    fn a_rectangle_crosses_a_curve_with_material_on_both_sides() {
        let [holed, touched] = [CIRCLE, TOUCHING].map(|hole| format!("{SQUARE},{hole}"));
        let around = "(-9 -9,31 -9,31 31,-9 31,-9 -9)";
        let cases: [(&[&str], f64); 7] = [
            (&[&holed, CIRCLE], 400.0),
            (&[&touched, TOUCHING], 400.0),
            (&[&holed, CIRCLE, around], 1600.0),
            (&[around, &touched, TOUCHING], 1600.0),
            (&[around, &touched], 1600.0),
            (&[CIRCLE, CIRCLE, SQUARE], 400.0),
            (
                &[
                    "COMPOUNDCURVE((0 0,10 0,10 10),CIRCULARSTRING(10 10,8 4,0 0))",
                    "COMPOUNDCURVE((0 0,0 10,10 10),CIRCULARSTRING(10 10,8 4,0 0))",
                ],
                100.0,
            ),
        ];
        for (polygons, area) in cases {
            let found = largest_area(surfaces(polygons).unwrap());
            assert!((found - area).abs() < 1e-9, "{found} in {polygons:?}");
        }
    }

    #[test]
    fn a_gap_between_two_arcs_stays() {
        let holed = format!("{SQUARE},{CIRCLE}");
        let geometry = surfaces(&[&holed, "CIRCULARSTRING(5.001 10,14.999 10,5.001 10)"]).unwrap();
        assert!(geometry.polygons.is_empty());
        assert!((largest_area(geometry) - 100.0).abs() < 1e-3);
    }

    #[test]
    fn polygons_beside_a_patch_keep_their_curves_and_their_order() {
        let touched = format!("{SQUARE},{TOUCHING}");
        let [far, straight] = ["CIRCULARSTRING(50 0,60 0,50 0)", "(70 0,80 0,80 9,70 0)"];
        let geometry = surfaces(&[&touched, far, straight, TOUCHING]).unwrap();
        let places = Vec::from_iter(geometry.curved.iter().map(|(preceding, _)| *preceding));
        assert_eq!((places, geometry.polygons.len()), (vec![0, 1], 2));
        assert!(geometry.obstacles.is_empty());
    }

    #[test]
    fn a_curved_polygon_that_crosses_itself_is_refused_only_beside_another() {
        let crossed = format!("{SQUARE},CIRCULARSTRING(-5 10,5 10,-5 10)");
        assert!(surfaces(&[&crossed, "(70 0,80 0,80 9,70 0)"]).is_ok());
        let error = surfaces(&[&crossed, CIRCLE]).unwrap_err().worded(&Names);
        assert!(error.contains("the rings of a polygon cross"), "{error}");
    }
}
