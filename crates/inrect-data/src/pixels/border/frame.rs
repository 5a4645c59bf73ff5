//! The test of a whole outline: whether a colour frames a picture, or lies between the prints on a
//! scanner.

use inrect::grid::{self, Mask, Options};

use super::outline::sides;
use super::trial::{BLOCK, Closeness, Trial, edge_fraction};
use crate::pixels::MaskExt;
use crate::pixels::bit_plane::{count, inverted};
use crate::pixels::key_colour::KeyColour;

/// An outline with more corners than this multiple of the image's perimeter is noise, and is not
/// traced.
const MOST_CORNERS: u64 = 16;
/// The least fraction of the image's edge that a black frame takes.
const BLACK_EDGE: f64 = 0.25;
/// The least fraction of the edge that a frame of another colour takes. It is higher, because the
/// sky alone can take a quarter of a photo's edge.
const COLOURED_EDGE: f64 = 0.45;
/// The least fraction of the edge that a scanner's bed takes, where it shows between prints.
const BED_EDGE: f64 = 0.02;
/// A print holds a rectangle of at least this fraction of the image.
const LEAST_PRINT: f64 = 0.02;

/// Measurements of a candidate border, which is the pixels of the colour that are connected to the
/// image's edge. All other pixels are the picture.
#[derive(Debug)]
struct OutlineStats {
    /// The fraction of the image's edge that the border takes.
    edge: f64,
    /// The fraction of the border's pixels that are flat.
    flat: f64,
    /// The fraction of the outline that has a sharp step.
    sharp: f64,
    /// The fraction of the outline that has a sharp step and lies in long straight sides.
    straight: f64,
    /// The fraction of the outline's length that is left once its wiggles are straightened.
    smooth: f64,
    /// The fraction of the image that the picture takes.
    picture: f64,
    /// The fraction of the picture that its largest rectangle takes.
    rectangle: f64,
    /// The fraction of its parts' convex hulls that the picture fills, known as solidity.
    solid: f64,
}

/// Returns whether the trial's pixels frame a picture, or surround prints.
///
/// The thresholds were chosen on real photos and panoramas. `docs/benchmarks.md` has the counts.
pub(super) fn is_frame(trial: &Trial, colour: &KeyColour) -> bool {
    let frame_edge = if colour.values.iter().all(|&value| value == 0.0) {
        BLACK_EDGE
    } else {
        COLOURED_EDGE
    };
    let least_edge = if colour.may_be_scanner_bed {
        BED_EDGE
    } else {
        frame_edge
    };
    let Some((stats, picture)) = measure(trial, least_edge) else {
        return false;
    };
    let OutlineStats {
        edge,
        flat,
        straight,
        solid,
        ..
    } = stats;
    if is_scattered(&stats, picture.bounds().area()) {
        return false;
    }
    // Prints are straight and convex, with flat pixels behind their sides.
    let is_around_prints = straight >= 0.75 && flat >= 0.7;
    if colour.may_be_scanner_bed && is_around_prints && solid >= 0.9 && has_several_prints(&picture)
    {
        return true;
    }
    if edge < frame_edge {
        false
    } else if !colour.is_fill {
        // A noisy colour is often the sky or a wall, so the picture must be nearly convex. Light
        // content may bite further into it only if the colour surrounds it.
        is_around_prints && solid >= 0.95
            || edge >= 0.8 && straight >= 0.7 && flat >= 0.7 && solid >= 0.85
    } else if trial.closeness == Closeness::Faint {
        // Any dark picture has an outline of faint pixels, so only a straight outline counts. The
        // sawtooth of a stitched strip is less straight, so it must be cleaner in every other way.
        is_around_prints || straight >= 0.6 && flat >= 0.95 && stats.sharp >= 0.98 && solid >= 0.98
    } else {
        is_fill_a_frame(&stats, trial.closeness)
    }
}

/// Returns whether the picture is a scatter of dots, as stars are in the sky. Compression gives each
/// of them the straight sides of its blocks.
fn is_scattered(stats: &OutlineStats, pixels: u64) -> bool {
    const MOST_PICTURE: f64 = 1.0 / 3.0;
    const LARGEST_DOT: usize = (2 * BLOCK).pow(2);
    const LEAST_DOTS: f64 = 10.0;
    stats.picture < MOST_PICTURE
        && stats.rectangle * stats.picture * pixels as f64 <= LARGEST_DOT as f64
        && stats.rectangle * LEAST_DOTS < 1.0
}

