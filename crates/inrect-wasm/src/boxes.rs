//! Finds the largest box in a stack.

use inrect::grid::Labels;
use inrect_query::{BoxSearch, Volume};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::pixels::Image;
use crate::reply::{Reply, reply_to, worded};

#[wasm_bindgen]
impl Image {
    /// Searches the frames as the slices of a volume. `options` is a JSON object of the options by
    /// their names in the engine, and `labels` has a number for each voxel.
    pub fn find_box(&self, options: &str, labels: Option<Vec<f64>>) -> String {
        reply_to(|| {
            let options: serde_json::Map<String, serde_json::Value> =
                serde_json::from_str(options)?;
            let search =
                BoxSearch::new(options.iter().map(|(name, value)| (&**name, value.into())))?;
            let mut slices = self.classify_frames(&search.pixel_rule())?;
            if let Some(mut labels) = labels.as_deref() {
                for slice in &mut slices {
                    let (width, height) = (slice.mask.width(), slice.mask.height());
                    let label = |x, y| labels[y * width + x] as i64;
                    let own = slice.labels.insert(Labels::from_fn(width, height, label));
                    own.intersect(&slice.mask);
                    labels = &labels[width * height..];
                }
            }
            let volume = Volume::new(slices);
            Ok(Reply {
                value: search.solve(&volume)?,
                warnings: worded(&volume.warnings),
            })
        })
    }
}
