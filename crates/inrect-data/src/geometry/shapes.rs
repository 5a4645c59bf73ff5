//! What a reader returns for one feature, and the region that a search takes from it.

use inrect::polygon::{self, Obstacle};

use super::curve::{Curve, flatten_on_both_sides, flatten_with_hulls};
use super::planar::bounds_of;
use super::seams::Seamless;
use super::thin_overlap::split_at_thin_overlaps;
use super::{CurvedPolygon, Point, Polygon, Side};
use crate::digits::rounded;
use crate::{Error, Limits, Result};

/// Any geometry or collection of geometries. Only its straight polygons keep their z values.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Geometry {
    pub polygons: Vec<Polygon>,
    /// For each of `polygons`, the z of every point, ring after ring. A polygon without z values has
    /// an empty list, or none if no later polygon has any.
    pub heights: Vec<Vec<f64>>,
    /// The polygons that keep their curves. Each comes with the number of straight `polygons` that
    /// precede it in the input.
    pub curved: Vec<(usize, CurvedPolygon)>,
    pub lines: Vec<Vec<Point>>,
    pub points: Vec<Point>,
    /// Obstacles that belong to this geometry, such as the lines drawn on a part, and the [hull
    /// lines](super::curve::flatten_with_hulls) of flattened curves.
    pub obstacles: Vec<Obstacle>,
    /// The geometry's own obstacles that keep their curves.
    pub curved_obstacles: Vec<CurvedPolygon>,
    /// An estimate of the vertices that the curves read so far may be flattened to.
    pub flattened_vertices: u64,
    /// Whether it is a collection. A collection may hold anything, so its points and lines are no
    /// error.
    pub is_collection: bool,
    /// A point of a curve that would wrongly part two of the polygons, if they were searched. As
    /// obstacles they are still right.
    pub barrier: Option<Point>,
    /// The EPSG code that PostGIS puts into WKT and WKB.
    pub srid: Option<u32>,
}

/// A region to search. Its fields mean the same as in a [`Geometry`].
#[derive(Clone, Debug, Default)]
pub struct Shape {
    pub polygons: Vec<Polygon>,
    pub heights: Vec<Vec<f64>>,
    pub curved: Vec<(usize, CurvedPolygon)>,
    pub obstacles: Vec<Obstacle>,
    pub curved_obstacles: Vec<CurvedPolygon>,
}

impl Shape {
    /// Returns all polygons in the input's order, with the curved ones as `flatten` gives them.
    pub fn polygons_with(&self, flatten: impl FnMut(&CurvedPolygon) -> Polygon) -> Vec<Polygon> {
        merged(self.polygons.clone(), &self.curved, flatten)
    }

    /// Returns the rings of a straight polygon with x, y and z, or `None` if it has no z values.
    pub fn rings_with_heights(&self, polygon: usize) -> Option<Vec<Vec<[f64; 3]>>> {
        let mut heights = self.heights.get(polygon)?.iter();
        let mut lifted = |&[x, y]: &Point| Some([x, y, *heights.next()?]);
        let rings = self.polygons[polygon].iter();
        rings
            .map(|ring| ring.iter().map(&mut lifted).collect())
            .collect()
    }

    /// Returns the polygons and the obstacles, flattened for a picture.
    pub fn into_drawn(self) -> (Vec<Polygon>, Vec<Obstacle>) {
        let mut obstacles = self.obstacles;
        obstacles.extend(
            self.curved_obstacles
                .iter()
                .map(|polygon| Obstacle::Polygon(polygon.drawn())),
        );
        (
            merged(self.polygons, &self.curved, CurvedPolygon::drawn),
            obstacles,
        )
    }

    /// Returns a box around the polygons. It holds the control points of their curves, so it may be
    /// larger than needed.
    pub fn bounds(&self) -> [Point; 2] {
        let curved = self.curved.iter().flat_map(|(_, polygon)| polygon.bounds());
        bounds_of(
            self.polygons
                .iter()
                .flatten()
                .flatten()
                .copied()
                .chain(curved),
        )
    }

