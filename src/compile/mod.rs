//! From rules to searches.
//!
//! A `Puzzle` (unknowns and rules as written) is partially evaluated into a `Problem` (flat variables and residual rules).
//! Each planner then looks at the forms of the rules, and the first that takes the problem makes the `Plan`.

mod apart;
mod circuit;
mod facts;
mod flags;
mod formula;
mod general;
mod plan;
mod problem;
mod puzzle;
mod residual;
mod route;
mod select;
mod sweep;
pub mod traps;

pub use facts::reaches;
pub use plan::{Aim, Decode, Plan, Planned, Request, plan};
pub use problem::{Problem, Rule, Variable};
pub use puzzle::{Compiled, Puzzle, Unknown};
pub use sweep::SweepPlan;
