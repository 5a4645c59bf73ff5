//! Splits curves where two fills overlap so thinly that a flattening would open a crack.
//!
//! Each fill is flattened on its inner side, so an overlap that is thinner than the flatness would
//! become a gap. A flattening never joins curves, so short curves keep the overlap. Curves that face
//! each other are therefore halved until their hulls are apart, or cross at an angle. Where they are
//! tangent, a *pinhole* as thin as the rounding remains, and a *patch* as thin as that covers it.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::FRAC_PI_4;

use super::box_index::{BoxIndex, grown};
use super::curve::{Curve, finest_tolerance, flatness, is_in_range, reversed};
use super::facing::{Facing, Piece};
use super::planar::{Point, bounds_of, distance_to_segment, extent_of, winding_of};
use super::subcurve::MAX_HALVINGS;

/// The halvings below the flatness that any path may take. Each curve adds [`WORK_PER_CURVE`].
const LEAST_WORK: usize = 1 << 18;
const WORK_PER_CURVE: usize = 256;

/// A crossing may move by this many flatnesses when its curves are flattened.
const SHORT_CRACK: f64 = 10.0;

/// Where an overlap is this many times the finest tolerance deep, round curves cross at an angle.
/// So it is not a contact that rounding has deepened.
const DEEP: f64 = 16.0;

/// Tangent curves cannot be told apart for a short way. Two that cannot for this fraction of their
/// outlines' size may be a seam.
const LONG_CONTACT: f64 = 0.05;

/// Outlines whose nonzero fill keeps its thin overlaps when they are flattened.
#[derive(Default)]
pub(super) struct Split {
    pub outlines: Vec<Vec<Curve>>,
    /// More outlines, which belong to the fill.
    pub patches: Vec<Vec<Curve>>,
    /// A point at which the fill has a pinhole without the patches.
    pub pinhole: Option<Point>,
}

/// Splits the curves of closed, noded outlines, or returns a point of a long stretch on which a gap
/// cannot be told from an overlap. The last `flattened` outlines have been flattened already,
/// so splitting does not help them. `scale` is as for [`flatness`].
pub(super) fn split_at_thin_overlaps(
    outlines: &[Vec<Curve>],
    flattened: usize,
    scale: f64,
) -> Result<Split, Point> {
    let curves = || outlines.iter().flatten();
    let mut split = Split::default();
    if curves().all(|curve| curve.0.len() == 2)
        || !curves().flat_map(Curve::control_points).all(is_in_range)
    {
        split.outlines = outlines.to_vec();
        return Ok(split);
    }
    let mut search = Search::new(outlines, flattened, scale);
    for one in 0..search.curves.len() {
        let (outline, curve) = search.curves[one];
        if curve.0.len() == 2 {
            continue;
        }
        let margin = search.outlines[outline].finest;
        let mut others = Vec::new();
        let bounds = grown(bounds_of(curve.control_points()), margin);
        search.index.for_each_intersecting(bounds, |other| {
            if other > one || search.curves[other].1.0.len() == 2 {
                others.push(other);
            }
        });
        for other in others {
            search.compare([one, other])?;
        }
    }
    split.outlines = vec![Vec::new(); outlines.len()];
    for (index, &(outline, curve)) in search.curves.iter().enumerate() {
        search.push_pieces(index, Piece::whole(curve), &mut split.outlines[outline]);
    }
    // Outlines that only touch get no patch, which would join two parts into one.
    for meeting in search.meetings.into_values() {
        if meeting.has_deep_overlap {
            split.patches.extend(meeting.patches);
            split.pinhole = split.pinhole.or(meeting.contact.map(|(_, point)| point));
        }
    }
    Ok(split)
}

/// The lengths by which an outline, or a pair of them, is judged.
#[derive(Clone, Copy)]
struct Scales {
    size: f64,
    flatness: f64,
    /// No piece is halved once it is this flat.
    finest: f64,
}

