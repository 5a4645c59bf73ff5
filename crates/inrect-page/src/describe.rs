//! Chooses what to search an input as, which the command leaves to its subcommands.
//!
//! Where an input could be two kinds, a note says which it was taken for.

use inrect_data::pixels::PixelRule;
use inrect_data::text::floor;
use inrect_data::{Diagnostic, Error, Result};
use inrect_io::raster::{self, Picture};
use inrect_io::{Format, text};
use inrect_query::Corners;

use crate::call::{Call, Input, Kind};
use crate::images;
use crate::reply::Reply;

/// The puzzle's own example has this many tiles.
const FEWEST_PUZZLE_TILES: usize = 8;
/// Two colours take at least this fraction of a mask. The rest may be its smoothed outline.
const FLAT_FRACTION: f64 = 0.95;
/// An image is judged by a copy of at most this many pixels a side.
const THUMBNAIL_SIDE: usize = 256;
/// Colours that differ by less than this are one, since a mask may be saved as a JPEG.
const LEVELS_OF_A_COLOUR: u8 = 8;

pub fn kind_of(call: &Call, input: &Input, reply: &mut Reply) -> Result<Kind> {
    if let Some(kind) = call.kind {
        let is_text = matches!(input.format, Format::Grid | Format::Points);
        let suits = match kind {
            Kind::Shape => input.format.is_vector(),
            Kind::Mask => !input.format.is_vector(),
            Kind::Image => input.format.is_image(),
            Kind::Board | Kind::Floor => is_text,
        };
        let cause = || {
            format!(
                "this is {}, which is not of that kind",
                input.format.title()
            )
        };
        return suits
            .then_some(kind)
            .ok_or_else(|| Error::option("kind", cause()));
    }
    let (kind, choice) = match input.format {
        Format::Grid | Format::Points => kind_of_text(call, input)?,
        format if format.is_vector() => (Kind::Shape, None),
        _ if has_two_colours(input)? => (Kind::Mask, Some(["a mask", "kind=image", "crops it"])),
        _ => (Kind::Image, None),
    };
    if let Some([taken, other, effect]) = choice {
        let note = Diagnostic::note(format_args!("this is read as {taken}"));
        reply.notes.push(note.advise(other, effect));
    }
    Ok(kind)
}

/// Returns the kind of a grid or a list. If it could be another, it also returns the words for this
/// kind, the option for the other, and what that does.
fn kind_of_text(call: &Call, input: &Input) -> Result<(Kind, Option<[&'static str; 3]>)> {
    let text = text::read(&input.source)?;
    let shows_floor = call.shown == Some(Kind::Floor);
    if input.format == Format::Grid {
        return Ok(if shows_floor && floor::is_picture(&text) {
            (Kind::Floor, None)
        } else if call.shown == Some(Kind::Board) || text.contains(['B', 'W']) {
            (
                Kind::Board,
                Some(["a board", "kind=mask", "searches it without repainting"]),
            )
        } else {
            (Kind::Mask, None)
        });
    }
    // The puzzle's input has nothing but one x,y on each line.
    let is_bare = text
        .chars()
        .all(|one| matches!(one, '0'..='9' | ',' | '\r' | '\n'));
    let tiles = (is_bare || shows_floor).then(|| Corners::of_text(&text, None, false).ok());
    Ok(match tiles.flatten().map(|corners| corners.tiles.len()) {
        Some(count) if shows_floor || count >= FEWEST_PUZZLE_TILES => (
            Kind::Floor,
            Some(["a loop of tiles", "kind=shape", "takes it for corners"]),
        ),
        Some(_) => (
            Kind::Shape,
            Some(["a polygon", "kind=floor", "takes it for the puzzle"]),
        ),
        None => (Kind::Shape, None),
    })
}

fn has_two_colours(input: &Input) -> Result<bool> {
    let (rule, raster) = (PixelRule::default(), images::open(input)?);
    let options = images::read_options(&rule);
    let mask = raster::read(&raster, options)?.image.mask;
    let picture = Picture::thumbnail(&raster, options, &mask, THUMBNAIL_SIDE)?;
    let [width, height] = picture.size();
    let colour_of = |index| picture.rgb_at(index % width, index / width);
    let coarse = |index| colour_of(index).map(|level| level / LEVELS_OF_A_COLOUR);
    let mut colours = Vec::from_iter((0..width * height).map(coarse));
    colours.sort_unstable();
    let mut counts = Vec::from_iter(colours.chunk_by(PartialEq::eq).map(<[_]>::len));
    counts.sort_unstable();
    let commonest: usize = counts.iter().rev().take(2).sum();
    Ok(commonest as f64 >= FLAT_FRACTION * colours.len() as f64)
}
