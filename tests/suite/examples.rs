//! Every example is a test: its claims must hold.

use std::path::{Path, PathBuf};

use puzlang::{Interpreter, Method};
use rayon::prelude::*;

use crate::support::{assert_claims_hold, options, puz, puzzle_files};

fn is_slow(path: &Path) -> bool {
    path.to_string_lossy().ends_with(".slow.puz")
}

#[test]
fn the_claims_of_the_quick_examples_hold() {
    let quick: Vec<PathBuf> =
        puzzle_files("examples").into_iter().filter(|path| !is_slow(path)).collect();
    assert!(!quick.is_empty());
    quick.par_iter().with_max_len(1).for_each(|path| {
        let answers = Interpreter::new(options(Method::Solver, 1)).run_file(path);
        let answers = answers.unwrap_or_else(|errors| panic!("{}", errors[0].render(false)));
        assert_claims_hold(&answers, &path.to_string_lossy());
    });
}

#[test]
fn the_slow_examples_and_the_benchmarks_have_no_mistake() {
    let slow = puzzle_files("examples").into_iter().filter(|path| is_slow(path));
    // Some of the untuned puzzles take seconds only to compile.
    let tuned = puzzle_files("benches")
        .into_iter()
        .filter(|path| !path.iter().any(|part| part == "untuned"));
    puz().arg("check").args(slow).args(tuned).assert().success().stderr("");
}
