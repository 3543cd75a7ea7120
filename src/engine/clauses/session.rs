//! One solver at work on a formula: it finds the solutions one by one, and blocks each.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::cnf::Lit;
use super::encode::Formula;
use super::solver::{Chosen, Solver};
use super::theory::Theory;
use crate::base::StopToken;
use crate::model::OpaqueConstraint;
use crate::search::{NO_FLOOR, Score};

/// The conflicts of the first call. Each later one has a quarter more, up to a limit.
const FIRST_CONFLICTS: u64 = 100;
const MOST_CONFLICTS: u64 = 10_000;

pub struct Found {
    /// Of the decisions.
    pub values: Vec<i64>,
    pub score: Score,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Advance {
    /// It has one more solution.
    Found,
    /// It has all that meet the assumptions and reach the floor.
    Exhausted,
    Undecided,
}

pub struct Session<S = Chosen> {
    pub solver: S,
    formula: Arc<Formula>,
    token: StopToken,
    judges: Vec<Box<dyn OpaqueConstraint>>,
    pub found: Vec<Found>,
    /// The assumption that stands for each floor.
    floors: FxHashMap<Score, Lit>,
    conflicts: u64,
    /// The floor of every call so far, while they are all alike and assume nothing. Such a course always repeats.
    pub steady_at: Option<Option<Score>>,
}

impl<S: Solver> Session<S> {
    pub fn new(formula: &Arc<Formula>, token: &StopToken) -> Session<S> {
        Session {
            solver: S::new(&formula.cnf, Theory::new(formula), formula.manner, token),
            formula: formula.clone(),
            token: token.clone(),
            judges: formula.checks.iter().map(|check| check.judge.duplicate()).collect(),
            found: Vec::new(),
            floors: FxHashMap::default(),
            conflicts: FIRST_CONFLICTS,
            steady_at: Some(None),
        }
    }

    /// Whether its course is the one that a new session would take at this floor.
    pub fn is_steady(&self, floor: Score) -> bool {
        self.steady_at.is_some_and(|only| only.is_none_or(|only| only == floor))
    }

    /// Works for a short while, whose length depends only on the calls before.
    pub fn advance(&mut self, assumptions: &[Lit], floor: Score) -> Advance {
        self.steady_at = (assumptions.is_empty() && self.is_steady(floor)).then_some(Some(floor));
        let advance = self.solve(assumptions, floor);
        if advance == Advance::Found {
            let holds = &mut |lit| self.solver.holds(lit);
            let Formula { decisions, objective, .. } = &*self.formula;
            let values = decisions.iter().map(|decision| decision.read(holds)).collect_vec();
            let score =
                objective.as_ref().map_or(0, |(total, constant)| total.read(holds) + constant);
            let blocking = decisions.iter().zip(&values).flat_map(|(it, &value)| it.differs(value));
            self.solver.add(&blocking.filter(|&lit| lit != Lit::FALSE).collect_vec());
            self.found.push(Found { values, score });
        }
        advance
    }

    /// The same, but a solution is left in the solver, and not blocked.
    pub fn solve(&mut self, assumptions: &[Lit], floor: Score) -> Advance {
        let assumptions = assumptions.iter().copied().chain(self.floor(floor)).collect_vec();
        // A stop may have cut the formula short.
        let status =
            self.token.check().ok().and_then(|()| self.solver.solve(&assumptions, self.conflicts));
        match status {
            Some(false) => Advance::Exhausted,
            Some(true) => {
                let holds = &mut |lit| self.solver.holds(lit);
                let checks = self.formula.checks.iter().zip(&mut self.judges);
                let objections = checks
                    .filter_map(|(check, judge)| check.objection(&mut **judge, holds))
                    .collect_vec();
                objections.iter().for_each(|clause| self.solver.add(clause));
                if objections.is_empty() { Advance::Found } else { Advance::Undecided }
            }
            None => {
                self.conflicts = (self.conflicts + self.conflicts / 4).min(MOST_CONFLICTS);
                Advance::Undecided
            }
        }
    }

    fn floor(&mut self, floor: Score) -> Option<Lit> {
        let (total, constant) = self.formula.objective.as_ref().filter(|_| floor > NO_FLOOR)?;
        let fresh = Lit((self.formula.cnf.vars + 1 + self.floors.len()) as i32);
        let guard = *self.floors.entry(floor).or_insert(fresh);
        if guard == fresh {
            for clause in total.at_least(floor - constant) {
                self.solver.add(&[clause, vec![!guard]].concat());
            }
        }
        Some(guard)
    }
}
