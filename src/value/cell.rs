//! Cells as coordinates, and the box around some of them.

use std::fmt;

use crate::base::{Diagnostic, Fault, Outcome};

/// No coordinate is further from zero, so the difference of two fits an `i32`.
const REACH: i64 = 1_000_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    pub x: i32,
    pub y: i32,
    pub z: Option<i32>,
}

impl Cell {
    pub const fn flat(x: i32, y: i32) -> Cell {
        Cell { x, y, z: None }
    }

    /// The cell at these coordinates. The third counts only if it is `solid`.
    #[inline]
    pub fn at([x, y, z]: [i64; 3], solid: bool) -> Outcome<Cell> {
        if [x, y, z].iter().any(|coordinate| !(-REACH..=REACH).contains(coordinate)) {
            return Err(Cell::out_of_reach());
        }
        Ok(Cell { x: x as i32, y: y as i32, z: solid.then_some(z as i32) })
    }

    #[cold]
    pub fn out_of_reach() -> Fault {
        Diagnostic::new("this passes the limit of 1,000,000,000 on a cell's coordinates")
            .hint("a pair `(x, y)` can hold numbers of any size")
            .into()
    }

    /// Reads a name such as `c4`.
    pub fn named(name: &str) -> Option<Cell> {
        let [file @ b'a'..=b'z', b'1'..=b'9', ..] = name.as_bytes() else { return None };
        let rank = name[1..].parse().ok()?;
        Cell::at([i64::from(file - b'a') + 1, rank, 0], false).ok()
    }

    /// A cell of the plane has 0 for its third.
    #[inline]
    pub fn coordinates(self) -> [i64; 3] {
        [self.x.into(), self.y.into(), self.z.unwrap_or(0).into()]
    }

    #[inline]
    pub fn is_solid(self) -> bool {
        self.z.is_some()
    }

    #[inline]
    pub fn shifted(self, [dx, dy, dz]: [i64; 3]) -> Outcome<Cell> {
        let [x, y, z] = self.coordinates();
        let moved = [x.saturating_add(dx), y.saturating_add(dy), z.saturating_add(dz)];
        Cell::at(moved, self.is_solid())
    }

    /// The shift that leads from this cell to the other.
    #[inline]
    pub fn way_to(self, other: Cell) -> [i64; 3] {
        let (from, to) = (self.coordinates(), other.coordinates());
        [to[0] - from[0], to[1] - from[1], to[2] - from[2]]
    }

    /// The cells that share a side with this one.
    pub fn sides(self) -> impl Iterator<Item = Cell> {
        const STEPS: [[i64; 3]; 6] =
            [[-1, 0, 0], [0, -1, 0], [0, 1, 0], [1, 0, 0], [0, 0, -1], [0, 0, 1]];
        let steps = &STEPS[..if self.is_solid() { 6 } else { 4 }];
        steps.iter().filter_map(move |&step| self.shifted(step).ok())
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Cell { x: x @ 1..=26, y: y @ 1.., z: None } => {
                write!(f, "{}{y}", char::from(b'a' + x as u8 - 1))
            }
            Cell { x, y, z: None } => write!(f, "cell({x}, {y})"),
            Cell { x, y, z: Some(z) } => write!(f, "cell({x}, {y}, {z})"),
        }
    }
}

/// The least box that holds some cells, with both corners in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub low: [i64; 3],
    pub high: [i64; 3],
    pub solid: bool,
}

impl Bounds {
    /// None if there are no cells.
    pub fn of(cells: impl IntoIterator<Item = Cell>) -> Option<Bounds> {
        let mut cells = cells.into_iter();
        let first = cells.next()?;
        let (mut low, mut high) = (first.coordinates(), first.coordinates());
        for cell in cells {
            for (axis, coordinate) in cell.coordinates().into_iter().enumerate() {
                low[axis] = low[axis].min(coordinate);
                high[axis] = high[axis].max(coordinate);
            }
        }
        Some(Bounds { low, high, solid: first.is_solid() })
    }

    /// How many cells long it is along an axis: 0 for x, 1 for y, 2 for z.
    pub fn extent(&self, axis: usize) -> i64 {
        self.high[axis] - self.low[axis] + 1
    }
}
