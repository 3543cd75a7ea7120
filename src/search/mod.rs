//! Search. It knows no puzzle, piece or syntax.

mod alone;
mod driver;
mod pool;
mod queue;
mod restarts;
pub mod space;
mod stretch;
mod tally;
pub mod walker;

pub use alone::{Goal, count_within, each, ends_within};
pub use driver::Search;
pub use pool::ThreadPool;
pub use restarts::{Restarted, restart};
pub use space::{Choice, NO_FLOOR, Score, Space, Step};
pub use stretch::{Shard, Stretch};
pub use tally::{Flow, Solution, Tally};
pub use walker::{Tree, tree};
