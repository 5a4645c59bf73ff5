//! A static bounding volume hierarchy, which finds the boxes that intersect a window.

use inrect::order::Order;

use super::Point;
use super::planar::bounds_of;

/// A node with no more boxes than this is searched from end to end.
const LEAF_SIZE: usize = 8;

pub struct BoxIndex {
    /// The boxes, each with its original index. A node is a run of them, and its children are the
    /// two halves of the run.
    boxes: Vec<([Point; 2], usize)>,
    /// The box around each node. The root is node 1, and the children of node n are 2n and 2n + 1.
    nodes: Vec<[Point; 2]>,
}

impl BoxIndex {
    pub fn new(boxes: impl Iterator<Item = [Point; 2]>) -> Self {
        let (mut boxes, mut nodes) = (Vec::from_iter(boxes.zip(0..)), Vec::new());
        build(&mut boxes, 1, &mut nodes);
        Self { boxes, nodes }
    }

    /// Visits the index of each box that intersects or touches the window.
    pub fn for_each_intersecting(&self, window: [Point; 2], mut visit: impl FnMut(usize)) {
        self.any_intersecting(window, |index| {
            visit(index);
            false
        });
    }

    /// Returns whether the index of any box that intersects or touches the window passes a test.
    pub fn any_intersecting(
        &self,
        window: [Point; 2],
        mut test: impl FnMut(usize) -> bool,
    ) -> bool {
        self.search(&self.boxes, 1, window, &mut test)
    }

    fn search(
        &self,
        run: &[([Point; 2], usize)],
        node: usize,
        window: [Point; 2],
        test: &mut impl FnMut(usize) -> bool,
    ) -> bool {
        if run.len() <= LEAF_SIZE {
            return run
                .iter()
                .any(|&(bounds, index)| intersects(bounds, window) && test(index));
        }
        let (first, second) = run.split_at(run.len() / 2);
        intersects(self.nodes[node], window)
            && (self.search(first, 2 * node, window, test)
                || self.search(second, 2 * node + 1, window, test))
    }
}

/// Records the box of a node, and splits the node at the median of its longer axis.
fn build(run: &mut [([Point; 2], usize)], node: usize, nodes: &mut Vec<[Point; 2]>) {
    if run.len() <= LEAF_SIZE {
        return;
    }
    let [min, max] = bounds_of(run.iter().flat_map(|(bounds, _)| *bounds));
    nodes.resize(nodes.len().max(node + 1), [min, max]);
    nodes[node] = [min, max];
    let (axis, middle) = (
        usize::from(max[1] - min[1] > max[0] - min[0]),
        run.len() / 2,
    );
    run.select_by(middle, |one, other| {
        one.0[0][axis].total_cmp(&other.0[0][axis])
    });
    let (first, second) = run.split_at_mut(middle);
    build(first, 2 * node, nodes);
    build(second, 2 * node + 1, nodes);
}

fn intersects(one: [Point; 2], other: [Point; 2]) -> bool {
    (0..2).all(|axis| one[0][axis] <= other[1][axis] && other[0][axis] <= one[1][axis])
}

/// Returns a box with each of its sides moved outwards by a distance.
pub fn grown([min, max]: [Point; 2], by: f64) -> [Point; 2] {
    [min.map(|low| low - by), max.map(|high| high + by)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_index_finds_what_a_scan_finds() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut random_box = || grown([[0; 2].map(|_| f64::from(random.u8(..40))); 2], 2.0);
        let boxes: Vec<_> = (0..200).map(|_| random_box()).collect();
        let index = BoxIndex::new(boxes.iter().copied());
        for &window in &boxes {
            let mut found = Vec::new();
            index.for_each_intersecting(window, |index| found.push(index));
            found.sort_unstable();
            let scanned = (0..boxes.len()).filter(|&index| intersects(boxes[index], window));
            assert_eq!(found, Vec::from_iter(scanned));
        }
    }
}
