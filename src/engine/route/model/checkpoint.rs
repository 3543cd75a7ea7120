//! Values that depend on what stands at fixed places of a route.

use smallvec::SmallVec;

use super::{Interval, RouteModel};

/// The stop or the move that comes after so many moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Stop(usize),
    Move(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checkpoint {
    /// One or two.
    pub parts: SmallVec<[Part; 2]>,
    /// For each node or hop that the first part can be, and within that for each that the second can.
    pub values: Vec<i64>,
    /// The value if the route lacks a part.
    pub missing: i64,
    /// Holds all those values.
    pub extent: Interval,
}

impl Part {
    /// The length of the shortest route that has it.
    #[inline]
    pub fn fewest_moves(self, model: &RouteModel) -> usize {
        match self {
            Part::Stop(place) => place + usize::from(model.is_closed()),
            Part::Move(place) => place + 1,
        }
    }

    /// How many things it can be.
    #[inline]
    pub fn range(self, model: &RouteModel) -> usize {
        match self {
            Part::Stop(_) => model.node_count,
            Part::Move(_) => model.hops.len(),
        }
    }
}
