//! A language in which a puzzle takes a few lines, and its answer is proven.
//!
//! ```
//! use puzlang::{Interpreter, Options, Verdict};
//!
//! let mut interpreter = Interpreter::new(Options::default());
//! let puzzle = "find p: path of mao on square(5)\nmaximize length(p) expect 16";
//! let answers = interpreter.run(puzzle).expect("the puzzle has no mistake");
//! assert_eq!(answers[0].value().as_deref(), Some("16"));
//! assert_eq!(answers[0].claim(), Some(Verdict::Holds));
//! ```

#![warn(missing_docs)]

mod api;
mod base;
mod check;
mod compile;
mod engine;
mod eval;
mod game;
pub mod ide;
mod measure;
mod model;
mod query;
mod render;
mod search;
mod syntax;
mod tree;
mod value;

pub use api::*;

#[cfg(doctest)]
#[doc = include_str!("../docs/rust.md")]
struct Manual;
