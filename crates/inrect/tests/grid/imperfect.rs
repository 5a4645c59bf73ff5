//! Compares multiples, alignments, ties and outside pixels with a list of every rectangle.

use std::cmp::Reverse;

use inrect::grid::{self, Alignment, Allowance, Labels, Mask, Options, Rect};
use inrect::{Error, Fit};

use crate::common::{for_each_counted_case, pick};
use crate::limits::Limits;

#[derive(Debug)]
struct Case {
    mask: Mask,
    limits: Limits,
    multiple: usize,
    alignment: [Alignment; 2],
    /// A rectangle may hold this many outside pixels, and this many for each thousand of its own.
    outside: [u64; 2],
}

impl Case {
    fn random(random: &mut fastrand::Rng) -> Self {
        let (width, height) = pick(random, &[(8, 8), (18, 18), (70, 4), (3, 40)]);
        let (width, height) = (random.usize(1..=width), random.usize(1..=height));
        let density = pick(random, &[0.5, 0.85, 0.95, 0.99]);
        let mask = Mask::from_fn(width, height, |_, _| random.f64() < density);
        let is_aligned = random.u8(..3) == 0;
        Self {
            limits: Limits::random(random, &mask),
            mask,
            multiple: pick(random, &[1, 1, 2, 3]),
            alignment: [(); 2].map(|_| Alignment {
                step: if is_aligned { random.usize(1..6) } else { 1 },
                offset: random.usize(..9),
                is_far_edge: random.bool(),
            }),
            outside: [0; 2],
        }
    }

    fn with_outside(random: &mut fastrand::Rng) -> (Self, Allowance) {
        let mut case = Self::random(random);
        case.limits.margin = 0;
        if random.bool() {
            case.outside[0] = pick(random, &[0, 1, 2, 5, 20]);
            let allowance = Allowance::pixels(case.outside[0]);
            (case, allowance)
        } else {
            case.outside[1] = pick(random, &[1, 28, 50, 70, 125, 400, 1000]);
            let allowance = Allowance::percent(case.outside[1] as f64 / 10.0).unwrap();
            (case, allowance)
        }
    }

    /// Returns `None` if the options leave no size, after it has checked that they do.
    fn options(&self, fit: Fit) -> Option<Options> {
        let options = Options::new()
            .fit(fit)
            .multiple_of(self.multiple)
            .aligned_to(self.alignment);
        if options.check().is_err() {
            assert!(
                (1..20).all(|w| (1..20).all(|h| !self.allows_size(w, h))),
                "{self:?}"
            );
        }
        options.check().is_ok().then_some(options)
    }

    fn allows_size(&self, width: usize, height: usize) -> bool {
        self.limits.allows_size(width, height)
            && width.is_multiple_of(self.multiple)
            && height.is_multiple_of(self.multiple)
    }

    fn outside_in(&self, rect: Rect) -> u64 {
        rect.area() - self.mask.count_in(rect)
    }

    fn allows(&self, rect: Rect) -> bool {
        let margin = self.limits.margin;
        let sides = [(rect.x, rect.width), (rect.y, rect.height)];
        let is_placed = (0..2).all(|axis| {
            let ((start, length), alignment) = (sides[axis], self.alignment[axis]);
            let edge = start + if alignment.is_far_edge { length } else { 0 };
            let covers = |pixel: [usize; 2]| (start..start + length).contains(&pixel[axis]);
            start >= margin
                && edge % alignment.step == alignment.offset % alignment.step
                && self.limits.pixel.is_none_or(covers)
        });
        is_placed && self.allows_size(rect.width, rect.height) && {
            let outside = self.outside_in(Rect {
                x: rect.x - margin,
                y: rect.y - margin,
                width: rect.width + 2 * margin,
                height: rect.height + 2 * margin,
            });
            1000 * outside <= 1000 * self.outside[0] + rect.area() * self.outside[1]
        }
    }

    /// Returns the allowed rectangles of the greatest area, in the order of the rule for ties.
    fn ties(&self) -> Vec<Rect> {
        let spans = |side| (0..side).flat_map(move |at| (1..=side - at).map(move |n| (at, n)));
        let mut all = Vec::new();
        for (y, height) in spans(self.mask.height()) {
            let rects = spans(self.mask.width()).map(|(x, width)| Rect {
                x,
                y,
                width,
                height,
            });
            all.extend(rects.filter(|&rect| self.allows(rect)));
        }
        let best = all.iter().map(Rect::area).max();
        all.retain(|rect| Some(rect.area()) == best);
        all.sort_by_key(|rect| (rect.y, rect.x, Reverse(rect.width)));
        all
    }

    /// Returns the tie of the winning size whose centre is nearest to the middle of a pixel.
    fn nearest(ties: &[Rect], [x, y]: [usize; 2]) -> Option<Rect> {
        let same_size = ties.iter().filter(|rect| rect.width == ties[0].width);
        same_size.copied().min_by_key(|rect| {
            (2 * rect.x + rect.width).abs_diff(2 * x + 1).pow(2)
                + (2 * rect.y + rect.height).abs_diff(2 * y + 1).pow(2)
        })
    }
}

#[test]
fn multiples_alignments_and_ties_match_brute_force() {
    for_each_counted_case(3000, 0.2, |random| {
        let case = Case::random(random);
        let Some(options) = case.options(case.limits.fit()) else {
            return false;
        };
        let (ties, [x, y]) = (case.ties(), [random.usize(..20), random.usize(..20)]);
        let solve = |options| grid::solve(&case.mask, &options).unwrap().concat();
        assert_eq!(solve(options.clone()).first(), ties.first(), "{case:?}");
        assert_eq!(solve(options.clone().ties(true)), ties, "{case:?}");
        let near = options.fit(case.limits.fit().near(x as f64, y as f64));
        assert_eq!(solve(near).pop(), Case::nearest(&ties, [x, y]), "{case:?}");
        !ties.is_empty()
    });
}