/// What is known about the places where two outlines face each other.
#[derive(Default)]
struct Meeting {
    /// The length along which they cannot be told apart within the fill, and a point there.
    contact: Option<(f64, Point)>,
    has_deep_overlap: bool,
    patches: Vec<Vec<Curve>>,
}

struct Search<'a> {
    /// Each curve, with the index of its outline.
    curves: Vec<(usize, &'a Curve)>,
    index: BoxIndex,
    outlines: Vec<Scales>,
    meetings: BTreeMap<[usize; 2], Meeting>,
    /// The pieces to halve, by their curve and their [number](Piece::number).
    halved: BTreeSet<(usize, u32)>,
    work_left: usize,
}

impl<'a> Search<'a> {
    fn new(outlines: &'a [Vec<Curve>], flattened: usize, scale: f64) -> Self {
        let whole = extent_of(outlines.iter().flatten().flat_map(Curve::control_points)).max(scale);
        let (mut curves, mut scales) = (Vec::new(), Vec::new());
        for (index, outline) in outlines.iter().enumerate() {
            let bounds = bounds_of(outline.iter().flat_map(Curve::control_points));
            let size = extent_of(bounds.into_iter());
            let mut finest = finest_tolerance(bounds[0]).max(finest_tolerance(bounds[1]));
            if index + flattened >= outlines.len() {
                finest = finest.max(flatness(size, size));
            }
            scales.push(Scales {
                size,
                flatness: flatness(whole, size).max(finest),
                finest,
            });
            curves.extend(outline.iter().map(|curve| (index, curve)));
        }
        let boxes = curves
            .iter()
            .map(|(_, curve)| bounds_of(curve.control_points()));
        Self {
            index: BoxIndex::new(boxes),
            work_left: LEAST_WORK + WORK_PER_CURVE * curves.len(),
            curves,
            outlines: scales,
            meetings: BTreeMap::new(),
            halved: BTreeSet::new(),
        }
    }

    /// Compares two curves, and fails if their outlines have a long contact.
    fn compare(&mut self, pair: [usize; 2]) -> Result<(), Point> {
        let [one, other] = pair.map(|curve| self.curves[curve].0);
        let [first, second] = [self.outlines[one], self.outlines[other]];
        let scales = Scales {
            size: first.size.min(second.size),
            flatness: first.flatness.max(second.flatness),
            finest: first.finest.max(second.finest),
        };
        let key = [one.min(other), one.max(other)];
        let mut meeting = self.meetings.remove(&key).unwrap_or_default();
        let [first, second] = pair.map(|curve| Piece::whole(self.curves[curve].1));
        self.separate(pair, [&first, &second], scales, &mut meeting)?;
        if let Some((length, point)) = meeting.contact
            && length > LONG_CONTACT * scales.size
        {
            return Err(point);
        }
        if meeting.has_deep_overlap || !meeting.patches.is_empty() {
            self.meetings.insert(key, meeting);
        }
        Ok(())
    }

