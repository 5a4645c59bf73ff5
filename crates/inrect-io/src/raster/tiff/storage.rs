//! Divides rows into strips or tiles, and compresses and writes those on all cores.

use inrect::grid::Rect;
use rayon::prelude::*;

use super::chunk_grid::ChunkGrid;
use super::compression::CompressionScheme;
use super::image::StoredImage;
use super::samples::{Predictor, SampleCoding, copy_samples};
use crate::Result;
use crate::memory::zeroed;
use crate::output::DraftFile;
use crate::raster::ifd::{Field, Fields, Writer, tag};

/// The side of a written tile, which is GDAL's default.
const TILE_SIDE: usize = 256;

/// A strip of this size compresses well, and is quick to decode for a single row.
const STRIP_BYTES: usize = 1 << 17;

/// Describes how the pixels of a crop are stored.
pub struct Storage {
    pub grid: ChunkGrid,
    pub coding: SampleCoding,
    pub compression: CompressionScheme,
}

/// Divides an image with interleaved bands into strips of about `STRIP_BYTES`.
pub fn strips(width: usize, height: usize, pixel_bytes: usize) -> ChunkGrid {
    let chunk_height = (STRIP_BYTES / (width * pixel_bytes)).clamp(1, height);
    ChunkGrid {
        width,
        height,
        chunk_width: width,
        chunk_height,
        planes: 1,
        is_tiled: false,
    }
}

impl Storage {
    /// Returns the storage for a crop that is as close to the image's own as we can write.
    pub fn like(image: &StoredImage, Rect { width, height, .. }: Rect) -> Self {
        let (chunk_width, chunk_height) = if image.grid.is_tiled {
            (TILE_SIDE, TILE_SIDE)
        } else {
            (
                width,
                strips(width, height, image.pixel_bytes()).chunk_height,
            )
        };
        Self {
            grid: ChunkGrid {
                width,
                height,
                chunk_width,
                chunk_height,
                ..image.grid
            },
            coding: SampleCoding {
                is_big_endian: false,
                ..image.coding
            },
            compression: image.compression.for_writing(),
        }
    }

    /// Writes the chunks, and adds the fields that describe them. Each batch must hold whole rows
    /// of chunks.
    pub fn write(
        &self,
        batches: impl Iterator<Item = Result<impl AsRef<[u8]>>>,
        row_bytes: usize,
        writer: &mut Writer<&DraftFile>,
        fields: &mut Fields,
    ) -> Result<()> {
        let grid = self.grid;
        let mut offsets = zeroed(grid.chunks())?;
        let mut lengths = zeroed(grid.chunks())?;
        let mut next_row = 0;
        for batch in batches {
            let (batch, mut jobs) = (batch?, Vec::new());
            for rows in batch.as_ref().chunks(grid.chunk_height * row_bytes) {
                for column in 0..grid.across() {
                    jobs.extend(
                        (0..grid.planes).map(|plane| {
                            (grid.index(plane, column, next_row), rows, column, plane)
                        }),
                    );
                }
                next_row += 1;
            }
            let chunks = jobs
                .par_iter()
                .map(|&(_, rows, column, plane)| self.encode(rows, row_bytes, column, plane));
            for (&(index, ..), chunk) in jobs.iter().zip(chunks.collect::<Result<Vec<_>>>()?) {
                (offsets[index], lengths[index]) =
                    (writer.append_pixels(&chunk)?, chunk.len() as u64);
            }
        }
        fields
            .offsets
            .extend(grid.chunk_tags().into_iter().zip([offsets, lengths]));
        let mut sizes = vec![(tag::WIDTH, grid.width), (tag::HEIGHT, grid.height)];
        if grid.is_tiled {
            sizes.extend([
                (tag::TILE_WIDTH, grid.chunk_width),
                (tag::TILE_HEIGHT, grid.chunk_height),
            ]);
        } else {
            sizes.push((tag::ROWS_PER_STRIP, grid.chunk_height));
        }
        fields.values.extend(
            sizes
                .into_iter()
                .map(|(tag, size)| (tag, Field::long(size))),
        );
        fields
            .values
            .insert(tag::COMPRESSION, Field::short(self.compression as u64));
        if self.coding.predictor != Predictor::None {
            fields
                .values
                .insert(tag::PREDICTOR, Field::short(self.coding.predictor as u64));
        }
        Ok(())
    }

    /// Returns one compressed chunk, given the rows that it lies in. A tile is padded with zeros.
    fn encode(
        &self,
        rows: &[u8],
        row_bytes: usize,
        column: usize,
        plane: usize,
    ) -> Result<Vec<u8>> {
        let Self {
            grid,
            coding,
            compression,
        } = *self;
        let size = coding.sample_bytes();
        let stored_bytes = coding.stored_bytes(grid.chunk_width);
        let height = if grid.is_tiled {
            grid.chunk_height
        } else {
            rows.len() / row_bytes
        };
        let mut chunk = zeroed(height * stored_bytes)?;
        let mut samples = zeroed(grid.chunk_width * coding.bands * size)?;
        let span = samples.len() * grid.planes;
        for (row, stored) in rows
            .chunks_exact(row_bytes)
            .zip(chunk.chunks_exact_mut(stored_bytes))
        {
            let pixels = &row[column * span..row_bytes.min((column + 1) * span)];
            let (used, padding) = samples.split_at_mut(pixels.len() / grid.planes);
            padding.fill(0);
            if grid.planes == 1 {
                used.copy_from_slice(pixels);
            } else {
                copy_samples(size, &pixels[plane * size..], grid.planes, used, 1);
            }
            coding.encode(&mut samples, stored);
        }
        compression.compress(chunk, stored_bytes)
    }
}
