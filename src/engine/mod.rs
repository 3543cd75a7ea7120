//! The engines.

pub mod circuit;
mod closed_form;
pub mod cover;
mod flags;
pub mod frontier;
pub mod name;
mod plan;
pub mod propagate;
pub mod route;

pub use frontier::SweepPlan;
pub use plan::{Aim, Decode, Plan, Planned, Request, plan};
