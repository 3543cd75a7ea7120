//! Looks for one solution by short searches, each in another order. The lowest that succeeds wins.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::alone::walk_alone;
use super::walker::Pause;
use super::{ThreadPool, Tree};
use crate::base::Outcome;

/// These first restarts are too short to be worth waking other threads.
const SOLO_ATTEMPTS: u64 = 3;

pub enum Restarted {
    Found(Vec<i64>),
    /// One of the searches saw the whole tree.
    NoSolution,
    Undecided,
}

/// Begins with restart number `first`. `accept` has the last word on a solution. Gives the nodes taken, too.
pub fn restart(
    tree: &dyn Tree,
    first: u64,
    pool: &ThreadPool,
    accept: &(dyn Fn(&[i64]) -> Outcome<bool> + Sync),
) -> (Outcome<Restarted>, u64) {
    let (next, nodes) = (AtomicU64::new(first), AtomicU64::new(0));
    let decided_by = AtomicU64::new(u64::MAX);
    let verdict = Mutex::new(Ok(Restarted::Undecided));
    let attempt_next = || {
        let attempt = next.fetch_add(1, Relaxed);
        let wanted = || attempt < decided_by.load(Relaxed);
        let Some((mut walker, allowed)) = wanted().then(|| tree.restart(attempt)).flatten() else {
            return false;
        };
        let mut found = None;
        let walked = walk_alone(&mut *walker, pool, allowed, &wanted, &mut |solution| {
            found = accept(solution)?.then(|| solution.to_vec());
            Ok(found.is_none())
        });
        let outcome = walked.map(|(pause, taken)| {
            nodes.fetch_add(taken, Relaxed);
            let otherwise =
                if pause == Pause::Finished { Restarted::NoSolution } else { Restarted::Undecided };
            found.map_or(otherwise, Restarted::Found)
        });
        let mut verdict = verdict.lock().unwrap_or_else(PoisonError::into_inner);
        if !matches!(outcome, Ok(Restarted::Undecided)) && wanted() {
            decided_by.store(attempt, Relaxed);
            *verdict = outcome;
        }
        decided_by.load(Relaxed) == u64::MAX
    };
    if (0..SOLO_ATTEMPTS).all(|_| attempt_next()) {
        let attempt_all = || while attempt_next() {};
        pool.together(attempt_all, attempt_all);
    }
    (verdict.into_inner().unwrap_or_else(PoisonError::into_inner), nodes.into_inner())
}
