//! Compares the grid search, under random options, with trying every rectangle.

#[path = "../common/mod.rs"]
mod common;
mod imperfect;
mod limits;
mod voxels;

use std::cmp::Reverse;

use common::{for_each_counted_case, pick};
use inrect::grid::{self, Mask, Options, Rect};
use inrect::{Aspect, Fit};
use limits::{Limits, random_mask};

#[test]
fn the_largest_matches_brute_force() {
    for_each_counted_case(2000, 0.65, |random| {
        let mask = random_mask(random);
        let found = grid::largest(&mask);
        assert_eq!(found, Limits::default().brute_force(&mask));
        found.is_some_and(|rect| rect != mask.bounds())
    });
}

#[test]
fn options_give_the_constrained_optimum() {
    for_each_counted_case(4000, 0.3, |random| {
        let mask = random_mask(random);
        let limits = Limits::random(random, &mask);
        let found = grid::find(&mask, &limits.fit());
        match &found {
            Ok(rect) => assert_eq!(*rect, limits.brute_force(&mask), "{limits:?}"),
            Err(error) => assert!(
                (1..20).all(|w| (1..20).all(|h| !limits.allows_size(w, h))),
                "{limits:?}: {error}"
            ),
        }
        matches!(found, Ok(Some(_)))
    });
}

#[test]
fn sixteen_to_nine_rounds_half_up() {
    let fit = Fit::new().aspect("16:9".parse().unwrap());
    let rect = grid::find(&Mask::from_fn(1900, 1000, |_, _| true), &fit)
        .unwrap()
        .unwrap();
    assert_eq!((rect.width, rect.height), (1778, 1000));
}

#[test]
fn meaningless_options_are_named() {
    let cases = [
        (Fit::new().margin(-1.0), "margin"),
        (Fit::new().margin(0.5), "margin"),
        (Fit::new().contains(f64::NAN, 0.0), "contains"),
        (Fit::new().min_size(5.0, 5.0).max_size(2.0, 9.0), "min_size"),
        (Fit::new().size(0.0, 5.0), "size"),
        (Fit::new().size(3.0, 5.0).aspect(Aspect::SQUARE), "aspect"),
    ];
    for (fit, option) in cases {
        assert!(
            Options::new()
                .fit(fit.clone())
                .check()
                .unwrap_err()
                .to_string()
                .starts_with(option),
            "{fit:?}"
        );
    }
}

#[test]
fn huge_options_find_nothing() {
    let mask = Mask::from_fn(9, 9, |_, _| true);
    for fit in [
        Fit::new().margin(1e300),
        Fit::new().size(1e18, 1.0),
        Fit::new().contains(-1e30, 4.0),
    ] {
        assert_eq!(grid::find(&mask, &fit), Ok(None));
    }
}

#[test]
fn masks_check_their_shape() {
    assert!(Mask::from_bytes(3, 2, &[1; 5]).is_err());
    assert_eq!(Mask::from_words(3, 2, vec![!0, 2]).unwrap().words(), [7, 2]);
    assert_eq!(grid::largest(&Mask::from_bytes(0, 7, &[]).unwrap()), None);
    assert_eq!(
        Mask::from_words(3, 1, vec![!0]).unwrap(),
        Mask::from_bytes(3, 1, &[1, 2, 255]).unwrap()
    );
}

/// Returns the inside or the outside pixels that are 4-connected to the seeds.
fn flood(mask: &Mask, mut seeds: Vec<(usize, usize)>, inside: bool) -> Mask {
    let mut reached = Mask::new(mask.width(), mask.height());
    while let Some((x, y)) = seeds.pop() {
        if x < mask.width() && y < mask.height() && mask.get(x, y) == inside && !reached.get(x, y) {
            reached.fill(
                Rect {
                    x,
                    y,
                    width: 1,
                    height: 1,
                },
                true,
            );
            seeds.extend([
                (x + 1, y),
                (x.wrapping_sub(1), y),
                (x, y + 1),
                (x, y.wrapping_sub(1)),
            ]);
        }
    }
    reached
}

fn pixels(mask: &Mask) -> impl Iterator<Item = (usize, usize)> + use<> {
    let width = mask.width();
    (0..width * mask.height()).map(move |index| (index % width, index / width))
}

/// Returns up to `count` rectangles by brute force, each the best in what the earlier ones leave.
fn greedy(limits: &Limits, mut mask: Mask, count: usize) -> Vec<Rect> {
    std::iter::from_fn(|| {
        limits
            .brute_force(&mask)
            .inspect(|&rect| mask.fill(rect, false))
    })
    .take(count)
    .collect()
}

#[test]
fn several_match_one_search_after_another() {
    for_each_counted_case(600, 0.22, |random| {
        let mask = random_mask(random);
        let limits = Limits::random(random, &mask);
        let Ok(found) = grid::find_disjoint(&mask, &limits.fit(), 12) else {
            return false;
        };
        assert_eq!(found, greedy(&limits, mask, 12), "{limits:?}");
        found.len() > 1
    });
}

#[test]
fn each_part_matches_a_search_of_that_part_alone() {
    for_each_counted_case(400, 0.14, |random| {
        let (mut mask, count) = (random_mask(random), pick(random, &[1, 1, 3]));
        let limits = Limits::random(random, &mask);
        let Ok(found) = grid::find_each_part(&mask, &limits.fit(), count) else {
            return false;
        };
        let mut expected = Vec::new();
        while let Some(first) = pixels(&mask).find(|&(x, y)| mask.get(x, y)) {
            let part = flood(&mask, vec![first], true);
            mask = Mask::from_fn(mask.width(), mask.height(), |x, y| {
                mask.get(x, y) && !part.get(x, y)
            });
            expected.push(greedy(&limits, part, count));
        }
        assert_eq!(found, expected, "{limits:?}");
        found.len() > 1 && found.iter().any(|list| !list.is_empty())
    });
}

