//! The pixels under a plot's marks: a mask or an image, scaled to the canvas by a box filter.

use std::ops::Range;

use inrect::grid::{Mask, Rect};

use super::Colour;
use crate::raster::Picture;

/// The colour of each canvas pixel inside the border.
pub(super) struct Backdrop {
    pub width: usize,
    pub height: usize,
    pub rgb: Vec<[u8; 3]>,
}

impl Backdrop {
    /// Computes each canvas pixel with `colour`, which is given the fraction of the mask under that
    /// pixel that is inside, and the pixel's position.
    fn new(
        [width, height]: [usize; 2],
        mask: &Mask,
        colour: impl Fn(f64, [usize; 2]) -> [u8; 3],
    ) -> Self {
        let at = |x, y| {
            let (columns, rows) = (
                source_range(x, width, mask.width()),
                source_range(y, height, mask.height()),
            );
            let block = Rect {
                x: columns.start,
                y: rows.start,
                width: columns.len(),
                height: rows.len(),
            };
            colour(mask.count_in(block) as f64 / block.area() as f64, [x, y])
        };
        Self {
            width,
            height,
            rgb: (0..width * height)
                .map(|index| at(index % width, index / width))
                .collect(),
        }
    }

    /// Returns a backdrop of plain paper.
    pub fn blank([width, height]: [usize; 2]) -> Self {
        Self {
            width,
            height,
            rgb: vec![Colour::PAPER.0; width * height],
        }
    }

    /// Copies a smaller backdrop to this corner, as far as it fits.
    pub fn paste(&mut self, part: &Self, [left, top]: [usize; 2]) {
        let rows = self.rgb.chunks_mut(self.width).skip(top);
        for (row, own) in rows.zip(part.rgb.chunks(part.width)) {
            for (pixel, &colour) in row.iter_mut().skip(left).zip(own) {
                *pixel = colour;
            }
        }
    }

    pub fn of_mask(size: [usize; 2], mask: &Mask, inside: Colour) -> Self {
        Self::new(size, mask, |fraction, _| {
            blend(Colour::INK.0, inside.0, fraction)
        })
    }

    /// Scales an image to the canvas, and tints what is outside the mask.
    pub fn of_picture(size: [usize; 2], mask: &Mask, picture: &Picture) -> Self {
        Self::new(size, mask, |fraction, pixel| {
            let [columns, rows] =
                [0, 1].map(|axis| source_range(pixel[axis], size[axis], picture.size()[axis]));
            let colours = rows.flat_map(|y| columns.clone().map(move |x| picture.rgb_at(x, y)));
            let mean = (1..).zip(colours).fold([0; 3], |mean, (count, next)| {
                blend(mean, next, 1.0 / f64::from(count))
            });
            blend(Colour::OUTSIDE.0, mean, 0.25 + 0.75 * fraction)
        })
    }
}

/// Returns which of `pixels` source pixels lie under canvas pixel `index` out of `of`. The range is
/// never empty.
fn source_range(index: usize, of: usize, pixels: usize) -> Range<usize> {
    let start = index * pixels / of;
    start..((index + 1) * pixels / of).max(start + 1)
}

/// Returns the colour that lies this fraction of the way from `from` to `to`.
pub(super) fn blend(from: [u8; 3], to: [u8; 3], fraction: f64) -> [u8; 3] {
    [0, 1, 2].map(|band| {
        (f64::from(from[band]) * (1.0 - fraction) + f64::from(to[band]) * fraction).round() as u8
    })
}
