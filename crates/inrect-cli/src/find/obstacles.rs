//! `--obstacles`: read once, for all inputs.

use std::path::Path;

use inrect_io::vector::{self, Request};
use inrect_io::{Format, Source};
use inrect_query::{Blockers, Result};

use crate::args::Find;
use crate::report::Report;

pub(super) fn read(path: &Path, args: &Find, report: &mut Report) -> Result<Blockers> {
    let source = Source::new(path)?;
    let format = inrect_io::detect(&source)?;
    let request = Request {
        layer: args.polygons.obstacles_layer.as_deref(),
        as_obstacles: true,
        snap: args.polygons.snap.filter(|_| format == Format::Dxf),
        guess_crs: !args.polygons.planar && !args.polygons.geographic,
        ..Request::plain(args.input.limits())
    };
    let mut layer = vector::open(&source, format, request)?;
    if format == Format::Points {
        layer.notes.push("a list of x,y is one ring; for separate points, write WKT or GeoJSON".into());
    }
    let name = path.to_string_lossy();
    report.file(&name, |entry| {
        layer.notes.iter().for_each(|note| entry.note(&name, note));
        Ok(())
    });
    Blockers::new(layer.geometries()?, layer.crs)
}
