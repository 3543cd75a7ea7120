//! What a search does with its solutions.

use super::Score;
use super::walker::Walker;
use crate::base::Outcome;

/// The solution at hand. Only what is asked of it is computed.
pub struct Solution<'a> {
    pub(super) walker: &'a mut dyn Walker,
    pub(super) buffer: &'a mut Vec<i64>,
}

impl Solution<'_> {
    pub fn score(&self) -> Score {
        self.walker.score()
    }

    pub fn weight(&mut self) -> u64 {
        self.walker.weight()
    }

    pub fn read(&mut self) -> &[i64] {
        self.buffer.clear();
        self.walker.read(self.buffer);
        self.buffer
    }
}

pub enum Flow {
    Continue,
    /// This score is reached, so only better ones are wanted.
    Beat(Score),
}

/// The result of one unbroken stretch of the tree. Stretches are joined in the tree's order,
/// so the whole does not depend on how the tree was cut.
pub trait Tally: Send {
    /// Whether `add` is all that this tally needs, so that the search need not pause at each solution.
    fn only_adds(&self) -> bool;

    /// Takes the sum of the weights of some solutions.
    fn add(&mut self, weights: u128);

    /// If it fails, the tally must be as it was.
    fn visit(&mut self, solution: &mut Solution) -> Outcome<Flow>;

    /// Whether nothing later in the tree can change the result.
    fn has_enough(&self) -> bool;

    /// The last score that `visit` asked to have beaten.
    fn to_beat(&self) -> Option<Score>;

    fn append(&mut self, later: Self);
}
