//! What is wanted of a problem.

use super::Problem;
use crate::tree::Term;
use crate::value::{Equivalence, Group};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// Every solution exactly once, with weight 1.
    Each,
    /// Only the sum of the weights matters: for each score, if there is an objective.
    Count,
    /// One solution, or one best solution. Symmetric and dominated ones may be skipped.
    One,
}

/// An engine may prune by a symmetry only if it has proved that it preserves the domains, every rule and the objective.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub problem: &'a Problem,
    pub aim: Aim,
    /// Always maximised. A solution in which it is undefined is excluded.
    pub objective: Option<&'a Term>,
    /// Only with `Aim::Count`. An engine that can't count classes ignores it.
    pub up_to: Option<&'a Equivalence>,
}

impl<'a> Request<'a> {
    /// Only `propagate` is asked about a group that has an `of`.
    pub fn group(&self) -> Option<&'a Group> {
        self.up_to?.plain()
    }

    pub fn has_scoped_group(&self) -> bool {
        self.up_to.is_some() && self.group().is_none()
    }
}
