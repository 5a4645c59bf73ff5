//! The raster of the option `mask`, and how it is fitted to the image that is searched.
//!
//! If both are on a map, the raster may start anywhere and be coarser by a whole factor along each
//! axis, as long as the edges of its pixels are edges of the image's pixels. Otherwise the two are
//! matched pixel by pixel.

use std::borrow::Cow;

use inrect::grid::Mask;
use inrect_data::pixels::{ClassifiedImage, Georeference, MaskExt};
use inrect_data::{Error, Result, memory};

/// A raster that says which pixels of every image are valid.
pub struct SecondRaster {
    pub valid: Mask,
    pub map: Option<Georeference>,
    /// The number of frames in all of which those pixels are valid.
    pub frames: usize,
}

/// Where the raster's columns, or its rows, lie among those of an image.
#[derive(Clone, Copy)]
struct Span {
    /// The image's pixel at which the raster starts.
    start: isize,
    /// The number of the image's pixels that each of the raster's covers.
    factor: usize,
    /// The number of the raster's pixels.
    count: usize,
}

impl SecondRaster {
    /// Takes an image that was classified by [`Request::rule_for_mask_option`](crate::Request).
    pub fn new(image: ClassifiedImage, map: Option<Georeference>) -> Self {
        Self {
            valid: image.mask,
            map,
            frames: image.frames,
        }
    }

    /// Fails unless the raster has one frame, or one for each frame of an image.
    pub fn check_frames(&self, of_image: usize) -> Result<()> {
        if self.frames != 1 && self.frames != of_image {
            let cause = format!(
                "it has {} frames, and the image has {of_image}",
                self.frames
            );
            return Err(Error::option("mask", cause));
        }
        Ok(())
    }

    /// Returns the valid pixels in the grid of an image, which the raster must cover.
    pub fn valid_pixels_on(
        &self,
        image: &Mask,
        map: Option<&Georeference>,
    ) -> Result<Cow<'_, Mask>> {
        if let Some([columns, rows]) = self.spans_on(map)?
            && !(columns.covers(image.width()) && rows.covers(image.height()))
        {
            let cause = format!(
                "it does not cover the image of {}×{}: it starts at pixel {},{} and ends at {},{}",
                image.width(),
                image.height(),
                columns.start,
                rows.start,
                columns.end(),
                rows.end()
            );
            return Err(Error::option("mask", cause));
        }
        self.valid_pixels_under(image, map)
    }

    /// Returns the valid pixels in the grid of an image. Those beyond the raster are not valid.
    pub fn valid_pixels_under(
        &self,
        image: &Mask,
        map: Option<&Georeference>,
    ) -> Result<Cow<'_, Mask>> {
        let (width, height) = (image.width(), image.height());
        let has_same_size = self.valid.bounds() == image.bounds();
        let Some([columns, rows]) = self.spans_on(map)? else {
            if has_same_size {
                return Ok(Cow::Borrowed(&self.valid));
            }
            return Err(self.other_size_than(image, map));
        };
        let start = [columns.start, rows.start];
        Ok(if [columns.factor, rows.factor] != [1, 1] {
            Cow::Owned(enlarged(&self.valid, [columns, rows], width, height)?)
        } else if start == [0, 0] && has_same_size {
            Cow::Borrowed(&self.valid)
        } else {
            let corner = start.map(isize::saturating_neg);
            Cow::Owned(self.valid.window(corner, width, height))
        })
    }

    /// Returns where this raster lies in an image, if both are on a map.
    fn spans_on(&self, map: Option<&Georeference>) -> Result<Option<[Span; 2]>> {
        let (Some(of_image), Some(own)) = (map, &self.map) else {
            return Ok(None);
        };
        let of_mask = |error: Error| error.of_option("mask");
        let size = [self.valid.width(), self.valid.height()];
        let factors = of_image.factors_of(own, size).map_err(of_mask)?;
        let fine_size = [0, 1].map(|axis| size[axis].saturating_mul(factors[axis]));
        let start = of_image
            .offset_of(&own.subdivided(factors), fine_size)
            .map_err(of_mask)?;
        Ok(Some([0, 1].map(|axis| Span {
            start: start[axis],
            factor: factors[axis],
            count: size[axis],
        })))
    }

    /// Returns the error for an image of another size, if one of the two is on no map.
    fn other_size_than(&self, image: &Mask, map: Option<&Georeference>) -> Error {
        let [own, wanted] =
            [&self.valid, image].map(|mask| format!("{}×{}", mask.width(), mask.height()));
        let lack = match (&self.map, map) {
            (None, None) => "neither has",
            (None, _) => "the mask lacks",
            _ => "the image lacks",
        };
        let cause = format!(
            "the size is {own}, not {wanted}, and a coarser or larger mask is fitted only by a \
             georeference, which {lack}"
        );
        Error::option("mask", cause)
    }
}

impl Span {
    /// Returns the image's pixel after the last one that the raster covers.
    fn end(self) -> isize {
        self.start
            .saturating_add_unsigned(self.count.saturating_mul(self.factor))
    }

