//! Encodes pixels with a given coding.
//!
//! A crop must have the tables and the subsampling of its input. The encoders on crates.io take two tables and only
//! some samplings and colour models, whereas many cameras write three tables.

use rayon::prelude::*;

use super::coding::Coding;
use super::segments::{self, BASELINE_FRAME, EXTENDED_FRAME, PROGRESSIVE_FRAME, QUANTISATION_TABLES};
use super::{blocks, scans};
use crate::Result;
use crate::raster::Picture;

/// The fractions from which an AC coefficient is rounded up, in the order in which they are tried.
///
/// A crop's blocks seldom coincide with those of its input, so the same tables can take more bytes for fewer pixels.
/// Rounding borderline coefficients down saves those bytes at very little cost in error.
const THRESHOLDS: [f32; 4] = [0.5, 0.56, 0.62, 0.7];

/// The segments that hold the pixels, in pieces that follow each other. They take at most `budget` bytes if that can
/// be had with these tables.
pub fn encode(picture: &Picture, coding: &Coding, budget: usize) -> Result<Vec<Vec<u8>>> {
    let mut pieces = Vec::new();
    for threshold in THRESHOLDS {
        let plane = |index| blocks::plane(picture, coding, index, threshold);
        let planes = (0..coding.components.len()).map(plane).collect::<Result<Vec<_>>>()?;
        pieces = scans::plan(coding).par_iter().map(|scan| scan.encode(coding, &planes)).collect::<Result<_>>()?;
        pieces.insert(0, tables_and_frame(coding, picture.size()));
        if pieces.iter().map(Vec::len).sum::<usize>() <= budget {
            break;
        }
    }
    Ok(pieces)
}

fn tables_and_frame(coding: &Coding, [width, height]: [usize; 2]) -> Vec<u8> {
    const DEPTH: u8 = 8;
    let (mut tables, mut has_wide_steps) = (Vec::new(), false);
    for (table, index) in coding.tables.iter().zip(0u8..) {
        let Some(steps) = table else { continue };
        if steps.iter().all(|&step| step <= 255) {
            tables.push(index);
            tables.extend(steps.map(|step| step as u8));
        } else {
            has_wide_steps = true;
            tables.push(0x10 | index);
            tables.extend(steps.map(u16::to_be_bytes).as_flattened());
        }
    }
    let mut frame = vec![DEPTH];
    frame.extend([height, width].map(|side| (side as u16).to_be_bytes()).as_flattened());
    frame.push(coding.components.len() as u8);
    for component in &coding.components {
        let [across, down] = component.sampling;
        frame.extend([component.id, (across << 4 | down) as u8, component.table as u8]);
    }
    let frame_marker = match (coding.is_progressive, has_wide_steps) {
        (true, _) => PROGRESSIVE_FRAME,
        (false, true) => EXTENDED_FRAME,
        (false, false) => BASELINE_FRAME,
    };
    let mut bytes = Vec::new();
    segments::append(&mut bytes, QUANTISATION_TABLES, &tables);
    segments::append(&mut bytes, frame_marker, &frame);
    bytes
}
