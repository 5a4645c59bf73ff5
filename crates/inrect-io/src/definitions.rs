//! Full WKT 1 definitions of EPSG codes, which some file formats need.
//!
//! The definitions take megabytes, so they are kept out of `inrect_data::crs`, which is also built
//! for the web. That module has a compact table with just enough to measure and compare.

use crate::crs::Crs;
use crate::crs::wkt::Node;

/// Returns the definition of the CRS with this EPSG code.
pub fn of_code(code: u16) -> Option<&'static str> {
    crate::native::definition_of(code)
}

/// Returns the definition to write for an EPSG code. Some of the definitions have since been
/// corrected in the register, as our own table shows, and would put a file in the wrong place.
pub fn current(code: u16) -> Option<&'static str> {
    of_code(code).filter(|wkt| {
        // The register has given some codes a new name for their datum, which moves nothing. A name
        // that is unknown matches every datum on its ellipsoid.
        let defined = Crs::from_wkt(&wkt.replacen("DATUM[\"", "DATUM[\"any ", 1));
        let is_contradicted = defined.identity().is_some_and(|own| own.code.is_none());
        !(is_contradicted && Crs::epsg(code.into()).is_listed())
    })
}

/// Returns the first geographic CRS whose datum has this EPSG code.
pub fn with_datum(code: u16) -> Option<Node<'static>> {
    geographic().find(|crs| {
        crs.child(&["DATUM"])
            .is_some_and(|datum| has_code(datum, code))
    })
}

/// Returns the `SPHEROID` node with this EPSG code.
pub fn ellipsoid(code: u16) -> Option<Node<'static>> {
    geographic()
        .filter_map(|crs| crs.child(&["DATUM"])?.child(&["SPHEROID"]))
        .find(|&node| has_code(node, code))
}

/// Returns the `PRIMEM` node with this EPSG code.
pub fn prime_meridian(code: u16) -> Option<Node<'static>> {
    geographic()
        .filter_map(|crs| crs.child(&["PRIMEM"]))
        .find(|&node| has_code(node, code))
}

/// Returns the `UNIT` node with this EPSG code.
pub fn unit(code: u16) -> Option<Node<'static>> {
    all()
        .filter_map(|crs| crs.child(&["UNIT"]))
        .find(|&node| has_code(node, code))
}

/// Removes the `TOWGS84` node from a definition. The definitions of codes carry that datum shift,
/// and writing it would bind the output to a shift that the input never named.
pub fn without_shift(wkt: &str) -> String {
    let parts = wkt
        .split_once(",TOWGS84[")
        .and_then(|(before, rest)| Some([before, rest.split_once(']')?.1]));
    parts.map_or_else(|| wkt.into(), |parts| parts.concat())
}

/// Returns a CRS's definition in WKT 1: the file's own, or else that of its EPSG code.
pub fn wkt1(crs: &Crs) -> Option<&str> {
    let of_its_code = || {
        let code = crs.code().filter(|code| code.authority == "EPSG")?;
        current(code.id.parse().ok()?)
    };
    crs.wkt()
        .filter(|wkt| is_wkt1(wkt))
        .or_else(|| of_its_code().filter(|wkt| is_wkt1(wkt)))
}

/// Returns the file's own definition of a CRS, if that is in WKT 2.
pub fn wkt2(crs: &Crs) -> Option<&str> {
    crs.wkt().filter(|wkt| wkt.contains('[') && !is_wkt1(wkt))
}

fn is_wkt1(wkt: &str) -> bool {
    Node::first(wkt).is(&[
        "GEOGCS",
        "PROJCS",
        "GEOCCS",
        "VERT_CS",
        "LOCAL_CS",
        "COMPD_CS",
        "FITTED_CS",
    ])
}

fn all() -> impl Iterator<Item = Node<'static>> {
    (0..=u16::MAX).filter_map(of_code).map(Node::first)
}

fn geographic() -> impl Iterator<Item = Node<'static>> {
    (0..=u16::MAX)
        .filter_map(of_code)
        .filter(|wkt| wkt.starts_with("GEOGCS"))
        .map(Node::first)
}

fn has_code(node: Node, code: u16) -> bool {
    node.id().is_some_and(|(_, id)| id.parse() == Ok(code))
}
