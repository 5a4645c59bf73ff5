//! Sliding a rectangle towards the middle of its mask.

use std::ops::Range;

use super::blocks::Blocks;
use super::sizing::Sizing;
use super::{Mask, Rect};

/// Tries the rows from the middle outwards, until their distance alone is too great.
pub(super) fn centred(mask: &Mask, sizing: &Sizing, rect: Rect) -> Option<Rect> {
    let (margin, size) = (sizing.margin, [rect.width as i64, rect.height as i64]);
    // Twice the corner that would centre it, and the corners that the margin and the pixel to contain allow.
    let ideal = [mask.width() as i64 - size[0], mask.height() as i64 - size[1]];
    let [columns, rows] = [0, 1].map(|axis| {
        let pixel = sizing.anchor.map_or([i64::MIN, i64::MAX], |pixel| [pixel[axis] + 1 - size[axis], pixel[axis]]);
        pixel[0].max(margin)..=pixel[1].min(ideal[axis] - margin)
    });
    let offset = |axis: usize, corner: i64| (2 * corner - ideal[axis]).pow(2);
    let mut rows: Vec<i64> = rows.collect();
    rows.sort_by_key(|&y| offset(1, y));
    let (blocks, mut best) = (Blocks::new(mask), None::<(i64, i64, i64)>);
    for y in rows {
        if best.is_some_and(|(distance, ..)| offset(1, y) > distance) {
            break;
        }
        for run in free_runs(
            mask,
            &blocks,
            (y - margin) as usize..(y + size[1] + margin) as usize,
            (size[0] + 2 * margin) as usize,
        ) {
            let (first, last) = (
                *columns.start().max(&(run.start as i64 + margin)),
                *columns.end().min(&(run.end as i64 - margin - size[0])),
            );
            if first <= last {
                let x = (ideal[0] / 2).clamp(first, last);
                best = best.into_iter().chain([(offset(0, x) + offset(1, y), y, x)]).min();
            }
        }
    }
    best.map(|(_, y, x)| Rect { x: x as usize, y: y as usize, ..rect })
}

/// The runs of at least `width` columns that are inside on all these rows.
fn free_runs(mask: &Mask, blocks: &Blocks, mut rows: Range<usize>, width: usize) -> Vec<Range<usize>> {
    let mut runs = Vec::from_iter(std::iter::once(0..mask.width()));
    while !rows.is_empty() && !runs.is_empty() {
        let level = rows.start.trailing_zeros().min(rows.len().ilog2()) as usize;
        for run in std::mem::take(&mut runs) {
            blocks.row(mask, level, rows.start).for_each_run(run, width, |piece| runs.push(piece));
        }
        rows.start += 1 << level;
    }
    runs
}
