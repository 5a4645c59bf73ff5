//! Reads the pixels of a TIFF page, either into a mask on all cores or as rows in order.

use std::sync::atomic::{AtomicU64, Ordering};

use inrect::grid::Rect;
use inrect_data::pixels::{MaskBuilder, MaskRows, PixelLayout, ReadOptions, ValueKind};
use rayon::prelude::*;

use super::chunks::{ChunkReader, RowBatches};
use super::geo;
use super::image::StoredImage;
use super::layout::{is_white_is_zero, layout, palette, to_layout_samples};
use super::page::PageFiles;
use crate::raster::grid::StoredGrid;
use crate::raster::ifd::tag::{self, photometric};
use crate::raster::input::Raster;
use crate::raster::rows::Rows;
use crate::{Error, Result};

/// Returns the mask of a page, and the georeference in its tags.
pub fn read(raster: &Raster, options: ReadOptions) -> Result<StoredGrid> {
    let files = PageFiles::open(raster)?;
    let mut page = files.page(options.limits)?;
    if options.rule.meaning != ValueKind::Colours && is_white_is_zero(&page.image) {
        page.image.photometric = photometric::BLACK_IS_ZERO;
    }
    let place = geo::place(&page.directory)?;
    let grid = page.image.grid;
    let mut notes = Vec::new();
    let mut builder = MaskBuilder::new(layout(&page, &mut notes)?, options)?;

    let total = (grid.width * grid.height) as u64 * (1 + u64::from(page.mask.is_some()));
    let done = AtomicU64::new(0);
    let advance =
        |pixels: usize| (options.progress)(done.fetch_add(pixels as u64, Ordering::Relaxed), total);
    let row_groups = builder.row_groups(grid.chunk_height).into_par_iter();
    // The error that is reported is the first in the image, whatever the number of threads.
    let fault = row_groups
        .enumerate()
        .find_map_first(|(row, mask_rows)| fill(&page.image, row, mask_rows, &advance).err());
    if let Some(error) = fault {
        return Err(error);
    }
    if let Some(mask) = &page.mask {
        apply_mask(mask, builder.whole(), &advance).map_err(|error| error.within("the mask"))?;
    }

    Ok(StoredGrid {
        image: builder.finish()?,
        notes,
        orientation: page.orientation,
        georeference: place,
    })
}

/// Calls `work` with the stored rows of a page, without its mask.
pub fn with_rows<T>(
    raster: &Raster,
    options: ReadOptions,
    work: impl FnOnce(Rows) -> Result<T>,
) -> Result<T> {
    let files = PageFiles::open(raster)?;
    let page = files.page(options.limits)?;
    let mut layout = PixelLayout {
        has_mask: false,
        ..layout(&page, &mut Vec::new())?
    };
    // GDAL adds a colour map to a grey image without changing its photometric interpretation, and
    // then displays it as a palette.
    if page.image.photometric == photometric::BLACK_IS_ZERO && layout.bands == 1 {
        layout.palette = palette(
            &page.directory.integers(tag::COLOUR_MAP)?,
            page.image.coding.bits,
        )
        .ok();
    }
    let mut reader = RowBatches::new(
        &page.image,
        Rect {
            x: 0,
            y: 0,
            width: layout.width,
            height: layout.height,
        },
    );
    let mut batch = Vec::new();
    let mut start = 0;
    let mut converted = Vec::new();
    let next = |row: &mut [u8]| {
        if start == batch.len() {
            (batch, start) = (reader.next_batch(1)?.ok_or_else(Error::cut_off)?, 0);
        }
        row.copy_from_slice(to_layout_samples(
            &page.image,
            &mut batch[start..][..reader.row_bytes()],
            &mut converted,
        )?);
        start += reader.row_bytes();
        Ok(())
    };
    work(Rows {
        layout,
        next: Box::new(next),
    })
}

/// Decodes one row of strips or tiles into the mask.
fn fill(
    image: &StoredImage,
    row: usize,
    mut mask_rows: MaskRows,
    advance: &impl Fn(usize),
) -> Result<()> {
    const ROWS_BETWEEN_REPORTS: usize = 256;
    let (grid, mut converted) = (image.grid, Vec::new());
    for column in 0..grid.across() {
        let mut chunk = ChunkReader::open(image, column, row)?;
        let x = column * grid.chunk_width;
        let rows = grid.rows_in(row);
        for y in 0..rows {
            mask_rows.put(
                x,
                y,
                to_layout_samples(image, chunk.next_row()?, &mut converted)?,
            )?;
            if y % ROWS_BETWEEN_REPORTS == 0 {
                advance(ROWS_BETWEEN_REPORTS.min(rows - y) * grid.chunk_width.min(grid.width - x));
            }
        }
        chunk.finish()?;
    }
    Ok(())
}