    /// Returns the vertices of the polygons. A curve has vertices only at its ends.
    pub fn vertices(&self) -> impl Iterator<Item = Point> {
        let curved = self
            .curved
            .iter()
            .flat_map(|(_, polygon)| polygon.vertices());
        self.polygons
            .iter()
            .flatten()
            .flatten()
            .copied()
            .chain(curved)
    }
}

/// Puts the flattened `curved` polygons in their places among the `straight` ones.
fn merged<T>(
    straight: Vec<T>,
    curved: &[(usize, CurvedPolygon)],
    mut flatten: impl FnMut(&CurvedPolygon) -> T,
) -> Vec<T> {
    let (mut all, mut straight, mut taken) = (Vec::new(), straight.into_iter(), 0);
    for (preceding, polygon) in curved {
        all.extend(straight.by_ref().take(preceding - taken));
        all.push(flatten(polygon));
        taken = *preceding;
    }
    all.extend(straight);
    all
}

impl Geometry {
    /// Returns the area that some outlines fill, by the even-odd or the nonzero rule. `scale` is the
    /// size of the shape for which it is flattened, or 0 for its own size.
    pub fn filled(
        outlines: &[Vec<Curve>],
        is_even_odd: bool,
        scale: f64,
        limits: Limits,
    ) -> Result<Self> {
        let mut geometry = Self::default();
        if let Some(curved) = CurvedPolygon::from_fill(outlines, is_even_odd, scale) {
            geometry.add_curved(curved);
            limits.check_vertices(geometry.vertex_count())?;
            return Ok(geometry);
        }
        let mut seamless = Seamless::new(outlines, is_even_odd, limits)?;
        // By the even-odd rule an overlap is a gap anyway.
        if !is_even_odd {
            match split_at_thin_overlaps(&seamless.outlines, 0, scale) {
                Ok(split) => seamless.outlines = [split.outlines, split.patches].concat(),
                Err(crack) => geometry.barrier = Some(crack),
            }
        }
        let outlines = &seamless.outlines;
        let rings = flatten_with_hulls(outlines, scale, limits, &mut geometry.obstacles)?;
        let has_hull_lines = !geometry.obstacles.is_empty();
        if has_hull_lines
            && !is_even_odd
            && (rings.len() > 1
                || seamless.has_shared_curves
                || polygon::fill(&rings, false)? != polygon::fill(&rings, true)?)
        {
            // The outlines may overlap, and a curve with fill on both sides must not become an obstacle.
            // The true boundary lies where the fills of the two one-sided flattenings differ.
            let mut both = Vec::new();
            for rings in flatten_on_both_sides(outlines, scale, limits)? {
                both.extend(polygon::fill(&rings, false)?.into_iter().flatten());
            }
            let bands = polygon::fill(&both, true)?.into_iter();
            geometry.obstacles = bands.map(Obstacle::Polygon).collect();
        }
        geometry.add_filled(rings, is_even_odd)?;
        Ok(geometry)
    }

    /// Adds the polygons that straight rings fill together, by the even-odd or the nonzero rule.
    fn add_filled(&mut self, rings: Vec<Vec<Point>>, is_even_odd: bool) -> Result<()> {
        // The solver fills a single ring by its winding number anyway, so the ring keeps every
        // vertex.
        if rings.len() == 1 && !is_even_odd {
            self.polygons.push(rings);
        } else {
            self.polygons.extend(polygon::fill(&rings, is_even_odd)?);
        }
        Ok(())
    }

    /// Adds a straight polygon with the z of each point, ring after ring. Unless every point has
    /// one, the polygon has none.
    pub fn add_polygon(&mut self, rings: Polygon, heights: Vec<f64>) {
        if !heights.is_empty() && heights.len() == rings.iter().map(Vec::len).sum::<usize>() {
            self.heights.resize(self.polygons.len(), Vec::new());
            self.heights.push(heights);
        }
        self.polygons.push(rings);
    }

