//! Lists every rectangle that has the winning area.
//!
//! Few sizes have that area, one for each of its divisors. The places of one size are the long
//! enough runs in the AND of its rows.

use std::cmp::Reverse;

use super::best::rank;
use super::blocks::Blocks;
use super::placement::starts_in_row;
use super::sizing::Sizing;
use super::{Mask, Options, Rect};
use crate::Error;
use crate::cancel::Cancel;
use crate::order::Order;

/// Returns all allowed rectangles of inside pixels that have this area, the best first.
pub(super) fn find(
    mask: &Mask,
    sizing: &Sizing,
    area: u64,
    cancel: &Cancel,
) -> Result<Vec<Rect>, Error> {
    let (blocks, mut ties) = (Blocks::new(mask), Ties::default());
    for size in sizing.sizes_with_area(area, mask) {
        if cancel.is_wanted() {
            return Err(Error::Cancelled);
        }
        let Some(rows) = sizing.starts(1, 0..mask.height(), size[1]) else {
            continue;
        };
        for y in rows.iter() {
            for columns in starts_in_row(mask, &blocks, sizing, y, size) {
                for x in columns.iter() {
                    ties.add(Rect::at([x, y], size))?;
                }
            }
        }
    }
    Ok(ties.in_order())
}

/// Rectangles of one area, up to the limit on their number.
#[derive(Default)]
pub(super) struct Ties(Vec<Rect>);

impl Ties {
    pub fn add(&mut self, rect: Rect) -> Result<(), Error> {
        if self.0.len() == Options::MAX_TIES {
            let reason = format!("over {} rectangles have the best area", Options::MAX_TIES);
            return Err(Error::option("ties", reason));
        }
        self.0.push(rect);
        Ok(())
    }

    pub fn in_order(mut self) -> Vec<Rect> {
        self.0.order_by_key(|rect| Reverse(rank(rect)));
        self.0
    }
}