/// Applies the file's own mask. It has its own pass, because its chunks may differ from the
/// image's.
fn apply_mask(mask: &StoredImage, mut mask_rows: MaskRows, advance: &impl Fn(usize)) -> Result<()> {
    let (width, height) = (mask.grid.width, mask.grid.height);
    let mut reader = RowBatches::new(
        mask,
        Rect {
            x: 0,
            y: 0,
            width,
            height,
        },
    );
    let mut y = 0;
    while let Some(batch) = reader.next_batch(1)? {
        for row in batch.chunks_exact(width) {
            mask_rows.put_mask(y, row)?;
            y += 1;
        }
        advance(batch.len());
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Format;
    use crate::raster::ifd::Field;
    use crate::raster::testing::{assert_refused, options, pixels, raster, rect, tiff, written};
    use crate::raster::tiff::PageWriter;
    use crate::raster::tiff::compression::CompressionScheme;

    /// Returns a TIFF of one row, with 8 bits a sample unless `tags` says otherwise.
    fn one_row(width: u64, tags: &[(u16, u64)], strip: &[u8]) -> Vec<u8> {
        let defaults = [
            (tag::WIDTH, width),
            (tag::HEIGHT, 1),
            (tag::BITS_PER_SAMPLE, 8),
        ];
        let fields = defaults
            .iter()
            .chain(tags)
            .map(|&(tag, value)| (tag, Field::short(value)));
        tiff(fields, strip)
    }

    fn read_row(width: u64, tags: &[(u16, u64)], strip: &[u8]) -> Result<Vec<u8>> {
        pixels(&one_row(width, tags, strip), Format::Tiff)
    }

    #[test]
    fn each_compression_that_we_write_is_read_back() {
        use CompressionScheme::{Deflate, Lzw, PackBits, Zstd};
        let row = [7, 7, 7, 7, 1, 2, 3, 3];
        for scheme in [Lzw, Deflate, PackBits, Zstd] {
            let strip = scheme.compress(row.into(), row.len()).unwrap();
            assert_eq!(
                read_row(8, &[(tag::COMPRESSION, scheme as u64)], &strip).unwrap(),
                row
            );
        }
    }

    #[test]
    fn colour_models_are_converted_to_grey_or_rgb() {
        let white_is_zero = [(tag::PHOTOMETRIC, photometric::WHITE_IS_ZERO)];
        assert_eq!(read_row(2, &white_is_zero, &[0, 55]).unwrap(), [255, 200]);
        let cmyk = [
            (tag::PHOTOMETRIC, photometric::CMYK),
            (tag::SAMPLES_PER_PIXEL, 4),
        ];
        assert_eq!(read_row(1, &cmyk, &[255, 0, 0, 55]).unwrap(), [0, 200, 200]);
    }

    #[test]
    fn half_floats_are_widened() {
        let half = [(tag::BITS_PER_SAMPLE, 16), (tag::SAMPLE_FORMAT, 3)];
        assert_eq!(
            read_row(1, &half, &[0, 0xc1]).unwrap(),
            (-2.5f32).to_ne_bytes()
        );
    }

    #[test]
    fn fax_runs_become_pixels() {
        // The codes are 0111 for two white pixels, and 10 for three black ones.
        let fax = [(tag::BITS_PER_SAMPLE, 1), (tag::COMPRESSION, 2)];
        assert_eq!(read_row(5, &fax, &[0b0111_1000]).unwrap(), [0, 0, 1, 1, 1]);
        assert_refused(read_row(4, &fax, &[0b0111_1000]), "invalid fax code");
    }

    #[test]
    fn the_mask_is_in_displayed_coordinates() {
        let file = one_row(3, &[(tag::ORIENTATION, 8)], &[9, 0, 0]);
        let grid = crate::raster::read(&raster(&file, Format::Tiff).unwrap(), options()).unwrap();
        assert_eq!(
            [0, 1, 2].map(|y| grid.image.mask.get(0, y)),
            [false, false, true]
        );
    }

    #[test]
    fn a_crop_holds_the_rectangles_pixels() {
        let image = raster(&one_row(4, &[], &[1, 2, 3, 4]), Format::Tiff).unwrap();
        let file = written(|draft| {
            let mut pages = PageWriter::new(draft)?;
            pages.add_crop(&image, options(), rect(1, 0, 2, 1))?;
            pages.finish()
        });
        assert_eq!(pixels(&file, Format::Tiff).unwrap(), [2, 3]);
    }

    #[test]
    fn unsupported_and_damaged_files_are_refused() {
        assert_refused(read_row(1, &[(tag::COMPRESSION, 34712)], &[0]), "JPEG 2000");
        assert_refused(
            read_row(1, &[(tag::BITS_PER_SAMPLE, 24)], &[0; 3]),
            "24-bit",
        );
        assert_refused(read_row(1, &[(tag::PHOTOMETRIC, 8)], &[0]), "Lab colours");
        assert_refused(
            read_row(1, &[(tag::PHOTOMETRIC, 3)], &[0]),
            "palette is missing",
        );
        assert_refused(read_row(4, &[], &[0; 3]), "the data ends too soon");
    }
}
