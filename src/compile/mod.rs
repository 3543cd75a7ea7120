//! From rules to searches.
//!
//! A `Puzzle` (unknowns and rules as written) is partially evaluated into a `Problem` (flat variables and residual rules).
//! Each planner then looks at the forms of the rules, and the first that takes the problem makes the `Plan`.

mod apart;
pub mod builder;
pub mod encoding;
pub mod judge;
pub mod lower;
pub mod shape;
pub mod symmetry;

pub mod facts;
mod problem;
mod puzzle;
pub mod residual;
pub mod traps;

pub use facts::reaches;
pub use problem::{Problem, Rule, Variable};
pub use puzzle::{Compiled, Puzzle, Unknown};
