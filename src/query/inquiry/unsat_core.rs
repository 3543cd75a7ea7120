//! Why a puzzle has no solution: a set of its rules that clash.

use std::time::Duration;

use super::job::{Job, Want};
use super::searcher::{Purpose, Searcher};
use crate::base::HOST;
use crate::compile::{Puzzle, Rule};
use crate::query::{Quote, Reason};
use crate::search::ThreadPool;

/// Drops each rule in turn, for good if the others still have no solution.
pub fn unsat_core(puzzle: &Puzzle, pool: &ThreadPool, budget: Duration) -> Reason {
    let deadline = HOST.now() + budget;
    let (mut needed, mut is_irreducible, mut impossibility) = (Vec::new(), true, None);
    for (place, rule) in puzzle.rules.iter().enumerate() {
        let untried = &puzzle.rules[place + 1..];
        let share = deadline.saturating_duration_since(HOST.now())
            / untried.len().min(2).saturating_add(1) as u32;
        match attempt(puzzle, [&needed, untried].concat(), pool, share) {
            Attempt::NoSolution(reason) => impossibility = reason,
            Attempt::Solved => needed.push(rule.clone()),
            Attempt::Undecided => {
                needed.push(rule.clone());
                is_irreducible = false;
            }
        }
    }
    let summary = match (needed.len(), is_irreducible) {
        (0, _) => {
            return Reason::saying(
                impossibility.unwrap_or_else(|| "the domains alone allow no solution".into()),
            );
        }
        (1, true) => "this rule can't be met",
        (1, false) => {
            "this rule can't be met (not proven irreducible: the domains alone may allow no solution)"
        }
        (_, true) => "these rules clash, and each is needed for the clash",
        (_, false) => "these rules clash (not proven irreducible: fewer of them may clash too)",
    };
    let sources = &puzzle.environment.program.sources;
    let rules = needed.iter().map(|rule| Quote::of(rule.span, sources)).collect();
    Reason { summary: summary.into(), rules, detail: impossibility }
}

enum Attempt {
    Solved,
    NoSolution(Option<String>),
    Undecided,
}

fn attempt(puzzle: &Puzzle, rules: Vec<Rule>, pool: &ThreadPool, time: Duration) -> Attempt {
    if time.is_zero() {
        return Attempt::Undecided;
    }
    let (token, _guard) = pool.token.briefly(time);
    let mut fewer = puzzle.stopped_by(&token);
    fewer.rules = rules;
    match Searcher::new(pool.stopped_by(token), Purpose::Search, None)
        .survey(&fewer, &Job::plain(Want::One))
    {
        Ok(survey) if survey.results.is_full() => Attempt::Solved,
        Ok(survey) if survey.stopped.is_none() => Attempt::NoSolution(survey.impossibility),
        // A mistake too: the rule left out may have guarded another.
        _ => Attempt::Undecided,
    }
}
