//! Converts between TIFF's tags and [`Metadata`], for a crop that is rotated or changes its format.

use inrect_data::pixels::ReadOptions;

use super::layout::is_white_is_zero;
use super::page::PageFiles;
use super::{geo, metadata};
use crate::Result;
use crate::raster::ifd::tag::{self, photometric};
use crate::raster::ifd::{Field, Fields};
use crate::raster::input::Raster;
use crate::raster::metadata::tags::is_descriptive;
use crate::raster::metadata::{Filter, FormatMetadata, Metadata, TiffMetadata, exif_block};

const RESOLUTION: [u16; 2] = [tag::X_RESOLUTION, tag::Y_RESOLUTION];
const INCH: u64 = 2;
const CENTIMETRE: u64 = 3;

/// Returns the metadata that such a crop keeps of a TIFF.
pub fn metadata_of(raster: &Raster, options: ReadOptions, filter: &mut Filter) -> Result<Metadata> {
    let files = PageFiles::open(raster)?;
    let page = files.page(options.limits)?;
    let directory = &page.directory;
    let mut fields = metadata::for_crop(&page, filter)?;
    let units_per_inch = match directory.integer(tag::RESOLUTION_UNIT)?.unwrap_or(INCH) {
        INCH => Some(1.0),
        CENTIMETRE => Some(2.54),
        _ => None,
    };
    let [x, y] =
        RESOLUTION.map(|tag| Some(fields.values.get(&tag)?.fractions().first()? * units_per_inch?));
    let [icc, xmp] = [tag::ICC_PROFILE, tag::XMP].map(|tag| {
        fields
            .values
            .remove(&tag)
            .map(|field| field.bytes)
            .unwrap_or_default()
    });
    fields
        .values
        .retain(|tag, _| !tag::OF_PIXELS.contains(tag) && !tag::OF_PLACE.contains(tag));
    let mut described = fields.clone();
    described.further_descriptions.clear();
    described.values.retain(|&tag, _| is_descriptive(tag));
    let exif = exif_block::written(described, false)?;
    let own = FormatMetadata::Tiff(TiffMetadata {
        fields,
        is_pixel_a_point: geo::is_pixel_a_point(directory)?,
    });
    let mut losses = Vec::new();
    if geo::has_control_points(directory) {
        losses.push(Metadata::CONTROL_POINTS);
    }
    if page.mask.is_some() {
        losses.push("its mask");
    }
    if page.image.photometric == photometric::CMYK {
        losses.push(Metadata::INKS);
    }
    if is_white_is_zero(&page.image) {
        losses.push("its values, which are inverted so that 0 is black");
    }
    let dots_per_inch = x.zip(y).map(Into::into);
    Ok(Metadata {
        orientation: page.orientation,
        icc,
        exif,
        xmp,
        dots_per_inch,
        own,
        losses,
    })
}

/// Returns the tags that hold the metadata of an image in any format.
pub(super) fn fields_of(
    Metadata {
        icc,
        exif,
        xmp,
        dots_per_inch,
        own,
        ..
    }: Metadata,
) -> Fields {
    let mut fields = match own {
        FormatMetadata::Tiff(tags) => tags.fields,
        _ => of_exif(&exif),
    };
    for (tag, kind, bytes) in [
        (tag::ICC_PROFILE, Field::UNDEFINED, icc),
        (tag::XMP, Field::BYTE, xmp),
    ] {
        if !bytes.is_empty() {
            fields.values.insert(tag, Field { kind, bytes });
        }
    }
    // ImageJ names the unit in its description too, so centimetres must stay centimetres.
    let unit = fields.values.get(&tag::RESOLUTION_UNIT);
    let (unit, per_inch) = if unit.is_some_and(|unit| unit.bytes == Field::short(CENTIMETRE).bytes)
    {
        (CENTIMETRE, 2.54)
    } else {
        (INCH, 1.0)
    };
    let resolution = dots_per_inch.map(|dots| dots.map(|dots| Field::fraction(dots / per_inch)));
    if let Some([Some(x), Some(y)]) = resolution {
        fields.values.insert(tag::X_RESOLUTION, x);
        fields.values.insert(tag::Y_RESOLUTION, y);
        fields
            .values
            .insert(tag::RESOLUTION_UNIT, Field::short(unit));
    }
    fields
}

/// Returns the fields of a filtered EXIF block that are true of a TIFF too.
fn of_exif(block: &[u8]) -> Fields {
    let mut fields = exif_block::read(block, &mut Filter::default());
    fields.values.retain(|&tag, _| {
        is_descriptive(tag) || RESOLUTION.contains(&tag) || tag == tag::RESOLUTION_UNIT
    });
    fields
}
