//! A valid polygon whose rings keep their curves.
//!
//! A search needs to know on which side of each curve the polygon lies, and that is certain only if
//! no rings cross. The curves lie between their flattenings on the two sides, so we take them not
//! to cross if both flattenings are valid polygons. A polygon that fails this test is
//! [flattened](super::curve::flatten_with_hulls) when it is read.

use std::collections::HashMap;

use inrect::polygon::{self, Region};

use super::box_index::{BoxIndex, grown};
use super::curve::{Curve, is_in_range};
use super::planar::{bounds_of, extent_of, twice_signed_area};
use super::{CurvedRing, Point, Polygon, Side};

/// The tolerances that are tried, one after another, until the flattened rings do not cross. They
/// are fractions of a ring's size, and give a circle 16, 64 and 256 edges.
const COARSE_FLATNESSES: [f64; 3] = [0.025, 0.025 / 16.0, 0.025 / 256.0];

/// For each polygon, this lists the indices of its shell and its holes among some rings.
type Grouping = Vec<Vec<usize>>;

/// A polygon in which no ring crosses another or itself. The first ring is the shell, and the
/// others are the holes.
#[derive(Clone, Debug, PartialEq)]
pub struct CurvedPolygon {
    pub rings: Vec<CurvedRing>,
}

impl CurvedPolygon {
    /// Returns the polygons with these shells and holes. Returns `None` if nothing is curved, or if
    /// the polygons may not be valid together. `scale` is the size of a larger shape that they lie
    /// in, or 0.
    ///
    /// If `is_drawing`, ends that are within the flatness count as one point. Otherwise they may
    /// differ only by a rounding error.
    pub fn from_rings(
        polygons: &[Vec<&[Curve]>],
        scale: f64,
        is_drawing: bool,
    ) -> Option<Vec<Self>> {
        let rings = rings_of(polygons.iter().flatten().copied(), scale, is_drawing)?;
        let mut indices = 0..;
        let grouping: Grouping = polygons
            .iter()
            .map(|own| indices.by_ref().take(own.len()).collect())
            .collect();
        validated(rings, |_| Some(grouping.clone()))
    }

    /// Returns the polygons that some subpaths fill together, by the even-odd or the nonzero rule.
    /// Returns `None` where [`Self::from_rings`] does, and also if a subpath bounds nothing.
    pub fn from_fill(subpaths: &[Vec<Curve>], is_even_odd: bool, scale: f64) -> Option<Vec<Self>> {
        if let [only] = subpaths {
            return Self::from_rings(&[vec![only]], scale, false);
        }
        let rings = rings_of(subpaths.iter().map(Vec::as_slice), scale, false)?;
        validated(rings, |rings| grouping_by_fill(rings, is_even_odd))
    }

    /// Returns a flattening on one side of the curves, within a millionth of the shape's size.
    pub fn flattened(&self, side: Side) -> Polygon {
        self.rings
            .iter()
            .map(|ring| ring.flattened(ring.flatness, side))
            .collect()
    }

    /// Returns the shell alone, flattened coarsely on its interior side.
    pub fn coarse_shell(&self) -> Polygon {
        vec![self.rings[0].flattened(self.rings[0].coarse_flatness, Side::Interior)]
    }

    /// Returns a flattening that is fine enough for a picture. It is on the exterior side, so that
    /// no rectangle seems to stick out.
    pub fn drawn(&self) -> Polygon {
        self.rings
            .iter()
            .map(|ring| ring.flattened(ring.drawing_tolerance(), Side::Exterior))
            .collect()
    }

    /// Estimates how many edges the polygon has when it is [flattened](Self::flattened). They count
    /// against the limit on vertices.
    pub fn edge_count(&self) -> u64 {
        self.rings
            .iter()
            .flat_map(|ring| {
                ring.curves
                    .iter()
                    .map(|curve| curve.edge_count(ring.flatness))
            })
            .sum()
    }

    /// Returns the box of the shell's control points.
    pub fn bounds(&self) -> [Point; 2] {
        self.rings[0].bounds()
    }

    /// Returns the points at which the curves start.
    pub fn vertices(&self) -> impl Iterator<Item = Point> {
        self.rings
            .iter()
            .flat_map(|ring| &ring.curves)
            .map(|curve| curve.ends()[0])
    }

