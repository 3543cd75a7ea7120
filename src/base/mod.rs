//! What every other module stands on: places in a source, diagnostics, limits and files.

pub mod archive;
pub mod fault;
pub mod limits;
pub mod operators;
pub mod report;
pub mod saving;
pub mod source;
pub mod typed;
pub mod words;
