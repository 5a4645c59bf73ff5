//! Bounding boxes, and a static binary tree that summarises a list in the list's own order.
//!
//! With a box for each item and [`Bounds::union`] to merge them, a [`Tree`] is a bounding volume
//! hierarchy. It prunes well only if neighbours in the list are near each other, as the edges of a
//! ring are. [`kd_order`] puts any other list in such an order.

use std::cmp::Ordering;

use std::ops::{Add, Range, Sub};

use crate::order::Order;

/// An axis-aligned box that includes its boundary.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds<T> {
    pub min: [T; 2],
    pub max: [T; 2],
}

impl<T: Copy + PartialOrd> Bounds<T> {
    /// Returns the box that holds just one point.
    #[inline]
    pub fn at(point: [T; 2]) -> Self {
        Self {
            min: point,
            max: point,
        }
    }

    /// Returns the smallest box that holds both boxes.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        let least = |axis: usize| {
            if other.min[axis] < self.min[axis] {
                other.min[axis]
            } else {
                self.min[axis]
            }
        };
        let most = |axis: usize| {
            if other.max[axis] > self.max[axis] {
                other.max[axis]
            } else {
                self.max[axis]
            }
        };
        Self {
            min: [least(0), least(1)],
            max: [most(0), most(1)],
        }
    }

    /// Returns the overlap of two boxes. Along an axis on which they are apart, `min` is above
    /// `max`.
    pub fn intersection(self, other: Self) -> Self {
        let Self { min: max, max: min } = Self {
            min: self.max,
            max: self.min,
        }
        .union(Self {
            min: other.max,
            max: other.min,
        });
        Self { min, max }
    }

    /// Returns the box with each side moved outwards by the distance for its axis.
    #[inline]
    pub fn grown(self, by: [T; 2]) -> Self
    where
        T: Add<Output = T> + Sub<Output = T>,
    {
        Self {
            min: [self.min[0] - by[0], self.min[1] - by[1]],
            max: [self.max[0] + by[0], self.max[1] + by[1]],
        }
    }

    /// Returns whether the boxes overlap or touch.
    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        (self.min[0] <= other.max[0])
            & (other.min[0] <= self.max[0])
            & (self.min[1] <= other.max[1])
            & (other.min[1] <= self.max[1])
    }
}

/// A node of a [`Tree`], which stands for up to 2^`level` items from `index` × 2^`level` on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Span {
    pub level: u32,
    pub index: u32,
}

/// A value for every [`Span`] of a list. Each is merged from the values of the span's two halves.
pub(crate) struct Tree<V> {
    values: Vec<V>,
    /// The index in `values` at which each level starts, followed by the end of the top level.
    starts: Vec<usize>,
}

impl<V: Copy> Tree<V> {
    /// Builds the tree over one value for each item. `merge` must accept a value paired with
    /// itself.
    pub fn new(mut values: Vec<V>, merge: impl Fn(V, V) -> V) -> Self {
        let mut starts = vec![0, values.len()];
        let mut level = 0..values.len();
        values.reserve_exact(values.len() + 32);
        while level.len() > 1 {
            for first in level.clone().step_by(2) {
                values.push(merge(values[first], values[(first + 1).min(level.end - 1)]));
            }
            level = level.end..values.len();
            starts.push(level.end);
        }
        Self { values, starts }
    }

    /// Returns the span of all items, or `None` if there are none.
    pub fn root(&self) -> Option<Span> {
        (!self.values.is_empty()).then(|| Span {
            level: self.starts.len() as u32 - 2,
            index: 0,
        })
    }

    #[inline]
    pub fn get(&self, span: Span) -> &V {
        &self.values[self.starts[span.level as usize] + span.index as usize]
    }

    /// Returns the halves of a span above level 0. The last span of a level may have only one.
    #[inline]
    pub fn halves(&self, span: Span) -> (Span, Option<Span>) {
        let first = Span {
            level: span.level - 1,
            index: 2 * span.index,
        };
        let count = self.starts[span.level as usize] - self.starts[first.level as usize];
        (
            first,
            (first.index as usize + 1 < count).then_some(Span {
                index: first.index + 1,
                ..first
            }),
        )
    }

    /// Returns the indices of a span's items.
    pub fn range(&self, span: Span) -> Range<usize> {
        (span.index as usize) << span.level
            ..self.starts[1].min((span.index as usize + 1) << span.level)
    }

    /// Visits the index of each item whose value `meets` accepts, in order.
    ///
    /// `meets` must also accept the value of every span that holds such an item.
    #[inline]
    pub fn for_each_meeting(&self, meets: impl Fn(&V) -> bool, mut visit: impl FnMut(usize)) {
        self.walk(|span, value| {
            let is_met = meets(value);
            if is_met && span.level == 0 {
                visit(span.index as usize);
            }
            is_met
        });
    }

    /// Visits the spans depth first, and descends into those for which `enter` returns true.
    #[inline]
    pub fn walk(&self, mut enter: impl FnMut(Span, &V) -> bool) {
        let Some(root) = self.root() else { return };
        let mut span = root;
        loop {
            if enter(span, self.get(span)) && span.level > 0 {
                span = self.halves(span).0;
                continue;
            }
            if self.range(span).end == self.starts[1] {
                return;
            }
            let climb = span.index.trailing_ones();
            span = Span {
                level: span.level + climb,
                index: (span.index >> climb) + 1,
            };
        }
    }
}

/// Sorts items so that the spans of a [`Tree`] over them are the cells of a k-d tree.
///
/// Each cell is split along whichever of the `N` keys spreads the most.
pub(crate) fn kd_order<T, const N: usize>(items: &mut [T], keys: &impl Fn(&T) -> [f64; N]) {
    if items.len() <= 2 {
        return;
    }
    let mut ranges = [(f64::INFINITY, f64::NEG_INFINITY); N];
    for item in &*items {
        for (range, key) in ranges.iter_mut().zip(keys(item)) {
            *range = (range.0.min(key), range.1.max(key));
        }
    }
    let spread = |axis: usize| ranges[axis].1 - ranges[axis].0;
    let axis = (0..N)
        .max_by(|&a, &b| spread(a).total_cmp(&spread(b)))
        .unwrap_or(0);
    let half = items.len().next_power_of_two() / 2;
    let order = |a: &T, b: &T| -> Ordering { keys(a)[axis].total_cmp(&keys(b)[axis]) };
    items.select_by(half, order);
    let (first, second) = items.split_at_mut(half);
    kd_order(first, keys);
    kd_order(second, keys);
}
