//! The space that accepts every model: trailed domains, propagators and branching.

mod branching;
mod engine;
mod memo;
mod propagators;
mod space;
mod store;

pub use memo::count_by_memo;
pub use propagators::OpaqueConstraint;
pub use space::{Counting, General, Strategy};
