//! Searches for sets of options (placements, tilings, packings) and for dissections.

mod branch;
mod connections;
mod covering;
mod dissect;
mod estimate;
mod filler;
mod guards;
mod node;
mod openings;
mod packing;
mod plant;
mod selector;
mod sets;
mod sums;
mod tables;

use std::sync::Arc;

pub use dissect::dissector;
pub use estimate::Estimate;
pub use plant::planter;
pub use tables::Order;

use crate::engine::cover::model::bits::words_for;
use crate::engine::cover::model::{Selection, Symmetry};
use crate::search::Tree;
use selector::Selector;
use tables::Tables;

/// A search for the solutions of a selection, whose strategy can still be varied.
pub trait Search {
    /// The same search, started once in each orbit. `None` if there are too many for it.
    fn with_symmetry(&self, symmetry: &Symmetry) -> Option<Box<dyn Search>>;
    /// Judges the size of the tree by so many nodes of each depth.
    fn estimate(&self, samples: usize) -> Estimate;
    /// Roughly, in nanoseconds.
    fn node_cost(&self) -> usize;
    fn tree(&self) -> Box<dyn Tree>;
}

pub fn search(model: Arc<Selection>, order: Order) -> Box<dyn Search> {
    if order == Order::First
        && let Some(search) = filler::search(&model)
    {
        return search;
    }
    match words_for(model.options) {
        2 => Box::new(Selector::new(Tables::<2>::new(model, order))),
        4 => Box::new(Selector::new(Tables::<4>::new(model, order))),
        _ => Box::new(Selector::new(Tables::<ANY_WIDTH>::new(model, order))),
    }
}

/// In place of a number of words: it is known only when the search runs.
const ANY_WIDTH: usize = 0;
