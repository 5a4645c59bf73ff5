//! Chooses what to search an input as, which the command leaves to its subcommands.
//!
//! Where an input could be of two kinds, the page offers the other.

use std::collections::BTreeSet;

use inrect_data::pixels::PixelRule;
use inrect_data::text::floor;
use inrect_data::{Error, Result};
use inrect_io::raster::{self, Picture};
use inrect_io::{Format, text};
use inrect_query::Corners;

use crate::call::{Call, Input, Kind};
use crate::images;

/// An image with at most this many colours is a mask of labels.
const MOST_LABELS: usize = 32;
/// Two colours take at least this fraction of any other mask. The rest may be its smoothed outline.
const FLAT_FRACTION: f64 = 0.95;
/// An image is judged by a copy of at most this many pixels a side.
const THUMBNAIL_SIDE: usize = 256;
/// Colours that differ by less than this are one, since a mask may be saved as a JPEG.
const LEVELS_OF_A_COLOUR: u8 = 8;

/// Returns the kind of an input, and the other kind that it could well be.
pub fn kinds_of(call: &Call, input: &Input) -> Result<(Kind, Option<Kind>)> {
    let (usual, other) = match input.format {
        Format::Grid | Format::Points => kinds_of_text(call, input)?,
        format if format.is_vector() => (Kind::Shape, None),
        _ if call.kind.is_none() && has_few_colours(input)? => (Kind::Mask, Some(Kind::Image)),
        _ => (Kind::Image, Some(Kind::Mask)),
    };
    let Some(asked) = call.kind.filter(|&asked| asked != usual) else {
        return Ok((usual, other));
    };
    let suits = match asked {
        Kind::Shape => input.format.is_vector(),
        Kind::Mask => !input.format.is_vector(),
        Kind::Image => input.format.is_image(),
        Kind::Board | Kind::Floor => matches!(input.format, Format::Grid | Format::Points),
    };
    if !suits {
        let cause = format!(
            "this is {}, which is not of that kind",
            input.format.title()
        );
        return Err(Error::option("kind", cause));
    }
    Ok((asked, Some(usual)))
}

/// A text is taken for a puzzle only if it is written as the puzzle's input is.
fn kinds_of_text(call: &Call, input: &Input) -> Result<(Kind, Option<Kind>)> {
    let text = text::read(&input.source)?;
    let shows_floor = call.shown == Some(Kind::Floor);
    if input.format == Format::Grid {
        return Ok(if shows_floor && floor::is_picture(&text) {
            (Kind::Floor, Some(Kind::Mask))
        } else if text.contains(['B', 'W']) {
            (Kind::Board, Some(Kind::Mask))
        } else {
            (Kind::Mask, Some(Kind::Board))
        });
    }
    let is_bare = text
        .trim()
        .chars()
        .all(|one| matches!(one, '0'..='9' | ',' | '\r' | '\n'));
    Ok(
        match is_bare && Corners::of_text(&text, None, false).is_ok() {
            true if shows_floor => (Kind::Floor, Some(Kind::Shape)),
            is_loop => (Kind::Shape, is_loop.then_some(Kind::Floor)),
        },
    )
}

fn has_few_colours(input: &Input) -> Result<bool> {
    let (rule, raster) = (PixelRule::default(), images::open(input)?);
    let options = images::read_options(&rule);
    let mask = raster::read(&raster, options)?.image.mask;
    let picture = Picture::thumbnail(&raster, options, &mask, THUMBNAIL_SIDE)?;
    let [width, height] = picture.size();
    let colour_of = |index| picture.rgb_at(index % width, index / width);
    let exact = BTreeSet::from_iter((0..width * height).map(colour_of));
    let coarse = |index| colour_of(index).map(|level| level / LEVELS_OF_A_COLOUR);
    let mut colours = Vec::from_iter((0..width * height).map(coarse));
    colours.sort_unstable();
    let mut counts = Vec::from_iter(colours.chunk_by(PartialEq::eq).map(<[_]>::len));
    counts.sort_unstable();
    let commonest: usize = counts.iter().rev().take(2).sum();
    Ok(exact.len() <= MOST_LABELS || commonest as f64 >= FLAT_FRACTION * colours.len() as f64)
}
