//! The built-in table with the properties of every EPSG and ESRI code.
//!
//! `scripts/make_crs_table.py` writes `table.bin` and `fingerprints.bin`, and describes their
//! layout. The fingerprints hardly compress, so only the feature `full` includes them.

use std::sync::LazyLock;

use inrect::polygon::Spacing;

use super::projection::Checksum;
use super::properties::{CrsKind, DatumShape, Properties, Unit};
use super::{Cylinder, Ellipsoid, IS_FULL};

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let fingerprints = IS_FULL.then_some(TableReader(include_bytes!("fingerprints.bin")));
    Table::read(&mut TableReader(include_bytes!("table.bin")), fingerprints)
});

/// A profile stores its kind as an index into this list.
pub const KINDS: [CrsKind; 3] = [CrsKind::LonLat, CrsKind::WebMercator, CrsKind::Projected];
/// A profile stores a position in this list, counted from 1, or 0 if its projection is not
/// cylindrical.
pub const SPACINGS: [Spacing; 3] = [Spacing::Even, Spacing::SphericalMercator, Spacing::Mercator];

/// The two registers share one range of numbers, in which ESRI's start here.
const ESRI_START: u32 = 1_000_000;

/// Returns the properties of a code, if it is in the table.
pub fn properties(authority: &str, number: u32) -> Option<Properties> {
    let code = match authority {
        "EPSG" if number < ESRI_START => number,
        "ESRI" => number.checked_add(ESRI_START)?,
        _ => return None,
    };
    let run = TABLE.runs[..TABLE.runs.partition_point(|run| run.first <= code)].last()?;
    let place = (code - run.first) as usize;
    if place >= run.count {
        return None;
    }
    let profile = &TABLE.profiles[run.profile];
    let sum = match run.checksums.get(place) {
        Some(&bytes) => Some(u32::from_le_bytes(bytes)),
        None if profile.kind == CrsKind::LonLat => None,
        // Without fingerprints, each code counts as a projection of its own. Checksums that are
        // one step apart would count as equal.
        None => Some(2 * code),
    };
    let projection = sum.map(|sum| Checksum {
        sum,
        is_listed: true,
    });
    Some(Properties {
        datum: Some(run.datum),
        projection,
        ..profile.clone()
    })
}

/// Returns the EPSG codes of one kind in rising order, on one datum or else on any.
pub fn epsg_codes(kind: CrsKind, datum: Option<u32>) -> impl Iterator<Item = u32> {
    let runs = TABLE.runs.iter().filter(move |run| {
        run.first < ESRI_START
            && TABLE.profiles[run.profile].kind == kind
            && datum.is_none_or(|datum| datum == run.datum)
    });
    runs.flat_map(|run| run.first..run.first + run.count as u32)
}

/// Returns the number of the datum whose name has this hash.
pub fn datum(name_hash: u32) -> Option<u32> {
    let place = TABLE
        .datums
        .binary_search_by_key(&name_hash, |&(hash, _)| hash)
        .ok()?;
    Some(TABLE.datums[place].1)
}

struct Table {
    /// The properties that many codes share: a kind, a unit, a datum's shape and perhaps a
    /// cylinder.
    profiles: Vec<Properties>,
    runs: Vec<CodeRun>,
    /// The hash of each name of a datum, with the datum's number, sorted by hash.
    datums: Vec<(u32, u32)>,
}

/// Consecutive codes that differ only in their projections.
struct CodeRun {
    first: u32,
    count: usize,
    profile: usize,
    datum: u32,
    checksums: &'static [[u8; 4]],
}

impl Table {
    fn read(reader: &mut TableReader, mut fingerprints: Option<TableReader>) -> Self {
        let units = reader.list(|reader| (reader.text(), reader.real()));
        let datum_shapes = reader.list(|reader| DatumShape {
            ellipsoid: Ellipsoid {
                radius: reader.real(),
                flattening: reader.real(),
            },
            meridian: reader.real(),
        });
        let profiles = reader.list(|reader| {
            let kind = KINDS[reader.number()];
            let (name, size) = &units[reader.number()];
            let unit = if kind == CrsKind::LonLat {
                Unit::angle(name, *size)
            } else {
                Unit::length(name, *size)
            };
            let datum_shape = Some(datum_shapes[reader.number()]);
            let spacing = reader.number().checked_sub(1).map(|place| SPACINGS[place]);
            let cylinder = spacing.map(|spacing| Cylinder {
                spacing,
                scale: reader.real(),
                equator: reader.real(),
            });
            Properties {
                kind,
                unit: Some(unit),
                datum_shape,
                datum: None,
                projection: None,
                cylinder,
            }
        });
        let mut end = 0;
        let runs = reader.list(|reader| {
            let first = end + reader.number();
            let count = reader.number();
            let profile = reader.number();
            let datum = reader.number() as u32;
            let projected = if profiles[profile].kind == CrsKind::LonLat {
                0
            } else {
                count
            };
            end = first + count;
            CodeRun {
                first: first as u32,
                count,
                profile,
                datum,
                checksums: match &mut fingerprints {
                    Some(reader) => reader.take(4 * projected).as_chunks().0,
                    None => &[],
                },
            }
        });
        let mut hash = 0;
        let datums = fingerprints.map_or(Vec::new(), |mut reader| {
            reader.list(|reader| {
                hash += reader.number() as u32;
                (hash, reader.number() as u32)
            })
        });
        Self {
            profiles,
            runs,
            datums,
        }
    }
}

/// Reads the values of the two files. The table is built in, so a damaged one is a bug and panics.
struct TableReader(&'static [u8]);

impl TableReader {
    fn take(&mut self, count: usize) -> &'static [u8] {
        let (taken, rest) = self.0.split_at(count);
        self.0 = rest;
        taken
    }

    /// Reads a whole number that is stored seven bits to a byte, the lowest bits first.
    fn number(&mut self) -> usize {
        let byte = usize::from(self.take(1)[0]);
        if byte < 128 {
            byte
        } else {
            byte - 128 + 128 * self.number()
        }
    }

    fn real(&mut self) -> f64 {
        f64::from_le_bytes(self.take(8).as_chunks().0[0])
    }

    fn text(&mut self) -> String {
        let length = self.number();
        String::from_utf8_lossy(self.take(length)).into()
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.number()).map(|_| item(self)).collect()
    }
}
