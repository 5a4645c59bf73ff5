//! Writes the pages of a TIFF. A picture from memory is stored in strips with deflate.

use inrect::grid::Mask;
use inrect_data::pixels::{Georeference, PixelLayout, Sample};

use super::compression::CompressionScheme;
use super::conversion;
use super::image::{FLOAT, SIGNED, UNSIGNED};
use super::samples::{Predictor, SampleCoding};
use super::storage::{Storage, strips};
use crate::Result;
use crate::memory::zeroed;
use crate::output::{Draft, DraftFile};
use crate::raster::ifd::tag::{self, photometric};
use crate::raster::ifd::{Field, Fields, Writer};
use crate::raster::metadata::{FormatMetadata, Metadata, TiffMetadata};
use crate::raster::picture::Picture;
use crate::raster::transform::shift_origin;

const STRIPS_AT_ONCE: usize = 64;
/// The value of `EXTRA_SAMPLES` for alpha that is not premultiplied.
const ALPHA: u64 = 2;

/// A TIFF that is being written. The directories of its pages are held until the end.
pub struct PageWriter<'a> {
    pub(super) writer: Writer<&'a DraftFile>,
    pub(super) directories: Vec<Fields>,
}

impl<'a> PageWriter<'a> {
    pub fn new(draft: &'a Draft) -> Result<Self> {
        Ok(Self {
            writer: Writer::new(draft.file(), false)?,
            directories: Vec::new(),
        })
    }

    pub fn finish(self) -> Result<()> {
        self.writer.finish(self.directories)
    }

    /// Adds a picture with its metadata, and with the transform of `map` if there is one.
    pub fn add_picture(
        &mut self,
        Picture { layout, mut pixels }: Picture,
        metadata: Metadata,
        map: Option<&Georeference>,
    ) -> Result<()> {
        let PixelLayout {
            width,
            height,
            sample,
            bands,
            white,
            ..
        } = layout;
        let is_pixel_a_point =
            matches!(&metadata.own, FormatMetadata::Tiff(tags) if tags.is_pixel_a_point);
        let mut fields = conversion::fields_of(metadata);
        let is_unsigned = matches!(sample, Sample::U8 | Sample::U16 | Sample::U32 | Sample::U64);
        let bits = if is_unsigned {
            (white + 1.0).log2().ceil() as usize
        } else {
            8 * sample.bytes()
        };
        // A PGM may have any value for white, but in a TIFF white is the greatest value of the bit
        // depth.
        let scale = if is_unsigned {
            (2f64.powi(bits as i32) - 1.0) / white
        } else {
            1.0
        };
        if scale != 1.0 {
            for bytes in pixels.chunks_exact_mut(sample.bytes()) {
                sample.set(bytes, 0, sample.get(bytes, 0) * scale);
            }
        }
        let colours =
            if layout.colour_bands().count() == 3 && matches!(sample, Sample::U8 | Sample::U16) {
                3
            } else {
                1
            };
        let format = if is_unsigned {
            UNSIGNED
        } else if sample.is_float() {
            FLOAT
        } else {
            SIGNED
        };
        let extras: Vec<u64> = (colours..bands)
            .map(|band| if Some(band) == layout.alpha { ALPHA } else { 0 })
            .collect();
        let described = [
            (tag::BITS_PER_SAMPLE, vec![bits as u64; bands]),
            (tag::SAMPLE_FORMAT, vec![format; bands]),
            (tag::SAMPLES_PER_PIXEL, vec![bands as u64]),
            (
                tag::PHOTOMETRIC,
                vec![if colours == 3 {
                    photometric::RGB
                } else {
                    photometric::BLACK_IS_ZERO
                }],
            ),
            (tag::EXTRA_SAMPLES, extras),
        ];
        for (tag, values) in described {
            if !values.is_empty() {
                fields.values.insert(tag, Field::shorts(&values));
            }
        }
        if let Some(palette) = &layout.palette {
            // The colour map has all reds, then all greens, then all blues, in 16 bits.
            let intensity = |band: usize, index: usize| {
                palette
                    .get(index)
                    .map_or(0, |entry| u64::from(entry[band]) * 257)
            };
            let intensities: Vec<u64> = (0..3)
                .flat_map(|band| (0..1 << bits).map(move |index| intensity(band, index)))
                .collect();
            fields
                .values
                .insert(tag::COLOUR_MAP, Field::shorts(&intensities));
            fields
                .values
                .insert(tag::PHOTOMETRIC, Field::short(photometric::PALETTE));
        }
        let value = layout.nodata_of(0);
        if layout.nodata.is_some()
            && layout
                .colour_bands()
                .all(|band| layout.nodata_of(band).total_cmp(&value).is_eq())
        {
            fields.values.insert(
                tag::GDAL_NODATA,
                Field::text(value.to_string().to_lowercase().as_bytes()),
            );
        }
        if let Some(map) = map {
            let shift = if is_pixel_a_point { 0.5 } else { 0.0 };
            let [x, y] = shift_origin(map.transform, shift, shift)
                .map(|[origin, by_column, by_row]| [by_column, by_row, 0.0, origin]);
            fields.values.insert(
                tag::TRANSFORMATION,
                Field::doubles([x, y, [0.0; 4], [0.0, 0.0, 0.0, 1.0]].as_flattened()),
            );
        }
        let predictor = if bits == 8 * sample.bytes() && !sample.is_float() {
            Predictor::Horizontal
        } else {
            Predictor::None
        };
        let storage = Storage {
            grid: strips(width, height, layout.pixel_bytes()),
            coding: SampleCoding {
                bits,
                bands,
                predictor,
                is_big_endian: false,
            },
            compression: CompressionScheme::Deflate,
        };
        let row_bytes = width * layout.pixel_bytes();
        let batches = pixels.chunks(STRIPS_AT_ONCE * storage.grid.chunk_height * row_bytes);
        storage.write(batches.map(Ok), row_bytes, &mut self.writer, &mut fields)?;
        self.directories.push(fields);
        Ok(())
    }
}

/// Writes a `.msk` file for an image with this many bands.
pub fn write_mask(mask: &Mask, bands: usize, draft: &Draft) -> Result<()> {
    let layout = PixelLayout::new(mask.width(), mask.height(), Sample::U8, 1, 8);
    let mut pixels = zeroed(layout.width * layout.height)?;
    for (index, pixel) in pixels.iter_mut().enumerate() {
        *pixel = if mask.get(index % layout.width, index / layout.width) {
            u8::MAX
        } else {
            0
        };
    }
    // GDAL applies the mask only to bands that have this item. The value 2 says that one mask
    // serves all bands.
    let items: String = (1..=bands)
        .map(|band| format!(r#"<Item name="INTERNAL_MASK_FLAGS_{band}">2</Item>"#))
        .collect();
    let items = Field::text(format!("<GDALMetadata>{items}</GDALMetadata>").as_bytes());
    let fields = Fields {
        values: [(tag::GDAL_METADATA, items)].into(),
        ..Fields::default()
    };
    let own = FormatMetadata::Tiff(TiffMetadata {
        fields,
        is_pixel_a_point: false,
    });
    let mut pages = PageWriter::new(draft)?;
    pages.add_picture(
        Picture { layout, pixels },
        Metadata {
            own,
            ..Metadata::default()
        },
        None,
    )?;
    pages.finish()
}
