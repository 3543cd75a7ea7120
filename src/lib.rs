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

mod archive;
mod check;
mod cli;
mod compile;
mod eval;
mod fault;
mod game;
mod interpreter;
mod limits;
mod measure;
mod model;
mod render;
mod repl;
mod report;
mod saving;
#[cfg(feature = "self-tests")]
#[doc(hidden)]
pub mod self_tests;
mod solver;
mod source;
mod syntax;
mod tree;
mod typed;
mod value;

#[doc(hidden)]
pub use cli::command;
#[doc(hidden)]
pub use interpreter::Method;
pub use interpreter::{Answer, Interpreter, Options, Verdict};
pub use report::Report as Error;