    /// Adds curved polygons after all the polygons that are there.
    pub fn add_curved(&mut self, polygons: impl IntoIterator<Item = CurvedPolygon>) {
        self.curved.extend(
            polygons
                .into_iter()
                .map(|polygon| (self.polygons.len(), polygon)),
        );
    }

    /// Adds everything in another geometry to this one's obstacles.
    pub fn add_as_obstacles(&mut self, other: Self) {
        self.obstacles.extend(other.obstacles);
        self.obstacles
            .extend(other.polygons.into_iter().map(Obstacle::Polygon));
        self.obstacles
            .extend(other.lines.into_iter().map(Obstacle::Line));
        self.obstacles
            .extend(other.points.into_iter().map(Obstacle::Point));
        self.curved_obstacles.extend(
            other
                .curved
                .into_iter()
                .map(|(_, polygon)| polygon)
                .chain(other.curved_obstacles),
        );
    }

    /// Flattens all curves, for an operation that knows only straight edges.
    ///
    /// The result may be used as a region or as an obstacle. So each polygon is flattened on its
    /// interior side, and its flattening on the exterior side is added as an obstacle.
    pub fn into_straight(mut self) -> Self {
        if !self.heights.is_empty() {
            self.heights.resize(self.polygons.len(), Vec::new());
            self.heights = merged(self.heights, &self.curved, |_| Vec::new());
        }
        self.polygons = merged(
            self.polygons,
            &std::mem::take(&mut self.curved),
            |polygon| {
                for ring in polygon.flattened(Side::Exterior) {
                    self.obstacles
                        .push(Obstacle::Line([&ring[..], &ring[..1]].concat()));
                }
                polygon.flattened(Side::Interior)
            },
        );
        self.obstacles.extend(
            self.curved_obstacles
                .drain(..)
                .map(|polygon| Obstacle::Polygon(polygon.flattened(Side::Exterior))),
        );
        self
    }

    pub fn has_polygons(&self) -> bool {
        !self.polygons.is_empty() || !self.curved.is_empty()
    }

    /// Fails if it has a barrier, and so cannot be searched.
    pub fn check_barrier(&self) -> Result<()> {
        if let Some(point) = self.barrier {
            let [x, y] = point.map(|coordinate| rounded(coordinate, 9));
            return Err(Error::new(format!(
                "its polygons overlap or meet along a curve near ({x}, {y}): dissolve them into one, or convert \
                 the curves to straight edges"
            )));
        }
        Ok(())
    }

    /// Returns the region to search. Fails on a point or a line that is not in a collection, and
    /// on a barrier.
    pub fn into_shape(self) -> Result<Shape> {
        self.check_barrier()?;
        let kind = if self.lines.iter().any(|line| !line.is_empty()) {
            Some("line")
        } else {
            self.points.first().map(|_| "point")
        };
        match kind {
            Some(kind) if !self.is_collection => Err(Error::new(format!(
                "the geometry is a {kind}, which has no area: a polygon is needed"
            ))),
            _ => Ok(Shape {
                polygons: self.polygons,
                heights: self.heights,
                curved: self.curved,
                obstacles: self.obstacles,
                curved_obstacles: self.curved_obstacles,
            }),
        }
    }

    /// Fails if the geometry states an SRID other than `srid`, which is that of the first geometry
    /// in its layer.
    pub fn ensure_srid(self, srid: Option<u32>) -> Result<Self> {
        if self.srid.is_some() && self.srid != srid {
            return Err(Error::new("its SRID differs from the first geometry's"));
        }
        Ok(self)
    }

    /// Returns the vertices of the polygons, lines and points. A curve has vertices only at its
    /// ends.
    pub fn vertices(&self) -> impl Iterator<Item = Point> {
        let straight = self
            .polygons
            .iter()
            .flatten()
            .chain(&self.lines)
            .flatten()
            .chain(&self.points);
        straight.copied().chain(
            self.curved
                .iter()
                .flat_map(|(_, polygon)| polygon.vertices()),
        )
    }

