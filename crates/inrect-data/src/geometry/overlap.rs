//! Finds where the polygons of one geometry meet in a way that a search cannot unite.
//!
//! The solver unites polygons that overlap, and polygons that share a straight edge. Two cases would
//! leave a barrier within the material, and neither is a valid `MULTISURFACE`:
//!
//! - Two polygons share an arc. Each is flattened on its inner side, which leaves a gap between them.
//! - A polygon was flattened when it was read, and another covers some of its curves. Its [hull
//!   lines](super::curve::flatten_with_hulls) are obstacles there too.
//!
//! A [thin overlap](super::thin_overlap) is kept by splitting its curves, where that is enough.

use inrect::order::Order;
use inrect::polygon;

use super::box_index::{BoxIndex, grown};
use super::curve::{Curve, finest_tolerance, flatness, flatten, reversed};
use super::planar::{
    bounds_of, distance_to_segment, extent_of, orient2d, twice_signed_area, winding_of,
};
use super::seams::Seamless;
use super::sql_mm::Outline;
use super::thin_overlap::split_at_thin_overlaps;
use super::{Geometry, Point, Polygon, Side};
use crate::{Limits, Result};

/// A polygon that has curves but could not keep them.
pub(super) struct Flattened {
    pub rings: Vec<Outline>,
    /// The index of its chords among the polygons of its [`Geometry`].
    pub polygon: usize,
}

impl Geometry {
    /// Splits the curves that overlap another polygon thinly, and sets the barrier if one remains.
    pub(super) fn settle_overlaps(
        &mut self,
        flattened: &[Flattened],
        limits: Limits,
    ) -> Result<()> {
        let has_curves = !(self.curved.is_empty() && flattened.is_empty());
        if !has_curves || self.polygons.len() + self.curved.len() < 2 {
            return Ok(());
        }
        let seamless = Seamless::new(&self.oriented_outlines(flattened), false, limits)?;
        self.barrier = seamless.seam;
        if self.barrier.is_none() && !flattened.is_empty() {
            self.barrier = self.covered_curve(flattened, limits)?;
        }
        if self.barrier.is_some() {
            return Ok(());
        }
        let flattened_rings = flattened.iter().map(|one| one.rings.len()).sum();
        match split_at_thin_overlaps(&seamless.outlines, flattened_rings, 0.0) {
            Ok(split) => {
                // A patch would be one more polygon, which the outputs would show.
                self.barrier = split.pinhole;
                let rings = self
                    .curved
                    .iter_mut()
                    .flat_map(|(_, polygon)| &mut polygon.rings);
                for (ring, curves) in rings.zip(split.outlines) {
                    ring.split_into(&curves);
                }
            }
            Err(crack) => self.barrier = Some(crack),
        }
        Ok(())
    }

    /// Returns the union of its polygons, none of which may have been flattened. No curve within
    /// the union becomes an obstacle.
    pub fn united(mut self, limits: Limits) -> Result<Self> {
        // A lone ring may cross itself, and then has no single direction.
        let mut simple = Vec::new();
        for rings in &self.polygons {
            simple.extend(polygon::fill(rings, rings.len() > 1)?);
        }
        self.polygons = simple;
        let mut outlines = self.oriented_outlines(&[]);
        outlines.retain(|outline| !outline.is_empty());
        Self::filled(&outlines, false, 0.0, limits)
    }

    /// Returns the rings of the curved polygons, of the straight ones and of the flattened ones.
    /// Each runs with its polygon on the left, so the two sides of a seam are opposite.
    fn oriented_outlines(&self, flattened: &[Flattened]) -> Vec<Outline> {
        let oriented = |index: usize, ring: Outline, chords: &[Point]| {
            if (twice_signed_area(chords) > 0.0) == (index == 0) {
                ring
            } else {
                reversed(&ring)
            }
        };
        let rings = self.curved.iter().flat_map(|(_, polygon)| &polygon.rings);
        let mut outlines = Vec::from_iter(rings.map(|ring| ring.oriented(&ring.curves)));
        for (polygon, rings) in self.polygons.iter().enumerate() {
            if flattened
                .binary_search_by_key(&polygon, |one| one.polygon)
                .is_err()
            {
                for (index, ring) in rings.iter().enumerate() {
                    let edges = ring.windows(2).map(Curve::through).collect();
                    outlines.push(oriented(index, edges, ring));
                }
            }
        }
        for one in flattened {
            let chords = &self.polygons[one.polygon];
            for (index, (ring, chords)) in one.rings.iter().zip(chords).enumerate() {
                outlines.push(oriented(index, ring.clone(), chords));
            }
        }
        outlines
    }

