//! A test that needs the crate's insides, for the suite to call.

pub use crate::engine::frontier::kernel::pairings::tests::*;
