//! Chains cut into rows of one height, which is all that the coarse bounds need to know of them.

use super::Point;
use super::angles::Direction;
use super::chains::Chains;

/// With more pieces than this for each point, the rows are too fine to be worth their time.
const PIECES_PER_POINT: usize = 16;

/// Chains that are turned level, and moved so that no coordinate is below 0.
pub(super) struct Levelled<'a> {
    chains: &'a Chains,
    points: Vec<Point>,
    /// What was taken off.
    pub origin: Point,
}

/// A connected piece of a chain in one row.
#[derive(Clone, Copy, Default)]
pub(super) struct Piece {
    pub row: u32,
    /// Where it goes on: −1 in the row below, 1 in the row above, or 0 if the chain ends.
    pub exit: i8,
    pub solid: bool,
    /// Along the row: where it starts and ends, and its shadow.
    pub ends: [f64; 2],
    pub shadow: [f64; 2],
}

impl<'a> Levelled<'a> {
    pub fn new(chains: &'a Chains, direction: Direction) -> Self {
        let mut points: Vec<Point> = chains.points.iter().map(|&point| direction.level(point)).collect();
        let lower = |least: Point, point: &Point| {
            [0, 1].map(|axis| if point[axis] < least[axis] { point[axis] } else { least[axis] })
        };
        let origin = points.iter().fold([f64::INFINITY; 2], lower);
        points.iter_mut().for_each(|point| *point = [point[0] - origin[0], point[1] - origin[1]]);
        Self { chains, points, origin }
    }

    /// The pieces in rows that run along an axis, row by row. `None` if there would be too many.
    pub fn pieces(&self, axis: usize, height: f64) -> Option<Vec<Piece>> {
        let (most, rows_per_unit) = (PIECES_PER_POINT * self.points.len(), 1.0 / height);
        let in_rows = |point: &Point| [point[axis], point[1 - axis] * rows_per_unit];
        let mut pieces = Vec::with_capacity(self.points.len());
        for (start, points, solid) in self.chains.iter() {
            let mut points = self.points[start..start + points.len()].iter().map(in_rows);
            let mut from = points.next()?;
            let mut piece = Piece::at(from[0], from[1] as u32, solid);
            for to in points {
                if from[1] > most as f64 || to[1] > most as f64 || pieces.len() > most {
                    return None;
                }
                while piece.row != to[1] as u32 {
                    let exit = if to[1] as u32 > piece.row { 1 } else { -1 };
                    let line = f64::from(piece.row + u32::from(exit > 0));
                    piece.extend_to(from[0] + (to[0] - from[0]) * (line - from[1]) / (to[1] - from[1]));
                    pieces.push(Piece { exit, ..piece });
                    piece = Piece::at(piece.ends[1], piece.row.wrapping_add_signed(exit.into()), solid);
                }
                piece.extend_to(to[0]);
                from = to;
            }
            pieces.push(piece);
        }
        Some(by_row(&pieces))
    }
}

impl Piece {
    #[inline]
    fn at(x: f64, row: u32, solid: bool) -> Self {
        Self { row, exit: 0, solid, ends: [x; 2], shadow: [x; 2] }
    }

    #[inline]
    fn extend_to(&mut self, x: f64) {
        let [start, end] = self.shadow;
        self.shadow = [if x < start { x } else { start }, if x > end { x } else { end }];
        self.ends[1] = x;
    }
}

/// A counting sort.
fn by_row(pieces: &[Piece]) -> Vec<Piece> {
    let mut starts = vec![0u32; pieces.iter().map(|piece| piece.row as usize + 2).max().unwrap_or(0)];
    pieces.iter().for_each(|piece| starts[piece.row as usize + 1] += 1);
    (1..starts.len()).for_each(|row| starts[row] += starts[row - 1]);
    let mut sorted = vec![Piece::default(); pieces.len()];
    for piece in pieces {
        sorted[starts[piece.row as usize] as usize] = *piece;
        starts[piece.row as usize] += 1;
    }
    sorted
}
