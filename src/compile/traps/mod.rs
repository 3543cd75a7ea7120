//! Wordings that have a meaning, but surely not the one that their writer had in mind.

mod affine;
mod indices;
mod quantities;

pub use indices::check_indices;
pub use quantities::quantities;
