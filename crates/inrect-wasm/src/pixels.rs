//! Searches masks, labels and RGBA images, and cuts their crops.

use inrect::grid::Mask;
use inrect_data::pixels::{
    self, ClassifiedImage, Compression, CropGrid, PixelLayout, PixelRule, ReadOptions, Resample,
    Sample, SourceWindow,
};
use inrect_data::{Limits, Result};
use inrect_query::{Input, Record, Request};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::call::Call;
use crate::reply::{Reply, reply_to};

/// An image in WebAssembly's memory. It remembers its last search, so that the crops can be cut.
#[wasm_bindgen]
pub struct Image {
    layout: PixelLayout,
    bytes: Vec<u8>,
    mask: Mask,
    /// The crop of each record, or `None` for a miss.
    crops: Vec<Option<CropGrid>>,
    resample: Resample,
}

#[wasm_bindgen]
impl Image {
    /// Takes the bytes of an image of one band, or of four bands with alpha last. A stack has the
    /// bytes of several such frames.
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: Vec<u8>, width: usize, height: usize, bands: usize, is_lossy: bool) -> Self {
        let compression = if is_lossy {
            Compression::Jpeg
        } else {
            Compression::Lossless
        };
        let layout = PixelLayout {
            alpha: (bands == 4).then_some(3),
            compression,
            ..PixelLayout::new(width, height, Sample::U8, bands, 8)
        };
        Self {
            layout,
            bytes,
            mask: Mask::new(0, 0),
            crops: Vec::new(),
            resample: Resample::Bicubic,
        }
    }

    /// Searches the image. `labels` has a number for each pixel. `mask` has a byte for each, or a
    /// double if the option `valid` is given.
    pub fn solve(&mut self, call: &str, mask: Option<Vec<u8>>, labels: Option<Vec<f64>>) -> String {
        reply_to(|| {
            let session = Call::session_of(call)?;
            let (width, height) = (self.layout.width, self.layout.height);
            let mut image = self.classify(&session.request().pixel_rule())?;
            image.labels = labels.map(|labels| {
                let frames = labels.chunks((width * height).max(1));
                let whole = |frame: &[f64]| frame.iter().map(|&label| label as i64).collect();
                pixels::common_labels(frames.map(whole), width)
            });
            let valid = mask
                .map(|mask| self.valid_pixels(&mask, session.request()))
                .transpose()?;
            let solution = session.solve_alone(Input::Image {
                image: &mut image,
                valid: valid.as_ref(),
                map: None,
            })?;
            self.mask = image.mask;
            self.crops = solution.records.iter().map(Record::crop_grid).collect();
            self.resample = Resample::chosen(session.request().resample, false, false);
            Ok(Reply::of(solution))
        })
    }

    /// Returns the width of a record's crop, or 0 if it has none.
    pub fn width_of(&self, record: usize) -> usize {
        self.crops[record].map_or(0, |crop| crop.size[0])
    }

    /// Returns the pixels of a record's crop, with the image's bands and frames. They are empty for
    /// a miss.
    pub fn cut(&self, record: usize) -> Vec<u8> {
        let Some(crop) = self.crops[record] else {
            return Vec::new();
        };
        let row_bytes = crop.size[0] * self.layout.bands;
        let mut pixels = vec![0; row_bytes * crop.size[1] * self.frames().len()];
        for (frame, rows) in self
            .frames()
            .zip(pixels.chunks_mut(row_bytes * crop.size[1]))
        {
            let source = SourceWindow {
                layout: &self.layout,
                pixels: frame,
                corner: [0; 2],
            };
            for (y, row) in rows.chunks_mut(row_bytes).enumerate() {
                crop.fill_row(y, self.resample, source, &self.mask, row);
            }
        }
        pixels
    }
}

impl Image {
    fn frames(&self) -> std::slice::Chunks<'_, u8> {
        let PixelLayout {
            width,
            height,
            bands,
            ..
        } = self.layout;
        self.bytes.chunks((width * height * bands).max(1))
    }

    /// Decides which pixels are inside. One band is a plain mask, unless the rule needs its levels.
    fn classify(&self, rule: &PixelRule) -> Result<ClassifiedImage> {
        let layout = &self.layout;
        let needs_levels = rule.is_crop || rule.given().is_some_and(|name| name != "each_label");
        if layout.bands == 1 && !needs_levels && self.frames().len() <= 1 {
            let mask = Mask::from_bytes(layout.width, layout.height, &self.bytes)?;
            return Ok(ClassifiedImage::new(mask, String::new(), true));
        }
        pixels::classify(layout, &self.bytes, read_options(rule))
    }

    /// Returns the pixels that every frame of the option `mask` allows.
    fn valid_pixels(&self, mask: &[u8], request: &Request) -> Result<Mask> {
        let (sample, bits) = match request.valid {
            Some(_) => (Sample::F64, 64),
            None => (Sample::U8, 8),
        };
        let layout = PixelLayout::new(self.layout.width, self.layout.height, sample, 1, bits);
        let rule = request.rule_for_mask_option();
        Ok(pixels::classify(&layout, mask, read_options(&rule))?.mask)
    }

    /// Decides which pixels of each frame are inside. Labels are those that the bytes hold.
    pub(crate) fn classify_frames(&self, rule: &PixelRule) -> Result<Vec<ClassifiedImage>> {
        pixels::classify_frames(&self.layout, &self.bytes, read_options(rule))
    }
}

fn read_options(rule: &PixelRule) -> ReadOptions<'_> {
    ReadOptions {
        rule,
        limits: Limits::DEFAULT,
        progress: &|_, _| (),
    }
}
