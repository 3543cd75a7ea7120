//! Search. It knows no puzzle, piece or syntax.

mod agenda;
mod alone;
mod crew;
mod driver;
mod restarts;
pub mod space;
mod stretch;
mod tally;
pub mod walker;

pub use alone::{Goal, count_within, each, ends_within};
pub use crew::Crew;
pub use driver::Search;
pub use restarts::{Restarted, restart};
pub use space::{Choice, NO_FLOOR, Score, Space, Step};
pub use stretch::{Shard, Stretch};
pub use tally::{Flow, Solution, Tally};
pub use walker::{Tree, tree};
