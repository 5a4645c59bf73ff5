//! The CRS of a layer that is written.
//!
//! A CRS that the format would misstate is refused, so that no output reads back in the wrong
//! place. A format that holds no CRS at all only gives a warning.

use std::io::Write;
use std::path::PathBuf;

use crate::crs::{Crs, Space};
use crate::output::Draft;
use crate::raster::sidecars::stale::other_owner;
use crate::{Diagnostic, Error, Result, definitions, prj};

/// How a format stores a CRS.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum CrsSupport {
    /// It stores none. Nobody expects a CRS of a drawing.
    Nothing,
    /// Other programs take any coordinates in it for longitude and latitude on WGS 84.
    LonLat,
    /// It stores a name, for which a code alone is enough.
    Name,
    /// It stores a code and a definition. GDAL needs the definition unless the code is EPSG's.
    Definition,
    /// It stores a definition in PROJJSON. Its writer fails if it cannot make one.
    ProjJson,
    /// A definition goes into a `.prj` beside the file.
    Prj,
}

/// What must happen to the output's `.prj` when the output is committed.
pub(super) enum PrjAction {
    Untouched,
    Write(Box<Draft>),
    Remove(PathBuf),
}

/// Fails if the format cannot hold the CRS. Returns warnings on how the output reads back.
pub(super) fn check(crs: &Crs, crs_support: CrsSupport, draft: &Draft) -> Result<Vec<Diagnostic>> {
    let name = crs.name();
    if crs_support == CrsSupport::Nothing || crs_support == CrsSupport::Prj && draft.is_stream() {
        let is_on_ground = crs.space() != Space::Planar && !crs.is_taken_as_planar();
        let effect = if is_on_ground {
            ", and the output reads back as planar, with other areas"
        } else {
            ""
        };
        if crs.says_nothing() {
            return Ok(Vec::new());
        }
        return Ok(vec![Diagnostic::warning(format!(
            "this output holds no CRS, so {name} is lost{effect}; .gpkg and .geojson keep it"
        ))]);
    }
    let is_defined = crs.says_nothing() || definition_of(crs).is_some();
    let is_listed_by_epsg =
        crs.is_listed() && crs.code().is_some_and(|code| code.authority == "EPSG");
    let cause = match crs_support {
        _ if crs.is_partial() => {
            "the input's CRS could not be read in full, so the output would not be on the map"
                .into()
        }
        CrsSupport::LonLat if !crs.says_nothing() && crs.conflicts_with(&Crs::epsg(4326)) => {
            format!(
                "this format is always in WGS 84, and cannot hold {name}: write .geojson or .gpkg"
            )
        }
        CrsSupport::Definition | CrsSupport::Prj
            if !is_defined && (crs_support == CrsSupport::Prj || !is_listed_by_epsg) =>
        {
            format!(
                "this format needs a definition of {name}, and there is none at hand: \
                 write .geojson"
            )
        }
        _ if crs.is_taken_as_planar() => {
            let text =
                format!("the output is in {name}, so it reads back with the same areas only with ");
            return Ok(vec![Diagnostic::warning(text).mention("planar")]);
        }
        _ => return Ok(Vec::new()),
    };
    Err(Error::new(cause).of_output(draft.destination()))
}

/// Returns the WKT to write for a CRS: the input's own, or else that of its EPSG code.
fn definition_of(crs: &Crs) -> Option<String> {
    let of_code = || definitions::wkt1(crs).map(definitions::without_shift);
    crs.wkt()
        .map(String::from)
        .or_else(of_code)
        .filter(|_| !crs.says_nothing())
}

impl PrjAction {
    /// Decides what to do with the `.prj` beside a table. An old `.prj` would be taken to describe
    /// the new table, so it is replaced or removed, unless it belongs to another file or is no
    /// CRS at all.
    pub fn for_table(crs: &Crs, table: &Draft) -> Result<Self> {
        if table.is_stream() {
            return Ok(Self::Untouched);
        }
        let (output, old) = (table.destination(), prj::path_beside(table.destination()));
        let [usual, _] = prj::candidates(output);
        let (path, definition) = (old.clone().unwrap_or(usual), definition_of(crs));
        if old.is_none() && definition.is_none() {
            return Ok(Self::Untouched);
        }
        if let Some(other) = old.as_ref().and_then(|old| other_owner(old, output)) {
            let is_same = definition.is_some() && !prj::read_file(&path, true)?.conflicts_with(crs);
            let (path, other) = (path.display(), other.display());
            let cause = format!(
                "{path} belongs to {other}, and would give it another CRS: choose another name"
            );
            return if is_same {
                Ok(Self::Untouched)
            } else {
                Err(Error::new(cause).of_output(output))
            };
        }
        if old.is_some() && !prj::is_about_a_crs(&path) {
            let cause = format!(
                "{} is not WKT, and would be taken to describe the table: choose another name",
                path.display()
            );
            return Err(Error::new(cause).of_output(output));
        }
        let draft = table.sibling(&path)?;
        let Some(definition) = definition else {
            return Ok(Self::Remove(path));
        };
        draft.checked(
            draft
                .file()
                .write_all(definition.as_bytes())
                .map_err(Error::from),
        )?;
        Ok(Self::Write(Box::new(draft)))
    }

    pub fn commit(self) -> Result<()> {
        match self {
            Self::Untouched => Ok(()),
            Self::Write(draft) => draft.commit(),
            Self::Remove(path) => {
                std::fs::remove_file(&path).map_err(|error| Error::from(error).of_output(&path))
            }
        }
    }
}