    /// Halves two pieces until their hulls are apart or cross at an angle. Returns whether they
    /// have a thin overlap, and keeps the halvings only if they do.
    fn separate(
        &mut self,
        curves: [usize; 2],
        pieces: [&Piece; 2],
        scales: Scales,
        meeting: &mut Meeting,
    ) -> Result<bool, Point> {
        let Some(facing) = Facing::of(pieces, scales.finest) else {
            return Ok(false);
        };
        let coarser = usize::from(pieces[1].deviation > pieces[0].deviation);
        let piece = pieces[coarser];
        let is_flat = piece.deviation <= scales.flatness;
        let is_finest = piece.deviation <= scales.finest || piece.number >> MAX_HALVINGS > 0;
        let is_plain_crossing = || {
            facing.is_transversal()
                && facing.contact_length() <= SHORT_CRACK * scales.flatness
                && !facing.has_near_miss()
        };
        if facing.is_apart() || is_finest || (is_flat && is_plain_crossing()) {
            let may_meet = is_finest && !facing.is_apart();
            let needs_patch = may_meet && self.patch(&facing, scales, meeting);
            let between = facing.between().filter(|_| is_flat);
            // With fill on both sides of the two pieces, an overlap is filled at least twice.
            let overlap = between.filter(|&(point, width)| {
                f64::from(self.winding_at(point)) * width.signum() >= 2.0
            });
            meeting.has_deep_overlap |=
                overlap.is_some_and(|(_, width)| width.abs() > DEEP * scales.finest);
            return Ok(needs_patch || overlap.is_some());
        }
        if is_flat {
            let left = self.work_left.checked_sub(1);
            self.work_left = left.ok_or(piece.curve.ends()[0])?;
        }
        let mut overlaps = false;
        for half in &piece.halves() {
            let mut pieces = pieces;
            pieces[coarser] = half;
            overlaps |= self.separate(curves, pieces, scales, meeting)?;
        }
        if overlaps && is_flat {
            let with_parents = (0..=piece.number.ilog2()).map(|level| piece.number >> level);
            self.halved
                .extend(with_parents.map(|number| (curves[coarser], number)));
        }
        Ok(overlaps)
    }

    /// Adds a patch over two pieces that cannot be told apart, and returns whether they need one.
    /// Beside the fill's own edge they do not, since a pinhole there keeps no rectangle out.
    fn patch(&self, facing: &Facing, scales: Scales, meeting: &mut Meeting) -> bool {
        let (centre, radius) = (facing.middle(), SHORT_CRACK * scales.flatness);
        // Seams often run along the axes or the diagonals, so the points that are tried avoid those.
        let windings: [i32; 8] = std::array::from_fn(|step| {
            let (sin, cos) = ((step as f64 + 0.5) * FRAC_PI_4).sin_cos();
            self.winding_at([centre[0] + radius * cos, centre[1] + radius * sin])
        });
        let is_positive = windings.iter().all(|&winding| winding > 0);
        if !is_positive && !windings.iter().all(|&winding| winding < 0) {
            return false;
        }
        let strip = Vec::from_iter(facing.strip().windows(2).map(Curve::through));
        meeting
            .patches
            .push(if is_positive { strip } else { reversed(&strip) });
        if !facing.is_transversal() && facing.contact_length() > 0.0 {
            meeting.contact.get_or_insert((0.0, centre)).0 += facing.contact_length();
        }
        true
    }

    /// Returns the winding number of the true curves around a point.
    fn winding_at(&self, point: Point) -> i32 {
        let mut winding = 0;
        let ray = [point, [f64::INFINITY, point[1]]];
        self.index.for_each_intersecting(ray, |curve| {
            self.curves[curve].1.subdivide(|subcurve| {
                let [from, to] = subcurve.ends();
                let is_near = !subcurve.is_smallest
                    && distance_to_segment(point, from, to) < subcurve.deviation;
                winding += if is_near {
                    0
                } else {
                    winding_of(from, to, point)
                };
                is_near
            });
        });
        winding
    }

