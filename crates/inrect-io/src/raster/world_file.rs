//! World files: six numbers beside an image that put it on a map.

use std::io::Write;
use std::path::{Path, PathBuf};

use inrect::grid::Rect;

use super::orientation::Orientation;
use super::{Georeference, Grid, gdal_number};
use crate::crs::Crs;
use crate::error::quoted;
use crate::format::extension_of;
use crate::output::Draft;
use crate::{Error, Format, Result, Source, text};

/// The world file of an image. As in GDAL, it speaks of the pixels as they are stored, whatever the EXIF orientation.
#[derive(Clone, Debug)]
pub struct WorldFile {
    /// For map x and map y: the value at the centre of the first pixel, and the change for a column and for a row.
    transform: [[f64; 3]; 2],
    orientation: Orientation,
    stored_size: [usize; 2],
}

impl WorldFile {
    /// The one that is read for this image.
    pub fn path_beside(image: &Path) -> Option<PathBuf> {
        candidates(image).find(|path| path.is_file())
    }

    /// Whether one at this path, once written, is the one that is read for this image.
    pub fn would_place(path: &Path, image: &Path) -> bool {
        candidates(image).find(|candidate| candidate == path || candidate.is_file()).is_some_and(|first| first == path)
    }

    /// Where one is written for this image. No other name hides this one.
    pub fn path_for(image: &Path) -> PathBuf {
        image.with_extension(&extensions(image)[0])
    }

    /// `rect` is in the coordinates of the mask, and its pixels are stored as the image's are.
    pub fn write_for_crop(&self, rect: Rect, draft: &Draft) -> Result<()> {
        let [width, height] = self.stored_size;
        let Rect { x: columns, y: rows, .. } = self.orientation.stored(rect, width, height)?;
        write(moved(self.transform, columns as f64, rows as f64), draft)
    }

    pub fn write_for_map(map: &Georeference, draft: &Draft) -> Result<()> {
        write(moved(map.transform, 0.5, 0.5), draft)
    }
}

fn write([[x, x_by_column, x_by_row], [y, y_by_column, y_by_row]]: [[f64; 3]; 2], draft: &Draft) -> Result<()> {
    let lines = [x_by_column, y_by_column, x_by_row, y_by_row, x, y].map(|number| format!("{number}\n"));
    draft.checked(draft.file().write_all(lines.concat().as_bytes()).map_err(Error::from))
}

/// Puts a grid on the map by the world file beside its source, if there is one.
pub(super) fn apply(source: &Source, crs: impl FnOnce() -> Result<Crs>, mut grid: Grid) -> Result<Grid> {
    let Some(path) = source.file().and_then(WorldFile::path_beside) else { return Ok(grid) };
    let fault = |error: Error| error.within(format_args!("mend or remove its world file {}", path.display()));
    let transform = read(&path).map_err(fault)?;
    let orientation = grid.orientation;
    let stored_size = orientation.swapped([grid.image.mask.width(), grid.image.mask.height()]);
    let from_corner = moved(transform, -0.5, -0.5);
    grid.georeference =
        Some(Georeference { transform: orientation.shown_transform(from_corner, stored_size), crs: crs()? });
    grid.world_file = Some(WorldFile { transform, orientation, stored_size });
    Ok(grid)
}

/// The paths that are tried, in order.
fn candidates(image: &Path) -> impl Iterator<Item = PathBuf> {
    let in_both_cases = extensions(image).into_iter().flat_map(|lower| [lower.clone(), lower.to_uppercase()]);
    in_both_cases.map(|extension| image.with_extension(extension))
}

/// The extensions that an image's world file may have, in the order in which they are tried.
fn extensions(image: &Path) -> Vec<String> {
    let extension = extension_of(image);
    let mut letters = extension.chars();
    let (Some(first), Some(last)) = (letters.next(), letters.next_back()) else { return vec!["wld".into()] };
    let (short, long) = (format!("{first}{last}w"), format!("{extension}w"));
    match Format::named(&extension) {
        // GDAL looks for no other name beside these.
        Some(Format::Pnm) => vec!["wld".into(), short, long],
        Some(Format::Jpeg) => vec![short, long, "jpw".into(), "wld".into()],
        _ => vec![short, long, "wld".into()],
    }
}

fn read(path: &Path) -> Result<[[f64; 3]; 2]> {
    /// Times the side of the largest image, a number up to this is still finite.
    const GREATEST: f64 = 1e290;
    let source = Source::new(path)?;
    let bytes = source.bytes()?;
    let text = text::decode(&bytes)?;
    let number = |(line, words): (usize, &str)| {
        let word = words.split_whitespace().next().unwrap_or_default();
        let number = gdal_number(word).filter(|number| number.abs() <= GREATEST);
        number.ok_or_else(|| Error::on_line(line, format!("{} is no number that fits a map", quoted(word))))
    };
    let mut entries: Vec<_> = text::filled_lines(&text).take(6).collect();
    // With several lines, what follows a line's first word is a comment.
    if let [(line, words)] = entries[..] {
        entries = words.split_whitespace().take(6).map(|word| (line, word)).collect();
    }
    let numbers: Vec<f64> = entries.into_iter().map(number).collect::<Result<_>>()?;
    let [x_by_column, y_by_column, x_by_row, y_by_row, x, y] = numbers[..] else {
        return Err(Error::new(format!("six numbers are needed, and it has {}", numbers.len())));
    };
    if x_by_column * y_by_row == x_by_row * y_by_column {
        return Err(Error::new("it gives a pixel no area"));
    }
    Ok([[x, x_by_column, x_by_row], [y, y_by_column, y_by_row]])
}

/// The same transform, for pixels that are counted from another point.
pub(super) fn moved(transform: [[f64; 3]; 2], columns: f64, rows: f64) -> [[f64; 3]; 2] {
    transform.map(|[origin, by_column, by_row]| [origin + columns * by_column + rows * by_row, by_column, by_row])
}
