//! A checked program: what `check` makes, `eval` runs and `compile` reads.

mod builtin;
mod statement;
mod term;
mod walk;

pub use builtin::Builtin;
pub use statement::*;
pub use term::*;
pub use walk::replace;