    /// Returns the polygon in another unit, as
    /// [`Obstacles::converted`](polygon::Obstacles::converted) does for straight obstacles.
    pub fn converted(&self, own_unit: f64, new_unit: f64) -> Self {
        let mut polygon = self.clone();
        for ring in &mut polygon.rings {
            ring.convert(own_unit, new_unit);
        }
        polygon
    }
}

/// Makes a ring of each outline. Returns `None` if the outlines have no curve, or cannot be the
/// rings of a polygon.
fn rings_of<'a>(
    outlines: impl Iterator<Item = &'a [Curve]> + Clone,
    scale: f64,
    is_drawing: bool,
) -> Option<Vec<CurvedRing>> {
    let curves = || outlines.clone().flatten();
    let controls = || curves().flat_map(Curve::control_points);
    let is_usable = curves().any(|curve| curve.0.len() > 2)
        && outlines.clone().all(|outline| !outline.is_empty())
        && controls().all(is_in_range);
    if !is_usable {
        return None;
    }
    let size = extent_of(controls()).max(scale);
    Some(
        outlines
            .map(|curves| CurvedRing::new(curves, size, is_drawing))
            .collect(),
    )
}

/// Groups rings into polygons, and gives each ring a coarse flatness at which the polygons are seen
/// to be valid. Returns `None` if even the finest one does not show that.
fn validated(
    mut rings: Vec<CurvedRing>,
    group: impl Fn(&[CurvedRing]) -> Option<Grouping>,
) -> Option<Vec<CurvedPolygon>> {
    // A plate's rim is flattened as finely as its holes, since those may be very near to it.
    let mut sizes: Vec<f64> = rings.iter().map(|ring| ring.size).collect();
    let median = *sizes
        .select_nth_unstable_by(rings.len() / 2, f64::total_cmp)
        .1;
    let mut to_refine: Vec<usize> = (0..rings.len()).collect();
    for (attempt, fraction) in COARSE_FLATNESSES.into_iter().enumerate() {
        if attempt == 1 {
            to_refine = crowded(&rings);
        }
        for &index in &to_refine {
            rings[index].coarse_flatness =
                (fraction * rings[index].size.min(median)).max(rings[index].flatness);
        }
        if let Some(grouping) =
            group(&rings).filter(|grouping| orient_and_check(&mut rings, grouping))
        {
            let mut rings: Vec<Option<CurvedRing>> = rings.into_iter().map(Some).collect();
            let rings_at = |own: Vec<usize>| {
                own.into_iter()
                    .map(|index| rings[index].take())
                    .collect::<Option<_>>()
            };
            return grouping
                .into_iter()
                .map(rings_at)
                .map(|rings| Some(CurvedPolygon { rings: rings? }))
                .collect();
        }
    }
    None
}

/// Sets the interior side of each ring, and returns whether the flattenings on both sides of the
/// curves are valid.
fn orient_and_check(rings: &mut [CurvedRing], grouping: &Grouping) -> bool {
    let (mut inner, mut outer) = (Vec::new(), Vec::new());
    for own in grouping {
        let (mut within, mut around) = (Vec::new(), Vec::new());
        for (position, &index) in own.iter().enumerate() {
            let ring = &mut rings[index];
            ring.interior_side = 1.0;
            let [mut left, mut right] = both_sides(ring);
            let is_counter_clockwise = twice_signed_area(&left) > 0.0;
            if left.len().min(right.len()) < 3
                || is_counter_clockwise != (twice_signed_area(&right) > 0.0)
            {
                return false;
            }
            if is_counter_clockwise != (position == 0) {
                ring.interior_side = -1.0;
                std::mem::swap(&mut left, &mut right);
            }
            within.push(left);
            around.push(right);
        }
        inner.push(within);
        outer.push(around);
    }
    are_valid(&inner) && are_valid(&outer)
}

fn both_sides(ring: &CurvedRing) -> [Vec<Point>; 2] {
    [Side::Interior, Side::Exterior].map(|side| ring.flattened(ring.coarse_flatness, side))
}

fn are_valid(polygons: &[Polygon]) -> bool {
    Region::new(polygons).is_ok_and(|region| !region.is_repaired())
}

