//! Three slices through a box in a stack, laid out as microscopy tools lay out orthogonal views.
//!
//! ```text
//!     x →     z →
//!   y ┌─────┐ ┌──┐
//!   ↓ └─────┘ └──┘
//!   z ┌─────┐
//!   ↓ └─────┘
//! ```

use inrect::grid::Mask;
use inrect::grid::voxels::Cuboid;
use inrect_data::digits::rounded;

use super::{BORDER, Backdrop, Colour, Plot, corners_of};

/// The axes that run across and down each view, and the one along which it looks.
const VIEWS: [[usize; 3]; 3] = [[0, 1, 2], [2, 1, 0], [0, 2, 1]];

/// The depth is drawn within these multiples of a slice's longer side, so that no view is a sliver.
const DRAWN_DEPTHS: [f64; 2] = [0.2, 2.0];

/// The space between two views, as a fraction of a slice's longer side.
const GAP: f64 = 0.05;

impl Plot {
    /// Returns the slices through the centre of the largest box, with every box that they cut.
    /// Without a box they run through the centre of the stack, which must have a slice.
    pub fn of_boxes(slices: &[Mask], boxes: &[Cuboid]) -> Self {
        let sides = [slices[0].width(), slices[0].height(), slices.len()];
        let spans_of = |it: &Cuboid| {
            [
                it.x..it.x + it.width,
                it.y..it.y + it.height,
                it.z..it.z + it.depth,
            ]
        };
        let largest = boxes.iter().max_by_key(|it| it.volume());
        let centre = largest
            .map_or(sides.map(|side| 0..side), spans_of)
            .map(|span| span.start + span.len() / 2);

        let (longer, depth) = (sides[0].max(sides[1]) as f64, sides[2] as f64);
        let stretch = depth.clamp(DRAWN_DEPTHS[0] * longer, DRAWN_DEPTHS[1] * longer) / depth;
        // Along z, a view starts beyond the first one.
        let place = |view: [usize; 3], at: [usize; 2]| {
            [0, 1].map(|axis| match view[axis] {
                2 => sides[axis] as f64 + GAP * longer + stretch * at[axis] as f64,
                _ => at[axis] as f64,
            })
        };
        let mut plot = Self::new(Self::EXTENT, [0.0; 2], place([2; 3], [sides[2]; 2]), 1.0);
        let mut backdrop = Backdrop::blank(plot.pixels());
        for view @ [across, down, along] in VIEWS {
            let section = Mask::from_fn(sides[across], sides[down], |column, row| {
                let mut voxel = centre;
                (voxel[across], voxel[down]) = (column, row);
                slices[voxel[2]].get(voxel[0], voxel[1])
            });
            let [start, end] = [[0; 2], [sides[across], sides[down]]].map(|at| {
                plot.on_canvas(place(view, at))
                    .map(|pixel| (pixel - BORDER).round() as usize)
            });
            let size = [0, 1].map(|axis| (end[axis] - start[axis]).max(1));
            backdrop.paste(&Backdrop::of_mask(size, &section, Colour::INSIDE), start);
            for spans in boxes.iter().map(spans_of) {
                if spans[along].contains(&centre[along]) {
                    let min = place(view, [spans[across].start, spans[down].start]);
                    let max = place(view, [spans[across].end, spans[down].end]);
                    plot.rectangle(corners_of(min, max), Colour::RESULT);
                }
            }
        }
        plot.backdrop = Some(backdrop);

        let volume: u64 = boxes.iter().map(Cuboid::volume).sum();
        let found = match boxes {
            [] => "nothing fits".into(),
            [it] => format!("{}×{}×{}, volume {volume}", it.width, it.height, it.depth),
            _ => format!("{} boxes, volume {volume} in all", boxes.len()),
        };
        plot.explain(Colour::RESULT, &found);
        let [x, y, z] = centre;
        let mut views = format!("slices at z = {z} (left), x = {x} (right) and y = {y} (below)");
        if stretch != 1.0 {
            views += &format!("; z is drawn {} times as long", rounded(stretch, 2));
        }
        plot.explain(Colour::INSIDE, &views);
        plot
    }
}
