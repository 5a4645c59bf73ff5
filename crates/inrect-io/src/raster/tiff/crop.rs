//! Crops a TIFF to a TIFF, decoding and compressing a batch of rows at a time.

use inrect::grid::Rect;
use inrect_data::pixels::ReadOptions;

use super::chunk_grid::ChunkGrid;
use super::chunks::RowBatches;
use super::compression::CompressionScheme;
use super::metadata;
use super::page::PageFiles;
use super::samples::{Predictor, SampleCoding};
use super::storage::Storage;
use super::write::PageWriter;
use crate::Result;
use crate::raster::ifd::tag::{self, photometric, subfile};
use crate::raster::ifd::{Field, Fields};
use crate::raster::input::Raster;
use crate::raster::metadata::Filter;

impl PageWriter<'_> {
    /// Adds a crop with the page's samples, tags and mask, and returns what it loses.
    pub fn add_crop(
        &mut self,
        raster: &Raster,
        options: ReadOptions,
        rect: Rect,
    ) -> Result<Vec<String>> {
        let files = PageFiles::open(raster)?;
        let page = files.page(options.limits)?;
        let image = &page.image;
        let rect = page
            .orientation
            .stored(rect, image.grid.width, image.grid.height)?;
        let Self {
            writer,
            directories,
        } = self;
        if image.file.is_bigtiff {
            writer.make_bigtiff();
        }
        let mut done = 0;
        let total = rect.height * (1 + usize::from(page.mask.is_some()));
        let mut advance = |rows| {
            done += rows;
            (options.progress)(done as u64, total as u64);
        };

        let mut filter = Filter::new(rect, [image.grid.width, image.grid.height]);
        let mut fields = metadata::for_crop(&page, &mut filter)?;
        let mut storage = Storage::like(image, rect);
        if matches!(
            image.compression,
            CompressionScheme::Jpeg | CompressionScheme::WebP
        ) {
            storage.coding.predictor = Predictor::Horizontal;
        }
        if image.photometric == photometric::YCBCR {
            let colours = if image.bands() == 1 {
                photometric::BLACK_IS_ZERO
            } else {
                photometric::RGB
            };
            fields
                .values
                .insert(tag::PHOTOMETRIC, Field::short(colours));
        }
        let mut copy = |storage: &Storage, image, fields: &mut Fields| {
            let mut reader = RowBatches::new(image, rect);
            let row_bytes = reader.row_bytes();
            let batches =
                std::iter::from_fn(|| reader.next_batch(storage.grid.chunk_height).transpose());
            let batches =
                batches.inspect(|batch| advance(batch.as_ref().map_or(0, Vec::len) / row_bytes));
            storage.write(batches, row_bytes, writer, fields)
        };
        copy(&storage, image, &mut fields)?;
        directories.push(fields);

        if let Some(mask) = &page.mask {
            let values = [
                (tag::SUBFILE_TYPE, Field::long(subfile::MASK as usize)),
                (tag::BITS_PER_SAMPLE, Field::short(1)),
                (tag::PHOTOMETRIC, Field::short(photometric::MASK)),
                (tag::SAMPLES_PER_PIXEL, Field::short(1)),
            ];
            let mut fields = Fields {
                values: values.into(),
                ..Fields::default()
            };
            let storage = Storage {
                grid: ChunkGrid {
                    planes: 1,
                    ..storage.grid
                },
                coding: SampleCoding {
                    bits: 1,
                    bands: 1,
                    predictor: Predictor::None,
                    is_big_endian: false,
                },
                compression: CompressionScheme::Deflate,
            };
            copy(&storage, mask, &mut fields)?;
            directories.push(fields);
        }
        Ok(filter.losses())
    }
}
