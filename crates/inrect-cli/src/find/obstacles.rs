//! `--obstacles`: read once, for all inputs.

use std::path::Path;

use inrect_io::crs::Crs;
use inrect_io::question::Blockers;
use inrect_io::vector::{self, Request, next_batch};
use inrect_io::{Error, Format, Result, Source};
use rayon::prelude::*;

use crate::args::Find;
use crate::report::Report;

/// Any bad obstacle is an error, since an answer that ignored it would be wrong.
pub(super) fn read(path: &Path, args: &Find, report: &mut Report) -> Result<(Blockers, Crs)> {
    let source = Source::new(path)?;
    let format = Format::detect(&source)?;
    let request = Request {
        layer: args.polygons.obstacles_layer.as_deref(),
        as_obstacles: true,
        snap: args.polygons.snap.filter(|_| format == Format::Dxf),
        limits: args.input.limits(),
        attributes: false,
        guess_crs: !args.polygons.planar && !args.polygons.geographic,
    };
    let (mut layer, mut geometries) = (vector::open(&source, format, request)?, Vec::new());
    if format == Format::Points {
        layer.notes.push("a list of x,y is one ring; for separate points, write WKT or GeoJSON".into());
    }
    let name = path.to_string_lossy();
    report.file(&name, |entry| {
        layer.notes.iter().for_each(|note| entry.note(&name, note));
        Ok(())
    });
    loop {
        let batch = match next_batch(&mut layer.records) {
            (_, Some(error)) => return Err(error),
            (batch, None) if batch.is_empty() => return Ok((Blockers::new(geometries)?, layer.crs)),
            (batch, None) => batch,
        };
        for geometry in batch.into_par_iter().map(|record| record.decode().geometry).collect::<Vec<_>>() {
            geometries.push(geometry.map_err(|error| error.within(format_args!("feature {}", geometries.len())))?);
        }
    }
}

/// Nothing is reprojected, so obstacles in another CRS would silently miss every region.
pub(super) fn check_crs(obstacles: &Crs, region: &Crs) -> Result<()> {
    if obstacles.conflicts_with(region) {
        return Err(Error::new(format!(
            "the region is in {} and --obstacles in {}: reproject one of them",
            region.name(),
            obstacles.name()
        )));
    }
    Ok(())
}
