//! How two pieces of curves that run in opposite directions lie to each other.

use super::curve::Curve;
use super::planar::{Point, distance, distance_to_segment, dot, orient2d, vector_between};

/// A curve, or a part that results from halving it.
pub(super) struct Piece {
    pub curve: Curve,
    /// The whole curve is 1, and the halves of piece n are 2n and 2n + 1.
    pub number: u32,
    pub deviation: f64,
}

impl Piece {
    pub fn whole(curve: &Curve) -> Self {
        Self::new(curve.clone(), 1)
    }

    fn new(curve: Curve, number: u32) -> Self {
        Self {
            deviation: curve.deviation(),
            curve,
            number,
        }
    }

    pub fn halves(&self) -> [Self; 2] {
        let [first, second] = self.curve.split(0.5);
        [(first, 0), (second, 1)].map(|(half, at)| Self::new(half, 2 * self.number + at))
    }

    /// Returns the sides of the control polygon. Every tangent's direction lies between theirs.
    fn legs(&self) -> impl Iterator<Item = Point> + Clone {
        let controls = self.curve.control_points();
        let sides = controls.clone().zip(controls.skip(1));
        sides
            .filter(|(from, to)| from != to)
            .map(|(from, to)| vector_between(from, to))
    }
}

/// Two pieces, measured along the longer one's chord and to its left.
pub(super) struct Facing<'a> {
    /// The longer one comes first.
    pieces: [&'a Piece; 2],
    origin: Point,
    direction: Point,
    length: f64,
    /// The ends of the shorter chord in those coordinates, in ascending order.
    ends: [Point; 2],
    /// The pieces may meet where their chords are within this distance.
    reach: f64,
}

impl<'a> Facing<'a> {
    /// Returns `None` if the pieces nowhere run in opposite directions.
    pub fn of(pieces: [&'a Piece; 2], rounding: f64) -> Option<Self> {
        if leg_pairs(pieces).all(|(one, other)| dot(one, other) >= 0.0) {
            return None;
        }
        let chords = pieces.map(|piece| piece.curve.ends());
        let lengths = chords.map(|[start, end]| distance(start, end));
        let longer = usize::from(lengths[1] > lengths[0]);
        let ([origin, end], length) = (chords[longer], lengths[longer]);
        let direction = if length > 0.0 {
            vector_between(origin, end).map(|part| part / length)
        } else {
            [1.0, 0.0]
        };
        let [one, other] = chords[1 - longer].map(|point| {
            let offset = vector_between(origin, point);
            [
                dot(direction, offset),
                orient2d([0.0; 2], direction, offset),
            ]
        });
        Some(Self {
            pieces: [pieces[longer], pieces[1 - longer]],
            origin,
            direction,
            length,
            ends: if one[0] <= other[0] {
                [one, other]
            } else {
                [other, one]
            },
            reach: pieces[0].deviation + pieces[1].deviation + rounding,
        })
    }

    /// Returns the part of the shorter chord that is beside the longer one, give or take a margin.
    fn beside(&self, margin: f64) -> Option<[Point; 2]> {
        let [first, last] = self.ends;
        let range = [first[0].max(-margin), last[0].min(self.length + margin)];
        let slope = (last[1] - first[1]) / (last[0] - first[0]);
        let clipped = |end: usize| match range[end] - self.ends[end][0] {
            0.0 => self.ends[end],
            step => [range[end], self.ends[end][1] + step * slope],
        };
        (range[0] <= range[1]).then(|| [0, 1].map(clipped))
    }

    /// Returns whether their hulls are sure not to meet.
    pub fn is_apart(&self) -> bool {
        self.beside(self.reach)
            .is_none_or(|[[_, one], [_, other]]| {
                one.min(other) > self.reach || one.max(other) < -self.reach
            })
    }

    /// Returns whether no tangent of one is parallel to a tangent of the other. Their flattenings
    /// then cross at most once.
    pub fn is_transversal(&self) -> bool {
        let mut turns = leg_pairs(self.pieces).map(|(one, other)| orient2d([0.0; 2], one, other));
        turns.clone().all(|turn| turn > 0.0) || turns.all(|turn| turn < 0.0)
    }

    /// Returns an upper bound on the length along which they are side by side and within reach.
    pub fn contact_length(&self) -> f64 {
        self.beside(0.0).map_or(0.0, |[first, last]| {
            (last[0] - first[0]) * (2.0 * self.reach / (last[1] - first[1]).abs()).min(1.0)
        })
    }

    /// Returns whether one ends within reach of the other, but not at an end of that.
    pub fn has_near_miss(&self) -> bool {
        let [one, other] = self.pieces.map(|piece| piece.curve.ends());
        [(one, other), (other, one)]
            .into_iter()
            .any(|(ends, chord)| {
                ends.into_iter().any(|end| {
                    !chord.contains(&end)
                        && distance_to_segment(end, chord[0], chord[1]) <= self.reach
                })
            })
    }

    /// Returns the middle of the shorter chord.
    pub fn middle(&self) -> Point {
        let [start, end] = self.pieces[1].curve.ends();
        [0, 1].map(|axis| start[axis].midpoint(end[axis]))
    }

    /// Returns a closed, counter-clockwise ring around the shorter chord. It holds every point at
    /// which the pieces may meet.
    pub fn strip(&self) -> [Point; 5] {
        let [start, end] = self.pieces[1].curve.ends();
        let chord = vector_between(start, end);
        let (sin, cos) = chord[1].atan2(chord[0]).sin_cos();
        let corner = |[x, y]: Point, along: f64, left: f64| {
            let [along, left] = [along, left].map(|sign| 2.0 * sign * self.reach);
            [
                x + (along * cos - left * sin),
                y + (along * sin + left * cos),
            ]
        };
        let first = corner(start, -1.0, -1.0);
        [
            first,
            corner(end, 1.0, -1.0),
            corner(end, 1.0, 1.0),
            corner(start, -1.0, 1.0),
            first,
        ]
    }

    /// Returns a point that is sure to lie between them, and their distance there. That is positive
    /// if each is on the other's left.
    pub fn between(&self) -> Option<(Point, f64)> {
        let [first, last] = self.beside(0.0)?;
        let [along, width] = [0, 1].map(|axis| first[axis].midpoint(last[axis]));
        let [longer, shorter] = self.pieces.map(|piece| piece.deviation);
        let across = (width + (longer - shorter) * width.signum()) / 2.0;
        let ([x, y], [cos, sin]) = (self.origin, self.direction);
        let point = [
            x + (along * cos - across * sin),
            y + (along * sin + across * cos),
        ];
        (first[0] < last[0] && width.abs() > self.reach).then_some((point, width))
    }
}

fn leg_pairs([one, other]: [&Piece; 2]) -> impl Iterator<Item = (Point, Point)> + Clone {
    one.legs()
        .flat_map(move |leg| other.legs().map(move |other| (leg, other)))
}
