//! Layouts in a mask. A strip is free in the runs of the AND of its rows.

use super::arrangement::Arrangement;
use super::block::blanks_of;
use super::container::{Container, Footprint, Interval, Step, Window, push_step};
use super::partition::{CUT_WORK, PINWHEEL_WORK, Stock, Survey};
use super::{Layout, Pattern, Piece, Plan, saw};
use crate::Error;
use crate::cancel::Cancel;
use crate::grid::blocks::{Blocks, free_runs};
use crate::grid::{self, Mask, Options, Rect, parts};
use crate::polygon::input::Budget;

/// The work for one strip, besides one unit for each word of its width.
const STRIP_WORK: u64 = 32;

/// A mask as a container, in which every coordinate is a whole number.
struct MaskContainer<'a> {
    mask: &'a Mask,
    blocks: Blocks,
    window: Window,
    work: u64,
    cancel: &'a Cancel,
}

/// Returns one layout for the whole mask, or one for each part.
pub(super) fn solve(
    mask: &Mask,
    plan: &Plan,
    options: &Options,
) -> Result<Vec<Layout<Rect>>, Error> {
    plan.check_with_options(&options.fit, options.count)?;
    if let Some(option) = options.option_for_rectangles() {
        return Err(Error::option(option, "it does not apply to a layout"));
    }
    plan.check_for_pixels()?;
    options.check()?;
    plan.check_limit(mask.count_in(mask.bounds()) as f64, 0.0)?;
    if options.each_part {
        parts::cut_out(mask)
            .map(|(part, corner)| {
                pack(
                    &options.with_clearance(&part),
                    corner,
                    plan,
                    &options.cancel,
                )
            })
            .collect()
    } else {
        Ok(vec![pack(
            &options.with_clearance(mask),
            [0; 2],
            plan,
            &options.cancel,
        )?])
    }
}

/// Returns the best layout in a mask that was cut from the caller's image at (`left`, `top`).
fn pack(
    mask: &Mask,
    [left, top]: [usize; 2],
    plan: &Plan,
    cancel: &Cancel,
) -> Result<Layout<Rect>, Error> {
    let footprints = plan.footprints((mask.width() + mask.height()) as f64);
    let mut layout = if plan.pattern.has_rows() {
        in_rows(mask, plan.pattern, footprints, cancel)
    } else {
        in_cells(mask, plan, footprints, cancel)
    };
    if cancel.is_wanted() {
        return Err(Error::Cancelled);
    }
    for Piece { rectangle, .. } in &mut layout.pieces {
        (rectangle.x, rectangle.y) = (left + rectangle.x, top + rectangle.y);
    }
    for end in layout.cuts.iter_mut().flatten() {
        *end = [left as f64 + end[0], top as f64 + end[1]];
    }
    Ok(layout)
}

fn in_rows(
    mask: &Mask,
    pattern: Pattern,
    footprints: [Footprint; 2],
    cancel: &Cancel,
) -> Layout<Rect> {
    let (mut container, mut layout) = (MaskContainer::new(mask, cancel), Layout::empty(pattern));
    let best = Arrangement::best(&mut container, pattern, footprints, 0);
    let Some(mut best) = best.filter(|_| !cancel.is_wanted()) else {
        return layout;
    };
    best.line_up(&mut container);
    (layout.upper_bound, layout.pattern_bound) = (best.count, best.count);
    layout.pieces.reserve_exact(best.count);
    for (number, row) in best.rows(&mut container).iter().enumerate() {
        let [width, height] = row.footprint.size;
        let rect_at = |x: f64| rect_of([[x, x + width], [row.y, row.y + height]]);
        let pieces = row.pieces(number);
        layout
            .pieces
            .extend(pieces.map(|piece| piece.at(rect_at(piece.rectangle))));
    }
    layout
}

