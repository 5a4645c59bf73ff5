//! `--lossless`: what it does not go with, and the blocks that the images of `--common` share.

use std::path::Path;

use inrect::grid::Alignment;
use inrect_data::{Error, Result};
use inrect_io::Format;

use crate::args::Crop;

/// Fails if a flag needs the pixels to be encoded again. The engine refuses an angle.
pub fn check_options(args: &Crop) -> Result<()> {
    let conflict = |name, cause| Err(Error::option(name, cause).mention("lossless"));
    if args.quality.is_some() {
        return conflict("quality", "nothing is encoded again with ");
    }
    if args.output_format.is_some_and(|to| to != Format::Jpeg) {
        return conflict("output_format", "only JPEG is written with ");
    }
    Ok(())
}

pub fn check_input(format: Format) -> Result<()> {
    if format == Format::Jpeg {
        return Ok(());
    }
    let cause = format!("it cuts only JPEG, and this is {}", format.name());
    Err(Error::option("lossless", cause))
}

/// Fails if a crop's name asks for another format than JPEG.
pub fn check_output(output: &Path, to: Format) -> Result<()> {
    if to == Format::Jpeg {
        return Ok(());
    }
    let (output, format) = (output.display(), to.name());
    let cause = format!("it writes only JPEG, and {output} would be {format}");
    Err(Error::option("lossless", cause))
}

/// Returns the places that lie on a block in the earlier images and in one more, which starts at
/// the pixel `start` of the first.
pub fn shared_blocks(
    earlier: [Alignment; 2],
    added: [Alignment; 2],
    start: [isize; 2],
) -> Result<[Alignment; 2]> {
    let along = |axis: usize| shared_along_axis(earlier[axis], added[axis], start[axis]);
    Ok([along(0)?, along(1)?])
}

fn shared_along_axis(earlier: Alignment, added: Alignment, start: isize) -> Result<Alignment> {
    let refusal = |cause| {
        Error::option("lossless", cause)
            .text(", so it cannot be cut at the same place for ")
            .mention("common")
    };
    if earlier.is_far_edge != added.is_far_edge {
        return Err(refusal(
            "its EXIF orientation puts its first block at another corner than in the first image",
        ));
    }
    let added_offset = added.offset + start.rem_euclid(added.step as isize) as usize;
    // The shared places repeat with the least common multiple of the two steps.
    let mut step = earlier.step;
    while !step.is_multiple_of(added.step) {
        step += earlier.step;
    }
    let offset = (earlier.offset % earlier.step..step)
        .step_by(earlier.step)
        .find(|place| place % added.step == added_offset % added.step)
        .ok_or_else(|| refusal("its blocks do not line up with those of the earlier images"))?;
    Ok(Alignment {
        step,
        offset,
        ..earlier
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shared_places_are_those_that_lie_on_a_block_in_both_images() {
        let aligned = |step, offset| Alignment {
            step,
            offset,
            is_far_edge: true,
        };
        let holds = |alignment: Alignment, place: isize| {
            (place - alignment.offset as isize) % alignment.step as isize == 0
        };
        for [first, second] in [[8, 8], [8, 16], [32, 8], [16, 24]] {
            let (earlier, added) = (aligned(first, 5), aligned(second, 3));
            for start in -50..50 {
                let shared = shared_along_axis(earlier, added, start).ok();
                for place in 0..100 {
                    assert_eq!(
                        shared.is_some_and(|shared| holds(shared, place)),
                        holds(earlier, place) && holds(added, place - start),
                        "steps {first} and {second}, start {start}, place {place}"
                    );
                }
            }
        }
    }
}
