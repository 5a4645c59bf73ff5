//! Rectangles one after another, each the best in what the others leave.
//!
//! Taking pixels away never helps a root of the search, so its last result stays a bound. The roots wait in a heap by
//! that bound, and only the one on top is ever searched again.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::best::{Best, Rank, rank};
use super::blocks::Blocks;
use super::centre::Wish;
use super::search::{self, Node, Search, levels, roots};
use super::sizing::Sizing;
use super::{Mask, Rect};
use crate::Error;
use crate::cancel::Cancel;

pub(super) fn find(mask: &Mask, sizing: &Sizing, count: usize, cancel: &Cancel) -> Result<Vec<Rect>, Error> {
    let Some(first) = (count > 0).then(|| search::run(mask, Best::new(sizing))).flatten() else {
        return Ok(Vec::new());
    };
    let mut found = vec![first];
    // Only one rectangle can hold a given pixel.
    if count == 1 || sizing.anchor.is_some() {
        return Ok(found);
    }
    let mut left = mask.clone();
    left.fill(first, false);
    let mut blocks = Blocks::new(&left);
    // A root with a bound on its area, or with the rank of its exact best and the number of rectangles taken by then.
    let bounded = |root: Node, area: u64| -> (Rank, Node, Option<usize>) {
        ((area, Reverse(sizing.earliest_corner(root.reach(mask.height()).start)), usize::MAX), root, None)
    };
    let first_bound = |root: Node| {
        let room = [mask.width() as i64 + sizing.gain[0], root.reach(mask.height()).len() as i64 + sizing.gain[1]];
        sizing.size_in(room).map(|[width, height]| bounded(root, first.area().min((width * height) as u64)))
    };
    let mut waiting: BinaryHeap<_> =
        levels(mask).flat_map(|level| roots(mask, level)).filter_map(first_bound).collect();
    while let Some(((area, Reverse((y, x)), width), root, taken)) = waiting.pop().filter(|_| found.len() < count) {
        if cancel.is_wanted() {
            return Err(Error::Cancelled);
        }
        if let Some(taken) = taken {
            let rect = Rect { x, y, width, height: (area / width as u64) as usize };
            if found[taken..].iter().all(|other| are_apart(rect, *other, sizing.margin as usize)) {
                found.push(rect);
                left.fill(rect, false);
                blocks.refresh(&left, y..y + rect.height);
            }
            waiting.push(bounded(root, area));
            continue;
        }
        // Asking for a little less than the bound costs little more, and spares the root the next several rounds.
        let least = area - area / 3;
        let mut best = Best::at_least(sizing, least);
        Search::new(&left, &blocks, usize::MAX).descend(root, &mut best);
        match best.rect {
            Some(rect) => waiting.push((rank(&rect), root, Some(found.len()))),
            None if least > 1 => waiting.push(bounded(root, least - 1)),
            None => {}
        }
    }
    Ok(found)
}

/// The same where each goes to the place that is wished for. That may be anywhere, so each takes a whole search.
pub(super) fn place(
    mask: &Mask,
    sizing: &Sizing,
    wish: Wish,
    count: usize,
    cancel: &Cancel,
) -> Result<Vec<Rect>, Error> {
    let (mut left, mut found) = (Cow::Borrowed(mask), Vec::<Rect>::new());
    while found.len() < count {
        if cancel.is_wanted() {
            return Err(Error::Cancelled);
        }
        if let Some(&last) = found.last() {
            left.to_mut().fill(last, false);
        }
        let Some(rect) = search::run(&left, Best::new(sizing)) else { break };
        found.push(wish.place(&left, sizing, rect));
    }
    Ok(found)
}

fn are_apart(one: Rect, other: Rect, margin: usize) -> bool {
    let is_before = |a: Rect, b: Rect| a.x + a.width + margin <= b.x || a.y + a.height + margin <= b.y;
    is_before(one, other) || is_before(other, one)
}