    /// Tells whether the raster covers an image of this length. It may miss a strip that is
    /// narrower than its own pixels, since tools often round a coarser raster's size down.
    fn covers(self, length: usize) -> bool {
        let slack = self.factor - 1;
        self.start.saturating_sub_unsigned(slack) <= 0
            && self.end().saturating_add_unsigned(slack) >= length as isize
    }

    /// Returns the raster's pixel that covers this one of the image, if there is one.
    fn over(self, pixel: usize) -> Option<usize> {
        let from_start = pixel.checked_add_signed(self.start.saturating_neg())?;
        Some(from_start / self.factor).filter(|&index| index < self.count)
    }
}

/// Returns a mask of the image's size, in which each pixel has the value of the coarse one over it.
fn enlarged(
    coarse: &Mask,
    [columns, rows]: [Span; 2],
    width: usize,
    height: usize,
) -> Result<Mask> {
    // Each entry is a coarse column, a word of an enlarged row, and the bits of that word which the
    // column covers. That is the same for all rows.
    let mut runs: Vec<(usize, usize, u64)> = Vec::new();
    for x in 0..width {
        let Some(column) = columns.over(x) else {
            continue;
        };
        let bit = 1 << (x % 64);
        match runs.last_mut() {
            Some((last, word, bits)) if (*last, *word) == (column, x / 64) => *bits |= bit,
            _ => runs.push((column, x / 64, bit)),
        }
    }
    let stride = width.div_ceil(64);
    let mut words = memory::zeroed::<u64>(stride * height)?;
    for y in 0..height {
        let Some(row) = rows.over(y) else {
            continue;
        };
        if y > 0 && rows.over(y - 1) == Some(row) {
            words.copy_within((y - 1) * stride..y * stride, y * stride);
            continue;
        }
        for &(column, word, bits) in &runs {
            words[y * stride + word] |= bits * u64::from(coarse.get(column, row));
        }
    }
    Ok(Mask::from_words(width, height, words)?)
}

#[cfg(test)]
mod tests {
    use inrect_data::Kind;
    use inrect_data::crs::Crs;

    use super::*;

    /// Returns a grid whose corner and pixels are given in pixels of 10 m.
    fn map([x, y]: [isize; 2], [across, down]: [usize; 2]) -> Georeference {
        let transform = [
            [10.0 * x as f64, 10.0 * across as f64, 0.0],
            [-10.0 * y as f64, 0.0, -10.0 * down as f64],
        ];
        Georeference::new(transform, Crs::epsg(32633))
    }

    #[test]
    fn each_pixel_takes_the_value_of_the_raster_at_its_centre() {
        let (image, of_image) = (Mask::new(150, 20), map([0, 0], [1, 1]));
        for factors in [[1, 1], [2, 2], [6, 6], [1, 3], [3, 1], [70, 2]] {
            for start in [[0, 0], [-1, -5], [7, 3], [-130, 0], [500, 500]] {
                let valid = Mask::from_fn(66, 9, |x, y| (x * x + 3 * y + x * y) % 5 < 3);
                let own = map(start, factors);
                let expected = Mask::from_fn(150, 20, |x, y| {
                    let [x, y] = own.locate(of_image.place([x as f64 + 0.5, y as f64 + 0.5]));
                    (0.0..66.0).contains(&x)
                        && (0.0..9.0).contains(&y)
                        && valid.get(x as usize, y as usize)
                });
                let map = Some(own);
                let raster = SecondRaster {
                    valid,
                    map,
                    frames: 1,
                };
                let fitted = raster.valid_pixels_under(&image, Some(&of_image)).unwrap();
                assert!(*fitted == expected, "{factors:?} from {start:?}");
            }
        }
    }

    #[test]
    fn a_raster_must_cover_the_image_but_for_less_than_one_of_its_pixels() {
        let check = |start, factor, width| {
            let raster = SecondRaster {
                valid: Mask::new(4, 1),
                map: Some(map([start, 0], [factor, 1])),
                frames: 1,
            };
            let fitted = raster.valid_pixels_on(&Mask::new(width, 1), Some(&map([0, 0], [1, 1])));
            fitted.map(drop).map_err(|error| error.kind)
        };
        for (start, factor, width) in [(0, 1, 4), (-1, 1, 2), (0, 3, 10), (0, 3, 14), (2, 3, 14)] {
            assert_eq!(check(start, factor, width), Ok(()));
        }
        for (start, factor, width) in [(1, 1, 4), (0, 1, 5), (0, 3, 15), (3, 3, 12)] {
            assert_eq!(check(start, factor, width), Err(Kind::Option("mask")));
        }
    }

    #[test]
    fn without_a_map_the_sizes_must_be_equal() {
        let raster = SecondRaster {
            valid: Mask::new(4, 2),
            map: Some(map([5, 5], [2, 2])),
            frames: 1,
        };
        assert!(raster.valid_pixels_on(&Mask::new(4, 2), None).is_ok());
        assert!(raster.valid_pixels_on(&Mask::new(8, 4), None).is_err());
    }
}