    /// Returns the count that the limit on vertices applies to. A curve counts as the vertices that
    /// a search may flatten it to.
    pub fn vertex_count(&self) -> u64 {
        let straight: usize = self
            .polygons
            .iter()
            .flatten()
            .chain(&self.lines)
            .map(Vec::len)
            .sum();
        let curved: u64 = self
            .curved
            .iter()
            .map(|(_, polygon)| polygon.edge_count())
            .sum();
        (straight + self.points.len()) as u64 + curved
    }
}

/// Returns whether a point is within the range of longitudes and latitudes.
pub fn is_lon_lat([lon, lat]: Point) -> bool {
    /// Files often hold numbers such as 180.00000000000006.
    const ROUNDING: f64 = 1.0 + 1e-9;
    lon.abs() <= 180.0 * ROUNDING && lat.abs() <= 90.0 * ROUNDING
}

/// Guesses whether points without a CRS are in degrees. They must be close together but far from 0,
/// and the first must be in range, with a longitude of up to 360. A plot of land in degrees is like
/// that, and a drawing in metres seldom is.
pub fn looks_like_lon_lat(points: impl Iterator<Item = Point>) -> bool {
    const GREATEST_EXTENT: f64 = 0.1;
    const LEAST_OFFSET: f64 = 1.0;
    let mut points = points.peekable();
    let Some(&[x, y]) = points.peek().filter(|&&[x, y]| is_lon_lat([x / 2.0, y])) else {
        return false;
    };
    let [min, max] = bounds_of(points);
    (0..2).all(|axis| max[axis] - min[axis] < GREATEST_EXTENT) && x.hypot(y) > LEAST_OFFSET
}

/// Returns the error for a type of geometry that is valid but is not read.
pub fn unsupported_type(name: &str) -> Error {
    Error::new(format!("{name} is not supported: convert it to polygons"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::parse_text;

    fn parse(text: &str) -> Geometry {
        parse_text(text, Limits::DEFAULT).unwrap()
    }

    #[test]
    fn a_line_is_no_region_unless_it_is_in_a_collection() {
        assert!(parse("LINESTRING(0 0,1 1)").into_shape().is_err());
        let shape = parse("GEOMETRYCOLLECTION(LINESTRING(0 0,1 1))").into_shape();
        assert!(shape.unwrap().polygons.is_empty());
        let shape = parse("GEOMETRYCOLLECTION(CIRCULARSTRING(0 0,1 1,2 0))").into_shape();
        assert!(shape.unwrap().obstacles.is_empty());
    }

    #[test]
    fn flattened_polygons_keep_their_order_and_gain_an_obstacle() {
        let text = "MULTISURFACE(((0 0,1 0,1 1,0 0)),CURVEPOLYGON(CIRCULARSTRING(5 0,7 0,5 0)),\
                    ((9 0,10 0,10 1,9 0)))";
        let geometry = parse(text).into_straight();
        let starts = geometry.polygons.iter().map(|rings| rings[0][0][0]);
        assert_eq!(Vec::from_iter(starts), [0.0, 5.0, 9.0]);
        assert_eq!((geometry.curved.len(), geometry.obstacles.len()), (0, 1));
    }

    #[test]
    fn heights_stay_with_their_polygon_when_curves_are_flattened() {
        let text = "MULTISURFACE Z(CURVEPOLYGON(CIRCULARSTRING(5 0 9,7 0 9,5 0 9)),\
                    ((0 0 1,1 0 2,1 1 3)))";
        let heights = parse(text).into_straight().heights;
        assert_eq!(heights, [vec![], vec![1.0, 2.0, 3.0]]);
    }

    #[test]
    fn a_geometry_may_omit_its_layers_srid_but_not_contradict_it() {
        assert!(parse("POINT(1 2)").ensure_srid(Some(4326)).is_ok());
        assert!(
            parse("SRID=3857;POINT(1 2)")
                .ensure_srid(Some(4326))
                .is_err()
        );
    }
}
