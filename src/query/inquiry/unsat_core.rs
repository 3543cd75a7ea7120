//! Why a puzzle has no solution: a set of its rules that clash.

use std::time::Duration;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::job::{Job, Want};
use super::searcher::{Purpose, Searcher};
use crate::base::{HOST, Instant, StopToken};
use crate::compile::{Compiled, Puzzle};
use crate::engine::clauses::{Cores, Verdict};
use crate::query::{Quote, Reason};
use crate::search::ThreadPool;

/// It may take this, or that part of the search that found no solution. A build for testing is much slower.
const LEAST_TIME: Duration = Duration::from_millis(if cfg!(debug_assertions) { 2000 } else { 85 });
const PART_OF_SEARCH: u32 = 6;

/// Places among the puzzle's rules.
struct Core {
    /// They clash.
    rules: Vec<usize>,
    /// Without any one of these, the rest have a solution.
    needed: Vec<usize>,
}

impl Core {
    /// Drops each doubtful rule in turn, for good if the others still have no solution.
    fn shrink(
        &mut self,
        token: &StopToken,
        deadline: Instant,
        judge: &mut dyn FnMut(&[usize], &StopToken) -> Verdict,
    ) {
        let doubtful =
            self.rules.iter().copied().filter(|rule| !self.needed.contains(rule)).collect_vec();
        for (place, rule) in doubtful.iter().enumerate() {
            let share = deadline.saturating_duration_since(HOST.now())
                / (doubtful.len() - place).min(3) as u32;
            let others = self.rules.iter().copied().filter(|other| other != rule).collect_vec();
            if !share.is_zero() && others.len() < self.rules.len() {
                let (token, _guard) = token.briefly(share);
                match judge(&others, &token) {
                    Verdict::Solved => self.needed.push(*rule),
                    Verdict::Clash(rules) => self.rules = rules,
                    Verdict::Undecided => {}
                }
            }
        }
    }

    fn is_irreducible(&self) -> bool {
        self.rules.iter().all(|rule| self.needed.contains(rule))
    }
}

pub fn unsat_core(puzzle: &Puzzle, pool: &ThreadPool, searched_for: Duration) -> Reason {
    let (started, budget) = (HOST.now(), LEAST_TIME.max(searched_for / PART_OF_SEARCH));
    let (mut core, mut impossibility) =
        (Core { rules: (0..puzzle.rules.len()).collect(), needed: Vec::new() }, None);
    // Searching again is only for a quick puzzle, but may tell in words why it has no solution.
    let mut by_search = |core: &mut Core, deadline| {
        core.shrink(&pool.token, deadline, &mut |rules, token| {
            search(puzzle, rules, &pool.stopped_by(token.clone()), &mut impossibility)
        });
    };
    if searched_for * core.rules.len() as u32 <= budget / 2 {
        by_search(&mut core, started + budget / 2);
    }
    if !core.is_irreducible()
        && by_assumptions(puzzle, &mut core, &pool.token, started + budget).is_none()
    {
        by_search(&mut core, started + budget);
    }
    let summary = match (core.rules.len(), core.is_irreducible()) {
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
    let rules =
        core.rules.iter().map(|&rule| Quote::of(puzzle.rules[rule].span, sources)).collect();
    Reason { summary: summary.into(), rules, detail: impossibility }
}

/// None if the puzzle has no clauses.
fn by_assumptions(
    puzzle: &Puzzle,
    core: &mut Core,
    token: &StopToken,
    deadline: Instant,
) -> Option<()> {
    let (token, _guard) = token.briefly(deadline.saturating_duration_since(HOST.now()));
    let Ok(Compiled::Whole(problem)) = puzzle.with_rules(&core.rules, &token).compile() else {
        return None;
    };
    let places: FxHashMap<_, _> =
        core.rules.iter().map(|&rule| (puzzle.rules[rule].span, rule)).collect();
    let groups = problem.rules.iter().map(|rule| places.get(&rule.span).copied()).collect_vec();
    let mut cores = Cores::new(&problem, &groups, puzzle.rules.len()).ok()??;
    core.shrink(&token, deadline, &mut |rules, token| cores.judge(rules, token));
    Some(())
}

fn search(
    puzzle: &Puzzle,
    rules: &[usize],
    pool: &ThreadPool,
    impossibility: &mut Option<String>,
) -> Verdict {
    let fewer = puzzle.with_rules(rules, &pool.token);
    match Searcher::new(pool.clone(), Purpose::Search, None).survey(&fewer, &Job::plain(Want::One))
    {
        Ok(survey) if survey.results.is_full() => Verdict::Solved,
        Ok(survey) if survey.stopped.is_none() => {
            *impossibility = survey.impossibility;
            Verdict::Clash(rules.into())
        }
        // A mistake too: the rule left out may have guarded another.
        _ => Verdict::Undecided,
    }
}