    fn covered_curve(&self, flattened: &[Flattened], limits: Limits) -> Result<Option<Point>> {
        let mut chords = Vec::new();
        // A chord is within this distance of its curve. Straight polygons have no such error.
        let mut errors = vec![0.0; self.polygons.len()];
        for one in flattened {
            let curves = || one.rings.iter().flatten();
            let size = extent_of(curves().flat_map(Curve::control_points));
            errors[one.polygon] = flatness(size, size);
            for curve in curves().filter(|curve| curve.0.len() > 2) {
                let points = flatten(
                    std::slice::from_ref(curve),
                    errors[one.polygon],
                    None,
                    limits,
                )?;
                chords.extend(
                    points
                        .windows(2)
                        .map(|ends| ([ends[0], ends[1]], one.polygon)),
                );
            }
        }
        let index = BoxIndex::new(
            chords
                .iter()
                .map(|(ends, _)| bounds_of(ends.iter().copied())),
        );
        // The straight polygons come first, and then the curved ones.
        let covered_by = |polygon: usize| {
            let curved = polygon
                .checked_sub(self.polygons.len())
                .map(|own| &self.curved[own].1);
            let bounds = match curved {
                Some(curved) => curved.bounds(),
                None => bounds_of(self.polygons[polygon].iter().flatten().copied()),
            };
            let (mut cover, mut found) = (None, None);
            index.any_intersecting(bounds, |chord| {
                let (ends, owner) = chords[chord];
                if owner != polygon {
                    let cover = cover.get_or_insert_with(|| match curved {
                        Some(curved) => Cover::new(&curved.flattened(Side::Interior)),
                        None => Cover::new(&self.polygons[polygon]),
                    });
                    // Where two polygons only touch, their chords may cross by both their errors.
                    let depth = errors[owner] + errors.get(polygon).unwrap_or(&0.0);
                    found = cover.point_of(ends, depth + finest_tolerance(ends[0]));
                }
                found.is_some()
            });
            found
        };
        Ok((0..self.polygons.len() + self.curved.len()).find_map(covered_by))
    }
}

/// The edges of a straight polygon, with an index.
struct Cover {
    edges: Vec<[Point; 2]>,
    index: BoxIndex,
}

impl Cover {
    fn new(rings: &Polygon) -> Self {
        let mut edges = Vec::new();
        for ring in rings {
            let ends = ring.iter().zip(ring.iter().cycle().skip(1));
            edges.extend(ends.map(|(&from, &to)| [from, to]));
        }
        let index = BoxIndex::new(edges.iter().map(|ends| bounds_of(ends.iter().copied())));
        Self { edges, index }
    }

    /// Returns a point of a segment that is more than `depth` inside. It tries the middle of each
    /// stretch between the edges' lines, so that a thin polygon is not missed.
    fn point_of(&self, [start, end]: [Point; 2], depth: f64) -> Option<Point> {
        let mut cuts = vec![0.0, 1.0];
        let bounds = bounds_of([start, end].into_iter());
        self.index.for_each_intersecting(bounds, |edge| {
            let [from, to] = self.edges[edge];
            let [before, after] = [start, end].map(|point| orient2d(from, to, point));
            if before * after < 0.0 {
                cuts.push(before / (before - after));
            }
        });
        cuts.order_by(f64::total_cmp);
        let middles = cuts.windows(2).map(|pair| pair[0].midpoint(pair[1]));
        middles
            .map(|at| [0, 1].map(|axis| start[axis] + at * (end[axis] - start[axis])))
            .find(|&point| self.holds(point, depth))
    }

    fn holds(&self, point: Point, depth: f64) -> bool {
        let mut is_inside = false;
        let ray = [point, [f64::INFINITY, point[1]]];
        self.index.for_each_intersecting(ray, |edge| {
            let [from, to] = self.edges[edge];
            is_inside ^= winding_of(from, to, point) != 0;
        });
        let is_near = |edge: usize| {
            let [from, to] = self.edges[edge];
            distance_to_segment(point, from, to) <= depth
        };
        is_inside
            && !self
                .index
                .any_intersecting(grown([point; 2], depth), is_near)
    }
}

