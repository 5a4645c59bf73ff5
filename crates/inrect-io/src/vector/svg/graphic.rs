//! A shape or a path as it is drawn, and the geometry that it gives.

use std::sync::Arc;

use inrect_data::geometry::curve::{Curve, flatten_with_hulls};
use inrect_data::geometry::planar::{bounds_of, distance};

use super::clip::Clip;
use super::colour::Paint;
use crate::vector::drawing::Place;
use crate::vector::{CurvedPolygon, Geometry, Point, Polygon};
use crate::{Limits, Result};

/// One rendering of a shape or a path, with its style resolved. An element that `use` shows several
/// times gives several.
pub(super) struct Graphic {
    pub id: Option<String>,
    pub name: Option<String>,
    /// The name of the Inkscape layer that it is on, or else of the outermost group that has one.
    pub layer: String,
    pub place: Place,
    /// The subpaths are in the coordinates of the results.
    pub subpaths: Vec<Vec<Curve>>,
    /// The box of its control points.
    pub bounds: [Point; 2],
    /// This is `None` if the fill is invisible, or if there is no area to fill.
    pub fill: Option<Paint>,
    /// Whether what lies under its fill shows through.
    pub is_translucent: bool,
    pub is_even_odd: bool,
    pub stroke: Option<Paint>,
    /// What its stroke covers. This is worked out only for obstacles.
    pub stroke_area: Vec<Polygon>,
    /// The clips that apply to it, from the outermost to the innermost.
    pub clips: Vec<Arc<Clip>>,
}

impl Graphic {
    /// Returns whether its stroke shows as a line. A stroke in the colour of the fill only makes
    /// the fill a little larger.
    pub fn is_outlined(&self) -> bool {
        self.stroke.is_some() && (self.stroke != self.fill || self.stroke == Some(Paint::Other))
    }

    /// Returns whether it is certain that no clip takes anything from it.
    pub fn is_whole(&self) -> bool {
        self.clips.iter().all(|clip| clip.shows(self.bounds))
    }

    /// Returns the area that it fills within its clips. `scale` is the size of the shape for which
    /// it is flattened, or 0 for its own size.
    pub fn area(&self, scale: f64, limits: Limits) -> Result<Geometry> {
        let filled = Geometry::filled(&self.subpaths, self.is_even_odd, scale, limits);
        Ok(clipped(
            filled.map_err(|error| error.within(self.place))?,
            self.bounds,
            &self.clips,
        ))
    }

    /// Returns its subpaths as lines, clipped by `clips`. A closed subpath becomes a polygon
    /// instead if `is_solid` accepts its bounding box.
    pub fn traced(
        &self,
        clips: &[Arc<Clip>],
        is_solid: impl Fn([Point; 2]) -> bool,
        scale: f64,
        limits: Limits,
    ) -> Result<Geometry> {
        let mut all = Geometry::default();
        for subpath in &self.subpaths {
            let bounds = bounds_of(subpath.iter().flat_map(Curve::control_points));
            let is_polygon = is_closed(subpath) && is_solid(bounds);
            let is_whole = clips.iter().all(|clip| clip.shows(bounds));
            if is_polygon
                && is_whole
                && let Some(curved) = CurvedPolygon::from_rings(&[vec![subpath]], scale, false)
            {
                all.add_curved(curved);
                continue;
            }
            let mut own = Geometry::default();
            let chords = flatten_with_hulls(
                std::slice::from_ref(subpath),
                scale,
                limits,
                &mut own.obstacles,
            )?;
            if is_polygon {
                own.polygons.push(chords);
            } else {
                own.lines
                    .extend(chords.into_iter().filter(|line| line.len() > 1));
            }
            let own = clipped(own, bounds, clips);
            all.polygons.extend(own.polygons);
            all.lines.extend(own.lines);
            all.obstacles.extend(own.obstacles);
            all.barrier = all.barrier.or(own.barrier);
        }
        Ok(all)
    }
}

/// Returns what the clips leave of a geometry. `bounds` is a box around the geometry.
pub(super) fn clipped(geometry: Geometry, bounds: [Point; 2], clips: &[Arc<Clip>]) -> Geometry {
    if clips.iter().any(|clip| clip.hides(bounds)) {
        return Geometry::default();
    }
    clips
        .iter()
        .filter(|clip| !clip.shows(bounds))
        .fold(geometry, |geometry, clip| clip.apply(geometry))
}

/// Returns whether a subpath ends where it starts. Relative coordinates add up with rounding
/// errors, so the ends need not be equal to the last digit.
fn is_closed(subpath: &[Curve]) -> bool {
    const ROUNDING: f64 = 1e-6;
    let [min, max] = bounds_of(subpath.iter().flat_map(Curve::control_points));
    distance(subpath[0].ends()[0], subpath[subpath.len() - 1].ends()[1])
        < ROUNDING * distance(min, max)
}
