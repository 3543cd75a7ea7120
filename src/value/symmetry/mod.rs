//! Transforms, and groups of them.

mod board;
mod canonical;
mod equivalence;
mod group;
mod isometry;
mod joining;
mod kind_mask;
mod transform;

pub use equivalence::{Equivalence, Factor, Reach};
pub use group::Group;
pub use isometry::Isometry;
pub use kind_mask::KindMask;
pub use transform::Transform;
