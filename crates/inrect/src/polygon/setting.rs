//! What is asked of one part.

use super::ground::{Ground, seam};
use super::limits::Limits;
use super::obstacles::Layer;
use super::region::Part;
use super::{Options, Point};
use crate::Error;

#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub part: &'a Part,
    pub options: &'a Options,
    pub limits: Limits,
    pub layers: &'a [Layer],
    pub ground: Option<Ground>,
    /// The y at which the local projection is true, and the lengths of a unit of x and of y there.
    pub latitude: f64,
    pub scale: [f64; 2],
}

impl<'a> Setting<'a> {
    pub fn new(
        part: &'a Part,
        options: &'a Options,
        limits: Limits,
        layers: &'a [Layer],
        ground: Option<Ground>,
    ) -> Self {
        let mut setting = Self { part, options, limits, layers, ground, latitude: 0.0, scale: options.scale };
        let middle = part.bounds.min[1].midpoint(part.bounds.max[1]);
        setting.project_at(options.fit.contains.map_or(middle, |[_, y]| y));
        setting
    }

    pub fn check_obstacles(&self) -> Result<(), Error> {
        self.layers.iter().try_for_each(|Layer { index, distance }| {
            let reach = distance / self.scale[1];
            index.check_between([self.part.bounds.min[1] - reach, self.part.bounds.max[1] + reach])
        })
    }

    pub fn project_at(&mut self, y: f64) {
        self.latitude = y.clamp(self.part.bounds.min[1], self.part.bounds.max[1]);
        let metres = self.ground.map_or([1.0; 2], |ground| ground.scale_at(self.latitude));
        self.scale = [0, 1].map(|axis| metres[axis] * self.options.scale[axis]);
    }

    /// The greatest share by which the projection's lengths are wrong at this y.
    pub fn distortion_at(&self, y: f64) -> f64 {
        self.ground.map_or(0.0, |ground| ground.distortion(self.latitude, [y; 2]))
    }

    /// The same, anywhere in the part.
    pub fn distortion(&self) -> f64 {
        let heights = [self.part.bounds.min[1], self.part.bounds.max[1]];
        self.ground.map_or(0.0, |ground| ground.distortion(self.latitude, heights))
    }

    /// The point to contain, on the part's own turn around the world.
    pub fn point(&self) -> Option<Point> {
        let [x, y] = self.options.fit.contains?;
        let middle = self.part.bounds.min[0].midpoint(self.part.bounds.max[0]);
        Some([x + self.ground.map_or(0.0, |ground| seam::shift_towards(x, middle, ground.period)), y])
    }

    pub fn area(&self) -> f64 {
        self.part.area * self.scale[0] * self.scale[1]
    }
}
