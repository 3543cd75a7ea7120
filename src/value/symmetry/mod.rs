//! Transforms, and groups of them.

mod board;
mod canonical;
mod equivalence;
mod group;
mod holdings;
mod isometry;
mod joining;
mod transform;

pub use equivalence::{Equivalence, Factor, Reach};
pub use group::Group;
pub use holdings::Holdings;
pub use isometry::Isometry;
pub use transform::Transform;