#[test]
fn filling_holes_matches_a_flood_by_pixels() {
    for_each_counted_case(1000, 0.18, |random| {
        let mut mask = random_mask(random);
        if random.bool() {
            mask.invert();
        }
        let on_edge = |&(x, y): &(usize, usize)| {
            x == 0 || y == 0 || x + 1 == mask.width() || y + 1 == mask.height()
        };
        let mut expected = flood(&mask, pixels(&mask).filter(on_edge).collect(), false);
        expected.invert();
        let has_holes = mask != expected;
        assert_eq!(mask.fill_holes(), has_holes);
        assert_eq!(mask, expected);
        has_holes
    });
}

#[test]
fn filling_small_holes_matches_a_flood_of_each() {
    for_each_counted_case(500, 0.2, |random| {
        let (mut mask, most) = (random_mask(random), random.u64(..5));
        let (mut expected, mut all_filled) = (mask.clone(), mask.clone());
        all_filled.fill_holes();
        for (x, y) in pixels(&mask).filter(|&(x, y)| all_filled.get(x, y) && !mask.get(x, y)) {
            let hole = flood(&mask, vec![(x, y)], false);
            let (width, height) = (1, 1);
            expected.fill(
                Rect {
                    x,
                    y,
                    width,
                    height,
                },
                hole.count_in(hole.bounds()) <= most,
            );
        }
        let has_small_holes = mask != expected;
        assert_eq!(mask.fill_holes_up_to(most), has_small_holes);
        assert_eq!(mask, expected);
        has_small_holes
    });
}

#[test]
fn a_centred_rectangle_is_the_nearest_that_fits() {
    for_each_counted_case(1000, 0.33, |random| {
        let mask = random_mask(random);
        let limits = Limits::random(random, &mask);
        let options = Options::new().fit(limits.fit()).centered(true);
        let Ok(lists) = grid::solve(&mask, &options) else {
            return false;
        };
        let found = lists.concat().pop();
        let expected = limits.brute_force(&mask).and_then(|best| {
            let (margin, Rect { width, height, .. }) = (limits.margin, best);
            let outers = pixels(&mask).map(|(x, y)| Rect {
                x,
                y,
                width: width + 2 * margin,
                height: height + 2 * margin,
            });
            let inners = outers
                .filter(|&outer| mask.count_in(outer) == outer.area())
                .map(|outer| Rect {
                    x: outer.x + margin,
                    y: outer.y + margin,
                    ..best
                });
            let covers = |rect: &Rect| {
                limits.pixel.is_none_or(|[x, y]| {
                    (rect.x..rect.x + width).contains(&x) && (rect.y..rect.y + height).contains(&y)
                })
            };
            inners.filter(covers).min_by_key(|rect| {
                (2 * rect.x + width).abs_diff(mask.width()).pow(2)
                    + (2 * rect.y + height).abs_diff(mask.height()).pow(2)
            })
        });
        assert_eq!(found, expected, "{limits:?}");
        found.is_some()
    });
}

#[test]
fn near_and_roomiest_match_trying_every_place() {
    for_each_counted_case(1500, 0.18, |random| {
        let mask = random_mask(random);
        let limits = Limits::random(random, &mask);
        let Ok(Some(plain)) = grid::find(&mask, &limits.fit()) else {
            return false;
        };
        let margin_of = |rect: Rect| {
            let fits = |by: usize| {
                let grown = || Rect {
                    x: rect.x - by,
                    y: rect.y - by,
                    width: rect.width + 2 * by,
                    height: rect.height + 2 * by,
                };
                by <= rect.x.min(rect.y)
                    && rect.x + rect.width + by <= mask.width()
                    && rect.y + rect.height + by <= mask.height()
                    && mask.count_in(grown()) == grown().area()
            };
            (0..).take_while(|&by| fits(by)).last()
        };
        let holds = |rect: &Rect, [x, y]: [usize; 2]| {
            (rect.x..rect.x + rect.width).contains(&x)
                && (rect.y..rect.y + rect.height).contains(&y)
        };
        let all =
            (0..mask.height()).flat_map(|y| (0..mask.width()).map(move |x| Rect { x, y, ..plain }));
        let places: Vec<Rect> = all
            .filter(|rect| {
                margin_of(*rect) >= Some(limits.margin)
                    && limits.pixel.is_none_or(|pixel| holds(rect, pixel))
            })
            .collect();
        let [x, y] = [mask.width(), mask.height()].map(|side| random.i64(-3..side as i64 + 3));
        let [away_x, away_y] = pick(
            random,
            &[[0, 0], [0, 0], [0, 0], [1 << 40, 0], [0, -1 << 40]],
        );
        let [x, y] = [x + away_x, y + away_y];
        // This is the squared distance from the middle of that pixel, in half pixels.
        let distance = |rect: &&Rect| {
            i128::from((2 * rect.x + rect.width) as i64 - 2 * x - 1).pow(2)
                + i128::from((2 * rect.y + rect.height) as i64 - 2 * y - 1).pow(2)
        };
        let found = |fit: Fit| grid::find(&mask, &fit).unwrap();
        assert_eq!(
            found(limits.fit().near(x as f64, y as f64)).as_ref(),
            places.iter().min_by_key(distance)
        );
        assert_eq!(
            found(limits.fit().roomiest()).as_ref(),
            places.iter().min_by_key(|rect| Reverse(margin_of(**rect)))
        );
        places.len() > 1
    });
}