/// Returns whether the faint pixels are mostly flat, and surround one large convex picture. They do
/// around the disc of an endoscope, but also around a strong vignette.
pub(super) fn surrounds_a_disc(faint: &Trial) -> bool {
    measure(faint, 0.75).is_some_and(|(stats, _)| {
        stats.flat >= 0.7 && stats.solid >= 0.98 && stats.smooth >= 0.85 && stats.picture >= 0.5
    })
}

/// Returns the picture if the trial's pixels frame it, with a step along nearly all of the outline.
pub(super) fn picture_in_sharp_frame(trial: &Trial, colour: &KeyColour) -> Option<Mask> {
    const LEAST_SHARP: f64 = 0.9;
    let (stats, picture) = measure(trial, BLACK_EDGE)?;
    (stats.sharp >= LEAST_SHARP && is_frame(trial, colour)).then_some(picture)
}

/// Returns whether a filled-in colour has the outline of one of five kinds of frame.
///
/// An object on a black ground has a sharp and smooth outline too. But it is neither straight nor
/// convex, and it leaves much of the image empty.
fn is_fill_a_frame(stats: &OutlineStats, closeness: Closeness) -> bool {
    let OutlineStats {
        edge,
        sharp,
        straight,
        smooth,
        picture,
        rectangle,
        solid,
        ..
    } = *stats;
    let is_exact = closeness == Closeness::Exact;
    // In a lossy file, even a silhouette or a dim object has a step along much of its outline.
    let least_sharp = if is_exact { 0.6 } else { 0.85 };
    let is_clean = sharp >= least_sharp && smooth >= 0.55;
    // A noisy colour's outline is traced so loosely that an animal's back can pass for straight.
    let least_straight = if is_exact || solid >= 0.75 { 0.55 } else { 0.6 };
    let is_rotated = straight >= least_straight;
    let is_stitched =
        is_clean && edge >= 0.75 && (straight >= 0.35 && picture >= 0.3 || picture >= 0.55);
    let is_undistorted = is_clean && edge >= 0.4 && solid >= 0.94 && picture >= 0.5;
    // The less of the edge a scalloped border takes, the thinner it must be.
    let is_scalloped = is_clean && rectangle >= (1.0 - edge / 2.0).max(0.75);
    // The collar of a satellite scene goes from exactly one value to a sharp step all along its
    // outline. No camera does that.
    let is_collar = is_exact && sharp >= 0.95 && rectangle >= 0.6;
    is_rotated || is_stitched || is_undistorted || is_scalloped || is_collar
}

/// Measures the candidate border, and returns the mask of the picture too. Returns `None` if the
/// border has too little of the edge, if its outline is noise, or if there is no picture.
fn measure(trial: &Trial, least_edge: f64) -> Option<(OutlineStats, Mask)> {
    if edge_fraction(trial.pixels) < least_edge {
        return None;
    }
    let mut border = trial.pixels.clone();
    if trial.closeness == Closeness::Noisy {
        border.drop_specks(1);
    }
    let mut picture = inverted(border);
    picture.fill_holes();
    let (edge, perimeter) = (
        1.0 - edge_fraction(&picture),
        2 * (picture.width() + picture.height()) as u64,
    );
    if edge < least_edge || picture.count_corners() > MOST_CORNERS * perimeter {
        return None;
    }

    let (mut length, mut sharp, mut straight, mut steps, mut least_steps) =
        (0.0, 0.0, 0.0, 0.0, 0.0);
    for side in sides(&picture, trial.closeness.tolerance()) {
        let with_step = if side.is_long && trial.fades_along(&side) {
            0.0
        } else {
            side.length() * side.fraction(|point| trial.has_step(point))
        };
        length += side.length();
        sharp += with_step;
        straight += if side.is_long { with_step } else { 0.0 };
        steps += side.steps;
        least_steps += side.least_steps();
    }
    let (whole, area) = (picture.bounds().area() as f64, count(&picture) as f64);
    let mut flat = inverted(picture.clone());
    flat.intersect(trial.flat).ok()?;
    let mut hulls = picture.clone();
    hulls.fill_hulls();
    let stats = OutlineStats {
        edge,
        flat: count(&flat) as f64 / (whole - area),
        sharp: sharp / length,
        straight: straight / length,
        smooth: least_steps / steps,
        picture: area / whole,
        rectangle: grid::largest(&picture)?.area() as f64 / area,
        solid: area / count(&hulls) as f64,
    };
    Some((stats, picture))
}

/// Returns whether at least two parts of the picture are large enough to be prints.
fn has_several_prints(picture: &Mask) -> bool {
    let parts = grid::solve(picture, &Options::new().each_part(true)).unwrap_or_default();
    let least = LEAST_PRINT * picture.bounds().area() as f64;
    parts
        .iter()
        .flatten()
        .filter(|rect| rect.area() as f64 >= least)
        .count()
        > 1
}
