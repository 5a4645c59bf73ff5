//! Sorting that keeps the WebAssembly build small.
//!
//! Each use of a standard library sort compiles to about 5 kB, which a web page has to download. In
//! WebAssembly, all uses therefore share one sort of indices. Other targets use the standard sorts.

use std::cmp::Ordering;

/// Whether all uses share one sort.
const IS_SHARED: bool = cfg!(target_family = "wasm");

/// Up to this length, an insertion sort is the quickest.
const SHORT: usize = 24;

/// The sorts that inrect's crates use in place of the standard library's.
pub trait Order<T> {
    /// Sorts the items, and keeps equal ones in their order.
    fn order_stably_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// Sorts the items. Equal ones may end up in any order.
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// Moves the item of this rank to its place, with no greater one before it and no lesser one
    /// after it.
    fn select_by(&mut self, rank: usize, compare: impl Fn(&T, &T) -> Ordering);

    /// Sorts the items by a key. Those with equal keys may end up in any order.
    #[inline]
    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }
}

impl<T> Order<T> for [T] {
    #[inline]
    fn order_stably_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        if IS_SHARED {
            compactly(self, None, compare)
        } else {
            self.sort_by(compare)
        }
    }

    #[inline]
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        if IS_SHARED {
            compactly(self, None, compare)
        } else {
            self.sort_unstable_by(compare)
        }
    }

    #[inline]
    fn select_by(&mut self, rank: usize, compare: impl Fn(&T, &T) -> Ordering) {
        if IS_SHARED {
            compactly(self, Some(rank), compare)
        } else {
            self.select_nth_unstable_by(rank, compare);
        }
    }
}

/// Sorts stably, or selects the item of one rank, with little code for each type of item.
fn compactly<T>(items: &mut [T], rank: Option<usize>, compare: impl Fn(&T, &T) -> Ordering) {
    if items.len() > SHORT {
        for [a, b] in swaps(items.len(), rank, &|a, b| compare(&items[a], &items[b])) {
            items.swap(a, b);
        }
        return;
    }
    for mut at in 1..items.len() {
        while at > 0 && compare(&items[at], &items[at - 1]).is_lt() {
            items.swap(at, at - 1);
            at -= 1;
        }
    }
}

/// Returns the swaps that sort `count` items, which `compare` compares by their indices. With
/// a rank, they only select the item of that rank.
#[inline(never)]
fn swaps(
    count: usize,
    rank: Option<usize>,
    compare: &dyn Fn(usize, usize) -> Ordering,
) -> Vec<[usize; 2]> {
    let (mut sources, mut swaps) = (Vec::from_iter(0..count), Vec::with_capacity(count));
    match rank {
        Some(rank) => _ = sources.select_nth_unstable_by(rank, |&a, &b| compare(a, b)),
        None => sources.sort_by(|&a, &b| compare(a, b)),
    }
    for start in 0..count {
        let mut at = start;
        while sources[at] != start {
            swaps.push([at, sources[at]]);
            at = std::mem::replace(&mut sources[at], at);
        }
        sources[at] = at;
    }
    swaps
}

#[test]
fn the_compact_sort_and_selection_match_the_standard_ones() {
    for seed in 0..200 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut items: Vec<_> = (0..random.usize(..90))
            .map(|index| (random.u8(..20), index))
            .collect();
        let mut expected = items.clone();
        expected.sort();
        if !items.is_empty() {
            let (mut selected, rank) = (items.clone(), random.usize(..items.len()));
            compactly(&mut selected, Some(rank), Ord::cmp);
            selected[..rank].sort();
            selected[rank + 1..].sort();
            assert_eq!(selected, expected, "seed {seed}");
        }
        compactly(&mut items, None, |a, b| a.0.cmp(&b.0));
        assert_eq!(items, expected);
    }
}
