//! Tests that need the crate's insides. The suite calls them, so that the crate is compiled once and not twice.

pub use crate::check::tests::*;
pub use crate::engine::frontier::kernel::pairings::tests::*;
pub use crate::eval::library::tests::*;
pub use crate::value::primes::tests::*;
