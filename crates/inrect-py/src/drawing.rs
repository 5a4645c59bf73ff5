//! The small picture that a result shows in a notebook.

use inrect_io::plot::{Colour, Drawing, Plot};
use inrect_query::digits::legend;
use inrect_query::geometry::{Point, Shape};
use inrect_query::{Limits, Query, Request, Result};
use pyo3::prelude::*;

use crate::regions::{Given, View};
use crate::spelling::exception;

/// The longer side, in pixels.
const EXTENT: f64 = 260.0;

/// Without a region, the rectangles alone are drawn.
#[pyfunction]
pub fn draw(
    region: Option<Given>,
    rectangles: Vec<[Point; 4]>,
    area: f64,
    units: Option<&str>,
    geographic: bool,
) -> PyResult<String> {
    let (view, words) = (region.as_ref().map(Given::view).transpose()?, legend(rectangles.len(), area, units));
    let mut plot = plot_of(view, rectangles, geographic).map_err(exception)?;
    plot.explain(Colour::RESULT, &words);
    Ok(String::from_utf8_lossy(&plot.into_svg().map_err(exception)?).into())
}

fn plot_of(region: Option<View>, rectangles: Vec<[Point; 4]>, geographic: bool) -> Result<Plot> {
    if let Some(mask) = region.and_then(View::mask) {
        let mut plot = Plot::of_mask(EXTENT, &*mask?);
        rectangles.into_iter().for_each(|corners| plot.rectangle(corners, Colour::RESULT));
        return Ok(plot);
    }
    let Some(region) = region else {
        let polygons = rectangles.iter().map(|corners| vec![corners.to_vec()]).collect();
        return Ok(Drawing::new(Shape { polygons, cuts: Vec::new() }, rectangles).plot(
            EXTENT,
            None,
            Vec::new(),
            false,
        ));
    };
    let (geometry, request) = (region.geometry()?, Request { geographic: Some(geographic), ..Request::default() });
    let ground = Query::new(request, Limits::DEFAULT)?.measure(&region.crs(&geometry))?.ground;
    Ok(Drawing::new(geometry.into_shape()?, rectangles).plot(EXTENT, ground, Vec::new(), false))
}
