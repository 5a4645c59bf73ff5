//! Compares the search for a box with trying every box.

use std::cmp::Reverse;

use inrect::Error;
use inrect::grid::voxels::{self, Cuboid, Options};
use inrect::grid::{Labels, Mask, Rect};

use crate::common::{for_each_counted_case, pick};

#[derive(Debug)]
struct Limits {
    is_cube: bool,
    min: [usize; 3],
    max: [usize; 3],
    voxel: Option<[usize; 3]>,
}

impl Limits {
    fn random(random: &mut fastrand::Rng, sides: [usize; 3]) -> Self {
        let [has_min, has_max, has_voxel] = [(); 3].map(|_| random.u8(..3) == 0);
        let min = [(); 3].map(|_| if has_min { random.usize(..4) } else { 0 });
        Self {
            is_cube: random.u8(..3) == 0,
            min,
            max: [(); 3].map(|_| {
                if has_max {
                    random.usize(3..7)
                } else {
                    usize::MAX
                }
            }),
            voxel: has_voxel.then(|| sides.map(|side| random.usize(..=side))),
        }
    }

    fn options(&self) -> Options {
        let options = Options::new()
            .cube(self.is_cube)
            .min_size(self.min)
            .max_size(self.max);
        match self.voxel {
            Some(voxel) => options.contains(voxel),
            None => options,
        }
    }

    fn brute_force(&self, slices: &[Mask]) -> Option<Cuboid> {
        let spans = |axis: usize, side: usize| {
            let all = (0..side).flat_map(move |at| (1..=side - at).map(move |length| (at, length)));
            all.filter(move |&(at, length)| {
                (self.min[axis]..=self.max[axis]).contains(&length)
                    && self
                        .voxel
                        .is_none_or(|voxel| (at..at + length).contains(&voxel[axis]))
            })
        };
        let mut all = Vec::new();
        for (x, width) in spans(0, slices[0].width()) {
            for (y, height) in spans(1, slices[0].height()) {
                let rect = Rect {
                    x,
                    y,
                    width,
                    height,
                };
                let is_free = Vec::from_iter(
                    slices
                        .iter()
                        .map(|slice| slice.count_in(rect) == rect.area()),
                );
                for (z, depth) in spans(2, slices.len()) {
                    if is_free[z..z + depth].iter().all(|&is_free| is_free)
                        && (!self.is_cube || (width == height && width == depth))
                    {
                        all.push(Cuboid {
                            x,
                            y,
                            z,
                            width,
                            height,
                            depth,
                        });
                    }
                }
            }
        }
        all.into_iter().max_by_key(|it| {
            (
                it.volume(),
                Reverse((it.z, it.y, it.x)),
                it.width,
                it.height,
            )
        })
    }
}

fn random_sides(random: &mut fastrand::Rng) -> [usize; 3] {
    pick(random, &[[8, 8, 8], [4, 4, 40], [70, 2, 3]]).map(|most| random.usize(1..=most))
}

#[test]
fn the_box_matches_brute_force() {
    for_each_counted_case(3000, 0.45, |random| {
        let (sides, density) = (random_sides(random), pick(random, &[0.6, 0.9, 0.98, 1.0]));
        let slice = |_| Mask::from_fn(sides[0], sides[1], |_, _| random.f64() < density);
        let slices = Vec::from_iter((0..sides[2]).map(slice));
        let limits = Limits::random(random, sides);
        let found = voxels::find(&slices, &limits.options()).unwrap();
        assert_eq!(found, limits.brute_force(&slices), "{limits:?}");
        found.is_some()
    });
}

#[test]
fn each_label_matches_a_search_of_that_label_alone() {
    for_each_counted_case(400, 0.45, |random| {
        let (sides, cell) = (random_sides(random), random.usize(1..5));
        let choices = Vec::from_iter((0..97).map(|_| random.i64(-1..4)));
        let label = |x, y, z| choices[(x / cell + 11 * (y / cell) + 37 * (z / cell)) % 97];
        let depths = || 0..sides[2];
        let slices = depths().map(|z| Labels::from_fn(sides[0], sides[1], |x, y| label(x, y, z)));
        let limits = Limits::random(random, sides);
        let mut found =
            voxels::find_each_label(&Vec::from_iter(slices), &limits.options()).unwrap();
        let has_box = found.values().any(Option::is_some);
        for own in [-1, 1, 2, 3] {
            let slices =
                depths().map(|z| Mask::from_fn(sides[0], sides[1], |x, y| label(x, y, z) == own));
            let expected = limits.brute_force(&Vec::from_iter(slices));
            assert_eq!(found.remove(&own).flatten(), expected, "{limits:?}");
        }
        assert!(found.is_empty());
        has_box
    });
}

#[test]
fn bad_slices_and_options_are_named() {
    let message = |error: Error| error.to_string();
    let unequal = [Mask::new(2, 2), Mask::new(2, 2), Mask::new(3, 2)];
    let error = voxels::find(&unequal, &Options::new()).unwrap_err();
    assert_eq!(message(error), "slice 2: the size is 3×2, not 2×2");
    assert_eq!(voxels::find(&[], &Options::new()), Ok(None));
    assert_eq!(voxels::find(&[Mask::new(0, 3)], &Options::new()), Ok(None));
    for (options, name) in [
        (Options::new().max_size([1, 0, 1]), "max_size"),
        (
            Options::new().min_size([2; 3]).max_size([2, 2, 1]),
            "min_size",
        ),
        (
            Options::new()
                .min_size([3, 1, 1])
                .max_size([3, 2, 3])
                .cube(true),
            "cube",
        ),
    ] {
        assert!(message(options.check().unwrap_err()).starts_with(name));
    }
    let cancelled = Options::new().cancel_when(|| true);
    assert_eq!(
        voxels::find(&unequal[..2], &cancelled),
        Err(Error::Cancelled)
    );
}
