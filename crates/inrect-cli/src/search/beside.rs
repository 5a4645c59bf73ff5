//! Obstacles, and lines to align to: read once, for all inputs.

use inrect_io::vector::{self, Request, SvgUnits};
use inrect_io::{Format, Source};
use inrect_query::{Beside, Result, Role};

use crate::args::{LayerPath, Regions};
use crate::report::Report;

pub(super) fn read_all(args: &Regions, report: &mut Report) -> Result<Vec<Beside>> {
    let read_one = |(role, given): (Role, LayerPath)| {
        let name = given.layer.iter().fold(given.path.display().to_string(), |path, layer| format!("{path}#{layer}"));
        let outcome = Source::new(&given.path)
            .and_then(|source| read(role, &name, &source, given.layer.as_deref(), args, report));
        outcome.map_err(|error| error.within(given.path.display()).of_option(role.option()))
    };
    args.polygons.beside().into_iter().map(read_one).collect()
}

fn read(
    role: Role,
    name: &str,
    source: &Source,
    layer: Option<&str>,
    args: &Regions,
    report: &mut Report,
) -> Result<Beside> {
    let format = inrect_io::detect(source)?;
    let request = Request {
        layer,
        as_obstacles: true,
        snap: args.polygons.snap.filter(|_| matches!(format, Format::Dxf | Format::Svg)),
        svg_units: if format == Format::Svg { SvgUnits::of(&args.pixels.request()) } else { SvgUnits::Any },
        guess_crs: !args.polygons.planar && !args.polygons.geographic,
        ..Request::plain(args.input.limits())
    };
    let mut layer = vector::open(source, format, request)?;
    if format == Format::Points {
        layer.notes.push("a list of x,y is one ring; for separate points or a line, write WKT or GeoJSON".into());
    }
    report.file(name, |entry| {
        layer.notes.iter().for_each(|note| entry.note(name, note));
        Ok(())
    });
    Beside::new(role, Some(name.into()), layer.geometries()?, layer.crs)
}
