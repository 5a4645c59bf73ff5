//! The test of a whole outline: whether a colour frames a picture, or lies between the prints on a scanner.

use inrect::grid::{self, Mask, Options};

use super::outline::sides;
use super::{Fit, Trial, edge_share};
use crate::pixels::criteria::Colour;
use crate::pixels::plane::{count, inverted};

/// An outline with more corners than so many times the image's perimeter is noise, and is not traced.
const MOST_CORNERS: u64 = 16;
/// The least fraction of the image's edge that a frame takes, and that a bed between prints does.
const FRAME_EDGE: f64 = 0.3;
const BED_EDGE: f64 = 0.02;
/// A print holds a rectangle of at least this fraction of the image.
const LEAST_PRINT: f64 = 0.02;

/// What is measured of the pixels of a colour that are connected to the image's edge. All are fractions.
#[derive(Debug)]
struct Measures {
    /// Of the image's edge, what they take.
    edge: f64,
    /// Of themselves, what is flat.
    flat: f64,
    /// Of their outline, what has a step.
    sharp: f64,
    /// Of their outline, what has a step and lies in long sides.
    straight: f64,
    /// Of their outline's length, what is left once its wiggles are straightened.
    smooth: f64,
    /// Of the image, what they leave to the picture.
    picture: f64,
    /// Of that picture, what its largest rectangle takes.
    rectangle: f64,
}

/// The thresholds were chosen on real photos and panoramas. `docs/crops.md` has the counts.
pub(super) fn is_frame(trial: &Trial, colour: &Colour) -> bool {
    let Some((measures, picture)) = measure(trial, if colour.may_be_bed { BED_EDGE } else { FRAME_EDGE }) else {
        return false;
    };
    let Measures { edge, flat, sharp, straight, smooth, rectangle, .. } = measures;
    if edge < FRAME_EDGE {
        return straight >= 0.75 && flat >= 0.7 && has_several_prints(&picture);
    }
    // Any dark picture has an outline at the faint level, so only a straight one with flat pixels behind it counts.
    if trial.fit == Fit::Faint {
        return straight >= 0.75 && flat >= 0.7;
    }
    // A noisy colour with a curved outline is the sky or a wall. Prints are straight.
    if !colour.is_fill {
        return straight >= 0.65;
    }
    // An object on a black ground has a sharp and smooth outline too, but it leaves much of the image empty.
    let fills_canvas = measures.picture >= 0.55 || rectangle >= 0.75;
    let is_ragged_frame = edge >= 0.5 && sharp >= 0.6 && smooth >= 0.5 && fills_canvas;
    // No camera goes from exactly one value to a full step all along an outline. The collar of a scene does.
    let is_collar = trial.fit == Fit::Exact && sharp >= 0.95 && rectangle >= 0.6;
    straight >= 0.55 || is_ragged_frame || is_collar
}

/// Also returns the picture. Returns `None` early if the colour has too little of the edge, or no outline to trace.
fn measure(trial: &Trial, least_edge: f64) -> Option<(Measures, Mask)> {
    if edge_share(trial.pixels) < least_edge {
        return None;
    }
    let mut border = trial.pixels.clone();
    if trial.fit == Fit::Noisy {
        border.drop_specks(1);
    }
    let mut picture = inverted(border);
    picture.fill_holes();
    let (edge, perimeter) = (1.0 - edge_share(&picture), 2 * (picture.width() + picture.height()) as u64);
    if edge < least_edge || picture.count_corners() > MOST_CORNERS * perimeter {
        return None;
    }

    let (mut length, mut sharp, mut straight, mut steps, mut least_steps) = (0.0, 0.0, 0.0, 0.0, 0.0);
    for side in sides(&picture, trial.fit.tolerance()) {
        let with_step = side.length() * side.share(|point| trial.has_step(point));
        length += side.length();
        sharp += with_step;
        straight += if side.is_long { with_step } else { 0.0 };
        steps += side.steps;
        least_steps += side.least_steps();
    }
    let (whole, area) = (picture.bounds().area() as f64, count(&picture) as f64);
    let mut flat = inverted(picture.clone());
    flat.intersect(trial.flat).ok()?;
    let measures = Measures {
        edge,
        flat: count(&flat) as f64 / (whole - area),
        sharp: sharp / length,
        straight: straight / length,
        smooth: least_steps / steps,
        picture: area / whole,
        rectangle: grid::largest(&picture)?.area() as f64 / area,
    };
    Some((measures, picture))
}

fn has_several_prints(picture: &Mask) -> bool {
    let parts = grid::solve(picture, &Options::new().each_part(true)).unwrap_or_default();
    let least = LEAST_PRINT * picture.bounds().area() as f64;
    parts.iter().flatten().filter(|rect| rect.area() as f64 >= least).count() > 1
}