fn in_cells(mask: &Mask, plan: &Plan, footprints: [Footprint; 2], cancel: &Cancel) -> Layout<Rect> {
    let transposed = mask.transposed();
    let containers = [mask, &transposed].map(|mask| MaskContainer::new(mask, cancel));
    let mut stock = Stock::new(containers, footprints);
    let mut survey = Survey::new(&mut stock);
    if survey.count() < survey.bound_for(plan.pattern) {
        let work = stock.work().saturating_add((plan.effort * CUT_WORK) as u64);
        survey.add_cuts(&mut stock, || grid::largest(mask).map(window_of), work);
    }
    if plan.pattern == Pattern::Free {
        survey.add_pinwheels(
            0,
            &mut Budget::with_cap(plan.effort * PINWHEEL_WORK, cancel.clone()),
        );
    }
    let blanks = blanks_of(&survey.blocks(&mut stock), footprints, 0.0, |side| side);
    let pieces = blanks
        .iter()
        .map(|blank| Piece::loose(rect_of(blank.spans), blank.is_rotated));
    let mut layout = Layout {
        pieces: pieces.collect(),
        upper_bound: survey.upper_bound,
        pattern_bound: survey.bound_for(plan.pattern),
        capped: survey.is_capped,
        ..Layout::empty(plan.pattern)
    };
    if plan.pattern == Pattern::Cuts {
        layout.cuts = saw::cuts(&blanks, stock.bounds(), stock.gap(), 0.0);
    }
    layout
}

fn rect_of([[left, right], [top, bottom]]: Window) -> Rect {
    Rect {
        x: left as usize,
        y: top as usize,
        width: (right - left) as usize,
        height: (bottom - top) as usize,
    }
}

fn window_of(rect: Rect) -> Window {
    let spans = [
        [rect.x, rect.x + rect.width],
        [rect.y, rect.y + rect.height],
    ];
    spans.map(|span| span.map(|side| side as f64))
}

impl<'a> MaskContainer<'a> {
    fn new(mask: &'a Mask, cancel: &'a Cancel) -> Self {
        Self {
            mask,
            blocks: Blocks::new(mask),
            window: window_of(mask.bounds()),
            work: 0,
            cancel,
        }
    }
}

impl Container for MaskContainer<'_> {
    fn heights(&self) -> Interval {
        self.window[1]
    }

    fn slack(&self) -> f64 {
        0.0
    }

    fn restrict(&mut self, window: Window) {
        self.window = window;
    }

    fn resolution(&self) -> f64 {
        1.0
    }

    fn snap(&self, coordinate: f64) -> f64 {
        coordinate.floor()
    }

    fn free(&mut self, [top, bottom]: Interval, width: f64, intervals: &mut Vec<Interval>) {
        intervals.clear();
        let [[left, right], [first, last]] = self.window;
        if top >= first && bottom <= last && right - left >= width {
            let (columns, rows) = (left as usize..right as usize, top as usize..bottom as usize);
            let words = columns.len() / 64;
            let runs = free_runs(self.mask, &self.blocks, columns, rows, width as usize);
            self.spend(words + 8 * runs.len());
            intervals.extend(
                runs.into_iter()
                    .map(|run| [run.start as f64, run.end as f64]),
            );
        }
    }

    fn steps(&mut self, footprint: Footprint) -> Vec<Step> {
        let (mut steps, mut intervals) = (Vec::new(), Vec::new());
        let [first, last] = self.window[1].map(|y| y as usize);
        for y in (first..last).map(|y| y as f64) {
            self.free(
                [y, y + footprint.size[1]],
                footprint.size[0],
                &mut intervals,
            );
            push_step(
                &mut steps,
                Step {
                    heights: [y; 2],
                    count: footprint.fill(&intervals).sum(),
                },
                1.0,
            );
        }
        steps
    }

    fn leeway(&mut self, [left, right]: Interval, [top, bottom]: Interval, reach: f64) -> [f64; 2] {
        let line = |y| Rect {
            x: left as usize,
            y,
            width: (right - left) as usize,
            height: 1,
        };
        let is_free = |&y: &usize| self.mask.count_in(line(y)) == line(y).area();
        let above = (0..top as usize)
            .rev()
            .take(reach as usize)
            .take_while(is_free)
            .count();
        let below = (bottom as usize..self.mask.height())
            .take(reach as usize)
            .take_while(is_free)
            .count();
        [above as f64, below as f64]
    }

    fn spend(&mut self, items: usize) {
        self.work += STRIP_WORK + items as u64;
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn is_cancelled(&mut self) -> bool {
        self.cancel.is_wanted()
    }
}
