//! Search. It knows no puzzle, piece or syntax.

mod alone;
mod driver;
mod pool;
mod queue;
mod restarts;
mod runner;
pub mod space;
mod stretch;
mod tally;
pub mod walker;

pub use alone::{count_within, each};
pub use driver::Search;
pub use pool::ThreadPool;
pub use restarts::{Restarted, restart};
pub use runner::{Goal, Judge, Kept, Runner};
pub use space::{Choice, NO_FLOOR, Score, Space, Step};
pub use stretch::{Shard, Stretch, Subtree};
pub use tally::{Flow, Solution, Tally};
pub use walker::{Tree, tree};
