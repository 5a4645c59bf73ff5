//! Helpers for the unit tests of the readers and writers.

use std::io::Cursor;

use inrect::grid::Rect;
use inrect_data::pixels::{PixelLayout, PixelRule, ReadOptions, Sample};

use super::decode::with_rows;
use super::ifd::{Directory, Field, Fields, TiffFile, Writer, tag};
use super::input::{Choice, Raster};
use super::metadata::Filter;
use super::picture::Picture;
use crate::diagnostic::Names;
use crate::output::Draft;
use crate::{Format, Limits, Result, Source};

/// Returns options with the default rule and limits.
pub fn options() -> ReadOptions<'static> {
    ReadOptions {
        rule: Box::leak(Box::new(PixelRule::default())),
        limits: Limits::DEFAULT,
        progress: &|_, _| (),
    }
}

pub fn rect(x: usize, y: usize, width: usize, height: usize) -> Rect {
    Rect {
        x,
        y,
        width,
        height,
    }
}

pub fn source(file: &[u8]) -> Source {
    Source::from_bytes("test", file.into())
}

pub fn raster(file: &[u8], format: Format) -> Result<Raster> {
    Raster::open(&source(file), format, Choice::default(), Limits::DEFAULT)
}

/// Returns the layout and all stored pixels of a raster.
pub fn decode_all(raster: &Raster) -> Result<(PixelLayout, Vec<u8>)> {
    with_rows(raster, options(), |rows| {
        let layout = rows.layout.clone();
        let pixels = rows.collect(rect(0, 0, layout.width, layout.height), options())?;
        Ok((layout, pixels))
    })
}

/// Returns the stored pixels of a file with one page.
pub fn pixels(file: &[u8], format: Format) -> Result<Vec<u8>> {
    Ok(decode_all(&raster(file, format)?)?.1)
}

/// Returns a picture with 8 bits a sample. A second or a fourth band is alpha.
pub fn picture(width: usize, bands: usize, pixels: &[u8]) -> Picture {
    let height = pixels.len() / width / bands;
    Picture {
        layout: PixelLayout {
            alpha: bands.is_multiple_of(2).then_some(bands - 1),
            ..PixelLayout::new(width, height, Sample::U8, bands, 8)
        },
        pixels: pixels.into(),
    }
}

/// Returns the filter for a crop of 30 by 20 pixels at (5, 7) in an image of 100 by 80.
pub fn crop_filter() -> Filter {
    Filter::new(rect(5, 7, 30, 20), [100, 80])
}

/// Returns the bytes that `write` puts into a draft.
pub fn written<T>(write: impl FnOnce(&Draft) -> Result<T>) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let draft = Draft::new(&folder.path().join("crop"), false).unwrap();
    write(&draft).unwrap();
    std::fs::read(draft.path()).unwrap()
}

/// Returns a little-endian TIFF with these fields, and with one strip.
pub fn tiff(values: impl IntoIterator<Item = (u16, Field)>, strip: &[u8]) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let mut writer = Writer::new(&mut file, false).unwrap();
    let offsets = vec![
        (tag::STRIP_OFFSETS, vec![writer.append(strip).unwrap()]),
        (tag::STRIP_BYTE_COUNTS, vec![strip.len() as u64]),
    ];
    let fields = Fields {
        further_descriptions: Vec::new(),
        values: values.into_iter().collect(),
        offsets,
        children: Vec::new(),
    };
    writer.finish(vec![fields]).unwrap();
    file.into_inner()
}

/// Calls `work` with a directory that has these fields.
pub fn with_directory<T>(
    values: impl IntoIterator<Item = (u16, Field)>,
    work: impl FnOnce(&Directory) -> T,
) -> T {
    let file = TiffFile::open(&source(&tiff(values, &[0]))).unwrap();
    work(&file.first_directory().unwrap())
}

/// Asserts that an outcome is an error whose message contains `words`.
#[track_caller]
pub fn assert_refused<T>(outcome: Result<T>, words: &str) {
    let Err(error) = outcome else {
        panic!("expected an error with {words:?}");
    };
    let message = error.worded(&Names);
    assert!(message.contains(words), "{message:?} lacks {words:?}");
}
