//! Points and vectors in the plane, in plain floating point.

pub type Point = [f64; 2];

/// A polygon's rings. The first is its shell, and the others are its holes.
pub type Polygon = Vec<Vec<Point>>;

pub fn vector_between(from: Point, to: Point) -> Point {
    [to[0] - from[0], to[1] - from[1]]
}

pub fn dot(one: Point, other: Point) -> f64 {
    one[0] * other[0] + one[1] * other[1]
}

/// Returns the point that the homogeneous coordinates (x·w, y·w, w) stand for.
pub fn to_cartesian([x, y, weight]: [f64; 3]) -> Point {
    [x / weight, y / weight]
}

pub fn distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

/// Returns twice the signed area of a triangle, which is positive if `point` is left of the line
/// from `a` to `b`. The result is rounded, so its sign may be wrong for nearly collinear points.
pub fn orient2d(a: Point, b: Point, point: Point) -> f64 {
    (b[0] - a[0]) * (point[1] - a[1]) - (b[1] - a[1]) * (point[0] - a[0])
}

/// Returns what an edge adds to a point's winding number. That is 1 if it rises through the ray to
/// the point's right, −1 if it falls through it, and otherwise 0.
pub fn winding_of(from: Point, to: Point, point: Point) -> i32 {
    let is_rising = to[1] > from[1];
    let crosses = (from[1] <= point[1]) != (to[1] <= point[1])
        && (orient2d(from, to, point) > 0.0) == is_rising;
    i32::from(crosses) * if is_rising { 1 } else { -1 }
}

/// Returns twice the area of a ring, which is positive if the ring runs counter-clockwise. The last
/// point may or may not repeat the first.
pub fn twice_signed_area(ring: &[Point]) -> f64 {
    ring.windows(2)
        .map(|edge| orient2d(ring[0], edge[0], edge[1]))
        .sum()
}

pub fn distance_to_segment(point: Point, a: Point, b: Point) -> f64 {
    let along = (point[0] - a[0]) * (b[0] - a[0]) + (point[1] - a[1]) * (b[1] - a[1]);
    let fraction = if along > 0.0 {
        (along / distance(a, b).powi(2)).min(1.0)
    } else {
        0.0
    };
    distance(
        point,
        [0, 1].map(|axis| a[axis] + fraction * (b[axis] - a[axis])),
    )
}

/// Returns the least and the greatest corner of the points' bounding box. Without points, the least
/// corner is +∞ and the greatest is −∞.
pub fn bounds_of(points: impl Iterator<Item = Point>) -> [Point; 2] {
    let all = [[f64::INFINITY; 2], [f64::NEG_INFINITY; 2]];
    points.fold(all, |[min, max], [x, y]| {
        [
            [min[0].min(x), min[1].min(y)],
            [max[0].max(x), max[1].max(y)],
        ]
    })
}

/// Returns the longer side of the points' bounding box, or 0 if there are no points.
pub fn extent_of(points: impl Iterator<Item = Point>) -> f64 {
    let [min, max] = bounds_of(points);
    (max[0] - min[0]).max(max[1] - min[1]).max(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_signed_area_follows_the_direction_of_the_ring() {
        let mut ring = vec![[1.0, 1.0], [5.0, 1.0], [5.0, 4.0], [1.0, 4.0]];
        assert_eq!(twice_signed_area(&ring), 24.0);
        ring.push(ring[0]);
        ring.reverse();
        assert_eq!(twice_signed_area(&ring), -24.0);
    }

    #[test]
    fn the_distance_to_a_segment_stops_at_its_ends() {
        let (a, b) = ([0.0, 0.0], [4.0, 0.0]);
        assert_eq!(distance_to_segment([2.0, 3.0], a, b), 3.0);
        assert_eq!(distance_to_segment([7.0, 4.0], a, b), 5.0);
        assert_eq!(distance_to_segment([3.0, 4.0], a, a), 5.0);
    }
}