#[cfg(test)]
mod tests {
    use super::super::parse_text;
    use super::*;
    use crate::diagnostic::Names;

    const SQUARE: &str = "(0 0,20 0,20 20,0 20,0 0)";
    const CIRCLE: &str = "CIRCULARSTRING(5 10,15 10,5 10)";
    const TOUCHING: &str = "CIRCULARSTRING(0 10,10 10,0 10)";

    fn surfaces<const N: usize>(polygons: [&str; N]) -> Geometry {
        let members = polygons.map(|rings| format!("CURVEPOLYGON({rings})"));
        parse_text(
            &format!("MULTISURFACE({})", members.join(",")),
            Limits::DEFAULT,
        )
        .unwrap()
    }

    #[test]
    fn a_region_with_a_barrier_is_refused() {
        let [holed, touched] = [CIRCLE, TOUCHING].map(|hole| format!("{SQUARE},{hole}"));
        for polygons in [
            [&holed, CIRCLE],
            [&holed, "CIRCULARSTRING(13 14,7 6,13 14)"],
            [&touched, TOUCHING],
            [
                "COMPOUNDCURVE(CIRCULARSTRING(10 0,10.0000001 5,10 10),(10 10,0 10,0 0,10 0))",
                "COMPOUNDCURVE(CIRCULARSTRING(10 0,10.0000001 5,10 10),(10 10,20 10,20 0,10 0))",
            ],
            [&touched, "(-9 -9,31 -9,31 31,-9 31,-9 -9)"],
            [&touched, "CIRCULARSTRING(8 10,12 10,8 10)"],
            [&touched, "(8 11,12 11,12 11.001,8 11.001,8 11)"],
            [
                "COMPOUNDCURVE((0 0,10 0,10 10),CIRCULARSTRING(10 10,8 4,0 0))",
                "COMPOUNDCURVE((0 0,0 10,10 10),CIRCULARSTRING(10 10,8 4,0 0))",
            ],
        ] {
            let error = surfaces(polygons).into_shape().unwrap_err().worded(&Names);
            assert!(error.contains("meet along a curve near"), "{polygons:?}");
        }
    }

    #[test]
    fn a_vast_polygon_hides_no_barrier_between_small_ones() {
        let vast = "(100 0,1e5 0,1e5 1e5,100 1e5,100 0),CIRCULARSTRING(100 5e4,5e4 5e4,100 5e4)";
        let cover = "CIRCULARSTRING(-0.01 10,10.01 10,-0.01 10)";
        let [x, y] = surfaces([&format!("{SQUARE},{TOUCHING}"), cover, vast])
            .barrier
            .unwrap();
        assert!(((x - 5.0).hypot(y - 10.0) - 5.0).abs() < 1e-3);
    }

    #[test]
    fn polygons_may_touch_at_points_and_overlap_if_they_keep_their_curves() {
        let [holed, touched] = [CIRCLE, TOUCHING].map(|hole| format!("{SQUARE},{hole}"));
        for polygons in [
            [&holed, "CIRCULARSTRING(5.001 10,14.999 10,5.001 10)"],
            [&touched, "CIRCULARSTRING(2 10,10 10,2 10)"],
            [&touched, "(2 6,8 6,8 14,2 14,2 6)"],
            [&touched, "(20 0,30 10,30 0,20 10,20 0)"],
            [CIRCLE, "CIRCULARSTRING(15 10.00001,25 9.99999,15 10.00001)"],
            [
                "CIRCULARSTRING(500000.468036 5400017.993914,499999.531964 5399982.006086,\
                 500000.468036 5400017.993914)",
                "CIRCULARSTRING(500027.224889 5400008.294902,500026.756853 5399990.300988,\
                 500027.224889 5400008.294902)",
            ],
            [CIRCLE, CIRCLE],
            [CIRCLE, TOUCHING],
            [CIRCLE, SQUARE],
        ] {
            assert_eq!(surfaces(polygons).barrier, None, "{polygons:?}");
        }
    }
}
