//! The plot of a layer.

use inrect::polygon::{Ground, Obstacle};
use inrect_io::plot::{Colour, Plot};
use inrect_io::vector::{Point, Polygon, Shape};
use inrect_query::{Measure, Record};

use super::table;

#[derive(Default)]
pub struct Drawing {
    polygons: Vec<Polygon>,
    cuts: Vec<Obstacle>,
    /// With their areas.
    rectangles: Vec<([Point; 4], f64)>,
}

impl Drawing {
    pub fn new(Shape { polygons, cuts }: Shape, records: &[Record]) -> Self {
        let rectangles = records.iter().filter_map(|record| Some((record.outline()?, record.area())));
        Self { polygons, cuts, rectangles: rectangles.collect() }
    }

    pub fn extend(&mut self, more: Self) {
        self.polygons.extend(more.polygons);
        self.cuts.extend(more.cuts);
        self.rectangles.extend(more.rectangles);
    }

    pub fn plot(mut self, measure: &Measure, obstacles: &[Obstacle], is_y_down: bool) -> Plot {
        let mut obstacles = [obstacles, &self.cuts].concat();
        if let Some(ground) = measure.ground {
            self.gather(&mut obstacles, ground);
        }
        let along = |axis: usize| self.polygons.iter().flatten().flatten().map(move |point| point[axis]);
        let [min, max] = [f64::min, f64::max].map(|pick| [0, 1].map(|axis| along(axis).reduce(pick).unwrap_or(0.0)));
        let scale = measure.ground.map_or([1.0; 2], |ground| ground.scale_at(min[1].midpoint(max[1])));
        let mut plot = Plot::new(min, max, if is_y_down { 1.0 } else { -scale[1] / scale[0] });
        self.polygons.iter().for_each(|rings| plot.region(rings.iter().map(Vec::as_slice), Colour::INSIDE));
        obstacles.iter().for_each(|obstacle| plot.obstacle(obstacle));
        self.rectangles.iter().for_each(|&(corners, _)| plot.rectangle(corners, Colour::RESULT));
        let area = self.rectangles.iter().map(|(_, area)| area).sum();
        plot.explain(Colour::RESULT, &table::summary(self.rectangles.len(), area, measure.units.as_deref()));
        plot
    }

    /// Brings all that meets across the antimeridian side by side.
    fn gather(&mut self, obstacles: &mut [Obstacle], ground: Ground) {
        let rectangles = self.rectangles.iter().map(|(corners, _)| vec![corners.to_vec()]);
        let things = obstacles.iter().map(|obstacle| match obstacle {
            Obstacle::Polygon(rings) => rings.clone(),
            Obstacle::Line(points) => vec![points.clone()],
            Obstacle::Point(point) => vec![vec![*point]],
            _ => Vec::new(),
        });
        let mut others: Vec<Polygon> = rectangles.chain(things).collect();
        ground.unwrap_for_drawing(&mut self.polygons, &mut others);
        let mut others = others.into_iter();
        for ((corners, _), moved) in self.rectangles.iter_mut().zip(others.by_ref()) {
            corners.copy_from_slice(&moved[0]);
        }
        for (obstacle, mut moved) in obstacles.iter_mut().zip(others) {
            match obstacle {
                Obstacle::Polygon(rings) => *rings = moved,
                Obstacle::Line(points) => *points = moved.swap_remove(0),
                Obstacle::Point(point) => *point = moved[0][0],
                _ => {}
            }
        }
    }
}
