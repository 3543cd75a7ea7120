//! What every other module stands on: places in a source, diagnostics, limits and the host.

pub mod archive;
pub mod fault;
pub mod host;
pub mod limits;
pub mod operators;
pub mod report;
pub mod source;
pub mod typed;
pub mod words;
