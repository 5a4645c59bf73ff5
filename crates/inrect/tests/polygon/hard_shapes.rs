//! Shapes that make a naive search blow up. Each must be proven within the cap on work.

use std::f64::consts::TAU;

use inrect::polygon::{Options, Region};

use crate::slow::Point;
use crate::{any, assert_near, solve};

fn proven_area(rings: Vec<Vec<Point>>, options: &Options) -> f64 {
    let answer = solve(&Region::new([rings]).unwrap(), options, 1e-3);
    assert!(!answer.is_capped());
    answer.area()
}

fn polar(count: u32, turns: f64, radius: impl Fn(f64) -> f64) -> impl DoubleEndedIterator<Item = Point> {
    (0..count)
        .map(move |step| TAU * turns * f64::from(step) / f64::from(count))
        .map(move |angle| [angle.cos(), angle.sin()].map(|c| c * radius(angle)))
}

#[test]
fn a_circle() {
    assert_near(proven_area(vec![polar(1024, 1.0, |_| 1.0).collect()], &any()), 2.0, 1e-5);
}

#[test]
fn a_ring_in_which_every_angle_ties() {
    // The rectangle rests on the hole, and has two corners on the shell.
    let best =
        (0..100_000).map(|step| 0.5 + f64::from(step) / 2e5).map(|top| 2.0 * (top - 0.5) * (1.0 - top * top).sqrt());
    let rings = vec![polar(400, 1.0, |_| 1.0).collect(), polar(400, 1.0, |_| 0.5).collect()];
    assert_near(proven_area(rings, &any()), best.fold(0.0, f64::max), 1e-3);
}

#[test]
fn a_thin_l() {
    let ring = vec![[0.0, 0.0], [1000.0, 0.0], [1000.0, 0.001], [0.001, 0.001], [0.001, 800.0], [0.0, 800.0]];
    assert_near(proven_area(vec![ring], &any()), 1.0, 1e-9);
}

#[test]
fn a_slanted_comb() {
    let teeth = (0..20_000).flat_map(|tooth| {
        let (x, height) = (f64::from(2 * tooth), 50_000.0 + f64::from(tooth * 7919 % 20_011));
        [[x, 0.0], [x + height, height], [x + height + 1.0, height], [x + 1.0, 0.0]]
    });
    let ring = teeth.chain([[39_999.0, -1e-6], [0.0, -1e-6]]).collect();
    assert_near(proven_area(vec![ring], &Options::new()), 0.25, 1e-5);
}
