//! Random masks and limits, and the brute force that solves them.

use std::cmp::Reverse;

use inrect::grid::{Mask, Rect};
use inrect::{Aspect, Fit};

use crate::common::pick;

/// What a [`Fit`] asks for, in a form that brute force can test.
#[derive(Debug, Default)]
pub struct Limits {
    /// The least and the greatest ratio, each as width and height.
    pub aspect: Option<[[usize; 2]; 2]>,
    pub min: [usize; 2],
    pub max: Option<[usize; 2]>,
    pub pixel: Option<[usize; 2]>,
    pub margin: usize,
}

impl Limits {
    pub fn random(random: &mut fastrand::Rng, mask: &Mask) -> Self {
        let ratios = [[1, 3], [1, 2], [2, 3], [1, 1], [3, 2], [16, 9], [5, 2]];
        let (least, greatest) = (random.usize(..ratios.len()), random.usize(..ratios.len()));
        let greatest = if random.bool() {
            least
        } else {
            greatest.max(least)
        };
        let min = if random.u8(..3) == 0 {
            [random.usize(..6), random.usize(..6)]
        } else {
            [0; 2]
        };
        let spare = pick(random, &[1, 9]);
        Self {
            aspect: random.bool().then_some([ratios[least], ratios[greatest]]),
            min,
            max: (random.u8(..3) == 0).then(|| min.map(|side| side.max(1) + random.usize(..spare))),
            pixel: (random.u8(..4) == 0)
                .then(|| [random.usize(..mask.width()), random.usize(..mask.height())]),
            margin: pick(random, &[0, 0, 1, 2]),
        }
    }

    pub fn fit(&self) -> Fit {
        let mut fit = Fit::new()
            .min_size(self.min[0] as f64, self.min[1] as f64)
            .margin(self.margin as f64);
        if let Some(ends) = self.aspect {
            let [least, greatest] =
                ends.map(|[width, height]| Aspect::new(width as u64, height as u64).unwrap());
            fit = fit.aspect(least.to(greatest).unwrap());
        }
        if let Some([width, height]) = self.max {
            fit = fit.max_size(width as f64, height as f64);
        }
        self.pixel
            .map_or(fit.clone(), |[x, y]| fit.contains(x as f64, y as f64))
    }

    /// Returns whether a size meets the limits.
    ///
    /// If any ratio of a range meets a size, then an end of the range or the size's own ratio does.
    pub fn allows_size(&self, width: usize, height: usize) -> bool {
        let meets = |[numerator, denominator]: [usize; 2]| {
            if numerator >= denominator {
                width == (2 * height * numerator + denominator) / (2 * denominator)
            } else {
                height == (2 * width * denominator + numerator) / (2 * numerator)
            }
        };
        let in_range = |[least, greatest]: [[usize; 2]; 2]| {
            meets(least)
                || meets(greatest)
                || (least[0] * height <= width * least[1]
                    && width * greatest[1] <= greatest[0] * height)
        };
        width >= self.min[0]
            && height >= self.min[1]
            && self
                .max
                .is_none_or(|max| width <= max[0] && height <= max[1])
            && self.aspect.is_none_or(in_range)
    }

    /// Returns the best rectangle, by trying every top left corner with every height.
    pub fn brute_force(&self, mask: &Mask) -> Option<Rect> {
        let margin = self.margin;
        let mut all = Vec::new();
        for (left, top) in (0..mask.height()).flat_map(|y| (0..mask.width()).map(move |x| (x, y))) {
            let mut right = mask.width();
            for bottom in top + 1..=mask.height() {
                right = (left..right)
                    .find(|&x| !mask.get(x, bottom - 1))
                    .unwrap_or(right);
                let Some(height) = (bottom - top)
                    .checked_sub(2 * margin)
                    .filter(|&height| height > 0)
                else {
                    continue;
                };
                let widths = (1..=(right - left).saturating_sub(2 * margin)).rev();
                let (x, y) = (left + margin, top + margin);
                let covers = |width| {
                    self.pixel.is_none_or(|p| {
                        (x..x + width).contains(&p[0]) && (y..y + height).contains(&p[1])
                    })
                };
                let widest = widths
                    .into_iter()
                    .find(|&width| self.allows_size(width, height) && covers(width));
                if let Some(width) = widest {
                    all.push(Rect {
                        x,
                        y,
                        width,
                        height,
                    });
                }
            }
        }
        all.into_iter()
            .max_by_key(|rect| (rect.area(), Reverse((rect.y, rect.x)), rect.width))
    }
}

/// Returns noise, alone or on top of diagonals, a chequerboard or a diamond.
pub fn random_mask(random: &mut fastrand::Rng) -> Mask {
    let (width, height) = pick(random, &[(12, 12), (30, 30), (150, 8), (5, 80), (700, 2)]);
    let (width, height) = (random.usize(1..=width), random.usize(1..=height));
    let (density, period) = (
        pick(random, &[0.5, 0.8, 0.95, 0.99, 1.0]),
        random.usize(2..20),
    );
    let pattern = random.u8(..6);
    Mask::from_fn(width, height, |x, y| {
        random.f64() < density
            && match pattern {
                0 => (x + y) % period != 0,
                1 => (x / period + y / period) % 2 == 0,
                2 => {
                    x.abs_diff(width / 2) * height + y.abs_diff(height / 2) * width
                        < width * height / 2
                }
                _ => true,
            }
    })
}