    fn push_pieces(&self, curve: usize, piece: Piece, out: &mut Vec<Curve>) {
        if !self.halved.contains(&(curve, piece.number)) {
            return out.push(piece.curve);
        }
        for half in piece.halves() {
            self.push_pieces(curve, half, out);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::seams::tests::largest_area;
    use super::super::{Geometry, parse_text, svg_path};
    use crate::Limits;

    /// Two halves of a 20×10 rectangle. The right one's arc passes through (12 − `depth`, 5).
    fn arcs(depth: f64) -> Geometry {
        let half = |x: f64, side: u8| {
            format!(
                "CURVEPOLYGON(COMPOUNDCURVE(CIRCULARSTRING(10 0,{x} 5,10 10),(10 10,{side} 10,{side} 0,10 0)))"
            )
        };
        let text = format!("MULTISURFACE({},{})", half(12.0, 0), half(12.0 - depth, 20));
        parse_text(&text, Limits::DEFAULT).unwrap()
    }

    fn path(data: &str) -> Geometry {
        svg_path::parse(data, Limits::DEFAULT).unwrap()
    }

    fn parabolas(depth: f64) -> Geometry {
        let x = 14.0 - 2.0 * depth;
        path(&format!("M0 0H10Q14 5 10 10H0Z M10 0H20V10H10Q{x} 5 10 0Z"))
    }

    fn assert_area(geometry: Geometry, expected: f64) {
        let area = largest_area(geometry);
        assert!((area - expected).abs() < 5e-3, "{area} for {expected}");
    }

    #[test]
    fn a_rectangle_crosses_a_thin_overlap_but_not_a_thin_gap() {
        for halves in [arcs, parabolas] {
            assert_area(halves(1.0), 200.0);
            for depth in [1e-2, 1e-3, 1e-4, 1e-5, 1e-7] {
                assert_area(halves(depth), 200.0);
                assert_area(halves(-depth), 100.0);
            }
        }
    }

    #[test]
    fn an_overlap_too_thin_to_keep_is_refused() {
        for halves in [arcs, parabolas] {
            assert!(halves(2e-9).into_shape().is_err());
        }
        let hole = "CURVEPOLYGON((0 0,20 0,20 20,0 20,0 0),CIRCULARSTRING(7 6,13 14,7 6))";
        let tangent = format!("MULTISURFACE({hole},((5 5,15 5,15 15,5 15,5 5)))");
        assert!(
            parse_text(&tangent, Limits::DEFAULT)
                .unwrap()
                .into_shape()
                .is_err()
        );
    }

    #[test]
    fn subpaths_may_overlap_up_to_a_tangent() {
        // The overlap thins to nothing at (12, 5), where both curves are upright.
        let pinched = "M0 0H10Q12 2.5 12 5Q12 7.5 10 10H0Z M10 0H20V10H10Q12 7 12 5Q12 3 10 0Z";
        assert_area(path(pinched), 200.0);
        let covered = "M0 0H20V20H0Z M7 6A5 5 0 0 0 13 14A5 5 0 0 0 7 6Z M5 5H15V15H5Z";
        assert_area(path(covered), 400.0);
    }

    #[test]
    fn an_overlap_is_kept_where_one_side_is_filled_twice() {
        let left = "M0 0H10Q14 5 10 10H0Z";
        assert_area(
            path(&format!("{left}{left}M10 0H20V10H10Q13.9999 5 10 0Z")),
            200.0,
        );
    }

    #[test]
    fn a_hole_may_overshoot_its_start() {
        assert_area(path("M0 0H20V20H0Z M10 5Q5 5 5 10H15Q15 5 9.99 5Z"), 200.0);
        assert_area(
            path("M0 0V20H20V0Z M15 5Q15 10 10 10V5.002L15 5.002Z"),
            200.0,
        );
    }

    #[test]
    fn an_arc_and_its_chords_leave_no_pinholes() {
        let corners = "14 -3,20 -3,20 3,14 3,14.8 1.4,15 0,14.8 -1.4,14 -3";
        let arc = "CIRCULARSTRING(14 -3,14.8 -1.4,14 3),(14 3,0 3,0 -3,14 -3)";
        let text = format!("MULTISURFACE(CURVEPOLYGON(COMPOUNDCURVE({arc})),(({corners})))");
        assert_area(parse_text(&text, Limits::DEFAULT).unwrap(), 120.0);
    }

    #[test]
    fn cusps_and_tangent_holes_are_no_overlaps() {
        let circle = "A5 5 0 0 0 10 10A5 5 0 0 0 0 10Z";
        assert_area(path(&format!("M0 0H20V20H0Z M0 10{circle}")), 200.0);
        let notch = "M0 0H30V20H20Q10 20 10 10Q10 20 0 20Z";
        assert_area(path(notch), 17.5 * 17.5);
    }
}
