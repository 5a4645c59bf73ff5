//! Searches many polygons that share one CRS, and whose options may differ.

use inrect_data::crs::{Crs, Space};
use inrect_data::geometry::Geometry;
use inrect_data::{Diagnostic, Error, Kind, Result};
use inrect_query::{Coordinates, Counted, Measure, Record, Session, Solution, Tally};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::IS_FULL;
use crate::call::{Call, Settings};
use crate::geometries::Texts;
use crate::reply::{Failure, Reply, reply_to, worded};

/// What `js/src/many.ts` adds to a call.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Batch {
    /// The distinct settings that the regions have. It is `None` if all have the shared ones.
    varied: Option<Vec<Settings>>,
    /// For each region, the index of its settings, or `None` if it is not to be searched.
    choices: Vec<Option<usize>>,
    /// Whether some regions are plain, while others are GeoJSON or have an SRID.
    is_mixed: bool,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Outcome {
    Found(Vec<Record>),
    Failed(Failure),
}

/// Returns the records or the failure of each region of the call. What is wrong with the shared
/// settings fails the whole call.
#[wasm_bindgen]
pub fn solve_many(call: &str, batch: &str) -> String {
    reply_to(|| {
        let (mut call, batch): (Call, Batch) =
            (serde_json::from_str(call)?, serde_json::from_str(batch)?);
        let regions = call.regions.take().unwrap_or_default();
        let mut geometries = regions.decode_each();
        let coordinates = regions.container(None)?.settle(&mut geometries, None);
        let prepare = |settings| Search::new(&call, settings, &coordinates, batch.is_mixed);
        let searches = match &batch.varied {
            None => vec![Ok(prepare(&call.shared)?)],
            Some(varied) => {
                call.layers(&call.shared, &call.request(&call.shared)?)?;
                grow_memory_for(varied.len());
                varied.iter().map(prepare).collect()
            }
        };

        let (mut solutions, mut tally) = (Vec::new(), Tally::default());
        for (index, (geometry, choice)) in geometries.into_iter().zip(&batch.choices).enumerate() {
            solutions.push(match choice.map(|choice| &searches[choice]) {
                None => Ok(Solution::default()),
                Some(Err(error)) => Err(error.clone()),
                Some(Ok(search)) => search.solve(geometry, &regions, index),
            });
        }
        let mut warnings = Vec::new();
        let refusals = finish(&searches, &call.shared, &mut warnings)?;
        let mut value = Vec::new();
        for (index, (solution, choice)) in solutions.into_iter().zip(&batch.choices).enumerate() {
            let refusal = choice.and_then(|choice| refusals[choice].clone());
            value.push(match refusal.map_or(solution, Err) {
                Ok(solution) => {
                    for warning in solution.warnings {
                        tally.add(index, warning);
                    }
                    Outcome::Found(solution.records)
                }
                Err(error) => Outcome::Failed(error.into()),
            });
        }
        warnings.extend(tally.take().into_iter().map(with_its_regions));
        Ok(Reply {
            value,
            warnings: worded(&warnings),
        })
    })
}

/// Grows the memory at once for this many searches. The allocator would do it a page at a time, and
/// each step may make the JavaScript engine collect its garbage.
fn grow_memory_for(searches: usize) {
    const BYTES_PER_SEARCH: usize = 8 << 10;
    const MOST_BYTES: usize = 512 << 20;
    let mut spare = Vec::<u8>::new();
    // If this fails, the memory merely grows in small steps.
    _ = spare.try_reserve_exact(searches.saturating_mul(BYTES_PER_SEARCH).min(MOST_BYTES));
    std::hint::black_box(spare);
}

/// The search of all regions that have the same settings.
struct Search {
    session: Session,
    measure: Measure,
}

impl Search {
    fn new(
        call: &Call,
        settings: &Settings,
        coordinates: &Coordinates,
        is_mixed: bool,
    ) -> Result<Self> {
        let session = call.session(settings)?;
        let request = session.request();
        session.check_for_polygons()?;
        if IS_FULL {
            request.stock(true)?;
        }
        let is_guessed = coordinates.crs.is_guessed();
        let is_in_degrees = matches!(coordinates.crs.space(), Space::LonLat { .. });
        let measure = if is_guessed && request.geographic.is_some() {
            session.measure(&Coordinates::default())?
        } else if is_mixed && is_in_degrees && request.crs.is_none() && request.geographic.is_none()
        {
            let cause = "some regions are in longitude and latitude, but others are plain";
            return Err(Error::new(cause)
                .advise("geographic", "takes all for degrees")
                .advise("planar", "takes all as they are"));
        } else {
            session.measure(coordinates)?
        };
        Ok(Self { session, measure })
    }

    fn solve(&self, geometry: Result<Geometry>, all: &Texts, index: usize) -> Result<Solution> {
        let geometry = geometry?;
        if let Some(srid) = geometry.srid
            && Crs::epsg(srid).conflicts_with(&self.measure.crs)
            && self.session.request().geographic.is_none()
        {
            return Err(Error::new("its CRS differs from that of the other regions"));
        }
        let (shape, key) = (
            geometry.into_shape()?,
            all.key(index, self.session.request()),
        );
        self.session
            .solve_feature(&shape, &self.measure, key.as_ref())
    }
}

/// Finishes each session, and returns the error that voids its results, if there is one. Fails if
/// that error is about a layer which all regions share.
fn finish(
    searches: &[Result<Search>],
    shared: &Settings,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<Option<Error>>> {
    let mut refusals = vec![None; searches.len()];
    for (search, refusal) in searches.iter().zip(&mut refusals) {
        let Ok(search) = search else { continue };
        match search.session.finish() {
            Ok(own) => {
                for warning in own {
                    if !warnings.contains(&warning) {
                        warnings.push(warning);
                    }
                }
            }
            Err(error) => match error.kind {
                Kind::Option(name) if !shared.options.contains_key(name) => *refusal = Some(error),
                _ => return Err(error),
            },
        }
    }
    Ok(refusals)
}

/// Says which regions a warning is about.
fn with_its_regions(
    Counted {
        warning,
        count,
        first,
    }: Counted,
) -> Diagnostic {
    let regions = match count {
        1 => format!("region {first}"),
        _ => format!("region {first} and {} more", count - 1),
    };
    warning.within(regions)
}
