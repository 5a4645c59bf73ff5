//! The test for straight borders, such as bars and cut corners.
//!
//! A straight border is a line across the image with only the border's colour on one side, and the
//! picture right up against the other. The lines that are tried are the sides of the picture's
//! convex hull, so dark content that touches a border does not hide it.

use inrect::grid::{Mask, Rect};

use super::outline::{OutlineSide, hull_sides, pixel_at};
use super::trial::{Closeness, Trial};
use crate::pixels::MaskExt;
use crate::pixels::bit_plane::inverted;

/// The least length of a line, as a fraction of the image's shorter side.
const LENGTH_IN_IMAGE: f64 = 0.15;
/// The least length of a line, as a multiple of the outline's tolerance.
const LENGTH_IN_TOLERANCES: f64 = 24.0;
/// The distances beyond a line at which pixels are checked for flatness. They cover the ringing and
/// what lies behind it.
const DEPTHS: [f64; 5] = [0.5, 1.5, 3.5, 7.5, 11.5];
/// For a bar, the least fraction of the line that the picture touches with a sharp step, and the
/// least fraction of the samples beyond it that are flat.
const OF_A_BAR: [f64; 2] = [0.4, 0.5];
/// The two fractions for a slanted line. They are higher, because chance makes a slanted line far
/// more often than one that follows a row or a column.
const OF_A_SLANT: [f64; 2] = [0.6, 0.6];

pub(super) struct StraightBorder {
    /// The line across the image, with the picture to its left.
    pub line: OutlineSide,
    /// The rectangle beyond the line, if that is parallel to an axis.
    pub bar: Option<Rect>,
}

/// Returns the long sides of the picture's convex hull that are straight borders.
pub(super) fn straight_borders(trial: &Trial) -> Vec<StraightBorder> {
    let shorter = trial.pixels.width().min(trial.pixels.height()) as f64;
    let least_length = (LENGTH_IN_IMAGE * shorter)
        .max(LENGTH_IN_TOLERANCES * trial.closeness.tolerance())
        .min(shorter);
    borders_of_length(least_length, trial)
}

/// Returns short straight borders too. Chance makes many, so they prove no border by themselves.
pub(super) fn straight_borders_of_any_length(trial: &Trial) -> Vec<StraightBorder> {
    borders_of_length(1.0, trial)
}

/// Tests the line across the image that each side of the picture's hull lies on.
fn borders_of_length(least_length: f64, trial: &Trial) -> Vec<StraightBorder> {
    let (mut picture, tolerance) = (inverted(trial.pixels.clone()), trial.closeness.tolerance());
    if trial.closeness != Closeness::Exact {
        picture.drop_specks(1);
    }
    let as_border = |line: OutlineSide| {
        let bar = bar_beyond(&line, &picture, tolerance);
        let [least_touched, least_flat] = if bar.is_some() { OF_A_BAR } else { OF_A_SLANT };
        let touched = line.fraction(|point| {
            line.is_touched(point, &picture, tolerance.ceil() as usize) && trial.has_step(point)
        });
        let beyond = |point| DEPTHS.map(|depth| pixel_at(trial.flat, line.left_of(point, -depth)));
        let beyond: Vec<bool> = line.points().flat_map(beyond).flatten().collect();
        let flat = beyond.iter().filter(|&&is_flat| is_flat).count() as f64 / beyond.len() as f64;
        (touched >= least_touched && flat >= least_flat && !trial.fades_along(&line))
            .then_some(StraightBorder { line, bar })
    };
    let lines = hull_sides(&picture, tolerance)
        .into_iter()
        .map(|side| side.chord(&picture));
    lines
        .filter(|line| line.length() >= least_length)
        .filter_map(as_border)
        .collect()
}

/// Returns the pixels to the right of a line, if it crosses the whole image along a row or a
/// column.
fn bar_beyond(line: &OutlineSide, image: &Mask, tolerance: f64) -> Option<Rect> {
    let ([a, b], whole) = (line.ends, image.bounds());
    let [(left, right), (top, bottom)] = [0, 1].map(|axis| {
        (
            a[axis].min(b[axis]).round() as usize,
            a[axis].max(b[axis]).round() as usize,
        )
    });
    if right - left == whole.width && (bottom - top) as f64 <= tolerance {
        Some(if a[0] < b[0] {
            Rect {
                height: bottom,
                ..whole
            }
        } else {
            Rect { y: top, ..whole }
        })
    } else if bottom - top == whole.height && (right - left) as f64 <= tolerance {
        Some(if a[1] > b[1] {
            Rect {
                width: right,
                ..whole
            }
        } else {
            Rect { x: left, ..whole }
        })
    } else {
        None
    }
}