#[test]
fn multiples_and_alignments_hold_for_counts_and_labels() {
    for_each_counted_case(600, 0.12, |random| {
        let mut case = Case::random(random);
        let Some(options) = case.options(case.limits.fit()) else {
            return false;
        };
        let (width, height) = (case.mask.width(), case.mask.height());
        let labels = Labels::from_fn(width, height, |x, y| case.mask.get(x, y).into());
        for (ties, count) in [(false, 1), (true, 1), (false, 3)] {
            let options = options.clone().ties(ties).count(count);
            let of_label = labels
                .solve(&options)
                .unwrap()
                .remove(&1)
                .unwrap_or_default();
            assert_eq!(
                of_label.concat(),
                grid::solve(&case.mask, &options).unwrap().concat()
            );
        }
        let [best, ties] = [false, true].map(|ties| {
            grid::solve(&case.mask, &options.clone().each_part(true).ties(ties)).unwrap()
        });
        assert!(
            best.iter()
                .map(|part| part.first())
                .eq(ties.iter().map(|part| part.first()))
        );

        let found = grid::solve(&case.mask, &options.count(4)).unwrap().concat();
        for index in 0..4 {
            let next = case.ties().first().copied();
            assert_eq!(found.get(index).copied(), next, "{case:?}");
            next.inspect(|&rect| case.mask.fill(rect, false));
        }
        found.len() > 1
    });
}

#[test]
fn outside_pixels_match_brute_force() {
    for_each_counted_case(4000, 0.15, |random| {
        let (case, allowance) = Case::with_outside(random);
        let Some(options) = case.options(case.limits.fit()) else {
            return false;
        };
        let (ties, [x, y]) = (case.ties(), [random.usize(..20), random.usize(..20)]);
        let solve = |options| {
            let found = grid::solve_allowing(&case.mask, &options, allowance).unwrap();
            assert!(!found.is_capped);
            assert_eq!(
                found.upper_bound,
                ties.first().map_or(0, Rect::area),
                "{case:?}"
            );
            assert!(
                found
                    .rects
                    .iter()
                    .map(|&rect| case.outside_in(rect))
                    .eq(found.outside)
            );
            found.rects
        };
        assert_eq!(solve(options.clone()).first(), ties.first(), "{case:?}");
        assert_eq!(solve(options.clone().ties(true)), ties, "{case:?}");
        let near = options.fit(case.limits.fit().near(x as f64, y as f64));
        assert_eq!(solve(near).pop(), Case::nearest(&ties, [x, y]), "{case:?}");
        ties.first().is_some_and(|&rect| case.outside_in(rect) > 0)
    });
}

#[test]
fn a_capped_search_gives_an_allowed_rectangle_and_a_true_bound() {
    for_each_counted_case(1500, 0.075, |random| {
        let (case, allowance) = Case::with_outside(random);
        let Some(options) = case.options(case.limits.fit()) else {
            return false;
        };
        let allowance = allowance.effort(pick(random, &[1e-8, 3e-7, 2e-6]));
        let found = grid::solve_allowing(&case.mask, &options, allowance).unwrap();
        let best = case.ties().first().copied();
        assert!(
            found.upper_bound >= best.map_or(0, |rect| rect.area()),
            "{case:?}"
        );
        assert!(
            found.rects.iter().all(|&rect| case.allows(rect)),
            "{case:?}"
        );
        assert!(found.is_capped || found.rects.first().copied() == best);
        found.is_capped
    });
}

#[test]
fn a_percentage_is_an_exact_decimal() {
    // As floats, 0.29 × 100 and 0.57 × 100 are just below 29 and 57.
    for percent in [7, 29, 57] {
        let mask = Mask::from_fn(100, 1, |x, _| x >= percent);
        let allowance = Allowance::percent(percent as f64).unwrap();
        let found = grid::solve_allowing(&mask, &Options::new(), allowance).unwrap();
        assert_eq!(found.rects, [mask.bounds()]);
    }
}

#[test]
fn options_that_do_not_go_together_are_named() {
    let name_of = |error| match error {
        Error::Option { option, .. } => option,
        other => panic!("{other}"),
    };
    let plain = Options::new;
    for (options, name) in [
        (plain().multiple_of(0), "multiple_of"),
        (
            plain().multiple_of(2).fit(Fit::new().size(4.0, 5.0)),
            "multiple_of",
        ),
        (plain().ties(true).count(2), "ties"),
        (plain().ties(true).centered(true), "ties"),
        (plain().count(2), "count"),
        (plain().each_part(true), "each_part"),
        (plain().clearance(1.0), "clearance"),
        (plain().fit(Fit::new().margin(1.0)), "margin"),
        (plain().fit(Fit::new().roomiest()), "roomiest"),
    ] {
        assert_eq!(
            name_of(Allowance::pixels(1).check(&options).unwrap_err()),
            name
        );
    }
    assert!(
        [-1.0, 101.0, f64::NAN]
            .iter()
            .all(|&share| Allowance::percent(share).is_err())
    );
    let (mask, plan) = (
        Mask::from_fn(1001, 1000, |_, _| true),
        inrect::layout::Plan::new(2.0, 2.0),
    );
    let layout = inrect::layout::in_mask(&mask, &plan, &plain().multiple_of(2));
    assert_eq!(name_of(layout.unwrap_err()), "multiple_of");
    let too_many = grid::solve(&mask, &plain().ties(true).fit(Fit::new().size(1.0, 1.0)));
    assert_eq!(name_of(too_many.unwrap_err()), "ties");
}
