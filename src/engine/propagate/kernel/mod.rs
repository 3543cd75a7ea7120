//! The space that accepts every model: trailed domains, propagators and branching.

mod branching;
mod engine;
mod propagators;
mod recall;
mod space;
mod store;

pub use propagators::Judge;
pub use recall::count_by_recall;
pub use space::{Counting, General, Strategy};
