//! Searches one polygon.

use inrect_data::geometry::{Geometry, Polygon};
use inrect_data::{Error, Result};
use inrect_query::{Coordinates, Geometries, Record, Session, Value};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::IS_FULL;
use crate::call::Call;
use crate::geometries::Texts;
use crate::reply::{Reply, reply_to};

/// Searches the region that the call itself holds, or else its sheet or disc.
#[wasm_bindgen]
pub fn solve_shape(call: &str) -> String {
    reply_to(|| {
        let mut call: Call = serde_json::from_str(call)?;
        let session = call.session(&call.shared)?;
        let request = session.request();
        if IS_FULL && let Some(stock) = request.stock(call.regions.is_some())? {
            call.regions = Some(Texts {
                texts: vec![stock.wkt],
                ..Texts::default()
            });
        }
        let texts = call.regions.unwrap_or_default();
        let Geometries { list, coordinates } = texts.decode(request)?;
        let Ok([geometry]) = <[Geometry; 1]>::try_from(list) else {
            return Err(Error::new(
                "a region is one feature: findMany searches those of a collection",
            ));
        };
        solve_alone(&session, geometry, &coordinates, texts.key(0, request))
    })
}

/// Searches a polygon whose coordinates need not pass through text. In `rings`, each ring is its
/// number of points, and then their x and y. `heights` has the z of every point, or is empty.
#[wasm_bindgen]
pub fn solve_rings(call: &str, mut rings: &[f64], heights: Vec<f64>) -> String {
    let mut polygon = Polygon::new();
    while let Some(ring) = rings
        .split_off_first()
        .and_then(|&count| rings.split_off(..2 * count as usize))
    {
        polygon.push(ring.as_chunks().0.into());
    }
    let geometry = Geometry {
        polygons: vec![polygon],
        heights: vec![heights],
        ..Geometry::default()
    };
    reply_to(|| {
        let session = Call::session_of(call)?;
        if IS_FULL {
            session.request().stock(true)?;
        }
        solve_alone(&session, geometry, &Coordinates::default(), None)
    })
}

fn solve_alone(
    session: &Session,
    geometry: Geometry,
    coordinates: &Coordinates,
    key: Option<Value>,
) -> Result<Reply<Vec<Record>>> {
    let measure = session.measure(coordinates)?;
    let mut solution = session.solve_feature(&geometry.into_shape()?, &measure, key.as_ref())?;
    solution.warnings.extend(session.finish()?);
    Ok(Reply::of(solution))
}
