//! Groups of rules that can be switched on and off in one solver, whose refutations name those that they need.

use std::sync::Arc;

use itertools::Itertools;

use super::cnf::Lit;
use super::encode::{Breaking, Encoder};
use super::session::{Advance, Session};
use super::solver::Solver;
use crate::base::{Outcome, StopToken};
use crate::compile::{Aim, ConstraintGraph, Problem, Request};
use crate::model::Origin;
use crate::search::NO_FLOOR;

pub struct Cores {
    session: Session,
    selectors: Vec<Lit>,
    /// Whether a model is surely a solution.
    is_exact: bool,
}

pub enum Verdict {
    Solved,
    /// These of the groups have no solution together.
    Clash(Vec<usize>),
    Undecided,
}

impl Cores {
    /// `groups` has the group of each of the problem's rules, or none for one that always holds.
    pub fn new(
        problem: &Problem,
        groups: &[Option<usize>],
        count: usize,
    ) -> Outcome<Option<Cores>> {
        let request = Request { problem, aim: Aim::Each, objective: None, up_to: None };
        let Some(graph) = ConstraintGraph::with_rules_apart(&request)? else { return Ok(None) };
        let mut encoder = Encoder::new(&graph);
        let selectors = (0..count).map(|_| encoder.cnf.fresh()).collect_vec();
        let guard = |origin| match origin {
            Origin::Rule(rule) if let Some(group) = groups[rule] => selectors[group],
            _ => Lit::TRUE,
        };
        let Ok(formula) = encoder.encode(&guard, &Breaking::default()) else { return Ok(None) };
        let is_exact = formula.account.forms("").len() == problem.rules.len();
        Ok(Some(Cores {
            session: Session::new(&Arc::new(formula), problem.token()),
            selectors,
            is_exact,
        }))
    }

    /// Whether these groups have a solution. It gives up between two calls of the solver once `token` stops.
    pub fn judge(&mut self, groups: &[usize], token: &StopToken) -> Verdict {
        let assumptions = groups.iter().map(|&group| self.selectors[group]).collect_vec();
        while token.check().is_ok() {
            match self.session.solve(&assumptions, NO_FLOOR) {
                Advance::Undecided => {}
                Advance::Found if self.is_exact => return Verdict::Solved,
                Advance::Found => break,
                Advance::Exhausted => {
                    let is_needed =
                        |&group: &usize| self.session.solver.is_in_core(self.selectors[group]);
                    return Verdict::Clash(groups.iter().copied().filter(is_needed).collect());
                }
            }
        }
        Verdict::Undecided
    }
}
