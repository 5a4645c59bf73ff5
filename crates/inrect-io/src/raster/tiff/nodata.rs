//! The values that stand for no data, read as GDAL reads them.

use half::f16;
use quick_xml::events::BytesStart;

use super::directory::{Directory, invalid};
use super::image::{Image, unsupported};
use super::tag;
use crate::Result;
use crate::error::quoted;
use crate::raster::{NoData, Sample, gdal_number, xml};

/// The number in the nodata tag, whether or not the samples can hold it.
pub fn tagged(directory: &Directory, sample: Sample) -> Result<Option<f64>> {
    let text = directory.text(tag::GDAL_NODATA)?;
    let text = text.trim();
    if text.is_empty() {
        return Ok(None);
    }
    let value = gdal_number(text).ok_or_else(|| invalid(format_args!("its nodata {} is no number", quoted(text))))?;
    let is_exact = match sample {
        Sample::U64 => text.parse().ok().is_none_or(|whole: u64| whole == value as u64),
        Sample::I64 => text.parse().ok().is_none_or(|whole: i64| whole == value as i64),
        _ => true,
    };
    if is_exact { Ok(Some(value)) } else { Err(unsupported(format_args!("nodata {text}, which no double holds,"))) }
}

/// What the file declares. A declaration that no pixel could meet is ignored, with a note.
pub fn declared(directory: &Directory, image: &Image, notes: &mut Vec<String>) -> Result<Option<NoData>> {
    if let Some(list) = listed(&directory.text(tag::GDAL_METADATA)?) {
        let values: Option<Vec<f64>> =
            list.split_whitespace().map(|word| as_sample(gdal_number(word)?, image)).collect();
        match values.filter(|values| values.len() == image.bands()) {
            Some(values) => return Ok(Some(NoData::PerBand(values.into_iter().map(Some).collect()))),
            None => notes.push(format!("NODATA_VALUES {} is ignored, as it does not fit the bands", quoted(&list))),
        }
    }
    let Some(value) = image.nodata else { return Ok(None) };
    let held = as_sample(value, image);
    if held.is_none() {
        notes.push(format!("{} is ignored, as the samples cannot hold it", NoData::Shared(value)));
    }
    Ok(held.map(NoData::Shared))
}

/// The image's own item NODATA_VALUES, which has a value for each band.
fn listed(metadata: &str) -> Option<String> {
    let is_wanted = |item: &BytesStart| {
        xml::attribute(item, "name").is_some_and(|name| name.eq_ignore_ascii_case("NODATA_VALUES"))
            && xml::attribute(item, "sample").is_none()
            && xml::attribute(item, "domain").is_none_or(|domain| domain.is_empty())
    };
    let (item, mut reader) = xml::find(metadata, "Item", is_wanted)?;
    Some(reader.read_text(item.name()).ok()?.into_inner().into_owned())
}

/// The sample that stands for a number. Integers drop its fraction, and have none for what is beyond their range.
fn as_sample(value: f64, image: &Image) -> Option<f64> {
    let (least, greatest) = match image.sample {
        _ if image.is_half_float => return Some(f16::from_f64(value).to_f64()),
        Sample::F32 | Sample::F64 => return Some(value),
        Sample::U8 => (0.0, u8::MAX.into()),
        Sample::U16 => (0.0, u16::MAX.into()),
        Sample::U32 => (0.0, u32::MAX.into()),
        Sample::U64 => (0.0, u64::MAX as f64),
        Sample::I8 => (i8::MIN.into(), i8::MAX.into()),
        Sample::I16 => (i16::MIN.into(), i16::MAX.into()),
        Sample::I32 => (i32::MIN.into(), i32::MAX.into()),
        Sample::I64 => (i64::MIN as f64, i64::MAX as f64),
    };
    (least..=greatest).contains(&value).then_some(value.trunc())
}
