//! Times the solver alone on the features of a file, taken as planar, and prints the seconds for each feature.
//!
//! usage: time-layer FILE ANGLE

use std::hint::black_box;

use inrect::polygon::{self, Options, Region};
use inrect_io::vector::{self, Request};
use inrect_io::{Format, Limits, Source};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, file, angle] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: time-layer FILE ANGLE".into());
    };
    let source = Source::new(file.as_ref())?;
    let layer = vector::open(
        &source,
        Format::detect(&source)?,
        Request {
            layer: None,
            as_obstacles: false,
            snap: None,
            limits: Limits::DEFAULT,
            attributes: false,
            guess_crs: false,
        },
    )?;
    let features =
        layer.records.map(|record| record?.decode().geometry?.into_polygons()).collect::<Result<Vec<_>, _>>()?;
    let options = Options::new().angles(angle.parse()?);
    let solve = |polygons| polygon::find(&Region::new(polygons)?, &options);
    let (seconds, answers) =
        inrect_benches::time(|| black_box(&features).iter().map(solve).collect::<Result<Vec<_>, _>>());
    println!("{}", seconds / answers?.len() as f64);
    Ok(())
}