/// Returns the indices of the rings whose flattenings may cross themselves or others. The other
/// rings can stay coarse.
fn crowded(rings: &[CurvedRing]) -> Vec<usize> {
    let (mut boxes, mut owners, mut is_crowded) = (Vec::new(), Vec::new(), Vec::new());
    for (index, ring) in rings.iter().enumerate() {
        let sides = both_sides(ring);
        for (&from, &to) in sides[0].iter().zip(sides[0].iter().cycle().skip(1)) {
            boxes.push(grown(
                bounds_of([from, to].into_iter()),
                2.0 * ring.coarse_flatness,
            ));
            owners.push(index);
        }
        is_crowded.push(
            !sides
                .into_iter()
                .all(|side| side.len() > 2 && are_valid(&[vec![side]])),
        );
    }
    let edges = BoxIndex::new(boxes.into_iter());
    for (index, ring) in rings.iter().enumerate() {
        edges.for_each_intersecting(ring.bounds(), |edge| {
            is_crowded[index] |= owners[edge] != index
        });
    }
    (0..rings.len())
        .filter(|&index| is_crowded[index])
        .collect()
}

/// Sorts rings into shells and holes by filling a flattening of them. Returns `None` unless the
/// fill uses each ring exactly once.
fn grouping_by_fill(rings: &[CurvedRing], is_even_odd: bool) -> Option<Grouping> {
    let flat: Vec<Vec<Point>> = rings
        .iter()
        .map(|ring| ring.flattened(ring.coarse_flatness, Side::Interior))
        .collect();
    let key = |point: &Point| point.map(f64::to_bits);
    let vertices = flat
        .iter()
        .enumerate()
        .flat_map(|(index, ring)| ring.iter().map(move |point| (key(point), index)));
    let owners: HashMap<_, usize> = vertices.collect();
    let owner_of = |ring: &Vec<Point>| owners.get(&key(ring.first()?)).copied();
    let filled = polygon::fill(&flat, is_even_odd).ok()?;
    let grouping: Grouping = filled
        .iter()
        .map(|own| own.iter().map(owner_of).collect())
        .collect::<Option<_>>()?;
    let mut used = grouping.concat();
    used.sort_unstable();
    used.into_iter().eq(0..rings.len()).then_some(grouping)
}

#[cfg(test)]
mod tests {
    use std::f64::consts::{PI, TAU};

    use super::*;
    use crate::geometry::curve::Transform;

    fn circle(x: f64, radius: f64) -> Vec<Curve> {
        Curve::arc(
            Transform::onto([x, 0.0], [radius, 0.0], [0.0, radius]),
            0.0,
            TAU,
        )
    }

    fn with_hole(hole: &[Curve]) -> Option<Vec<CurvedPolygon>> {
        CurvedPolygon::from_rings(&[vec![&circle(0.0, 10.0), hole]], 0.0, false)
    }

    #[test]
    fn the_true_area_lies_between_the_two_flattenings() {
        let polygon = with_hole(&circle(2.0, 3.0)).unwrap().remove(0);
        let [inner, outer] = [Side::Interior, Side::Exterior].map(|side| {
            let rings = polygon.flattened(side);
            (twice_signed_area(&rings[0]).abs() - twice_signed_area(&rings[1]).abs()) / 2.0
        });
        assert!(inner < 91.0 * PI && 91.0 * PI < outer && outer - inner < 1e-2);
    }

    #[test]
    fn a_hole_may_be_near_the_shell_but_not_cross_it() {
        assert!(with_hole(&circle(6.99, 3.0)).is_some());
        assert!(with_hole(&circle(7.01, 3.0)).is_none());
    }

    #[test]
    fn the_fill_rule_decides_whether_an_inner_ring_is_a_hole() {
        let subpaths = [circle(0.0, 3.0), circle(0.0, 10.0)];
        let polygons = CurvedPolygon::from_fill(&subpaths, true, 0.0).unwrap();
        let sizes = polygons[0].rings.iter().map(|ring| ring.size.round());
        assert_eq!(Vec::from_iter(sizes), [20.0, 6.0]);
        assert_eq!(CurvedPolygon::from_fill(&subpaths, false, 0.0), None);
    }
}
